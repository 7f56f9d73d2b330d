#include "base/json.h"
#include "cli/print.h"
#include "driver/job_files.h"

#include <ctype.h>
#include <string.h>

/* It goes into commands that ninja, Makeflow and then a shell read. */
static const char *read_program(SpCall *call)
{
    const char *program = sp_flag(call, "--program"), *at = program;
    while (at && *at && (isalnum((unsigned char)*at) || strchr("/._+-", *at)))
        at++;
    if (at && (*at || at == program))
        sp_call_error(call, "--program needs a path of letters, digits and /._+- alone, not '%s'",
                      program);
    return program;
}

static void report(SpCall *call, const SpBuildSummary *summary, SpJobFileCounts counts)
{
    sp_json_add_count(call->json, "permutations", summary->total.permutations);
    sp_json_add_count(call->json, "distinct_sources", summary->distinct_sources);
    sp_json_add_count(call->json, "cached", summary->jobs.cached);
    sp_json_add_count(call->json, "jobs", counts.jobs);
    sp_json_add_count(call->json, "files", counts.files);
    if (sp_call_failed(call))
        return;
    SpBuf line = {0};
    sp_add_quantity(&line, counts.jobs, "job");
    sp_buf_puts(&line, " in ");
    sp_add_quantity(&line, counts.files, "file");
    sp_buf_puts(&line, ", ");
    sp_buf_count(&line, summary->jobs.cached);
    sp_print_remark(call, "%s cached", line.data);
    sp_buf_free(&line);
}

static void run(SpCall *call)
{
    SpJobFileOptions options = {.folder = sp_flag_required(call, "--output", "-o DIR")};
    options.batch_size = sp_flag_count(call, "--batch", 4096, 64);
    options.program = read_program(call);
    SpBuildOptions build = {.targets = sp_call_build_targets(call)};
    build.selection = sp_call_selection(call);
    build.slicing = sp_call_slice_options(call);
    build.compiling = sp_call_compiler_options(call);

    SpBuildSummary summary = {0};
    SpJobFileCounts counts = {0};
    const SpManifest *manifest = sp_call_manifest(call);
    if (manifest)
        counts = sp_job_files_write(manifest, &build, &options, &summary, &call->diags);
    report(call, &summary, counts);
    sp_build_summary_free(&summary);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "DIR", .help = "write the jobs, build.ninja and Makeflow into DIR"},
    {"--target", .value = "LIST", .repeats = true, .reproduces = true,
     .help = "the targets, as the build will name them (default: all)"},
    {"--batch", .value = "N", .help = "put N jobs into each file (default: 64)"},
    {"--program", .value = "PATH",
     .help = "the shaderperm that workers run (default: a copy of this one, sent along)"},
    {0},
};

const SpCommand sp_command_jobs = {
    .name = "jobs",
    .summary = "write what the cache lacks as jobs for other machines",
    .usage = "MANIFEST -o DIR [FLAGS]",
    .description = "Writes the compiles that 'build' would run as self-contained files, with a "
                   "ninja file and a Makeflow file that call 'run-job' on each. 'cache import' "
                   "takes their results, after which the same build compiles nothing.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_part_flags, sp_compiling_flags,
              sp_json_flags},
    .examples = {{"Write the jobs of a whole build", "shaders.json -o jobs"}},
    .run = run,
};
