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

typedef struct SpCensus SpCensus;

/* Of the permutations of `within`. Borrows the family; the caller frees the result. */
SpCensus *sp_census_new(SpFamily *family, SpSet within);
void sp_census_free(SpCensus *census);
/* Appends about `limit` of the classes of a part of those permutations, the same in every run. True
 * if that is all of them; otherwise their weights add up to an estimate of how many there are. */
bool sp_census_sample(const SpCensus *census, SpSet part, size_t limit, SpSampledClasses *out);

#endif
