/* Qualified names, and the types that declarations and casts spell. */
#include "hlsl/checker.h"

const HlslType hlsl_auto = {.kind = TYPE_ERROR};

/* operator-name = "operator" ("(" ")" | "[" "]" | punctuator) */
SpAtom hlsl_parse_operator_name(HlslChecker *c)
{
    uint32_t position = hlsl_here(c);
    HlslCode code = hlsl_take(c)->code;
    bool is_pair = code == CODE_OPEN_PAREN || code == CODE_OPEN_BRACKET;
    if (code < CODE_PLUS || (code > CODE_TILDE && code != CODE_COMMA && !is_pair))
        hlsl_abandon(c, HLSL_FAULT_SYNTAX, position,
                     "expected an operator; HLSL has no conversion operators");
    if (is_pair)
        hlsl_expect(c, code + 1);
    return sp_atom(c->atoms, sp_arena_printf(c->arena, "operator%s%s", hlsl_spelling(code),
                                             is_pair ? hlsl_spelling(code + 1) : ""));
}

/* argument = specifiers dimensions | conditional */
HlslArgument hlsl_parse_argument(HlslChecker *c)
{
    HlslContext start = c->now;
    HlslArgument argument = {.position = hlsl_here(c)};
    HlslSpecifiers specifiers = hlsl_try_specifiers(c);
    if (specifiers.type && !hlsl_is_next(c, CODE_OPEN_PAREN)) {
        argument.type = hlsl_parse_dimensions(c, specifiers.type);
        argument.qualifiers = specifiers.qualifiers;
        return argument;
    }
    c->now = start;
    HlslExpr *expr = hlsl_parse_conditional(c);
    argument.is_value = true;
    argument.type = hlsl_integer(c, expr, "a template's argument", &argument.value.i)
                        ? expr->type
                        : &hlsl_error_type;
    return argument;
}

/* arguments = "<" (argument ("," argument)*)? ">" */
HlslArguments hlsl_parse_arguments(HlslChecker *c)
{
    HlslArguments arguments = {0};
    bool ended_at_greater = c->now.ends_at_greater;
    hlsl_expect(c, CODE_LESS);
    hlsl_nest(c);
    c->now.ends_at_greater = true;
    while (!hlsl_accept_greater(c)) {
        if (arguments.count && !hlsl_accept(c, CODE_COMMA))
            hlsl_expected(c, "'>'");
        HLSL_PUSH(c, arguments, hlsl_parse_argument(c));
    }
    c->now.ends_at_greater = ended_at_greater;
    c->now.nesting--;
    return arguments;
}

static bool has_function_template(const HlslSymbol *symbol)
{
    while (symbol && symbol->kind != SYMBOL_FUNCTION_TEMPLATE)
        symbol = symbol->previous;
    return symbol != NULL;
}

static void apply_arguments(HlslChecker *c, HlslName *name)
{
    const HlslSymbol *symbol = name->symbol;
    if (symbol->kind == SYMBOL_VARIABLE_TEMPLATE) {
        name->symbol = hlsl_instantiate_variable(c, symbol->template_, hlsl_parse_arguments(c),
                                                 name->position);
        if (!name->symbol)
            longjmp(c->now.attempt->jump, JUMP_SYNTAX);
        return;
    }
    bool is_template =
        symbol->kind == SYMBOL_TYPE_TEMPLATE || (symbol->kind == SYMBOL_TYPE && symbol->template_);
    name->has_arguments =
        (is_template || has_function_template(symbol)) && hlsl_is_next(c, CODE_LESS);
    if (name->has_arguments)
        name->arguments = hlsl_parse_arguments(c);
    if (symbol->kind == SYMBOL_TYPE && !name->has_arguments) {
        name->type = symbol->type;
        return;
    }
    if (!is_template)
        return;
    SP_EACH (argument, name->arguments)
        if (argument->type->kind == TYPE_ERROR)
            name->type = &hlsl_error_type;
    if (name->type)
        return;
    name->type = symbol->template_
                     ? hlsl_instantiate_type(c, symbol->template_, name->arguments, name->position)
                     : hlsl_built_in_type(c, symbol, hlsl_text(c, name->name), name->arguments,
                                          name->position);
}

static HlslScope *scope_named(HlslChecker *c, const HlslName *name)
{
    if (name->symbol && name->symbol->kind == SYMBOL_NAMESPACE)
        return name->symbol->scope;
    if (name->type && name->type->record)
        return name->type->record->scope;
    if (!name->symbol)
        hlsl_report_unknown(c, name->scope, name->name, name->position, "namespace or struct");
    else if (name->type != &hlsl_error_type)
        hlsl_error(c, name->position, "'%s' is no namespace, struct or enum",
                   hlsl_text(c, name->name));
    longjmp(c->now.attempt->jump, JUMP_SYNTAX);
}

/* name = "::"? (part "::")* part
 * part = "template"? (identifier | operator-name) arguments? */
HlslName hlsl_parse_name(HlslChecker *c)
{
    HlslScope *scope = hlsl_accept(c, CODE_SCOPE) ? c->global : NULL;
    for (;;) {
        if (scope)
            hlsl_accept(c, CODE_TEMPLATE);
        HlslName name = {.scope = scope, .position = hlsl_here(c)};
        name.name =
            hlsl_accept(c, CODE_OPERATOR) ? hlsl_parse_operator_name(c) : hlsl_expect_name(c);
        name.symbol = scope ? hlsl_find_in(c, scope, name.name) : hlsl_find(c, name.name);
        if (name.symbol)
            apply_arguments(c, &name);
        if (!hlsl_accept(c, CODE_SCOPE))
            return name;
        scope = scope_named(c, &name);
    }
}

/* `sample` and its kin are names unless a type follows. */
static bool is_qualifier(HlslChecker *c, const HlslToken *token)
{
    if (token->code != CODE_NAME || !token->qualifier)
        return token->code == CODE_QUALIFIER || token->code == CODE_INOUT;
    HlslCode next = hlsl_ahead(c, 1);
    return next == CODE_NAME || next == CODE_SCOPE || next >= CODE_STRUCT;
}

uint32_t hlsl_parse_qualifiers(HlslChecker *c)
{
    uint32_t qualifiers = 0;
    while (is_qualifier(c, hlsl_peek(c))) {
        const HlslToken *token = hlsl_take(c);
        qualifiers |=
            token->qualifier ? 1U << (token->qualifier - 1) : QUALIFIER_IN | QUALIFIER_OUT;
    }
    return qualifiers;
}

/* After "unsigned". */
static const HlslType *parse_unsigned(HlslChecker *c, uint32_t position)
{
    const HlslToken *token = hlsl_peek(c);
    const HlslSymbol *symbol = token->code == CODE_NAME ? hlsl_find(c, token->text) : NULL;
    if (!symbol || (symbol->kind != SYMBOL_TYPE && symbol->kind != SYMBOL_TYPE_TEMPLATE))
        return hlsl_scalar(HLSL_UINT);
    const HlslType *type = hlsl_parse_name(c).type;
    if (!type || !hlsl_is_numeric(type) || !hlsl_is_integer(type->scalar))
        return hlsl_error(c, position, "only an integer type can be 'unsigned'")->type;
    return hlsl_with_scalar(type,
                            hlsl_common_scalar(type->scalar, hlsl_scalars[type->scalar].is_minimum
                                                                 ? HLSL_MIN16UINT
                                                                 : HLSL_UINT16));
}

static const HlslType *parse_decltype(HlslChecker *c)
{
    hlsl_expect(c, CODE_OPEN_PAREN);
    const HlslType *type = hlsl_concrete(hlsl_parse_expression(c))->type;
    hlsl_expect(c, CODE_CLOSE_PAREN);
    return type;
}

static const HlslType *skip_unknown_type(HlslChecker *c, HlslName name)
{
    hlsl_report_unknown(c, name.scope, name.name, name.position, "type");
    if (hlsl_is_next(c, CODE_LESS))
        hlsl_skip_arguments(c);
    return &hlsl_error_type;
}

static bool could_name_type(HlslChecker *c, const HlslToken *token)
{
    if (token->code != CODE_NAME)
        return token->code == CODE_SCOPE;
    const HlslSymbol *symbol = hlsl_find(c, token->text);
    return !symbol || (symbol->kind >= SYMBOL_TYPE && symbol->kind <= SYMBOL_NAMESPACE);
}

static const HlslType *try_named_type(HlslChecker *c, bool is_certain, uint32_t *qualifiers)
{
    if (!could_name_type(c, hlsl_peek(c)))
        return NULL;
    HlslName name = hlsl_parse_name(c);
    if (name.symbol) {
        *qualifiers |= name.type ? name.symbol->qualifiers : 0;
        return name.type;
    }
    if (!strcmp(hlsl_text(c, name.name), "auto") && hlsl_is_next(c, CODE_NAME) &&
        hlsl_ahead(c, 1) == CODE_ASSIGN)
        return &hlsl_auto;
    bool is_refused =
        hlsl_why_refused(c, name.scope, hlsl_text(c, name.name)) && hlsl_is_next(c, CODE_LESS);
    return is_certain || is_refused || hlsl_is_next(c, CODE_NAME) ? skip_unknown_type(c, name)
                                                                  : NULL;
}

/* type = "void" | "unsigned" type? | struct | enum | "__decltype" "(" expression ")"
 *      | "typename"? name */
static const HlslType *try_type(HlslChecker *c, bool is_certain, uint32_t *qualifiers)
{
    uint32_t position = hlsl_here(c);
    switch (hlsl_peek(c)->code) {
    case CODE_STRUCT:
    case CODE_CLASS:
    case CODE_INTERFACE:
        return hlsl_parse_struct(c);
    case CODE_ENUM:
        return hlsl_parse_enum(c);
    case CODE_VOID:
        hlsl_take(c);
        return &hlsl_void;
    case CODE_UNSIGNED:
        hlsl_take(c);
        return parse_unsigned(c, position);
    case CODE_DECLTYPE:
        hlsl_take(c);
        return parse_decltype(c);
    default:
        is_certain |= hlsl_accept(c, CODE_TYPENAME);
        return try_named_type(c, is_certain, qualifiers);
    }
}

/* specifiers = (qualifier | attributes)* type qualifier* */
static HlslSpecifiers read_specifiers(HlslChecker *c, bool is_certain)
{
    enum { ORDERS = QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR };
    HlslSpecifiers specifiers = {.position = hlsl_here(c), .qualifiers = hlsl_parse_qualifiers(c)};
    while (specifiers.qualifiers && hlsl_is_next(c, CODE_OPEN_BRACKET)) {
        specifiers.attributes = hlsl_parse_attributes(c, specifiers.attributes);
        specifiers.qualifiers |= hlsl_parse_qualifiers(c);
    }
    uint32_t implied = 0;
    specifiers.type = try_type(c, is_certain || specifiers.qualifiers, &implied);
    while (specifiers.type && hlsl_is_next(c, CODE_QUALIFIER))
        specifiers.qualifiers |= 1U << (hlsl_take(c)->qualifier - 1);
    if ((specifiers.qualifiers & ORDERS) == ORDERS)
        hlsl_error(c, specifiers.position, "a matrix cannot be both row_major and column_major");
    specifiers.qualifiers |= specifiers.qualifiers & ORDERS ? implied & ~ORDERS : implied;
    return specifiers;
}

HlslSpecifiers hlsl_try_specifiers(HlslChecker *c)
{
    HlslContext start = c->now;
    HlslSpecifiers specifiers = read_specifiers(c, false);
    if (!specifiers.type)
        c->now = start;
    return specifiers;
}

HlslSpecifiers hlsl_parse_specifiers(HlslChecker *c)
{
    HlslSpecifiers specifiers = read_specifiers(c, true);
    if (!specifiers.type)
        hlsl_expected(c, "a type");
    return specifiers;
}

HlslSpecifiers hlsl_parse_specifiers_after(HlslChecker *c, const HlslAttribute *attributes)
{
    HlslSpecifiers specifiers = hlsl_parse_specifiers(c);
    HlslAttribute **last = (HlslAttribute **)&specifiers.attributes;
    while (*last)
        last = &(*last)->next;
    *last = (HlslAttribute *)attributes;
    return specifiers;
}

/* dimensions = ("[" expression? "]")* */
const HlslType *hlsl_parse_dimensions(HlslChecker *c, const HlslType *element)
{
    if (!hlsl_is_next(c, CODE_OPEN_BRACKET) || hlsl_ahead(c, 1) == CODE_OPEN_BRACKET)
        return element;
    uint32_t position = hlsl_here(c);
    hlsl_take(c);
    hlsl_nest(c);
    int64_t length = 0;
    bool is_known = true, has_length = !hlsl_is_next(c, CODE_CLOSE_BRACKET);
    if (has_length)
        is_known = hlsl_integer(c, hlsl_parse_expression(c), "an array's length", &length);
    hlsl_expect(c, CODE_CLOSE_BRACKET);
    element = hlsl_parse_dimensions(c, element);
    c->now.nesting--;
    if (!hlsl_check_complete(c, element, position) || !is_known)
        return &hlsl_error_type;
    if (has_length && length < 1)
        return hlsl_error(c, position, "an array needs at least one element, not %lld",
                          (long long)length)
            ->type;
    if (element->kind == TYPE_ARRAY && !element->length)
        return hlsl_error(c, position, "only an array's first length can be left out")->type;
    if ((uint64_t)length > HLSL_MAX_COMPONENTS / hlsl_most_components(element))
        hlsl_pass_limit(c, position, "the number of this array's components", HLSL_MAX_COMPONENTS);
    return hlsl_array_of(c, element, (uint32_t)length);
}

uint32_t hlsl_with_packing(HlslChecker *c, const HlslType *type, uint32_t qualifiers)
{
    if (hlsl_innermost(type)->kind != TYPE_MATRIX ||
        qualifiers & (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR))
        return qualifiers;
    size_t i = c->packings.count;
    while (i && (c->packings.items[i - 1].at >= c->now.at ||
                 !hlsl_holds(c, c->packings.items[i - 1].when)))
        i--;
    bool is_row_major = i ? c->packings.items[i - 1].is_row_major : c->options.row_major;
    return qualifiers | (is_row_major ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR);
}
