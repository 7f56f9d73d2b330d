/* The family's prover settles what it can, and names the cells that are left. One member of each is
 * compiled, and judged as a distinct source would be. */
#include "check/family.h"

typedef struct {
    SpChecker *checker;
    SpSubject *subject;
    SpTypedFamily typed;
    SpFamilyProver *prover;
    SpCells gaps;
} Examination;

static void add_gaps(Examination *exam, const SpFaults *faults)
{
    SpFamily *family = exam->subject->family;
    SpSet seen = SP_NONE;
    for (size_t i = 0; i < faults->when.count; i++) {
        const SpDiag *fault = &faults->diags.items[i];
        SpSet when = sp_minus(family->space, faults->when.items[i], seen);
        seen = sp_or(family->space, seen, when);
        if (when)
            SP_PUSH(exam->gaps,
                    (SpCell){SP_CELL_UNKNOWN, when,
                             sp_arena_printf(family->arena, "%s (%s:%u)", fault->message,
                                             fault->place.file, fault->place.line)});
    }
}

static void start_prover(Examination *exam)
{
    SpSet within = sp_family_sound(exam->subject->family);
    SpFaults gaps = {0};
    exam->typed = sp_typed_sound_family(exam->subject->family, &within, &gaps);
    add_gaps(exam, &gaps);
    sp_faults_free(&gaps);
    exam->prover = sp_family_prover_new(&exam->typed, within);
    sp_family_gaps(exam->prover, within, &exam->gaps);
}

/* Where the format decides the verdict, a module is judged, with the words that explain that. */
static bool is_provable(const SpContract *contract, const SpFormat *format, unsigned channel)
{
    if (channel >= format->channel_count)
        return false;
    bool has_bits = format->kind == SP_FORMAT_UNORM || format->kind == SP_FORMAT_UINT ||
                    format->kind == SP_FORMAT_SINT ||
                    (format->kind == SP_FORMAT_SRGB && channel == 3);
    return !contract->bit_mask ||
           (has_bits && !((uint64_t)contract->bit_mask >> format->bits[channel]));
}

static void doubt_placement(Examination *exam, const SpContract *contract, const SpWording *wording,
                            const SpPlacement *placement, SpCells *cells)
{
    SpSpace *space = exam->subject->family->space;
    SpStrings names = {0};
    for (size_t i = 0; i < SP_PHRASE_TEXTURES; i++)
        SP_EACH (name, wording->phrases[i].names)
            SP_PUSH(names, *name);
    SpFamilyClaim asked = {sp_contract_query(contract, wording, placement), contract->written,
                           !contract->given, names.items, names.count};
    asked.is_plain &= asked.query.is_expression || names.count <= 1;
    for (const char *letter = asked.query.channels; *letter; letter++)
        asked.is_plain &= is_provable(contract, placement->format, sp_channel_index(*letter));
    sp_family_doubt(exam->prover, &asked, sp_and(space, wording->when, placement->when), cells);
    SP_VEC_FREE(names);
}

/* Where the claim's value, if that is a name, is a variable. */
static SpSet find_named(Examination *exam, const SpClaimPlan *claim)
{
    SpSpace *space = exam->subject->family->space;
    SpSet named = SP_NONE;
    SP_EACH (wording, claim->wordings) {
        const SpPhrase *value = wording->obstacle ? NULL : &wording->phrases[SP_PHRASE_VALUE];
        if (value && *value->text && !value->is_expression)
            named = sp_or(
                space, named,
                sp_and(space, wording->when, sp_family_name_exists(exam->prover, value->text)));
    }
    return named;
}

/* Even a claim that is proved gets one real module, which tells if its name is misused. */
static void add_witness(Examination *exam, const SpClaimPlan *claim, SpSet placed, SpCells *cells)
{
    SpFamily *family = exam->subject->family;
    SpSet proved =
        sp_and(family->space, sp_and(family->space, claim->when, placed), sp_family_sound(family));
    SP_EACH (cell, *cells)
        proved = sp_minus(family->space, proved, cell->when);
    SpSet named = sp_and(family->space, proved, find_named(exam, claim));
    SpChoice point[SP_MAX_AXES];
    if (sp_set_first(family->space, named ?: proved, point))
        SP_PUSH(*cells, (SpCell){SP_CELL_ALIKE, sp_set_point(family->space, point), NULL});
}

static SpCellView start_contract(Examination *exam, SpClaimPlan *claim)
{
    SpSpace *space = exam->subject->family->space;
    SpCells cells = {0};
    SpSet placed = SP_NONE;
    SP_EACH (gap, exam->gaps)
        if (sp_set_meets(space, gap->when, claim->when))
            SP_PUSH(cells, *gap);
    SP_EACH (placement, exam->subject->shown.placements) {
        if (placement->target != claim->contract->target || placement->slot == SP_MAX_SLOTS)
            continue;
        SP_EACH (wording, claim->wordings)
            if (!wording->obstacle)
                doubt_placement(exam, claim->contract, wording, placement, &cells);
        placed = sp_or(space, placed, placement->when);
    }
    add_witness(exam, claim, placed, &cells);
    return sp_view_new(exam->checker, exam->subject, cells, claim);
}

/* A cell whose example meets the contract is not refuted, and still not proved. */
static void weigh_examples(SpCellView *view)
{
    SpSubject *subject = view->subject;
    SpDiags unheard = {0};
    sp_judge_contract(subject, subject->claims.items, &unheard);
    SpSet failing = subject->shown.results.items[--subject->shown.results.count].failing;
    for (size_t i = 0; i < view->cells.count; i++)
        if (view->cells.items[i].kind == SP_CELL_DOUBTED &&
            sp_minus(subject->family->space, view->cells.items[i].when, failing))
            sp_view_give_up(view, i);
    sp_diags_free(&unheard);
}

/* A member may be missing from the few permutations that were compiled, and yet be no mistake. */
static bool confirm_name(Examination *exam, const SpCellView *view)
{
    SpSpace *space = exam->subject->family->space;
    const SpClaimPlan *claim = view->subject->claims.items;
    SpSet exists = find_named(exam, claim);
    bool was_compiled = !exists;
    SP_EACH (cell, view->cells) {
        SpChoice point[SP_MAX_AXES];
        was_compiled |= cell->kind != SP_CELL_UNKNOWN && sp_set_first(space, cell->when, point) &&
                        sp_set_contains(space, exists, point);
    }
    return !was_compiled || sp_confirm_name(view->subject, claim, exam->checker->diags);
}

/* What a pass reads shows only in its modules. */
static SpCellView start_read(Examination *exam, SpClaimPlan *claim)
{
    SpChecker *checker = exam->checker;
    SpCells cells = {0};
    SpDiags refusal = {0};
    SpFamily *family = exam->subject->family;
    SpSlice *slice = sp_slice_new(family, &checker->options->slicing, &refusal);
    if (slice)
        SP_EACH (class_, slice->classes)
            SP_PUSH(cells, (SpCell){SP_CELL_ALIKE, class_->when, NULL});
    else
        SP_PUSH(cells, (SpCell){SP_CELL_UNKNOWN, sp_family_sound(family),
                                "the reader has too many distinct sources (--max-variants)"});
    sp_slice_free(slice);
    sp_diags_free(&refusal);
    return sp_view_new(checker, exam->subject, cells, claim);
}

static void judge_view(Examination *exam, SpCellView *view)
{
    SpSubject *subject = view->subject;
    const SpClaimPlan *claim = subject->claims.items;
    if (claim->read) {
        sp_judge_read(exam->checker, subject, claim);
        return;
    }
    weigh_examples(view);
    sp_judge_contract(subject, claim, exam->checker->diags);
}

static void judge_claims(Examination *exam)
{
    SpSubject *subject = exam->subject;
    SpDiags *diags = exam->checker->diags;
    SP_VEC(SpCellView) views = {0};
    SP_EACH (claim, subject->claims) {
        if (claim->is_writer_half)
            continue;
        SpCellView view = claim->contract ? start_contract(exam, claim) : start_read(exam, claim);
        SP_PUSH(views, view);
    }
    sp_driver_wait(exam->checker->driver);
    SP_EACH (view, views)
        if (!sp_diags_have_setup_error(diags) && !exam->checker->options->is_trial)
            confirm_name(exam, view);
    SP_EACH (view, views) {
        if (!sp_diags_have_setup_error(diags))
            judge_view(exam, view);
        sp_view_conclude(view, subject, diags);
    }
    SP_VEC_FREE(views);
}

void sp_judge_family(SpChecker *checker, SpSubject *subject)
{
    Examination exam = {.checker = checker, .subject = subject};
    start_prover(&exam);
    judge_claims(&exam);
    if (subject->family->shader->layout && !sp_diags_have_setup_error(checker->diags))
        sp_judge_family_layout(checker, subject, exam.prover, &exam.gaps);
    SP_EACH (result, subject->shown.results)
        result->method = result->read ? SP_METHOD_MODULES : SP_METHOD_FAMILY;
    if (checker->options->lists_contents)
        sp_list_family_contents(subject, exam.prover, &exam.gaps);
    sp_family_report(subject->family, &subject->family->faults, checker->diags);
    sp_family_prover_free(exam.prover);
    sp_typed_family_free(&exam.typed);
    SP_VEC_FREE(exam.gaps);
}
