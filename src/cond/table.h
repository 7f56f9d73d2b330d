/* A flat decision diagram with integer leaves: the lookup index from permutation to class. */
#ifndef SHADERPERM_COND_TABLE_H
#define SHADERPERM_COND_TABLE_H

#include "cond/space.h"

/* A reference is (leaf << 1 | 1), or (offset << 1) of a node in `words`. A node is its axis, then a
 * reference for each of that axis's values. Nodes refer only to earlier nodes, of later axes. */
typedef struct {
    const uint32_t *words;
    size_t word_count;
    uint32_t root;
} SpTable;

/* Maps the members of the disjoint sets[i] to leaves[i], and all others to leaf 0. The words
 * depend on that mapping alone, and live in the arena. A table has the axes in their listed order;
 * if the sets are too large for that, the space overflows. */
SpTable sp_table_build(SpSpace *space, const SpSet *sets, const uint32_t *leaves, size_t count,
                       SpArena *arena);
/* Whether a table that was read from a file is safe to use, with every leaf below `leaf_count`. */
bool sp_table_is_sound(const SpTable *table, const SpAxis *axes, size_t axis_count,
                       uint32_t leaf_count);
uint32_t sp_table_find(const SpTable *table, const SpChoice *point);
/* The reverse of sp_table_build: fills sets[leaf] for each leaf below `leaf_count`. The space
 * is one of sp_space_new. */
void sp_table_sets(const SpTable *table, SpSpace *space, SpSet *sets, uint32_t leaf_count);

#endif
