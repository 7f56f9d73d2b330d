/* A shader under examination, from the questions for its classes to their facts. */
#include "check/state.h"

SpSubject *sp_subject_new(SpSlice *slice)
{
    SpSubject *subject = sp_calloc(1, sizeof *subject);
    subject->shown.slice = slice;
    subject->family = slice->family;
    subject->facts = SP_NEW(slice->family->arena, const SpFacts *, slice->classes.count + 1);
    return subject;
}

void sp_subject_free(SpSubject *subject)
{
    SP_EACH (claim, subject->claims)
        SP_VEC_FREE(claim->cases);
    SP_VEC_FREE(subject->claims);
    SP_VEC_FREE(subject->shown.placements);
    SP_VEC_FREE(subject->shown.results);
    SP_VEC_FREE(subject->shown.contents);
    SP_VEC_FREE(subject->shown.inputs);
    sp_diags_free(&subject->failures);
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

void sp_subject_ask(SpSubject *subject, SpBatch *batch)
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
    SpSubject *writer = sp_subject_new(batch->slice);
    SP_PUSH(checker->extra_writers, writer);
    if (!sp_place_targets(writer->family, &writer->shown.placements, checker->diags) ||
        !sp_plan_writer(checker, writer))
        return false;
    sp_subject_ask(writer, batch);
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
