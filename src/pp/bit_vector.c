/* The circuits of a processor, with sets for wires. The high bits of most vectors are empty, or
 * repeat the sign, and so cost next to nothing. */
#include "pp/bit_vector.h"

enum { SIGN = SP_BIT_VECTOR_WIDTH - 1, SHIFT_COUNT_BITS = 6 };

static SpSet complement(SpSpace *space, SpSet set)
{
    return sp_minus(space, SP_ALL, set);
}

static SpSet choose(SpSpace *space, SpSet when, SpSet then, SpSet otherwise)
{
    if (then == otherwise)
        return then;
    return sp_or(space, sp_and(space, when, then), sp_minus(space, otherwise, when));
}

static SpSet differ(SpSpace *space, SpSet a, SpSet b)
{
    return sp_or(space, sp_minus(space, a, b), sp_minus(space, b, a));
}

SpBitVector sp_bit_vector_of(SpIfValue value)
{
    SpBitVector vector = {.is_unsigned = value.is_unsigned ? SP_ALL : SP_NONE,
                          .divides_by_zero = value.divides_by_zero ? SP_ALL : SP_NONE};
    for (int i = 0; i < SP_BIT_VECTOR_WIDTH; i++)
        vector.bits[i] = value.bits >> i & 1 ? SP_ALL : SP_NONE;
    return vector;
}

SpBitVector sp_bit_vector_choose(SpSpace *space, SpSet when, const SpBitVector *then,
                                 const SpBitVector *otherwise)
{
    SpBitVector vector = {
        .is_unsigned = choose(space, when, then->is_unsigned, otherwise->is_unsigned),
        .divides_by_zero = choose(space, when, then->divides_by_zero, otherwise->divides_by_zero)};
    for (int i = 0; i < SP_BIT_VECTOR_WIDTH; i++)
        vector.bits[i] = choose(space, when, then->bits[i], otherwise->bits[i]);
    return vector;
}

SpSet sp_bit_vector_truth(SpSpace *space, const SpBitVector *vector)
{
    SpSet truth = SP_NONE;
    for (int i = SIGN; i >= 0; i--)
        truth = sp_or(space, truth, vector->bits[i]);
    return truth;
}

static SpSet is_negative(SpSpace *space, const SpBitVector *vector)
{
    return sp_minus(space, vector->bits[SIGN], vector->is_unsigned);
}

/* a + b, or a - b. Like those below, it leaves the properties to the caller. */
static SpBitVector add(SpSpace *space, const SpBitVector *a, const SpBitVector *b, bool subtracts)
{
    SpBitVector sum = {0};
    SpSet carry = SP_NONE;
    for (int i = 0; i < SP_BIT_VECTOR_WIDTH; i++) {
        SpSet half = differ(space, a->bits[i], b->bits[i]);
        sum.bits[i] = differ(space, half, carry);
        carry = subtracts ? choose(space, half, b->bits[i], carry)
                          : choose(space, half, carry, b->bits[i]);
    }
    return sum;
}

static SpBitVector negate_within(SpSpace *space, const SpBitVector *vector, SpSet when)
{
    SpBitVector result = {0};
    SpSet flips = SP_NONE; /* above the lowest bit that is on */
    for (int i = 0; i < SP_BIT_VECTOR_WIDTH; i++) {
        result.bits[i] = differ(space, vector->bits[i], flips);
        flips = sp_or(space, flips, sp_and(space, vector->bits[i], when));
    }
    return result;
}

/* On magnitudes, since the sign of a negative factor would add 60 rows. */
static SpBitVector multiply(SpSpace *space, const SpBitVector *a, const SpBitVector *b)
{
    SpBitVector rows = negate_within(space, b, b->bits[SIGN]), product = {0};
    for (int row = 0; row < SP_BIT_VECTOR_WIDTH; row++) {
        if (!rows.bits[row])
            continue;
        SpBitVector addend = {0};
        for (int i = row; i < SP_BIT_VECTOR_WIDTH; i++)
            addend.bits[i] = sp_and(space, a->bits[i - row], rows.bits[row]);
        product = add(space, &product, &addend, false);
    }
    return negate_within(space, &product, b->bits[SIGN]);
}

/* From the top, since each bit then matters only where those above it are equal. */
static SpSet is_less(SpSpace *space, const SpBitVector *a, const SpBitVector *b, SpSet is_unsigned)
{
    SpSet less = SP_NONE, equal = SP_ALL;
    for (int i = SIGN - 1; equal && i >= 0; i--) {
        SpSet in_a = sp_and(space, equal, a->bits[i]), in_b = sp_and(space, equal, b->bits[i]);
        less = sp_or(space, less, sp_minus(space, in_b, in_a));
        equal = sp_minus(space, equal, differ(space, in_a, in_b));
    }
    return choose(space, differ(space, a->bits[SIGN], b->bits[SIGN]),
                  choose(space, is_unsigned, b->bits[SIGN], a->bits[SIGN]), less);
}

static SpBitVector divide(SpSpace *space, const SpBitVector *a, const SpBitVector *b,
                          SpSet is_unsigned, bool wants_remainder)
{
    SpSet a_negative = sp_minus(space, a->bits[SIGN], is_unsigned);
    SpSet b_negative = sp_minus(space, b->bits[SIGN], is_unsigned);
    SpBitVector dividend = negate_within(space, a, a_negative);
    SpBitVector divisor = negate_within(space, b, b_negative), quotient = {0}, rest = {0};
    for (int place = SIGN; place >= 0; place--) {
        for (int i = SIGN; i > 0; i--)
            rest.bits[i] = rest.bits[i - 1];
        rest.bits[0] = dividend.bits[place];
        quotient.bits[place] = complement(space, is_less(space, &rest, &divisor, SP_ALL));
        if (quotient.bits[place]) {
            SpBitVector smaller = add(space, &rest, &divisor, true);
            rest = sp_bit_vector_choose(space, quotient.bits[place], &smaller, &rest);
        }
    }
    return wants_remainder ? negate_within(space, &rest, a_negative)
                           : negate_within(space, &quotient, differ(space, a_negative, b_negative));
}

static SpBitVector shift_one_way(SpSpace *space, SpBitVector vector, const SpBitVector *places,
                                 bool leftwards)
{
    SpSet fill = leftwards ? SP_NONE : is_negative(space, &vector);
    for (int stage = 0; stage < SP_BIT_VECTOR_WIDTH; stage++) {
        if (!places->bits[stage])
            continue;
        int step = stage < SHIFT_COUNT_BITS ? 1 << stage : SP_BIT_VECTOR_WIDTH;
        SpBitVector moved = {0};
        for (int i = 0; i < SP_BIT_VECTOR_WIDTH; i++) {
            int from = leftwards ? i - step : i + step;
            moved.bits[i] = from >= 0 && from < SP_BIT_VECTOR_WIDTH ? vector.bits[from] : fill;
        }
        vector = sp_bit_vector_choose(space, places->bits[stage], &moved, &vector);
    }
    return vector;
}

static SpBitVector shift(SpSpace *space, const SpBitVector *vector, const SpBitVector *count,
                         bool leftwards)
{
    SpSet reversed = is_negative(space, count);
    SpBitVector places = negate_within(space, count, reversed);
    SpBitVector forth = shift_one_way(space, *vector, &places, leftwards);
    if (!reversed)
        return forth;
    SpBitVector back = shift_one_way(space, *vector, &places, !leftwards);
    return sp_bit_vector_choose(space, reversed, &back, &forth);
}

static SpBitVector combine_bits(SpSpace *space, SpAtom symbol, const SpBitVector *a,
                                const SpBitVector *b)
{
    SpBitVector vector = {0};
    for (int i = 0; i < SP_BIT_VECTOR_WIDTH; i++)
        vector.bits[i] = symbol == SP_ATOM_BIT_AND  ? sp_and(space, a->bits[i], b->bits[i])
                         : symbol == SP_ATOM_BIT_OR ? sp_or(space, a->bits[i], b->bits[i])
                                                    : differ(space, a->bits[i], b->bits[i]);
    return vector;
}

static SpSet compare(SpSpace *space, SpAtom symbol, const SpBitVector *a, const SpBitVector *b,
                     SpSet is_unsigned)
{
    SpSet holds;
    if (symbol == SP_ATOM_EQUAL || symbol == SP_ATOM_NOT_EQUAL) {
        SpBitVector differences = combine_bits(space, SP_ATOM_BIT_XOR, a, b);
        holds = sp_bit_vector_truth(space, &differences);
    } else if (symbol == SP_ATOM_LESS || symbol == SP_ATOM_GREATER_EQUAL) {
        holds = is_less(space, a, b, is_unsigned);
    } else {
        holds = is_less(space, b, a, is_unsigned);
    }
    bool is_strict =
        symbol == SP_ATOM_NOT_EQUAL || symbol == SP_ATOM_LESS || symbol == SP_ATOM_GREATER;
    return is_strict ? holds : complement(space, holds);
}

static SpBitVector connect(SpSpace *space, SpAtom symbol, const SpBitVector *left,
                           const SpBitVector *right)
{
    SpSet a = sp_bit_vector_truth(space, left), b = sp_bit_vector_truth(space, right);
    bool is_and = symbol == SP_ATOM_AND;
    SpSet evaluated_fault = is_and ? sp_and(space, right->divides_by_zero, a)
                                   : sp_minus(space, right->divides_by_zero, a);
    return (SpBitVector){.bits = {is_and ? sp_and(space, a, b) : sp_or(space, a, b)},
                         .divides_by_zero = sp_or(space, left->divides_by_zero, evaluated_fault)};
}

SpBitVector sp_bit_vector_unary(SpSpace *space, SpAtom symbol, const SpBitVector *operand)
{
    SpBitVector result = *operand;
    if (symbol == SP_ATOM_NOT)
        result = (SpBitVector){.bits = {complement(space, sp_bit_vector_truth(space, operand))}};
    else if (symbol == SP_ATOM_MINUS)
        result = negate_within(space, operand, SP_ALL);
    for (int i = 0; symbol == SP_ATOM_TILDE && i < SP_BIT_VECTOR_WIDTH; i++)
        result.bits[i] = complement(space, operand->bits[i]);
    result.is_unsigned = symbol == SP_ATOM_NOT ? SP_NONE : operand->is_unsigned;
    result.divides_by_zero = operand->divides_by_zero;
    return result;
}

SpBitVector sp_bit_vector_binary(SpSpace *space, SpAtom symbol, const SpBitVector *left,
                                 const SpBitVector *right)
{
    SpSet is_unsigned = sp_or(space, left->is_unsigned, right->is_unsigned);
    SpSet fails = sp_or(space, left->divides_by_zero, right->divides_by_zero);
    SpBitVector result;
    switch (symbol) {
    case SP_ATOM_TIMES:
        result = multiply(space, left, right);
        break;
    case SP_ATOM_DIVIDE:
    case SP_ATOM_REMAINDER:
        result = divide(space, left, right, is_unsigned, symbol == SP_ATOM_REMAINDER);
        fails = sp_or(space, fails, complement(space, sp_bit_vector_truth(space, right)));
        break;
    case SP_ATOM_PLUS:
    case SP_ATOM_MINUS:
        result = add(space, left, right, symbol == SP_ATOM_MINUS);
        break;
    case SP_ATOM_SHIFT_LEFT:
    case SP_ATOM_SHIFT_RIGHT:
        result = shift(space, left, right, symbol == SP_ATOM_SHIFT_LEFT);
        is_unsigned = left->is_unsigned;
        break;
    case SP_ATOM_BIT_AND:
    case SP_ATOM_BIT_XOR:
    case SP_ATOM_BIT_OR:
        result = combine_bits(space, symbol, left, right);
        break;
    case SP_ATOM_AND:
    case SP_ATOM_OR:
        return connect(space, symbol, left, right);
    case SP_ATOM_COMMA:
        result = *right;
        is_unsigned = right->is_unsigned;
        break;
    default:
        result = (SpBitVector){.bits = {compare(space, symbol, left, right, is_unsigned)}};
        is_unsigned = SP_NONE;
    }
    result.is_unsigned = is_unsigned;
    result.divides_by_zero = fails;
    return result;
}

/* The bits above `place` are settled in `value`. Place -1 is the signedness. */
static bool split_values(SpSpace *space, const SpBitVector *vector, SpIfValue value, int place,
                         size_t most, SpIfValues *out)
{
    if (!value.when || sp_space_overflowed(space))
        return true;
    if (place < -1) {
        SP_PUSH(*out, value);
        return out->count <= most;
    }
    SpIfValue on = value;
    on.when = sp_and(space, value.when, place < 0 ? vector->is_unsigned : vector->bits[place]);
    if (place < 0)
        on.is_unsigned = true;
    else
        on.bits |= UINT64_C(1) << place;
    value.when = sp_minus(space, value.when, on.when);
    return split_values(space, vector, value, place - 1, most, out) &&
           split_values(space, vector, on, place - 1, most, out);
}

bool sp_bit_vector_values(SpSpace *space, const SpBitVector *vector, SpSet when, size_t most,
                          SpIfValues *out)
{
    return split_values(space, vector, (SpIfValue){.when = when}, SIGN, most, out);
}
