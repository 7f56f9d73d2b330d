#include "import/unity_platform.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { DEFAULT_TARGET = 25, KERNEL_TARGET = 50 };

#define API_PREFIX "SHADER_API_"

/* The compiler knows a texture type for each precision of its texels. */
static const SpDefine compiler_defines[] = {
    {"UNITY_COMPILER_HLSL", "1"},
    {"UNITY_VERSION", "600000"},
    {"Texture2D_half", "Texture2D"},
    {"Texture2D_float", "Texture2D"},
    {"Texture2DArray_half", "Texture2DArray"},
    {"Texture2DArray_float", "Texture2DArray"},
    {"Texture3D_half", "Texture3D"},
    {"Texture3D_float", "Texture3D"},
    {"TextureCube_half", "TextureCube"},
    {"TextureCube_float", "TextureCube"},
    {"TextureCubeArray_half", "TextureCubeArray"},
    {"TextureCubeArray_float", "TextureCubeArray"},
};

/* An option that ends in a colon gives its macro a value. One `is_default` takes its macro away. */
static const struct {
    const char *option, *macro;
    bool is_default;
} instancing_macros[] = {
    {"procedural:", "UNITY_INSTANCING_PROCEDURAL_FUNC", false},
    {"maxcount:", "UNITY_MAX_INSTANCE_COUNT", false},
    {"forcemaxcount:", "UNITY_FORCE_MAX_INSTANCE_COUNT", false},
    {"assumeuniformscaling", "UNITY_ASSUME_UNIFORM_SCALING", false},
    {"nomatrices", "UNITY_DONT_INSTANCE_OBJECT_MATRICES", false},
    {"renderinglayer", "UNITY_INSTANCED_RENDERING_LAYER", false},
    {"nolodfade", "UNITY_INSTANCED_LOD_FADE", true},
    {"nolightprobe", "UNITY_INSTANCED_SH", true},
    {"nolightmap", "UNITY_INSTANCED_LIGHTMAPSTS", true},
};

/* The graphics API that -D names, or NULL. */
static const char *given_api(const SpImportOptions *options)
{
    for (size_t i = 0; i < options->define_count; i++) {
        const char *macro = options->defines[i].macro;
        if (sp_starts_with(macro, API_PREFIX) && strcmp(macro, API_PREFIX "DESKTOP") != 0 &&
            strcmp(macro, API_PREFIX "MOBILE") != 0)
            return macro + strlen(API_PREFIX);
    }
    return NULL;
}

void sp_unity_platform_defines(const SpImportOptions *options, SpDraftDefines *defines)
{
    if (!given_api(options))
        SP_PUSH(*defines, (SpDefine){API_PREFIX "VULKAN", "1"});
    if (!sp_draft_given(options, API_PREFIX "MOBILE"))
        SP_PUSH(*defines, (SpDefine){API_PREFIX "DESKTOP", "1"});
    for (size_t i = 0; i < SP_COUNT_OF(compiler_defines); i++)
        SP_PUSH(*defines, compiler_defines[i]);
    sp_draft_add_given(options, defines);
}

const char *sp_unity_renderer(const SpDraft *draft)
{
    const char *api = given_api(draft->options);
    char *name = sp_arena_strdup(draft->arena, api ? api : "VULKAN");
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return name;
}

static void add_define(const SpUnityProgram *program, const char *macro, const char *text,
                       SpDraftDefines *defines)
{
    if (!sp_draft_given(program->draft->options, macro))
        SP_PUSH(*defines, (SpDefine){macro, text});
}

void sp_unity_program_defines(const SpUnityProgram *program, SpDraftDefines *defines)
{
    int target = program->target          ? program->target
                 : program->kernels.count ? KERNEL_TARGET
                                          : DEFAULT_TARGET;
    add_define(program, "SHADER_TARGET", sp_arena_printf(program->draft->arena, "%d", target),
               defines);
    for (size_t i = 0; i < SP_COUNT_OF(instancing_macros); i++) {
        const char *value = sp_unity_instancing_option(program, instancing_macros[i].option);
        if (instancing_macros[i].is_default ? program->is_instanced && !value : value != NULL)
            add_define(program, instancing_macros[i].macro, value && *value ? value : "1", defines);
    }
}
