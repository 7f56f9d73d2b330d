/* The formats of images, and arrays of resources. */
#include "front/glslang/mend_parts.h"
#include "front/glslang/rewrite/dialect.h"

#include <string.h>

#define INDEXING_EXTENSION "SPV_EXT_descriptor_indexing"

enum { IMAGE_FORMAT_WORD = 8 };

/* The tree's variable for a storage image, or NULL. */
static const HlslVariable *find_image(const SpModule *module, const SpTree *tree,
                                      const SpInst *inst)
{
    const SpInst *type = is_resource(inst) ? descriptor_type(module, inst) : inst;
    if (type == inst || type->op != SpvOpTypeImage || type->words[7] != 2)
        return NULL;
    const HlslVariable *image = sp_find_resource(tree, sp_name_of(module, inst->result, SP_WHOLE));
    return image && hlsl_is_object(hlsl_innermost(image->type), OBJECT_TEXTURE) ? image : NULL;
}

/* glslang gives three channels the format of four. */
static bool has_unknown_format(const HlslVariable *image)
{
    const HlslAttribute *asked = hlsl_attribute(image->attributes, "vk::image_format");
    const HlslType *texel = hlsl_innermost(image->type)->element;
    return asked ? asked->text && !strcmp(asked->text, "unknown")
                 : texel->kind == TYPE_VECTOR && texel->columns == 3;
}

static void allow_access_without_format(SpModule *module)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        bool reads = inst->op == SpvOpImageRead;
        if (!reads && inst->op != SpvOpImageWrite)
            continue;
        const SpInst *type =
            sp_definition(module, sp_definition(module, inst->words[reads ? 3 : 1])->type);
        if (type->op == SpvOpTypeImage && type->words[3] != SpvDimSubpassData &&
            !type->words[IMAGE_FORMAT_WORD])
            sp_require_capability(module,
                                  reads ? SpvCapabilityStorageImageReadWithoutFormat
                                        : SpvCapabilityStorageImageWriteWithoutFormat,
                                  NULL);
    }
}

/* The type itself changes, so that parameters follow. So do other images of that type, which is
 * harmless where their format was only a guess. */
void sp_mend_image_formats(SpModule *module, const SpTree *tree, SpDiags *messages)
{
    bool has_changed = false;
    SP_EACH_GLOBAL(inst, module)
    {
        const HlslVariable *image = find_image(module, tree, inst);
        if (image && has_unknown_format(image)) {
            descriptor_type(module, inst)->words[IMAGE_FORMAT_WORD] = SpvImageFormatUnknown;
            has_changed = true;
        }
    }
    if (!has_changed)
        return;
    SP_EACH_GLOBAL(inst, module)
    {
        const HlslVariable *image = find_image(module, tree, inst);
        if (image && hlsl_attribute(image->attributes, "vk::image_format") &&
            !has_unknown_format(image) && !descriptor_type(module, inst)->words[IMAGE_FORMAT_WORD])
            sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE,
                    "glslang gives '%s' and an image of unknown format one type; state the format "
                    "of both",
                    image->name);
    }
    allow_access_without_format(module);
    sp_merge_equal_types(module, SpvOpTypeImage);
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
