/* Files and paths. A function that returns false leaves the reason in errno. */
#ifndef SHADERPERM_BASE_FILE_H
#define SHADERPERM_BASE_FILE_H

#include "base/buf.h"
#include "base/vec.h"
#include "os/os.h"

/* Replaces `content` with the file's bytes. More than `limit` of them is EFBIG. A pipe or a device
 * could block for ever, so it is ESPIPE unless it is standard input or already among the inputs. */
bool sp_read_file(const char *path, size_t limit, SpBuf *content);
/* The same for a file that a person saved, which joins the inputs: a byte order mark is dropped,
 * and UTF-16 that has one becomes UTF-8. UTF-16 that is damaged or lacks the mark is EILSEQ. */
bool sp_read_text(const char *path, size_t limit, SpBuf *content);
/* The reason for such a failure, in words for the user. The text is static. */
const char *sp_file_error(int error);

/* Appends what is left in an open file or pipe. More than `limit` bytes in all is EFBIG. */
bool sp_read_rest(SpOsFile file, size_t limit, SpBuf *content);

/* Writes a file that must not exist. A failure leaves none. */
bool sp_create_file(const char *path, const void *bytes, size_t size);
/* Writes beside `path` and renames, so that readers see all of it or the old file. Makes missing
 * folders. A file that already holds these bytes is left alone, and keeps its time. */
bool sp_write_file(const char *path, const void *bytes, size_t size);
/* The same for a path that the user named, where a link is written through. */
bool sp_write_output(const char *path, const void *bytes, size_t size);
/* What sp_write_file appends to a name, before a process id, while it writes. */
#define SP_PARTIAL_SUFFIX ".sp-partial-"
/* As mkdir -p. */
bool sp_make_folders(const char *path);
/* Appends the names in a folder, which live in the arena. One that cannot be read has none. */
void sp_list_folder(const char *path, SpArena *arena, SpStrings *names);
/* Removes a folder with all that it holds, as far as it can. Follows no link. */
void sp_remove_tree(const char *path);

/* `path` as seen from `folder`, with backslashes as slashes, and without the "." and "x/.." parts
 * that change nothing. An absolute path ignores the folder. Lives in the arena. */
char *sp_path_join(SpArena *arena, const char *folder, const char *path);
/* The folder of a file: "." if the path names none. Lives in the arena. */
char *sp_path_folder(SpArena *arena, const char *path);
/* The path that leads from `folder` to `path`, both as seen from the working directory. Links in
 * the folders are followed, as far as those exist. Lives in the arena. */
char *sp_path_relative(SpArena *arena, const char *folder, const char *path);
/* The last part of the path, pointing into it. */
const char *sp_path_name(const char *path);

#endif
