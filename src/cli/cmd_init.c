#include "base/file.h"
#include "base/json.h"
#include "cli/print.h"
#include "cli/source_flags.h"
#include "import/init.h"

#include <errno.h>

static void read_flags(SpCall *call, SpInitOptions *options)
{
    const char *stage = sp_flag(call, "--stage");
    sp_flag_values(call, "-I", &options->include_dirs);
    options->mounts = sp_call_mounts(call, &options->mount_count);
    options->defines = sp_call_defines(call, &options->define_count);
    options->entry = sp_flag(call, "--entry");
    options->stage =
        stage ? (SpStage)sp_flag_choice(call, "--stage", stage, sp_stage_names, SP_STAGE_COUNT)
              : SP_STAGE_COUNT;
}

/* It replaces nothing, since a file may have appeared while the source was read. */
static bool create_manifest(SpCall *call, const char *path, const SpBuf *text)
{
    bool is_written = sp_create_file(path, text->data, text->size);
    if (!is_written)
        sp_call_error(call, "cannot write '%s': %s", path, sp_file_error(errno));
    return is_written;
}

static void review_manifest(SpCall *call, const char *path, const SpInitResult *result)
{
    SpSliceOptions slicing = sp_call_slice_options(call);
    SpCompilerOptions compiling = sp_call_compiler_options(call);
    sp_init_try(path, &slicing, &compiling, &call->diags);
    if (result->pinned.size)
        sp_diag(&call->diags, SP_WARNING, (SpPlace){.file = path},
                "to keep the first build small, these axes have one value: %s",
                result->pinned.data);
    SpBuf command = {0};
    sp_buf_shell_word(&command, path);
    sp_json_add_string(call->json, "manifest", path);
    sp_print_remark(call, "wrote %s; review it, then run: shaderperm build %s -o out", path,
                    command.data);
    sp_buf_free(&command);
}

static void write_manifest(SpCall *call, const SpInitOptions *options)
{
    SpInitResult result = {0};
    if (sp_init(options, &result, &call->diags) &&
        create_manifest(call, options->path, &result.text))
        review_manifest(call, options->path, &result);
    if (result.never_preprocesses)
        sp_print_remark(call, "no permutation preprocesses, so nothing was written; -I, --mount "
                              "and -D can give the source what it lacks");
    sp_buf_free(&result.text);
    sp_buf_free(&result.pinned);
}

static void run(SpCall *call)
{
    const char *path = sp_flag(call, "--output");
    SpInitOptions options = {.source = call->operands.items[0],
                             .path = path ? path : "shaders.json"};
    call->hides_conditions = true;
    if (sp_os_link_status(options.path).kind)
        sp_call_error(call, "'%s' exists already; name another manifest with -o", options.path);
    read_flags(call, &options);
    if (!sp_call_failed(call))
        write_manifest(call, &options);
    SP_VEC_FREE(options.include_dirs);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "FILE", .help = "the manifest to create (default: shaders.json)"},
    {"-I", .value = "DIR", .help = "look for includes in DIR", .repeats = true},
    {"--mount", .value = "PREFIX=DIR", .help = "find a virtual path in DIR", .repeats = true},
    {"-D", .value = "NAME[=VALUE]", .help = "fix a macro, so that it is no axis", .repeats = true},
    {"--entry", .value = "NAME", .help = "the entry point (default: each that is found)"},
    {"--stage", .value = "STAGE",
     .help = "as in a manifest: vertex, pixel, compute, mesh, library and so on"},
    {0},
};

const SpCommand sp_command_init = {
    .name = "init",
    .summary = "write a first manifest from the macros that a source tests",
    .usage = "FILE [-o FILE] [FLAGS]",
    .description = "Reads FILE and its includes. Each macro that they test but do not derive "
                   "becomes an axis, with the values that the tests tell apart. Each entry point "
                   "becomes a shader, and each #error a \"require\". The front end is the native "
                   "one, for the version of HLSL that FILE needs. No file is ever replaced.",
    .operands = {"FILE"},
    .flags = {flags, sp_json_flags},
    .examples = {{"Start from a source", "Water.usf"},
                 {"Start from one with virtual includes",
                  "Water.usf --mount /Engine=Shaders -o water.json"}},
    .run = run,
};
