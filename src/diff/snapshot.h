/* What each permutation of each shader compiles to: one side of a comparison. */
#ifndef SHADERPERM_DIFF_SNAPSHOT_H
#define SHADERPERM_DIFF_SNAPSHOT_H

#include "driver/selection.h"
#include "jobs/compiler.h"

/* Generated code in one language. Equal hashes mean equal texts. */
typedef struct {
    const char *path; /* NULL if it was never stored */
    const char *text; /* as sp_stable_text gives it; NULL if it is missing, or still in a build */
    SpHash hash;
} SpCode;

typedef struct {
    SpSet when;
    SpCode code[SP_MODULE_TARGET_COUNT]; /* zeroed for a target that the shader lacks */
} SpVariant;

typedef struct {
    const char *name;
    unsigned targets; /* a bit for each SpTarget */
    SpAxis *axes;
    size_t axis_count;
    SpSpace *space;
    SpSet valid;
    SpSet scope;                /* a permutation is compared if it is in the scope of either side */
    SpSet failed;               /* never compared */
    SP_VEC(SpVariant) variants; /* disjoint */
} SpSnapshotShader;

/* Owns all that it points to. */
typedef struct {
    SP_VEC(SpSnapshotShader) shaders;
    SpMap by_name;            /* 1 + an index */
    const char *build_folder; /* where texts are read on demand; or NULL */
    const char *libraries;    /* the versions that made it; or NULL */
    SpArena *arena;
} SpSnapshot;

SP_NEVER_NULL SpSnapshot *sp_snapshot_new(void);
/* NULL is allowed. */
void sp_snapshot_free(SpSnapshot *snapshot);
/* Adds a shader without variants, wholly in scope. Copies the name and the axes. The result is
 * valid until the next is added. */
SpSnapshotShader *sp_snapshot_add(SpSnapshot *snapshot, const char *name, const SpAxis *axes,
                                  size_t axis_count);
/* NULL if there is none of that name. */
SpSnapshotShader *sp_snapshot_find(const SpSnapshot *snapshot, const char *name);
/* The permutations that have a variant. */
SpSet sp_snapshot_present(const SpSnapshotShader *shader);

/* Both give NULL after a setup error. The caller frees the result. */
SpSnapshot *sp_snapshot_of_build(const char *folder, SpDiags *diags);
/* Compiles the selected permutations that the manifest gives golden files. */
SpSnapshot *sp_snapshot_compile(const SpManifest *manifest, const SpSelection *selection,
                                const SpSliceOptions *slicing, const SpCompilerOptions *compiling,
                                SpDiags *diags);

/* Takes the shaders that the selection does not name out of scope. */
void sp_snapshot_keep_named(SpSnapshot *snapshot, const SpSelection *selection);
/* Narrows the scopes of both to a condition over axis macros. False after a setup error. */
bool sp_snapshots_narrow(SpSnapshot *before, SpSnapshot *after, const char *only, SpDiags *diags);

/* Appends a target's artifact as text in which temporaries, ids and blocks are named after what
 * they are, not where they stand. The renaming is one-to-one, so it hides no difference. False if
 * SPIR-V is malformed. */
bool sp_stable_text(SpTarget target, const SpBuf *artifact, SpBuf *text);

#endif
