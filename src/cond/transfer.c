/* Carries a set from one shader's space to another's, by the axes that they share. */
#include "cond/diagram.h"

#include "base/map.h"
#include "cond/point.h"

#include <string.h>

#define UNMATCHED UINT32_MAX

typedef struct {
    uint32_t axis;     /* of the same name in the other space, or UNMATCHED */
    uint32_t *sources; /* for each value of that axis, the equal one here, or UNMATCHED */
} Match;

static bool define_alike(const SpDefine *a, const SpDefine *b)
{
    if (!a->macro || !b->macro)
        return a->macro == b->macro;
    return strcmp(a->macro, b->macro) == 0 && sp_values_equal(a->text, b->text);
}

/* Most axes are the same in both spaces, so the same place is tried first. */
static uint32_t match_value(const SpAxis *from, const SpDefine *wanted, uint32_t place)
{
    if (place < from->value_count && wanted->text && define_alike(&from->values[place], wanted) &&
        strcmp(from->values[place].text, wanted->text) == 0)
        return place;
    for (uint32_t value = 0; value < from->value_count; value++)
        if (define_alike(&from->values[value], wanted))
            return value;
    return UNMATCHED;
}

static Match match_axis(const SpAxis *from, const SpSpace *to, SpArena *arena)
{
    for (uint32_t axis = 0; axis < to->axis_count; axis++) {
        const SpAxis *other = &to->axes[axis];
        if (strcmp(from->name, other->name) != 0)
            continue;
        Match match = {axis, SP_NEW(arena, uint32_t, other->value_count)};
        for (uint32_t value = 0; value < other->value_count; value++)
            match.sources[value] = match_value(from, &other->values[value], value);
        return match;
    }
    return (Match){UNMATCHED, NULL};
}

static SpSet image_of(const SpMap *images, SpSet set)
{
    return set <= SP_ALL ? set : (SpSet)(sp_map_get(images, sp_key(set, 0)) - 1);
}

/* The image of a choice on `axis` that leads into `set`, whose children have their images. */
static SpSet carry_choice(const SpSpace *from, SpSet set, uint32_t axis, SpSpace *to,
                          const Match *match, const SpMap *images)
{
    if (match->axis == UNMATCHED) {
        SpSet any = SP_NONE;
        for (uint32_t value = 0; value < from->axes[axis].value_count; value++)
            any = sp_or(to, any, image_of(images, sp_node_child(from, set, axis, value)));
        return any;
    }
    SpSet branches[SP_MAX_AXIS_VALUES] = {SP_NONE};
    for (uint32_t value = 0; value < to->axes[match->axis].value_count; value++)
        if (match->sources[value] != UNMATCHED)
            branches[value] =
                image_of(images, sp_node_child(from, set, axis, match->sources[value]));
    return sp_set_select(to, match->axis, branches);
}

static SpSet carry(SpSpace *from, SpSet set, SpSpace *to)
{
    SpArena *arena = sp_arena_new();
    Match *matches = SP_NEW(arena, Match, from->axis_count + 1);
    SpMap images = {0};
    /* A value that `from` lacks agrees with no member, also where the set ignores its axis. */
    SpSet shared_values = SP_ALL;
    for (uint32_t axis = from->axis_count; axis-- > 0;) {
        matches[axis] = match_axis(&from->axes[axis], to, arena);
        shared_values = sp_and(to, shared_values,
                               carry_choice(from, SP_ALL, axis, to, &matches[axis], &images));
    }
    SpSets nodes = {0};
    sp_node_list(from, set, &nodes);
    SP_EACH (node, nodes) {
        uint32_t axis = sp_node_axis(from, *node);
        SpSet image = carry_choice(from, *node, axis, to, &matches[axis], &images);
        sp_map_put(&images, sp_key(*node, 0), image + UINT64_C(1));
    }
    SpSet result = sp_and(to, shared_values, image_of(&images, set));
    SP_VEC_FREE(nodes);
    sp_map_free(&images);
    sp_arena_free(arena);
    return result;
}

/* A change of order makes many nodes on the way, and a space never frees one. */
SpSet sp_set_transfer(SpSpace *from, SpSet set, SpSpace *to)
{
    if (!from->listed_by_level && !to->listed_by_level)
        return carry(from, set, to);
    if (to->overflowed)
        return SP_NONE;
    SpSpace *scratch = sp_space_new(to->axes, to->axis_count);
    scratch->word_limit = to->word_limit;
    SpSet image = carry(from, set, scratch);
    to->overflowed = scratch->overflowed;
    image = to->overflowed ? SP_NONE : carry(scratch, image, to);
    sp_space_free(scratch);
    return image;
}
