/* What follows from a shader's front end: defaults, the keys that it cannot honour, and macros. */
#include "manifest/sections.h"

#include <string.h>

enum { MAX_PREDEFINED = 32 };

/* DXC's names and numbers for the stages. */
static const SpDefine stage_macros[SP_STAGE_COUNT] = {
    [SP_STAGE_PIXEL] = {"__SHADER_STAGE_PIXEL", "0"},
    [SP_STAGE_VERTEX] = {"__SHADER_STAGE_VERTEX", "1"},
    [SP_STAGE_GEOMETRY] = {"__SHADER_STAGE_GEOMETRY", "2"},
    [SP_STAGE_HULL] = {"__SHADER_STAGE_HULL", "3"},
    [SP_STAGE_DOMAIN] = {"__SHADER_STAGE_DOMAIN", "4"},
    [SP_STAGE_COMPUTE] = {"__SHADER_STAGE_COMPUTE", "5"},
    [SP_STAGE_LIBRARY] = {"__SHADER_STAGE_LIBRARY", "6"},
    [SP_STAGE_MESH] = {"__SHADER_STAGE_MESH", "13"},
    [SP_STAGE_AMPLIFICATION] = {"__SHADER_STAGE_AMPLIFICATION", "14"},
};

/* The release is the one whose language the native front end follows. */
static const SpDefine compiler_macros[] = {
    {"__hlsl_dx_compiler", "1"},      {"__DXC_VERSION_MAJOR", "1"},   {"__DXC_VERSION_MINOR", "9"},
    {"__DXC_VERSION_RELEASE", "0"},   {"__DXC_VERSION_COMMITS", "0"}, {"__spirv__", "1"},
    {"__SPIRV_MAJOR_VERSION__", "1"},
};

static SpField top_of(SpField object)
{
    return (SpField){object.reader, object.reader->json->root, ""};
}

/* The shader's own key, or else the one at the top. */
static SpField find_key(SpField object, const char *key)
{
    SpField own = sp_field(object, key);
    return own.json ? own : sp_field(top_of(object), key);
}

static bool is_set_by_shader(const SpShader *shader, const char *macro)
{
    for (const SpAxis *axis = shader->axes; axis < shader->axes + shader->axis_count; axis++)
        for (size_t i = 0; i < axis->value_count; i++)
            if (!strcmp(axis->values[i].macro ?: axis->name, macro))
                return true;
    for (size_t i = 0; i < shader->define_count; i++)
        if (!strcmp(shader->defines[i].macro, macro))
            return true;
    return false;
}

static size_t list_macros(const SpShader *shader, SpArena *arena, SpDefine *macros)
{
    const SpCompileOptions *options = &shader->options;
    uint32_t vulkan = options->vulkan_version;
    bool has_stage = shader->stage != SP_STAGE_COUNT;
    const SpDefine from_options[] = {
        {"__HLSL_VERSION", sp_arena_printf(arena, "%u", options->hlsl_version)},
        {"__HLSL_ENABLE_16_BIT", options->has_16_bit_types ? "1" : NULL},
        {"__SHADER_TARGET_STAGE", has_stage ? stage_macros[shader->stage].text : NULL},
        {"__SHADER_TARGET_MAJOR", sp_arena_printf(arena, "%u", options->shader_model / 10)},
        {"__SHADER_TARGET_MINOR", sp_arena_printf(arena, "%u", options->shader_model % 10)},
        {"__SPIRV_MINOR_VERSION__", vulkan == 10   ? "0"
                                    : vulkan == 11 ? "3"
                                    : vulkan == 12 ? "5"
                                                   : "6"},
    };
    size_t count = 0;
    for (size_t i = 0; i < SP_COUNT_OF(compiler_macros); i++)
        macros[count++] = compiler_macros[i];
    for (size_t i = 0; has_stage && i < SP_COUNT_OF(stage_macros); i++)
        macros[count++] = stage_macros[i];
    for (size_t i = 0; i < SP_COUNT_OF(from_options); i++)
        macros[count++] = from_options[i];
    return count;
}

void sp_predefine_macros(SpShader *shader, SpArena *arena)
{
    SpDefine *macros = SP_NEW(arena, SpDefine, MAX_PREDEFINED);
    size_t count = list_macros(shader, arena, macros), kept = 0;
    for (size_t i = 0; i < count; i++)
        if (macros[i].text && !is_set_by_shader(shader, macros[i].macro))
            macros[kept++] = macros[i];
    shader->predefined = macros;
    shader->predefined_count = kept;
}

/* A define of null is in no list of the shader's, and leaves the macro undefined. */
static void predefine(SpField object, SpShader *shader)
{
    sp_predefine_macros(shader, object.reader->arena);
    SpDefine *macros = (SpDefine *)shader->predefined;
    size_t kept = 0;
    for (size_t i = 0; i < shader->predefined_count; i++)
        if (!sp_field(sp_field(object, "defines"), macros[i].macro).json &&
            !sp_field(sp_field(top_of(object), "defines"), macros[i].macro).json)
            macros[kept++] = macros[i];
    shader->predefined_count = kept;
}

/* A key at the top is reported once, however many shaders it fails in. */
static void refuse(SpField object, const SpShader *shader, const char *key, const char *what)
{
    SpField field = find_key(object, key);
    SpPlace place = sp_field_place(field);
    SP_EACH (earlier, *object.reader->diags) {
        if (earlier->place.line == place.line && earlier->place.column == place.column)
            return;
    }
    sp_field_error(field, "%s %s; set \"front_end\" to \"native\"",
                   *shader->options.front_end ? "another program cannot be asked for"
                                              : "glslang does not have",
                   what);
}

static void refuse_native_keys(SpField object, const SpShader *shader)
{
    const SpCompileOptions *options = &shader->options;
    if (shader->stage >= SP_FIRST_NATIVE_STAGE)
        refuse(object, shader, "stage", "this stage");
    /* A command carries its own flag for the version, and the key only repeats it. */
    if (options->hlsl_version != 2018 && !*options->front_end)
        refuse(object, shader, "hlsl_version", "this version of HLSL");
    if (options->buffer_layout != SP_LAYOUT_VULKAN)
        refuse(object, shader, "buffer_layout", "this layout");
    if (options->invert_y)
        refuse(object, shader, "invert_y", "this option");
    if (options->dx_position_w)
        refuse(object, shader, "dx_position_w", "this option");
}

void sp_settle_front_end(SpField object, SpShader *shader)
{
    SpCompileOptions *options = &shader->options;
    bool is_native_stage = shader->stage >= SP_FIRST_NATIVE_STAGE;
    if (is_native_stage && !find_key(object, "vulkan_version").json)
        options->vulkan_version = 12;
    sp_apply_overrides(object.reader, options);
    if (options->front_end_kind != SP_FRONT_NATIVE) {
        refuse_native_keys(object, shader);
        return;
    }
    if (!find_key(object, "hlsl_version").json)
        options->hlsl_version = 2021;
    if (is_native_stage && options->vulkan_version < 12)
        sp_field_error(sp_field(object, "stage"),
                       "this stage needs a \"vulkan_version\" of 1.2 or later");
    /* The other targets lack these stages. */
    if (is_native_stage && !find_key(object, "targets").json)
        shader->targets = 1U << SP_TARGET_SPIRV;
    predefine(object, shader);
}
