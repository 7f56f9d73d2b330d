/* A difference counts only if it shows both in a float's precision, which a device has, and in a
 * double's, in which rounding cannot be its cause. */
#include "prove/trial.h"

#include <math.h>

enum { SEARCH_STEPS = 1 << 21, LEAST_DRAWS = 16, MOST_DRAWS = 4096, AGREEMENT_DRAWS = 8 };

static const double rounding = 1e-6, gross_error = 1e-2;

static uint32_t count_draws(const Trial *trial)
{
    size_t draws = SEARCH_STEPS / (trial->cone.count * trial->pixel_count + 1);
    return draws < LEAST_DRAWS ? LEAST_DRAWS : draws > MOST_DRAWS ? MOST_DRAWS : (uint32_t)draws;
}

static bool run_where(Trial *trial, Draw draw, Term given)
{
    sp_trial_steer(trial, given, draw.seed);
    sp_trial_run(trial, draw);
    Outcome holds = sp_trial_outcome(trial, given);
    return !holds.kind && holds.value.bits;
}

static bool differ(const Trial *trial, Term term, Outcome a, Outcome b, double tolerance)
{
    if (a.kind || b.kind)
        return false;
    if (sp_node(trial->terms, term)->scalar.sort != SORT_FLOAT)
        return a.value.bits != b.value.bits;
    double size = fmax(fmax(fabs(a.value.real), fabs(b.value.real)), 1e-4);
    return fabs(a.value.real - b.value.real) > tolerance * size;
}

/* Keeps in `changed` those of the terms that the source's change reaches. True if one is left. */
static bool keep_changed(Trial *trial, Draw draw, const TermList *roots, bool *changed,
                         Outcome *before)
{
    size_t count = roots->count - 1;
    if (!run_where(trial, draw, SP_LAST(*roots)))
        return false;
    for (size_t i = 0; i < count; i++)
        before[i] = sp_trial_outcome(trial, roots->items[i]);
    draw.alters = true;
    if (!run_where(trial, draw, SP_LAST(*roots)))
        return false;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        Term term = roots->items[i];
        changed[i] = (draw.rounds || changed[i]) &&
                     differ(trial, term, before[i], sp_trial_outcome(trial, term), rounding);
        any |= changed[i];
    }
    return any;
}

static Role find_strongest_role(const Trial *trial)
{
    Role role = ROLE_NONE;
    for (size_t i = 0; i < trial->cone.count; i++)
        role = trial->roles[i] > role ? trial->roles[i] : role;
    return role;
}

Dependence sp_find_dependence(Terms *terms, const Term *observed, size_t count, Term given,
                              const Source *source)
{
    Trial trial;
    sp_trial_begin(&trial, terms, observed, count, source);
    Role role = find_strongest_role(&trial);
    sp_trial_end(&trial);
    if (role != ROLE_SOURCE)
        return role == ROLE_NONE ? INDEPENDENT : PERHAPS_DEPENDENT;

    TermList roots = {0};
    for (size_t i = 0; i <= count; i++)
        SP_PUSH(roots, i < count ? observed[i] : given);
    bool *changed = sp_calloc(count, sizeof *changed), found = false;
    Outcome *before = sp_calloc(count, sizeof *before);
    sp_trial_begin(&trial, terms, roots.items, roots.count, source);
    uint32_t draws = count_draws(&trial), first = terms->lucky_seed;
    for (uint32_t i = 0; i < draws && !found; i++) {
        uint32_t seed = (first + i) % draws;
        found = keep_changed(&trial, (Draw){seed, .rounds = true}, &roots, changed, before) &&
                keep_changed(&trial, (Draw){seed, .rounds = false}, &roots, changed, before);
        if (found && i)
            terms->lucky_seed = seed;
    }
    sp_trial_end(&trial);
    free(changed);
    free(before);
    SP_VEC_FREE(roots);
    return found ? DEPENDENT : PERHAPS_DEPENDENT;
}

static bool differ_in(Trial *trial, Draw draw, const Term *roots, double tolerance)
{
    return run_where(trial, draw, roots[2]) &&
           differ(trial, roots[0], sp_trial_outcome(trial, roots[0]),
                  sp_trial_outcome(trial, roots[1]), tolerance);
}

bool sp_find_difference(Terms *terms, Term a, Term b, Term given)
{
    /* Constants that are chosen, and not computed, have no rounding to blame. */
    double tolerance =
        sp_node(terms, a)->table_size && sp_node(terms, b)->table_size ? 0 : rounding;
    Term roots[] = {a, b, given};
    Trial trial;
    bool found = false;
    sp_trial_begin(&trial, terms, roots, SP_COUNT_OF(roots), NULL);
    for (uint32_t seed = 0; seed < count_draws(&trial) && !found; seed++)
        found = differ_in(&trial, (Draw){seed, .rounds = true}, roots, tolerance) &&
                differ_in(&trial, (Draw){seed, .rounds = false}, roots, tolerance);
    sp_trial_end(&trial);
    return found;
}

bool sp_find_disagreement(Terms *terms, Term a, Term b, Term given)
{
    Term roots[] = {a, b, given};
    Trial trial;
    int balance = 0;
    sp_trial_begin(&trial, terms, roots, SP_COUNT_OF(roots), NULL);
    for (uint32_t seed = 0; seed < AGREEMENT_DRAWS; seed++) {
        Draw draw = {seed, .rounds = false};
        if (differ_in(&trial, draw, roots, gross_error))
            balance++;
        else
            balance -= sp_trial_outcome(&trial, given).value.bits &&
                       !sp_trial_outcome(&trial, a).kind && !sp_trial_outcome(&trial, b).kind;
    }
    sp_trial_end(&trial);
    return balance > 0;
}

bool sp_find_undefined(Terms *terms, Term term, Term given)
{
    Trial trial;
    bool found = false;
    sp_trial_begin(&trial, terms, (Term[]){term, given}, 2, NULL);
    for (uint32_t seed = 0; seed < count_draws(&trial) && !found; seed++)
        found = run_where(&trial, (Draw){seed, .rounds = true}, given) &&
                sp_trial_outcome(&trial, term).kind == OUTCOME_UNDEFINED;
    sp_trial_end(&trial);
    return found;
}

bool sp_find_value(Terms *terms, Term term, Term given, bool (*test)(Number value, void *context),
                   void *context)
{
    Trial trial;
    bool found = false;
    sp_trial_begin(&trial, terms, (Term[]){term, given}, 2, NULL);
    for (uint32_t seed = 0; seed < count_draws(&trial) && !found; seed++)
        found = run_where(&trial, (Draw){seed, .rounds = true}, given) &&
                !sp_trial_outcome(&trial, term).kind &&
                test(sp_trial_outcome(&trial, term).value, context);
    sp_trial_end(&trial);
    return found;
}

bool sp_find_example(Terms *terms, Term condition, const Term *shown, size_t count, Number *values)
{
    TermList roots = {0};
    for (size_t i = 0; i <= count; i++)
        SP_PUSH(roots, i < count ? shown[i] : condition);
    Trial trial;
    bool found = false;
    sp_trial_begin(&trial, terms, roots.items, roots.count, NULL);
    for (uint32_t seed = 0; seed < count_draws(&trial) && !found; seed++) {
        found = run_where(&trial, (Draw){seed, .rounds = true}, condition);
        for (size_t i = 0; found && i < count; i++) {
            values[i] = sp_trial_outcome(&trial, shown[i]).value;
            found = !sp_trial_outcome(&trial, shown[i]).kind;
        }
    }
    sp_trial_end(&trial);
    SP_VEC_FREE(roots);
    return found;
}
