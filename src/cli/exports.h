/* The files that a build can add for an engine: packs, a header, a file for each permutation. */
#ifndef SHADERPERM_CLI_EXPORTS_H
#define SHADERPERM_CLI_EXPORTS_H

#include "cli/call.h"
#include "store/exporter.h"

extern const SpFlag sp_export_flags[]; /* --pack, --header and the like */

/* Zeroed without those flags; a bad value is a setup error. The result lives as long as the call,
 * and serves any number of builds. */
SpExporter sp_call_exporter(SpCall *call);

#endif
