/* A compiler that is told not to optimise declares all that the source does. */
#include "spirv/bindings.h"
#include "spirv/passes.h"

#include <string.h>

static void mark_used(const SpModule *module, bool *is_used)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        for (uint32_t i = 1; i < inst->count; i++)
            if ((module->is_newer || inst->is_id[i]) && inst->words[i] < module->ids.count)
                is_used[inst->words[i]] = true;
    /* Debug information may describe a variable that nothing else names. */
    SP_EACH_GLOBAL(inst, module)
    {
        for (uint32_t i = 5; inst->op == SpvOpExtInst && i < inst->count; i++)
            if (inst->words[i] < module->ids.count)
                is_used[inst->words[i]] = true;
    }
}

static void drop_from_interface(const SpModule *module, SpInst *entry)
{
    uint32_t first = 3 + (uint32_t)strlen(sp_inst_string(entry, 3)) / 4 + 1, count = first;
    for (uint32_t i = first; i < entry->count; i++)
        if (sp_definition(module, entry->words[i])->op != SpvOpNop)
            entry->words[count++] = entry->words[i];
    entry->count = count;
    entry->words[0] = count << SpvWordCountShift | SpvOpEntryPoint;
}

void sp_drop_unused_variables(SpModule *module)
{
    bool *is_used = sp_calloc(module->ids.count, sizeof *is_used);
    mark_used(module, is_used);
    SP_EACH_GLOBAL(inst, module)
    {
        bool is_input = inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassInput;
        if (is_used[inst->result] || !(is_input || sp_is_bound_resource(inst)))
            continue;
        sp_remove(inst);
        for (SpInst *note = module->ids.items[inst->result].annotations; note;
             note = note->next_annotation)
            sp_remove(note);
    }
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpEntryPoint)
            drop_from_interface(module, inst);
        if (inst->op == SpvOpDecorateId && inst->words[2] == SpvDecorationCounterBuffer)
            sp_remove(inst);
    }
    free(is_used);
}
