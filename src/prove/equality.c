/* Equality of terms that are not the same term: by cases on their choices, and operand by operand.
 * Both searches can be exponential, so each has a fixed number of steps. */
#include "prove/terms.h"

enum { STEP_LIMIT = 4000 };

typedef struct {
    Terms *terms;
    unsigned steps;
    SpMap decided; /* 1 for not shown, 2 for equal */
} Search;

static bool is_value_choice(const Node *node)
{
    return node->kind == TERM_CHOICE && node->scalar.sort != SORT_BOOL;
}

static Term given_arm(Terms *terms, const Node *choice, unsigned arm, Term given)
{
    Term condition = arm == 1 ? choice->args[0] : sp_term_not(terms, choice->args[0]);
    return sp_term_and(terms, given, condition);
}

static Term settle(Search *search, Term term, Term given)
{
    Terms *terms = search->terms;
    const Node *node = sp_node(terms, term);
    if (!is_value_choice(node) || ++search->steps > STEP_LIMIT)
        return term;
    Term then = given_arm(terms, node, 1, given), otherwise = given_arm(terms, node, 2, given);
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

static bool have_equal_operands(Search *search, const Node *a, const Node *b, Term given)
{
    if (a->kind != b->kind || a->op != b->op || a->count != b->count ||
        a->value.bits != b->value.bits || a->kind == TERM_UNDEFINED || a->kind > TERM_DERIVATIVE)
        return false;
    /* What is given holds in this pixel, and not in those beside it. */
    if (a->kind == TERM_DERIVATIVE ||
        (a->kind == TERM_TEXEL && a->op != SpvOpImageFetch && a->op != SpvOpImageSampleExplicitLod))
        given = ALWAYS;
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

static bool compare(Search *search, Term a, Term b, Term given)
{
    Terms *terms = search->terms;
    const Node *left = sp_node(terms, a), *right = sp_node(terms, b);
    if (left->scalar.sort != right->scalar.sort || left->scalar.width != right->scalar.width)
        return false;
    if (left->scalar.sort == SORT_BOOL &&
        sp_term_and(terms, given, sp_term_xor(terms, a, b)) == NEVER)
        return true;
    if (is_value_choice(right) && (!is_value_choice(left) || b > a))
        return compare(search, b, a, given);
    if (is_value_choice(left))
        return are_equal(search, left->args[1], b, given_arm(terms, left, 1, given)) &&
               are_equal(search, left->args[2], b, given_arm(terms, left, 2, given));
    return have_equal_operands(search, left, right, given);
}

static bool are_equal(Search *search, Term a, Term b, Term given)
{
    if (a == b || given == NEVER)
        return true;
    SpHash key = sp_key((uint64_t)a << 32 | b, given);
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
