#include "pp/sources.h"

#include "base/file.h"
#include "base/text.h"
#include "pp/lexer.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_SOURCE = 64 << 20 };

SpSources *sp_sources_new(const SpManifest *manifest)
{
#define SPELLING(name, text) text,
    static const char *const known[] = {SP_KNOWN_ATOMS(SPELLING)};
    SpSources *sources = sp_calloc(1, sizeof *sources);
    sources->manifest = manifest;
    sp_atoms_init(&sources->atoms);
    for (size_t i = 0; i < SP_COUNT_OF(known); i++)
        sp_atom(&sources->atoms, known[i]);
    return sources;
}

void sp_sources_free(SpSources *sources)
{
    if (!sources)
        return;
    SP_EACH (file, sources->files) {
        SP_VEC_FREE((*file)->tokens);
        SP_VEC_FREE((*file)->lines);
        sp_diags_free(&(*file)->problems);
    }
    SP_VEC_FREE(sources->files);
    SP_VEC_FREE(sources->probed);
    sp_map_free(&sources->by_path);
    sp_map_free(&sources->by_search);
    sp_map_free(&sources->mentioned);
    sp_atoms_free(&sources->atoms);
    free(sources);
}

const SpStrings *sp_sources_probed(const SpSources *sources)
{
    return &sources->probed;
}

static SpFile *add_file(SpSources *sources, const char *path)
{
    SpFile *file = SP_NEW(sources->atoms.arena, SpFile, 1);
    file->path = sp_atom_text(&sources->atoms, sp_atom(&sources->atoms, path));
    file->folder = sp_path_folder(sources->atoms.arena, path);
    SP_RESERVE(file->tokens, 1);
    SP_PUSH(sources->files, file);
    return file;
}

/* 1 + the file's index, or 0 if there is no such file, or no such pass in it. */
static uint64_t load_file(SpSources *sources, const char *path, const char *pass)
{
    SpHash key = sp_hash_field(sp_key(0, 0), pass ? pass : "", path, strlen(path));
    uint64_t known = sp_map_get(&sources->by_path, key);
    if (known)
        return known;
    SP_PUSH(sources->probed, sp_arena_strdup(sources->atoms.arena, path));
    SpOsStatus status = sp_os_status(path);
    if (!status.kind || status.kind == SP_OS_FOLDER)
        return 0;

    SpFile *file = add_file(sources, path);
    file->identity = sp_key(status.volume, status.number);
    SpBuf text = {0};
    bool exists = true;
    if (!sp_read_text(path, LARGEST_SOURCE, &text))
        file->error = errno == EFBIG ? "it is past the limit of 64 MiB"
                                     : sp_arena_strdup(sources->atoms.arena, sp_file_error(errno));
    else if (pass)
        exists = sp_shaderlab_lex(&sources->atoms, file, text.data, pass);
    else
        sp_lex(&sources->atoms, sp_atom(&sources->atoms, path), text.data, text.size, &file->tokens,
               &file->problems);
    sp_buf_free(&text);
    sp_file_outline(sources, file);
    if (exists)
        sp_map_put(&sources->by_path, key, sources->files.count);
    return exists ? sources->files.count : 0;
}

const SpFile *sp_sources_pass(SpSources *sources, const SpFile *whole, const char *pass)
{
    uint64_t found = load_file(sources, whole->path, pass);
    return found ? sources->files.items[found - 1] : NULL;
}

const SpFile *sp_sources_prelude(SpSources *sources, const SpShader *shader)
{
    SpFile *file = add_file(sources, sources->manifest->path);
    SpToken at = {.when = SP_ALL, .file = sp_atom(&sources->atoms, file->path)};
    for (size_t i = 0; i < shader->prelude_count; i++) {
        at.line = shader->prelude[i].place.line;
        at.column = (uint16_t)shader->prelude[i].place.column;
        sp_lex_line(&sources->atoms, &at, shader->prelude[i].text, &file->tokens);
    }
    sp_file_outline(sources, file);
    return file;
}

/* The path with each part spelt as on disk; NULL if one has no match, or several. */
static const char *match_case(SpArena *arena, const char *path)
{
    if (sp_os_status(path).kind)
        return path;
    const char *parent = sp_path_folder(arena, path);
    const char *folder =
        strcmp(parent, path) != 0 && errno == ENOENT ? match_case(arena, parent) : NULL;
    if (!folder)
        return NULL;
    SpStrings names = {0};
    sp_list_folder(folder, arena, &names);
    const char *match = NULL;
    size_t matches = 0;
    SP_EACH (name, names)
        if (strcasecmp(*name, sp_path_name(path)) == 0 && !matches++)
            match = sp_path_join(arena, folder, *name);
    SP_VEC_FREE(names);
    return matches == 1 ? match : NULL;
}

static const SpMount *longest_mount(const SpManifest *manifest, const char *name)
{
    const SpMount *longest = NULL;
    for (size_t i = 0; i < manifest->mount_count; i++) {
        const SpMount *mount = &manifest->mounts[i];
        size_t length = strlen(mount->prefix);
        if (sp_starts_with(name, mount->prefix) && name[length] == '/' &&
            (!longest || length > strlen(longest->prefix)))
            longest = mount;
    }
    return longest;
}

/* Appends the places to look, in order. */
static void list_candidates(const SpSources *sources, const char *beside, const char *name,
                            SpArena *arena, SpStrings *out)
{
    const SpManifest *manifest = sources->manifest;
    char *slashed = sp_arena_strdup(arena, name);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';

    const SpMount *mount = longest_mount(manifest, slashed);
    if (mount) {
        const char *rest = slashed + strlen(mount->prefix);
        SP_PUSH(*out, sp_path_join(arena, mount->folder, rest + strspn(rest, "/")));
    } else if (slashed[0] == '/') {
        SP_PUSH(*out, sp_path_join(arena, ".", slashed));
    } else {
        if (beside)
            SP_PUSH(*out, sp_path_join(arena, beside, slashed));
        for (size_t i = 0; i < manifest->include_dir_count; i++)
            SP_PUSH(*out, sp_path_join(arena, manifest->include_dirs[i], slashed));
    }
}

/* What by_search holds: these flags, under the result of load_file. */
enum { SEARCHED = 1, WRONG_CASE = 2, FILE_SHIFT = 2 };

static uint64_t search(SpSources *sources, const char *beside, const char *name)
{
    SpArena *arena = sp_arena_new();
    SpStrings candidates = {0};
    list_candidates(sources, beside, name, arena, &candidates);
    uint64_t found = 0, flags = SEARCHED;
    for (size_t i = 0; i < candidates.count && !found; i++)
        found = load_file(sources, candidates.items[i], NULL);
    for (size_t i = 0; i < candidates.count && !found; i++) {
        const char *path = match_case(arena, candidates.items[i]);
        found = path ? load_file(sources, path, NULL) : 0;
        flags |= WRONG_CASE;
    }
    SP_VEC_FREE(candidates);
    sp_arena_free(arena);
    return found << FILE_SHIFT | flags;
}

const SpFile *sp_sources_find(SpSources *sources, const char *beside, const char *name,
                              bool *wrong_case)
{
    SpHash key = sp_hash_field(sp_key(0, 0), beside ? beside : "", name, strlen(name));
    uint64_t answer = sp_map_get(&sources->by_search, key);
    if (!answer) {
        answer = search(sources, beside, name);
        sp_map_put(&sources->by_search, key, answer);
    }
    *wrong_case = answer & WRONG_CASE;
    return answer >> FILE_SHIFT ? sources->files.items[(answer >> FILE_SHIFT) - 1] : NULL;
}

const char *sp_sources_explain_miss(const SpSources *sources, const char *beside, const char *name,
                                    SpArena *arena)
{
    SpStrings candidates = {0};
    SpBuf text = {0};
    list_candidates(sources, beside, name, arena, &candidates);
    SP_EACH (candidate, candidates)
        sp_buf_printf(&text, "%s%s", text.size ? ", " : "looked for ", *candidate);
    if (!candidates.count)
        sp_buf_puts(&text, "<FILE> is looked for in the include folders, and there are none");
    else if (name[0] == '/' && !longest_mount(sources->manifest, name))
        sp_buf_puts(&text, ", since no mount covers it");
    SP_VEC_FREE(candidates);
    return sp_buf_finish(&text, arena);
}
