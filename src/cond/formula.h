/* Sets of permutations as short #if expressions. */
#ifndef SHADERPERM_COND_FORMULA_H
#define SHADERPERM_COND_FORMULA_H

#include "cond/space.h"

/* Stands for a formula of more than 16 MB. No preprocessor accepts it, so it misleads none. */
#define SP_FORMULA_TOO_LONG "<too irregular to print>"

/* An expression over the axis macros alone that, within `care`, holds exactly for `set`: "1" for
 * all of it, "0" for none. On an axis that has a value that is no integer, values are tested as
 * MACRO == "text". Adds no nodes to the space. The result lives in the arena. */
const char *sp_set_formula(SpSpace *space, SpSet set, SpSet care, SpArena *arena);

#endif
