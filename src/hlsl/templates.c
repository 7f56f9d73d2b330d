/* Declaring templates. Only their parameters and their names are read; the rest stays tokens. */
#include "hlsl/checker.h"

static bool ends_parameter(HlslCode code)
{
    return code == CODE_COMMA || code == CODE_GREATER || code == CODE_ASSIGN;
}

/* parameter = (("typename" | "class") | specifiers) identifier? ("=" argument)? */
static HlslTemplateParameter parse_parameter(HlslChecker *c)
{
    HlslTemplateParameter parameter = {.type_at = hlsl_here(c) - 1};
    HlslCode first = hlsl_peek(c)->code, second = hlsl_ahead(c, 1);
    if (first == CODE_TEMPLATE)
        hlsl_abandon(c, HLSL_FAULT_UNSUPPORTED, hlsl_here(c),
                     "a template as a template's parameter is not supported");
    parameter.is_value = (first != CODE_TYPENAME && first != CODE_CLASS) ||
                         !(ends_parameter(second) || ends_parameter(hlsl_ahead(c, 2)));
    hlsl_skip_item(c);
    const HlslToken *last = &c->tokens[c->now.at - 1];
    if (c->now.at > parameter.type_at + 1 && last->code == CODE_NAME && last[-1].code != CODE_SCOPE)
        parameter.name = last->text;
    if (hlsl_accept(c, CODE_ASSIGN)) {
        parameter.default_at = hlsl_here(c) - 1;
        hlsl_skip_item(c);
    }
    return parameter;
}

static void parse_parameters(HlslChecker *c, HlslTemplate *template_)
{
    hlsl_expect(c, CODE_LESS);
    while (!hlsl_accept_greater(c)) {
        if (template_->parameters.count && !hlsl_accept(c, CODE_COMMA))
            hlsl_expected(c, "'>'");
        HLSL_PUSH(c, template_->parameters, parse_parameter(c));
    }
}

/* Through the ';' or the body. */
static void skip_rest(HlslChecker *c, HlslTemplate *template_, bool ends_with_body)
{
    while (!hlsl_accept(c, CODE_SEMICOLON)) {
        HlslCode code = hlsl_peek(c)->code;
        if (code == CODE_END || code == CODE_CLOSE_BRACE)
            hlsl_expected(c, "';'");
        if (code == CODE_OPEN_BRACE || code == CODE_OPEN_PAREN)
            hlsl_skip_brackets(c);
        else
            hlsl_take(c);
        template_->has_body |= code == CODE_OPEN_BRACE;
        if (code == CODE_OPEN_BRACE && ends_with_body)
            return;
    }
}

static HlslTemplate *find_type_template(HlslChecker *c, const HlslScope *scope, SpAtom name)
{
    const HlslSymbol *symbol = scope ? hlsl_find_in(c, scope, name) : hlsl_find(c, name);
    return symbol && symbol->kind == SYMBOL_TYPE_TEMPLATE ? symbol->template_ : NULL;
}

static void parse_type_template(HlslChecker *c, HlslTemplate *template_)
{
    template_->is_alias = hlsl_take(c)->code == CODE_USING;
    HlslName name = hlsl_parse_declared_name(c);
    template_->name = name.name;
    template_->position = name.position;
    if (hlsl_is_next(c, CODE_LESS)) {
        template_->pattern_at = hlsl_here(c) - 1;
        hlsl_skip_arguments(c);
    }
    template_->rest_at = c->now.at;
    skip_rest(c, template_, false);
    HlslTemplate *primary = find_type_template(
        c, name.scope || template_->pattern_at ? name.scope : c->now.scope, name.name);
    if (primary && !template_->pattern_at && primary->has_body && template_->has_body)
        hlsl_report(c, HLSL_FAULT_NAME, name.position, "the template '%s' is already defined",
                    hlsl_text(c, name.name));
    else if (primary)
        HLSL_KEEP(c, primary->forms, template_);
    else if (template_->pattern_at)
        hlsl_report(c, HLSL_FAULT_NAME, name.position,
                    "'%s' is no template that could be specialised", hlsl_text(c, name.name));
    else
        hlsl_declare(c, c->now.scope, name.name,
                     (HlslSymbol){.kind = SYMBOL_TYPE_TEMPLATE,
                                  .position = name.position,
                                  .template_ = template_});
}

/* Stops at the '(' after the name, or at the end of a variable's. Gives the struct template that
 * qualifies the name, or NULL. */
static HlslTemplate *find_name(HlslChecker *c, HlslTemplate *template_)
{
    HlslTemplate *owner = NULL, *last = NULL;
    for (;;) {
        const HlslToken *token = hlsl_peek(c);
        HlslCode code = token->code;
        if ((code == CODE_OPEN_PAREN && template_->name) || code == CODE_ASSIGN ||
            code == CODE_SEMICOLON || code == CODE_OPEN_BRACE || code == CODE_END)
            return owner;
        if (code == CODE_OPEN_BRACKET || code == CODE_OPEN_PAREN) {
            hlsl_skip_brackets(c);
        } else if (code == CODE_LESS) {
            last = find_type_template(c, NULL, template_->name);
            template_->pattern_at = c->now.at;
            hlsl_skip_arguments(c);
            template_->name_end = c->now.at;
        } else if (code == CODE_NAME || code == CODE_OPERATOR) {
            owner = c->tokens[c->now.at - 1].code == CODE_SCOPE ? last : NULL;
            template_->position = hlsl_here(c);
            hlsl_take(c);
            template_->name = code == CODE_NAME ? token->text : hlsl_parse_operator_name(c);
            template_->name_end = c->now.at;
            template_->pattern_at = 0;
        } else {
            template_->name = code == CODE_DECLTYPE ? 0 : template_->name;
            hlsl_take(c);
        }
    }
}

static HlslFunction *find_specialised(HlslChecker *c, HlslName name, const HlslFunction *function)
{
    HlslExprs values = {0};
    SP_EACH (parameter, function->parameters)
        if (hlsl_holds(c, (*parameter)->when))
            HLSL_PUSH(c, values, hlsl_variable(c, *parameter, name.position));
    const HlslSymbol *symbol =
        name.scope ? hlsl_find_in(c, name.scope, name.name) : hlsl_find(c, name.name);
    for (; symbol; symbol = symbol->previous) {
        if (symbol->kind != SYMBOL_FUNCTION_TEMPLATE || !hlsl_holds(c, symbol->when))
            continue;
        HlslFunction *instance =
            hlsl_instantiate_function(c, symbol->template_, name.arguments, &values);
        if (instance && hlsl_have_same_parameters(c, instance, function) &&
            instance->result.type == function->result.type)
            return instance;
    }
    return NULL;
}

/* `template<> float twice<float>(float x) { ... }` becomes the body of that instance. */
static void parse_specialised_function(HlslChecker *c, HlslTemplate *template_)
{
    HlslContext outer = c->now;
    hlsl_enter_template(c, template_, (HlslArguments){0}, template_->start_at);
    HlslSpecifiers specifiers = hlsl_parse_specifiers_after(c, hlsl_parse_attributes(c, NULL));
    HlslName name = hlsl_parse_declared_name(c);
    HlslFunction *function = hlsl_parse_signature(c, specifiers, name),
                 *instance = find_specialised(c, name, function);
    const HlslSymbol *member =
        name.scope && !instance ? hlsl_find_in(c, name.scope, name.name) : NULL;
    if (member && member->kind == SYMBOL_FUNCTION &&
        hlsl_have_same_parameters(c, member->function, function))
        instance = member->function;
    if (!instance) {
        hlsl_error(c, name.position, "'%s' specialises no template",
                   hlsl_describe_function(c, function));
    } else if (hlsl_is_next(c, CODE_OPEN_BRACE)) {
        function->self = instance->self;
        function->definition = function;
        function->body_at = hlsl_here(c) - 1;
        HLSL_SET(c, instance->definition, function);
    }
    c->now = outer;
}

static void declare_variable_template(HlslChecker *c, HlslTemplate *template_)
{
    const HlslSymbol *primary = template_->pattern_at ? hlsl_find(c, template_->name) : NULL;
    template_->has_body = true;
    if (primary && primary->kind == SYMBOL_VARIABLE_TEMPLATE)
        HLSL_KEEP(c, primary->template_->forms, template_);
    else if (template_->pattern_at || !template_->name)
        hlsl_report(c, HLSL_FAULT_NAME, template_->position, "this specialises no template");
    else
        hlsl_declare(c, c->now.scope, template_->name,
                     (HlslSymbol){.kind = SYMBOL_VARIABLE_TEMPLATE,
                                  .position = template_->position,
                                  .template_ = template_});
}

static void declare_function_template(HlslChecker *c, HlslTemplate *template_, bool is_qualified)
{
    if (template_->has_body && c->now.scope->kind != SCOPE_RECORD)
        HLSL_KEEP(c, c->defined_templates, template_);
    if (!is_qualified)
        hlsl_declare(c, c->now.scope, template_->name,
                     (HlslSymbol){.kind = SYMBOL_FUNCTION_TEMPLATE,
                                  .position = template_->position,
                                  .template_ = template_});
}

static void parse_function_template(HlslChecker *c, HlslTemplate *template_)
{
    HlslTemplate *owner = find_name(c, template_);
    bool is_function = hlsl_is_next(c, CODE_OPEN_PAREN);
    bool is_qualified = template_->name && c->tokens[template_->position - 2].code == CODE_SCOPE;
    /* The inner of two templates is read with an instance of the outer one's struct. */
    bool is_inner = c->now.scope->kind == SCOPE_TEMPLATE;
    owner = is_inner ? NULL : owner;
    template_->rest_at = c->now.at;
    skip_rest(c, template_, is_function);
    template_->is_member = owner != NULL;
    template_->pattern_at = is_function ? 0 : template_->pattern_at;
    if (is_function && !template_->parameters.count)
        parse_specialised_function(c, template_);
    else if (owner)
        HLSL_KEEP(c, owner->forms, template_);
    else if (!is_function)
        declare_variable_template(c, template_);
    else
        declare_function_template(c, template_, is_qualified);
    if (is_function && template_->has_body && !is_inner)
        hlsl_check_awaited(c, template_->name);
}

/* `template struct Box<int>;` only asks for what is made on demand anyway. */
static bool skip_explicit_instance(HlslChecker *c, HlslTemplate *template_)
{
    if (hlsl_is_next(c, CODE_LESS))
        return false;
    skip_rest(c, template_, false);
    return true;
}

/* template = "template" "<" (parameter ("," parameter)*)? ">" (struct ";" | using | function) */
void hlsl_parse_template(HlslChecker *c)
{
    HlslTemplate *template_ = SP_NEW(c->arena, HlslTemplate, 1);
    *template_ =
        (HlslTemplate){.position = hlsl_here(c), .when = c->now.set, .scope = c->now.scope};
    c->last_template_position = template_->position;
    if (c->options.version < HLSL_2021)
        hlsl_abandon(c, HLSL_FAULT_TYPE, template_->position,
                     "templates need \"hlsl_version\": 2021");
    hlsl_take(c);
    if (skip_explicit_instance(c, template_))
        return;
    parse_parameters(c, template_);
    template_->start_at = hlsl_here(c) - 1;
    HlslCode code = hlsl_peek(c)->code;
    if (code == CODE_TEMPLATE &&
        (!template_->parameters.count || c->now.scope->kind == SCOPE_TEMPLATE)) {
        hlsl_report(c, HLSL_FAULT_UNSUPPORTED, template_->position,
                    "this template must be defined inside its struct");
        skip_rest(c, template_, true);
        return;
    }
    if (code == CODE_STRUCT || code == CODE_CLASS || code == CODE_USING)
        parse_type_template(c, template_);
    else
        parse_function_template(c, template_);
}
