/* Sets, tables, points and faults, against plain arrays of flags. */
#include "cond/fault.h"
#include "cond/point.h"
#include "cond/table.h"

#include "cond/diagram.h"
#include "spaces.h"

static void assert_members(World *world, SpSet set, const bool *flags)
{
    SpChoice point[SP_MAX_AXES];
    uint64_t count = 0;
    bool more = sp_set_first(world->space, set, point);
    for (size_t rank = 0, size = world_size(world); rank < size; rank++) {
        assert_int_equal(sp_set_contains(world->space, set, point_at(world, rank)), flags[rank]);
        if (!flags[rank])
            continue;
        assert_true(more);
        assert_memory_equal(point, point_at(world, rank), world->axis_count * sizeof *point);
        more = sp_set_next(world->space, set, point);
        count++;
    }
    assert_false(more);
    assert_int_equal(sp_set_count(world->space, set), count);
    assert_int_equal(set, set_of_flags(world, flags));
}

static void operations_agree_with_flags(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        World *world = varied_world(seed);
        size_t size = world_size(world);
        bool *a = random_flags(world), *b = random_flags(world), *wanted = random_flags(world);
        SpSet set_a = set_of_flags(world, a), set_b = set_of_flags(world, b);
        for (SpSetOperation operation = SP_SET_AND; operation <= SP_SET_MINUS; operation++) {
            for (size_t i = 0; i < size; i++)
                wanted[i] = (bool[]){a[i] && b[i], a[i] || b[i], a[i] && !b[i]}[operation];
            assert_members(world, sp_set_apply(world->space, operation, set_a, set_b), wanted);
        }
        assert_int_equal(sp_set_meets(world->space, set_a, set_b),
                         sp_and(world->space, set_a, set_b) != SP_NONE);
        world_free(world);
    }
}

static void axes_are_fixed_and_forgotten(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        World *world = varied_world(seed);
        bool *flags = random_flags(world), *given = random_flags(world), *any = random_flags(world);
        SpSet set = set_of_flags(world, flags);
        size_t axis = roll(world, (uint32_t)world->axis_count), stride = 1;
        uint32_t count = world->axes[axis].value_count, chosen = roll(world, count);
        for (size_t later = axis + 1; later < world->axis_count; later++)
            stride *= world->axes[later].value_count;
        bool matters = false, used[SP_MAX_AXES] = {false};
        for (size_t rank = 0; rank < world_size(world); rank++) {
            const bool *row = &flags[rank - point_at(world, rank)[axis] * stride];
            given[rank] = row[chosen * stride];
            any[rank] = false;
            for (size_t value = 0; value < count; value++)
                any[rank] |= row[value * stride];
            matters |= any[rank] != flags[rank];
        }
        assert_members(world, sp_set_given(world->space, set, axis, chosen), given);
        assert_members(world, sp_set_forget(world->space, set, axis), any);
        sp_set_support(world->space, set, used);
        assert_int_equal(used[axis], matters);
        world_free(world);
    }
}

static void counts_are_exact_until_they_saturate(void **state)
{
    (void)state;
    World *none = switches(0), *wide = switches(70);
    assert_int_equal(sp_set_count(none->space, SP_ALL), 1);
    assert_members(none, SP_ALL, (bool[]){true});
    SpSet set = SP_ALL;
    for (size_t axis = 0; axis < 17; axis++) {
        assert_int_equal(sp_set_count(wide->space, set),
                         axis < 7 ? UINT64_MAX : UINT64_C(1) << (70 - axis));
        set = sp_and(wide->space, set, sp_set_value(wide->space, 4 * axis, 0));
    }
    set = sp_minus(wide->space, set, sp_set_point(wide->space, point_at(wide, 0)));
    assert_int_equal(sp_set_count(wide->space, set), SP_MAX_PERMUTATIONS - 1);
    world_free(none);
    world_free(wide);
}

static void samples_are_even_subsets_that_repeat(void **state)
{
    (void)state;
    World *world = switches(44);
    SpSpace *space = world->space;
    SpSet set = sp_or(space, sp_set_value(space, 3, 1), sp_set_value(space, 9, 1));
    SpSet sample = sp_set_sample(space, set, 1000, 7);
    assert_int_equal(sp_set_count(space, sample), 1000);
    assert_int_equal(sp_minus(space, sample, set), SP_NONE);
    assert_int_equal(sp_set_sample(space, set, 1000, 7), sample);
    assert_int_not_equal(sp_set_sample(space, set, 1000, 8), sample);
    assert_int_equal(sp_set_sample(space, sample, 1000, 9), sample);
    for (size_t axis = 10; axis < 44; axis++)
        assert_in_range(sp_set_count(space, sp_and(space, sample, sp_set_value(space, axis, 1))),
                        430, 570);
    world_free(world);
}

static void a_full_space_says_so(void **state)
{
    (void)state;
    World *world = switches(80);
    SpSpace *space = world->space;
    space->word_limit = 100000;
    SpSet set = SP_NONE;
    for (size_t i = 0; i < 40; i++) {
        assert_true(i > 8 || !sp_space_overflowed(space));
        set = sp_or(space, set,
                    sp_and(space, sp_set_value(space, i, 1), sp_set_value(space, i + 40, 1)));
    }
    assert_true(sp_space_overflowed(space));
    assert_true(space->words.count <= 100000);
    world_free(world);
}

static void transfer_matches_names_and_values(void **state)
{
    (void)state;
    World *from = world_new(0), *to = world_new(0);
    add_axis(from, "A 0 1");
    add_axis(from, "OWN 0 1");
    add_axis(from, "model LIT HAIR");
    add_axis(to, "model HAIR SKIN LIT");
    add_axis(to, "A 0x1 0");
    SpSpace *a = open_world(from), *b = open_world(to);
    SpSet set =
        sp_or(a, sp_and(a, sp_set_value(a, 0, 1), sp_set_value(a, 1, 1)), sp_set_value(a, 2, 1));
    assert_members(to, sp_set_transfer(a, set, b), (bool[]){1, 1, 0, 0, 1, 0});
    assert_members(to, sp_set_transfer(a, SP_ALL, b), (bool[]){1, 1, 0, 0, 1, 1});
    world_free(from);
    world_free(to);
}

static void tables_map_both_ways(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        World *world = random_world(seed, 5);
        SpSpace *space = world->space;
        const bool *a = random_flags(world), *b = random_flags(world);
        SpSet set_a = set_of_flags(world, a), set_b = set_of_flags(world, b), back[3];
        SpSet sets[] = {set_a, sp_minus(space, set_b, set_a)};
        SpTable table = sp_table_build(space, sets, (uint32_t[]){2, 1}, 2, world->arena);
        assert_true(sp_table_is_sound(&table, world->axes, world->axis_count, 3));
        for (size_t rank = 0; rank < world_size(world); rank++)
            assert_int_equal(sp_table_find(&table, point_at(world, rank)), a[rank] ? 2 : b[rank]);
        sp_table_sets(&table, space, back, 3);
        assert_int_equal(back[2], sets[0]);
        assert_int_equal(back[1], sets[1]);
        assert_int_equal(back[0], sp_minus(space, SP_ALL, sp_or(space, set_a, set_b)));

        SpSet pieces[] = {sets[1], sp_minus(space, set_a, set_b), sp_and(space, set_a, set_b)};
        SpTable same = sp_table_build(space, pieces, (uint32_t[]){1, 2, 2}, 3, world->arena);
        assert_int_equal(same.root, table.root);
        assert_int_equal(same.word_count, table.word_count);
        assert_memory_equal(same.words, table.words, table.word_count * sizeof(uint32_t));
        world_free(world);
    }
}

static void samples_and_tables_hide_the_diagrams_order(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        World *world = varied_world(seed), listed = *world;
        open_world(&listed);
        bool *flags = random_flags(world);
        SpSet set = set_of_flags(world, flags), same = set_of_flags(&listed, flags);
        assert_int_equal(sp_set_transfer(world->space, set, listed.space), same);
        assert_int_equal(sp_set_transfer(listed.space, same, world->space), set);

        SpTable table = sp_table_build(world->space, &set, (uint32_t[]){1}, 1, world->arena);
        assert_true(sp_table_is_sound(&table, world->axes, world->axis_count, 2));
        SpSet sample = sp_set_sample(listed.space, same, 5, seed);
        for (size_t rank = 0; rank < world_size(world); rank++) {
            assert_int_equal(sp_table_find(&table, point_at(world, rank)), flags[rank]);
            flags[rank] = sp_set_contains(listed.space, sample, point_at(world, rank));
        }
        assert_members(world, sp_set_sample(world->space, set, 5, seed), flags);
        sp_space_free(listed.space);
        world_free(world);
    }
}

static void a_table_holds_65536_classes(void **state)
{
    (void)state;
    enum { COUNT = 1 << 16 };
    World *world = switches(16);
    SpSet *sets = SP_NEW(world->arena, SpSet, COUNT), *back = SP_NEW(world->arena, SpSet, COUNT);
    uint32_t *leaves = SP_NEW(world->arena, uint32_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        sets[i] = sp_set_point(world->space, point_at(world, i));
        leaves[i] = i;
    }
    SpTable table = sp_table_build(world->space, sets, leaves, COUNT, world->arena);
    assert_int_equal(table.word_count, 3 * (COUNT - 1));
    assert_int_equal(sp_table_find(&table, point_at(world, 54321)), 54321);
    sp_table_sets(&table, world->space, back, COUNT);
    assert_memory_equal(back, sets, COUNT * sizeof *sets);
    world_free(world);
}

static void damaged_tables_are_refused(void **state)
{
    (void)state;
    World *world = switches(2);
    /* Six words, then the root. The first is sound. */
    static const uint32_t tables[][7] = {
        {1, 1, 3, 0, 0, 1, 6}, {2, 1, 3, 0, 0, 1, 6}, {1, 1, 5, 0, 0, 1, 6},  {1, 1, 3, 1, 0, 1, 6},
        {1, 1, 3, 0, 6, 1, 6}, {1, 1, 3, 0, 2, 1, 6}, {1, 1, 3, 0, 0, 1, 12},
    };
    for (size_t i = 0; i < SP_COUNT_OF(tables); i++)
        assert_int_equal(
            sp_table_is_sound(&(SpTable){tables[i], 6, tables[i][6]}, world->axes, 2, 2), i == 0);
    assert_false(sp_table_is_sound(&(SpTable){tables[0], 5, 0}, world->axes, 2, 2));
    world_free(world);
}

static void defines_pick_a_point(void **state)
{
    (void)state;
    static const struct {
        SpDefine defines[2];
        SpOmitted omitted;
        SpChoice point[2];
        int status;
        const char *message;
    } cases[] = {
        {.point = {0, 0}},
        {.omitted = SP_OMITTED_IS_UNDEFINED, .point = {1, 2}},
        {.defines = {{"LEVEL", "0x10"}, {"HAIR", "1"}}, .point = {2, 1}},
        {.defines = {{"LEVEL", "16"}, {"LEVEL", NULL}}, .point = {1, 0}},
        {.defines = {{"LIT", "0"}, {"HAIR", NULL}}, .point = {0, 2}},
        {.defines = {{"LEVEL", "3"}}, .status = 1, .message = "is one of 0, undefined, 16"},
        {.defines = {{"LIT", "1"}, {"HAIR", "1"}}, .status = 1, .message = "LIT=1 and HAIR=1"},
        {.defines = {{"LEVL", "0"}}, .status = 2, .message = "did you mean 'LEVEL'?"},
        {.defines = {{"model", "HAIR"}}, .status = 2, .message = "label of a one_of axis"},
    };
    World *world = world_new(0);
    add_axis(world, "LEVEL 0 - 16");
    add_axis(world, "model LIT HAIR -");
    for (size_t i = 0; i < SP_COUNT_OF(cases); i++) {
        SpDiags diags = {0};
        SpChoice point[2];
        size_t count = (size_t) !!cases[i].defines[0].macro + !!cases[i].defines[1].macro;
        bool found = sp_point_from_defines(world->axes, 2, cases[i].defines, count,
                                           cases[i].omitted, point, SP_NOWHERE, &diags);
        assert_int_equal(sp_diags_status(&diags), cases[i].status);
        assert_int_equal(found, !cases[i].status);
        if (found)
            assert_memory_equal(point, cases[i].point, sizeof point);
        if (cases[i].message)
            assert_non_null(strstr(diags.items[0].message, cases[i].message));
        sp_diags_free(&diags);
    }
    world_free(world);
}

static void a_repeated_fault_only_widens(void **state)
{
    (void)state;
    World *world = switches(2);
    SpSpace *space = world->space;
    SpSet a = sp_set_value(space, 0, 1), b = sp_set_value(space, 1, 1);
    SpFaults faults = {0};
    SpPlace place = {"a.usf", 3, 1};
    assert_null(sp_fault(&faults, space, SP_NONE, SP_SHADER_ERROR, place, "never"));
    assert_non_null(sp_fault(&faults, space, a, SP_SHADER_ERROR, place, "bad %d", 1));
    assert_null(sp_fault(&faults, space, b, SP_SHADER_ERROR, place, "bad 1"));
    assert_non_null(sp_fault(&faults, space, SP_ALL, SP_WARNING, place, "odd"));
    assert_int_equal(faults.diags.count, 2);
    assert_int_equal(sp_faults_failed(&faults, space), sp_or(space, a, b));
    sp_faults_free(&faults);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_agree_with_flags),
        cmocka_unit_test(axes_are_fixed_and_forgotten),
        cmocka_unit_test(counts_are_exact_until_they_saturate),
        cmocka_unit_test(samples_are_even_subsets_that_repeat),
        cmocka_unit_test(a_full_space_says_so),
        cmocka_unit_test(transfer_matches_names_and_values),
        cmocka_unit_test(tables_map_both_ways),
        cmocka_unit_test(samples_and_tables_hide_the_diagrams_order),
        cmocka_unit_test(a_table_holds_65536_classes),
        cmocka_unit_test(damaged_tables_are_refused),
        cmocka_unit_test(defines_pick_a_point),
        cmocka_unit_test(a_repeated_fault_only_widens),
    };
    return cmocka_run_group_tests_name("space", tests, NULL, NULL);
}
