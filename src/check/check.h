/* Proves a manifest's contracts and reads, and tells what each channel of each target holds. */
#ifndef SHADERPERM_CHECK_CHECK_H
#define SHADERPERM_CHECK_CHECK_H

#include "check/slots.h"
#include "driver/selection.h"
#include "jobs/compiler.h"
#include "prove/facts.h"

/* Whether every distinct source is compiled, or the family is followed as a whole. */
typedef enum { SP_METHOD_MODULES, SP_METHOD_FAMILY, SP_METHOD_EITHER } SpMethod;
extern const char *const sp_method_names[SP_METHOD_EITHER];

typedef struct {
    SpMethod method;
    SpSelection selection;
    SpSliceOptions slicing;
    SpCompilerOptions compiling;
    bool lists_contents; /* fill SpShaderCheck.contents */
    bool is_trial;       /* a wrong name fails its own claim, and is no setup error */
} SpCheckOptions;

/* A broken write that all shading models pass through would otherwise fill the screen. */
enum { SP_MAX_REPORTED = 4 };

/* Of a contract, of a read, or of a rule that every layout has. Rules are listed only if broken. */
typedef struct {
    const char *name;
    const SpContract *contract; /* or NULL */
    const SpRead *read;         /* or NULL */
    const char *claim;          /* in words: "GBufferD.rgb equals Emissive" */
    SpVerdict verdict;
    SpMethod method;
    SpSet checked, failing;   /* selected permutations; those that are unknown fail too */
    bool is_complete;         /* no selection left out a permutation that it is about */
    const char *emptiness;    /* why it says nothing of any permutation, which fails it; or NULL */
    uint64_t unreached_count; /* the checked permutations in which no pixel meets `given` */
    SpStrings derived;        /* the macros of its conditions that the source defines */
    bool lacks_module;        /* it is unknown for no other reason than a compile error */
    uint64_t checked_count, failing_count, unknown_count;
    /* NULL if proved. Otherwise the message and place of the first failure, with the condition and
     * an example of all of `failing`; those two are NULL if it is empty. */
    const SpDiag *failure;
    /* Its failures in the caller's diagnostics start at this index, and have these sets. */
    size_t first_diag, diag_count;
    SpSet diag_sets[SP_MAX_REPORTED + 1];
} SpCheckResult;

/* One thing that a channel holds. Those of a channel are disjoint, and cover the selected
 * permutations that compile and whose format has the channel. */
typedef struct {
    const SpRenderTarget *target;
    unsigned channel; /* 0 to 3: r, g, b, a */
    SpHolding kind;
    const char *text; /* "0", "GBuffer.CustomData.w", "computed from A, B", "not declared" */
    SpSet when;
    const char *condition;
    uint64_t count;
} SpChannelContent;

typedef struct {
    SpSlice *slice; /* its family has the shader, and the space of all the sets here */
    SpPlacements placements;
    SP_VEC(SpCheckResult) results;     /* contracts, reads, rules */
    SP_VEC(SpChannelContent) contents; /* by target, then by channel */
    SP_VEC(SpChannelContent) inputs; /* likewise: each `text` is a name that reaches the channel */
    SpStrings derived;               /* the macros of `require` that the source defines */
} SpShaderCheck;

/* Owns all that it points at, but for the manifest. */
typedef struct {
    SP_VEC(SpShaderCheck *) shaders; /* the selected ones with a layout or reads, in order */
    SpCompilerCounts jobs;
    struct SpChecker *state; /* private to analysis */
} SpCheck;

/* Adds compile errors and each failure to `diags`, the latter with the result's name as its rule.
 * After a setup error there are no shaders. Borrows the manifest. The caller frees the result. */
SP_NEVER_NULL SpCheck *sp_check(const SpManifest *manifest, const SpCheckOptions *options,
                                SpDiags *diags);
void sp_check_free(SpCheck *check);

/* One text for what several channels hold: theirs if all are the same, "A.xy" in the arena for
 * "A.x" and "A.y", or else NULL. There is at least one. */
const char *sp_join_components(SpArena *arena, const char *const *texts, size_t count);

#endif
