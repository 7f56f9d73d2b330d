/* One space for the permutations of two versions of a shader. */
#ifndef SHADERPERM_DIFF_JOINT_H
#define SHADERPERM_DIFF_JOINT_H

#include "diff/snapshot.h"

/* A space with the axes and values of both, which live in the arena. NULL if they pass the limits
 * of a space. The caller frees the result. May relabel the one_of axes of `before`. */
SpSpace *sp_joint_space(SpSnapshotShader *before, const SpSnapshotShader *after, SpArena *arena);
/* Where a version that has only the kept axes stands on the space's others: at null, or else at 0,
 * or else at the first value. */
SpSet sp_resting_without(SpSpace *space, const SpAxis *kept, size_t kept_count);

#endif
