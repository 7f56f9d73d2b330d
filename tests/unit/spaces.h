/* Small spaces for the tests of src/cond, with sets also held as plain arrays of flags. */
#ifndef SHADERPERM_TESTS_SPACES_H
#define SHADERPERM_TESTS_SPACES_H

#include "cond/space.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    SpArena *arena;
    SpAxis axes[SP_MAX_AXES];
    size_t axis_count;
    SpSpace *space;
    uint64_t random;
} World;

static inline World *world_new(uint64_t seed)
{
    World *world = sp_calloc(1, sizeof *world);
    world->arena = sp_arena_new();
    world->random = seed;
    return world;
}

static inline void world_free(World *world)
{
    sp_space_free(world->space);
    sp_arena_free(world->arena);
    free(world);
}

static inline uint32_t roll(World *world, uint32_t sides)
{
    world->random = world->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((world->random >> 33) % sides);
}

/* "X 0 1 -" is a macro with values, of which - is null. A lower-case name starts a one_of. */
static inline void add_axis(World *world, const char *description)
{
    char *rest = sp_arena_strdup(world->arena, description);
    SpDefine *values = SP_NEW(world->arena, SpDefine, strlen(description));
    SpAxis axis = {strsep(&rest, " "), *description >= 'a', values, 0};
    for (const char *word; (word = strsep(&rest, " ")); axis.value_count++)
        if (strcmp(word, "-") != 0)
            values[axis.value_count] =
                (SpDefine){axis.one_of ? word : axis.name, axis.one_of ? "1" : word};
    world->axes[world->axis_count++] = axis;
}

static inline SpSpace *open_world(World *world)
{
    return world->space = sp_space_new(world->axes, world->axis_count);
}

/* A world of switches named S0, S1, ... */
static inline World *switches(size_t count)
{
    World *world = world_new(count);
    for (size_t i = 0; i < count; i++)
        add_axis(world, sp_arena_printf(world->arena, "S%zu 0 1", i));
    open_world(world);
    return world;
}

/* Up to `most` axes of every kind. */
static inline World *random_world(uint64_t seed, uint32_t most)
{
    static const char *const kinds[] = {"0 1",          "0 1",        "1 0",        "- 0 1",
                                        "- 1",          "0 1 2 3",    "4 - -1 0 2", "7",
                                        "- half 1.5 2", "2 - 0x10 1u"};
    World *world = world_new(seed);
    for (uint32_t i = 0, count = 1 + roll(world, most); i < count; i++) {
        uint32_t kind = roll(world, SP_COUNT_OF(kinds) + 2);
        if (kind < SP_COUNT_OF(kinds))
            add_axis(world, sp_arena_printf(world->arena, "X%u %s", i, kinds[kind]));
        else
            add_axis(world, sp_arena_printf(world->arena, "m%u P%u Q%u R%u%s", i, i, i, i,
                                            kind % 2 ? " -" : ""));
    }
    open_world(world);
    return world;
}

/* In turn: a random world, one with its diagram in a shuffled order, and one with a long axis too.
 */
static inline World *varied_world(uint64_t seed)
{
    World *world = random_world(seed, seed % 3 == 2 ? 2 : 5);
    if (seed % 3 == 0)
        return world;
    if (seed % 3 == 2) {
        const char *description = "LONG";
        for (uint32_t value = 0, count = 65 + roll(world, 8); value < count; value++)
            description = sp_arena_printf(world->arena, "%s %u", description, value);
        add_axis(world, description);
    }
    uint32_t order[SP_MAX_AXES] = {0};
    for (uint32_t axis = 0; axis < world->axis_count; axis++) {
        uint32_t other = roll(world, axis + 1);
        order[axis] = order[other];
        order[other] = axis;
    }
    sp_space_free(world->space);
    world->space = sp_space_new_in_order(world->axes, world->axis_count, order);
    return world;
}

static inline size_t world_size(const World *world)
{
    size_t size = 1;
    for (size_t axis = 0; axis < world->axis_count; axis++)
        size *= world->axes[axis].value_count;
    return size;
}

/* The permutation of that rank, valid until the next call. */
static inline SpChoice *point_at(const World *world, size_t rank)
{
    static SpChoice point[SP_MAX_AXES];
    for (size_t axis = world->axis_count; axis-- > 0; rank /= world->axes[axis].value_count)
        point[axis] = (SpChoice)(rank % world->axes[axis].value_count);
    return point;
}

/* Either noise, or a few boxes as #ifs would give. */
static inline bool *random_flags(World *world)
{
    size_t size = world_size(world);
    bool *flags = SP_NEW(world->arena, bool, size);
    uint32_t density = roll(world, 3) ? 0 : 1 + roll(world, 9);
    for (size_t rank = 0; rank < size; rank++)
        flags[rank] = roll(world, 10) < density;
    for (uint32_t boxes = density ? 0 : 1 + roll(world, 4); boxes > 0; boxes--) {
        uint32_t *allowed = SP_NEW(world->arena, uint32_t, world->axis_count);
        for (size_t axis = 0; axis < world->axis_count; axis++)
            allowed[axis] = roll(world, 2) ? UINT32_MAX : roll(world, 256) | 1U << roll(world, 2);
        for (size_t rank = 0; rank < size; rank++) {
            const SpChoice *point = point_at(world, rank);
            size_t axis = 0;
            while (axis < world->axis_count && (allowed[axis] >> point[axis] % 32 & 1))
                axis++;
            flags[rank] |= axis == world->axis_count;
        }
    }
    return flags;
}

static inline SpSet set_of_flags(World *world, const bool *flags)
{
    SpSet set = SP_NONE;
    for (size_t rank = 0, size = world_size(world); rank < size; rank++)
        if (flags[rank])
            set = sp_or(world->space, set, sp_set_point(world->space, point_at(world, rank)));
    return set;
}

#endif
