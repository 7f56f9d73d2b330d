/* Extensions that SPIRV-Cross asks for only in some stages or versions, or not at all. */
#include "targets/cross.h"

#include <string.h>

static bool is_multisampled_array(const SpInst *inst)
{
    return inst->op == SpvOpTypeImage && inst->words[5] && inst->words[6];
}

static bool decorates_as(const SpInst *inst, SpvDecoration decoration)
{
    return inst->op == SpvOpDecorate && inst->words[2] == decoration;
}

static void require_for_es(const SpCross *cross, spvc_compiler compiler)
{
    const SpModule *module = cross->module;
    bool is_310 = cross->options->glsl_version == SP_GLSL_ES + 310;
    if (is_310 && cross->stage == SP_STAGE_PIXEL &&
        sp_has_capability(module, SpvCapabilityGeometry))
        spvc_compiler_require_extension(compiler, "GL_EXT_geometry_shader");
    if (sp_has_capability(module, SpvCapabilityClipDistance) ||
        sp_has_capability(module, SpvCapabilityCullDistance))
        spvc_compiler_require_extension(compiler, "GL_EXT_clip_cull_distance");
    if (sp_has_capability(module, SpvCapabilityGeometryPointSize))
        spvc_compiler_require_extension(compiler, "GL_EXT_geometry_point_size");
    if (sp_has_capability(module, SpvCapabilityTessellationPointSize))
        spvc_compiler_require_extension(compiler, "GL_EXT_tessellation_point_size");
    SP_EACH_INST(inst, module)
    {
        if (is_310 && inst->op == SpvOpImageTexelPointer)
            spvc_compiler_require_extension(compiler, "GL_OES_shader_image_atomic");
        if (is_310 && is_multisampled_array(inst))
            spvc_compiler_require_extension(compiler,
                                            "GL_OES_texture_storage_multisample_2d_array");
        if (is_310 && decorates_as(inst, SpvDecorationSample))
            spvc_compiler_require_extension(compiler, "GL_OES_shader_multisample_interpolation");
        if (decorates_as(inst, SpvDecorationIndex))
            spvc_compiler_require_extension(compiler, "GL_EXT_blend_func_extended");
    }
}

static const char *find_derivative_group(const SpModule *module)
{
    return sp_has_capability(module, SpvCapabilityComputeDerivativeGroupQuadsNV)    ? "quads"
           : sp_has_capability(module, SpvCapabilityComputeDerivativeGroupLinearNV) ? "linear"
                                                                                    : NULL;
}

void sp_require_glsl_extensions(const SpCross *cross, spvc_compiler compiler)
{
    const SpModule *module = cross->module;
    if (cross->options->glsl_version > SP_GLSL_ES)
        require_for_es(cross, compiler);
    if (sp_has_capability(module, SpvCapabilityShaderViewportIndexLayerEXT))
        spvc_compiler_require_extension(compiler, "GL_ARB_shader_viewport_layer_array");
    if (sp_has_capability(module, SpvCapabilityInt64Atomics))
        spvc_compiler_require_extension(compiler, "GL_NV_shader_atomic_int64");
    if (find_derivative_group(module))
        spvc_compiler_require_extension(compiler, "GL_NV_compute_shader_derivatives");
}

void sp_add_derivative_group(const SpCross *cross, SpBuf *text)
{
    const char *group = find_derivative_group(cross->module);
    if (!group)
        return;
    const char *whole = sp_buf_finish(text, cross->module->arena),
               *size = strstr(whole, "layout(local_size_x");
    int end = size ? (int)(size - whole + strcspn(size, "\n")) : (int)strlen(whole);
    sp_buf_printf(text, "%.*s\nlayout(derivative_group_%sNV) in;%s", end, whole, group,
                  whole + end);
}
