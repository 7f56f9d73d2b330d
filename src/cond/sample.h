/* What a sample of permutations says about the others. */
#ifndef SHADERPERM_COND_SAMPLE_H
#define SHADERPERM_COND_SAMPLE_H

#include "cond/space.h"

/* `*care` is the sample, and `*seen` a part of it. Both are made to depend on as few axes as tell
 * that part from the rest. Within the sample they stay as they were. */
void sp_sample_widen(SpSpace *space, SpSet *seen, SpSet *care);

#endif
