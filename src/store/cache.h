/* Results of earlier runs, by key, in a folder that any number of processes may share. */
#ifndef SHADERPERM_STORE_CACHE_H
#define SHADERPERM_STORE_CACHE_H

#include "base/buf.h"
#include "base/hash.h"

typedef struct {
    const char *folder; /* NULL: there is no cache */
    uint64_t limit;     /* in bytes */
} SpCacheOptions;

typedef struct SpCache SpCache;

/* Writes nothing yet. Borrows the folder's name. NULL if there is none; the next three take that
 * for a cache that keeps nothing. */
SpCache *sp_cache_open(const SpCacheOptions *options);
/* Replaces `content`. A damaged entry is a miss. */
bool sp_cache_get(SpCache *cache, SpHash key, SpBuf *content);
bool sp_cache_put(SpCache *cache, SpHash key, const SpBuf *content);
/* Brings the cache within its limit. Returns the errno of the first put that failed, or 0. */
int sp_cache_close(SpCache *cache);

typedef struct {
    uint64_t entries, bytes; /* each entry counts as whole blocks of 4 KiB */
    uint64_t removed_entries, removed_bytes;
} SpCacheUsage;

SpCacheUsage sp_cache_measure(const char *folder);
/* Removes the entries that were used longest ago, until at most `limit` bytes remain. False, with
 * the reason in errno, if that could not be reached. */
bool sp_cache_prune(const char *folder, uint64_t limit, SpCacheUsage *usage);

#endif
