/* The folders behind Unity's "Packages/NAME/..." and "Assets/..." includes. */
#ifndef SHADERPERM_IMPORT_UNITY_PACKAGES_H
#define SHADERPERM_IMPORT_UNITY_PACKAGES_H

#include "import/draft.h"

typedef SP_VEC(SpMount) SpMounts;

/* Appends the mounts that were given, then those found around the imported file. */
void sp_unity_find_mounts(SpDraft *draft, SpMounts *mounts);

#endif
