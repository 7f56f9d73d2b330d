/* unused-axis. */
#include "lint/linter.h"

#include "base/text.h"

static void mark_axes_of(SpLintJob *job, SpCondition condition, bool *is_needed)
{
    SpDiags ignored = {0}; /* a faulty condition is for `check` to report */
    SpSet holds;
    if (condition.text && sp_family_condition(job->family, condition, &holds, &ignored))
        sp_set_support(job->space, holds, is_needed);
    sp_diags_free(&ignored);
}

/* The axes that the manifest itself has a use for. */
static void find_needed_axes(SpLintJob *job, bool *is_needed)
{
    const SpShader *shader = job->family->shader;
    sp_set_support(job->space, job->family->valid, is_needed);
    for (size_t i = 0; i < shader->contract_count; i++)
        mark_axes_of(job, shader->contracts[i].when, is_needed);
    for (size_t i = 0; shader->layout && i < shader->layout->target_count; i++) {
        const SpRenderTarget *target = &shader->layout->targets[i];
        mark_axes_of(job, target->when, is_needed);
        for (size_t choice = 0; choice < target->formats.count; choice++)
            mark_axes_of(job, target->formats.items[choice].when, is_needed);
    }
}

/* Engines look up the stages of a program by one key, and `reads` pairs shaders by their axes. */
static bool pairs_shaders(const SpLintJob *job, const SpAxis *axis)
{
    const SpShader *shader = job->family->shader;
    uint64_t stages = sp_map_get(&job->linter->evidence.axis_stages, sp_hash_text(axis->name));
    if (shader->stage == SP_STAGE_COMPUTE || shader->stage == SP_STAGE_LIBRARY)
        return stages && shader->read_count;
    return stages & ~(1U << shader->stage | 1U << SP_STAGE_COMPUTE | 1U << SP_STAGE_LIBRARY) ||
           (stages && shader->read_count);
}

static const char *suggest_tested_name(SpLintJob *job, const SpAxis *axis)
{
    const SpHistory *history = &job->history;
    SpSuggestion near = {.wanted = axis->name};
    SP_EACH (facts, history->names)
        if (facts->is_tested && !facts->axis)
            sp_suggest(&near, sp_lint_text(job, facts->name));
    return sp_suggestion_text(job->family->arena, &near);
}

void sp_lint_unused_axes(SpLintJob *job)
{
    const SpShader *shader = job->family->shader;
    bool is_read[SP_MAX_AXES] = {false}, is_needed[SP_MAX_AXES] = {false};
    /* The part that could not be read may be the one that uses it. */
    if (job->judged != job->family->valid)
        return;
    sp_find_read_axes(&job->history, is_read);
    find_needed_axes(job, is_needed);
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        if (is_read[i])
            continue;
        SpFinding finding = {
            SP_LINT_UNUSED_AXIS,
            sp_manifest_key_place(job->family, &job->linter->manifest, "axes", axis->name),
            sp_atom(job->family->atoms, axis->name), SP_ALL,
            .looks_deliberate = is_needed[i] || pairs_shaders(job, axis)};
        sp_lint_report(job, finding, "shader '%s' never reads the axis '%s'%s", shader->name,
                       axis->name, suggest_tested_name(job, axis));
    }
}
