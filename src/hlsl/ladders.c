/* For lifting: a ladder of `else if`s whose rungs stand under #if, with the `else` before or after
 * each. It is read once, and a rung's test is false in the permutations that lack it. */
#include "hlsl/checker.h"

/* Each permutation that is unfinished stands after a rung, or where a statement must follow. */
typedef struct {
    SpSet unfinished, after_rung;
    SpSet fresh;   /* they have read nothing yet */
    SpSet outside; /* they have no rung, so their statement is none of the ladder's */
    HlslStmts rungs;
    HlslStmt *last; /* a block with what follows each permutation's last `else` */
    HlslEnds ends;
} Ladder;

bool hlsl_opens_ladder(HlslChecker *c, uint32_t at, SpSet set)
{
    HlslCode first = c->tokens[at].code, last = first;
    SpSet others = c->options.is_for_lifting && (first == CODE_IF || first == CODE_OPEN_BRACKET)
                       ? sp_minus(c->space, set, c->tokens[at].when)
                       : SP_NONE;
    if (!others || others == set)
        return false;
    for (const HlslToken *token = &c->tokens[at];
         token->code != CODE_END && !sp_set_meets(c->space, others, token->when); token++)
        if (token->code != CODE_PRAGMA && sp_set_meets(c->space, set, token->when))
            last = token->code;
    return last == CODE_ELSE;
}

static void take_out(HlslChecker *c, SpSet *from)
{
    HLSL_SET(c, *from, sp_minus(c->space, *from, c->now.set));
}

static void add_to(HlslChecker *c, SpSet *to)
{
    HLSL_SET(c, *to, sp_or(c->space, *to, c->now.set));
}

static void read_step(HlslChecker *c, void *context)
{
    Ladder *ladder = context;
    if (hlsl_holds(c, ladder->after_rung)) {
        take_out(c, &ladder->after_rung);
        if (hlsl_accept(c, CODE_ELSE))
            return;
    } else {
        HlslStmt *rung = hlsl_try_rung(c);
        if (rung) {
            if (ladder->rungs.count + c->now.nesting >= HLSL_MAX_NESTING)
                hlsl_pass_limit(c, rung->position, "the number of these rungs", HLSL_MAX_NESTING);
            HLSL_KEEP(c, ladder->rungs, rung);
            add_to(c, &ladder->after_rung);
            take_out(c, &ladder->fresh);
            return;
        }
        c->now.allows_labels = false;
        if (hlsl_holds(c, ladder->fresh))
            add_to(c, &ladder->outside);
        else
            HLSL_KEEP(c, ladder->last->statements, hlsl_parse_inner(c));
    }
    take_out(c, &ladder->unfinished);
    HLSL_KEEP(c, ladder->ends, hlsl_end_here(c));
}

static HlslExpr *test_of(HlslChecker *c, const HlslStmt *rung)
{
    HlslAlternatives tests = {0};
    HLSL_PUSH(c, tests, (HlslAlternative){rung->when, rung->expr});
    if (rung->when != c->now.set)
        HLSL_PUSH(c, tests,
                  (HlslAlternative){
                      sp_minus(c->space, c->now.set, rung->when),
                      hlsl_constant(c, hlsl_scalar(HLSL_BOOL), (HlslValue){0}, rung->position)});
    return hlsl_pick(c, tests);
}

HlslStmt *hlsl_parse_ladder(HlslChecker *c, bool follows_if)
{
    SpSet set = c->now.set;
    Ladder *ladder = SP_NEW(c->arena, Ladder, 1);
    ladder->unfinished = *(follows_if ? &ladder->after_rung : &ladder->fresh) = set;
    HlslStmt *rest = ladder->last = hlsl_new_stmt(c, STMT_BLOCK, c->now.at + 1);
    hlsl_sweep_while(c, &ladder->unfinished, read_step, ladder);
    if (hlsl_holds(c, ladder->outside))
        return NULL;
    hlsl_go_on_together(c, ladder->ends);
    rest = rest->statements.count ? rest : NULL;
    for (size_t i = ladder->rungs.count; i--;) {
        HlslStmt *rung = ladder->rungs.items[i];
        rung->expr = test_of(c, rung);
        rung->when = set;
        rung->otherwise = rest;
        rest = rung;
    }
    return rest;
}
