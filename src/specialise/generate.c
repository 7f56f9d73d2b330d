/* Some things must be known when the code is generated: which texture a variable stands for, the
 * offset of a sample, the rounds of a loop that gives one. Where an axis decides such a thing, the
 * entry point gets a copy of its body for each way. The generator knows best what it needs, so the
 * ways are found by asking it. */
#include "specialise/generate.h"

#include "cond/point.h"
#include "front/native/native.h"
#include "specialise/barriers.h"

/* docs/specialize.md states this. */
enum { MAX_CELLS = 64 };

typedef struct {
    const SpHlsl *hlsl;
    const SpConditions *conditions;
    SpSpace *space;
    const HlslProgram *program;
    SpRoots roots;
    SP_VEC(SpSet) cells;
    SpDiags messages; /* of the last attempt */
} Generator;

static bool generate(Generator *generator, const SpSet *cells, size_t count,
                     SpTranslation *translation)
{
    SpArena *arena = sp_arena_new();
    SpModulePlan plan = {&generator->roots, generator->conditions->constant_ids, cells, count};
    const SpLifted *lifted = sp_lift_module(generator->program, generator->space, &plan, arena);
    sp_diags_free(&generator->messages);
    sp_translation_free(translation);
    *translation = (SpTranslation){0};
    if (lifted->lost)
        sp_diag(&generator->messages, SP_SHADER_ERROR, sp_position_place(lifted->position),
                "this cannot be specialised: %s", lifted->reason);
    else
        sp_native_generate(&lifted->program, generator->hlsl, translation, &generator->messages);
    sp_arena_free(arena);
    return !sp_diags_status(&generator->messages);
}

static bool compiles(Generator *generator, SpSet set)
{
    SpTranslation translation = {0};
    bool is_generated = generate(generator, &set, 1, &translation);
    sp_translation_free(&translation);
    return is_generated;
}

static uint32_t position_of_error(const Generator *generator)
{
    SP_EACH (message, generator->messages)
        if (message->severity != SP_WARNING)
            return message->place.line;
    return 0;
}

/* Those of the set that have the point's values on the lifted axes before `end`. */
static SpSet agree_up_to(const Generator *generator, SpSet set, const SpChoice *point, size_t end)
{
    for (size_t axis = 0; axis < end; axis++)
        if (generator->conditions->constant_ids[axis] != SP_NO_CONSTANT)
            set = sp_and(generator->space, set, sp_set_value(generator->space, axis, point[axis]));
    return set;
}

static bool add_cells(Generator *generator, SpSet set);

/* For a set that has just failed. False, with the messages, if one permutation alone fails too. */
static bool divide(Generator *generator, SpSet set)
{
    SpSpace *space = generator->space;
    uint32_t position = position_of_error(generator);
    SpSet there = position && position <= generator->conditions->by_token.count
                      ? sp_and(space, set, generator->conditions->by_token.items[position - 1])
                      : SP_NONE;
    SpChoice point[SP_MAX_AXES];
    size_t failing = 0, passing;
    sp_set_first(space, there ?: set, point);
    const SpAxis *axes = sp_space_axes(space, &passing);
    if (!compiles(generator, agree_up_to(generator, set, point, passing)))
        return false;
    while (passing - failing > 1) {
        size_t middle = (failing + passing) / 2;
        *(compiles(generator, agree_up_to(generator, set, point, middle)) ? &passing : &failing) =
            middle;
    }
    if (generator->cells.count >= MAX_CELLS) {
        sp_diags_free(&generator->messages);
        sp_diag(&generator->messages, SP_SHADER_ERROR, sp_position_place(position),
                "this cannot be specialised: axes decide a resource or a needed constant in more "
                "than %d ways; give \"specialize\" a list that lacks '%s'",
                MAX_CELLS, axes[failing].name);
        return false;
    }
    SpSet part = sp_and(space, set, sp_set_value(space, failing, point[failing]));
    return part != set && add_cells(generator, part) &&
           add_cells(generator, sp_minus(space, set, part));
}

static bool add_cells(Generator *generator, SpSet set)
{
    if (!compiles(generator, set))
        return divide(generator, set);
    SP_PUSH(generator->cells, set);
    return true;
}

/* The members were put together by the family's tree. A wrong shader must not come of this tree's
 * disagreeing with that. */
static bool has_one_interface(Generator *generator)
{
    SpBarriers barriers =
        sp_find_barriers(generator->program, generator->space, generator->conditions->members,
                         &generator->roots, generator->hlsl->options);
    SP_EACH (barrier, barriers)
        sp_diag(&generator->messages, SP_SHADER_ERROR, sp_position_place(barrier->position),
                "this cannot be specialised: %s", barrier->reason);
    return !barriers.count;
}

bool sp_specialised_front_end(const SpHlsl *hlsl, const SpConditions *conditions,
                              SpTranslation *translation, SpDiags *messages)
{
    HlslOptions options = hlsl_options_from(hlsl->options);
    options.entry = hlsl->entry;
    options.is_for_lifting = true;
    SpSet members = conditions->members;
    HlslProgram *program = hlsl_check_lines(hlsl->text, conditions->by_token.items,
                                            conditions->space, members, options);
    Generator generator = {hlsl, conditions, conditions->space, .program = program};
    SP_EACH (message, program->messages)
        sp_diag_copy(messages, message);
    if (!sp_diags_status(messages)) {
        generator.roots = sp_find_roots(program, conditions->space, hlsl->entry);
        bool is_generated =
            has_one_interface(&generator) &&
            (generate(&generator, &members, 1, translation) ||
             (divide(&generator, members) &&
              generate(&generator, generator.cells.items, generator.cells.count, translation)));
        SP_EACH (message, generator.messages)
            sp_diag_copy(messages, message);
        if (sp_space_overflowed(conditions->space) || (!is_generated && !sp_diags_status(messages)))
            sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE,
                    "the conditions of this shader are too tangled to specialise");
    }
    sp_diags_free(&generator.messages);
    SP_VEC_FREE(generator.cells);
    hlsl_program_free(program);
    return !sp_diags_status(messages);
}
