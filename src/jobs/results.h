/* Results in the cache: what names them, and which may be kept. */
#ifndef SHADERPERM_JOBS_RESULTS_H
#define SHADERPERM_JOBS_RESULTS_H

#include "compile/job.h"
#include "store/cache.h"

typedef struct {
    SpHash work;        /* all that decides the result, but for the next */
    unsigned artifacts; /* those wanted */
} SpJobKey;

/* Appends one line that is equal for programs that turn a job into the same result. */
void sp_add_toolchain(SpBuf *out);
/* `source` is from sp_class_job_key, without artifacts. `question` may be NULL. */
SpJobKey sp_job_key(SpHash source, const char *question, unsigned artifacts);
/* The name of the job's entry in the cache. */
SpHash sp_job_key_hash(SpJobKey key);

/* False if the machine, not the shader, decided the result. */
bool sp_result_may_be_kept(const SpResult *result);
/* Fills a zeroed result from the job's entry, or from that of a build for more targets. */
bool sp_result_find(SpCache *cache, SpJobKey key, SpBuf *scratch, SpResult *result);

#endif
