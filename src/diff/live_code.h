/* Where two versions of a family have different live code, without listing their classes. */
#ifndef SHADERPERM_DIFF_LIVE_CODE_H
#define SHADERPERM_DIFF_LIVE_CODE_H

#include "pp/family.h"

/* A family, and those of its permutations that the other version has too. */
typedef struct {
    SpFamily *family;
    SpSet compared;
} SpVersion;

/* Some permutations of the new version, and the first token at which they differ from the old. */
typedef struct {
    SpSet when;
    SpPlace old_place, new_place;
} SpDeparture;
typedef SP_VEC(SpDeparture) SpDepartures;

/* Appends disjoint departures, one for each line, within `after.compared`. */
void sp_find_departures(SpVersion before, SpVersion after, SpDepartures *out);

#endif
