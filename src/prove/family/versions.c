/* Where two versions of a family compute a channel in the same way. Their terms are in two tables,
 * and their tests are numbered apart, so a test is known only by its set. */
#include "prove/family/shader.h"

#include <string.h>

enum { MAX_PAIRS = 4000000, MAX_DEPTH = 4000 };

typedef struct {
    const SpVersions *versions;
    SpSpace *space; /* the new version's, which has every set here */
    LiftedShader *sides[2];
    SpSet all;
    SpMap pairs, decided; /* to 1 + a set */
    unsigned depth;
} Matching;

enum { OLD, NEW };

static SpSet in_new_space(const SpVersions *versions, int side, SpSet set)
{
    SpSpace *space = versions->before->space;
    return side == NEW ? set
                       : sp_set_transfer(space, sp_and(space, set, versions->old_compared),
                                         versions->after->space);
}

/* Where the axes alone give the condition that truth. */
static SpSet find_decided(Matching *matching, int side, Term condition, bool truth)
{
    SpHash key = sp_key(condition, 2 * side + truth);
    if (!sp_map_get(&matching->decided, key)) {
        LiftedShader *shader = matching->sides[side];
        Possible possible = sp_find_possible(shader, condition);
        SpSet set = sp_minus(shader->space, shader->when, truth ? possible.fails : possible.holds);
        set = sp_and(matching->space, matching->all, in_new_space(matching->versions, side, set));
        sp_map_put(&matching->decided, key, 1 + (uint64_t)set);
    }
    return (SpSet)(sp_map_get(&matching->decided, key) - 1);
}

/* A term as a choice: where the axes take each arm. Both sets are empty for any other term. */
typedef struct {
    SpSet takes[2];
    Term arms[2];
} Fork;

static Fork find_fork(Matching *matching, int side, Term term)
{
    const Node *node = sp_node(&matching->sides[side]->terms, term);
    SpSet test;
    bool is_choice = node->kind == TERM_CHOICE;
    if (!is_choice && !sp_is_test(matching->sides[side], term, &test))
        return (Fork){.takes = {SP_NONE}};
    Term condition = is_choice ? node->args[0] : term;
    return (Fork){{find_decided(matching, side, condition, true),
                   find_decided(matching, side, condition, false)},
                  {is_choice ? node->args[1] : ALWAYS, is_choice ? node->args[2] : NEVER}};
}

static SpSet match(Matching *matching, Term old, Term new_);

static SpSet match_within(Matching *matching, SpSet set, Term old, Term new_)
{
    return set ? sp_and(matching->space, set, match(matching, old, new_)) : SP_NONE;
}

static SpSet match_parts(Matching *matching, SpSet set, const Node *old, const Node *new_)
{
    if (old->kind != new_->kind || old->kind > TERM_CHOICE || old->op != new_->op ||
        old->count != new_->count || old->scalar.sort != new_->scalar.sort ||
        old->scalar.width != new_->scalar.width ||
        (old->kind == TERM_READ ? strcmp(old->label, new_->label) != 0
                                : old->value.bits != new_->value.bits))
        return SP_NONE;
    SpSet same = set;
    for (uint32_t i = 0; i < old->count; i++)
        same = match_within(matching, same, old->args[i], new_->args[i]);
    if (old->kind != TERM_OPERATION || !sp_commutes(old->op))
        return same;
    SpSet swapped = sp_minus(matching->space, set, same);
    for (uint32_t i = 0; i < 2; i++)
        swapped = match_within(matching, swapped, old->args[i], new_->args[1 - i]);
    return sp_or(matching->space, same, swapped);
}

static SpSet match_anew(Matching *matching, Term old, Term new_)
{
    SpSpace *space = matching->space;
    Fork forks[] = {find_fork(matching, OLD, old), find_fork(matching, NEW, new_)};
    SpSet same = SP_NONE, left = matching->all;
    /* The third way of each side is to stay at its term. */
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3 && i + k < 4; k++) {
            SpSet set = sp_and(space, sp_and(space, left, i < 2 ? forks[OLD].takes[i] : SP_ALL),
                               k < 2 ? forks[NEW].takes[k] : SP_ALL);
            same = sp_or(space, same,
                         match_within(matching, set, i < 2 ? forks[OLD].arms[i] : old,
                                      k < 2 ? forks[NEW].arms[k] : new_));
            left = sp_minus(space, left, set);
        }
    }
    return sp_or(space, same,
                 match_parts(matching, left, sp_node(&matching->sides[OLD]->terms, old),
                             sp_node(&matching->sides[NEW]->terms, new_)));
}

static SpSet match(Matching *matching, Term old, Term new_)
{
    uint64_t known = sp_map_get(&matching->pairs, sp_key(old, new_));
    if (known)
        return (SpSet)(known - 1);
    if (matching->pairs.count > MAX_PAIRS || matching->depth == MAX_DEPTH)
        return SP_NONE;
    matching->depth++;
    SpSet same = match_anew(matching, old, new_);
    matching->depth--;
    sp_map_put(&matching->pairs, sp_key(old, new_), 1 + (uint64_t)same);
    return same;
}

/* A side's terms for a channel, with an undefined one wherever it has no such output. */
static void list_channel(Matching *matching, int side, SpChannelPlace place, Alternatives *out)
{
    LiftedShader *shader = matching->sides[side];
    SpSet left = matching->all;
    SP_EACH (output, shader->outputs) {
        Term term = output->slot == place.slots[side]
                        ? sp_family_channel(&shader->machine, output, place.channel)
                        : NO_TERM;
        SpSet own = term ? sp_and(matching->space, left,
                                  in_new_space(matching->versions, side, output->when))
                         : SP_NONE;
        SP_PUSH(*out, (Alternative){term, own});
        left = sp_minus(matching->space, left, own);
    }
    SP_PUSH(*out, (Alternative){sp_term_undefined(&shader->terms, (Scalar){SORT_FLOAT, 32}), left});
}

static SpSet match_channel(Matching *matching, SpChannelPlace place)
{
    if (place.channel == SP_DISCARD_CHANNEL)
        return match(matching, matching->sides[OLD]->machine.survives,
                     matching->sides[NEW]->machine.survives);
    Alternatives olds = {0}, news = {0};
    SpSet same = SP_NONE;
    list_channel(matching, OLD, place, &olds);
    list_channel(matching, NEW, place, &news);
    SP_EACH (old, olds)
        SP_EACH (new_, news)
            same = sp_or(matching->space, same,
                         match_within(matching, sp_and(matching->space, old->when, new_->when),
                                      old->term, new_->term));
    SP_VEC_FREE(olds);
    SP_VEC_FREE(news);
    return same;
}

void sp_family_match(const SpVersions *versions, const SpChannelPlace *places, size_t count,
                     SpSet *same)
{
    SpSpace *space = versions->after->space;
    SP_EACH (old, versions->before->shaders) {
        SP_EACH (new_, versions->after->shaders) {
            Matching matching = {
                versions,
                space,
                {*old, *new_},
                .all = sp_and(space, (*new_)->when, in_new_space(versions, OLD, (*old)->when))};
            for (size_t i = 0; i < count && matching.all; i++)
                same[i] = sp_or(space, same[i], match_channel(&matching, places[i]));
            sp_map_free(&matching.pairs);
            sp_map_free(&matching.decided);
        }
    }
}
