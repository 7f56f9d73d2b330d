/* Preprocessing tokens, each with the permutations that contain it. */
#ifndef SHADERPERM_PP_TOKEN_H
#define SHADERPERM_PP_TOKEN_H

#include "base/atom.h"
#include "cond/space.h"

typedef enum {
    SP_TOKEN_NAME,
    SP_TOKEN_NUMBER,
    SP_TOKEN_STRING,
    SP_TOKEN_CHARACTER,
    SP_TOKEN_PUNCTUATOR,
    SP_TOKEN_OTHER,
    SP_TOKEN_PRAGMA, /* a whole line, "#pragma" included */
    SP_TOKEN_SPACE,  /* inside an expansion only: white space before whatever comes next */
} SpTokenKind;

enum {
    SP_TOKEN_SPACED = 1,  /* white space comes before it */
    SP_TOKEN_PAINTED = 2, /* a macro's name, met inside that macro, which never expands */
    SP_TOKEN_STARTS_LINE = 4,
    SP_TOKEN_FOLDED = 8, /* inside an #if only: a macro's value, which `line` numbers */
};

/* A token from a macro's body has the place of the call. */
typedef struct {
    SpAtom text;
    SpSet when;
    SpAtom file;
    uint32_t line;
    uint16_t column;
    uint8_t kind; /* SpTokenKind */
    uint8_t flags;
} SpToken;

typedef SP_VEC(SpToken) SpTokens;

/* Spellings that the code compares tokens with. The sources intern them first, in this order. */
// clang-format off
#define SP_KNOWN_ATOMS(X) \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") \
    X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(DOT, ".") \
    X(HASH, "#") X(PASTE, "##") X(ELLIPSIS, "...") X(SCOPE, "::") X(NOT, "!") X(TILDE, "~") \
    X(TIMES, "*") X(DIVIDE, "/") X(REMAINDER, "%") X(PLUS, "+") X(MINUS, "-") \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") \
    X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(BIT_AND, "&") X(BIT_XOR, "^") \
    X(BIT_OR, "|") X(AND, "&&") X(OR, "||") X(QUESTION, "?") X(COLON, ":") \
    X(ASSIGN, "=") X(INCREMENT, "++") X(DECREMENT, "--") X(ZERO, "0") X(ONE, "1") \
    X(DEFINED, "defined") X(VA_ARGS, "__VA_ARGS__") X(VA_OPT, "__VA_OPT__")

#define SP_ATOM_ENUMERATOR(name, text) SP_ATOM_##name,
enum { SP_ATOM_EMPTY, SP_KNOWN_ATOMS(SP_ATOM_ENUMERATOR) SP_KNOWN_ATOM_COUNT };
// clang-format on

/* From * to : in the list above. */
static inline bool sp_is_binary_operator(SpAtom text)
{
    return text >= SP_ATOM_TIMES && text <= SP_ATOM_COLON;
}

static inline bool sp_opens_bracket(SpAtom text)
{
    return text == SP_ATOM_OPEN_PAREN || text == SP_ATOM_OPEN_BRACKET || text == SP_ATOM_OPEN_BRACE;
}

static inline bool sp_closes_bracket(SpAtom text)
{
    return text == SP_ATOM_CLOSE_PAREN || text == SP_ATOM_CLOSE_BRACKET ||
           text == SP_ATOM_CLOSE_BRACE;
}

/* The file's name lives as long as the atoms. */
static inline SpPlace sp_token_place(const SpAtoms *atoms, const SpToken *token)
{
    return (SpPlace){sp_atom_text(atoms, token->file), token->line, token->column};
}

#endif
