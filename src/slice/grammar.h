/* Just enough of HLSL's grammar to tell where a top-level declaration ends, what it declares, and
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
    SP_WORD_UNSUPPORTED,
    SP_WORD_ASSIGNMENT, /* +=, ++ and their kin */
} SpWordKind;

SpWordKind sp_classify_word(const char *text, SpTokenKind kind);

/* Zeroed between declarations. It has no padding, so states compare with memcmp. */
typedef struct {
    uint32_t depth;  /* of (, [ and { */
    uint32_t angles; /* of <, in a type */
    uint8_t phase, block, effects;
    bool has_type, has_name, is_not_uniform, after_word, after_callee;
} SpScanState;

/* What a step found. */
enum {
    SP_SCAN_DECLARES = 1,     /* the token is a declared name */
    SP_SCAN_KEEP = 2,         /* the declaration must stay */
    SP_SCAN_UNIFORM = 4,      /* it has, or may have, a place in the implicit cbuffer */
    SP_SCAN_UNRECOGNISED = 8, /* the token is in something that the grammar lacks */
    SP_SCAN_UNBALANCED = 16,
};

/* Moves the state over one token, and returns SP_SCAN_ flags. */
unsigned sp_scan_step(SpScanState *state, const SpToken *token, SpWordKind word);
/* Whether the last declaration is whole; and whether it may still take a token, if only a ';'. */
bool sp_scan_is_between(const SpScanState *state);
bool sp_scan_may_continue(const SpScanState *state);

#endif
