/* The way from selected families to results, for every command that compiles: cut each family into
 * classes, ask the command what it wants of them, and run the jobs. */
#ifndef SHADERPERM_DRIVER_DRIVER_H
#define SHADERPERM_DRIVER_DRIVER_H

#include "driver/selection.h"
#include "jobs/compiler.h"

/* What a command wants of each slice. */
typedef struct {
    SpSliceOptions slicing;
    /* Gets a batch of all the slice's classes, with this context and no artifacts, and fills in the
     * rest. False leaves the slice uncompiled. Either way the slice is now the command's. */
    bool (*prepare)(void *context, SpBatch *batch);
    void *context;
    bool finishes_after_setup_error; /* the earlier shaders, whose faults the command still tells */
} SpDriverPlan;

typedef struct {
    size_t distinct_sources; /* of sp_driver_run, across shaders */
    SpCompilerCounts jobs;
} SpDriverCounts;

typedef struct SpDriver SpDriver;

/* Borrows `diags`, for setup errors. Starts no worker until there is a job. */
SpDriver *sp_driver_new(const SpCompilerOptions *options, SpDiags *diags);
/* Gives up the jobs that are left, and ends the workers. Takes NULL. */
void sp_driver_free(SpDriver *driver);

/* Compiles all the families under one cap on distinct sources, and waits for the results. Each
 * slice comes with its family, and sp_slices_release frees both. */
void sp_driver_run(SpDriver *driver, SpFamilies *families, const SpDriverPlan *plan);
/* Starts on the selected permutations of one family, which stays the caller's. Returns the slice
 * that the plan was given, or NULL after a setup error in `refusal`. */
SpSlice *sp_driver_start(SpDriver *driver, SpFamily *family, const SpDriverPlan *plan,
                         SpDiags *refusal);
/* Waits for all that was started; after a setup error it gives that up instead. */
void sp_driver_wait(SpDriver *driver);
/* Starts on a batch of any slice, for sp_driver_wait to finish. */
void sp_driver_queue(SpDriver *driver, const SpBatch *batch);
/* Waits for more results of a slice that the driver has made. No job runs twice. */
void sp_driver_fetch(SpDriver *driver, const SpBatch *batch);
/* As sp_compiler_job_key. */
SpHash sp_driver_job_key(SpDriver *driver, const SpSlice *slice, const SpClass *class_);
/* As sp_compiler_cancel. */
void sp_driver_cancel(SpDriver *driver);
SpDriverCounts sp_driver_counts(const SpDriver *driver);

#endif
