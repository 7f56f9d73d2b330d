/* What the live instructions need of the device, and of their stage. */
#include "front/native/generator.h"

static const struct {
    SpvCapability first, last;
    const char *extension;
    uint32_t core_since; /* a version of Vulkan, or 0 */
} extensions[] = {
    {SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStorageInputOutput16,
     "SPV_KHR_16bit_storage", 11},
    {SpvCapabilityDrawParameters, SpvCapabilityDrawParameters, "SPV_KHR_shader_draw_parameters",
     11},
    {SpvCapabilityDeviceGroup, SpvCapabilityDeviceGroup, "SPV_KHR_device_group", 11},
    {SpvCapabilityMultiView, SpvCapabilityMultiView, "SPV_KHR_multiview", 11},
    {SpvCapabilityShaderNonUniform, SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
     "SPV_EXT_descriptor_indexing", 0},
    {SpvCapabilityFragmentShadingRateKHR, SpvCapabilityFragmentShadingRateKHR,
     "SPV_KHR_fragment_shading_rate", 0},
    {SpvCapabilitySampleMaskPostDepthCoverage, SpvCapabilitySampleMaskPostDepthCoverage,
     "SPV_KHR_post_depth_coverage", 0},
    {SpvCapabilityRayQueryKHR, SpvCapabilityRayQueryKHR, "SPV_KHR_ray_query", 0},
    {SpvCapabilityRayTracingKHR, SpvCapabilityRayTracingKHR, "SPV_KHR_ray_tracing", 0},
    {SpvCapabilityStencilExportEXT, SpvCapabilityStencilExportEXT, "SPV_EXT_shader_stencil_export",
     0},
    {SpvCapabilityInt64ImageEXT, SpvCapabilityInt64ImageEXT, "SPV_EXT_shader_image_int64", 0},
    {SpvCapabilityShaderClockKHR, SpvCapabilityShaderClockKHR, "SPV_KHR_shader_clock", 0},
    {SpvCapabilityShaderViewportIndexLayerEXT, SpvCapabilityShaderViewportIndexLayerEXT,
     "SPV_EXT_shader_viewport_index_layer", 0},
    {SpvCapabilityShaderViewportMaskNV, SpvCapabilityShaderViewportMaskNV, "SPV_NV_viewport_array2",
     0},
    {SpvCapabilityFragmentFullyCoveredEXT, SpvCapabilityFragmentFullyCoveredEXT,
     "SPV_EXT_fragment_fully_covered", 0},
    {SpvCapabilityMeshShadingEXT, SpvCapabilityMeshShadingEXT, "SPV_EXT_mesh_shader", 0},
    {SpvCapabilityFragmentBarycentricKHR, SpvCapabilityFragmentBarycentricKHR,
     "SPV_KHR_fragment_shader_barycentric", 0},
    {SpvCapabilityComputeDerivativeGroupQuadsNV, SpvCapabilityComputeDerivativeGroupQuadsNV,
     "SPV_NV_compute_shader_derivatives", 0},
    {SpvCapabilityComputeDerivativeGroupLinearNV, SpvCapabilityComputeDerivativeGroupLinearNV,
     "SPV_NV_compute_shader_derivatives", 0},
    {SpvCapabilityGroupNonUniformPartitionedNV, SpvCapabilityGroupNonUniformPartitionedNV,
     "SPV_NV_shader_subgroup_partitioned", 0},
    {SpvCapabilityFragmentShaderPixelInterlockEXT, SpvCapabilityFragmentShaderPixelInterlockEXT,
     "SPV_EXT_fragment_shader_interlock", 0},
    {SpvCapabilityDemoteToHelperInvocation, SpvCapabilityDemoteToHelperInvocation,
     "SPV_EXT_demote_to_helper_invocation", 0},
};

static bool needs_derivatives(SpvOp op)
{
    return (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) || op == SpvOpImageQueryLod ||
           op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleDrefImplicitLod ||
           op == SpvOpImageSparseSampleImplicitLod || op == SpvOpImageSparseSampleDrefImplicitLod;
}

/* Threads form quads two by two, or four in a row. */
static void allow_derivatives(Gen *g, const GenEntry *entry, uint32_t position)
{
    const uint32_t *threads = entry->threads;
    bool is_square = threads[0] % 2 == 0 && threads[1] % 2 == 0;
    if (entry->model != SpvExecutionModelGLCompute) {
        gen_error(g, position,
                  "this takes derivatives, which only pixel and compute shaders have; give the "
                  "level, as with SampleLevel");
    } else if (!is_square && (threads[0] % 4 || threads[1] != 1 || threads[2] != 1)) {
        gen_error(g, position,
                  "derivatives need numthreads with x and y even, or a multiple of 4 by 1 by 1");
    } else {
        gen_mode(g, WORDS(is_square ? SpvExecutionModeDerivativeGroupQuadsNV
                                    : SpvExecutionModeDerivativeGroupLinearNV));
        gen_need(g, 0,
                 is_square ? SpvCapabilityComputeDerivativeGroupQuadsNV
                           : SpvCapabilityComputeDerivativeGroupLinearNV);
    }
}

static void check_shared_memory(Gen *g, const GenEntry *entry, const GenInst *live)
{
    const SpInst *inst = &live->inst;
    bool is_access = inst->op == SpvOpLoad || inst->op == SpvOpStore ||
                     inst->op == SpvOpAccessChain ||
                     (inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicXor);
    const SpInst *base =
        is_access ? &gen_inst(g, inst->words[inst->op == SpvOpStore ? 1 : 3])->inst : NULL;
    if (base && base->op == SpvOpVariable && base->words[3] == SpvStorageClassWorkgroup &&
        !entry->threads[0])
        gen_error(g, live->position,
                  "only a stage with thread groups can use 'groupshared' memory");
}

static bool is_extended_format(SpvImageFormat format)
{
    return format > SpvImageFormatRgba8Snorm && format < SpvImageFormatR64ui &&
           !(format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) &&
           !(format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
}

void gen_note_requirements(Gen *g, GenEntry *entry, const GenInst *live)
{
    const SpInst *inst = &live->inst;
    if (live->fault && !g->is_traced)
        gen_error(g, live->position, "%s", live->fault);
    if (live->needs[0]) {
        gen_need(g, 0, live->needs[0]);
        gen_need(g, 0, live->needs[1]);
    }
    if (inst->op == SpvOpTypeImage) {
        gen_need(g, 0,
                 is_extended_format(inst->words[8]) ? SpvCapabilityStorageImageExtendedFormats : 0);
        gen_need(g, 0,
                 inst->words[5] && inst->words[6] && inst->words[7] == 2 ? SpvCapabilityImageMSArray
                                                                         : 0);
    }
    if (inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassPushConstant &&
        g->push_constants++)
        gen_error(g, live->position, "a shader can use only one block of push constants");
    if (entry && entry->model != SpvExecutionModelFragment && needs_derivatives(inst->op))
        allow_derivatives(g, entry, live->position);
    if (entry && !entry->threads[0])
        check_shared_memory(g, entry, live);
}

static void add_extension(Gen *g, GenList *list, const char *name)
{
    gen_append(list, gen_make_text(g, SpvOpExtension, false, 0, 0, NULL, name, (GenIds){0}));
}

GenList gen_list_requirements(Gen *g)
{
    GenList list = {0};
    gen_need(g, 0, SpvCapabilityShader);
    SP_EACH (capability, g->capabilities)
        gen_append(&list, gen_make(g, SpvOpCapability, 0, false, 1, WORDS(*capability)));
    SP_EACH (capability, g->capabilities)
        for (size_t i = 0; i < SP_COUNT_OF(extensions); i++)
            if (*capability >= extensions[i].first && *capability <= extensions[i].last &&
                (!extensions[i].core_since ||
                 g->options->vulkan_version < extensions[i].core_since))
                add_extension(g, &list, extensions[i].extension);
    for (const SpInst *mode = g->modes.first; mode; mode = mode->next)
        if (mode->words[2] == SpvExecutionModeEarlyAndLateFragmentTestsAMD ||
            (mode->words[2] >= SpvExecutionModeStencilRefUnchangedFrontAMD &&
             mode->words[2] <= SpvExecutionModeStencilRefLessBackAMD))
            add_extension(g, &list, "SPV_AMD_shader_early_and_late_fragment_tests");
    if (g->strings.first)
        add_extension(g, &list, "SPV_KHR_non_semantic_info");
    return list;
}
