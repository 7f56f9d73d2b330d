/* break, continue and return. SPIR-V can only leave the innermost loop or switch. So code that is
 * left early, an inlined function or an unrolled round, stands in a switch with only a default. A
 * jump that goes further sets its target's flag, and is taken up again after each level. */
#include "front/native/generator.h"

GenTarget *gen_push_target(Gen *g, GenTargetKind kind, GenRegion *region, GenBlock *block)
{
    GenTarget *target = SP_NEW(g->arena, GenTarget, 1);
    *target = (GenTarget){.kind = kind,
                          .outer = g->target,
                          .region = region,
                          .block = block,
                          .cell_count = g->cells.count};
    if (region)
        target->flag = gen_new_cell(g, NULL, gen_value(g, TYPE_BOOL, gen_number(g, TYPE_BOOL, 0)));
    g->target = target;
    return target;
}

GenTarget *gen_open_target(Gen *g, GenTargetKind kind, bool has_region)
{
    if (!has_region || !g->block)
        return gen_push_target(g, kind, NULL, NULL);
    GenRegion *region = gen_open_region(g);
    GenBlock *first = region->first = gen_new_block(g);
    region->header->merge =
        gen_make(g, SpvOpSelectionMerge, 0, false, 2, WORDS(region->merge->label->inst.result, 0));
    gen_branch(g, region, SpvOpSwitch, WORDS(gen_uint(g, 0), first->label->inst.result));
    first->predecessors = 1;
    gen_start(g, first);
    GenTarget *target = gen_push_target(g, kind, region, region->merge);
    target->outer_scope = gen_open_scope(g);
    return target;
}

static void branch_to(Gen *g, GenTarget *target)
{
    GEN_PUSH(g, target->edges, gen_edge(g, target->cell_count));
    if (target->region)
        gen_branch(g, target->region, SpvOpBranch, WORDS(target->block->label->inst.result));
    g->block = NULL;
}

/* The innermost target that a jump to `goal` must pass through, or the goal itself. */
static GenTarget *next_stop(GenTarget *from, const GenTarget *goal)
{
    bool is_continuation = goal->block && goal->block->is_continuation;
    for (; from != goal; from = from->outer) {
        bool is_merge = from->region && !from->block->is_continuation;
        if (is_merge && (!is_continuation || from->region->is_loop))
            break;
    }
    return from;
}

static void jump_to(Gen *g, const void *context)
{
    GenTarget *goal = (GenTarget *)context, *stop = next_stop(g->target, goal);
    if (stop != goal) {
        bool is_listed = false;
        SP_EACH (passing, stop->passing)
            is_listed |= *passing == goal;
        if (!is_listed)
            GEN_PUSH(g, stop->passing, goal);
        gen_store(g, goal->flag, gen_value(g, TYPE_BOOL, gen_number(g, TYPE_BOOL, 1)));
    }
    branch_to(g, stop);
}

void gen_jump(Gen *g, GenTargetKind kind)
{
    GenTarget *goal = g->target;
    while (goal->kind != kind)
        goal = goal->outer;
    if (g->block)
        jump_to(g, goal);
}

/* Without a region, a jump came from the top level, and the code goes on in the same block. */
static void resume(Gen *g, const GenTarget *target)
{
    gen_drop_cells(g, target->cell_count);
    if (!target->edges.count)
        return;
    g->block = target->edges.items[0].block;
    for (size_t i = 0; i < target->cell_count; i++)
        g->cells.items[i] = target->edges.items[0].cells[i];
}

void gen_close_target(Gen *g, GenTarget *target)
{
    GenRegion *region = target->region;
    if (g->block)
        branch_to(g, target);
    g->target = target->outer;
    if (!region) {
        resume(g, target);
        return;
    }
    if (target->outer_scope)
        gen_close_scope(g, target->outer_scope);
    region->is_dissolved =
        region->first && target->edges.count == 1 && target->edges.items[0].block->region == region;
    g->region = region->parent;
    gen_join(g, region->merge, target->edges.items, target->edges.count, target->cell_count);
    SP_EACH (goal, target->passing)
        gen_if(g, gen_id(g, gen_load(g, (*goal)->flag)), HINT_NONE, jump_to, NULL, *goal);
}
