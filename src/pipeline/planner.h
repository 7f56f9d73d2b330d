/* Makes each shader's plan, from the sources of those that it is used with. */
#ifndef SHADERPERM_PIPELINE_PLANNER_H
#define SHADERPERM_PIPELINE_PLANNER_H

#include "pp/family.h"
#include "spirv/plan.h"

typedef struct SpPlanner SpPlanner;

SP_NEVER_NULL SpPlanner *sp_planner_new(void);
void sp_planner_free(SpPlanner *planner);
/* It lives as long as the planner. Faults of the other shaders are left for their own builds. */
SP_NEVER_NULL const SpPlan *sp_planner_plan(SpPlanner *planner, SpFamily *family);

#endif
