/* Jobs and results as bytes: the one place that knows their fields. */
#ifndef SHADERPERM_JOBS_WIRE_H
#define SHADERPERM_JOBS_WIRE_H

#include "compile/job.h"

/* Both append. */
void sp_job_encode(const SpJob *job, SpBuf *out);
void sp_result_encode(const SpResult *result, SpBuf *out);

/* Both are false for bytes that were cut short or are not well formed. */
/* The job points into `bytes`. */
bool sp_job_decode(const SpBuf *bytes, SpJob *job);
/* Fills a zeroed result, which the caller frees in either case. */
bool sp_result_decode(const SpBuf *bytes, SpResult *result);

#endif
