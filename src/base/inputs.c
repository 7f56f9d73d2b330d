#include "base/inputs.h"

#include "base/map.h"
#include "base/vec.h"

/* Paths are kept, not identities: a file that an editor replaces passes its number on. */
static struct {
    SpArena *arena;
    SpStrings paths;
    SpMap stamps; /* by path */
} inputs;

SpHash sp_file_stamp(const char *path)
{
    SpOsStatus status = sp_os_status(path);
    uint64_t fields[] = {status.number, status.size, status.written, status.changed};
    return sp_hash(fields, sizeof fields);
}

/* Never 0, which a map has for what it lacks. */
static uint64_t find_short_stamp(const char *path)
{
    return sp_file_stamp(path).low | 1;
}

void sp_inputs_add(const char *path)
{
    if (sp_map_get(&inputs.stamps, sp_hash_text(path)) || !sp_os_status(path).kind)
        return;
    if (!inputs.arena)
        inputs.arena = sp_arena_new();
    SP_PUSH(inputs.paths, sp_arena_strdup(inputs.arena, path));
    sp_map_put(&inputs.stamps, sp_hash_text(path), find_short_stamp(path));
}

const char *sp_inputs_find(SpOsStatus file)
{
    SP_EACH (path, inputs.paths)
        if (sp_os_is_same(file, sp_os_status(*path)))
            return *path;
    return NULL;
}

bool sp_input_has_changed(const char *path)
{
    uint64_t earlier = sp_map_get(&inputs.stamps, sp_hash_text(path));
    return earlier && earlier != find_short_stamp(path);
}

void sp_inputs_forget(void)
{
    SP_VEC_FREE(inputs.paths);
    sp_map_free(&inputs.stamps);
    sp_arena_free(inputs.arena);
    inputs.arena = NULL;
}
