/* A merged class stands for permutations with different texts. Its text has the tokens of them all,
 * and its conditions tell a worker who has which. */
#ifndef SHADERPERM_SLICE_MERGED_H
#define SHADERPERM_SLICE_MERGED_H

#include "slice/slice.h"

/* Adds a class for the selected ones among `members`, which must be what the slice was made for. It
 * is an ordinary class if they all have one text. */
void sp_slice_add_merged(SpSlice *slice, SpSet members);
/* Replaces the bytes; they are empty for an ordinary class. They hold nothing of other classes. */
void sp_class_conditions(const SpSlice *slice, const SpClass *class_, SpBuf *bytes);

typedef struct {
    SpSpace *space;
    const uint32_t *constant_ids; /* by axis */
    SpSet members;
    SP_VEC(SpSet) by_token;
    SpArena *arena;
} SpConditions;

/* False if the bytes are damaged. Either way the caller frees the result. */
bool sp_conditions_read(SpBytes bytes, size_t token_count, SpConditions *conditions);
void sp_conditions_free(SpConditions *conditions);

#endif
