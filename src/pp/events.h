/* What the preprocessor did and under which condition, for the commands that explain a family.
 * Everything here lives as long as the family, and covers invalid permutations too. */
#ifndef SHADERPERM_PP_EVENTS_H
#define SHADERPERM_PP_EVENTS_H

#include "pp/family.h"

typedef enum {
    SP_FROM_SOURCE,
    SP_FROM_AXIS,
    SP_FROM_MANIFEST,
    SP_FROM_FRONT_END,
    SP_BUILTIN_LINE,
    SP_BUILTIN_FILE,
    SP_BUILTIN_COUNTER,
    SP_BUILTIN_HAS_INCLUDE,
    SP_BUILTIN_PRAGMA,
} SpMacroOrigin;

#define SP_NO_PARAMETER UINT16_MAX

typedef struct {
    SpToken name; /* at the place of the definition */
    SpMacroOrigin origin;
    const SpToken *body;
    const uint16_t *parameter_of; /* for each token of the body: an index, or SP_NO_PARAMETER */
    uint32_t body_count;
    uint16_t parameter_count; /* the variadic one included */
    bool function_like, variadic;
    bool cut_off; /* the body cannot be whole: it has an open bracket, or ends in an operator */
} SpDefinition;

/* What a name means in some permutations. The meanings of one name are disjoint. */
typedef struct {
    SpSet when;
    const SpDefinition *definition;
} SpMeaning;

typedef enum {
    SP_EVENT_DEFINE,     /* `definition` takes effect; axes and the manifest's defines come first */
    SP_EVENT_REDEFINE,   /* just before a DEFINE: it replaces `definition`, whose text differs */
    SP_EVENT_UNDEF,      /* `subset`: where the name was defined */
    SP_EVENT_DEFINED,    /* #ifdef, #ifndef or defined(); `subset`: where the name is defined */
    SP_EVENT_VALUE,      /* a name's value is read by #if; `subset`: where the name is defined */
    SP_EVENT_EXPAND,     /* `definition` is expanded; NULL stands for many numbers in an #if */
    SP_EVENT_BRANCH,     /* #if, #elif or #else. `when`: its group is reached; `subset`: taken */
    SP_EVENT_INCLUDE,    /* the token is the name as spelt; `path` is the file found */
    SP_EVENT_WRONG_CASE, /* just before an INCLUDE whose name matched only by ignoring case */
    SP_EVENT_PRAGMA,     /* one that goes to the compiler; the token is its whole line */
} SpEventKind;

typedef struct {
    SpEventKind kind;
    SpToken token; /* the name or directive concerned; token.when is the event's condition */
    SpSet subset;
    uint32_t branch;   /* 1 + the index of the enclosing BRANCH or INCLUDE event; 0 for none */
    uint32_t end_line; /* BRANCH: the line of the directive that ends it */
    const SpDefinition *definition;
    const char *path;
    SpAtom directive;        /* INCLUDE: its name, since Unity also has include_with_pragmas */
    const SpToken *operands; /* BRANCH: the tokens after the directive's name */
    uint32_t operand_count;
} SpEvent;

/* In source order. Empty unless the family was opened with record_events. */
const SpEvent *sp_family_events(const SpFamily *family, size_t *count);
/* What the name means after the last line. Where no meaning holds, it is undefined. */
const SpMeaning *sp_family_meanings(const SpFamily *family, SpAtom name, size_t *count);

typedef struct {
    SpSet when;
    uint64_t bits;
    bool is_unsigned;
    bool divides_by_zero; /* never set in a result */
} SpIfValue;
typedef SP_VEC(SpIfValue) SpIfValues;

/* Appends the values that an #if expression takes after the last line, within some permutations.
 * Returns those in which it is no expression, or has more values than are worth listing. */
SpSet sp_family_values(SpFamily *family, const char *expression, SpSet within, SpIfValues *out);

typedef struct {
    SpSet when;
    SpAtom text;
} SpSpelling;
typedef SP_VEC(SpSpelling) SpSpellings;

/* Appends each text that `text` expands to after the last line. False if there are too many. */
bool sp_family_spellings(SpFamily *family, const char *text, SpSpellings *out);

/* Whether the manifest, or a source of any of its shaders, defines or tests the name. If not,
 * `*nearest` is a name that one does, or NULL. */
bool sp_family_knows(SpFamily *family, const char *name, const char **nearest);

#endif
