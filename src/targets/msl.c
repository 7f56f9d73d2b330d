/* Metal Shading Language. */
#include "targets/cross.h"

#include "spirv/interface.h"

#include <string.h>

enum { ATTRIBUTE_COUNT = 31 };

/* Names that HLSL allows and this SPIRV-Cross lets through, though they are Metal's or C++'s own,
 * or hide a type or function that its output uses. In bytewise order. */
static const char *const reserved_words[] = {
    // clang-format off
    "INFINITY", "NAN", "NULL", "access", "address", "alignas", "alignof", "and", "and_eq", "array",
    "as_type", "asm", "atomic", "atomic_int", "atomic_uint", "auto", "bias", "bitand", "bitor",
    "catch", "char", "char16_t", "char2", "char3", "char32_t", "char4", "compl", "component",
    "const_cast", "constant", "constexpr", "decltype", "delete", "depth2d", "depth2d_array",
    "depth2d_ms", "depthcube", "depthcube_array", "device", "dfdx", "dfdy", "discard_fragment",
    "dynamic_cast", "explicit", "export", "fast", "fragment", "friend", "goto", "gradient2d",
    "gradient3d", "gradientcube", "kernel", "level", "long", "mem_flags", "metal", "mutable", "new",
    "noexcept", "not", "not_eq", "nullptr", "object_data", "operator", "or", "or_eq",
    "packed_float2", "packed_float3", "packed_float4", "popcount", "powr", "precise", "private",
    "protected", "ptrdiff_t", "public", "ray_data", "register", "reinterpret_cast", "rint", "rsqrt",
    "sampler", "select", "short", "short2", "short3", "short4", "signed", "size_t", "sizeof",
    "static_assert", "static_cast", "template", "texture1d", "texture1d_array", "texture2d",
    "texture2d_array", "texture2d_ms", "texture3d", "texture_buffer", "texturecube",
    "texturecube_array", "this", "thread", "thread_local", "threadgroup", "threadgroup_barrier",
    "threadgroup_imageblock", "throw", "try", "typeid", "typename", "uchar", "ulong", "union",
    "unsigned", "ushort", "using", "vec", "vertex", "virtual", "wchar_t", "xor", "xor_eq",
    // clang-format on
};

static bool is_reserved(const char *name)
{
    return bsearch(&name, reserved_words, SP_COUNT_OF(reserved_words), sizeof *reserved_words,
                   sp_compare_strings) != NULL;
}

const char *sp_msl_entry_name(const SpModule *module)
{
    const char *name = sp_inst_string(module->entry_point, 3);
    if (is_reserved(name) || !strcmp(name, "main") || !strcmp(name, "saturate"))
        return sp_arena_printf(module->arena, "%s0", name);
    /* C++ reserves names with two underscores in a row. */
    char *plain = sp_arena_strdup(module->arena, name), *end = plain;
    for (; *name; name++)
        if (name[0] != '_' || name[1] != '_')
            *end++ = *name;
    *end = '\0';
    return plain;
}

static void rename_reserved(const SpModule *module, spvc_compiler compiler)
{
    spvc_compiler_rename_entry_point(compiler, sp_inst_string(module->entry_point, 3),
                                     sp_msl_entry_name(module), sp_execution_model(module));
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpName && inst->op != SpvOpMemberName)
            continue;
        const char *name = sp_inst_string(inst, inst->op == SpvOpName ? 2 : 3);
        if (inst->words[1] == module->entry_point->words[2])
            spvc_compiler_set_name(compiler, inst->words[1], sp_msl_entry_name(module));
        else if (!is_reserved(name))
            continue;
        else if (inst->op == SpvOpName)
            spvc_compiler_set_name(compiler, inst->words[1],
                                   sp_arena_printf(module->arena, "%s0", name));
        else
            spvc_compiler_set_member_name(compiler, inst->words[1], inst->words[2],
                                          sp_arena_printf(module->arena, "%s0", name));
    }
}

/* Metal has no atomics on textures, so SPIRV-Cross wants a buffer over the same memory. */
static bool has_atomics(const SpModule *module, const SpResource *resource)
{
    if (resource->class_ != SP_REGISTER_U)
        return false;
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        if (inst->op != SpvOpImageTexelPointer)
            continue;
        const SpInst *image = sp_definition(module, inst->words[3]);
        while (image->op == SpvOpAccessChain)
            image = sp_definition(module, image->words[3]);
        if (image->result == resource->id)
            return true;
    }
    return false;
}

void sp_find_msl_slots(SpCross *cross)
{
    if (cross->msl_slots.count)
        return;
    SP_EACH (resource, cross->resources) {
        for (SpRow row = SP_METAL_BUFFER; row < SP_ROW_COUNT; row++)
            if (sp_is_in_row(resource->kind, row) ||
                (row == SP_METAL_BUFFER && has_atomics(cross->module, resource)))
                SP_PUSH(cross->msl_slots, (SpSlot){.resource = resource, .row = row});
    }
    sp_bind_slots(&cross->msl_slots, cross->options, cross->plan);
}

static void bind_resources(SpCross *cross, spvc_compiler compiler)
{
    sp_find_msl_slots(cross);
    spvc_msl_resource_binding *bindings = sp_calloc(cross->resources.count + 1, sizeof *bindings);
    SP_EACH (slot, cross->msl_slots) {
        spvc_msl_resource_binding *binding = &bindings[slot->resource - cross->resources.items];
        *(slot->row == SP_METAL_BUFFER    ? &binding->msl_buffer
          : slot->row == SP_METAL_TEXTURE ? &binding->msl_texture
                                          : &binding->msl_sampler) = slot->index;
    }
    for (size_t i = 0; i < cross->resources.count; i++) {
        const SpResource *resource = &cross->resources.items[i];
        bindings[i].stage = sp_execution_model(cross->module);
        bindings[i].desc_set =
            resource->set == SP_NO_SET ? SPVC_MSL_PUSH_CONSTANT_DESC_SET : resource->set;
        bindings[i].binding = resource->binding;
        spvc_compiler_msl_add_resource_binding(compiler, &bindings[i]);
    }
    free(bindings);
}

static bool has_attributes(const SpCross *cross)
{
    return cross->stage == SP_STAGE_VERTEX || cross->stage == SP_STAGE_HULL ||
           cross->stage == SP_STAGE_DOMAIN;
}

/* The locations that the input takes; 0 for anything else. */
static uint32_t count_attributes(const SpModule *module, const SpInst *inst, uint32_t *location)
{
    const uint32_t *given =
        inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassInput
            ? sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationLocation)
            : NULL;
    *location = given ? *given : 0;
    return given ? sp_count_locations(module, sp_type_of_one_vertex(module, inst)) : 0;
}

/* Vulkan has a 32nd location between stages. What is there moves to the highest that are free. */
uint32_t sp_msl_attribute(const SpCross *cross, uint32_t location)
{
    uint64_t taken = 0, wanted = 0;
    if (!has_attributes(cross) || cross->stage == SP_STAGE_VERTEX)
        return location;
    SP_EACH_GLOBAL(inst, cross->module)
    {
        uint32_t first, count = count_attributes(cross->module, inst, &first);
        if (count && first + count <= ATTRIBUTE_COUNT)
            taken |= ((UINT64_C(1) << count) - 1) << first;
        else if (count && first == location && count <= ATTRIBUTE_COUNT)
            wanted = (UINT64_C(1) << count) - 1;
    }
    for (uint32_t at = ATTRIBUTE_COUNT; wanted && at--;)
        if (!(wanted << at & taken) && wanted << at >> ATTRIBUTE_COUNT == 0)
            return at;
    return location;
}

/* False if an input has no attribute. */
static bool place_attributes(const SpCross *cross, spvc_compiler compiler)
{
    uint64_t taken = 0;
    SP_EACH_GLOBAL(inst, cross->module)
    {
        uint32_t location, count = count_attributes(cross->module, inst, &location);
        if (!count || !has_attributes(cross))
            continue;
        uint32_t attribute = sp_msl_attribute(cross, location);
        if ((uint64_t)attribute + count > ATTRIBUTE_COUNT || taken >> attribute & 1)
            return false;
        taken |= UINT64_C(1) << attribute;
        spvc_compiler_set_decoration(compiler, inst->result, SpvDecorationLocation, attribute);
    }
    return true;
}

static bool set_options(const SpCross *cross, spvc_compiler compiler)
{
    const SpCompileOptions *asked = cross->options;
    spvc_compiler_options options;
    if (spvc_compiler_create_compiler_options(compiler, &options))
        return false;
    spvc_compiler_options_set_uint(
        options, SPVC_COMPILER_OPTION_MSL_VERSION,
        SPVC_MAKE_MSL_VERSION(asked->msl_version / 10, asked->msl_version % 10, 0));
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_PLATFORM,
                                   asked->for_ios ? SPVC_MSL_PLATFORM_IOS
                                                  : SPVC_MSL_PLATFORM_MACOS);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE,
                                   asked->msl_version >= 21);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_IOS_USE_SIMDGROUP_FUNCTIONS,
                                   asked->msl_version >= 23);
    /* Metal has no hull stage to pass values to, so they go through a buffer. */
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_CAPTURE_OUTPUT_TO_BUFFER,
                                   sp_plan_find(cross->plan, SP_PLAN_FEEDS_HULL, 0) != NULL);
    if (cross->stage == SP_STAGE_DOMAIN)
        spvc_compiler_set_execution_mode_with_arguments(
            compiler, SpvExecutionModeOutputVertices,
            sp_find_tessellation(cross->module, cross->plan).input_points, 0, 0);
    return !spvc_compiler_install_compiler_options(compiler, options);
}

static const char *find_missing_feature(const SpCross *cross)
{
    if (cross->module->is_newer)
        return SP_NEWER_MODULE;
    if (sp_execution_model(cross->module) == SpvExecutionModelGeometry)
        return "Metal has no geometry stage";
    if (sp_execution_model(cross->module) > SpvExecutionModelGLCompute)
        return "SPIRV-Cross cannot write this stage for Metal";
    SP_EACH (resource, cross->resources) {
        if (!resource->count)
            return sp_arena_printf(cross->module->arena, SP_UNSIZED_ARRAY, resource->name);
    }
    return NULL;
}

/* SPIRV-Cross has buffers of its own: from 20 on for tessellation, and 25 for the sizes of the
 * others, which it knows to need only once it has written the text. */
static bool check_limits(const SpCross *cross, spvc_compiler compiler, SpBuf *reason)
{
    SpvExecutionModel model = sp_execution_model(cross->module);
    bool tessellates = model == SpvExecutionModelTessellationControl ||
                       model == SpvExecutionModelTessellationEvaluation ||
                       sp_plan_find(cross->plan, SP_PLAN_FEEDS_HULL, 0);
    uint32_t buffers = spvc_compiler_msl_needs_buffer_size_buffer(compiler) ? 25 : 31;
    const struct {
        uint32_t count;
        const char *name;
    } limits[SP_ROW_COUNT] = {[SP_METAL_BUFFER] = {tessellates ? 20 : buffers, "buffers"},
                              [SP_METAL_TEXTURE] = {128, "textures"},
                              [SP_METAL_SAMPLER] = {16, "samplers"}};
    SP_EACH (slot, cross->msl_slots) {
        if ((uint64_t)slot->index + slot->resource->count <= limits[slot->row].count)
            continue;
        sp_buf_printf(reason, "'%s' does not fit in the %u %s that Metal leaves it",
                      slot->resource->name, limits[slot->row].count, limits[slot->row].name);
        return false;
    }
    return true;
}

/* A discarded fragment goes on as a helper only from 2.3 on. */
static spvc_compiler new_compiler(SpCross *cross)
{
    SpBuf patched = {0};
    SpModule *copy = cross->options->msl_version < 23 ? sp_module_read(&cross->binary) : NULL;
    if (copy && sp_kill_for_demotions(copy))
        sp_module_write(copy, &patched);
    sp_module_free(copy);
    spvc_compiler compiler =
        sp_cross_compiler(cross, SPVC_BACKEND_MSL, patched.size ? &patched : NULL);
    sp_buf_free(&patched);
    return compiler;
}

bool sp_cross_to_msl(SpCross *cross, SpBuf *text, SpBuf *reason)
{
    const SpModule *module = cross->module;
    const char *source, *missing = find_missing_feature(cross);
    if (missing) {
        sp_buf_puts(reason, missing);
        return false;
    }
    spvc_compiler compiler = new_compiler(cross);
    if (!compiler || !set_options(cross, compiler))
        return sp_cross_fail(cross, reason);
    if (!place_attributes(cross, compiler)) {
        sp_buf_printf(reason, "its inputs do not fit in Metal's %d attributes", ATTRIBUTE_COUNT);
        return false;
    }
    bind_resources(cross, compiler);
    sp_cross_name_cbuffers(module, compiler);
    sp_name_shared_values(cross, module, compiler);
    rename_reserved(module, compiler);
    if (spvc_compiler_compile(compiler, &source) != SPVC_SUCCESS)
        return sp_cross_fail(cross, reason);
    if (!check_limits(cross, compiler, reason))
        return false;
    /* The reflection has promised this name. */
    if (!strstr(source, sp_arena_printf(module->arena, " %s(", sp_msl_entry_name(module)))) {
        sp_buf_puts(reason, "the entry point's name is taken in Metal");
        return false;
    }
    sp_buf_puts(text, source);
    return true;
}
