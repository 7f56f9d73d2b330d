#include "front/native/generator.h"

static bool has_array(const HlslType *type)
{
    if (type->kind == TYPE_STRUCT)
        SP_EACH (slot, type->record->slots)
            if (has_array((*slot)->type))
                return true;
    return type->kind == TYPE_ARRAY;
}

static bool belongs_in_memory(const Gen *g, const HlslVariable *variable)
{
    const HlslType *type = variable->type;
    if (type->holds_object || type->kind > TYPE_STRUCT)
        return false;
    /* Unrolling follows the counters, also through calls. */
    if (g->is_traced)
        return !g->plan->unrolled.count || !hlsl_is_numeric(type) || hlsl_is_float(type->scalar);
    return gen_is_planned(&g->plan->in_memory, variable) ||
           (g->plan->has_all_arrays_in_memory && has_array(type));
}

/* The prover finds a callee's variable as "function:name". */
static const char *name_in_memory(Gen *g, const HlslVariable *variable)
{
    if (!*variable->name)
        return NULL;
    if (!g->is_traced || g->call.is_entry || variable->storage == STORAGE_STATIC)
        return variable->name;
    return sp_arena_printf(g->arena, "%s:%s", g->call.function->name, variable->name);
}

const GenPlace *gen_declare(Gen *g, const HlslVariable *variable, const GenValue *value)
{
    const GenPlace *place;
    if (value && variable->qualifiers & QUALIFIER_PRECISE)
        gen_mark_precise(g, value);
    bool is_constant = value && variable->qualifiers & QUALIFIER_CONST && variable->initial;
    if (is_constant &&
        (value->kind == VALUE_ID ? !g->is_traced || gen_is_constant(g, gen_id(g, value))
                                 : variable->storage == STORAGE_STATIC)) {
        place = gen_new_place(
            g, (GenPlace){
                   .kind = PLACE_VALUE, .type = value->type, .value = value, .variable = variable});
    } else if (belongs_in_memory(g, variable)) {
        SpvStorageClass storage = g->is_traced && variable->storage == STORAGE_STATIC
                                      ? SpvStorageClassPrivate
                                      : SpvStorageClassFunction;
        place = gen_pointer_to(
            g, gen_variable(g, gen_type(g, variable->type), storage, name_in_memory(g, variable)),
            variable->type, storage);
        if (value)
            gen_store(g, place, value);
    } else {
        place = gen_new_cell(g, variable, value ?: gen_fresh(g, variable->type));
    }
    if (g->plan->lifted_entry && g->is_traced && *variable->name)
        GEN_PUSH(g, g->trace.variables,
                 (SpTracedVariable){variable, g->call.function,
                                    place->kind == PLACE_POINTER ? place->index : 0, g->call.ran,
                                    g->call.is_in_loop});
    gen_debug_declare(g, variable, place, value);
    g->variables[variable->number] = place;
    return place;
}

static void declare_local(Gen *g, const HlslVariable *variable)
{
    /* Its own initial value may name it. */
    g->variables[variable->number] = NULL;
    const GenValue *value = variable->initial ? gen_expression(g, variable->initial) : NULL;
    g->position = variable->position;
    gen_declare(g, variable, value);
}

static void run_body(Gen *g, const void *stmt)
{
    gen_statement(g, ((const HlslStmt *)stmt)->body);
}

static void run_otherwise(Gen *g, const void *stmt)
{
    gen_statement(g, ((const HlslStmt *)stmt)->otherwise);
}

/* A variable that a switch declares can be used under a later label. */
static void run_case_statement(Gen *g, const HlslStmt *stmt)
{
    if (stmt->kind != STMT_DECLARE)
        gen_statement(g, stmt);
    else if (g->block && stmt->variable->initial)
        gen_store(g, g->variables[stmt->variable->number],
                  gen_expression(g, stmt->variable->initial));
}

static void run_known_case(Gen *g, const HlslStmt *stmt, HlslValue value)
{
    size_t start = stmt->statements.count;
    for (size_t i = 0; i < stmt->statements.count; i++) {
        const HlslStmt *label = stmt->statements.items[i];
        if (label->kind == STMT_CASE &&
            (label->expr ? label->expr->value.u == value.u : start == stmt->statements.count))
            start = i;
    }
    GenTarget *exit = gen_open_target(g, TARGET_BREAK, true);
    for (size_t i = start; i < stmt->statements.count; i++)
        run_case_statement(g, stmt->statements.items[i]);
    gen_close_target(g, exit);
}

/* Gives each run of labels a block, by the index of its first statement. */
static GenBlock **branch_to_cases(Gen *g, const HlslStmt *stmt, SpId selector, GenRegion *region)
{
    GenBlock **blocks = SP_NEW(g->arena, GenBlock *, stmt->statements.count + 1), *block = NULL;
    bool is_wide = hlsl_scalars[stmt->expr->type->scalar].width == 64;
    GenIds operands = {0};
    GEN_PUSH(g, operands, selector);
    GEN_PUSH(g, operands, region->merge->label->inst.result);
    for (size_t i = 0; i < stmt->statements.count; i++) {
        const HlslStmt *label = stmt->statements.items[i];
        if (label->kind != STMT_CASE) {
            block = NULL;
            continue;
        }
        if (!block)
            block = blocks[i] = gen_new_block(g);
        if (!label->expr) {
            operands.items[1] = block->label->inst.result;
            continue;
        }
        for (int word = 0; word <= is_wide; word++)
            GEN_PUSH(g, operands, (uint32_t)(label->expr->value.u >> 32 * word));
        GEN_PUSH(g, operands, block->label->inst.result);
    }
    SpInst *branch = &gen_branch(g, region, SpvOpSwitch, operands.count, operands.items)->inst;
    for (uint32_t i = 3; i < branch->count; i++)
        branch->is_id[i] = (i - 2) % (2 + is_wide) == 0;
    return blocks;
}

static void run_cases(Gen *g, const HlslStmt *stmt, SpId selector)
{
    GenRegion *region = gen_open_region(g);
    SpId merge = region->merge->label->inst.result;
    region->header->merge = gen_make(g, SpvOpSelectionMerge, 0, false, 2, WORDS(merge, 0));
    GenTarget *exit = gen_push_target(g, TARGET_BREAK, region, region->merge);
    size_t cell_count = g->cells.count;
    GenEdge edges[2] = {gen_edge(g, cell_count)};
    GenBlock **blocks = branch_to_cases(g, stmt, selector, region);
    if (region->header->exit->inst.words[2] == merge)
        GEN_PUSH(g, exit->edges, edges[0]);
    exit->outer_scope = gen_open_scope(g);
    for (size_t i = 0; i < stmt->statements.count; i++) {
        if (blocks[i]) {
            bool falls_through = g->block != NULL;
            if (falls_through) {
                edges[1] = gen_edge(g, cell_count);
                gen_branch(g, region, SpvOpBranch, WORDS(blocks[i]->label->inst.result));
            }
            gen_close_scope(g, exit->outer_scope);
            gen_open_scope(g);
            gen_join(g, blocks[i], edges, 1 + falls_through, cell_count);
        }
        run_case_statement(g, stmt->statements.items[i]);
    }
    gen_close_target(g, exit);
}

static void run_switch(Gen *g, const HlslStmt *stmt)
{
    SpId selector = gen_evaluate(g, stmt->expr);
    HlslValue known;
    SP_EACH (inner, stmt->statements)
        if ((*inner)->kind == STMT_DECLARE)
            gen_declare(g, (*inner)->variable, NULL);
    if (!g->block)
        return;
    if (gen_known(g, selector, stmt->expr->type->scalar, &known))
        run_known_case(g, stmt, known);
    else
        run_cases(g, stmt, selector);
}

static void run_return(Gen *g, const HlslStmt *stmt)
{
    const GenValue *value = stmt->expr ? gen_expression(g, stmt->expr) : NULL;
    g->position = stmt->position;
    if (value && g->call.result)
        gen_store(g, g->call.result, value);
    gen_jump(g, TARGET_RETURN);
}

static void run_block(Gen *g, const HlslStmt *block)
{
    size_t cell_count = g->cells.count;
    SP_EACH (stmt, block->statements)
        gen_statement(g, *stmt);
    gen_drop_cells(g, cell_count);
}

void gen_statement(Gen *g, const HlslStmt *stmt)
{
    if (!g->block)
        return;
    g->position = stmt->position;
    gen_nest(g);
    switch (stmt->kind) {
    case STMT_BLOCK:
        run_block(g, stmt);
        break;
    case STMT_EXPRESSION:
        gen_expression(g, stmt->expr);
        break;
    case STMT_DECLARE:
        declare_local(g, stmt->variable);
        break;
    case STMT_IF:
        gen_if(g, gen_evaluate(g, stmt->expr), stmt->hint, run_body,
               stmt->otherwise ? run_otherwise : NULL, stmt);
        break;
    case STMT_LOOP:
        gen_loop(g, stmt);
        break;
    case STMT_SWITCH:
        run_switch(g, stmt);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        gen_jump(g, stmt->kind == STMT_BREAK ? TARGET_BREAK : TARGET_CONTINUE);
        break;
    case STMT_RETURN:
        run_return(g, stmt);
        break;
    case STMT_DISCARD:
        gen_discard(g, NULL);
        break;
    case STMT_CASE:
        break;
    }
    g->depth--;
}
