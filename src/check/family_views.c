#include "check/family.h"

void sp_view_give_up(SpCellView *view, size_t index)
{
    SpFacts *facts = SP_NEW(view->subject->family->arena, SpFacts, 1);
    facts->obstacle = view->cells.items[index].reason;
    view->subject->facts[index] = facts;
    view->cells.items[index].kind = SP_CELL_UNKNOWN;
}

SpCellView sp_view_new(SpChecker *checker, const SpSubject *whole, SpCells cells,
                       SpClaimPlan *claim)
{
    SpSlice *slice = sp_slice_borrow(whole->shown.slice);
    SpBatch batch = {.slice = slice};
    SP_EACH (cell, cells)
        sp_slice_add_stand_in(slice, cell->when);
    SpCellView view = {sp_subject_new(slice), cells};
    SP_EACH (placement, whole->shown.placements)
        SP_PUSH(view.subject->shown.placements, *placement);
    if (claim) {
        SP_PUSH(view.subject->claims, *claim);
        *claim =
            (SpClaimPlan){.name = claim->name, .contract = claim->contract, .when = claim->when};
    }
    for (size_t i = 0; i < cells.count; i++) {
        if (cells.items[i].kind == SP_CELL_UNKNOWN)
            sp_view_give_up(&view, i);
        else
            batch.within = sp_or(whole->family->space, batch.within, cells.items[i].when);
    }
    sp_subject_ask(view.subject, &batch);
    sp_driver_queue(checker->driver, &batch);
    return view;
}

static void note_examples(const SpCellView *view, const SpCheckResult *result, SpDiags *diags)
{
    SpSpace *space = view->subject->family->space;
    SpSet doubted = SP_NONE;
    SP_EACH (cell, view->cells)
        if (cell->kind == SP_CELL_DOUBTED)
            doubted = sp_or(space, doubted, cell->when);
    for (size_t i = 0; i < result->diag_count; i++) {
        SpDiag *diag = &diags->items[result->first_diag + i];
        if (sp_set_meets(space, doubted, result->diag_sets[i]))
            sp_diag_note(diags, diag, diag->place,
                         "one of these permutations was compiled and shows this; the proof fails "
                         "for the others too, which are too varied to compile");
    }
}

void sp_view_conclude(SpCellView *view, SpSubject *whole, SpDiags *diags)
{
    SpSlice *slice = view->subject->shown.slice;
    SP_EACH (result, view->subject->shown.results) {
        note_examples(view, result, diags);
        if (result->failure)
            result->failure =
                sp_arena_copy(whole->family->arena, sp_diag_copy(&whole->failures, result->failure),
                              sizeof(SpDiag));
        SP_PUSH(whole->shown.results, *result);
    }
    sp_subject_free(view->subject);
    sp_slice_free(slice);
    SP_VEC_FREE(view->cells);
}
