#include "spirv/debug_set.h"

#include <string.h>

SpId sp_debug_info_set(const SpModule *module)
{
    for (const SpInst *inst = module->first; inst != module->entry_point; inst = inst->next)
        if (inst->op == SpvOpExtInstImport && !strcmp(sp_inst_string(inst, 2), SP_DEBUG_SET_NAME))
            return inst->result;
    return 0;
}

bool sp_strip_debug_info(SpModule *module)
{
    SpId set = sp_debug_info_set(module);
    SP_EACH_INST(inst, module)
    {
        if (set && (sp_is_debug(inst, set) || inst->result == set))
            sp_remove(inst);
    }
    return set;
}

static bool is(const SpInst *inst, SpId set, uint32_t op)
{
    return sp_is_debug(inst, set) && inst->words[4] == op;
}

static SpId operand(const SpInst *inst, uint32_t index)
{
    return inst->words[SP_FIRST_DEBUG_OPERAND + index];
}

void sp_forget_dead_values(SpModule *module, const SpModule *alive)
{
    SpId set = sp_debug_info_set(module);
    bool *is_local = sp_calloc(module->ids.count, sizeof *is_local);
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        is_local[inst->result] = true;
    SpId block = 0;
    for (SpInst *inst = module->functions; inst; inst = inst->next) {
        block = inst->op == SpvOpLabel ? inst->result : block;
        if (!is(inst, set, SP_DEBUG_OP(Value)) && !is(inst, set, SP_DEBUG_OP(Declare)))
            continue;
        SpId watched = is_local[operand(inst, 1)] ? operand(inst, 1) : block;
        if (!sp_definition(alive, block)->result || !sp_definition(alive, watched)->result)
            sp_remove(inst);
    }
    free(is_local);
}

typedef SP_VEC(const SpInst *) Scopes;

static uint32_t number_at(const SpModule *module, const SpInst *inst, uint32_t index)
{
    uint32_t value = 0;
    sp_constant_value(module, operand(inst, index), &value);
    return value;
}

/* Of the DebugScopes so far, the one whose function or block starts last before the position; of
 * several, the latest. A call's blocks stand together, so that is the call which is running. */
static const SpInst *find_scope(const SpModule *module, Scopes scopes, uint32_t position)
{
    const SpInst *best = scopes.items[0];
    uint32_t best_start = 0;
    SP_EACH (scope, scopes) {
        const SpInst *place = sp_definition(module, operand(*scope, 0));
        uint32_t start = number_at(module, place, place->words[4] == SP_DEBUG_OP(Function) ? 3 : 1);
        if (start <= position && start >= best_start) {
            best = *scope;
            best_start = start;
        }
    }
    return best;
}

static void remember(Scopes *scopes, const SpInst *scope)
{
    size_t kept = 0;
    SP_EACH (known, *scopes)
        if (operand(*known, 0) != operand(scope, 0))
            scopes->items[kept++] = *known;
    scopes->count = kept;
    SP_PUSH(*scopes, scope);
}

/* SPIRV-Tools 2023.1 writes no scope for a block that starts with an OpPhi of that scope. */
void sp_complete_debug_lines(SpModule *module)
{
    SpId set = sp_debug_info_set(module);
    Scopes scopes = {0};
    bool has_scope = false, has_plain_lines = false;
    for (SpInst *inst = module->functions; set && inst; inst = inst->next) {
        has_plain_lines |= inst->op == SpvOpLine;
        if (inst->op == SpvOpLabel || is(inst, set, SP_DEBUG_OP(NoScope)))
            has_scope = false;
        if (is(inst, set, SP_DEBUG_OP(NoScope)) &&
            (inst->next->op == SpvOpLabel || inst->next->op == SpvOpFunctionEnd))
            sp_remove(inst);
        if (is(inst, set, SP_DEBUG_OP(Scope))) {
            has_scope = true;
            remember(&scopes, inst);
        }
        if (!is(inst, set, SP_DEBUG_OP(Line)))
            continue;
        uint32_t position = number_at(module, inst, 1);
        const SpInst *scope =
            has_scope || !scopes.count ? NULL : find_scope(module, scopes, position);
        if (!has_plain_lines)
            inst = sp_insert_after(module, inst, SpvOpLine, "ill",
                                   (uint32_t[]){operand(inst, 0), position, 0});
        if (!scope)
            continue;
        bool is_inlined = scope->count > SP_FIRST_DEBUG_OPERAND + 1;
        sp_insert_after(module, inst, SpvOpExtInst, is_inlined ? "trilii" : "trili",
                        (uint32_t[]){scope->type, sp_new_id(module), set, SP_DEBUG_OP(Scope),
                                     operand(scope, 0), is_inlined ? operand(scope, 1) : 0});
    }
    SP_VEC_FREE(scopes);
}
