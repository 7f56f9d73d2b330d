/* The declarations of a family, and which of them each permutation needs. Those are the ones at the
 * top, the members of namespaces, and methods. A struct's other members are part of the struct. */
#ifndef SHADERPERM_SLICE_DECLARATIONS_H
#define SHADERPERM_SLICE_DECLARATIONS_H

#include "pp/family.h"

#define SP_NO_DECLARATION UINT32_MAX

/* Declarations that share a token, in whatever permutations, count as one. */
typedef struct {
    uint32_t merged_into; /* its own index, if it stands for its group */
    SpSet kept;           /* needed there even if nothing names it */
    SpSet live;
} SpDeclaration;

typedef struct {
    SpAtom name;
    SpSet when;
    uint32_t declaration;
    uint32_t token;
    uint32_t owner; /* the struct, if this declares a method; or else SP_NO_DECLARATION */
} SpMention;
typedef SP_VEC(SpMention) SpMentions;

typedef enum {
    SP_NEEDS_NAME,
    SP_NEEDS_MEMBER_NAME, /* a name after a dot */
    SP_NEEDS_SCOPE,       /* the declaration `other`, which holds this one */
    SP_OFFERS_METHOD,     /* the declaration `other`, which is live too if its name is */
} SpNeedKind;

/* What follows from a declaration being live. */
typedef struct {
    SpNeedKind kind;
    SpSet when;
    uint32_t declaration, other;
    SpAtom name;
} SpNeed;

typedef struct {
    SpFamily *family;
    SpSet *when;           /* by token: its condition within the permutations of interest */
    uint32_t *declaration; /* by token; SP_NO_DECLARATION for a pragma or an absent token */
    SP_VEC(SpDeclaration) declarations;
    SpMentions declared; /* a library's entry points also declare its entry, the empty name */
    SpMentions called;   /* by initialisers that may run though nothing names them */
    SP_VEC(SpNeed) needs;
    SpSet unbalanced; /* there the brackets do not match, so nothing may be stripped */
    SpSet unclear;    /* there the entry's name is in something that was not recognised */
} SpOutline;

/* Fills a zeroed outline for the permutations of `within`. */
void sp_outline_scan(SpOutline *outline, SpFamily *family, SpSet within);
/* Sets `live` on each declaration, starting from the entry point. */
void sp_outline_mark_live(SpOutline *outline, SpSet within);
/* Appends the tokens of the declarations that some words need, directly or not. Overwrites `live`.
 */
void sp_outline_list_needed(SpOutline *outline, const SpTokens *words, SpTokens *out);
void sp_outline_free(SpOutline *outline);

#endif
