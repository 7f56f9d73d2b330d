/* Conditions as ordered decision diagrams, with the youngest atom on top: adding a branch's test to
 * the condition of its path then makes one node. */
#include "prove/terms.h"

enum { MAX_DEPTH = 8192, MAX_WORK = 1 << 21 };

static Term top_atom(const Terms *terms, Term condition)
{
    const Node *node = sp_node(terms, condition);
    return node->kind == TERM_CHOICE ? node->args[0] : condition;
}

static Term younger(Term a, Term b)
{
    return a > b ? a : b;
}

static Term cofactor(const Terms *terms, Term condition, Term atom, bool holds)
{
    if (condition == atom)
        return holds ? ALWAYS : NEVER;
    const Node *node = sp_node(terms, condition);
    return node->kind == TERM_CHOICE && node->args[0] == atom ? node->args[holds ? 1 : 2]
                                                              : condition;
}

static Term make_choice(Terms *terms, Term condition, Term then, Term otherwise)
{
    if (then == otherwise)
        return then;
    if (then == ALWAYS && otherwise == NEVER)
        return condition;
    return sp_term_intern(terms, (Node){TERM_CHOICE, sp_node(terms, then)->scalar, .count = 3,
                                        .args = (Term[]){condition, then, otherwise}});
}

static bool descend(Terms *terms)
{
    terms->is_exhausted |= terms->depth == MAX_DEPTH || ++terms->work > MAX_WORK;
    terms->depth += !terms->is_exhausted;
    return !terms->is_exhausted;
}

static Term combine(Terms *terms, Term condition, Term then, Term otherwise)
{
    if (condition == ALWAYS || then == otherwise)
        return then;
    if (condition == NEVER)
        return otherwise;
    if (then == ALWAYS && otherwise == NEVER)
        return condition;
    SpHash key = sp_key(condition, (uint64_t)then << 32 | otherwise);
    Term result = (Term)sp_map_get(&terms->choices, key);
    if (result)
        return result;
    if (!descend(terms))
        return NEVER;
    Term atom = younger(top_atom(terms, condition),
                        younger(top_atom(terms, then), top_atom(terms, otherwise)));
    Term arms[2];
    for (int holds = 0; holds < 2; holds++)
        arms[holds] =
            combine(terms, cofactor(terms, condition, atom, holds),
                    cofactor(terms, then, atom, holds), cofactor(terms, otherwise, atom, holds));
    terms->depth--;
    result = make_choice(terms, atom, arms[1], arms[0]);
    sp_map_put(&terms->choices, key, result);
    return result;
}

Term sp_term_not(Terms *terms, Term a)
{
    return combine(terms, a, NEVER, ALWAYS);
}

Term sp_term_and(Terms *terms, Term a, Term b)
{
    return combine(terms, a, b, NEVER);
}

Term sp_term_or(Terms *terms, Term a, Term b)
{
    return combine(terms, a, ALWAYS, b);
}

Term sp_term_xor(Terms *terms, Term a, Term b)
{
    return combine(terms, a, sp_term_not(terms, b), b);
}

static Term arm_under(const Terms *terms, Term value, Term condition, unsigned arm)
{
    const Node *node = sp_node(terms, value);
    return node->kind == TERM_CHOICE && node->args[0] == condition ? node->args[arm] : value;
}

Term sp_term_choose(Terms *terms, Term condition, Term then, Term otherwise)
{
    if (condition <= ALWAYS || then == otherwise)
        return condition == NEVER ? otherwise : then;
    if (sp_node(terms, then)->scalar.sort == SORT_BOOL)
        return combine(terms, condition, then, otherwise);
    /* Of a condition and its negation, the older stands for both. */
    Term negation = sp_term_not(terms, condition);
    if (negation < condition)
        return sp_term_choose(terms, negation, otherwise, then);
    return make_choice(terms, condition, arm_under(terms, then, condition, 1),
                       arm_under(terms, otherwise, condition, 2));
}

/* Coudert and Madre's restrict. */
Term sp_term_restrict(Terms *terms, Term condition, Term care)
{
    if (condition <= ALWAYS || care <= ALWAYS)
        return condition;
    if (condition == care)
        return ALWAYS;
    Term result = (Term)sp_map_get(&terms->restrictions, sp_key(condition, care));
    if (result)
        return result;
    if (!descend(terms))
        return NEVER;
    Term atom = younger(top_atom(terms, condition), top_atom(terms, care));
    Term then = cofactor(terms, condition, atom, true),
         care_then = cofactor(terms, care, atom, true);
    Term otherwise = cofactor(terms, condition, atom, false);
    Term care_otherwise = cofactor(terms, care, atom, false);
    if (care_then == NEVER)
        result = sp_term_restrict(terms, otherwise, care_otherwise);
    else if (care_otherwise == NEVER)
        result = sp_term_restrict(terms, then, care_then);
    else if (then == otherwise)
        result = sp_term_restrict(terms, then, sp_term_or(terms, care_then, care_otherwise));
    else
        result = make_choice(terms, atom, sp_term_restrict(terms, then, care_then),
                             sp_term_restrict(terms, otherwise, care_otherwise));
    terms->depth--;
    sp_map_put(&terms->restrictions, sp_key(condition, care), result);
    return result;
}

static Term known_undefined_when(const Terms *terms, Term term)
{
    const Node *node = sp_node(terms, term);
    return node->is_tainted ? node->undefined_when : NEVER;
}

/* What the arguments are is known already. */
static Term derive_undefined_when(Terms *terms, const Node *node)
{
    if (node->kind == TERM_UNDEFINED || (node->kind == TERM_OPAQUE && node->op == SpvOpPhi))
        return ALWAYS;
    if (node->kind == TERM_CHOICE) {
        Term then = known_undefined_when(terms, node->args[1]);
        Term otherwise = known_undefined_when(terms, node->args[2]);
        Term matters = node->scalar.sort != SORT_BOOL
                           ? ALWAYS
                           : sp_term_or(terms, sp_term_xor(terms, node->args[1], node->args[2]),
                                        sp_term_or(terms, then, otherwise));
        return combine(terms, known_undefined_when(terms, node->args[0]), matters,
                       combine(terms, node->args[0], then, otherwise));
    }
    Term any = NEVER;
    for (uint32_t i = 0; i < node->count; i++)
        any = sp_term_or(terms, any, known_undefined_when(terms, node->args[i]));
    /* Another pixel may be on the path that leaves the argument undefined. */
    bool sees_neighbours = node->kind == TERM_DERIVATIVE || node->kind == TERM_OPAQUE;
    return sees_neighbours && any != NEVER ? ALWAYS : any;
}

Term sp_term_undefined_when(Terms *terms, Term term)
{
    if (known_undefined_when(terms, term))
        return known_undefined_when(terms, term);
    TermList cone = {0};
    sp_term_cone(terms, &term, 1, &cone);
    SP_EACH (member, cone) {
        Node *node = sp_node(terms, *member);
        if (!node->is_tainted || node->undefined_when)
            continue;
        node->undefined_when = derive_undefined_when(terms, node);
        if (terms->is_impossible && terms->is_impossible(terms->context, node->undefined_when))
            node->undefined_when = NEVER;
    }
    SP_VEC_FREE(cone);
    return known_undefined_when(terms, term);
}
