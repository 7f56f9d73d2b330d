/* Blocks, and merging the variables' values where paths meet. The tree is structured, so all the
 * paths into a block are known when it starts, except at the head of a loop (loops.c). */
#include "front/native/generator.h"

GenBlock *gen_new_block(Gen *g)
{
    GenBlock *block = SP_NEW(g->arena, GenBlock, 1);
    block->label = gen_make(g, SpvOpLabel, 0, true, 0, 0, NULL);
    block->label->block = block;
    return block;
}

void gen_start(Gen *g, GenBlock *block)
{
    block->region = g->region;
    g->block = block;
    GEN_PUSH(g, g->entry->blocks, block);
}

static GenInst *end_block(Gen *g, SpvOp op, size_t count, const uint32_t *operands)
{
    GenInst *exit = g->block->exit = gen_make(g, op, 0, false, 0, count, operands);
    exit->block = g->block;
    g->block = NULL;
    return exit;
}

void gen_terminate(Gen *g, SpvOp op, size_t count, const uint32_t *operands)
{
    if (g->block)
        GEN_PUSH(g, g->roots, end_block(g, op, count, operands));
}

GenInst *gen_branch(Gen *g, GenRegion *region, SpvOp op, size_t count, const uint32_t *operands)
{
    GenInst *exit = end_block(g, op, count, operands);
    if (region)
        GEN_PUSH(g, region->controls, exit);
    return exit;
}

GenEdge gen_edge(Gen *g, size_t cell_count)
{
    gen_spend(g, cell_count / 8);
    const GenValue **cells = SP_NEW(g->arena, const GenValue *, cell_count + 1);
    for (size_t i = 0; i < cell_count; i++)
        cells[i] = g->cells.items[i];
    return (GenEdge){g->block, cells};
}

void gen_drop_cells(Gen *g, size_t count)
{
    g->cells.count = g->cell_places.count = count;
}

SpId gen_phi(Gen *g, GenBlock *block, SpId type, size_t count, const uint32_t *operands)
{
    GenInst *phi = gen_make(g, SpvOpPhi, type, true, 0, count, operands);
    phi->block = block;
    for (size_t i = 0; i < count; i += 2)
        phi->is_nonuniform |= gen_inst(g, operands[i])->is_nonuniform;
    gen_append(&block->phis, phi);
    GEN_PUSH(g, g->phis, phi);
    return phi->inst.result;
}

/* The one value besides itself that a phi has, or 0. */
static SpId only_source(const Gen *g, const SpInst *phi)
{
    SpId only = 0;
    for (uint32_t i = 3; i < phi->count; i += 2) {
        SpId source = gen_resolve(g, phi->words[i]);
        if (source != phi->result && only && source != only)
            return 0;
        only = source == phi->result ? only : source;
    }
    return only;
}

void gen_drop_needless_phis(Gen *g, size_t first)
{
    for (size_t before = 0; before != g->phis.count;) {
        size_t kept = first;
        before = g->phis.count;
        gen_spend(g, (before - first) / 8);
        for (size_t i = first; i < before; i++) {
            GenInst *phi = g->phis.items[i];
            phi->same_as = only_source(g, &phi->inst);
            if (!phi->same_as)
                g->phis.items[kept++] = phi;
        }
        g->phis.count = kept;
    }
}

typedef struct {
    Gen *g;
    GenBlock *block;
    const GenEdge *edges;
    size_t count;
} Join;

/* What a phi is, if it is one constant wherever it is defined; or 0. */
static SpId only_constant(const Gen *g, const uint32_t *operands, size_t count)
{
    SpId only = 0;
    for (size_t i = 0; i < count; i++) {
        SpId id = operands[2 * i];
        if (gen_inst(g, id)->inst.op == SpvOpUndef)
            continue;
        if (!gen_is_constant(g, id) || (only && id != only))
            return 0;
        only = id;
    }
    return only;
}

static SpId merge_ids(const Join *join, const GenValue **values, SpId type)
{
    Gen *g = join->g;
    uint32_t *operands = SP_NEW(g->arena, uint32_t, 2 * join->count);
    bool are_same = true;
    for (size_t i = 0; i < join->count; i++) {
        g->block = join->edges[i].block;
        operands[2 * i] = gen_id(g, values[i]);
        operands[2 * i + 1] = g->block->label->inst.result;
        are_same &= operands[2 * i] == operands[0];
    }
    SpId constant = g->program->is_lifted ? only_constant(g, operands, join->count) : 0;
    return are_same ? operands[0] : constant ?: gen_phi(g, join->block, type, 2 * join->count, operands);
}

static const GenValue *merge_values(const Join *join, const GenValue **values)
{
    Gen *g = join->g;
    const HlslType *type = values[0]->type;
    bool are_same = true, are_ids = true, are_handles = true, are_undefined = true;
    GenResource *resource = NULL;
    for (size_t i = 0; i < join->count; i++) {
        bool is_undefined = values[i]->kind == VALUE_FILLED && !values[i]->filling;
        are_same &= values[i] == values[0];
        are_undefined &= is_undefined;
        are_ids &= values[i]->kind == VALUE_ID || is_undefined;
        are_handles &= values[i]->kind == VALUE_HANDLE;
        resource = values[i]->kind == VALUE_HANDLE
                       ? gen_common_resource(resource, values[i]->resource)
                       : resource;
    }
    if (are_same || are_undefined)
        return values[0];
    if (are_ids)
        return gen_value(g, type, merge_ids(join, values, gen_type(g, type)));
    if (are_handles)
        return gen_new_value(g, (GenValue){.kind = VALUE_HANDLE,
                                           .type = type,
                                           .resource = resource,
                                           .id = merge_ids(join, values, gen_type(g, TYPE_UINT))});
    gen_spend(g, gen_part_count(type));
    const GenValue **parts = SP_NEW(g->arena, const GenValue *, gen_part_count(type) + 1);
    const GenValue **each = SP_NEW(g->arena, const GenValue *, join->count);
    for (uint32_t part = 0; part < gen_part_count(type); part++) {
        for (size_t i = 0; i < join->count; i++) {
            g->block = join->edges[i].block;
            each[i] = gen_part(g, values[i], part);
        }
        parts[part] = merge_values(join, each);
    }
    return gen_from_parts(g, type, parts);
}

void gen_join(Gen *g, GenBlock *block, const GenEdge *edges, size_t count, size_t cell_count)
{
    Join join = {g, block, edges, count};
    const GenValue **values = SP_NEW(g->arena, const GenValue *, count + 1);
    GenScope *scope = g->scope;
    /* What is added to an ended block is not dominated by what has been emitted since. */
    g->scope = NULL;
    gen_drop_cells(g, cell_count);
    for (size_t cell = 0; cell < cell_count && count; cell++) {
        bool are_same = true;
        for (size_t i = 0; i < count; i++) {
            values[i] = edges[i].cells[cell];
            are_same &= values[i] == values[0];
        }
        g->cells.items[cell] = are_same ? values[0] : merge_values(&join, values);
    }
    g->scope = scope;
    block->predecessors = (uint32_t)count;
    gen_start(g, block);
    if (!count)
        end_block(g, SpvOpUnreachable, 0, NULL);
}

GenRegion *gen_open_region(Gen *g)
{
    GenRegion *region = SP_NEW(g->arena, GenRegion, 1);
    *region = (GenRegion){.parent = g->region, .header = g->block, .merge = gen_new_block(g)};
    region->header->opens = region->merge->closes = g->region = region;
    return region;
}

GenScope *gen_open_scope(Gen *g)
{
    GenScope *outer = g->scope;
    g->scope = SP_NEW(g->arena, GenScope, 1);
    return outer;
}

void gen_close_scope(Gen *g, GenScope *outer)
{
    g->scope->is_closed = true;
    g->scope = outer;
}

static uint32_t selection_control(HlslHint hint)
{
    return hint == HINT_FLATTEN  ? SpvSelectionControlFlattenMask
           : hint == HINT_BRANCH ? SpvSelectionControlDontFlattenMask
                                 : SpvSelectionControlMaskNone;
}

void gen_if(Gen *g, SpId test, HlslHint hint, GenArm *yes, GenArm *no, const void *context)
{
    GenArm *arms[] = {yes, no};
    HlslValue known;
    if (!g->block)
        return;
    if (gen_known(g, test, HLSL_BOOL, &known)) {
        if (arms[!known.u])
            arms[!known.u](g, context);
        return;
    }
    size_t cell_count = g->cells.count, edge_count = 0;
    GenEdge start = gen_edge(g, cell_count), edges[2];
    GenRegion *region = gen_open_region(g);
    GenBlock *firsts[] = {yes ? gen_new_block(g) : region->merge,
                          no ? gen_new_block(g) : region->merge};
    SpId merge = region->merge->label->inst.result;
    region->header->merge =
        gen_make(g, SpvOpSelectionMerge, 0, false, 2, WORDS(merge, selection_control(hint)));
    gen_branch(g, region, SpvOpBranchConditional,
               WORDS(test, firsts[0]->label->inst.result, firsts[1]->label->inst.result));
    for (size_t i = 0; i < 2; i++) {
        if (!arms[i]) {
            edges[edge_count++] = start;
            continue;
        }
        GenScope *outer = gen_open_scope(g);
        gen_join(g, firsts[i], &start, 1, cell_count);
        arms[i](g, context);
        if (g->block) {
            edges[edge_count++] = gen_edge(g, cell_count);
            gen_branch(g, NULL, SpvOpBranch, WORDS(merge));
        }
        gen_close_scope(g, outer);
    }
    g->region = region->parent;
    gen_join(g, region->merge, edges, edge_count, cell_count);
}
