/* The validator lets a texture sit in a local, or be picked by a branch. No driver does. */
#include "spirv/passes.h"

static bool is_opaque(const SpInst *type, const bool *opaque)
{
    switch (type->op) {
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        return true;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return opaque[type->words[2]];
    case SpvOpTypePointer:
        return opaque[type->words[3]];
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < type->count; i++)
            if (opaque[type->words[i]])
                return true;
        return false;
    default:
        return false;
    }
}

static bool holds_a_value(const SpInst *inst)
{
    if (inst->op == SpvOpVariable)
        return inst->words[3] == SpvStorageClassFunction ||
               inst->words[3] == SpvStorageClassPrivate;
    return inst->op == SpvOpPhi || inst->op == SpvOpSelect || inst->op == SpvOpCompositeConstruct;
}

const SpInst *sp_find_held_resource(const SpModule *module)
{
    bool *opaque = sp_calloc(module->ids.count, sizeof *opaque);
    const SpInst *inst = module->first;
    for (; inst && !(opaque[inst->type] && holds_a_value(inst)); inst = inst->next)
        if (is_opaque(inst, opaque))
            opaque[inst->result] = true;
    free(opaque);
    return inst;
}
