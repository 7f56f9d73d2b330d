/* Faults of syntax and types, in the live code of all permutations at once. */
#include "lint/linter.h"

#include "slice/typed.h"

static void report(SpLintJob *job, const SpDiag *error, SpSet when)
{
    SpFinding finding = {SP_LINT_TYPE_ERROR, error->place, .when = when};
    SpDiag *diag = sp_lint_report(job, finding, "%s", error->message);
    if (!diag)
        return;
    diag->spelling = error->spelling ? sp_arena_strdup(job->family->arena, error->spelling) : NULL;
    for (const SpNote *note = error->notes; note; note = note->next)
        sp_diag_note(&job->findings.diags, diag, note->place, "%s", note->text);
}

void sp_lint_types(SpLintJob *job)
{
    SpFamily *family = job->family;
    SpSet sound = sp_family_sound(family);
    if (sp_has_unknown_front_end(&family->shader->options) || !sound) {
        job->summary->skipped[SP_LINT_TYPE_ERROR] =
            sound ? "the language is that of another program" : "no permutation preprocesses";
        return;
    }
    SpFaults errors = {0};
    sp_check_types(family, sound, &errors, &job->findings);
    for (size_t i = 0; i < errors.when.count; i++)
        report(job, &errors.diags.items[i], errors.when.items[i]);
    sp_faults_free(&errors);
}
