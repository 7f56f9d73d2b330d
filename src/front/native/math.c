/* The intrinsics that work on each component alone. */
#include "front/native/generator.h"

#include <math.h>

/* For reals, signed and unsigned integers. min and max prefer a number to a NaN, as in Direct3D. */
// clang-format off
static const uint8_t library[FN_sincos + 1][3] = {
    [FN_abs] = {GLSLstd450FAbs, GLSLstd450SAbs}, [FN_acos] = {GLSLstd450Acos}, [FN_asin] = {GLSLstd450Asin},
    [FN_atan] = {GLSLstd450Atan}, [FN_atan2] = {GLSLstd450Atan2}, [FN_ceil] = {GLSLstd450Ceil},
    [FN_clamp] = {GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp}, [FN_cos] = {GLSLstd450Cos},
    [FN_cosh] = {GLSLstd450Cosh}, [FN_degrees] = {GLSLstd450Degrees}, [FN_exp] = {GLSLstd450Exp},
    [FN_exp2] = {GLSLstd450Exp2}, [FN_floor] = {GLSLstd450Floor}, [FN_fma] = {GLSLstd450Fma},
    [FN_frac] = {GLSLstd450Fract}, [FN_lerp] = {GLSLstd450FMix}, [FN_log] = {GLSLstd450Log},
    [FN_log2] = {GLSLstd450Log2}, [FN_max] = {GLSLstd450NMax, GLSLstd450SMax, GLSLstd450UMax},
    [FN_min] = {GLSLstd450NMin, GLSLstd450SMin, GLSLstd450UMin}, [FN_pow] = {GLSLstd450Pow},
    [FN_radians] = {GLSLstd450Radians}, [FN_round] = {GLSLstd450RoundEven},
    [FN_rsqrt] = {GLSLstd450InverseSqrt}, [FN_sin] = {GLSLstd450Sin}, [FN_sinh] = {GLSLstd450Sinh},
    [FN_smoothstep] = {GLSLstd450SmoothStep}, [FN_sqrt] = {GLSLstd450Sqrt}, [FN_step] = {GLSLstd450Step},
    [FN_tan] = {GLSLstd450Tan}, [FN_tanh] = {GLSLstd450Tanh}, [FN_trunc] = {GLSLstd450Trunc},
    [FN_mad] = {GLSLstd450Fma},
};
// clang-format on

/* 0 unless all are constants that the checker could fold too. */
static SpId fold(Gen *g, HlslIntrinsicId id, const HlslType *type, const SpId *ids, uint32_t count)
{
    SpId lanes[4] = {0};
    for (unsigned lane = 0; lane < hlsl_lanes(type); lane++) {
        HlslValue in[3] = {0}, out;
        for (uint32_t i = 0; i < count; i++)
            if (!gen_is_constant(g, ids[i]) ||
                !gen_known(g, gen_lane(g, type, ids[i], lane), type->scalar, &in[i]))
                return 0;
        if (!hlsl_fold_intrinsic(id, type->scalar, in, &out))
            return 0;
        lanes[lane] = gen_constant(g, type->scalar, out);
    }
    return gen_from_lanes(g, type, lanes);
}

SpId gen_library(Gen *g, HlslIntrinsicId id, const HlslType *type, size_t count, const SpId *ids)
{
    uint32_t words[5] = {g->glsl, library[id][hlsl_is_float(type->scalar)    ? 0
                                              : hlsl_is_signed(type->scalar) ? 1
                                                                             : 2]};
    memcpy(words + 2, ids, count * sizeof *ids);
    if (!words[1])
        return ids[0];
    return fold(g, id, type, ids, (uint32_t)count)
               ?: gen_pure(g, SpvOpExtInst, gen_type(g, type), 2, 2 + count, words);
}

static SpId sign(Gen *g, const HlslType *type, SpId x)
{
    if (hlsl_is_float(type->scalar) || hlsl_is_signed(type->scalar))
        return gen_convert(
            g, GEN_GLSL(hlsl_is_float(type->scalar) ? GLSLstd450FSign : GLSLstd450SSign, type, x),
            type, HLSL_INT);
    return gen_convert(g, gen_convert(g, x, type, HLSL_BOOL), hlsl_with_scalar(type, HLSL_BOOL),
                       HLSL_INT);
}

static SpId classify(Gen *g, HlslIntrinsicId id, const HlslType *type, SpId x)
{
    const HlslType *answers = hlsl_with_scalar(type, HLSL_BOOL);
    if (id == FN_isnan || id == FN_isinf)
        return GEN_OP(id == FN_isnan ? SpvOpIsNan : SpvOpIsInf, answers, x);
    if (id == FN_isfinite) {
        SpId is_nan = classify(g, FN_isnan, type, x);
        return gen_operator(
            g, HLSL_NOT, answers,
            gen_operator(g, HLSL_OR, answers, is_nan, classify(g, FN_isinf, type, x)), 0);
    }
    /* By its bits, since arithmetic may flush a denormal. */
    unsigned width = hlsl_scalars[type->scalar].width;
    const HlslType *words = hlsl_with_scalar(type, hlsl_integer_scalar(width, true));
    SpId mask = gen_number(g, words, width == 16 ? 0x7c00 : 0x7f800000);
    SpId exponent = gen_operator(g, HLSL_BIT_AND, words, GEN_OP(SpvOpBitcast, words, x), mask);
    SpId is_finite = gen_operator(g, HLSL_NOT_EQUAL, words, exponent, mask);
    return gen_operator(g, HLSL_AND, answers, is_finite,
                        gen_convert(g, exponent, words, HLSL_BOOL));
}

/* modf and frexp. */
static SpId split(Gen *g, const GenIntrinsic *call, const HlslType *type, SpId x)
{
    const HlslType *second = call->id == FN_modf ? type : hlsl_with_scalar(type, HLSL_INT);
    SpId pair = gen_global(g, SpvOpTypeStruct, 0, 0, WORDS(gen_type(g, type), gen_type(g, second)));
    SpId both = gen_pure(
        g, SpvOpExtInst, pair, 2,
        WORDS(g->glsl, call->id == FN_modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct, x));
    gen_give(g, call, 1,
             gen_convert(g, gen_extract(g, both, 1, gen_type(g, second)), second, type->scalar));
    return gen_extract(g, both, 0, gen_type(g, type));
}

SpId gen_math(Gen *g, const GenIntrinsic *call)
{
    const HlslType *type = call->arguments[0].value->type;
    SpId x[3] = {0};
    for (uint32_t i = 0; i < call->count && !call->arguments[i].place; i++)
        x[i] = gen_argument(g, call, i);
    switch (call->id) {
    case FN_fmod:
        return gen_operator(g, HLSL_REMAINDER, type, x[0], x[1]);
    case FN_ldexp:
        return gen_operator(g, HLSL_MULTIPLY, type, x[0], gen_library(g, FN_exp2, type, 1, &x[1]));
    case FN_log10:
        x[0] = gen_library(g, FN_log2, type, 1, x);
        return gen_operator(g, HLSL_MULTIPLY, type, x[0], gen_number(g, type, M_LN2 / M_LN10));
    case FN_rcp:
        return gen_operator(g, HLSL_DIVIDE, type, gen_number(g, type, 1), x[0]);
    case FN_saturate:
        return gen_library(g, FN_clamp, type,
                           WORDS(x[0], gen_number(g, type, 0), gen_number(g, type, 1)));
    case FN_sign:
        return sign(g, type, x[0]);
    case FN_isfinite:
    case FN_isinf:
    case FN_isnan:
    case FN_isnormal:
        return classify(g, call->id, type, x[0]);
    case FN_frexp:
    case FN_modf:
        return split(g, call, type, x[0]);
    case FN_sincos:
        gen_give(g, call, 1, gen_library(g, FN_sin, type, 1, x));
        gen_give(g, call, 2, gen_library(g, FN_cos, type, 1, x));
        return 0;
    default:
        if (call->id == FN_mad && !hlsl_is_float(type->scalar))
            return gen_operator(g, HLSL_ADD, type, gen_operator(g, HLSL_MULTIPLY, type, x[0], x[1]),
                                x[2]);
        return gen_library(g, call->id, type, call->count, x);
    }
}
