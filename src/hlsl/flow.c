/* Which permutations can run off the end of a statement. Constant conditions count, as in DXC. */
#include "hlsl/checker.h"

typedef struct {
    HlslChecker *c;
    SpSet breaks, continues; /* of the innermost loop or switch */
} Flow;

static SpSet follow(Flow *flow, const HlslStmt *stmt, SpSet set);

/* The part of the set in which the test can come out so. */
static SpSet can_be(HlslChecker *c, const HlslExpr *test, bool wanted, SpSet set)
{
    enum { MAX_PROBES = 256 };
    SpSet rest = set;
    for (int i = 0; test && rest && i < MAX_PROBES; i++) {
        SpSet part = rest;
        const HlslValue *value = hlsl_probe(c, test, &part);
        if (value && (value->u != 0) != wanted)
            set = sp_minus(c->space, set, part);
        rest = sp_minus(c->space, rest, part);
    }
    return test || wanted ? set : SP_NONE;
}

static SpSet follow_loop(Flow *outer, const HlslStmt *loop, SpSet set)
{
    Flow flow = {.c = outer->c};
    SpSpace *space = flow.c->space;
    SpSet repeats = follow(&flow, loop->body, set);
    SpSet tests = loop->tests_last ? sp_or(space, repeats, flow.continues) : set;
    return sp_or(space, flow.breaks, can_be(flow.c, loop->expr, false, tests));
}

/* A switch on an enum is taken to list all its values. */
static SpSet follow_switch(Flow *outer, const HlslStmt *stmt, SpSet set)
{
    Flow flow = {.c = outer->c};
    SpSpace *space = flow.c->space;
    const HlslExpr *value = stmt->expr->kind == EXPR_CONVERT ? stmt->expr->operands[0] : stmt->expr;
    SpSet running = SP_NONE, unmatched = value->type->kind == TYPE_ENUM ? SP_NONE : set;
    SP_EACH (item, stmt->statements) {
        if ((*item)->kind != STMT_CASE) {
            running = follow(&flow, *item, running);
            continue;
        }
        running = sp_or(space, running, sp_and(space, set, (*item)->when));
        if (!(*item)->expr)
            unmatched = sp_minus(space, unmatched, (*item)->when);
    }
    outer->continues = sp_or(space, outer->continues, flow.continues);
    return sp_or(space, sp_or(space, running, unmatched), flow.breaks);
}

/* `set` is within the statement's own. */
static SpSet follow_present(Flow *flow, const HlslStmt *stmt, SpSet set)
{
    HlslChecker *c = flow->c;
    switch (stmt->kind) {
    case STMT_BLOCK:
        SP_EACH (item, stmt->statements)
            set = follow(flow, *item, set);
        return set;
    case STMT_IF:
        return sp_or(c->space, follow(flow, stmt->body, can_be(c, stmt->expr, true, set)),
                     follow(flow, stmt->otherwise, can_be(c, stmt->expr, false, set)));
    case STMT_LOOP:
        return follow_loop(flow, stmt, set);
    case STMT_SWITCH:
        return follow_switch(flow, stmt, set);
    case STMT_BREAK:
        flow->breaks = sp_or(c->space, flow->breaks, set);
        return SP_NONE;
    case STMT_CONTINUE:
        flow->continues = sp_or(c->space, flow->continues, set);
        return SP_NONE;
    default:
        return stmt->kind == STMT_RETURN ? SP_NONE : set;
    }
}

static SpSet follow(Flow *flow, const HlslStmt *stmt, SpSet set)
{
    HlslChecker *c = flow->c;
    SpSet present = stmt ? sp_and(c->space, set, stmt->when) : SP_NONE, outer = c->now.set;
    if (!present)
        return set;
    c->now.set = present;
    SpSet completing = follow_present(flow, stmt, present);
    c->now.set = outer;
    return sp_or(c->space, completing, sp_minus(c->space, set, present));
}

SpSet hlsl_completes(HlslChecker *c, const HlslStmt *stmt, SpSet set)
{
    return follow(&(Flow){.c = c}, stmt, set);
}
