/* explain FILE:LINE. */
#include "cli/question.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

enum { LARGEST_SOURCE = 1 << 30 };

static bool is_same_file(const char *a, const char *b)
{
    return sp_os_is_same(sp_os_status(a), sp_os_status(b));
}

/* The name as a path from the manifest, through a mount if it has one's prefix. */
static const char *resolve_in_manifest(const SpManifest *manifest, const char *name, SpArena *arena)
{
    for (size_t i = 0; i < manifest->mount_count; i++) {
        size_t length = strlen(manifest->mounts[i].prefix);
        if (sp_starts_with(name, manifest->mounts[i].prefix) && name[length] == '/')
            return sp_path_join(arena, manifest->mounts[i].folder, name + length + 1);
    }
    return sp_path_join(arena, manifest->folder, name);
}

/* The family's file that the subject names: as a path, or else as the end of one. */
static const char *find_file(SpExplainRequest *question)
{
    const SpFamily *family = question->family;
    const char *name = sp_path_join(family->arena, ".", question->subject), *found = NULL;
    const char *resolved = resolve_in_manifest(family->manifest, name, family->arena);
    const char *tail = sp_arena_printf(family->arena, "/%s", name);
    SP_EACH (file, family->files)
        if (is_same_file(file->path, name) || is_same_file(file->path, resolved))
            return file->path;
    SpSuggestion near = {.wanted = sp_path_name(name)};
    SP_EACH (file, family->files) {
        sp_suggest(&near, sp_path_name(file->path));
        if (!sp_ends_with(file->path, tail))
            continue;
        if (found) {
            sp_call_error(question->call, "'%s' could be %s or %s", name, found, file->path);
            return NULL;
        }
        found = file->path;
    }
    if (near.best && !question->nearest)
        question->nearest = sp_arena_strdup(question->call->arena, near.best);
    return found;
}

static bool has_line(SpExplainRequest *question, const char *path)
{
    SpBuf content = {0};
    sp_read_text(path, LARGEST_SOURCE, &content);
    size_t lines = 0;
    for (size_t i = 0; i < content.size; i++)
        lines += content.data[i] == '\n' || i + 1 == content.size ||
                 (content.data[i] == '\r' && content.data[i + 1] != '\n');
    sp_buf_free(&content);
    if (question->line > lines)
        sp_call_error(question->call, "%s has no line %u: it ends at line %zu", path,
                      question->line, lines);
    return question->line <= lines;
}

static void tell_set(SpExplainRequest *question, cJSON *entry, const char *key, SpSet set)
{
    sp_record_set(question, cJSON_AddObjectToObject(entry, key), set);
    sp_buf_printf(&question->text, "%s:%*s", key, 13 - (int)strlen(key), "");
    sp_say_set(question, set);
}

void sp_answer_line(SpExplainRequest *question)
{
    const char *path = find_file(question);
    if (!path || !has_line(question, path))
        return;
    SpLineFate fate = sp_explain_line(question->explainer, path, question->line);
    cJSON *entry = sp_answer_entry(question, "lines");
    sp_record_place(entry, (SpPlace){path, question->line, 0});
    sp_record_set(question, entry, fate.preprocessed);
    sp_record_guards(question, entry, fate.guards, fate.guard_count);
    sp_add_printable(&question->text, path);
    sp_buf_printf(&question->text, ":%u\n", question->line);
    sp_say_guards(question, 2, fate.guards, fate.guard_count);
    tell_set(question, entry, "preprocessed", fate.preprocessed);
    if (fate.is_branch)
        tell_set(question, entry, "taken", fate.taken);
    if (fate.has_code || !fate.preprocessed) {
        tell_set(question, entry, "live", fate.live);
    } else {
        cJSON_AddNullToObject(entry, "live");
        sp_buf_puts(&question->text, "live:         the line gives no code of its own\n");
    }
}
