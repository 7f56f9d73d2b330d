/* A declaration is live where a live token names it. Scopes are ignored and every declaration of a
 * name counts, since dropping one overload would silently select another.
 *
 * Uses come after declarations, so working from the last declaration that has news settles nearly
 * every one in a single visit. */
#include "slice/declarations.h"

#include <string.h>

typedef struct {
    SpSet live;
    uint32_t first_declared; /* 1 + an index into outline->declared, which is sorted by name */
} Name;

typedef struct {
    SpOutline *outline;
    SpSpace *space;
    Name *names;       /* by atom */
    size_t *first_use; /* by declaration, into outline->used */
    char *has_news;    /* by declaration */
    size_t news_end;   /* none from here on has news */
} Marker;

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_name(const void *first, const void *second)
{
    const SpMention *a = first, *b = second;
    return a->name != b->name ? compare_numbers(a->name, b->name)
                              : compare_numbers(a->token, b->token);
}

static int by_declaration(const void *first, const void *second)
{
    const SpMention *a = first, *b = second;
    return a->declaration != b->declaration ? compare_numbers(a->declaration, b->declaration)
                                            : by_name(a, b);
}

static void index_mentions(Marker *marker)
{
    SpOutline *outline = marker->outline;
    SP_SORT(outline->declared, by_name);
    for (size_t i = outline->declared.count; i--;)
        marker->names[outline->declared.items[i].name].first_declared = (uint32_t)i + 1;

    size_t kept = 0;
    SP_EACH (use, outline->used) {
        if (marker->names[use->name].first_declared)
            outline->used.items[kept++] = *use;
    }
    outline->used.count = kept;
    SP_SORT(outline->used, by_declaration);
    SP_EACH (use, outline->used)
        marker->first_use[use->declaration + 1]++;
    for (size_t i = 0; i < outline->declarations.count; i++)
        marker->first_use[i + 1] += marker->first_use[i];
}

static void mark_declaration(Marker *marker, uint32_t index, SpSet when)
{
    SpSet *live = &marker->outline->declarations.items[index].live;
    SpSet widened = sp_or(marker->space, *live, when);
    if (widened == *live)
        return;
    *live = widened;
    marker->has_news[index] = 1;
    marker->news_end = index < marker->news_end ? marker->news_end : index + 1;
}

static void mark_name(Marker *marker, SpAtom atom, SpSet when)
{
    Name *name = &marker->names[atom];
    SpSet news = sp_minus(marker->space, when, name->live);
    if (!news || !name->first_declared)
        return;
    name->live = sp_or(marker->space, name->live, news);
    const SpMentions *declared = &marker->outline->declared;
    for (size_t i = name->first_declared - 1;
         i < declared->count && declared->items[i].name == atom; i++)
        mark_declaration(marker, declared->items[i].declaration,
                         sp_and(marker->space, news, declared->items[i].when));
}

void sp_outline_mark_live(SpOutline *outline, SpSet within)
{
    SpFamily *family = outline->family;
    SpAtom entry = sp_atom(family->atoms, family->shader->entry);
    size_t count = outline->declarations.count;
    Marker marker = {outline,
                     family->space,
                     sp_calloc(family->atoms->entries.count, sizeof(Name)),
                     sp_calloc(count + 1, sizeof(size_t)),
                     sp_calloc(count, 1),
                     0};
    index_mentions(&marker);
    for (uint32_t i = 0; i < count; i++)
        mark_declaration(
            &marker, i,
            sp_or(family->space, outline->declarations.items[i].kept, outline->unbalanced));
    mark_name(&marker, entry, within);

    for (char *last; !sp_space_overflowed(family->space) &&
                     (last = memrchr(marker.has_news, 1, marker.news_end));) {
        size_t index = marker.news_end = (size_t)(last - marker.has_news);
        *last = 0;
        SpSet live = outline->declarations.items[index].live;
        for (size_t i = marker.first_use[index]; i < marker.first_use[index + 1]; i++)
            mark_name(&marker, outline->used.items[i].name,
                      sp_and(family->space, live, outline->used.items[i].when));
    }
    free(marker.names);
    free(marker.first_use);
    free(marker.has_news);
}
