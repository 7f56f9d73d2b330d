/* What the parts of the store share about files. */
#ifndef SHADERPERM_STORE_FILES_H
#define SHADERPERM_STORE_FILES_H

#include "store/names.h"

#include <time.h>

enum { SP_MAX_STORED_SIZE = 1 << 30 };

/* The hash of a regular file's content. False for anything else. */
bool sp_hash_file(const char *path, SpHash *hash);
/* Writes a file that must not exist. A failure leaves none, and the reason in errno. */
bool sp_create_file(int folder, const char *name, const void *bytes, size_t size);
/* Waits for the exclusive lock on an open file. False if its file system has no locks. */
bool sp_lock_file(int descriptor);

static inline bool sp_is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

#endif
