/* What the parts of the checker share. It parses and checks in one pass, since HLSL, like C++,
 * cannot be parsed without knowing which names are types. Templates and the bodies of methods are
 * kept as tokens, and read when they are needed.
 *
 * The parser is an ordinary one that works on a set of permutations. When it meets a token or a
 * name that only a part of the set has, hlsl_holds jumps back to the innermost declaration or
 * statement, which is then read once for each part (units.c). So nothing here may own heap memory,
 * and a change to what outlives the unit goes through hlsl_remember. */
#ifndef SHADERPERM_HLSL_CHECKER_H
#define SHADERPERM_HLSL_CHECKER_H

#include "base/text.h"
#include "hlsl/hlsl.h"

#include <setjmp.h>

// clang-format off
/* The binary operators stand in the order of HlslOperator, and so do their assignments. */
#define HLSL_SPELLINGS(X) \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(SHIFT_LEFT, "<<") \
    X(SHIFT_RIGHT, ">>") X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") X(LESS, "<") X(GREATER, ">") \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(AND, "&&") X(OR, "||") \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(LEFT_ASSIGN, "<<=") X(RIGHT_ASSIGN, ">>=") X(AND_ASSIGN, "&=") \
    X(OR_ASSIGN, "|=") X(XOR_ASSIGN, "^=") X(ASSIGN, "=") X(INCREMENT, "++") X(DECREMENT, "--") \
    X(NOT, "!") X(TILDE, "~") X(QUESTION, "?") X(COLON, ":") X(SCOPE, "::") X(DOT, ".") X(COMMA, ",") \
    X(SEMICOLON, ";") X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") \
    X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(HASH, "#") \
    X(IF, "if") X(ELSE, "else") X(FOR, "for") X(WHILE, "while") X(DO, "do") X(SWITCH, "switch") \
    X(CASE, "case") X(DEFAULT, "default") X(BREAK, "break") X(CONTINUE, "continue") X(RETURN, "return") \
    X(DISCARD, "discard") X(TRUE, "true") X(FALSE, "false") X(THIS, "this") X(SIZEOF, "sizeof") \
    X(OPERATOR, "operator") X(TEMPLATE, "template") X(NAMESPACE, "namespace") X(USING, "using") \
    X(TYPEDEF, "typedef") X(CBUFFER, "cbuffer") X(TBUFFER, "tbuffer") X(REGISTER, "register") \
    X(PACKOFFSET, "packoffset") X(STATIC_ASSERT, "_Static_assert") X(STRUCT, "struct") X(CLASS, "class") \
    X(INTERFACE, "interface") X(ENUM, "enum") X(TYPENAME, "typename") X(UNSIGNED, "unsigned") \
    X(DECLTYPE, "__decltype") X(VOID, "void") X(INOUT, "inout")

#define HLSL_CODE(name, text) CODE_##name,
typedef enum {
    CODE_NAME, CODE_NUMBER, CODE_STRING, CODE_CHARACTER, CODE_OTHER, CODE_PRAGMA, CODE_END,
    HLSL_SPELLINGS(HLSL_CODE)
    CODE_QUALIFIER,
} HlslCode;
// clang-format on

typedef struct {
    SpAtom text;
    SpSet when;
    uint8_t code;      /* HlslCode */
    uint8_t qualifier; /* its number plus 1, also for those that are names too */
    uint16_t others; /* literals that follow, each for other permutations, and that it stands for */
} HlslToken;

/* A type or a value, as a template takes it. */
typedef struct {
    const HlslType *type; /* NULL while it is not known */
    bool is_value;
    uint32_t qualifiers;
    HlslValue value;
    uint32_t position;
} HlslArgument;
typedef SP_VEC(HlslArgument) HlslArguments;

typedef struct HlslScope HlslScope;
typedef struct HlslTemplate HlslTemplate;

typedef struct HlslInstance {
    const HlslTemplate *of;
    HlslArguments arguments;
    SpSet when;
    const HlslType *type;
    HlslFunction *function;
    const struct HlslSymbol *variable;
    size_t forms_read;             /* of a struct, in search of members; SIZE_MAX if specialised */
    struct HlslInstance *previous; /* for the same arguments, in other permutations */
} HlslInstance;

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_FIELD,    /* with `block`, of a cbuffer */
    SYMBOL_CONSTANT, /* an enumerator or a template's value */
    SYMBOL_TYPE,
    SYMBOL_TYPE_TEMPLATE, /* without `template_`, a built-in one */
    SYMBOL_NAMESPACE,
    SYMBOL_HEAP,
    SYMBOL_VARIABLE_TEMPLATE,
    SYMBOL_FUNCTION,
    SYMBOL_FUNCTION_TEMPLATE,
    SYMBOL_INTRINSIC,
} HlslSymbolKind;

typedef struct HlslSymbol {
    HlslSymbolKind kind;
    SpSet when;
    uint32_t position;
    uint32_t qualifiers; /* of a typedef */
    bool is_counter;     /* of a `for` in HLSL 2018, which outlives its loop */
    bool can_be_joined;  /* a local that other permutations' declarations may share */
    const HlslType *type;
    HlslValue value;
    HlslVariable *variable, *block;
    HlslFunction *function;
    HlslTemplate *template_;
    HlslScope *scope;
    const HlslObject *object;
    const HlslIntrinsic *intrinsic;
    struct HlslSymbol *previous; /* of the same name and scope */
} HlslSymbol;

typedef enum { SCOPE_NAMESPACE, SCOPE_RECORD, SCOPE_TEMPLATE, SCOPE_BLOCK } HlslScopeKind;

struct HlslScope {
    HlslScopeKind kind;
    HlslScope *parent;
    const HlslType *record;
    const char *name;          /* of a namespace, for messages */
    SP_VEC(HlslSymbol) usings; /* namespaces */
    SP_VEC(SpAtom) names;
};

/* Where the parser stands. It is saved and restored whole. */
typedef struct {
    uint32_t at;        /* the index of the next token, or of absent ones before it */
    bool is_half_taken; /* that token is ">>", and its first half closed a template's arguments */
    bool ends_at_greater;
    bool is_in_loop, is_in_switch, allows_labels, declares_counters;
    SpSet set;
    SpSet probe; /* unless 0, evaluating a pick narrows this, and does not split the set */
    const HlslValue *held;
    HlslScope *scope;
    HlslFunction *function;
    HlslVariable *block; /* the cbuffer that is open */
    uint32_t nesting, instance_depth;
    const struct HlslRequest *request;
    struct HlslAttempt *attempt;
} HlslContext;

/* Why an instance of a template is being checked. */
typedef struct HlslRequest {
    const char *name;
    uint32_t position;
    const struct HlslRequest *outer;
} HlslRequest;

typedef struct HlslAttempt {
    jmp_buf jump;
} HlslAttempt;
typedef enum { JUMP_NONE, JUMP_SPLIT, JUMP_SYNTAX } HlslJump;

typedef struct {
    void *place;
    uint64_t old;
    size_t size;
} HlslChange;

typedef struct {
    uint32_t at;
    SpSet when;
    bool is_row_major;
} HlslPacking;

/* A call of an instance whose body comes later. */
typedef struct {
    HlslFunction *function;
    uint32_t position;
    SpSet when;
} HlslAwaited;

typedef struct {
    HlslProgram *program;
    SpArena *arena;
    HlslOptions options;
    SpAtoms *atoms;
    SpSpace *space;
    const HlslToken *tokens; /* the last is CODE_END */
    const SpToken *given;    /* the same, as they came */
    SP_VEC(HlslPacking) packings;
    HlslContext now;

    HlslScope *global, *built_in, *vk;
    HlslVariable *loose_uniforms;
    HlslFunctions unread_methods;
    SP_VEC(HlslAwaited) awaited;
    SP_VEC(HlslTemplate *) defined_templates; /* of functions */
    uint32_t last_template_position;
    SpMap symbols, types;
    SP_VEC(HlslChange) changes; /* on the heap */
    SpSet split;                /* the part of the set that a jump asks for */
    uint64_t steps_left;
    uint32_t error_count;
    jmp_buf give_up;
} HlslChecker;

/* As SP_PUSH, in the arena. HLSL_KEEP is for a list that outlives the unit. */
#define HLSL_PUSH(c, vec, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(vec).items) hlsl_pushed = (__VA_ARGS__);                                      \
        SP_ARENA_PUSH((c)->arena, vec, hlsl_pushed);                                               \
    } while (0)
#define HLSL_KEEP(c, vec, ...)                                                                     \
    do {                                                                                           \
        hlsl_remember(c, &(vec).count, sizeof(vec).count);                                         \
        HLSL_PUSH(c, vec, __VA_ARGS__);                                                            \
    } while (0)
#define HLSL_SET(c, place, value) (hlsl_remember(c, &(place), sizeof(place)), (place) = (value))

/* units.c */

/* Whether the permutations being checked are in `when`. Does not return if only some are. */
bool hlsl_holds_slowly(HlslChecker *c, SpSet when);
static inline bool hlsl_holds(HlslChecker *c, SpSet when)
{
    return when == SP_ALL || when == c->now.set || hlsl_holds_slowly(c, when);
}
/* Of at most eight bytes, which get their value back if the unit is read again. */
void hlsl_remember(HlslChecker *c, void *place, size_t size);
typedef void HlslUnit(HlslChecker *c, void *list);
/* Reads declarations or statements up to the closer, which it takes. */
void hlsl_parse_list(HlslChecker *c, HlslCode closer, HlslUnit *unit, void *list);
/* In these two, a fault of syntax gives up the unit around them. The first stops before the closer.
 * The second reads until its units have emptied the set, and leaves the parser where it was. */
void hlsl_sweep_to(HlslChecker *c, HlslCode closer, HlslUnit *unit, void *list);
void hlsl_sweep_while(HlslChecker *c, const SpSet *unfinished, HlslUnit *unit, void *list);
/* False, with nothing reported, if the unit has an error. */
bool hlsl_try(HlslChecker *c, HlslUnit *unit, void *context);
/* Reads the unit once for each part of the set that reads it alike, each time from here. The unit
 * records what it found as its last step. Leaves the parser where it was. */
void hlsl_read_in_parts(HlslChecker *c, SpSet set, HlslUnit *unit, void *context);

/* picks.c */

/* Lets the first of each run of literals that exclude each other stand for them all. */
void hlsl_join_literals(HlslChecker *c, HlslToken *tokens, size_t count);
typedef struct {
    SpSet when;
    HlslExpr *value;
} HlslAlternative;
typedef SP_VEC(HlslAlternative) HlslAlternatives;
/* They cover the set. If one expression cannot stand for them, this splits the set. */
HlslExpr *hlsl_pick(HlslChecker *c, HlslAlternatives alternatives);
bool hlsl_picks_numbers(const HlslExpr *expr);
/* An operation on constants and picks of them as one pick; NULL if it must wait for run time. */
HlslExpr *hlsl_fold_picks(HlslChecker *c, const HlslExpr *operation);
/* The value for some of `*set`, which is narrowed to those. NULL if it is no constant there. */
const HlslValue *hlsl_probe(HlslChecker *c, const HlslExpr *expr, SpSet *set);

/* chains.c */

/* Turns `a + #if B b + #endif c` into `a #if B + b #endif + c`. Each permutation keeps its text. */
void hlsl_lead_with_operators(HlslChecker *c, HlslToken *tokens, size_t count);
typedef HlslExpr *HlslOperandParser(HlslChecker *c, int least);
/* The highest of the levels that the next token has in some permutation. */
int hlsl_highest_level(HlslChecker *c, int (*level_of)(const HlslChecker *, HlslCode));
/* Reads the first operator that any permutation has here, and its right operand. */
HlslExpr *hlsl_extend_chain(HlslChecker *c, HlslExpr *left, int level, HlslOperandParser *parse);
/* The first token from here on that any permutation has. */
const HlslToken *hlsl_first_token(HlslChecker *c);

/* Where some permutations stopped reading: the index after their last token. */
typedef struct {
    SpSet when;
    uint32_t at;
} HlslEnd;
typedef SP_VEC(HlslEnd) HlslEnds;
HlslEnd hlsl_end_here(HlslChecker *c);
/* Goes on from the last of them. Splits the set if some would miss a token that way. */
void hlsl_go_on_together(HlslChecker *c, HlslEnds ends);

/* lists.c */

typedef struct {
    HlslCode closer;
    const char *item_name;
    HlslUnit *parse_item;
} HlslListForm;
/* From after the opening bracket to past the closer. The list must live in the arena. */
void hlsl_parse_items(HlslChecker *c, const HlslListForm *form, void *list);
/* In parentheses, or in braces at any depth. Each permutation's own are in order. */
HlslAlternatives hlsl_parse_varying_values(HlslChecker *c);
bool hlsl_values_vary(const HlslChecker *c, HlslAlternatives values);

/* A parameter, a member or a place in a row, with the values that come to stand there. */
typedef struct {
    SpSet when, filled;
    HlslAlternatives given;
} HlslSlot;
typedef SP_VEC(HlslSlot) HlslSlots;
HlslSlots hlsl_slots_of(HlslChecker *c, HlslVariables variables);
/* Puts each permutation's values into its slots. Gives those that have too many. */
SpSet hlsl_deal(HlslChecker *c, HlslAlternatives values, HlslSlots slots);
/* These two split the set unless all of it has equally many values. */
HlslSlots hlsl_deal_in_order(HlslChecker *c, HlslAlternatives values);
HlslExprs hlsl_line_up(HlslChecker *c, HlslAlternatives values);
/* Of one that is filled. NULL if no permutation has it. */
HlslExpr *hlsl_pick_of_slot(HlslChecker *c, const HlslSlot *slot);

/* ladders.c */

/* Whether a part of the set has an `if` with its `else` from that token on, where the others go
 * straight to what follows. Only for lifting. */
bool hlsl_opens_ladder(HlslChecker *c, uint32_t at, SpSet set);
/* Reads such a statement, or else what follows the body of an `if`. NULL if that is nothing. */
HlslStmt *hlsl_parse_ladder(HlslChecker *c, bool follows_if);

/* faults.c */

SpDiag *hlsl_report(HlslChecker *c, HlslFaultKind kind, uint32_t position, const char *format, ...)
    SP_PRINTF(4, 5);
/* A fault of types. The result stands for what could not be made. */
HlslExpr *hlsl_error(HlslChecker *c, uint32_t position, const char *format, ...) SP_PRINTF(3, 4);
/* Adds to the last message. */
void hlsl_note(HlslChecker *c, uint32_t position, const char *format, ...) SP_PRINTF(3, 4);
/* Each of these gives up the unit. */
_Noreturn void hlsl_expected(HlslChecker *c, const char *what);
_Noreturn void hlsl_abandon(HlslChecker *c, HlslFaultKind kind, uint32_t position,
                            const char *format, ...) SP_PRINTF(4, 5);
/* Gives up the whole text. */
_Noreturn void hlsl_pass_limit(HlslChecker *c, uint32_t position, const char *what, unsigned limit);
void hlsl_nest(HlslChecker *c);
/* For the error that was reported last. */
void hlsl_mark_miscount(HlslChecker *c, bool is_miscount);
void hlsl_need_version(HlslChecker *c, uint32_t position, const char *feature);
#define HLSL_NAME(type) hlsl_type_name(c->arena, type)

/* cursor.c */

void hlsl_read_tokens(HlslChecker *c, const SpTokens *tokens);
const char *hlsl_spelling(HlslCode code);
const HlslToken *hlsl_peek(HlslChecker *c);
/* The code of the token that many after the next. */
HlslCode hlsl_ahead(HlslChecker *c, unsigned count);
const HlslToken *hlsl_take(HlslChecker *c);
/* These two do not split the set on a token that is not the one asked for. */
bool hlsl_is_next(HlslChecker *c, HlslCode code);
bool hlsl_accept(HlslChecker *c, HlslCode code);
void hlsl_expect(HlslChecker *c, HlslCode code);
SpAtom hlsl_expect_name(HlslChecker *c);
bool hlsl_accept_word(HlslChecker *c, const char *word);
/* Takes a ">", or half of a ">>". */
bool hlsl_accept_greater(HlslChecker *c);
/* The position of the next token. */
uint32_t hlsl_here(HlslChecker *c);
/* From an opening bracket of any kind to past its partner. */
void hlsl_skip_brackets(HlslChecker *c);
/* Up to a ',', an '=' or a closing bracket that is outside brackets, angle brackets included. */
void hlsl_skip_item(HlslChecker *c);
/* From a '<' to past its partner. */
void hlsl_skip_arguments(HlslChecker *c);
/* Counts against the limit on all the work. */
void hlsl_spend_step(HlslChecker *c);
_Noreturn void hlsl_give_up(HlslChecker *c);
static inline const char *hlsl_text(const HlslChecker *c, SpAtom atom)
{
    return sp_atom_text(c->atoms, atom);
}

/* scopes.c */

/* The head of a list that is found by its key. It starts as NULL. */
void **hlsl_list_at(HlslChecker *c, SpHash key);
HlslScope *hlsl_new_scope(HlslChecker *c, HlslScopeKind kind, HlslScope *parent);
HlslScope *hlsl_namespace_of(HlslScope *scope);
/* Reports a second meaning of the name, unless both are functions. */
HlslSymbol *hlsl_declare(HlslChecker *c, HlslScope *scope, SpAtom name, HlslSymbol symbol);
/* The newest in the scope itself, whatever its condition. */
HlslSymbol *hlsl_symbols_in(HlslChecker *c, const HlslScope *scope, SpAtom name);
/* In the scope, its bases and what it uses; and from the present scope outwards. NULL if none. */
HlslSymbol *hlsl_find_in(HlslChecker *c, const HlslScope *scope, SpAtom name);
HlslSymbol *hlsl_find(HlslChecker *c, SpAtom name);
/* `scope` is NULL for a name without a qualifier. */
HlslExpr *hlsl_report_unknown(HlslChecker *c, const HlslScope *scope, SpAtom name,
                              uint32_t position, const char *what);
static inline bool hlsl_is_callable(const HlslSymbol *symbol)
{
    return symbol->kind >= SYMBOL_FUNCTION;
}

/* built_ins.c */

void hlsl_declare_built_ins(HlslChecker *c);
/* Declares a built-in name at its first use. NULL if it is none. */
HlslSymbol *hlsl_find_built_in(HlslChecker *c, HlslScope *scope, SpAtom name);
/* Why a name of DXC's is not offered, or NULL. */
const char *hlsl_why_refused(const HlslChecker *c, const HlslScope *scope, const char *name);
const HlslType *hlsl_array_of(HlslChecker *c, const HlslType *element, uint32_t length);
const HlslType *hlsl_object_of(HlslChecker *c, HlslObjectKind kind, const HlslType *element);
/* vector, matrix or an object, with its arguments. */
const HlslType *hlsl_built_in_type(HlslChecker *c, const HlslSymbol *symbol, const char *name,
                                   HlslArguments arguments, uint32_t position);

/* type_names.c */

typedef struct {
    const HlslSymbol *symbol; /* NULL if the name is not declared */
    HlslScope *scope;         /* what qualifies it, or NULL */
    SpAtom name;
    uint32_t position;
    const HlslType *type; /* if it names one */
    bool has_arguments;
    HlslArguments arguments;
} HlslName;

typedef struct {
    const HlslType *type;
    uint32_t qualifiers;
    const HlslAttribute *attributes;
    uint32_t position;
} HlslSpecifiers;

/* What `auto` is until the variable has its value. */
extern const HlslType hlsl_auto;

HlslName hlsl_parse_name(HlslChecker *c);
SpAtom hlsl_parse_operator_name(HlslChecker *c);
HlslArgument hlsl_parse_argument(HlslChecker *c);
HlslArguments hlsl_parse_arguments(HlslChecker *c);
/* Its type is NULL, and nothing is taken, if no type starts here. */
HlslSpecifiers hlsl_try_specifiers(HlslChecker *c);
HlslSpecifiers hlsl_parse_specifiers(HlslChecker *c);
/* With attributes that were read before them. */
HlslSpecifiers hlsl_parse_specifiers_after(HlslChecker *c, const HlslAttribute *attributes);
uint32_t hlsl_parse_qualifiers(HlslChecker *c);
const HlslType *hlsl_parse_dimensions(HlslChecker *c, const HlslType *element);
/* With the order that a matrix gets here if it names none. */
uint32_t hlsl_with_packing(HlslChecker *c, const HlslType *type, uint32_t qualifiers);

/* attributes.c */

const HlslAttribute *hlsl_parse_attributes(HlslChecker *c, const HlslAttribute *earlier);
/* Semantics, registers, offsets, annotations, and a field's width. */
void hlsl_parse_decorations(HlslChecker *c, HlslVariable *variable);

/* declarations.c, variables.c, records.c, functions.c, statements.c, flow.c */

void hlsl_parse_declaration(HlslChecker *c, void *unused);
/* Reads a typedef, a using or an assertion; false if none starts here. */
bool hlsl_parse_alias(HlslChecker *c);
/* What follows the specifiers, through the ';'. Locals add their statements to the list. */
void hlsl_parse_declarators(HlslChecker *c, HlslSpecifiers specifiers, HlslStmts *statements);
void hlsl_parse_variable(HlslChecker *c, HlslSpecifiers specifiers, HlslName name,
                         HlslStmts *statements);
HlslVariable *hlsl_new_variable(HlslChecker *c, const char *name, const HlslType *type,
                                HlslStorage storage, uint32_t position);
/* False after an error, for a type that no value can have. */
bool hlsl_check_complete(HlslChecker *c, const HlslType *type, uint32_t position);
HlslVariable *hlsl_new_block(HlslChecker *c, const char *name, HlslObjectKind kind,
                             uint32_t position);
/* An entry point's `uniform` parameter is one of the loose uniforms. */
void hlsl_bind_uniform_parameter(HlslChecker *c, HlslVariable *parameter);
void hlsl_check_register(HlslChecker *c, const HlslVariable *variable);
HlslType *hlsl_new_record(HlslChecker *c, HlslTypeKind kind, const char *name, uint32_t position);
/* Gives the field that stands for it, which may be an earlier one. */
HlslVariable *hlsl_add_field(HlslChecker *c, const HlslType *owner, HlslVariable *field);
const HlslType *hlsl_parse_struct(HlslChecker *c);
/* From the base or the opening brace on. */
void hlsl_parse_struct_body(HlslChecker *c, const HlslType *type);
const HlslType *hlsl_parse_enum(HlslChecker *c);
/* The name that a declarator declares. Its `scope` is set if it is qualified. */
HlslName hlsl_parse_declared_name(HlslChecker *c);
/* From the opening parenthesis to before the body or the ';'. */
HlslFunction *hlsl_parse_signature(HlslChecker *c, HlslSpecifiers specifiers, HlslName name);
/* The same and the body, if there is one; true if there is. */
bool hlsl_parse_function(HlslChecker *c, HlslSpecifiers specifiers, HlslName name);
bool hlsl_have_same_parameters(HlslChecker *c, const HlslFunction *a, const HlslFunction *b);
/* Checks the body, for the permutations for which that has not been done. */
void hlsl_check_body(HlslChecker *c, HlslFunction *function, uint32_t asked_at);
const char *hlsl_describe_function(HlslChecker *c, const HlslFunction *function);
HlslStmt *hlsl_new_stmt(HlslChecker *c, HlslStmtKind kind, uint32_t position);
/* The permutations of `set` in which it can run to its end. */
SpSet hlsl_completes(HlslChecker *c, const HlslStmt *stmt, SpSet set);
/* A statement with a scope of its own, as the body of another. */
HlslStmt *hlsl_parse_inner(HlslChecker *c);
/* An `if` without its `else`. NULL, with nothing taken, if none starts here or it declares a name.
 */
HlslStmt *hlsl_try_rung(HlslChecker *c);
/* From the opening brace on, in the present scope. */
void hlsl_parse_block(HlslChecker *c, HlslStmt *block);

/* templates.c, instances.c, deduction.c */

typedef struct {
    SpAtom name;
    bool is_value;
    uint32_t type_at, default_at; /* indices of tokens; the latter is 0 without a default */
} HlslTemplateParameter;

struct HlslTemplate {
    SpAtom name;
    uint32_t position;
    SpSet when;
    bool is_alias, has_body;
    bool is_member; /* defines a member of a struct template, outside it */
    SP_VEC(HlslTemplateParameter) parameters;
    HlslScope *scope;
    /* Indices of tokens: of the declaration, of a specialisation's '<' or 0, and of what follows
     * the name and that list. */
    uint32_t start_at, pattern_at, rest_at;
    uint32_t name_end;            /* of a variable: before its dimensions */
    SP_VEC(HlslTemplate *) forms; /* its later declarations and its specialisations */
};

void hlsl_parse_template(HlslChecker *c);
/* Moves to a token of the template, in a scope where the known arguments have their names. */
void hlsl_enter_template(HlslChecker *c, const HlslTemplate *template_, HlslArguments arguments,
                         uint32_t at);
const HlslType *hlsl_instantiate_type(HlslChecker *c, const HlslTemplate *template_,
                                      HlslArguments arguments, uint32_t position);
/* NULL after an error. */
const HlslSymbol *hlsl_instantiate_variable(HlslChecker *c, const HlslTemplate *template_,
                                            HlslArguments arguments, uint32_t position);
/* NULL if the arguments do not fit. The body is not checked yet. */
HlslFunction *hlsl_instantiate_function(HlslChecker *c, const HlslTemplate *template_,
                                        HlslArguments given, const HlslExprs *values);
/* Checks the body of an instance that is called: now, or else once hlsl_check_awaited finds it. */
void hlsl_ask_for_body(HlslChecker *c, HlslFunction *function, uint32_t position);
void hlsl_check_awaited(HlslChecker *c, SpAtom name);
/* These fill the unknown ones of `found`, which has one for each parameter; false on a conflict. */
bool hlsl_deduce_from_call(HlslChecker *c, const HlslTemplate *template_, const HlslExprs *values,
                           HlslArguments found);
bool hlsl_deduce_from_pattern(HlslChecker *c, const HlslTemplate *form, HlslArguments given,
                              HlslArguments found);
/* Higher for a template whose parameters fit fewer types. */
int hlsl_specificity(HlslChecker *c, const HlslTemplate *template_);

/* expressions.c, literals.c, access.c, operators.c */

HlslExpr *hlsl_new_expr(HlslChecker *c, HlslExprKind kind, const HlslType *type, uint32_t position,
                        uint32_t count, HlslExpr *const *operands);
#define HLSL_NODE(kind, type, position, ...)                                                       \
    hlsl_new_expr(c, kind, type, position, SP_COUNT_OF(((HlslExpr *[]){__VA_ARGS__})),             \
                  (HlslExpr *[]){__VA_ARGS__})
HlslExpr *hlsl_constant(HlslChecker *c, const HlslType *type, HlslValue value, uint32_t position);
HlslExpr *hlsl_variable(HlslChecker *c, HlslVariable *variable, uint32_t position);
HlslExpr *hlsl_poison(HlslChecker *c, uint32_t position);
static inline bool hlsl_is_poison(const HlslExpr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}
HlslExpr *hlsl_parse_expression(HlslChecker *c);
HlslExpr *hlsl_parse_assignment(HlslChecker *c);
HlslExpr *hlsl_parse_conditional(HlslChecker *c);
HlslExprs hlsl_parse_call_arguments(HlslChecker *c);
HlslExpr *hlsl_parse_literal(HlslChecker *c);
/* An expression in square brackets. */
HlslExpr *hlsl_parse_index(HlslChecker *c);
/* After the '.', and at the '['. */
HlslExpr *hlsl_parse_member(HlslChecker *c, HlslExpr *object);
HlslExpr *hlsl_parse_subscript(HlslChecker *c, HlslExpr *whole);
HlslExpr *hlsl_swizzle(HlslChecker *c, HlslExpr *numeric, const char *letters, uint32_t position);
HlslExpr *hlsl_field(HlslChecker *c, HlslExpr *object, HlslVariable *field, uint32_t position);
/* The struct in a ConstantBuffer; anything else as it is. */
HlslExpr *hlsl_content(HlslChecker *c, HlslExpr *expr);
/* Why it cannot be assigned to, or NULL. */
const char *hlsl_why_read_only(HlslChecker *c, const HlslExpr *expr);
HlslExpr *hlsl_unary(HlslChecker *c, HlslCode code, HlslExpr *operand, uint32_t position);
HlslExpr *hlsl_binary(HlslChecker *c, HlslOperator op, HlslExpr *a, HlslExpr *b, uint32_t position);
HlslExpr *hlsl_conditional(HlslChecker *c, HlslExpr *test, HlslExpr *a, HlslExpr *b,
                           uint32_t position);
HlslExpr *hlsl_assign(HlslChecker *c, HlslCode code, HlslExpr *target, HlslExpr *value,
                      uint32_t position);
HlslExpr *hlsl_step(HlslChecker *c, HlslCode code, HlslExpr *target, bool gives_old_value,
                    uint32_t position);
HlslExpr *hlsl_condition(HlslChecker *c, HlslExpr *test);

/* conversions.c, aggregates.c, constants.c */

/* Between numeric types. */
bool hlsl_shape_converts(const HlslType *from, const HlslType *to);
bool hlsl_converts(HlslChecker *c, const HlslType *from, const HlslType *to);
/* Lower is better, and the costs of a call's arguments add up. */
uint64_t hlsl_conversion_cost(const HlslType *from, const HlslType *to);
HlslExpr *hlsl_convert(HlslChecker *c, HlslExpr *expr, const HlslType *to);
HlslExpr *hlsl_cast(HlslChecker *c, HlslExpr *expr, const HlslType *to, uint32_t position);
/* With the type that a literal has where nothing asks for another. */
HlslExpr *hlsl_concrete(HlslExpr *expr);
HlslExpr *hlsl_held(HlslChecker *c, const HlslType *type, unsigned which, uint32_t position);
bool hlsl_derives_from(const HlslType *type, const HlslType *base);
/* Scalars and objects, at any depth. */
uint64_t hlsl_count_components(HlslChecker *c, const HlslType *type);
const HlslType *hlsl_component_type(HlslChecker *c, const HlslType *type, uint64_t index);
/* Whether the first components of `from` can become all those of `to`. */
bool hlsl_components_fit(HlslChecker *c, const HlslType *from, const HlslType *to, bool exactly);
HlslExpr *hlsl_construct(HlslChecker *c, const HlslType *type, HlslExprs values, uint32_t position);
/* A value or a list in braces. An array without a length gets one. */
HlslExpr *hlsl_parse_initialiser(HlslChecker *c, const HlslType *type);
/* The components, or NULL if it is no constant. */
const HlslValue *hlsl_evaluate(HlslChecker *c, const HlslExpr *expr);
/* The reverse. */
HlslExpr *hlsl_spell_out(HlslChecker *c, const HlslType *type, const HlslValue *components,
                         uint32_t position);
/* False after an error, which calls it `what`. */
bool hlsl_integer(HlslChecker *c, HlslExpr *expr, const char *what, int64_t *value);

/* calls.c, varying_calls.c, intrinsic_calls.c, methods.c */

/* `object` is that of a method, or NULL. */
HlslExpr *hlsl_call(HlslChecker *c, HlslName name, HlslExpr *object, HlslExprs values);
/* The same, from the parenthesis on. */
HlslExpr *hlsl_parse_call(HlslChecker *c, HlslName name, HlslExpr *object);
/* None if a template or an intrinsic is among them. */
HlslFunctions hlsl_plain_candidates(HlslChecker *c, HlslName name, HlslExprs values);
HlslExpr *hlsl_new_call(HlslChecker *c, HlslExprKind kind, HlslName name, HlslExpr *object,
                        HlslFunction *function, HlslExprs arguments);
/* NULL if no operand has such an operator. */
HlslExpr *hlsl_call_operator(HlslChecker *c, const char *spelling, HlslExpr *first, HlslExprs rest,
                             uint32_t position);

typedef struct {
    const HlslType *type;
    bool is_in, is_out;
    bool is_in_place;
} HlslPassing;

/* How an intrinsic would take some arguments. */
typedef struct {
    const HlslIntrinsic *intrinsic;
    const HlslType *result;
    HlslPassing *parameters;
} HlslForm;

/* False if the argument cannot be passed so. Adds to `cost`. */
bool hlsl_weigh_argument(HlslChecker *c, const HlslExpr *value, HlslPassing passing,
                         uint64_t *cost);
HlslExpr *hlsl_pass_argument(HlslChecker *c, HlslExpr *value, HlslPassing passing);
/* The same two for a function's parameter. */
bool hlsl_weigh_for(HlslChecker *c, const HlslExpr *value, const HlslVariable *parameter,
                    uint64_t *cost);
HlslExpr *hlsl_pass_to(HlslChecker *c, HlslExpr *value, const HlslVariable *parameter);
const char *hlsl_describe_values(HlslChecker *c, HlslExprs values);
/* `object` may be NULL. `element` is what E stands for. */
bool hlsl_match_intrinsic(HlslChecker *c, const HlslIntrinsic *intrinsic, const HlslType *object,
                          const HlslType *element, HlslExprs values, HlslForm *form,
                          uint64_t *cost);
HlslExpr *hlsl_call_intrinsic(HlslChecker *c, HlslForm form, HlslExpr *object, HlslExprs values,
                              uint32_t position);
void hlsl_note_forms(HlslChecker *c, const HlslIntrinsic *intrinsic, const HlslType *object,
                     uint32_t position);
HlslExpr *hlsl_call_method(HlslChecker *c, HlslExpr *object, HlslName name, HlslExprs values);

#endif
