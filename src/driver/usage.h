/* Which permutations of each shader bind what, from the reflections of a build's modules. */
#ifndef SHADERPERM_DRIVER_USAGE_H
#define SHADERPERM_DRIVER_USAGE_H

#include "base/buf.h"
#include "base/map.h"
#include "manifest/manifest.h"
#include "store/index.h"

typedef enum {
    SP_USED_IN_VULKAN,
    SP_USED_IN_OPENGL,
    SP_USED_AS_PUSH_CONSTANTS,
    SP_USED_FOR_TESSELLATION, /* no resource: `kind` is the domain, and `name` the other modes */
} SpUsedIn;

typedef struct {
    SpUsedIn in;
    uint32_t set, binding; /* in OpenGL the set is 0, and `kind` names the row */
    const char *kind, *name;
    uint32_t count, size;
    SpHash members;     /* of the loose uniforms, whose name says nothing; or else 0 */
    const char *stages; /* of a library: those of its entry points, each with a space after it */
    size_t shader;      /* in the index */
    SpSet when;
} SpUsed;
typedef SP_VEC(SpUsed) SpUseds;

typedef struct {
    SpSpace *space;
    SpSet built;
    bool is_whole; /* every valid permutation was */
    SpUseds list;
} SpShaderUsage;

/* A zeroed one is empty. */
typedef struct {
    SpArena *arena;
    SpMap by_reflection, by_shader;
} SpUsage;

void sp_usage_add(SpUsage *usage, SpHash hash, const SpBuf *reflection);
/* From the reflections that were added. It lives until the usage is freed. */
SP_NEVER_NULL const SpShaderUsage *sp_usage_of(SpUsage *usage, const SpIndex *index, size_t shader);
/* All that a pipeline's shaders use, by API and number. The caller frees the list. */
SpUseds sp_usage_of_pipeline(SpUsage *usage, const SpIndex *index, const SpIndexPipeline *pipeline);
bool sp_is_same_place(const SpUsed *a, const SpUsed *b);
void sp_usage_free(SpUsage *usage);

/* Warns of stages that would bind two things at one place. `shaders` are in step with the index. */
void sp_warn_of_clashes(SpUsage *usage, const SpIndex *index, const SpIndexPipeline *pipeline,
                        const SpShader *shaders, SpDiags *diags);
/* Appends the JSON that docs/pipelines.md describes. */
void sp_write_layout(SpUsage *usage, const SpIndex *index, const SpIndexPipeline *pipeline,
                     SpBuf *text);

#endif
