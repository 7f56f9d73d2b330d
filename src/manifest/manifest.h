/* The manifest, read and checked. docs/manifest.md describes the file. */
#ifndef SHADERPERM_MANIFEST_MANIFEST_H
#define SHADERPERM_MANIFEST_MANIFEST_H

#include "base/map.h"
#include "cond/space.h"
#include "manifest/layout.h"
#include "manifest/options.h"

typedef enum { SP_PASTE_ISO, SP_PASTE_FXC } SpPaste;

typedef struct {
    const char *prefix; /* "/Engine" or "Packages/x", with no slash at the end */
    const char *folder;
} SpMount;

/* `View.Time` in a source stands for the global `View_Time`. */
typedef struct {
    const char *name;
    const char *type;   /* HLSL: "float4", "Texture2D<float4>", "SamplerState" */
    const char *suffix; /* what follows the name: "[4]", " : register(t3)" or "" */
    SpPlace place;
} SpUniformMember;

typedef struct {
    const char *name;
    const char *binding; /* of its cbuffer: "b0", "b0, space1", or NULL */
    const SpUniformMember *members;
    size_t member_count;
    SpPlace place;
} SpUniformBuffer;

typedef struct {
    const char *name; /* not checked against the rules that exist */
    SpPlace place;
} SpRuleName;

typedef struct {
    const char *text;
    SpPlace place;
} SpPreludeLine;

/* Options for the permutations in which an axis has certain values. */
typedef struct {
    size_t axis;
    const bool *holds; /* by value */
    SP_VEC(SpOverride) settings;
} SpOptionRule;

/* In a listed permutation: every value of the axis. */
#define SP_ANY_CHOICE UINT16_MAX

/* Shaders that are used together. Several of one stage are alternatives. */
typedef struct {
    const char *name;                        /* NULL unless "pipelines" lists it */
    SP_VEC(const struct SpShader *) shaders; /* in the order of their stages */
} SpPipeline;
typedef SP_VEC(const SpPipeline *) SpPipelines;
/* How many of its shaders have that stage. Not for `siblings`, which are in another order. */
size_t sp_count_stage(const SpPipeline *pipeline, SpStage stage);

/* What the manifest gives at the top is already merged into each shader. */
typedef struct SpShader {
    const char *name;
    SpPlace place;
    const char *source; /* as written: under a mount, absolute, or relative to the manifest */
    SpPlace source_place;
    const char *pass; /* of a Unity .shader: a name, or a number from 1; NULL for plain HLSL */
    const SpPreludeLine *prelude;
    size_t prelude_count;
    const char *entry; /* "" for a library */
    SpStage stage;
    unsigned targets; /* a bit for each SpTarget that it is meant for */
    SpPaste paste;
    SpCompileOptions options; /* where no rule holds */
    SP_VEC(SpOptionRule) option_rules;
    SpStrings dxc_arguments[2]; /* for SPIR-V, and for DXIL */

    const bool *lifts;      /* by axis: "specialize" has it. NULL if the shader has no such axis. */
    bool lifts_what_it_can; /* the key is "all" */
    bool is_for_direct3d;   /* it is the result of sp_direct3d_twin */

    bool has_stable_bindings, has_dense_locations;
    SpPipelines pipelines;      /* at least one, in a manifest that was loaded */
    const SpPipeline *siblings; /* all the shaders of its source, in the manifest's order */

    const SpAxis *axes;
    size_t axis_count;
    const SpDefine *defines; /* none is an axis macro; a name may carry parameters: "F(x)" */
    size_t define_count;
    const SpDefine *predefined; /* by the front end; none is also a define or an axis macro */
    size_t predefined_count;
    SpStrings dropped_defines;       /* those given as null */
    SP_VEC(const SpChoice *) listed; /* if there are any, no other permutation is valid */
    SpPlace listed_place;
    const SpCondition *requirements;
    size_t requirement_count;
    const SpUniformBuffer *uniform_buffers;
    size_t uniform_buffer_count;

    const SpLayout *layout; /* or NULL */
    const SpContract *contracts;
    size_t contract_count;
    const SpRead *reads;
    size_t read_count;

    const char *blob; /* the file for `build --blobs`, inside the output folder; or NULL */
    const struct SpShader *vertex; /* the stage that feeds this pixel shader, or NULL */
    const SpRuleName *lint_off;
    size_t lint_off_count;
    SpCondition golden; /* the permutations that have golden files */
} SpShader;

/* Folders are already joined to the manifest's own, so they open from the working directory. */
typedef struct {
    SpArena *arena; /* owns all of it */
    const char *path;
    const char *folder;
    const char *const *include_dirs;
    size_t include_dir_count;
    const SpMount *mounts;
    size_t mount_count;
    const SpLayout *layouts;
    size_t layout_count;
    const SpShader *shaders;
    size_t shader_count;
    SpPipelines pipelines;
    unsigned named_targets; /* those that some "targets" list has */
    SpMap shader_by_name;   /* 1 + an index; a manifest that was not loaded may leave it empty */
} SpManifest;

/* NULL after setup errors. The caller frees the result. */
SpManifest *sp_manifest_load(const char *path, SpDiags *diags);
SpManifest *sp_manifest_load_overridden(const char *path, const SpOverride *overrides, size_t count,
                                        SpDiags *diags);
/* The same for a text that is in no file yet. */
SpManifest *sp_manifest_parse(const char *path, const char *text, SpDiags *diags);
void sp_manifest_free(SpManifest *manifest);
SpCompileOptions sp_options_at(const SpShader *shader, const SpChoice *point);
/* Those of the targets in `asked` that the shader is meant for; with 0, those of its own list. */
unsigned sp_shader_targets(const SpManifest *manifest, const SpShader *shader, unsigned asked);
/* The same shader as DXC compiles it to DXIL, with other macros. It lives in the arena. */
const SpShader *sp_direct3d_twin(const SpShader *shader, SpArena *arena);
/* Sets `predefined` to the front end's macros, for a shader that no manifest gave or whose
 * options have changed. Those of the stage are left out while that is SP_STAGE_COUNT. */
void sp_predefine_macros(SpShader *shader, SpArena *arena);
/* The shader of that name; or NULL after a setup error that suggests the nearest. */
const SpShader *sp_manifest_shader(const SpManifest *manifest, const char *name, SpDiags *diags);
/* The same without an error. */
const SpShader *sp_manifest_find(const SpManifest *manifest, const char *name);

#endif
