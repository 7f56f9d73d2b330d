/* The files that exporters added to a build folder, by which a later build knows them as ours. */
#ifndef SHADERPERM_STORE_FILE_LIST_H
#define SHADERPERM_STORE_FILE_LIST_H

#include "base/buf.h"
#include "base/map.h"
#include "base/vec.h"

/* Names that start like this are the store's own. */
#define SP_RESERVED_PREFIX ".shaderperm"
#define SP_FILE_LIST_NAME SP_RESERVED_PREFIX "-files"

typedef struct {
    const char *name;
    SpHash content;
} SpFileListLine;

/* A zeroed one is empty. A name has two lines while its file is being replaced. */
typedef struct {
    SP_VEC(SpFileListLine) lines;
    SpMap names;
} SpFileList;

/* Whether the name is a path that stays within the folder, and is none of the store's own. */
bool sp_file_list_allows(const char *name);
/* Borrows the name. */
void sp_file_list_add(SpFileList *list, const char *name, SpHash content);
bool sp_file_list_has(const SpFileList *list, const char *name);
/* Adds the lines of a file that are sound. Their names live in the arena. */
void sp_file_list_read(SpFileList *list, const char *path, SpArena *arena);
/* Appends the lines, after a heading if `out` is empty. */
void sp_file_list_print(const SpFileList *list, SpBuf *out);
void sp_file_list_free(SpFileList *list);

#endif
