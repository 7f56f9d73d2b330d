#include "base/map.h"
#include "spirv/bindings.h"
#include "spirv/reflect.h"

SpResourceKind sp_resource_kind(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
    SpRegisterClass class_ = sp_register_class(module, variable);
    bool is_written = class_ == SP_REGISTER_U;
    switch (type->op) {
    case SpvOpTypeStruct:
        return class_ == SP_REGISTER_B ? SP_UNIFORM_BUFFER : SP_STORAGE_BUFFER;
    case SpvOpTypeSampler:
        return SP_SAMPLER;
    case SpvOpTypeSampledImage:
        return SP_COMBINED_IMAGE_SAMPLER;
    case SpvOpTypeImage:
        if (type->words[3] == SpvDimSubpassData)
            return SP_INPUT_ATTACHMENT;
        if (type->words[3] == SpvDimBuffer)
            return is_written ? SP_STORAGE_TEXEL_BUFFER : SP_UNIFORM_TEXEL_BUFFER;
        return is_written ? SP_STORAGE_IMAGE : SP_SAMPLED_IMAGE;
    default:
        return SP_ACCELERATION_STRUCTURE;
    }
}

typedef enum { COMPARED = 1, INDEXED = 2 } Use;

static void mark_variables(const SpModule *module, SpId id, Use use, SpMap *uses)
{
    const SpInst *inst = sp_definition(module, id);
    if (inst->op == SpvOpVariable)
        sp_map_put(uses, sp_key(id, 0), sp_map_get(uses, sp_key(id, 0)) | use);
    if (inst->op == SpvOpSampledImage)
        mark_variables(module, inst->words[4], use, uses);
    if (inst->op == SpvOpSampledImage || inst->op == SpvOpLoad || inst->op == SpvOpAccessChain ||
        inst->op == SpvOpCopyObject || inst->op == SpvOpImage)
        mark_variables(module, inst->words[3], use, uses);
}

/* By variable. Types do not tell: all samplers have one, and Vulkan ignores an image's depth. */
static void find_uses(const SpModule *module, SpMap *uses)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        if (sp_compares_depth(inst->op))
            mark_variables(module, inst->words[3], COMPARED, uses);
        if (inst->op == SpvOpImageFetch || inst->op == SpvOpImageQuerySizeLod ||
            inst->op == SpvOpImageQuerySize)
            mark_variables(module, inst->words[3], INDEXED, uses);
    }
}

static int compare_bindings(const void *left, const void *right)
{
    const SpResource *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

void sp_list_resources(const SpModule *module, SpResources *resources)
{
    SpMap uses = {0};
    find_uses(module, &uses);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable)
            continue;
        SpId id = inst->result;
        bool is_pushed = inst->words[3] == SpvStorageClassPushConstant;
        if (!is_pushed && !sp_decoration(module, id, SP_WHOLE, SpvDecorationBinding))
            continue;
        uint64_t use = sp_map_get(&uses, sp_key(id, 0));
        SpResource resource = {.id = id,
                               .name = sp_name_of(module, id, SP_WHOLE),
                               .kind = SP_PUSH_CONSTANT,
                               .class_ = sp_register_class(module, inst),
                               .set = SP_NO_SET,
                               .is_compared = use & COMPARED,
                               .is_indexed = use & INDEXED};
        resource.type = sp_element_type(module, sp_pointee(module, inst), &resource.count);
        if (!*resource.name)
            resource.name = sp_name_of(module, resource.type->result, SP_WHOLE);
        if (!is_pushed) {
            resource.kind = sp_resource_kind(module, inst);
            resource.set = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationDescriptorSet, 0);
            resource.binding = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationBinding, 0);
        }
        SP_PUSH(*resources, resource);
    }
    SP_SORT(*resources, compare_bindings);
    sp_map_free(&uses);
}
