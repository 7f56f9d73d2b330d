/* For lifting: a call whose arguments or parameters vary. Where one function is the best for all
 * permutations, it stays one call. Otherwise each way of writing it would inline the function
 * again. */
#include "hlsl/checker.h"

static bool parameters_vary(HlslChecker *c, HlslFunctions functions)
{
    SP_EACH (function, functions)
        SP_EACH (parameter, (*function)->parameters)
            if (sp_minus(c->space, c->now.set, (*parameter)->when))
                return true;
    return false;
}

/* How a function would take the values. */
typedef struct {
    HlslFunction *function;
    HlslSlots slots;
    SpSet fitting;
    uint64_t least_cost, most_cost; /* in any permutation */
} Fit;

static void weigh_slot(HlslChecker *c, Fit *fit, const HlslSlot *slot,
                       const HlslVariable *parameter)
{
    SpSet set = c->now.set;
    uint64_t least = slot->filled == set ? UINT64_MAX : 0, most = 0;
    if (!parameter->initial)
        fit->fitting =
            sp_minus(c->space, fit->fitting, sp_minus(c->space, slot->when, slot->filled));
    SP_EACH (argument, slot->given) {
        uint64_t cost = 0;
        c->now.set = argument->when;
        if (!hlsl_weigh_for(c, argument->value, parameter, &cost))
            fit->fitting = sp_minus(c->space, fit->fitting, argument->when);
        least = cost < least ? cost : least;
        most = cost > most ? cost : most;
    }
    c->now.set = set;
    fit->least_cost += least;
    fit->most_cost += most;
}

static Fit weigh(HlslChecker *c, HlslFunction *function, HlslAlternatives values)
{
    Fit fit = {function, .slots = hlsl_slots_of(c, function->parameters)};
    fit.fitting = sp_minus(c->space, c->now.set, hlsl_deal(c, values, fit.slots));
    for (size_t i = 0; i < fit.slots.count; i++)
        weigh_slot(c, &fit, &fit.slots.items[i], function->parameters.items[i]);
    return fit;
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
    Fit best = {0};
    uint64_t least_of_others = UINT64_MAX;
    SP_EACH (function, functions) {
        Fit fit = weigh(c, *function, values), other = fit;
        if (!hlsl_holds(c, fit.fitting))
            continue;
        if (!best.function || fit.most_cost < best.most_cost) {
            other = best;
            best = fit;
        }
        if (other.function && other.least_cost < least_of_others)
            least_of_others = other.least_cost;
    }
    if (!best.function || best.most_cost >= least_of_others)
        return NULL;
    HlslExprs arguments = {0};
    for (size_t i = 0; i < best.slots.count; i++)
        HLSL_PUSH(c, arguments,
                  pass_slot(c, &best.slots.items[i], best.function->parameters.items[i]));
    return hlsl_new_call(c, EXPR_VARYING_CALL, name, object, best.function, arguments);
}

HlslExpr *hlsl_parse_call(HlslChecker *c, HlslName name, HlslExpr *object)
{
    if (!c->options.is_for_lifting)
        return hlsl_call(c, name, object, hlsl_parse_call_arguments(c));
    HlslAlternatives values = hlsl_parse_varying_values(c);
    return try_one_call(c, name, object, values)
               ?: hlsl_call(c, name, object, hlsl_line_up(c, values));
}
