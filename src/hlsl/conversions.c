/* Which types convert to which, how well, and the nodes that do it. */
#include "hlsl/checker.h"

bool hlsl_shape_converts(const HlslType *from, const HlslType *to)
{
    if (hlsl_lanes(from) == 1 || hlsl_lanes(to) == 1)
        return true;
    if (from->kind == to->kind)
        return to->rows <= from->rows && to->columns <= from->columns;
    const HlslType *matrix = from->kind == TYPE_MATRIX ? from : to;
    bool is_one_line = matrix->rows == 1 || matrix->columns == 1;
    return is_one_line ? hlsl_lanes(to) <= hlsl_lanes(from) : hlsl_lanes(to) == hlsl_lanes(from);
}

bool hlsl_derives_from(const HlslType *type, const HlslType *base)
{
    while (type && type != base)
        type = type->kind == TYPE_STRUCT ? type->record->base : NULL;
    return type != NULL;
}

static bool heap_offers(const HlslType *entry, const HlslType *to)
{
    if (to->kind != TYPE_OBJECT || to->object->kind > OBJECT_ACCELERATION_STRUCTURE)
        return false;
    return (hlsl_register_letter(to->object) == 's') == (*entry->object->name == 'S');
}

bool hlsl_converts(HlslChecker *c, const HlslType *from, const HlslType *to)
{
    if (from == to || from->kind == TYPE_ERROR || to->kind == TYPE_ERROR)
        return true;
    if (hlsl_is_numeric(from) && hlsl_is_numeric(to))
        return to->kind != TYPE_ENUM && !(from->record && from->record->is_scoped) &&
               hlsl_shape_converts(from, to);
    if (hlsl_is_object(from, OBJECT_HEAP_ENTRY))
        return heap_offers(from, to);
    if (hlsl_is_object(from, OBJECT_CONSTANT_BUFFER) || hlsl_is_object(from, OBJECT_TEXTURE_BUFFER))
        return hlsl_derives_from(from->element, to);
    if (!hlsl_is_aggregate(from) || !hlsl_is_aggregate(to))
        return false;
    if (hlsl_derives_from(from, to) ||
        (to->kind == TYPE_ARRAY && !to->length && from->element == to->element))
        return true;
    bool is_strict = c->options.version >= HLSL_2021 &&
                     (from->kind == TYPE_STRUCT || to->kind == TYPE_STRUCT) &&
                     !(to->kind == TYPE_STRUCT && to->record->is_unnamed);
    return !is_strict && hlsl_components_fit(c, from, to, true);
}

/* DXC's order, from the lightest. A kind outweighs any number of lighter ones. */
enum {
    COST_LITERAL,
    COST_SPREAD,
    COST_PROMOTION,
    COST_RESULT_SIGN,
    COST_SOURCE_SIGN,
    COST_RESULT_CAST,
    COST_SOURCE_CAST,
    COST_TRUNCATION,
};
#define COST(kind) (UINT64_C(1) << 7 * (kind))

static bool is_promotion(HlslScalar from, HlslScalar to)
{
    const HlslScalarInfo *source = &hlsl_scalars[from], *target = &hlsl_scalars[to];
    if (hlsl_is_float(from) != hlsl_is_float(to) || !source->precision)
        return false;
    if (hlsl_is_float(from))
        return to > from;
    if (source->is_minimum)
        return source->is_unsigned == target->is_unsigned && target->precision > source->precision;
    return target->precision > source->precision;
}

static uint64_t step_cost(HlslScalar a, HlslScalar b, int sign_kind, int cast_kind)
{
    bool are_plain = hlsl_is_float(a) == hlsl_is_float(b) && a != HLSL_BOOL && b != HLSL_BOOL &&
                     !hlsl_scalars[a].is_minimum && !hlsl_scalars[b].is_minimum;
    if (a == b || (are_plain && (hlsl_is_literal(a) || hlsl_is_literal(b))))
        return 0;
    bool differs_in_sign =
        are_plain && !hlsl_is_float(a) && hlsl_scalars[a].width == hlsl_scalars[b].width;
    return COST(differs_in_sign ? sign_kind : cast_kind);
}

/* Each side is judged against the type in which the two would be computed. */
uint64_t hlsl_conversion_cost(const HlslType *from, const HlslType *to)
{
    if (from == to)
        return 0;
    if (from->kind == TYPE_STRUCT && hlsl_derives_from(from, to))
        return COST(COST_SPREAD) + hlsl_conversion_cost(from->record->base, to);
    if (!hlsl_is_numeric(from) || !hlsl_is_numeric(to))
        return COST(from->kind == TYPE_OBJECT ? COST_SPREAD : COST_RESULT_CAST);
    HlslScalar common = hlsl_common_scalar(from->scalar, to->scalar);
    uint64_t cost = step_cost(to->scalar, common, COST_RESULT_SIGN, COST_RESULT_CAST);
    cost += is_promotion(from->scalar, common)
                ? COST(COST_PROMOTION)
                : step_cost(common, from->scalar, COST_SOURCE_SIGN, COST_SOURCE_CAST);
    /* These only settle what DXC calls ambiguous. */
    cost += hlsl_is_literal(from->scalar) && to->scalar != HLSL_INT && to->scalar != HLSL_FLOAT;
    cost += from->kind != to->kind;
    if (hlsl_lanes(from) != hlsl_lanes(to))
        cost += COST(hlsl_lanes(from) < hlsl_lanes(to) ? COST_SPREAD : COST_TRUNCATION);
    return cost;
}

static bool is_literal(const HlslExpr *expr, HlslScalar literal)
{
    return expr && hlsl_is_numeric(expr->type) && expr->type->scalar == literal;
}

/* `c ? 1 : 2` and `sqrt(2)` are literals too, but not constants. All their parts take the type. */
static void settle(HlslExpr *expr, HlslScalar scalar)
{
    HlslScalar literal = expr->type->scalar;
    if (expr->kind == EXPR_CONSTANT)
        expr->value = hlsl_convert_value(expr->value, literal, scalar);
    expr->type = hlsl_with_scalar(expr->type, scalar);
    for (uint32_t i = 0; i < expr->count; i++)
        if (is_literal(expr->operands[i], literal))
            settle(expr->operands[i], scalar);
}

static HlslScalar integer_that_holds(const HlslExpr *expr)
{
    HlslScalar scalar = HLSL_INT;
    if (expr->kind == EXPR_CONSTANT && (expr->value.i > INT32_MAX || expr->value.i < INT32_MIN))
        scalar = expr->value.u <= UINT32_MAX ? HLSL_UINT : HLSL_INT64;
    for (uint32_t i = 0; i < expr->count; i++) {
        HlslScalar part = is_literal(expr->operands[i], HLSL_LITERAL_INT)
                              ? integer_that_holds(expr->operands[i])
                              : scalar;
        scalar = part > scalar ? part : scalar;
    }
    return scalar;
}

HlslExpr *hlsl_concrete(HlslExpr *expr)
{
    if (is_literal(expr, HLSL_LITERAL_INT))
        settle(expr, integer_that_holds(expr));
    else if (is_literal(expr, HLSL_LITERAL_FLOAT))
        settle(expr, HLSL_FLOAT);
    return expr;
}

static HlslExpr *convert_components(HlslChecker *c, HlslExpr *expr, const HlslType *to)
{
    HlslScalar from = expr->type->scalar;
    if (expr->type == to)
        return expr;
    if (expr->kind == EXPR_CONSTANT)
        return hlsl_constant(c, to, hlsl_convert_value(expr->value, from, to->scalar),
                             expr->position);
    if (hlsl_picks_numbers(expr) && to->kind == TYPE_SCALAR) {
        HlslExpr *pick =
            hlsl_new_expr(c, EXPR_PICK, to, expr->position, expr->count, expr->operands);
        for (uint32_t i = 0; i < pick->count; i++)
            pick->operands[i] = convert_components(c, pick->operands[i], to);
        pick->sets = expr->sets;
        return pick;
    }
    bool only_picks =
        expr->kind == EXPR_CHOICE || expr->kind == EXPR_SELECT || expr->kind == EXPR_SWIZZLE;
    if (hlsl_is_literal(from) && only_picks && to->kind != TYPE_ENUM) {
        for (uint32_t i = expr->kind != EXPR_SWIZZLE; i < expr->count; i++)
            expr->operands[i] = convert_components(
                c, expr->operands[i], hlsl_with_scalar(expr->operands[i]->type, to->scalar));
        expr->type = to;
        return expr;
    }
    if (from == HLSL_LITERAL_FLOAT && hlsl_is_float(to->scalar) &&
        (to->scalar != HLSL_DOUBLE || expr->kind != EXPR_INTRINSIC))
        settle(expr, to->scalar);
    else if (from == HLSL_LITERAL_INT && (to->scalar == HLSL_INT64 || to->scalar == HLSL_UINT64))
        settle(expr, HLSL_INT64);
    expr = hlsl_concrete(expr);
    return expr->type == to ? expr : HLSL_NODE(EXPR_CONVERT, to, expr->position, expr);
}

static HlslExpr *reshape(HlslChecker *c, HlslExpr *expr, const HlslType *to)
{
    const HlslType *from = expr->type;
    if (from == to)
        return expr;
    HlslExpr *swizzle = HLSL_NODE(EXPR_SWIZZLE, to, expr->position, expr);
    bool is_corner = from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX;
    for (unsigned i = 0; i < hlsl_lanes(to) && hlsl_lanes(from) > 1; i++)
        swizzle->lanes[i] =
            (uint8_t)(is_corner ? i / to->columns * from->columns + i % to->columns : i);
    return swizzle;
}

static HlslExpr *convert_numeric(HlslChecker *c, HlslExpr *expr, const HlslType *to)
{
    if (hlsl_lanes(expr->type) > 1 && hlsl_lanes(to) <= hlsl_lanes(expr->type))
        return convert_components(c, reshape(c, expr, hlsl_with_scalar(to, expr->type->scalar)),
                                  to);
    if (to->kind == TYPE_ENUM)
        return convert_components(c, convert_numeric(c, expr, hlsl_scalar(to->scalar)), to);
    return reshape(c, convert_components(c, expr, hlsl_with_scalar(expr->type, to->scalar)), to);
}

/* The two types are known to convert. */
static HlslExpr *convert(HlslChecker *c, HlslExpr *expr, const HlslType *to)
{
    if (expr->type == to)
        return expr;
    if (hlsl_is_poison(expr) || to->kind == TYPE_ERROR)
        return hlsl_poison(c, expr->position);
    if (hlsl_is_numeric(expr->type) && hlsl_is_numeric(to))
        return convert_numeric(c, expr, to);
    if (hlsl_is_object(expr->type, OBJECT_HEAP_ENTRY))
        return HLSL_NODE(EXPR_CONVERT, to, expr->position, expr);
    expr = hlsl_content(c, expr);
    if (to->kind == TYPE_ARRAY && !to->length)
        return expr;
    if (!hlsl_derives_from(expr->type, to))
        return HLSL_NODE(EXPR_COMPOSE, to, expr->position, hlsl_concrete(expr));
    while (expr->type != to)
        expr = hlsl_field(c, expr, expr->type->record->fields.items[0], expr->position);
    return expr;
}

HlslExpr *hlsl_convert(HlslChecker *c, HlslExpr *expr, const HlslType *to)
{
    const HlslType *from = expr->type;
    if (from == to)
        return expr;
    if (!hlsl_converts(c, from, to))
        return hlsl_error(c, expr->position, "cannot convert a '%s' to a '%s'", HLSL_NAME(from),
                          HLSL_NAME(to));
    if (hlsl_is_numeric(from) && hlsl_is_numeric(to) && hlsl_lanes(to) < hlsl_lanes(from))
        hlsl_report(c, HLSL_FAULT_WARNING, expr->position,
                    "a '%s' is cut down to a '%s'; a swizzle or a cast says that this is meant",
                    HLSL_NAME(from), HLSL_NAME(hlsl_with_scalar(to, from->scalar)));
    return convert(c, expr, to);
}

static bool casts(HlslChecker *c, const HlslType *from, const HlslType *to)
{
    if (hlsl_is_numeric(from) && hlsl_is_numeric(to))
        return hlsl_shape_converts(from, to);
    return hlsl_converts(c, from, to) || ((hlsl_is_aggregate(from) || hlsl_is_aggregate(to)) &&
                                          hlsl_components_fit(c, from, to, false));
}

HlslExpr *hlsl_cast(HlslChecker *c, HlslExpr *expr, const HlslType *to, uint32_t position)
{
    if (to->kind == TYPE_VOID)
        return HLSL_NODE(EXPR_CONVERT, to, position, hlsl_concrete(expr));
    if (!hlsl_check_complete(c, to, position))
        return hlsl_poison(c, position);
    if (to->kind != TYPE_OBJECT)
        expr = hlsl_content(c, expr);
    const HlslType *from = expr->type;
    bool has_length = to->kind != TYPE_ARRAY || to->length;
    if (hlsl_is_numeric(from) && hlsl_lanes(from) == 1 && hlsl_is_aggregate(to) && has_length) {
        expr = hlsl_concrete(expr);
        return HLSL_NODE(EXPR_FILL, to, position,
                         convert(c, expr, hlsl_scalar(expr->type->scalar)));
    }
    if (!has_length || !casts(c, from, to))
        return hlsl_error(c, position, "cannot cast a '%s' to a '%s'", HLSL_NAME(from),
                          HLSL_NAME(to));
    return convert(c, expr, to);
}

HlslExpr *hlsl_held(HlslChecker *c, const HlslType *type, unsigned which, uint32_t position)
{
    HlslExpr *expr = hlsl_new_expr(c, EXPR_HELD, type, position, 0, NULL);
    expr->held = which;
    return expr;
}
