/* The strides of buffers, and arrays of resources. */
#include "front/glslang/mend_parts.h"
#include "front/glslang/rewrite/dialect.h"

#include <string.h>

#define INDEXING_EXTENSION "SPV_EXT_descriptor_indexing"

/* Direct3D leaves no gaps in a structured buffer. Clears `agrees` where the module does. */
static uint32_t tight_size(const SpModule *module, const SpInst *type, bool *agrees)
{
    uint32_t size = 0, count = 0;
    switch (type->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return type->words[2] / 8;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return type->words[3] * tight_size(module, sp_definition(module, type->words[2]), agrees);
    case SpvOpTypeArray:
        size = tight_size(module, sp_definition(module, type->words[2]), agrees);
        *agrees &=
            sp_decoration_or(module, type->result, SP_WHOLE, SpvDecorationArrayStride, 0) == size;
        sp_constant_value(module, type->words[3], &count);
        return count * size;
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < type->count; i++) {
            const SpInst *member = sp_definition(module, type->words[i]);
            *agrees &=
                sp_decoration_or(module, type->result, i - 2, SpvDecorationOffset, 0) == size;
            uint32_t member_size = tight_size(module, member, agrees);
            uint32_t stride =
                sp_decoration_or(module, type->result, i - 2, SpvDecorationMatrixStride, 0);
            *agrees &= !stride || member_size % stride == 0;
            size += member_size;
        }
        return size;
    default:
        return 0;
    }
}

/* glslang places members by HLSL's rules, but measures their struct by GLSL's. */
static void mend_stride(SpModule *module, const SpInst *variable, const SpSource *source,
                        SpDiags *messages)
{
    uint32_t count;
    const SpInst *block = sp_element_type(module, sp_pointee(module, variable), &count);
    if (block->op != SpvOpTypeStruct || block->count != 3)
        return;
    const SpInst *array = sp_definition(module, block->words[2]);
    uint32_t *stride = sp_decoration(module, array->result, SP_WHOLE, SpvDecorationArrayStride);
    if (array->op != SpvOpTypeRuntimeArray || !stride)
        return;
    bool agrees = true;
    uint32_t size = tight_size(module, sp_definition(module, array->words[2]), &agrees);
    if (agrees && size && size % 16 == 0)
        *stride = size;
    if (agrees && *stride == size)
        return;
    const char *name = sp_name_of(module, variable->result, SP_WHOLE);
    sp_diag(messages, SP_WARNING,
            sp_position_place(sp_source_find_global(source, name, strlen(name))),
            "the elements of '%s' are padded as Vulkan requires, to %u bytes, where Direct3D packs "
            "them into %u; pad the type by hand so that both agree",
            name, *stride, size);
}

void sp_mend_buffer_strides(SpModule *module, const SpSource *source, SpDiags *messages)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable)
            mend_stride(module, inst, source, messages);
    }
}

void sp_mend_unbounded_arrays(SpModule *module)
{
    SP_EACH_GLOBAL(inst, module)
    {
        SpInst *array = is_resource(inst) ? sp_pointee(module, inst) : inst;
        uint32_t length = 0;
        if (array == inst || array->op != SpvOpTypeArray ||
            !sp_constant_value(module, array->words[3], &length) || length != SP_UNBOUNDED_LENGTH)
            continue;
        array->op = SpvOpTypeRuntimeArray;
        array->count = 3;
        array->words[0] = array->count << SpvWordCountShift | array->op;
        sp_require_capability(module, SpvCapabilityRuntimeDescriptorArray, INDEXING_EXTENSION);
    }
}

static SpvCapability indexing_capability(const SpModule *module, const SpInst *variable)
{
    const SpInst *type = descriptor_type(module, variable);
    if (type->op == SpvOpTypeStruct)
        return SpvCapabilityUniformBufferArrayNonUniformIndexing;
    bool is_image = type->op == SpvOpTypeImage, is_storage = is_image && type->words[7] == 2;
    if (is_image && type->words[3] == SpvDimBuffer)
        return is_storage ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                          : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    return is_storage ? SpvCapabilityStorageImageArrayNonUniformIndexing
                      : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

/* The array of resources from which the instruction picks one at run time, or NULL. */
static const SpInst *find_indexed_array(const SpModule *module, const SpInst *inst)
{
    if (inst->op != SpvOpAccessChain || inst->count < 5)
        return NULL;
    const SpInst *variable = sp_definition(module, inst->words[3]);
    bool is_indexed = is_resource(variable) &&
                      descriptor_type(module, variable) != sp_pointee(module, variable) &&
                      sp_definition(module, inst->words[4])->op != SpvOpConstant;
    return is_indexed ? variable : NULL;
}

static bool derives_from_nonuniform(const SpModule *module, const SpInst *inst)
{
    SpvOp type = sp_definition(module, inst->type)->op;
    bool is_handle = type == SpvOpTypePointer || type == SpvOpTypeImage ||
                     type == SpvOpTypeSampler || type == SpvOpTypeSampledImage;
    for (uint32_t i = 3; is_handle && i < inst->count; i++)
        if (inst->is_id[i] &&
            sp_decoration(module, inst->words[i], SP_WHOLE, SpvDecorationNonUniform))
            return true;
    return false;
}

void sp_mark_nonuniform_indices(SpModule *module)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        const SpInst *array = find_indexed_array(module, inst);
        if (array) {
            sp_require_capability(module, SpvCapabilityShaderNonUniform, INDEXING_EXTENSION);
            sp_require_capability(module, indexing_capability(module, array), INDEXING_EXTENSION);
        }
        if (array || derives_from_nonuniform(module, inst))
            sp_add_flag(module, inst->result, SpvDecorationNonUniform);
    }
}
