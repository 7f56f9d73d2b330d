/* The shortest edit between two sequences, through dtl. */
#ifndef SHADERPERM_DIFF_LINE_DIFF_H
#define SHADERPERM_DIFF_LINE_DIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *hashes; /* one for each line */
    bool *is_kept;    /* the result, for each line */
    size_t count;
} SpDiffSide;

/* Afterwards the kept lines of one side are, in order, those of the other. */
void sp_diff_lines(SpDiffSide *before, SpDiffSide *after);

#endif
