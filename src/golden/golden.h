/* A folder of golden files. docs/golden.md describes it. */
#ifndef SHADERPERM_GOLDEN_GOLDEN_H
#define SHADERPERM_GOLDEN_GOLDEN_H

#include "diff/snapshot.h"

/* Reads the index and the files that it names. A folder without an index gives an empty snapshot.
 * NULL after a setup error; `is_damaged` then tells an index that may be replaced from one that
 * must not. The caller frees the result. */
SpSnapshot *sp_golden_read(const char *folder, bool *is_damaged, SpDiags *diags);

typedef struct {
    size_t files, bytes; /* that the folder holds now, less the index */
    size_t written, removed;
} SpGoldenSummary;

/* Stores `fresh`, with what `stored` has outside the scopes of both, and removes the other files of
 * `stored`. That is NULL in place of a damaged index. Adds variants to `fresh`. */
void sp_golden_update(const char *folder, const SpSnapshot *stored, SpSnapshot *fresh,
                      SpGoldenSummary *summary, SpDiags *diags);

#endif
