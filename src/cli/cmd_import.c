#include "base/file.h"
#include "base/json.h"
#include "cli/print.h"
#include "cli/shadermake_flags.h"
#include "cli/source_flags.h"
#include "import/import.h"

#include <string.h>

enum { FROM_SHADERMAKE, FROM_UNITY };
static const char *const tool_names[] = {"shadermake", "unity"};

static const SpFlag common_flags[] = {
    {"--from", .value = "TOOL", .help = "shadermake or unity"},
    {"--output", "-o", .value = "MANIFEST", .help = "the manifest to write"},
    {"--force", "-f", .help = "replace the manifest if it exists and differs"},
    {"-D", "--define", .value = "NAME[=VALUE]", .help = "define a macro in every shader",
     .repeats = true},
    {"-I", "--include", .value = "DIR",
     .help = "an include folder; for shadermake, relative to the config", .repeats = true},
    {0},
};

static const SpFlag unity_flags[] = {
    {"--pass", .value = "NAME", .help = "unity: only this pass or kernel, or the Nth pass",
     .repeats = true},
    {"--skip", .value = "KEYWORD", .help = "unity: leave out the variants that have this keyword",
     .repeats = true},
    {"--mount", .value = "PREFIX=DIR", .help = "unity: where a package is, as Packages/NAME=DIR",
     .repeats = true},
    {0},
};

static void refuse_flags(SpCall *call, const SpFlag *flags, const char *tool)
{
    for (; flags->name; flags++) {
        if (sp_flag(call, flags->name))
            sp_call_error(call, "%s goes with --from %s", flags->name, tool);
    }
}

/* ShaderMake's #ifdef tells -DA from -DA=1, so that is kept. */
static void read_defines(SpCall *call, SpImportOptions *options)
{
    SpStrings spelt = {0};
    sp_flag_values(call, "-D", &spelt);
    const SpDefine *given = sp_call_defines(call, &options->define_count);
    SpDefine *defines = sp_arena_copy(call->arena, given, options->define_count * sizeof *given);
    for (size_t i = 0; i < options->define_count; i++) {
        SP_EACH (word, spelt) {
            if (strcmp(*word, defines[i].macro) == 0 && strcmp(given[i].text, "1") == 0)
                defines[i].text = NULL;
        }
    }
    options->defines = defines;
    SP_VEC_FREE(spelt);
}

/* The reader has the last word on values that came from the user's files. */
static void write_manifest(SpCall *call, const char *path, const cJSON *manifest)
{
    SpBuf text = {0}, old = {0};
    char *printed = cJSON_Print(manifest);
    sp_buf_printf(&text, "%s\n", printed);
    cJSON_free(printed);
    bool is_same = sp_read_file(path, text.size, &old) && strcmp(old.data, text.data) == 0;
    if (!is_same && sp_os_status(path).kind && !sp_flag(call, "--force"))
        sp_call_error(call, "'%s' exists, and differs; --force replaces it", path);
    else if (sp_call_save(call, path, &text))
        call->manifest = sp_manifest_load(path, &call->diags);
    if (call->manifest) {
        sp_buf_truncate(&text, 0);
        sp_add_quantity(&text, call->manifest->shader_count, "shader");
        sp_json_add_string(call->json, "manifest", path);
        sp_json_add_count(call->json, "shaders", call->manifest->shader_count);
        sp_print_remark(call, "wrote %s: %s", path, text.data);
    }
    sp_buf_free(&text);
    sp_buf_free(&old);
}

static void run(SpCall *call)
{
    const char *from = sp_flag_required(call, "--from", "shadermake or unity");
    const char *path = sp_flag_required(call, "--output", "the manifest to write");
    size_t tool =
        from ? sp_flag_choice(call, "--from", from, tool_names, SP_COUNT_OF(tool_names)) : 0;
    if (sp_call_failed(call))
        return;
    SpImportOptions options = {.file = call->operands.items[0],
                               .manifest_folder = sp_path_folder(call->arena, path)};
    refuse_flags(call, tool == FROM_UNITY ? sp_shadermake_flags : unity_flags, tool_names[!tool]);
    read_defines(call, &options);
    sp_read_shadermake_flags(call, &options);
    options.mounts = sp_call_mounts(call, &options.mount_count);
    sp_flag_values(call, "-I", &options.include_dirs);
    sp_flag_values(call, "--pass", &options.passes);
    sp_flag_values(call, "--skip", &options.skipped);

    cJSON *manifest = NULL;
    if (!sp_call_failed(call))
        manifest =
            (tool == FROM_UNITY ? sp_import_unity : sp_import_shadermake)(&options, &call->diags);
    if (manifest)
        write_manifest(call, path, manifest);
    if (call->manifest)
        sp_advise_shadermake_build(call, path);
    cJSON_Delete(manifest);
    SP_VEC_FREE(options.include_dirs);
    SP_VEC_FREE(options.dxc_arguments[0]);
    SP_VEC_FREE(options.dxc_arguments[1]);
    SP_VEC_FREE(options.passes);
    SP_VEC_FREE(options.skipped);
}

const SpCommand sp_command_import = {
    .name = "import",
    .summary = "write a manifest for a ShaderMake config or a Unity shader",
    .usage = "--from shadermake|unity FILE -o MANIFEST [FLAGS]",
    .description = "The manifest lists the same permutations as FILE, and points at the sources "
                   "where they are. What cannot be carried over is a warning. Import again after "
                   "the config or the keywords change.",
    .operands = {"FILE"},
    .flags = {common_flags, sp_shadermake_flags, unity_flags, sp_json_flags},
    .examples = {{"Import a ShaderMake config",
                  "--from shadermake shaders.cfg -DSPIRV -I . -o shaders.json"},
                 {"Import one pass of a Unity shader",
                  "--from unity Lit.shader --pass GBuffer -o lit.json"}},
    .run = run,
};
