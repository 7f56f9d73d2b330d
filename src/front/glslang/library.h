/* The C face of glslang.cpp. */
#ifndef SHADERPERM_FRONT_GLSLANG_LIBRARY_H
#define SHADERPERM_FRONT_GLSLANG_LIBRARY_H

#include "front/front_end.h"

/* Reads `preamble` before the text, without counting its lines. Appends glslang's log as it is. */
bool sp_glslang_compile(const SpHlsl *hlsl, const char *preamble, bool keep_uncalled, SpBuf *binary,
                        SpBuf *log);
void sp_glslang_version(SpBuf *text);

/* Adds the warnings and the first error in the text of a log, in plain words. */
void sp_glslang_read_log(const SpHlsl *hlsl, const char *text, SpDiags *messages);
/* For a warning that some part of the shader was dropped, the error that it is to us; or NULL. The
 * text is static. */
const char *sp_glslang_describe_dropped(const char *warning);

#endif
