/* A family cut into classes: the permutations whose live tokens are the same. */
#ifndef SHADERPERM_SLICE_SLICE_H
#define SHADERPERM_SLICE_SLICE_H

#include "pp/family.h"

typedef struct {
    SpSet when;
    SpHash
        hash; /* of the live tokens' spelling alone: the same in every run and on every machine */
    size_t token_count;
    bool is_stand_in; /* only its first member has that text, and stands for the others */
    const struct SpMerged *merged; /* NULL unless it has several texts; see slice/merged.h */
} SpClass;

typedef enum { SP_CUT_ALWAYS, SP_CUT_IF_FEW, SP_CUT_NEVER } SpCutting;

typedef struct {
    bool no_strip;      /* keep dead declarations */
    size_t max_classes; /* at least 1 */
    SpCutting cutting;  /* SP_CUT_IF_FEW leaves a slice uncut where that would be an error */
    bool checks_types;  /* for all classes at once, so that those with an error need no compiling */
    bool specialises;   /* for the driver: honour "specialize", and so give merged classes */
} SpSliceOptions;

typedef struct {
    SpFamily *family;
    /* Disjoint, and in the order of their first members. They cover the selected permutations,
     * less those that an error in family->faults hits. */
    SP_VEC(SpClass) classes;
    size_t token_count, dead_token_count; /* of the family: in all, and live in no permutation */
    bool is_uncut;                        /* it lists no classes */
    const uint32_t *constant_ids;         /* by axis; NULL unless the slice is specialised */

    struct SpLiveText *text; /* private to slice */
    bool borrows_text;
} SpSlice;

/* Adds to family->faults (a missing entry point). NULL after a setup error: more than max_classes,
 * with the axes responsible. Borrows the family; the caller frees the result first. */
SpSlice *sp_slice_new(SpFamily *family, const SpSliceOptions *options, SpDiags *diags);
void sp_slice_free(SpSlice *slice);
/* Another slice of the same text, as yet without classes. The caller frees it first. */
SP_NEVER_NULL SpSlice *sp_slice_borrow(const SpSlice *slice);
/* Adds a class for which its first member stands in. It may overlap others. */
void sp_slice_add_stand_in(SpSlice *slice, SpSet when);
/* Puts the classes in the order of their first members. */
void sp_slice_sort(SpSlice *slice);
/* The same class, of its first member alone. */
SpClass sp_class_stand_in(const SpSlice *slice, const SpClass *class_);

/* Appends the class's text with one token on each line. A line number in a compiler's message is
 * then a token's position, which no comment or moved line changes. */
void sp_class_text(const SpSlice *slice, const SpClass *class_, SpBuf *out);
/* Appends the tokens of one member of the class; position N is the Nth of them. Those of
 * a merged class come with the sets in which they are live. */
void sp_class_tokens(const SpSlice *slice, const SpClass *class_, SpTokens *out);

typedef struct {
    SpPlace place;
    SpSet when;
} SpOrigin;
typedef SP_VEC(SpOrigin) SpOrigins;

/* Appends where the token at `position` (from 1) stands in the sources. Members of a class can get
 * equal text from different lines, so there may be several places, which partition the class.
 * A merged class has one, with the members that have the token, of which none may be selected.
 * Position 0 means the entry point's name; one past the end means the last token. */
void sp_class_origins(const SpSlice *slice, const SpClass *class_, size_t position, SpOrigins *out);

#endif
