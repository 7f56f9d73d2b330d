/* The readers of what users write or store. A target aborts if what it reads breaks an invariant.
 */
#ifndef SHADERPERM_TESTS_FUZZ_TARGETS_H
#define SHADERPERM_TESTS_FUZZ_TARGETS_H

#include "base/diag.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    const char *file; /* what the input is called in the scratch folder */
    void (*run)(const char *path);
} FuzzTarget;

/* Ends in a zeroed one. */
extern const FuzzTarget fuzz_targets[];

/* `folder` is empty, or holds an earlier input. */
void fuzz_run(const FuzzTarget *target, const char *folder, const void *data, size_t size);
void fuzz_require(bool holds, const char *what);
/* Frees the diagnostics. */
void fuzz_require_verdict(bool accepted, SpDiags *diags);
void fuzz_source(const char *path);
void fuzz_dialect(const char *path);
void fuzz_hlsl(const char *path);
void fuzz_golden(const char *path);
void fuzz_golden_text(const char *path);
void fuzz_values(const char *path);

#endif
