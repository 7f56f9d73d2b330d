/* Finding the files that are named after a hash. */
#ifndef SHADERPERM_STORE_NAMES_H
#define SHADERPERM_STORE_NAMES_H

#include "base/hash.h"
#include "base/vec.h"

enum { SP_HASH_DIGITS = 32 };

/* Reads the hash that starts the text, as sp_hash_hex spells it. */
bool sp_parse_hash(const char *text, SpHash *hash);
/* Appends the names in a folder, which live in the arena. One that cannot be read has none. */
void sp_list_folder(const char *path, SpArena *arena, SpStrings *names);

#endif
