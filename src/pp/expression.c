/* Evaluates #if for all permutations at once.
 *
 * Macros need not parenthesise their bodies, so permutations can disagree on the very shape of an
 * expression, and trying each combination would take 2^40 parses for a 40-way ||. Instead one
 * operator-precedence parser runs for each set of permutations that agree on its operator stack.
 * Stacks are hash-consed, so parsers that come to agree again merge. They all share one operand
 * stack, each slot of which says what each permutation has there (operand.h). */
#include "pp/arithmetic.h"
#include "pp/operand.h"
#include "pp/preprocessor.h"

#include <inttypes.h>

enum { MOST_LISTED_VALUES = 1 << 12, MOST_PARSERS = 1 << 10, DEEPEST_OPERATORS = 1 << 14 };
enum { UNARY_PRECEDENCE = 13 };

typedef struct {
    SpAtom symbol; /* '(', '?', ':' once the middle operand is read, or an operator */
    bool is_unary;
    uint32_t below;    /* the rest of the stack; entry 0 is the empty one */
    uint32_t operands; /* that wait on this stack, and so the slot of the next one */
    uint32_t height, parentheses;
} Stack;

typedef struct {
    uint32_t stack;
    bool has_operand; /* so that an operator comes next */
    SpSet when;
} Parser;
typedef SP_VEC(Parser) Parsers;

typedef struct {
    SpPreprocessor *pp;
    SpSpace *space;
    SpToken at; /* the directive; at.when is where nothing has failed */
    SP_VEC(Stack) stacks;
    SpMap stack_ids;
    SP_VEC(SpOperand) slots;
    bool wants_operand; /* only tries to read one operand, and reports nothing */
} Evaluator;

/* 0 for what is no binary operator. */
static int precedence(SpAtom symbol)
{
    static const uint8_t table[SP_KNOWN_ATOM_COUNT] = {
        [SP_ATOM_TIMES] = 12,       [SP_ATOM_DIVIDE] = 12,       [SP_ATOM_REMAINDER] = 12,
        [SP_ATOM_PLUS] = 11,        [SP_ATOM_MINUS] = 11,        [SP_ATOM_SHIFT_LEFT] = 10,
        [SP_ATOM_SHIFT_RIGHT] = 10, [SP_ATOM_LESS] = 9,          [SP_ATOM_GREATER] = 9,
        [SP_ATOM_LESS_EQUAL] = 9,   [SP_ATOM_GREATER_EQUAL] = 9, [SP_ATOM_EQUAL] = 8,
        [SP_ATOM_NOT_EQUAL] = 8,    [SP_ATOM_BIT_AND] = 7,       [SP_ATOM_BIT_XOR] = 6,
        [SP_ATOM_BIT_OR] = 5,       [SP_ATOM_AND] = 4,           [SP_ATOM_OR] = 3,
        [SP_ATOM_COLON] = 2,        [SP_ATOM_COMMA] = 1,
    };
    return symbol < SP_KNOWN_ATOM_COUNT ? table[symbol] : 0;
}

static void fail(Evaluator *e, SpSet when, const char *token, const char *problem)
{
    SpToken at = sp_token_in(&e->at, sp_and(e->space, when, e->at.when));
    const char *where = e->pp->frame ? "#if" : "the condition";
    if (e->wants_operand)
        when = SP_ALL;
    else if (token)
        sp_pp_error(e->pp, at, "in %s: '%s' %s", where, token, problem);
    else
        sp_pp_error(e->pp, at, "in %s: %s", where, problem);
    e->at.when = sp_minus(e->space, e->at.when, when);
}

static uint32_t push_operator(Evaluator *e, uint32_t below, SpAtom symbol, bool is_unary)
{
    SpHash key = sp_key(below, (uint64_t)symbol << 1 | is_unary);
    uint64_t known = sp_map_get(&e->stack_ids, key);
    if (known)
        return (uint32_t)known;
    Stack rest = e->stacks.items[below];
    uint32_t operands = rest.operands + (is_unary ? 0 : symbol == SP_ATOM_COLON ? 2 : 1);
    SP_PUSH(e->stacks, (Stack){symbol, is_unary, below, operands, rest.height + 1,
                               rest.parentheses + (symbol == SP_ATOM_OPEN_PAREN)});
    sp_map_put(&e->stack_ids, key, e->stacks.count - 1);
    return (uint32_t)e->stacks.count - 1;
}

static SpOperand *slot(Evaluator *e, uint32_t index)
{
    while (e->slots.count <= index)
        SP_PUSH(e->slots, (SpOperand){0});
    return &e->slots.items[index];
}

/* The operands stand in the slots from `first` to `last`, and the result goes into the first. */
static void apply(Evaluator *e, SpAtom symbol, uint32_t first, uint32_t last, SpSet when)
{
    SpOperand operands[3] = {0};
    for (uint32_t i = first; i <= last; i++)
        operands[i - first] = sp_operand_take(e->space, slot(e, i), when);
    if (first == last)
        sp_operand_unary(e->space, symbol, operands, slot(e, first));
    else if (symbol == SP_ATOM_COLON)
        sp_operand_choice(e->space, operands, operands + 1, operands + 2, slot(e, first));
    else
        sp_operand_binary(e->space, symbol, operands, operands + 1, slot(e, first));
    for (size_t i = 0; i < SP_COUNT_OF(operands); i++)
        sp_operand_free(&operands[i]);
}

/* Applies the operators on the stack that bind at least this tightly. Returns the stack left. */
static uint32_t reduce(Evaluator *e, Parser parser, int least_precedence)
{
    for (;;) {
        Stack top = e->stacks.items[parser.stack];
        bool is_prefix = top.is_unary && top.symbol != SP_ATOM_OPEN_PAREN;
        if ((is_prefix ? UNARY_PRECEDENCE : precedence(top.symbol)) < least_precedence)
            return parser.stack;
        apply(e, top.symbol, e->stacks.items[top.below].operands, top.operands, parser.when);
        parser.stack = top.below;
    }
}

/* Each of these returns what is wrong with the token at this point, or NULL. */
static const char *read_operand(Evaluator *e, Parser *parser, const SpToken *token)
{
    SpAtom text = token->text;
    if (text == SP_ATOM_OPEN_PAREN || text == SP_ATOM_NOT || text == SP_ATOM_TILDE ||
        text == SP_ATOM_PLUS || text == SP_ATOM_MINUS) {
        parser->stack = push_operator(e, parser->stack, text, true);
        return NULL;
    }
    SpOperand *operand = slot(e, e->stacks.items[parser->stack].operands);
    parser->has_operand = true;
    if (token->flags & SP_TOKEN_FOLDED) {
        sp_operand_put_vector(e->space, operand, &e->pp->folded.items[token->line], parser->when);
        return NULL;
    }
    SpIfValue value = {0};
    const char *problem = token->kind == SP_TOKEN_NAME ? NULL : "stands where a value should";
    if (token->kind == SP_TOKEN_NUMBER || token->kind == SP_TOKEN_CHARACTER)
        problem = sp_literal_value(sp_pp_text(e->pp, token), &value);
    if (!problem)
        sp_operand_put(operand, value, parser->when);
    return problem;
}

static const char *read_operator(Evaluator *e, Parser *parser, SpAtom text)
{
    if (text == SP_ATOM_CLOSE_PAREN || text == SP_ATOM_COLON) {
        uint32_t reduced = reduce(e, *parser, 1);
        Stack top = e->stacks.items[reduced];
        if (top.symbol != (text == SP_ATOM_COLON ? SP_ATOM_QUESTION : SP_ATOM_OPEN_PAREN))
            return text == SP_ATOM_COLON ? "has no '?'"
                   : top.symbol          ? "comes before the ':' of a '?'"
                                         : "has no '('";
        parser->has_operand = text == SP_ATOM_CLOSE_PAREN;
        parser->stack = parser->has_operand ? top.below : push_operator(e, top.below, text, false);
        return NULL;
    }
    /* ?: groups to the right, so an earlier one stays on the stack. */
    int binding = text == SP_ATOM_QUESTION ? precedence(SP_ATOM_COLON) + 1 : precedence(text);
    if (!binding && text == SP_ATOM_OPEN_PAREN)
        return "follows a value; is the name before it a function-like macro that is not defined?";
    if (!binding)
        return text == SP_ATOM_ASSIGN ? "is no operator here; did you mean '=='?"
                                      : "stands where an operator should";
    if (e->wants_operand && !e->stacks.items[parser->stack].parentheses)
        return "ends the operand";
    parser->stack = push_operator(e, reduce(e, *parser, binding), text, false);
    parser->has_operand = false;
    return NULL;
}

static void add_parser(Evaluator *e, Parsers *parsers, Parser added)
{
    added.when = sp_and(e->space, added.when, e->at.when);
    if (!added.when)
        return;
    SP_EACH (parser, *parsers) {
        if (parser->stack == added.stack && parser->has_operand == added.has_operand) {
            parser->when = sp_or(e->space, parser->when, added.when);
            return;
        }
    }
    if (parsers->count == MOST_PARSERS || e->stacks.items[added.stack].height > DEEPEST_OPERATORS)
        fail(e, added.when, NULL,
             "the expression is past the limit of 16,384 nested operators, or of 1,024 shapes");
    else
        SP_PUSH(*parsers, added);
}

static void read_token(Evaluator *e, const Parsers *parsers, const SpToken *token, Parsers *next)
{
    SP_EACH (parser, *parsers) {
        Parser moving = *parser, staying = *parser;
        moving.when = sp_and(e->space, parser->when, token->when);
        staying.when = sp_minus(e->space, parser->when, moving.when);
        add_parser(e, next, staying);
        if (!moving.when)
            continue;
        const char *problem = moving.has_operand ? read_operator(e, &moving, token->text)
                                                 : read_operand(e, &moving, token);
        if (problem)
            fail(e, moving.when, sp_pp_text(e->pp, token), problem);
        else
            add_parser(e, next, moving);
    }
}

static void finish_parser(Evaluator *e, Parser parser)
{
    if (!parser.has_operand) {
        fail(e, parser.when, NULL,
             parser.stack ? "the expression ends where a value should follow"
                          : "there is no expression");
        return;
    }
    uint32_t left = reduce(e, parser, 1);
    SpAtom open = e->stacks.items[left].symbol;
    if (open)
        fail(e, parser.when, NULL,
             open == SP_ATOM_QUESTION ? "a '?' has no ':'" : "a '(' has no ')'");
}

static void parse(Evaluator *e, const SpTokens *tokens)
{
    Parsers parsers = {0}, next = {0};
    SP_PUSH(e->stacks, (Stack){0});
    add_parser(e, &parsers, (Parser){.when = e->at.when});
    SP_EACH (token, *tokens) {
        if (token->kind == SP_TOKEN_SPACE)
            continue;
        next.count = 0;
        read_token(e, &parsers, token, &next);
        Parsers spare = parsers;
        parsers = next;
        next = spare;
    }
    SP_EACH (parser, parsers)
        finish_parser(e, *parser);
    SP_VEC_FREE(parsers);
    SP_VEC_FREE(next);
}

/* Gives the result where nothing has failed, and frees what the evaluator holds. */
static SpOperand evaluate(Evaluator *e, const SpTokens *tokens)
{
    parse(e, tokens);
    SpSet divided = sp_and(e->space, e->at.when, sp_operand_divides_by_zero(e->space, slot(e, 0)));
    if (divided)
        fail(e, divided, NULL, "division by zero");
    SpOperand result = sp_operand_take(e->space, slot(e, 0), e->at.when);
    SP_EACH (left, e->slots)
        sp_operand_free(left);
    SP_VEC_FREE(e->slots);
    SP_VEC_FREE(e->stacks);
    sp_map_free(&e->stack_ids);
    return result;
}

static SpOperand expand_and_evaluate(SpPreprocessor *pp, SpToken at, const SpTokens *tokens,
                                     SpSet *failed)
{
    Evaluator e = {.pp = pp, .space = pp->space, .at = at};
    SpTokens expanded = {0};
    SpSet broken_before = pp->broken;
    pp->in_condition = true;
    sp_expand(pp, tokens, true, &expanded);
    pp->in_condition = false;
    e.at.when = sp_minus(e.space, at.when, sp_minus(e.space, pp->broken, broken_before));
    SpOperand result = evaluate(&e, &expanded);
    SP_VEC_FREE(expanded);
    SP_VEC_FREE(pp->folded);
    *failed = sp_minus(e.space, at.when, e.at.when);
    return result;
}

SpSet sp_evaluate(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, SpIfValues *out)
{
    SpSet failed;
    SpOperand result = expand_and_evaluate(pp, at, tokens, &failed);
    size_t before = out->count;
    SP_EACH (value, result.values)
        SP_PUSH(*out, *value);
    if (result.in_vector && !sp_bit_vector_values(pp->space, result.vector, result.in_vector,
                                                  before + MOST_LISTED_VALUES, out)) {
        out->count = before;
        failed = at.when;
    }
    sp_operand_free(&result);
    return failed;
}

void sp_push_folded(SpPreprocessor *pp, SpToken at, const SpBitVector *value, SpTokens *tokens)
{
    at.kind = SP_TOKEN_NUMBER;
    at.flags |= SP_TOKEN_FOLDED;
    at.line = (uint32_t)pp->folded.count;
    SP_PUSH(pp->folded, *value);
    SP_PUSH(*tokens, at);
}

void sp_fold_operand(SpPreprocessor *pp, SpToken at, SpTokens *tokens, size_t start)
{
    Evaluator e = {.pp = pp, .space = pp->space, .at = at, .wants_operand = true};
    SpOperand result =
        evaluate(&e, &(SpTokens){.items = tokens->items + start, .count = tokens->count - start});
    if (e.at.when)
        tokens->count = start;
    at.kind = SP_TOKEN_NUMBER;
    if (result.in_vector)
        sp_push_folded(pp, sp_token_in(&at, result.in_vector), result.vector, tokens);
    SpBuf text = {0};
    SP_EACH (value, result.values) {
        sp_buf_truncate(&text, 0);
        sp_buf_printf(&text, value->is_unsigned ? "%" PRIu64 "u" : "%" PRId64, value->bits);
        at.text = sp_atom(pp->atoms, text.data);
        SP_PUSH(*tokens, sp_token_in(&at, value->when));
    }
    sp_buf_free(&text);
    sp_operand_free(&result);
}

SpSet sp_evaluate_truth(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, SpSet *failed)
{
    SpOperand result = expand_and_evaluate(pp, at, tokens, failed);
    SpSet truth = sp_operand_truth(pp->space, &result);
    sp_operand_free(&result);
    return truth;
}
