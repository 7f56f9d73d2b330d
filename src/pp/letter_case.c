#include "pp/letter_case.h"

#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#define SEVERAL UINT64_MAX

static SpHash key_of(SpArena *arena, const char *folder, const char *name)
{
    char *small = sp_arena_strdup(arena, name);
    for (char *letter = small; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return sp_hash_field(sp_hash_text(folder), "name", small, strlen(small));
}

static void list_once(SpFolderListings *listings, const char *folder)
{
    if (!sp_map_add(&listings->listed, sp_hash_text(folder)))
        return;
    size_t first = listings->names.count;
    sp_list_folder(folder, listings->arena, &listings->names);
    for (size_t i = first; i < listings->names.count; i++) {
        SpHash key = key_of(listings->arena, folder, listings->names.items[i]);
        sp_map_put(&listings->by_small_name, key,
                   sp_map_get(&listings->by_small_name, key) ? SEVERAL : i + 1);
    }
}

const char *sp_match_case(SpFolderListings *listings, const char *path)
{
    if (sp_os_status(path).kind)
        return path;
    if (errno != ENOENT)
        return NULL;
    if (!listings->arena)
        listings->arena = sp_arena_new();
    const char *parent = sp_path_folder(listings->arena, path);
    const char *folder = strcmp(parent, path) != 0 ? sp_match_case(listings, parent) : NULL;
    if (!folder)
        return NULL;
    const char *name = sp_path_name(path);
    list_once(listings, folder);
    uint64_t found = sp_map_get(&listings->by_small_name, key_of(listings->arena, folder, name));
    return found && found != SEVERAL
               ? sp_path_join(listings->arena, folder, listings->names.items[found - 1])
               : NULL;
}

void sp_folder_listings_free(SpFolderListings *listings)
{
    SP_VEC_FREE(listings->names);
    sp_map_free(&listings->by_small_name);
    sp_map_free(&listings->listed);
    sp_arena_free(listings->arena);
}
