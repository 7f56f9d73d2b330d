/* What a tree does with its resources, in any permutation. It may find more than a module has. */
#ifndef SHADERPERM_PIPELINE_USES_H
#define SHADERPERM_PIPELINE_USES_H

#include "hlsl/hlsl.h"

typedef enum { SP_USE_SAMPLES, SP_USE_FETCHES, SP_USE_COUNTS, SP_USE_ATOMIC } SpUseKind;

/* A global or a parameter; if that is a struct, its member of this declaration, or with NULL any.
 */
typedef struct {
    const HlslVariable *variable, *field;
} SpHandleSource;

typedef struct {
    SpUseKind kind;
    SpHandleSource resource, sampler;
} SpUse;

typedef struct {
    SP_VEC(SpUse) uses;
    bool takes_from_heap;
} SpUses;

/* The list lives in the tree's arena. */
SpUses sp_find_uses(const HlslProgram *program, const char *entry);

#endif
