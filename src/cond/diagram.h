/* The inside of a space. A set is the offset of its node in one array of words. */
#ifndef SHADERPERM_COND_DIAGRAM_H
#define SHADERPERM_COND_DIAGRAM_H

#include "cond/space.h"

/* A node's words. SP_NONE and SP_ALL have only the first, which is the number of axes. */
enum { NODE_AXIS = 0, NODE_COUNT = 1 /* two words; 0 until counted */, NODE_CHILDREN = 3 };

/* Numbered after SpSetOperation, with which they share the cache. */
enum { CACHE_MEETS = SP_SET_MINUS + 1, CACHE_GIVEN, CACHE_FORGET, CACHE_PROJECT };

typedef struct {
    uint32_t operation, a, b, result;
} SpCacheEntry;

struct SpSpace {
    const SpAxis *axes;
    uint32_t axis_count;
    uint64_t *sizes_from; /* the product of the sizes of an axis and all later ones, saturated */
    bool overflowed;

    SP_VEC(uint32_t) words;
    size_t word_limit;
    uint64_t work, work_limit; /* in children visited; passing the limit is an overflow too */
    SP_VEC(SpSet) pending;     /* a stack of the children of nodes that are being made */

    SpSet *unique; /* open addressing; 0 is a free slot */
    size_t unique_mask, node_count;

    SpCacheEntry *cache; /* lossy; a zeroed entry matches nothing, as no cached `a` is SP_NONE */
    size_t cache_mask, stores_in_call;
};

static inline uint32_t sp_node_axis(const SpSpace *space, SpSet set)
{
    return space->words.items[set + NODE_AXIS];
}

/* What is left of the set once `axis` takes `value`. The set depends on no earlier axis. */
static inline SpSet sp_node_child(const SpSpace *space, SpSet set, uint32_t axis, uint32_t value)
{
    return sp_node_axis(space, set) == axis ? space->words.items[set + NODE_CHILDREN + value] : set;
}

/* The earlier of the axes that the two sets start with. */
static inline uint32_t sp_node_top(const SpSpace *space, SpSet a, SpSet b)
{
    uint32_t axis_a = sp_node_axis(space, a), axis_b = sp_node_axis(space, b);
    return axis_a < axis_b ? axis_a : axis_b;
}

/* To make a node, push a child for each value of the axis, then call sp_node_make. */
static inline void sp_node_push(SpSpace *space, SpSet child)
{
    SP_PUSH(space->pending, child);
}

SpSet sp_node_make(SpSpace *space, uint32_t axis);

static inline void sp_space_spend(SpSpace *space, uint64_t work)
{
    space->work += work;
    if (space->work > space->work_limit)
        space->overflowed = true;
}

typedef SP_VEC(SpSet) SpSets;

/* Appends each node of the set once, children before their parents, without SP_NONE and SP_ALL. */
void sp_node_list(const SpSpace *space, SpSet set, SpSets *nodes);
/* The members of the set, counting only the choices of `axis` and later axes. */
uint64_t sp_node_count_from(SpSpace *space, SpSet set, uint32_t axis);

/* The union over the axis's values of (that value and branches[value]), whatever the branches
 * depend on. */
SpSet sp_set_select(SpSpace *space, uint32_t axis, const SpSet *branches);
/* The permutations of `rest` in which the axis, which is before all of rest's, takes the value. */
SpSet sp_set_prefix(SpSpace *space, uint32_t axis, size_t value, SpSet rest);
/* Forgets every axis but those that `kept` fixes to their first value. */
SpSet sp_set_project(SpSpace *space, SpSet set, SpSet kept);

#endif
