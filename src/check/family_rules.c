/* A layout's rules, for a whole family. A cell speaks for some channels of one slot, so the rest of
 * its stand-in's facts is hidden from the rules. */
#include "check/family.h"

typedef struct {
    uint32_t slot;
    unsigned channels; /* whose definedness is in doubt */
} Concern;

typedef struct {
    SpSubject *subject;
    SpFamilyProver *prover;
    SpCells cells;
    SP_VEC(Concern) concerns; /* in step with the cells */
} Inquiry;

static void add_cell(Inquiry *inquiry, SpCell cell, Concern concern)
{
    for (size_t i = 0; i < inquiry->cells.count; i++) {
        const SpCell *known = &inquiry->cells.items[i];
        if (known->when == cell.when && known->kind == cell.kind && cell.kind != SP_CELL_DOUBTED &&
            inquiry->concerns.items[i].slot == concern.slot) {
            inquiry->concerns.items[i].channels |= concern.channels;
            return;
        }
    }
    SP_PUSH(inquiry->cells, cell);
    SP_PUSH(inquiry->concerns, concern);
}

static void doubt_channels(Inquiry *inquiry, const SpPlacement *placement, SpSet declared)
{
    static const char *const letters[] = {"r", "g", "b", "a"};
    SpSpace *space = inquiry->subject->family->space;
    for (unsigned channel = 0; channel < placement->format->channel_count; channel++) {
        SpFamilyClaim claim = {{SP_CLAIM_WRITTEN, placement->slot, .channels = letters[channel]},
                               .is_written = true,
                               .is_plain = true};
        SpCells cells = {0};
        sp_family_doubt(inquiry->prover, &claim,
                        sp_minus(space, sp_and(space, declared, placement->when),
                                 sp_find_waived(inquiry->subject, placement, channel)),
                        &cells);
        SP_EACH (cell, cells)
            add_cell(inquiry, *cell, (Concern){placement->slot, 1U << channel});
        SP_VEC_FREE(cells);
    }
}

static void doubt_output(Inquiry *inquiry, uint32_t slot, SpOutputType type)
{
    SpSpace *space = inquiry->subject->family->space;
    SpSet declared = sp_family_outputs(inquiry->prover, slot, type), misfits = declared;
    SP_EACH (placement, inquiry->subject->shown.placements) {
        if (placement->slot != slot || !declared)
            continue;
        doubt_channels(inquiry, placement, declared);
        if (sp_output_type_of(placement->format) == type)
            misfits = sp_minus(space, misfits, placement->when);
    }
    if (misfits)
        add_cell(inquiry, (SpCell){SP_CELL_ALIKE, misfits, NULL}, (Concern){slot, 0});
}

static void hide_the_rest(SpCellView *view, size_t index, Concern concern)
{
    const SpFacts *all = view->subject->facts[index];
    if (!all || *all->obstacle)
        return;
    SpFacts *facts = SP_NEW(view->subject->family->arena, SpFacts, 1);
    SpSlotFacts *slot = &facts->slots[concern.slot];
    bool is_defined = true;
    facts->obstacle = "";
    *slot = all->slots[concern.slot];
    for (unsigned channel = 0; channel < 4; channel++) {
        if (!(concern.channels >> channel & 1))
            slot->channels[channel].defined = SP_PROVED;
        is_defined &= slot->channels[channel].defined == SP_PROVED;
    }
    view->subject->facts[index] = facts;
    if (is_defined && view->cells.items[index].kind == SP_CELL_DOUBTED)
        sp_view_give_up(view, index);
}

void sp_judge_family_layout(SpChecker *checker, SpSubject *subject, SpFamilyProver *prover,
                            const SpCells *gaps)
{
    Inquiry inquiry = {.subject = subject, .prover = prover};
    SP_EACH (gap, *gaps)
        add_cell(&inquiry, *gap, (Concern){0});
    for (uint32_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        for (SpOutputType type = SP_OUTPUT_FLOAT; type <= SP_OUTPUT_SINT; type++)
            doubt_output(&inquiry, slot, type);
    SpCellView view = sp_view_new(checker, subject, inquiry.cells, NULL);
    sp_driver_wait(checker->driver);
    for (size_t i = 0; i < view.cells.count; i++) {
        if (!view.subject->facts[i])
            view.cells.items[i] =
                (SpCell){SP_CELL_UNKNOWN, view.cells.items[i].when, "the shader does not compile"};
        if (view.cells.items[i].kind == SP_CELL_UNKNOWN)
            sp_view_give_up(&view, i);
        hide_the_rest(&view, i, inquiry.concerns.items[i]);
    }
    sp_judge_layout(view.subject, checker->diags);
    sp_view_conclude(&view, subject, checker->diags);
    SP_VEC_FREE(inquiry.concerns);
}
