/* Why a macro has its value, and when a line is compiled. Every set here lies within the family's
 * selected permutations, and every result lives as long as the explainer. */
#ifndef SHADERPERM_EXPLAIN_EXPLAIN_H
#define SHADERPERM_EXPLAIN_EXPLAIN_H

#include "pp/family.h"

typedef struct SpExplainer SpExplainer;

/* Borrows a family that was opened with record_events. The caller frees the result first. */
SpExplainer *sp_explainer_new(SpFamily *family);
void sp_explainer_free(SpExplainer *explainer);

/* A test that stands between the top of the source and some line. */
typedef struct {
    SpPlace place;
    const char *text; /* "#if A && B" */
    bool must_hold;   /* false for an earlier branch of the same group */
    SpSet tested, holds;
} SpGuard;

typedef enum {
    SP_LINK_AXIS,
    SP_LINK_MANIFEST, /* one of its "defines" */
    SP_LINK_DEFINE,
    SP_LINK_UNDEF,
    SP_LINK_NOWHERE, /* nothing defines the macro */
    SP_LINK_REPEAT,  /* the macro's links stand earlier in the chain */
} SpLinkKind;

typedef struct {
    SpLinkKind kind;
    const char *macro;
    size_t depth;     /* 0 for the macro asked about; a link's children follow it, one deeper */
    bool is_guard;    /* its parent tests it in a guard, rather than naming it in its body */
    bool is_default;  /* its last guard is the macro's own #ifndef */
    SpPlace place;    /* nowhere for NOWHERE and REPEAT */
    const char *text; /* "#define A (B || C)", or "axis A: 0, 1" */
    SpSet when;       /* where it is read; a later link of the macro may still replace it */
    const SpGuard *guards; /* the outermost first, without include guards */
    size_t guard_count;
} SpLink;

typedef enum {
    SP_VALUE_INTEGER, /* as #if sees it */
    SP_VALUE_TEXT,    /* fully expanded; may be empty */
    SP_VALUE_FUNCTION,
    SP_VALUE_UNDEFINED,
} SpValueKind;

typedef struct {
    SpValueKind kind;
    const char *text; /* decimal for an integer, "F(x) body" for a function, NULL if undefined */
    SpSet when;
} SpMacroValue;

/* Whether the shader's sources or manifest entry define or test the name. */
bool sp_explainer_knows(const SpExplainer *explainer, const char *macro);
/* The tree of definitions behind the macro, in preorder. */
const SpLink *sp_explain_chain(SpExplainer *explainer, const char *macro, size_t *count);
/* Its values after the last line, which partition the selected permutations. */
const SpMacroValue *sp_explain_values(SpExplainer *explainer, const char *macro, size_t *count);

typedef struct {
    SpSet preprocessed; /* the line is read */
    bool has_code;      /* it gives tokens in some permutation */
    SpSet live;         /* some of those are left after stripping */
    bool is_branch;     /* it is an #if, #elif or #else */
    SpSet taken;
    const SpGuard *guards;
    size_t guard_count;
} SpLineFate;

/* `path` is one of family->files. */
SpLineFate sp_explain_line(SpExplainer *explainer, const char *path, uint32_t line);

#endif
