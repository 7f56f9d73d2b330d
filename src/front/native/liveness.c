/* Marks what the shader's effects need. Nothing is assumed to be live, so a loop that only feeds
 * itself goes too, and so does a branch with nothing left inside. An instruction needs its operands
 * and the region around it; a region needs the branches that steer it. */
#include "front/native/generator.h"

typedef struct {
    Gen *g;
    GenInsts waiting;
} Marker;

static void mark(Marker *marker, GenInst *inst)
{
    if (inst->is_live)
        return;
    inst->is_live = true;
    GEN_PUSH(marker->g, marker->waiting, inst);
}

static void mark_region(Marker *marker, GenRegion *region)
{
    for (; region && !region->is_live; region = region->parent) {
        region->is_live = true;
        SP_EACH (control, region->controls)
            mark(marker, *control);
    }
}

static void follow(Marker *marker, GenInst *live)
{
    SpInst *inst = &live->inst;
    GenBlock *block = live->block;
    if (block)
        mark_region(marker, block->region);
    if (block && inst->op == SpvOpPhi)
        mark_region(marker, block->opens && block->opens->is_loop ? block->opens : block->closes);
    for (GenInst *store = inst->op == SpvOpVariable ? live->next_store : NULL; store;
         store = store->next_store)
        mark(marker, store);
    for (uint32_t i = 1; i < inst->count; i++) {
        if (!inst->is_id[i] || inst->words[i] == inst->result)
            continue;
        inst->words[i] = gen_resolve(marker->g, inst->words[i]);
        GenInst *operand = gen_inst(marker->g, inst->words[i]);
        if (operand->inst.op != SpvOpLabel)
            mark(marker, operand);
        else if (inst->op == SpvOpPhi)
            mark_region(marker, operand->block->region);
    }
}

static void mark_entry(Marker *marker, const GenEntry *entry)
{
    Gen *g = marker->g;
    mark(marker, entry->start);
    SP_EACH (variable, entry->interface)
        if (gen_inst(g, *variable)->inst.words[3] != SpvStorageClassInput)
            mark(marker, gen_inst(g, *variable));
    for (SpInst *local = g->is_traced ? entry->locals.first : NULL; local; local = local->next)
        mark(marker, (GenInst *)local);
    /* A loop without a way out cannot be stepped over. */
    SP_EACH (block, entry->blocks)
        if ((*block)->closes && (*block)->closes->is_loop && !(*block)->predecessors)
            mark_region(marker, (*block)->closes);
}

static bool can_contract(const SpInst *inst)
{
    bool is_arithmetic = inst->op == SpvOpFNegate || inst->op == SpvOpFAdd ||
                         inst->op == SpvOpFSub || inst->op == SpvOpFMul || inst->op == SpvOpFDiv;
    return is_arithmetic || (inst->op >= SpvOpFRem && inst->op <= SpvOpDot);
}

/* `precise` holds for all the arithmetic that leads to the value. */
static void spread_precision(Gen *g)
{
    while (g->precise.count) {
        GenInst *live =
            gen_inst(g, gen_resolve(g, g->precise.items[--g->precise.count]->inst.result));
        const SpInst *inst = &live->inst;
        if (live->is_precise || !live->is_live || inst->op == SpvOpLabel)
            continue;
        live->is_precise = true;
        if (can_contract(inst))
            gen_decorate(g, inst->result, SP_WHOLE, WORDS(SpvDecorationNoContraction));
        for (const GenInst *store = inst->op == SpvOpVariable ? live->next_store : NULL; store;
             store = store->next_store)
            GEN_PUSH(g, g->precise, gen_inst(g, store->inst.words[2]));
        for (uint32_t i = 3; live->block && i < inst->count; i++)
            if (inst->is_id[i])
                GEN_PUSH(g, g->precise, gen_inst(g, inst->words[i]));
    }
}

static bool is_reached(const GenInst *inst)
{
    for (const GenRegion *region = inst->block ? inst->block->region : NULL; region;
         region = region->parent)
        if (!region->is_live)
            return false;
    return true;
}

/* Whether keeping it would add no variable, loop or requirement to the module. */
static bool can_be_shown(Gen *g, GenInst *remark, unsigned depth)
{
    enum { MAX_DEPTH = 64 };
    SpInst *inst = &remark->inst;
    if (remark->is_live || remark->is_debug_copy)
        return true;
    bool can = !remark->needs_dead_code && depth < MAX_DEPTH && is_reached(remark) &&
               inst->op != SpvOpVariable && inst->op != SpvOpPhi && !remark->fault &&
               !remark->needs[0] &&
               (inst->op < SpvOpSpecConstantTrue || inst->op > SpvOpSpecConstant);
    for (uint32_t i = 1; can && i < inst->count; i++)
        if (inst->is_id[i] && inst->words[i] != inst->result)
            can = can_be_shown(g, gen_inst(g, gen_resolve(g, inst->words[i])), depth + 1);
    remark->needs_dead_code = !can;
    return can;
}

static void follow_all(Marker *marker)
{
    while (marker->waiting.count)
        follow(marker, marker->waiting.items[--marker->waiting.count]);
}

void gen_find_live(Gen *g)
{
    Marker marker = {.g = g};
    gen_drop_needless_phis(g, 0);
    SP_EACH (entry, g->entries)
        mark_entry(&marker, *entry);
    SP_EACH (root, g->roots)
        mark(&marker, *root);
    follow_all(&marker);
    spread_precision(g);
    SP_EACH (remark, g->debug.remarks) {
        if (can_be_shown(g, *remark, 0))
            mark(&marker, *remark);
        follow_all(&marker);
    }
}
