/* The rule that gives each of a stage's values its location. */
#ifndef SHADERPERM_SPIRV_LOCATIONS_H
#define SHADERPERM_SPIRV_LOCATIONS_H

#include "spirv/interface.h"

/* Sets each location, in the list and in the module. The semantics have been checked. */
void sp_place_varyings(SpInterface *interface);

#endif
