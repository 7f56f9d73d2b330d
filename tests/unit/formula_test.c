/* Formulas are read back by an evaluator that shares nothing with the code that writes them. */
#include "base/buf.h"
#include "cond/formula.h"

#include "cond/expression.h"
#include "spaces.h"

#include <ctype.h>

typedef struct {
    const World *world;
    const SpChoice *point;
    const char *at;
} Reading;

static bool take(Reading *reading, const char *token)
{
    reading->at += strspn(reading->at, " ");
    size_t length = strlen(token);
    bool found = !strncmp(reading->at, token, length) &&
                 (*token != '&' || length > 1 || reading->at[1] != '&');
    reading->at += found ? length : 0;
    return found;
}

/* The replacement text, or NULL for an undefined macro. */
static const char *read_macro(Reading *reading)
{
    const char *name = reading->at;
    while (isalnum((unsigned char)*reading->at))
        reading->at++;
    size_t length = (size_t)(reading->at - name);
    assert_true(length > 0 && isupper((unsigned char)*name));
    for (size_t axis = 0; axis < reading->world->axis_count; axis++) {
        const SpDefine *define = &reading->world->axes[axis].values[reading->point[axis]];
        if (define->macro && !strncmp(define->macro, name, length) && !define->macro[length])
            return define->text;
    }
    return NULL;
}

static int64_t read_choice(Reading *reading);

static int64_t read_operand(Reading *reading)
{
    int64_t value = 0;
    char *end;
    if (take(reading, "!"))
        return !read_operand(reading);
    if (take(reading, "-"))
        return -read_operand(reading);
    if (isdigit((unsigned char)*reading->at)) {
        value = (int64_t)strtoull(reading->at, &end, 0);
        reading->at = end + (*end == 'u');
        return value;
    }
    bool defined = take(reading, "defined(");
    if (defined || take(reading, "(")) {
        value = defined ? read_macro(reading) != NULL : read_choice(reading);
        assert_true(take(reading, ")"));
        return value;
    }
    const char *text = read_macro(reading);
    bool equal = take(reading, "== \"");
    if (equal || take(reading, "!= \"")) {
        size_t length = strcspn(reading->at, "\"");
        bool same = text && strlen(text) == length && !strncmp(text, reading->at, length);
        reading->at += length + 1;
        return same == equal;
    }
    value = strtoll(text ? text : "0", &end, 0);
    assert_true(!*end || *end == 'u');
    return value;
}

enum { OR, AND, XOR, BIT_AND, EQUAL, UNEQUAL, AT_LEAST, AT_MOST, SHIFT, PLUS, TIMES, MODULO };
static const struct {
    const char *token;
    int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"^", 3},  {"&", 4}, {"==", 5}, {"!=", 5},
                 {">=", 6}, {"<=", 6}, {">>", 7}, {"+", 8}, {"*", 9},  {"%", 9}};

static int64_t operate(size_t kind, int64_t a, int64_t b)
{
    if (kind == SHIFT)
        return (int64_t)((uint64_t)a >> b);
    if (kind >= PLUS)
        return kind == PLUS ? a + b : kind == TIMES ? a * b : a % b;
    const int64_t results[] = {a || b, a && b, a ^ b, a & b, a == b, a != b, a >= b, a <= b};
    return results[kind];
}

static int64_t read_binary(Reading *reading, int lowest)
{
    int64_t value = read_operand(reading);
    for (size_t kind = 0; kind < SP_COUNT_OF(operators);) {
        if (operators[kind].precedence >= lowest && take(reading, operators[kind].token)) {
            value = operate(kind, value, read_binary(reading, operators[kind].precedence + 1));
            kind = 0;
        } else {
            kind++;
        }
    }
    return value;
}

static int64_t read_choice(Reading *reading)
{
    int64_t test = read_binary(reading, 0);
    if (!take(reading, "?"))
        return test;
    int64_t first = read_choice(reading);
    assert_true(take(reading, ":"));
    int64_t second = read_choice(reading);
    return test ? first : second;
}

static bool holds(const World *world, const char *formula, const SpChoice *point)
{
    Reading reading = {world, point, formula};
    bool value = read_choice(&reading);
    assert_string_equal(reading.at, "");
    return value;
}

static void assert_exact(World *world, const char *formula, const bool *set, const bool *care)
{
    for (size_t rank = 0, size = world_size(world); rank < size; rank++)
        if ((!care || care[rank]) && holds(world, formula, point_at(world, rank)) != set[rank])
            fail_msg("wrong at permutation %zu: %s", rank, formula);
}

static void random_sets_are_exact(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        World *world = random_world(seed, 5);
        const bool *flags = random_flags(world), *care = seed % 3 ? random_flags(world) : NULL;
        SpSet set = set_of_flags(world, flags),
              care_set = care ? set_of_flags(world, care) : SP_ALL;
        SpSet asked = seed % 2 ? sp_and(world->space, set, care_set) : set;
        assert_exact(world, sp_set_formula(world->space, asked, care_set, world->arena), flags,
                     care);
        if (set > SP_ALL && seed % 4 == 0) {
            assert_exact(world, sp_spell_tree(world->space, set, 1 << 20, world->arena), flags,
                         NULL);
            const char *machine = sp_spell_machine(world->space, set, 1 << 20, world->arena);
            if (machine)
                assert_exact(world, machine, flags, NULL);
        }
        world_free(world);
    }
}

static SpSet set_of_formula(World *world, const char *formula)
{
    bool *flags = SP_NEW(world->arena, bool, world_size(world));
    for (size_t rank = 0; rank < world_size(world); rank++)
        flags[rank] = holds(world, formula, point_at(world, rank));
    return set_of_flags(world, flags);
}

typedef struct {
    const char *set, *care, *printed; /* NULL: no constraint; as it was written */
} Example;

static void assert_examples(const char *const *axes, const Example *examples, size_t count)
{
    World *world = world_new(0);
    for (; *axes; axes++)
        add_axis(world, *axes);
    SpSpace *space = open_world(world);
    for (const Example *example = examples; example < examples + count; example++) {
        SpSet care = example->care ? set_of_formula(world, example->care) : SP_ALL;
        SpSet set = sp_and(space, set_of_formula(world, example->set), care);
        assert_string_equal(sp_set_formula(space, set, care, world->arena),
                            example->printed ? example->printed : example->set);
    }
    world_free(world);
}

static void values_print_as_people_write_them(void **state)
{
    (void)state;
    static const char *const axes[] = {"N - 0 1", "Q 0 1 2 3 4", "D - 1", "T - half float 2", NULL};
    static const Example examples[] = {
        {"N", 0, 0},
        {"!N", 0, 0},
        {"defined(N)", 0, 0},
        {"!defined(N)", 0, 0},
        {"defined(N) && !N", 0, 0},
        {"!defined(N) || N", 0, 0},
        {"defined(N) && !N", "defined(N)", "!N"},
        {"defined(D)", 0, "D"},
        {"Q", 0, 0},
        {"Q == 2", 0, 0},
        {"Q != 2", 0, 0},
        {"Q >= 2", 0, 0},
        {"Q <= 2", 0, 0},
        {"Q >= 1 && Q <= 3", 0, "Q && Q != 4"},
        {"Q == 1 || Q == 3", 0, 0},
        {"Q == 2 || Q == 4", "Q != 3", "Q >= 2"},
        {"T == \"half\"", 0, 0},
        {"T != \"2\"", 0, 0},
        {"defined(T)", 0, 0},
        {"(Q != 0) ^ D", 0, 0},
        {"Q == 9", 0, "0"},
        {"Q", "Q >= 2", "1"},
    };
    assert_examples(axes, examples, SP_COUNT_OF(examples));
}

static void typical_shapes_are_short(void **state)
{
    (void)state;
    static const char *const axes[] = {"model UNLIT LIT HAIR SKIN EYE",
                                       "A 0 1",
                                       "B 0 1",
                                       "C 0 1",
                                       "D 0 1",
                                       "fog - LINEAR EXP",
                                       NULL};
    static const Example examples[] = {
        {"HAIR || SKIN", 0, 0},
        {"LIT || HAIR || SKIN || EYE", 0, "!UNLIT"},
        {"!LINEAR && !EXP", 0, 0},
        {"(HAIR && A) || (SKIN && B)", 0, 0},
        {"(HAIR && A) || (SKIN && B) || C", 0, 0},
        {"(A || C) && (B || D)", 0, 0},
        {"A && (B || (C && (D || EXP)))", 0, 0},
        {"!A && !B && !C && !D", 0, "!(A || B || C || D)"},
        {"A ^ B", 0, 0},
        {"A ^ B ^ !C", 0, 0},
        {"(A + B + C) >= 2", 0, 0},
        {"(HAIR + A + !B + C) >= 2", 0, 0},
        {"A", "!(A && HAIR) && (!A || B)", 0},
        {"A && B", "!A || B", "A"},
        {"A && C", "!(A && HAIR) && !(C && UNLIT) && (D || EXP)", 0},
        {"A || B", "!(A && B) && !(UNLIT && A)", 0},
        {"B && C", "A == (B && C)", "A"},
        {"(A || B) && (C || D)", "!(B && C) && (!HAIR || D)", 0},
    };
    assert_examples(axes, examples, SP_COUNT_OF(examples));
}

/* Wide spaces */

static SpSet on(World *world, size_t axis)
{
    return sp_set_value(world->space, axis, 1);
}

static SpSet either_not_both(SpSpace *space, SpSet a, SpSet b)
{
    return sp_or(space, sp_minus(space, a, b), sp_minus(space, b, a));
}

/* Checks the length, and members of both sides and their neighbours, where errors would show. */
static void assert_wide(World *world, SpSet set, SpSet care, size_t longest)
{
    SpSpace *space = world->space;
    const char *formula = sp_set_formula(space, sp_and(space, set, care), care, world->arena);
    if (strlen(formula) > longest)
        fail_msg("%zu characters: %.2000s", strlen(formula), formula);
    SpChoice point[SP_MAX_AXES];
    for (uint64_t seed = 0; seed < (longest > 10000 ? 4 : 60); seed++) {
        SpSet side = seed % 2 ? sp_and(space, care, set) : sp_minus(space, care, set);
        assert_true(sp_set_first(space, sp_set_sample(space, side, 1, seed), point));
        for (int step = 0; step < 4; step++, point[roll(world, (uint32_t)world->axis_count)] ^= 1)
            if (sp_set_contains(space, care, point))
                assert_int_equal(holds(world, formula, point), sp_set_contains(space, set, point));
    }
}

/* Where the weights of the switches that are on leave that remainder, or reach that sum. */
static SpSet weighted(World *world, const SpSet *terms, size_t count, uint32_t spread,
                      uint32_t modulus, uint32_t wanted)
{
    SpSet sums[64] = {SP_ALL};
    for (size_t i = count; i-- > 0;) {
        SpSet next[64] = {SP_NONE};
        uint32_t weight = 1 + roll(world, spread);
        for (uint32_t sum = 0; sum < 64; sum++) {
            uint32_t to = modulus                 ? (sum + weight) % modulus
                          : sum + weight > wanted ? wanted
                                                  : sum + weight;
            next[sum] = sp_or(world->space, next[sum], sp_minus(world->space, sums[sum], terms[i]));
            next[to] = sp_or(world->space, next[to], sp_and(world->space, sums[sum], terms[i]));
        }
        memcpy(sums, next, sizeof sums);
    }
    return sums[wanted];
}

static void regular_sets_stay_linear(void **state)
{
    (void)state;
    World *world = switches(44);
    SpSpace *space = world->space;
    SpSet any = SP_NONE, pairs = SP_NONE, clauses = SP_ALL, parity = SP_NONE, chain = SP_NONE;
    SpSet nest = SP_ALL, constraints = SP_ALL, each[44];
    for (size_t i = 0; i < 44; i++) {
        each[i] = on(world, i);
        any = i < 40 ? sp_or(space, any, each[i]) : any;
        parity = either_not_both(space, parity, each[i]);
        nest = i % 2 ? sp_or(space, nest, each[i]) : sp_and(space, nest, each[i]);
        if (i)
            chain = sp_or(space, chain, sp_and(space, each[i - 1], each[i]));
        if (i % 2)
            pairs = sp_or(space, pairs, sp_and(space, each[i - 1], each[i]));
        if (i % 4 >= 2)
            clauses = sp_and(space, clauses, sp_or(space, each[i - 2], each[i]));
        if (i % 8 == 7)
            constraints = sp_minus(space, constraints, sp_and(space, each[i - 5], each[i]));
    }
    const SpSet sets[] = {
        any,
        pairs,
        clauses,
        parity,
        nest,
        weighted(world, each, 44, 1, 0, 22),
        weighted(world, each, 44, 1, 0, 3),
        weighted(world, each, 44, 1, 3, 1),
        sp_or(space, weighted(world, each, 20, 1, 0, 9), weighted(world, each + 20, 24, 1, 0, 5))};
    for (size_t i = 0; i < SP_COUNT_OF(sets); i++) {
        assert_wide(world, sets[i], SP_ALL, 400);
        assert_wide(world, sets[i], constraints, 400);
    }
    assert_wide(world, chain, SP_ALL, 700);
    assert_wide(world, sp_minus(space, SP_ALL, chain), constraints, 800);
    assert_string_equal(
        sp_set_formula(space, sp_and(space, each[2], clauses), clauses, world->arena), "S2");
    world_free(world);
}

static void irregular_sets_are_exact_or_say_so(void **state)
{
    (void)state;
    World *world = switches(44);
    SpSet each[44];
    for (size_t i = 0; i < 44; i++)
        each[i] = on(world, i);
    assert_wide(world, weighted(world, each, 44, 12, 13, 5), SP_ALL, 4096);
    assert_wide(world, sp_set_sample(world->space, SP_ALL, 300, 1), SP_ALL, 200000);
    assert_string_equal(
        sp_set_formula(world->space, weighted(world, each, 44, 60, 61, 5), SP_ALL, world->arena),
        SP_FORMULA_TOO_LONG);
    assert_false(sp_space_overflowed(world->space));
    world_free(world);
}

static void the_widest_axis_is_a_range(void **state)
{
    (void)state;
    World *world = world_new(0);
    SpBuf description = {0};
    sp_buf_puts(&description, "N");
    for (int value = 0; value < SP_MAX_AXIS_VALUES; value++)
        sp_buf_printf(&description, " %d", value);
    add_axis(world, sp_buf_finish(&description, world->arena));
    SpSpace *space = open_world(world);
    SpSet range = SP_NONE;
    for (size_t value = 100; value <= 200; value++)
        range = sp_or(space, range, sp_set_value(space, 0, value));
    assert_string_equal(sp_set_formula(space, range, SP_ALL, world->arena), "N >= 100 && N <= 200");
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sets_are_exact),
        cmocka_unit_test(values_print_as_people_write_them),
        cmocka_unit_test(typical_shapes_are_short),
        cmocka_unit_test(regular_sets_stay_linear),
        cmocka_unit_test(irregular_sets_are_exact_or_say_so),
        cmocka_unit_test(the_widest_axis_is_a_range),
    };
    return cmocka_run_group_tests_name("formula", tests, NULL, NULL);
}
