/* Contracts that hold today, for a team that wants to lock its G-buffer. */
#ifndef SHADERPERM_CHECK_SUGGEST_H
#define SHADERPERM_CHECK_SUGGEST_H

#include "base/json.h"
#include "check/check.h"

/* Appends {"name", "contracts"} to the array for each selected shader with a layout. Each contract
 * was proved. Adds compile errors to `diags`. */
void sp_suggest_contracts(const SpManifest *manifest, const SpCheckOptions *options, cJSON *shaders,
                          SpDiags *diags);

#endif
