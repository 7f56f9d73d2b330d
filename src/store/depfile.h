/* What a build read, as a rule that make, ninja or CMake understands. */
#ifndef SHADERPERM_STORE_DEPFILE_H
#define SHADERPERM_STORE_DEPFILE_H

#include "base/diag.h"

#include <stdbool.h>

typedef enum { SP_DEPFILE_MAKE, SP_DEPFILE_CMAKE } SpDepfileFormat;

typedef struct {
    const char *path, *target;
    SpDepfileFormat format;
    enum {
        SP_TARGET_IS_INDEX,
        SP_TARGET_IS_STAMP,  /* which we touch */
        SP_TARGET_IS_FOREIGN /* the recipe touches it after we have ended */
    } target_kind;
} SpDepfile;

/* False after a setup error. */
bool sp_depfile_write(const SpDepfile *depfile, const SpStrings *inputs, SpDiags *diags);
/* After a good build, sees that the build system judges the target rightly: up to date, unless an
 * input has changed since it was read. */
void sp_depfile_settle(const SpDepfile *depfile, const SpStrings *inputs, SpDiags *diags);
/* Makes the target older than any input. */
void sp_depfile_mark_stale(const char *target);

#endif
