/* The state of answering one question. */
#ifndef SHADERPERM_PROVE_PROVER_H
#define SHADERPERM_PROVE_PROVER_H

#include "hlsl/hlsl.h"
#include "prove/example_inputs.h"
#include "prove/expression.h"
#include "prove/machine.h"
#include "prove/prove.h"
#include "prove/solver.h"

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
    SpMap holders;        /* from a term to the first local of the entry point that holds it */
    const SpQuery *query; /* the one being answered */
    /* While that has a `given`, it is part of each machine's `survives`, and this knows it. */
    Solver *narrowing;
    HlslProgram *tree; /* of the text, once it was needed */
    TermList exported;
} Prover;

/* What a NAME means. */
typedef struct {
    SpNameState state;
    const char *problem;
    const SpInst *holder;               /* a variable or parameter */
    SpId type;                          /* before any swizzle */
    bool is_local;                      /* or static: its value is that of `holder` on return */
    bool is_input;                      /* a local that means what was passed to the entry point */
    Term exists_when;                   /* its function has run */
    uint32_t offset;                    /* of a local's lanes in the holder's */
    Pointer pointer;                    /* to anything else */
    uint8_t swizzle[4], swizzle_length; /* of a vector's components, or a texture's channels */
} Name;

/* names.c */
Name sp_resolve_name(Prover *prover, const char *text);
/* Only as a local or a static. */
Name sp_resolve_variable(Prover *prover, const char *text);
/* The part of a uniform or a resource that a read's label and indices stand for. */
Name sp_resolve_read(Prover *prover, const Node *read);
/* Appends its lanes. A local's come from the machine's run. */
void sp_name_terms(const Name *name, Machine *machine, TermList *terms);
bool sp_name_is_texture(const Prover *prover, const Name *name);

/* meanings.c. Locals have the values of that machine's run. */
Meaning sp_name_meaning(Prover *prover, Machine *machine, const Name *name, const char *text);
Meaning sp_expression_meaning(Prover *prover, Machine *machine, const char *text);
/* Of the query's `given`. Its one lane holds where the pixel is not discarded, and meets that. */
Meaning sp_given_meaning(Prover *prover, Machine *machine);

/* source_facts.c: what only the typed tree shows. */
bool sp_is_entry_input(Prover *prover, const char *name);
/* For a name that the module lacks: whether that shows that nothing reads it. */
bool sp_is_unused_input(Prover *prover, const char *name);
/* Whether an assignment to a variable of that name may be used as a value, as in `a = b = c`. */
bool sp_may_pass_on_assignment(Prover *prover, const char *name);

/* channels.c */
/* Fills the slot's facts and channels, for the paths that survive. */
void sp_find_slot(Prover *prover, uint32_t slot);
/* False only if it is defined on all the paths that survive. */
bool sp_may_be_undefined(Prover *prover, const Machine *machine, Term term);

/* equals.c */
void sp_answer_equals(Prover *prover, const SpQuery *query, const Meaning *value, SpAnswer *answer);

/* dependence.c */
/* Whether the node reads what the label names, or a part of it. */
bool sp_is_read_of(const Node *node, const char *label);
void sp_answer_dependence(Prover *prover, const SpQuery *query, const Name *name, SpAnswer *answer);
void sp_answer_read(Prover *prover, const Name *name, SpAnswer *answer);

/* bits.c: for one of the query's channels, which is defined. */
SpVerdict sp_judge_bits(Prover *prover, const SpQuery *query, size_t index, const Channel *channel,
                        SpOutputType type, const char **reason);

/* words.c */
void sp_find_holders(Prover *prover);
void sp_add_holder(Prover *prover, Term term, SpId variable, uint32_t lane);
/* NULL for an element of an array. */
const char *sp_name_lane(Prover *prover, SpId variable, uint32_t lane);
/* The inputs that it is computed from, after the lead. */
/* The uniforms, textures and inputs that it is made from, with a space after each. */
const char *sp_list_inputs(Terms *terms, SpArena *arena, Term term);
const char *sp_describe_sources(Terms *terms, SpArena *arena, Term term, const char *lead);
const char *sp_describe_term(Prover *prover, Term term, bool is_signed);
/* What in the terms stops a search for example inputs, in words; NULL if nothing does. */
const char *sp_describe_obstacle(Prover *prover, const Term *roots, size_t count);

#endif
