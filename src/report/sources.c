/* Files as the page shows them: names that are the same on every machine, and excerpts. */
#include "base/file.h"
#include "base/text.h"
#include "report/state.h"

#include <string.h>

enum { CONTEXT_LINES = 10, MAX_LINE = 500, MAX_FILE = 64 << 20 };

typedef struct {
    const char *path, *shown;
    SP_VEC(uint32_t) lines;
} File;

typedef struct {
    const char *prefix, *shown; /* each ends in a slash, or the second is empty */
} Folder;

struct SpReportSources {
    const SpManifest *manifest;
    SpArena *arena;
    SP_VEC(File) files;
    SP_VEC(Folder) folders;
    SpMap file_by_path; /* index plus 1 */
    SpMap known_folders;
};

static bool leads_outside(const char *way)
{
    return strcmp(way, "..") == 0 || sp_starts_with(way, "../");
}

static const char *show_path(const SpReportSources *sources, const char *path)
{
    const SpManifest *manifest = sources->manifest;
    const char *way = sp_path_relative(sources->arena, manifest->folder, path);
    for (size_t i = 0; leads_outside(way) && i < manifest->mount_count; i++) {
        const SpMount *mount = &manifest->mounts[i];
        const char *inside = sp_path_relative(sources->arena, mount->folder, path);
        if (!leads_outside(inside))
            return strcmp(inside, ".") == 0
                       ? mount->prefix
                       : sp_arena_printf(sources->arena, "%s/%s", mount->prefix, inside);
    }
    return way;
}

static void note_folder(SpReportSources *sources, const char *folder)
{
    SpHash key = sp_hash_text(folder);
    if (strcmp(folder, ".") == 0 || !sp_map_add(&sources->known_folders, key))
        return;
    const char *shown = show_path(sources, folder);
    SP_PUSH(sources->folders,
            (Folder){sp_arena_printf(sources->arena, "%s/", folder),
                     strcmp(shown, ".") ? sp_arena_printf(sources->arena, "%s/", shown) : ""});
}

void sp_report_note_file(SpReportSources *sources, const char *path)
{
    note_folder(sources, sp_path_folder(sources->arena, path));
}

SpReportSources *sp_report_sources_new(const SpManifest *manifest)
{
    SpReportSources *sources = sp_calloc(1, sizeof *sources);
    sources->manifest = manifest;
    sources->arena = sp_arena_new();
    note_folder(sources, manifest->folder);
    sp_report_note_file(sources, manifest->path);
    for (size_t i = 0; i < manifest->mount_count; i++)
        note_folder(sources, manifest->mounts[i].folder);
    for (size_t i = 0; i < manifest->include_dir_count; i++)
        note_folder(sources, manifest->include_dirs[i]);
    return sources;
}

void sp_report_sources_free(SpReportSources *sources)
{
    SP_EACH (file, sources->files)
        SP_VEC_FREE(file->lines);
    SP_VEC_FREE(sources->files);
    SP_VEC_FREE(sources->folders);
    sp_map_free(&sources->file_by_path);
    sp_map_free(&sources->known_folders);
    sp_arena_free(sources->arena);
    free(sources);
}

static const Folder *find_folder_at(const SpReportSources *sources, const char *text)
{
    const Folder *longest = NULL;
    SP_EACH (folder, sources->folders)
        if (sp_starts_with(text, folder->prefix) &&
            (!longest || strlen(folder->prefix) > strlen(longest->prefix)))
            longest = folder;
    return longest;
}

void sp_report_add_text(SpReportSources *sources, cJSON *parent, const char *key, const char *text)
{
    SpBuf shown = {0};
    for (const char *at = text; *at;) {
        bool starts_word = at == text || strchr(" '\"(<", at[-1]);
        const Folder *folder = starts_word ? find_folder_at(sources, at) : NULL;
        if (folder) {
            sp_buf_puts(&shown, folder->shown);
            at += strlen(folder->prefix);
        } else {
            sp_buf_putc(&shown, *at++);
        }
    }
    sp_json_add_string(parent, key, sp_buf_text(&shown));
    sp_buf_free(&shown);
}

static size_t find_file(SpReportSources *sources, const char *path)
{
    SpHash key = sp_hash_text(path);
    if (!sp_map_get(&sources->file_by_path, key)) {
        /* #line can name anything. */
        File file = {.shown = sp_arena_strdup(sources->arena, sp_path_name(path))};
        if (sp_os_status(path).kind == SP_OS_FILE) {
            file.path = sp_arena_strdup(sources->arena, path);
            file.shown = show_path(sources, path);
        }
        SP_PUSH(sources->files, file);
        sp_map_put(&sources->file_by_path, key, sources->files.count);
    }
    return sp_map_get(&sources->file_by_path, key) - 1;
}

void sp_report_add_place(SpReportSources *sources, cJSON *object, SpPlace place)
{
    if (!place.file)
        return;
    size_t index = find_file(sources, place.file);
    SP_PUSH(sources->files.items[index].lines, place.line);
    cJSON *pair = sp_report_array(object, "place");
    sp_json_add_count(pair, NULL, index);
    sp_json_add_count(pair, NULL, place.line);
}

static int by_line(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void add_line(cJSON *lines, const char *text, size_t length)
{
    size_t kept = length < MAX_LINE ? length : MAX_LINE;
    while (kept && kept < length && (text[kept] & 0xC0) == 0x80)
        kept--;
    SpBuf line = {0};
    sp_buf_printf(&line, "%.*s%s", (int)kept, text, kept < length ? " ..." : "");
    sp_json_add_string(lines, NULL, sp_buf_text(&line));
    sp_buf_free(&line);
}

/* Places whose surroundings touch share an excerpt. */
static void add_excerpts(const File *file, const SpBuf *content, cJSON *excerpts)
{
    const char *at = sp_buf_text(content), *end = at + content->size;
    const uint32_t *wanted = file->lines.items, *last = wanted + file->lines.count;
    cJSON *lines = NULL;
    for (uint64_t number = 1; at < end; number++) {
        while (wanted < last && (uint64_t)*wanted + CONTEXT_LINES < number)
            wanted++;
        size_t length = 0;
        while (at + length < end && at[length] != '\n' && at[length] != '\r')
            length++;
        if (wanted == last || *wanted > number + CONTEXT_LINES) {
            lines = NULL;
        } else {
            if (!lines) {
                cJSON *excerpt = sp_json_add_object(excerpts, NULL);
                sp_json_add_count(excerpt, "first", number);
                lines = sp_report_array(excerpt, "lines");
            }
            add_line(lines, at, length);
        }
        at += length;
        if (at < end)
            at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    }
}

void sp_report_add_files(SpReportSources *sources, cJSON *model)
{
    cJSON *files = sp_report_array(model, "files");
    SpBuf content = {0};
    SP_EACH (file, sources->files) {
        cJSON *entry = sp_json_add_object(files, NULL);
        sp_json_add_string(entry, "name", file->shown);
        cJSON *excerpts = sp_report_array(entry, "excerpts");
        SP_SORT(file->lines, by_line);
        if (file->path && sp_read_text(file->path, MAX_FILE, &content))
            add_excerpts(file, &content, excerpts);
    }
    sp_buf_free(&content);
}
