/* Terms with some of their parts replaced, and the rest brought to normal form again. */
#ifndef SHADERPERM_PROVE_REWRITE_H
#define SHADERPERM_PROVE_REWRITE_H

#include "prove/terms.h"

/* Set the fields before `images`, and zero that. Either function may be NULL. */
typedef struct {
    Terms *terms;
    void *context;
    /* What a term becomes as a whole, or NO_TERM to rewrite its arguments. */
    Term (*replace)(void *context, Term term);
    /* What a term becomes once its arguments are rewritten. */
    Term (*finish)(void *context, Term rebuilt);
    /* The replacements hold in this pixel alone, so what sees its neighbours stays as it is. */
    bool is_for_one_pixel;
    SpMap images;
} Rewriter;

/* Never looks inside an opaque term, a volatile one or a mark. */
Term sp_rewrite_term(Rewriter *rewriter, Term term);
void sp_rewrite_as(Rewriter *rewriter, Term term, Term image);
void sp_rewriter_free(Rewriter *rewriter);

/* The normal form of a constant, read, texel, operation, derivative or choice. */
Term sp_term_rebuild(Terms *terms, Node node);

static inline bool sp_sees_neighbours(const Node *node)
{
    return node->kind == TERM_DERIVATIVE ||
           (node->kind == TERM_TEXEL && node->op != SpvOpImageFetch &&
            node->op != SpvOpImageSampleExplicitLod);
}

#endif
