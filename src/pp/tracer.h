/* Finds the macros behind a token that an error is about. */
#ifndef SHADERPERM_PP_TRACER_H
#define SHADERPERM_PP_TRACER_H

#include "pp/family.h"

/* Starts with `family` set, and the rest zeroed. */
typedef struct {
    const SpFamily *family;
    SpFamily *traced; /* the permutation that was last asked about */
    SpChoice point[SP_MAX_AXES];
} SpTracer;

/* `diag`, of `diags`, is about `token` in one permutation. Sets its spelling, and if the token
 * came from macros, adds notes that name them. */
void sp_trace_token(SpTracer *tracer, const SpChoice *point, const char *token, SpDiags *diags,
                    SpDiag *diag);
void sp_tracer_free(SpTracer *tracer);

#endif
