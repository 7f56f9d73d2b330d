/* The findings that a tree already had, so that only new ones fail. docs/lint.md has the format. */
#ifndef SHADERPERM_LINT_BASELINE_H
#define SHADERPERM_LINT_BASELINE_H

#include "lint/lint.h"

typedef struct {
    size_t known;   /* findings that the file has */
    size_t settled; /* that it has for these shaders, and that are no longer found */
} SpBaselineCounts;

/* Takes the known findings out of `diags`. With `updates`, it first makes the file hold the
 * findings of the summary's shaders, and keeps what it has of the others. Each failure is a setup
 * error. */
SpBaselineCounts sp_apply_baseline(const char *path, bool updates, const SpManifest *manifest,
                                   const SpLintSummary *summary, SpDiags *diags);

#endif
