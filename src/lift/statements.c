/* Statements go under tests of their sets, and their variables to the head of the block, where
 * every later test's statements can see them. */
#include "lift/lifter.h"

typedef struct {
    HlslStmt *const *next, *const *end;
} Rest;

static void lift_statement(Lifter *l, const HlslStmt *stmt, SpSet set, HlslStmts *out);

HlslStmt *lift_new_statement(Lifter *l, HlslStmtKind kind, uint32_t position, HlslExpr *expr)
{
    HlslStmt *stmt = SP_NEW(l->arena, HlslStmt, 1);
    *stmt = (HlslStmt){kind, position, SP_ALL, .expr = expr};
    return stmt;
}

HlslStmt *lift_new_branch(Lifter *l, SpSet set, SpSet within, uint32_t position)
{
    HlslStmt *branch = lift_new_statement(l, STMT_IF, position, lift_test(l, set, within));
    branch->body = lift_new_statement(l, STMT_BLOCK, position, NULL);
    branch->otherwise = lift_new_statement(l, STMT_BLOCK, position, NULL);
    return branch;
}

/* Whether its value is the same wherever it is computed. */
static bool is_closed(const Lifter *l, const HlslExpr *expr)
{
    if (expr->kind == EXPR_VARIABLE) {
        const HlslVariable *copy = l->copies[expr->variable->number];
        return copy && copy->storage != STORAGE_PARAMETER && copy->initial &&
               copy->qualifiers & QUALIFIER_CONST;
    }
    for (uint32_t i = 0; i < expr->count; i++)
        if (!expr->operands[i] || !is_closed(l, expr->operands[i]))
            return false;
    return !lift_has_effects(expr) &&
           (expr->count || expr->kind == EXPR_CONSTANT || expr->kind == EXPR_HELD);
}

/* A constant stays one, since an offset or a channel of a texture must be. */
static void declare_variables(Lifter *l, const HlslStmts *statements, SpSet set, HlslStmts *out)
{
    SP_EACH (item, *statements) {
        const HlslVariable *variable = (*item)->variable;
        if ((*item)->kind != STMT_DECLARE || !sp_set_meets(l->space, variable->when, set))
            continue;
        l->copies[variable->number] = NULL;
        bool stays_constant = variable->qualifiers & QUALIFIER_CONST && variable->initial &&
                              variable->when == (*item)->when && is_closed(l, variable->initial);
        HlslVariable *copy = lift_copy_variable(l, variable, set);
        copy->initial = stays_constant ? lift_expression(l, variable->initial, copy->when) : NULL;
        LIFT_PUSH(l, *out, lift_new_statement(l, STMT_DECLARE, (*item)->position, NULL));
        SP_LAST(*out)->variable = copy;
    }
}

/* Takes the statements that no permutation of `outer` has but those of `set`. Neighbours that
 * exclude each other become one if and its else, so that a value which both give is defined. */
static void lift_run(Lifter *l, Rest *rest, SpSet outer, SpSet set, HlslStmts *out)
{
    while (rest->next < rest->end) {
        const HlslStmt *stmt = *rest->next;
        SpSet when = sp_and(l->space, stmt->when, outer);
        if ((when && stmt->kind == STMT_CASE) || sp_minus(l->space, when, set))
            return;
        if (!when || when == set || !lift_enter(l, when, stmt->position)) {
            if (when == set)
                lift_statement(l, stmt, set, out);
            rest->next++;
            continue;
        }
        HlslStmt *branch = lift_new_branch(l, when, set, stmt->position);
        lift_run(l, rest, outer, when, &branch->body->statements);
        lift_run(l, rest, outer, sp_minus(l->space, set, when), &branch->otherwise->statements);
        LIFT_PUSH(l, *out, branch);
        l->depth--;
    }
}

static Rest all_of(const HlslStmts *statements)
{
    return statements->count ? (Rest){statements->items, statements->items + statements->count}
                             : (Rest){0};
}

HlslStmt *lift_block(Lifter *l, const HlslStmt *block, SpSet set)
{
    if (!block)
        return NULL;
    HlslStmt *copy = lift_new_statement(l, STMT_BLOCK, block->position, NULL);
    if (block->kind != STMT_BLOCK) {
        lift_statement(l, block, set, &copy->statements);
        return copy;
    }
    Rest rest = all_of(&block->statements);
    declare_variables(l, &block->statements, set, &copy->statements);
    lift_run(l, &rest, set, set, &copy->statements);
    return copy;
}

static bool labels_vary(Lifter *l, const HlslStmt *stmt, SpSet set)
{
    SP_EACH (item, stmt->statements)
        if ((*item)->kind == STMT_CASE && sp_set_meets(l->space, (*item)->when, set) &&
            sp_minus(l->space, set, (*item)->when))
            return true;
    return false;
}

static HlslExpr *equals(Lifter *l, HlslVariable *value, HlslExpr *constant)
{
    HlslExpr *test = LIFT_NODE(EXPR_OPERATOR, hlsl_scalar(HLSL_BOOL), lift_use(l, value), constant);
    test->op = HLSL_EQUAL;
    return test;
}

/* A label cannot stand under a test. So each gets its index as its value, and the switch first
 * finds the one that this permutation would jump to. */
static HlslExpr *select_label(Lifter *l, const HlslStmt *stmt, HlslVariable *value, SpSet set)
{
    const HlslType *number = hlsl_scalar(HLSL_INT);
    HlslExpr *chosen = lift_integer(l, number, -1);
    for (int has_value = 0; has_value < 2; has_value++) {
        for (size_t i = 0; i < stmt->statements.count; i++) {
            const HlslStmt *label = stmt->statements.items[i];
            SpSet when = label->kind == STMT_CASE && has_value == (label->expr != NULL)
                             ? sp_and(l->space, label->when, set)
                             : SP_NONE;
            if (!when)
                continue;
            HlslExpr *test = lift_test(l, when, set);
            if (has_value) {
                test = LIFT_NODE(EXPR_OPERATOR, test->type, test, equals(l, value, label->expr));
                test->op = HLSL_AND;
            }
            chosen =
                LIFT_NODE(EXPR_SELECT, number, test, lift_integer(l, number, (int64_t)i), chosen);
        }
    }
    return chosen;
}

static HlslStmt *lift_switch(Lifter *l, const HlslStmt *stmt, HlslStmt *copy, SpSet set)
{
    HlslStmt *block = lift_new_statement(l, STMT_BLOCK, stmt->position, NULL);
    bool renumbers = labels_vary(l, stmt, set);
    declare_variables(l, &stmt->statements, set, &block->statements);
    if (renumbers) {
        HlslStmt *kept = lift_new_statement(l, STMT_DECLARE, stmt->position, NULL);
        kept->variable = lift_new_variable(l, copy->expr->type, STORAGE_LOCAL);
        kept->variable->initial = copy->expr;
        LIFT_PUSH(l, block->statements, kept);
        copy->expr = select_label(l, stmt, kept->variable, set);
    }
    for (Rest rest = all_of(&stmt->statements); rest.next < rest.end; rest.next++) {
        lift_run(l, &rest, set, set, &copy->statements);
        if (rest.next == rest.end)
            break;
        HlslExpr *value =
            renumbers ? lift_integer(l, copy->expr->type, rest.next - stmt->statements.items)
                      : (*rest.next)->expr;
        LIFT_PUSH(l, copy->statements,
                  lift_new_statement(l, STMT_CASE, (*rest.next)->position, value));
    }
    LIFT_PUSH(l, block->statements, copy);
    return block;
}

static HlslExpr *lift_own_expression(Lifter *l, const HlslStmt *stmt, SpSet set)
{
    if (stmt->kind != STMT_DECLARE)
        return lift_expression(l, stmt->expr, set);
    HlslVariable *copy = l->copies[stmt->variable->number];
    if (!stmt->variable->initial || copy->initial)
        return NULL;
    HlslExpr *assignment = LIFT_NODE(EXPR_ASSIGN, copy->type, lift_use(l, copy),
                                     lift_expression(l, stmt->variable->initial, set));
    assignment->position = copy->position;
    return assignment;
}

static void lift_in_parts(Lifter *l, const HlslStmt *stmt, SpSet set, HlslStmts *out)
{
    SpSet part = l->split;
    HlslStmt *branch = lift_new_branch(l, part, set, stmt->position);
    l->split = SP_NONE;
    lift_statement(l, stmt, part, &branch->body->statements);
    lift_statement(l, stmt, sp_minus(l->space, set, part), &branch->otherwise->statements);
    LIFT_PUSH(l, *out, branch);
}

static void lift_statement(Lifter *l, const HlslStmt *stmt, SpSet set, HlslStmts *out)
{
    if (!lift_enter(l, set, stmt->position))
        return;
    HlslStmt *copy =
        lift_new_statement(l, stmt->kind == STMT_DECLARE ? STMT_EXPRESSION : stmt->kind,
                           stmt->position, lift_own_expression(l, stmt, set));
    copy->step = lift_expression(l, stmt->step, set);
    copy->hint = stmt->hint;
    copy->tests_last = stmt->tests_last;
    if (l->split) {
        lift_in_parts(l, stmt, set, out);
    } else if (stmt->kind == STMT_BLOCK) {
        LIFT_PUSH(l, *out, lift_block(l, stmt, set));
    } else if (stmt->kind == STMT_SWITCH) {
        LIFT_PUSH(l, *out, lift_switch(l, stmt, copy, set));
    } else if (stmt->kind != STMT_DECLARE || copy->expr) {
        copy->body = lift_block(l, stmt->body, set);
        copy->otherwise = lift_block(l, stmt->otherwise, set);
        LIFT_PUSH(l, *out, copy);
    }
    l->depth--;
}
