/* One shader, preprocessed for all its permutations at once. */
#ifndef SHADERPERM_PP_FAMILY_H
#define SHADERPERM_PP_FAMILY_H

#include "base/buf.h"
#include "cond/fault.h"
#include "manifest/manifest.h"
#include "pp/token.h"

/* The files of one manifest, each read and lexed once for all its shaders. */
typedef struct SpSources SpSources;

/* Borrows the manifest. Must outlive its families. */
SpSources *sp_sources_new(const SpManifest *manifest);
void sp_sources_free(SpSources *sources);
/* Every path that was looked at so far, found or not. They live as long as the sources. */
const SpStrings *sp_sources_probed(const SpSources *sources);

typedef struct {
    const char *only;      /* a condition that narrows `selected`, or NULL */
    const SpChoice *point; /* preprocess this permutation alone, or NULL */
    bool record_events;    /* for pp/events.h */
} SpFamilyOptions;

typedef struct {
    const char *path; /* opens from the working directory; lives as long as the sources */
    SpSet when;
} SpFileUse;

typedef struct {
    const SpManifest *manifest;
    const SpShader *shader;
    SpAtoms *atoms; /* the sources' */
    SpSpace *space;
    SpArena *arena; /* lives as long as the family */

    SpSet valid;    /* every `require` holds; empty only for an invalid `point` */
    SpSet selected; /* valid, and within `only`; the caller may narrow it further */
    bool has_twin;  /* a build takes some of its targets from another family */
    bool is_sample; /* `selected` was drawn at random, and nothing is known of the rest */

    /* These cover invalid permutations too. */
    SP_VEC(SpSet) option_parts; /* disjoint; the members of each have the same options */
    SpTokens tokens;
    SpFaults faults;
    SP_VEC(SpFileUse) files; /* in the order of first use, the source first */

    struct SpPreprocessor *state; /* private to pp */
} SpFamily;

/* NULL after a setup error, or when the family passes a limit. Faults of permutations are left in
 * `faults`, not reported. `options` may be NULL. The caller frees the result. */
SpFamily *sp_family_open(SpSources *sources, const SpShader *shader, const SpFamilyOptions *options,
                         SpDiags *diags);
void sp_family_free(SpFamily *family);
SpSources *sp_family_sources(const SpFamily *family);
/* The permutations that the preprocessor failed on, whatever has been found since. */
SpSet sp_family_unreadable(const SpFamily *family);
/* False if it was opened for one permutation alone. */
bool sp_family_is_whole(const SpFamily *family);
/* False, after a setup error, once work on the family has passed a limit and its sets mean nothing.
 */
bool sp_family_is_within_limits(const SpFamily *family, SpDiags *diags);

/* The selected permutations that no error in `faults` hits. */
static inline SpSet sp_family_sound(SpFamily *family)
{
    return sp_minus(family->space, family->selected,
                    sp_faults_failed(&family->faults, family->space));
}

/* Those of the set's first member. */
SpCompileOptions sp_family_options(const SpFamily *family, SpSet set);

/* The valid permutations for which the condition holds. False after a setup error. */
bool sp_family_condition(SpFamily *family, SpCondition condition, SpSet *holds, SpDiags *diags);

/* Append a text's tokens: as written, or as they expand after the last line. */
void sp_family_lex(SpFamily *family, const char *text, SpTokens *out);
void sp_family_expand(SpFamily *family, const char *text, SpSet within, SpTokens *out);
/* Appends the macros of a condition that the source defines. They live as long as the sources. */
void sp_family_derived_macros(SpFamily *family, const char *condition, SpStrings *out);

/* Gives a diagnostic of `diags` the shader's name and the condition, count and example of the
 * selected permutations in `when`, of which there is at least one. */
void sp_family_describe(SpFamily *family, SpSet when, SpDiags *diags, SpDiag *diag);
/* Copies to `diags`, described, each fault that meets the selected permutations. An error on a line
 * where the other paste rule or a cut-off #define is the likely cause is told so. */
void sp_family_report(SpFamily *family, const SpFaults *faults, SpDiags *diags);

/* Appends one permutation's text, laid out like the source, with or without #line markers. */
void sp_family_print(const SpFamily *family, const SpChoice *point, bool line_markers, SpBuf *out);

#endif
