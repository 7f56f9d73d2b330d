/* GLSL, MSL and reflection, through SPIRV-Cross, which bad input can crash or hang. A function that
 * returns false appends why to `reason`. */
#ifndef SHADERPERM_TARGETS_TARGETS_H
#define SHADERPERM_TARGETS_TARGETS_H

#include "base/diag.h"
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
void sp_cross_reflect(SpCross *cross, SpBuf *text);
void sp_cross_free(SpCross *cross);

/* Appends the version of SPIRV-Cross's C interface. */
void sp_cross_version(SpBuf *text);

#endif
