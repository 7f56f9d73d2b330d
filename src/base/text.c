#include "base/text.h"

#include "base/vec.h"

#include "os/os.h"

#include <ctype.h>
#include <string.h>

int sp_compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool sp_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool sp_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool sp_is_identifier(const char *text)
{
    if (!*text || isdigit((unsigned char)*text))
        return false;
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return !*text;
}

bool sp_is_utf8(const char *bytes, size_t size)
{
    return sp_os_is_utf8(bytes, size);
}

const char *sp_as_utf8(SpArena *arena, const char *text)
{
    if (sp_is_utf8(text, strlen(text)))
        return text;
    char *copy = sp_arena_strdup(arena, text);
    for (char *at = copy; *at; at++) {
        if (!isascii(*at))
            *at = '?';
    }
    return copy;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][SP_LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void sp_suggest(SpSuggestion *suggestion, const char *candidate)
{
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    size_t allowed = sp_most_edits(wanted_length);
    if (wanted_length > SP_LONGEST_SUGGESTION || length > SP_LONGEST_SUGGESTION ||
        length > wanted_length + allowed || wanted_length > length + allowed ||
        strcmp(candidate, suggestion->wanted) == 0)
        return;
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance > allowed || distance >= wanted_length)
        return;
    /* Ties go by spelling, so the order of the candidates does not matter. */
    if (!suggestion->best || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *sp_suggestion_text(SpArena *arena, const SpSuggestion *suggestion)
{
    return suggestion->best ? sp_arena_printf(arena, "; did you mean '%s'?", suggestion->best) : "";
}
