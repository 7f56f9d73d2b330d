/* The tokens that are live in some permutation, in runs that share a condition. */
#ifndef SHADERPERM_SLICE_LIVE_TEXT_H
#define SHADERPERM_SLICE_LIVE_TEXT_H

#include "cond/table.h"
#include "slice/slice.h"

/* A polynomial hash, twice over. It extends by a whole run in one step, and gives equal texts equal
 * values however they were cut into runs, which no library's streaming hash does. */
typedef struct {
    uint64_t lanes[2];
} SpRollingHash;

typedef struct {
    SpSet when;
    uint32_t set_number;   /* in `sets`, once there is a merged class */
    uint32_t first, count; /* in `tokens` */
    size_t text_start, text_size;
    SpRollingHash hash, power; /* of its tokens; the base to the power of their count */
} SpRun;

/* One of the distinct conditions of the runs. */
typedef struct {
    SpSet when, otherwise;
    SpTable table;
} SpRunSet;

typedef enum { SP_IN_NO_MEMBER, SP_IN_SOME_MEMBERS, SP_IN_ALL_MEMBERS } SpPresence;

typedef struct SpMerged {
    SpTable members;   /* selected or not */
    uint8_t *presence; /* an SpPresence for each of the sets */
} SpMerged;

typedef struct SpLiveText {
    SP_VEC(SpRunSet) sets; /* in the family's arena */
    SP_VEC(SpRun) runs;
    SP_VEC(uint32_t) tokens; /* indices into the family's */
    SpBuf text;              /* all of them, one a line */
    SpOrigins entries;       /* where the entry point is declared, the definition last */
} SpLiveText;

/* Appends a token of the family, live in `when`. */
void sp_live_text_add(SpLiveText *text, const SpFamily *family, uint32_t index, SpSet when);
SpRollingHash sp_rolling_extend(SpRollingHash hash, const SpRun *run);
/* Fills slice->classes for the permutations of `within`. False if there are more than `limit`. */
bool sp_classes_find(SpSlice *slice, SpSet within, size_t limit);
/* Appends the axes that change the live text, the costliest first, each with its factor. */
void sp_classes_blame(const SpSlice *slice, SpSet within, SpBuf *out);

#endif
