/* The comparison behind `golden` and `diff`. Its cost follows the distinct shaders. */
#ifndef SHADERPERM_DIFF_DIFF_H
#define SHADERPERM_DIFF_DIFF_H

#include "diff/snapshot.h"

/* Some permutations of one shader: of the old side if they were removed, else of the new. */
typedef struct {
    const char *shader;
    const char *condition;
    uint64_t count, total; /* the total is of the valid ones */
    const SpDefine *example;
    size_t example_count;
} SpReach;
typedef SP_VEC(SpReach) SpReaches;

/* Changes that reach the same permutations. */
typedef struct {
    SpReaches reaches;
    const char *text; /* whole lines */

    /* The rest is for code, whose text is the hunks of a unified diff of one example. */
    const char *old_path, *new_path;
    SpTarget target;
    unsigned changed_targets; /* a bit for each SpTarget that differs in those permutations */
    size_t variant_count;     /* the distinct shaders that have the change */
    size_t omitted_count;     /* further places in the example with the same words changed */
} SpEdit;
typedef SP_VEC(SpEdit) SpEdits;

/* Instructions in functions, over the changed variants of one shader. */
typedef struct {
    const char *shader;
    int64_t old_least, old_most, new_least, new_most, least_growth, most_growth;
} SpInstructionCounts;

typedef struct {
    uint64_t compared, changed, added, removed; /* permutations */
    SpReaches changes, additions, removals;     /* at most one of each for a shader */
    SpEdits interface_edits, code_edits;
    SP_VEC(SpInstructionCounts) instructions;
    SpArena *arena;
} SpComparison;

typedef struct {
    unsigned targets;          /* a bit for each SpTarget to compare */
    bool common_targets_alone; /* otherwise a target that one side lacks is a change */
    bool is_full;              /* every pair of files in every language, with nothing folded */
} SpCompareOptions;

/* Fills a zeroed comparison, which borrows nothing and is meaningless after a setup error. May
 * relabel the one_of axes of `before`. */
void sp_compare(SpSnapshot *before, SpSnapshot *after, const SpCompareOptions *options,
                SpComparison *comparison, SpDiags *diags);
void sp_comparison_free(SpComparison *comparison);

#endif
