/* What makes a stage link with the earlier ones in OpenGL. They keep their numbers and names. */
#ifndef SHADERPERM_PIPELINE_OPENGL_H
#define SHADERPERM_PIPELINE_OPENGL_H

#include "pipeline/survey.h"
#include "spirv/plan.h"

/* A shader, with its plan so far. */
typedef struct {
    const SpSurvey *survey;
    const SpPlan *plan; /* sorted */
} SpPlanned;

/* Appends to `added` what must change. A stage that links as it is gets nothing. */
void sp_plan_opengl(SpPlanned own, const SpPlanned *feeders, size_t feeder_count, SpPlan *added);

#endif
