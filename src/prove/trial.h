/* Runs terms on drawn inputs. A texture is a function of its coordinates that is drawn too. */
#ifndef SHADERPERM_PROVE_TRIAL_H
#define SHADERPERM_PROVE_TRIAL_H

#include "prove/example_inputs.h"

/* From best to worst. What is opaque, not finite or out of bounds is unclear. */
typedef enum { OUTCOME_KNOWN, OUTCOME_UNCLEAR, OUTCOME_UNDEFINED } OutcomeKind;

typedef struct {
    Number value;
    OutcomeKind kind;
} Outcome;

typedef struct {
    uint32_t seed;
    bool alters; /* the source gets other values */
    bool rounds; /* floats have their own precision, and not a double's */
} Draw;

/* Only one can be in use at a time, and no other cone can be taken meanwhile. */
typedef struct {
    Terms *terms;
    const Source *source;
    TermList cone;
    uint8_t *roles;    /* in step with the cone */
    Outcome *outcomes; /* for each pixel, in step with the cone */
    uint32_t pixel_count;
    Term *pins; /* in step with the cone: the constant that an input is held to, or NO_TERM */
    SP_VEC(uint32_t) pinned;
    SP_VEC(Number) integers, reals, operands; /* the first two: the constants in the cone */
    Draw draw;
} Trial;

void sp_trial_begin(Trial *trial, Terms *terms, const Term *roots, size_t count,
                    const Source *source);
/* Holds inputs to the constants that one way of meeting the condition compares them with. */
void sp_trial_steer(Trial *trial, Term condition, uint32_t seed);
void sp_trial_run(Trial *trial, Draw draw);
Outcome sp_trial_outcome(const Trial *trial, Term term);
void sp_trial_end(Trial *trial);

#endif
