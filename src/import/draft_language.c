/* A project has one version of HLSL, as a rule, though only some of its sources show which. So the
 * first source that needs another than 2021 decides for all that are indifferent. 16-bit types
 * change the layout of `half`, so only a shader that needs them gets them. */
#include "import/draft.h"

#include "base/file.h"
#include "import/survey.h"

static void add_version(cJSON *parent, uint32_t version)
{
    if (version == HLSL_202X)
        sp_json_add_string(parent, "hlsl_version", "202x");
    else
        sp_json_add_integer(parent, "hlsl_version", version);
}

/* NULL if the user's files gave it a bad value, which is reported once it has been written. */
static SpManifest *read_back(SpDraft *draft)
{
    SpDiags ignored = {0};
    cJSON *whole = cJSON_Duplicate(draft->root, true);
    sp_json_add(whole, "shaders", cJSON_Duplicate(draft->shaders, true));
    char *text = cJSON_PrintUnformatted(whole);
    const char *path = sp_path_join(draft->arena, draft->options->manifest_folder, "draft.json");
    SpManifest *manifest = sp_manifest_parse(path, text, &ignored);
    cJSON_free(text);
    cJSON_Delete(whole);
    sp_diags_free(&ignored);
    return manifest;
}

static void survey_shader(SpDraft *draft, SpSources *sources, size_t index, SpShader *shader)
{
    SpFixedLanguage fixed = {draft->options->is_hlsl_2021, draft->has_fixed_half.items[index]};
    sp_survey_language(sources, shader, fixed, draft->arena);
}

/* Returns the project's version. */
static uint32_t survey_shaders(SpDraft *draft, const SpManifest *manifest, SpShader *shaders)
{
    SpSources *sources = sp_sources_new(manifest);
    uint32_t version = HLSL_2021;
    size_t decider = 0;
    for (size_t i = 0; i < manifest->shader_count; i++) {
        shaders[i].options.hlsl_version = version;
        survey_shader(draft, sources, i, &shaders[i]);
        if (version == HLSL_2021 && shaders[i].options.hlsl_version != version) {
            version = shaders[i].options.hlsl_version;
            decider = i;
        }
    }
    for (size_t i = 0; i < decider; i++) {
        shaders[i].options.hlsl_version = version;
        survey_shader(draft, sources, i, &shaders[i]);
    }
    sp_sources_free(sources);
    return version;
}

void sp_draft_language(SpDraft *draft)
{
    SpManifest *manifest = read_back(draft);
    if (!manifest)
        return;
    SpShader *shaders =
        sp_arena_copy(draft->arena, manifest->shaders, manifest->shader_count * sizeof *shaders);
    uint32_t version = survey_shaders(draft, manifest, shaders);
    add_version(draft->root, version);
    cJSON *json = draft->shaders->child;
    for (size_t i = 0; i < manifest->shader_count; i++, json = json->next) {
        const SpCompileOptions *found = &shaders[i].options;
        if (found->hlsl_version != version)
            add_version(json, found->hlsl_version);
        if (found->has_16_bit_types != manifest->shaders[i].options.has_16_bit_types)
            sp_json_add(json, "native_16_bit_types", cJSON_CreateBool(found->has_16_bit_types));
    }
    sp_manifest_free(manifest);
}
