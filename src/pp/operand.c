#include "pp/operand.h"

#include "pp/arithmetic.h"

enum { MOST_LISTED = 256 };

void sp_operand_free(SpOperand *operand)
{
    SP_VEC_FREE(operand->values);
    free(operand->vector);
    *operand = (SpOperand){0};
}

void sp_operand_put(SpOperand *operand, SpIfValue value, SpSet when)
{
    value.when = when;
    if (when)
        SP_PUSH(operand->values, value);
}

void sp_operand_put_vector(SpSpace *space, SpOperand *operand, const SpBitVector *vector,
                           SpSet when)
{
    if (!when)
        return;
    if (!operand->vector)
        operand->vector = sp_calloc(1, sizeof *operand->vector);
    *operand->vector =
        operand->in_vector ? sp_bit_vector_choose(space, when, vector, operand->vector) : *vector;
    operand->in_vector = sp_or(space, operand->in_vector, when);
}

static int compare_values(const void *first, const void *second)
{
    const SpIfValue *a = first, *b = second;
    if (a->bits != b->bits)
        return (int64_t)a->bits < (int64_t)b->bits ? -1 : 1;
    return (a->is_unsigned + 2 * a->divides_by_zero) - (b->is_unsigned + 2 * b->divides_by_zero);
}

static void merge_equal_values(SpSpace *space, SpIfValues *values)
{
    SP_SORT(*values, compare_values);
    size_t kept = 0;
    SP_EACH (value, *values) {
        SpIfValue *last = kept ? &values->items[kept - 1] : NULL;
        if (last && compare_values(last, value) == 0)
            last->when = sp_or(space, last->when, value->when);
        else
            values->items[kept++] = *value;
    }
    values->count = kept;
}

SpOperand sp_operand_take(SpSpace *space, SpOperand *from, SpSet when)
{
    SpOperand taken = {0};
    size_t kept = 0;
    SP_EACH (value, from->values) {
        SpSet part = sp_and(space, value->when, when);
        sp_operand_put(&taken, *value, part);
        value->when = sp_minus(space, value->when, part);
        if (value->when)
            from->values.items[kept++] = *value;
    }
    from->values.count = kept;
    merge_equal_values(space, &taken.values);
    sp_operand_put_vector(space, &taken, from->vector, sp_and(space, from->in_vector, when));
    from->in_vector = sp_minus(space, from->in_vector, taken.in_vector);
    return taken;
}

/* By halves, so that most of the sets on the way are small. */
static SpBitVector vector_of_values(SpSpace *space, const SpIfValue *values, size_t count,
                                    SpSet *held)
{
    if (count == 1) {
        *held = values->when;
        return sp_bit_vector_of(*values);
    }
    SpSet low_held, high_held;
    SpBitVector low = vector_of_values(space, values, count / 2, &low_held);
    SpBitVector high = vector_of_values(space, values + count / 2, count - count / 2, &high_held);
    *held = sp_or(space, low_held, high_held);
    return sp_bit_vector_choose(space, high_held, &high, &low);
}

SpBitVector sp_operand_as_vector(SpSpace *space, const SpOperand *operand, SpSet *held)
{
    SpBitVector vector = {0};
    *held = SP_NONE;
    if (operand->values.count)
        vector = vector_of_values(space, operand->values.items, operand->values.count, held);
    if (operand->in_vector)
        vector =
            *held ? sp_bit_vector_choose(space, *held, &vector, operand->vector) : *operand->vector;
    *held = sp_or(space, *held, operand->in_vector);
    return vector;
}

void sp_operand_unary(SpSpace *space, SpAtom symbol, const SpOperand *operand, SpOperand *out)
{
    SP_EACH (value, operand->values)
        sp_operand_put(out, sp_apply_unary(symbol, *value), value->when);
    if (operand->in_vector) {
        SpBitVector result = sp_bit_vector_unary(space, symbol, operand->vector);
        sp_operand_put_vector(space, out, &result, operand->in_vector);
    }
}

/* The values of one long axis are cheaper as a list, since each node of that axis is large. */
static bool are_too_many(const SpSpace *space, size_t pairs)
{
    size_t axis_count;
    const SpAxis *axes = sp_space_axes(space, &axis_count);
    for (size_t i = 0; pairs > MOST_LISTED && i < axis_count; i++)
        if (pairs <= axes[i].value_count)
            return false;
    return pairs > MOST_LISTED;
}

void sp_operand_binary(SpSpace *space, SpAtom symbol, const SpOperand *left, const SpOperand *right,
                       SpOperand *out)
{
    if (left->in_vector || right->in_vector ||
        are_too_many(space, left->values.count * right->values.count)) {
        SpSet held;
        SpBitVector a = sp_operand_as_vector(space, left, &held),
                    b = sp_operand_as_vector(space, right, &held);
        SpBitVector result = sp_bit_vector_binary(space, symbol, &a, &b);
        sp_operand_put_vector(space, out, &result, held);
        return;
    }
    SP_EACH (a, left->values) {
        SP_EACH (b, right->values)
            sp_operand_put(out, sp_apply_binary(symbol, *a, *b), sp_and(space, a->when, b->when));
    }
}

static SpSet find_unsigned(SpSpace *space, const SpOperand *operand)
{
    SpSet found = operand->in_vector
                      ? sp_and(space, operand->in_vector, operand->vector->is_unsigned)
                      : SP_NONE;
    SP_EACH (value, operand->values)
        found = sp_or(space, found, value->is_unsigned ? value->when : SP_NONE);
    return found;
}

/* The branch's values where it is chosen; unsigned where the other branch is. */
static void put_branch(SpSpace *space, const SpOperand *branch, const SpOperand *other,
                       SpSet chosen, SpOperand *out)
{
    SpSet widened = find_unsigned(space, other);
    SP_EACH (value, branch->values) {
        SpSet when = sp_and(space, value->when, chosen);
        SpIfValue as_unsigned = *value;
        as_unsigned.is_unsigned = true;
        sp_operand_put(out, as_unsigned, sp_and(space, when, widened));
        sp_operand_put(out, *value, sp_minus(space, when, widened));
    }
    if (branch->in_vector) {
        SpBitVector vector = *branch->vector;
        vector.is_unsigned = sp_or(space, vector.is_unsigned, widened);
        sp_operand_put_vector(space, out, &vector, sp_and(space, branch->in_vector, chosen));
    }
}

void sp_operand_choice(SpSpace *space, const SpOperand *test, const SpOperand *then,
                       const SpOperand *otherwise, SpOperand *out)
{
    SpSet failed = sp_operand_divides_by_zero(space, test), truth = sp_operand_truth(space, test);
    sp_operand_put(out, (SpIfValue){.divides_by_zero = true}, failed);
    put_branch(space, then, otherwise, sp_minus(space, truth, failed), out);
    put_branch(space, otherwise, then, sp_minus(space, SP_ALL, sp_or(space, truth, failed)), out);
}

SpSet sp_operand_truth(SpSpace *space, const SpOperand *operand)
{
    SpSet truth = operand->in_vector ? sp_and(space, operand->in_vector,
                                              sp_bit_vector_truth(space, operand->vector))
                                     : SP_NONE;
    SP_EACH (value, operand->values)
        truth = sp_or(space, truth, value->bits ? value->when : SP_NONE);
    return truth;
}

SpSet sp_operand_divides_by_zero(SpSpace *space, const SpOperand *operand)
{
    SpSet found = operand->in_vector
                      ? sp_and(space, operand->in_vector, operand->vector->divides_by_zero)
                      : SP_NONE;
    SP_EACH (value, operand->values)
        found = sp_or(space, found, value->divides_by_zero ? value->when : SP_NONE);
    return found;
}
