#include "import/unity_packages.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

enum { LARGEST_PACKAGE_FILE = 1 << 20, MOST_FOLDERS_UP = 32 };

/* The first of a prefix stands. */
static void add_mount(SpMounts *mounts, SpMount added)
{
    SP_EACH (mount, *mounts) {
        if (strcmp(mount->prefix, added.prefix) == 0)
            return;
    }
    SP_PUSH(*mounts, added);
}

static bool exists(SpDraft *draft, const char *folder, const char *name)
{
    return sp_os_status(sp_path_join(draft->arena, folder, name)).kind;
}

/* True if the folder is a package. */
static bool mount_package(SpDraft *draft, const char *folder, SpMounts *mounts)
{
    if (!exists(draft, folder, "package.json"))
        return false;
    SpJson json;
    SpDiags ignored = {0};
    sp_json_load(&json, sp_path_join(draft->arena, folder, "package.json"), LARGEST_PACKAGE_FILE,
                 &ignored);
    const char *name = cJSON_GetStringValue(sp_json_get(json.root, "name"));
    if (name)
        add_mount(mounts, (SpMount){sp_arena_printf(draft->arena, "Packages/%s", name), folder});
    sp_json_free(&json);
    sp_diags_free(&ignored);
    return name;
}

static void mount_packages_in(SpDraft *draft, const char *folder, SpMounts *mounts)
{
    SpStrings names = {0};
    sp_list_folder(folder, draft->arena, &names);
    SP_SORT(names, sp_compare_strings);
    SP_EACH (name, names)
        if (**name != '.')
            mount_package(draft, sp_path_join(draft->arena, folder, *name), mounts);
    SP_VEC_FREE(names);
}

void sp_unity_find_mounts(SpDraft *draft, SpMounts *mounts)
{
    SpArena *arena = draft->arena;
    for (size_t i = 0; i < draft->options->mount_count; i++)
        add_mount(mounts, draft->options->mounts[i]);
    const char *folder = sp_path_folder(arena, draft->options->file);
    for (int up = 0; up < MOST_FOLDERS_UP; up++, folder = sp_path_join(arena, folder, "..")) {
        if (mount_package(draft, folder, mounts))
            mount_packages_in(draft, sp_path_join(arena, folder, ".."), mounts);
        if (!exists(draft, folder, "Packages") && !exists(draft, folder, "Assets"))
            continue;
        mount_packages_in(draft, sp_path_join(arena, folder, "Packages"), mounts);
        mount_packages_in(draft, sp_path_join(arena, folder, "Library/PackageCache"), mounts);
        if (exists(draft, folder, "Assets"))
            add_mount(mounts, (SpMount){"Assets", sp_path_join(arena, folder, "Assets")});
        if (exists(draft, folder, "ProjectSettings") || exists(draft, folder, "Packages"))
            return;
    }
}
