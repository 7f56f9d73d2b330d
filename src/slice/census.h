/* What can be said of a family's live text when its classes are too many to list. */
#ifndef SHADERPERM_SLICE_CENSUS_H
#define SHADERPERM_SLICE_CENSUS_H

#include "pp/family.h"

/* For each of the family's tokens, the permutations of `within` that keep it after stripping. The
 * caller frees the array. */
SpSet *sp_census_liveness(SpFamily *family, SpSet within);

typedef struct {
    SpSet when;
    double weight; /* how many classes it stands for */
} SpSampledClass;
typedef SP_VEC(SpSampledClass) SpSampledClasses;

/* Appends at most `limit` of the classes of `within`, the same in every run. True if that is all of
 * them; otherwise their weights add up to an estimate of how many there are. */
bool sp_census_classes(SpFamily *family, SpSet within, size_t limit, SpSampledClasses *out);

#endif
