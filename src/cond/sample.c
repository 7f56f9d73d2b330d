/* Many formulas fit a sample, and most of them name axes that fit by chance. The likeliest is the
 * one with the fewest axes, so axes are picked, each time the one that best tells the two kinds
 * of member apart, until none are confused. */
#include "cond/sample.h"

#include "base/map.h"
#include "base/vec.h"

#include <string.h>

enum { MOST_MEMBERS = 1 << 14 };

typedef struct {
    size_t axis_count, count;
    SpChoice *points;
    bool *is_inside;
    bool is_picked[SP_MAX_AXES];
    SpHash *keys; /* of each member's values on the picked axes */
} Sample;

static SpHash key_with(const Sample *sample, size_t member, size_t axis)
{
    uint64_t term = (uint64_t)axis << 32 | sample->points[member * sample->axis_count + axis];
    SpHash own = sp_hash(&term, sizeof term), others = sample->keys[member];
    return (SpHash){.low = own.low ^ others.low, .high = own.high ^ others.high};
}

/* The pairs of a member inside and one outside that would look alike with the axis toggled. */
static uint64_t count_confused(const Sample *sample, size_t axis)
{
    SpMap inside = {0};
    uint64_t pairs = 0;
    for (size_t i = 0; i < sample->count; i++) {
        SpHash key = key_with(sample, i, axis);
        if (sample->is_inside[i])
            sp_map_put(&inside, key, sp_map_get(&inside, key) + 1);
    }
    for (size_t i = 0; i < sample->count; i++)
        pairs += sample->is_inside[i] ? 0 : sp_map_get(&inside, key_with(sample, i, axis));
    sp_map_free(&inside);
    return pairs;
}

static void toggle(Sample *sample, size_t axis)
{
    for (size_t i = 0; i < sample->count; i++)
        sample->keys[i] = key_with(sample, i, axis);
    sample->is_picked[axis] = !sample->is_picked[axis];
}

static void pick_axes(Sample *sample)
{
    for (uint64_t fewest = 1; fewest;) {
        size_t best = 0;
        fewest = UINT64_MAX;
        for (size_t axis = 0; axis < sample->axis_count; axis++) {
            uint64_t pairs = sample->is_picked[axis] ? UINT64_MAX : count_confused(sample, axis);
            best = pairs < fewest ? axis : best;
            fewest = pairs < fewest ? pairs : fewest;
        }
        toggle(sample, best);
    }
    for (size_t axis = 0; axis < sample->axis_count; axis++)
        if (sample->is_picked[axis] && !count_confused(sample, axis))
            toggle(sample, axis);
}

void sp_sample_widen(SpSpace *space, SpSet *seen, SpSet *care)
{
    Sample sample = {.count = sp_set_count(space, *care)};
    if (!*seen || *seen == *care || sample.count > MOST_MEMBERS)
        return;
    sp_space_axes(space, &sample.axis_count);
    sample.points = sp_calloc(sample.count * sample.axis_count, sizeof *sample.points);
    sample.is_inside = sp_calloc(sample.count, sizeof *sample.is_inside);
    sample.keys = sp_calloc(sample.count, sizeof *sample.keys);
    SpChoice point[SP_MAX_AXES];
    size_t i = 0;
    for (bool has = sp_set_first(space, *care, point); has;
         has = sp_set_next(space, *care, point)) {
        memcpy(&sample.points[i * sample.axis_count], point, sample.axis_count * sizeof *point);
        sample.is_inside[i++] = sp_set_contains(space, *seen, point);
    }
    pick_axes(&sample);
    for (size_t axis = 0; axis < sample.axis_count; axis++) {
        if (!sample.is_picked[axis]) {
            *seen = sp_set_forget(space, *seen, axis);
            *care = sp_set_forget(space, *care, axis);
        }
    }
    free(sample.points);
    free(sample.is_inside);
    free(sample.keys);
}
