#include "prove/rewrite.h"

enum { MAX_DOT_OPERANDS = 8 };

/* Each of its products has the older factor first. */
static Term rebuild_dot(Terms *terms, const Node *node)
{
    Term args[MAX_DOT_OPERANDS];
    for (uint32_t i = 0; i + 1 < node->count; i += 2) {
        bool is_ordered = node->args[i] < node->args[i + 1];
        args[i + !is_ordered] = node->args[i];
        args[i + is_ordered] = node->args[i + 1];
    }
    return sp_term_apply(terms, SpvOpDot, node->scalar, args, node->count);
}

Term sp_term_rebuild(Terms *terms, Node node)
{
    if (node.kind == TERM_CHOICE)
        return sp_term_choose(terms, node.args[0], node.args[1], node.args[2]);
    if (node.kind == TERM_OPERATION && node.op == SpvOpDot && node.count <= MAX_DOT_OPERANDS)
        return rebuild_dot(terms, &node);
    if (node.kind == TERM_OPERATION && !node.value.bits)
        return sp_term_apply(terms, node.op, node.scalar, node.args, node.count);
    return sp_term_intern(terms,
                          (Node){node.kind, node.scalar, .op = node.op, .count = node.count,
                                 .args = node.args, .value = node.value, .label = node.label});
}

static Term image_of(const Rewriter *rewriter, Term term)
{
    return (Term)sp_map_get(&rewriter->images, sp_key(term, 0));
}

void sp_rewrite_as(Rewriter *rewriter, Term term, Term image)
{
    sp_map_put(&rewriter->images, sp_key(term, 0), image);
}

static uint32_t count_open_args(const Rewriter *rewriter, const Node *node)
{
    bool is_closed =
        node->kind > TERM_CHOICE || (rewriter->is_for_one_pixel && sp_sees_neighbours(node));
    return is_closed ? 0 : node->count;
}

/* Its arguments have their images. */
static Term rewrite_node(Rewriter *rewriter, Term term)
{
    Node node = *sp_node(rewriter->terms, term);
    TermList args = {0};
    bool has_changed = false;
    for (uint32_t i = 0; i < count_open_args(rewriter, &node); i++) {
        SP_PUSH(args, image_of(rewriter, node.args[i]));
        has_changed |= args.items[i] != node.args[i];
    }
    node.args = args.items;
    if (has_changed)
        term = sp_term_rebuild(rewriter->terms, node);
    SP_VEC_FREE(args);
    return rewriter->finish ? rewriter->finish(rewriter->context, term) : term;
}

/* An unrolled loop makes terms too deep for recursion. */
Term sp_rewrite_term(Rewriter *rewriter, Term term)
{
    typedef struct {
        Term term;
        bool is_open;
    } Step;
    SP_VEC(Step) left = {0};
    SP_PUSH(left, (Step){term, false});
    while (left.count) {
        Step step = left.items[--left.count];
        if (image_of(rewriter, step.term))
            continue;
        Term image = step.is_open        ? rewrite_node(rewriter, step.term)
                     : rewriter->replace ? rewriter->replace(rewriter->context, step.term)
                                         : NO_TERM;
        if (image) {
            sp_rewrite_as(rewriter, step.term, image);
            continue;
        }
        const Node *node = sp_node(rewriter->terms, step.term);
        SP_PUSH(left, (Step){step.term, true});
        for (uint32_t i = count_open_args(rewriter, node); i--;)
            SP_PUSH(left, (Step){node->args[i], false});
    }
    SP_VEC_FREE(left);
    return image_of(rewriter, term);
}

void sp_rewriter_free(Rewriter *rewriter)
{
    sp_map_free(&rewriter->images);
}
