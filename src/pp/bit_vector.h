/* The 64-bit arithmetic of #if on all permutations at once, with a set for each bit. A mask of 44
 * axes takes 2^44 values, but each of its bits is one axis. */
#ifndef SHADERPERM_PP_BIT_VECTOR_H
#define SHADERPERM_PP_BIT_VECTOR_H

#include "pp/events.h"

enum { SP_BIT_VECTOR_WIDTH = 64 };

/* Each set says where that bit, or that property, is on. */
typedef struct {
    SpSet bits[SP_BIT_VECTOR_WIDTH];
    SpSet is_unsigned, divides_by_zero;
} SpBitVector;

SpBitVector sp_bit_vector_of(SpIfValue value);
/* `then` within `when`, and `otherwise` outside it. */
SpBitVector sp_bit_vector_choose(SpSpace *space, SpSet when, const SpBitVector *then,
                                 const SpBitVector *otherwise);
/* Where it is not 0. */
SpSet sp_bit_vector_truth(SpSpace *space, const SpBitVector *vector);

/* As their namesakes in arithmetic.h. */
SpBitVector sp_bit_vector_unary(SpSpace *space, SpAtom symbol, const SpBitVector *operand);
SpBitVector sp_bit_vector_binary(SpSpace *space, SpAtom symbol, const SpBitVector *left,
                                 const SpBitVector *right);

/* Appends each value that it takes within `when`. False as soon as `out` holds more than `most`. */
bool sp_bit_vector_values(SpSpace *space, const SpBitVector *vector, SpSet when, size_t most,
                          SpIfValues *out);

#endif
