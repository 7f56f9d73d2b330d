/* What a front end is given: the program that turns HLSL into SPIR-V. */
#ifndef SHADERPERM_FRONT_FRONT_END_H
#define SHADERPERM_FRONT_FRONT_END_H

#include "base/diag.h"
#include "manifest/options.h"
#include "spirv/module.h"

/* Borrows its strings. */
typedef struct {
    const char *text; /* preprocessed, one token a line; ends in NUL */
    const char *entry;
    SpStage stage;
    const SpCompileOptions *options;
    bool with_lines; /* the module gets an OpLine for each line */
} SpHlsl;

/* Turns HLSL into SPIR-V that need not be legal yet. It must keep names, give each stage variable
 * its semantic as a UserSemantic decoration, and bind each resource at its register's number, or
 * at 0 without one. Messages get a line of the text as their place. False after an error. */
typedef bool SpFrontEnd(const SpHlsl *hlsl, SpBuf *binary, SpDiags *messages);

SpFrontEnd sp_glslang_front_end, sp_external_front_end;

#endif
