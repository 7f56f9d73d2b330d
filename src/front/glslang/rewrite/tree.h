/* What the typed tree says of the text as it was written. Where the checker finds a fault in text
 * that glslang takes, it goes on, and the tree lacks only what that fault spoils. */
#ifndef SHADERPERM_FRONT_GLSLANG_REWRITE_TREE_H
#define SHADERPERM_FRONT_GLSLANG_REWRITE_TREE_H

#include "hlsl/hlsl.h"

/* Lives in the arena of its program. */
typedef struct {
    HlslProgram *program;
    const HlslFunction *entry, *patch_function; /* each may be NULL */
    HlslFunctions live;                         /* what those and the globals' values call */
    bool has_errors;
    bool has_layouts; /* glslang's own layout(...), which the checker did not see */

    /* Private. */
    uint32_t token_count;
    const HlslExpr **calls;               /* by position */
    uint32_t *latest_span, *earlier_span; /* by last position, and by span; indices plus 1 */
    uint8_t *effects;                     /* by function */
} SpTree;

/* Checks a text of one token a line. The caller frees the result. */
SP_NEVER_NULL SpTree *sp_tree_new(const char *text, const char *entry, HlslOptions options);
/* NULL is allowed. */
void sp_tree_free(SpTree *tree);

/* The shortest expression that ends at `last` and starts from `earliest` to `latest`, or NULL. */
const HlslSpan *sp_tree_span(const SpTree *tree, uint32_t earliest, uint32_t latest, uint32_t last);
/* The call of a function or an intrinsic whose name stands at the position, or NULL. */
const HlslExpr *sp_tree_call(const SpTree *tree, uint32_t position);
/* The global resource or cbuffer of that name, or NULL. */
const HlslVariable *sp_find_resource(const SpTree *tree, const char *name);
/* The struct with its bases' fields in their place, as glslang is given it. */
HlslVariables sp_flat_fields(const SpTree *tree, const HlslType *type);

typedef bool SpExprTest(const HlslExpr *expr, void *context);
/* These give the first expression that passes, outer ones first, or NULL. They take NULL too. */
const HlslExpr *sp_find_expr(const HlslExpr *expr, SpExprTest *test, void *context);
const HlslExpr *sp_find_in_statement(const HlslStmt *stmt, SpExprTest *test, void *context);
const HlslExpr *sp_find_live_expr(const SpTree *tree, SpExprTest *test, void *context);

/* effects.c */

/* Whether the call itself changes anything, whatever its arguments do. */
bool sp_call_has_effects(SpTree *tree, const HlslExpr *call);
/* Whether evaluating `expr` can change what the variable, or part of one, holds. */
bool sp_may_change(SpTree *tree, const HlslExpr *expr, const HlslExpr *place);

#endif
