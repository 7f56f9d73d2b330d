/* GLSL, MSL and reflection, through SPIRV-Cross, which bad input can crash or hang. A function that
 * returns false appends why to `reason`. */
#ifndef SHADERPERM_TARGETS_TARGETS_H
#define SHADERPERM_TARGETS_TARGETS_H

#include "base/diag.h"
#include "cond/space.h"
#include "manifest/options.h"
#include "spirv/plan.h"

/* Both fill an empty text. A module is parsed once for both. */
typedef struct SpCross SpCross;
/* Borrows a valid module, with its semantics, and the rest. The caller frees the result. */
SP_NEVER_NULL SpCross *sp_cross_new(const SpModule *module, SpStage stage,
                                    const SpCompileOptions *options, const SpPlan *plan);
bool sp_cross_to_glsl(SpCross *cross, SpBuf *text, SpBuf *reason);
bool sp_cross_to_msl(SpCross *cross, SpBuf *text, SpBuf *reason);
/* Appends JSON, the same whichever texts were written before. */

/* What only the lifter knows of a module. A zeroed one is for any other. */
typedef struct {
    const char *const *uses; /* by id: the condition of each resource */
    const SpAxis *axes;
    size_t axis_count;
    const uint32_t *constant_ids; /* by axis */
} SpLiftedFacts;

void sp_cross_reflect(SpCross *cross, const SpLiftedFacts *lifted, SpBuf *text);
void sp_cross_free(SpCross *cross);

/* Appends the version of SPIRV-Cross's C interface. */
void sp_cross_version(SpBuf *text);

#endif
