/* ShaderMake's command line, as `import` takes it. */
#ifndef SHADERPERM_CLI_SHADERMAKE_FLAGS_H
#define SHADERPERM_CLI_SHADERMAKE_FLAGS_H

#include "cli/call.h"
#include "import/import.h"

extern const SpFlag sp_shadermake_flags[];

/* The caller frees the lists in `dxc_arguments`. */
void sp_read_shadermake_flags(SpCall *call, SpImportOptions *options);
/* If the flags named outputs, which are the business of `build`, says how to get those. */
void sp_advise_shadermake_build(SpCall *call, const char *manifest);

#endif
