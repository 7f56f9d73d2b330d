#include "prove/storage.h"

#include "base/srgb.h"

#include <math.h>

Encoding sp_channel_encoding(const SpFormat *format, unsigned channel, Leaning leaning)
{
    bool is_linear = format->kind == SP_FORMAT_SRGB && channel == 3;
    return (Encoding){is_linear ? SP_FORMAT_UNORM : format->kind, format->bits[channel], leaning};
}

/* Direct3D lets the stored number be 0.6 away. */
static double round_to_steps(double value, double steps, Leaning leaning)
{
    return floor(value * steps + 0.4 + 0.1 * leaning) / steps;
}

/* Each has five bits of exponent, and only the widest a sign. With nine bits, the exponent is
 * shared, and so depends on the other channels. */
static double store_small_float(Encoding encoding, double value)
{
    if (value == 0 || (value < 0 && encoding.bits < 16))
        return 0;
    int exponent = ilogb(value), fraction_bits = encoding.bits == 16 ? 10 : encoding.bits - 5;
    if (encoding.bits == 9 || exponent > 15)
        return NAN;
    int step = (exponent < -14 ? -14 : exponent) - fraction_bits;
    double steps = ldexp(value, -step);
    return ldexp(encoding.leaning == LEANS_DOWN ? trunc(steps) : nearbyint(steps), step);
}

double sp_stored_float(Encoding encoding, double value)
{
    double steps = (double)sp_width_mask(encoding.bits - (encoding.kind == SP_FORMAT_SNORM));
    double clamped = fmin(fmax(value, encoding.kind == SP_FORMAT_SNORM ? -1 : 0), 1);
    if (encoding.kind == SP_FORMAT_FLOAT)
        return encoding.bits == 32 ? value : store_small_float(encoding, value);
    if (encoding.kind == SP_FORMAT_SRGB)
        return sp_srgb_to_linear(
            round_to_steps(sp_linear_to_srgb(clamped), steps, encoding.leaning));
    return round_to_steps(clamped, steps, encoding.leaning);
}

double sp_compute_stored(double value, uint64_t encoding)
{
    return sp_stored_float((Encoding){encoding >> 16, encoding >> 8 & 255, encoding & 255}, value);
}

/* An integer that does not fit may lose its high bits, or be clamped. */
static Term store_integer(Terms *terms, Encoding encoding, Term value)
{
    Scalar scalar = sp_node(terms, value)->scalar;
    bool is_signed = encoding.kind == SP_FORMAT_SINT;
    if (encoding.bits >= scalar.width)
        return value;
    double most = (double)sp_width_mask(encoding.bits - is_signed);
    if (encoding.leaning == LEANS_UP) {
        value = sp_term_binary(terms, OP_GLSL + (is_signed ? GLSLstd450SMin : GLSLstd450UMin),
                               scalar, value, sp_term_number(terms, scalar, most));
        return is_signed ? sp_term_binary(terms, OP_GLSL + GLSLstd450SMax, scalar, value,
                                          sp_term_number(terms, scalar, -most - 1))
                         : value;
    }
    Term spare = sp_term_number(terms, scalar, scalar.width - encoding.bits);
    return sp_term_binary(
        terms, is_signed ? SpvOpShiftRightArithmetic : SpvOpShiftRightLogical, scalar,
        sp_term_binary(terms, SpvOpShiftLeftLogical, scalar, value, spare), spare);
}

Term sp_term_stored(Terms *terms, Encoding encoding, Term value)
{
    if (encoding.kind == SP_FORMAT_UINT || encoding.kind == SP_FORMAT_SINT)
        return store_integer(terms, encoding, value);
    if (encoding.kind == SP_FORMAT_FLOAT && encoding.bits == 32)
        return value;
    Number code = {.bits = (uint64_t)encoding.kind << 16 | encoding.bits << 8 | encoding.leaning};
    return sp_term_binary(terms, OP_STORED, sp_node(terms, value)->scalar, value,
                          sp_term_constant(terms, INT_SCALAR, code));
}
