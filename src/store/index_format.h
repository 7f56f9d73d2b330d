/* What the writer and the reader of index.json agree on. docs/formats.md describes the file. */
#ifndef SHADERPERM_STORE_INDEX_FORMAT_H
#define SHADERPERM_STORE_INDEX_FORMAT_H

#include "base/buf.h"
#include "base/json.h"
#include "store/index.h"

#define SP_INDEX_FORMAT "shaderperm-index"
enum { SP_INDEX_VERSION = 2, SP_INDEX_MAX_SIZE = 1 << 30 };

/* Of the "shaders" array without white space. One changed digit in a table would otherwise go
 * unnoticed, and give the wrong shader. */
SpHashHex sp_index_checksum(const cJSON *shaders);
/* Appends the file's text. */
void sp_index_print(const SpIndex *index, SpBuf *out);
/* False after a setup error: something else has the index's name, and must not be lost. */
bool sp_index_may_replace(const char *folder, SpDiags *diags);

#endif
