/* Compiles classes on worker processes, each distinct job once, and hands back the results. */
#ifndef SHADERPERM_JOBS_COMPILER_H
#define SHADERPERM_JOBS_COMPILER_H

#include "compile/job.h"
#include "slice/slice.h"
#include "store/cache.h"

typedef struct {
    size_t worker_count; /* 0: one for each core that this process may use */
    double seconds;      /* of CPU time, for one job */
    size_t mebibytes;    /* that a worker may allocate */
} SpWorkerLimits;

typedef struct {
    SpWorkerLimits limits;
    SpCacheOptions cache;
    /* Told of the classes that are done, out of those added so far. May be NULL. */
    void (*on_progress)(const char *shader, size_t done, size_t known);

    /* Unless the count is 0, only the classes that fall to this shard, from 1, get a result. */
    uint32_t shard_number, shard_count;
    /* Unless NULL, this is lent each distinct job that the cache lacks, and nothing is compiled. */
    void (*on_miss)(void *context, SpHash key, const SpJob *job);
    void *miss_context;
} SpCompilerOptions;

/* Some classes of one slice. The callbacks run inside sp_compiler_add and sp_compiler_finish, and
 * may not call either. */
typedef struct {
    SpSlice *slice;     /* borrowed until on_done */
    SpSet within;       /* the classes that meet this set are compiled */
    unsigned artifacts; /* a bit for each SpArtifact */
    /* For each class that compiled without error, in any order. The result is only lent. */
    void (*on_result)(void *context, size_t class_index, const SpResult *result);
    /* Once for each batch, in the order of adding. The compilers' messages are now among the
     * family's faults, at their places in the sources. May be NULL. */
    void (*on_done)(void *context);
    void *context;
    /* For SpJob, one for each class of the slice, and part of its key. Borrowed until on_done. */
    const char *const *questions; /* or NULL */
} SpBatch;

typedef struct {
    size_t compiled; /* jobs that a worker ran, with whatever outcome */
    size_t cached;   /* jobs that the cache answered */
    size_t shared;   /* classes that took the result of an equal job */
} SpCompilerCounts;

typedef struct SpCompiler SpCompiler;

/* Starts nothing until there is a job. A failure of the machine is a setup error in `diags`, which
 * is borrowed. */
SpCompiler *sp_compiler_new(const SpCompilerOptions *options, SpDiags *diags);
/* Returns once the last of the batch's jobs is queued, so that the caller can prepare the next
 * while the workers are busy. */
void sp_compiler_add(SpCompiler *compiler, const SpBatch *batch);
/* Waits for all the batches so far. More can be added afterwards. */
void sp_compiler_finish(SpCompiler *compiler);
/* Gives up the jobs that have no result yet, and later ones. Batches still get their on_done. It
 * may be called from a callback. */
void sp_compiler_cancel(SpCompiler *compiler);
SpCompilerCounts sp_compiler_counts(const SpCompiler *compiler);
/* Cancels and finishes what is left, and ends the workers. */
void sp_compiler_free(SpCompiler *compiler);

/* Equal for classes with the same text and options. Without `debug` it holds no path or line. */
SpHash sp_class_key(const SpSlice *slice, const SpClass *class_);
/* Equal for classes that compile to the same result: it also covers the shader's pipelines. */
SpHash sp_compiler_job_key(SpCompiler *compiler, const SpSlice *slice, const SpClass *class_);
/* True for every class if the options name no shard. */
bool sp_class_is_in_shard(const SpCompilerOptions *options, const SpSlice *slice,
                          const SpClass *class_);

#endif
