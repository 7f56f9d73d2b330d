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
    sp_map_free(&sources->first_by_path);
    SP_VEC_FREE(sources->answers);
    sp_map_free(&sources->by_search);
    sp_folder_listings_free(&sources->listings);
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
    if (!sp_sources_file(sources, path))
        sp_map_put(&sources->first_by_path, sp_hash_text(path), sources->files.count);
    return file;
}

const SpFile *sp_sources_file(const SpSources *sources, const char *path)
{
    uint64_t found = sp_map_get(&sources->first_by_path, sp_hash_text(path));
    return found ? sources->files.items[found - 1] : NULL;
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

static const SpMount *longest_mount(const SpManifest *manifest, const char *name, bool any_case)
{
    const SpMount *longest = NULL;
    for (size_t i = 0; i < manifest->mount_count; i++) {
        const SpMount *mount = &manifest->mounts[i];
        size_t length = strlen(mount->prefix);
        bool is_exact = sp_starts_with(name, mount->prefix);
        if ((is_exact || (any_case && strncasecmp(name, mount->prefix, length) == 0)) &&
            name[length] == '/' && (!longest || length + is_exact > strlen(longest->prefix)))
            longest = mount;
    }
    return longest;
}

/* Appends the places to look, in order. `any_case` is for the mounts' prefixes. */
static void list_candidates(const SpSources *sources, const char *beside, const char *name,
                            bool any_case, SpArena *arena, SpStrings *out)
{
    const SpManifest *manifest = sources->manifest;
    char *slashed = sp_arena_strdup(arena, name);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';

    const SpMount *mount = longest_mount(manifest, slashed, any_case);
    if (mount) {
        const char *rest = slashed + strlen(mount->prefix);
        SP_PUSH(*out, sp_path_join(arena, mount->folder, rest + strspn(rest, "/")));
    } else if (sp_os_root_length(slashed)) {
        SP_PUSH(*out, sp_path_join(arena, ".", slashed));
    } else {
        if (beside)
            SP_PUSH(*out, sp_path_join(arena, beside, slashed));
        for (size_t i = 0; i < manifest->include_dir_count; i++)
            SP_PUSH(*out, sp_path_join(arena, manifest->include_dirs[i], slashed));
    }
}

/* The parts of the name that are folders or the file itself, after any "..". */
static size_t count_spelt_parts(const SpManifest *manifest, const char *name)
{
    const SpMount *mount = longest_mount(manifest, name, true);
    size_t count = 0;
    name += mount ? strlen(mount->prefix) : sp_os_root_length(name);
    for (size_t length; *(name += strspn(name, "/\\")); name += length) {
        length = strcspn(name, "/\\");
        count = strspn(name, ".") < length ? count + 1 : length == 2 ? 0 : count;
    }
    return count;
}

/* Without `any_case`, a system that ignores case must not find more than the others do. */
static const SpFile *load_first(SpSources *sources, const SpStrings *paths, const char *name,
                                bool any_case)
{
    SP_EACH (candidate, *paths) {
        const char *path = any_case ? sp_match_case(&sources->listings, *candidate) : *candidate;
        if (!any_case && !sp_os_has_case(path, count_spelt_parts(sources->manifest, name)))
            continue;
        uint64_t found = path ? load_file(sources, path, NULL) : 0;
        if (found)
            return sources->files.items[found - 1];
    }
    return NULL;
}

/* The first match in any letter case, unless that is the file which was found. */
static const char *find_rival(SpSources *sources, const SpStrings *paths, const SpFile *found)
{
    SP_EACH (candidate, *paths) {
        if (strcmp(*candidate, found->path) == 0)
            break;
        const char *path = sp_match_case(&sources->listings, *candidate);
        SpOsStatus status = path ? sp_os_status(path) : (SpOsStatus){0};
        if (!status.kind || status.kind == SP_OS_FOLDER)
            continue;
        bool is_same = sp_hash_equal(sp_key(status.volume, status.number), found->identity);
        return is_same ? NULL : sp_arena_strdup(sources->atoms.arena, path);
    }
    return NULL;
}

static SpFound search(SpSources *sources, const char *beside, const char *name)
{
    SpArena *arena = sp_arena_new();
    SpStrings exact = {0}, loose = {0};
    list_candidates(sources, beside, name, false, arena, &exact);
    list_candidates(sources, beside, name, true, arena, &loose);
    SpFound found = {.file = load_first(sources, &exact, name, false)};
    found.wrong_case = !found.file;
    if (!found.file)
        found.file = load_first(sources, &exact, name, true);
    if (found.file)
        found.rival = find_rival(sources, &loose, found.file);
    for (int any_case = 0; !found.file && any_case < 2; any_case++)
        found.file = load_first(sources, &loose, name, any_case);
    SP_VEC_FREE(exact);
    SP_VEC_FREE(loose);
    sp_arena_free(arena);
    return found;
}

SpFound sp_sources_find(SpSources *sources, const char *beside, const char *name)
{
    SpHash key = sp_hash_field(sp_key(0, 0), beside ? beside : "", name, strlen(name));
    if (!sp_map_get(&sources->by_search, key)) {
        SP_PUSH(sources->answers, search(sources, beside, name));
        sp_map_put(&sources->by_search, key, sources->answers.count);
    }
    return sources->answers.items[sp_map_get(&sources->by_search, key) - 1];
}

const char *sp_sources_explain_miss(const SpSources *sources, const char *beside, const char *name,
                                    SpArena *arena)
{
    SpStrings candidates = {0};
    SpBuf text = {0};
    list_candidates(sources, beside, name, true, arena, &candidates);
    SP_EACH (candidate, candidates)
        sp_buf_printf(&text, "%s%s", text.size ? ", " : "looked for ", *candidate);
    if (!candidates.count)
        sp_buf_puts(&text, "<FILE> is looked for in the include folders, and there are none");
    else if (name[0] == '/' && !longest_mount(sources->manifest, name, true))
        sp_buf_puts(&text, ", since no mount covers it");
    SP_VEC_FREE(candidates);
    return sp_buf_finish(&text, arena);
}
