/* A diff of the two conditional texts would blame an #if that was only turned round. So both are
 * read in step, with a cursor for each set of permutations that has reached the same two tokens. */
#include "diff/live_code.h"

#include "slice/census.h"

#include <string.h>

typedef struct {
    SpTokens tokens; /* with sets of the new space, and then an end that all permutations have */
    const SpAtoms *atoms;
} LiveCode;

typedef struct {
    size_t old_at;
    SpSet when;
} CodeCursor;

/* The cursors whose two positions have one sum, which are the only ones that can meet. */
typedef SP_VEC(CodeCursor) Front;

static LiveCode read_live_code(SpVersion version, SpSpace *space)
{
    SpFamily *family = version.family;
    LiveCode code = {.atoms = family->atoms};
    SpSet *live = sp_census_liveness(family, version.compared), last = SP_NONE, moved = SP_NONE;
    SpToken end = {SP_ATOM_EMPTY, SP_ALL,
                   .file = sp_atom(family->atoms, family->files.items[0].path)};
    for (size_t i = 0; i < family->tokens.count; i++) {
        if (!live[i])
            continue;
        if (live[i] != last)
            moved =
                space == family->space ? live[i] : sp_set_transfer(family->space, live[i], space);
        last = live[i];
        SP_PUSH(code.tokens, family->tokens.items[i]);
        SP_LAST(code.tokens).when = moved;
    }
    SP_PUSH(code.tokens, end);
    free(live);
    return code;
}

static void move_to(SpSpace *space, Front *front, size_t old_at, SpSet when)
{
    if (!when)
        return;
    size_t at = front->count;
    while (at && front->items[at - 1].old_at > old_at)
        at--;
    if (at && front->items[at - 1].old_at == old_at) {
        front->items[at - 1].when = sp_or(space, front->items[at - 1].when, when);
        return;
    }
    SP_PUSH(*front, (CodeCursor){0});
    memmove(front->items + at + 1, front->items + at, (front->count - 1 - at) * sizeof(CodeCursor));
    front->items[at] = (CodeCursor){old_at, when};
}

static void depart(SpSpace *space, SpDeparture found, SpDepartures *out)
{
    SP_EACH (known, *out) {
        if (known->new_place.line == found.new_place.line &&
            !strcmp(known->new_place.file, found.new_place.file)) {
            known->when = sp_or(space, known->when, found.when);
            return;
        }
    }
    SP_PUSH(*out, found);
}

void sp_find_departures(SpVersion before, SpVersion after, SpDepartures *out)
{
    SpSpace *space = after.family->space;
    LiveCode old = read_live_code(before, space), new_ = read_live_code(after, space);
    Front fronts[3] = {0};
    move_to(space, fronts, 0, after.compared);
    for (size_t sum = 0; sum < old.tokens.count + new_.tokens.count; sum++) {
        Front *next = &fronts[(sum + 1) % 3];
        SP_EACH (cursor, fronts[sum % 3]) {
            const SpToken *was = &old.tokens.items[cursor->old_at];
            const SpToken *is = &new_.tokens.items[sum - cursor->old_at];
            SpSet has_old = sp_and(space, cursor->when, was->when);
            SpSet has_both = sp_and(space, has_old, is->when);
            move_to(space, next, cursor->old_at, sp_minus(space, has_old, has_both));
            move_to(space, next, cursor->old_at + 1, sp_minus(space, cursor->when, has_old));
            if (has_both &&
                strcmp(sp_atom_text(old.atoms, was->text), sp_atom_text(new_.atoms, is->text)) != 0)
                depart(space,
                       (SpDeparture){has_both, sp_token_place(old.atoms, was),
                                     sp_token_place(new_.atoms, is)},
                       out);
            else if (was->text != SP_ATOM_EMPTY)
                move_to(space, &fronts[(sum + 2) % 3], cursor->old_at + 1, has_both);
        }
        fronts[sum % 3].count = 0;
    }
    for (size_t i = 0; i < SP_COUNT_OF(fronts); i++)
        SP_VEC_FREE(fronts[i]);
    SP_VEC_FREE(old.tokens);
    SP_VEC_FREE(new_.tokens);
}
