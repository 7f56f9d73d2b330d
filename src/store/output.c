/* Every file is written in a staging folder and then renamed, so none is ever seen in part. Files
 * named after their content move at once, since the old index does not mind them. The others wait
 * until all are written, so a full disk changes nothing. Stale files go after the index.
 *
 * A file is ours if its name is the hash of its content, or the old index or the file list names
 * it. The file list is extended before added files appear, so a kill leaves none unaccounted for.
 */
#include "store/output.h"

#include "base/file.h"
#include "store/file_list.h"
#include "store/files.h"
#include "store/folder.h"
#include "store/index_format.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define STAGING SP_RESERVED_PREFIX "-staging"

typedef struct {
    char text[64];
} StagedName;

typedef struct {
    StagedName from;
    const char *to;
} Move;

typedef enum { ABSENT, SAME, DIFFERENT, NOT_A_FILE } Presence;
enum { TAKEN_BY_FILE = 1, TAKEN_BY_FOLDER };

struct SpOutput {
    const SpOutputOptions *options;
    SpArena *arena;
    SpOsFile lock; /* the folder */
    bool made_folder, is_committed;
    size_t put_count, staged_count;
    SpMap taken;       /* the names of this build's files, and of their folders */
    SpStrings created; /* stored files that were not there before */
    SP_VEC(Move) moves;
    SpFileList earlier, added;
    SpBuf scratch;
};

static const char *path_of(SpOutput *output, const char *name)
{
    return sp_arena_printf(output->arena, "%s/%s", output->options->folder, name);
}

static bool fail_to_write(const SpOutput *output, const char *name, SpDiags *diags)
{
    sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s' into the folder '%s': %s", name,
            output->options->folder, sp_file_error(errno));
    return false;
}

static void clear_staging(SpOutput *output)
{
    const char *staging = path_of(output, STAGING);
    if (sp_os_link_status(staging).kind == SP_OS_FOLDER)
        sp_remove_tree(staging);
}

/* The lock is on the folder itself, so it leaves no file and ends with the process. */
static bool lock_folder(SpOutput *output)
{
    const SpOutputOptions *options = output->options;
    for (;; sp_os_close(output->lock)) {
        output->made_folder = !sp_os_status(options->folder).kind;
        output->lock = sp_make_folders(options->folder)
                           ? sp_os_open(options->folder, SP_OS_LOCK_FOLDER)
                           : SP_OS_NO_FILE;
        if (output->lock == SP_OS_NO_FILE)
            return false;
        /* Some file systems have no locks. */
        if (sp_os_lock(output->lock, false) || errno != EWOULDBLOCK)
            return true;
        if (options->on_wait)
            options->on_wait(options->folder);
        sp_os_lock(output->lock, true);
        /* The build before may have failed, and removed the folder that it had made. */
        if (sp_os_is_same(sp_os_file_status(output->lock), sp_os_status(options->folder)))
            return true;
    }
}

SpOutput *sp_output_open(const SpOutputOptions *options, SpDiags *diags)
{
    SpOutput *output = sp_calloc(1, sizeof *output);
    output->options = options;
    output->arena = sp_arena_new();
    if (!lock_folder(output)) {
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write into the folder '%s': %s",
                options->folder, sp_file_error(errno));
    } else if (sp_index_may_replace(options->folder, diags)) {
        clear_staging(output);
        sp_file_list_read(&output->earlier, path_of(output, SP_FILE_LIST_NAME), output->arena);
        return output;
    }
    sp_output_close(output);
    return NULL;
}

static Presence compare(SpOutput *output, const char *name, const void *bytes, size_t size)
{
    const char *path = path_of(output, name);
    SpOsStatus status = sp_os_status(path);
    if (status.kind != SP_OS_FILE)
        return !status.kind && errno == ENOENT ? ABSENT : NOT_A_FILE;
    SpOsFile file = status.size == size ? sp_os_open(path, SP_OS_READ) : SP_OS_NO_FILE;
    if (file == SP_OS_NO_FILE)
        return DIFFERENT;
    SpBuf *found = &output->scratch;
    found->data = sp_vec_reserve(found->data, size + 1, &found->capacity, 1);
    bool is_same = sp_os_read_at(file, 0, found->data, size) &&
                   (!size || memcmp(found->data, bytes, size) == 0);
    sp_os_close(file);
    return is_same ? SAME : DIFFERENT;
}

static bool stage(SpOutput *output, const void *bytes, size_t size, StagedName *staged)
{
    if (!output->staged_count++ && !sp_os_make_folder(path_of(output, STAGING)) && errno != EEXIST)
        return false;
    snprintf(staged->text, sizeof staged->text, STAGING "/%zu", output->staged_count);
    return sp_create_file(path_of(output, staged->text), bytes, size);
}

static bool move(SpOutput *output, const StagedName *from, const char *to)
{
    const char *staged = path_of(output, from->text), *path = path_of(output, to);
    return sp_os_rename(staged, path) ||
           (errno == ENOENT && sp_make_folders(sp_path_folder(output->arena, path)) &&
            sp_os_rename(staged, path));
}

bool sp_output_put(SpOutput *output, SpStoredKind kind, SpHash hash, const SpBuf *content,
                   SpDiags *diags)
{
    SpStoredName name = sp_stored_name(kind, hash);
    if (sp_map_get(&output->taken, sp_hash_text(name.text)))
        return true;
    Presence presence = compare(output, name.text, content->data, content->size);
    StagedName staged;
    if (presence != SAME &&
        !(stage(output, content->data, content->size, &staged) && move(output, &staged, name.text)))
        return fail_to_write(output, name.text, diags);
    if (presence == ABSENT)
        SP_PUSH(output->created, sp_arena_strdup(output->arena, name.text));
    sp_map_put(&output->taken, sp_hash_text(name.text), TAKEN_BY_FILE);
    output->put_count++;
    return true;
}

size_t sp_output_count(const SpOutput *output)
{
    return output->put_count;
}

/* False if the name is that of another file of this build, or of a folder of one, or the reverse.
 */
static bool take_name(SpOutput *output, const char *name)
{
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        SpHash folder = sp_hash(name, (size_t)(slash - name));
        if (sp_map_get(&output->taken, folder) == TAKEN_BY_FILE)
            return false;
        sp_map_put(&output->taken, folder, TAKEN_BY_FOLDER);
    }
    if (sp_map_get(&output->taken, sp_hash_text(name)))
        return false;
    sp_map_put(&output->taken, sp_hash_text(name), TAKEN_BY_FILE);
    return true;
}

static bool plan_move(SpOutput *output, const char *name, const void *bytes, size_t size,
                      SpDiags *diags)
{
    Move planned = {.to = name};
    if (!stage(output, bytes, size, &planned.from))
        return fail_to_write(output, name, diags);
    SP_PUSH(output->moves, planned);
    return true;
}

static bool refuse_name(SpOutput *output, const char *name, const char *reason, SpDiags *diags)
{
    sp_diag(diags, SP_SETUP_ERROR, (SpPlace){.file = path_of(output, name)}, "%s", reason);
    return false;
}

bool sp_output_add(SpOutput *output, const char *name, const void *bytes, size_t size,
                   SpDiags *diags)
{
    if (!sp_file_list_allows(name))
        return refuse_name(output, name, "this name is reserved, or not a plain path in the folder",
                           diags);
    if (!take_name(output, name))
        return refuse_name(output, name, "two files of the build would share this path", diags);
    Presence presence = compare(output, name, bytes, size);
    if (presence == NOT_A_FILE && errno == ENAMETOOLONG)
        return fail_to_write(output, name, diags);
    if (presence == NOT_A_FILE ||
        (presence == DIFFERENT && !sp_file_list_has(&output->earlier, name)))
        return refuse_name(output, name,
                           "something that shaderperm did not write is in the way of this file; "
                           "move it, or build into another folder",
                           diags);
    name = sp_arena_strdup(output->arena, name);
    sp_file_list_add(&output->added, name, sp_hash(size ? bytes : "", size));
    return presence == SAME || plan_move(output, name, bytes, size, diags);
}

/* Takes the folders that this leaves empty too. */
static void remove_file(SpOutput *output, const char *name)
{
    char *rest = sp_arena_strdup(output->arena, name);
    bool is_removed = sp_os_remove(path_of(output, name));
    for (char *slash; is_removed && (slash = strrchr(rest, '/'));) {
        *slash = '\0';
        is_removed = sp_os_remove_folder(path_of(output, rest));
    }
}

static bool holds(SpOutput *output, const char *name, SpHash expected)
{
    SpHash found;
    return sp_hash_file(path_of(output, name), &found) && sp_hash_equal(found, expected);
}

static void list_indexed_files(SpOutput *output, SpMap *names)
{
    SpDiags ignored = {0};
    const SpIndex *index = sp_index_read(output->options->folder, output->arena, &ignored);
    for (size_t i = 0; index && i < index->shader_count; i++)
        for (size_t module = 0; module < index->shaders[i].module_count; module++)
            for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++) {
                SpHash hash = index->shaders[i].modules[module].files[kind];
                sp_map_put(names, sp_hash_text(sp_stored_name(kind, hash).text), 1);
            }
    sp_diags_free(&ignored);
}

static void find_stale_files(SpOutput *output, SpStrings *stale)
{
    SpMap indexed = {0};
    bool has_read_index = false;
    for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++) {
        SpStrings entries = {0};
        sp_list_folder(path_of(output, sp_stored_kind_name(kind)), output->arena, &entries);
        SP_EACH (entry, entries) {
            char *name = sp_arena_printf(output->arena, "%s/%s", sp_stored_kind_name(kind), *entry);
            SpHash hash;
            if (sp_map_get(&output->taken, sp_hash_text(name)) ||
                !sp_stored_hash(kind, name, &hash))
                continue;
            if (!has_read_index)
                list_indexed_files(output, &indexed);
            has_read_index = true;
            if (sp_map_get(&indexed, sp_hash_text(name)) || holds(output, name, hash))
                SP_PUSH(*stale, name);
        }
        SP_VEC_FREE(entries);
    }
    /* One that somebody has since edited is theirs. */
    SP_EACH (line, output->earlier.lines)
        if (!sp_map_get(&output->taken, sp_hash_text(line->name)) &&
            holds(output, line->name, line->content))
            SP_PUSH(*stale, line->name);
    sp_map_free(&indexed);
}

/* Frees the text. */
static bool plan_own_file(SpOutput *output, const char *name, SpBuf *text, SpDiags *diags)
{
    bool is_planned = compare(output, name, text->data, text->size) == SAME ||
                      plan_move(output, name, text->data, text->size, diags);
    sp_buf_free(text);
    return is_planned;
}

static bool extend_file_list(SpOutput *output, SpDiags *diags)
{
    SpBuf text = {0};
    sp_file_list_print(&output->earlier, &text);
    sp_file_list_print(&output->added, &text);
    StagedName staged;
    bool is_written = (stage(output, text.data, text.size, &staged) &&
                       move(output, &staged, SP_FILE_LIST_NAME)) ||
                      fail_to_write(output, SP_FILE_LIST_NAME, diags);
    sp_buf_free(&text);
    return is_written;
}

static bool make_moves(SpOutput *output, SpDiags *diags)
{
    SP_EACH (planned, output->moves)
        if (!move(output, &planned->from, planned->to))
            return fail_to_write(output, planned->to, diags);
    output->moves.count = 0;
    return true;
}

/* The build stands by now. If this fails, the file list merely names too much. */
static void settle_file_list(SpOutput *output)
{
    if (!output->added.lines.count) {
        sp_os_remove(path_of(output, SP_FILE_LIST_NAME));
        return;
    }
    SpBuf text = {0};
    SpDiags ignored = {0};
    sp_file_list_print(&output->added, &text);
    if (plan_own_file(output, SP_FILE_LIST_NAME, &text, &ignored))
        make_moves(output, &ignored);
    sp_diags_free(&ignored);
}

bool sp_output_commit(SpOutput *output, const SpIndex *index, SpDiags *diags)
{
    const SpExporter *exporter = &output->options->exporter;
    if (exporter->add && index->is_complete)
        exporter->add(exporter->context, index, output->options->folder, output, diags);
    if (sp_diags_status(diags) > (index->is_complete ? SP_WARNING : SP_SHADER_ERROR))
        return false;
    bool adds_files = output->moves.count;
    SpBuf text = {0};
    sp_index_print(index, &text);
    if (!plan_own_file(output, SP_INDEX_NAME, &text, diags) ||
        (adds_files && !extend_file_list(output, diags)))
        return false;

    SpStrings stale = {0};
    find_stale_files(output, &stale);
    output->is_committed = make_moves(output, diags);
    if (output->is_committed) {
        SP_EACH (name, stale)
            remove_file(output, *name);
        settle_file_list(output);
    }
    SP_VEC_FREE(stale);
    return output->is_committed;
}

void sp_output_close(SpOutput *output)
{
    if (!output)
        return;
    if (output->staged_count)
        clear_staging(output);
    if (!output->is_committed) {
        SP_EACH (name, output->created)
            remove_file(output, *name);
        if (output->made_folder)
            sp_os_remove_folder(output->options->folder);
    }
    sp_os_close(output->lock);
    sp_map_free(&output->taken);
    SP_VEC_FREE(output->created);
    SP_VEC_FREE(output->moves);
    sp_file_list_free(&output->earlier);
    sp_file_list_free(&output->added);
    sp_buf_free(&output->scratch);
    sp_arena_free(output->arena);
    free(output);
}
