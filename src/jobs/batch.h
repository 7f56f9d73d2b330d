/* A file of encoded jobs, or of their results, each under its key in the cache. */
#ifndef SHADERPERM_JOBS_BATCH_H
#define SHADERPERM_JOBS_BATCH_H

#include "base/buf.h"
#include "base/diag.h"
#include "base/hash.h"

typedef enum { SP_BATCH_JOBS, SP_BATCH_RESULTS } SpBatchKind;

typedef struct {
    SpHash key;
    SpBuf bytes;
} SpBatchItem;

/* Owns the items' bytes. A zeroed one is empty. */
typedef SP_VEC(SpBatchItem) SpBatch;

/* Appends the file's content. */
void sp_batch_print(SpBatchKind kind, const SpBatch *batch, SpBuf *out);
/* Fills an empty batch. False after a setup error: the file is of another kind, damaged, or from a
 * program that may compile differently. */
bool sp_batch_read(SpBatchKind kind, const char *path, SpBatch *batch, SpDiags *diags);
/* Leaves it empty. */
void sp_batch_free(SpBatch *batch);

#endif
