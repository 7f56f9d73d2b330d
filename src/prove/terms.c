#include "prove/terms.h"

#include <string.h>

enum { MAX_TABLE_SIZE = 16 };

void sp_terms_init(Terms *terms)
{
    *terms = (Terms){.arena = sp_arena_new()};
    terms->pages = SP_NEW(terms->arena, Node *, MAX_TERMS / NODES_PER_PAGE);
    sp_term_unique(terms, (Node){.kind = TERM_UNDEFINED});
    for (uint64_t truth = 0; truth < 2; truth++)
        sp_term_constant(terms, BOOL_SCALAR, (Number){.bits = truth});
}

void sp_terms_free(Terms *terms)
{
    sp_map_free(&terms->by_content);
    sp_map_free(&terms->choices);
    sp_map_free(&terms->restrictions);
    sp_arena_free(terms->arena);
}

static uint8_t find_table_size(const Terms *terms, const Node *node)
{
    if (node->kind != TERM_CHOICE || node->scalar.sort == SORT_BOOL)
        return node->kind == TERM_CONSTANT;
    unsigned then = sp_node(terms, node->args[1])->table_size;
    unsigned otherwise = sp_node(terms, node->args[2])->table_size;
    return then && otherwise && then + otherwise <= MAX_TABLE_SIZE ? then + otherwise : 0;
}

Term sp_term_unique(Terms *terms, Node node)
{
    if (terms->count == MAX_TERMS) {
        terms->is_exhausted = true;
        return NEVER;
    }
    if (terms->count % NODES_PER_PAGE == 0)
        terms->pages[terms->count / NODES_PER_PAGE] = SP_NEW(terms->arena, Node, NODES_PER_PAGE);
    for (uint32_t i = 0; i < node.count; i++)
        node.is_tainted |= sp_node(terms, node.args[i])->is_tainted;
    node.table_size = find_table_size(terms, &node);
    node.args =
        node.count ? sp_arena_copy(terms->arena, node.args, node.count * sizeof(Term)) : NULL;
    if (node.label)
        node.label = sp_arena_strdup(terms->arena, node.label);
    *sp_node(terms, terms->count) = node;
    return terms->count++;
}

Term sp_term_intern(Terms *terms, Node node)
{
    uint64_t head[] = {node.kind | node.scalar.sort << 8 | node.scalar.width << 16 |
                           (uint64_t)node.op << 32,
                       node.value.bits, 0, 0};
    SpHash args = sp_hash(node.count ? node.args : (const void *)"", node.count * sizeof(Term));
    head[2] = args.low;
    head[3] = args.high;
    SpHash key = sp_hash(head, sizeof head);
    Term term = (Term)sp_map_get(&terms->by_content, key);
    if (!term) {
        term = sp_term_unique(terms, node);
        if (!terms->is_exhausted)
            sp_map_put(&terms->by_content, key, term);
    }
    return term;
}

Term sp_term_constant(Terms *terms, Scalar scalar, Number value)
{
    return sp_term_intern(terms, (Node){TERM_CONSTANT, scalar, .value = value});
}

Term sp_term_number(Terms *terms, Scalar scalar, double value)
{
    Number number = {.real = sp_round_to_width(value, scalar.width)};
    if (scalar.sort != SORT_FLOAT)
        number.bits = (uint64_t)(int64_t)value & sp_width_mask(scalar.width);
    return sp_term_constant(terms, scalar, number);
}

/* Each is a term of its own: two undefined values need not agree. */
Term sp_term_undefined(Terms *terms, Scalar scalar)
{
    return sp_term_unique(terms, (Node){TERM_UNDEFINED, scalar, .is_tainted = true});
}

void sp_term_set_args(Terms *terms, Term opaque, const Term *args, size_t count)
{
    if (!count || terms->is_exhausted)
        return;
    sp_node(terms, opaque)->args = sp_arena_copy(terms->arena, args, count * sizeof *args);
    sp_node(terms, opaque)->count = (uint32_t)count;
}

static void reach(Terms *terms, Term term, TermList *cone)
{
    Node *node = sp_node(terms, term);
    if (node->visit != terms->visit) {
        node->visit = terms->visit;
        SP_PUSH(*cone, term);
    }
}

static int compare_terms(const void *a, const void *b)
{
    return (*(const Term *)a > *(const Term *)b) - (*(const Term *)a < *(const Term *)b);
}

void sp_term_cone(Terms *terms, const Term *roots, size_t count, TermList *cone)
{
    terms->visit++;
    cone->count = 0;
    for (size_t i = 0; i < count; i++)
        reach(terms, roots[i], cone);
    for (size_t i = 0; i < cone->count; i++) {
        const Node *node = sp_node(terms, cone->items[i]);
        for (uint32_t k = 0; k < node->count; k++)
            reach(terms, node->args[k], cone);
    }
    SP_SORT(*cone, compare_terms);
    for (size_t i = 0; i < cone->count; i++)
        sp_node(terms, cone->items[i])->place = (uint32_t)i;
}
