/* The 64-bit arithmetic of #if on all permutations at once, with a set for each bit. A mask of 44
 * axes takes 2^44 values, but each of its bits is one axis. */
#ifndef SHADERPERM_PP_WORD_H
#define SHADERPERM_PP_WORD_H

#include "pp/events.h"

enum { SP_WORD_BITS = 64 };

/* Each set says where that bit, or that property, is on. */
typedef struct {
    SpSet bits[SP_WORD_BITS];
    SpSet is_unsigned, divides_by_zero;
} SpWord;

SpWord sp_word_of(SpValue value);
/* `then` within `when`, and `otherwise` outside it. */
SpWord sp_word_choose(SpSpace *space, SpSet when, const SpWord *then, const SpWord *otherwise);
/* Where it is not 0. */
SpSet sp_word_truth(SpSpace *space, const SpWord *word);

/* As their namesakes in arithmetic.h. */
SpWord sp_word_unary(SpSpace *space, SpAtom symbol, const SpWord *operand);
SpWord sp_word_binary(SpSpace *space, SpAtom symbol, const SpWord *left, const SpWord *right);

/* Appends each value that it takes within `when`. False as soon as `out` holds more than `most`. */
bool sp_word_values(SpSpace *space, const SpWord *word, SpSet when, size_t most, SpValues *out);

#endif
