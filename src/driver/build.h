/* A whole build: from a manifest to a folder of shaders and their index. */
#ifndef SHADERPERM_DRIVER_BUILD_H
#define SHADERPERM_DRIVER_BUILD_H

#include "driver/selection.h"
#include "jobs/compiler.h"
#include "store/depfile.h"
#include "store/output.h"

typedef struct {
    SpOutputOptions output; /* without a folder: compile, but write nothing */
    SpDepfile depfile;      /* none without a path; the index is the target unless it names one */
    unsigned targets;       /* as sp_shader_targets takes them */
    SpSelection selection;
    SpSliceOptions slicing;
    SpCompilerOptions compiling;
} SpBuildOptions;

typedef struct {
    const SpShader *shader;
    uint64_t permutations, failed; /* of those selected */
    size_t classes, modules;
    size_t tokens, dead_tokens;
} SpShaderSummary;

typedef enum {
    SP_INDEX_UNTOUCHED,
    SP_INDEX_WRITTEN,
    SP_INDEX_INCOMPLETE, /* written, with what did build */
    SP_INDEX_KEPT,       /* the build failed, and an earlier good index stays */
} SpIndexFate;

typedef struct {
    SP_VEC(SpShaderSummary) shaders; /* those with something selected, in the manifest's order */
    SpShaderSummary total;           /* their sums; its `shader` is NULL */
    size_t distinct_sources, distinct_modules; /* across shaders */
    size_t files;                              /* distinct ones, of all targets */
    SpCompilerCounts jobs;
    SpIndexFate index;
    SpStrings probed; /* every path that was read or looked for, the manifest first */
    SpArena *arena;   /* holds those */
} SpBuildSummary;

/* Fills a zeroed summary, which the caller frees. Faults of shaders are reported in the
 * manifest's order, and do not stop the rest. */
void sp_build(const SpManifest *manifest, const SpBuildOptions *options, SpBuildSummary *summary,
              SpDiags *diags);
void sp_build_summary_free(SpBuildSummary *summary);

/* Joins the folders of all the shards of a build into what the whole build would have written.
 * Returns the number of distinct files. Every fault is a setup error. */
size_t sp_merge(const SpStrings *shards, const SpOutputOptions *options, SpDiags *diags);

#endif
