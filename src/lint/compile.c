/* lint --compile. `build` strips dead declarations, so it never sees an error in one. */
#include "lint/linter.h"

typedef struct {
    SpSet set;
    uint64_t size;
    size_t order;
} Goal;
typedef SP_VEC(Goal) Goals;

static int by_size(const void *first, const void *second)
{
    const Goal *a = first, *b = second;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* The distinct conditions of the tokens, the rarest first, since those are the hardest to place. */
static void list_goals(SpFamily *family, SpSet within, Goals *goals)
{
    SpMap seen = {0};
    SP_PUSH(*goals, (Goal){within, UINT64_MAX, 0});
    SP_EACH (token, family->tokens) {
        if (!sp_map_add(&seen, sp_key(token->when, 0)))
            continue;
        SpSet set = sp_and(family->space, token->when, within);
        if (set)
            SP_PUSH(*goals, (Goal){set, sp_set_count(family->space, set), goals->count});
    }
    SP_SORT(*goals, by_size);
    sp_map_free(&seen);
}

/* The least such set is a covering problem. Each pick here meets as many goals as will go together.
 */
static SpSet choose_cover(SpFamily *family, SpSet within)
{
    SpSpace *space = family->space;
    Goals goals = {0};
    list_goals(family, within, &goals);
    SpSet cover = SP_NONE;
    while (goals.count && !sp_space_overflowed(space)) {
        SpSet candidates = within;
        size_t left = 0;
        SP_EACH (goal, goals) {
            SpSet both = sp_and(space, candidates, goal->set);
            if (both)
                candidates = both;
            else
                goals.items[left++] = *goal;
        }
        goals.count = left;
        SpChoice point[SP_MAX_AXES];
        if (sp_set_first(space, candidates, point))
            cover = sp_or(space, cover, sp_set_point(space, point));
    }
    SP_VEC_FREE(goals);
    return cover;
}

static void drop_result(void *context, size_t class_index, const SpResult *result)
{
    (void)context, (void)class_index, (void)result;
}

static bool ask_for_spirv(void *context, SpBatch *batch)
{
    (void)context;
    batch->artifacts = 1U << SP_ARTIFACT_SPIRV;
    batch->on_result = drop_result;
    return true;
}

/* Leaves the compiler's messages among the family's faults. */
static void compile_unstripped(SpLintJob *job, SpSet cover)
{
    SpFamily *family = job->family;
    SpSet selected = family->selected;
    family->selected = cover;
    SpDriverPlan plan = {.slicing = {.no_strip = true, .max_classes = job->summary->compiled},
                         .prepare = ask_for_spirv};
    SpSlice *slice = sp_driver_start(job->linter->driver, family, &plan, job->linter->diags);
    sp_driver_wait(job->linter->driver);
    sp_slice_free(slice);
    family->selected = selected;
}

void sp_lint_compile(SpLintJob *job)
{
    SpFamily *family = job->family;
    SpSet sound = sp_family_sound(family);
    if (!job->linter->driver || !sound) {
        job->summary->skipped[SP_LINT_COMPILE] =
            job->linter->driver ? "no permutation preprocesses" : "it needs --compile";
        return;
    }
    SpSet cover = choose_cover(family, sound);
    job->summary->compiled = sp_set_count(job->space, cover);
    size_t first = family->faults.when.count;
    if (cover)
        compile_unstripped(job, cover);
    for (size_t i = first; i < family->faults.when.count; i++) {
        const SpDiag *error = &family->faults.diags.items[i];
        if (error->severity == SP_WARNING)
            continue;
        SpFinding finding = {SP_LINT_COMPILE, error->place, .when = family->faults.when.items[i]};
        SpDiag *diag = sp_lint_report(job, finding, "%s", error->message);
        for (const SpNote *note = error->notes; diag && note; note = note->next)
            sp_diag_note(&job->findings.diags, diag, note->place, "%s", note->text);
    }
}
