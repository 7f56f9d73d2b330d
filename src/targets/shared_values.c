/* SPIRV-Cross writes each value into the expression that uses it. When it finds one that is used
 * twice, or after what it was made from has changed, it starts the whole text again: three times
 * for an ordinary shader. Told of those values beforehand, it mostly needs one pass. */
#include "targets/cross.h"

#include "targets/temporaries.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef struct {
    uint32_t uses;
    SpId block;
    bool is_used_elsewhere;
} Usage;

/* Whether it is work that the text should do once. Pointers, resources and plain reads are not. */
static bool is_worth_a_name(const SpModule *module, const SpInst *inst)
{
    SpvOp type = sp_definition(module, inst->type)->op;
    if (type < SpvOpTypeBool || type > SpvOpTypeMatrix || inst->op == SpvOpPhi)
        return false;
    if (inst->op != SpvOpLoad)
        return true;
    SpvStorageClass storage =
        sp_definition(module, sp_definition(module, inst->words[3])->type)->words[2];
    return storage != SpvStorageClassInput && storage != SpvStorageClassUniform &&
           storage != SpvStorageClassPushConstant;
}

/* How often the text names that operand. */
static uint32_t count_reads(const SpInst *inst, uint32_t word)
{
    bool is_one_value = true;
    for (uint32_t i = 4; i < inst->count && inst->is_id[i]; i++)
        is_one_value &= inst->words[i] == inst->words[3];
    if ((inst->op == SpvOpVectorShuffle || inst->op == SpvOpCompositeConstruct) && is_one_value)
        return word == 3;
    bool tests_for_nan = inst->op == SpvOpExtInst && inst->words[4] >= GLSLstd450NMin;
    return inst->op == SpvOpVectorShuffle || inst->op == SpvOpFRem || tests_for_nan ? 2 : 1;
}

void sp_name_shared_values(const SpCross *cross, const SpModule *module, spvc_compiler compiler)
{
    /* The texts of the other front ends are in users' golden files. */
    if (cross->options->front_end_kind != SP_FRONT_NATIVE)
        return;
    Usage *usage = sp_calloc(module->ids.count, sizeof *usage);
    SP_VEC(SpId) shared = {0};
    SpId block = 0;
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        block = inst->op == SpvOpLabel ? inst->result : block;
        usage[inst->result].block = block;
    }
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        block = inst->op == SpvOpLabel ? inst->result : block;
        for (uint32_t i = 1 + !!inst->type + !!inst->result; i < inst->count; i++) {
            if (!inst->is_id[i])
                continue;
            Usage *used = &usage[inst->words[i]];
            used->uses += count_reads(inst, i);
            used->is_used_elsewhere |=
                used->block != (inst->op == SpvOpPhi && i % 2 ? inst->words[i + 1] : block);
        }
    }
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if ((usage[inst->result].uses > 1 || usage[inst->result].is_used_elsewhere) &&
            is_worth_a_name(module, inst))
            SP_PUSH(shared, inst->result);
    sp_force_temporaries(compiler, shared.items, shared.count);
    SP_VEC_FREE(shared);
    free(usage);
}
