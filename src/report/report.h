/* One self-contained HTML page on a whole manifest. docs/report.md describes it. */
#ifndef SHADERPERM_REPORT_REPORT_H
#define SHADERPERM_REPORT_REPORT_H

#include "driver/selection.h"
#include "jobs/compiler.h"

typedef struct {
    SpSelection selection; /* its `targets` are compiled for, and must not be 0 */
    SpSliceOptions slicing;
    SpCompilerOptions compiling;
    size_t code_budget;         /* bytes of distinct code, before compression */
    size_t pictures_per_shader; /* permutations that are drawn; 0 leaves Vulkan alone */
} SpReportOptions;

typedef struct {
    uint64_t permutations, failed;
    size_t distinct_sources, distinct_modules;
    size_t sources_without_code; /* of all shaders: those past the budget */
    size_t pictures;             /* permutations that were drawn */
    size_t picture_failures;     /* shaders that could not be drawn; the page says why */
    SpCompilerCounts jobs;       /* for the targets and for the proofs */
} SpReportSummary;

/* Adds to `diags` what build, check and lint would. Unless that is a setup error, appends the page
 * and fills a zeroed summary. */
void sp_report(const SpManifest *manifest, const SpReportOptions *options, SpBuf *page,
               SpReportSummary *summary, SpDiags *diags);

#endif
