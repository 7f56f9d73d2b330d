/* The files that are named after a hash. */
#ifndef SHADERPERM_STORE_NAMES_H
#define SHADERPERM_STORE_NAMES_H

#include "base/hash.h"
#include "base/vec.h"

enum { SP_HASH_DIGITS = 32 };

/* Reads the hash that starts the text, as sp_hash_hex spells it. */
bool sp_parse_hash(const char *text, SpHash *hash);

#endif
