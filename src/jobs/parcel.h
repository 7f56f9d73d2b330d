/* A file of encoded jobs, or of their results, each under its key in the cache. */
#ifndef SHADERPERM_JOBS_PARCEL_H
#define SHADERPERM_JOBS_PARCEL_H

#include "base/buf.h"
#include "base/diag.h"
#include "base/hash.h"

typedef enum { SP_PARCEL_JOBS, SP_PARCEL_RESULTS } SpParcelKind;

typedef struct {
    SpHash key;
    SpBuf bytes;
} SpParcelItem;

/* Owns the items' bytes. A zeroed one is empty. */
typedef SP_VEC(SpParcelItem) SpParcel;

/* Appends the file's content. */
void sp_parcel_print(SpParcelKind kind, const SpParcel *parcel, SpBuf *out);
/* Fills an empty parcel. False after a setup error: the file is of another kind, damaged, or from a
 * program that may compile differently. */
bool sp_parcel_read(SpParcelKind kind, const char *path, SpParcel *parcel, SpDiags *diags);
/* Leaves it empty. */
void sp_parcel_free(SpParcel *parcel);

#endif
