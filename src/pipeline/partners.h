/* What the planner's two files share. */
#ifndef SHADERPERM_PIPELINE_PARTNERS_H
#define SHADERPERM_PIPELINE_PARTNERS_H

#include "pipeline/planner.h"
#include "pipeline/survey.h"

typedef struct {
    const SpShader *shader; /* as the manifest has it */
    const SpSurvey *survey;
    SpPlan plan;
    bool is_in_circle[2]; /* for bindings, and for locations */
    bool is_planned;
} SpPartner;
typedef SP_VEC(SpPartner *) SpPartners;

/* Both are made when first asked for, and live in the planner. */
SpPartner *sp_partner_of(SpPlanner *planner, const SpShader *shader);
const SpSurvey *sp_survey_of(SpPlanner *planner, SpPartner *entry);

/* The shaders of its pipelines that come before it. The caller frees the list. */
SpPartners sp_list_earlier(SpPlanner *planner, const SpShader *shader);
void sp_plan_for_partners(SpPlanner *planner, SpPartner *entry);

#endif
