/* An expression means the same to all the permutations that have it, but for two things: which body
 * a call runs, and which members a struct has where it is taken as a row of components. */
#include "lift/lifter.h"

#include <string.h>

HlslExpr *lift_node(Lifter *l, HlslExprKind kind, const HlslType *type, uint32_t count,
                    HlslExpr *const *operands)
{
    HlslExpr *expr = SP_NEW(l->arena, HlslExpr, 1);
    *expr = (HlslExpr){kind, .type = type, .count = count,
                       .operands = SP_NEW(l->arena, HlslExpr *, count + 1)};
    for (uint32_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        if (operands[i] && operands[i]->height >= expr->height)
            expr->height = operands[i]->height + 1;
    }
    return expr;
}

HlslExpr *lift_integer(Lifter *l, const HlslType *type, int64_t value)
{
    HlslExpr *expr = lift_node(l, EXPR_CONSTANT, type, 0, NULL);
    expr->value.i = value;
    return expr;
}

HlslExpr *lift_use(Lifter *l, HlslVariable *variable)
{
    HlslExpr *expr = lift_node(l, EXPR_VARIABLE, variable->type, 0, NULL);
    expr->variable = variable;
    return expr;
}

HlslExpr *lift_zero(Lifter *l, const HlslType *type)
{
    return LIFT_NODE(EXPR_FILL, type, lift_integer(l, hlsl_scalar(HLSL_UINT), 0));
}

bool lift_has_effects(const HlslExpr *expr)
{
    bool may_count = expr->kind == EXPR_INTRINSIC && expr->count &&
                     expr->operands[0]->type->object &&
                     expr->operands[0]->type->object->kind != OBJECT_TEXTURE &&
                     expr->operands[0]->type->object->is_writable;
    if (may_count || expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE ||
        expr->kind == EXPR_OUTPUT || expr->kind == EXPR_CALL || expr->kind == EXPR_VARYING_CALL)
        return true;
    for (uint32_t i = 0; i < expr->count; i++)
        if (expr->operands[i] && lift_has_effects(expr->operands[i]))
            return true;
    return false;
}

static uint64_t count_components(const HlslType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * count_components(type->element);
    uint64_t count = hlsl_is_numeric(type) ? hlsl_lanes(type) : type->kind != TYPE_STRUCT;
    if (type->kind == TYPE_STRUCT)
        SP_EACH (field, type->record->fields)
            count += count_components((*field)->type);
    return count;
}

/* The operands of an EXPR_COMPOSE, on their way to a row in which every member has a place. */
typedef struct {
    Lifter *l;
    SpSet set;
    HlslExprs given, padded;
    size_t used;
    uint64_t spare; /* components that the last operand has beyond the members so far */
    bool is_stuck;
} Row;

static void add_present_parts(Row *row, HlslExpr *value)
{
    Lifter *l = row->l;
    const HlslType *type = value->type;
    if (!hlsl_members_vary(l->space, type, row->set)) {
        LIFT_PUSH(l, row->given, value);
        return;
    }
    row->is_stuck |= lift_has_effects(value);
    for (uint32_t i = 0; type->kind == TYPE_ARRAY && i < type->length; i++)
        add_present_parts(row, LIFT_NODE(EXPR_INDEX, type->element, value,
                                         lift_integer(l, hlsl_scalar(HLSL_UINT), i)));
    for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        HlslVariable *field = type->record->fields.items[i];
        HlslExpr *part = LIFT_NODE(EXPR_FIELD, field->type, value);
        part->variable = field;
        if (sp_set_meets(l->space, field->when, row->set))
            add_present_parts(row, part);
    }
}

static void fill_present_parts(Row *row, const HlslType *type)
{
    Lifter *l = row->l;
    if (!hlsl_members_vary(l->space, type, row->set)) {
        uint64_t wanted = count_components(type);
        for (; row->spare < wanted && row->used < row->given.count; row->used++) {
            LIFT_PUSH(l, row->padded, row->given.items[row->used]);
            row->spare += count_components(row->given.items[row->used]->type);
        }
        row->is_stuck |= row->spare < wanted;
        row->spare -= wanted;
        return;
    }
    for (uint32_t i = 0; type->kind == TYPE_ARRAY && i < type->length; i++)
        fill_present_parts(row, type->element);
    for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const HlslVariable *field = type->record->fields.items[i];
        if (sp_set_meets(l->space, field->when, row->set)) {
            fill_present_parts(row, field->type);
        } else {
            row->is_stuck |= row->spare != 0;
            LIFT_PUSH(l, row->padded, lift_zero(l, field->type));
        }
    }
}

/* The checker has counted the components, so each member is in all of the set or in none. */
static HlslExpr *lift_composed(Lifter *l, HlslExpr *copy, SpSet set)
{
    Row row = {l, .set = set};
    for (uint32_t i = 0; i < copy->count; i++)
        add_present_parts(&row, copy->operands[i]);
    if (hlsl_members_vary(l->space, copy->type, set))
        fill_present_parts(&row, copy->type);
    for (; row.used < row.given.count; row.used++)
        LIFT_PUSH(l, row.padded, row.given.items[row.used]);
    if (row.is_stuck) {
        lift_lose(l, set, copy->position, "this converts a struct whose members vary");
        return lift_zero(l, copy->type);
    }
    copy->operands = row.padded.items;
    copy->count = (uint32_t)row.padded.count;
    return copy;
}

static bool shows_layout(Lifter *l, const HlslExpr *call, SpSet set)
{
    const HlslType *object = call->count ? call->operands[0]->type : &hlsl_void;
    if (hlsl_is_object(object, OBJECT_BYTE_BUFFER))
        return hlsl_members_vary(l->space, call->type, set) ||
               hlsl_members_vary(l->space, call->operands[call->count - 1]->type, set);
    return object->kind == TYPE_OBJECT && object->element &&
           !strcmp(call->intrinsic->name, "GetDimensions") &&
           hlsl_members_vary(l->space, object->element, set);
}

static HlslExpr *adapt(Lifter *l, HlslExpr *copy, SpSet set)
{
    if (copy->kind == EXPR_VARIABLE && copy->variable->number < l->source_variable_count)
        copy->variable = l->copies[copy->variable->number] ?: copy->variable;
    if (copy->kind == EXPR_COMPOSE && copy->count)
        return lift_composed(l, copy, set);
    if (copy->kind == EXPR_INTRINSIC && shows_layout(l, copy, set))
        lift_lose(l, set, copy->position, "this needs the layout of a struct whose members vary");
    if (copy->kind != EXPR_CALL)
        return copy;
    copy->function = lift_callee(l, copy, set);
    return copy->function ? copy : lift_zero(l, copy->type);
}

/* Of the operands in that range, whose sets cover `set`. Halving keeps the height small. */
static HlslExpr *lift_pick(Lifter *l, const HlslExpr *pick, uint32_t first, uint32_t end, SpSet set)
{
    if (end - first == 1)
        return lift_expression(l, pick->operands[first], set);
    uint32_t middle = (first + end) / 2;
    SpSet lower = SP_NONE;
    for (uint32_t i = first; i < middle; i++)
        lower = sp_or(l->space, lower, pick->sets[i]);
    lower = sp_and(l->space, lower, set);
    if (!lower || lower == set)
        return lower ? lift_pick(l, pick, first, middle, set)
                     : lift_pick(l, pick, middle, end, set);
    HlslExpr *yes = lift_pick(l, pick, first, middle, lower);
    HlslExpr *no = lift_pick(l, pick, middle, end, sp_minus(l->space, set, lower));
    if (yes->type == hlsl_scalar(HLSL_BOOL) && yes->kind == EXPR_CONSTANT &&
        no->kind == EXPR_CONSTANT && yes->value.u != no->value.u)
        return lift_test(l, yes->value.u ? lower : sp_minus(l->space, set, lower), set);
    HlslExpr *choice = LIFT_NODE(EXPR_CHOICE, pick->type, lift_test(l, lower, set), yes, no);
    choice->position = pick->position;
    return choice;
}

HlslExpr *lift_undefined(Lifter *l, const HlslType *type)
{
    return lift_node(l, EXPR_COMPOSE, type, 0, NULL);
}

/* The others get what the function never looks at. The checker has seen to it that they may name a
 * resource or a variable that they do not pass. */
static HlslExpr *lift_argument(Lifter *l, const HlslExpr *argument, SpSet having, SpSet set)
{
    HlslExpr *copy = lift_expression(l, argument, having);
    if (having == set || (copy->type->holds_object && copy->kind != EXPR_OUTPUT))
        return copy;
    HlslExpr *test = lift_test(l, having, set);
    HlslExpr *guarded =
        copy->kind == EXPR_OUTPUT
            ? LIFT_NODE(EXPR_OUTPUT, copy->type, copy->operands[0], copy->operands[1],
                        copy->operands[2], test)
            : LIFT_NODE(EXPR_CHOICE, copy->type, test, copy, lift_undefined(l, copy->type));
    guarded->position = copy->position;
    return guarded;
}

static void lift_arguments(Lifter *l, const HlslExpr *call, HlslExpr *copy, SpSet set)
{
    uint32_t first = call->function->self != NULL;
    copy->kind = EXPR_CALL;
    copy->count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        SpSet having =
            i < first ? set
                      : sp_and(l->space, set, call->function->parameters.items[i - first]->when);
        if (having)
            copy->operands[copy->count++] = lift_argument(l, call->operands[i], having, set);
    }
}

static HlslExpr *lift_members(Lifter *l, const HlslExpr *expr, SpSet set)
{
    const HlslType *type = expr->type;
    HlslExprs members = {0};
    for (size_t i = 0; i < (type->element ? type->length : type->record->fields.count); i++) {
        const HlslVariable *field = type->element ? NULL : type->record->fields.items[i];
        SpSet having = field ? sp_and(l->space, set, field->when) : set;
        LIFT_PUSH(l, members,
                  having || !field ? lift_argument(l, expr->operands[i], having, set)
                                   : lift_undefined(l, field->type));
    }
    HlslExpr *whole = lift_node(l, EXPR_COMPOSE, type, (uint32_t)members.count, members.items);
    whole->position = expr->position;
    return whole;
}

static HlslExpr *lift_operation(Lifter *l, const HlslExpr *expr, SpSet set)
{
    HlslExpr *copy = sp_arena_copy(l->arena, expr, sizeof *expr);
    copy->operands = expr->count ? SP_NEW(l->arena, HlslExpr *, expr->count) : NULL;
    if (expr->kind == EXPR_VARYING_CALL)
        lift_arguments(l, expr, copy, set);
    else
        for (uint32_t i = 0; i < expr->count; i++)
            copy->operands[i] = lift_expression(l, expr->operands[i], set);
    return adapt(l, copy, set);
}

HlslExpr *lift_expression(Lifter *l, const HlslExpr *expr, SpSet set)
{
    if (!expr)
        return NULL;
    if (expr->kind == EXPR_PICK)
        return lift_as_axis(l, expr, set) ?: lift_pick(l, expr, 0, expr->count, set);
    if (!lift_enter(l, set, expr->position))
        return lift_zero(l, expr->type);
    HlslExpr *copy = (expr->kind == EXPR_MEMBERS ? lift_members : lift_operation)(l, expr, set);
    l->depth--;
    return copy;
}
