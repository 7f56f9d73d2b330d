/* What a module no longer shows of its source. */
#include "prove/prover.h"

static const HlslProgram *tree_of(Prover *prover)
{
    HlslOptions options = hlsl_options_from(prover->compiled->options);
    options.entry = prover->compiled->entry;
    if (!prover->tree)
        prover->tree = hlsl_check_text(prover->compiled->text, options);
    return prover->tree;
}

bool sp_is_entry_input(Prover *prover, const char *name)
{
    const char *entry = prover->compiled->entry;
    entry = strchr(entry, ':') ? strrchr(entry, ':') + 1 : entry;
    SP_EACH (function, tree_of(prover)->functions)
        SP_EACH (parameter, (*function)->parameters)
            if (!(*function)->owner && !strcmp((*function)->name, entry) &&
                !strcmp((*parameter)->name, name))
                return (*parameter)->qualifiers & QUALIFIER_IN ||
                       !((*parameter)->qualifiers & QUALIFIER_OUT);
    return false;
}

/* The native front end declares a resource once something reads it. It takes a struct of resources
 * apart, so the members of that have other names. */
bool sp_is_unused_input(Prover *prover, const char *name)
{
    const SpCompileOptions *options = prover->compiled->options;
    if (options->front_end_kind != SP_FRONT_NATIVE || *options->front_end)
        return false;
    SP_EACH (item, tree_of(prover)->globals) {
        const HlslVariable *global = *item;
        if (global->is_block) {
            SP_EACH (field, global->type->element->record->fields)
                if (!strcmp((*field)->name, name))
                    return hlsl_is_numeric((*field)->type);
        } else if (global->storage == STORAGE_RESOURCE && !strcmp(global->name, name)) {
            return global->type->kind == TYPE_OBJECT;
        }
    }
    return false;
}

static bool passes_on(const HlslExpr *expr, bool is_used, const char *name)
{
    if (!expr)
        return false;
    bool assigns =
        expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UPDATE && !expr->gives_old_value);
    const HlslVariable *target = is_used && assigns ? hlsl_root(expr->operands[0]) : NULL;
    if (target && !strcmp(target->name, name))
        return true;
    for (uint32_t i = 0; i < expr->count; i++) {
        bool is_dropped = expr->kind == EXPR_SEQUENCE
                              ? !i || !is_used
                              : expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_VOID;
        if (passes_on(expr->operands[i], !is_dropped, name))
            return true;
    }
    return false;
}

static bool statement_passes_on(const HlslStmt *stmt, const char *name)
{
    if (!stmt)
        return false;
    SP_EACH (inner, stmt->statements)
        if (statement_passes_on(*inner, name))
            return true;
    return passes_on(stmt->kind == STMT_DECLARE ? stmt->variable->initial : stmt->expr,
                     stmt->kind != STMT_EXPRESSION, name) ||
           passes_on(stmt->step, false, name) || statement_passes_on(stmt->body, name) ||
           statement_passes_on(stmt->otherwise, name);
}

bool sp_may_pass_on_assignment(Prover *prover, const char *name)
{
    const HlslProgram *tree = tree_of(prover);
    SP_EACH (function, tree->functions)
        if (statement_passes_on((*function)->body, name))
            return true;
    return sp_diags_status(&tree->messages);
}
