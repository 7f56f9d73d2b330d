/* The top level of a manifest. */
#include "manifest/sections.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

#define MANIFEST_VERSION 1
#define MAX_MANIFEST_BYTES ((size_t)16 << 20)

static const char *const top_keys[] = {"version", "shaders", "include_dirs", "mounts",
                                       "defines", "$schema", "axis_groups",  NULL};

/* The keys of a newer version would only bring misleading errors. */
static bool check_version_is_known(SpField top)
{
    SpField field = sp_field(top, "version");
    int64_t version = 0;
    if (sp_json_as_integer(field.json, &version) && version > MANIFEST_VERSION) {
        sp_field_error(field, "version %s needs a newer shaderperm; this one reads version %d",
                       field.json->valuestring, MANIFEST_VERSION);
        return false;
    }
    if (field.json && version != MANIFEST_VERSION)
        sp_field_mismatch(field, "the number 1");
    return true;
}

static const char *read_folder(SpField field, const SpManifest *manifest)
{
    const char *path = sp_field_path(field);
    return path ? sp_path_join(manifest->arena, manifest->folder, path) : NULL;
}

static void read_include_dirs(SpField field, SpManifest *manifest)
{
    SpFields list = sp_field_items(field, SP_MAX_ENTRIES);
    const char **folders = SP_NEW(manifest->arena, const char *, list.count);
    for (size_t i = 0; i < list.count; i++)
        folders[i] = read_folder(list.items[i], manifest);
    manifest->include_dirs = folders;
    manifest->include_dir_count = list.count;
}

static const char *read_prefix(SpField mount, SpArena *arena)
{
    char *prefix = sp_arena_strdup(arena, mount.json->string);
    for (char *backslash = prefix; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    for (size_t length = strlen(prefix); length && prefix[length - 1] == '/';)
        prefix[--length] = '\0';
    if (!*prefix)
        sp_field_key_error(mount, "a mount needs a prefix with a name, such as /Engine");
    else if (strpbrk(prefix, "\b\f\n\r\t"))
        sp_field_key_error(mount, "a lone backslash in this prefix was read as an escape; write /");
    return prefix;
}

static void read_mounts(SpField field, SpManifest *manifest)
{
    SpFields table = sp_field_members(field, SP_MAX_ENTRIES);
    SpMount *mounts = SP_NEW(manifest->arena, SpMount, table.count);
    SpMap prefixes = {0};
    for (size_t i = 0; i < table.count; i++) {
        mounts[i].prefix = read_prefix(table.items[i], manifest->arena);
        mounts[i].folder = read_folder(table.items[i], manifest);
        sp_field_unique(table.items[i], &prefixes, "mount", mounts[i].prefix);
    }
    sp_map_free(&prefixes);
    manifest->mounts = mounts;
    manifest->mount_count = table.count;
}

static void read_top(SpField top, SpManifest *manifest)
{
    if (!check_version_is_known(top) ||
        !SP_FIELD_RECORD(top, top_keys, sp_option_keys, sp_uniform_keys, sp_review_keys,
                         sp_layout_top_keys, sp_option_rule_keys, sp_pipeline_keys,
                         sp_pipeline_top_keys, sp_specialize_keys))
        return;
    sp_field_required(top, "version");
    read_include_dirs(sp_field(top, "include_dirs"), manifest);
    read_mounts(sp_field(top, "mounts"), manifest);
    sp_read_layouts(top, manifest);

    SpShader inherited = {.targets = SP_MODULE_TARGETS, .options = sp_default_options()};
    sp_read_defines(sp_field(top, "defines"), &inherited);
    sp_read_pipeline_keys(top, &inherited);
    sp_read_options(top, &inherited);
    sp_read_uniform_buffers(top, &inherited);
    sp_read_review(top, &inherited);
    sp_read_shaders(sp_field_required(top, "shaders"), &inherited, manifest);
    if (!top.reader->error_count) {
        sp_check_option_rules_are_used(top);
        sp_check_specialized_axes_exist(top);
    }
    manifest->named_targets = top.reader->named_targets;
}

/* A manifest that is silent on DXIL or HLSL leaves them to the flag. */
unsigned sp_shader_targets(const SpManifest *manifest, const SpShader *shader, unsigned asked)
{
    return asked ? asked & (shader->targets | ~(SP_MODULE_TARGETS | manifest->named_targets))
                 : shader->targets;
}

SpManifest *sp_manifest_load(const char *path, SpDiags *diags)
{
    return sp_manifest_load_overridden(path, NULL, 0, diags);
}

/* Without a text, it reads the file. */
static SpManifest *read_manifest(const char *path, const char *text, const SpOverride *overrides,
                                 size_t count, SpDiags *diags)
{
    SpArena *arena = sp_arena_new();
    SpManifest *manifest = SP_NEW(arena, SpManifest, 1);
    manifest->arena = arena;
    manifest->path = sp_arena_strdup(arena, path);
    manifest->folder = sp_path_folder(arena, path);

    SpJson json;
    SpReader reader = {&json, arena, sp_arena_new(), diags, 0, overrides, .override_count = count};
    bool parsed = text ? sp_json_parse(&json, manifest->path, text, strlen(text), diags)
                       : sp_json_load(&json, manifest->path, MAX_MANIFEST_BYTES, diags);
    if (parsed)
        read_top((SpField){&reader, json.root, ""}, manifest);
    sp_json_free(&json);
    sp_arena_free(reader.scratch);
    sp_map_free(&reader.used);
    if (parsed && !reader.error_count)
        return manifest;
    sp_manifest_free(manifest);
    return NULL;
}

SpManifest *sp_manifest_load_overridden(const char *path, const SpOverride *overrides, size_t count,
                                        SpDiags *diags)
{
    return read_manifest(path, NULL, overrides, count, diags);
}

SpManifest *sp_manifest_parse(const char *path, const char *text, SpDiags *diags)
{
    return read_manifest(path, text, NULL, 0, diags);
}

void sp_manifest_free(SpManifest *manifest)
{
    if (!manifest)
        return;
    sp_map_free(&manifest->shader_by_name);
    sp_arena_free(manifest->arena);
}

const SpShader *sp_manifest_find(const SpManifest *manifest, const char *name)
{
    uint64_t known = sp_map_get(&manifest->shader_by_name, sp_hash_text(name));
    if (known)
        return &manifest->shaders[known - 1];
    for (size_t i = 0; i < manifest->shader_count; i++)
        if (strcmp(manifest->shaders[i].name, name) == 0)
            return &manifest->shaders[i];
    return NULL;
}

const SpShader *sp_manifest_shader(const SpManifest *manifest, const char *name, SpDiags *diags)
{
    const SpShader *shader = sp_manifest_find(manifest, name);
    if (shader)
        return shader;
    SpSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < manifest->shader_count; i++)
        sp_suggest(&suggestion, manifest->shaders[i].name);
    sp_diag(diags, SP_SETUP_ERROR, (SpPlace){manifest->path, 0, 0}, "no shader is named '%s'%s",
            name, sp_suggestion_text(sp_diags_arena(diags), &suggestion));
    return NULL;
}
