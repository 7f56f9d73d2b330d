/* Gathers the differences of many pairs of variants, each distinct one once. */
#ifndef SHADERPERM_DIFF_EDITS_H
#define SHADERPERM_DIFF_EDITS_H

#include "diff/diff.h"

/* Two versions of some permutations. */
typedef struct {
    const SpSnapshotShader *shader;               /* of the new side */
    SpSet when;                                   /* in its space */
    const char *paths[2][SP_MODULE_TARGET_COUNT]; /* old, then new */
    const char *texts[2][SP_MODULE_TARGET_COUNT]; /* NULL where there is no file */
    unsigned changed_targets;                     /* a bit for each SpTarget; not 0 */
} SpChangedPair;

typedef struct SpEditLog SpEditLog;

/* Borrows the comparison. */
SpEditLog *sp_edit_log_new(SpComparison *comparison, bool is_full);
/* The pairs of one shader must come together. Borrows the shader. */
void sp_edit_log_add(SpEditLog *log, const SpChangedPair *pair);
/* Gives the comparison its edits, and frees the log. */
void sp_edit_log_finish(SpEditLog *log);

/* Describes a set that is not empty. The strings live in the arena. */
SpReach sp_reach(const SpSnapshotShader *shader, SpSet when, SpArena *arena);

#endif
