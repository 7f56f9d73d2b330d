/* The intrinsics that reinterpret, count, pack and unpack bits. Vulkan counts and reverses them
 * only in 32-bit words. */
#include "front/native/generator.h"

#define OP(op, type, a, b) gen_operator(g, HLSL_##op, type, a, b)

static SpId reinterpret(Gen *g, SpId id, const HlslType *from, const HlslType *to)
{
    SpId lanes[4] = {0};
    if (!hlsl_is_float(from->scalar) && !hlsl_is_float(to->scalar))
        return gen_convert(g, id, from, to->scalar);
    if (gen_type(g, from) == gen_type(g, to))
        return id;
    for (unsigned i = 0; i < hlsl_lanes(to); i++) {
        HlslValue value;
        if (!gen_is_constant(g, id) ||
            !gen_known(g, gen_lane(g, from, id, i), from->scalar, &value))
            return GEN_OP(SpvOpBitcast, to, id);
        uint64_t bits = hlsl_value_bits(value, from->scalar);
        value = hlsl_value_from_bits(bits, to->scalar);
        /* A NaN's own bits do not survive as a value. */
        if (hlsl_value_bits(value, to->scalar) != bits)
            return GEN_OP(SpvOpBitcast, to, id);
        lanes[i] = gen_constant(g, to->scalar, value);
    }
    return gen_from_lanes(g, to, lanes);
}

/* Of the same shape, as uints. */
static void split_words(Gen *g, SpId id, const HlslType *type, SpId *low, SpId *high)
{
    *low = gen_convert(g, id, type, HLSL_UINT);
    *high = gen_convert(g, OP(SHIFT_RIGHT, type, id, gen_number(g, type, 32)), type, HLSL_UINT);
}

static SpId count_bits(Gen *g, HlslIntrinsicId id, const HlslType *type, SpId x)
{
    const HlslType *words = hlsl_with_scalar(type, HLSL_UINT);
    unsigned width = hlsl_scalars[type->scalar].width;
    const HlslType *plain = hlsl_with_scalar(type, hlsl_integer_scalar(width, true));
    /* In a negative number, the highest bit that differs from the sign is wanted. */
    if (id == FN_firstbithigh && hlsl_is_signed(type->scalar))
        x = OP(BIT_XOR, type, x, OP(SHIFT_RIGHT, type, x, gen_number(g, type, width - 1)));
    x = gen_convert(g, x, type, plain->scalar);
    if (width < 64) {
        x = gen_convert(g, x, plain, HLSL_UINT);
        return id == FN_countbits
                   ? GEN_OP(SpvOpBitCount, words, x)
                   : GEN_GLSL(id == FN_firstbitlow ? GLSLstd450FindILsb : GLSLstd450FindUMsb, words,
                              x);
    }
    SpId low, high;
    split_words(g, x, plain, &low, &high);
    SpId in_low = count_bits(g, id, words, low), in_high = count_bits(g, id, words, high);
    if (id == FN_countbits)
        return OP(ADD, words, in_low, in_high);
    in_high = OP(BIT_OR, words, in_high, gen_number(g, words, 32));
    SpId is_there = gen_convert(g, id == FN_firstbitlow ? low : high, words, HLSL_BOOL);
    return gen_select(g, words, is_there, id == FN_firstbitlow ? in_low : in_high,
                      id == FN_firstbitlow ? in_high : in_low);
}

static SpId reverse_bits(Gen *g, const HlslType *type, SpId x)
{
    const HlslType *words = hlsl_with_scalar(type, HLSL_UINT);
    unsigned width = hlsl_scalars[type->scalar].width;
    if (width == 32)
        return GEN_OP(SpvOpBitReverse, type, x);
    if (width == 16) {
        x = reverse_bits(g, words, gen_convert(g, x, type, HLSL_UINT));
        return gen_convert(g, OP(SHIFT_RIGHT, words, x, gen_number(g, words, 16)), words,
                           type->scalar);
    }
    SpId low, high;
    split_words(g, x, type, &low, &high);
    low = OP(SHIFT_LEFT, type, gen_convert(g, reverse_bits(g, words, low), words, type->scalar),
             gen_number(g, type, 32));
    return OP(BIT_OR, type, low, gen_convert(g, reverse_bits(g, words, high), words, type->scalar));
}

/* f16tof32, f32tof16, asdouble and the asuint that splits one, which go through a pair. */
static SpId through_pairs(Gen *g, const GenIntrinsic *call)
{
    const HlslType *type = call->arguments[0].value->type, *floats = hlsl_vector(HLSL_FLOAT, 2),
                   *words = hlsl_vector(HLSL_UINT, 2);
    SpId lanes[2][4] = {0};
    for (unsigned i = 0; i < hlsl_lanes(type); i++) {
        SpId x = gen_lane(g, type, gen_argument(g, call, 0), i);
        if (call->id == FN_f16tof32) {
            lanes[0][i] = gen_lane(g, floats, GEN_GLSL(GLSLstd450UnpackHalf2x16, floats, x), 0);
        } else if (call->id == FN_f32tof16) {
            lanes[0][i] =
                GEN_GLSL(GLSLstd450PackHalf2x16, TYPE_UINT, gen_resize(g, x, TYPE_FLOAT, floats));
        } else if (call->id == FN_asdouble) {
            SpId pair = gen_from_lanes(g, words,
                                       (SpId[]){x, gen_lane(g, type, gen_argument(g, call, 1), i)});
            lanes[0][i] = GEN_GLSL(GLSLstd450PackDouble2x32, hlsl_scalar(HLSL_DOUBLE), pair);
        } else {
            x = GEN_GLSL(GLSLstd450UnpackDouble2x32, words, x);
            lanes[0][i] = gen_lane(g, words, x, 0);
            lanes[1][i] = gen_lane(g, words, x, 1);
        }
    }
    if (call->id != FN_asuint)
        return gen_from_lanes(g, call->type, lanes[0]);
    for (uint32_t i = 0; i < 2; i++)
        gen_give(g, call, 1 + i, gen_from_lanes(g, hlsl_with_scalar(type, HLSL_UINT), lanes[i]));
    return 0;
}

static SpId four_numbers(Gen *g, const HlslType *type, int first, int step)
{
    SpId lanes[4];
    for (int i = 0; i < 4; i++)
        lanes[i] = gen_number(g, hlsl_scalar(type->scalar), first + step * i);
    return gen_from_lanes(g, type, lanes);
}

/* The bytes of a word, as an int4 or a uint4. */
static SpId unpack(Gen *g, SpId word, HlslScalar scalar)
{
    const HlslType *type = hlsl_vector(scalar, 4);
    SpId all = gen_spread(g, type, gen_convert(g, word, TYPE_UINT, scalar));
    all = OP(SHIFT_LEFT, type, all, four_numbers(g, type, 24, -8));
    return OP(SHIFT_RIGHT, type, all, gen_number(g, type, 24));
}

static SpId pack(Gen *g, HlslIntrinsicId id, const HlslType *given, SpId x)
{
    const HlslType *type = hlsl_vector(HLSL_INT, 4);
    x = gen_convert(g, x, given, HLSL_INT);
    if (id == FN_pack_clamp_s8 || id == FN_pack_clamp_u8) {
        int least = id == FN_pack_clamp_s8 ? -128 : 0;
        x = gen_library(g, FN_clamp, type,
                        WORDS(x, gen_number(g, type, least), gen_number(g, type, least + 255)));
    }
    x = OP(BIT_AND, type, x, gen_number(g, type, 255));
    x = OP(SHIFT_LEFT, type, x, four_numbers(g, type, 0, 8));
    return gen_convert(g, gen_dot(g, type, x, gen_number(g, type, 1)), TYPE_INT, HLSL_UINT);
}

/* A byte of the reference that is 0 counts for nothing. */
static SpId masked_differences(Gen *g, SpId reference, SpId source, SpId sums)
{
    const HlslType *type = hlsl_vector(HLSL_UINT, 4), *pair = hlsl_vector(HLSL_UINT, 2);
    SpId wanted = unpack(g, reference, HLSL_UINT), lanes[4];
    SpId counts = gen_library(g, FN_min, type, WORDS(wanted, gen_number(g, type, 1)));
    for (uint32_t i = 0; i < 4; i++) {
        SpId window = OP(SHIFT_RIGHT, TYPE_UINT, gen_lane(g, pair, source, 0), gen_uint(g, 8 * i));
        if (i)
            window = OP(
                BIT_OR, TYPE_UINT, window,
                OP(SHIFT_LEFT, TYPE_UINT, gen_lane(g, pair, source, 1), gen_uint(g, 32 - 8 * i)));
        SpId bytes = unpack(g, window, HLSL_UINT),
             larger = gen_library(g, FN_max, type, WORDS(wanted, bytes));
        lanes[i] = gen_dot(
            g, type, OP(SUBTRACT, type, larger, gen_library(g, FN_min, type, WORDS(wanted, bytes))),
            counts);
    }
    return OP(ADD, type, sums, gen_from_lanes(g, type, lanes));
}

static SpId add_with_carry(Gen *g, const HlslType *type, SpId a, SpId b)
{
    SpId sum = OP(ADD, type, a, b), lanes[4] = {0};
    if (type->columns % 2) {
        gen_error(g, g->position, "'AddUint64' takes a uint2 or a uint4");
        return sum;
    }
    const HlslType *tests = hlsl_with_scalar(type, HLSL_BOOL);
    SpId carries = gen_convert(g, OP(LESS, type, sum, a), tests, HLSL_UINT);
    for (unsigned i = 0; i < type->columns; i++)
        lanes[i] = i % 2 ? gen_lane(g, type, carries, i - 1) : gen_uint(g, 0);
    return OP(ADD, type, sum, gen_from_lanes(g, type, lanes));
}

static SpId color_to_bytes(Gen *g, const HlslType *type, SpId color)
{
    SpId lanes[] = {gen_lane(g, type, color, 2), gen_lane(g, type, color, 1),
                    gen_lane(g, type, color, 0), gen_lane(g, type, color, 3)};
    color = gen_from_lanes(g, type, lanes);
    return gen_convert(g, OP(MULTIPLY, type, color, gen_number(g, type, 255.001953)), type,
                       HLSL_INT);
}

static SpId dot_and_add(Gen *g, const GenIntrinsic *call, SpId *x)
{
    const HlslType *given = call->arguments[0].value->type;
    HlslScalar scalar = call->type->scalar;
    for (size_t i = 0; i < 2; i++)
        x[i] =
            call->id == FN_dot2add ? gen_convert(g, x[i], given, scalar) : unpack(g, x[i], scalar);
    return OP(ADD, call->type,
              gen_dot(g, hlsl_vector(scalar, call->id == FN_dot2add ? 2 : 4), x[0], x[1]), x[2]);
}

SpId gen_bits(Gen *g, const GenIntrinsic *call)
{
    const HlslType *type = call->arguments[0].value->type;
    HlslIntrinsicId id = call->id;
    SpId x[3] = {0};
    for (uint32_t i = 0; i < call->count && !call->arguments[i].place; i++)
        x[i] = gen_argument(g, call, i);
    if (id == FN_asdouble || id == FN_f16tof32 || id == FN_f32tof16 ||
        (id == FN_asuint && call->count > 1))
        return through_pairs(g, call);
    if (id <= FN_asuint16)
        return reinterpret(g, x[0], type, call->type);
    if (id <= FN_reversebits)
        return id == FN_reversebits ? reverse_bits(g, type, x[0]) : count_bits(g, id, type, x[0]);
    if (id == FN_AddUint64)
        return add_with_carry(g, type, x[0], x[1]);
    if (id == FN_msad4)
        return masked_differences(g, x[0], x[1], x[2]);
    if (id == FN_D3DCOLORtoUBYTE4)
        return color_to_bytes(g, type, x[0]);
    if (id <= FN_dot4add_u8packed)
        return dot_and_add(g, call, x);
    if (id <= FN_pack_clamp_u8)
        return pack(g, id, type, x[0]);
    HlslScalar wide = hlsl_is_signed(call->type->scalar) ? HLSL_INT : HLSL_UINT;
    return gen_convert(g, unpack(g, x[0], wide), hlsl_vector(wide, 4), call->type->scalar);
}
