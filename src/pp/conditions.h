/* What family.c and conditions.c need of each other. */
#ifndef SHADERPERM_PP_CONDITIONS_H
#define SHADERPERM_PP_CONDITIONS_H

#include "pp/preprocessor.h"

/* As sp_family_open, before any condition is read: `valid` holds every permutation. */
SpFamily *sp_family_preprocess(SpSources *sources, const SpShader *shader,
                               const SpFamilyOptions *options, SpDiags *diags);
/* As sp_family_condition, for the permutations of `within`. */
bool sp_condition_read(SpFamily *family, SpCondition condition, SpSet within, SpSet *holds,
                       SpDiags *diags);

#endif
