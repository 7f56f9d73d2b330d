/* ShaderMake's NVSP blobs: a shader's SPIR-V for each permutation, under a key of its macros. */
#ifndef SHADERPERM_EXPORT_BLOB_H
#define SHADERPERM_EXPORT_BLOB_H

#include "store/exporter.h"

/* A setup error if no blob can hold the selected permutations. Needs nothing compiled. */
void sp_blob_check(SpFamily *family, unsigned targets, SpDiags *diags);
typedef enum { SP_BLOB_BINARY = 1, SP_BLOB_HEADER = 2 } SpBlobForm;

/* Adds the blobs of the index's shaders in each of `forms`. Shaders that name one blob share it.
 * The index was built from this manifest into `folder`. */
void sp_blobs_add(const SpManifest *manifest, const SpIndex *index, const char *folder,
                  unsigned forms, SpOutput *output, SpDiags *diags);

#endif
