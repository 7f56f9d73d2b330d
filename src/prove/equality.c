/* Equality of terms that are not the same term: by cases on their choices, and operand by operand.
 * Both searches can be exponential, so each has a fixed number of steps. */
#include "prove/solver.h"

#include <math.h>

enum { STEP_LIMIT = 4000, MAX_SUMMANDS = 32 };

/* How far constants may be off, as a share, where rounding is ignored. */
static const double rounding = 1e-6;

typedef struct {
    Terms *terms;
    unsigned steps;
    SpMap decided;  /* 1 for not shown, 2 for equal */
    Solver *solver; /* or NULL; with one, `given` is a fact of its own */
    bool ignores_rounding;
} Search;

static bool is_value_choice(const Node *node)
{
    return node->kind == TERM_CHOICE && node->scalar.sort != SORT_BOOL;
}

static Term given_arm(Search *search, const Node *choice, unsigned arm, Term given)
{
    Terms *terms = search->terms;
    Term test = search->solver ? sp_solver_truth(search->solver, choice->args[0]) : choice->args[0];
    given = sp_term_and(terms, given, arm == 1 ? test : sp_term_not(terms, test));
    return !search->solver || sp_solver_allows_fact(search->solver, given) ? given : NEVER;
}

static Term settle(Search *search, Term term, Term given)
{
    Terms *terms = search->terms;
    const Node *node = sp_node(terms, term);
    if (!is_value_choice(node) || ++search->steps > STEP_LIMIT)
        return term;
    Term then = given_arm(search, node, 1, given), otherwise = given_arm(search, node, 2, given);
    if (then == NEVER || otherwise == NEVER)
        return settle(search, node->args[then == NEVER ? 2 : 1], given);
    then = settle(search, node->args[1], then);
    otherwise = settle(search, node->args[2], otherwise);
    return sp_term_choose(terms, sp_term_restrict(terms, node->args[0], given), then, otherwise);
}

Term sp_term_settle(Terms *terms, Term term, Term given)
{
    return settle(&(Search){.terms = terms}, term, given);
}

static bool are_equal(Search *search, Term a, Term b, Term given);

static bool match_operands(Search *search, const Node *a, const Node *b, Term given)
{
    uint32_t same = 0;
    while (same < a->count && are_equal(search, a->args[same], b->args[same], given))
        same++;
    if (same == a->count)
        return true;
    bool commutes = a->kind == TERM_OPERATION &&
                    (a->op == SpvOpFAdd || a->op == SpvOpFMul || a->op == SpvOpIAdd ||
                     a->op == SpvOpIMul || (a->op >= SpvOpBitwiseOr && a->op <= SpvOpBitwiseAnd));
    return commutes && are_equal(search, a->args[0], b->args[1], given) &&
           are_equal(search, a->args[1], b->args[0], given);
}

static bool have_equal_operands(Search *search, const Node *a, const Node *b, Term given)
{
    if (a->kind != b->kind || a->op != b->op || a->count != b->count ||
        a->value.bits != b->value.bits || a->kind == TERM_UNDEFINED || a->kind > TERM_DERIVATIVE)
        return false;
    Solver *solver = search->solver;
    bool ignores_rounding = search->ignores_rounding;
    /* What is given holds in this pixel, and not in those beside it. */
    if (sp_sees_neighbours(a)) {
        given = ALWAYS;
        search->solver = NULL;
    }
    search->ignores_rounding &= sp_is_continuous(a);
    bool are_same = match_operands(search, a, b, given);
    search->solver = solver;
    search->ignores_rounding = ignores_rounding;
    return are_same;
}

/* A term times a factor. The constant part of a sum has no term. */
typedef struct {
    Term term;
    double factor, size; /* the latter adds up what the former is made of, without signs */
} Summand;

typedef struct {
    Summand summands[MAX_SUMMANDS];
    size_t count;
    const Node *open_choice; /* one that `given` does not decide */
    bool is_too_large;
} Sum;

/* If the node is a sum of one or two terms with constant factors, how many; or else 0. */
static size_t split_linear(const Terms *terms, const Node *node, Summand *parts)
{
    if (node->kind != TERM_OPERATION || node->scalar.sort != SORT_FLOAT)
        return 0;
    Term a = node->args[0], b = node->args[node->count > 1], c = node->args[node->count - 1];
    const Node *left = sp_node(terms, a), *right = sp_node(terms, b), *last = sp_node(terms, c);
    bool is_product = node->op == SpvOpFMul || node->op == OP_GLSL + GLSLstd450Fma;
    parts[0] = (Summand){a, .factor = node->op == SpvOpFNegate ? -1 : 1};
    parts[1] = (Summand){c, .factor = node->op == SpvOpFSub ? -1 : 1};
    if (is_product && left->kind == TERM_CONSTANT)
        parts[0] = (Summand){b, .factor = left->value.real};
    else if ((is_product || node->op == SpvOpFDiv) && right->kind == TERM_CONSTANT)
        parts[0].factor = is_product ? right->value.real : 1 / right->value.real;
    else if (is_product && a == b && left->kind == TERM_OPERATION &&
             left->op == OP_GLSL + GLSLstd450Sqrt)
        parts[0].term = left->args[0];
    else if (node->op == OP_GLSL + GLSLstd450FMix && last->kind == TERM_CONSTANT)
        parts[0].factor = 1 - last->value.real, parts[1] = (Summand){b, .factor = last->value.real};
    else if (node->op != SpvOpFAdd && node->op != SpvOpFSub && node->op != SpvOpFNegate &&
             node->op != SpvOpFConvert)
        return 0;
    return node->count == 3 || node->op == SpvOpFAdd || node->op == SpvOpFSub ? 2 : 1;
}

static void add_summand(Search *search, Sum *sum, Term term, double factor, Term given)
{
    Summand *known = sum->summands, *end = known + sum->count;
    while (known < end && known->term != term &&
           !(term && known->term && are_equal(search, known->term, term, given)))
        known++;
    sum->is_too_large |= known == sum->summands + MAX_SUMMANDS;
    if (sum->is_too_large)
        return;
    sum->count += known == end;
    *known = (Summand){term, known->factor + factor, known->size + fabs(factor)};
}

static void add_term(Search *search, Sum *sum, Term term, double factor, Term given)
{
    const Node *node = sp_node(search->terms, term);
    Summand parts[2];
    size_t count = split_linear(search->terms, node, parts);
    sum->is_too_large |= ++search->steps > STEP_LIMIT;
    if (sum->is_too_large || factor == 0)
        return;
    for (size_t i = 0; i < count; i++)
        add_term(search, sum, parts[i].term, factor * parts[i].factor, given);
    if (node->kind == TERM_CONSTANT)
        add_summand(search, sum, NO_TERM, factor * node->value.real, given);
    else if (is_value_choice(node) && given_arm(search, node, 1, given) == NEVER)
        add_term(search, sum, node->args[2], factor, given);
    else if (is_value_choice(node) && given_arm(search, node, 2, given) == NEVER)
        add_term(search, sum, node->args[1], factor, given);
    else if (is_value_choice(node))
        sum->open_choice = node;
    else if (!count)
        add_summand(search, sum, term, factor, given);
}

/* Whether a - b cancels out over the real numbers, as (x * 0.5 + 0.5) * 2 - 1 - x does. */
static bool cancel_out(Search *search, Term a, Term b, Term given)
{
    Sum *sum = sp_calloc(1, sizeof *sum);
    add_term(search, sum, a, 1, given);
    add_term(search, sum, b, -1, given);
    const Node *choice = sum->open_choice;
    bool cancels = !sum->is_too_large;
    for (const Summand *part = sum->summands; part < sum->summands + sum->count; part++)
        cancels &= isfinite(part->size) && fabs(part->factor) <= rounding * part->size;
    free(sum);
    if (!choice)
        return cancels;
    return are_equal(search, a, b, given_arm(search, choice, 1, given)) &&
           are_equal(search, a, b, given_arm(search, choice, 2, given));
}

static bool is_linear(const Terms *terms, const Node *node)
{
    Summand parts[2];
    return node->scalar.sort == SORT_FLOAT &&
           (node->kind == TERM_CONSTANT || split_linear(terms, node, parts));
}

static bool compare(Search *search, Term a, Term b, Term given)
{
    Terms *terms = search->terms;
    const Node *left = sp_node(terms, a), *right = sp_node(terms, b);
    if (left->scalar.sort != right->scalar.sort || left->scalar.width != right->scalar.width)
        return false;
    if (left->scalar.sort == SORT_BOOL &&
        sp_term_and(terms, given, sp_term_xor(terms, a, b)) == NEVER)
        return true;
    if (search->solver &&
        sp_solver_equates(search->solver, a, b, given, search->ignores_rounding ? rounding : 0))
        return true;
    if (is_value_choice(right) && (!is_value_choice(left) || b > a))
        return compare(search, b, a, given);
    if (is_value_choice(left))
        return are_equal(search, left->args[1], b, given_arm(search, left, 1, given)) &&
               are_equal(search, left->args[2], b, given_arm(search, left, 2, given));
    if (search->ignores_rounding && (is_linear(terms, left) || is_linear(terms, right)))
        return cancel_out(search, a, b, given);
    return have_equal_operands(search, left, right, given);
}

static bool are_equal(Search *search, Term a, Term b, Term given)
{
    if (a == b || given == NEVER)
        return true;
    SpHash key = sp_key((uint64_t)a << 32 | b,
                        (uint64_t)given << 2 | !search->solver << 1 | search->ignores_rounding);
    uint64_t decided = sp_map_get(&search->decided, key);
    if (!decided) {
        decided = 1 + (++search->steps <= STEP_LIMIT && compare(search, a, b, given));
        sp_map_put(&search->decided, key, decided);
    }
    return decided == 2;
}

bool sp_terms_are_equal(Terms *terms, Term a, Term b, Term given)
{
    Search search = {.terms = terms};
    bool equal = are_equal(&search, a, b, given);
    sp_map_free(&search.decided);
    return equal;
}

bool sp_solver_proves_equal(Solver *solver, Term a, Term b, bool ignores_rounding)
{
    Search search = {solver->terms, .solver = solver, .ignores_rounding = ignores_rounding};
    a = sp_solver_simplify(solver, a);
    bool equal =
        solver->given == NEVER || are_equal(&search, a, sp_solver_simplify(solver, b), ALWAYS);
    sp_map_free(&search.decided);
    return equal;
}
