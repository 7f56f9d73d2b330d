/* The grammar of expressions. */
#include "hlsl/checker.h"

static HlslExpr *parse_unary(HlslChecker *c);

HlslExpr *hlsl_new_expr(HlslChecker *c, HlslExprKind kind, const HlslType *type, uint32_t position,
                        uint32_t count, HlslExpr *const *operands)
{
    HlslExpr *expr = sp_arena_alloc(c->arena, 1, sizeof *expr + count * sizeof(HlslExpr *));
    expr->kind = kind;
    expr->type = type;
    expr->position = position;
    expr->count = count;
    expr->operands = (HlslExpr **)(expr + 1);
    for (uint32_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        if (operands[i] && operands[i]->height >= expr->height)
            expr->height = operands[i]->height + 1;
    }
    if (expr->height > HLSL_MAX_HEIGHT)
        hlsl_pass_limit(c, position, "the length of this chain of operators", HLSL_MAX_HEIGHT);
    return expr;
}

HlslExpr *hlsl_constant(HlslChecker *c, const HlslType *type, HlslValue value, uint32_t position)
{
    HlslExpr *expr = hlsl_new_expr(c, EXPR_CONSTANT, type, position, 0, NULL);
    expr->value = value;
    return expr;
}

HlslExpr *hlsl_poison(HlslChecker *c, uint32_t position)
{
    return hlsl_constant(c, &hlsl_error_type, (HlslValue){0}, position);
}

HlslExpr *hlsl_variable(HlslChecker *c, HlslVariable *variable, uint32_t position)
{
    HlslExpr *expr = hlsl_new_expr(c, EXPR_VARIABLE, variable->type, position, 0, NULL);
    expr->variable = variable;
    return expr;
}

/* For an expression that ends with the token taken last. */
static HlslExpr *spanning(HlslChecker *c, uint32_t first, HlslExpr *expr)
{
    if (c->options.keeps_spans)
        HLSL_PUSH(c, c->program->spans, (HlslSpan){first, c->now.at, expr->type, expr});
    return expr;
}

/* Inside brackets, '>' compares again. */
static HlslExpr *parse_enclosed(HlslChecker *c, HlslExpr *(*parse)(HlslChecker *))
{
    bool ended_at_greater = c->now.ends_at_greater;
    c->now.ends_at_greater = false;
    HlslExpr *expr = parse(c);
    c->now.ends_at_greater = ended_at_greater;
    return expr;
}

/* call-arguments = "(" (assignment ("," assignment)*)? ")" */
HlslExprs hlsl_parse_call_arguments(HlslChecker *c)
{
    HlslExprs values = {0};
    hlsl_expect(c, CODE_OPEN_PAREN);
    if (hlsl_accept(c, CODE_CLOSE_PAREN))
        return values;
    do
        HLSL_PUSH(c, values, parse_enclosed(c, hlsl_parse_assignment));
    while (hlsl_accept(c, CODE_COMMA));
    hlsl_expect(c, CODE_CLOSE_PAREN);
    return values;
}

static HlslExpr *this_object(HlslChecker *c, const char *what, uint32_t position)
{
    if (!c->now.function || !c->now.function->self)
        return hlsl_error(c, position, "'%s' needs an object, and this is no method that has one",
                          what);
    return hlsl_variable(c, c->now.function->self, position);
}

static HlslExpr *parse_heap_entry(HlslChecker *c, HlslName name)
{
    HlslExpr *index = hlsl_convert(c, hlsl_parse_index(c), hlsl_scalar(HLSL_UINT));
    return HLSL_NODE(EXPR_INDEX, name.symbol->type, name.position, index);
}

static HlslExpr *value_of(HlslChecker *c, HlslName name)
{
    const HlslSymbol *symbol = name.symbol;
    const char *text = hlsl_text(c, name.name);
    switch (symbol->kind) {
    case SYMBOL_VARIABLE:
        return hlsl_variable(c, symbol->variable, name.position);
    case SYMBOL_CONSTANT:
        return hlsl_constant(c, symbol->type, symbol->value, name.position);
    case SYMBOL_FIELD:
        return hlsl_field(c,
                          symbol->block ? hlsl_variable(c, symbol->block, name.position)
                                        : this_object(c, text, name.position),
                          symbol->variable, name.position);
    case SYMBOL_HEAP:
        return parse_heap_entry(c, name);
    default:
        return hlsl_error(c, name.position, "'%s' is a %s, not a value", text,
                          hlsl_is_callable(symbol) ? "function"
                          : name.type              ? "type"
                                                   : "namespace");
    }
}

static HlslExpr *parse_constructor(HlslChecker *c, const HlslType *type, uint32_t position)
{
    bool joins = c->options.is_for_lifting && hlsl_is_next(c, CODE_OPEN_PAREN);
    return hlsl_construct(c, type,
                          joins ? hlsl_line_up(c, hlsl_parse_varying_values(c))
                                : hlsl_parse_call_arguments(c),
                          position);
}

/* named = name call-arguments? */
static HlslExpr *parse_named(HlslChecker *c)
{
    HlslName name = hlsl_parse_name(c);
    bool is_call = hlsl_is_next(c, CODE_OPEN_PAREN);
    if (name.type && is_call)
        return parse_constructor(c, name.type, name.position);
    if (is_call && (!name.symbol || hlsl_is_callable(name.symbol)))
        return hlsl_parse_call(c, name, NULL);
    if (name.symbol)
        return value_of(c, name);
    return hlsl_report_unknown(c, name.scope, name.name, name.position, "name");
}

/* primary = literal | "this" | "(" expression ")" | named | specifiers call-arguments */
static HlslExpr *parse_primary(HlslChecker *c)
{
    uint32_t position = hlsl_here(c);
    HlslCode code = hlsl_peek(c)->code;
    if (code == CODE_NAME || code == CODE_SCOPE || code == CODE_OPERATOR)
        return parse_named(c);
    if (hlsl_accept(c, CODE_THIS))
        return this_object(c, "this", position);
    if (code >= CODE_TYPENAME && code <= CODE_VOID)
        return parse_constructor(c, hlsl_parse_specifiers(c).type, position);
    if (!hlsl_accept(c, CODE_OPEN_PAREN))
        return hlsl_parse_literal(c);
    HlslExpr *expr = parse_enclosed(c, hlsl_parse_expression);
    hlsl_expect(c, CODE_CLOSE_PAREN);
    return expr;
}

static HlslExpr *parse_object_call(HlslChecker *c, HlslExpr *object)
{
    uint32_t position = hlsl_here(c);
    HlslExprs values = hlsl_parse_call_arguments(c);
    if (hlsl_is_poison(object))
        return object;
    return hlsl_call_operator(c, "()", object, values, position)
               ?: hlsl_error(c, position, "a '%s' cannot be called", HLSL_NAME(object->type));
}

static int postfix_level(const HlslChecker *c, HlslCode code)
{
    (void)c;
    return code == CODE_DOT || code == CODE_OPEN_BRACKET || code == CODE_OPEN_PAREN ||
           code == CODE_INCREMENT || code == CODE_DECREMENT;
}

/* Looking at the next token would split the set on it, though it may not matter here. */
static bool reads_chains(const HlslChecker *c)
{
    return c->options.is_for_lifting && !c->now.is_half_taken;
}

/* postfix = primary ("." member | "[" subscript | call-arguments | "++" | "--")* */
static HlslExpr *parse_postfix(HlslChecker *c)
{
    uint32_t first = hlsl_here(c);
    HlslExpr *expr = parse_primary(c);
    for (;;) {
        spanning(c, first, expr);
        if (reads_chains(c) && !hlsl_highest_level(c, postfix_level))
            return expr;
        HlslCode code = hlsl_peek(c)->code;
        uint32_t position = hlsl_here(c);
        if (hlsl_accept(c, CODE_DOT))
            expr = hlsl_parse_member(c, expr);
        else if (code == CODE_OPEN_BRACKET)
            expr = hlsl_parse_subscript(c, expr);
        else if (code == CODE_OPEN_PAREN)
            expr = parse_object_call(c, expr);
        else if (code == CODE_INCREMENT || code == CODE_DECREMENT)
            expr = hlsl_step(c, hlsl_take(c)->code, expr, true, position);
        else
            return expr;
    }
}

HlslExpr *hlsl_parse_index(HlslChecker *c)
{
    hlsl_expect(c, CODE_OPEN_BRACKET);
    HlslExpr *index = parse_enclosed(c, hlsl_parse_expression);
    hlsl_expect(c, CODE_CLOSE_BRACKET);
    return index;
}

/* "(" specifiers dimensions ")", or NULL with nothing taken. */
static const HlslType *try_type_in_parentheses(HlslChecker *c)
{
    HlslContext start = c->now;
    const HlslType *type = hlsl_accept(c, CODE_OPEN_PAREN) ? hlsl_try_specifiers(c).type : NULL;
    if (!type || hlsl_is_next(c, CODE_OPEN_PAREN)) {
        c->now = start;
        return NULL;
    }
    c->now.ends_at_greater = false;
    type = hlsl_parse_dimensions(c, type);
    c->now.ends_at_greater = start.ends_at_greater;
    hlsl_expect(c, CODE_CLOSE_PAREN);
    return type;
}

/* As a structured buffer packs it. */
static uint64_t packed_size(HlslChecker *c, const HlslType *type, uint64_t *alignment)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * packed_size(c, type->element, alignment);
    if (type->kind != TYPE_STRUCT) {
        *alignment = hlsl_scalars[type->scalar].width / 8U;
        return *alignment * hlsl_lanes(type);
    }
    uint64_t size = 0, step;
    *alignment = 1;
    SP_EACH (slot, type->record->slots) {
        if (!hlsl_holds(c, (*slot)->when))
            continue;
        uint64_t member = packed_size(c, (*slot)->type, &step);
        size = (size + step - 1) / step * step + member;
        *alignment = step > *alignment ? step : *alignment;
    }
    return (size + *alignment - 1) / *alignment * *alignment;
}

/* sizeof = "sizeof" ("(" specifiers dimensions ")" | unary) */
static HlslExpr *parse_sizeof(HlslChecker *c, uint32_t position)
{
    const HlslType *type = try_type_in_parentheses(c) ?: hlsl_concrete(parse_unary(c))->type;
    uint64_t alignment;
    if (!hlsl_check_complete(c, type, position))
        return hlsl_poison(c, position);
    if (type->holds_object || type->kind == TYPE_STRING)
        return hlsl_error(c, position, "a '%s' has no size", HLSL_NAME(type));
    return hlsl_constant(c, hlsl_scalar(HLSL_UINT),
                         (HlslValue){.u = packed_size(c, type, &alignment)}, position);
}

/* unary = ("+" | "-" | "!" | "~" | "++" | "--" | "(" specifiers dimensions ")") unary
 *       | sizeof | postfix */
static HlslExpr *parse_prefixed(HlslChecker *c)
{
    uint32_t position = hlsl_here(c);
    HlslCode code = hlsl_peek(c)->code;
    if (code == CODE_PLUS || code == CODE_MINUS || (code >= CODE_INCREMENT && code <= CODE_TILDE)) {
        hlsl_take(c);
        HlslExpr *operand = parse_unary(c);
        return spanning(c, position,
                        code == CODE_INCREMENT || code == CODE_DECREMENT
                            ? hlsl_step(c, code, operand, false, position)
                            : hlsl_unary(c, code, operand, position));
    }
    if (hlsl_accept(c, CODE_SIZEOF))
        return parse_sizeof(c, position);
    const HlslType *type = code == CODE_OPEN_PAREN ? try_type_in_parentheses(c) : NULL;
    return type ? spanning(c, position, hlsl_cast(c, parse_unary(c), type, position))
                : parse_postfix(c);
}

static HlslExpr *parse_unary(HlslChecker *c)
{
    hlsl_nest(c);
    HlslExpr *expr = parse_prefixed(c);
    c->now.nesting--;
    return expr;
}

/* 0 for a token that is no binary operator here. */
static int precedence_of(const HlslChecker *c, HlslCode code)
{
    // clang-format off
    static const uint8_t levels[CODE_QUALIFIER + 1] = {
        [CODE_OR] = 1, [CODE_AND] = 2, [CODE_BAR] = 3, [CODE_CARET] = 4, [CODE_AMPERSAND] = 5,
        [CODE_EQUAL] = 6, [CODE_NOT_EQUAL] = 6, [CODE_LESS] = 7, [CODE_GREATER] = 7,
        [CODE_LESS_EQUAL] = 7, [CODE_GREATER_EQUAL] = 7, [CODE_SHIFT_LEFT] = 8, [CODE_SHIFT_RIGHT] = 8,
        [CODE_PLUS] = 9, [CODE_MINUS] = 9, [CODE_STAR] = 10, [CODE_SLASH] = 10, [CODE_PERCENT] = 10};
    // clang-format on
    return c->now.ends_at_greater && (code == CODE_GREATER || code == CODE_SHIFT_RIGHT)
               ? 0
               : levels[code];
}

/* binary = unary (operator unary)* */
static HlslExpr *parse_binary(HlslChecker *c, int least)
{
    uint32_t first = hlsl_here(c);
    HlslExpr *left = parse_unary(c);
    while (reads_chains(c)) {
        if (hlsl_highest_level(c, precedence_of) < least)
            return left;
        int level = precedence_of(c, hlsl_first_token(c)->code);
        if (level < least)
            break;
        left = hlsl_extend_chain(c, left, level, parse_binary);
    }
    for (int level; (level = precedence_of(c, hlsl_peek(c)->code)) >= least;) {
        uint32_t position = hlsl_here(c);
        HlslOperator op = (HlslOperator)(hlsl_take(c)->code - CODE_PLUS);
        left = spanning(c, first, hlsl_binary(c, op, left, parse_binary(c, level + 1), position));
    }
    return left;
}

/* conditional = binary ("?" expression ":" assignment)? */
HlslExpr *hlsl_parse_conditional(HlslChecker *c)
{
    uint32_t first = hlsl_here(c);
    HlslExpr *test = parse_binary(c, 1);
    if (!hlsl_accept(c, CODE_QUESTION))
        return test;
    uint32_t position = c->now.at;
    hlsl_nest(c);
    HlslExpr *yes = parse_enclosed(c, hlsl_parse_expression);
    hlsl_expect(c, CODE_COLON);
    HlslExpr *no = hlsl_parse_assignment(c);
    c->now.nesting--;
    return spanning(c, first, hlsl_conditional(c, test, yes, no, position));
}

static int assignment_level(const HlslChecker *c, HlslCode code)
{
    (void)c;
    return code >= CODE_PLUS_ASSIGN && code <= CODE_ASSIGN;
}

/* assignment = conditional (("=" | "+=" | ...) assignment)? */
HlslExpr *hlsl_parse_assignment(HlslChecker *c)
{
    uint32_t first = hlsl_here(c);
    HlslExpr *target = hlsl_parse_conditional(c);
    if (reads_chains(c) && !hlsl_highest_level(c, assignment_level))
        return target;
    uint32_t position = hlsl_here(c);
    HlslCode code = hlsl_peek(c)->code;
    if (!assignment_level(c, code))
        return target;
    hlsl_take(c);
    hlsl_nest(c);
    bool is_list = code == CODE_ASSIGN && hlsl_is_next(c, CODE_OPEN_BRACE);
    HlslExpr *value = is_list ? hlsl_parse_initialiser(c, target->type) : hlsl_parse_assignment(c);
    c->now.nesting--;
    return spanning(c, first, hlsl_assign(c, code, target, value, position));
}

/* expression = assignment ("," assignment)* */
HlslExpr *hlsl_parse_expression(HlslChecker *c)
{
    HlslExpr *expr = hlsl_parse_assignment(c);
    while (hlsl_accept(c, CODE_COMMA)) {
        HlslExpr *next = hlsl_concrete(hlsl_parse_assignment(c));
        expr = HLSL_NODE(EXPR_SEQUENCE, next->type, next->position, hlsl_concrete(expr), next);
    }
    return expr;
}
