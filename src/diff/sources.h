/* The comparison of two versions of the sources, for families that are too large to build. */
#ifndef SHADERPERM_DIFF_SOURCES_H
#define SHADERPERM_DIFF_SOURCES_H

#include "diff/diff.h"
#include "driver/selection.h"

typedef struct {
    SpReach reach;
    SpPlace old_place, new_place; /* of the first token that differs */
} SpCodeChange;

typedef struct {
    SpReach reach;
    const char *target;   /* of the layout, or "SV_Target2"; "discard" for which pixels are kept */
    const char *channels; /* letters of rgba */
} SpChannelChange;

typedef struct {
    SpComparison summary; /* without edits; its arena has all the strings */
    SP_VEC(SpCodeChange) code;
    SP_VEC(SpChannelChange) channels;
    SpReaches unfollowed; /* their code changed, and their channels could not be compared */
} SpSourceComparison;

/* Fills a zeroed comparison, which borrows nothing and is meaningless after a setup error. Of the
 * selection, it takes the shaders and `only`. Faults of the new version go to `diags`. */
void sp_compare_sources(const SpManifest *before, const SpManifest *after,
                        const SpSelection *selection, SpSourceComparison *comparison,
                        SpDiags *diags);
void sp_source_comparison_free(SpSourceComparison *comparison);

#endif
