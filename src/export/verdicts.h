/* What a run found, in the formats that CI services read. */
#ifndef SHADERPERM_EXPORT_VERDICTS_H
#define SHADERPERM_EXPORT_VERDICTS_H

#include "base/buf.h"
#include "base/diag.h"

/* One thing that was checked. It takes the diagnostics that have its `shader` and `rule`, where
 * NULL takes any that no closer case does, and it passes unless one of them is an error. */
typedef struct {
    const char *shader, *rule;
    const char *name;        /* NULL: the rule, or else the command */
    const char *description; /* of the rule; may be NULL */
    const char *details;     /* shown with its diagnostics; may be NULL */
    const char *skipped;     /* why it was not checked, or NULL */
} SpTestCase;

/* Borrows everything. Its strings may hold any bytes. */
typedef struct {
    const char *command;
    const char *version;
    const char *manifest; /* where a diagnostic without a place is shown; may be NULL */
    const SpDiags *diags;
    const SpTestCase *cases;
    size_t case_count;
    int status;
} SpVerdicts;

/* Each appends a whole document. */
void sp_junit_write(const SpVerdicts *verdicts, SpBuf *out);
/* Paths under `root`, an absolute folder or NULL, become relative to it. */
void sp_sarif_write(const SpVerdicts *verdicts, const char *root, SpBuf *out);

#endif
