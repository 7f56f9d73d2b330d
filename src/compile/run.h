/* The steps from one source text to its artifacts. Each returns false after an error. */
#ifndef SHADERPERM_COMPILE_RUN_H
#define SHADERPERM_COMPILE_RUN_H

#include "compile/job.h"
#include "front/front_end.h"

/* Owns its translation, module and buffers. */
typedef struct {
    const SpJob *job;
    SpResult *result;
    SpTranslation translation;
    SpBuf binary;     /* the module that ships */
    SpModule *module; /* the same as SPIR-V 1.3, with its semantics */
    SpBuf reason;     /* why a library failed */
} Run;

/* Reports an error in the shader as a whole, with the reason if there is one. Always false. */
bool sp_run_fail(Run *run, const char *what);

/* After a failure, adds to each error that the native front end compiles the job, if it does. */
void sp_run_advise_native(Run *run);

/* Does what sp_optimise does for SP_LEGALISE_QUICK, in a quarter of the time. */
bool sp_run_quick_passes(const Run *run, const SpBuf *input, SpBuf *output, SpBuf *reason);
/* Writes the facts about `module`, the one that ships. */
bool sp_run_facts(Run *run);

#endif
