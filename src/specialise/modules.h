/* Which permutations share a module once their axes are specialisation constants. */
#ifndef SHADERPERM_SPECIALISE_MODULES_H
#define SHADERPERM_SPECIALISE_MODULES_H

#include "slice/slice.h"

/* The first declaration that makes an axis choose between modules. */
typedef struct {
    const char *reason; /* NULL if none does */
    SpPlace place;
} SpObstacle;

/* It lives in the family's arena. */
typedef struct {
    SpSets modules;               /* of all the sound permutations, selected or not */
    bool are_too_many;            /* then the list is empty */
    const SpObstacle *obstacles;  /* by axis */
    const uint32_t *constant_ids; /* by axis, if it is one of `lifts` */
} SpModuleSets;

/* Of permutations that preprocess, with every axis lifted or those that are flagged. Adds errors of
 * types to the family's faults. */
SpModuleSets sp_find_module_sets(SpFamily *family, SpSet sound, const bool *lifts, size_t limit);

/* As sp_slice_new, for a shader with "specialize". Each class is one module, and is the same
 * whatever is selected. */
SpSlice *sp_specialised_slice(SpFamily *family, const SpSliceOptions *options, SpDiags *diags);

#endif
