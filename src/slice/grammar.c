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
    USING,
    OPAQUE, /* known, but with nothing more to find: an operator or an assertion */
    UNKNOWN,
} Phase;

typedef enum { NO_STATIC, BEFORE_VALUE, IN_VALUE } Effects;

/* Flags that sp_scan_step turns into tokens. */
enum { DECLARES_THIS = 1 << 16, DECLARES_NAME = 1 << 17, CALLS = 1 << 18 };

/* `list` has a space before and after each word. */
static bool is_listed(const char *list, const char *text)
{
    size_t length = strlen(text);
    for (const char *at = list; (at = strstr(at, text)); at++) {
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    }
    return false;
}

bool sp_is_pure_intrinsic(const char *name)
{
    return is_listed(
        " abs acos all and any asdouble asfloat asfloat16 asin asint asint16 atan atan2 ceil clamp "
        "cos cosh countbits cross degrees determinant distance dot exp exp2 f16tof32 f32tof16 "
        "firstbithigh firstbitlow floor fma fmod frac ldexp length lerp log log10 log2 mad max min "
        "mul normalize or pow radians rcp reflect refract reversebits round rsqrt saturate select "
        "sign sin sinh sizeof smoothstep sqrt step tan tanh transpose trunc ",
        name);
}

SpWordKind sp_classify_word(const char *text, SpTokenKind kind)
{
    static const struct {
        SpWordKind word;
        const char *spellings;
    } table[] = {
        {SP_WORD_QUALIFIER,
         " const uniform extern inline precise volatile shared export row_major column_major "
         "unsigned snorm "
         "unorm globallycoherent nointerpolation linear centroid noperspective template "
         "typename reordercoherent "},
        {SP_WORD_STATIC, " static "},
        {SP_WORD_NOT_UNIFORM, " groupshared typedef "},
        {SP_WORD_STRUCT, " struct class interface "},
        {SP_WORD_CBUFFER, " cbuffer tbuffer "},
        {SP_WORD_ENUM, " enum "},
        {SP_WORD_NAMESPACE, " namespace "},
        {SP_WORD_TECHNIQUE, " technique technique10 technique11 "},
        {SP_WORD_PLACEMENT, " register packoffset "},
        {SP_WORD_USING, " using "},
        {SP_WORD_OPERATOR, " operator "},
        {SP_WORD_ASSERTION, " _Static_assert static_assert "},
        {SP_WORD_UNSUPPORTED, " layout "},
        {SP_WORD_ASSIGNMENT, " ++ -- += -= *= /= %= &= |= ^= <<= >>= "},
    };
    if (kind != SP_TOKEN_NAME && kind != SP_TOKEN_PUNCTUATOR)
        return SP_WORD_NONE;
    for (size_t i = 0; i < SP_COUNT_OF(table); i++) {
        if (is_listed(table[i].spellings, text))
            return table[i].word;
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

bool sp_scan_is_in_function(const SpScanState *state)
{
    return state->phase == FUNCTION && state->depth && state->effects == NO_STATIC;
}

static bool is_qualifier(SpWordKind word)
{
    return word >= SP_WORD_QUALIFIER && word <= SP_WORD_NOT_UNIFORM;
}

static unsigned step_in_initialiser(SpScanState *state, const SpToken *token, uint32_t index,
                                    SpWordKind word)
{
    bool after_callee = state->callee;
    bool may_be_called = (token->kind == SP_TOKEN_NAME && word != SP_WORD_NUMERIC_TYPE) ||
                         token->text == SP_ATOM_GREATER || token->text == SP_ATOM_SHIFT_RIGHT;
    state->callee = may_be_called ? index + 1 : 0;
    if (token->text == SP_ATOM_SEMICOLON)
        state->effects = NO_STATIC;
    if (word == SP_WORD_ASSIGNMENT || token->text == SP_ATOM_ASSIGN)
        return SP_SCAN_EFFECT;
    return token->text == SP_ATOM_OPEN_PAREN && after_callee ? CALLS : 0;
}

/* Follows the initialisers of globals and statics, which may run though nothing names them. */
static unsigned find_effects(SpScanState *state, const SpToken *token, uint32_t index,
                             SpWordKind word)
{
    if (state->effects == IN_VALUE)
        return step_in_initialiser(state, token, index, word);
    if (state->effects == BEFORE_VALUE) {
        if (token->text == SP_ATOM_ASSIGN)
            state->effects = IN_VALUE;
        else if (token->text == SP_ATOM_SEMICOLON || token->text == SP_ATOM_OPEN_BRACE)
            state->effects = NO_STATIC;
        /* Its braces would hide the initialiser. */
        return word == SP_WORD_STRUCT ? SP_SCAN_EFFECT : 0;
    }
    if (word == SP_WORD_STATIC && state->depth)
        state->effects = BEFORE_VALUE;
    return 0;
}

static unsigned take_name(SpScanState *state)
{
    bool is_pending = state->name;
    state->name = 0;
    return is_pending ? DECLARES_NAME : 0;
}

static unsigned give_up(SpScanState *state, const SpToken *token)
{
    unsigned found = take_name(state);
    *state = (SpScanState){.depth = state->depth, .phase = UNKNOWN};
    if (token->text == SP_ATOM_SEMICOLON)
        state->phase = BETWEEN;
    return found | SP_SCAN_STAYS | SP_SCAN_UNIFORM | SP_SCAN_UNRECOGNISED;
}

/* Nothing names an operator. One that is defined outside its struct is live with that. */
static unsigned begin_opaque(SpScanState *state)
{
    unsigned found = take_name(state);
    *state = (SpScanState){.phase = OPAQUE};
    return found ? found : SP_SCAN_STAYS;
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

static unsigned step_in_head(SpScanState *state, const SpToken *token, uint32_t index,
                             SpWordKind word)
{
    bool is_name = word >= SP_WORD_NAME && word <= SP_WORD_RESOURCE_TYPE;
    bool after_scope = state->after_scope;
    state->after_scope = token->text == SP_ATOM_SCOPE;
    if (state->angles || token->text == SP_ATOM_LESS)
        return step_in_angles(state, token);
    if (is_qualifier(word)) {
        state->is_not_uniform |= word != SP_WORD_QUALIFIER;
    } else if (token->text == SP_ATOM_SCOPE) {
        state->has_type = false;
    } else if (token->text == SP_ATOM_SEMICOLON && state->block) {
        return finish(state);
    } else if (word == SP_WORD_OPERATOR || word == SP_WORD_ASSERTION) {
        return begin_opaque(state);
    } else if (state->has_type && is_name) {
        state->phase = NAMED;
        state->has_name = true;
        state->name = index + 1;
    } else if (is_name) {
        state->has_type = true;
        state->is_not_uniform |= word == SP_WORD_RESOURCE_TYPE && !after_scope;
    } else if (!state->has_type && word == SP_WORD_USING) {
        *state = (SpScanState){.phase = USING};
    } else if (!state->has_type && word >= SP_WORD_STRUCT && word <= SP_WORD_TECHNIQUE) {
        state->phase = BLOCK_NAME;
        state->block = word;
    } else if (state->has_type || token->text != SP_ATOM_OPEN_BRACKET) {
        return give_up(state, token);
    }
    return 0;
}

/* using namespace N;  using N::name;  using name = type; */
static unsigned step_in_using(SpScanState *state, const SpToken *token, uint32_t index,
                              SpWordKind word)
{
    if (token->text == SP_ATOM_SEMICOLON || token->text == SP_ATOM_ASSIGN) {
        unsigned found = begin_opaque(state);
        return token->text == SP_ATOM_SEMICOLON ? found | finish(state) : found;
    }
    state->name = token->kind == SP_TOKEN_NAME ? index + 1 : 0;
    if (word == SP_WORD_NAME || token->text == SP_ATOM_SCOPE)
        return 0;
    state->name = 0;
    return begin_opaque(state);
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
        return SP_SCAN_FUNCTION;
    } else if (state->phase == NAMED ||
               (token->kind != SP_TOKEN_NAME && text != SP_ATOM_OPEN_PAREN)) {
        return give_up(state, token);
    }
    return 0;
}

/* Of `S<T>::name<U>`, only `name` is declared. */
static unsigned step_after_name(SpScanState *state, const SpToken *token)
{
    if (state->name && (state->angles || token->text == SP_ATOM_LESS))
        return step_in_angles(state, token);
    if (state->name && token->text == SP_ATOM_SCOPE) {
        state->phase = HEAD;
        return 0;
    }
    unsigned found = take_name(state);
    return found | step_in_variable(state, token);
}

static unsigned step_after_parameters(SpScanState *state, const SpToken *token, SpWordKind word)
{
    bool wants_semantic = state->has_type;
    state->has_type = token->text == SP_ATOM_COLON;
    if (token->text == SP_ATOM_SEMICOLON)
        return finish(state);
    if (token->text == SP_ATOM_COLON || token->text == SP_ATOM_OPEN_BRACE ||
        word == SP_WORD_QUALIFIER || (wants_semantic && token->kind == SP_TOKEN_NAME))
        return 0;
    return give_up(state, token);
}

static unsigned step_in_block_head(SpScanState *state, const SpToken *token, SpWordKind word)
{
    if (token->text == SP_ATOM_OPEN_BRACE) {
        state->phase = BLOCK_BODY;
        state->has_type = state->block == SP_WORD_ENUM;
        return state->block == SP_WORD_STRUCT || state->block == SP_WORD_NAMESPACE
                   ? SP_SCAN_OPENS_SCOPE
                   : 0;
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
        return state->block == SP_WORD_CBUFFER ? 0 : DECLARES_THIS;
    }
    return 0;
}

/* The members of a cbuffer or enum are globals. Declaring a name too many only keeps more. */
static unsigned step_in_members(SpScanState *state, const SpToken *token, SpWordKind word)
{
    if (word >= SP_WORD_CBUFFER && word <= SP_WORD_NAMESPACE)
        return SP_SCAN_STAYS;
    if (token->text == SP_ATOM_SEMICOLON)
        state->has_type = false;
    if (token->kind != SP_TOKEN_NAME || (is_qualifier(word) && !state->has_type) ||
        word == SP_WORD_PLACEMENT)
        return 0;
    bool is_declared = state->has_type && word != SP_WORD_NUMERIC_TYPE;
    state->has_type = true;
    return is_declared ? DECLARES_THIS : 0;
}

static unsigned step_at_top(SpScanState *state, const SpToken *token, uint32_t index,
                            SpWordKind word)
{
    switch ((Phase)state->phase) {
    case BETWEEN:
    case AFTER_BLOCK:
        if (token->text == SP_ATOM_SEMICOLON)
            return finish(state);
        state->phase = HEAD;
        return step_in_head(state, token, index, word);
    case HEAD:
        return step_in_head(state, token, index, word);
    case NAMED:
        return step_after_name(state, token);
    case PLACED:
    case VALUE:
        return step_in_variable(state, token);
    case FUNCTION:
        return step_after_parameters(state, token, word);
    case BLOCK_NAME:
    case BLOCK_HEAD:
        return step_in_block_head(state, token, word);
    case USING:
        return step_in_using(state, token, index, word);
    case OPAQUE:
        return token->text == SP_ATOM_SEMICOLON ? finish(state) : 0;
    default:
        return give_up(state, token);
    }
}

/* After the '}' that closes a declaration's body. */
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
    else if (state->phase == FUNCTION || state->phase == OPAQUE)
        *state = (SpScanState){0};
}

static unsigned step_in_brackets(SpScanState *state, const SpToken *token, SpWordKind word)
{
    bool has_members = state->block == SP_WORD_CBUFFER || state->block == SP_WORD_ENUM;
    if (state->phase == FUNCTION || state->phase == OPAQUE)
        return SP_SCAN_LOCAL;
    if (state->phase == BLOCK_BODY && has_members && state->depth == 1)
        return step_in_members(state, token, word);
    if (state->phase == HEAD && !state->has_type && !state->angles)
        return SP_SCAN_ATTRIBUTE;
    return state->phase == UNKNOWN ? SP_SCAN_UNRECOGNISED : 0;
}

SpScanned sp_scan_step(SpScanState *state, const SpToken *token, uint32_t index, SpWordKind word)
{
    if (sp_closes_bracket(token->text) && !state->depth)
        return (SpScanned){.flags = SP_SCAN_UNBALANCED};
    uint32_t name = state->name, callee = state->callee;
    unsigned found = find_effects(state, token, index, word);
    found |= state->depth ? step_in_brackets(state, token, word)
                          : step_at_top(state, token, index, word);

    state->depth += sp_opens_bracket(token->text) - sp_closes_bracket(token->text);
    if (token->text == SP_ATOM_CLOSE_BRACE && !state->depth)
        close_body(state);
    return (SpScanned){found & (DECLARES_THIS - 1),
                       found & DECLARES_THIS   ? index + 1
                       : found & DECLARES_NAME ? name
                                               : 0,
                       found & CALLS ? callee : 0};
}
