/* Proofs for a whole family, on the terms of its lifted shader.
 *
 * Nothing here says that a claim is false. It proves what it can, and cuts the rest into cells:
 * sets of permutations that compute the same, as far as the claim can see. The caller compiles one
 * member of each, and the ordinary prover judges that. */
#ifndef SHADERPERM_PROVE_FAMILY_FAMILY_H
#define SHADERPERM_PROVE_FAMILY_FAMILY_H

#include "prove/facts.h"
#include "slice/typed.h"

typedef enum {
    SP_CELL_ALIKE,   /* what holds for its first member holds for all */
    SP_CELL_DOUBTED, /* unproved, and too varied to divide: its first member is only an example */
    SP_CELL_UNKNOWN, /* no member is worth compiling */
} SpCellKind;

typedef struct {
    SpCellKind kind;
    SpSet when;
    const char *reason; /* why it is unknown, or would be if its example is fine */
} SpCell;
typedef SP_VEC(SpCell) SpCells;

typedef struct {
    SpQuery query;
    bool is_written; /* what SP_CLAIM_WRITTEN wants */
    /* False if the verdict rests on more than the query's channels and name say. */
    bool is_plain;
    const char *const *names; /* every variable that it mentions */
    size_t name_count;
} SpFamilyClaim;

typedef struct {
    SpSet when;
    SpHolding kind;
    const char *text;
} SpFamilyContent;
typedef SP_VEC(SpFamilyContent) SpFamilyContents;

typedef struct SpFamilyProver SpFamilyProver;

/* For the permutations of `within`, which have no fault in the tree. Borrows that, and its strings
 * live in the family's arena. The caller frees the result. */
SpFamilyProver *sp_family_prover_new(SpTypedFamily *typed, SpSet within);
void sp_family_prover_free(SpFamilyProver *prover);

/* Appends the permutations of `set` that cannot be followed. The others below leave those out. */
void sp_family_gaps(SpFamilyProver *prover, SpSet set, SpCells *cells);
/* Where the slot has an output of that type. */
SpSet sp_family_outputs(SpFamilyProver *prover, uint32_t slot, SpOutputType type);
/* Appends cells for all of `set` in which the claim is not proved. */
void sp_family_doubt(SpFamilyProver *prover, const SpFamilyClaim *claim, SpSet set, SpCells *cells);
/* Where the name, with all its members, is a variable. */
SpSet sp_family_name_exists(SpFamilyProver *prover, const char *text);
/* Appends what the channel holds in the parts of `set`. Several may have one text. */
void sp_family_contents(SpFamilyProver *prover, uint32_t slot, unsigned channel, SpSet set,
                        SpFamilyContents *contents);

/* Two versions of one shader, and those of the old one's permutations that the new one has too. */
typedef struct {
    SpFamilyProver *before, *after;
    SpSet old_compared;
} SpVersions;

enum { SP_DISCARD_CHANNEL = 4 }; /* stands for which pixels are kept */

typedef struct {
    uint32_t slots[2]; /* in the old and in the new version */
    unsigned channel;
} SpChannelPlace;

/* Adds to `same`, for each place, the new version's permutations in which both compute it by the
 * same operations. The result of a long loop never counts as the same. */
void sp_family_match(const SpVersions *versions, const SpChannelPlace *places, size_t count,
                     SpSet *same);

#endif
