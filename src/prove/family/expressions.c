/* `equals` with an expression. It is evaluated once on the lifted terms of its locals, for each way
 * in which its names can be declared. */
#include "prove/family/claims.h"

#include <string.h>

enum { MOST_EVALUATIONS = 64 };

typedef struct {
    const Doubt *doubt;
    SpSet when; /* shrinks to the permutations in which each name means what it was taken for */
    bool is_unclear;
} Evaluation;

/* The meaning that the first permutation has, if that is the only one and has a value. */
static const FamilyMeaning *choose_meaning(Evaluation *evaluation, const FamilyName *name)
{
    const Doubt *doubt = evaluation->doubt;
    SpSpace *space = doubt->shader->space;
    SpChoice point[SP_MAX_AXES];
    sp_set_first(space, evaluation->when, point);
    const FamilyMeaning *chosen = NULL;
    SP_EACH (meaning, name->meanings) {
        bool is_in = sp_set_contains(space, meaning->when, point);
        evaluation->when = (is_in ? sp_and : sp_minus)(space, evaluation->when, meaning->when);
        evaluation->is_unclear |= is_in && (chosen || !meaning->type);
        chosen = is_in ? meaning : chosen;
    }
    SpSet unsure = name->ambiguous;
    if (chosen)
        unsure =
            sp_or(space, unsure,
                  sp_find_possible(doubt->shader, sp_meaning_exists(doubt->machine, chosen)).fails);
    bool is_unsure = sp_set_contains(space, unsure, point);
    evaluation->when = (is_unsure ? sp_and : sp_minus)(space, evaluation->when, unsure);
    evaluation->is_unclear |= is_unsure;
    return chosen;
}

static Meaning find_variable(void *context, const char *text)
{
    Evaluation *evaluation = context;
    const Doubt *doubt = evaluation->doubt;
    FamilyName name = sp_find_family_name(doubt->shader, text);
    const FamilyMeaning *meaning = choose_meaning(evaluation, &name);
    Meaning found = {.state = SP_NAME_ABSENT, .problem = "", .exists_when = ALWAYS};
    if (evaluation->is_unclear || !meaning || !meaning->holder)
        return found;
    TermList lanes = {0};
    /* A parameter means the value that came in, which its holder no longer shows. */
    evaluation->is_unclear = meaning->is_input || meaning->type->kind > TYPE_VECTOR ||
                             !sp_meaning_lanes(doubt->machine, meaning, &lanes);
    if (!evaluation->is_unclear) {
        found.state = SP_NAME_FOUND;
        found.type = hlsl_row(meaning->type->scalar, lanes.count);
        found.lanes = sp_arena_copy(doubt->shader->arena, lanes.items, lanes.count * sizeof(Term));
        found.count = (uint32_t)lanes.count;
    }
    SP_VEC_FREE(lanes);
    return found;
}

static SpSet find_equal(const Doubt *doubt, const Meaning *value, SpSet set)
{
    LiftedShader *shader = doubt->shader;
    size_t wanted = doubt->channel_count;
    if (value->state != SP_NAME_FOUND || (value->count > 1 && value->count != wanted &&
                                          (value->count < wanted || !doubt->claim->query.is_whole)))
        return SP_NONE;
    for (size_t i = 0; i < wanted && set; i++) {
        Term lane = sp_term_convert(&shader->terms, value->lanes[value->count > 1 ? i : 0],
                                    hlsl_is_signed(value->type->scalar),
                                    sp_node(&shader->terms, doubt->channels[i])->scalar);
        set = lane ? sp_and(shader->space, set, sp_surely_equal(shader, doubt->channels[i], lane))
                   : SP_NONE;
    }
    return set;
}

SpSet sp_find_equal_to_expression(const Doubt *doubt, SpSet set)
{
    LiftedShader *shader = doubt->shader;
    const SpQuery *query = &doubt->claim->query;
    SpCompileOptions options = doubt->prover->typed->family->shader->options;
    options.front_end_kind = SP_FRONT_NATIVE;
    SpSet equal = SP_NONE;
    for (size_t tried = 0; set && tried < MOST_EVALUATIONS; tried++) {
        Evaluation evaluation = {doubt, .when = set};
        ExpressionScope scope = {&shader->terms, &options, query->prelude, &evaluation,
                                 .find_variable = find_variable};
        Meaning value = sp_evaluate_expression(&scope, query->name, shader->arena);
        if (!evaluation.is_unclear)
            equal = sp_or(shader->space, equal, find_equal(doubt, &value, evaluation.when));
        set = sp_minus(shader->space, set, evaluation.when);
    }
    return equal;
}
