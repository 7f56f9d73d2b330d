/* One claim about one output of a lifted shader. */
#ifndef SHADERPERM_PROVE_FAMILY_CLAIMS_H
#define SHADERPERM_PROVE_FAMILY_CLAIMS_H

#include "prove/family/shader.h"

typedef struct {
    const SpFamilyProver *prover;
    LiftedShader *shader;
    const SpFamilyClaim *claim;
    const Machine *machine; /* with marks, if the claim asks what depends on a local */
    FamilyName *names;      /* in step with the claim's */
    SpCells *cells;

    const FamilyOutput *output;
    Term channels[4]; /* in the claim's order; NO_TERM where the output has none */
    size_t channel_count;
    const FamilyMeaning
        *meaning; /* of a plain claim's name, in the permutations at hand; or NULL */
} Doubt;

/* True if the claim holds in the cell, which it may shrink. */
typedef bool CellProof(const Doubt *doubt, CellWalk *walk);

/* expressions.c */

/* Where, within the set, the channels have the very form of the claim's expression. */
SpSet sp_find_equal_to_expression(const Doubt *doubt, SpSet set);

/* division.c */

/* Adds cells for what `proof` leaves of the set; it may be NULL. If they are too many to compile,
 * they are joined into a few of the kind `joined`. */
void sp_divide(const Doubt *doubt, SpSet set, CellProof *proof, SpCellKind joined);

#endif
