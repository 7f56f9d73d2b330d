#include "base/file.h"
#include "base/json.h"
#include "cli/print.h"
#include "report/report.h"

enum { DEFAULT_CODE_KIB = 8192, MOST_CODE_KIB = 262144, DEFAULT_PICTURES = 3, MOST_PICTURES = 32 };

static SpReportOptions read_options(SpCall *call)
{
    SpReportOptions options = {
        .selection = sp_call_selection(call),
        .slicing = sp_call_slice_options(call),
        .compiling = sp_call_compiler_options(call),
        .code_budget = sp_flag_count(call, "--max-code", MOST_CODE_KIB, DEFAULT_CODE_KIB) << 10,
        .pictures_per_shader = sp_flag_count(call, "--pictures", MOST_PICTURES, DEFAULT_PICTURES),
    };
    options.selection.targets = sp_call_targets(call);
    if (sp_flag(call, "--no-pictures"))
        options.pictures_per_shader = 0;
    return options;
}

static void document(cJSON *json, const char *path, size_t size, const SpReportSummary *summary)
{
    sp_json_add_string(json, "file", path);
    sp_json_add_count(json, "bytes", size);
    sp_json_add_count(json, "permutations", summary->permutations);
    sp_json_add_count(json, "distinct_sources", summary->distinct_sources);
    sp_json_add_count(json, "distinct_modules", summary->distinct_modules);
    sp_json_add_count(json, "failed", summary->failed);
    sp_json_add_count(json, "compiled", summary->jobs.compiled);
    sp_json_add_count(json, "cached", summary->jobs.cached);
    sp_json_add_count(json, "sources_without_code", summary->sources_without_code);
    sp_json_add_count(json, "pictures", summary->pictures);
}

static void summarise(SpCall *call, const char *path, size_t size, const SpReportSummary *summary)
{
    SpBuf line = {0};
    sp_add_quantity(&line, summary->permutations, "permutation");
    sp_buf_puts(&line, ", ");
    sp_buf_count(&line, (size + 1023) >> 10);
    sp_buf_puts(&line, " KiB");
    if (summary->sources_without_code) {
        sp_buf_puts(&line, "; --max-code left out the code of ");
        sp_add_quantity(&line, summary->sources_without_code, "source");
    }
    if (summary->picture_failures) {
        sp_buf_puts(&line, "; the page says why it could not draw ");
        sp_add_quantity(&line, summary->picture_failures, "shader");
    }
    sp_print_remark(call, "wrote %s: %s", path, line.data);
    sp_buf_free(&line);
}

static void run(SpCall *call)
{
    call->omits_reproduction = true;
    const char *path = sp_flag_required(call, "--output", "-o FILE.html");
    SpReportOptions options = read_options(call);
    const SpManifest *manifest = sp_call_manifest(call);
    if (!manifest)
        return;
    SpBuf page = {0};
    SpReportSummary summary = {0};
    sp_report(manifest, &options, &page, &summary, &call->diags);
    if (!sp_call_failed(call) && sp_call_save(call, path, &page)) {
        document(call->json, path, page.size, &summary);
        summarise(call, path, page.size, &summary);
    }
    sp_buf_free(&page);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "FILE", .help = "write the page to FILE"},
    {"--target", .value = "LIST", .repeats = true, .reproduces = true,
     .help = "some of spirv,glsl,msl (default: all three)"},
    {"--max-code", .value = "KIB",
     .help = "embed at most this much code, before compression (default: 8192)"},
    {"--pictures", .value = "N", .help = "draw up to N permutations of each shader (default: 3)"},
    {"--no-pictures", .help = "draw nothing, and do not load Vulkan"},
    {0},
};

const SpCommand sp_command_report = {
    .name = "report",
    .summary = "write one HTML page on the whole family",
    .usage = "MANIFEST -o FILE.html [FLAGS]",
    .description = "Builds, checks and lints, and writes one page that needs no network: the "
                   "problems with their source lines, what each channel holds, what each axis "
                   "costs, macro chains, pictures, and each permutation's layout and code. The "
                   "page is also written when a shader is at fault, and the status is then 1.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_part_flags, sp_compiling_flags,
              sp_json_flags},
    .examples = {{"Write the page", "shaders.json -o report.html"},
                 {"Report on a space that is too large to build whole",
                  "shaders.json -o report.html --sample 500"}},
    .run = run,
};
