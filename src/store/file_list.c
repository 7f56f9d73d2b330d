#include "store/file_list.h"

#include "base/file.h"
#include "base/text.h"
#include "store/files.h"
#include "store/index.h"

#include <string.h>

#define HEADING "shaderperm-files 1"

bool sp_file_list_allows(const char *name)
{
    if (strpbrk(name, "\r\n") || sp_starts_with(name, SP_RESERVED_PREFIX) ||
        strcmp(name, SP_INDEX_NAME) == 0 || sp_starts_with(name, SP_INDEX_NAME "/"))
        return false;
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") == length)
            return false;
        part += length;
        if (!*part)
            return true;
    }
}

void sp_file_list_add(SpFileList *list, const char *name, SpHash content)
{
    SP_PUSH(list->lines, (SpFileListLine){name, content});
    sp_map_put(&list->names, sp_hash_text(name), 1);
}

bool sp_file_list_has(const SpFileList *list, const char *name)
{
    return sp_map_get(&list->names, sp_hash_text(name));
}

void sp_file_list_read(SpFileList *list, const char *path, SpArena *arena)
{
    SpBuf text = {0};
    sp_read_file(path, SP_MAX_STORED_SIZE, &text);
    char *rest = sp_buf_finish(&text, arena);
    /* What another version means by its lines is not known, so they give no right to a file. */
    if (strcmp(strsep(&rest, "\r\n"), HEADING) != 0)
        return;
    for (const char *line; (line = strsep(&rest, "\r\n"));) {
        SpHash content;
        if (sp_parse_hash(line, &content) && line[SP_HASH_DIGITS] == ' ' &&
            sp_file_list_allows(line + SP_HASH_DIGITS + 1))
            sp_file_list_add(list, line + SP_HASH_DIGITS + 1, content);
    }
}

void sp_file_list_print(const SpFileList *list, SpBuf *out)
{
    if (!out->size)
        sp_buf_puts(out, HEADING "\n");
    SP_EACH (line, list->lines)
        sp_buf_printf(out, "%s %s\n", sp_hash_hex(line->content).text, line->name);
}

void sp_file_list_free(SpFileList *list)
{
    SP_VEC_FREE(list->lines);
    sp_map_free(&list->names);
}
