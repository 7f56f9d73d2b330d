/* Finds make's job server. A recipe may run one process; each further one takes a token. */
#ifndef SHADERPERM_JOBS_JOB_SERVER_H
#define SHADERPERM_JOBS_JOB_SERVER_H

#include "os/os.h"

/* NULL if MAKEFLAGS names no server that can be reached. The caller closes the result. */
SpOsTokens *sp_job_server_open(void);
/* The N of make's own -jN, or SIZE_MAX. */
size_t sp_make_job_limit(void);

#endif
