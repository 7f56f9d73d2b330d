/* The parts of a value: fields, swizzles and elements. */
#include "hlsl/checker.h"

HlslVariable *hlsl_root(const HlslExpr *expr)
{
    for (;; expr = expr->operands[0]) {
        if (expr->kind == EXPR_VARIABLE)
            return expr->variable;
        bool is_part = expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE ||
                       expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE ||
                       expr->kind == EXPR_OUTPUT ||
                       (expr->kind == EXPR_INDEX && expr->count == 2 &&
                        expr->operands[0]->type->kind != TYPE_OBJECT);
        if (!is_part)
            return NULL;
    }
}

HlslExpr *hlsl_content(HlslChecker *c, HlslExpr *expr)
{
    if (!hlsl_is_object(expr->type, OBJECT_CONSTANT_BUFFER) &&
        !hlsl_is_object(expr->type, OBJECT_TEXTURE_BUFFER))
        return expr;
    return HLSL_NODE(EXPR_CONTENT, expr->type->element, expr->position, expr);
}

HlslExpr *hlsl_field(HlslChecker *c, HlslExpr *object, HlslVariable *field, uint32_t position)
{
    object = hlsl_content(c, object);
    if (hlsl_is_poison(object))
        return object;
    if (object->type != field->owner) {
        if (!hlsl_derives_from(object->type, field->owner))
            return hlsl_error(c, position, "'%s' is a field of '%s', not of '%s'", field->name,
                              HLSL_NAME(field->owner), HLSL_NAME(object->type));
        object = hlsl_convert(c, object, field->owner);
    }
    HlslExpr *expr = HLSL_NODE(EXPR_FIELD, field->type, position, object);
    expr->variable = field;
    return expr;
}

/* "_m01_m10" counts from 0, and "_12_21" from 1. Gives the number of components, or 0. */
static unsigned read_matrix_lanes(const HlslType *type, const char *letters, uint8_t *lanes)
{
    bool from_zero = letters[1] == 'm';
    char origin = from_zero ? '0' : '1';
    unsigned count = 0;
    for (; *letters; letters += 2, count++) {
        if (count == 4 || *letters++ != '_' || (from_zero && *letters++ != 'm') || !*letters)
            return 0;
        unsigned row = (unsigned)(letters[0] - origin), column = (unsigned)(letters[1] - origin);
        if (row >= type->rows || column >= type->columns)
            return 0;
        lanes[count] = (uint8_t)(row * type->columns + column);
    }
    return count;
}

static unsigned read_vector_lanes(const HlslType *type, const char *letters, uint8_t *lanes)
{
    const char *alphabet = strchr("xyzw", *letters) ? "xyzw" : "rgba";
    unsigned count = 0;
    for (; letters[count]; count++) {
        const char *found = strchr(alphabet, letters[count]);
        if (count == 4 || !found || found - alphabet >= type->columns)
            return 0;
        lanes[count] = (uint8_t)(found - alphabet);
    }
    return count;
}

HlslExpr *hlsl_swizzle(HlslChecker *c, HlslExpr *numeric, const char *letters, uint32_t position)
{
    const HlslType *type = numeric->type;
    HlslExpr *expr = HLSL_NODE(EXPR_SWIZZLE, type, position, numeric);
    unsigned count = type->kind == TYPE_MATRIX ? read_matrix_lanes(type, letters, expr->lanes)
                                               : read_vector_lanes(type, letters, expr->lanes);
    if (!count)
        return hlsl_error(c, position, "a '%s' has no component '%.40s'", HLSL_NAME(type),
                          sp_as_utf8(c->arena, letters));
    expr->type = hlsl_row(type->scalar, count);
    return expr;
}

static HlslExpr *parse_struct_member(HlslChecker *c, HlslExpr *object)
{
    HlslScope *scope = object->type->record->scope;
    HlslName name = {.scope = scope, .position = hlsl_here(c)};
    if (hlsl_ahead(c, 1) == CODE_SCOPE) {
        name = hlsl_parse_name(c);
    } else {
        name.name =
            hlsl_accept(c, CODE_OPERATOR) ? hlsl_parse_operator_name(c) : hlsl_expect_name(c);
        name.symbol = hlsl_find_in(c, scope, name.name);
        name.has_arguments =
            name.symbol && hlsl_is_callable(name.symbol) && hlsl_is_next(c, CODE_LESS);
        if (name.has_arguments)
            name.arguments = hlsl_parse_arguments(c);
    }
    const HlslSymbol *symbol = name.symbol;
    if (!symbol)
        return hlsl_report_unknown(c, name.scope, name.name, name.position, "member");
    if (symbol->kind == SYMBOL_FIELD)
        return hlsl_field(c, object, symbol->variable, name.position);
    if (symbol->kind == SYMBOL_VARIABLE)
        return hlsl_variable(c, symbol->variable, name.position);
    if (symbol->kind == SYMBOL_CONSTANT)
        return hlsl_constant(c, symbol->type, symbol->value, name.position);
    if (hlsl_is_callable(symbol) && hlsl_is_next(c, CODE_OPEN_PAREN))
        return hlsl_parse_call(c, name, object);
    return hlsl_error(c, name.position, "'%s' is a %s, not a value", hlsl_text(c, name.name),
                      hlsl_is_callable(symbol) ? "method" : "type");
}

static HlslExpr *texel(HlslChecker *c, HlslExpr *texture, HlslExpr *coordinate, HlslExpr *level)
{
    const HlslObject *object = texture->type->object;
    coordinate = hlsl_convert(
        c, coordinate, hlsl_row(HLSL_UINT, hlsl_texture_dimensions(object) + object->is_array));
    HlslExpr *operands[] = {texture, coordinate,
                            level ? hlsl_convert(c, level, hlsl_scalar(HLSL_UINT)) : NULL};
    return hlsl_new_expr(c, EXPR_INDEX, texture->type->element, texture->position, level ? 3 : 2,
                         operands);
}

/* "mips" "[" level "]" "[" coordinate "]", and likewise "sample" */
static bool is_level_member(const HlslType *type, const char *name)
{
    if (!hlsl_is_object(type, OBJECT_TEXTURE) || type->object->shape > SHAPE_3D)
        return false;
    return type->object->is_multisampled ? !strcmp(name, "sample")
                                         : !type->object->is_writable && !strcmp(name, "mips");
}

/* member = "template"? name call-arguments? */
HlslExpr *hlsl_parse_member(HlslChecker *c, HlslExpr *object)
{
    hlsl_accept(c, CODE_TEMPLATE);
    object = hlsl_content(c, object);
    const HlslType *type = object->type;
    if (type->kind == TYPE_STRUCT)
        return parse_struct_member(c, object);
    HlslName name = {.position = hlsl_here(c)};
    name.name = hlsl_expect_name(c);
    const char *text = hlsl_text(c, name.name);
    bool may_be_template =
        type->kind == TYPE_OBJECT || (type->kind == TYPE_ERROR && sp_starts_with(text, "Load"));
    if (may_be_template && strcmp(text, "Length") != 0 && hlsl_is_next(c, CODE_LESS)) {
        name.has_arguments = true;
        name.arguments = hlsl_parse_arguments(c);
    }
    if (type->kind == TYPE_ERROR)
        return object;
    if (hlsl_is_numeric(type))
        return hlsl_swizzle(c, object, text, name.position);
    if ((type->kind == TYPE_ARRAY || hlsl_is_patch(type)) && type->length &&
        !strcmp(text, "Length"))
        return hlsl_constant(c, hlsl_scalar(HLSL_UINT), (HlslValue){.u = type->length},
                             name.position);
    if (is_level_member(type, text)) {
        HlslExpr *level = hlsl_parse_index(c);
        return texel(c, object, hlsl_parse_index(c), level);
    }
    if (type->kind == TYPE_OBJECT && hlsl_is_next(c, CODE_OPEN_PAREN))
        return hlsl_call_method(c, object, name, hlsl_parse_call_arguments(c));
    return hlsl_error(c, name.position, "a '%s' has no member '%s'", HLSL_NAME(type),
                      sp_as_utf8(c->arena, text));
}

/* NULL if it has no elements. `count` is 0 where it is not known. */
static const HlslType *element_of(const HlslType *type, uint32_t *count)
{
    *count = type->kind == TYPE_VECTOR   ? type->columns
             : type->kind == TYPE_MATRIX ? type->rows
                                         : type->length;
    if (type->kind == TYPE_VECTOR)
        return hlsl_scalar(type->scalar);
    if (type->kind == TYPE_MATRIX)
        return hlsl_vector(type->scalar, type->columns);
    bool has_elements = type->kind == TYPE_ARRAY || hlsl_is_patch(type) ||
                        hlsl_is_object(type, OBJECT_STRUCTURED_BUFFER);
    return has_elements ? type->element : NULL;
}

HlslExpr *hlsl_parse_subscript(HlslChecker *c, HlslExpr *whole)
{
    uint32_t position = hlsl_here(c), count;
    HlslExpr *index = hlsl_parse_index(c);
    if (hlsl_is_poison(whole) || hlsl_is_poison(index))
        return hlsl_poison(c, position);
    const HlslType *type = whole->type, *element = element_of(type, &count);
    if (hlsl_is_object(type, OBJECT_TEXTURE) && type->object->shape != SHAPE_CUBE &&
        type->object->shape != SHAPE_SUBPASS)
        return texel(c, whole, index, NULL);
    if (!element)
        return hlsl_call_operator(c, "[]", whole, (HlslExprs){&index, 1, 1}, position)
                   ?: hlsl_error(c, position, "a '%s' has no elements to index", HLSL_NAME(type));
    if (type->kind == TYPE_ARRAY && hlsl_is_numeric(index->type) && hlsl_lanes(index->type) > 1)
        return hlsl_error(c, index->position, "an index must be a scalar, not '%s'",
                          HLSL_NAME(index->type));
    /* For lifting, a warning is not worth reading the statement again for each value. */
    bool is_left_open = c->options.is_for_lifting && type->kind == TYPE_ARRAY &&
                        !type->holds_object && index->kind != EXPR_CONSTANT &&
                        !hlsl_picks_numbers(index);
    const HlslValue *known = count && !is_left_open && index->type->kind <= TYPE_ENUM &&
                                     hlsl_is_integer(index->type->scalar)
                                 ? hlsl_evaluate(c, index)
                                 : NULL;
    /* A template or a constant `if` may guard it, so DXC only warns of arrays. */
    if (known && known->u >= count)
        hlsl_report(c, type->kind == TYPE_ARRAY ? HLSL_FAULT_WARNING : HLSL_FAULT_TYPE,
                    index->position, "index %lld is out of the bounds of a '%s'",
                    (long long)known->i, HLSL_NAME(type));
    bool is_signed = hlsl_is_numeric(index->type) &&
                     (hlsl_is_signed(index->type->scalar) || hlsl_is_float(index->type->scalar));
    index = hlsl_convert(c, index, hlsl_scalar(is_signed ? HLSL_INT : HLSL_UINT));
    return HLSL_NODE(EXPR_INDEX, element, position, hlsl_concrete(whole), index);
}

static bool repeats_a_lane(const HlslExpr *swizzle)
{
    unsigned seen = 0;
    for (unsigned i = 0; i < hlsl_lanes(swizzle->type); i++) {
        if (seen >> swizzle->lanes[i] & 1)
            return true;
        seen |= 1U << swizzle->lanes[i];
    }
    return false;
}

static const char *why_variable_is_read_only(HlslChecker *c, const HlslVariable *variable)
{
    if (variable->qualifiers & QUALIFIER_CONST || variable->storage == STORAGE_SPECIALISATION ||
        variable->type->kind == TYPE_STRING)
        return sp_arena_printf(c->arena, "'%s' is const", variable->name);
    if (variable->storage == STORAGE_RESOURCE)
        return sp_arena_printf(c->arena, "'%s' is a global that is not static", variable->name);
    return NULL;
}

const char *hlsl_why_read_only(HlslChecker *c, const HlslExpr *expr)
{
    const HlslExpr *whole = expr->count ? expr->operands[0] : NULL;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return why_variable_is_read_only(c, expr->variable);
    case EXPR_CONTENT:
        return "it is a uniform";
    case EXPR_FIELD:
        return why_variable_is_read_only(c, expr->variable) ?: hlsl_why_read_only(c, whole);
    case EXPR_SWIZZLE:
        return repeats_a_lane(expr) ? "it names a component twice" : hlsl_why_read_only(c, whole);
    case EXPR_INDEX:
        if (expr->count <= 1)
            break;
        if (whole->type->kind != TYPE_OBJECT)
            return hlsl_why_read_only(c, whole);
        return whole->type->object->is_writable
                   ? NULL
                   : sp_arena_printf(c->arena, "a '%s' is read-only", whole->type->object->name);
    case EXPR_ASSIGN:
        return NULL;
    case EXPR_PICK:
        hlsl_holds(c, expr->sets[0]);
        break;
    case EXPR_UPDATE:
        if (!expr->gives_old_value)
            return NULL;
        break;
    default:
        break;
    }
    return hlsl_is_poison(expr) ? NULL : "it is a value, not a variable";
}
