/* What follows from a shader's front end: defaults, the keys that it cannot honour, and macros. */
#include "manifest/command.h"
#include "manifest/sections.h"

#include <ctype.h>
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
    {"__hlsl_dx_compiler", "1"},    {"__DXC_VERSION_MAJOR", "1"},   {"__DXC_VERSION_MINOR", "9"},
    {"__DXC_VERSION_RELEASE", "0"}, {"__DXC_VERSION_COMMITS", "0"},
};

/* The shader's own key, or else the one at the top. */
static SpField find_key(SpField object, const char *key)
{
    SpField own = sp_field(object, key);
    return own.json ? own : sp_field(sp_field_top(object), key);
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
    SP_EACH (dropped, shader->dropped_defines)
        if (!strcmp(*dropped, macro))
            return true;
    return false;
}

/* Every front end has this one. */
static SpDefine own_stage_macro(SpStage stage, SpArena *arena)
{
    char *macro = sp_arena_printf(arena, "__SHADERPERM_STAGE_%s", sp_stage_names[stage]);
    for (char *at = macro; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return (SpDefine){macro, "1"};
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
    };
    const SpDefine for_vulkan[] = {
        {"__spirv__", "1"},
        {"__SPIRV_MAJOR_VERSION__", "1"},
        {"__SPIRV_MINOR_VERSION__", vulkan == 10   ? "0"
                                    : vulkan == 11 ? "3"
                                    : vulkan == 12 ? "5"
                                                   : "6"},
    };
    size_t count = 0;
    if (has_stage)
        macros[count++] = own_stage_macro(shader->stage, arena);
    if (!sp_has_dxc_language(options))
        return count;
    for (size_t i = 0; !shader->is_for_direct3d && i < SP_COUNT_OF(for_vulkan); i++)
        macros[count++] = for_vulkan[i];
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

const SpShader *sp_direct3d_twin(const SpShader *shader, SpArena *arena)
{
    SpShader *twin = sp_arena_copy(arena, shader, sizeof *shader);
    twin->is_for_direct3d = true;
    twin->lifts = NULL;
    twin->targets = 1U << SP_TARGET_DXIL;
    twin->options.front_end_kind = SP_FRONT_DXC;
    sp_set_dxc_command(twin, arena);
    sp_predefine_macros(twin, arena);
    return twin;
}

/* A key at the top is reported once, however many shaders it fails in. */
static void refuse(SpField object, const SpShader *shader, const char *key, const char *what)
{
    SpField field = find_key(object, key).json ? find_key(object, key) : object;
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

void sp_refuse_unhonoured_keys(SpField object, const SpShader *shader)
{
    const SpCompileOptions *options = &shader->options;
    if (sp_has_dxc_language(options))
        return;
    if (options->numbers_as_dxc)
        refuse(object, shader, "bindings", "DXC's numbering");
    if (shader->stage >= SP_FIRST_NATIVE_STAGE)
        refuse(object, shader, "stage", "this stage");
    /* A command carries its own flags for the version and the layout, which the keys repeat. */
    if (options->hlsl_version != 2018 && !*options->front_end)
        refuse(object, shader, "hlsl_version", "this version of HLSL");
    if (options->buffer_layout != SP_LAYOUT_VULKAN && !*options->front_end)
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
    sp_refuse_unhonoured_keys(object, shader);
    if (options->front_end_kind == SP_FRONT_DXC)
        sp_set_dxc_command(shader, object.reader->scratch);
    if (sp_has_dxc_language(options) && !find_key(object, "hlsl_version").json)
        options->hlsl_version = 2021;
    if (is_native_stage && sp_has_dxc_language(options) && options->vulkan_version < 12)
        sp_field_error(sp_field(object, "stage").json ? sp_field(object, "stage") : object,
                       "this stage needs a \"vulkan_version\" of 1.2 or later");
    /* The other targets lack these stages. */
    if (is_native_stage && !find_key(object, "targets").json)
        shader->targets = 1U << SP_TARGET_SPIRV;
    sp_predefine_macros(shader, object.reader->arena);
}
