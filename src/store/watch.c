/* This polls. inotify hears nothing from network shares or from folders that a virtual machine
 * mounts, and cannot watch a path whose folder does not exist yet. */
#include "store/watch.h"

#include "base/inputs.h"
#include "base/map.h"
#include "base/vec.h"
#include "os/os.h"
#include "pp/letter_case.h"

#include <string.h>

static const SpOsTime pause_between_looks = SP_OS_SECOND / 10;

struct SpWatch {
    SpArena *arena;
    SpStrings paths;
    SpMap stamps; /* by path, as last seen */
    SpOsTime round_start;
};

SpWatch *sp_watch_new(void)
{
    SpWatch *watch = sp_calloc(1, sizeof *watch);
    watch->arena = sp_arena_new();
    watch->round_start = sp_os_now();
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
    return watch->round_start < sp_os_status(path).changed;
}

static bool look_for_change(SpWatch *watch)
{
    bool has_changed = false;
    SpFolderListings listings = {0};
    SP_EACH (path, watch->paths) {
        const char *match = sp_match_case(&listings, *path), *file = match ? match : *path;
        SpHash key = sp_hash(*path, strlen(*path));
        uint64_t earlier = sp_map_get(&watch->stamps, key), stamp = sp_file_stamp(file).low | 1;
        has_changed |= earlier ? stamp != earlier : changed_during_round(watch, file);
        sp_map_put(&watch->stamps, key, stamp);
    }
    sp_folder_listings_free(&listings);
    return has_changed;
}

void sp_watch_wait(SpWatch *watch)
{
    while (!look_for_change(watch))
        sp_os_sleep(pause_between_looks);
    /* An editor saves in several steps, and a checkout changes many files. */
    do
        sp_os_sleep(pause_between_looks);
    while (look_for_change(watch));
    watch->round_start = sp_os_now();
    watch->paths.count = 0;
    sp_arena_free(watch->arena);
    watch->arena = sp_arena_new();
}
