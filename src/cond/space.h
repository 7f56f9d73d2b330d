/* Sets of permutations, as a hash-consed multi-valued decision diagram with a level per axis. */
#ifndef SHADERPERM_COND_SPACE_H
#define SHADERPERM_COND_SPACE_H

#include "base/diag.h"

#include <stdbool.h>

#define SP_MAX_AXES 1024
#define SP_MAX_AXIS_VALUES 4096
#define SP_MAX_PERMUTATIONS (UINT64_C(1) << 53)

typedef struct {
    const char *name; /* the macro, or the label of a one_of axis */
    bool one_of;
    const SpDefine *values; /* what each value defines; both fields are NULL for a null value */
    uint32_t value_count;   /* at least 1 */
} SpAxis;

/* Belongs to one space and lives as long. Equal sets are equal numbers. */
typedef uint32_t SpSet;
typedef SP_VEC(SpSet) SpSets;
#define SP_NONE ((SpSet)0)
#define SP_ALL ((SpSet)1)

/* A point is one permutation: an array with a value's index for each axis. */
typedef uint16_t SpChoice;

typedef struct SpSpace SpSpace;

/* Borrows the axes, of which there may be none. */
SpSpace *sp_space_new(const SpAxis *axes, size_t axis_count);
/* The same, with the axis order[0] at the top of the diagram. That changes only what sets cost:
 * indices of axes, points and the order of members stay as listed. */
SpSpace *sp_space_new_in_order(const SpAxis *axes, size_t axis_count, const uint32_t *order);
void sp_space_free(SpSpace *space);
const SpAxis *sp_space_axes(const SpSpace *space, size_t *axis_count);
/* The nodes made so far. */
size_t sp_space_size(const SpSpace *space);
/* Fills in how many of those nodes each axis has. */
void sp_space_size_by_axis(const SpSpace *space, size_t *sizes);
/* True once the node cap was hit. From then on operations return at once, with meaningless sets,
 * so check this before a result is used. */
bool sp_space_overflowed(const SpSpace *space);

/* The permutations in which the axis takes that value. */
SpSet sp_set_value(SpSpace *space, size_t axis, size_t value);
SpSet sp_set_point(SpSpace *space, const SpChoice *point);

typedef enum { SP_SET_AND, SP_SET_OR, SP_SET_MINUS } SpSetOperation;
SpSet sp_set_apply(SpSpace *space, SpSetOperation operation, SpSet a, SpSet b);

/* Most tokens are unconditional, so the trivial cases stay out of the call. */
static inline SpSet sp_and(SpSpace *space, SpSet a, SpSet b)
{
    if (a == b || a == SP_NONE || b == SP_ALL)
        return a;
    return b == SP_NONE || a == SP_ALL ? b : sp_set_apply(space, SP_SET_AND, a, b);
}

static inline SpSet sp_or(SpSpace *space, SpSet a, SpSet b)
{
    if (a == b || a == SP_ALL || b == SP_NONE)
        return a;
    return b == SP_ALL || a == SP_NONE ? b : sp_set_apply(space, SP_SET_OR, a, b);
}

static inline SpSet sp_minus(SpSpace *space, SpSet a, SpSet b)
{
    if (a == b || a == SP_NONE || b == SP_ALL)
        return SP_NONE;
    return b == SP_NONE ? a : sp_set_apply(space, SP_SET_MINUS, a, b);
}

/* Whether the sets share a permutation. Makes no nodes. */
bool sp_set_meets(SpSpace *space, SpSet a, SpSet b);
bool sp_set_contains(const SpSpace *space, SpSet set, const SpChoice *point);
/* Exact; UINT64_MAX stands for that many or more. */
uint64_t sp_set_count(SpSpace *space, SpSet set);

/* The permutations that would be in `set` if the axis took `value`. */
SpSet sp_set_given(SpSpace *space, SpSet set, size_t axis, size_t value);
/* The permutations that would be in `set` with some value of the axis. */
SpSet sp_set_forget(SpSpace *space, SpSet set, size_t axis);
/* Sets used[axis] for each axis that the set depends on, and leaves the other flags. */
void sp_set_support(SpSpace *space, SpSet set, bool *used);
/* The permutations of `to` that agree with some member of `set` on the axes of the same name.
 * Values are matched by what they define. */
SpSet sp_set_transfer(SpSpace *from, SpSet set, SpSpace *to);

/* Members in order, the first axis slowest. Each fills `point`, and is false when there is none. */
bool sp_set_first(const SpSpace *space, SpSet set, SpChoice *point);
bool sp_set_next(const SpSpace *space, SpSet set, SpChoice *point);
/* A subset of `count` members spread evenly at random, or the whole set if it has no more. */
SpSet sp_set_sample(SpSpace *space, SpSet set, uint64_t count, uint64_t seed);

#endif
