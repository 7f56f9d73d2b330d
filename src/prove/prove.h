/* Answers a question about one compiled shader. docs/contracts.md says what it can follow. */
#ifndef SHADERPERM_PROVE_PROVE_H
#define SHADERPERM_PROVE_PROVE_H

#include "manifest/options.h"
#include "prove/facts.h"
#include "spirv/module.h"

/* Borrows everything. */
typedef struct {
    const SpModule *shipped;
    /* The front end's module, with its lines. It still has the names of locals, and the undefined
     * values that an optimiser replaces with whatever suits it. */
    const SpModule *unoptimised;
    const char *text; /* the job's, one token a line */
    const char *entry;
    const uint32_t *target_positions; /* of the output at each of SP_MAX_SLOTS, or 0 */
    const SpCompileOptions *options;
} SpCompiled;

/* What `facts` points at lives in the arena. */
void sp_prove(const SpCompiled *compiled, const SpQuestion *question, SpArena *arena,
              SpFacts *facts);

#endif
