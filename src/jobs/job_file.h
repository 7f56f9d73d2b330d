/* A file of encoded jobs, or of their results, each under its key in the cache. */
#ifndef SHADERPERM_JOBS_JOB_FILE_H
#define SHADERPERM_JOBS_JOB_FILE_H

#include "base/buf.h"
#include "base/diag.h"
#include "base/hash.h"

typedef enum { SP_FILE_OF_JOBS, SP_FILE_OF_RESULTS } SpJobFileKind;

typedef struct {
    SpHash key;
    SpBuf bytes;
} SpJobFileItem;

/* Owns the items' bytes. A zeroed one is empty. */
typedef SP_VEC(SpJobFileItem) SpJobFile;

/* Appends the file's content. */
void sp_job_file_print(SpJobFileKind kind, const SpJobFile *file, SpBuf *out);
/* Fills an empty file. False after a setup error: the file is of another kind, damaged, or from a
 * program that may compile differently. */
bool sp_job_file_read(SpJobFileKind kind, const char *path, SpJobFile *file, SpDiags *diags);
/* Leaves it empty. */
void sp_job_file_free(SpJobFile *file);

#endif
