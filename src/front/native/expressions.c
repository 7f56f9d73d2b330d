#include "front/native/generator.h"

/* Up to this height, both sides of a choice are cheaper than a branch. */
enum { MAX_CHEAP_HEIGHT = 6 };

void gen_nest(Gen *g)
{
    gen_spend(g, 1);
    if (++g->depth > GEN_MAX_DEPTH)
        gen_pass_limit(g, "the nesting of calls, statements and expressions", GEN_MAX_DEPTH);
}

SpId gen_evaluate(Gen *g, const HlslExpr *expr)
{
    return gen_id(g, gen_expression(g, expr));
}

static const GenPlace *index_place(Gen *g, const HlslExpr *expr)
{
    const HlslType *type = expr->operands[0]->type;
    if (type->kind != TYPE_OBJECT || hlsl_is_patch(type)) {
        const GenPlace *whole = gen_place(g, expr->operands[0]);
        return gen_part_place(g, whole, gen_evaluate(g, expr->operands[1]));
    }
    const GenValue *handle = gen_expression(g, expr->operands[0]);
    SpId index = gen_evaluate(g, expr->operands[1]),
         level = expr->count > 2 ? gen_evaluate(g, expr->operands[2]) : 0;
    g->position = expr->position;
    if (type->object->kind != OBJECT_TEXTURE)
        return gen_part_place(g, gen_content(g, handle), index);
    return gen_new_place(g, (GenPlace){.kind = PLACE_TEXEL,
                                       .type = expr->type,
                                       .value = handle,
                                       .index = index,
                                       .level = level});
}

static bool is_precise(const HlslExpr *target)
{
    for (; target->kind >= EXPR_VARIABLE && target->kind <= EXPR_SWIZZLE;
         target = target->operands[0]) {
        bool is_named = target->kind == EXPR_VARIABLE || target->kind == EXPR_FIELD;
        if (is_named && target->variable->qualifiers & QUALIFIER_PRECISE)
            return true;
        if (!target->count)
            break;
    }
    return false;
}

const GenValue *gen_formula(Gen *g, const HlslExpr *formula, const GenValue *first,
                            const GenValue *second)
{
    const GenValue *outer[] = {g->held[0], g->held[1]};
    g->held[0] = first;
    g->held[1] = second;
    const GenValue *value = gen_expression(g, formula);
    g->held[0] = outer[0];
    g->held[1] = outer[1];
    return value;
}

static const GenValue *assign(Gen *g, const HlslExpr *expr, const GenPlace **target)
{
    const GenValue *value = gen_expression(g, expr->operands[1]), *old = NULL;
    *target = gen_place(g, expr->operands[0]);
    if (expr->kind == EXPR_UPDATE) {
        old = gen_load(g, *target);
        value = gen_formula(g, expr->operands[2], old, value);
    }
    if (is_precise(expr->operands[0]))
        gen_mark_precise(g, value);
    g->position = expr->position;
    gen_store(g, *target, value);
    if (old && expr->gives_old_value)
        return old;
    return (*target)->kind == PLACE_BITS ? gen_load(g, *target) : value;
}

static const GenPlace *find_place(Gen *g, const HlslExpr *expr)
{
    const GenPlace *target;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return g->variables[expr->variable->number] ?: gen_global_place(g, expr->variable);
    case EXPR_CONTENT:
        return gen_content(g, gen_expression(g, expr->operands[0]));
    case EXPR_FIELD:
        return gen_field_place(g, gen_place(g, expr->operands[0]), expr->variable);
    case EXPR_SWIZZLE:
        return gen_swizzle_place(g, gen_place(g, expr->operands[0]), expr->type, expr->lanes);
    case EXPR_INDEX:
        if (expr->count > 1)
            return index_place(g, expr);
        return gen_fixed(g, gen_value(g, expr->type, gen_evaluate(g, expr->operands[0])));
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
        if (expr->kind == EXPR_UPDATE && expr->gives_old_value)
            break;
        assign(g, expr, &target);
        return target;
    default:
        break;
    }
    return gen_fixed(g, gen_expression(g, expr));
}

const GenPlace *gen_place(Gen *g, const HlslExpr *expr)
{
    g->position = expr->position;
    gen_nest(g);
    const GenPlace *place = find_place(g, expr);
    g->depth--;
    return place;
}

/* Whether evaluating it where it is not asked for does no harm, and costs little. */
static bool is_harmless(const HlslExpr *expr)
{
    bool divides =
        expr->kind == EXPR_OPERATOR && (expr->op == HLSL_DIVIDE || expr->op == HLSL_REMAINDER);
    bool is_plain =
        expr->kind <= EXPR_FIELD || (expr->kind >= EXPR_SWIZZLE && expr->kind <= EXPR_SELECT);
    if (!is_plain || divides || expr->height > MAX_CHEAP_HEIGHT)
        return false;
    if (expr->kind == EXPR_CONTENT)
        return expr->operands[0]->kind == EXPR_VARIABLE &&
               expr->operands[0]->variable->storage == STORAGE_RESOURCE;
    for (uint32_t i = 0; i < expr->count; i++)
        if (!is_harmless(expr->operands[i]))
            return false;
    return expr->kind != EXPR_VARIABLE || (expr->variable->storage != STORAGE_GROUPSHARED &&
                                           expr->variable->storage != STORAGE_THIS);
}

typedef struct {
    const HlslExpr *expr;
    const GenPlace *result;
} Choice;

static void take_yes(Gen *g, const void *context)
{
    const Choice *choice = context;
    gen_store(g, choice->result, gen_expression(g, choice->expr->operands[1]));
}

static void take_no(Gen *g, const void *context)
{
    const Choice *choice = context;
    gen_store(g, choice->result, gen_expression(g, choice->expr->operands[2]));
}

static const GenValue *choose(Gen *g, const HlslExpr *expr)
{
    SpId test = gen_evaluate(g, expr->operands[0]);
    if (!gen_is_constant(g, test) && hlsl_is_numeric(expr->type) &&
        is_harmless(expr->operands[1]) && is_harmless(expr->operands[2])) {
        const GenValue *yes = gen_expression(g, expr->operands[1]);
        return gen_choose(g, test, yes, gen_expression(g, expr->operands[2]));
    }
    Choice choice = {expr, gen_new_cell(g, NULL, gen_filled(g, expr->type, NULL))};
    gen_if(g, test, HINT_NONE, take_yes, take_no, &choice);
    const GenValue *result = gen_load(g, choice.result);
    gen_drop_cells(g, choice.result->offset);
    return result;
}

static const GenValue *convert(Gen *g, const HlslExpr *expr)
{
    const GenValue *value = gen_expression(g, expr->operands[0]);
    if (expr->type->kind == TYPE_VOID)
        return gen_filled(g, expr->type, NULL);
    if (expr->type->kind == TYPE_OBJECT)
        return gen_heap_entry(g, expr->type, gen_id(g, value));
    return gen_value(g, expr->type,
                     gen_convert(g, gen_id(g, value), value->type, expr->type->scalar));
}

static const GenValue *compose(Gen *g, const HlslExpr *expr)
{
    const GenValue **values = SP_NEW(g->arena, const GenValue *, expr->count + 1);
    for (uint32_t i = 0; i < expr->count; i++)
        values[i] = gen_expression(g, expr->operands[i]);
    return expr->count ? gen_compose(g, expr->type, values, expr->count) : gen_fresh(g, expr->type);
}

static const GenValue *apply(Gen *g, const HlslExpr *expr)
{
    SpId ids[3] = {0};
    for (uint32_t i = 0; i < expr->count; i++)
        ids[i] = gen_evaluate(g, expr->operands[i]);
    g->position = expr->position;
    return gen_value(g, expr->type,
                     expr->kind == EXPR_SELECT
                         ? gen_select(g, expr->type, ids[0], ids[1], ids[2])
                         : gen_operator(g, expr->op, expr->operands[0]->type, ids[0], ids[1]));
}

static const GenValue *compute(Gen *g, const HlslExpr *expr)
{
    const GenPlace *target;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return gen_value(g, expr->type, gen_constant(g, expr->type->scalar, expr->value));
    case EXPR_STRING:
        return gen_filled(g, expr->type, NULL);
    case EXPR_CONVERT:
        return convert(g, expr);
    case EXPR_COMPOSE:
        return compose(g, expr);
    case EXPR_FILL:
        return gen_filled(g, expr->type, gen_expression(g, expr->operands[0]));
    case EXPR_OPERATOR:
    case EXPR_SELECT:
        return apply(g, expr);
    case EXPR_CHOICE:
        return choose(g, expr);
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
        return assign(g, expr, &target);
    case EXPR_WITH:
        return gen_formula(g, expr->operands[1], gen_expression(g, expr->operands[0]), NULL);
    case EXPR_HELD:
        return g->held[expr->held];
    case EXPR_SEQUENCE:
        gen_expression(g, expr->operands[0]);
        return gen_expression(g, expr->operands[1]);
    case EXPR_CALL:
        return gen_call(g, expr);
    case EXPR_INTRINSIC:
        return gen_intrinsic(g, expr);
    default:
        return gen_load(g, find_place(g, expr));
    }
}

const GenValue *gen_expression(Gen *g, const HlslExpr *expr)
{
    g->position = expr->position;
    gen_nest(g);
    const GenValue *value = compute(g, expr);
    g->depth--;
    return value;
}
