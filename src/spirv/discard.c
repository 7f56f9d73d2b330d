/* Direct3D's discard leaves the pixel running as a helper, so that its neighbours' derivatives stay
 * right. OpKill stops it; OpDemoteToHelperInvocation does as Direct3D does. */
#include "spirv/passes.h"

static SpInst *demote(SpModule *module, SpInst *kill)
{
    sp_remove(kill);
    sp_require_capability(module, SpvCapabilityDemoteToHelperInvocation,
                          "SPV_EXT_demote_to_helper_invocation");
    return sp_insert_after(module, kill, SpvOpDemoteToHelperInvocation, "", NULL);
}

/* Whether a branch can be added to it: it is in use, and takes no value from those it has. */
static bool can_be_joined(const SpModule *module, SpId label)
{
    const SpInst *inst = sp_definition(module, label)->next;
    while (inst->op == SpvOpLine || inst->op == SpvOpNop)
        inst = inst->next;
    return inst->op != SpvOpPhi && inst->op != SpvOpUnreachable;
}

void sp_demote_kills(SpModule *module)
{
    SP_VEC(const SpInst *) open = {0}; /* the merge instructions of the constructs around */
    bool returns_nothing = false;
    for (SpInst *inst = module->functions; inst; inst = inst->next) {
        if (inst->op == SpvOpFunction)
            returns_nothing = sp_definition(module, inst->type)->op == SpvOpTypeVoid;
        if (inst->op == SpvOpSelectionMerge || inst->op == SpvOpLoopMerge)
            SP_PUSH(open, inst);
        if (inst->op == SpvOpLabel && open.count && SP_LAST(open)->words[1] == inst->result)
            open.count--;
        if (inst->op != SpvOpKill && inst->op != SpvOpTerminateInvocation)
            continue;
        if (open.count && can_be_joined(module, SP_LAST(open)->words[1]))
            sp_insert_after(module, demote(module, inst), SpvOpBranch, "i",
                            &SP_LAST(open)->words[1]);
        else if (returns_nothing)
            sp_insert_after(module, demote(module, inst), SpvOpReturn, "", NULL);
    }
    SP_VEC_FREE(open);
}

/* A kill ends its block, and a demotion does not. So it gets a function of its own. */
bool sp_kill_for_demotions(SpModule *module)
{
    if (!sp_has_capability(module, SpvCapabilityDemoteToHelperInvocation))
        return false;
    const SpInst *entry = sp_definition(module, module->entry_point->words[2]);
    SpId function = sp_new_id(module);
    SpInst *last = NULL;
    SP_EACH_INST(inst, module)
    {
        if (inst->op == SpvOpDemoteToHelperInvocation)
            sp_insert_after(module, inst, SpvOpFunctionCall, "tri",
                            (uint32_t[]){entry->type, sp_new_id(module), function});
        if (inst->op == SpvOpDemoteToHelperInvocation ||
            (inst->op == SpvOpCapability &&
             inst->words[1] == SpvCapabilityDemoteToHelperInvocation) ||
            (inst->op == SpvOpExtension && strstr(sp_inst_string(inst, 1), "demote_to_helper")))
            sp_remove(inst);
        last = inst;
    }
    last = sp_insert_after(module, last, SpvOpFunction, "trli",
                           (uint32_t[]){entry->type, function, 0, entry->words[4]});
    last = sp_insert_after(module, last, SpvOpLabel, "r", (uint32_t[]){sp_new_id(module)});
    last = sp_insert_after(module, last, SpvOpKill, "", NULL);
    sp_insert_after(module, last, SpvOpFunctionEnd, "", NULL);
    sp_set_name(module, function, SP_WHOLE, "discard_pixel");
    return true;
}
