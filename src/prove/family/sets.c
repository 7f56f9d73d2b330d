/* Questions about a lifted term whose answer is a set of permutations. Listing the terms that the
 * permutations have would multiply the choices out, so each node gets a set from its arguments'. */
#include "prove/family/shader.h"

enum { MAX_COMPARISONS = 200000, MAX_DEPTH = 2000 };

bool sp_is_test(const LiftedShader *shader, Term term, SpSet *set)
{
    const Node *node = sp_node(&shader->terms, term);
    uint64_t number = node->value.bits - shader->lifted->first_test;
    if (node->kind != TERM_READ || node->scalar.sort != SORT_BOOL ||
        number >= shader->lifted->tests.count)
        return false;
    *set = shader->lifted->tests.items[number];
    return true;
}

static SpSet either(SpSpace *space, Possible condition, SpSet then, SpSet otherwise)
{
    return sp_or(space, sp_and(space, condition.holds, then),
                 sp_and(space, condition.fails, otherwise));
}

static Possible derive_possible(LiftedShader *shader, Term condition)
{
    SpSpace *space = shader->space;
    const Node *node = sp_node(&shader->terms, condition);
    SpSet all = shader->when, set;
    if (condition <= ALWAYS)
        return condition == ALWAYS ? (Possible){all, SP_NONE} : (Possible){SP_NONE, all};
    if (sp_is_test(shader, condition, &set))
        return (Possible){sp_and(space, all, set), sp_minus(space, all, set)};
    if (node->kind != TERM_CHOICE)
        return (Possible){all, all};
    Possible atom = sp_find_possible(shader, node->args[0]);
    Possible then = sp_find_possible(shader, node->args[1]);
    Possible otherwise = sp_find_possible(shader, node->args[2]);
    return (Possible){either(space, atom, then.holds, otherwise.holds),
                      either(space, atom, then.fails, otherwise.fails)};
}

Possible sp_find_possible(LiftedShader *shader, Term condition)
{
    while (shader->possible.count <= condition)
        SP_PUSH(shader->possible, (Possible){SP_NONE, SP_NONE});
    Possible known = shader->possible.items[condition];
    if (!known.holds && !known.fails)
        known = derive_possible(shader, condition);
    return shader->possible.items[condition] = known;
}

static SpSet undefined_where(LiftedShader *shader, Term term, Term given)
{
    Terms *terms = &shader->terms;
    Term when = sp_term_and(terms, given, sp_term_undefined_when(terms, term));
    return terms->is_exhausted ? SP_ALL : sp_find_possible(shader, when).holds;
}

static Role find_memory(const Source *source, const Terms *terms, Term term)
{
    (void)terms;
    return term == ((const Machine *)source->context)->memory ? ROLE_SOURCE : ROLE_NONE;
}

SpSet sp_find_undefined_set(LiftedShader *shader, const Machine *machine, Term term)
{
    SpSet spoilt = SP_NONE;
    SP_EACH (write, machine->writes)
        spoilt = sp_or(shader->space, spoilt, undefined_where(shader, *write, ALWAYS));
    if (spoilt)
        spoilt = sp_and(shader->space, spoilt,
                        sp_may_mention(shader, term, &(Source){find_memory, .context = machine}));
    return sp_or(shader->space, spoilt, undefined_where(shader, term, machine->survives));
}

static SpSet derive_mention(LiftedShader *shader, const Node *node, const SpSet *by_place)
{
    const Terms *terms = &shader->terms;
    SpSet found = SP_NONE;
    for (uint32_t i = 0; i < (node->kind == TERM_CHOICE ? 1 : node->count); i++)
        found = sp_or(shader->space, found, by_place[sp_node(terms, node->args[i])->place]);
    if (node->kind != TERM_CHOICE)
        return found;
    SpSet then = by_place[sp_node(terms, node->args[1])->place];
    SpSet otherwise = by_place[sp_node(terms, node->args[2])->place];
    if (then != otherwise)
        then = either(shader->space, sp_find_possible(shader, node->args[0]), then, otherwise);
    return sp_or(shader->space, found, then);
}

/* The terms of a loop that was summarised refer to later ones, so this repeats until none grows. */
SpSet sp_may_mention(LiftedShader *shader, Term term, const Source *source)
{
    Terms *terms = &shader->terms;
    TermList cone = {0};
    sp_term_cone(terms, &term, 1, &cone);
    SpSet *by_place = sp_calloc(cone.count, sizeof *by_place);
    for (size_t i = 0; i < cone.count; i++)
        by_place[i] = source->find_role(source, terms, cone.items[i]) ? shader->when : SP_NONE;
    for (bool grew = true; grew && !sp_space_overflowed(shader->space);) {
        grew = false;
        for (size_t i = 0; i < cone.count; i++) {
            SpSet found = sp_or(shader->space, by_place[i],
                                derive_mention(shader, sp_node(terms, cone.items[i]), by_place));
            grew |= found != by_place[i];
            by_place[i] = found;
        }
    }
    SpSet found = by_place[sp_node(terms, term)->place];
    free(by_place);
    SP_VEC_FREE(cone);
    return found;
}

typedef struct {
    LiftedShader *shader;
    SpMap known; /* to 1 + the set */
    unsigned depth;
} Comparison;

static SpSet equal_where(Comparison *comparison, Term a, Term b);

/* Wherever an arm can be taken, it must be equal. */
static SpSet equal_by_arms(Comparison *comparison, const Node *choice, Term then, Term otherwise)
{
    LiftedShader *shader = comparison->shader;
    SpSpace *space = shader->space;
    Possible condition = sp_find_possible(shader, choice->args[0]);
    SpSet equal = shader->when;
    if (condition.holds)
        equal = sp_minus(
            space, equal,
            sp_minus(space, condition.holds, equal_where(comparison, choice->args[1], then)));
    if (sp_set_meets(space, equal, condition.fails))
        equal = sp_minus(
            space, equal,
            sp_minus(space, condition.fails, equal_where(comparison, choice->args[2], otherwise)));
    return equal;
}

static SpSet equal_by_operands(Comparison *comparison, const Node *a, const Node *b)
{
    SpSpace *space = comparison->shader->space;
    if (a->kind != b->kind || a->op != b->op || a->count != b->count ||
        a->value.bits != b->value.bits || a->kind == TERM_UNDEFINED || a->kind > TERM_CHOICE)
        return SP_NONE;
    SpSet equal = comparison->shader->when;
    for (uint32_t i = 0; i < a->count && equal; i++)
        equal = sp_and(space, equal, equal_where(comparison, a->args[i], b->args[i]));
    if (equal == comparison->shader->when || a->kind != TERM_OPERATION || !sp_commutes(a->op))
        return equal;
    return sp_or(space, equal,
                 sp_and(space, equal_where(comparison, a->args[0], b->args[1]),
                        equal_where(comparison, a->args[1], b->args[0])));
}

/* `a` is the younger. */
static SpSet compare(Comparison *comparison, Term a, Term b)
{
    const Terms *terms = &comparison->shader->terms;
    const Node *left = sp_node(terms, a), *right = sp_node(terms, b);
    if (left->scalar.sort != right->scalar.sort || left->scalar.width != right->scalar.width)
        return SP_NONE;
    if (left->kind == TERM_CHOICE && right->kind == TERM_CHOICE && left->args[0] == right->args[0])
        return equal_by_arms(comparison, left, right->args[1], right->args[2]);
    SpSet equal = equal_by_operands(comparison, left, right);
    if (equal != comparison->shader->when &&
        (left->kind == TERM_CHOICE || right->kind == TERM_CHOICE))
        equal = sp_or(comparison->shader->space, equal,
                      left->kind == TERM_CHOICE ? equal_by_arms(comparison, left, b, b)
                                                : equal_by_arms(comparison, right, a, a));
    return equal;
}

static SpSet equal_where(Comparison *comparison, Term a, Term b)
{
    if (a == b)
        return comparison->shader->when;
    if (a < b)
        return equal_where(comparison, b, a);
    uint64_t known = sp_map_get(&comparison->known, sp_key(a, b));
    if (known)
        return (SpSet)(known - 1);
    if (comparison->known.count > MAX_COMPARISONS || comparison->depth == MAX_DEPTH)
        return SP_NONE;
    comparison->depth++;
    SpSet equal = compare(comparison, a, b);
    comparison->depth--;
    sp_map_put(&comparison->known, sp_key(a, b), 1 + (uint64_t)equal);
    return equal;
}

SpSet sp_surely_equal(LiftedShader *shader, Term a, Term b)
{
    Comparison comparison = {.shader = shader};
    SpSet equal = equal_where(&comparison, a, b);
    sp_map_free(&comparison.known);
    return equal;
}

static void add_alternative(SpSpace *space, Alternatives *list, Term term, SpSet when)
{
    SP_EACH (known, *list) {
        if (known->term == term) {
            known->when = sp_or(space, known->when, when);
            return;
        }
    }
    if (when)
        SP_PUSH(*list, (Alternative){term, when});
}

/* The youngest goes first, so that all the ways to a term have met before it is opened. */
void sp_list_alternatives(LiftedShader *shader, Term term, SpSet set, Alternatives *out)
{
    SpSpace *space = shader->space;
    Alternatives open = {0};
    add_alternative(space, &open, term, set);
    while (open.count) {
        Alternative *youngest = open.items;
        SP_EACH (other, open)
            youngest = other->term > youngest->term ? other : youngest;
        Alternative next = *youngest;
        *youngest = open.items[--open.count];
        const Node *node = sp_node(&shader->terms, next.term);
        if (node->kind == TERM_CHOICE) {
            Possible condition = sp_find_possible(shader, node->args[0]);
            add_alternative(space, &open, node->args[1],
                            sp_minus(space, next.when, condition.fails));
            add_alternative(space, &open, node->args[2],
                            sp_minus(space, next.when, condition.holds));
            next.when = sp_and(space, next.when, sp_and(space, condition.holds, condition.fails));
        }
        if (next.when)
            SP_PUSH(*out, next);
    }
    SP_VEC_FREE(open);
}
