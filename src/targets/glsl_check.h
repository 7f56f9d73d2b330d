/* The C face of glsl_check.cpp. */
#ifndef SHADERPERM_TARGETS_GLSL_CHECK_H
#define SHADERPERM_TARGETS_GLSL_CHECK_H

#include "base/buf.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>

/* Appends the first error, if there is one. `model` is one of our six stages. */
bool sp_glsl_compiles(const char *written, SpvExecutionModel model, SpBuf *reason);

#endif
