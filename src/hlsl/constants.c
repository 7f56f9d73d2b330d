/* The value of an expression that the language needs as a constant: a length, a label, or an
 * argument of a template or an attribute. */
#include "hlsl/checker.h"

#include <math.h>

/* Larger tables are the generator's business. */
enum { MAX_EVALUATED = 1 << 12 };

static const HlslValue *evaluate_variable(HlslChecker *c, HlslVariable *variable)
{
    static const HlslValue no_constant;
    bool is_fixed = variable->qualifiers & QUALIFIER_CONST && variable->initial &&
                    (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC);
    if (!is_fixed)
        return NULL;
    if (!variable->value) {
        /* Until it is known, so that a value that names itself ends. */
        HLSL_SET(c, variable->value, &no_constant);
        hlsl_nest(c);
        const HlslValue *value = hlsl_evaluate(c, variable->initial);
        c->now.nesting--;
        /* In a family it can depend on which permutations ask. */
        bool is_for_all =
            c->now.set == variable->when && (!c->now.probe || c->now.probe == c->now.set);
        variable->value = is_for_all ? value ?: &no_constant : NULL;
        return value;
    }
    return variable->value == &no_constant ? NULL : variable->value;
}

static const HlslValue *evaluate_part(HlslChecker *c, const HlslExpr *expr,
                                      const HlslValue *const *operands)
{
    const HlslType *whole = expr->operands[0]->type;
    uint64_t size = hlsl_count_components(c, expr->type), at = 0;
    if (expr->kind == EXPR_INDEX)
        return operands[1]->u < hlsl_count_components(c, whole) / size
                   ? operands[0] + operands[1]->u * size
                   : NULL;
    if (expr->variable->bit_width)
        return NULL;
    for (HlslVariable **field = whole->record->fields.items; *field != expr->variable; field++)
        at += hlsl_holds(c, (*field)->when) ? hlsl_count_components(c, (*field)->type) : 0;
    return operands[0] + at;
}

bool hlsl_fold_intrinsic(HlslIntrinsicId id, HlslScalar scalar, const HlslValue *in, HlslValue *out)
{
    static double (*const real_functions[HLSL_INTRINSIC_COUNT])(double) = {
        [FN_floor] = floor, [FN_ceil] = ceil, [FN_trunc] = trunc, [FN_round] = rint,
        [FN_sqrt] = sqrt,   [FN_log2] = log2, [FN_exp2] = exp2};
    HlslValue is_less, low;
    if (real_functions[id] || id == FN_pow) {
        HlslValue exact = {.f = id == FN_pow ? pow(in[0].f, in[1].f) : real_functions[id](in[0].f)};
        *out = hlsl_convert_value(exact, HLSL_DOUBLE, scalar);
        return true;
    }
    if (id == FN_clamp)
        return hlsl_fold_intrinsic(FN_max, scalar, in, &low) &&
               hlsl_fold_intrinsic(FN_min, scalar, (HlslValue[]){low, in[2]}, out);
    if (id != FN_abs && id != FN_min && id != FN_max)
        return false;
    hlsl_fold(HLSL_LESS, scalar, in[0], id == FN_abs ? (HlslValue){0} : in[1], &is_less);
    *out = id == FN_abs ? in[0] : in[is_less.u == (id == FN_max)];
    if (hlsl_is_float(scalar))
        out->f = id == FN_abs   ? fabs(in[0].f)
                 : id == FN_min ? fmin(in[0].f, in[1].f)
                                : fmax(in[0].f, in[1].f);
    return id != FN_abs || !is_less.u || hlsl_fold(HLSL_NEGATE, scalar, in[0], in[0], out);
}

static bool fold_lane(const HlslExpr *expr, const HlslValue *const *operands, unsigned lane,
                      HlslValue *out)
{
    HlslScalar scalar = expr->operands[0]->type->scalar;
    HlslValue in[3] = {0};
    for (uint32_t i = 0; i < expr->count; i++) {
        unsigned from = expr->kind == EXPR_SWIZZLE ? expr->lanes[lane] : lane;
        if (!hlsl_is_numeric(expr->operands[i]->type) ||
            from >= hlsl_lanes(expr->operands[i]->type))
            return false;
        in[i] = operands[i][from];
    }
    if (expr->kind == EXPR_OPERATOR)
        return hlsl_fold(expr->op, scalar, in[0], in[1], out);
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic->id != FN_select)
        return hlsl_fold_intrinsic(expr->intrinsic->id, scalar, in, out);
    *out = expr->count == 3 ? in[in[0].u ? 1 : 2]
                            : hlsl_convert_value(in[0], scalar, expr->type->scalar);
    return true;
}

static const HlslValue *evaluate_composed(HlslChecker *c, const HlslExpr *expr, uint64_t count)
{
    HlslValue *values = NULL;
    uint64_t at = 0;
    for (uint32_t i = 0; i < expr->count; i++) {
        if (expr->kind == EXPR_MEMBERS && expr->type->record &&
            !hlsl_holds(c, expr->type->record->fields.items[i]->when))
            continue;
        const HlslType *from = expr->operands[i]->type;
        const HlslValue *part = hlsl_evaluate(c, expr->operands[i]);
        if (!part)
            return NULL;
        values = values ?: SP_NEW(c->arena, HlslValue, count);
        uint64_t size = expr->kind == EXPR_FILL ? count : hlsl_count_components(c, from);
        for (uint64_t j = 0; j < size && at < count; j++, at++)
            values[at] = hlsl_convert_value(part[expr->kind == EXPR_FILL ? 0 : j],
                                            hlsl_component_type(c, from, j)->scalar,
                                            hlsl_component_type(c, expr->type, at)->scalar);
    }
    return values;
}

static const HlslValue *evaluate_by_operands(HlslChecker *c, const HlslExpr *expr)
{
    const HlslValue *operands[3];
    if (!expr->count || expr->count > SP_COUNT_OF(operands))
        return NULL;
    for (uint32_t i = 0; i < expr->count; i++) {
        operands[i] = hlsl_evaluate(c, expr->operands[i]);
        if (!operands[i])
            return NULL;
    }
    if (expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX)
        return hlsl_count_components(c, expr->type) ? evaluate_part(c, expr, operands) : NULL;
    HlslValue *values = SP_NEW(c->arena, HlslValue, hlsl_lanes(expr->type));
    for (unsigned lane = 0; lane < hlsl_lanes(expr->type); lane++)
        if (!fold_lane(expr, operands, lane, &values[lane]))
            return NULL;
    return values;
}

static const HlslValue *evaluate_pick(HlslChecker *c, const HlslExpr *pick)
{
    hlsl_spend_step(c);
    for (uint32_t i = 0; i < pick->count; i++) {
        if (c->now.probe ? !sp_set_meets(c->space, c->now.probe, pick->sets[i])
                         : !hlsl_holds(c, pick->sets[i]))
            continue;
        c->now.probe = sp_and(c->space, c->now.probe, pick->sets[i]);
        return hlsl_evaluate(c, pick->operands[i]);
    }
    return NULL;
}

static const HlslValue *evaluate_with(HlslChecker *c, const HlslExpr *expr)
{
    const HlslValue *outer = c->now.held, *value = hlsl_evaluate(c, expr->operands[0]);
    c->now.held = value;
    value = value ? hlsl_evaluate(c, expr->operands[1]) : NULL;
    c->now.held = outer;
    return value;
}

const HlslValue *hlsl_evaluate(HlslChecker *c, const HlslExpr *expr)
{
    const HlslType *type = expr->type;
    if (type->holds_object || type->kind > TYPE_STRUCT ||
        hlsl_most_components(type) > MAX_EVALUATED)
        return NULL;
    const HlslValue *test;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return &expr->value;
    case EXPR_VARIABLE:
        return evaluate_variable(c, expr->variable);
    case EXPR_PICK:
        return evaluate_pick(c, expr);
    case EXPR_WITH:
        return evaluate_with(c, expr);
    case EXPR_HELD:
        return c->now.held;
    case EXPR_CHOICE:
        test = hlsl_evaluate(c, expr->operands[0]);
        return test ? hlsl_evaluate(c, expr->operands[test->u ? 1 : 2]) : NULL;
    case EXPR_COMPOSE:
    case EXPR_MEMBERS:
    case EXPR_FILL:
        return evaluate_composed(c, expr, hlsl_count_components(c, type));
    case EXPR_FIELD:
    case EXPR_INDEX:
    case EXPR_SWIZZLE:
    case EXPR_CONVERT:
    case EXPR_OPERATOR:
    case EXPR_SELECT:
        return evaluate_by_operands(c, expr);
    default:
        return expr->kind == EXPR_INTRINSIC && hlsl_is_numeric(type) ? evaluate_by_operands(c, expr)
                                                                     : NULL;
    }
}

HlslExpr *hlsl_spell_out(HlslChecker *c, const HlslType *type, const HlslValue *components,
                         uint32_t position)
{
    HlslExprs constants = {0};
    for (uint64_t i = 0, count = hlsl_count_components(c, type); i < count; i++)
        HLSL_PUSH(c, constants,
                  hlsl_constant(c, hlsl_component_type(c, type, i), components[i], position));
    return hlsl_new_expr(c, EXPR_COMPOSE, type, position, (uint32_t)constants.count,
                         constants.items);
}

static const HlslVariable *find_specialisation(const HlslExpr *expr)
{
    const HlslVariable *found = NULL;
    if (expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_SPECIALISATION)
        return expr->variable;
    for (uint32_t i = 0; i < expr->count && !found; i++)
        found = expr->operands[i] ? find_specialisation(expr->operands[i]) : NULL;
    return found;
}

bool hlsl_integer(HlslChecker *c, HlslExpr *expr, const char *what, int64_t *value)
{
    const HlslType *type = expr->type;
    if (hlsl_is_poison(expr))
        return false;
    if (!hlsl_is_numeric(type) || hlsl_lanes(type) != 1 || hlsl_is_float(type->scalar))
        return !hlsl_error(c, expr->position, "%s must be an integer, not a '%s'", what,
                           HLSL_NAME(type));
    const HlslValue *known = hlsl_evaluate(c, expr);
    const HlslVariable *specialisation = known ? NULL : find_specialisation(expr);
    if (specialisation)
        hlsl_report(c, HLSL_FAULT_UNSUPPORTED, expr->position,
                    "%s cannot depend on the specialisation constant '%s'", what,
                    specialisation->name);
    else if (!known)
        hlsl_error(c, expr->position,
                   "%s must be a constant; a global is one only if it is 'static const'", what);
    else
        *value = known->i;
    return known != NULL;
}
