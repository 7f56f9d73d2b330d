/* One shader's interface over all its permutations, read from its typed tree. It needs no compile,
 * so it is the same whichever permutations a build selects, and however many there are. */
#ifndef SHADERPERM_PIPELINE_SURVEY_H
#define SHADERPERM_PIPELINE_SURVEY_H

#include "hlsl/ports.h"
#include "pp/family.h"
#include "spirv/bindings.h"
#include "targets/slots.h"

/* Each thing has a `part`: the number of the set of permutations that have it. */

typedef struct {
    SpResource resource; /* its name, kind, class and count */
    SpBindingRequest request;
    const char *file;  /* that declares it */
    const char *block; /* the name of a buffer's block in GLSL, or NULL */
    SpHash content;    /* of a buffer: its members */
    uint32_t part;
} SpSurveyedResource;

typedef struct {
    SpRow row;
    const SpSurveyedResource *resource, *sampler;
} SpSurveyedSlot;

typedef struct {
    SpSemantic semantic;
    uint32_t size;
    uint32_t width;              /* of a scalar or a vector; or else 0 */
    uint32_t components;         /* if it can share a location, or else 4 */
    SpvDecoration interpolation; /* flat, no perspective, or 0 */
    uint32_t manner;             /* values that share one must have the same */
    bool is_output, is_patch_constant, is_pinned;
    uint32_t location;
    uint32_t part;
} SpSurveyedValue;

typedef struct {
    const SpShader *shader;
    SP_VEC(SpSurveyedResource) resources; /* in the order of declaration */
    SP_VEC(SpSurveyedSlot) slots;
    SP_VEC(SpSurveyedValue) values; /* those that pass between stages */
    bool writes_position;
    /* Execution modes, or 0: the domain, the spacing, and the winding or point mode. */
    uint32_t tessellation[3];
    uint32_t patch_size; /* of the one that it reads */

    size_t part_count;
    const bool *parts_meet; /* part_count rows; NULL if they were too many to compare */
} SpSurvey;

/* Of a whole family. A shader that cannot be read has nothing. The result lives in the arena. */
const SpSurvey *sp_survey_family(const SpShader *shader, SpFamily *family, SpArena *arena);

static inline bool sp_parts_meet(const SpSurvey *survey, uint32_t a, uint32_t b)
{
    return !survey->parts_meet || survey->parts_meet[a * survey->part_count + b];
}

static inline uint64_t sp_surveyed_slot_key(const SpSurveyedSlot *slot)
{
    return sp_plan_slot_key(slot->row, slot->resource->resource.name, slot->resource->resource.kind,
                            slot->sampler ? slot->sampler->resource.name : NULL);
}

#endif
