/* The index of a build folder, index.json: from a permutation to its files. */
#ifndef SHADERPERM_STORE_INDEX_H
#define SHADERPERM_STORE_INDEX_H

#include "base/hash.h"
#include "cond/point.h"
#include "cond/table.h"
#include "manifest/options.h"

#define SP_INDEX_NAME "index.json"

/* The leaves of a shader's table. These numbers are part of the file's format. */
enum {
    SP_LEAF_INVALID,
    SP_LEAF_NOT_BUILT, /* valid or not, it was not selected */
    SP_LEAF_FAILED,
    SP_LEAF_FIRST_MODULE,
};

/* A kind of stored file: an SpTarget, or the reflection. */
typedef unsigned SpStoredKind;
enum { SP_STORED_REFLECTION = SP_TARGET_COUNT, SP_STORED_KIND_COUNT };

typedef struct {
    SpHash files[SP_STORED_KIND_COUNT]; /* the hash of each built file's content, which names it */
} SpModuleFiles;

typedef struct {
    const char *name;
    const char *entry;
    SpStage stage;
    const char *vertex; /* the name of the shader that feeds this one, or NULL */
    unsigned targets;   /* a bit for each SpTarget that was built */
    bool has_reflection;
    const SpAxis *axes;
    size_t axis_count;
    const uint32_t *constant_ids; /* by axis, as cond/point.h has them; NULL if none has one */
    const SpModuleFiles *modules; /* distinct, in the order of their first permutations */
    size_t module_count;
    SpTable table;
} SpIndexShader;

/* One of several parts of a build, which share its distinct sources among them. */
typedef struct {
    uint32_t number, count; /* from 1; both are 0 for a whole build */
    SpHash build;           /* of all that the whole build compiles */
} SpShard;
enum { SP_MAX_SHARDS = 4096 };

/* Shaders that are used together. */
typedef struct {
    const char *name;
    const size_t *shaders;
    size_t shader_count;
    bool is_stable;  /* all of them have "stable_bindings" */
    bool has_layout; /* only a shard lists one that has none */
    SpHash layout;   /* names a file among the reflections; a shard has none yet */
} SpIndexPipeline;

typedef struct {
    bool is_complete; /* the build had no error */
    const SpIndexShader *shaders;
    size_t shader_count;
    SpShard shard;
    SP_VEC(SpIndexPipeline) pipelines;
} SpIndex;

/* The pipeline of that name, or else the first with a shader of that name; or NULL. */
const SpIndexPipeline *sp_index_find_pipeline(const SpIndex *index, const char *name);

/* Whether the shader's modules have files of this kind. */
static inline bool sp_index_shader_has(const SpIndexShader *shader, SpStoredKind kind)
{
    return kind == SP_STORED_REFLECTION ? shader->has_reflection : shader->targets >> kind & 1;
}

static inline uint32_t sp_index_constant(const SpIndexShader *shader, size_t axis)
{
    return shader->constant_ids ? shader->constant_ids[axis] : SP_NO_CONSTANT;
}

/* By leaf, in a space of the shader's axes. The caller frees the array. */
SpSet *sp_index_sets(const SpIndexShader *shader, SpSpace *space);
/* The permutations that have a module. The space is of the shader's axes. */
SpSet sp_index_built(const SpIndexShader *shader, SpSpace *space);

/* NULL after a setup error: the index is missing, damaged, or of a later version. The result lives
 * in the arena, and its tables are sound. */
const SpIndex *sp_index_read(const char *folder, SpArena *arena, SpDiags *diags);

#endif
