/* As bytes: the number of files, each one's path and text with their NULs, and then the tokens. */
#include "spirv/source_map.h"

void sp_source_map_write(const SpSourceMap *map, SpBuf *bytes)
{
    uint32_t count = (uint32_t)map->files.count;
    sp_buf_add(bytes, &count, sizeof count);
    SP_EACH (file, map->files) {
        sp_buf_add(bytes, file->path, strlen(file->path) + 1);
        sp_buf_add(bytes, file->text, strlen(file->text) + 1);
    }
    SP_EACH (token, map->tokens)
        sp_buf_add(bytes, token, sizeof *token);
}

static bool take(SpBytes *bytes, void *item, size_t size)
{
    if (bytes->size < size)
        return false;
    memcpy(item, bytes->data, size);
    *bytes = (SpBytes){bytes->data + size, bytes->size - size};
    return true;
}

static const char *take_text(SpBytes *bytes)
{
    const char *text = bytes->data, *end = bytes->size ? memchr(text, '\0', bytes->size) : NULL;
    if (!end)
        return "";
    *bytes = (SpBytes){end + 1, bytes->size - (size_t)(end + 1 - text)};
    return text;
}

SpSourceMap sp_source_map_read(SpBytes bytes)
{
    SpSourceMap map = {0};
    uint32_t count = 0;
    take(&bytes, &count, sizeof count);
    do {
        const char *path = take_text(&bytes);
        SP_PUSH(map.files, (SpMappedFile){path, take_text(&bytes)});
    } while (map.files.count < count && bytes.size);
    for (SpMappedToken token; take(&bytes, &token, sizeof token) && token.file < map.files.count;)
        SP_PUSH(map.tokens, token);
    return map;
}

void sp_source_map_free(SpSourceMap *map)
{
    SP_VEC_FREE(map->files);
    SP_VEC_FREE(map->tokens);
}
