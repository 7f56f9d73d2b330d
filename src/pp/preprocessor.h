/* The state that the parts of the preprocessor share.
 *
 * The invariant of them all: for any one permutation, the tokens whose set holds it are what an
 * ordinary preprocessor would have at that step. Tokens with disjoint sets have no order. */
#ifndef SHADERPERM_PP_PREPROCESSOR_H
#define SHADERPERM_PP_PREPROCESSOR_H

#include "pp/bit_vector.h"
#include "pp/events.h"
#include "pp/sources.h"

typedef SP_VEC(SpMeaning) SpMeanings;

typedef struct {
    SpMeanings meanings;
    SpMeanings pushed; /* by #pragma push_macro, oldest first; a NULL definition for undefined */
    SpSet defined;     /* the union of the meanings */
    bool was_function_like; /* in any permutation, at any time */
    uint32_t expanding;     /* above 0 while its replacement is being rescanned */
    SpBitVector *numbers;   /* owned; NULL until numbers.c needs it, and after each change */
    SpSet is_number;        /* where that holds its value */
    bool is_always_number;
} SpMacro;

/* The effect of #line, which may differ between permutations. */
typedef struct {
    SpSet when;
    SpAtom file;
    uint32_t added; /* to physical line numbers, modulo 2^32 */
} SpRenumbering;

/* A file that is being read. */
typedef struct SpFrame {
    struct SpFrame *includer;
    const SpFile *file;
    SpToken included_at;
    uint32_t depth;
    SP_VEC(SpRenumbering) renumberings; /* disjoint */
} SpFrame;

/* A likely cause, to be told if an error turns up on these lines. */
typedef struct {
    SpAtom file;
    uint32_t first_line, last_line;
    SpSet when;
    SpAtom text;
} SpHint;

typedef struct {
    const SpTokens *lists; /* one for each parameter */
    bool variadic_omitted;
    SpSet last_spaced; /* where white space came before the last of them */
} SpArguments;

/* Atoms are shared by all the shaders of a manifest, so one shader uses few of them. */
enum { SP_MACRO_PAGE_SIZE = 256 };

typedef struct SpMacroCall SpMacroCall;
typedef struct SpPreprocessor SpPreprocessor;

/* Takes tokens one at a time, and appends their expansion to `out`. Zero the rest to start. */
typedef struct {
    SpPreprocessor *pp;
    SpTokens *out;
    bool reads_defined;          /* the tokens are those of an #if */
    SP_VEC(SpMacroCall *) calls; /* function-like macros that wait for tokens, in disjoint sets */
    SpSet spaced;                /* where white space is owed to the next token */
    SpSet wants_name, wants_name_in_parens, wants_close; /* the steps of a `defined` */
} SpExpander;

struct SpPreprocessor {
    SpFamily *family;
    SpSources *sources;
    SpAtoms *atoms;
    SpSpace *space;
    SpFaults *faults; /* the family's, except while a condition is read */

    SP_VEC(SpMacro **) macros; /* by atom, in pages; NULL for a page or a name without a macro */
    SpExpander text;           /* for lines that are no directives */
    SpFrame *frame;            /* NULL before the first line and after the last */
    SpMap once;                /* by file identity: where #pragma once has been read */
    SpMap file_uses;           /* by path: 1 + an index into family->files */
    SP_VEC(SpSet) counter;     /* where __COUNTER__ has each value */
    SP_VEC(SpHint) hints;

    SpSet unreadable; /* has an error from reading the source */
    SpSet asked;      /* family->selected, before any caller narrowed it */
    SpSet broken; /* failed so that later text means nothing, and later syntax errors are noise */
    SpSet unwinding; /* met an include cycle, and include nothing until back in the source */

    /* Of the expansion that one source token sets off. */
    SpToken outermost;
    uint32_t depth;
    size_t spent, nodes_before;
    SpSet abandoned;
    uint32_t abandon_count;

    SP_VEC(SpBitVector) folded; /* of the #if that is being expanded */

    size_t total_spent;
    bool gave_up; /* the family as a whole is past a limit */

    bool records_events, in_condition;
    uint32_t branch; /* for SpEvent */
    SP_VEC(SpEvent) events;
};

static inline const char *sp_pp_text(const SpPreprocessor *pp, const SpToken *token)
{
    return sp_atom_text(pp->atoms, token->text);
}

static inline SpToken sp_token_in(const SpToken *token, SpSet when)
{
    SpToken copy = *token;
    copy.when = when;
    return copy;
}

/* NULL if the name was never a macro. */
static inline SpMacro *sp_macro_find(const SpPreprocessor *pp, SpAtom name)
{
    size_t page = name / SP_MACRO_PAGE_SIZE;
    return page < pp->macros.count && pp->macros.items[page]
               ? pp->macros.items[page][name % SP_MACRO_PAGE_SIZE]
               : NULL;
}

static inline SpSet sp_macro_defined(const SpPreprocessor *pp, SpAtom name)
{
    const SpMacro *macro = sp_macro_find(pp, name);
    return macro ? macro->defined : SP_NONE;
}

/* log.c */

/* A syntax error at the token, for those of its permutations that are not broken yet. */
void sp_pp_error(SpPreprocessor *pp, SpToken at, const char *format, ...) SP_PRINTF(3, 4);
/* A fault that is reported whatever came before it, with the chain of includes. */
void sp_pp_fault(SpPreprocessor *pp, const SpFrame *frame, SpSeverity severity, SpToken at,
                 const char *format, ...) SP_PRINTF(5, 6);
void sp_pp_hint(SpPreprocessor *pp, SpToken at, uint32_t last_line, const char *format, ...)
    SP_PRINTF(4, 5);
void sp_pp_event(SpPreprocessor *pp, SpEvent event);
/* Appends a copy of the diagnostic, with the hint that fits it, if any. */
SpDiag *sp_pp_copy_with_hint(SpPreprocessor *pp, const SpDiag *diag, SpSet when, SpDiags *diags);

/* macros.c */

/* Reads what follows #define. NULL after an error. The definition borrows the tokens. */
SpDefinition *sp_definition_parse(SpPreprocessor *pp, SpToken at, const SpToken *tokens,
                                  size_t count);
/* A NULL definition undefines. */
void sp_macro_set(SpPreprocessor *pp, SpToken name, const SpDefinition *definition);
void sp_macro_push(SpPreprocessor *pp, SpToken name);
void sp_macro_pop(SpPreprocessor *pp, SpToken name);
/* Defines the built-in macros, the axes and the manifest's defines. */
void sp_macros_seed(SpPreprocessor *pp, SpSet when);
void sp_macros_free(SpPreprocessor *pp);

/* expand.c and calls.c */

void sp_expander_feed(SpExpander *expander, SpToken token);
/* Ends all input, and frees what the expander holds. */
void sp_expander_finish(SpExpander *expander);
/* Appends a token that needs no more expansion. */
void sp_expander_emit(SpExpander *expander, SpToken token);
/* Appends the full expansion of some tokens. */
void sp_expand(SpPreprocessor *pp, const SpTokens *tokens, bool reads_defined, SpTokens *out);
/* Replaces a macro's name, in name.when, and rescans.  */
void sp_expander_replace(SpExpander *expander, const SpDefinition *definition, SpToken name,
                         const SpArguments *arguments);
/* Charges work to the current expansion. False if `when` has been given up on. */
bool sp_pp_spend(SpPreprocessor *pp, size_t amount, SpSet when);
/* Bracket the work on one macro's name. Entering fails, after an error, when nested too deep. */
bool sp_pp_enter(SpPreprocessor *pp, SpToken name);
void sp_pp_leave(SpPreprocessor *pp);
/* Where the list is not empty. */
SpSet sp_tokens_union(SpSpace *space, const SpTokens *tokens);

void sp_call_open(SpExpander *expander, const SpDefinition *definition, SpToken name);
/* Gives the token to the open calls, and returns the permutations in which none took it. */
SpSet sp_calls_offer(SpExpander *expander, SpToken token);
/* A name that waits for its '(' in `when` is no call. With `all`, open lists are errors too. */
void sp_calls_close(SpExpander *expander, SpSet when, bool all);

/* substitute.c */

/* Appends the body with arguments put in, and # and ## done. */
void sp_substitute(SpPreprocessor *pp, const SpDefinition *definition, SpToken name,
                   const SpArguments *arguments, SpTokens *out);
/* Adds `more`, whose permutations are other ones, so that a macro which both name stands once. */
void sp_tokens_overlay(SpPreprocessor *pp, SpTokens *tokens, const SpTokens *more);
/* Appends each text that the tokens spell within at.when; escaped for a string if asked. False
 * after an error. */
bool sp_spell(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, bool escaped,
              SpSpellings *out);

/* builtins.c */

void sp_builtin_expand(SpExpander *expander, SpMacroOrigin builtin, SpToken name,
                       const SpTokens *arguments);

/* numbers.c */

/* In an #if, emits one token for all the meanings of a macro that are numbers, if it has very many.
 * Returns the permutations of the name that are still to be expanded. */
SpSet sp_expand_as_numbers(SpExpander *expander, SpMacro *macro, SpToken name);
/* Whether the call is in an #if, and means the same if its arguments expand only with its body. */
bool sp_arguments_can_wait(SpPreprocessor *pp, const SpDefinition *definition,
                           const SpArguments *arguments);

/* expression.c */

/* Appends a token at the place of `at` that the current #if reads as this value. */
void sp_push_folded(SpPreprocessor *pp, SpToken at, const SpBitVector *value, SpTokens *tokens);
/* Appends the values of an #if expression. Returns where it has none, after errors, or too many. */
SpSet sp_evaluate(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, SpIfValues *out);
/* Replaces the tokens from `start` on by their values, if that changes no #if that they stand in.
 */
void sp_fold_operand(SpPreprocessor *pp, SpToken at, SpTokens *tokens, size_t start);
/* Where the expression is true. */
SpSet sp_evaluate_truth(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, SpSet *failed);

/* directives.c, includes.c and pragmas.c */

/* Reads a file for the permutations of included_at.when. */
void sp_pp_read_file(SpPreprocessor *pp, const SpFile *file, SpToken included_at);
void sp_pp_include(SpPreprocessor *pp, SpToken at, const SpTokens *operands);
/* Where the operands name a file that exists. */
SpSet sp_pp_has_include(SpPreprocessor *pp, SpToken at, const SpTokens *operands);
void sp_pp_use_file(SpPreprocessor *pp, const SpFile *file, SpSet when);
void sp_pp_pragma(SpExpander *expander, SpToken at, const SpToken *operands, size_t count);
/* Appends the tokens' text, with a space wherever they had white space. */
void sp_pp_write(const SpPreprocessor *pp, const SpToken *tokens, size_t count, SpBuf *out);

/* uniforms.c */

void sp_uniforms_declare(SpPreprocessor *pp, SpSet when);
/* Turns Buffer.Member into Buffer_Member throughout the family's tokens. */
void sp_uniforms_join(SpPreprocessor *pp);

/* A token that stands for a place in the manifest. */
SpToken sp_pp_token_at(SpPreprocessor *pp, SpPlace place, SpSet when);

#endif
