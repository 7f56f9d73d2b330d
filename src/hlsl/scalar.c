#include "hlsl/scalar.h"

#include <math.h>
#include <string.h>

const HlslScalarInfo hlsl_scalars[HLSL_SCALAR_COUNT] = {
    [HLSL_BOOL] = {"bool", 32, 0, true, false},
    [HLSL_LITERAL_INT] = {"int", 64, 0, false, false},
    [HLSL_MIN12INT] = {"min12int", 32, 12, false, true},
    [HLSL_MIN16INT] = {"min16int", 32, 16, false, true},
    [HLSL_MIN16UINT] = {"min16uint", 32, 16, true, true},
    [HLSL_INT16] = {"int16_t", 16, 16, false, false},
    [HLSL_UINT16] = {"uint16_t", 16, 16, true, false},
    [HLSL_INT] = {"int", 32, 32, false, false},
    [HLSL_UINT] = {"uint", 32, 32, true, false},
    [HLSL_INT64] = {"int64_t", 64, 64, false, false},
    [HLSL_UINT64] = {"uint64_t", 64, 64, true, false},
    [HLSL_LITERAL_FLOAT] = {"float", 64, 0, false, false},
    [HLSL_MIN10FLOAT] = {"min10float", 32, 10, false, true},
    [HLSL_MIN16FLOAT] = {"min16float", 32, 16, false, true},
    [HLSL_FLOAT16] = {"float16_t", 16, 16, false, false},
    [HLSL_HALF] = {"half", 32, 31, false, false},
    [HLSL_FLOAT] = {"float", 32, 32, false, false},
    [HLSL_DOUBLE] = {"double", 64, 64, false, false},
};

HlslScalar hlsl_integer_scalar(unsigned width, bool is_unsigned)
{
    return (width <= 16 ? HLSL_INT16 : width <= 32 ? HLSL_INT : HLSL_INT64) + is_unsigned;
}

/* Unlike in C, a narrow unsigned type makes a wide signed one unsigned, and nothing is promoted. */
HlslScalar hlsl_common_scalar(HlslScalar a, HlslScalar b)
{
    if (a == b)
        return a;
    HlslScalar low = a < b ? a : b, high = a < b ? b : a;
    if (high == HLSL_LITERAL_FLOAT)
        return low == HLSL_LITERAL_INT ? high : HLSL_FLOAT;
    if (high == HLSL_LITERAL_INT)
        return HLSL_INT;
    if (high == HLSL_HALF && hlsl_scalars[low].is_minimum && hlsl_is_float(low))
        return HLSL_FLOAT;
    if (hlsl_is_float(high) || !hlsl_scalars[low].precision)
        return high;
    bool is_unsigned = hlsl_scalars[low].is_unsigned || hlsl_scalars[high].is_unsigned;
    if (hlsl_scalars[high].is_minimum)
        return is_unsigned ? HLSL_MIN16UINT : high;
    return hlsl_integer_scalar(hlsl_scalars[high].precision, is_unsigned);
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static uint64_t half_bits(double value)
{
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    double size = fabs(value);
    if (!(size < 65520))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* A fraction that rounds up carries into the exponent. */
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)rint(ldexp(size, 10 - exponent)));
}

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits & HALF_SIGN ? -size : size;
}

uint64_t hlsl_value_bits(HlslValue value, HlslScalar scalar)
{
    unsigned width = hlsl_scalars[scalar].width;
    if (width == 64)
        return value.u;
    if (!hlsl_is_float(scalar))
        return value.u & ((UINT64_C(1) << width) - 1);
    if (width == 16)
        return half_bits(value.f);
    float single = (float)value.f;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

HlslValue hlsl_value_from_bits(uint64_t bits, HlslScalar scalar)
{
    unsigned spare = 64 - hlsl_scalars[scalar].width;
    if (hlsl_is_signed(scalar))
        return (HlslValue){.i = (int64_t)(bits << spare) >> spare};
    if (!hlsl_is_float(scalar) || !spare)
        return (HlslValue){.u = bits << spare >> spare};
    if (scalar == HLSL_FLOAT16)
        return (HlslValue){.f = half_value(bits)};
    uint32_t low = (uint32_t)bits;
    float single;
    memcpy(&single, &low, sizeof single);
    return (HlslValue){.f = single};
}

static HlslValue narrowed(HlslValue value, HlslScalar scalar)
{
    return hlsl_value_from_bits(hlsl_value_bits(value, scalar), scalar);
}

/* Saturates, as Direct3D does. */
static HlslValue real_to_integer(double value, HlslScalar to)
{
    unsigned magnitude = hlsl_scalars[to].width - hlsl_is_signed(to);
    double past = ldexp(1, (int)magnitude);
    uint64_t largest = UINT64_MAX >> (64 - magnitude);
    if (value >= past)
        return (HlslValue){.u = largest};
    if (!hlsl_is_signed(to) || isnan(value))
        return (HlslValue){.u = value > 0 ? (uint64_t)value : 0};
    return value <= -past ? (HlslValue){.u = ~largest} : (HlslValue){.i = (int64_t)value};
}

HlslValue hlsl_convert_value(HlslValue value, HlslScalar from, HlslScalar to)
{
    if (to == HLSL_BOOL)
        return (HlslValue){.u = hlsl_is_float(from) ? value.f != 0 : value.u != 0};
    if (hlsl_is_float(from) == hlsl_is_float(to))
        return narrowed(value, to);
    if (hlsl_is_float(from))
        return real_to_integer(value.f, to);
    /* Through a double, a large integer would be rounded twice. */
    if (hlsl_scalars[to].width == 32)
        return (HlslValue){.f = hlsl_is_signed(from) ? (float)value.i : (float)value.u};
    return narrowed((HlslValue){.f = hlsl_is_signed(from) ? (double)value.i : (double)value.u}, to);
}

static bool compare(HlslOperator op, HlslScalar scalar, HlslValue a, HlslValue b)
{
    bool is_real = hlsl_is_float(scalar), is_signed = hlsl_is_signed(scalar);
    bool less = is_real ? a.f < b.f : is_signed ? a.i < b.i : a.u < b.u;
    bool greater = is_real ? a.f > b.f : is_signed ? a.i > b.i : a.u > b.u;
    bool equal = is_real ? a.f == b.f : a.u == b.u;
    const bool answers[] = {less, greater, less || equal, greater || equal, equal, !equal};
    return answers[op - HLSL_LESS];
}

static double fold_real(HlslOperator op, double a, double b)
{
    switch (op) {
    case HLSL_ADD:
        return a + b;
    case HLSL_SUBTRACT:
        return a - b;
    case HLSL_MULTIPLY:
        return a * b;
    case HLSL_DIVIDE:
        return a / b;
    case HLSL_REMAINDER:
        return fmod(a, b);
    default:
        return -a;
    }
}

static uint64_t fold_integer(HlslOperator op, HlslScalar scalar, HlslValue a, HlslValue b)
{
    bool is_signed = hlsl_is_signed(scalar);
    unsigned shift = b.u & (hlsl_scalars[scalar].width - 1U);
    switch (op) {
    case HLSL_ADD:
        return a.u + b.u;
    case HLSL_SUBTRACT:
        return a.u - b.u;
    case HLSL_MULTIPLY:
        return a.u * b.u;
    case HLSL_DIVIDE:
        return !is_signed ? a.u / b.u : b.i == -1 ? 0 - a.u : (uint64_t)(a.i / b.i);
    case HLSL_REMAINDER:
        return !is_signed ? a.u % b.u : b.i == -1 ? 0 : (uint64_t)(a.i % b.i);
    case HLSL_SHIFT_LEFT:
        return a.u << shift;
    case HLSL_SHIFT_RIGHT:
        return is_signed ? (uint64_t)(a.i >> shift) : a.u >> shift;
    case HLSL_BIT_AND:
    case HLSL_AND:
        return a.u & b.u;
    case HLSL_BIT_OR:
    case HLSL_OR:
        return a.u | b.u;
    case HLSL_BIT_XOR:
        return a.u ^ b.u;
    case HLSL_NEGATE:
        return 0 - a.u;
    case HLSL_COMPLEMENT:
        return ~a.u;
    default:
        return !a.u;
    }
}

bool hlsl_fold(HlslOperator op, HlslScalar scalar, HlslValue a, HlslValue b, HlslValue *result)
{
    if (hlsl_is_comparison(op))
        *result = (HlslValue){.u = compare(op, scalar, a, b)};
    else if (hlsl_is_float(scalar))
        *result = narrowed((HlslValue){.f = fold_real(op, a.f, b.f)}, scalar);
    else if ((op == HLSL_DIVIDE || op == HLSL_REMAINDER) && !b.u)
        return false;
    else
        *result = narrowed((HlslValue){.u = fold_integer(op, scalar, a, b)}, scalar);
    return true;
}
