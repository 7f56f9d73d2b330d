/* Interned strings: equal text is an equal, small, dense number. */
#ifndef SHADERPERM_BASE_ATOM_H
#define SHADERPERM_BASE_ATOM_H

#include "base/map.h"
#include "base/vec.h"

/* 0 is the empty string. Numbers follow the order of interning, so no output may depend on them. */
typedef uint32_t SpAtom;

typedef struct {
    const char *text; /* ends in NUL; lives as long as the table */
    size_t length;
    SpHash hash; /* of the text alone */
} SpAtomEntry;

typedef struct {
    SP_VEC(SpAtomEntry) entries;
    SpMap by_hash;
    SpArena *arena;
} SpAtoms;

void sp_atoms_init(SpAtoms *atoms);
void sp_atoms_free(SpAtoms *atoms);
/* Copies the text if it is new. */
SpAtom sp_atom_n(SpAtoms *atoms, const char *text, size_t length);
SpAtom sp_atom(SpAtoms *atoms, const char *text);

static inline const char *sp_atom_text(const SpAtoms *atoms, SpAtom atom)
{
    return atoms->entries.items[atom].text;
}

#endif
