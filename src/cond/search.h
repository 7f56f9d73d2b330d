/* The search for a short formula. It runs in a space of its own, whose overflow ends it. */
#ifndef SHADERPERM_COND_SEARCH_H
#define SHADERPERM_COND_SEARCH_H

#include "cond/diagram.h"
#include "cond/expression.h"

#include "base/map.h"

/* Asks for a formula that holds for `yes` and not for `no`. It is free for all others. */
typedef struct {
    SpSet yes, no;
} SpGoal;

typedef struct {
    const SpExpr *expr; /* NULL: none was found */
    SpSet set;          /* where it holds */
} SpFormula;

/* Rising indices of axes. */
typedef struct {
    uint32_t *items;
    size_t count;
} SpAxisList;

typedef struct {
    SpSpace *space;
    SpArena *arena;
    SP_VEC(SpFormula) solved;
    SpMap by_goal; /* to an index of `solved`, plus 1 */
} SpSearch;

/* Always gives an expression, which is meaningless if the space has overflowed. */
SpFormula sp_search(SpSearch *search, SpGoal goal);
/* The goal without the axes that it can do without, which are tried in order or in reverse. */
SpGoal sp_search_narrow(SpSearch *search, SpGoal goal, bool in_reverse);
/* A comparison of a sum with a term for each of the axes, if one meets the goal. */
SpFormula sp_search_sum(SpSearch *search, SpGoal goal, SpAxisList axes);

/* Arena memory that counts as work. */
#define SP_SEARCH_NEW(search, Type, count)                                                         \
    (sp_space_spend((search)->space, (count) + 1), SP_NEW((search)->arena, Type, count))

#endif
