#include "jobs/source_map.h"

#include "base/file.h"
#include "base/text.h"
#include "spirv/source_map.h"

enum { MAX_EMBEDDED_SIZE = 1 << 26 };

/* A #line may name any path, so only a file that was included is read. */
static SpMappedFile read_file(const SpFamily *family, const char *path, SpArena *arena)
{
    SpBuf text = {0};
    SP_EACH (use, family->files)
        if (!text.data && !strcmp(use->path, path))
            sp_read_text(path, MAX_EMBEDDED_SIZE, &text);
    bool is_real = text.data || !strcmp(path, family->manifest->path);
    return (SpMappedFile){
        sp_as_utf8(arena, is_real ? sp_path_relative(arena, family->manifest->folder, path) : path),
        sp_as_utf8(arena, sp_buf_finish(&text, arena))};
}

bool sp_class_source_map(const SpSlice *slice, const SpClass *class_, SpBuf *bytes)
{
    const SpFamily *family = slice->family;
    sp_buf_truncate(bytes, 0);
    if (!sp_family_options(family, class_->when).debug)
        return false;
    SpArena *arena = sp_arena_new();
    SpSourceMap map = {0};
    SpTokens tokens = {0};
    SpMap numbers = {0};
    sp_class_tokens(slice, class_, &tokens);
    SP_PUSH(map.files, read_file(family, family->files.items[0].path, arena));
    sp_map_put(&numbers, sp_key(sp_atom(family->atoms, family->files.items[0].path), 0), 1);
    SP_EACH (token, tokens) {
        SpHash key = sp_key(token->file, 0);
        if (!sp_map_get(&numbers, key)) {
            SP_PUSH(map.files, read_file(family, sp_atom_text(family->atoms, token->file), arena));
            sp_map_put(&numbers, key, map.files.count);
        }
        SP_PUSH(map.tokens, (SpMappedToken){(uint32_t)sp_map_get(&numbers, key) - 1, token->line});
    }
    sp_source_map_write(&map, bytes);
    sp_source_map_free(&map);
    sp_map_free(&numbers);
    SP_VEC_FREE(tokens);
    sp_arena_free(arena);
    return true;
}
