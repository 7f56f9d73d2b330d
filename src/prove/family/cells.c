/* A lifted term as some permutations have it. Only the tests that their value passes through part
 * them, so a cell is as large as the claim allows, whatever else varies in it. */
#include "prove/family/shader.h"

enum { MAX_DEPTH = 4000 };

static void renew_terms(CellWalk *walk)
{
    Prover *prover = &walk->prover;
    if (prover->terms.arena)
        sp_terms_free(&prover->terms);
    sp_terms_init(&prover->terms);
}

void sp_begin_cells(CellWalk *walk, LiftedShader *shader, SpSet set)
{
    *walk = (CellWalk){shader, .compiled.unoptimised = shader->trace.module};
    /* Enough of a prover to describe terms and to judge their bits. */
    Machine names = {.terms = &walk->prover.terms,
                     .module = shader->trace.module,
                     .survives = ALWAYS,
                     .entities = shader->machine.entities,
                     .arena = shader->machine.arena};
    walk->prover = (Prover){&walk->compiled, shader->arena, .unoptimised = names, .shipped = names};
    renew_terms(walk);
    if (set)
        SP_PUSH(walk->untried, set);
}

bool sp_next_cell(CellWalk *walk)
{
    Terms *terms = &walk->prover.terms;
    if (!walk->untried.count)
        return false;
    walk->when = walk->untried.items[--walk->untried.count];
    walk->has_failed = walk->is_frozen = false;
    sp_map_clear(&walk->copies);
    if (terms->is_exhausted || terms->count > MAX_TERMS / 8)
        renew_terms(walk);
    terms->work = 0;
    return true;
}

SpSet sp_end_cells(CellWalk *walk)
{
    SpSet left = SP_NONE;
    while (walk->untried.count)
        left = sp_or(walk->shader->space, left, walk->untried.items[--walk->untried.count]);
    SP_VEC_FREE(walk->untried);
    sp_map_free(&walk->copies);
    sp_map_free(&walk->prover.holders);
    sp_terms_free(&walk->prover.terms);
    return left;
}

bool sp_cell_is_in(CellWalk *walk, SpSet set)
{
    SpSpace *space = walk->shader->space;
    if (!sp_set_meets(space, walk->when, set))
        return false;
    SpSet outside = sp_minus(space, walk->when, set);
    if (!outside)
        return true;
    if (walk->is_frozen) {
        walk->has_failed = true;
        return false;
    }
    SP_PUSH(walk->untried, sp_and(space, walk->when, set));
    walk->when = outside;
    return false;
}

static Term copy_choice(CellWalk *walk, const Node *node)
{
    SpSet test;
    bool asks_first =
        node->scalar.sort != SORT_BOOL || sp_is_test(walk->shader, node->args[0], &test);
    Term condition = asks_first ? sp_cell_term(walk, node->args[0]) : NO_TERM;
    if (condition == ALWAYS || condition == NEVER)
        return sp_cell_term(walk, node->args[condition == ALWAYS ? 1 : 2]);
    Term then = sp_cell_term(walk, node->args[1]), otherwise = sp_cell_term(walk, node->args[2]);
    if (then == otherwise)
        return then;
    condition = condition ?: sp_cell_term(walk, node->args[0]);
    return walk->has_failed ? NEVER
                            : sp_term_choose(&walk->prover.terms, condition, then, otherwise);
}

static Node likeness(const Node *node)
{
    return (Node){node->kind, node->scalar, .op = node->op, .value = node->value,
                  .label = node->label};
}

static void copy_arguments(CellWalk *walk, const Node *node, TermList *args)
{
    for (uint32_t i = 0; i < node->count && !walk->has_failed; i++) {
        Term arg = sp_cell_term(walk, node->args[i]);
        SP_PUSH(*args, arg);
    }
}

/* Its arguments can lead back to it. */
static Term copy_opaque(CellWalk *walk, Term term, const Node *node)
{
    Node like = likeness(node);
    like.is_tainted = node->is_tainted;
    Term copy = sp_term_unique(&walk->prover.terms, like);
    TermList args = {0};
    sp_map_put(&walk->copies, sp_key(term, 0), copy);
    copy_arguments(walk, node, &args);
    sp_term_set_args(&walk->prover.terms, copy, args.items, args.count);
    SP_VEC_FREE(args);
    return copy;
}

static Term copy_node(CellWalk *walk, Term term)
{
    Terms *terms = &walk->prover.terms;
    const Node *node = sp_node(&walk->shader->terms, term);
    SpSet test;
    if (sp_is_test(walk->shader, term, &test))
        return sp_cell_is_in(walk, test) ? ALWAYS : NEVER;
    if (node->kind == TERM_CHOICE)
        return copy_choice(walk, node);
    if (node->kind == TERM_UNDEFINED)
        return sp_term_undefined(terms, node->scalar);
    if (node->kind == TERM_OPAQUE)
        return copy_opaque(walk, term, node);
    TermList args = {0};
    copy_arguments(walk, node, &args);
    Node like = likeness(node);
    like.count = node->count;
    like.args = args.items;
    bool has_normal_form = node->kind == TERM_OPERATION && node->count && !node->value.bits &&
                           node->scalar.sort != SORT_HANDLE;
    Term copy = walk->has_failed ? NEVER
                : has_normal_form
                    ? sp_term_apply(terms, node->op, node->scalar, args.items, node->count)
                : node->kind > TERM_CHOICE ? sp_term_unique(terms, like)
                                           : sp_term_intern(terms, like);
    SP_VEC_FREE(args);
    return copy;
}

Term sp_cell_term(CellWalk *walk, Term term)
{
    Term copy = term <= ALWAYS ? term : (Term)sp_map_get(&walk->copies, sp_key(term, 0));
    if (copy || !term)
        return copy;
    walk->has_failed |= walk->depth == MAX_DEPTH || walk->prover.terms.is_exhausted;
    if (walk->has_failed)
        return NEVER;
    walk->work++;
    walk->depth++;
    copy = copy_node(walk, term);
    walk->depth--;
    walk->has_failed |= walk->prover.terms.is_exhausted;
    if (!walk->has_failed)
        sp_map_put(&walk->copies, sp_key(term, 0), copy);
    return copy;
}
