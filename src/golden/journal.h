/* What an update writes before its index does, so that the next can finish one that was cut short.
 */
#ifndef SHADERPERM_GOLDEN_JOURNAL_H
#define SHADERPERM_GOLDEN_JOURNAL_H

#include "os/os.h"
#include "store/file_list.h"

typedef struct {
    const char *folder, *path;
    SpArena *arena;
    SpOsFile lock;
    SpFileList files;
} SpJournal;

/* Waits for any other update of the folder. Removes what a killed one left half written, and
 * appends the paths of the files that it completed and nobody has edited since. Borrows the folder
 * and the arena, where the paths live. */
SpJournal sp_journal_open(const char *folder, SpArena *arena, SpStrings *left_over);
/* Announces a file, by its name within the folder, which is borrowed. */
void sp_journal_add(SpJournal *journal, const char *name, const char *text);
/* To be called before the first of them is written. False leaves the reason in errno. */
bool sp_journal_save(const SpJournal *journal);
/* The journal's file goes once the index accounts for everything. */
void sp_journal_close(SpJournal *journal, bool is_index_written);

#endif
