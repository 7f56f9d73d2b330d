/* What the POSIX files share, and what they need that POSIX lacks. */
#ifndef SHADERPERM_OS_POSIX_H
#define SHADERPERM_OS_POSIX_H

#include "os/os.h"

#include <signal.h>

/* Those by which a user or a build system ends us. */
enum { SP_POSIX_INTERRUPT_COUNT = 4 };
extern const int sp_posix_interrupts[SP_POSIX_INTERRUPT_COUNT];
sigset_t sp_posix_interrupt_set(void);

/* Runs the task and ends the process, if these are the arguments of a child. */
void sp_posix_run_if_child(int argc, char **argv, const SpOsTask *const *tasks);

/* Each system has its own way to do these. */

/* Asks for this signal when the parent ends. It holds across exec. */
void sp_posix_signal_at_parents_end(int number);
/* The bytes of address space in use; 0 if unknown. */
uint64_t sp_posix_mapped_size(void);
/* Opens a pipe anew from one of its ends, with flags of its own. */
SpOsFile sp_posix_reopen(SpOsFile end, int flags);

#endif
