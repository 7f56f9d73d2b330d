/* A family's live code as one typed tree, with a set of permutations on each part. */
#ifndef SHADERPERM_SLICE_TYPED_H
#define SHADERPERM_SLICE_TYPED_H

#include "hlsl/hlsl.h"
#include "pp/family.h"

typedef struct {
    SpFamily *family;
    SpTokens tokens; /* the live ones, which the tree's positions count */
    HlslProgram *program;
    SpSet broken;    /* has an error */
    SpSet apart;     /* is in another language than the tree, and so unchecked */
    SpSet unchecked; /* has what the checker does not support, or passes its limits */
} SpTypedFamily;

/* Of the permutations in `within`; those with another language than the first stay unchecked.
 * Borrows the family; the caller frees the result. */
SpTypedFamily sp_typed_family(SpFamily *family, SpSet within);
/* The same with all read in the language of the first, and perhaps with the option of that name. */
SpTypedFamily sp_typed_as_one_language(SpFamily *family, SpSet within, bool is_for_lifting);
/* As the first, after taking out of `*within` what has an error or cannot be checked. The former go
 * to the family's faults, and the latter to `gaps`. */
SpTypedFamily sp_typed_sound_family(SpFamily *family, SpSet *within, SpFaults *gaps);
void sp_typed_family_free(SpTypedFamily *typed);

SpPlace sp_typed_place(const SpTypedFamily *typed, uint32_t position);
/* Adds each error at its place in the sources, for the permutations that were checked whole. */
void sp_typed_errors(const SpTypedFamily *typed, SpFaults *faults);
/* Adds a warning for each thing that leaves permutations unchecked. */
void sp_typed_gaps(const SpTypedFamily *typed, SpFaults *faults);
/* Both, for all of `within`, whatever their languages. `gaps` may be NULL. True after an error. */
bool sp_check_types(SpFamily *family, SpSet within, SpFaults *errors, SpFaults *gaps);

#endif
