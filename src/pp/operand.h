/* What an operand of #if is worth in each permutation. */
#ifndef SHADERPERM_PP_OPERAND_H
#define SHADERPERM_PP_OPERAND_H

#include "pp/bit_vector.h"

/* A list of values while those are few, which is quickest, and a vector once they multiply. The two
 * parts hold disjoint permutations. Starts zeroed. */
typedef struct {
    SpIfValues values;
    SpBitVector *vector; /* owned; may be NULL while in_vector is empty */
    SpSet in_vector;     /* elsewhere the vector means nothing */
} SpOperand;

void sp_operand_free(SpOperand *operand);

/* These add permutations that the operand does not hold yet. */
void sp_operand_put(SpOperand *operand, SpIfValue value, SpSet when);
void sp_operand_put_vector(SpSpace *space, SpOperand *operand, const SpBitVector *vector,
                           SpSet when);
/* Moves the permutations of `when` into a new operand, which lists each value once. */
SpOperand sp_operand_take(SpSpace *space, SpOperand *from, SpSet when);
/* The whole operand as one vector, and the permutations that it holds. */
SpBitVector sp_operand_as_vector(SpSpace *space, const SpOperand *operand, SpSet *held);

/* These put their result into `out`. The operands hold the same permutations. */
void sp_operand_unary(SpSpace *space, SpAtom symbol, const SpOperand *operand, SpOperand *out);
void sp_operand_binary(SpSpace *space, SpAtom symbol, const SpOperand *left, const SpOperand *right,
                       SpOperand *out);
void sp_operand_choice(SpSpace *space, const SpOperand *test, const SpOperand *then,
                       const SpOperand *otherwise, SpOperand *out);

SpSet sp_operand_truth(SpSpace *space, const SpOperand *operand);
SpSet sp_operand_divides_by_zero(SpSpace *space, const SpOperand *operand);

#endif
