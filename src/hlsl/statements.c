#include "hlsl/checker.h"

static void parse_statement(HlslChecker *c, void *list);

HlslStmt *hlsl_new_stmt(HlslChecker *c, HlslStmtKind kind, uint32_t position)
{
    HlslStmt *stmt = SP_NEW(c->arena, HlslStmt, 1);
    *stmt = (HlslStmt){.kind = kind, .position = position, .when = c->now.set};
    return stmt;
}

/* block = "{" statement* "}" */
void hlsl_parse_block(HlslChecker *c, HlslStmt *block)
{
    hlsl_expect(c, CODE_OPEN_BRACE);
    hlsl_nest(c);
    hlsl_parse_list(c, CODE_CLOSE_BRACE, parse_statement, block);
    c->now.nesting--;
}

HlslStmt *hlsl_parse_inner(HlslChecker *c)
{
    HlslStmt *block = hlsl_new_stmt(c, STMT_BLOCK, hlsl_here(c));
    HlslScope *outer = c->now.scope;
    c->now.scope = hlsl_new_scope(c, SCOPE_BLOCK, outer);
    if (hlsl_is_next(c, CODE_OPEN_BRACE)) {
        hlsl_parse_block(c, block);
    } else {
        hlsl_nest(c);
        parse_statement(c, block);
        c->now.nesting--;
    }
    c->now.scope = outer;
    return block;
}

static bool try_declaration(HlslChecker *c, HlslSpecifiers *specifiers)
{
    HlslContext start = c->now;
    *specifiers = hlsl_try_specifiers(c);
    if (specifiers->type && !hlsl_is_next(c, CODE_OPEN_PAREN))
        return true;
    c->now = start;
    return false;
}

/* test = "(" (specifiers variable | expression) ")"      A declaration goes into `block`. */
static HlslExpr *parse_test(HlslChecker *c, HlslStmt *block)
{
    HlslSpecifiers specifiers;
    HlslExpr *test;
    hlsl_expect(c, CODE_OPEN_PAREN);
    if (try_declaration(c, &specifiers)) {
        HlslName name = {.position = hlsl_here(c)};
        name.name = hlsl_expect_name(c);
        if (!hlsl_is_next(c, CODE_ASSIGN))
            hlsl_expected(c, "'='");
        hlsl_parse_variable(c, specifiers, name, &block->statements);
        test =
            hlsl_variable(c, hlsl_symbols_in(c, c->now.scope, name.name)->variable, name.position);
    } else {
        test = hlsl_parse_expression(c);
    }
    hlsl_expect(c, CODE_CLOSE_PAREN);
    return test;
}

static int else_level(const HlslChecker *c, HlslCode code)
{
    (void)c;
    return code == CODE_ELSE;
}

/* if = "if" test statement ("else" statement)? */
static void parse_if(HlslChecker *c, HlslStmt *stmt, HlslStmt *block)
{
    stmt->expr = hlsl_condition(c, parse_test(c, block));
    stmt->body = hlsl_parse_inner(c);
    if (c->options.is_for_lifting && hlsl_highest_level(c, else_level))
        stmt->otherwise = hlsl_parse_ladder(c, true);
    else if (hlsl_accept(c, CODE_ELSE))
        stmt->otherwise = hlsl_parse_inner(c);
}

static HlslStmt *parse_loop_body(HlslChecker *c)
{
    bool was_in_loop = c->now.is_in_loop;
    c->now.is_in_loop = true;
    HlslStmt *body = hlsl_parse_inner(c);
    c->now.is_in_loop = was_in_loop;
    return body;
}

/* while = "while" test statement */
static void parse_while(HlslChecker *c, HlslStmt *loop)
{
    HlslStmt *round = hlsl_new_stmt(c, STMT_BLOCK, loop->position);
    loop->expr = hlsl_condition(c, parse_test(c, round));
    loop->body = parse_loop_body(c);
    if (!round->statements.count)
        return;
    /* The variable is declared anew in each round. */
    HlslStmt *test = hlsl_new_stmt(c, STMT_IF, loop->position);
    *test = (HlslStmt){.kind = STMT_IF,
                       .position = loop->position,
                       .when = loop->when,
                       .expr = loop->expr,
                       .body = loop->body,
                       .otherwise = hlsl_new_stmt(c, STMT_BREAK, loop->position)};
    HLSL_PUSH(c, round->statements, test);
    loop->expr = NULL;
    loop->body = round;
}

/* do = "do" statement "while" "(" expression ")" ";" */
static void parse_do(HlslChecker *c, HlslStmt *loop)
{
    loop->tests_last = true;
    loop->body = parse_loop_body(c);
    hlsl_expect(c, CODE_WHILE);
    hlsl_expect(c, CODE_OPEN_PAREN);
    loop->expr = hlsl_condition(c, hlsl_parse_expression(c));
    hlsl_expect(c, CODE_CLOSE_PAREN);
    hlsl_expect(c, CODE_SEMICOLON);
}

/* simple = alias | specifiers declarators | expression? ";" */
static void parse_simple(HlslChecker *c, HlslStmt *block)
{
    HlslSpecifiers specifiers;
    if (hlsl_accept(c, CODE_SEMICOLON) || hlsl_parse_alias(c))
        return;
    if (try_declaration(c, &specifiers)) {
        hlsl_parse_declarators(c, specifiers, &block->statements);
        return;
    }
    HlslStmt *stmt = hlsl_new_stmt(c, STMT_EXPRESSION, hlsl_here(c));
    stmt->expr = hlsl_concrete(hlsl_parse_expression(c));
    hlsl_expect(c, CODE_SEMICOLON);
    HLSL_KEEP(c, block->statements, stmt);
}

/* for = "for" "(" simple expression? ";" expression? ")" statement */
static void parse_for(HlslChecker *c, HlslStmt *loop, HlslStmt *block)
{
    hlsl_expect(c, CODE_OPEN_PAREN);
    c->now.declares_counters = c->options.version < HLSL_2021 && !c->options.scopes_counters;
    if (c->now.declares_counters)
        c->now.scope = c->now.scope->parent;
    parse_simple(c, block);
    c->now.declares_counters = false;
    if (!hlsl_is_next(c, CODE_SEMICOLON))
        loop->expr = hlsl_condition(c, hlsl_parse_expression(c));
    hlsl_expect(c, CODE_SEMICOLON);
    if (!hlsl_is_next(c, CODE_CLOSE_PAREN))
        loop->step = hlsl_concrete(hlsl_parse_expression(c));
    hlsl_expect(c, CODE_CLOSE_PAREN);
    loop->body = parse_loop_body(c);
}

static bool has_label(const HlslStmt *block)
{
    SP_EACH (stmt, block->statements)
        if ((*stmt)->kind == STMT_CASE || ((*stmt)->kind == STMT_BLOCK && has_label(*stmt)))
            return true;
    return false;
}

/* Names are resolved, so braces around a label no longer matter. */
static void lift_labels(HlslChecker *c, const HlslStmt *block, HlslStmts *flat)
{
    SP_EACH (stmt, block->statements) {
        if ((*stmt)->kind == STMT_BLOCK && has_label(*stmt))
            lift_labels(c, *stmt, flat);
        else
            HLSL_PUSH(c, *flat, *stmt);
    }
}

static void check_labels(HlslChecker *c, HlslStmt *stmt)
{
    SpSet set = c->now.set;
    SP_EACH (item, stmt->statements) {
        HlslStmt *label = *item;
        if (label->kind != STMT_CASE || (label->expr && hlsl_is_poison(label->expr)))
            continue;
        if (label->expr)
            label->expr = hlsl_constant(
                c, stmt->expr->type,
                hlsl_convert_value(label->expr->value, HLSL_INT64, stmt->expr->type->scalar),
                label->position);
        void **seen = hlsl_list_at(
            c, sp_key((uintptr_t)stmt + !label->expr, label->expr ? label->expr->value.u : 0));
        for (const HlslStmt *twin = *seen; twin; twin = twin->otherwise) {
            c->now.set = sp_and(c->space, twin->when, label->when);
            if (c->now.set) {
                hlsl_error(c, label->position, "the switch already has this label");
                hlsl_note(c, twin->position, "it is here");
                break;
            }
        }
        c->now.set = set;
        label->otherwise = *seen;
        *seen = label;
    }
    SP_EACH (item, stmt->statements)
        if ((*item)->kind == STMT_CASE)
            (*item)->otherwise = NULL;
}

/* switch = "switch" test statement */
static void parse_switch(HlslChecker *c, HlslStmt *stmt, HlslStmt *block)
{
    HlslExpr *value = hlsl_concrete(parse_test(c, block));
    const HlslType *type = value->type;
    if (hlsl_is_numeric(type) && hlsl_lanes(type) == 1) {
        bool is_wide = hlsl_is_integer(type->scalar) && hlsl_scalars[type->scalar].width >= 32;
        stmt->expr =
            hlsl_cast(c, value, hlsl_scalar(is_wide ? type->scalar : HLSL_INT), value->position);
    } else {
        stmt->expr = hlsl_is_poison(value)
                         ? value
                         : hlsl_error(c, value->position, "a switch needs an integer, not '%s'",
                                      HLSL_NAME(type));
    }
    HlslContext outer = c->now;
    c->now.is_in_switch = c->now.allows_labels = true;
    lift_labels(c, hlsl_parse_inner(c), &stmt->statements);
    outer.at = c->now.at;
    c->now = outer;
    if (!hlsl_is_poison(stmt->expr))
        check_labels(c, stmt);
}

/* label = ("case" conditional | "default") ":" */
static void parse_label(HlslChecker *c, HlslStmt *label, HlslCode code)
{
    HlslValue value = {0};
    if (code == CODE_CASE)
        label->expr = hlsl_integer(c, hlsl_parse_conditional(c), "a case", &value.i)
                          ? hlsl_constant(c, hlsl_scalar(HLSL_INT64), value, label->position)
                          : hlsl_poison(c, label->position);
    hlsl_expect(c, CODE_COLON);
    if (!c->now.is_in_switch)
        hlsl_error(c, label->position, "'%s' is not inside a switch", hlsl_spelling(code));
    else if (!c->now.allows_labels)
        hlsl_report(c, HLSL_FAULT_UNSUPPORTED, label->position,
                    "a switch cannot jump into an 'if' or a loop");
}

/* return = "return" initialiser? ";" */
static void parse_return(HlslChecker *c, HlslStmt *stmt)
{
    const HlslFunction *function = c->now.function;
    const HlslType *result = function->result.type;
    if (hlsl_is_next(c, CODE_SEMICOLON)) {
        if (result->kind != TYPE_VOID && result->kind != TYPE_ERROR)
            hlsl_error(c, stmt->position, "'%s' must return a '%s'", function->name,
                       HLSL_NAME(result));
        return;
    }
    HlslExpr *value = hlsl_is_next(c, CODE_OPEN_BRACE) ? hlsl_parse_initialiser(c, result)
                                                       : hlsl_parse_expression(c);
    if (result->kind == TYPE_VOID && value->type->kind != TYPE_VOID && !hlsl_is_poison(value))
        hlsl_error(c, stmt->position, "'%s' is void, and cannot return a value", function->name);
    else
        stmt->expr = hlsl_convert(c, value, result);
}

/* jump = ("break" | "continue" | "discard" | return) ";" */
static void parse_jump(HlslChecker *c, HlslStmt *stmt)
{
    if (stmt->kind == STMT_RETURN)
        parse_return(c, stmt);
    else if (stmt->kind == STMT_CONTINUE && !c->now.is_in_loop)
        hlsl_error(c, stmt->position, "'continue' is not inside a loop");
    else if (stmt->kind == STMT_BREAK && !c->now.is_in_loop && !c->now.is_in_switch)
        hlsl_error(c, stmt->position, "'break' is not inside a loop or a switch");
    hlsl_expect(c, CODE_SEMICOLON);
}

static HlslHint hint_of(const HlslAttribute *attributes)
{
    static const char *const names[] = {[HINT_UNROLL] = "unroll",
                                        [HINT_LOOP] = "loop",
                                        [HINT_FLATTEN] = "flatten",
                                        [HINT_BRANCH] = "branch"};
    for (HlslHint hint = HINT_UNROLL; hint <= HINT_BRANCH; hint++)
        if (hlsl_attribute(attributes, names[hint]))
            return hint;
    return HINT_NONE;
}

HlslStmt *hlsl_try_rung(HlslChecker *c)
{
    HlslContext start = c->now;
    HlslSpecifiers specifiers;
    HlslHint hint = hint_of(hlsl_parse_attributes(c, NULL));
    HlslStmt *rung = hlsl_new_stmt(c, STMT_IF, hlsl_here(c));
    if (!hlsl_accept(c, CODE_IF) || !hlsl_accept(c, CODE_OPEN_PAREN) ||
        try_declaration(c, &specifiers)) {
        c->now = start;
        return NULL;
    }
    c->now.allows_labels = false;
    rung->hint = hint;
    rung->expr = hlsl_condition(c, hlsl_parse_expression(c));
    hlsl_expect(c, CODE_CLOSE_PAREN);
    rung->body = hlsl_parse_inner(c);
    return rung;
}

static void parse_control(HlslChecker *c, HlslStmt *stmt, HlslCode code, HlslStmt *block)
{
    HlslContext outer = c->now;
    c->now.scope = hlsl_new_scope(c, SCOPE_BLOCK, outer.scope);
    c->now.allows_labels = false;
    if (code == CODE_IF)
        parse_if(c, stmt, block);
    else if (code == CODE_FOR)
        parse_for(c, stmt, block);
    else if (code == CODE_WHILE)
        parse_while(c, stmt);
    else if (code == CODE_DO)
        parse_do(c, stmt);
    else
        parse_switch(c, stmt, block);
    outer.at = c->now.at;
    c->now = outer;
}

/* statement = attributes (block | if | for | while | do | switch | label | jump | simple) */
static void parse_statement(HlslChecker *c, void *list)
{
    static const HlslStmtKind kinds[CODE_QUALIFIER + 1] = {
        [CODE_IF] = STMT_IF,         [CODE_FOR] = STMT_LOOP,       [CODE_WHILE] = STMT_LOOP,
        [CODE_DO] = STMT_LOOP,       [CODE_SWITCH] = STMT_SWITCH,  [CODE_CASE] = STMT_CASE,
        [CODE_DEFAULT] = STMT_CASE,  [CODE_BREAK] = STMT_BREAK,    [CODE_CONTINUE] = STMT_CONTINUE,
        [CODE_RETURN] = STMT_RETURN, [CODE_DISCARD] = STMT_DISCARD};
    HlslStmt *block = list;
    HlslStmt *ladder =
        hlsl_opens_ladder(c, c->now.at, c->now.set) ? hlsl_parse_ladder(c, false) : NULL;
    if (ladder) {
        HLSL_KEEP(c, block->statements, ladder);
        return;
    }
    const HlslAttribute *attributes = hlsl_parse_attributes(c, NULL);
    HlslCode code = hlsl_peek(c)->code;
    if (code == CODE_OPEN_BRACE) {
        HLSL_KEEP(c, block->statements, hlsl_parse_inner(c));
        return;
    }
    if (kinds[code] == STMT_BLOCK) {
        parse_simple(c, block);
        return;
    }
    HlslStmt *stmt = hlsl_new_stmt(c, kinds[code], hlsl_here(c));
    stmt->hint = hint_of(attributes);
    hlsl_take(c);
    if (stmt->kind == STMT_CASE)
        parse_label(c, stmt, code);
    else if (stmt->kind >= STMT_BREAK)
        parse_jump(c, stmt);
    else
        parse_control(c, stmt, code, block);
    HLSL_KEEP(c, block->statements, stmt);
}
