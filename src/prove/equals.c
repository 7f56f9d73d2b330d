/* `equals`. */
#include "prove/prover.h"

#include <math.h>

static bool are_equal(Prover *prover, const Machine *machine, Term a, Term b)
{
    if (sp_terms_are_equal(&prover->terms, a, b, machine->survives))
        return true;
    Solver solver;
    sp_solver_begin(&solver, &prover->terms, machine->survives);
    bool is_proved = sp_solver_proves_equal(&solver, a, b, false);
    sp_solver_end(&solver);
    return is_proved;
}

static SpVerdict judge_equality(Prover *prover, const Channel *channel, Term value,
                                const char **reason)
{
    Terms *terms = &prover->terms;
    Term survives = prover->unoptimised.survives;
    if (sp_may_be_undefined(prover, &prover->unoptimised, value)) {
        *reason = "the name has no value on some path";
        return sp_find_undefined(terms, value, survives) ? SP_VIOLATED : SP_UNKNOWN;
    }
    if (sp_terms_are_equal(terms, channel->shipped, value, prover->shipped.survives))
        return SP_PROVED;
    /* The optimiser regroups arithmetic, in the name's value as much as in the channel's. */
    if (are_equal(prover, &prover->unoptimised, channel->unoptimised, value)) {
        if (!sp_find_disagreement(terms, channel->shipped, value, prover->shipped.survives))
            return SP_PROVED;
        *reason = "it is so in the source, but the optimised module computes something else";
        return SP_UNKNOWN;
    }
    if (sp_find_difference(terms, channel->unoptimised, value, survives))
        return SP_VIOLATED;
    const char *obstacle = sp_describe_obstacle(prover, (Term[]){channel->unoptimised, value}, 2);
    *reason = obstacle ? sp_arena_printf(prover->arena, "it goes through %s", obstacle)
                       : "the two are computed differently, and may differ in rounding, for NaN or "
                         "for rare inputs";
    return SP_UNKNOWN;
}

/* NO_TERM if an output of that type cannot hold the number. */
static Term number_as(Terms *terms, double number, Scalar scalar, SpOutputType type)
{
    double low = type == SP_OUTPUT_SINT ? -ldexp(1, scalar.width - 1) : 0;
    bool fits = type == SP_OUTPUT_FLOAT ||
                (number == floor(number) && number >= low && number < low + ldexp(1, scalar.width));
    return fits ? sp_term_number(terms, scalar, number) : NO_TERM;
}

static SpVerdict judge_lane(Prover *prover, const SpQuery *query, size_t i, const Meaning *meaning,
                            const char **reason)
{
    Terms *terms = &prover->terms;
    const Channel *channel = &prover->channels[query->slot][sp_channel_index(query->channels[i])];
    Scalar scalar = sp_node(terms, channel->unoptimised)->scalar;
    if (!meaning->count) {
        Term number =
            number_as(terms, query->numbers[i], scalar, prover->facts->slots[query->slot].type);
        return number ? judge_equality(prover, channel, number, reason) : SP_VIOLATED;
    }
    Term value = sp_term_convert(terms, meaning->lanes[meaning->count > 1 ? i : 0],
                                 hlsl_is_signed(meaning->type->scalar), scalar);
    if (!value) {
        *reason = "the output is an integer, and the name a float";
        return SP_UNKNOWN;
    }
    value = sp_term_choose(terms, meaning->exists_when, value, sp_term_undefined(terms, scalar));
    value = sp_term_settle(terms, value, prover->unoptimised.survives);
    if (prover->narrowing)
        value = sp_solver_simplify(prover->narrowing, value);
    return judge_equality(prover, channel, value, reason);
}

void sp_answer_equals(Prover *prover, const SpQuery *query, const Meaning *value, SpAnswer *answer)
{
    size_t wanted = strlen(query->channels);
    if (value->count > 1 && value->count != wanted && (value->count < wanted || !query->is_whole)) {
        answer->name_state = SP_NAME_MISUSED;
        answer->name_problem =
            sp_arena_printf(prover->arena, "it has %u components, for %zu channel%s; add a swizzle",
                            value->count, wanted, wanted == 1 ? "" : "s");
        return;
    }
    for (size_t i = 0; i < wanted; i++)
        if (answer->verdicts[i] == SP_PROVED)
            answer->verdicts[i] = judge_lane(prover, query, i, value, &answer->reasons[i]);
}
