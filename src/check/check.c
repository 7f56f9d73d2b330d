/* The steps of `check`: plan a question for each class, compile, then judge the answers. */
#include "check/family.h"
#include "driver/slices.h"

const char *const sp_method_names[] = {"modules", "family"};

static bool has_something_to_check(const SpShader *shader)
{
    return shader->layout || shader->read_count;
}

static bool has_failed(const SpChecker *checker)
{
    return sp_diags_have_setup_error(checker->diags);
}

static bool prepare_subject(void *context, SpBatch *batch)
{
    SpChecker *checker = context;
    if (!has_something_to_check(batch->slice->family->shader)) {
        sp_slices_release(batch->slice);
        return false;
    }
    SpSubject *subject = sp_subject_new(batch->slice);
    SP_PUSH(checker->all_subjects, subject);
    if (!batch->slice->is_uncut)
        SP_PUSH(checker->subjects, subject);
    if (!sp_place_targets(subject->family, &subject->shown.placements, checker->diags) ||
        !sp_plan_claims(checker, subject) || batch->slice->is_uncut)
        return false;
    sp_subject_ask(subject, batch);
    return true;
}

static void judge_modules(SpChecker *checker, SpSubject *subject)
{
    sp_family_report(subject->family, &subject->family->faults, checker->diags);
    SP_EACH (claim, subject->claims) {
        if (claim->contract)
            sp_judge_contract(subject, claim, checker->diags);
        else if (!claim->is_writer_half)
            sp_judge_read(checker, subject, claim);
    }
    if (subject->family->shader->layout)
        sp_judge_layout(subject, checker->diags);
    if (checker->options->lists_contents)
        sp_list_contents(subject);
}

static void judge(SpChecker *checker, SpSubject *subject)
{
    (subject->shown.slice->is_uncut ? sp_judge_family : judge_modules)(checker, subject);
    sp_family_is_within_limits(subject->family, checker->diags);
}

/* Spares preprocessing the shaders that claim nothing. False if that leaves none. */
static bool narrow_selection(SpChecker *checker)
{
    const SpManifest *manifest = checker->manifest;
    SpSelection *selection = &checker->selection;
    if (selection->shader_count)
        return true;
    for (size_t i = 0; i < manifest->shader_count; i++)
        if (has_something_to_check(&manifest->shaders[i]))
            SP_PUSH(checker->shader_names, manifest->shaders[i].name);
    /* A shader that is named must have each picked macro, which one that is not need not. */
    if (!selection->define_count) {
        selection->shaders = checker->shader_names.items;
        selection->shader_count = checker->shader_names.count;
    }
    return checker->shader_names.count;
}

SpCheck *sp_check(const SpManifest *manifest, const SpCheckOptions *options, SpDiags *diags)
{
    SpCheck *check = sp_calloc(1, sizeof *check);
    SpChecker *checker = check->state = sp_calloc(1, sizeof *checker);
    *checker = (SpChecker){manifest, options, diags, .selection = options->selection};
    if (narrow_selection(checker))
        checker->families = sp_families_open(manifest, &checker->selection, diags);
    if (!checker->families)
        return check;

    sp_list_round_trips(checker);
    checker->driver = sp_driver_new(&options->compiling, diags);
    static const SpCutting cuttings[] = {[SP_METHOD_MODULES] = SP_CUT_ALWAYS,
                                         [SP_METHOD_FAMILY] = SP_CUT_NEVER,
                                         [SP_METHOD_EITHER] = SP_CUT_IF_FEW};
    SpDriverPlan plan = {options->slicing, prepare_subject, .context = checker};
    plan.slicing.cutting = cuttings[options->method];
    sp_driver_run(checker->driver, checker->families, &plan);
    if (!has_failed(checker) && !options->is_trial)
        SP_EACH (subject, checker->subjects)
            SP_EACH (claim, (*subject)->claims)
                sp_confirm_name(*subject, claim, diags);
    for (size_t i = 0; i < checker->all_subjects.count && !has_failed(checker); i++)
        judge(checker, checker->all_subjects.items[i]);
    check->jobs = sp_driver_counts(checker->driver).jobs;
    sp_driver_free(checker->driver);
    if (!has_failed(checker))
        SP_EACH (subject, checker->all_subjects)
            SP_PUSH(check->shaders, &(*subject)->shown);
    return check;
}

static void free_subject(SpSubject *subject)
{
    SpSlice *slice = subject->shown.slice;
    sp_subject_free(subject);
    sp_slices_release(slice);
}

void sp_check_free(SpCheck *check)
{
    SpChecker *checker = check->state;
    SP_EACH (subject, checker->all_subjects)
        free_subject(*subject);
    SP_EACH (writer, checker->extra_writers)
        free_subject(*writer);
    if (checker->families)
        sp_families_free(checker->families);
    SP_VEC_FREE(checker->subjects);
    SP_VEC_FREE(checker->extra_writers);
    SP_VEC_FREE(checker->shader_names);
    SP_VEC_FREE(checker->all_subjects);
    SP_VEC_FREE(checker->round_trips);
    free(checker);
    SP_VEC_FREE(check->shaders);
    free(check);
}
