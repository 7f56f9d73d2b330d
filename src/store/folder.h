/* The shaders in a build folder, each named after its content: spirv/HASH.spv and so on. */
#ifndef SHADERPERM_STORE_FOLDER_H
#define SHADERPERM_STORE_FOLDER_H

#include "base/buf.h"
#include "base/diag.h"
#include "base/map.h"
#include "store/index.h"

typedef struct {
    char text[64];
} SpStoredName;

/* The kind's subfolder, which is also its key in the index. The text is static. */
const char *sp_stored_kind_name(SpStoredKind kind);
/* The path within the folder. */
SpStoredName sp_stored_name(SpStoredKind kind, SpHash content);
/* The reverse. False for any other name. */
bool sp_stored_hash(SpStoredKind kind, const char *name, SpHash *content);

/* Replaces `content`, and returns the file's path, in the arena. NULL after a setup error: the file
 * is missing, or no longer holds what its name says. */
const char *sp_folder_get(const char *folder, SpStoredKind kind, SpHash hash, SpBuf *content,
                          SpArena *arena, SpDiags *diags);

#endif
