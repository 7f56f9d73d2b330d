/* A plain and portable file name for each permutation: Water.QUALITY-2.FOG_EXP */
#ifndef SHADERPERM_EXPORT_NAMED_H
#define SHADERPERM_EXPORT_NAMED_H

#include "pp/family.h"
#include "store/index.h"

#define SP_MAX_NAMED_PERMUTATIONS 100000

/* False after a setup error: the permutations are over the limit, or the name of one is unfit for
 * some file system, or two would share a name there. The first needs nothing compiled; the second
 * sees all the shaders together. */
bool sp_named_check_family(SpFamily *family, SpDiags *diags);
bool sp_named_check_index(const SpIndex *index, SpDiags *diags);

/* Valid during the visit. */
typedef struct {
    const SpIndexShader *shader;
    const SpModuleFiles *module;
    const char *name;    /* without an extension */
    const char *listing; /* as `list` prints it */
} SpNamed;

/* Visits each permutation that has a module, until a visit returns false. Check them first. */
bool sp_named_visit(const SpIndex *index, bool (*visit)(void *context, const SpNamed *named),
                    void *context);

#endif
