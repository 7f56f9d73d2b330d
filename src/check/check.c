/* The driver of `check`: plan a question for each class, compile, then judge the answers. */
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

static void compile(SpChecker *checker, SpSubject *subject)
{
    SpSlice *slice = subject->shown.slice;
    const char **questions = SP_NEW(subject->family->arena, const char *, slice->classes.count + 1);
    for (size_t i = 0; i < slice->classes.count; i++)
        questions[i] = sp_plan_class(subject, i);
    sp_compiler_add(checker->compiler, &(SpBatch){.slice = slice,
                                                  .within = SP_ALL,
                                                  .artifacts = 1U << SP_ARTIFACT_FACTS,
                                                  .questions = questions,
                                                  .on_result = keep_facts,
                                                  .on_done = find_uncompiled,
                                                  .context = subject});
}

void sp_check_add_writer(SpChecker *checker, SpSlice *slice)
{
    SpSubject *writer = new_subject(slice);
    SP_PUSH(checker->extra_writers, writer);
    if (sp_place_targets(slice->family, &writer->shown.placements, checker->diags))
        compile(checker, writer);
    sp_compiler_finish(checker->compiler);
}

static bool has_failed(const SpChecker *checker)
{
    return sp_diags_status(checker->diags) == SP_SETUP_ERROR;
}

static void compile_selected(SpChecker *checker)
{
    SpSlices *slices = sp_slices_new(checker->families, &checker->options->slicing);
    for (SpSlice *slice; (slice = sp_slices_next(slices, checker->diags));) {
        if (!has_something_to_check(slice->family->shader)) {
            sp_slices_release(slice);
            continue;
        }
        SpSubject *subject = new_subject(slice);
        SP_PUSH(checker->subjects, subject);
        if (sp_place_targets(slice->family, &subject->shown.placements, checker->diags) &&
            sp_plan_claims(subject, checker->diags))
            compile(checker, subject);
    }
    if (has_failed(checker))
        sp_compiler_cancel(checker->compiler);
    sp_compiler_finish(checker->compiler);
    sp_slices_free(slices);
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

    checker->compiler = sp_compiler_new(&options->compiling, diags);
    compile_selected(checker);
    if (!has_failed(checker))
        SP_EACH (subject, checker->subjects)
            SP_EACH (claim, (*subject)->claims)
                sp_confirm_name(*subject, claim, diags);
    for (size_t i = 0; i < checker->subjects.count && !has_failed(checker); i++)
        judge(checker, checker->subjects.items[i]);
    check->jobs = sp_compiler_counts(checker->compiler);
    sp_compiler_free(checker->compiler);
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
