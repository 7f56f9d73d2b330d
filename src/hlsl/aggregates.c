/* Constructors, lists in braces and casts between aggregates all see a value as a row of
 * components, whatever its structure. */
#include "hlsl/checker.h"

bool hlsl_members_vary(SpSpace *space, const HlslType *type, SpSet set)
{
    type = hlsl_innermost(type);
    if (type->kind == TYPE_STRUCT)
        SP_EACH (field, type->record->fields)
            if (sp_minus(space, set, (*field)->when) ||
                hlsl_members_vary(space, (*field)->type, set))
                return true;
    return false;
}

uint64_t hlsl_count_components(HlslChecker *c, const HlslType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * hlsl_count_components(c, type->element);
    if (type->kind != TYPE_STRUCT)
        return hlsl_is_numeric(type) ? hlsl_lanes(type) : type->kind != TYPE_VOID;
    uint64_t count = 0;
    hlsl_spend_step(c);
    SP_EACH (field, type->record->fields)
        if (hlsl_holds(c, (*field)->when))
            count += hlsl_count_components(c, (*field)->type);
    return count;
}

const HlslType *hlsl_component_type(HlslChecker *c, const HlslType *type, uint64_t index)
{
    if (type->kind == TYPE_ARRAY)
        return hlsl_component_type(c, type->element,
                                   index % (hlsl_count_components(c, type->element) ?: 1));
    if (type->kind != TYPE_STRUCT)
        return hlsl_is_numeric(type) ? hlsl_scalar(type->scalar) : type;
    SP_EACH (field, type->record->fields) {
        uint64_t count =
            hlsl_holds(c, (*field)->when) ? hlsl_count_components(c, (*field)->type) : 0;
        if (index < count)
            return hlsl_component_type(c, (*field)->type, index);
        index -= count;
    }
    return &hlsl_error_type;
}

static bool is_numbers_alone(const HlslType *type)
{
    return !type->holds_object && type->kind <= TYPE_STRUCT;
}

/* Whether `count` components of `from` can stand from `start` on in `to`. */
static bool fit_at(HlslChecker *c, const HlslType *from, uint64_t count, const HlslType *to,
                   uint64_t start, bool exactly)
{
    if (!exactly && is_numbers_alone(from) && is_numbers_alone(to))
        return true;
    for (uint64_t i = 0; i < count; i++) {
        const HlslType *source = hlsl_component_type(c, from, i),
                       *target = hlsl_component_type(c, to, start + i);
        hlsl_spend_step(c);
        if (exactly ? source != target : !hlsl_converts(c, source, target))
            return false;
    }
    return true;
}

bool hlsl_components_fit(HlslChecker *c, const HlslType *from, const HlslType *to, bool exactly)
{
    uint64_t given = hlsl_count_components(c, from), wanted = hlsl_count_components(c, to);
    return (exactly ? given == wanted : given >= wanted) && fit_at(c, from, wanted, to, 0, exactly);
}

static bool are_zeros(HlslExprs values)
{
    SP_EACH (value, values)
        if ((*value)->kind != EXPR_CONSTANT || (*value)->value.u)
            return false;
    return true;
}

static HlslExpr *compose(HlslChecker *c, const HlslType *type, HlslExprs values, uint32_t position)
{
    uint64_t given = 0;
    SP_EACH (value, values) {
        if (hlsl_is_poison(*value) || type->kind == TYPE_ERROR)
            return hlsl_poison(c, position);
        if (!type->holds_object)
            *value = hlsl_content(c, *value);
        given += hlsl_count_components(c, (*value)->type);
    }
    if (type->kind == TYPE_ARRAY && !type->length) {
        uint64_t each = hlsl_count_components(c, type->element) ?: 1,
                 length = (given + each - 1) / each ?: 1;
        if (given > HLSL_MAX_COMPONENTS)
            hlsl_pass_limit(c, position, "the number of this array's components",
                            HLSL_MAX_COMPONENTS);
        type = hlsl_array_of(c, type->element, (uint32_t)length);
    }
    uint64_t wanted = hlsl_count_components(c, type), at = 0;
    if (given != wanted) {
        hlsl_error(c, position, "a '%s' takes %llu component%s, not %llu", HLSL_NAME(type),
                   (unsigned long long)wanted, wanted == 1 ? "" : "s", (unsigned long long)given);
        hlsl_mark_miscount(c, given < wanted && !are_zeros(values));
        return hlsl_poison(c, position);
    }
    SP_EACH (value, values) {
        const HlslType *from = (*value)->type, *first = hlsl_component_type(c, type, at);
        uint64_t count = hlsl_count_components(c, from);
        if (from->kind == TYPE_VOID || !fit_at(c, from, count, type, at, false))
            return hlsl_error(c, (*value)->position, "a '%s' cannot stand here in a '%s'",
                              HLSL_NAME(from), HLSL_NAME(type));
        if (hlsl_is_numeric(from) && hlsl_is_literal(from->scalar) &&
            (count == 1 || hlsl_is_numeric(type)))
            *value = hlsl_convert(c, *value, hlsl_with_scalar(from, first->scalar));
        else if (hlsl_is_object(from, OBJECT_HEAP_ENTRY))
            *value = hlsl_convert(c, *value, first);
        *value = hlsl_concrete(*value);
        at += count;
    }
    return hlsl_new_expr(c, EXPR_COMPOSE, type, position, (uint32_t)values.count, values.items);
}

/* With one value it is a cast, except that a vector or matrix must be given all its components. */
HlslExpr *hlsl_construct(HlslChecker *c, const HlslType *type, HlslExprs values, uint32_t position)
{
    if (values.count == 1) {
        const HlslType *from = values.items[0]->type;
        bool is_like = hlsl_is_numeric(from) && hlsl_is_numeric(type) && from->rows == type->rows &&
                       from->columns == type->columns;
        if (is_like || !hlsl_is_numeric(type))
            return hlsl_cast(c, values.items[0], type, position);
    }
    if (hlsl_is_object(type, OBJECT_RAY_QUERY) && !values.count)
        return hlsl_new_expr(c, EXPR_COMPOSE, type, position, 0, NULL);
    if (!hlsl_is_numeric(type) && type->kind != TYPE_ERROR)
        return hlsl_error(c, position,
                          "a '%s' has no constructor; give its values in braces, or cast 0 to it",
                          HLSL_NAME(type));
    size_t fault_count = c->program->faults.count;
    HlslExpr *expr = compose(c, type, values, position);
    if (values.count == 1 && c->program->faults.count > fault_count)
        hlsl_mark_miscount(c, false);
    return expr;
}

/* list = "{" (item ("," item)* ","?)? "}"      item = list | assignment */
static void parse_list(HlslChecker *c, HlslExprs *values)
{
    hlsl_expect(c, CODE_OPEN_BRACE);
    hlsl_nest(c);
    while (!hlsl_is_next(c, CODE_CLOSE_BRACE)) {
        if (hlsl_is_next(c, CODE_OPEN_BRACE))
            parse_list(c, values);
        else
            HLSL_PUSH(c, *values, hlsl_parse_assignment(c));
        if (!hlsl_accept(c, CODE_COMMA))
            break;
    }
    c->now.nesting--;
    hlsl_expect(c, CODE_CLOSE_BRACE);
}

static bool fills(const HlslType *from, const HlslType *to)
{
    return from == to || (hlsl_is_numeric(from) && hlsl_is_numeric(to) && from->rows == to->rows &&
                          from->columns == to->columns);
}

static const HlslType *member_type(const HlslType *type, size_t index)
{
    return type->element ?: type->record->fields.items[index]->type;
}

/* NULL unless each permutation gives one value for each member or element that it has. */
static HlslExpr *compose_by_members(HlslChecker *c, const HlslType *type, HlslAlternatives values,
                                    uint32_t position)
{
    SpSet set = c->now.set;
    HlslSlots slots =
        type->element ? hlsl_deal_in_order(c, values) : hlsl_slots_of(c, type->record->fields);
    if (type->element ? !slots.count || (type->length && type->length != slots.count)
                      : hlsl_deal(c, values, slots) != SP_NONE)
        return NULL;
    for (size_t i = 0; i < slots.count; i++) {
        if (slots.items[i].filled != slots.items[i].when)
            return NULL;
        SP_EACH (given, slots.items[i].given)
            if (!fills(given->value->type, member_type(type, i)))
                return NULL;
    }
    HlslExprs members = {0};
    for (size_t i = 0; i < slots.count; i++) {
        SP_EACH (given, slots.items[i].given) {
            c->now.set = given->when;
            given->value = hlsl_cast(c, given->value, member_type(type, i), given->value->position);
        }
        c->now.set = set;
        HLSL_PUSH(c, members, hlsl_pick_of_slot(c, &slots.items[i]));
    }
    if (type->element)
        type = hlsl_array_of(c, type->element, (uint32_t)slots.count);
    return hlsl_new_expr(c, EXPR_MEMBERS, type, position, (uint32_t)members.count, members.items);
}

static HlslExpr *parse_varying_list(HlslChecker *c, const HlslType *type, uint32_t position)
{
    HlslAlternatives values = hlsl_parse_varying_values(c);
    bool has_members =
        (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT) && !type->holds_object;
    bool varies = hlsl_values_vary(c, values) || hlsl_members_vary(c->space, type, c->now.set);
    return (has_members && varies ? compose_by_members(c, type, values, position) : NULL)
               ?: compose(c, type, hlsl_line_up(c, values), position);
}

HlslExpr *hlsl_parse_initialiser(HlslChecker *c, const HlslType *type)
{
    uint32_t position = hlsl_here(c);
    HlslExprs values = {0};
    if (c->options.is_for_lifting && hlsl_is_next(c, CODE_OPEN_BRACE))
        return parse_varying_list(c, type, position);
    if (hlsl_is_next(c, CODE_OPEN_BRACE))
        parse_list(c, &values);
    else if (type->kind == TYPE_ARRAY && !type->length)
        HLSL_PUSH(c, values, hlsl_parse_assignment(c));
    else
        return hlsl_convert(c, hlsl_parse_assignment(c), type);
    return compose(c, type, values, position);
}
