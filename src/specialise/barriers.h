/* What no constant can change: inputs and outputs, the layout of memory, and what a binding is. */
#ifndef SHADERPERM_SPECIALISE_BARRIERS_H
#define SHADERPERM_SPECIALISE_BARRIERS_H

#include "lift/lift.h"

/* No module can serve permutations of both sets. */
typedef struct {
    SpSet one, other;
    uint32_t position;
    const char *reason; /* a sentence without its stop */
} SpBarrier;
typedef SP_VEC(SpBarrier) SpBarriers;

/* Among the permutations of the set, for which the tree was checked. They live in its arena. */
SpBarriers sp_find_barriers(const HlslProgram *program, SpSpace *space, SpSet set,
                            const SpRoots *roots, const SpCompileOptions *options);

#endif
