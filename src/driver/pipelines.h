/* The pipelines of a build, once all its shaders are in the index. */
#ifndef SHADERPERM_DRIVER_PIPELINES_H
#define SHADERPERM_DRIVER_PIPELINES_H

#include "driver/usage.h"
#include "store/output.h"

/* Gives the index those of the manifest that have a layout or several stages. */
void sp_list_pipelines(const SpManifest *manifest, SpIndex *index, SpArena *arena);
/* By shader: whether the usage needs its reflections. The result lives in the arena. */
const bool *sp_find_pipeline_members(const SpIndex *index, SpArena *arena);
/* Warns of clashes, stores each layout unless `output` is NULL, and leaves the index only the
 * pipelines that have one. */
void sp_finish_pipelines(SpUsage *usage, SpIndex *index, const SpShader *shaders, SpOutput *output,
                         SpDiags *diags);

#endif
