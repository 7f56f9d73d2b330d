/* The user's files that this process works from, so that none is overwritten and no save is missed.
 * There is one list, as there is one file system. sp_read_text adds to it. */
#ifndef SHADERPERM_BASE_INPUTS_H
#define SHADERPERM_BASE_INPUTS_H

#include "base/hash.h"
#include "os/os.h"

/* Changes when the file is written, replaced, made or removed. */
SpHash sp_file_stamp(const char *path);

/* To be called before the file is read. Only the first call for a path counts. Copies the path. */
void sp_inputs_add(const char *path);
/* The path of the input that is this file, under whatever name; or NULL. */
const char *sp_inputs_find(SpOsStatus file);
/* Whether this path was added, and its file has changed since. */
bool sp_input_has_changed(const char *path);
void sp_inputs_forget(void);

#endif
