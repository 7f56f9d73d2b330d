/* What the parts of the family's prover share. */
#ifndef SHADERPERM_PROVE_FAMILY_SHADER_H
#define SHADERPERM_PROVE_FAMILY_SHADER_H

#include "front/native/trace.h"
#include "lift/lift.h"
#include "prove/family/family.h"
#include "prove/prover.h"

typedef struct {
    SpId id;
    uint32_t slot, channel_count;
    SpOutputType type;
    SpSet when;
} FamilyOutput;

/* Where a condition can hold, and where it can fail, for some inputs. */
typedef struct {
    SpSet holds, fails;
} Possible;

/* One entry point, lifted and run. Where #if gives the entry point several heads, each has one. */
typedef struct {
    SpSpace *space;
    SpArena *arena;
    SpSet when; /* the permutations that it is right for */
    const HlslProgram *source;
    const SpLifted *lifted;
    SpTrace trace;
    Terms terms;
    Machine machine;
    SP_VEC(FamilyOutput) outputs;
    SP_VEC(Possible) possible; /* by term, as far as it was asked */
} LiftedShader;

struct SpFamilyProver {
    SpTypedFamily *typed;
    SpSpace *space;
    SP_VEC(LiftedShader *) shaders;
    SpCells gaps;
    size_t most_cells; /* that are worth compiling for one claim */
};

/* shaders.c */

/* Runs the module once more, into the same terms. The caller frees the machine. */
void sp_run_lifted(LiftedShader *shader, const bool *marked, Machine *machine);
/* Starts the terms afresh if earlier questions have filled them. */
void sp_make_room(LiftedShader *shader);
/* NO_TERM if the output lacks that channel. */
Term sp_family_channel(const Machine *machine, const FamilyOutput *output, unsigned channel);

/* sets.c. Each looks at every node once, however many terms the choices in it make. */

/* Whether the term is one of the tests of a set. */
bool sp_is_test(const LiftedShader *shader, Term term, SpSet *set);
Possible sp_find_possible(LiftedShader *shader, Term condition);
SpSet sp_find_undefined_set(LiftedShader *shader, const Machine *machine, Term term);
/* Where a part of the source is among what the term is computed from. */
SpSet sp_may_mention(LiftedShader *shader, Term term, const Source *source);
/* Where the two have the same form. */
SpSet sp_surely_equal(LiftedShader *shader, Term a, Term b);

typedef struct {
    Term term;
    SpSet when;
} Alternative;
typedef SP_VEC(Alternative) Alternatives;
/* Appends what is left of the term in the parts of the set, after its outermost tests. */
void sp_list_alternatives(LiftedShader *shader, Term term, SpSet set, Alternatives *out);

/* cells.c */

/* Goes through a set cell by cell. A cell starts as all that is left, and shrinks whenever a test
 * is met on which its members disagree. */
typedef struct {
    LiftedShader *shader;
    SpSet when;
    SP_VEC(SpSet) untried;
    Prover prover; /* its terms are those of the cells, without tests */
    SpCompiled compiled;
    SpMap copies;
    size_t work;
    unsigned depth;
    bool is_frozen;  /* the cell may not shrink */
    bool has_failed; /* it had to, or is too large: the terms made since mean nothing */
} CellWalk;

void sp_begin_cells(CellWalk *walk, LiftedShader *shader, SpSet set);
bool sp_next_cell(CellWalk *walk);
/* Ends the walk. Gives the permutations that it has not come to. */
SpSet sp_end_cells(CellWalk *walk);
bool sp_cell_is_in(CellWalk *walk, SpSet set);
/* The term as the cell's members have it. Takes NO_TERM. */
Term sp_cell_term(CellWalk *walk, Term term);

/* names.c */

/* One thing that a name stands for. */
typedef struct {
    SpSet when;
    const SpTracedVariable *holder; /* NULL for a uniform or a resource */
    bool is_input;                  /* a uniform, a resource, or what the entry point is given */
    const HlslType *type;           /* before any swizzle; NULL if it lacks the member */
    uint32_t offset;                /* of its lanes in the holder's */
    uint8_t swizzle[4], swizzle_length;
    const char *label; /* of an input's reads, without the swizzle; NULL if it has an index */
} FamilyMeaning;

typedef struct {
    const char *root;
    SP_VEC(FamilyMeaning) meanings;
    SpSet known, ambiguous; /* it has a meaning; it may have several */
} FamilyName;

/* Lives in the shader's arena. */
FamilyName sp_find_family_name(LiftedShader *shader, const char *text);
/* Whether its function has returned. */
Term sp_meaning_exists(const Machine *machine, const FamilyMeaning *meaning);
/* Appends the lanes of a holder as that run left them. False if they are not known. */
bool sp_meaning_lanes(const Machine *machine, const FamilyMeaning *meaning, TermList *lanes);

/* sources.c */

typedef struct {
    Source source;
    const char *label;
    unsigned channels; /* of a vector or a texture, if only some are meant */
    bool is_texture, is_whole_root;
    SpMap terms;
} FamilySource;

void sp_input_source(FamilySource *source, const FamilyName *name, const FamilyMeaning *meaning);
/* The assignments that the lanes' values can come from; with `is_wide`, the values too. */
void sp_local_source(FamilySource *source, const Terms *terms, const TermList *lanes, bool is_wide);
void sp_family_source_free(FamilySource *source);

#endif
