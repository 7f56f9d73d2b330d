#include "golden/journal.h"

#include "base/file.h"
#include "golden/format.h"

#include <string.h>

#define JOURNAL_NAME SP_RESERVED_PREFIX "-update"

static bool is_golden_name(const char *name)
{
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++)
        if (sp_is_golden_path(name, target))
            return true;
    return false;
}

static bool is_partial_of_ours(const char *name, SpArena *arena)
{
    const char *suffix = strstr(name, SP_PARTIAL_SUFFIX);
    const char *process = suffix ? suffix + strlen(SP_PARTIAL_SUFFIX) : "";
    if (!*process || process[strspn(process, "0123456789")])
        return false;
    const char *whole = sp_arena_copy(arena, name, (size_t)(suffix - name));
    return is_golden_name(whole) || strcmp(whole, SP_GOLDEN_INDEX) == 0 ||
           strcmp(whole, JOURNAL_NAME) == 0;
}

/* `within` is "" for the folder itself, and "SHADER/" for those in it. */
static void remove_partial_files(const SpJournal *journal, const char *within)
{
    SpArena *arena = journal->arena;
    const char *folder = sp_arena_printf(arena, "%s/%s", journal->folder, within);
    SpStrings entries = {0};
    sp_list_folder(folder, arena, &entries);
    SP_EACH (entry, entries) {
        const char *name = sp_arena_printf(arena, "%s%s", within, *entry);
        if (is_partial_of_ours(name, arena)) {
            sp_os_remove(sp_path_join(arena, journal->folder, name));
            if (*within)
                sp_os_remove_folder(folder); /* only if that left it empty */
        } else if (!*within) {
            remove_partial_files(journal, sp_arena_printf(arena, "%s/", name));
        }
    }
    SP_VEC_FREE(entries);
}

static void list_completed_files(const SpJournal *journal, SpStrings *paths)
{
    SpBuf text = {0};
    SP_EACH (line, journal->files.lines) {
        const char *path = sp_path_join(journal->arena, journal->folder, line->name);
        if (is_golden_name(line->name) && sp_golden_read_file(path, &text) &&
            sp_hash_equal(line->content, sp_hash_text(sp_buf_text(&text))))
            SP_PUSH(*paths, path);
    }
    sp_buf_free(&text);
}

SpJournal sp_journal_open(const char *folder, SpArena *arena, SpStrings *left_over)
{
    SpJournal journal = {folder, sp_path_join(arena, folder, JOURNAL_NAME), .arena = arena};
    /* If this fails, so does the first write, which reports it. */
    journal.lock = sp_make_folders(folder) ? sp_os_open(folder, SP_OS_LOCK_FOLDER) : SP_OS_NO_FILE;
    sp_os_lock(journal.lock, true);
    remove_partial_files(&journal, "");
    sp_file_list_read(&journal.files, journal.path, arena);
    list_completed_files(&journal, left_over);
    return journal;
}

void sp_journal_add(SpJournal *journal, const char *name, const char *text)
{
    sp_file_list_add(&journal->files, name, sp_hash_text(text));
}

bool sp_journal_save(const SpJournal *journal)
{
    SpBuf text = {0};
    sp_file_list_print(&journal->files, &text);
    bool is_saved =
        !journal->files.lines.count || sp_write_file(journal->path, text.data, text.size);
    sp_buf_free(&text);
    return is_saved;
}

void sp_journal_close(SpJournal *journal, bool is_index_written)
{
    if (is_index_written)
        sp_os_remove(journal->path);
    sp_os_close(journal->lock);
    sp_file_list_free(&journal->files);
}
