/* What a build read, as a rule that make and ninja understand. */
#ifndef SHADERPERM_STORE_DEPFILE_H
#define SHADERPERM_STORE_DEPFILE_H

#include "base/diag.h"
#include "os/os.h"

/* Each input also gets an empty rule, so that deleting it starts a build instead of stopping make.
 * False after a setup error. */
bool sp_depfile_write(const char *path, const char *target, const SpStrings *inputs,
                      SpDiags *diags);

/* Gives the target of a build that began at `start` a time by which make and ninja judge it
 * rightly: up to date, unless an input was saved while the build ran. */
void sp_depfile_mark_fresh(const char *target, const SpStrings *inputs, SpOsTime start);
/* Makes the target older than any input. */
void sp_depfile_mark_stale(const char *target);

#endif
