/* Manifests for projects that were set up for another tool. */
#ifndef SHADERPERM_IMPORT_IMPORT_H
#define SHADERPERM_IMPORT_IMPORT_H

#include "manifest/manifest.h"

#include <cjson/cJSON.h>

/* Paths open from the working directory, unless noted. Everything is borrowed. */
typedef struct {
    const char *file;
    const char *manifest_folder; /* the manifest's paths are made relative to it */
    const SpDefine *defines;     /* a NULL text is a -DNAME without a value */
    size_t define_count;
    SpStrings include_dirs; /* for ShaderMake, relative to the config, as it takes them */

    /* ShaderMake */
    const char *source_dir; /* likewise; or NULL */
    const char *extension;  /* of blobs, with its dot */
    const char *vulkan_version;
    const char *model;          /* as in 6_5 */
    const char *target;         /* the one that is built, or NULL */
    const char *optimize;       /* as the manifest's key has it, or NULL */
    SpStrings dxc_arguments[2]; /* for SPIR-V and for DXIL; an item may hold several words */
    const char *buffer_layout;  /* or NULL */
    bool flatten, row_major, ignores_config_dir, warnings_are_errors, is_hlsl_2021, debug;
    uint32_t shifts[SP_REGISTER_COUNT];

    /* Unity */
    const SpMount *mounts;
    size_t mount_count;
    SpStrings passes;  /* or kernels; none: all */
    SpStrings skipped; /* keywords that are never on */
} SpImportOptions;

/* Each returns the manifest, which the caller deletes; or NULL after an error. What cannot be
 * carried over is a warning. */
cJSON *sp_import_shadermake(const SpImportOptions *options, SpDiags *diags);
cJSON *sp_import_unity(const SpImportOptions *options, SpDiags *diags);

#endif
