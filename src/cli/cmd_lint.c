#include "base/json.h"
#include "cli/document.h"
#include "cli/print.h"
#include "lint/baseline.h"

typedef struct {
    uint64_t findings, excused, compiled;
    SpBaselineCounts baseline;
} Totals;

static void record_findings(SpCall *call, Totals *totals)
{
    cJSON *findings = cJSON_AddArrayToObject(call->json, "findings");
    SP_EACH (diag, call->diags) {
        if (!diag->rule)
            continue;
        cJSON *finding = sp_json_add(findings, NULL, sp_document_diag(call, diag));
        if (!diag->macro)
            cJSON_AddNullToObject(finding, "macro");
        totals->findings++;
    }
}

static void record_shaders(SpCall *call, const SpLintSummary *summary, Totals *totals)
{
    cJSON *shaders = cJSON_AddArrayToObject(call->json, "shaders");
    SP_EACH (linted, *summary) {
        cJSON *entry = sp_json_add_object(shaders, NULL);
        sp_json_add_string(entry, "shader", linted->shader->name);
        sp_json_add_count(entry, "permutations", linted->permutations);
        sp_json_add_count(entry, "compiled", linted->compiled);
        cJSON *skipped = cJSON_AddObjectToObject(entry, "skipped");
        for (size_t rule = 0; rule < SP_LINT_RULE_COUNT; rule++)
            if (linted->skipped[rule])
                sp_json_add_string(skipped, sp_lint_rules[rule].name, linted->skipped[rule]);
        totals->excused += linted->excused;
        totals->compiled += linted->compiled;
    }
    sp_json_add_count(call->json, "excused", totals->excused);
}

/* A rule counts as skipped if it ran on no shader. A pixel shader has the most telling reason. */
static void add_tests(SpCall *call, const SpLintSummary *summary)
{
    for (size_t rule = 0; summary->count && rule < SP_LINT_RULE_COUNT; rule++) {
        const char *skipped = summary->items[0].skipped[rule];
        SP_EACH (linted, *summary)
            if (skipped && (!linted->skipped[rule] || linted->shader->stage == SP_STAGE_PIXEL))
                skipped = linted->skipped[rule];
        sp_call_add_test(call, (SpTestCase){.rule = sp_lint_rules[rule].name,
                                            .description = sp_lint_rules[rule].description,
                                            .skipped = skipped});
    }
}

static void print_totals(SpCall *call, size_t shader_count, Totals totals)
{
    SpBuf text = {0};
    sp_add_quantity(&text, totals.findings, "finding");
    sp_buf_puts(&text, " in ");
    sp_add_quantity(&text, shader_count, "shader");
    if (sp_flag(call, "--compile")) {
        sp_buf_puts(&text, "; compiled ");
        sp_add_quantity(&text, totals.compiled, "unstripped permutation");
    }
    if (sp_flag(call, "--baseline")) {
        sp_buf_printf(&text, "; %zu more in the baseline", totals.baseline.known);
        if (totals.baseline.settled)
            sp_buf_printf(&text, ", which has %zu that --update-baseline would drop",
                          totals.baseline.settled);
    }
    if (totals.excused) {
        sp_buf_puts(&text, "; --strict adds ");
        sp_buf_count(&text, totals.excused);
        sp_buf_puts(&text,
                    totals.excused == 1 ? " that looks deliberate" : " that look deliberate");
    }
    sp_buf_putc(&text, '\n');
    sp_print_diags(call);
    sp_print(call, &text);
    sp_buf_free(&text);
}

static void run(SpCall *call)
{
    SpCompilerOptions compiling = sp_call_compiler_options(call);
    SpLintOptions options = {sp_call_selection(call), sp_flag(call, "--strict"),
                             sp_flag(call, "--compile") ? &compiling : NULL};
    call->omits_reproduction = !options.compiling;
    const char *baseline = sp_flag(call, "--baseline");
    bool updates = sp_flag(call, "--update-baseline");
    bool is_narrowed = options.selection.only || options.selection.define_count;
    if (updates && (!baseline || is_narrowed))
        sp_call_error(call,
                      "--update-baseline needs --baseline, and all the permutations of a shader");
    const SpManifest *manifest = sp_call_manifest(call);
    SpLintSummary summary = {0};
    if (manifest)
        sp_lint(manifest, &options, &summary, &call->diags);
    Totals totals = {0};
    if (baseline && !sp_call_failed(call)) {
        totals.baseline = sp_apply_baseline(baseline, updates, manifest, &summary, &call->diags);
        totals.baseline.settled *= !is_narrowed;
        sp_json_add_count(call->json, "in_baseline", totals.baseline.known);
    }
    record_findings(call, &totals);
    record_shaders(call, &summary, &totals);
    if (!sp_call_failed(call)) {
        add_tests(call, &summary);
        if (!call->wants_json)
            print_totals(call, summary.count, totals);
    }
    SP_VEC_FREE(summary);
}

static const SpFlag flags[] = {
    {"--compile", .reproduces = true,
     .help = "also compile a few unstripped permutations that together hold every line"},
    {"--strict", .reproduces = true,
     .help = "also report what looks deliberate, such as branches for other platforms"},
    {"--baseline", .value = "FILE", .help = "leave out the findings that FILE lists"},
    {"--update-baseline", .help = "first write today's findings into that file"},
    {0},
};

const SpCommand sp_command_lint = {
    .name = "lint",
    .summary = "find faults of the whole family that no single compile shows",
    .usage = "MANIFEST [FLAGS]",
    .description = "Finds errors of syntax and types in every permutation, unknown macros, dead "
                   "branches, unused axes, macros tested before they "
                   "are defined, #ifdef where #if was meant, conflicting redefinitions, includes "
                   "in the wrong letter case, and pixel inputs that the vertex shader does not "
                   "write. The manifest's \"lint\" key or a comment turns a rule off.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_compiling_flags, sp_ci_flags,
              sp_json_flags},
    .examples = {{"Look for faults in every permutation", "shaders.json"},
                 {"Also find errors in code that stripping hides", "shaders.json --compile"},
                 {"Adopt it in an old tree", "shaders.json --baseline lint.json --update-baseline"},
                 {"Write a report for code scanning", "shaders.json --sarif lint.sarif"}},
    .run = run,
};
