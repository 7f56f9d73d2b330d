/* The command that shows a fault again, in one permutation. */
#ifndef SHADERPERM_CLI_REPRODUCE_H
#define SHADERPERM_CLI_REPRODUCE_H

#include "cli/call.h"

/* A shell command that lives as long as the call; NULL unless the diagnostic is an error with an
 * example. A broken contract is shown by the call's own command, anything else by `build`. */
const char *sp_reproducing_command(SpCall *call, const SpDiag *diag);

#endif
