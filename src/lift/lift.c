/* Variables, globals and the entry point. */
#include "lift/lifter.h"

/* docs/contracts.md states these. */
enum { MAX_SIZE = 4000000, MAX_DEPTH = 4096 };

void lift_lose(Lifter *l, SpSet set, uint32_t position, const char *reason)
{
    SpLifted *lifted = l->lifted;
    if (!lifted->lost) {
        lifted->reason = reason;
        lifted->position = position;
    }
    lifted->lost = sp_or(l->space, lifted->lost, set);
}

bool lift_enter(Lifter *l, SpSet set, uint32_t position)
{
    bool fits = ++l->size <= MAX_SIZE && l->depth < MAX_DEPTH;
    if (!fits)
        lift_lose(l, set, position, "it is too large to follow");
    l->depth += fits;
    return fits;
}

HlslVariable *lift_new_variable(Lifter *l, const HlslType *type, HlslStorage storage)
{
    HlslVariable *variable = SP_NEW(l->arena, HlslVariable, 1);
    *variable = (HlslVariable){.name = "",
                               .type = type,
                               .storage = storage,
                               .number = l->lifted->program.variable_count++,
                               .when = SP_ALL};
    return variable;
}

HlslVariable *lift_copy_variable(Lifter *l, const HlslVariable *variable, SpSet set)
{
    HlslVariable *copy = sp_arena_copy(l->arena, variable, sizeof *variable);
    copy->when = sp_and(l->space, variable->when, set);
    return l->copies[variable->number] = copy;
}

HlslVariable *lift_new_constant(Lifter *l, HlslScalar scalar, uint32_t id, int64_t usual)
{
    HlslVariable *constant = lift_new_variable(l, hlsl_scalar(scalar), STORAGE_SPECIALISATION);
    HlslAttribute number = {"vk::constant_id", .count = 1, .numbers = {id}};
    constant->attributes = sp_arena_copy(l->arena, &number, sizeof number);
    constant->value = sp_arena_copy(l->arena, &(HlslValue){.i = usual}, sizeof(HlslValue));
    return constant;
}

HlslExpr *lift_test(Lifter *l, SpSet set, SpSet within)
{
    if (l->plan)
        return lift_formula(l, set, sp_minus(l->space, within, set));
    HlslVariable *constant = sp_map_pointer(&l->tests, sp_key(set, 0));
    if (!constant) {
        constant = lift_new_constant(l, HLSL_BOOL,
                                     l->lifted->first_test + (uint32_t)l->lifted->tests.count, 0);
        LIFT_PUSH(l, l->lifted->tests, set);
        sp_map_put(&l->tests, sp_key(set, 0), (uintptr_t)constant);
    }
    return lift_use(l, constant);
}

/* A static that a permutation lacks must not do anything to that permutation's others. */
static void lift_initial_value(Lifter *l, HlslVariable *copy, SpSet set)
{
    const HlslExpr *initial = copy->initial;
    copy->initial = lift_expression(l, initial, copy->when);
    if (l->split || copy->has_partial_definition)
        lift_lose(l, copy->when, copy->position,
                  sp_arena_printf(l->arena, "what gives '%s' its value varies", copy->name));
    l->split = SP_NONE;
    SpSet all = l->plan ? l->members : set;
    if (copy->when != all && lift_has_effects(initial))
        copy->initial =
            LIFT_NODE(EXPR_CHOICE, copy->type, lift_test(l, copy->when, all), copy->initial,
                      l->plan ? lift_undefined(l, copy->type) : lift_zero(l, copy->type));
}

void lift_globals(Lifter *l, const HlslProgram *program, SpSet set, bool adds_all)
{
    HlslVariables statics = {0};
    SP_EACH (global, program->globals)
        l->copies[(*global)->number] = NULL;
    SP_EACH (global, program->globals) {
        HlslVariable *variable = *global;
        bool is_static = variable->storage == STORAGE_STATIC;
        if (!(is_static || adds_all) ||
            !sp_set_meets(l->space, variable->when, is_static || !l->plan ? set : l->members))
            continue;
        if (is_static && !l->copies[variable->number]) {
            LIFT_PUSH(l, statics, lift_copy_variable(l, variable, set));
            if (!adds_all)
                SP_LAST(statics)->number = l->lifted->program.variable_count++;
        }
        LIFT_PUSH(l, l->lifted->program.globals, l->copies[variable->number] ?: variable);
    }
    SP_EACH (copy, statics)
        if ((*copy)->initial)
            lift_initial_value(l, *copy, set);
}

static uint32_t find_free_number(const HlslProgram *program)
{
    uint32_t first = 0;
    SP_EACH (global, program->globals) {
        const HlslAttribute *number = hlsl_attribute((*global)->attributes, "vk::constant_id");
        if (number && (uint32_t)number->numbers[0] >= first)
            first = (uint32_t)number->numbers[0] + 1;
    }
    return first;
}

Lifter lift_begin(const HlslProgram *program, SpSpace *space, SpArena *arena)
{
    SpLifted *lifted = SP_NEW(arena, SpLifted, 1);
    lifted->program = (HlslProgram){.variable_count = program->variable_count,
                                    .function_count = program->function_count,
                                    .arena = arena};
    return (Lifter){lifted,
                    arena,
                    space,
                    .copies = SP_NEW(arena, HlslVariable *, program->variable_count + 1),
                    .source_variable_count = program->variable_count,
                    .is_open = SP_NEW(arena, bool, program->function_count + 1)};
}

void lift_end(Lifter *l)
{
    sp_map_free(&l->tests);
    sp_map_free(&l->functions);
}

SpLifted *sp_lift(HlslProgram *program, SpSpace *space, const HlslFunction *entry, SpSet set)
{
    Lifter l = lift_begin(program, space, program->arena);
    l.lifted->first_test = find_free_number(program);
    lift_globals(&l, program, set, true);
    l.lifted->entry = lift_function(&l, entry, set);
    lift_end(&l);
    return l.lifted;
}
