/* A family's typed tree as the tree of one shader, in which each #if has become an `if` on a
 * specialisation constant. A struct has the members of all permutations. With the constants set for
 * one permutation, it computes what that permutation does. */
#ifndef SHADERPERM_LIFT_LIFT_H
#define SHADERPERM_LIFT_LIFT_H

#include "hlsl/hlsl.h"

typedef struct {
    /* Each local and parameter in it has the permutations for which its code stands. */
    HlslProgram program;
    const HlslFunction *entry;
    /* The constant numbered first_test + i is true in the permutations of tests[i]. */
    SP_VEC(SpSet) tests;
    uint32_t first_test;

    SpSet lost; /* the permutations for which it is not right */
    const char *reason;
    uint32_t position; /* of the first cause */
} SpLifted;

/* Lifts what the entry point runs, for the permutations of `set`, which all have it and none of
 * which has a fault. The result lives in the program's arena, and is not freed. */
SpLifted *sp_lift(HlslProgram *program, SpSpace *space, const HlslFunction *entry, SpSet set);

/* Whether some permutation of the set lacks a member of the type, at any depth. */
bool sp_members_vary(SpSpace *space, const HlslType *type, SpSet set);

#endif
