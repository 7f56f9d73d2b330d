/* OpenGL links stages more strictly than Vulkan does: by the names of blocks, and in the older
 * versions by qualifiers. It also takes the tessellator's modes from the domain shader alone. */
#include "targets/cross.h"

#include "base/map.h"
#include "spirv/interface.h"

void sp_name_glsl_blocks(const SpCross *cross, const SpResources *resources, spvc_compiler compiler)
{
    SpMap users = {0};
    SP_EACH (resource, *resources) {
        SpHash key = sp_key(resource->type->result, 0);
        sp_map_put(&users, key, sp_map_get(&users, key) + 1);
    }
    SP_EACH (resource, *resources) {
        SpId type = resource->type->result;
        bool is_shared = sp_map_get(&users, sp_key(type, 0)) > 1;
        bool is_renamed = sp_plan_find(cross->plan, SP_PLAN_OWN_BLOCK_NAME,
                                       sp_plan_resource_key(resource->name, resource->kind));
        /* A block whose type has no name is called after its variable. */
        if (is_shared && (is_renamed || resource->kind == SP_STORAGE_BUFFER))
            spvc_compiler_set_name(compiler, type, "");
        if (is_renamed)
            spvc_compiler_set_name(compiler, is_shared ? resource->id : type,
                                   sp_arena_printf(cross->module->arena, "%s_%s", resource->name,
                                                   sp_stage_profiles[cross->stage]));
    }
    sp_map_free(&users);
}

static bool holds_integers(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
    while (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        type = sp_definition(module, type->words[2]);
    return type->op == SpvOpTypeInt || (type->op == SpvOpTypeFloat && type->words[2] == 64);
}

/* `planned` may be NULL. */
static void match_sampling(const SpCross *cross, const SpPlanEntry *planned, SpId id,
                           spvc_compiler compiler)
{
    if (!planned)
        return;
    spvc_compiler_unset_decoration(compiler, id, SpvDecorationSample);
    if (!planned->number)
        return;
    spvc_compiler_unset_decoration(compiler, id, SpvDecorationCentroid);
    spvc_compiler_set_decoration(compiler, id, SpvDecorationSample, 1);
    if (cross->options->glsl_version == SP_GLSL_ES + 310)
        spvc_compiler_require_extension(compiler, "GL_OES_shader_multisample_interpolation");
}

void sp_match_glsl_qualifiers(const SpCross *cross, const SpModule *module, spvc_compiler compiler)
{
    uint32_t version = cross->options->glsl_version;
    SP_EACH_GLOBAL(inst, module)
    {
        SpId id = inst->result;
        bool is_output = inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassOutput;
        if (inst->op != SpvOpVariable || (!is_output && inst->words[3] != SpvStorageClassInput) ||
            cross->stage == (is_output ? SP_STAGE_PIXEL : SP_STAGE_VERTEX) ||
            cross->stage == SP_STAGE_PIXEL ||
            !sp_decoration(module, id, SP_WHOLE, SpvDecorationLocation) ||
            sp_decoration(module, id, SP_WHOLE, SpvDecorationPatch))
            continue;
        match_sampling(cross, sp_plan_for_varying(module, cross->plan, SP_PLAN_SAMPLE, id), id,
                       compiler);
        if (version >= 430 && version < SP_GLSL_ES)
            continue;
        const SpPlanEntry *entry =
            sp_plan_for_varying(module, cross->plan, SP_PLAN_INTERPOLATION, id);
        SpvDecoration wanted = holds_integers(module, inst) ? SpvDecorationFlat
                               : entry                      ? (SpvDecoration)entry->number
                                                            : SpvDecorationMax;
        if (wanted == SpvDecorationMax)
            continue;
        spvc_compiler_unset_decoration(compiler, id, SpvDecorationFlat);
        spvc_compiler_unset_decoration(compiler, id, SpvDecorationNoPerspective);
        if (wanted)
            spvc_compiler_set_decoration(compiler, id, wanted, 1);
    }
}

/* Direct3D's domain has its origin at the upper left, and OpenGL's at the lower left. So the same
 * triangles go by the opposite word. */
void sp_set_glsl_tessellation(const SpCross *cross, spvc_compiler compiler)
{
    if (cross->stage != SP_STAGE_DOMAIN)
        return;
    SpTessellation modes = sp_find_tessellation(cross->module, cross->plan);
    spvc_compiler_unset_execution_mode(compiler, SpvExecutionModeVertexOrderCw);
    spvc_compiler_unset_execution_mode(compiler, SpvExecutionModeVertexOrderCcw);
    if (modes.spacing)
        spvc_compiler_set_execution_mode(compiler, modes.spacing);
    if (modes.has_points)
        spvc_compiler_set_execution_mode(compiler, SpvExecutionModePointMode);
    if (modes.winding)
        spvc_compiler_set_execution_mode(compiler, modes.winding == SpvExecutionModeVertexOrderCw
                                                       ? SpvExecutionModeVertexOrderCcw
                                                       : SpvExecutionModeVertexOrderCw);
}
