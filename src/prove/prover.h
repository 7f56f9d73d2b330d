/* The state of answering one question. */
#ifndef SHADERPERM_PROVE_PROVER_H
#define SHADERPERM_PROVE_PROVER_H

#include "prove/example_inputs.h"
#include "prove/machine.h"
#include "prove/prove.h"

/* One channel of an output, in each module, on the paths that do not discard. */
typedef struct {
    Term unoptimised, shipped; /* NO_TERM where none is declared */
    const char *doubt;         /* why it is not known to be defined */
} Channel;

typedef struct {
    const SpCompiled *compiled;
    SpArena *arena;
    SpFacts *facts;
    Terms terms;
    Machine unoptimised, shipped;
    const SpInst *entry; /* in the unoptimised module */
    Channel channels[SP_MAX_SLOTS][4];
    SpMap holders; /* from a term to the first local of the entry point that holds it */
} Prover;

/* What a NAME means. */
typedef struct {
    SpNameState state;
    const char *problem;
    const SpInst *holder;               /* a variable or parameter */
    SpId type;                          /* before any swizzle */
    bool is_local;                      /* or static: its value is that of `holder` on return */
    Term exists_when;                   /* its function has run */
    uint32_t offset;                    /* of a local's lanes in the holder's */
    Pointer pointer;                    /* to anything else */
    uint8_t swizzle[4], swizzle_length; /* of a vector's components, or a texture's channels */
} Name;

/* names.c */
Name sp_resolve_name(Prover *prover, const char *text);
/* Appends its lanes. A local's come from the machine's run. */
void sp_name_terms(const Name *name, Machine *machine, TermList *terms);
bool sp_name_is_texture(const Prover *prover, const Name *name);

/* dependence.c */
void sp_answer_dependence(Prover *prover, const SpQuery *query, const Name *name, SpAnswer *answer);
void sp_answer_read(Prover *prover, const Name *name, SpAnswer *answer);

/* bits.c: whether no value of the term sets a bit of the mask, in a channel of that width. */
SpVerdict sp_judge_zero_bits(Prover *prover, const Channel *channel, SpOutputType type,
                             uint32_t mask, uint32_t width, const char **reason);

/* words.c */
void sp_find_holders(Prover *prover);
void sp_add_holder(Prover *prover, Term term, SpId variable, uint32_t lane);
/* NULL for an element of an array. */
const char *sp_name_lane(Prover *prover, SpId variable, uint32_t lane);
/* The inputs that it is computed from, after the lead. */
const char *sp_describe_sources(Terms *terms, SpArena *arena, Term term, const char *lead);
const char *sp_describe_term(Prover *prover, Term term, bool is_signed);
/* What in the terms stops a search for example inputs, in words; NULL if nothing does. */
const char *sp_describe_obstacle(Prover *prover, const Term *roots, size_t count);

#endif
