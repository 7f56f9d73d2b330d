/* Example inputs, for which a term does something. That a term mentions a name does not show that
 * it depends on it, nor are two terms of different form different values. So every such verdict
 * rests on running the terms on numbers. The numbers are the same in each run of the program. */
#ifndef SHADERPERM_PROVE_EXAMPLE_INPUTS_H
#define SHADERPERM_PROVE_EXAMPLE_INPUTS_H

#include "prove/terms.h"

typedef enum {
    ROLE_NONE,
    ROLE_PERHAPS, /* it may be a part of the source, and cannot be changed to find out */
    ROLE_SOURCE,
} Role;

/* What a term may depend on. */
typedef struct Source {
    Role (*find_role)(const struct Source *source, const Terms *terms, Term term);
    const void *context;
    TermList indices; /* a read belongs only where its first indices have these values */
} Source;

typedef enum { INDEPENDENT, PERHAPS_DEPENDENT, DEPENDENT } Dependence;

/* Each looks only at inputs for which `given` holds. */
/* Whether changing the source alone changes one of the terms. No source stands for all inputs. */
Dependence sp_find_dependence(Terms *terms, const Term *observed, size_t count, Term given,
                              const Source *source);
/* True if the two can differ by more than rounding. */
bool sp_find_difference(Terms *terms, Term a, Term b, Term given);
/* True if they differ widely for most inputs. */
bool sp_find_disagreement(Terms *terms, Term a, Term b, Term given);
bool sp_find_undefined(Terms *terms, Term term, Term given);
/* True if the term can take a value that passes the test. */
bool sp_find_value(Terms *terms, Term term, Term given, bool (*test)(Number value, void *context),
                   void *context);
/* True if the condition can hold. `values` then gets what the shown terms are for such inputs. */
bool sp_find_example(Terms *terms, Term condition, const Term *shown, size_t count, Number *values);

#endif
