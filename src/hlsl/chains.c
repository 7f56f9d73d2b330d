/* A chain of operators whose terms vary, as in `a #if B + b #endif #if C + c #endif`. Each link is
 * read by itself for the permutations that have it, so that n optional terms make n picks, and not
 * 2^n statements. */
#include "hlsl/checker.h"

typedef struct {
    SpSet when;
    HlslExpr *right;
} Link;

typedef struct {
    HlslOperandParser *parse;
    int level;
    SP_VEC(Link) links;
    HlslEnds ends;
} Chain;

/* The end is there even once the space has overflowed, and no two sets meet. */
static bool is_present(HlslChecker *c, const HlslToken *token, SpSet set)
{
    return token->code == CODE_END ||
           (token->code != CODE_PRAGMA && sp_set_meets(c->space, token->when, set));
}

/* The last token of the run that starts there: only the permutations of its first have any of it.
 */
static HlslToken *find_end_of_run(HlslChecker *c, HlslToken *first)
{
    HlslToken *last = first;
    while (last[1].code != CODE_END && last->code != CODE_SEMICOLON &&
           !sp_minus(c->space, last[1].when, first->when))
        last++;
    return last;
}

void hlsl_lead_with_operators(HlslChecker *c, HlslToken *tokens, size_t count)
{
    for (HlslToken *sign = tokens; sign + 1 < tokens + count; sign++) {
        if (sign->code < CODE_PLUS || sign->code > CODE_OR ||
            !sp_minus(c->space, sign->when, sign[1].when))
            continue;
        HlslToken *last = find_end_of_run(c, sign + 1);
        SpSet before = sign->when, having = sign[1].when;
        if (last->code == sign->code && last->when == having) {
            sign->when = sp_and(c->space, before, having);
            last->when = sp_or(c->space, before, having);
        }
    }
}

const HlslToken *hlsl_first_token(HlslChecker *c)
{
    while (!is_present(c, &c->tokens[c->now.at], c->now.set))
        c->now.at++;
    return &c->tokens[c->now.at];
}

int hlsl_highest_level(HlslChecker *c, int (*level_of)(const HlslChecker *, HlslCode))
{
    int highest = 0;
    const HlslToken *token = hlsl_first_token(c);
    for (SpSet open = c->now.set; open && token->code != CODE_END; token++) {
        if (!is_present(c, token, open))
            continue;
        highest = level_of(c, token->code) > highest ? level_of(c, token->code) : highest;
        open = sp_minus(c->space, open, token->when);
    }
    return highest;
}

HlslEnd hlsl_end_here(HlslChecker *c)
{
    HlslEnd end = {c->now.set, c->now.at};
    while (end.at && !is_present(c, &c->tokens[end.at - 1], end.when))
        end.at--;
    return end;
}

void hlsl_go_on_together(HlslChecker *c, HlslEnds ends)
{
    uint32_t last = 0;
    SP_EACH (end, ends)
        last = end->at > last ? end->at : last;
    SP_EACH (end, ends)
        for (uint32_t at = end->at; at < last; at++)
            if (is_present(c, &c->tokens[at], end->when))
                hlsl_holds(c, end->when);
    c->now.at = last;
}

static void read_link(HlslChecker *c, void *context)
{
    Chain *chain = context;
    hlsl_take(c);
    HlslExpr *right = chain->parse(c, chain->level + 1);
    HLSL_PUSH(c, chain->links, (Link){c->now.set, right});
    HLSL_PUSH(c, chain->ends, hlsl_end_here(c));
}

static bool is_plain_number(const HlslExpr *expr)
{
    return hlsl_is_numeric(expr->type) && !expr->type->record;
}

/* Among literals a missing term is one that changes nothing, so the left side is used only once. */
static HlslExpr *pick_literal_term(HlslChecker *c, const Chain *chain, HlslOperator op,
                                   const HlslType *type, uint32_t position)
{
    bool is_integer = type->scalar == HLSL_LITERAL_INT;
    bool adds = op == HLSL_ADD || op == HLSL_SUBTRACT ||
                (is_integer && (op == HLSL_BIT_OR || op == HLSL_BIT_XOR));
    if (!hlsl_is_literal(type->scalar) || type->kind != TYPE_SCALAR ||
        (!adds && op != HLSL_MULTIPLY))
        return NULL;
    HlslValue neutral = hlsl_convert_value((HlslValue){.i = !adds}, HLSL_LITERAL_INT, type->scalar);
    if (op == HLSL_ADD && !is_integer)
        neutral.f = -0.0;
    HlslAlternatives terms = {0};
    SP_EACH (link, chain->links) {
        HlslExpr *term = link->right ?: hlsl_constant(c, type, neutral, position);
        if (term->kind != EXPR_CONSTANT || term->type != type)
            return NULL;
        HLSL_PUSH(c, terms, (HlslAlternative){link->when, term});
    }
    return hlsl_pick(c, terms);
}

HlslExpr *hlsl_extend_chain(HlslChecker *c, HlslExpr *left, int level, HlslOperandParser *parse)
{
    const HlslToken *token = hlsl_first_token(c);
    HlslOperator op = (HlslOperator)(token->code - CODE_PLUS);
    SpSet set = c->now.set, having = sp_and(c->space, set, token->when);
    uint32_t position = c->now.at + 1;
    Chain chain = {parse, .level = level};
    hlsl_read_in_parts(c, having, read_link, &chain);
    if (having != set) {
        HLSL_PUSH(c, chain.links, (Link){sp_minus(c->space, set, having), NULL});
        HLSL_PUSH(c, chain.ends, (HlslEnd){SP_LAST(chain.links).when, position});
    }
    hlsl_go_on_together(c, chain.ends);
    if (sp_space_overflowed(c->space))
        hlsl_give_up(c);
    HlslExpr *right = chain.links.count == 1
                          ? chain.links.items->right
                          : pick_literal_term(c, &chain, op, left->type, position);
    if (right)
        return hlsl_binary(c, op, left, right, position);

    bool is_copied = left->kind == EXPR_CONSTANT;
    HlslAlternatives results = {0};
    SP_EACH (link, chain.links)
        if (!is_plain_number(left) || (link->right && !is_plain_number(link->right)) ||
            (!is_copied && hlsl_is_literal(left->type->scalar)))
            hlsl_holds(c, link->when);
    SP_EACH (link, chain.links) {
        HlslExpr *held = is_copied ? hlsl_constant(c, left->type, left->value, left->position)
                                   : hlsl_held(c, left->type, 0, left->position);
        c->now.set = link->when;
        HLSL_PUSH(c, results,
                  (HlslAlternative){link->when,
                                    link->right ? hlsl_binary(c, op, held, link->right, position)
                                                : held});
    }
    c->now.set = set;
    HlslExpr *pick = hlsl_pick(c, results);
    return is_copied ? pick : HLSL_NODE(EXPR_WITH, pick->type, position, left, pick);
}
