/* What a source that has no manifest yet asks for: its axes, its language and its entry points. */
#ifndef SHADERPERM_IMPORT_SURVEY_H
#define SHADERPERM_IMPORT_SURVEY_H

#include "hlsl/hlsl.h"
#include "pp/family.h"

/* Fills in the axes of `shader`, which has none, from the macros that its source tests. Every value
 * is an integer or null. They live in the arena. False after a setup error. */
bool sp_survey_axes(SpSources *sources, SpShader *shader, SpArena *arena, SpDiags *diags);

/* The tree of the selected permutations, or of a sample where they are too tangled for one. The
 * caller frees it. */
HlslProgram *sp_survey_program(SpFamily *family);
/* SIZE_MAX if the checker gave up. */
size_t sp_survey_error_count(const HlslProgram *program);

/* Gives the shader the hlsl_version and has_16_bit_types under which its source has the fewest
 * errors, and the macros that go with them. In a tie it keeps its own. It also keeps its version,
 * or its 16-bit setting, where that is fixed. */
typedef struct {
    bool version, has_16_bit_types;
} SpFixedLanguage;
void sp_survey_language(SpSources *sources, SpShader *shader, SpFixedLanguage fixed,
                        SpArena *arena);

typedef struct {
    const char *name; /* "" for a library */
    SpStage stage;    /* SP_STAGE_COUNT if nothing shows it */
} SpEntryPoint;
typedef SP_VEC(SpEntryPoint) SpEntryPoints;

/* Appends the functions that nothing calls or that have a stage's attribute, and one library for
 * all those of ray tracing. Their names live in the arena. */
void sp_survey_entry_points(SpFamily *family, SpArena *arena, SpEntryPoints *found);

#endif
