/* An HLSL expression of a claim, as terms. The native front end compiles it, so it means what it
 * would in a shader. */
#ifndef SHADERPERM_PROVE_EXPRESSION_H
#define SHADERPERM_PROVE_EXPRESSION_H

#include "hlsl/types.h"
#include "manifest/options.h"
#include "prove/facts.h"
#include "prove/terms.h"

/* What a name or an expression stands for. All of it lives in the arena that it was made with. */
typedef struct {
    SpNameState state;
    const char *problem;  /* unless it was found */
    const HlslType *type; /* numeric, for an expression */
    const char *spelling; /* of a name's type, if that is not numeric: "Surface", "float3[2]" */
    const Term *lanes;
    uint32_t count;
    Term exists_when; /* the functions that its names belong to have run */
} Meaning;

typedef struct {
    Terms *terms;
    const SpCompileOptions *options; /* the shader's */
    const char *prelude; /* the declarations that the expression needs, one token a line */
    void *context;
    /* A local or a static with its members, as "Function:root.member". One that is absent or
     * unclear is looked for in the prelude. */
    Meaning (*find_variable)(void *context, const char *name);
    /* The shader's own term for a read of a uniform or a resource. May be NULL. */
    Term (*adopt_read)(void *context, Term read);
} ExpressionScope;

/* `text` has a space between tokens, and "Function:root" is one token. */
Meaning sp_evaluate_expression(const ExpressionScope *scope, const char *text, SpArena *arena);
/* The same for a scalar, which becomes one boolean lane. */
Meaning sp_evaluate_condition(const ExpressionScope *scope, const char *text, SpArena *arena);

#endif
