/* What the sets of a term could not prove is tried cell by cell, as far as a budget goes. */
#include "prove/family/claims.h"

#include "base/buf.h"

/* docs/contracts.md states these. */
enum { MAX_WORK = 1500000, MAX_SET_NODES = 2000000, MOST_JOINED = 16 };

static bool observe_meaning(const Doubt *doubt, CellWalk *walk, const FamilyMeaning *meaning)
{
    if (!sp_cell_is_in(walk, meaning->when) || !meaning->holder)
        return true;
    sp_cell_term(walk, sp_meaning_exists(doubt->machine, meaning));
    TermList lanes = {0};
    const HlslVariable *variable = meaning->holder->variable;
    bool is_known = sp_meaning_lanes(doubt->machine, meaning, &lanes) ||
                    (variable->qualifiers & QUALIFIER_CONST && variable->initial);
    SP_EACH (lane, lanes)
        sp_cell_term(walk, *lane);
    SP_VEC_FREE(lanes);
    return is_known;
}

/* Shrinks the cell until its members agree on all that a verdict can rest on. */
static bool observe(const Doubt *doubt, CellWalk *walk)
{
    bool is_known = true;
    for (size_t i = 0; i < doubt->channel_count; i++)
        sp_cell_term(walk, doubt->channels[i]);
    for (size_t i = 0; i < doubt->claim->name_count; i++)
        SP_EACH (meaning, doubt->names[i].meanings)
            is_known &= observe_meaning(doubt, walk, meaning);
    sp_cell_term(walk, doubt->machine->survives);
    return is_known && !walk->has_failed;
}

static void split_cells(SpSpace *space, SpCells *cells, SpSet part)
{
    for (size_t i = 0, count = cells->count; i < count && cells->count < MOST_JOINED; i++) {
        SpCell inside = cells->items[i];
        inside.when = sp_and(space, inside.when, part);
        if (!inside.when || inside.when == cells->items[i].when)
            continue;
        cells->items[i].when = sp_minus(space, cells->items[i].when, part);
        SP_PUSH(*cells, inside);
    }
}

/* A constant is the commonest fault, and deserves its own message. */
static void add_joined(const Doubt *doubt, SpCell whole)
{
    LiftedShader *shader = doubt->shader;
    SpCells parts = {0};
    Alternatives alternatives = {0};
    SP_PUSH(parts, whole);
    for (size_t i = 0; i < doubt->channel_count; i++)
        if (doubt->channels[i])
            sp_list_alternatives(shader, doubt->channels[i], whole.when, &alternatives);
    SP_EACH (alternative, alternatives)
        if (sp_node(&shader->terms, alternative->term)->kind <= TERM_UNDEFINED)
            split_cells(shader->space, &parts, alternative->when);
    SP_EACH (part, parts)
        SP_PUSH(*doubt->cells, *part);
    SP_VEC_FREE(parts);
    SP_VEC_FREE(alternatives);
}

static const char *tell_progress(const Doubt *doubt, size_t proved_count, SpSet proved)
{
    SpBuf text = {0};
    sp_buf_puts(&text, "the family computes it in too many ways to try each");
    if (proved_count) {
        sp_buf_puts(&text, "; it holds for the first ");
        sp_buf_count(&text, proved_count);
        sp_buf_puts(&text, ", which are those of ");
        sp_buf_count(&text, sp_set_count(doubt->shader->space, proved));
        sp_buf_puts(&text, " permutations");
    }
    return sp_buf_finish(&text, doubt->shader->arena);
}

typedef struct {
    SpCells alike;
    SpSet failed, untried;
    size_t proved_count;
} Division;

static Division try_cells(const Doubt *doubt, SpSet set, CellProof *proof)
{
    SpSpace *space = doubt->shader->space;
    Division division = {0};
    CellWalk walk;
    sp_begin_cells(&walk, doubt->shader, set);
    while (walk.work < MAX_WORK && sp_space_size(space) < MAX_SET_NODES &&
           division.alike.count <= doubt->prover->most_cells && sp_next_cell(&walk)) {
        if (proof && proof(doubt, &walk) && !walk.has_failed && !walk.prover.terms.is_exhausted)
            division.proved_count++;
        else if (observe(doubt, &walk))
            SP_PUSH(division.alike, (SpCell){SP_CELL_ALIKE, walk.when, NULL});
        else
            division.failed = sp_or(space, division.failed, walk.when);
    }
    division.untried = sp_end_cells(&walk);
    return division;
}

void sp_divide(const Doubt *doubt, SpSet set, CellProof *proof, SpCellKind joined)
{
    SpSpace *space = doubt->shader->space;
    if (!set)
        return;
    Division division = try_cells(doubt, set, proof);
    SpSet unproved = division.failed;
    SP_EACH (cell, division.alike)
        unproved = sp_or(space, unproved, cell->when);
    const char *reason =
        tell_progress(doubt, division.proved_count,
                      sp_minus(space, set, sp_or(space, unproved, division.untried)));
    if (division.alike.count <= doubt->prover->most_cells &&
        (!division.untried || division.proved_count)) {
        SP_EACH (cell, division.alike)
            SP_PUSH(*doubt->cells, *cell);
        unproved = division.failed;
    }
    /* Where some cells hold, an example that fails says nothing of those that were not tried. */
    if (division.proved_count && division.untried)
        SP_PUSH(*doubt->cells, (SpCell){SP_CELL_UNKNOWN, division.untried, reason});
    else
        unproved = sp_or(space, unproved, division.untried);
    if (unproved)
        add_joined(doubt, (SpCell){joined, unproved, reason});
    SP_VEC_FREE(division.alike);
}
