/* Diagnostics as values. Every folder collects them; only cli prints them. */
#ifndef SHADERPERM_BASE_DIAG_H
#define SHADERPERM_BASE_DIAG_H

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

/* Each value is the exit status that it brings. */
typedef enum {
    SP_WARNING = 0,
    SP_SHADER_ERROR = 1, /* a shader is at fault */
    SP_SETUP_ERROR = 2,  /* the call, the manifest or the file system is */
} SpSeverity;

typedef struct {
    const char *file;      /* NULL: the call itself */
    uint32_t line, column; /* from 1; 0 when unknown */
} SpPlace;

#define SP_NOWHERE ((SpPlace){NULL, 0, 0})

typedef struct SpNote {
    SpPlace place;
    const char *text;
    struct SpNote *next;
} SpNote;

typedef struct {
    const char *macro;
    const char *text; /* the replacement text */
} SpDefine;

typedef struct {
    SpSeverity severity;
    SpPlace place;
    const char *message;
    SpNote *notes;
    const char *rule;  /* a lint rule or a contract's name, or NULL */
    const char *macro; /* the macro that it is about, or NULL */
    /* If the source line is worth showing, the token that stands at the place; or else NULL. */
    const char *spelling;

    /* Which permutations it is about. `shader` may be NULL; the rest is set with `condition`. */
    const char *shader;
    const char *condition; /* "1" for all of them */
    uint64_t count, total; /* of those selected */
    bool is_sample;        /* the condition says nothing of the others */
    const SpDefine *example;
    size_t example_count;
} SpDiag;

/* Owns its diagnostics and all their strings. A zeroed list is empty. */
typedef struct {
    SpDiag *items;
    size_t count, capacity;
    SpArena *arena;
    bool had_setup_error; /* one was added as such */
} SpDiags;

/* Both copy every string. The result is valid until the list grows. */
SpDiag *sp_diag(SpDiags *diags, SpSeverity severity, SpPlace place, const char *format, ...)
    SP_PRINTF(4, 5);
SpDiag *sp_diag_copy(SpDiags *diags, const SpDiag *diag);
/* Appends a note to a diagnostic of this list. */
void sp_diag_note(SpDiags *diags, SpDiag *diag, SpPlace place, const char *format, ...)
    SP_PRINTF(4, 5);

/* For strings that are set on a diagnostic of this list afterwards. */
SpArena *sp_diags_arena(SpDiags *diags);
/* The exit status that the list calls for. */
int sp_diags_status(const SpDiags *diags);
/* Quick enough to ask after each shader, however many warnings there are. */
bool sp_diags_have_setup_error(const SpDiags *diags);
void sp_diags_free(SpDiags *diags);

#endif
