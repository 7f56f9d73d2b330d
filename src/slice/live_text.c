#include "slice/live_text.h"

#include "base/file.h"

#define MODULUS ((UINT64_C(1) << 61) - 1)

static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c)
{
    unsigned __int128 wide = (unsigned __int128)a * b + c;
    uint64_t folded = (uint64_t)(wide & MODULUS) + (uint64_t)(wide >> 61);
    return folded >= MODULUS ? folded - MODULUS : folded;
}

SpRollingHash sp_rolling_extend(SpRollingHash hash, const SpRun *run)
{
    for (int i = 0; i < 2; i++)
        hash.lanes[i] = multiply_add(hash.lanes[i], run->power.lanes[i], run->hash.lanes[i]);
    return hash;
}

void sp_live_text_add(SpLiveText *text, const SpFamily *family, uint32_t index, SpSet when)
{
    static const uint64_t bases[] = {UINT64_C(0x16A09E667F3BCC91), UINT64_C(0x1BB67AE8584CAA73)};
    if (!text->runs.count || SP_LAST(text->runs).when != when)
        SP_PUSH(text->runs, (SpRun){when, .first = (uint32_t)text->tokens.count,
                                    .text_start = text->text.size, .power = {{1, 1}}});
    const SpAtomEntry *atom = &family->atoms->entries.items[family->tokens.items[index].text];
    SP_PUSH(text->tokens, index);
    sp_buf_add(&text->text, atom->text, atom->length);
    sp_buf_putc(&text->text, '\n');

    /* With debug information, equal tokens from other lines are another text. */
    const SpToken *token = &family->tokens.items[index];
    SpHash hash = atom->hash;
    if (family->shader->options.debug)
        hash = sp_hash_field(hash, sp_path_name(sp_atom_text(family->atoms, token->file)),
                             &token->line, sizeof token->line);
    SpRun *run = &SP_LAST(text->runs);
    run->count++;
    run->text_size += atom->length + 1;
    for (int i = 0; i < 2; i++) {
        run->hash.lanes[i] =
            multiply_add(run->hash.lanes[i], bases[i], (i ? hash.high : hash.low) % MODULUS);
        run->power.lanes[i] = multiply_add(run->power.lanes[i], bases[i], 0);
    }
}

typedef SP_VEC(const SpRun *) Runs;

/* Those of its first member, or of any member of a merged class. */
static Runs runs_of(const SpSlice *slice, const SpClass *class_)
{
    const SpFamily *family = slice->family;
    SpChoice *point = sp_calloc(family->shader->axis_count, sizeof *point);
    Runs runs = {0};
    sp_set_first(family->space, class_->when, point);
    SP_EACH (run, slice->text->runs) {
        if (class_->merged ? class_->merged->presence[run->set_number]
                           : sp_set_contains(family->space, run->when, point))
            SP_PUSH(runs, run);
    }
    free(point);
    return runs;
}

static const SpToken *token_of(const SpSlice *slice, const SpRun *run, size_t offset)
{
    return &slice->family->tokens.items[slice->text->tokens.items[run->first + offset]];
}

void sp_class_text(const SpSlice *slice, const SpClass *class_, SpBuf *out)
{
    Runs runs = runs_of(slice, class_);
    sp_buf_add(out, "", 0);
    SP_EACH (run, runs)
        sp_buf_add(out, slice->text->text.data + (*run)->text_start, (*run)->text_size);
    SP_VEC_FREE(runs);
}

void sp_class_tokens(const SpSlice *slice, const SpClass *class_, SpTokens *out)
{
    Runs runs = runs_of(slice, class_);
    SP_EACH (run, runs) {
        for (size_t i = 0; i < (*run)->count; i++)
            SP_PUSH(*out, *token_of(slice, *run, i));
        for (size_t i = out->count - (*run)->count; class_->merged && i < out->count; i++)
            out->items[i].when = (*run)->when;
    }
    SP_VEC_FREE(runs);
}

static void find_entry(const SpSlice *slice, SpSet when, SpOrigins *out)
{
    const SpFamily *family = slice->family;
    for (size_t i = slice->text->entries.count; when && i--;) {
        SpOrigin origin = slice->text->entries.items[i];
        origin.when = sp_and(family->space, origin.when, when);
        when = sp_minus(family->space, when, origin.when);
        if (origin.when)
            SP_PUSH(*out, origin);
    }
    if (when)
        SP_PUSH(*out, (SpOrigin){{family->files.items[0].path, 1, 1}, when});
}

/* Members of a class that have passed the same number of tokens. */
typedef struct {
    size_t passed;
    SpSet when;
} Progress;
typedef SP_VEC(Progress) Progresses;

static void add_progress(SpSpace *space, Progresses *all, Progress added)
{
    SP_EACH (progress, *all) {
        if (progress->passed == added.passed) {
            progress->when = sp_or(space, progress->when, added.when);
            return;
        }
    }
    if (added.when)
        SP_PUSH(*all, added);
}

static void find_merged_token(const SpSlice *slice, const SpClass *class_, size_t position,
                              SpOrigins *out)
{
    Runs runs = runs_of(slice, class_);
    const SpRun **run = runs.items;
    for (; position > (*run)->count; run++)
        position -= (*run)->count;
    SP_PUSH(*out,
            (SpOrigin){sp_token_place(slice->family->atoms, token_of(slice, *run, position - 1)),
                       sp_and(slice->family->space, class_->when, (*run)->when)});
    SP_VEC_FREE(runs);
}

void sp_class_origins(const SpSlice *slice, const SpClass *class_, size_t position, SpOrigins *out)
{
    SpSpace *space = slice->family->space;
    if (class_->is_stand_in) {
        SpClass member = sp_class_stand_in(slice, class_);
        sp_class_origins(slice, &member, position, out);
        SP_LAST(*out).when = class_->when;
        return;
    }
    position = position < class_->token_count ? position : class_->token_count;
    if (!position) {
        find_entry(slice, class_->when, out);
        return;
    }
    if (class_->merged) {
        find_merged_token(slice, class_, position, out);
        return;
    }
    Progresses now = {0}, next = {0};
    SP_PUSH(now, (Progress){0, class_->when});
    for (const SpRun *run = slice->text->runs.items;
         now.count && run < slice->text->runs.items + slice->text->runs.count; run++) {
        next.count = 0;
        SP_EACH (progress, now) {
            Progress taking = {progress->passed + run->count,
                               sp_and(space, progress->when, run->when)};
            add_progress(
                space, &next,
                (Progress){progress->passed, sp_minus(space, progress->when, taking.when)});
            if (taking.passed < position)
                add_progress(space, &next, taking);
            else if (taking.when)
                SP_PUSH(*out, (SpOrigin){sp_token_place(
                                             slice->family->atoms,
                                             token_of(slice, run, position - 1 - progress->passed)),
                                         taking.when});
        }
        Progresses spare = now;
        now = next;
        next = spare;
    }
    SP_VEC_FREE(now);
    SP_VEC_FREE(next);
}
