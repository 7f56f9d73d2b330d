/* The "front_end" key: a command that compiles HLSL to SPIR-V. */
#ifndef SHADERPERM_MANIFEST_FRONT_END_H
#define SHADERPERM_MANIFEST_FRONT_END_H

#include "manifest/reader.h"

#include "manifest/options.h"

/* Finds the program, and notes what tells it from another version. An empty list is glslang. */
void sp_read_front_end(SpField field, SpCompileOptions *options);

#endif
