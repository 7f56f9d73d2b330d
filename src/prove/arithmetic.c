/* What each operation gives for numbers. */
#include "prove/storage.h"

#include <math.h>
#include <string.h>

static const double half_max = 65504;

double sp_round_to_width(double value, unsigned width)
{
    if (width != 16 || !isfinite(value))
        return width == 32 ? (float)value : value;
    int exponent;
    frexp(value, &exponent);
    int step = (exponent < -13 ? -13 : exponent) - 11;
    value = ldexp(nearbyint(ldexp(value, -step)), step);
    return fabs(value) > half_max ? value * INFINITY : value;
}

double sp_float_from_bits(uint64_t bits, unsigned width)
{
    if (width == 64)
        return (Number){.bits = bits}.real;
    if (width == 32) {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        return single;
    }
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 & 1 ? -size : size;
}

static uint64_t float_to_bits(double value, unsigned width)
{
    if (width == 64)
        return (Number){.real = value}.bits;
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    if (width == 32)
        return bits;
    double size = fmin(fabs(sp_round_to_width(value, 16)), half_max);
    int exponent = size < ldexp(1, -14) ? -14 : ilogb(size);
    return (bits >> 31 << 15) + ((exponent + 14) << 10) + (uint64_t)ldexp(size, 10 - exponent);
}

int64_t sp_sign_extend(uint64_t bits, unsigned width)
{
    return (int64_t)(bits >> (width - 1) & 1 ? bits | ~sp_width_mask(width) : bits);
}

static double (*const unary_functions[])(double) = {
    [GLSLstd450Round] = nearbyint, [GLSLstd450RoundEven] = nearbyint,
    [GLSLstd450Trunc] = trunc,     [GLSLstd450FAbs] = fabs,
    [GLSLstd450Floor] = floor,     [GLSLstd450Ceil] = ceil,
    [GLSLstd450Sin] = sin,         [GLSLstd450Cos] = cos,
    [GLSLstd450Tan] = tan,         [GLSLstd450Asin] = asin,
    [GLSLstd450Acos] = acos,       [GLSLstd450Atan] = atan,
    [GLSLstd450Sinh] = sinh,       [GLSLstd450Cosh] = cosh,
    [GLSLstd450Tanh] = tanh,       [GLSLstd450Exp] = exp,
    [GLSLstd450Log] = log,         [GLSLstd450Exp2] = exp2,
    [GLSLstd450Log2] = log2,       [GLSLstd450Sqrt] = sqrt,
};

static double clamp(double value, double low, double high)
{
    return low <= high ? fmin(fmax(value, low), high) : NAN;
}

static double compute_function(uint32_t function, double a, double b, double c)
{
    if (function < SP_COUNT_OF(unary_functions) && unary_functions[function])
        return unary_functions[function](a);
    switch (function) {
    case GLSLstd450FSign:
        return (a > 0) - (a < 0);
    case GLSLstd450Fract:
        return a - floor(a);
    case GLSLstd450Radians:
        return a * M_PI / 180;
    case GLSLstd450Degrees:
        return a * 180 / M_PI;
    case GLSLstd450Atan2:
        return a == 0 && b == 0 ? NAN : atan2(a, b);
    case GLSLstd450Pow:
        return a > 0 || (a == 0 && b > 0) ? pow(a, b) : NAN;
    case GLSLstd450InverseSqrt:
        return 1 / sqrt(a);
    case GLSLstd450FMin:
    case GLSLstd450NMin:
        return fmin(a, b);
    case GLSLstd450FMax:
    case GLSLstd450NMax:
        return fmax(a, b);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        return clamp(a, b, c);
    case GLSLstd450FMix:
        return a * (1 - c) + b * c;
    case GLSLstd450Step:
        return b >= a;
    case GLSLstd450SmoothStep: {
        double t = a != b ? clamp((c - a) / (b - a), 0, 1) : NAN;
        return t * t * (3 - 2 * t);
    }
    case GLSLstd450Fma:
        return a * b + c;
    default:
        return NAN;
    }
}

/* `width` is that of the first operand. */
static double compute_float(const Node *operation, const Number *args, unsigned width)
{
    double a = args[0].real, b = args[operation->count > 1].real;
    switch (operation->op) {
    case SpvOpFNegate:
        return -a;
    case SpvOpFAdd:
        return a + b;
    case SpvOpFSub:
        return a - b;
    case SpvOpFMul:
        return a * b;
    case SpvOpFDiv:
        return a / b;
    case SpvOpFRem:
        return fmod(a, b);
    case SpvOpFMod:
        return a - b * floor(a / b);
    case SpvOpFConvert:
    case OP_INEXACT:
        return a;
    case OP_STORED:
        return sp_compute_stored(a, args[1].bits);
    case SpvOpConvertUToF:
        return (double)args[0].bits;
    case SpvOpConvertSToF:
        return (double)sp_sign_extend(args[0].bits, width);
    case SpvOpBitcast:
        return width == operation->scalar.width ? sp_float_from_bits(args[0].bits, width) : NAN;
    case OP_GLSL + GLSLstd450UnpackHalf2x16:
        return sp_float_from_bits(args[0].bits >> 16 * operation->value.bits, 16);
    case SpvOpDot: {
        double sum = 0;
        for (uint32_t i = 0; i < operation->count; i += 2)
            sum += args[i].real * args[i + 1].real;
        return sum;
    }
    default:
        return compute_function(operation->op - OP_GLSL, a, b, args[operation->count - 1].real);
    }
}

static bool compute_from_float(const Node *operation, const Number *args, unsigned width,
                               uint64_t *result)
{
    double a = args[0].real, b = args[operation->count > 1].real;
    double limit = ldexp(1, operation->scalar.width);
    switch (operation->op) {
    case SpvOpFOrdEqual:
        return *result = a == b, true;
    case SpvOpFOrdNotEqual:
        return *result = a != b, true;
    case SpvOpFOrdLessThan:
        return *result = a < b, true;
    case SpvOpFOrdLessThanEqual:
        return *result = a <= b, true;
    case SpvOpIsNan:
    case SpvOpIsInf:
        return *result = false, true;
    case SpvOpConvertFToU:
        return a > -1 && a < limit && (*result = (uint64_t)a, true);
    case SpvOpConvertFToS:
        return fabs(a) < limit / 2 && (*result = (uint64_t)(int64_t)a, true);
    case SpvOpBitcast:
        return *result = float_to_bits(a, width), width == operation->scalar.width;
    case OP_GLSL + GLSLstd450PackHalf2x16:
        return *result = float_to_bits(a, 16) | float_to_bits(b, 16) << 16, true;
    default:
        return false;
    }
}

static bool compute_signed(uint32_t op, int64_t a, int64_t b, int64_t c, uint64_t *result)
{
    bool divides = b && (b != -1 || (a != INT64_MIN && a != INT32_MIN));
    switch (op) {
    case SpvOpSConvert:
        return *result = a, true;
    case SpvOpSLessThan:
        return *result = a < b, true;
    case SpvOpSDiv:
        return divides && (*result = a / b, true);
    case SpvOpSRem:
        return divides && (*result = a % b, true);
    case SpvOpSMod:
        return a >= 0 && b > 0 && (*result = a % b, true);
    case OP_GLSL + GLSLstd450SAbs:
        return *result = a < 0 ? -(uint64_t)a : (uint64_t)a, true;
    case OP_GLSL + GLSLstd450SSign:
        return *result = (a > 0) - (a < 0), true;
    case OP_GLSL + GLSLstd450SMin:
        return *result = a < b ? a : b, true;
    case OP_GLSL + GLSLstd450SMax:
        return *result = a > b ? a : b, true;
    case OP_GLSL + GLSLstd450SClamp:
        return *result = a < b ? b : a > c ? c : a, b <= c;
    case OP_GLSL + GLSLstd450FindSMsb:
        a = a < 0 ? ~a : a;
        return *result = a ? 63 - __builtin_clzll(a) : -1, true;
    default:
        return false;
    }
}

static bool compute_integer(const Node *operation, const Number *args, unsigned width,
                            uint64_t *result)
{
    uint64_t a = args[0].bits, b = args[operation->count > 1].bits;
    uint64_t c = args[operation->count - 1].bits;
    switch (operation->op) {
    case SpvOpUConvert:
        return *result = a, true;
    case OP_BOUNDED:
        return *result = a, a < b;
    case SpvOpSNegate:
        return *result = -a, true;
    case SpvOpNot:
        return *result = ~a, true;
    case SpvOpIAdd:
        return *result = a + b, true;
    case SpvOpISub:
        return *result = a - b, true;
    case SpvOpIMul:
        return *result = a * b, true;
    case SpvOpUDiv:
        return b && (*result = a / b, true);
    case SpvOpUMod:
        return b && (*result = a % b, true);
    case SpvOpBitwiseAnd:
        return *result = a & b, true;
    case SpvOpBitwiseOr:
        return *result = a | b, true;
    case SpvOpBitwiseXor:
        return *result = a ^ b, true;
    case SpvOpShiftLeftLogical:
        return b < width && (*result = a << b, true);
    case SpvOpShiftRightLogical:
        return b < width && (*result = a >> b, true);
    case SpvOpShiftRightArithmetic:
        return b < width && (*result = sp_sign_extend(a, width) >> b, true);
    case SpvOpBitCount:
        return *result = __builtin_popcountll(a), true;
    case SpvOpBitReverse:
        for (unsigned bit = *result = 0; bit < width; bit++)
            *result = *result << 1 | (a >> bit & 1);
        return true;
    case SpvOpIEqual:
        return *result = a == b, true;
    case SpvOpULessThan:
        return *result = a < b, true;
    case OP_GLSL + GLSLstd450UMin:
        return *result = a < b ? a : b, true;
    case OP_GLSL + GLSLstd450UMax:
        return *result = a > b ? a : b, true;
    case OP_GLSL + GLSLstd450UClamp:
        return *result = a < b ? b : a > c ? c : a, b <= c;
    case OP_GLSL + GLSLstd450FindILsb:
        return *result = a ? __builtin_ctzll(a) : -1, true;
    case OP_GLSL + GLSLstd450FindUMsb:
        return *result = a ? 63 - __builtin_clzll(a) : -1, true;
    default:
        return compute_signed(operation->op, sp_sign_extend(a, width), sp_sign_extend(b, width),
                              sp_sign_extend(c, width), result);
    }
}

bool sp_compute(const Terms *terms, const Node *operation, const Number *args, bool rounds,
                Number *result)
{
    Scalar from = sp_node(terms, operation->args[0])->scalar, to = operation->scalar;
    for (uint32_t i = 0; i < operation->count; i++)
        if (sp_node(terms, operation->args[i])->scalar.sort == SORT_FLOAT &&
            !isfinite(args[i].real))
            return false;
    if (to.sort == SORT_FLOAT) {
        double value = compute_float(operation, args, from.width);
        bool narrows = rounds || operation->op == SpvOpFConvert;
        result->real = narrows ? sp_round_to_width(value, to.width) : value;
        return isfinite(result->real);
    }
    uint64_t bits = 0;
    bool known = from.sort == SORT_FLOAT ? compute_from_float(operation, args, from.width, &bits)
                                         : compute_integer(operation, args, from.width, &bits);
    result->bits = bits & sp_width_mask(to.width);
    return known;
}
