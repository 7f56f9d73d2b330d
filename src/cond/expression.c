#include "cond/expression.h"

#include "base/buf.h"

#include <string.h>

const SpExpr sp_expr_true = {.text = "1", .length = 1, .negation = &sp_expr_false};
const SpExpr sp_expr_false = {.text = "0", .length = 1, .negation = &sp_expr_true};

static void set_text(SpExpr *expr, SpOperator outermost, const char *text)
{
    expr->text = text;
    expr->length = strlen(text);
    expr->outermost = outermost;
}

SpExpr *sp_expr_atom(SpArena *arena, uint32_t axis, SpOperator outermost, const char *text,
                     const char *negated_text)
{
    SpExpr *pair = SP_NEW(arena, SpExpr, 2);
    pair[0] = (SpExpr){.first_axis = axis, .negation = &pair[1]};
    pair[1] = (SpExpr){.first_axis = axis, .negation = &pair[0]};
    set_text(&pair[0], outermost, text);
    set_text(&pair[1], outermost, negated_text);
    return pair;
}

/* Mixed && and || get parentheses even where C needs none. */
static const char *join_text(SpArena *arena, const SpExpr *const *factors, size_t count,
                             SpOperator joint)
{
    SpBuf text = {0};
    for (size_t i = 0; i < count; i++) {
        const SpExpr *operand = joint == SP_OP_AND ? factors[i] : factors[i]->negation;
        bool enclose = operand->outermost > SP_OP_COMPARE;
        if (i)
            sp_buf_puts(&text, joint == SP_OP_AND ? " && " : " || ");
        sp_buf_puts(&text, enclose ? "(" : "");
        sp_buf_add(&text, operand->text, operand->length);
        sp_buf_puts(&text, enclose ? ")" : "");
    }
    return sp_buf_finish(&text, arena);
}

static void insert_factor(const SpExpr **factors, size_t *count, const SpExpr *factor)
{
    size_t slot = (*count)++;
    for (; slot && factors[slot - 1]->first_axis > factor->first_axis; slot--)
        factors[slot] = factors[slot - 1];
    factors[slot] = factor;
}

const SpExpr *sp_expr_all(SpArena *arena, const SpExpr *const *operands, size_t count)
{
    size_t room = count, used = 0;
    for (size_t i = 0; i < count; i++) {
        if (operands[i] == &sp_expr_false)
            return &sp_expr_false;
        room += operands[i]->factor_count;
    }
    const SpExpr **factors = SP_NEW(arena, const SpExpr *, room);
    for (size_t i = 0; i < count; i++) {
        if (operands[i] != &sp_expr_true && !operands[i]->factor_count)
            insert_factor(factors, &used, operands[i]);
        for (size_t j = 0; j < operands[i]->factor_count; j++)
            insert_factor(factors, &used, operands[i]->factors[j]);
    }
    if (used < 2)
        return used ? factors[0] : &sp_expr_true;

    SpExpr *pair = sp_expr_atom(arena, factors[0]->first_axis, SP_OP_AND,
                                join_text(arena, factors, used, SP_OP_AND),
                                join_text(arena, factors, used, SP_OP_OR));
    pair[0].factors = factors;
    pair[0].factor_count = used;
    pair[1].outermost = SP_OP_OR;
    for (int side = 0; side < 2; side++)
        if (pair[side].length > pair[!side].length + strlen("!()"))
            set_text(&pair[side], SP_OP_NONE, sp_arena_printf(arena, "!(%s)", pair[!side].text));
    return pair;
}

const SpExpr *sp_expr_and(SpArena *arena, const SpExpr *a, const SpExpr *b)
{
    return sp_expr_all(arena, (const SpExpr *const[]){a, b}, 2);
}

const char *sp_expr_as_bit(SpArena *arena, const SpExpr *expr)
{
    if (expr->is_number)
        return sp_arena_printf(arena, "(%s != 0)", expr->text);
    return expr->outermost == SP_OP_NONE ? expr->text : sp_arena_printf(arena, "(%s)", expr->text);
}

static const char *xor_text(SpArena *arena, const SpExpr *a, const SpExpr *b)
{
    return sp_arena_printf(arena, "%s ^ %s",
                           a->outermost == SP_OP_XOR ? a->text : sp_expr_as_bit(arena, a),
                           b->outermost == SP_OP_XOR ? b->text : sp_expr_as_bit(arena, b));
}

/* Negating both operands changes nothing but the length. */
static const char *shorter_xor_text(SpArena *arena, const SpExpr *a, const SpExpr *b)
{
    bool negate = a->negation->length + b->negation->length < a->length + b->length;
    return negate ? xor_text(arena, a->negation, b->negation) : xor_text(arena, a, b);
}

const SpExpr *sp_expr_xor(SpArena *arena, const SpExpr *a, const SpExpr *b)
{
    const SpExpr *first = a->first_axis <= b->first_axis ? a : b, *second = first == a ? b : a;
    return sp_expr_atom(arena, first->first_axis, SP_OP_XOR, shorter_xor_text(arena, first, second),
                        shorter_xor_text(arena, first->negation, second));
}
