/* What the parts of `explain` share. */
#ifndef SHADERPERM_EXPLAIN_EXPLAINER_H
#define SHADERPERM_EXPLAIN_EXPLAINER_H

#include "explain/explain.h"
#include "pp/history.h"

struct SpExplainer {
    SpFamily *family;
    SpHistory history;
    SpArena *arena;
    SpJson manifest;
};

typedef SP_VEC(const SpEvent *) SpBranches;

/* The selected permutations in the set. */
SpSet sp_explainer_selected(const SpExplainer *explainer, SpSet set);
/* The tokens as written, after "#directive" unless that is NULL. Lives as long as the explainer. */
const char *sp_explainer_spell(SpExplainer *explainer, const char *directive, const SpToken *tokens,
                               size_t count);
/* The tokens from a definition's name to its end. */
const SpToken *sp_written_definition(const SpDefinition *definition, size_t *count);
/* Appends the tests on the way to `within`, the innermost first, without include guards. */
void sp_list_tests(const SpHistory *history, const SpEvent *within, SpBranches *tests);
/* The same, the outermost first. They live as long as the explainer. */
const SpGuard *sp_list_guards(SpExplainer *explainer, const SpEvent *within, size_t *count);
/* The first reading of the innermost branch that was met around the line, or NULL. */
const SpEvent *sp_find_branch_around(const SpHistory *history, SpAtom file, uint32_t line);

#endif
