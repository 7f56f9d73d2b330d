/* A build folder while one build writes into it. Until the commit, the last build stays whole. */
#ifndef SHADERPERM_STORE_OUTPUT_H
#define SHADERPERM_STORE_OUTPUT_H

#include "store/exporter.h"

typedef struct {
    const char *folder;
    SpExporter exporter;
    /* Called before waiting for another build into the folder to end. May be NULL. */
    void (*on_wait)(const char *folder);
} SpOutputOptions;

/* Makes the folder and takes its lock. Borrows the options. NULL after a setup error. */
SpOutput *sp_output_open(const SpOutputOptions *options, SpDiags *diags);
/* Stores content under its hash, unless it is already there. False after a setup error. */
bool sp_output_put(SpOutput *output, SpStoredKind kind, SpHash hash, const SpBuf *content,
                   SpDiags *diags);
/* The distinct files that were put. */
size_t sp_output_count(const SpOutput *output);
/* Runs the exporter if the index is complete, replaces the index, and removes our stale files.
 * False after a setup error. */
bool sp_output_commit(SpOutput *output, const SpIndex *index, SpDiags *diags);
/* Takes back what was not committed, and gives up the lock. NULL is allowed. */
void sp_output_close(SpOutput *output);

#endif
