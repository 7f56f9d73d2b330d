/* The C face of temporaries.cpp. */
#ifndef SHADERPERM_TARGETS_TEMPORARIES_H
#define SHADERPERM_TARGETS_TEMPORARIES_H

#include <spirv_cross/spirv_cross_c.h>
#include <stddef.h>
#include <stdint.h>

/* Has each of these results written into a variable, instead of into the expressions that use it.
 */
void sp_force_temporaries(spvc_compiler compiler, const uint32_t *ids, size_t count);

#endif
