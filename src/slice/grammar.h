/* Just enough of HLSL's grammar to tell where a declaration ends, what it declares, and
 * whether it matters even when nothing names it. */
#ifndef SHADERPERM_SLICE_GRAMMAR_H
#define SHADERPERM_SLICE_GRAMMAR_H

#include "pp/token.h"

typedef enum {
    SP_WORD_NONE, /* punctuation or a literal */
    SP_WORD_NAME,
    SP_WORD_QUALIFIER,
    SP_WORD_STATIC,
    SP_WORD_NOT_UNIFORM, /* another qualifier that keeps a global out of the implicit cbuffer */
    SP_WORD_NUMERIC_TYPE,
    SP_WORD_RESOURCE_TYPE,
    SP_WORD_STRUCT,
    SP_WORD_CBUFFER,
    SP_WORD_ENUM,
    SP_WORD_NAMESPACE,
    SP_WORD_TECHNIQUE,
    SP_WORD_PLACEMENT, /* register, packoffset */
    SP_WORD_USING,
    SP_WORD_OPERATOR,
    SP_WORD_ASSERTION,
    SP_WORD_UNSUPPORTED,
    SP_WORD_ASSIGNMENT, /* +=, ++ and their kin */
} SpWordKind;

SpWordKind sp_classify_word(const char *text, SpTokenKind kind);
/* Whether an intrinsic of that name only computes a value from its arguments. */
bool sp_is_pure_intrinsic(const char *name);

/* Zeroed between declarations. It has no padding, so states compare with memcmp. */
typedef struct {
    uint32_t depth;  /* of (, [ and { */
    uint32_t angles; /* of <, in a type */
    /* Each is 1 + a token's index, or 0. */
    uint32_t name;   /* it is declared, unless '::' follows */
    uint32_t callee; /* it is called by an initialiser, if '(' follows */
    uint8_t phase, block, effects;
    bool has_type, has_name, is_not_uniform, after_word, after_scope;
} SpScanState;

enum {
    SP_SCAN_FUNCTION = 1 << 0,  /* what is declared is a function */
    SP_SCAN_STAYS = 1 << 1,     /* the declaration needs no name to stay in its scope */
    SP_SCAN_EFFECT = 1 << 2,    /* an initialiser assigns */
    SP_SCAN_LOCAL = 1 << 3,     /* the token is in a function's parameters or body */
    SP_SCAN_UNIFORM = 1 << 4,   /* it has, or may have, a place in the implicit cbuffer */
    SP_SCAN_ATTRIBUTE = 1 << 5, /* the token is in an attribute before the declaration */
    /* The token opens a struct or a namespace. Its members may be scanned from a zeroed state; this
     * one then goes on at the closing brace. */
    SP_SCAN_OPENS_SCOPE = 1 << 6,
    SP_SCAN_UNRECOGNISED = 1 << 7, /* the token is in something that the grammar lacks */
    SP_SCAN_UNBALANCED = 1 << 8,
};

/* What a step found. */
typedef struct {
    unsigned flags;
    uint32_t declared, called; /* 1 + the index of a name's token, or 0 */
} SpScanned;

/* Moves the state over the token at `index`. */
SpScanned sp_scan_step(SpScanState *state, const SpToken *token, uint32_t index, SpWordKind word);
/* Whether the last declaration is whole; and whether it may still take a token, if only a ';'. */
bool sp_scan_is_between(const SpScanState *state);
bool sp_scan_may_continue(const SpScanState *state);
/* Whether only a bracket or `static` can change the state. */
bool sp_scan_is_in_function(const SpScanState *state);

#endif
