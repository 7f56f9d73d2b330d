/* The files that exporters added to a build folder, by which a later build knows them as ours. */
#ifndef SHADERPERM_STORE_LEDGER_H
#define SHADERPERM_STORE_LEDGER_H

#include "base/buf.h"
#include "base/map.h"
#include "base/vec.h"

/* Names that start like this are the store's own. */
#define SP_RESERVED_PREFIX ".shaderperm"
#define SP_LEDGER_NAME SP_RESERVED_PREFIX "-files"

typedef struct {
    const char *name;
    SpHash content;
} SpLedgerLine;

/* A zeroed one is empty. A name has two lines while its file is being replaced. */
typedef struct {
    SP_VEC(SpLedgerLine) lines;
    SpMap names;
} SpLedger;

/* Whether the name is a path that stays within the folder, and is none of the store's own. */
bool sp_ledger_allows(const char *name);
/* Borrows the name. */
void sp_ledger_add(SpLedger *ledger, const char *name, SpHash content);
bool sp_ledger_has(const SpLedger *ledger, const char *name);
/* Adds the lines of a file that are sound. Their names live in the arena. */
void sp_ledger_read(SpLedger *ledger, const char *path, SpArena *arena);
/* Appends the lines, after a heading if `out` is empty. */
void sp_ledger_print(const SpLedger *ledger, SpBuf *out);
void sp_ledger_free(SpLedger *ledger);

#endif
