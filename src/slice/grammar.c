#include "slice/grammar.h"

#include "pp/hlsl.h"

#include <string.h>

typedef enum {
    BETWEEN,
    AFTER_BLOCK, /* between declarations too, but a ';' here belongs to the last one */
    HEAD,        /* attributes, qualifiers and the type, up to a name */
    NAMED,
    PLACED, /* after the ':' of a variable */
    VALUE,
    FUNCTION, /* from the parameters on */
    BLOCK_NAME,
    BLOCK_HEAD,
    BLOCK_BODY,
    UNKNOWN,
} Phase;

typedef enum { NO_STATIC, BEFORE_VALUE, IN_VALUE } Effects;

SpWordKind sp_classify_word(const char *text, SpTokenKind kind)
{
    static const struct {
        SpWordKind word;
        const char *spellings;
    } table[] = {
        {SP_WORD_QUALIFIER,
         " const uniform extern inline precise volatile shared export row_major column_major "
         "unsigned snorm "
         "unorm globallycoherent nointerpolation linear centroid noperspective template "},
        {SP_WORD_STATIC, " static "},
        {SP_WORD_NOT_UNIFORM, " groupshared typedef "},
        {SP_WORD_STRUCT, " struct class interface "},
        {SP_WORD_CBUFFER, " cbuffer tbuffer "},
        {SP_WORD_ENUM, " enum "},
        {SP_WORD_NAMESPACE, " namespace "},
        {SP_WORD_TECHNIQUE, " technique technique10 technique11 "},
        {SP_WORD_PLACEMENT, " register packoffset "},
        {SP_WORD_UNSUPPORTED, " operator using layout "},
        {SP_WORD_ASSIGNMENT, " ++ -- += -= *= /= %= &= |= ^= <<= >>= "},
    };
    if (kind != SP_TOKEN_NAME && kind != SP_TOKEN_PUNCTUATOR)
        return SP_WORD_NONE;
    size_t length = strlen(text);
    for (size_t i = 0; i < SP_COUNT_OF(table); i++) {
        for (const char *at = table[i].spellings; (at = strstr(at, text)); at++) {
            if (at[-1] == ' ' && at[length] == ' ')
                return table[i].word;
        }
    }
    if (kind == SP_TOKEN_PUNCTUATOR)
        return SP_WORD_NONE;
    return sp_hlsl_is_numeric_type(text)    ? SP_WORD_NUMERIC_TYPE
           : sp_hlsl_is_resource_type(text) ? SP_WORD_RESOURCE_TYPE
                                            : SP_WORD_NAME;
}

bool sp_scan_is_between(const SpScanState *state)
{
    return state->phase < HEAD;
}

bool sp_scan_may_continue(const SpScanState *state)
{
    return state->phase != BETWEEN;
}

static bool is_qualifier(SpWordKind word)
{
    return word >= SP_WORD_QUALIFIER && word <= SP_WORD_NOT_UNIFORM;
}

/* A global's initialiser runs before the entry point, and so does that of a static in a function
 * that nobody calls. True if this token may give one a side effect. */
static bool has_effect(SpScanState *state, const SpToken *token, SpWordKind word)
{
    bool after_callee = state->after_callee;
    state->after_callee = false;
    if (state->effects == IN_VALUE) {
        state->after_callee = (token->kind == SP_TOKEN_NAME && word != SP_WORD_NUMERIC_TYPE) ||
                              token->text == SP_ATOM_GREATER || token->text == SP_ATOM_SHIFT_RIGHT;
        if (token->text == SP_ATOM_SEMICOLON)
            state->effects = NO_STATIC;
        return word == SP_WORD_ASSIGNMENT || token->text == SP_ATOM_ASSIGN ||
               (token->text == SP_ATOM_OPEN_PAREN && after_callee);
    }
    if (state->effects == BEFORE_VALUE) {
        if (token->text == SP_ATOM_ASSIGN)
            state->effects = IN_VALUE;
        else if (token->text == SP_ATOM_SEMICOLON || token->text == SP_ATOM_OPEN_BRACE)
            state->effects = NO_STATIC;
        return word == SP_WORD_STRUCT; /* its braces would hide the initialiser */
    }
    if (word == SP_WORD_STATIC && state->depth)
        state->effects = BEFORE_VALUE;
    return false;
}

static unsigned give_up(SpScanState *state, const SpToken *token)
{
    *state = (SpScanState){.depth = state->depth, .phase = UNKNOWN};
    if (token->text == SP_ATOM_SEMICOLON)
        state->phase = BETWEEN;
    return SP_SCAN_KEEP | SP_SCAN_UNIFORM | SP_SCAN_UNRECOGNISED;
}

static unsigned finish(SpScanState *state)
{
    bool is_uniform = state->has_name && !state->is_not_uniform;
    *state = (SpScanState){0};
    return is_uniform ? SP_SCAN_UNIFORM : 0;
}

static unsigned step_in_angles(SpScanState *state, const SpToken *token)
{
    unsigned closed = token->text == SP_ATOM_SHIFT_RIGHT ? 2 : token->text == SP_ATOM_GREATER;
    if (token->text == SP_ATOM_SEMICOLON || token->text == SP_ATOM_OPEN_BRACE ||
        closed > state->angles)
        return give_up(state, token);
    state->angles += (token->text == SP_ATOM_LESS) - closed;
    return 0;
}

static unsigned step_in_head(SpScanState *state, const SpToken *token, SpWordKind word)
{
    if (state->angles || token->text == SP_ATOM_LESS)
        return step_in_angles(state, token);
    if (is_qualifier(word)) {
        state->is_not_uniform |= word != SP_WORD_QUALIFIER;
    } else if (token->text == SP_ATOM_SCOPE) {
        state->has_type = false;
    } else if (token->text == SP_ATOM_SEMICOLON && state->block) {
        return finish(state);
    } else if (state->has_type && word >= SP_WORD_NAME && word <= SP_WORD_RESOURCE_TYPE) {
        state->phase = NAMED;
        state->has_name = true;
        return SP_SCAN_DECLARES;
    } else if (!state->has_type && word >= SP_WORD_NAME && word <= SP_WORD_RESOURCE_TYPE) {
        state->has_type = true;
        state->is_not_uniform |= word == SP_WORD_RESOURCE_TYPE;
    } else if (!state->has_type && word >= SP_WORD_STRUCT && word <= SP_WORD_TECHNIQUE) {
        state->phase = BLOCK_NAME;
        state->block = word;
        return word == SP_WORD_NAMESPACE ? SP_SCAN_UNIFORM : 0;
    } else if (state->has_type || token->text != SP_ATOM_OPEN_BRACKET) {
        return give_up(state, token);
    }
    return 0;
}

static unsigned step_in_variable(SpScanState *state, const SpToken *token)
{
    SpAtom text = token->text;
    bool after_word = state->after_word;
    state->after_word = state->phase != NAMED && token->kind <= SP_TOKEN_NUMBER;
    if (text == SP_ATOM_SEMICOLON)
        return finish(state);
    if (after_word && token->kind == SP_TOKEN_NAME)
        return give_up(state, token); /* a ';' is missing, and the next declaration has begun */
    if (text == SP_ATOM_COMMA) {
        state->phase = HEAD;
        state->effects = NO_STATIC;
    } else if (state->phase == VALUE || text == SP_ATOM_OPEN_BRACKET) {
        return 0;
    } else if (text == SP_ATOM_ASSIGN) {
        state->phase = VALUE;
        state->effects = IN_VALUE;
    } else if (text == SP_ATOM_COLON) {
        state->phase = PLACED;
    } else if (state->phase == NAMED && text == SP_ATOM_OPEN_PAREN) {
        *state = (SpScanState){.phase = FUNCTION};
    } else if (state->phase == NAMED && text == SP_ATOM_SCOPE) {
        state->phase = HEAD; /* a method, which is live with its struct */
    } else if (state->phase == NAMED ||
               (token->kind != SP_TOKEN_NAME && text != SP_ATOM_OPEN_PAREN)) {
        return give_up(state, token);
    }
    return 0;
}

static unsigned step_after_parameters(SpScanState *state, const SpToken *token)
{
    bool wants_semantic = state->has_type;
    state->has_type = token->text == SP_ATOM_COLON;
    if (token->text == SP_ATOM_SEMICOLON)
        return finish(state);
    if (token->text == SP_ATOM_COLON || token->text == SP_ATOM_OPEN_BRACE ||
        (wants_semantic && token->kind == SP_TOKEN_NAME))
        return 0;
    return give_up(state, token);
}

static unsigned step_in_block_head(SpScanState *state, const SpToken *token, SpWordKind word)
{
    if (token->text == SP_ATOM_OPEN_BRACE) {
        state->phase = BLOCK_BODY;
        state->has_type = state->block == SP_WORD_ENUM;
        return 0;
    }
    if (token->text == SP_ATOM_SEMICOLON)
        return state->block == SP_WORD_STRUCT ? finish(state) : give_up(state, token);
    if (token->text == SP_ATOM_COLON || token->text == SP_ATOM_LESS) {
        state->phase = BLOCK_HEAD;
    } else if (state->phase == BLOCK_NAME && word != SP_WORD_STRUCT &&
               token->text != SP_ATOM_OPEN_BRACKET) {
        if (state->has_type || token->kind != SP_TOKEN_NAME)
            return give_up(state, token);
        state->has_type = true;
        return state->block == SP_WORD_CBUFFER ? 0 : SP_SCAN_DECLARES;
    }
    return 0;
}

/* The members of a cbuffer or enum are globals. Declaring a name too many only keeps more. */
static unsigned step_in_members(SpScanState *state, const SpToken *token, SpWordKind word)
{
    if (word >= SP_WORD_CBUFFER && word <= SP_WORD_NAMESPACE)
        return SP_SCAN_KEEP;
    if (token->text == SP_ATOM_SEMICOLON)
        state->has_type = false;
    if (token->kind != SP_TOKEN_NAME || is_qualifier(word) || word == SP_WORD_PLACEMENT)
        return 0;
    bool is_declared = state->has_type && word != SP_WORD_NUMERIC_TYPE;
    state->has_type = true;
    return is_declared ? SP_SCAN_DECLARES : 0;
}

static unsigned step_at_top(SpScanState *state, const SpToken *token, SpWordKind word)
{
    switch ((Phase)state->phase) {
    case BETWEEN:
    case AFTER_BLOCK:
        if (token->text == SP_ATOM_SEMICOLON)
            return finish(state);
        state->phase = HEAD;
        return step_in_head(state, token, word);
    case HEAD:
        return step_in_head(state, token, word);
    case NAMED:
    case PLACED:
    case VALUE:
        return step_in_variable(state, token);
    case FUNCTION:
        return step_after_parameters(state, token);
    case BLOCK_NAME:
    case BLOCK_HEAD:
        return step_in_block_head(state, token, word);
    default:
        return give_up(state, token);
    }
}

/* After the '}' that closes a top-level body. */
static void close_body(SpScanState *state)
{
    bool names_may_follow = state->block == SP_WORD_STRUCT || state->block == SP_WORD_ENUM;
    if (state->phase == BLOCK_BODY && names_may_follow)
        *state = (SpScanState){.phase = HEAD,
                               .block = state->block,
                               .has_type = true,
                               .is_not_uniform = state->is_not_uniform};
    else if (state->phase == BLOCK_BODY || state->phase == UNKNOWN)
        *state = (SpScanState){.phase = AFTER_BLOCK};
    else if (state->phase == FUNCTION)
        *state = (SpScanState){0};
}

unsigned sp_scan_step(SpScanState *state, const SpToken *token, SpWordKind word)
{
    if (sp_closes_bracket(token->text) && !state->depth)
        return SP_SCAN_UNBALANCED;
    unsigned found = has_effect(state, token, word) ? SP_SCAN_KEEP : 0;
    bool has_members = state->block == SP_WORD_CBUFFER || state->block == SP_WORD_ENUM;
    if (!state->depth)
        found |= step_at_top(state, token, word);
    else if (state->phase == BLOCK_BODY && has_members && state->depth == 1)
        found |= step_in_members(state, token, word);
    else if (state->phase == UNKNOWN)
        found |= SP_SCAN_UNRECOGNISED;

    state->depth += sp_opens_bracket(token->text) - sp_closes_bracket(token->text);
    if (token->text == SP_ATOM_CLOSE_BRACE && !state->depth)
        close_body(state);
    return found;
}
