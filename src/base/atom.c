#include "base/atom.h"

#include <string.h>

void sp_atoms_init(SpAtoms *atoms)
{
    *atoms = (SpAtoms){.arena = sp_arena_new()};
    sp_atom(atoms, "");
}

void sp_atoms_free(SpAtoms *atoms)
{
    SP_VEC_FREE(atoms->entries);
    sp_map_free(&atoms->by_hash);
    sp_arena_free(atoms->arena);
}

SpAtom sp_atom_n(SpAtoms *atoms, const char *text, size_t length)
{
    SpHash hash = sp_hash(text, length);
    uint64_t known = sp_map_get(&atoms->by_hash, hash);
    if (known)
        return (SpAtom)(known - 1);
    SP_PUSH(atoms->entries, (SpAtomEntry){sp_arena_copy(atoms->arena, text, length), length, hash});
    sp_map_put(&atoms->by_hash, hash, atoms->entries.count);
    return (SpAtom)(atoms->entries.count - 1);
}

SpAtom sp_atom(SpAtoms *atoms, const char *text)
{
    return sp_atom_n(atoms, text, strlen(text));
}
