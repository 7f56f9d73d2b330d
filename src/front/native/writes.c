/* What must be known of a loop or a function before its code is generated: which variables it
 * changes, and whether it jumps out from inside a branch. */
#include "front/native/generator.h"

typedef struct {
    Gen *g;
    GenSummary *summary;
    bool is_function;
    unsigned branches, loops, breakables;
} Scan;

static void add(const Scan *scan, const HlslVariable *variable)
{
    Gen *g = scan->g;
    if (!variable || (scan->is_function && variable->storage != STORAGE_STATIC &&
                      variable->storage != STORAGE_THIS))
        return;
    SpHash key = sp_key((uintptr_t)scan->summary, (uintptr_t)variable);
    if (!sp_map_add(&g->summaries, key))
        return;
    gen_spend(g, 1);
    GEN_PUSH(g, scan->summary->written, variable);
}

/* True if it leaves its object as it is. */
static bool scan_callee(const Scan *scan, const HlslFunction *function)
{
    bool keeps_object = true;
    if (!function->definition || !function->definition->body)
        return true;
    SP_EACH (variable, gen_summarise(scan->g, function->definition->body)->written) {
        keeps_object &= (*variable)->storage != STORAGE_THIS;
        if ((*variable)->storage != STORAGE_THIS)
            add(scan, *variable);
    }
    return keeps_object;
}

static void scan_expression(const Scan *scan, const HlslExpr *expr)
{
    if (!expr || !expr->count) {
        if (expr && expr->kind == EXPR_CALL)
            scan_callee(scan, expr->function);
        return;
    }
    gen_nest(scan->g);
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE || expr->kind == EXPR_OUTPUT)
        add(scan, hlsl_root(expr));
    bool keeps_object =
        expr->kind == EXPR_CALL && scan_callee(scan, expr->function) && expr->function->self;
    for (uint32_t i = 0; i < expr->count; i++) {
        const HlslExpr *operand = expr->operands[i];
        scan_expression(scan, !i && keeps_object && operand->kind == EXPR_OUTPUT
                                  ? operand->operands[0]
                                  : operand);
    }
    scan->g->depth--;
}

static void scan_statement(Scan scan, const HlslStmt *stmt)
{
    if (!stmt)
        return;
    gen_nest(scan.g);
    scan.summary->jumps[TARGET_BREAK] |=
        stmt->kind == STMT_BREAK && !scan.breakables && scan.branches;
    scan.summary->jumps[TARGET_CONTINUE] |=
        stmt->kind == STMT_CONTINUE && !scan.loops && scan.branches;
    scan.summary->jumps[TARGET_RETURN] |= stmt->kind == STMT_RETURN && scan.branches;
    scan.loops += stmt->kind == STMT_LOOP;
    scan.breakables += stmt->kind == STMT_LOOP || stmt->kind == STMT_SWITCH;
    scan.branches += stmt->kind != STMT_BLOCK;
    scan_expression(&scan, stmt->kind == STMT_DECLARE ? stmt->variable->initial : stmt->expr);
    scan_expression(&scan, stmt->step);
    scan_statement(scan, stmt->body);
    scan_statement(scan, stmt->otherwise);
    SP_EACH (inner, stmt->statements)
        scan_statement(scan, *inner);
    scan.g->depth--;
}

const GenSummary *gen_summarise(Gen *g, const HlslStmt *stmt)
{
    SpHash key = sp_key((uintptr_t)stmt, 0);
    Scan scan = {g, sp_map_pointer(&g->summaries, key), stmt->kind != STMT_LOOP, 0, 0, 0};
    if (scan.summary)
        return scan.summary;
    scan.summary = SP_NEW(g->arena, GenSummary, 1);
    sp_map_put(&g->summaries, key, (uintptr_t)scan.summary);
    scan_statement(scan, scan.is_function ? stmt : stmt->body);
    scan_expression(&scan, stmt->expr);
    scan_expression(&scan, stmt->step);
    return scan.summary;
}
