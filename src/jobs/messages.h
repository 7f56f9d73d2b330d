/* What compiling a class had to say, turned into faults of its family. */
#ifndef SHADERPERM_JOBS_MESSAGES_H
#define SHADERPERM_JOBS_MESSAGES_H

#include "jobs/pool.h"

/* Adds the error for a job that ended without a result, as a job words its own messages. */
void sp_explain_lost_job(SpJobEnd end, const SpShader *shader, const SpWorkerLimits *limits,
                         SpDiags *messages);
/* Adds a job's messages to the family's faults, at the places that their positions stand for. */
void sp_place_messages(const SpSlice *slice, const SpClass *class_, const SpDiags *messages);

#endif
