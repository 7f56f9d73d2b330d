/* The front end and the passes work in SPIR-V 1.3, and the finished module is moved to the version
 * that was asked for. glslang 12 cannot be asked itself: it goes on writing BufferBlock, which
 * SPIR-V 1.4 removed. */
#include "spirv/passes.h"

#include <string.h>

uint32_t sp_spirv_version(uint32_t vulkan_version)
{
    static const uint32_t minors[] = {0, 3, 5, 6};
    return 0x10000 | minors[vulkan_version - 10] << 8;
}

static bool is_semantic(const SpInst *inst)
{
    return (inst->op == SpvOpDecorateString && inst->words[2] == SpvDecorationUserSemantic) ||
           (inst->op == SpvOpMemberDecorateString && inst->words[3] == SpvDecorationUserSemantic);
}

static bool is_old_storage_buffer(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
    return sp_decoration(module, type->result, SP_WHOLE, SpvDecorationBufferBlock);
}

static bool points_into_storage(const SpModule *module, const SpInst *inst)
{
    if (inst->op == SpvOpVariable)
        return is_old_storage_buffer(module, inst);
    if (inst->op != SpvOpAccessChain && inst->op != SpvOpInBoundsAccessChain &&
        inst->op != SpvOpCopyObject)
        return false;
    const SpInst *base = sp_definition(module, sp_definition(module, inst->words[3])->type);
    return base->op == SpvOpTypePointer && base->words[2] == SpvStorageClassStorageBuffer;
}

/* A pointer type may be shared with a cbuffer, so each pointer gets a new one. Equal ones are
 * merged when the module is written. */
static void move_to_storage_class(SpModule *module)
{
    SP_EACH_INST(inst, module)
    {
        if (!points_into_storage(module, inst))
            continue;
        SpInst *old = sp_definition(module, inst->type);
        uint32_t operands[] = {sp_new_id(module), SpvStorageClassStorageBuffer, old->words[3]};
        inst->type = inst->words[1] =
            sp_insert_after(module, old, SpvOpTypePointer, "rli", operands)->result;
        if (inst->op == SpvOpVariable)
            inst->words[3] = SpvStorageClassStorageBuffer;
    }
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpDecorate && inst->words[2] == SpvDecorationBufferBlock)
            inst->words[2] = SpvDecorationBlock;
    }
}

/* Marks the ids that a function uses, and those that it calls. */
static void mark_reached(const SpModule *module, SpId function, bool *is_reached)
{
    SP_VEC(SpId) waiting = {0};
    SP_PUSH(waiting, function);
    while (waiting.count) {
        const SpInst *inst = sp_definition(module, waiting.items[--waiting.count]);
        for (; inst && inst->op != SpvOpFunctionEnd; inst = inst->next) {
            if (inst->op == SpvOpFunctionCall && !is_reached[inst->words[3]])
                SP_PUSH(waiting, inst->words[3]);
            for (uint32_t i = 1; i < inst->count; i++)
                if (inst->is_id[i])
                    is_reached[inst->words[i]] = true;
        }
    }
    SP_VEC_FREE(waiting);
}

/* From SPIR-V 1.4 on, an entry point lists its resources too. In a library it must not list those
 * of the others, which may be of a kind that its stage cannot have. */
static void list_globals(SpModule *module, SpInst *entry)
{
    bool *is_reached = SP_NEW(module->arena, bool, module->ids.count);
    for (uint32_t i = 1; i < entry->count; i++)
        if (entry->is_id[i])
            is_reached[entry->words[i]] = true;
    mark_reached(module, entry->words[2], is_reached);
    uint32_t count = 3 + (uint32_t)strlen(sp_inst_string(entry, 3)) / 4 + 1;
    uint32_t *words = SP_NEW(module->arena, uint32_t, count + module->ids.count);
    bool *is_id = SP_NEW(module->arena, bool, count + module->ids.count);
    memcpy(words, entry->words, count * sizeof *words);
    memcpy(is_id, entry->is_id, count * sizeof *is_id);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && is_reached[inst->result]) {
            is_id[count] = true;
            words[count++] = inst->result;
        }
    }
    words[0] = count << SpvWordCountShift | SpvOpEntryPoint;
    entry->words = words;
    entry->is_id = is_id;
    entry->count = count;
}

bool sp_uses_subgroups(const SpModule *module)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpCapability && inst->words[1] >= SpvCapabilityGroupNonUniform &&
            inst->words[1] <= SpvCapabilityGroupNonUniformQuad)
            return true;
    }
    return false;
}

/* Later versions of glslang write that class for SPIR-V 1.3, which made it a part of the core. */
static void name_storage_extension(SpModule *module)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpTypePointer && inst->words[2] == SpvStorageClassStorageBuffer)
            sp_require_capability(module, SpvCapabilityShader,
                                  "SPV_KHR_storage_buffer_storage_class");
    }
}

void sp_write_for_vulkan(const SpModule *module, uint32_t vulkan_version, SpBuf *binary)
{
    SP_VEC(const SpInst *) kept = {0};
    SP_EACH_INST(inst, module)
    {
        bool is_core = vulkan_version >= 13 && inst->op == SpvOpExtension &&
                       !strcmp(sp_inst_string(inst, 1), "SPV_EXT_demote_to_helper_invocation");
        if (inst->op != SpvOpNop && !is_semantic(inst) && !is_core)
            SP_PUSH(kept, inst);
    }
    SpModule *copy = sp_module_copy(module, kept.items, kept.count, NULL, module->ids.count);
    SP_VEC_FREE(kept);
    copy->version = module->is_newer ? module->version : sp_spirv_version(vulkan_version);
    if (vulkan_version == 10)
        name_storage_extension(copy);
    if (vulkan_version < 12 || module->is_newer) {
        sp_module_write(copy, binary);
    } else {
        move_to_storage_class(copy);
        SP_EACH_GLOBAL(inst, copy)
        {
            if (inst->op == SpvOpEntryPoint)
                list_globals(copy, inst);
        }
        sp_write_canonical(copy, binary);
    }
    sp_module_free(copy);
}
