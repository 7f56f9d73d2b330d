/* For lifting: a call whose arguments or parameters vary. Where one function alone can take it, it
 * stays one call. Otherwise each way of writing it would inline the function again. */
#include "hlsl/checker.h"

static bool parameters_vary(HlslChecker *c, HlslFunctions functions)
{
    SP_EACH (function, functions)
        SP_EACH (parameter, (*function)->parameters)
            if (sp_minus(c->space, c->now.set, (*parameter)->when))
                return true;
    return false;
}

/* Gives the permutations in which the function takes the values. */
static SpSet deal_arguments(HlslChecker *c, const HlslFunction *function, HlslAlternatives values,
                            HlslSlots slots)
{
    SpSet set = c->now.set, unfit = hlsl_deal(c, values, slots);
    for (size_t i = 0; i < slots.count; i++) {
        const HlslVariable *parameter = function->parameters.items[i];
        const HlslSlot *slot = &slots.items[i];
        if (!parameter->initial)
            unfit = sp_or(c->space, unfit, sp_minus(c->space, slot->when, slot->filled));
        SP_EACH (argument, slot->given) {
            uint64_t cost = 0;
            c->now.set = argument->when;
            if (!hlsl_weigh_for(c, argument->value, parameter, &cost))
                unfit = sp_or(c->space, unfit, argument->when);
        }
    }
    c->now.set = set;
    return sp_minus(c->space, set, unfit);
}

/* Whether the permutations that lack the argument can name it too, with no harm. */
static bool is_plain_place(const HlslExpr *expr)
{
    if (expr->kind == EXPR_INDEX)
        return expr->count == 2 && expr->operands[0]->type->kind != TYPE_OBJECT &&
               expr->operands[1]->kind == EXPR_CONSTANT && is_plain_place(expr->operands[0]);
    if (expr->kind == EXPR_OUTPUT || expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE)
        return is_plain_place(expr->operands[0]);
    return expr->kind == EXPR_VARIABLE;
}

/* NULL if no permutation has the parameter. */
static HlslExpr *pass_slot(HlslChecker *c, HlslSlot *slot, const HlslVariable *parameter)
{
    SpSet set = c->now.set, by_default = sp_minus(c->space, slot->when, slot->filled);
    SP_EACH (argument, slot->given) {
        c->now.set = argument->when;
        argument->value = hlsl_pass_to(c, argument->value, parameter);
    }
    c->now.set = set;
    if (by_default)
        HLSL_PUSH(c, slot->given, (HlslAlternative){by_default, parameter->initial});
    if (slot->when && (parameter->qualifiers & QUALIFIER_OUT || parameter->type->holds_object) &&
        (slot->given.count > 1 || !is_plain_place(slot->given.items->value)))
        hlsl_holds(c, slot->given.items->when);
    return hlsl_pick_of_slot(c, slot);
}

static HlslExpr *try_one_call(HlslChecker *c, HlslName name, HlslExpr *object,
                              HlslAlternatives values)
{
    HlslExprs all = {0};
    SP_EACH (value, values)
        HLSL_PUSH(c, all, value->value);
    HlslFunctions functions = hlsl_plain_candidates(c, name, all);
    if (!hlsl_values_vary(c, values) && !parameters_vary(c, functions))
        return NULL;
    HlslFunction *chosen = NULL;
    HlslSlots slots = {0};
    SP_EACH (function, functions) {
        HlslSlots own = hlsl_slots_of(c, (*function)->parameters);
        if (!hlsl_holds(c, deal_arguments(c, *function, values, own)))
            continue;
        if (chosen)
            return NULL;
        chosen = *function;
        slots = own;
    }
    if (!chosen)
        return NULL;
    HlslExprs arguments = {0};
    for (size_t i = 0; i < slots.count; i++)
        HLSL_PUSH(c, arguments, pass_slot(c, &slots.items[i], chosen->parameters.items[i]));
    return hlsl_new_call(c, EXPR_VARYING_CALL, name, object, chosen, arguments);
}

HlslExpr *hlsl_parse_call(HlslChecker *c, HlslName name, HlslExpr *object)
{
    if (!c->options.is_for_lifting)
        return hlsl_call(c, name, object, hlsl_parse_call_arguments(c));
    HlslAlternatives values = hlsl_parse_varying_values(c);
    return try_one_call(c, name, object, values)
               ?: hlsl_call(c, name, object, hlsl_line_up(c, values));
}
