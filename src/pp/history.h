/* A family's events and written lines, indexed by macro and by branch. */
#ifndef SHADERPERM_PP_HISTORY_H
#define SHADERPERM_PP_HISTORY_H

#include "base/json.h"
#include "pp/events.h"
#include "pp/lines.h"

typedef struct {
    const SpEvent *next_change; /* DEFINE, UNDEF: the next of these for the same name */
    const SpEvent *test;        /* DEFINED, VALUE, EXPAND: the BRANCH whose condition it is in */
    const SpEvent *previous;    /* BRANCH: the one before it in its group */
    const SpEvent *first_asked; /* BRANCH: its condition's events run from this one up to it */
} SpEventTies;

typedef struct {
    SpAtom name;
    const SpEvent *first_change, *last_change;
    const SpAxis *axis; /* the one that can define it */
    bool is_tested;
    bool is_written; /* a #define or #undef in some file names it, taken or not */
} SpNameFacts;

typedef struct {
    SpFamily *family;
    const SpEvent *events, *end;
    SpEventTies *ties; /* in step with events */
    SP_VEC(SpNameFacts) names;
    SpMap name_at;        /* from an atom to 1 + an index into names */
    SpWrittenLines lines; /* of all its files */
    SpMap line_at;        /* from file and line number to 1 + an index into lines */
    SpMap asked;          /* for sp_test_also_has */
} SpHistory;

/* Borrows a family that was opened with record_events. */
void sp_history_init(SpHistory *history, SpFamily *family);
void sp_history_free(SpHistory *history);

static inline const SpEventTies *sp_ties(const SpHistory *history, const SpEvent *event)
{
    return &history->ties[event - history->events];
}

static inline SpHash sp_line_key(const SpToken *token)
{
    return sp_key(token->file, token->line);
}

/* Loops over the DEFINE and UNDEF events of a name. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `change`
#define SP_EACH_CHANGE(change, history, name)                                                      \
    for (const SpEvent *change = sp_name_facts(history, name).first_change; change;                \
         (change) = sp_ties(history, change)->next_change)
// NOLINTEND(bugprone-macro-parentheses)

SpNameFacts sp_name_facts(const SpHistory *history, SpAtom name);
/* Whether the name is meant as a macro, and is no plain word of the shader. */
bool sp_is_macro_name(const SpHistory *history, SpAtom name);
/* The BRANCH or INCLUDE event around this one, or NULL. */
const SpEvent *sp_enclosing(const SpHistory *history, const SpEvent *event);
/* For a DEFINED or VALUE event: whether its test has an event of that kind for the same name. */
bool sp_test_also_has(const SpHistory *history, const SpEvent *event, SpEventKind kind);
/* The token with that text among these, or NULL. */
const SpToken *sp_find_token(const SpToken *tokens, size_t count, SpAtom text);
/* Where the macro, after the last line, is an integer, with each value appended. Elsewhere it is
 * undefined, a function, or text such as `half3` or `0.5`. */
SpSet sp_integer_values(const SpHistory *history, SpAtom name, SpSet within, SpIfValues *out);

/* Where the manifest gives an axis ("axes") or a define ("defines") of the family's shader.
 * `manifest` starts zeroed, is loaded on first use, and is freed by the caller. */
SpPlace sp_manifest_key_place(const SpFamily *family, SpJson *manifest, const char *section,
                              const char *key);

/* history_idioms.c */

bool sp_is_include_guard(const SpHistory *history, const SpEvent *branch);
/* Whether the branch is all of its group, and holds nothing but a #define of the name. */
bool sp_branch_only_defines(const SpHistory *history, const SpEvent *branch, SpAtom name);
/* Whether it defines a name that its test asks about, as defaults and include guards do. */
bool sp_branch_is_default(const SpHistory *history, const SpEvent *branch);
/* Whether it starts with #error or #warning. */
bool sp_branch_is_assertion(const SpHistory *history, const SpEvent *branch);
/* Whether the rest of the test's group goes on to use or change the name, or holds an #error. */
bool sp_group_minds(const SpHistory *history, const SpEvent *test, SpAtom name);
/* Where a DEFINED or VALUE event's name is written, which may be in a macro that the test expands.
 */
const SpToken *sp_written_name(const SpHistory *history, const SpEvent *event);

#endif
