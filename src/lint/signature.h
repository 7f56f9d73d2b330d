/* An entry point's inputs or outputs, each with the permutations that have it. */
#ifndef SHADERPERM_LINT_SIGNATURE_H
#define SHADERPERM_LINT_SIGNATURE_H

#include "pp/family.h"

#define SP_UNKNOWN_EXTENT UINT32_MAX

typedef struct {
    const SpToken *name, *semantic;
    SpAtom type;
    uint32_t elements; /* of an array, or SP_UNKNOWN_EXTENT; 1 for no array */
    SpAtom location;   /* the number in [[vk::location]], or 0 */
    SpSet when;
} SpStageValue;

typedef struct {
    SP_VEC(SpStageValue) values;
    SpSet understood; /* elsewhere the entry point is missing, or values may be */
} SpSignature;

/* Fills a zeroed signature for the valid permutations. It points into the family's tokens, and the
 * caller frees `values`. */
void sp_signature_read(SpFamily *family, bool wants_outputs, SpSignature *signature);

#endif
