/* The members of a set: counting, walking and sampling them. */
#include "cond/diagram.h"

#include "base/hash.h"

#include <string.h>

bool sp_set_contains(const SpSpace *space, SpSet set, const SpChoice *point)
{
    while (set > SP_ALL) {
        uint32_t axis = sp_node_axis(space, set);
        set = sp_node_child(space, set, axis, point[sp_listed_axis(space, axis)]);
    }
    return set == SP_ALL;
}

static uint64_t multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static uint64_t count_node(SpSpace *space, SpSet node)
{
    uint64_t count;
    memcpy(&count, &space->words.items[node + NODE_COUNT], sizeof count);
    if (count)
        return count;
    uint32_t axis = sp_node_axis(space, node);
    for (uint32_t value = 0; value < space->axes[axis].value_count;) {
        SpSpan span = sp_node_span(space, node, axis, value);
        uint64_t each = sp_node_count_from(space, span.child, axis + 1);
        if (__builtin_add_overflow(count, multiply(each, span.end - value), &count))
            count = UINT64_MAX;
        value = span.end;
    }
    memcpy(&space->words.items[node + NODE_COUNT], &count, sizeof count);
    return count;
}

uint64_t sp_node_count_from(SpSpace *space, SpSet set, uint32_t axis)
{
    if (set <= SP_ALL)
        return set == SP_ALL ? space->sizes_from[axis] : 0;
    uint64_t count = count_node(space, set);
    for (uint32_t first_used = sp_node_axis(space, set); axis < first_used; axis++)
        count = multiply(count, space->axes[axis].value_count);
    return count;
}

uint64_t sp_set_count(SpSpace *space, SpSet set)
{
    return sp_node_count_from(space, set, 0);
}

/* Gives `axis` and the later ones their lowest values within a set that is not empty. */
static void fill_lowest(const SpSpace *space, SpSet set, uint32_t axis, SpChoice *point)
{
    for (; axis < space->axis_count; axis++) {
        uint32_t value = 0;
        while (sp_node_child(space, set, axis, value) == SP_NONE)
            value = sp_node_span(space, set, axis, value).end;
        point[axis] = (SpChoice)value;
        set = sp_node_child(space, set, axis, value);
    }
}

bool sp_set_first(const SpSpace *space, SpSet set, SpChoice *point)
{
    if (set != SP_NONE && space->listed_by_level)
        sp_listed_first(space, set, point);
    else if (set != SP_NONE)
        fill_lowest(space, set, 0, point);
    return set != SP_NONE;
}

bool sp_set_next(const SpSpace *space, SpSet set, SpChoice *point)
{
    if (space->listed_by_level)
        return sp_listed_next(space, set, point);
    SpSet path[SP_MAX_AXES];
    for (uint32_t axis = 0; axis < space->axis_count; axis++) {
        path[axis] = set;
        set = sp_node_child(space, set, axis, point[axis]);
    }
    for (uint32_t axis = space->axis_count; axis-- > 0;) {
        for (uint32_t value = point[axis] + 1U; value < space->axes[axis].value_count; value++) {
            SpSet rest = sp_node_child(space, path[axis], axis, value);
            if (rest != SP_NONE) {
                point[axis] = (SpChoice)value;
                fill_lowest(space, rest, axis + 1, point);
                return true;
            }
        }
    }
    return false;
}

/* The members in order are cut into equal strata, and one is drawn from each. The ranks therefore
 * rise, and one walk over the set turns them into a diagram. */
typedef struct {
    SpSpace *space;
    uint64_t total, wanted, seed;
    uint64_t drawn;
    uint64_t rank; /* of the next member to take; `total` after the last */
} Sampler;

static uint64_t stratum_start(const Sampler *sampler, uint64_t stratum)
{
    return (uint64_t)((unsigned __int128)stratum * sampler->total / sampler->wanted);
}

static void draw_rank(Sampler *sampler)
{
    uint64_t stratum = sampler->drawn++, start = stratum_start(sampler, stratum);
    uint64_t key[] = {sampler->seed, stratum};
    sampler->rank = start;
    if (stratum < sampler->wanted)
        sampler->rank +=
            sp_hash(key, sizeof key).low % (stratum_start(sampler, stratum + 1) - start);
}

/* `first` is the rank of the set's first member. */
static SpSet take_ranks(Sampler *sampler, SpSet set, uint32_t axis, uint64_t first)
{
    SpSpace *space = sampler->space;
    if (axis == space->axis_count) {
        draw_rank(sampler);
        return SP_ALL;
    }
    for (uint32_t value = 0; value < space->axes[axis].value_count; value++) {
        SpSet child = sp_node_child(space, set, axis, value);
        uint64_t end;
        if (__builtin_add_overflow(first, sp_node_count_from(space, child, axis + 1), &end))
            end = UINT64_MAX;
        bool hit = sampler->rank < end && !space->overflowed;
        sp_node_push(space, hit ? take_ranks(sampler, child, axis + 1, first) : SP_NONE);
        first = end;
    }
    return sp_node_make(space, axis);
}

SpSet sp_set_sample(SpSpace *space, SpSet set, uint64_t count, uint64_t seed)
{
    Sampler sampler = {space, sp_set_count(space, set), count, seed, 0, 0};
    if (count >= sampler.total)
        return set;
    if (count == 0)
        return SP_NONE;
    SpSet sample;
    if (space->listed_by_level && sp_listed_sample(space, set, count, seed, &sample))
        return sample;
    draw_rank(&sampler);
    return take_ranks(&sampler, set, 0, 0);
}
