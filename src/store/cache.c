/* An entry is the file v1/K/KEY: a checksum of its key and content, then the content. Readers take
 * no lock, since an entry that is cut short or still being written fails its checksum. Its time is
 * that of its last use.
 *
 * Listing the folder to enforce the limit would cost more than a small build. So each run adds what
 * it wrote to a tally, and lists the folder only when that passes the limit. */
#include "store/cache.h"

#include "base/file.h"
#include "store/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ENTRIES "v1"
enum { BLOCK = 4096, BUCKETS = 16, TALLY_WIDTH = 21, TALLIES_PER_LIMIT = 64 };

/* Tells backup programs to pass the folder over: https://bford.info/cachedir/ */
static const char backup_tag[] = "Signature: 8a477f597d28d172789f06886806bc55\n";

struct SpCache {
    SpCacheOptions options;
    uint64_t untallied; /* bytes */
    int error;
    SpBuf path, entry;
};

typedef struct {
    const char *path;
    SpOsTime used;
    uint64_t bytes;
} Entry;
typedef SP_VEC(Entry) Entries;

static uint64_t round_to_blocks(uint64_t size)
{
    return (size + BLOCK - 1) / BLOCK * BLOCK;
}

static SpCacheUsage list_entries(const char *folder, SpArena *arena, Entries *entries)
{
    SpCacheUsage usage = {0};
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++) {
        const char *path = sp_arena_printf(arena, "%s/" ENTRIES "/%x", folder, bucket);
        SpStrings names = {0};
        sp_list_folder(path, arena, &names);
        SP_EACH (name, names) {
            Entry entry = {.path = sp_arena_printf(arena, "%s/%s", path, *name)};
            SpHash key;
            SpOsStatus status = sp_os_link_status(entry.path);
            if (!sp_parse_hash(*name, &key) || (*name)[SP_HASH_DIGITS] || status.kind != SP_OS_FILE)
                continue;
            entry.used = status.written;
            entry.bytes = round_to_blocks(status.size);
            SP_PUSH(*entries, entry);
            usage.entries++;
            usage.bytes += entry.bytes;
        }
        SP_VEC_FREE(names);
    }
    return usage;
}

static int compare_oldest_first(const void *a, const void *b)
{
    SpOsTime first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
    return (first > second) - (first < second);
}

/* If more than `limit` bytes are there, cuts them down to `goal`. */
static SpCacheUsage evict(const char *folder, uint64_t limit, uint64_t goal, int *error)
{
    SpArena *arena = sp_arena_new();
    Entries entries = {0};
    SpCacheUsage usage = list_entries(folder, arena, &entries);
    if (usage.bytes <= limit)
        entries.count = 0;
    SP_SORT(entries, compare_oldest_first);
    for (size_t i = 0; i < entries.count && (usage.bytes > goal || !goal); i++) {
        if (!sp_os_remove(entries.items[i].path) && errno != ENOENT) {
            *error = errno;
            continue;
        }
        usage.entries--;
        usage.bytes -= entries.items[i].bytes;
        usage.removed_entries++;
        usage.removed_bytes += entries.items[i].bytes;
    }
    SP_VEC_FREE(entries);
    sp_arena_free(arena);
    return usage;
}

/* Returns it locked, or SP_OS_NO_FILE. */
static SpOsFile open_tally(const char *folder)
{
    SpBuf path = {0};
    sp_buf_printf(&path, "%s/" ENTRIES "/size", folder);
    SpOsFile tally = sp_os_open(path.data, SP_OS_UPDATE);
    if (tally != SP_OS_NO_FILE)
        sp_os_lock(tally, true);
    sp_buf_free(&path);
    return tally;
}

static bool read_tally(SpOsFile tally, uint64_t *bytes)
{
    char text[TALLY_WIDTH + 1] = {0};
    if (!sp_os_read_at(tally, 0, text, TALLY_WIDTH))
        return false;
    *bytes = strtoull(text, NULL, 10);
    return strspn(text, "0123456789") == TALLY_WIDTH - 1 && *bytes < UINT64_MAX / 2;
}

/* What cannot be written is found missing, and counted again. */
static void close_tally(SpOsFile tally, uint64_t bytes)
{
    char text[TALLY_WIDTH + 1];
    snprintf(text, sizeof text, "%020" PRIu64 "\n", bytes);
    sp_os_write_at(tally, 0, text, TALLY_WIDTH);
    sp_os_close(tally);
}

static void update_tally(SpCache *cache)
{
    const SpCacheOptions *options = &cache->options;
    SpOsFile tally = open_tally(options->folder);
    int ignored;
    uint64_t bytes;
    if (read_tally(tally, &bytes) && bytes + cache->untallied <= options->limit)
        bytes += cache->untallied;
    else /* The room that this leaves keeps the next listing far off. */
        bytes = evict(options->folder, options->limit, options->limit / 10 * 8, &ignored).bytes;
    close_tally(tally, bytes);
    cache->untallied = 0;
}

SpCacheUsage sp_cache_measure(const char *folder)
{
    int ignored;
    return evict(folder, UINT64_MAX, UINT64_MAX, &ignored);
}

bool sp_cache_prune(const char *folder, uint64_t limit, SpCacheUsage *usage)
{
    SpOsFile tally = open_tally(folder);
    int error = 0;
    *usage = evict(folder, limit, limit, &error);
    close_tally(tally, usage->bytes);
    errno = error;
    return usage->bytes <= limit;
}

SpCache *sp_cache_open(const SpCacheOptions *options)
{
    if (!options->folder)
        return NULL;
    SpCache *cache = sp_calloc(1, sizeof *cache);
    cache->options = *options;
    return cache;
}

static const char *find_entry(SpCache *cache, SpHash key)
{
    SpHashHex hex = sp_hash_hex(key);
    sp_buf_truncate(&cache->path, 0);
    sp_buf_printf(&cache->path, "%s/" ENTRIES "/%c/%s", cache->options.folder, hex.text[0],
                  hex.text);
    return cache->path.data;
}

static SpHash compute_checksum(SpHash key, const SpBuf *content)
{
    return sp_hash_field(key, "entry", sp_buf_text(content), content->size);
}

static bool read_entry(SpOsFile file, uint64_t file_size, SpHash key, SpBuf *content)
{
    SpHash checksum;
    size_t size = file_size - sizeof checksum;
    if (size > SP_MAX_STORED_SIZE || !sp_os_read_at(file, 0, &checksum, sizeof checksum))
        return false;
    content->data = sp_vec_reserve(content->data, size + 1, &content->capacity, 1);
    content->data[content->size = size] = '\0';
    return sp_os_read_at(file, sizeof checksum, content->data, size) &&
           sp_hash_equal(checksum, compute_checksum(key, content));
}

bool sp_cache_get(SpCache *cache, SpHash key, SpBuf *content)
{
    SpOsFile file = cache ? sp_os_open(find_entry(cache, key), SP_OS_READ_AT_ONCE) : SP_OS_NO_FILE;
    if (file == SP_OS_NO_FILE)
        return false;
    SpOsStatus status = sp_os_file_status(file);
    bool is_hit = read_entry(file, status.size, key, content);
    sp_os_close(file);
    if (is_hit && status.written / SP_OS_SECOND != sp_os_now() / SP_OS_SECOND)
        sp_os_set_time(cache->path.data, 0);
    return is_hit;
}

static bool make_bucket(const SpCache *cache)
{
    SpArena *arena = sp_arena_new();
    bool is_made = sp_make_folders(sp_path_folder(arena, cache->path.data));
    int error = errno;
    const char *tag = sp_arena_printf(arena, "%s/" ENTRIES "/CACHEDIR.TAG", cache->options.folder);
    if (is_made)
        sp_create_file(tag, backup_tag, sizeof backup_tag - 1);
    sp_arena_free(arena);
    errno = error;
    return is_made;
}

static bool write_entry(SpCache *cache, const char *path)
{
    if (sp_create_file(path, cache->entry.data, cache->entry.size))
        return true;
    /* An entry that is there was damaged, or another run has just made the same. */
    bool may_retry = errno == EEXIST ? sp_os_remove(path) || errno == ENOENT
                                     : errno == ENOENT && make_bucket(cache);
    return may_retry &&
           (sp_create_file(path, cache->entry.data, cache->entry.size) || errno == EEXIST);
}

bool sp_cache_put(SpCache *cache, SpHash key, const SpBuf *content)
{
    if (!cache)
        return false;
    SpHash checksum = compute_checksum(key, content);
    sp_buf_truncate(&cache->entry, 0);
    sp_buf_add(&cache->entry, &checksum, sizeof checksum);
    sp_buf_add(&cache->entry, sp_buf_text(content), content->size);
    if (!write_entry(cache, find_entry(cache, key))) {
        cache->error = cache->error ? cache->error : errno;
        return false;
    }
    /* Tallying on the way bounds what a killed run leaves uncounted. */
    cache->untallied += round_to_blocks(cache->entry.size);
    if (cache->untallied > cache->options.limit / TALLIES_PER_LIMIT)
        update_tally(cache);
    return true;
}

int sp_cache_close(SpCache *cache)
{
    if (!cache)
        return 0;
    if (cache->untallied)
        update_tally(cache);
    int error = cache->error;
    sp_buf_free(&cache->path);
    sp_buf_free(&cache->entry);
    free(cache);
    return error;
}
