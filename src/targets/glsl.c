/* GLSL for OpenGL and OpenGL ES. */
#include "spirv/passes.h"
#include "targets/cross.h"
#include "targets/glsl_check.h"

#include <string.h>

typedef enum { BINDINGS_ONLY, WITH_BLOCKS, WITH_PLAIN_UNIFORMS } Form;

typedef struct {
    SpCross *cross;
    const SpModule *module; /* the cross's, or its patched copy */
    SpResources resources;  /* of that module, in the same order as the cross's */
    spvc_compiler compiler;
} Writer;

static bool is_es(const SpCompileOptions *options)
{
    return options->glsl_version > SP_GLSL_ES;
}

static bool is_at_least(const SpCompileOptions *options, uint32_t desktop, uint32_t es)
{
    return options->glsl_version >= (is_es(options) ? SP_GLSL_ES + es : desktop);
}

static const SpResource *find_resource(const Writer *writer, SpId id)
{
    for (size_t i = 0; i < writer->resources.count; i++)
        if (writer->resources.items[i].id == id)
            return &writer->cross->resources.items[i];
    return NULL;
}

/* SP_ROW_COUNT for a separate texture or sampler. */
static SpRow find_row(SpResourceKind kind, Form form)
{
    SpRow row = 0;
    while (row <= SP_GL_PLAIN_UNIFORM && !sp_is_in_row(kind, row))
        row++;
    if (row == SP_GL_UNIFORM_BLOCK && form == WITH_PLAIN_UNIFORMS)
        return SP_GL_PLAIN_UNIFORM;
    return row <= SP_GL_PLAIN_UNIFORM ? row : SP_ROW_COUNT;
}

static bool combine_samplers(const Writer *writer)
{
    spvc_variable_id no_sampler = 0;
    const spvc_combined_image_sampler *pairs;
    size_t count;
    if (spvc_compiler_build_dummy_sampler_for_combined_images(writer->compiler, &no_sampler) ||
        spvc_compiler_build_combined_image_samplers(writer->compiler) ||
        spvc_compiler_get_combined_image_samplers(writer->compiler, &pairs, &count))
        return false;
    for (const spvc_combined_image_sampler *pair = pairs; count--; pair++) {
        SpSlot slot = {.resource = find_resource(writer, pair->image_id),
                       .sampler = find_resource(writer, pair->sampler_id),
                       .row = SP_GL_TEXTURE_UNIT,
                       .id = pair->combined_id};
        if (!slot.resource)
            return false;
        const char *name = slot.resource->name;
        if (slot.sampler)
            name = sp_arena_printf(writer->module->arena, "%s_%s", name, slot.sampler->name);
        spvc_compiler_set_name(writer->compiler, slot.id, name);
        SP_PUSH(writer->cross->glsl_slots, slot);
    }
    return true;
}

static bool bind_resources(const Writer *writer, Form form)
{
    SpCross *cross = writer->cross;
    if (!combine_samplers(writer))
        return false;
    for (size_t i = 0; i < cross->resources.count; i++) {
        SpSlot slot = {.resource = &cross->resources.items[i], .id = writer->resources.items[i].id};
        slot.row = find_row(slot.resource->kind, form);
        if (slot.row != SP_ROW_COUNT)
            SP_PUSH(cross->glsl_slots, slot);
    }
    sp_bind_slots(&cross->glsl_slots, cross->options, cross->plan);
    SP_EACH (slot, cross->glsl_slots) {
        if (slot->row == SP_GL_PLAIN_UNIFORM)
            spvc_compiler_unset_decoration(writer->compiler, slot->id, SpvDecorationBinding);
        else
            spvc_compiler_set_decoration(writer->compiler, slot->id, SpvDecorationBinding,
                                         slot->index);
    }
    return true;
}

/* Only once the text is written is it known which names SPIRV-Cross had to change. */
static void read_back_names(const Writer *writer)
{
    SP_EACH (slot, writer->cross->glsl_slots) {
        if (slot->row != SP_GL_PLAIN_UNIFORM && sp_glsl_has_bindings(writer->cross->options))
            continue;
        const char *name =
            slot->row == SP_GL_UNIFORM_BLOCK
                ? spvc_compiler_get_remapped_declared_block_name(writer->compiler, slot->id)
                : spvc_compiler_get_name(writer->compiler, slot->id);
        slot->name = sp_arena_strdup(writer->cross->module->arena, name);
    }
}

/* GLSL ES 3.00 links stages by name alone. */
static void name_varyings_by_location(const Writer *writer)
{
    const SpModule *module = writer->module;
    bool is_vertex = sp_execution_model(module) == SpvExecutionModelVertex;
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable ||
            inst->words[3] != (is_vertex ? SpvStorageClassOutput : SpvStorageClassInput))
            continue;
        const uint32_t *location =
            sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationLocation);
        if (location)
            spvc_compiler_set_name(writer->compiler, inst->result,
                                   sp_arena_printf(module->arena, "varying_%u", *location));
    }
}

static bool set_options(const Writer *writer, Form form)
{
    const SpCompileOptions *asked = writer->cross->options;
    const struct {
        spvc_compiler_option option;
        unsigned value;
    } settings[] = {
        {SPVC_COMPILER_OPTION_GLSL_VERSION, asked->glsl_version % SP_GLSL_ES},
        {SPVC_COMPILER_OPTION_GLSL_ES, is_es(asked)},
        /* HLSL's float has 32 bits. */
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true},
        /* This brings locations to the versions that lack them. */
        {SPVC_COMPILER_OPTION_GLSL_SEPARATE_SHADER_OBJECTS, !is_at_least(asked, 410, 0)},
        /* macOS, which is why people ask for these versions, does not have the extension. */
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, false},
        {SPVC_COMPILER_OPTION_GLSL_EMIT_UNIFORM_BUFFER_AS_PLAIN_UNIFORMS,
         form == WITH_PLAIN_UNIFORMS},
    };
    spvc_compiler_options options;
    if (spvc_compiler_create_compiler_options(writer->compiler, &options))
        return false;
    for (size_t i = 0; i < SP_COUNT_OF(settings); i++)
        spvc_compiler_options_set_uint(options, settings[i].option, settings[i].value);
    return !spvc_compiler_install_compiler_options(writer->compiler, options);
}

static bool compile(const Writer *writer, Form form, SpBuf *text)
{
    const char *source;
    sp_cross_name_cbuffers(writer->module, writer->compiler);
    sp_name_shared_values(writer->cross, writer->module, writer->compiler);
    sp_name_glsl_blocks(writer->cross, &writer->resources, writer->compiler);
    sp_match_glsl_qualifiers(writer->cross, writer->module, writer->compiler);
    sp_set_glsl_tessellation(writer->cross, writer->compiler);
    sp_require_glsl_extensions(writer->cross, writer->compiler);
    sp_require_wave_extensions(writer->cross->module, writer->compiler);
    if (!is_at_least(writer->cross->options, 0, 310))
        name_varyings_by_location(writer);
    if (!set_options(writer, form) || spvc_compiler_compile(writer->compiler, &source))
        return false;
    read_back_names(writer);
    sp_add_without_stand_ins(text, source);
    sp_mend_cube_array_levels(writer->cross, writer->compiler, text);
    sp_cast_invocation(writer->cross, text);
    sp_add_derivative_group(writer->cross, text);
    return true;
}

/* `patched` may be empty. A failure leaves no slots. */
static bool write_form(SpCross *cross, const SpBuf *patched, Form form, SpBuf *text)
{
    SpModule *own = patched->size ? sp_module_read(patched) : NULL;
    Writer writer = {.cross = cross, .module = own ? own : cross->module};
    sp_list_resources(writer.module, &writer.resources);
    writer.compiler = sp_cross_compiler(cross, SPVC_BACKEND_GLSL, own ? patched : NULL);
    cross->glsl_slots.count = 0;
    bool written = writer.compiler && bind_resources(&writer, form) &&
                   (form == BINDINGS_ONLY || compile(&writer, form, text));
    if (!written)
        cross->glsl_slots.count = 0;
    SP_VEC_FREE(writer.resources);
    sp_module_free(own);
    return written;
}

/* Whether some resource may end up without a binding. */
static bool may_need_names(const SpCross *cross)
{
    return is_es(cross->options) || !sp_glsl_has_bindings(cross->options) ||
           sp_has_hlsl_packing(cross->module) ||
           (cross->resources.count && SP_LAST(cross->resources).kind == SP_PUSH_CONSTANT);
}

/* Runs the pass on `patched`, or on the module while that is empty. A failure changes nothing. */
static bool patch(const SpCross *cross, bool (*pass)(SpModule *), SpBuf *patched)
{
    SpModule *copy = sp_module_read(patched->size ? patched : &cross->binary);
    bool is_patched = pass(copy);
    if (is_patched) {
        SpModule *ordered = sp_canonical_with_semantics(copy);
        sp_module_write(ordered, patched);
        sp_module_free(ordered);
    }
    sp_module_free(copy);
    return is_patched;
}

static void replace_waves(const SpCross *cross, SpBuf *patched)
{
    SpModule *copy = sp_module_read(patched->size ? patched : &cross->binary);
    sp_add_wave_stand_ins(copy);
    sp_module_write(copy, patched);
    sp_module_free(copy);
}

/* What the version lacks, of those things that SPIRV-Cross would write regardless; or NULL. */
static const char *find_missing_feature(const SpCross *cross)
{
    const SpCompileOptions *options = cross->options;
    SpvExecutionModel model = sp_execution_model(cross->module);
    if (cross->module->is_newer)
        return SP_NEWER_MODULE;
    if (model > SpvExecutionModelGLCompute)
        return "OpenGL has no such stage";
    if (model == SpvExecutionModelGLCompute && !is_at_least(options, 430, 310))
        return "compute shaders need a \"glsl_version\" of 430 or 310es";
    if (model != SpvExecutionModelVertex && model != SpvExecutionModelFragment &&
        !is_at_least(options, 0, 310))
        return "this stage needs a \"glsl_version\" of 310es";
    if (!is_at_least(options, 430, 310) && sp_uses_subgroups(cross->module))
        return "wave intrinsics need a \"glsl_version\" of 430 or 310es";
    SP_EACH (resource, cross->resources) {
        SpRow row = find_row(resource->kind, WITH_BLOCKS);
        if (!resource->count)
            return sp_arena_printf(cross->module->arena, SP_UNSIZED_ARRAY, resource->name);
        if (row == SP_GL_STORAGE_BLOCK && !is_at_least(options, 430, 310))
            return "structured buffers need a \"glsl_version\" of 430 or 310es";
        if (row == SP_GL_IMAGE_UNIT && !is_at_least(options, 420, 310))
            return "writable textures need a \"glsl_version\" of 420 or 310es";
        if (row == SP_GL_IMAGE_UNIT && is_es(options) && !resource->type->words[8])
            return "GLSL ES needs the format of a writable texture; give it [[vk::image_format]]";
    }
    return NULL;
}

static bool write_text(SpCross *cross, SpBuf *text, SpBuf *reason)
{
    cross->has_glsl_slots = true;
    const char *missing = find_missing_feature(cross);
    if (missing) {
        sp_buf_puts(reason, missing);
        return false;
    }
    SpBuf patched = {0};
    if (sp_has_hlsl_packing(cross->module))
        patch(cross, sp_split_packed_vectors, &patched);
    if (sp_has_mixed_matrices(cross->module) && !patch(cross, sp_separate_matrices, &patched)) {
        sp_buf_puts(reason, "a struct has both row-major and column-major matrices");
        sp_buf_free(&patched);
        return false;
    }
    if (sp_has_capability(cross->module, SpvCapabilityDemoteToHelperInvocation))
        patch(cross, sp_kill_for_demotions, &patched);
    if (sp_has_unsigned_sample(cross->module))
        patch(cross, sp_sign_samples, &patched);
    if (sp_uses_subgroups(cross->module))
        replace_waves(cross, &patched);
    bool written = write_form(cross, &patched, WITH_BLOCKS, text);
    /* The last resort for a cbuffer that no block layout describes. */
    const char *failure = spvc_context_get_last_error_string(cross->context);
    if (!written && may_need_names(cross) &&
        (strstr(failure, "std140") || strstr(failure, "enhanced")))
        written = write_form(cross, &patched, WITH_PLAIN_UNIFORMS, text);
    sp_buf_free(&patched);
    if (!written && !*spvc_context_get_last_error_string(cross->context))
        sp_buf_puts(reason, "a texture with a combined sampler is used with another sampler too");
    return written || sp_cross_fail(cross, reason);
}

/* For the older versions, SPIRV-Cross writes many things that they do not have. In all, it
 * miswrites comparisons with a 1D texture. */
bool sp_cross_to_glsl(SpCross *cross, SpBuf *text, SpBuf *reason)
{
    const SpCompileOptions *options = cross->options;
    if (!write_text(cross, text, reason))
        return false;
    if (!is_es(options) && options->glsl_version >= 450 &&
        !sp_has_capability(cross->module, SpvCapabilitySampled1D))
        return true;
    SpBuf error = {0};
    bool compiles = sp_glsl_compiles(text->data, sp_execution_model(cross->module), &error);
    if (!compiles)
        sp_buf_printf(reason, "with a \"glsl_version\" of %u%s, %s",
                      options->glsl_version % SP_GLSL_ES, is_es(options) ? "es" : "",
                      sp_buf_text(&error));
    sp_buf_free(&error);
    return compiles;
}

void sp_find_glsl_slots(SpCross *cross)
{
    if (cross->has_glsl_slots || !cross->resources.count)
        return;
    SpBuf unused = {0};
    if (may_need_names(cross) || find_missing_feature(cross))
        write_text(cross, &unused, &unused);
    else
        write_form(cross, &unused, BINDINGS_ONLY, NULL);
    cross->has_glsl_slots = true;
    sp_buf_free(&unused);
}
