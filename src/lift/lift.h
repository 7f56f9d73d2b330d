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

/* The definitions of an entry point or a patch function that declare the same interface. */
typedef struct {
    HlslFunctions definitions;
    SpSet when;
} SpRoot;
typedef SP_VEC(SpRoot) SpRoots;

/* Those that the entry point of that name has, or with "" a library. They live in the tree's arena.
 */
SpRoots sp_find_roots(const HlslProgram *program, SpSpace *space, const char *entry);

/* A module that ships. Its tests are made of one constant for each axis. */
typedef struct {
    const SpRoots *roots;
    const uint32_t *constant_ids; /* by axis */
    /* Disjoint sets that have one interface. The code is lifted apart for each. */
    const SpSet *cells;
    size_t cell_count;
} SpModulePlan;

/* The result has no `entry` and no `tests`: its functions are the roots. It lives in the arena. */
SpLifted *sp_lift_module(const HlslProgram *program, SpSpace *space, const SpModulePlan *plan,
                         SpArena *arena);

#endif
