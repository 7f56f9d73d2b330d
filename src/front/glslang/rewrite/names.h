/* What the tokens declare, and what their expressions are. */
#ifndef SHADERPERM_FRONT_GLSLANG_REWRITE_NAMES_H
#define SHADERPERM_FRONT_GLSLANG_REWRITE_NAMES_H

#include "front/glslang/rewrite/types.h"

typedef enum { VARIABLE, FUNCTION, TYPE_NAME } Kind;

typedef struct {
    Kind kind;
    int name, type_start;
    Type type;     /* of a function, the result's */
    int scope_end; /* the last token that sees it */
    int owner;     /* the brace of the struct that it is a member of, or NONE */
    int earlier;   /* the index of the previous declaration of this name, or NONE */
} Declaration;

struct Names {
    SP_VEC(Declaration) all; /* in the order of their names */
    SpMap latest;            /* from a name to an index, plus 1 */
    SpMap bodies;            /* from a position in a struct's head to its brace, plus 1 */
};

/* Valid until the next commit. */
const Names *sp_names(Text *text);
void sp_forget_names(Text *text);

/* These return NULL when there is none. */
const Declaration *sp_last_declaration(Text *text, const char *name);
const Declaration *sp_earlier_declaration(Text *text, const Declaration *declaration);
/* What the name at `at` means there. */
const Declaration *sp_resolve(Text *text, int at);
const Declaration *sp_find_member(Text *text, int body, const char *name);
/* The first variable after the token `after` that stands directly in the brackets at `open`. */
const Declaration *sp_next_variable(Text *text, int open, int after);

// NOLINTBEGIN(bugprone-macro-parentheses): declared names take no parentheses
/* The members of a struct, or the parameters of a function. */
#define EACH_VARIABLE(variable, text, open)                                                        \
    for (const Declaration *variable = sp_next_variable(text, open, open); variable;               \
         variable = sp_next_variable(text, open, variable->name))
// NOLINTEND(bugprone-macro-parentheses)

/* The position of a word of the list among those before the declaration's type, or NONE. */
int sp_find_qualifier(const Text *text, const Declaration *declaration, const char *list);
/* The type that starts at `at`; its traits are 0 if none does. */
Type sp_type_at(Text *text, int at);
/* The length in the array brackets at `open`, if it is a number or a name for one; or 0. */
int sp_array_length(Text *text, int open);
/* For the brace of a struct, class, cbuffer, tbuffer or namespace, that keyword; or NONE. */
int sp_block_keyword(const Text *text, int brace);
/* The brace of the struct that the tree has at the position, or NONE. */
int sp_struct_body(Text *text, uint32_t position);
bool sp_is_struct_body(const Text *text, int brace);
/* The brace of the function whose parameters open at `open`, or NONE for a prototype. */
int sp_function_body(const Text *text, int open);

/* extents.c */

/* The token after the unary expression that starts at `at`. */
int sp_operand_end(Text *text, int at);
/* The first token of the postfix expression that ends before `end`. */
int sp_operand_start(Text *text, int end);
/* The first token of the chain of *, / and % that ends before `end`. */
int sp_product_start(Text *text, int end);
bool sp_is_cast(Text *text, int open);
/* Whether `at` is the name in a call of a function that the shader does not declare. */
bool sp_calls_intrinsic(Text *text, int at);

/* typing.c */

/* These two give NULL where the tree has none. */
const HlslSpan *sp_span_of(const Text *text, int start, int end);
const HlslExpr *sp_call_at(const Text *text, int at);
Type sp_expression_type(Text *text, int start, int end);
/* Without traits if there is no such argument. */
Type sp_argument_type(Text *text, int open, int index);
/* Those of all the arguments together. */
unsigned sp_argument_traits(Text *text, int open);
bool sp_is_assignment(const Text *text, int at);
/* Whether evaluating the range twice, or not at all, could change anything. */
bool sp_has_effects(Text *text, int start, int end);

#endif
