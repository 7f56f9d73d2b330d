/* The driver of `report`: each step adds to a JSON model, which the page's script lays out. */
#include "base/file.h"
#include "driver/slices.h"
#include "lint/lint.h"
#include "report/state.h"
#include "version.h"

static SpCheck *prove(SpReport *report)
{
    const SpReportOptions *options = report->options;
    SpCheckOptions asked = {.selection = options->selection,
                            .slicing = options->slicing,
                            .compiling = options->compiling,
                            .lists_contents = true};
    /* A specialised shader may build with more distinct sources than can be checked one by one. */
    SP_EACH (shader, report->shaders)
        asked.method = (*shader)->family->shader->lifts ? SP_METHOD_EITHER : asked.method;
    /* Naming the shaders that the build found keeps a pick that fits none of those with a layout
     * from being an error. */
    SpStrings names = {0};
    SP_EACH (shader, report->shaders)
        SP_PUSH(names, (*shader)->family->shader->name);
    asked.selection.shaders = names.items;
    asked.selection.shader_count = names.count;

    SpDiags found = {0};
    SpCheck *check = sp_check(report->manifest, &asked, &found);
    report->summary->jobs.compiled += check->jobs.compiled;
    report->summary->jobs.cached += check->jobs.cached;
    sp_report_verdicts(report, check, &found);
    sp_diags_free(&found);
    SP_VEC_FREE(names);
    return check;
}

static void lint(SpReport *report)
{
    SpDiags found = {0};
    SpLintSummary linted = {0};
    sp_lint(report->manifest, &(SpLintOptions){.selection = report->options->selection}, &linted,
            &found);
    SP_EACH (diag, found)
        sp_report_tell(report, diag->rule ? "lint" : "compile", diag);
    SP_VEC_FREE(linted);
    sp_diags_free(&found);
}

static void begin(SpReport *report)
{
    cJSON *model = report->model = cJSON_CreateObject();
    report->packed = cJSON_CreateObject();
    report->arena = sp_arena_new();
    report->sources = sp_report_sources_new(report->manifest);
    sp_json_add_string(model, "version", SP_VERSION);
    sp_json_add_string(model, "manifest", sp_path_name(report->manifest->path));
    report->problems = sp_report_array(model, "problems");
    report->conditions.items = sp_report_array(model, "conditions");
    report->macros.items = sp_report_array(model, "macros");
    report->images.items = sp_report_array(model, "images");
    report->tables.items = sp_report_array(report->packed, "tables");
}

static void add_totals(SpReport *report)
{
    const SpReportSummary *summary = report->summary;
    cJSON *totals = sp_json_add_object(report->model, "totals");
    sp_json_add_count(totals, "permutations", summary->permutations);
    sp_json_add_count(totals, "failed", summary->failed);
    sp_json_add_count(totals, "sources", summary->distinct_sources);
    sp_json_add_count(totals, "modules", summary->distinct_modules);
    sp_json_add_count(totals, "errors", report->errors);
    sp_json_add_count(totals, "warnings", report->warnings);
    sp_json_add_count(totals, "problemsLeftOut", report->problems_left_out);
    sp_json_add_count(totals, "manifestShaders", report->manifest->shader_count);
    sp_json_add_count(totals, "sourcesWithoutCode", summary->sources_without_code);
    sp_json_add_count(totals, "codeBudget", report->options->code_budget);
}

static void end(SpReport *report)
{
    SP_EACH (shader, report->shaders)
        sp_slices_release((*shader)->slice);
    SP_VEC_FREE(report->shaders);
    if (report->families)
        sp_families_free(report->families);
    SpMap *maps[] = {&report->tables.by_text, &report->conditions.by_text, &report->macros.by_text,
                     &report->images.by_text, &report->told};
    for (size_t i = 0; i < SP_COUNT_OF(maps); i++)
        sp_map_free(maps[i]);
    sp_report_sources_free(report->sources);
    cJSON_Delete(report->model);
    cJSON_Delete(report->packed);
    sp_arena_free(report->arena);
}

void sp_report(const SpManifest *manifest, const SpReportOptions *options, SpBuf *page,
               SpReportSummary *summary, SpDiags *diags)
{
    SpReport report = {
        .manifest = manifest, .options = options, .summary = summary, .diags = diags};
    begin(&report);
    report.families = sp_families_open(manifest, &options->selection, diags);
    if (report.families)
        sp_report_build(&report);
    SpCheck *check = report.families && !sp_report_has_failed(&report) ? prove(&report) : NULL;
    void (*const steps[])(SpReport *) = {lint, sp_report_axes_and_macros, sp_report_pictures};
    for (size_t i = 0; check && i < SP_COUNT_OF(steps) && !sp_report_has_failed(&report); i++)
        steps[i](&report);
    if (check && !sp_report_has_failed(&report)) {
        add_totals(&report);
        sp_report_add_files(report.sources, report.model);
        sp_report_write_page(&report, page);
    }
    if (check)
        sp_check_free(check);
    end(&report);
}
