/* What follows from a condition. */
#include "prove/solver.h"

#include <math.h>

enum {
    MAX_WORK = 1 << 19,
    MAX_NEW_TERMS = 1 << 16,
    MAX_DEPTH = 512,
    MAX_COMPARISONS = 256,
    MAX_RELATED = 16,
};

bool sp_solver_can_descend(const Solver *solver)
{
    const Terms *terms = solver->terms;
    return solver->depth < MAX_DEPTH && terms->work - solver->first_work < MAX_WORK &&
           terms->count - solver->first_term < MAX_NEW_TERMS;
}

bool sp_solver_allows_fact(Solver *solver, Term fact)
{
    return sp_term_and(solver->terms, solver->given, fact) != NEVER;
}

bool sp_solver_allows(Solver *solver, Term condition)
{
    return sp_solver_allows_fact(solver, sp_solver_truth(solver, condition));
}

/* The operand of a comparison that is not its constant, or NO_TERM. */
static Term find_compared(const Terms *terms, Term comparison, double *constant)
{
    const Node *node = sp_node(terms, comparison);
    if (node->kind != TERM_OPERATION ||
        (node->op != SpvOpFOrdEqual && node->op != SpvOpFOrdNotEqual &&
         node->op != SpvOpFOrdLessThan && node->op != SpvOpFOrdLessThanEqual))
        return NO_TERM;
    for (int side = 0; side < 2; side++) {
        const Node *operand = sp_node(terms, node->args[side]);
        *constant = operand->value.real;
        if (operand->kind == TERM_CONSTANT && isfinite(*constant))
            return node->args[!side];
    }
    return NO_TERM;
}

static bool holds_for(const Terms *terms, Term comparison, double value)
{
    const Node *node = sp_node(terms, comparison);
    double constant;
    bool is_first = find_compared(terms, comparison, &constant) == node->args[0];
    double a = is_first ? value : constant, b = is_first ? constant : value;
    return node->op == SpvOpFOrdEqual      ? a == b
           : node->op == SpvOpFOrdNotEqual ? islessgreater(a, b)
           : node->op == SpvOpFOrdLessThan ? a < b
                                           : a <= b;
}

static Term pattern_for(Terms *terms, const Term *comparisons, size_t count, double value)
{
    Term pattern = ALWAYS;
    for (const Term *atom = comparisons; atom < comparisons + count; atom++)
        pattern = sp_term_and(terms, pattern,
                              holds_for(terms, *atom, value) ? *atom : sp_term_not(terms, *atom));
    return pattern;
}

/* A float is NaN, one of the constants, or between two, and all between two compare alike. */
void sp_solver_relate(Solver *solver, Term comparison)
{
    Terms *terms = solver->terms;
    double constants[MAX_RELATED];
    Term related[MAX_RELATED] = {comparison}, value = find_compared(terms, comparison, constants);
    if (!value || solver->comparisons.count == MAX_COMPARISONS)
        return;
    size_t count = 1;
    SP_EACH (other, solver->comparisons)
        if (count < MAX_RELATED && find_compared(terms, *other, &constants[count]) == value)
            related[count++] = *other;
    SP_PUSH(solver->comparisons, comparison);
    Term possible = pattern_for(terms, related, count, NAN);
    for (size_t i = 0; i < count; i++) {
        double near[] = {nextafter(constants[i], -INFINITY), constants[i],
                         nextafter(constants[i], INFINITY)};
        for (size_t k = 0; k < SP_COUNT_OF(near); k++)
            possible = sp_term_or(terms, possible, pattern_for(terms, related, count, near[k]));
    }
    solver->given = sp_term_and(terms, solver->given, possible);
}

/* NEVER or ALWAYS if what is given leaves no choice; or else NO_TERM. */
static Term decide(Solver *solver, Term fact)
{
    if (!sp_solver_allows_fact(solver, fact))
        return NEVER;
    return sp_solver_allows_fact(solver, sp_term_not(solver->terms, fact)) ? NO_TERM : ALWAYS;
}

static Term settle_integer(Solver *solver, Term term)
{
    Scalar scalar = sp_node(solver->terms, term)->scalar;
    const Term *bits = sp_solver_bits(solver, term);
    Number value = {0};
    for (unsigned bit = 0; bit < scalar.width; bit++) {
        Term decided = decide(solver, bits[bit]);
        if (!decided)
            return term;
        value.bits |= (uint64_t)(decided == ALWAYS) << bit;
    }
    return sp_term_constant(solver->terms, scalar, value);
}

static Term settle_term(void *context, Term term)
{
    Solver *solver = context;
    const Node *node = sp_node(solver->terms, term);
    if (node->kind == TERM_CONSTANT || node->is_tainted || !sp_solver_can_descend(solver))
        return term;
    if (node->scalar.sort == SORT_BOOL)
        return decide(solver, sp_solver_truth(solver, term)) ?: term;
    return node->scalar.sort == SORT_INT ? settle_integer(solver, term) : term;
}

Term sp_solver_simplify(Solver *solver, Term term)
{
    return sp_rewrite_term(&solver->simplifier, term);
}

/* Where `given` says that two terms are equal, one stands for both: the constant, or the older. */
static void use_equalities(Solver *solver, Term given)
{
    Terms *terms = solver->terms;
    TermList cone = {0};
    sp_term_cone(terms, &given, 1, &cone);
    SP_EACH (atom, cone) {
        const Node *node = sp_node(terms, *atom);
        if (node->kind != TERM_OPERATION ||
            (node->op != SpvOpIEqual && node->op != SpvOpFOrdEqual) ||
            sp_term_and(terms, given, sp_term_not(terms, *atom)) != NEVER)
            continue;
        bool kept = sp_node(terms, node->args[1])->kind == TERM_CONSTANT;
        sp_rewrite_as(&solver->simplifier, node->args[!kept],
                      sp_solver_simplify(solver, node->args[kept]));
    }
    SP_VEC_FREE(cone);
}

static void assume(Solver *solver, Term condition)
{
    Term fact = sp_solver_truth(solver, condition);
    solver->given = sp_term_and(solver->terms, solver->given, fact);
}

void sp_solver_begin(Solver *solver, Terms *terms, Term given)
{
    *solver = (Solver){terms,
                       ALWAYS,
                       .simplifier = {terms, solver, .is_for_one_pixel = true},
                       .first_work = terms->work,
                       .first_term = terms->count,
                       .arena = sp_arena_new()};
    assume(solver, given);
    /* One part of it may bound an integer, without which another part was too large to follow. */
    sp_map_clear(&solver->truths);
    sp_map_clear(&solver->bits);
    sp_map_clear(&solver->tables);
    assume(solver, given);
    solver->simplifier.finish = settle_term;
    use_equalities(solver, given);
    assume(solver, sp_solver_simplify(solver, given));
}

/* Its work does not count against the limit of the claims that follow. */
void sp_solver_end(Solver *solver)
{
    solver->terms->work = solver->first_work;
    sp_map_free(&solver->truths);
    sp_map_free(&solver->bits);
    sp_map_free(&solver->tables);
    SP_VEC_FREE(solver->comparisons);
    sp_rewriter_free(&solver->simplifier);
    sp_arena_free(solver->arena);
}

static bool can_differ(Solver *solver, Term a, Term b, Term fact)
{
    Terms *terms = solver->terms;
    return sp_solver_allows_fact(solver, sp_term_and(terms, fact, sp_term_xor(terms, a, b)));
}

bool sp_solver_equates(Solver *solver, Term a, Term b, Term fact, double tolerance)
{
    Scalar scalar = sp_node(solver->terms, a)->scalar;
    if (scalar.sort == SORT_BOOL)
        return !can_differ(solver, sp_solver_truth(solver, a), sp_solver_truth(solver, b), fact);
    if (scalar.sort == SORT_INT) {
        const Term *left = sp_solver_bits(solver, a), *right = sp_solver_bits(solver, b);
        for (unsigned bit = 0; bit < scalar.width; bit++)
            if (can_differ(solver, left[bit], right[bit], fact))
                return false;
        return true;
    }
    const ValueTable *left = sp_solver_table(solver, a);
    const ValueTable *right = left ? sp_solver_table(solver, b) : NULL;
    const ValueTable *agree = right ? sp_table_compare(solver, left, right, tolerance) : NULL;
    return agree && !can_differ(solver, sp_table_bit(solver, agree, 0, NEVER), ALWAYS, fact);
}
