/* The line of source that an error is about, with a caret under its token. */
#ifndef SHADERPERM_CLI_EXCERPT_H
#define SHADERPERM_CLI_EXCERPT_H

#include "base/buf.h"
#include "base/diag.h"

/* Holds the file that was read last. Starts zeroed. */
typedef struct {
    const char *path; /* borrowed from a diagnostic */
    SpBuf text;
} SpExcerpts;

/* Appends two lines; or nothing, unless the file has the diagnostic's spelling at its place. */
void sp_add_excerpt(SpExcerpts *excerpts, const SpDiag *diag, SpBuf *out);
void sp_excerpts_free(SpExcerpts *excerpts);

#endif
