/* The part of a manifest that a command works on, opened one family at a time. */
#ifndef SHADERPERM_DRIVER_SELECTION_H
#define SHADERPERM_DRIVER_SELECTION_H

#include "pp/family.h"

/* Each field narrows what those before it leave. A zeroed one selects everything. */
typedef struct {
    const char *const *shaders; /* names or patterns; none means all */
    size_t shader_count;
    unsigned targets; /* keeps the shaders that are meant for one of these; 0 keeps all */
    /* With this, 0 keeps each for its own targets, and sp_direct3d_twin follows it for DXIL. */
    bool is_for_build;
    const char *only; /* a condition, or NULL */
    /* Picks one permutation of each shader that has all these macros among its axes. */
    const SpDefine *defines;
    size_t define_count;
    const char *used_path; /* a file as driver/listing.h reads it, or NULL */
    bool skips_stale;      /* its lines that the manifest no longer has are warnings */
    uint64_t sample;       /* at most this many permutations of each shader; 0 for all */

    bool record_events; /* as in SpFamilyOptions */
} SpSelection;

static inline bool sp_is_pattern(const char *name)
{
    return strpbrk(name, "*?[");
}

/* Whether its list of names keeps that shader. */
bool sp_selection_names(const SpSelection *selection, const char *shader);

typedef struct SpFamilies SpFamilies;

/* Borrows both. NULL after a setup error. The caller frees the result, after its families. */
SpFamilies *sp_families_open(const SpManifest *manifest, const SpSelection *selection,
                             SpDiags *diags);
void sp_families_free(SpFamilies *families);

/* The next family in the manifest's order, with `selected` narrowed; the caller frees it. One with
 * nothing selected is passed over, and it is a setup error if all are. NULL at the end, and after a
 * setup error. */
SpFamily *sp_families_next(SpFamilies *families, SpDiags *diags);
/* No fewer than the permutations that the families still to come will select. */
double sp_families_bound(const SpFamilies *families);
/* The files that the families are read from. They live as long as `families`. */
SpSources *sp_families_sources(const SpFamilies *families);

/* Adds a note for each `require` of the shader, to say why a permutation may not be valid. */
void sp_note_requirements(const SpShader *shader, SpDiags *diags, SpDiag *diag);

#endif
