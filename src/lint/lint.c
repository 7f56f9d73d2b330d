/* Runs the rules on each shader, and decides which of their findings are told. */
#include "lint/linter.h"

#include "base/text.h"
#include "os/os.h"

const SpLintRuleInfo sp_lint_rules[SP_LINT_RULE_COUNT] = {
    {"unknown-macro", "A macro is tested, but defined nowhere"},
    {"dead-branch", "No valid permutation of any shader takes a branch"},
    {"unused-axis", "A shader never reads one of its axes"},
    {"overridden-axis", "A source overrides the value that the manifest gives an axis"},
    {"used-before-defined", "A macro is tested before the line that defines it"},
    {"ifdef-always-defined", "#ifdef tests a macro that is always defined, but sometimes as 0"},
    {"conflicting-redefinition", "A macro is defined again with other text, and no #undef"},
    {"include-case", "The letter case of an include differs from the file's"},
    {"interface-mismatch", "A pixel input has no matching vertex output"},
    {"type-error", "Live code has a fault of syntax or types"},
    {"compile", "A line does not compile when dead code is kept"},
};

static void (*const rules[SP_LINT_RULE_COUNT])(SpLintJob *job) = {
    sp_lint_unknown_macros, sp_lint_dead_branches,   sp_lint_unused_axes,   sp_lint_overridden_axes,
    sp_lint_early_uses,     sp_lint_constant_ifdefs, sp_lint_redefinitions, sp_lint_include_case,
    sp_lint_interface,      sp_lint_types,           sp_lint_compile,
};

/* The pattern of an entry "RULE" or "RULE:PATTERN" of "off": "" for none, NULL for another rule. */
static const char *pattern_for(const char *entry, SpLintRule rule)
{
    const char *name = sp_starts_with(entry, "all") ? "all" : sp_lint_rules[rule].name;
    if (!sp_starts_with(entry, name))
        return NULL;
    return entry + strlen(name) + strspn(entry + strlen(name), ": ");
}

static bool is_rule_off(const SpShader *shader, SpLintRule rule)
{
    for (size_t i = 0; i < shader->lint_off_count; i++) {
        const char *pattern = pattern_for(shader->lint_off[i].name, rule);
        if (pattern && !*pattern)
            return true;
    }
    return false;
}

static bool matches_end_of_path(const char *pattern, const char *path)
{
    for (; path; path = strchr(path, '/')) {
        path += *path == '/';
        if (sp_os_matches(pattern, path))
            return true;
    }
    return false;
}

static bool is_silenced(const SpLintJob *job, const SpFinding *finding)
{
    const SpShader *shader = job->family->shader;
    for (size_t i = 0; i < shader->lint_off_count; i++) {
        const char *pattern = pattern_for(shader->lint_off[i].name, finding->rule);
        if (pattern &&
            (strpbrk(pattern, "/.")
                 ? matches_end_of_path(pattern, finding->place.file)
                 : finding->macro && sp_os_matches(pattern, sp_lint_text(job, finding->macro))))
            return true;
    }
    return sp_comments_ignore(&job->linter->evidence.comments, finding->place, finding->rule);
}

/* False if another shader has told it. One shader may find it again, for more permutations. */
static bool claim(SpLintJob *job, const SpFinding *finding, bool is_excused)
{
    const SpFamily *family = job->family;
    SpHash key = sp_key((uint64_t)finding->place.line << 32 | finding->macro,
                        2 * finding->rule + is_excused);
    const char *file = finding->place.file ? finding->place.file : "";
    key = sp_hash_field(key, "file", file, strlen(file));
    uint64_t ours = (uint64_t)(family->shader - family->manifest->shaders) + 1;
    uint64_t teller = sp_map_get(&job->linter->told, key);
    if (!teller) {
        sp_map_put(&job->linter->told, key, ours);
        job->summary->excused += is_excused;
    }
    return !teller || teller == ours || !finding->is_shared;
}

SpDiag *sp_lint_report(SpLintJob *job, SpFinding finding, const char *format, ...)
{
    SpSet when = sp_and(job->space, finding.when, job->judged);
    bool is_excused = finding.looks_deliberate && !job->linter->options->is_strict;
    if (!sp_set_meets(job->space, when, job->family->selected) || is_silenced(job, &finding) ||
        !claim(job, &finding, is_excused) || is_excused)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    const char *message = sp_arena_vprintf(job->family->arena, format, arguments);
    va_end(arguments);
    SpDiag *diag =
        sp_fault(&job->findings, job->space, when, SP_SHADER_ERROR, finding.place, "%s", message);
    if (diag) {
        diag->rule = sp_lint_rules[finding.rule].name;
        diag->macro = finding.macro ? sp_lint_text(job, finding.macro) : NULL;
    }
    return diag;
}

/* Reading goes on as usual after an #error, whose cause may well be a finding. */
static SpSet find_judged(SpFamily *family)
{
    SpSet judged = family->valid;
    for (size_t i = 0; i < family->faults.when.count; i++) {
        const SpDiag *fault = &family->faults.diags.items[i];
        if (fault->severity != SP_WARNING && !sp_starts_with(fault->message, "#error"))
            judged = sp_minus(family->space, judged, family->faults.when.items[i]);
    }
    return judged;
}

static void lint_family(SpLinter *linter, SpFamily *family, SpLinted *summary)
{
    SpLintJob job = {linter, family, family->space, .judged = find_judged(family),
                     .summary = summary};
    sp_history_init(&job.history, family);
    sp_family_report(family, &family->faults, linter->diags);
    for (SpLintRule rule = 0; rule < SP_LINT_RULE_COUNT; rule++) {
        if (is_rule_off(family->shader, rule))
            summary->skipped[rule] = "turned off in the manifest";
        else if (!sp_diags_have_setup_error(linter->diags))
            rules[rule](&job);
    }
    if (!sp_diags_have_setup_error(linter->diags) &&
        sp_family_is_within_limits(family, linter->diags))
        sp_family_report(family, &job.findings, linter->diags);
    sp_faults_free(&job.findings);
    sp_history_free(&job.history);
}

/* The entries at the top of the manifest stand in every shader, so one mistake is enough. */
static bool check_rule_names(const SpManifest *manifest, SpDiags *diags)
{
    for (size_t i = 0; i < manifest->shader_count; i++) {
        for (size_t at = 0; at < manifest->shaders[i].lint_off_count; at++) {
            const SpRuleName *entry = &manifest->shaders[i].lint_off[at];
            const char *name =
                sp_arena_copy(sp_diags_arena(diags), entry->name, strcspn(entry->name, ":"));
            if (!sp_lint_rule_bits(name, SP_SETUP_ERROR, entry->place, diags))
                return false;
        }
    }
    return true;
}

void sp_lint(const SpManifest *manifest, const SpLintOptions *options, SpLintSummary *summary,
             SpDiags *diags)
{
    SpSelection selection = options->selection;
    selection.record_events = true;
    SpFamilies *families =
        check_rule_names(manifest, diags) ? sp_families_open(manifest, &selection, diags) : NULL;
    if (!families)
        return;
    SpLinter linter = {options, sp_families_sources(families), diags,
                       .driver =
                           options->compiling ? sp_driver_new(options->compiling, diags) : NULL};
    sp_lint_index_feeders(&linter, manifest);
    sp_evidence_gather(&linter.evidence, manifest, linter.sources);
    SP_EACH (warning, linter.evidence.comments.warnings)
        sp_diag_copy(diags, warning);
    for (SpFamily *family;
         !sp_diags_have_setup_error(diags) && (family = sp_families_next(families, diags));) {
        SP_PUSH(*summary, (SpLinted){family->shader, .permutations = sp_set_count(
                                                         family->space, family->selected)});
        lint_family(&linter, family, &SP_LAST(*summary));
        sp_family_free(family);
    }
    sp_driver_free(linter.driver);
    sp_evidence_free(&linter.evidence);
    sp_map_free(&linter.told);
    sp_map_free(&linter.feeders);
    sp_map_free(&linter.nearest);
    sp_json_free(&linter.manifest);
    sp_families_free(families);
}
