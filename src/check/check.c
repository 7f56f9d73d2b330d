/* The steps of `check`: plan a question for each class, compile, then judge the answers. */
#include "check/state.h"
#include "driver/slices.h"

static bool has_something_to_check(const SpShader *shader)
{
    return shader->layout || shader->read_count;
}

static SpSubject *new_subject(SpSlice *slice)
{
    SpSubject *subject = sp_calloc(1, sizeof *subject);
    subject->shown.slice = slice;
    subject->family = slice->family;
    subject->facts = SP_NEW(slice->family->arena, const SpFacts *, slice->classes.count + 1);
    return subject;
}

static void free_subject(SpSubject *subject)
{
    SP_EACH (claim, subject->claims)
        SP_VEC_FREE(claim->cases);
    SP_VEC_FREE(subject->claims);
    SP_VEC_FREE(subject->shown.placements);
    SP_VEC_FREE(subject->shown.results);
    SP_VEC_FREE(subject->shown.contents);
    sp_diags_free(&subject->failures);
    sp_slices_release(subject->shown.slice);
    free(subject);
}

static void keep_facts(void *context, size_t class_index, const SpResult *result)
{
    SpSubject *subject = context;
    SpArena *arena = subject->family->arena;
    SpFacts *facts = SP_NEW(arena, SpFacts, 1);
    if (!sp_facts_read(sp_buf_text(&result->artifacts[SP_ARTIFACT_FACTS]), arena, facts))
        *facts = (SpFacts){.obstacle = "the prover's answer cannot be read"};
    subject->facts[class_index] = facts;
}

static void find_uncompiled(void *context)
{
    SpSubject *subject = context;
    SpFamily *family = subject->family;
    const SpSlice *slice = subject->shown.slice;
    SpSet failed = sp_faults_failed(&family->faults, family->space);
    for (size_t i = 0; i < slice->classes.count; i++)
        if (!subject->facts[i])
            failed = sp_or(family->space, failed, slice->classes.items[i].when);
    subject->uncompiled = sp_and(family->space, family->selected, failed);
}

static void ask_questions(SpSubject *subject, SpBatch *batch)
{
    SpSlice *slice = subject->shown.slice;
    const char **questions = SP_NEW(subject->family->arena, const char *, slice->classes.count + 1);
    for (size_t i = 0; i < slice->classes.count; i++)
        questions[i] = sp_plan_class(subject, i);
    batch->artifacts = 1U << SP_ARTIFACT_FACTS;
    batch->questions = questions;
    batch->on_result = keep_facts;
    batch->on_done = find_uncompiled;
    batch->context = subject;
}

static bool prepare_writer(void *context, SpBatch *batch)
{
    SpChecker *checker = context;
    SpSubject *writer = new_subject(batch->slice);
    SP_PUSH(checker->extra_writers, writer);
    if (!sp_place_targets(writer->family, &writer->shown.placements, checker->diags))
        return false;
    ask_questions(writer, batch);
    return true;
}

const SpSubject *sp_check_add_writer(SpChecker *checker, SpFamily *family)
{
    SpDriverPlan plan = {checker->options->slicing, prepare_writer, .context = checker};
    SpDiags refusal = {0}; /* too many variants leave the read unknown */
    bool fits = sp_driver_start(checker->driver, family, &plan, &refusal);
    sp_diags_free(&refusal);
    sp_driver_wait(checker->driver);
    if (fits)
        return SP_LAST(checker->extra_writers);
    sp_family_free(family);
    return NULL;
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
    SpSubject *subject = new_subject(batch->slice);
    SP_PUSH(checker->subjects, subject);
    if (!sp_place_targets(subject->family, &subject->shown.placements, checker->diags) ||
        !sp_plan_claims(subject, checker->diags))
        return false;
    ask_questions(subject, batch);
    return true;
}

static void judge(SpChecker *checker, SpSubject *subject)
{
    sp_family_report(subject->family, &subject->family->faults, checker->diags);
    SP_EACH (claim, subject->claims) {
        if (claim->contract)
            sp_judge_contract(subject, claim, checker->diags);
        else
            sp_judge_read(checker, subject, claim);
    }
    if (subject->family->shader->layout)
        sp_judge_layout(subject, checker->diags);
    if (checker->options->lists_contents)
        sp_list_contents(subject);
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

    checker->driver = sp_driver_new(&options->compiling, diags);
    sp_driver_run(checker->driver, checker->families,
                  &(SpDriverPlan){options->slicing, prepare_subject, .context = checker});
    if (!has_failed(checker))
        SP_EACH (subject, checker->subjects)
            SP_EACH (claim, (*subject)->claims)
                sp_confirm_name(*subject, claim, diags);
    for (size_t i = 0; i < checker->subjects.count && !has_failed(checker); i++)
        judge(checker, checker->subjects.items[i]);
    check->jobs = sp_driver_counts(checker->driver).jobs;
    sp_driver_free(checker->driver);
    if (!has_failed(checker))
        SP_EACH (subject, checker->subjects)
            SP_PUSH(check->shaders, &(*subject)->shown);
    return check;
}

void sp_check_free(SpCheck *check)
{
    SpChecker *checker = check->state;
    SP_EACH (subject, checker->subjects)
        free_subject(*subject);
    SP_EACH (writer, checker->extra_writers)
        free_subject(*writer);
    if (checker->families)
        sp_families_free(checker->families);
    SP_VEC_FREE(checker->subjects);
    SP_VEC_FREE(checker->extra_writers);
    SP_VEC_FREE(checker->shader_names);
    free(checker);
    SP_VEC_FREE(check->shaders);
    free(check);
}
