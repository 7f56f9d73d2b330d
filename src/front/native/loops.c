/* Loops. Each variable that a loop may change gets phis at its head, and those that turn out to
 * keep their value are dropped at its end. A loop is unrolled only to give a constant that SPIR-V
 * demands; otherwise [unroll] is passed on to the driver. */
#include "front/native/generator.h"

typedef struct {
    uint32_t cell;
    GenValue *value;
} Carried;

typedef struct {
    const HlslStmt *stmt;
    GenRegion *region;
    GenBlock *before, *continuation;
    SP_VEC(Carried) carried;
    uint32_t first_step;
} Loop;

/* Its operands from the way back are set later. Called in the block before the loop. */
static SpId open_phi(Gen *g, const Loop *loop, GenBlock *header, const GenValue *value,
                     const HlslType *type)
{
    SpId first = gen_id(g, value);
    return gen_phi(g, header, gen_type(g, type),
                   WORDS(first, loop->before->label->inst.result, first,
                         loop->continuation->label->inst.result));
}

static GenValue *open_value(Gen *g, const Loop *loop, GenBlock *header, const GenValue *value)
{
    const HlslType *type = value->type;
    GenValue *opened = gen_new_value(g, *value);
    if (hlsl_is_numeric(type) || value->kind == VALUE_HANDLE) {
        opened->id = open_phi(g, loop, header, value, hlsl_is_numeric(type) ? type : TYPE_UINT);
        if (value->kind == VALUE_HANDLE &&
            (!value->resource || (!value->resource->type && value->resource != &gen_conflict)))
            opened->resource = SP_NEW(g->arena, GenResource, 1);
        return opened;
    }
    const GenValue **parts = gen_parts(g, value);
    for (uint32_t i = 0; i < gen_part_count(type); i++)
        parts[i] = open_value(g, loop, header, parts[i]);
    *opened = *gen_from_parts(g, type, parts);
    return opened;
}

/* The code of one round has used the resource that the handle had at the head. */
static void close_handle(Gen *g, GenValue *opened, const GenValue *last, const Loop *loop)
{
    GenResource *first = opened->resource->type ? opened->resource : opened->resource->assumed;
    GenResource *back = last->kind == VALUE_HANDLE ? last->resource : &gen_conflict;
    if (back == opened->resource)
        return;
    GenResource *common = gen_common_resource(first, back);
    if (common == &gen_conflict && first && first->used_at > loop->first_step &&
        !gen_want_constant(g))
        gen_error(g, loop->stmt->position,
                  "this loop changes which '%s' a variable stands for, which Vulkan does not "
                  "allow; index a global array",
                  hlsl_type_name(g->arena, opened->type));
    opened->resource = opened->resource == &gen_conflict ? &gen_conflict : common;
}

static void close_value(Gen *g, const Loop *loop, GenValue *opened, const GenValue *last)
{
    if (opened->kind == VALUE_PARTS) {
        for (uint32_t i = 0; i < gen_part_count(opened->type); i++)
            close_value(g, loop, (GenValue *)opened->parts[i], gen_part(g, last, i));
        return;
    }
    if (opened->kind == VALUE_HANDLE)
        close_handle(g, opened, last, loop);
    SpInst *phi = &gen_inst(g, opened->id)->inst;
    phi->words[5] = opened->kind == last->kind ? gen_id(g, last) : phi->result;
    phi->words[6] = g->block->label->inst.result;
}

static void carry_variables(Gen *g, Loop *loop, GenBlock *header)
{
    SP_EACH (variable, gen_summarise(g, loop->stmt)->written) {
        const GenPlace *place = g->variables[(*variable)->number]
                                    ? gen_root_place(g->variables[(*variable)->number])
                                    : NULL;
        bool is_open = place && place->kind == PLACE_CELL && place->offset < g->cells.count &&
                       g->cell_places.items[place->offset] == place;
        SP_EACH (known, loop->carried)
            is_open = is_open && known->cell != place->offset;
        if (!is_open)
            continue;
        if (place->variable && !place->type->holds_object &&
            hlsl_most_components(place->type) > GEN_MAX_KEPT_COMPONENTS && !g->is_traced) {
            gen_want_in_memory(g, place->variable);
            continue;
        }
        Carried carried = {place->offset,
                           open_value(g, loop, header, g->cells.items[place->offset])};
        g->cells.items[carried.cell] = carried.value;
        GEN_PUSH(g, loop->carried, carried);
    }
}

/* Ends the block with a branch that leaves the loop unless the test holds. */
static void branch_unless(Gen *g, GenTarget *exit, SpId test, const GenBlock *onward)
{
    HlslValue known;
    if (gen_known(g, test, HLSL_BOOL, &known) && known.u) {
        gen_branch(g, exit->region, SpvOpBranch, WORDS(onward->label->inst.result));
        return;
    }
    GEN_PUSH(g, exit->edges, gen_edge(g, exit->cell_count));
    gen_branch(g, exit->region, SpvOpBranchConditional,
               WORDS(test, onward->label->inst.result, exit->block->label->inst.result));
}

static void go_on_in_new_block(Gen *g, GenTarget *exit, SpId test)
{
    GenBlock *next = gen_new_block(g);
    branch_unless(g, exit, test, next);
    next->predecessors = 1;
    gen_start(g, next);
}

static SpId evaluate_test(Gen *g, const HlslStmt *stmt, bool is_due)
{
    return is_due && stmt->expr ? gen_evaluate(g, stmt->expr) : gen_number(g, TYPE_BOOL, 1);
}

static void run_continuation(Gen *g, Loop *loop, GenTarget *exit, const GenTarget *next)
{
    const HlslStmt *stmt = loop->stmt;
    gen_join(g, loop->continuation, next->edges.items, next->edges.count, next->cell_count);
    bool is_reached = g->block != NULL;
    if (is_reached && stmt->step)
        gen_expression(g, stmt->step);
    SpId test = evaluate_test(g, stmt, g->block && stmt->tests_last);
    if (is_reached && !g->block)
        gen_error(g, stmt->position, "a loop's step or last test cannot end the shader");
    g->block = g->block ?: loop->continuation;
    SP_EACH (carried, loop->carried)
        close_value(g, loop, carried->value,
                    is_reached ? g->cells.items[carried->cell] : carried->value);
    branch_unless(g, exit, test, loop->region->header);
}

static void run_loop(Gen *g, const HlslStmt *stmt)
{
    Loop loop = {
        .stmt = stmt, .before = g->block, .continuation = gen_new_block(g), .first_step = g->steps};
    GenBlock *header = gen_new_block(g);
    size_t first_phi = g->phis.count;
    loop.continuation->is_continuation = true;
    carry_variables(g, &loop, header);
    gen_branch(g, NULL, SpvOpBranch, WORDS(header->label->inst.result));
    header->predecessors = 2;
    gen_start(g, header);
    GenRegion *region = loop.region = gen_open_region(g);
    region->is_loop = true;
    uint32_t control = stmt->hint == HINT_UNROLL ? SpvLoopControlUnrollMask
                       : stmt->hint == HINT_LOOP ? SpvLoopControlDontUnrollMask
                                                 : 0;
    header->merge = gen_make(
        g, SpvOpLoopMerge, 0, false, 4,
        WORDS(region->merge->label->inst.result, loop.continuation->label->inst.result, control));
    GenTarget *exit = gen_push_target(g, TARGET_BREAK, region, region->merge);
    exit->outer_scope = gen_open_scope(g);
    go_on_in_new_block(g, exit, gen_number(g, TYPE_BOOL, 1));

    SpId test = evaluate_test(g, stmt, !stmt->tests_last);
    if (g->block)
        go_on_in_new_block(g, exit, test);
    GenTarget *next = gen_push_target(g, TARGET_CONTINUE, region, loop.continuation);
    GenScope *outer = gen_open_scope(g);
    gen_statement(g, stmt->body);
    gen_jump(g, TARGET_CONTINUE);
    gen_close_scope(g, outer);
    g->target = exit;
    run_continuation(g, &loop, exit, next);
    gen_close_target(g, exit);
    gen_drop_needless_phis(g, first_phi);
}

static void unroll(Gen *g, const HlslStmt *stmt)
{
    const GenSummary *summary = gen_summarise(g, stmt);
    bool has_jumps = summary->jumps[TARGET_BREAK] || summary->jumps[TARGET_CONTINUE];
    GenTarget *exit = gen_open_target(g, TARGET_BREAK, has_jumps);
    for (unsigned round = 0; g->block; round++) {
        HlslValue known;
        if (round > GEN_MAX_UNROLLED ||
            !gen_known(g, evaluate_test(g, stmt, round || !stmt->tests_last), HLSL_BOOL, &known)) {
            sp_map_put(&g->plan->endless, sp_key((uintptr_t)stmt, 0), 1);
            g->has_new_plan = true;
            break;
        }
        if (!known.u)
            break;
        GenTarget *next = gen_open_target(g, TARGET_CONTINUE, summary->jumps[TARGET_CONTINUE]);
        gen_statement(g, stmt->body);
        gen_close_target(g, next);
        if (g->block && stmt->step)
            gen_expression(g, stmt->step);
    }
    gen_close_target(g, exit);
}

void gen_loop(Gen *g, const HlslStmt *loop)
{
    uint64_t planned_in = sp_map_get(&g->plan->unrolled, sp_key((uintptr_t)loop, 0));
    GEN_PUSH(g, g->loops, loop);
    if (planned_in && planned_in < g->plan->walks && !gen_is_planned(&g->plan->endless, loop))
        unroll(g, loop);
    else
        run_loop(g, loop);
    g->loops.count--;
}
