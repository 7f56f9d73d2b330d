/* The encoded results of this run, by job key, for later shaders that hold an equal job. They lie
 * in a nameless temporary file, so memory does not grow with the build. What cannot be written is
 * simply not remembered. */
#ifndef SHADERPERM_JOBS_MEMO_H
#define SHADERPERM_JOBS_MEMO_H

#include "base/buf.h"
#include "base/map.h"
#include "os/os.h"

/* A zeroed one is empty. */
typedef struct {
    bool has_file;
    SpOsFile file;
    uint64_t size;
    SpMap offsets; /* each plus 1 */
} SpMemo;

void sp_memo_put(SpMemo *memo, SpHash key, const SpBuf *result);
/* Replaces `result`, if the key is known. */
bool sp_memo_get(const SpMemo *memo, SpHash key, SpBuf *result);
void sp_memo_free(SpMemo *memo);

#endif
