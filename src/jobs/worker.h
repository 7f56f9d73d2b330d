/* The worker's side of the pool: a forked process that compiles one job after another. */
#ifndef SHADERPERM_JOBS_WORKER_H
#define SHADERPERM_JOBS_WORKER_H

#include "jobs/compiler.h"

#include <sys/types.h>

/* Small enough for a pipe to pass whole, so that all workers can read from one. */
typedef struct {
    uint32_t slot;
    uint32_t serial; /* tells this use of the slot from others; 0 tells the worker to end */
} SpTicket;

/* A worker's exit statuses. Its timers end it by SIGPROF (CPU time) and SIGALRM (the clock). */
enum {
    SP_WORKER_OUT_OF_MEMORY = 2, /* as sp_calloc ends a process */
    SP_WORKER_CANNOT_TRANSFER = 3,
    SP_WORKER_RETIRED = 4,
};

typedef struct {
    pid_t parent;
    int queue;        /* tickets of jobs to do */
    int done;         /* takes the tickets of finished ones */
    const int *slots; /* files, each with an encoded job that its result replaces */
    SpTicket *taken;  /* the last one read; in memory that the parent shares */
    SpWorkerLimits limits;
} SpWorkerSetup;

/* How long a job may take by the clock, which matters only when it is stuck without running. */
double sp_worker_clock_limit(const SpWorkerLimits *limits);
_Noreturn void sp_worker_run(const SpWorkerSetup *setup);

#endif
