/* The worker's side of the pool: a process that compiles one job after another. */
#ifndef SHADERPERM_JOBS_WORKER_H
#define SHADERPERM_JOBS_WORKER_H

#include "jobs/compiler.h"
#include "os/os.h"

enum { SP_MAX_WORKERS = 256, SP_MAX_JOB_SLOTS = 512 };

/* Small enough for a pipe to pass whole, so that all workers can read from one. */
typedef struct {
    uint32_t slot;
    uint32_t serial; /* tells this use of the slot from others; 0 tells the worker to end */
} SpTicket;

/* A worker's exit statuses, beside SP_OS_OUT_OF_MEMORY. */
enum { SP_WORKER_CANNOT_TRANSFER = 3, SP_WORKER_RETIRED = 4 };

/* The files that the pool shares with all its workers. */
enum {
    SP_QUEUE_FILE,     /* a pipe with the tickets of jobs to do */
    SP_TAKEN_FILE,     /* mapped: the ticket that each worker read last */
    SP_FIRST_SLOT_FILE /* each holds an encoded job, which its result replaces */
};
#define SP_TAKEN_FILE_SIZE (SP_MAX_WORKERS * sizeof(SpTicket))

typedef struct {
    size_t index; /* of the worker */
    SpWorkerLimits limits;
    SpOsFile files[SP_FIRST_SLOT_FILE + SP_MAX_JOB_SLOTS];
} SpWorkerSetup;

/* Its input is an SpWorkerSetup. It replies with the ticket of each job that it finishes. */
extern const SpOsTask sp_worker_task;

/* Pays for glslang's first use if the job needs it, unless this process or the one it was forked
 * from has. */
void sp_worker_warm_up(const SpJob *job);
/* How long a job may take by the clock, which matters only when it is stuck without running. */
double sp_worker_clock_limit(const SpWorkerLimits *limits);

#endif
