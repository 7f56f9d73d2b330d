/* The "front_end" key as a list: a command that compiles HLSL to SPIR-V. */
#ifndef SHADERPERM_MANIFEST_COMMAND_H
#define SHADERPERM_MANIFEST_COMMAND_H

#include "manifest/manifest.h"
#include "manifest/reader.h"

/* Finds the program, and notes what tells it from another version. An empty list is glslang. False
 * if the field is left to be read as the name of a built-in front end. */
bool sp_read_command(SpField field, SpCompileOptions *options);
void sp_clear_command(SpCompileOptions *options);
void sp_read_dxc_arguments(SpField field, SpShader *shader);
/* Sets the command to the program in $DXC or on PATH, with the shader's own arguments. */
void sp_set_dxc_command(SpShader *shader, SpArena *scratch);

#endif
