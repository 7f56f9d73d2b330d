/* Permutations as lines of text: a shader's name, then NAME=VALUE for each defined axis macro. */
#ifndef SHADERPERM_DRIVER_LISTING_H
#define SHADERPERM_DRIVER_LISTING_H

#include "base/buf.h"
#include "manifest/manifest.h"

typedef struct {
    const SpShader *shader;
    const SpChoice *point;
    SpPlace place;
} SpListed;

typedef SP_VEC(SpListed) SpListing;

/* Appends a name or a value, in a shell's single quotes if it holds a space or such a quote. */
void sp_listing_add_word(SpBuf *out, const char *text);
/* Appends the file's permutations, whose points live in the arena. Borrows `path`. A line that
 * names none is reported and left out. */
void sp_listing_read(const char *path, bool skips_stale, const SpManifest *manifest, SpArena *arena,
                     SpListing *listing, SpDiags *diags);

#endif
