/* Long-lived worker processes, which are replaced when they die. */
#ifndef SHADERPERM_JOBS_POOL_H
#define SHADERPERM_JOBS_POOL_H

#include "jobs/compiler.h"

typedef enum {
    SP_JOB_FINISHED,
    SP_JOB_CRASHED,
    SP_JOB_KILLED, /* from outside */
    SP_JOB_OUT_OF_TIME,
    SP_JOB_STALLED,
    SP_JOB_OUT_OF_MEMORY,
} SpJobEnd;

typedef struct {
    size_t tag;
    SpJobEnd end;
    const SpBuf *result; /* encoded, if the job finished; valid until the next call on the pool */
} SpOutcome;

typedef struct SpPool SpPool;

/* Warms the libraries up. Here and below, NULL or false leaves the reason in errno, and the pool is
 * then only good for freeing. */
SpPool *sp_pool_new(const SpWorkerLimits *limits);
/* Kills the workers. NULL is allowed. */
void sp_pool_free(SpPool *pool);

bool sp_pool_has_room(const SpPool *pool);
/* Queues a copy of the job, for which there must be room. Never waits. */
bool sp_pool_submit(SpPool *pool, const SpJob *job, size_t tag);
/* Waits for the end of some job. At least one must be submitted and not yet collected. */
bool sp_pool_collect(SpPool *pool, SpOutcome *outcome);

#endif
