/* Small helpers on strings. */
#ifndef SHADERPERM_BASE_TEXT_H
#define SHADERPERM_BASE_TEXT_H

#include "base/memory.h"

#include <stdbool.h>

bool sp_starts_with(const char *text, const char *prefix);
bool sp_ends_with(const char *text, const char *suffix);
/* True for a C identifier of ASCII letters. */
bool sp_is_identifier(const char *text);
bool sp_is_utf8(const char *bytes, size_t size);
/* `text` itself if it is UTF-8, or else a copy in the arena with '?' for each byte over 127. */
const char *sp_as_utf8(SpArena *arena, const char *text);

/* Finds what a misspelt name probably meant: set `wanted`, zero the rest, offer each candidate. */
typedef struct {
    const char *wanted;
    const char *best; /* borrowed from the candidates; NULL while none is near enough */
    size_t distance;  /* of best, in edits; letter case is free */
} SpSuggestion;

enum { SP_LONGEST_SUGGESTION = 127 };

/* How far a suggestion may be from a name of that length. */
static inline size_t sp_most_edits(size_t length)
{
    return (length + 2) / 3;
}

void sp_suggest(SpSuggestion *suggestion, const char *candidate);
/* "; did you mean 'x'?" in the arena, or "" when nothing was near. */
const char *sp_suggestion_text(SpArena *arena, const SpSuggestion *suggestion);

#endif
