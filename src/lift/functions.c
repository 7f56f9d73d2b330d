/* A function is lifted once for each set that calls it. */
#include "lift/lifter.h"

LiftedBodies lift_begin_bodies(Lifter *l, const HlslFunction *first, SpSet set)
{
    HlslFunction *copy = sp_arena_copy(l->arena, first, sizeof *first);
    copy->definition = copy;
    copy->when = set;
    copy->body = lift_new_statement(l, STMT_BLOCK, first->position, NULL);
    return (LiftedBodies){copy, copy->body, set};
}

static HlslStmt *lift_body(Lifter *l, const HlslFunction *definition, SpSet set)
{
    l->is_open[definition->number] = true;
    HlslStmt *body = lift_block(l, definition->body, set);
    l->is_open[definition->number] = false;
    return body;
}

void lift_add_body(Lifter *l, LiftedBodies *bodies, const HlslFunction *definition, SpSet set)
{
    for (size_t i = 0; i < definition->parameters.count; i++)
        l->copies[definition->parameters.items[i]->number] = bodies->copy->parameters.items[i];
    HlslStmt *body = lift_body(l, definition, set);
    if (set == bodies->rest) {
        LIFT_PUSH(l, bodies->open->statements, body);
        return;
    }
    HlslStmt *branch = lift_new_branch(l, set, bodies->rest, definition->position);
    branch->body = body;
    LIFT_PUSH(l, bodies->open->statements, branch);
    bodies->open = branch->otherwise;
    bodies->rest = sp_minus(l->space, bodies->rest, set);
}

static const HlslFunction *find_definition(const Lifter *l, const HlslFunction *from, SpSet set)
{
    while (from && !sp_set_meets(l->space, from->when, set))
        from = from->other_definition;
    return from;
}

HlslFunction *lift_function(Lifter *l, const HlslFunction *definition, SpSet set)
{
    LiftedBodies bodies = lift_begin_bodies(l, definition, set);
    HlslFunction *copy = bodies.copy;
    copy->parameters = (HlslVariables){0};
    bool is_alone = !sp_minus(l->space, set, definition->when);
    SP_EACH (parameter, definition->parameters)
        if (sp_set_meets(l->space, (*parameter)->when, set))
            LIFT_PUSH(l, copy->parameters, lift_copy_variable(l, *parameter, set));
    if (is_alone)
        copy->body = lift_body(l, definition, set);
    for (; !is_alone && definition;
         definition = find_definition(l, definition->other_definition, set))
        lift_add_body(l, &bodies, definition, sp_and(l->space, set, definition->when));
    return copy;
}

/* Whether the set's definitions, from this one on, can be the bodies of one function. */
static bool can_be_joined(const Lifter *l, const HlslFunction *first, SpSet set)
{
    for (const HlslFunction *other = first; other && l->plan;
         other = find_definition(l, other->other_definition, set)) {
        if (!other->body || l->is_open[other->number] ||
            !hlsl_are_declared_alike(l->space, first, other))
            return false;
        set = sp_minus(l->space, set, other->when);
    }
    return !set;
}

/* Of the next parameter that the set has, those that have it. */
static SpSet next_parameter(const Lifter *l, const HlslFunction *function, size_t *index, SpSet set)
{
    SpSet having = SP_NONE;
    while (!having && *index < function->parameters.count)
        having = sp_and(l->space, set, function->parameters.items[(*index)++]->when);
    return having;
}

/* A call's arguments follow the declaration. Gives a part of the set to take apart, unless the
 * definition's parameters are in step with those. */
static SpSet find_out_of_step(const Lifter *l, const HlslFunction *declared,
                              const HlslFunction *defined, SpSet set)
{
    for (size_t i = 0, j = 0;;) {
        SpSet one = next_parameter(l, declared, &i, set),
              other = next_parameter(l, defined, &j, set);
        if (one != other)
            return one && one != set ? one : other;
        if (!one)
            return SP_NONE;
    }
}

static SpSet find_part_apart(const Lifter *l, const HlslFunction *declared,
                             const HlslFunction *defined, SpSet set)
{
    SpSet own = sp_and(l->space, set, defined->when);
    if (own == set)
        return find_out_of_step(l, declared, defined, set);
    for (size_t i = 0; i < declared->parameters.count;)
        if (next_parameter(l, declared, &i, set) != set)
            return own;
    return can_be_joined(l, defined, set) ? SP_NONE : own;
}

HlslFunction *lift_callee(Lifter *l, const HlslExpr *call, SpSet set)
{
    const HlslFunction *definition = find_definition(l, call->function->definition, set);
    if (!definition || !definition->body || l->is_open[definition->number]) {
        lift_lose(l, set, call->position,
                  sp_arena_printf(l->arena, "'%s' %s", call->function->name,
                                  definition && definition->body
                                      ? "calls itself"
                                      : "is declared, but never defined"));
        return NULL;
    }
    SpSet part = find_part_apart(l, call->function, definition, set);
    if (part) {
        l->split = part;
        return NULL;
    }
    SpHash key = sp_key((uintptr_t)definition, set);
    HlslFunction *copy = sp_map_pointer(&l->functions, key);
    if (!copy) {
        SpSet split = l->split;
        l->split = SP_NONE;
        copy = lift_function(l, definition, set);
        l->split = split;
        sp_map_put(&l->functions, key, (uintptr_t)copy);
    }
    return copy;
}
