/* Members in the listed order of the axes, for a space whose diagram has another. That order must
 * not show: it changes with the source, and lists, samples and stored tables may not. */
#include "cond/diagram.h"

#include "base/map.h"

#include <string.h>

typedef struct {
    const SpSpace *space;
    SpChoice *point;
    uint32_t fixed_count; /* the first listed axes, which keep their values */
    SpMap dead_ends;
} Completion;

/* On success the point is a member. Otherwise it is as it was. */
static bool complete_from(Completion *completion, SpSet set)
{
    const SpSpace *space = completion->space;
    if (set <= SP_ALL || sp_map_get(&completion->dead_ends, sp_key(set, 0)))
        return set == SP_ALL;
    uint32_t level = sp_node_axis(space, set), axis = sp_listed_axis(space, level);
    SpChoice *choice = &completion->point[axis];
    if (axis < completion->fixed_count)
        return complete_from(completion, sp_node_child(space, set, level, *choice));
    for (uint32_t value = 0; value < space->axes[level].value_count;) {
        SpSpan span = sp_node_span(space, set, level, value);
        if (complete_from(completion, span.child)) {
            *choice = (SpChoice)value;
            return true;
        }
        value = span.end;
    }
    sp_map_put(&completion->dead_ends, sp_key(set, 0), 1);
    return false;
}

/* Moves the point to a member that has the axis's lowest value in [from, to), and keeps the earlier
 * axes. False, with the point as it was, if there is none. */
static bool move_axis(Completion *completion, SpSet set, uint32_t axis, uint32_t from, uint32_t to)
{
    SpChoice before = completion->point[axis];
    completion->fixed_count = axis + 1;
    for (uint32_t value = from; value < to; value++) {
        completion->point[axis] = (SpChoice)value;
        sp_map_clear(&completion->dead_ends);
        if (complete_from(completion, set))
            return true;
    }
    completion->point[axis] = before;
    return false;
}

/* The point is a member, and stays one. Frees the completion. */
static void lower_from(Completion *completion, SpSet set, uint32_t axis)
{
    for (; axis < completion->space->axis_count; axis++)
        move_axis(completion, set, axis, 0, completion->point[axis]);
    sp_map_free(&completion->dead_ends);
}

void sp_listed_first(const SpSpace *space, SpSet set, SpChoice *point)
{
    Completion completion = {space, .point = point};
    memset(point, 0, space->axis_count * sizeof *point);
    complete_from(&completion, set);
    lower_from(&completion, set, 0);
}

bool sp_listed_next(const SpSpace *space, SpSet set, SpChoice *point)
{
    Completion completion = {space, .point = point};
    for (uint32_t axis = space->axis_count; axis-- > 0;) {
        if (move_axis(&completion, set, axis, point[axis] + 1U,
                      space->listed_axes[axis].value_count)) {
            lower_from(&completion, set, axis + 1);
            return true;
        }
    }
    sp_map_free(&completion.dead_ends);
    return false;
}

/* Moves the points that have that value of the axis to the front, and returns their number. */
static size_t pick_points(const SpChoice **points, size_t count, uint32_t axis, uint32_t value)
{
    size_t picked = 0;
    for (size_t i = 0; i < count; i++) {
        const SpChoice *point = points[i];
        if (point[axis] == value) {
            points[i] = points[picked];
            points[picked++] = point;
        }
    }
    return picked;
}

static SpSet join_points(SpSpace *space, const SpChoice **points, size_t count, uint32_t level)
{
    if (!count || level == space->axis_count)
        return count ? SP_ALL : SP_NONE;
    for (uint32_t value = 0; value < space->axes[level].value_count; value++) {
        size_t picked = pick_points(points, count, sp_listed_axis(space, level), value);
        sp_node_push(space, join_points(space, points, picked, level + 1));
        points += picked;
        count -= picked;
    }
    return sp_node_make(space, level);
}

/* Point by point: a scattered set has no structure that a transfer could use. */
static SpSet copy_members(const SpSpace *from, SpSet set, SpSpace *to)
{
    SpArena *arena = sp_arena_new();
    SP_VEC(const SpChoice *) points = {0};
    SpChoice point[SP_MAX_AXES];
    for (bool more = sp_set_first(from, set, point); more; more = sp_set_next(from, set, point))
        SP_PUSH(points, sp_arena_copy(arena, point, from->axis_count * sizeof *point));
    SpSet copy = join_points(to, points.items, points.count, 0);
    SP_VEC_FREE(points);
    sp_arena_free(arena);
    return copy;
}

bool sp_listed_sample(SpSpace *space, SpSet set, uint64_t count, uint64_t seed, SpSet *sample)
{
    SpSpace *listed = sp_space_new(space->listed_axes, space->axis_count);
    SpSet drawn = sp_set_sample(listed, sp_set_transfer(space, set, listed), count, seed);
    bool fits = !listed->overflowed;
    if (fits)
        *sample = copy_members(listed, drawn, space);
    sp_space_free(listed);
    return fits;
}
