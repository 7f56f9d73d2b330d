/* A client of make's job server. A recipe may run one process; each further one takes a token. */
#ifndef SHADERPERM_JOBS_JOB_SERVER_H
#define SHADERPERM_JOBS_JOB_SERVER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct SpJobServer SpJobServer;

/* NULL if MAKEFLAGS names no server that can be reached; the others take that for endless tokens.
 * While it is open, a signal that ends the process returns the tokens first. */
SpJobServer *sp_job_server_open(void);
/* Takes or returns tokens so as to hold `count`. Never waits: false if too few are free. */
bool sp_job_server_hold(SpJobServer *tokens, size_t count);
/* Becomes readable when a token may be free. -1 for NULL. */
int sp_job_server_descriptor(const SpJobServer *tokens);
void sp_job_server_close(SpJobServer *tokens);

/* The N of make's own -jN, or SIZE_MAX. */
size_t sp_make_job_limit(void);

#endif
