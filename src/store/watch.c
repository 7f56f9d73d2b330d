/* This polls. inotify hears nothing from network shares or from folders that a virtual machine
 * mounts, and cannot watch a path whose folder does not exist yet. */
#include "store/watch.h"

#include "base/map.h"
#include "store/files.h"

#include <string.h>
#include <sys/stat.h>

static const struct timespec pause_between_looks = {.tv_nsec = 100000000};

struct SpWatch {
    SpArena *arena;
    SpStrings paths;
    SpMap stamps; /* by path, as last seen */
    struct timespec round_start;
};

SpHash sp_file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return sp_key(0, 0);
    int64_t fields[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return sp_hash(fields, sizeof fields);
}

SpWatch *sp_watch_new(void)
{
    SpWatch *watch = sp_calloc(1, sizeof *watch);
    watch->arena = sp_arena_new();
    clock_gettime(CLOCK_REALTIME, &watch->round_start);
    return watch;
}

void sp_watch_free(SpWatch *watch)
{
    SP_VEC_FREE(watch->paths);
    sp_map_free(&watch->stamps);
    sp_arena_free(watch->arena);
    free(watch);
}

void sp_watch_add(SpWatch *watch, const char *path)
{
    SP_PUSH(watch->paths, sp_arena_strdup(watch->arena, path));
}

/* For a file that is seen for the first time, after the round read it. */
static bool changed_during_round(const SpWatch *watch, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && sp_is_before(watch->round_start, status.st_ctim);
}

static bool look_for_change(SpWatch *watch)
{
    bool has_changed = false;
    SP_EACH (path, watch->paths) {
        SpHash key = sp_hash(*path, strlen(*path));
        uint64_t earlier = sp_map_get(&watch->stamps, key), stamp = sp_file_stamp(*path).low | 1;
        has_changed |= earlier ? stamp != earlier : changed_during_round(watch, *path);
        sp_map_put(&watch->stamps, key, stamp);
    }
    return has_changed;
}

void sp_watch_wait(SpWatch *watch)
{
    while (!look_for_change(watch))
        nanosleep(&pause_between_looks, NULL);
    /* An editor saves in several steps, and a checkout changes many files. */
    do
        nanosleep(&pause_between_looks, NULL);
    while (look_for_change(watch));
    clock_gettime(CLOCK_REALTIME, &watch->round_start);
    watch->paths.count = 0;
    sp_arena_free(watch->arena);
    watch->arena = sp_arena_new();
}
