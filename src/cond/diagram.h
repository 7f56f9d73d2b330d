/* The inside of a space. A set is the offset of its node in one array of words. In here an
 * axis is numbered by its level in the diagram, unless it is called listed. */
#ifndef SHADERPERM_COND_DIAGRAM_H
#define SHADERPERM_COND_DIAGRAM_H

#include "cond/space.h"

/* A node's words. SP_NONE and SP_ALL have only the first, which is the number of axes. */
enum { NODE_AXIS = 0, NODE_COUNT = 1 /* two words; 0 until counted */, NODE_CHILDREN = 3 };

/* A long axis has, in place of a child for each value, the number of its spans and then the spans:
 * the value after the last, and the child. So `V == 7` is three spans, however many values V has.
 */
enum { LONGEST_SHORT_AXIS = 64, NODE_SPAN_COUNT = NODE_CHILDREN, NODE_SPANS };
enum { SPAN_END, SPAN_CHILD, SPAN_WORDS };

/* Numbered after SpSetOperation, with which they share the cache. */
enum { CACHE_MEETS = SP_SET_MINUS + 1, CACHE_GIVEN, CACHE_FORGET, CACHE_PROJECT };

typedef struct {
    uint32_t operation, a, b, result;
} SpCacheEntry;

struct SpSpace {
    const SpAxis *axes, *listed_axes;
    uint32_t *listed_by_level, *level_by_listed; /* NULL if the two orders are one */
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

static inline uint32_t sp_listed_axis(const SpSpace *space, uint32_t level)
{
    return space->listed_by_level ? space->listed_by_level[level] : level;
}

static inline uint32_t sp_level_of(const SpSpace *space, size_t listed)
{
    return space->level_by_listed ? space->level_by_listed[listed] : (uint32_t)listed;
}

static inline uint32_t sp_node_axis(const SpSpace *space, SpSet set)
{
    return space->words.items[set + NODE_AXIS];
}

static inline bool sp_axis_is_long(const SpSpace *space, uint32_t axis)
{
    return space->axes[axis].value_count > LONGEST_SHORT_AXIS;
}

/* Values next to each other that lead to the same child. */
typedef struct {
    uint32_t end; /* the value after the last */
    SpSet child;
} SpSpan;

SpSpan sp_node_find_span(const SpSpace *space, SpSet node, uint32_t value);

/* What is left of the set once `axis` takes `value`, and some of the later values that leave the
 * same. The set depends on no earlier axis. */
static inline SpSpan sp_node_span(const SpSpace *space, SpSet set, uint32_t axis, uint32_t value)
{
    if (sp_node_axis(space, set) != axis)
        return (SpSpan){space->axes[axis].value_count, set};
    if (sp_axis_is_long(space, axis))
        return sp_node_find_span(space, set, value);
    return (SpSpan){value + 1, space->words.items[set + NODE_CHILDREN + value]};
}

static inline SpSet sp_node_child(const SpSpace *space, SpSet set, uint32_t axis, uint32_t value)
{
    return sp_node_span(space, set, axis, value).child;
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

/* listed.c: as sp_set_first (of a set with members), sp_set_next and sp_set_sample, where the two
 * orders differ. The last is false if the set is too large in the listed order. */
void sp_listed_first(const SpSpace *space, SpSet set, SpChoice *point);
bool sp_listed_next(const SpSpace *space, SpSet set, SpChoice *point);
bool sp_listed_sample(SpSpace *space, SpSet set, uint64_t count, uint64_t seed, SpSet *sample);

#endif
