/* What can stand in a file, a namespace or a cbuffer. */
#include "hlsl/checker.h"

static void declare_type(HlslChecker *c, SpAtom name, uint32_t position, const HlslType *type,
                         uint32_t qualifiers)
{
    if (type->record && !*type->record->name)
        type->record->name = hlsl_text(c, name);
    hlsl_declare(
        c, c->now.scope, name,
        (HlslSymbol){
            .kind = SYMBOL_TYPE, .position = position, .type = type, .qualifiers = qualifiers});
}

/* typedef = "typedef" specifiers identifier dimensions ("," identifier dimensions)* */
static void parse_typedef(HlslChecker *c)
{
    HlslSpecifiers specifiers = hlsl_parse_specifiers(c);
    do {
        uint32_t position = hlsl_here(c);
        SpAtom name = hlsl_expect_name(c);
        declare_type(c, name, position, hlsl_parse_dimensions(c, specifiers.type),
                     specifiers.qualifiers);
    } while (hlsl_accept(c, CODE_COMMA));
}

static HlslScope *parse_namespace_name(HlslChecker *c)
{
    HlslName name = hlsl_parse_name(c);
    if (name.symbol && name.symbol->kind == SYMBOL_NAMESPACE)
        return name.symbol->scope;
    hlsl_abandon(c, HLSL_FAULT_NAME, name.position, "'%s' is no namespace",
                 hlsl_text(c, name.name));
}

static void use_namespace(HlslChecker *c, HlslScope *used)
{
    SP_EACH (known, c->now.scope->usings)
        if (known->scope == used && known->when == c->now.set)
            return;
    HLSL_KEEP(c, c->now.scope->usings, (HlslSymbol){.when = c->now.set, .scope = used});
}

/* using = "using" ("namespace" name | identifier "=" specifiers dimensions | name) */
static void parse_using(HlslChecker *c)
{
    if (hlsl_accept(c, CODE_NAMESPACE)) {
        use_namespace(c, parse_namespace_name(c));
        return;
    }
    if (hlsl_ahead(c, 1) == CODE_ASSIGN) {
        uint32_t position = hlsl_here(c);
        SpAtom name = hlsl_expect_name(c);
        hlsl_take(c);
        HlslSpecifiers specifiers = hlsl_parse_specifiers(c);
        declare_type(c, name, position, hlsl_parse_dimensions(c, specifiers.type),
                     specifiers.qualifiers);
        return;
    }
    hlsl_accept(c, CODE_TYPENAME);
    HlslName name = hlsl_parse_declared_name(c);
    const HlslSymbol *symbol = name.scope ? hlsl_find_in(c, name.scope, name.name) : NULL;
    if (!symbol)
        hlsl_report_unknown(c, name.scope, name.name, name.position, "name");
    for (; symbol; symbol = hlsl_is_callable(symbol) ? symbol->previous : NULL)
        if (hlsl_holds(c, symbol->when))
            hlsl_declare(c, c->now.scope, name.name, *symbol)->when = c->now.set;
}

/* assertion = "_Static_assert" "(" conditional ("," string)? ")" */
static void parse_assertion(HlslChecker *c, uint32_t position)
{
    HlslExprs values = hlsl_parse_call_arguments(c);
    int64_t holds;
    if (!values.count || values.count > 2)
        hlsl_error(c, position, "an assertion takes a condition and a message");
    else if (hlsl_integer(c, hlsl_condition(c, values.items[0]), "an assertion's condition",
                          &holds) &&
             !holds)
        hlsl_error(c, position, "static assertion failed%s%s", values.count == 2 ? ": " : "",
                   values.count == 2 && values.items[1]->kind == EXPR_STRING
                       ? sp_as_utf8(c->arena, values.items[1]->text)
                       : "");
}

bool hlsl_parse_alias(HlslChecker *c)
{
    uint32_t position = hlsl_here(c);
    if (hlsl_accept(c, CODE_TYPEDEF))
        parse_typedef(c);
    else if (hlsl_accept(c, CODE_USING))
        parse_using(c);
    else if (hlsl_accept(c, CODE_STATIC_ASSERT) ||
             (hlsl_is_next(c, CODE_NAME) && hlsl_accept_word(c, "static_assert")))
        parse_assertion(c, position);
    else
        return false;
    hlsl_expect(c, CODE_SEMICOLON);
    return true;
}

/* A namespace is the same scope in every permutation that opens it. */
static HlslScope *open_namespace(HlslChecker *c, SpAtom name, uint32_t position)
{
    HlslScope *scope = NULL;
    for (const HlslSymbol *old = hlsl_symbols_in(c, c->now.scope, name); old; old = old->previous) {
        if (old->kind != SYMBOL_NAMESPACE)
            continue;
        scope = old->scope;
        if (hlsl_holds(c, old->when))
            return scope;
    }
    if (!scope) {
        scope = hlsl_new_scope(c, SCOPE_NAMESPACE, c->now.scope);
        scope->name = hlsl_text(c, name);
    }
    hlsl_declare(c, c->now.scope, name,
                 (HlslSymbol){.kind = SYMBOL_NAMESPACE, .position = position, .scope = scope});
    return scope;
}

static void parse_members(HlslChecker *c, HlslScope *scope, HlslVariable *block)
{
    HlslContext outer = c->now;
    hlsl_expect(c, CODE_OPEN_BRACE);
    hlsl_nest(c);
    c->now.scope = scope;
    c->now.block = block;
    hlsl_parse_list(c, CODE_CLOSE_BRACE, hlsl_parse_declaration, NULL);
    outer.at = c->now.at;
    c->now = outer;
}

/* namespace = "namespace" (identifier ("::" identifier)*)? "{" declaration* "}"
 *           | "namespace" identifier "=" name ";" */
static void parse_namespace(HlslChecker *c)
{
    uint32_t position = hlsl_here(c);
    HlslScope *outer = c->now.scope;
    if (hlsl_ahead(c, 1) == CODE_ASSIGN) {
        SpAtom name = hlsl_expect_name(c);
        hlsl_take(c);
        HlslScope *scope = parse_namespace_name(c);
        hlsl_declare(c, outer, name,
                     (HlslSymbol){.kind = SYMBOL_NAMESPACE, .position = position, .scope = scope});
        hlsl_expect(c, CODE_SEMICOLON);
        return;
    }
    if (hlsl_is_next(c, CODE_NAME)) {
        do
            c->now.scope = open_namespace(c, hlsl_expect_name(c), position);
        while (hlsl_accept(c, CODE_SCOPE));
    }
    parse_members(c, c->now.scope, c->now.block);
    c->now.scope = outer;
}

/* cbuffer = ("cbuffer" | "tbuffer") identifier? decorations "{" declaration* "}" */
static void parse_block(HlslChecker *c, const HlslAttribute *attributes)
{
    HlslObjectKind kind =
        hlsl_take(c)->code == CODE_CBUFFER ? OBJECT_CONSTANT_BUFFER : OBJECT_TEXTURE_BUFFER;
    uint32_t position = hlsl_here(c);
    HlslVariable *block = hlsl_new_block(
        c, hlsl_is_next(c, CODE_NAME) ? hlsl_text(c, hlsl_expect_name(c)) : "", kind, position);
    block->attributes = attributes;
    hlsl_parse_decorations(c, block);
    hlsl_check_register(c, block);
    HLSL_KEEP(c, c->program->globals, block);
    parse_members(c, c->now.scope, block);
}

/* Effect files have techniques and render states, and libraries have subobjects. They describe the
 * pipeline, and are no part of a shader. */
static bool skip_pipeline_state(HlslChecker *c)
{
    enum { FIRST_SUBOBJECT = 6 };
    // clang-format off
    static const char *const words[] = {
        "technique", "technique10", "technique11", "DepthStencilState", "RasterizerState", "BlendState",
        "StateObjectConfig", "GlobalRootSignature", "LocalRootSignature", "SubobjectToExportsAssociation",
        "RaytracingShaderConfig", "RaytracingPipelineConfig", "RaytracingPipelineConfig1",
        "TriangleHitGroup", "ProceduralPrimitiveHitGroup"};
    // clang-format on
    const HlslToken *token = hlsl_peek(c);
    for (size_t i = 0; i < SP_COUNT_OF(words) && token->code == CODE_NAME; i++) {
        if (strcmp(hlsl_text(c, token->text), words[i]) != 0 || hlsl_find(c, token->text))
            continue;
        hlsl_report(c, HLSL_FAULT_WARNING, hlsl_here(c), "'%s' is %s, and is ignored", words[i],
                    i < FIRST_SUBOBJECT ? "from an effect file" : "a subobject of Direct3D");
        while (!hlsl_is_next(c, CODE_OPEN_BRACE) && !hlsl_is_next(c, CODE_END))
            hlsl_take(c);
        if (!hlsl_is_next(c, CODE_END))
            hlsl_skip_brackets(c);
        return true;
    }
    return false;
}

/* declaration = attributes (";" | alias | namespace | template | cbuffer | specifiers declarators)
 */
void hlsl_parse_declaration(HlslChecker *c, void *unused)
{
    (void)unused;
    const HlslAttribute *attributes = hlsl_parse_attributes(c, NULL);
    if (hlsl_accept(c, CODE_SEMICOLON) || hlsl_parse_alias(c) || skip_pipeline_state(c))
        return;
    HlslCode code = hlsl_peek(c)->code;
    if (hlsl_accept(c, CODE_NAMESPACE)) {
        parse_namespace(c);
    } else if (code == CODE_TEMPLATE) {
        hlsl_parse_template(c);
    } else if (code == CODE_CBUFFER || code == CODE_TBUFFER) {
        parse_block(c, attributes);
    } else {
        hlsl_parse_declarators(c, hlsl_parse_specifiers_after(c, attributes), NULL);
    }
}

static void expect_qualifying_arguments(HlslChecker *c, void *unused)
{
    (void)unused;
    hlsl_skip_arguments(c);
    hlsl_expect(c, CODE_SCOPE);
}

/* declared-name = (name "::")* (identifier | operator-name) arguments? */
HlslName hlsl_parse_declared_name(HlslChecker *c)
{
    HlslName name = {.scope = hlsl_accept(c, CODE_SCOPE) ? c->global : NULL};
    for (;;) {
        name.position = hlsl_here(c);
        name.name =
            hlsl_accept(c, CODE_OPERATOR) ? hlsl_parse_operator_name(c) : hlsl_expect_name(c);
        bool has_arguments =
            hlsl_is_next(c, CODE_LESS) && (c->now.scope->kind == SCOPE_TEMPLATE ||
                                           hlsl_try(c, expect_qualifying_arguments, NULL));
        if (!has_arguments && !hlsl_is_next(c, CODE_SCOPE))
            return name;
        const HlslSymbol *outer =
            name.scope ? hlsl_find_in(c, name.scope, name.name) : hlsl_find(c, name.name);
        const HlslType *type = outer && outer->kind == SYMBOL_TYPE ? outer->type : NULL;
        if (has_arguments) {
            name.arguments = hlsl_parse_arguments(c);
            if (!outer || outer->kind != SYMBOL_TYPE_TEMPLATE || !outer->template_)
                return name;
            type = hlsl_instantiate_type(c, outer->template_, name.arguments, name.position);
        }
        hlsl_expect(c, CODE_SCOPE);
        if (outer && outer->kind == SYMBOL_NAMESPACE)
            name.scope = outer->scope;
        else if (type && type->record)
            name.scope = type->record->scope;
        else
            hlsl_abandon(c, HLSL_FAULT_NAME, name.position, "'%s' is no namespace or struct",
                         hlsl_text(c, name.name));
    }
}

/* At a '(': whether parameters follow, and not values. */
static bool starts_parameters(HlslChecker *c)
{
    HlslContext start = c->now;
    hlsl_take(c);
    bool starts = hlsl_is_next(c, CODE_CLOSE_PAREN) ||
                  (hlsl_try_specifiers(c).type && !hlsl_is_next(c, CODE_OPEN_PAREN));
    c->now = start;
    return starts;
}

/* declarators = function | (variable ("," variable)*)? ";" */
void hlsl_parse_declarators(HlslChecker *c, HlslSpecifiers specifiers, HlslStmts *statements)
{
    if ((specifiers.type->record || specifiers.type->kind == TYPE_ERROR) &&
        hlsl_accept(c, CODE_SEMICOLON))
        return;
    do {
        HlslName name = {.position = hlsl_here(c)};
        bool is_padding = c->now.scope->kind == SCOPE_RECORD && hlsl_is_next(c, CODE_COLON);
        if (!is_padding)
            name = hlsl_parse_declared_name(c);
        if (!hlsl_is_next(c, CODE_OPEN_PAREN))
            hlsl_parse_variable(c, specifiers, name, statements);
        else if (statements && !starts_parameters(c))
            hlsl_abandon(c, HLSL_FAULT_SYNTAX, hlsl_here(c),
                         "expected '=' or ';'; HLSL has no constructors");
        else if (hlsl_parse_function(c, specifiers, name))
            return;
    } while (hlsl_accept(c, CODE_COMMA));
    hlsl_expect(c, CODE_SEMICOLON);
}
