/* An input that takes fewer components than the earlier stage writes is declared with them all. */
#include "spirv/interface.h"

#include <string.h>

typedef struct {
    SpModule *module;
    const SpInst *narrow; /* the type for one vertex */
    SpId wide, wide_pointer;
    uint32_t vertex_count; /* 0 unless the variable is an array of them */
    SpId wide_array;
} Widener;

static SpId declare(SpModule *module, SpvOp op, const char *shape, uint32_t first, uint32_t second)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (op != SpvOpTypeArray && inst->op == op && inst->words[2] == first &&
            inst->words[3] == second)
            return inst->result;
    }
    return sp_insert_after(module, module->entry_point, op, shape,
                           (uint32_t[]){sp_new_id(module), first, second})
        ->result;
}

static SpInst *add_narrowing(const Widener *w, SpInst *place, SpId wide_value, SpId result)
{
    SpId type = w->narrow->result;
    if (w->narrow->op != SpvOpTypeVector)
        return sp_insert_after(w->module, place, SpvOpCompositeExtract, "tril",
                               (uint32_t[]){type, result, wide_value, 0});
    return sp_insert_after(w->module, place, SpvOpVectorShuffle,
                           w->narrow->words[3] == 2 ? "triill" : "triilll",
                           (uint32_t[]){type, result, wide_value, wide_value, 0, 1, 2});
}

static SpInst *narrow_each_vertex(const Widener *w, SpInst *place, SpId wide_value, SpId type,
                                  SpId result)
{
    SpModule *module = w->module;
    uint32_t *operands = SP_NEW(module->arena, uint32_t, w->vertex_count + 2);
    char *shape =
        memset(SP_NEW(module->arena, char, w->vertex_count + 3), 'i', w->vertex_count + 2);
    for (uint32_t i = 0; i < w->vertex_count; i++) {
        place = sp_insert_after(module, place, SpvOpCompositeExtract, "tril",
                                (uint32_t[]){w->wide, sp_new_id(module), wide_value, i});
        place = add_narrowing(w, place, place->result, operands[i + 2] = sp_new_id(module));
    }
    shape[0] = 't';
    shape[1] = 'r';
    operands[0] = type;
    operands[1] = result;
    return sp_insert_after(module, place, SpvOpCompositeConstruct, shape, operands);
}

/* A load or an interpolation goes on under a new id, and its old one is what it gives, cut back. */
static SpInst *widen_read(const Widener *w, SpInst *read)
{
    SpId result = read->result, type = read->type;
    read->type = read->words[1] = type == w->narrow->result ? w->wide : w->wide_array;
    read->result = read->words[2] = sp_new_id(w->module);
    w->module->ids.items[read->result].definition = read;
    return type == w->narrow->result ? add_narrowing(w, read, read->result, result)
                                     : narrow_each_vertex(w, read, read->result, type, result);
}

static void widen(SpModule *module, SpInst *variable, uint32_t width)
{
    const SpInst *whole = sp_pointee(module, variable),
                 *narrow = sp_type_of_one_vertex(module, variable);
    bool is_vector = narrow->op == SpvOpTypeVector;
    if (is_vector ? narrow->words[3] >= width
                  : narrow->op != SpvOpTypeFloat && narrow->op != SpvOpTypeInt)
        return;
    Widener w = {module, narrow,
                 .wide = declare(module, SpvOpTypeVector, "ril",
                                 is_vector ? narrow->words[2] : narrow->result, width)};
    SpId pointer = w.wide_pointer =
        declare(module, SpvOpTypePointer, "rli", SpvStorageClassInput, w.wide);
    if (whole != narrow) {
        sp_constant_value(module, whole->words[3], &w.vertex_count);
        w.wide_array = declare(module, SpvOpTypeArray, "rii", w.wide, whole->words[3]);
        pointer = declare(module, SpvOpTypePointer, "rli", SpvStorageClassInput, w.wide_array);
    }
    variable->type = variable->words[1] = pointer;
    for (SpInst *inst = module->functions; inst; inst = inst->next) {
        uint32_t at = inst->op == SpvOpExtInst ? 5 : 3;
        bool reads = inst->op == SpvOpLoad || inst->op == SpvOpExtInst;
        if ((!reads && inst->op != SpvOpAccessChain) || at >= inst->count || !inst->is_id[at])
            continue;
        const SpInst *from = sp_definition(module, inst->words[at]);
        bool is_vertex = from->op == SpvOpAccessChain && from->count == 5 && w.vertex_count &&
                         from->words[3] == variable->result;
        if (reads && (from == variable || is_vertex))
            inst = widen_read(&w, inst);
        else if (from == variable && w.vertex_count && inst->count == 5)
            inst->type = inst->words[1] = w.wide_pointer;
    }
}

bool sp_widen_inputs(SpModule *module, const SpPlan *plan)
{
    size_t id_bound = module->ids.count;
    SP_EACH_GLOBAL(inst, module)
    {
        const SpPlanEntry *entry =
            inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassInput
                ? sp_plan_for_varying(module, plan, SP_PLAN_INPUT_WIDTH, inst->result)
                : NULL;
        if (entry)
            widen(module, inst, entry->number);
    }
    return module->ids.count != id_bound;
}
