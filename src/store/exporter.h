/* Files that a caller adds to a build folder, made from the finished index. */
#ifndef SHADERPERM_STORE_EXPORTER_H
#define SHADERPERM_STORE_EXPORTER_H

#include "pp/family.h"
#include "store/index.h"

typedef struct SpOutput SpOutput;

/* Adds a file at `name`, a path within the folder. It appears when the build is committed, keeps
 * its time if it is unchanged, and goes when a later build no longer adds it. False after a setup
 * error: the name is taken, by this build or by a file that is not ours, or the disk is full. */
bool sp_output_add(SpOutput *output, const char *name, const void *bytes, size_t size,
                   SpDiags *diags);

/* Either function may be NULL. A setup error from one leaves the folder as it was. */
typedef struct {
    /* For each selected family, before it is compiled. A merge of shards does not call it. */
    void (*check)(void *context, SpFamily *family, unsigned targets, SpDiags *diags);
    /* Once, after a build without errors. sp_folder_get reads the index's files from `folder`. */
    void (*add)(void *context, const SpIndex *index, const char *folder, SpOutput *output,
                SpDiags *diags);
    void *context;
} SpExporter;

#endif
