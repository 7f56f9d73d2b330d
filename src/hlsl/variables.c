/* Where a variable lives follows from its scope, its qualifiers and its attributes. */
#include "hlsl/checker.h"

HlslVariable *hlsl_new_variable(HlslChecker *c, const char *name, const HlslType *type,
                                HlslStorage storage, uint32_t position)
{
    HlslVariable *variable = SP_NEW(c->arena, HlslVariable, 1);
    *variable = (HlslVariable){.name = name,
                               .type = type,
                               .storage = storage,
                               .position = position,
                               .number = c->program->variable_count++,
                               .when = c->now.set};
    return variable;
}

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

bool hlsl_are_alike(const HlslVariable *a, const HlslVariable *b)
{
    const HlslAttribute *x = a->attributes, *y = b->attributes;
    for (; x && y; x = x->next, y = y->next)
        if (strcmp(x->name, y->name) != 0 || x->count != y->count ||
            memcmp(x->numbers, y->numbers, sizeof x->numbers) != 0 ||
            !is_same_text(x->text, y->text))
            return false;
    return x == y && a->type == b->type && a->storage == b->storage &&
           a->qualifiers == b->qualifiers && is_same_text(a->semantic, b->semantic) &&
           a->register_.letter == b->register_.letter &&
           a->register_.number == b->register_.number && a->register_.space == b->register_.space &&
           a->register_.is_given == b->register_.is_given && !a->bit_width && !b->bit_width &&
           a->has_offset == b->has_offset && a->offset == b->offset && !a->initial && !b->initial;
}

bool hlsl_check_complete(HlslChecker *c, const HlslType *type, uint32_t position)
{
    if (type == &hlsl_auto)
        return !hlsl_error(c, position, "only a variable with an initial value can be 'auto'");
    if (type->kind == TYPE_VOID)
        return !hlsl_error(c, position, "no value can have the type 'void'");
    if (type->kind == TYPE_STRUCT && !hlsl_holds(c, type->record->complete))
        return !hlsl_error(c, position, "'%s' is not defined yet", HLSL_NAME(type));
    return type->kind != TYPE_ERROR;
}

HlslVariable *hlsl_new_block(HlslChecker *c, const char *name, HlslObjectKind kind,
                             uint32_t position)
{
    HlslType *content = hlsl_new_record(c, TYPE_STRUCT, name, position);
    content->record->complete = SP_ALL;
    HlslVariable *block =
        hlsl_new_variable(c, name, hlsl_object_of(c, kind, content), STORAGE_RESOURCE, position);
    block->is_block = true;
    return block;
}

void hlsl_check_register(HlslChecker *c, const HlslVariable *variable)
{
    const HlslType *type = hlsl_innermost(variable->type);
    char letter = variable->register_.letter;
    if (letter && type->kind == TYPE_OBJECT && letter != hlsl_register_letter(type->object))
        hlsl_report(c, HLSL_FAULT_WARNING, variable->position,
                    "'%s' is in a '%c' register, but Direct3D wants it in a '%c' one",
                    variable->name, letter, hlsl_register_letter(type->object));
}

static HlslStorage storage_of(const HlslChecker *c, HlslSpecifiers specifiers)
{
    if (specifiers.qualifiers & QUALIFIER_GROUPSHARED)
        return STORAGE_GROUPSHARED;
    if (hlsl_attribute(specifiers.attributes, "vk::constant_id"))
        return STORAGE_SPECIALISATION;
    if (specifiers.qualifiers & QUALIFIER_STATIC || specifiers.type->kind == TYPE_STRING ||
        c->now.scope->kind == SCOPE_TEMPLATE)
        return STORAGE_STATIC;
    if (c->now.scope->kind == SCOPE_RECORD)
        return STORAGE_FIELD;
    return c->now.scope->kind == SCOPE_BLOCK ? STORAGE_LOCAL : STORAGE_RESOURCE;
}

static bool is_own_buffer(const HlslVariable *variable)
{
    return hlsl_attribute(variable->attributes, "vk::push_constant") ||
           hlsl_attribute(variable->attributes, "vk::shader_record_ext") ||
           hlsl_attribute(variable->attributes, "vk::shader_record_nv");
}

static void declare_uniform(HlslChecker *c, HlslVariable *variable, HlslSymbol *symbol)
{
    if (hlsl_attribute(variable->attributes, "vk::binding"))
        hlsl_error(c, variable->position,
                   "'%s' is a uniform, and only a resource or a cbuffer has a binding",
                   variable->name);
    if (!c->now.block && variable->register_.letter == 'c') {
        variable->has_offset = true;
        variable->offset = variable->register_.number * 16;
    } else {
        variable->register_.letter = 0;
    }
    symbol->kind = SYMBOL_FIELD;
    symbol->block = c->now.block ?: c->loose_uniforms;
    if (!symbol->block->position)
        symbol->block->position = variable->position;
    variable->storage = STORAGE_FIELD;
    symbol->variable = hlsl_add_field(c, symbol->block->type->element, variable);
}

void hlsl_bind_uniform_parameter(HlslChecker *c, HlslVariable *parameter)
{
    if (!(parameter->qualifiers & QUALIFIER_UNIFORM) || parameter->type->holds_object ||
        !hlsl_holds(c, parameter->when))
        return;
    HlslVariable *field =
        hlsl_new_variable(c, parameter->name, parameter->type, STORAGE_FIELD, parameter->position);
    field->qualifiers = hlsl_with_packing(c, parameter->type, parameter->qualifiers);
    field = hlsl_add_field(c, c->loose_uniforms->type->element, field);
    parameter->initial = hlsl_field(c, hlsl_variable(c, c->loose_uniforms, parameter->position),
                                    field, parameter->position);
}

/* A module can have one resource of a name, whichever #if declared it. */
static bool join_resource(HlslChecker *c, HlslSymbol *symbol)
{
    for (HlslSymbol *old = symbol->previous; c->options.is_for_lifting && old;
         old = old->previous) {
        if (old->kind != SYMBOL_VARIABLE || !hlsl_are_alike(old->variable, symbol->variable) ||
            sp_set_meets(c->space, old->when, symbol->when) || !old->when)
            continue;
        HLSL_SET(c, old->when, sp_or(c->space, old->when, symbol->when));
        HLSL_SET(c, old->variable->when, old->when);
        symbol->when = SP_NONE;
        return true;
    }
    return false;
}

static void declare_resource(HlslChecker *c, HlslSymbol *symbol)
{
    HlslVariable *variable = symbol->variable;
    if (is_own_buffer(variable) && variable->type->kind == TYPE_STRUCT &&
        !variable->type->holds_object)
        variable->type = hlsl_object_of(c, OBJECT_CONSTANT_BUFFER, variable->type);
    else if (is_own_buffer(variable) && !hlsl_is_object(variable->type, OBJECT_CONSTANT_BUFFER))
        hlsl_error(c, variable->position,
                   "push constants and shader records must be one struct of numbers");
    else
        hlsl_check_register(c, variable);
    if (!join_resource(c, symbol))
        HLSL_KEEP(c, c->program->globals, variable);
}

static HlslStmt *expression_statement(HlslChecker *c, HlslExpr *expr)
{
    HlslStmt *stmt = hlsl_new_stmt(c, STMT_EXPRESSION, expr->position);
    stmt->expr = expr;
    return stmt;
}

/* A static local is a global. Unless its value is a constant, it gets that on the first visit. */
static void initialise_once(HlslChecker *c, HlslVariable *variable, HlslStmts *statements)
{
    uint32_t position = variable->position;
    const HlslType *boolean = hlsl_scalar(HLSL_BOOL);
    HlslVariable *done = hlsl_new_variable(c, "", boolean, STORAGE_STATIC, position);
    HLSL_KEEP(c, c->program->globals, done);
    HlslExpr *set = HLSL_NODE(EXPR_ASSIGN, variable->type, position,
                              hlsl_variable(c, variable, position), variable->initial);
    HlslExpr *mark = HLSL_NODE(EXPR_ASSIGN, boolean, position, hlsl_variable(c, done, position),
                               hlsl_constant(c, boolean, (HlslValue){.u = 1}, position));
    HlslStmt *test = hlsl_new_stmt(c, STMT_IF, position);
    test->expr = hlsl_unary(c, CODE_NOT, hlsl_variable(c, done, position), position);
    test->body = expression_statement(c, HLSL_NODE(EXPR_SEQUENCE, boolean, position, set, mark));
    variable->initial = NULL;
    HLSL_KEEP(c, *statements, test);
}

static void check_specialisation(HlslChecker *c, const HlslVariable *variable)
{
    if (variable->type->kind != TYPE_SCALAR || c->now.scope->kind != SCOPE_NAMESPACE ||
        variable->qualifiers & QUALIFIER_STATIC)
        hlsl_error(c, variable->position,
                   "a specialisation constant must be a global scalar that is not static");
    else if (!variable->initial || !variable->value)
        hlsl_error(c, variable->position,
                   "a specialisation constant needs a constant as its default");
}

static void parse_initial_value(HlslChecker *c, HlslVariable *variable)
{
    uint32_t position = hlsl_here(c);
    bool is_sampler = hlsl_is_object(variable->type, OBJECT_SAMPLER) ||
                      hlsl_is_object(variable->type, OBJECT_COMPARISON_SAMPLER);
    bool is_uniform = variable->storage == STORAGE_RESOURCE;
    bool has_equals = hlsl_accept(c, CODE_ASSIGN);
    if (is_sampler && is_uniform && (!has_equals || hlsl_accept_word(c, "sampler_state"))) {
        hlsl_report(c, HLSL_FAULT_WARNING, position,
                    "a sampler's state is ignored; the application sets it");
        hlsl_skip_brackets(c);
        return;
    }
    if (!has_equals)
        hlsl_expected(c, "'='");
    HlslExpr *value = variable->type == &hlsl_auto ? hlsl_concrete(hlsl_parse_assignment(c))
                                                   : hlsl_parse_initialiser(c, variable->type);
    if (variable->type == &hlsl_auto)
        variable->type =
            hlsl_check_complete(c, value->type, position) ? value->type : &hlsl_error_type;
    if (variable->type->kind == TYPE_ARRAY && !variable->type->length)
        variable->type = value->type;
    if (variable->storage == STORAGE_FIELD)
        hlsl_error(c, position, "a field cannot have an initial value");
    else if (is_uniform || variable->storage == STORAGE_GROUPSHARED)
        hlsl_report(c, HLSL_FAULT_WARNING, position,
                    "the initial value of '%s' is ignored, since it is %s", variable->name,
                    is_uniform ? "a uniform; make it 'static' to keep the value" : "groupshared");
    else
        variable->initial = value;
}

static void check_variable(HlslChecker *c, HlslVariable *variable)
{
    enum { FOR_PARAMETERS = QUALIFIER_IN | QUALIFIER_OUT };
    const HlslType *type = variable->type;
    bool is_local = c->now.scope->kind == SCOPE_BLOCK;
    if (type->kind == TYPE_ARRAY && !type->length &&
        !(type->holds_object && variable->storage == STORAGE_RESOURCE))
        variable->type =
            hlsl_error(c, variable->position, "the array '%s' needs a length", variable->name)
                ->type;
    else if (variable->qualifiers & FOR_PARAMETERS)
        hlsl_error(c, variable->position, "only a parameter can be 'in' or 'out'");
    else if (variable->storage == STORAGE_GROUPSHARED &&
             (c->now.scope->kind != SCOPE_NAMESPACE || type->holds_object) &&
             !(variable->qualifiers & QUALIFIER_STATIC))
        hlsl_error(c, variable->position, "only a global that holds numbers can be 'groupshared'");
    else if (is_local && variable->qualifiers & (QUALIFIER_UNIFORM | QUALIFIER_EXTERN))
        hlsl_error(c, variable->position, "a local variable cannot be 'uniform' or 'extern'");
    else if (variable->storage != STORAGE_RESOURCE &&
             (is_own_buffer(variable) || hlsl_attribute(variable->attributes, "vk::binding")))
        hlsl_error(c, variable->position, "'%s' is no resource, so it cannot be bound",
                   variable->name);
    else if (is_own_buffer(variable) && hlsl_attribute(variable->attributes, "vk::binding"))
        hlsl_error(c, variable->position, "push constants and shader records have no binding");
    else if (variable->storage == STORAGE_SPECIALISATION && type->kind != TYPE_ERROR)
        check_specialisation(c, variable);
}

/* `static const float Light::scale = 2;` */
static void define_member(HlslChecker *c, HlslVariable *written, HlslName name)
{
    const HlslSymbol *symbol = hlsl_find_in(c, name.scope, name.name);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE) {
        hlsl_abandon(c, HLSL_FAULT_NAME, name.position, "'%s' is declared as no static member",
                     written->name);
    }
    HlslVariable *variable = symbol->variable;
    HlslScope *outer = c->now.scope;
    c->now.scope = name.scope;
    if (hlsl_accept(c, CODE_ASSIGN)) {
        HLSL_SET(c, variable->initial, hlsl_parse_initialiser(c, variable->type));
        HLSL_SET(c, variable->has_partial_definition, variable->when != c->now.set);
        /* Its value may need what was declared since. */
        HLSL_KEEP(c, c->program->globals, variable);
    }
    c->now.scope = outer;
}

/* To find out for a struct whose members vary would split the set on each. */
static bool may_be_constant(HlslChecker *c, HlslVariable *variable)
{
    SpSet some = c->now.set;
    return variable->qualifiers & QUALIFIER_CONST && variable->initial &&
           (hlsl_members_vary(c->space, variable->type, some) ||
            hlsl_probe(c, variable->initial, &some));
}

/* Where #if gives a local several declarations, each use would be read once for each, and a chain
 * of such locals would multiply. So the later ones become assignments to the first. */
static bool join_namesake(HlslChecker *c, HlslSymbol *symbol, HlslStmts *statements)
{
    HlslVariable *variable = symbol->variable;
    for (HlslSymbol *old = symbol->previous; old; old = old->previous) {
        HlslVariable *first = old->variable;
        if (!old->can_be_joined || !old->when || first->type != variable->type ||
            first->qualifiers != variable->qualifiers || sp_and(c->space, old->when, symbol->when))
            continue;
        HLSL_SET(c, old->when, sp_or(c->space, old->when, symbol->when));
        HLSL_SET(c, first->when, old->when);
        symbol->when = SP_NONE;
        if (variable->initial)
            HLSL_KEEP(
                c, *statements,
                expression_statement(c, HLSL_NODE(EXPR_ASSIGN, first->type, variable->position,
                                                  hlsl_variable(c, first, variable->position),
                                                  variable->initial)));
        return true;
    }
    return false;
}

static void place_local(HlslChecker *c, HlslSymbol *symbol, HlslStmts *statements)
{
    HlslVariable *variable = symbol->variable;
    symbol->can_be_joined = c->space && !symbol->is_counter && !variable->type->holds_object &&
                            !may_be_constant(c, variable);
    if (symbol->can_be_joined && join_namesake(c, symbol, statements))
        return;
    HlslStmt *stmt = hlsl_new_stmt(c, STMT_DECLARE, variable->position);
    stmt->variable = variable;
    HLSL_KEEP(c, *statements, stmt);
}

/* Whether it is a constant in each permutation, without a look at any. */
static bool is_made_of_constants(const HlslExpr *expr)
{
    const HlslVariable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
    if (variable)
        return variable->is_made_of_constants;
    for (uint32_t i = 0; i < expr->count; i++)
        if (expr->operands[i] && !is_made_of_constants(expr->operands[i]))
            return false;
    return expr->kind != EXPR_CALL && expr->kind != EXPR_VARYING_CALL &&
           expr->kind != EXPR_INTRINSIC && !expr->type->holds_object;
}

static bool names_a_local(const HlslExpr *expr)
{
    for (uint32_t i = 0; i < expr->count; i++)
        if (expr->operands[i] && names_a_local(expr->operands[i]))
            return true;
    return expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_LOCAL;
}

/* A constant value is given before any function runs, so it must not come from a local. */
static void place_static(HlslChecker *c, HlslVariable *variable, HlslStmts *statements)
{
    const HlslExpr *initial = variable->initial;
    bool is_fixed = c->options.is_for_lifting && initial && is_made_of_constants(initial);
    variable->is_made_of_constants = is_fixed && variable->qualifiers & QUALIFIER_CONST;
    if (initial && !is_fixed && (statements || names_a_local(initial))) {
        const HlslValue *value = hlsl_evaluate(c, initial);
        if (value && names_a_local(initial))
            variable->initial = hlsl_spell_out(c, variable->type, value, variable->position);
        else if (!value && statements)
            initialise_once(c, variable, statements);
    }
    HLSL_KEEP(c, c->program->globals, variable);
}

static void place_variable(HlslChecker *c, HlslVariable *variable, HlslSymbol *symbol,
                           HlslStmts *statements)
{
    if (variable->storage == STORAGE_LOCAL) {
        place_local(c, symbol, statements);
    } else if (variable->storage != STORAGE_RESOURCE) {
        place_static(c, variable, statements);
    } else if (variable->type->holds_object || is_own_buffer(variable)) {
        declare_resource(c, symbol);
    } else {
        declare_uniform(c, variable, symbol);
    }
}

/* variable = declared-name dimensions attributes decorations ("=" initialiser)? */
void hlsl_parse_variable(HlslChecker *c, HlslSpecifiers specifiers, HlslName name,
                         HlslStmts *statements)
{
    const HlslType *type = hlsl_parse_dimensions(c, specifiers.type);
    bool is_deduced = type == &hlsl_auto && hlsl_is_next(c, CODE_ASSIGN) && !name.scope;
    HlslVariable *variable = hlsl_new_variable(
        c, hlsl_text(c, name.name),
        is_deduced || hlsl_check_complete(c, type, name.position) ? type : &hlsl_error_type,
        storage_of(c, specifiers), name.position);
    variable->qualifiers = hlsl_with_packing(c, type, specifiers.qualifiers);
    variable->attributes = hlsl_parse_attributes(c, specifiers.attributes);
    hlsl_parse_decorations(c, variable);
    if (name.scope) {
        define_member(c, variable, name);
        return;
    }
    HlslSymbol *symbol = variable->storage == STORAGE_FIELD
                             ? NULL
                             : hlsl_declare(c, c->now.scope, name.name,
                                            (HlslSymbol){.kind = SYMBOL_VARIABLE,
                                                         .position = name.position,
                                                         .variable = variable,
                                                         .is_counter = c->now.declares_counters});
    if (hlsl_is_next(c, CODE_ASSIGN) || hlsl_is_next(c, CODE_OPEN_BRACE))
        parse_initial_value(c, variable);
    if (variable->storage == STORAGE_SPECIALISATION && variable->initial)
        variable->value = hlsl_evaluate(c, variable->initial);
    check_variable(c, variable);
    if (symbol)
        place_variable(c, variable, symbol, statements);
    else
        hlsl_add_field(c, c->now.scope->record, variable);
}
