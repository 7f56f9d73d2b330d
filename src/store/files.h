/* What the parts of the store share about files. */
#ifndef SHADERPERM_STORE_FILES_H
#define SHADERPERM_STORE_FILES_H

#include "store/names.h"

enum { SP_MAX_STORED_SIZE = 1 << 30 };

/* The hash of a regular file's content. False for anything else. */
bool sp_hash_file(const char *path, SpHash *hash);

#endif
