#include "base/file.h"

#include <errno.h>
#include <string.h>

typedef struct {
    SpArena *arena;
    SpStrings *names;
} Listing;

bool sp_make_folders(const char *path)
{
    if (sp_os_make_folder(path))
        return true;
    if (errno == ENOENT && strpbrk(path + sp_os_root_length(path), sp_os_separators)) {
        SpArena *arena = sp_arena_new();
        bool made = sp_make_folders(sp_path_folder(arena, path)) && sp_os_make_folder(path);
        int error = errno;
        sp_arena_free(arena);
        errno = error;
        if (made)
            return true;
    }
    SpOsKind kind = errno == EEXIST ? sp_os_status(path).kind : SP_OS_MISSING;
    if (kind)
        errno = ENOTDIR;
    return kind == SP_OS_FOLDER;
}

static void add_name(void *context, const char *name)
{
    Listing *listing = context;
    SP_PUSH(*listing->names, sp_arena_strdup(listing->arena, name));
}

void sp_list_folder(const char *path, SpArena *arena, SpStrings *names)
{
    sp_os_list_folder(path, add_name, &(Listing){arena, names});
}

void sp_remove_tree(const char *path)
{
    if (sp_os_link_status(path).kind != SP_OS_FOLDER) {
        sp_os_remove(path);
        return;
    }
    SpArena *arena = sp_arena_new();
    SpStrings names = {0};
    sp_list_folder(path, arena, &names);
    SP_EACH (name, names)
        sp_remove_tree(sp_arena_printf(arena, "%s/%s", path, *name));
    sp_os_remove_folder(path);
    SP_VEC_FREE(names);
    sp_arena_free(arena);
}
