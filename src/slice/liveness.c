/* A declaration is live where a live token names it, and a method where its struct is live too.
 * Scopes are ignored and every declaration of a name counts, since dropping one overload or
 * specialisation would silently select another.
 *
 * Uses come after declarations, so working from the last declaration that has news settles nearly
 * every one in a single visit. */
#include "slice/declarations.h"
#include "slice/grammar.h"

#include <string.h>

/* The lists below are chained by links, each 1 + an index, or 0 at the end. */
typedef struct {
    SpSet as_global, as_method; /* where live code may mean it as each */
    uint32_t first_declared;
} Name;

typedef struct {
    SpOutline *outline;
    SpSpace *space;
    Name *names;             /* by atom */
    uint32_t *next_declared; /* by mention: that of the same name */
    uint32_t *first_need;    /* by declaration */
    uint32_t *next_need;     /* by need: that of the same declaration */
    char *has_news;          /* by declaration */
    size_t news_end;         /* none from here on has news */
} Marker;

static void link_lists(Marker *marker)
{
    const SpOutline *outline = marker->outline;
    for (uint32_t i = 0; i < outline->declared.count; i++) {
        uint32_t *first = &marker->names[outline->declared.items[i].name].first_declared;
        marker->next_declared[i] = *first;
        *first = i + 1;
    }
    for (uint32_t i = 0; i < outline->needs.count; i++) {
        const SpNeed *need = &outline->needs.items[i];
        if (need->kind != SP_NEEDS_SCOPE && !marker->names[need->name].first_declared)
            continue;
        marker->next_need[i] = marker->first_need[need->declaration];
        marker->first_need[need->declaration] = i + 1;
    }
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

static void mark_name(Marker *marker, SpAtom atom, SpSet when, bool is_member)
{
    SpSpace *space = marker->space;
    const SpOutline *outline = marker->outline;
    Name *name = &marker->names[atom];
    SpSet news = sp_minus(space, when, is_member ? name->as_method : name->as_global);
    if (!news)
        return;
    name->as_method = sp_or(space, name->as_method, news);
    if (!is_member)
        name->as_global = sp_or(space, name->as_global, news);
    for (uint32_t link = name->first_declared; link; link = marker->next_declared[link - 1]) {
        const SpMention *declared = &outline->declared.items[link - 1];
        SpSet meant = sp_and(space, news, declared->when);
        if (declared->owner != SP_NO_DECLARATION)
            mark_declaration(
                marker, declared->declaration,
                sp_and(space, meant, outline->declarations.items[declared->owner].live));
        else if (!is_member)
            mark_declaration(marker, declared->declaration, meant);
    }
}

static void meet_need(Marker *marker, const SpNeed *need, SpSet live)
{
    SpSet when = sp_and(marker->space, live, need->when);
    if (need->kind == SP_NEEDS_SCOPE)
        mark_declaration(marker, need->other, when);
    else if (need->kind == SP_OFFERS_METHOD)
        mark_declaration(marker, need->other,
                         sp_and(marker->space, when, marker->names[need->name].as_method));
    else
        mark_name(marker, need->name, when, need->kind == SP_NEEDS_MEMBER_NAME);
}

/* An initialiser that calls may have a side effect. */
static void mark_callers(Marker *marker)
{
    const SpAtoms *atoms = marker->outline->family->atoms;
    SP_EACH (call, marker->outline->called) {
        if (marker->names[call->name].first_declared ||
            !sp_is_pure_intrinsic(sp_atom_text(atoms, call->name)))
            mark_declaration(marker, call->declaration, call->when);
    }
}

static void spread_news(Marker *marker)
{
    const SpOutline *outline = marker->outline;
    for (char *last; !sp_space_overflowed(marker->space) &&
                     (last = memrchr(marker->has_news, 1, marker->news_end));) {
        size_t index = marker->news_end = (size_t)(last - marker->has_news);
        *last = 0;
        SpSet live = outline->declarations.items[index].live;
        for (uint32_t link = marker->first_need[index]; link; link = marker->next_need[link - 1])
            meet_need(marker, &outline->needs.items[link - 1], live);
    }
}

static Marker new_marker(SpOutline *outline, SpArena *arena)
{
    SpFamily *family = outline->family;
    size_t count = outline->declarations.count;
    Marker marker = {outline,
                     family->space,
                     SP_NEW(arena, Name, family->atoms->entries.count),
                     SP_NEW(arena, uint32_t, outline->declared.count),
                     SP_NEW(arena, uint32_t, count),
                     SP_NEW(arena, uint32_t, outline->needs.count),
                     SP_NEW(arena, char, count),
                     0};
    link_lists(&marker);
    return marker;
}

void sp_outline_list_needed(SpOutline *outline, const SpTokens *words, SpTokens *out)
{
    SpFamily *family = outline->family;
    SpArena *arena = sp_arena_new();
    Marker marker = new_marker(outline, arena);
    SP_EACH (declaration, outline->declarations)
        declaration->live = SP_NONE;
    SP_EACH (word, *words)
        mark_name(&marker, word->text, word->when,
                  word > words->items && word[-1].text == SP_ATOM_DOT);
    spread_news(&marker);
    sp_arena_free(arena);
    for (size_t i = 0; i < family->tokens.count; i++) {
        SpToken token = family->tokens.items[i];
        uint32_t declaration = outline->declaration[i];
        if (declaration != SP_NO_DECLARATION)
            token.when = sp_and(family->space, outline->when[i],
                                outline->declarations.items[declaration].live);
        else if (!strstr(sp_atom_text(family->atoms, token.text), "pack_matrix"))
            continue;
        if (token.when)
            SP_PUSH(*out, token);
    }
}

void sp_outline_mark_live(SpOutline *outline, SpSet within)
{
    SpFamily *family = outline->family;
    SpAtom entry = sp_atom(family->atoms, family->shader->entry);
    size_t count = outline->declarations.count;
    SpArena *arena = sp_arena_new();
    Marker marker = new_marker(outline, arena);
    for (uint32_t i = 0; i < count; i++)
        mark_declaration(
            &marker, i,
            sp_or(family->space, outline->declarations.items[i].kept, outline->unbalanced));
    mark_callers(&marker);
    mark_name(&marker, entry, within, false);
    spread_news(&marker);
    sp_arena_free(arena);
}
