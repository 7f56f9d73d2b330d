/* The HLSL inside a Unity .shader file. */
#ifndef SHADERPERM_PP_SHADERLAB_H
#define SHADERPERM_PP_SHADERLAB_H

#include "base/diag.h"

#include <stdbool.h>

typedef struct {
    size_t start, end; /* of the text between its two keywords */
    uint32_t line;     /* of `start` */
    bool is_program;   /* or else an include block, for the programs in its scope */
    bool is_cg;
    size_t scope_start, scope_end; /* of the braces around it */
    const char *name;              /* of a program's pass, or NULL */
} SpShaderLabBlock;
typedef SP_VEC(SpShaderLabBlock) SpShaderLabBlocks;

/* Appends the blocks of `text`, which ends in NUL. Names live in the arena. False after an error.
 */
bool sp_shaderlab_scan(const char *path, const char *text, SpArena *arena,
                       SpShaderLabBlocks *blocks, SpDiags *diags);
/* The first program whose pass has that name, or the Nth for a number; NULL if there is none. */
const SpShaderLabBlock *sp_shaderlab_find(const SpShaderLabBlocks *blocks, const char *pass);

#endif
