/* Declaring and defining functions and methods. */
#include "hlsl/checker.h"

#include "base/buf.h"

static void check_parameter(HlslChecker *c, HlslVariable *parameter)
{
    const HlslType *type = parameter->type;
    /* A struct need not be defined until the body is. */
    if (type->kind != TYPE_STRUCT && !hlsl_check_complete(c, type, parameter->position))
        parameter->type = &hlsl_error_type;
    else if (type->kind == TYPE_ARRAY && !type->length && !type->holds_object)
        parameter->type =
            hlsl_error(c, parameter->position, "the array '%s' needs a length", parameter->name)
                ->type;
    else if (parameter->qualifiers & QUALIFIER_STATIC)
        hlsl_error(c, parameter->position, "a parameter cannot be 'static'");
    else if (parameter->qualifiers & QUALIFIER_OUT &&
             parameter->qualifiers & (QUALIFIER_CONST | QUALIFIER_UNIFORM))
        hlsl_error(c, parameter->position, "an 'out' parameter cannot be 'const' or 'uniform'");
    if (!(parameter->qualifiers & QUALIFIER_OUT))
        parameter->qualifiers |= QUALIFIER_IN;
}

static void parse_default(HlslChecker *c, void *context)
{
    HlslVariable *parameter = context;
    HLSL_SET(c, parameter->initial, hlsl_parse_initialiser(c, parameter->type));
}

/* A template's default need not suit the instances whose calls give that argument. */
static void parse_instance_default(HlslChecker *c, HlslVariable *parameter)
{
    hlsl_try(c, parse_default, parameter);
    do
        hlsl_skip_item(c);
    while (hlsl_accept_greater(c));
}

/* parameter = attributes specifiers identifier? dimensions decorations ("=" initialiser)? */
static void parse_parameter(HlslChecker *c, void *context)
{
    HlslFunction *function = context;
    HlslSpecifiers specifiers = hlsl_parse_specifiers_after(c, hlsl_parse_attributes(c, NULL));
    if (specifiers.type->kind == TYPE_VOID && hlsl_is_next(c, CODE_CLOSE_PAREN))
        return;
    if (hlsl_is_next(c, CODE_AMPERSAND) || hlsl_is_next(c, CODE_STAR))
        hlsl_abandon(c, HLSL_FAULT_SYNTAX, hlsl_here(c),
                     "HLSL has no references or pointers; use 'inout'");
    bool has_name = hlsl_is_next(c, CODE_NAME);
    uint32_t position = has_name ? hlsl_here(c) : specifiers.position;
    SpAtom name = has_name ? hlsl_expect_name(c) : 0;
    const HlslType *type = hlsl_parse_dimensions(c, specifiers.type);
    HlslVariable *parameter =
        hlsl_new_variable(c, hlsl_text(c, name), type, STORAGE_PARAMETER, position);
    parameter->qualifiers = specifiers.qualifiers;
    parameter->attributes = specifiers.attributes;
    hlsl_parse_decorations(c, parameter);
    check_parameter(c, parameter);
    if (function->is_instance && hlsl_accept(c, CODE_ASSIGN))
        parse_instance_default(c, parameter);
    else if (hlsl_accept(c, CODE_ASSIGN))
        parse_default(c, parameter);
    HLSL_KEEP(c, function->parameters, parameter);
    if (name)
        hlsl_declare(
            c, function->scope, name,
            (HlslSymbol){.kind = SYMBOL_VARIABLE, .position = position, .variable = parameter});
}

static HlslFunction *new_function(HlslChecker *c, HlslSpecifiers specifiers, HlslName name)
{
    HlslFunction *function = SP_NEW(c->arena, HlslFunction, 1);
    HlslScope *home = name.scope ?: c->now.scope;
    if (name.scope && c->now.scope->kind == SCOPE_TEMPLATE) {
        HlslScope *outermost = home = c->now.scope;
        if (home->parent->kind == SCOPE_TEMPLATE)
            outermost = home->parent;
        outermost->parent = name.scope;
    }
    *function = (HlslFunction){
        .name = hlsl_text(c, name.name),
        .position = name.position,
        .number = c->program->function_count++,
        .when = c->now.set,
        .result = *hlsl_new_variable(c, "", specifiers.type, STORAGE_LOCAL, name.position),
        .scope = hlsl_new_scope(c, SCOPE_BLOCK, home),
    };
    function->is_in_namespace = home != c->global;
    function->result.qualifiers = specifiers.qualifiers;
    function->result.attributes = specifiers.attributes;
    for (const HlslScope *scope = home; scope->parent; scope = scope->parent)
        function->is_instance |= scope->kind == SCOPE_TEMPLATE;
    while (home->kind == SCOPE_TEMPLATE && home->parent)
        home = home->parent;
    function->owner = home->record;
    if (function->owner && !(specifiers.qualifiers & QUALIFIER_STATIC))
        function->self = hlsl_new_variable(c, "this", function->owner, STORAGE_THIS, name.position);
    return function;
}

/* signature = "(" (parameter ("," parameter)*)? ")" dimensions "const"? decorations */
HlslFunction *hlsl_parse_signature(HlslChecker *c, HlslSpecifiers specifiers, HlslName name)
{
    static const HlslListForm parameters = {CODE_CLOSE_PAREN, "a parameter", parse_parameter};
    HlslFunction *function = new_function(c, specifiers, name);
    HlslContext outer = c->now;
    hlsl_expect(c, CODE_OPEN_PAREN);
    c->now.scope = function->scope;
    c->now.function = function;
    c->now.block = NULL;
    hlsl_nest(c);
    hlsl_parse_items(c, &parameters, function);
    function->result.type = hlsl_parse_dimensions(c, function->result.type);
    if (function->result.type->kind == TYPE_ARRAY && !function->result.type->length)
        function->result.type =
            hlsl_error(c, name.position, "the array that '%s' returns needs a length",
                       function->name)
                ->type;
    function->is_const = hlsl_is_next(c, CODE_QUALIFIER) && hlsl_accept_word(c, "const");
    hlsl_parse_decorations(c, &function->result);
    outer.at = c->now.at;
    c->now = outer;
    return function;
}

/* Goes through the parameters of two functions in step. */
typedef struct {
    const HlslFunction *functions[2];
    size_t next[2];
    HlslVariable *parameters[2]; /* NULL past the last */
} Pair;

/* False at the end of either. The set is split only if it takes that to pair them. */
static bool next_pair(HlslChecker *c, Pair *pair)
{
    SpSet having[2];
    for (int side = 0; side < 2; side++) {
        const HlslVariables *all = &pair->functions[side]->parameters;
        for (having[side] = SP_NONE; !having[side] && pair->next[side] < all->count;) {
            pair->parameters[side] = all->items[pair->next[side]++];
            having[side] = sp_and(c->space, c->now.set, pair->parameters[side]->when);
        }
        pair->parameters[side] = having[side] ? pair->parameters[side] : NULL;
    }
    if (having[0] != having[1] || !c->options.is_for_lifting)
        for (int side = 0; side < 2; side++)
            hlsl_holds(c, having[side]);
    return having[0] && having[1];
}

bool hlsl_have_same_parameters(HlslChecker *c, const HlslFunction *a, const HlslFunction *b)
{
    Pair pair = {.functions = {a, b}};
    while (next_pair(c, &pair)) {
        const HlslVariable *x = pair.parameters[0], *y = pair.parameters[1];
        if (x->type == y->type && x->type->kind != TYPE_ERROR &&
            !((x->qualifiers ^ y->qualifiers) & QUALIFIER_OUT))
            continue;
        hlsl_holds(c, x->when);
        return false;
    }
    return pair.parameters[0] == pair.parameters[1] && a->is_const == b->is_const;
}

const char *hlsl_describe_function(HlslChecker *c, const HlslFunction *function)
{
    SpBuf text = {0};
    const char *comma = "";
    sp_buf_printf(&text, "%s %s(", HLSL_NAME(function->result.type), function->name);
    SP_EACH (item, function->parameters) {
        uint32_t qualifiers = (*item)->qualifiers;
        if (!sp_and(c->space, c->now.set, (*item)->when))
            continue;
        sp_buf_printf(&text, "%s%s%s", comma,
                      !(qualifiers & QUALIFIER_OUT) ? ""
                      : qualifiers & QUALIFIER_IN   ? "inout "
                                                    : "out ",
                      HLSL_NAME((*item)->type));
        comma = ", ";
    }
    sp_buf_putc(&text, ')');
    return sp_buf_finish(&text, c->arena);
}

static void check_ending(HlslChecker *c, const HlslFunction *function, size_t faults_before)
{
    const HlslType *result = function->result.type;
    if (result->kind == TYPE_VOID || result->kind == TYPE_ERROR)
        return;
    SpSet set = c->now.set;
    SpSet sound = set;
    for (size_t i = faults_before; i < c->program->faults.count; i++)
        if (c->program->faults.items[i].kind != HLSL_FAULT_WARNING)
            sound = sp_minus(c->space, sound, c->program->faults.items[i].when);
    c->now.set = hlsl_completes(c, function->body, sound);
    if (c->now.set)
        hlsl_error(c, c->now.at, "'%s' can reach its end without returning a value",
                   function->name);
    c->now.set = set;
}

void hlsl_check_body(HlslChecker *c, HlslFunction *function, uint32_t asked_at)
{
    SpSet unchecked =
        sp_minus(c->space, sp_and(c->space, c->now.set, function->when), function->checked);
    if (!function->body_at || !unchecked)
        return;
    if (!function->body) {
        HLSL_SET(c, function->body, hlsl_new_stmt(c, STMT_BLOCK, function->body_at + 1));
        function->body->when = function->when;
        HLSL_KEEP(c, c->program->functions, function);
    }
    HLSL_SET(c, function->checked, sp_or(c->space, function->checked, unchecked));
    HlslContext outer = c->now;
    HlslRequest request = {asked_at ? hlsl_describe_function(c, function) : NULL, asked_at,
                           outer.request};
    c->now = (HlslContext){.at = function->body_at,
                           .set = unchecked,
                           .scope = function->scope,
                           .function = function,
                           .nesting = outer.nesting,
                           .instance_depth = outer.instance_depth + !!asked_at,
                           .request = asked_at ? &request : outer.request,
                           .attempt = outer.attempt};
    if (c->now.instance_depth > HLSL_MAX_INSTANCE_DEPTH)
        hlsl_pass_limit(c, asked_at, "the nesting of templates", HLSL_MAX_INSTANCE_DEPTH);
    size_t faults = c->program->faults.count;
    if (function->result.type->kind != TYPE_VOID)
        hlsl_check_complete(c, function->result.type, function->position);
    SP_EACH (parameter, function->parameters)
        if (sp_and(c->space, unchecked, (*parameter)->when))
            hlsl_check_complete(c, (*parameter)->type, (*parameter)->position);
    hlsl_parse_block(c, function->body);
    check_ending(c, function, faults);
    function->body_end = c->now.at;
    c->now = outer;
}

static HlslFunction *find_declaration(HlslChecker *c, const HlslScope *scope, SpAtom name,
                                      const HlslFunction *function)
{
    for (const HlslSymbol *old = hlsl_symbols_in(c, scope, name); old; old = old->previous)
        if (old->kind == SYMBOL_FUNCTION && old->function->owner == function->owner &&
            sp_and(c->space, c->now.set, old->when) &&
            hlsl_have_same_parameters(c, old->function, function) && hlsl_holds(c, old->when))
            return old->function;
    return NULL;
}

static void check_operator(HlslChecker *c, const HlslFunction *function)
{
    static const char *const allowed[] = {"==", "!=", "<=", ">="};
    if (!sp_starts_with(function->name, "operator") || sp_is_identifier(function->name))
        return;
    const char *spelling = function->name + strlen("operator");
    bool assigns =
        sp_ends_with(spelling, "=") || !strcmp(spelling, "++") || !strcmp(spelling, "--");
    for (size_t i = 0; i < SP_COUNT_OF(allowed); i++)
        assigns &= strcmp(spelling, allowed[i]) != 0;
    if (assigns)
        hlsl_error(c, function->position, "HLSL does not let '%s' be overloaded", spelling);
}

static void take_later_defaults(HlslChecker *c, HlslFunction *first, const HlslFunction *later)
{
    for (Pair pair = {.functions = {first, later}}; next_pair(c, &pair);)
        if (!pair.parameters[0]->initial && pair.parameters[1]->initial)
            HLSL_SET(c, pair.parameters[0]->initial, pair.parameters[1]->initial);
}

bool hlsl_are_declared_alike(SpSpace *space, const HlslFunction *a, const HlslFunction *b)
{
    bool is_alike = a->parameters.count == b->parameters.count && a->is_const == b->is_const &&
                    hlsl_are_alike(&a->result, &b->result);
    for (size_t i = 0; is_alike && i < a->parameters.count; i++) {
        const HlslVariable *x = a->parameters.items[i], *y = b->parameters.items[i];
        is_alike = hlsl_are_alike(x, y) && !sp_minus(space, a->when, x->when) &&
                   !sp_minus(space, b->when, y->when);
    }
    return is_alike;
}

/* For lifting, a function that other permutations declare alike is one with several bodies, so that
 * a call does not split the set. A template between the two must not come to see the later one. */
static HlslFunction *join_declaration(HlslChecker *c, const HlslScope *scope, SpAtom name,
                                      const HlslFunction *function)
{
    for (HlslSymbol *old = hlsl_symbols_in(c, scope, name);
         old && old->position > c->last_template_position; old = old->previous) {
        if (old->kind != SYMBOL_FUNCTION)
            break;
        if (old->function->owner != function->owner ||
            sp_set_meets(c->space, old->when, c->now.set) ||
            !hlsl_are_declared_alike(c->space, old->function, function))
            continue;
        HLSL_SET(c, old->when, sp_or(c->space, old->when, c->now.set));
        SP_EACH (parameter, old->function->parameters)
            HLSL_SET(c, (*parameter)->when, sp_or(c->space, (*parameter)->when, c->now.set));
        return old->function;
    }
    return NULL;
}

/* Gives the first declaration, which calls refer to. */
static HlslFunction *declare_function(HlslChecker *c, HlslFunction *function, HlslName name)
{
    HlslScope *scope = name.scope ?: c->now.scope;
    HlslFunction *first = find_declaration(c, scope, name.name, function);
    if (!first && c->options.is_for_lifting && !name.scope && !function->is_instance)
        first = join_declaration(c, scope, name.name, function);
    if (!first) {
        if (name.scope)
            hlsl_error(c, name.position, "no '%s' was declared there",
                       hlsl_describe_function(c, function));
        check_operator(c, function);
        hlsl_declare(
            c, scope, name.name,
            (HlslSymbol){.kind = SYMBOL_FUNCTION, .position = name.position, .function = function});
        return function;
    }
    if (first->result.type != function->result.type && function->result.type->kind != TYPE_ERROR) {
        hlsl_error(c, name.position, "'%s' differs from an earlier declaration only in its result",
                   function->name);
        hlsl_note(c, first->position, "that is '%s'", hlsl_describe_function(c, first));
    }
    take_later_defaults(c, first, function);
    function->self = first->self;
    if (!function->result.attributes)
        function->result.attributes = first->result.attributes;
    return first;
}

bool hlsl_parse_function(HlslChecker *c, HlslSpecifiers specifiers, HlslName name)
{
    HlslScope *written_in = c->now.scope;
    /* One that is declared inside another belongs to the namespace. */
    if (written_in->kind == SCOPE_BLOCK)
        c->now.scope = hlsl_namespace_of(written_in);
    HlslFunction *function = hlsl_parse_signature(c, specifiers, name);
    HlslFunction *first = declare_function(c, function, name);
    c->now.scope = written_in;
    if (!hlsl_is_next(c, CODE_OPEN_BRACE))
        return false;
    if (written_in->kind == SCOPE_BLOCK)
        hlsl_abandon(c, HLSL_FAULT_SYNTAX, name.position,
                     "a function cannot be defined inside another");
    if (written_in == c->global && c->options.entry && !strcmp(function->name, c->options.entry))
        SP_EACH (parameter, function->parameters)
            hlsl_bind_uniform_parameter(c, *parameter);
    if (hlsl_holds(c, first->defined)) {
        hlsl_report(c, HLSL_FAULT_NAME, name.position, "'%s' is already defined",
                    hlsl_describe_function(c, function));
        hlsl_note(c, first->definition->position, "the first definition is here");
    }
    function->body_at = hlsl_here(c) - 1;
    function->other_definition = first->definition;
    function->definition = function;
    HLSL_SET(c, first->defined, sp_or(c->space, first->defined, c->now.set));
    HLSL_SET(c, first->definition, function);
    if (c->now.scope->kind == SCOPE_NAMESPACE) {
        hlsl_check_body(c, function, 0);
        c->now.at = function->body_end;
        return true;
    }
    hlsl_skip_brackets(c);
    if (!function->is_instance)
        HLSL_KEEP(c, c->unread_methods, function);
    return true;
}
