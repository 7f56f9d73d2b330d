/* Compiling elsewhere: jobs as files, a workflow that runs them, and their results as files. */
#ifndef SHADERPERM_DRIVER_JOB_FILES_H
#define SHADERPERM_DRIVER_JOB_FILES_H

#include "driver/build.h"

#define SP_JOBS_SUFFIX ".job"
#define SP_RESULTS_SUFFIX ".result"

typedef struct {
    const char *folder;
    size_t batch_size;   /* jobs in each file; at least 1 */
    const char *program; /* what runs a job; NULL puts a copy of this one into the folder */
} SpJobFileOptions;

typedef struct {
    size_t jobs, files;
} SpJobFileCounts;

/* As sp_build without a folder, but writes what the cache lacks as job files, with a build.ninja
 * and a Makeflow that run them. Unless it fails, earlier jobs that are no longer wanted go. */
SpJobFileCounts sp_job_files_write(const SpManifest *manifest, const SpBuildOptions *build,
                                   const SpJobFileOptions *options, SpBuildSummary *summary,
                                   SpDiags *diags);

typedef struct {
    size_t jobs, lost; /* a job is lost when the compiler crashes or passes a limit */
} SpRunCounts;

/* Compiles a file of jobs into a file of results. A shader's faults are part of its result. */
SpRunCounts sp_job_files_run(const char *jobs_path, const char *results_path,
                             const SpWorkerLimits *limits, SpDiags *diags);

/* Puts into the cache the results in each file, and in the result files of each folder. Returns
 * their number. */
size_t sp_job_files_import(const SpStrings *paths, const SpCacheOptions *options, SpDiags *diags);

#endif
