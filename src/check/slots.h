/* Where a layout's targets are, and in what format, across a family. */
#ifndef SHADERPERM_CHECK_SLOTS_H
#define SHADERPERM_CHECK_SLOTS_H

#include "pp/family.h"

typedef struct {
    const SpRenderTarget *target;
    uint32_t slot; /* SP_MAX_SLOTS stands for any slot past the last */
    const SpFormat *format;
    SpSet when; /* valid permutations; never empty, and disjoint among those of one target */
} SpPlacement;

typedef SP_VEC(SpPlacement) SpPlacements;

/* Appends the placements of the shader's layout, if it has one, in the order of its targets. The
 * caller frees the list. False after a setup error in a condition. */
bool sp_place_targets(SpFamily *family, SpPlacements *placements, SpDiags *diags);

#endif
