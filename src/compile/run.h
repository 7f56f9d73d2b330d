/* The steps from one source text to its artifacts. Each returns false after an error. */
#ifndef SHADERPERM_COMPILE_RUN_H
#define SHADERPERM_COMPILE_RUN_H

#include "compile/job.h"
#include "front/front_end.h"
#include "slice/merged.h"

/* Owns its translation, module and buffers. */
typedef struct {
    const SpJob *job;
    SpResult *result;
    SpPlan plan;
    SpConditions conditions; /* zeroed unless the class is merged */
    const char *const *uses; /* of `module`, if so */
    SpTranslation translation;
    SpBuf binary;     /* the module that ships */
    SpModule *module; /* the same with its semantics, before it is moved to its version */
    SpBuf reason;     /* why a library failed */
} Run;

/* Reports an error in the shader as a whole, with the reason if there is one. Always false. */
bool sp_run_fail(Run *run, const char *what);

/* After a failure, adds to each error that the native front end compiles the job, if it does. */
void sp_run_advise_native(Run *run);

/* Does what sp_optimise does for SP_LEGALISE_QUICK, in a quarter of the time. */
bool sp_run_quick_passes(const Run *run, const SpBuf *input, SpBuf *output, SpBuf *reason);
/* Each writes the artifact of its target, which needs no module. */
bool sp_run_dxil(Run *run);
void sp_run_listing(Run *run);
/* Writes the facts about `module`, the one that ships. */
bool sp_run_facts(Run *run);

#endif
