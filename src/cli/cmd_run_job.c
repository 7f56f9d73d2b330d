#include "base/json.h"
#include "cli/call.h"
#include "driver/job_files.h"

static void run(SpCall *call)
{
    const char *jobs = call->operands.items[0];
    const char *results = sp_flag_required(call, "--output", "-o FILE");
    SpWorkerLimits limits = sp_call_compiler_options(call).limits;
    /* Whatever runs the files in parallel counts on one core for each. */
    if (!limits.worker_count)
        limits.worker_count = 1;
    if (sp_call_failed(call))
        return;
    SpRunCounts counts = sp_job_files_run(jobs, results, &limits, &call->diags);
    sp_json_add_count(call->json, "jobs", counts.jobs);
    sp_json_add_count(call->json, "lost", counts.lost);
    if (counts.lost)
        sp_diag(&call->diags, SP_WARNING, (SpPlace){.file = jobs},
                "%zu of %zu jobs crashed or passed a limit; 'build' will try them again and say "
                "which",
                counts.lost, counts.jobs);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "FILE", .help = "write the results into FILE"},
    {"--jobs", "-j", .value = "N", .help = "compile on N processes (default: 1)"},
    {"--time-limit", .value = "SECONDS", .help = "of CPU time, for each job (default: 60)"},
    {"--memory-limit", .value = "MIB", .help = "for each job (default: 4096)"},
    {0},
};

const SpCommand sp_command_run_job = {
    .name = "run-job",
    .summary = "compile a file that 'jobs' wrote",
    .usage = "FILE.job -o FILE.result [FLAGS]",
    .description = "Compiles each job in the file, without sources, manifest or cache. It refuses "
                   "a file from other versions of shaderperm or its libraries. A faulty shader is "
                   "no failure here: its errors travel in the result, and 'build' prints them.",
    .operands = {"FILE"},
    .flags = {flags, sp_json_flags},
    .examples = {{"Compile one batch", "batch.job -o batch.result"}},
    .run = run,
};
