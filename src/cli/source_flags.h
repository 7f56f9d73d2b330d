/* Flags that say where sources are, for commands that have no manifest to say it. */
#ifndef SHADERPERM_CLI_SOURCE_FLAGS_H
#define SHADERPERM_CLI_SOURCE_FLAGS_H

#include "cli/call.h"

/* Each --mount PREFIX=DIR; a bad one is a setup error. They live as long as the call. */
const SpMount *sp_call_mounts(SpCall *call, size_t *count);

#endif
