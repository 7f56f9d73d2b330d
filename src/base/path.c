#include "base/file.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Drops the last part for a "..", unless that would leave a symbolic link by another way. */
static bool step_up(SpBuf *path)
{
    const char *name = sp_path_name(sp_buf_text(path));
    if (!*name || strcmp(name, "..") == 0 || sp_os_link_status(path->data).kind == SP_OS_LINK)
        return false;
    size_t kept = (size_t)(name - path->data);
    sp_buf_truncate(path, kept > sp_os_root_length(path->data) ? kept - 1 : kept);
    return true;
}

static void add_parts(SpBuf *path, const char *parts, const char *separators)
{
    size_t root = sp_os_root_length(parts) ?: strspn(parts, separators) > 0;
    if (root)
        sp_buf_truncate(path, 0);
    for (; root; root--, parts++)
        sp_buf_putc(path, *parts == '\\' ? '/' : *parts);
    while (*(parts += strspn(parts, separators))) {
        size_t length = strcspn(parts, separators);
        bool is_dots = strspn(parts, ".") == length;
        if (!is_dots || length > 2 || (length == 2 && !step_up(path))) {
            if (path->size && path->data[path->size - 1] != '/')
                sp_buf_putc(path, '/');
            sp_buf_add(path, parts, length);
        }
        parts += length;
    }
}

char *sp_path_join(SpArena *arena, const char *folder, const char *path)
{
    SpBuf joined = {0};
    add_parts(&joined, folder, sp_os_separators);
    add_parts(&joined, path, "/\\");
    if (!joined.size)
        sp_buf_putc(&joined, '.');
    return sp_buf_finish(&joined, arena);
}

char *sp_path_folder(SpArena *arena, const char *path)
{
    size_t length = (size_t)(sp_path_name(path) - path);
    if (!length)
        return sp_arena_strdup(arena, ".");
    return sp_arena_copy(arena, path, length > sp_os_root_length(path) ? length - 1 : length);
}

static const char *real_folder(SpArena *arena, const char *path)
{
    char *real = sp_os_status(path).kind == SP_OS_FOLDER ? sp_os_real_path(path) : NULL;
    const char *parent = sp_path_folder(arena, path), *resolved = path;
    if (real)
        resolved = sp_arena_strdup(arena, real);
    else if (strcmp(parent, path) != 0)
        resolved = sp_path_join(arena, real_folder(arena, parent), sp_path_name(path));
    free(real);
    return resolved;
}

char *sp_path_relative(SpArena *arena, const char *folder, const char *path)
{
    const char *start = real_folder(arena, folder), *end = real_folder(arena, path);
    const char *from = sp_arena_printf(arena, "%s%s", start, sp_ends_with(start, "/") ? "" : "/");
    const char *to = sp_arena_printf(arena, "%s%s", end, sp_ends_with(end, "/") ? "" : "/");
    /* No way leads from one drive to another. */
    if (strncmp(from, to, sp_os_root_length(to)) != 0)
        return sp_arena_strdup(arena, end);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    SpBuf way = {0};
    for (const char *rest = from + shared; (rest = strchr(rest, '/')); rest++)
        sp_buf_puts(&way, "../");
    sp_buf_puts(&way, way.size || to[shared] ? to + shared : "./");
    sp_buf_truncate(&way, way.size - 1);
    return sp_buf_finish(&way, arena);
}

const char *sp_path_name(const char *path)
{
    const char *name = path + sp_os_root_length(path);
    for (const char *separator; (separator = strpbrk(name, sp_os_separators));)
        name = separator + 1;
    return name;
}
