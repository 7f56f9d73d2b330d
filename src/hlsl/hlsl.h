/* HLSL 2018, 2021 and 202x, from preprocessed tokens to a typed tree. One class is the smallest
 * family, so the same parser and checker serve a compiler's job and a whole family. */
#ifndef SHADERPERM_HLSL_HLSL_H
#define SHADERPERM_HLSL_HLSL_H

#include "hlsl/tree.h"
#include "manifest/options.h"
#include "pp/token.h"

/* docs/language.md states these. */
enum {
    HLSL_MAX_NESTING = 1024,   /* brackets, statements and `else if`s in each other */
    HLSL_MAX_HEIGHT = 2048,    /* operators in one chain */
    HLSL_MAX_TYPE_DEPTH = 128, /* arrays, structs and template arguments in each other */
    HLSL_MAX_INSTANCE_DEPTH = 128,
    HLSL_MAX_COMPONENTS = 1 << 26,
    HLSL_MAX_ERRORS = 1000,
};

enum { HLSL_2018 = 2018, HLSL_2021 = 2021, HLSL_202X = SP_HLSL_202X };

typedef struct {
    uint32_t version;
    bool has_16_bit_types;
    bool row_major;         /* until a pragma says otherwise */
    bool scopes_counters;   /* what a `for` declares ends with its loop, in 2018 too */
    bool has_half_literals; /* 1.0h is a half without 16-bit types too, as in FXC */
    bool keeps_spans;
    /* What varies inside an expression becomes a pick where it can, and like declarations under
     * different #ifs become one. */
    bool is_for_lifting;
    const char *entry; /* borrowed; or NULL */
} HlslOptions;

static inline HlslOptions hlsl_options_from(const SpCompileOptions *options)
{
    return (HlslOptions){.version = options->hlsl_version,
                         .has_16_bit_types = options->has_16_bit_types,
                         .row_major = options->row_major};
}

typedef enum {
    HLSL_FAULT_SYNTAX,
    HLSL_FAULT_NAME,
    HLSL_FAULT_TYPE,
    HLSL_FAULT_UNSUPPORTED, /* it may be valid HLSL */
    HLSL_FAULT_LIMIT,       /* likewise; nothing after it was checked */
    HLSL_FAULT_WARNING,
} HlslFaultKind;

typedef struct {
    HlslFaultKind kind;
    SpSet when;
    /* Shapes do not fit, and no meaning is evident, as it is for float4(x) and for {0}. */
    bool is_miscount;
} HlslFault;

/* An expression as the source has it, before its context converts it. */
typedef struct {
    uint32_t first, last; /* positions */
    const HlslType *type;
    const HlslExpr *expr;
} HlslSpan;

typedef struct {
    HlslVariables globals;   /* in the order of initialising; static locals and members too */
    HlslFunctions functions; /* those with a body */
    uint32_t variable_count, function_count;
    SP_VEC(HlslSpan) spans; /* if the options ask for them */

    /* The place.line of each message and note is a position. After an error the tree is partial. */
    SpDiags messages;
    SP_VEC(HlslFault) faults; /* in step with the messages */
    bool is_lifted;           /* it reads no variable on a path that leaves that undefined */
    SpArena *arena;
    SpAtoms *own_atoms; /* or NULL */
} HlslProgram;

/* Checks the tokens for the permutations in `within`. Adds to the atoms, and borrows their text.
 * The caller frees the result. */
SP_NEVER_NULL HlslProgram *hlsl_check(const SpTokens *tokens, SpAtoms *atoms, SpSpace *space,
                                      SpSet within, HlslOptions options);
/* The same for one class's text, which has one token a line. */
SP_NEVER_NULL HlslProgram *hlsl_check_text(const char *text, HlslOptions options);
/* The same for the text of several, with a set for each line. */
SP_NEVER_NULL HlslProgram *hlsl_check_lines(const char *text, const SpSet *sets, SpSpace *space,
                                            SpSet within, HlslOptions options);
void hlsl_program_free(HlslProgram *program);

#endif
