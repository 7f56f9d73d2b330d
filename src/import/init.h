/* A first manifest for a source that has none. */
#ifndef SHADERPERM_IMPORT_INIT_H
#define SHADERPERM_IMPORT_INIT_H

#include "jobs/compiler.h"

/* Paths open from the working directory. Everything is borrowed. */
typedef struct {
    const char *source;
    const char *path; /* of the manifest, whose own paths are relative to it */
    SpStrings include_dirs;
    const SpMount *mounts;
    size_t mount_count;
    const SpDefine *defines;
    size_t define_count;
    const char *entry; /* NULL: each that is found */
    SpStage stage;     /* SP_STAGE_COUNT: as the entry point shows */
} SpInitOptions;

typedef struct {
    SpBuf text;
    SpBuf pinned; /* the axes that were cut to one value, with commas between */
    bool never_preprocesses;
} SpInitResult;

/* Fills a zeroed result, whose buffers the caller frees. False after an error. */
bool sp_init(const SpInitOptions *options, SpInitResult *result, SpDiags *diags);
/* Compiles a few permutations of the written manifest, and gives their errors as warnings. Some
 * needs, such as an engine's uniform buffers, show only to the compiler. */
void sp_init_try(const char *path, const SpSliceOptions *slicing,
                 const SpCompilerOptions *compiling, SpDiags *diags);

#endif
