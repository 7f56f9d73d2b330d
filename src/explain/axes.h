/* How much each axis multiplies a shader's distinct sources. */
#ifndef SHADERPERM_EXPLAIN_AXES_H
#define SHADERPERM_EXPLAIN_AXES_H

#include "pp/family.h"

typedef struct {
    const SpAxis *axis;
    /* For each value, the distinct sources that are left if the axis is fixed there; 0 for a value
     * that no selected permutation has. */
    const double *left;
    double factor; /* all the distinct sources, over the mean of those left; 1 is no cost */
} SpAxisCost;

typedef struct {
    double distinct_sources;
    bool is_exact;          /* otherwise every figure is an estimate */
    const SpAxisCost *axes; /* one for each of the shader's, the costliest first */
} SpAxisCosts;

/* Of the selected permutations that preprocess. Up to `most_counted` distinct sources are counted,
 * and more are estimated. The result lives as long as the family. False after a setup error. */
bool sp_axis_costs(SpFamily *family, size_t most_counted, SpAxisCosts *costs, SpDiags *diags);

#endif
