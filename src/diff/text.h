/* The difference between two generated texts. */
#ifndef SHADERPERM_DIFF_TEXT_H
#define SHADERPERM_DIFF_TEXT_H

#include "base/buf.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

/* A run of lines that another replaces. Lines count from 0, and either run may be empty. */
typedef struct {
    size_t old_first, old_end, new_first, new_end;
    uint64_t key; /* equal for blocks that take out and put in the same words */
} SpBlock;

typedef struct {
    SpStrings old_lines, new_lines; /* each with its newline, if it has one */
    SP_VEC(SpBlock) blocks;
    SpArena *arena;
} SpTextDiff;

/* Fills a zeroed diff, which has a block unless the texts are equal. With `aligns_names`,
 * temporaries of the new text take the names of their counterparts in the old. */
void sp_text_diff(SpTextDiff *diff, const char *before, const char *after, bool aligns_names);
void sp_text_diff_free(SpTextDiff *diff);
/* Appends the hunks of a unified diff, for the blocks with a flag in `is_shown`. With `abridges`,
 * the parts of long lines that did not change are cut to "...". */
void sp_text_diff_hunks(const SpTextDiff *diff, const bool *is_shown, bool abridges, SpBuf *out);

#endif
