/* What a source that has no manifest yet asks for: its axes and its entry points. */
#ifndef SHADERPERM_IMPORT_SURVEY_H
#define SHADERPERM_IMPORT_SURVEY_H

#include "pp/family.h"

/* Fills in the axes of `shader`, which has none, from the macros that its source tests. Every value
 * is an integer or null. They live in the arena. False after a setup error. */
bool sp_survey_axes(SpSources *sources, SpShader *shader, SpArena *arena, SpDiags *diags);

typedef struct {
    const char *name; /* lives as long as the family's sources */
    SpStage stage;    /* SP_STAGE_COUNT if nothing shows it */
} SpEntryPoint;
typedef SP_VEC(SpEntryPoint) SpEntryPoints;

/* Appends the functions that nothing calls, judging by a sample of the selected permutations. */
void sp_survey_entry_points(SpFamily *family, SpEntryPoints *found);

#endif
