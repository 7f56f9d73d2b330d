/* Stages are compiled apart, and most locations follow from the semantic alone. For the few that do
 * not, this compares the stages of a build that Direct3D could link. */
#ifndef SHADERPERM_DRIVER_LINKS_H
#define SHADERPERM_DRIVER_LINKS_H

#include "base/buf.h"
#include "base/map.h"
#include "manifest/manifest.h"

/* The inputs or the outputs of a module. */
typedef struct SpLinkEnd SpLinkEnd;

/* A zeroed one is empty. Borrows the shaders. */
typedef struct {
    SP_VEC(const SpLinkEnd *) writers, readers;
    SpMap seen;
    SpArena *arena;
} SpLinks;

void sp_links_add(SpLinks *links, const SpShader *shader, const SpBuf *reflection);
/* Reports each shader that would look for a value in the wrong place, and frees the links. */
void sp_links_finish(SpLinks *links, SpDiags *diags);

#endif
