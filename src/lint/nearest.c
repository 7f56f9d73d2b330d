/* Comparing each misspelt name with each known one is quadratic. Sorted names are a trie: names
 * with one prefix share its rows of edit distances, and are passed over together once it is too far
 * off. That prunes little when many edits are allowed, so such searches share a budget. */
#include "lint/nearest.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { MOST_FAR_WORK = 100 * 1000 * 1000 }; /* cells: about 0.2 s */

typedef struct {
    char wanted[SP_LONGEST_SUGGESTION + 1]; /* in small letters */
    size_t length;
    /* [i][j]: the edits from the first i letters of the name at hand to the first j wanted. */
    uint8_t rows[SP_LONGEST_SUGGESTION + 1][SP_LONGEST_SUGGESTION + 1];
    size_t work;
} Search;

static int compare_names(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static char small(char letter)
{
    return (char)tolower((unsigned char)letter);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Fills the row of the name's first `depth` letters, and returns its least distance. */
static size_t fill_row(Search *search, const char *name, size_t depth)
{
    uint8_t *row = search->rows[depth];
    const uint8_t *above = search->rows[depth - 1];
    char letter = small(name[depth - 1]), before = small(name[depth > 1 ? depth - 2 : 0]);
    int nearest = row[0] = (uint8_t)depth;
    for (size_t j = 1; j <= search->length; j++) {
        int edits = least(least(above[j], row[j - 1]) + 1,
                          above[j - 1] + (letter != search->wanted[j - 1]));
        if (depth > 1 && j > 1 && letter == search->wanted[j - 2] &&
            before == search->wanted[j - 1])
            edits = least(edits, search->rows[depth - 2][j - 2] + 1);
        row[j] = (uint8_t)edits;
        nearest = least(nearest, edits);
    }
    search->work += search->length;
    return (size_t)nearest;
}

/* The first name after `at` that does not share its first `depth` letters. */
static size_t pass_prefix(const SpStrings *names, size_t at, size_t depth)
{
    size_t last = at;
    for (size_t step = 1; step;) {
        bool shares = last + step < names->count &&
                      strncasecmp(names->items[at], names->items[last + step], depth) == 0;
        last += shares ? step : 0;
        step = shares ? 2 * step : step / 2;
    }
    return last + 1;
}

static void offer_within(Search *search, const SpStrings *names, size_t edits,
                         SpSuggestion *suggestion)
{
    const char *previous = "";
    for (size_t at = 0, filled = 0; at < names->count;) {
        const char *name = names->items[at];
        size_t depth = 0;
        while (depth < filled && small(name[depth]) == small(previous[depth]))
            depth++;
        bool is_near = true;
        while (is_near && name[depth] && depth < SP_LONGEST_SUGGESTION)
            is_near = fill_row(search, name, ++depth) <= edits;
        if (is_near && search->rows[depth][search->length] <= edits)
            sp_suggest(suggestion, name);
        if (suggestion->best && suggestion->distance < edits)
            edits = suggestion->distance;
        previous = name;
        filled = depth;
        at = is_near ? at + 1 : pass_prefix(names, at, depth);
    }
}

void sp_suggest_nearest(SpNameIndex *index, SpSuggestion *suggestion)
{
    Search search = {.length = strlen(suggestion->wanted)};
    if (search.length > SP_LONGEST_SUGGESTION)
        return;
    for (size_t j = 0; j <= search.length; j++) {
        search.wanted[j] = small(suggestion->wanted[j]);
        search.rows[0][j] = (uint8_t)j;
    }
    if (!index->is_sorted)
        SP_SORT(index->names, compare_names);
    index->is_sorted = true;

    offer_within(&search, &index->names, SP_SURE_EDITS, suggestion);
    if (suggestion->best || index->work > MOST_FAR_WORK)
        return;
    search.work = 0;
    offer_within(&search, &index->names, sp_most_edits(search.length), suggestion);
    index->work += search.work;
}
