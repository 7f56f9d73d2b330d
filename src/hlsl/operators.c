/* The types that operators take and give. */
#include "hlsl/checker.h"

static const char *spelling_of(HlslOperator op)
{
    return hlsl_spelling(CODE_PLUS + (int)op);
}

static bool is_shift(HlslOperator op)
{
    return op == HLSL_SHIFT_LEFT || op == HLSL_SHIFT_RIGHT;
}

static bool needs_integers(HlslOperator op)
{
    return (op >= HLSL_SHIFT_LEFT && op <= HLSL_BIT_XOR) || op == HLSL_COMPLEMENT;
}

/* Literals are folded at once, while they have all their bits. */
static HlslExpr *apply(HlslChecker *c, HlslOperator op, const HlslType *type, HlslExpr *a,
                       HlslExpr *b, uint32_t position)
{
    HlslValue value;
    if (a->kind == EXPR_CONSTANT && (!b || b->kind == EXPR_CONSTANT) &&
        hlsl_fold(op, a->type->scalar, a->value, b ? b->value : a->value, &value))
        return hlsl_constant(c, type, value, a->position < position ? a->position : position);
    HlslExpr *folded =
        c->options.is_for_lifting
            ? hlsl_fold_picks(c, &(HlslExpr){EXPR_OPERATOR, position, type, (HlslExpr *[]){a, b},
                                             b ? 2 : 1, .op = op})
            : NULL;
    if (folded)
        return folded;
    if (b && hlsl_is_comparison(op) && hlsl_is_literal(a->type->scalar)) {
        a = hlsl_concrete(a);
        b = hlsl_convert(c, b, a->type);
    }
    HlslExpr *expr =
        hlsl_new_expr(c, EXPR_OPERATOR, type, position, b ? 2 : 1, (HlslExpr *[]){a, b});
    expr->op = op;
    return expr;
}

static bool is_operand(const HlslType *type)
{
    return hlsl_is_numeric(type) && !(type->kind == TYPE_ENUM && type->record->is_scoped);
}

HlslExpr *hlsl_unary(HlslChecker *c, HlslCode code, HlslExpr *operand, uint32_t position)
{
    const HlslType *type = operand->type;
    if (hlsl_is_poison(operand))
        return operand;
    if (!is_operand(type) || (code == CODE_TILDE && hlsl_is_float(type->scalar)))
        return hlsl_call_operator(c, hlsl_spelling(code), operand, (HlslExprs){0}, position)
                   ?: hlsl_error(c, position, "'%s' cannot be applied to a '%s'",
                                 hlsl_spelling(code), HLSL_NAME(type));
    if (type->kind != TYPE_ENUM || code == CODE_NOT)
        type = hlsl_with_scalar(type, code == CODE_NOT            ? HLSL_BOOL
                                      : type->scalar == HLSL_BOOL ? HLSL_INT
                                                                  : type->scalar);
    operand = hlsl_convert(c, operand, type);
    if (code == CODE_PLUS)
        return operand;
    return apply(c,
                 code == CODE_NOT     ? HLSL_NOT
                 : code == CODE_MINUS ? HLSL_NEGATE
                                      : HLSL_COMPLEMENT,
                 type, operand, NULL, position);
}

/* The larger if the other spreads to it, or else the smaller; NULL if neither converts. */
static const HlslType *common_shape(const HlslType *a, const HlslType *b)
{
    const HlslType *large = hlsl_lanes(a) >= hlsl_lanes(b) ? a : b, *small = large == a ? b : a;
    return hlsl_shape_converts(small, large)   ? large
           : hlsl_shape_converts(large, small) ? small
                                               : NULL;
}

static HlslScalar operating_scalar(HlslOperator op, HlslScalar a, HlslScalar b)
{
    if (op == HLSL_AND || op == HLSL_OR)
        return HLSL_BOOL;
    if (is_shift(op) && a == HLSL_LITERAL_INT && b != a)
        return b == HLSL_UINT ? b : HLSL_INT;
    HlslScalar scalar = is_shift(op) ? a : hlsl_common_scalar(a, b);
    return scalar == HLSL_BOOL && op != HLSL_EQUAL && op != HLSL_NOT_EQUAL ? HLSL_INT : scalar;
}

/* The type that both operands become; NULL after an error. A compound assignment keeps its shape.
 */
static const HlslType *operating_type(HlslChecker *c, HlslOperator op, const HlslType *a,
                                      const HlslType *b, bool is_compound, uint32_t position)
{
    bool are_like_enums = a == b && a->kind == TYPE_ENUM && hlsl_is_comparison(op);
    bool are_numbers = are_like_enums || (is_operand(a) && is_operand(b));
    bool has_matrix = a->kind == TYPE_MATRIX || b->kind == TYPE_MATRIX;
    const HlslType *shape = !are_numbers                ? NULL
                            : !is_compound              ? common_shape(a, b)
                            : hlsl_shape_converts(b, a) ? a
                                                        : NULL;
    const char *advice = "";
    if (shape && needs_integers(op) && (hlsl_is_float(a->scalar) || hlsl_is_float(b->scalar)))
        advice = "; it needs integers";
    else if (shape)
        return hlsl_with_scalar(shape, operating_scalar(op, a->scalar, b->scalar));
    else if (are_numbers && op == HLSL_MULTIPLY && has_matrix)
        advice = "; '*' works by component, and mul() gives the matrix product";
    hlsl_error(c, position, "'%s%s' cannot be applied to a '%s' and a '%s'%s", spelling_of(op),
               is_compound ? "=" : "", HLSL_NAME(a), HLSL_NAME(b), advice);
    hlsl_mark_miscount(c, are_numbers && !shape);
    return NULL;
}

static HlslExpr *choose(HlslChecker *c, HlslExprKind kind, HlslExpr *test, HlslExpr *a, HlslExpr *b,
                        uint32_t position)
{
    if (test->kind == EXPR_CONSTANT && a->kind == EXPR_CONSTANT && b->kind == EXPR_CONSTANT)
        return test->value.u ? a : b;
    HlslExpr *choice = HLSL_NODE(kind, a->type, position, test, a, b);
    return c->options.is_for_lifting ? hlsl_fold_picks(c, choice) ?: choice : choice;
}

static HlslExpr *short_circuit(HlslChecker *c, HlslOperator op, HlslExpr *a, HlslExpr *b,
                               uint32_t position)
{
    if (hlsl_lanes(a->type) > 1)
        return hlsl_error(c, position, "in HLSL 2021 '%s' takes scalars; use %s(a, b) for a '%s'",
                          spelling_of(op), op == HLSL_AND ? "and" : "or", HLSL_NAME(a->type));
    const HlslType *boolean = hlsl_scalar(HLSL_BOOL);
    HlslExpr *settled = hlsl_constant(c, boolean, (HlslValue){.u = op == HLSL_OR}, position);
    a = hlsl_convert(c, a, boolean);
    b = hlsl_convert(c, b, boolean);
    return choose(c, EXPR_CHOICE, a, op == HLSL_AND ? b : settled, op == HLSL_AND ? settled : b,
                  position);
}

static HlslExpr *operand_as(HlslChecker *c, HlslExpr *operand, const HlslType *type)
{
    if (operand->type->kind == TYPE_ENUM)
        operand = hlsl_cast(c, operand, hlsl_scalar(operand->type->scalar), operand->position);
    return hlsl_convert(c, operand, type);
}

HlslExpr *hlsl_binary(HlslChecker *c, HlslOperator op, HlslExpr *a, HlslExpr *b, uint32_t position)
{
    if (hlsl_is_poison(a) || hlsl_is_poison(b))
        return hlsl_poison(c, position);
    HlslExpr *call =
        a->type->record || b->type->record || a->type->object
            ? hlsl_call_operator(c, spelling_of(op), a, (HlslExprs){&b, 1, 1}, position)
            : NULL;
    if (call)
        return call;
    const HlslType *type = operating_type(c, op, a->type, b->type, false, position);
    if (!type)
        return hlsl_poison(c, position);
    bool stays_enum = a->type == b->type && a->type->kind == TYPE_ENUM && op <= HLSL_BIT_XOR;
    const HlslType *result = stays_enum               ? a->type
                             : hlsl_is_comparison(op) ? hlsl_with_scalar(type, HLSL_BOOL)
                                                      : type;
    a = operand_as(c, a, type);
    b = operand_as(c, b, type);
    if ((op == HLSL_AND || op == HLSL_OR) && c->options.version >= HLSL_2021)
        return short_circuit(c, op, a, b, position);
    return apply(c, op, result, a, b, position);
}

HlslExpr *hlsl_condition(HlslChecker *c, HlslExpr *test)
{
    const HlslType *type = test->type;
    if (hlsl_is_poison(test))
        return test;
    if (!hlsl_is_numeric(type) || hlsl_lanes(type) > 1)
        return hlsl_error(c, test->position, "a condition must be a scalar, not '%s'%s",
                          HLSL_NAME(type), hlsl_is_numeric(type) ? "; use any() or all()" : "");
    return hlsl_cast(c, test, hlsl_scalar(HLSL_BOOL), test->position);
}

static const HlslType *common_type(HlslChecker *c, const HlslType *a, const HlslType *b)
{
    if (a == b)
        return a;
    if (!is_operand(a) || !is_operand(b))
        return hlsl_converts(c, b, a) ? a : hlsl_converts(c, a, b) ? b : NULL;
    const HlslType *shape = common_shape(a, b);
    return shape ? hlsl_with_scalar(shape, hlsl_common_scalar(a->scalar, b->scalar)) : NULL;
}

HlslExpr *hlsl_conditional(HlslChecker *c, HlslExpr *test, HlslExpr *a, HlslExpr *b,
                           uint32_t position)
{
    if (hlsl_is_poison(test) || hlsl_is_poison(a) || hlsl_is_poison(b))
        return hlsl_poison(c, position);
    const HlslType *type = common_type(c, a->type, b->type);
    if (!type)
        return hlsl_error(c, position, "'?:' cannot choose between a '%s' and a '%s'",
                          HLSL_NAME(a->type), HLSL_NAME(b->type));
    bool is_new = c->options.version >= HLSL_2021;
    if (!hlsl_is_numeric(test->type) || hlsl_lanes(test->type) == 1 || !hlsl_is_numeric(type)) {
        test = hlsl_condition(c, test);
        if (hlsl_is_poison(test))
            return test;
        if (is_new || !hlsl_is_numeric(type))
            return choose(c, EXPR_CHOICE, test, hlsl_convert(c, a, type), hlsl_convert(c, b, type),
                          position);
    } else if (is_new) {
        return hlsl_error(
            c, position,
            "in HLSL 2021 '?:' takes a scalar condition; use select(c, a, b) for a '%s'",
            HLSL_NAME(test->type));
    } else if (hlsl_lanes(type) == 1) {
        type = hlsl_with_scalar(test->type, type->scalar);
    } else if (type->rows != test->type->rows || type->columns != test->type->columns) {
        return hlsl_error(c, position, "a '%s' cannot choose between values of '%s'",
                          HLSL_NAME(test->type), HLSL_NAME(type));
    }
    return choose(c, EXPR_SELECT, hlsl_convert(c, test, hlsl_with_scalar(type, HLSL_BOOL)),
                  hlsl_convert(c, a, type), hlsl_convert(c, b, type), position);
}

static bool is_assignable(HlslChecker *c, const HlslExpr *target, uint32_t position)
{
    const char *reason = hlsl_why_read_only(c, target);
    return !hlsl_is_poison(target) &&
           (!reason || !hlsl_error(c, position, "cannot assign to this: %s", reason));
}

static HlslExpr *update(HlslChecker *c, HlslOperator op, HlslExpr *target, HlslExpr *operand,
                        uint32_t position)
{
    const HlslType *type = operating_type(c, op, target->type, operand->type, true, position);
    if (!type)
        return hlsl_poison(c, position);
    if (target->type->scalar == HLSL_BOOL && (op < HLSL_BIT_AND || op > HLSL_BIT_XOR))
        return hlsl_error(c, position, "a '%s' can be updated only with '&=', '|=' and '^='",
                          HLSL_NAME(target->type));
    HlslExpr *old = operand_as(c, hlsl_held(c, target->type, 0, position), type);
    HlslExpr *formula =
        hlsl_cast(c, apply(c, op, type, old, hlsl_held(c, type, 1, position), position),
                  target->type, position);
    return HLSL_NODE(EXPR_UPDATE, target->type, position, target, operand_as(c, operand, type),
                     formula);
}

HlslExpr *hlsl_assign(HlslChecker *c, HlslCode code, HlslExpr *target, HlslExpr *value,
                      uint32_t position)
{
    if (!is_assignable(c, target, position) || hlsl_is_poison(value))
        return hlsl_poison(c, position);
    if (code != CODE_ASSIGN)
        return update(c, (HlslOperator)(code - CODE_PLUS_ASSIGN), target, value, position);
    return HLSL_NODE(EXPR_ASSIGN, target->type, position, target,
                     hlsl_convert(c, value, target->type));
}

HlslExpr *hlsl_step(HlslChecker *c, HlslCode code, HlslExpr *target, bool gives_old_value,
                    uint32_t position)
{
    const HlslType *type = target->type;
    if (!is_assignable(c, target, position))
        return hlsl_poison(c, position);
    if (!hlsl_is_numeric(type) || type->kind == TYPE_ENUM || type->scalar == HLSL_BOOL)
        return hlsl_error(c, position, "'%s' cannot be applied to a '%s'", hlsl_spelling(code),
                          HLSL_NAME(type));
    HlslExpr *one = hlsl_constant(c, hlsl_scalar(HLSL_LITERAL_INT), (HlslValue){.i = 1}, position);
    HlslExpr *expr =
        update(c, code == CODE_INCREMENT ? HLSL_ADD : HLSL_SUBTRACT, target, one, position);
    expr->gives_old_value = gives_old_value;
    return expr;
}
