#include "base/inputs.h"
#include "base/json.h"
#include "cli/document.h"
#include "cli/exports.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "driver/build.h"
#include "store/watch.h"

#include <string.h>

static void add_counts(cJSON *object, const SpShaderSummary *counts)
{
    sp_json_add_count(object, "permutations", counts->permutations);
    sp_json_add_count(object, "failed", counts->failed);
    sp_json_add_count(object, "tokens", counts->tokens);
    sp_json_add_count(object, "dead_tokens", counts->dead_tokens);
    sp_json_add_count(object, "classes", counts->classes);
    sp_json_add_count(object, "modules", counts->modules);
}

static void add_summary(cJSON *json, const SpBuildSummary *summary)
{
    static const char *const fates[] = {
        [SP_INDEX_UNTOUCHED] = "untouched",
        [SP_INDEX_WRITTEN] = "written",
        [SP_INDEX_INCOMPLETE] = "incomplete",
        [SP_INDEX_KEPT] = "kept",
    };
    add_counts(json, &summary->total);
    sp_json_add_count(json, "distinct_sources", summary->distinct_sources);
    sp_json_add_count(json, "distinct_modules", summary->distinct_modules);
    sp_json_add_count(json, "compiled", summary->jobs.compiled);
    sp_json_add_count(json, "cached", summary->jobs.cached);
    sp_json_add_count(json, "shared", summary->jobs.shared);
    sp_json_add_count(json, "files", summary->files);
    sp_json_add_string(json, "index", fates[summary->index]);
    cJSON *shaders = cJSON_AddArrayToObject(json, "shaders");
    SP_EACH (shader, summary->shaders) {
        cJSON *object = sp_json_add_object(shaders, NULL);
        sp_json_add_string(object, "name", shader->shader->name);
        add_counts(object, shader);
    }
}

static void print_summary(SpCall *call, const SpBuildSummary *summary, const char *folder,
                          double seconds)
{
    if (summary->index == SP_INDEX_KEPT)
        sp_print_remark(call, "%s still holds the last good build, and lookup answers from that",
                        folder);
    if (summary->index == SP_INDEX_INCOMPLETE)
        sp_print_remark(call, "%s holds what did build; its index is marked incomplete", folder);
    if (sp_call_failed(call) || sp_flag(call, "--quiet"))
        return;
    SpBuf line = {0};
    sp_add_quantity(&line, summary->total.permutations, "permutation");
    sp_buf_puts(&line, ", ");
    sp_buf_count(&line, summary->jobs.compiled);
    sp_buf_puts(&line, " compiled, ");
    if (summary->jobs.cached) {
        sp_buf_count(&line, summary->jobs.cached);
        sp_buf_puts(&line, " cached, ");
    }
    if (summary->total.failed) {
        sp_buf_count(&line, summary->total.failed);
        sp_buf_puts(&line, " failed, ");
    }
    sp_print_remark(call, "%s%.*f s", line.data, seconds < 1 ? 2 : 1, seconds);
    sp_buf_free(&line);
}

static void read_shard(SpCall *call, SpCompilerOptions *options)
{
    const char *text = sp_flag(call, "--shard");
    if (!text)
        return;
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    unsigned long count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || text[strspn(text, "0123456789/")] || !number || number > count ||
        count > SP_MAX_SHARDS)
        sp_call_error(call, "--shard needs I/N, with I from 1 to N and N at most %d, not '%s'",
                      SP_MAX_SHARDS, text);
    options->shard_number = (uint32_t)number;
    options->shard_count = (uint32_t)count;
}

static void check_combination(SpCall *call, const SpBuildOptions *options)
{
    bool exports = options->output.exporter.add;
    if (!options->output.folder && options->depfile.path)
        sp_call_error(call, "--depfile cannot go with --no-output");
    if (!options->depfile.path && options->depfile.target)
        sp_call_error(call, "--depfile-target needs --depfile");
    if (exports && options->compiling.shard_count)
        sp_call_error(call, "a shard is too little for a pack, a header or named files; ask "
                            "'merge' for them");
}

static SpDepfile read_depfile_flags(SpCall *call)
{
    static const char *const formats[] = {[SP_DEPFILE_MAKE] = "make", [SP_DEPFILE_CMAKE] = "cmake"};
    const char *format = sp_flag(call, "--depfile-format");
    SpDepfile depfile = {0};
    if (format)
        depfile.format =
            sp_flag_choice(call, "--depfile-format", format, formats, SP_COUNT_OF(formats));
    if (sp_flag(call, "--depfile-target")) {
        depfile.target = sp_flag_required(call, "--depfile-target", "the NAME of --depfile-target");
        depfile.target_kind = SP_TARGET_IS_FOREIGN;
    }
    if (sp_flag(call, "--stamp")) {
        if (depfile.target)
            sp_call_error(call, "--stamp and --depfile-target both name the target; give one");
        depfile.target = sp_flag_required(call, "--stamp", "the FILE of --stamp");
        depfile.target_kind = SP_TARGET_IS_STAMP;
    }
    if (sp_flag(call, "--depfile") || sp_flag(call, "--stamp") || format)
        depfile.path = sp_flag_required(call, "--depfile", "the FILE of --depfile");
    return depfile;
}

static SpBuildOptions read_options(SpCall *call)
{
    SpBuildOptions options = {.output.exporter = sp_call_exporter(call)};
    if (!sp_flag(call, "--no-output"))
        options.output.folder = sp_flag_required(call, "--output", "-o DIR");
    options.depfile = read_depfile_flags(call);
    options.targets = sp_call_build_targets(call);
    options.selection = sp_call_selection(call);
    options.slicing = sp_call_slice_options(call);
    options.compiling = sp_call_compiler_options(call);
    read_shard(call, &options.compiling);
    options.output.on_wait = sp_progress_wait;
    if (sp_flag(call, "--quiet"))
        options.compiling.on_progress = NULL;
    if (!sp_call_failed(call))
        check_combination(call, &options);
    return options;
}

/* Tells the watch, if there is one, what the build depended on. */
static void build_once(SpCall *call, const SpBuildOptions *options, SpWatch *watch)
{
    double start = sp_seconds_now();
    SpBuildSummary summary = {0};
    const SpManifest *manifest = sp_call_manifest(call);
    if (manifest)
        sp_build(manifest, options, &summary, &call->diags);
    add_summary(call->json, &summary);
    SP_EACH (shader, summary.shaders)
        sp_call_add_test(call, (SpTestCase){.shader = shader->shader->name});
    print_summary(call, &summary, options->output.folder, sp_seconds_now() - start);
    if (watch) {
        sp_watch_add(watch, call->operands.items[0]);
        SP_EACH (path, summary.probed)
            sp_watch_add(watch, *path);
    }
    sp_build_summary_free(&summary);
}

/* Each round is a call of its own, with the same words, so nothing piles up. */
static void keep_building(SpCall *call, const SpBuildOptions *options)
{
    SpWatch *watch = sp_watch_new();
    while (!call->output_is_lost) {
        SpCall round = *call;
        round.arena = sp_arena_new();
        round.json = cJSON_CreateObject();
        sp_call_name_inputs(&round);
        build_once(&round, options, watch);
        sp_call_write_verdicts(&round);
        if (round.wants_json)
            sp_document_print(&round);
        sp_print_remark(&round, "watching for changes; Ctrl-C stops");
        call->output_is_lost = round.output_is_lost;
        round.operands.items = NULL;
        round.flags.items = NULL;
        sp_call_free(&round);
        sp_inputs_forget();
        if (!call->output_is_lost)
            sp_watch_wait(watch);
    }
    sp_watch_free(watch);
}

static void run(SpCall *call)
{
    SpBuildOptions options = read_options(call);
    if (sp_flag(call, "--watch") && !sp_call_failed(call))
        keep_building(call, &options);
    else
        build_once(call, &options, NULL);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "DIR", .help = "write the shaders and their index into DIR"},
    {"--no-output", .help = "compile and report, but write nothing"},
    {"--target", .value = "LIST", .repeats = true, .reproduces = true,
     .help = "some of spirv,glsl,msl,dxil,hlsl (default: the manifest's, or the first three)"},
    {"--depfile", .value = "FILE", .help = "write the files that were read, for make or ninja"},
    {"--depfile-target", .value = "NAME",
     .help = "the target of its rule (default: DIR/index.json)"},
    {"--stamp", .value = "FILE", .help = "make FILE that target, and touch it after a good build"},
    {"--depfile-format", .value = "make|cmake",
     .help = "who reads it; ninja reads make's (the default)"},
    {"--watch", .help = "build again whenever a source or the manifest is saved"},
    {"--shard", .value = "I/N", .help = "build the Ith of N parts, which 'merge' joins"},
    {"--quiet", "-q", .help = "show neither progress nor the closing line"},
    {0},
};

const SpCommand sp_command_build = {
    .name = "build",
    .summary = "compile every valid permutation into a folder",
    .usage = "MANIFEST -o DIR [FLAGS]",
    .description = "Compiles each distinct shader among the valid permutations once, stores each "
                   "distinct file once, and writes the index that 'lookup' reads. A fault stops "
                   "only the permutations that it hits. With -D, it builds one permutation.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_part_flags, sp_compiling_flags,
              sp_export_flags, sp_ci_flags, sp_json_flags},
    .examples = {{"Build everything", "shaders.json -o out"},
                 {"Build a part of one shader, for Vulkan alone",
                  "shaders.json -o out --shader BasePass --only FOG --target spirv"},
                 {"Try a space that is too large to build whole",
                  "shaders.json --sample 200 --no-output"},
                 {"Build what the game uses", "shaders.json -o out --used seen.txt"},
                 {"Build on every save", "shaders.json -o out --watch"}},
    .run = run,
};
