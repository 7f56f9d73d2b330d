/* Where a texture is sampled both with comparison and without, glslang declares a twin of the same
 * name. A global's twin would take a binding of its own, and a local's holds no texture at all. */
#include "front/glslang/mend_parts.h"

#include <string.h>

/* Removes a definition, and makes all that names it name an earlier one. */
static void merge_into(SpModule *module, SpInst *removed, SpId kept)
{
    for (SpInst *inst = module->ids.items[removed->result].annotations; inst;
         inst = inst->next_annotation)
        sp_remove(inst);
    sp_remove(removed);
    for (SpInst *inst = removed->next; inst; inst = inst->next) {
        inst->type = inst->type == removed->result ? kept : inst->type;
        for (uint32_t i = 1; i < inst->count; i++)
            if (inst->is_id[i] && inst->words[i] == removed->result)
                inst->words[i] = kept;
    }
}

void sp_merge_equal_types(SpModule *module, SpvOp op)
{
    SpMap by_operands = {0};
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != op)
            continue;
        SpHash key = sp_hash(inst->words + 2, (inst->count - 2) * sizeof *inst->words);
        if (sp_map_get(&by_operands, key))
            merge_into(module, inst, (SpId)sp_map_get(&by_operands, key));
        else
            sp_map_put(&by_operands, key, inst->result);
    }
    sp_map_free(&by_operands);
}

/* A parameter or an element of an array is sampled as a depth image, but not declared as one. */
static bool flatten_mismatched_depths(SpModule *module)
{
    bool found = false;
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        if (inst->op != SpvOpSampledImage)
            continue;
        SpInst *wanted = sp_definition(module, sp_definition(module, inst->type)->words[2]);
        SpInst *given = sp_definition(module, sp_definition(module, inst->words[3])->type);
        if (wanted != given && wanted->op == SpvOpTypeImage && given->op == SpvOpTypeImage) {
            wanted->words[4] = given->words[4] = 0;
            found = true;
        }
    }
    return found;
}

/* Vulkan ignores whether an image's type says depth, so the twins can share the plain type. */
void sp_merge_depth_twins(SpModule *module)
{
    SpMap by_name = {0};
    bool has_twins = false;
    SP_EACH_GLOBAL(inst, module)
    {
        const char *name = is_resource(inst) ? sp_name_of(module, inst->result, SP_WHOLE) : "";
        SpInst *image = *name ? descriptor_type(module, inst) : NULL;
        if (!image || image->op != SpvOpTypeImage)
            continue;
        SpHash key = sp_hash_text(name);
        SpId twin = (SpId)sp_map_get(&by_name, key);
        if (!twin) {
            sp_map_put(&by_name, key, inst->result);
            continue;
        }
        image->words[4] = descriptor_type(module, sp_definition(module, twin))->words[4] = 0;
        merge_into(module, inst, twin);
        has_twins = true;
    }
    if (flatten_mismatched_depths(module) || has_twins) {
        sp_merge_equal_types(module, SpvOpTypeImage);
        sp_merge_equal_types(module, SpvOpTypeSampledImage);
    }
    sp_map_free(&by_name);
}

static bool is_local_texture(const SpModule *module, const SpInst *inst)
{
    return (inst->op == SpvOpVariable || inst->op == SpvOpFunctionParameter) &&
           sp_pointee(module, inst)->op == SpvOpTypeImage;
}

static bool is_stored(const SpInst *variable)
{
    for (const SpInst *inst = variable; inst && inst->op != SpvOpFunctionEnd; inst = inst->next)
        if (inst->op == SpvOpStore && inst->words[1] == variable->result)
            return true;
    return false;
}

static void redirect_twin(SpModule *module, const SpInst *function, SpInst *twin, SpDiags *messages)
{
    const char *name = sp_name_of(module, twin->result, SP_WHOLE);
    const SpInst *original = NULL;
    for (const SpInst *inst = function; inst != twin; inst = inst->next) {
        if (!is_local_texture(module, inst) ||
            strcmp(sp_name_of(module, inst->result, SP_WHOLE), name) != 0)
            continue;
        if (original)
            sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE,
                    "glslang mixes up the local textures named '%s'; rename one of them", name);
        original = inst;
    }
    if (!original)
        return;
    for (SpInst *inst = twin; inst && inst->op != SpvOpFunctionEnd; inst = inst->next) {
        if (inst->op == SpvOpLoad && inst->words[3] == twin->result) {
            inst->type = inst->words[1] = sp_pointee(module, original)->result;
            inst->words[3] = original->result;
        }
    }
}

void sp_mend_local_twins(SpModule *module, SpDiags *messages)
{
    const SpInst *function = module->functions;
    for (SpInst *inst = module->functions; inst; inst = inst->next) {
        if (inst->op == SpvOpFunction)
            function = inst;
        else if (inst->op == SpvOpVariable && is_local_texture(module, inst) &&
                 strcmp(sp_name_of(module, inst->result, SP_WHOLE), "param") != 0 &&
                 !is_stored(inst))
            redirect_twin(module, function, inst, messages);
    }
}
