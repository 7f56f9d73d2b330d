#include "front/glslang/rewrite/tree.h"

#include "base/buf.h"
#include "base/text.h"

#include <string.h>

const HlslExpr *sp_find_expr(const HlslExpr *expr, SpExprTest *test, void *context)
{
    const HlslExpr *found = expr && test(expr, context) ? expr : NULL;
    for (uint32_t i = 0; expr && !found && i < expr->count; i++)
        found = sp_find_expr(expr->operands[i], test, context);
    return found;
}

const HlslExpr *sp_find_in_statement(const HlslStmt *stmt, SpExprTest *test, void *context)
{
    if (!stmt)
        return NULL;
    const HlslExpr *found =
        sp_find_expr(stmt->variable ? stmt->variable->initial : stmt->expr, test, context);
    found = found ?: sp_find_in_statement(stmt->body, test, context);
    found = found ?: sp_find_in_statement(stmt->otherwise, test, context);
    SP_EACH (inner, stmt->statements)
        found = found ?: sp_find_in_statement(*inner, test, context);
    return found ?: sp_find_expr(stmt->step, test, context);
}

/* The list may grow meanwhile. */
const HlslExpr *sp_find_live_expr(const SpTree *tree, SpExprTest *test, void *context)
{
    const HlslExpr *found = NULL;
    SP_EACH (global, tree->program->globals)
        found = found ?: sp_find_expr((*global)->initial, test, context);
    for (size_t i = 0; !found && i < tree->live.count; i++)
        found = sp_find_in_statement(tree->live.items[i]->body, test, context);
    return found;
}

typedef struct {
    SpTree *tree;
    bool *is_live; /* by function */
} Reach;

static void reach(Reach *state, const HlslFunction *function)
{
    HlslFunction *definition = function ? function->definition : NULL;
    if (!definition || state->is_live[definition->number])
        return;
    state->is_live[definition->number] = true;
    SP_ARENA_PUSH(state->tree->program->arena, state->tree->live, definition);
}

static bool reach_callee(const HlslExpr *expr, void *context)
{
    if (expr->kind == EXPR_CALL)
        reach(context, expr->function);
    return false;
}

static const HlslFunction *find_function(const HlslProgram *program, const char *name)
{
    const HlslFunction *found = NULL;
    SP_EACH (function, program->functions)
        if (name && !(*function)->owner && !strcmp((*function)->name, name) &&
            (!found || found->is_in_namespace))
            found = *function;
    return found;
}

static void find_live_functions(SpTree *tree, const char *entry)
{
    HlslProgram *program = tree->program;
    tree->entry = find_function(program, entry);
    const HlslAttribute *patch =
        tree->entry ? hlsl_attribute(tree->entry->result.attributes, "patchconstantfunc") : NULL;
    tree->patch_function = patch ? find_function(program, patch->text) : NULL;
    Reach state = {tree, SP_NEW(program->arena, bool, program->function_count + 1)};
    reach(&state, tree->entry);
    reach(&state, tree->patch_function);
    sp_find_live_expr(tree, reach_callee, &state);
}

static void index_spans(SpTree *tree)
{
    const HlslProgram *program = tree->program;
    tree->calls = SP_NEW(program->arena, const HlslExpr *, tree->token_count + 2);
    tree->latest_span = SP_NEW(program->arena, uint32_t, tree->token_count + 2);
    tree->earlier_span = SP_NEW(program->arena, uint32_t, program->spans.count + 1);
    for (uint32_t i = 0; i < program->spans.count; i++) {
        const HlslSpan *span = &program->spans.items[i];
        tree->earlier_span[i + 1] = tree->latest_span[span->last];
        tree->latest_span[span->last] = i + 1;
        /* A static method that is called on an object. */
        const HlslExpr *expr =
            span->expr->kind == EXPR_SEQUENCE ? span->expr->operands[1] : span->expr;
        if (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC)
            tree->calls[expr->position] = expr;
    }
}

/* Turns each token of a layout(...) into a pragma, which the checker passes over. */
static bool hide_layouts(const char *text, SpBuf *hidden)
{
    bool is_inside = false, follows_end = true, found = false;
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        is_inside |= follows_end && sp_starts_with(line, "layout\n(\n");
        found |= is_inside;
        if (is_inside)
            sp_buf_puts(hidden, "#pragma");
        else
            sp_buf_add(hidden, line, (size_t)(end - line));
        sp_buf_putc(hidden, '\n');
        is_inside &= *line != ')';
        follows_end = strchr(";{}]#", *line) || sp_starts_with(line, "uniform\n");
    }
    return found;
}

SpTree *sp_tree_new(const char *text, const char *entry, HlslOptions options)
{
    SpBuf hidden = {0};
    bool has_layouts = strstr(text, "layout\n(\n") && hide_layouts(text, &hidden);
    options.entry = entry;
    options.scopes_counters = options.has_half_literals = options.keeps_spans = true;
    HlslProgram *program = hlsl_check_text(has_layouts ? sp_buf_text(&hidden) : text, options);
    sp_buf_free(&hidden);
    SpTree *tree = SP_NEW(program->arena, SpTree, 1);
    *tree = (SpTree){.program = program,
                     .has_errors = sp_diags_status(&program->messages),
                     .has_layouts = has_layouts,
                     .token_count = 1,
                     .effects = SP_NEW(program->arena, uint8_t, program->function_count + 1)};
    for (const char *at = text; *at; at++)
        tree->token_count += *at == '\n';
    index_spans(tree);
    find_live_functions(tree, entry);
    return tree;
}

void sp_tree_free(SpTree *tree)
{
    if (tree)
        hlsl_program_free(tree->program);
}

const HlslSpan *sp_tree_span(const SpTree *tree, uint32_t earliest, uint32_t latest, uint32_t last)
{
    const HlslSpan *found = NULL;
    uint32_t index = last <= tree->token_count ? tree->latest_span[last] : 0;
    for (; index; index = tree->earlier_span[index]) {
        const HlslSpan *span = &tree->program->spans.items[index - 1];
        if (span->first >= earliest && span->first <= latest &&
            (!found || span->first > found->first))
            found = span;
    }
    return found;
}

const HlslExpr *sp_tree_call(const SpTree *tree, uint32_t position)
{
    return position <= tree->token_count ? tree->calls[position] : NULL;
}

const HlslVariable *sp_find_resource(const SpTree *tree, const char *name)
{
    SP_EACH (global, tree->program->globals)
        if ((*global)->storage == STORAGE_RESOURCE && !strcmp((*global)->name, name))
            return *global;
    return NULL;
}

HlslVariables sp_flat_fields(const SpTree *tree, const HlslType *type)
{
    const HlslRecord *record = type->record;
    if (!record->base || record->base->kind != TYPE_STRUCT)
        return record->fields;
    HlslVariables inherited = sp_flat_fields(tree, record->base), fields = {0};
    SP_EACH (field, inherited)
        SP_ARENA_PUSH(tree->program->arena, fields, *field);
    for (size_t i = 1; i < record->fields.count; i++)
        SP_ARENA_PUSH(tree->program->arena, fields, record->fields.items[i]);
    return fields;
}
