/* Runs the search for a short formula within a budget, and falls back on spelling the set out. */
#include "cond/formula.h"

#include "cond/search.h"

#include <string.h>

/* The search gets under a second, and 64 MB of nodes. It counts work, so results repeat. */
#define MAX_WORK 6000000
#define MAX_WORDS ((size_t)1 << 24)
#define MAX_WORDS_AS_LISTED ((size_t)1 << 14)
/* Past this length nobody reads a formula, and the shortest of any form is best. */
#define READABLE_LENGTH 4096
#define MAX_LENGTH ((size_t)16 << 20)

typedef struct {
    const SpSpace *from;
    SpSets nodes;
    uint32_t *new_axis; /* for each axis of `from` */
    SpMap copies;
} Copier;

static SpSet copy_of(const Copier *copier, SpSet set)
{
    return set <= SP_ALL ? set : (SpSet)sp_map_get(&copier->copies, sp_key(set, 0));
}

/* A space with only the axes that the nodes use, which keeps its counts exact for longer. */
static SpSpace *open_space(Copier *copier, SpArena *arena)
{
    const SpSpace *from = copier->from;
    SpAxis *axes = SP_NEW(arena, SpAxis, from->axis_count);
    bool *used = SP_NEW(arena, bool, from->axis_count);
    uint32_t count = 0;
    SP_EACH (node, copier->nodes)
        used[sp_node_axis(from, *node)] = true;
    for (uint32_t axis = 0; axis < from->axis_count; axis++) {
        copier->new_axis[axis] = count;
        if (used[axis])
            axes[count++] = from->axes[axis];
    }
    SpSpace *space = sp_space_new(axes, count);
    space->word_limit = MAX_WORDS;
    space->work_limit = MAX_WORK;
    return space;
}

/* Opens the search's space, and replaces both sets with their copies in it. */
static void copy_sets(SpSearch *search, const SpSpace *from, SpSet *set, SpSet *care)
{
    Copier copier = {.from = from, .new_axis = SP_NEW(search->arena, uint32_t, from->axis_count)};
    sp_node_list(from, *set, &copier.nodes);
    sp_node_list(from, *care, &copier.nodes);
    SpSpace *space = search->space = open_space(&copier, search->arena);
    SP_EACH (node, copier.nodes) {
        uint32_t axis = sp_node_axis(from, *node);
        for (uint32_t value = 0; value < from->axes[axis].value_count; value++)
            sp_node_push(space, copy_of(&copier, sp_node_child(from, *node, axis, value)));
        SpSet copy = sp_node_make(space, copier.new_axis[axis]);
        if (space->overflowed)
            break;
        sp_map_put(&copier.copies, sp_key(*node, 0), copy);
    }
    *set = copy_of(&copier, *set);
    *care = copy_of(&copier, *care);
    SP_VEC_FREE(copier.nodes);
    sp_map_free(&copier.copies);
}

static void keep_shorter(const char **best, const char *text)
{
    if (text && (!*best || strlen(text) < strlen(*best)))
        *best = text;
}

static void try_search(SpSearch *search, SpGoal goal, const char **best)
{
    SpFormula found = sp_search(search, goal);
    if (!search->space->overflowed)
        keep_shorter(best, found.expr->text);
}

static void try_spelling(const SpSpace *space, SpSet set, SpArena *arena, const char **best)
{
    keep_shorter(best, sp_spell_machine(space, set, MAX_LENGTH, arena));
    keep_shorter(best, sp_spell_tree(space, set, *best ? strlen(*best) : MAX_LENGTH, arena));
}

static const char *find_formula(SpSearch *search, const SpSpace *home, SpSet original, SpSet care)
{
    SpSet set = original;
    copy_sets(search, home, &set, &care);
    SpSpace *space = search->space;
    SpGoal goal = {sp_and(space, set, care), sp_minus(space, care, set)};
    if (!space->overflowed && goal.no == SP_NONE)
        return "1";
    SpGoal narrow = sp_search_narrow(search, goal, false);
    bool narrowed = !space->overflowed;

    const char *best = NULL;
    try_search(search, narrow, &best);
    if (care != SP_ALL) {
        /* Where axes stand in for each other, which of them go is a matter of order. */
        try_search(search, sp_search_narrow(search, goal, true), &best);
        if (set != goal.yes)
            try_search(search, (SpGoal){set, sp_minus(space, SP_ALL, set)}, &best);
    }
    if (best && strlen(best) <= READABLE_LENGTH)
        return best;
    if (narrowed)
        try_spelling(space, narrow.yes, search->arena, &best);
    try_spelling(home, original, search->arena, &best);
    return best ? best : SP_FORMULA_TOO_LONG;
}

/* So that a formula names the axes in their listed order, unless its sets are large in that. */
static const char *formula_as_listed(SpSpace *space, SpSet set, SpSet care, SpArena *arena)
{
    SpSpace *listed = sp_space_new(space->listed_axes, space->axis_count);
    listed->word_limit = MAX_WORDS_AS_LISTED;
    set = sp_set_transfer(space, set, listed);
    care = sp_set_transfer(space, care, listed);
    const char *text = listed->overflowed ? NULL : sp_set_formula(listed, set, care, arena);
    sp_space_free(listed);
    return text;
}

const char *sp_set_formula(SpSpace *space, SpSet set, SpSet care, SpArena *arena)
{
    if (!sp_set_meets(space, set, care))
        return "0";
    if (set == care || set == SP_ALL)
        return "1";
    const char *text = space->listed_by_level ? formula_as_listed(space, set, care, arena) : NULL;
    if (text)
        return text;
    SpSearch search = {.arena = sp_arena_new()};
    text = sp_arena_strdup(arena, find_formula(&search, space, set, care));
    sp_space_free(search.space);
    SP_VEC_FREE(search.solved);
    sp_map_free(&search.by_goal);
    sp_arena_free(search.arena);
    return text;
}
