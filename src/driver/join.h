/* One shader's entry in the index, from parts that were built apart. */
#ifndef SHADERPERM_DRIVER_JOIN_H
#define SHADERPERM_DRIVER_JOIN_H

#include "store/index.h"

/* The permutations that have the same files. */
typedef struct {
    SpModuleFiles module;
    SpSet when;
} SpIndexPiece;
typedef SP_VEC(SpIndexPiece) SpIndexPieces;

/* Gives the entry its table, and its modules in the order of their first permutations. The sets are
 * disjoint. All that is made lives in the arena. */
void sp_index_fill(SpIndexShader *entry, SpSpace *space, const SpIndexPieces *pieces,
                   SpSet not_built, SpSet failed, SpArena *arena);
/* Adds the targets of another build of the same shader. A permutation has a module where both have
 * one. Gives the number that failed in either; UINT64_MAX if their conditions are too tangled. */
uint64_t sp_index_join(SpIndexShader *entry, const SpIndexShader *other, SpArena *arena);

#endif
