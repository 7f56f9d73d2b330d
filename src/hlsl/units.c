/* Lists whose items vary by permutation. Real code varies by whole declarations and statements, so
 * a list is swept once from left to right: at each token, the permutations that stand there read
 * one unit together, and wait where it ends. If they turn out to differ inside it, it is undone
 * and read once for each part. Where #if cuts across brackets, the parts end the list at different
 * closers, and the split goes to the unit around it. */
#include "hlsl/checker.h"

typedef struct {
    uint32_t at;
    SpSet set;
} Thread;

typedef struct {
    HlslUnit *unit;
    void *list;
    bool skips_broken_units;
    HlslContext outer;
    SP_VEC(Thread) threads;
    SP_VEC(SpSet) untried;
} Sweep;

typedef struct {
    size_t changes, messages;
    uint32_t error_count;
} Mark;

static _Noreturn void split(HlslChecker *c, SpSet part)
{
    if (sp_space_overflowed(c->space))
        hlsl_give_up(c);
    c->split = part;
    longjmp(c->now.attempt->jump, JUMP_SPLIT);
}

bool hlsl_holds_slowly(HlslChecker *c, SpSet when)
{
    SpSet both = sp_and(c->space, c->now.set, when);
    if (both != c->now.set && both != SP_NONE)
        split(c, both);
    return both != SP_NONE;
}

void hlsl_remember(HlslChecker *c, void *place, size_t size)
{
    HlslChange change = {.place = place, .size = size};
    memcpy(&change.old, place, size);
    SP_PUSH(c->changes, change);
}

static Mark mark(const HlslChecker *c)
{
    return (Mark){c->changes.count, c->program->messages.count, c->error_count};
}

static void undo(HlslChecker *c, Mark to)
{
    while (c->changes.count > to.changes) {
        const HlslChange *change = &c->changes.items[--c->changes.count];
        memcpy(change->place, &change->old, change->size);
    }
    c->program->messages.count = c->program->faults.count = to.messages;
    c->error_count = to.error_count;
}

static HlslJump attempt(HlslChecker *c, HlslUnit *unit, void *context)
{
    HlslAttempt here;
    c->now.attempt = &here;
    switch (setjmp(here.jump)) {
    case JUMP_SPLIT:
        return JUMP_SPLIT;
    case JUMP_SYNTAX:
        return JUMP_SYNTAX;
    default:
        unit(c, context);
        return JUMP_NONE;
    }
}

bool hlsl_try(HlslChecker *c, HlslUnit *unit, void *context)
{
    HlslContext outer = c->now;
    Mark start = mark(c);
    HlslJump jump = attempt(c, unit, context);
    c->now = outer;
    if (jump == JUMP_SPLIT)
        split(c, c->split);
    if (jump == JUMP_NONE && c->error_count == start.error_count)
        return true;
    undo(c, start);
    return false;
}

void hlsl_read_in_parts(HlslChecker *c, SpSet set, HlslUnit *unit, void *context)
{
    enum { MAX_SPLITS = 256 };
    HlslContext outer = c->now;
    SpSet untried[MAX_SPLITS + 1] = {set};
    for (size_t count = 1, splits = 0; count;) {
        Mark start = mark(c);
        SpSet part = c->now.set = untried[--count];
        HlslJump jump = attempt(c, unit, context);
        c->now = outer;
        if (jump == JUMP_SYNTAX && hlsl_holds(c, part))
            longjmp(c->now.attempt->jump, JUMP_SYNTAX);
        if (jump != JUMP_SPLIT)
            continue;
        if (++splits > MAX_SPLITS)
            split(c, c->split);
        undo(c, start);
        untried[count++] = sp_minus(c->space, part, c->split);
        untried[count++] = c->split;
    }
}

/* Past the next ';' or body, so that one mistake is one message. */
static void skip_broken_unit(HlslChecker *c, void *unused)
{
    (void)unused;
    bool is_loop = hlsl_peek(c)->code == CODE_FOR;
    for (unsigned braces = 0, parentheses = 0;;) {
        HlslCode code = hlsl_peek(c)->code;
        if (code == CODE_END)
            return;
        if (code == CODE_CLOSE_BRACE && !braces && c->now.nesting)
            return;
        hlsl_take(c);
        braces += (code == CODE_OPEN_BRACE) - (code == CODE_CLOSE_BRACE && braces);
        parentheses += (code == CODE_OPEN_PAREN) - (code == CODE_CLOSE_PAREN && parentheses);
        bool ends =
            code == CODE_CLOSE_BRACE || (code == CODE_SEMICOLON && !(is_loop && parentheses));
        if (ends && !braces && !hlsl_is_next(c, CODE_ELSE))
            return;
    }
}

static void wait_at(HlslChecker *c, Sweep *sweep, uint32_t at, SpSet set)
{
    SP_EACH (thread, sweep->threads) {
        if (thread->at == at) {
            thread->set = sp_or(c->space, thread->set, set);
            return;
        }
    }
    HLSL_PUSH(c, sweep->threads, (Thread){at, set});
}

static void stand_at(HlslChecker *c, const Sweep *sweep, uint32_t at, SpSet set)
{
    c->now = sweep->outer;
    c->now.at = at;
    c->now.set = set;
}

/* Nothing marks where an item ends, so the unit around the list is given up. */
static _Noreturn void pass_error_on(HlslChecker *c, const Sweep *sweep, SpSet set)
{
    c->now = sweep->outer;
    hlsl_holds(c, set);
    longjmp(c->now.attempt->jump, JUMP_SYNTAX);
}

static void read_unit(HlslChecker *c, Sweep *sweep, uint32_t at, SpSet set)
{
    /* Each reading becomes a branch of the lifted module. */
    enum { MAX_LIFTED_READINGS = 1 << 12 };
    for (size_t readings = 0;; set = sweep->untried.items[--sweep->untried.count]) {
        if (c->options.is_for_lifting && ++readings > MAX_LIFTED_READINGS)
            hlsl_give_up(c);
        Mark start = mark(c);
        stand_at(c, sweep, at, set);
        HlslJump jump = sp_and(c->space, set, c->tokens[at].when)
                            ? attempt(c, sweep->unit, sweep->list)
                            : JUMP_NONE;
        if (jump == JUMP_SYNTAX) {
            if (!sweep->skips_broken_units)
                pass_error_on(c, sweep, set);
            stand_at(c, sweep, at, set);
            jump = attempt(c, skip_broken_unit, NULL);
        }
        if (jump == JUMP_SPLIT) {
            undo(c, start);
            HLSL_PUSH(c, sweep->untried, sp_minus(c->space, set, c->split));
            HLSL_PUSH(c, sweep->untried, c->split);
        } else {
            wait_at(c, sweep, c->now.at > at ? c->now.at : at + 1, set);
        }
        if (!sweep->untried.count)
            return;
    }
}

static Thread take_first(Sweep *sweep)
{
    Thread *first = sweep->threads.items;
    SP_EACH (thread, sweep->threads)
        first = thread->at < first->at ? thread : first;
    Thread taken = *first;
    *first = sweep->threads.items[--sweep->threads.count];
    return taken;
}

/* Gives the first thread, less those that lack its token. They go on to the next. */
static Thread take_present(HlslChecker *c, Sweep *sweep)
{
    Thread thread = take_first(sweep);
    const HlslToken *token = &c->tokens[thread.at];
    SpSet here = token->code == CODE_PRAGMA ? SP_NONE : sp_and(c->space, thread.set, token->when);
    if (here == thread.set ||
        (here && sweep->skips_broken_units && hlsl_opens_ladder(c, thread.at, thread.set)))
        return thread;
    wait_at(c, sweep, thread.at + 1, sp_minus(c->space, thread.set, here));
    return (Thread){thread.at, here};
}

static void sweep_to(HlslChecker *c, Sweep *sweep, HlslCode closer)
{
    HlslContext outer = sweep->outer = c->now;
    sweep->outer.ends_at_greater = false;
    Thread end = {0};
    wait_at(c, sweep, outer.at, outer.set);
    while (sweep->threads.count && !end.set) {
        Thread thread = take_present(c, sweep);
        HlslCode code = c->tokens[thread.at].code;
        if (code == closer || code == CODE_END)
            end = thread;
        else if (thread.set)
            read_unit(c, sweep, thread.at, thread.set);
    }
    c->now = outer;
    c->now.at = end.at;
    hlsl_holds(c, end.set);
}

void hlsl_parse_list(HlslChecker *c, HlslCode closer, HlslUnit *unit, void *list)
{
    sweep_to(c, &(Sweep){unit, list, .skips_broken_units = true}, closer);
    hlsl_expect(c, closer);
}

void hlsl_sweep_to(HlslChecker *c, HlslCode closer, HlslUnit *unit, void *list)
{
    sweep_to(c, &(Sweep){unit, list, .skips_broken_units = false}, closer);
}

void hlsl_sweep_while(HlslChecker *c, const SpSet *unfinished, HlslUnit *unit, void *list)
{
    Sweep sweep = {unit, list, .outer = c->now};
    wait_at(c, &sweep, c->now.at, c->now.set);
    while (*unfinished) {
        size_t kept = 0;
        SP_EACH (thread, sweep.threads)
            if ((thread->set = sp_and(c->space, thread->set, *unfinished)))
                sweep.threads.items[kept++] = *thread;
        sweep.threads.count = kept;
        if (!sweep.threads.count || sp_space_overflowed(c->space))
            hlsl_give_up(c);
        Thread thread = take_present(c, &sweep);
        if (thread.set)
            read_unit(c, &sweep, thread.at, thread.set);
    }
    c->now = sweep.outer;
}
