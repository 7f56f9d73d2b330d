/* An axis that stands in the code as a number. Reading the statement again for each value would
 * multiply with every such axis, so the values become one node. Only what needs a constant splits
 * the set. */
#include "hlsl/checker.h"

#include <math.h>

/* Beyond so many values an operation is left for run time, but a comparison gives only two. */
enum { MAX_FOLDED = 64, MAX_COMPARED = 4096 };

static int kind_of_literal(const HlslToken *token)
{
    return token->code == CODE_NUMBER                              ? 1
           : token->code == CODE_TRUE || token->code == CODE_FALSE ? 2
                                                                   : 0;
}

void hlsl_join_literals(HlslChecker *c, HlslToken *tokens, size_t count)
{
    for (size_t i = 1, first = 0; i < count; i++) {
        if (!kind_of_literal(&tokens[i]) ||
            kind_of_literal(&tokens[i]) != kind_of_literal(&tokens[first]) ||
            tokens[first].others == UINT16_MAX ||
            sp_set_meets(c->space, tokens[first].when, tokens[i].when)) {
            first = i;
            continue;
        }
        tokens[first].when = sp_or(c->space, tokens[first].when, tokens[i].when);
        tokens[first].others++;
        tokens[i].when = SP_NONE;
    }
}

/* A larger literal takes another type. */
static bool is_large(const HlslExpr *value)
{
    return value->type->scalar == HLSL_LITERAL_INT &&
           (value->value.i > INT32_MAX || value->value.i < INT32_MIN);
}

/* A literal is known by its being a constant, to the operations that follow. */
static bool stands_alone(const HlslExpr *value)
{
    const HlslType *type = value->type;
    if (!hlsl_is_numeric(type))
        return type->holds_object || type->kind > TYPE_STRUCT;
    return type->kind == TYPE_ENUM ||
           (hlsl_is_literal(type->scalar) && (value->kind != EXPR_CONSTANT || is_large(value)));
}

static void merge_equal_constants(HlslChecker *c, HlslAlternatives *alternatives)
{
    SpMap seen = {0};
    size_t kept = 0;
    SP_EACH (each, *alternatives) {
        SpHash key = each->value->kind == EXPR_CONSTANT
                         ? sp_key(each->value->value.u, (uintptr_t)each->value->type)
                         : sp_key((uintptr_t)each->value, 0);
        if (!sp_map_get(&seen, key)) {
            alternatives->items[kept++] = *each;
            sp_map_put(&seen, key, kept);
            continue;
        }
        SpSet *when = &alternatives->items[sp_map_get(&seen, key) - 1].when;
        *when = sp_or(c->space, *when, each->when);
    }
    alternatives->count = kept;
    sp_map_free(&seen);
}

HlslExpr *hlsl_pick(HlslChecker *c, HlslAlternatives alternatives)
{
    if (sp_space_overflowed(c->space))
        hlsl_give_up(c);
    merge_equal_constants(c, &alternatives);
    HlslExpr *first = alternatives.items->value;
    if (alternatives.count == 1)
        return first;
    SpSet *sets = SP_NEW(c->arena, SpSet, alternatives.count), alike = SP_NONE;
    HlslExpr **values = SP_NEW(c->arena, HlslExpr *, alternatives.count);
    for (size_t i = 0; i < alternatives.count; i++) {
        sets[i] = alternatives.items[i].when;
        values[i] = alternatives.items[i].value;
        if (stands_alone(values[i]))
            hlsl_holds(c, sets[i]);
        if (values[i]->type == first->type)
            alike = sp_or(c->space, alike, sets[i]);
    }
    hlsl_holds(c, alike);
    HlslExpr *pick = hlsl_new_expr(c, EXPR_PICK, first->type, first->position,
                                   (uint32_t)alternatives.count, values);
    pick->sets = sets;
    return pick;
}

bool hlsl_picks_numbers(const HlslExpr *expr)
{
    for (uint32_t i = 0; expr->kind == EXPR_PICK && i < expr->count; i++)
        if (expr->operands[i]->kind != EXPR_CONSTANT)
            return false;
    return expr->kind == EXPR_PICK;
}

const HlslValue *hlsl_probe(HlslChecker *c, const HlslExpr *expr, SpSet *set)
{
    c->now.probe = *set;
    const HlslValue *value = hlsl_evaluate(c, expr);
    *set = c->now.probe;
    c->now.probe = SP_NONE;
    return value;
}

/* Of an integer literal and all its parts. */
static double bound_magnitude(const HlslExpr *expr)
{
    double largest = 0, parts[2] = {0};
    if (expr->kind == EXPR_CONSTANT)
        return fabs((double)expr->value.i);
    for (uint32_t i = 0; i < expr->count; i++)
        if (expr->operands[i]->type->scalar == HLSL_LITERAL_INT)
            largest = fmax(largest, parts[i % 2] = bound_magnitude(expr->operands[i]));
    if (expr->kind != EXPR_OPERATOR)
        return largest;
    return fmax(largest, expr->op == HLSL_MULTIPLY     ? parts[0] * parts[1]
                         : expr->op == HLSL_SHIFT_LEFT ? parts[0] * exp2(parts[1])
                                                       : parts[0] + parts[1]);
}

HlslExpr *hlsl_fold_picks(HlslChecker *c, const HlslExpr *operation)
{
    double combinations = 1;
    for (uint32_t i = 0; i < operation->count; i++) {
        const HlslExpr *operand = operation->operands[i];
        combinations *= operand->kind == EXPR_CONSTANT ? 1
                        : hlsl_picks_numbers(operand)  ? operand->count
                                                       : (double)INFINITY;
    }
    if (combinations > (operation->type->scalar == HLSL_BOOL ? MAX_COMPARED : MAX_FOLDED) ||
        operation->type->kind != TYPE_SCALAR) {
        /* Literals have 64 bits, and run time has 32. */
        if (operation->operands[operation->count - 1]->type->scalar == HLSL_LITERAL_INT &&
            bound_magnitude(operation) > INT32_MAX)
            hlsl_evaluate(c, operation);
        return NULL;
    }
    HlslAlternatives results = {0};
    for (SpSet rest = c->now.set, part; (part = rest); rest = sp_minus(c->space, rest, part)) {
        const HlslValue *value = hlsl_probe(c, operation, &part);
        if (!value || sp_space_overflowed(c->space))
            return NULL;
        HLSL_PUSH(c, results,
                  (HlslAlternative){
                      part, hlsl_constant(c, operation->type, *value, operation->position)});
    }
    return hlsl_pick(c, results);
}
