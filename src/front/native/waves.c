/* Wave and quad operations. Their results depend on which lanes are active, so none is reused. */
#include "front/native/generator.h"

typedef struct {
    SpvOp ops[3]; /* for reals, signed and unsigned integers */
    SpvGroupOperation operation;
} Reduction;

// clang-format off
#define SUM {SpvOpGroupNonUniformFAdd, SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformIAdd}
#define PRODUCT {SpvOpGroupNonUniformFMul, SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformIMul}
#define BITWISE(op) {0, SpvOpGroupNonUniformBitwise##op, SpvOpGroupNonUniformBitwise##op}
#define EXTREME(op) {SpvOpGroupNonUniformF##op, SpvOpGroupNonUniformS##op, SpvOpGroupNonUniformU##op}
#define PARTITIONED SpvGroupOperationPartitionedExclusiveScanNV

static const Reduction reductions[FN_QuadAll + 1] = {
    [FN_WaveActiveSum] = {.ops = SUM}, [FN_WaveActiveProduct] = {.ops = PRODUCT}, [FN_WaveActiveBitAnd] = {.ops = BITWISE(And)},
    [FN_WaveActiveBitOr] = {.ops = BITWISE(Or)}, [FN_WaveActiveBitXor] = {.ops = BITWISE(Xor)},
    [FN_WaveActiveMin] = {.ops = EXTREME(Min)}, [FN_WaveActiveMax] = {.ops = EXTREME(Max)},
    [FN_WavePrefixSum] = {SUM, SpvGroupOperationExclusiveScan},
    [FN_WavePrefixProduct] = {PRODUCT, SpvGroupOperationExclusiveScan},
    [FN_WaveMultiPrefixBitAnd] = {BITWISE(And), PARTITIONED}, [FN_WaveMultiPrefixBitOr] = {BITWISE(Or), PARTITIONED},
    [FN_WaveMultiPrefixBitXor] = {BITWISE(Xor), PARTITIONED}, [FN_WaveMultiPrefixSum] = {SUM, PARTITIONED},
    [FN_WaveMultiPrefixProduct] = {PRODUCT, PARTITIONED},
};
// clang-format on

/* The operands follow the scope. */
static SpId across(Gen *g, SpvOp op, SpvCapability capability, const HlslType *type,
                   uint32_t literals, size_t count, const uint32_t *operands)
{
    uint32_t words[4] = {gen_uint(g, SpvScopeSubgroup)};
    for (size_t i = 0; i < count; i++)
        words[1 + i] = operands[i];
    return gen_need(g,
                    gen_need(g, gen_read(g, op, gen_type(g, type), literals << 1, 1 + count, words),
                             SpvCapabilityGroupNonUniform),
                    capability);
}

static SpId ballot(Gen *g, SpId test)
{
    return across(g, SpvOpGroupNonUniformBallot, SpvCapabilityGroupNonUniformBallot,
                  hlsl_vector(HLSL_UINT, 4), 0, WORDS(test));
}

static SpId count_lanes(Gen *g, const GenIntrinsic *call, SpId test, SpId mask)
{
    SpId lanes = ballot(g, test);
    if (mask)
        lanes = gen_operator(g, HLSL_BIT_AND, hlsl_vector(HLSL_UINT, 4), lanes, mask);
    return across(g, SpvOpGroupNonUniformBallotBitCount, SpvCapabilityGroupNonUniformBallot,
                  TYPE_UINT, 1,
                  WORDS(call->id == FN_WaveActiveCountBits ? SpvGroupOperationReduce
                                                           : SpvGroupOperationExclusiveScan,
                        lanes));
}

static SpId all_equal(Gen *g, const HlslType *type, SpId value)
{
    SpId lanes[4] = {0};
    for (unsigned i = 0; i < hlsl_lanes(type); i++)
        lanes[i] = across(g, SpvOpGroupNonUniformAllEqual, SpvCapabilityGroupNonUniformVote,
                          TYPE_BOOL, 0, WORDS(gen_lane(g, type, value, i)));
    return gen_from_lanes(g, hlsl_with_scalar(type, HLSL_BOOL), lanes);
}

static SpId swap_in_quad(Gen *g, const HlslType *type, SpId value, uint32_t direction)
{
    return across(g, SpvOpGroupNonUniformQuadSwap, SpvCapabilityGroupNonUniformQuad, type, 0,
                  WORDS(value, gen_uint(g, direction)));
}

static SpId read_lane(Gen *g, const HlslType *type, SpId value, SpId lane)
{
    return across(g, SpvOpGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffle, type, 0,
                  WORDS(value, lane));
}

static SpId lane_index(Gen *g)
{
    return gen_load_built_in(g, SpvBuiltInSubgroupLocalInvocationId, TYPE_UINT,
                             SpvCapabilityGroupNonUniform);
}

static SpId read_in_quad(Gen *g, const HlslType *type, SpId value, SpId lane)
{
    if (gen_is_constant(g, lane))
        return across(g, SpvOpGroupNonUniformQuadBroadcast, SpvCapabilityGroupNonUniformQuad, type,
                      0, WORDS(value, lane));
    SpId first = gen_operator(g, HLSL_BIT_AND, TYPE_UINT, lane_index(g), gen_uint(g, ~3U));
    return read_lane(g, type, value, gen_operator(g, HLSL_BIT_OR, TYPE_UINT, first, lane));
}

static SpId vote_in_quad(Gen *g, HlslOperator op, SpId test)
{
    for (uint32_t direction = 0; direction < 2; direction++)
        test = gen_operator(g, op, TYPE_BOOL, test, swap_in_quad(g, TYPE_BOOL, test, direction));
    return test;
}

SpId gen_wave_match(Gen *g, const GenValue *value)
{
    const HlslType *type = value->type, *mask = hlsl_vector(HLSL_UINT, 4);
    SpId all = 0;
    for (unsigned i = 0; i < hlsl_lanes(type); i++) {
        SpId same = gen_read(g, SpvOpGroupNonUniformPartitionNV, gen_type(g, mask), 0,
                             WORDS(gen_lane(g, type, gen_id(g, value), i)));
        gen_need(g, same, SpvCapabilityGroupNonUniformPartitionedNV);
        all = all ? gen_operator(g, HLSL_BIT_AND, mask, all, same) : same;
    }
    return all;
}

SpId gen_wave(Gen *g, const GenIntrinsic *call)
{
    const HlslType *type = call->type;
    SpId x = call->count ? gen_argument(g, call, 0) : 0,
         y = call->count > 1 ? gen_argument(g, call, 1) : 0;
    const Reduction *reduction = &reductions[call->id];
    switch (call->id) {
    case FN_WaveIsFirstLane:
        return across(g, SpvOpGroupNonUniformElect, 0, type, 0, 0, NULL);
    case FN_WaveGetLaneIndex:
        return lane_index(g);
    case FN_WaveGetLaneCount:
        return gen_load_built_in(g, SpvBuiltInSubgroupSize, type, SpvCapabilityGroupNonUniform);
    case FN_WaveActiveAnyTrue:
    case FN_WaveActiveAllTrue:
        return across(
            g, call->id == FN_WaveActiveAnyTrue ? SpvOpGroupNonUniformAny : SpvOpGroupNonUniformAll,
            SpvCapabilityGroupNonUniformVote, type, 0, WORDS(x));
    case FN_WaveActiveAllEqual:
        return all_equal(g, call->arguments[0].value->type, x);
    case FN_WaveActiveBallot:
        return ballot(g, x);
    case FN_WaveReadLaneAt:
        return read_lane(g, type, x, y);
    case FN_WaveReadLaneFirst:
        return across(g, SpvOpGroupNonUniformBroadcastFirst, SpvCapabilityGroupNonUniformBallot,
                      type, 0, WORDS(x));
    case FN_WaveActiveCountBits:
    case FN_WavePrefixCountBits:
    case FN_WaveMultiPrefixCountBits:
        return count_lanes(g, call, x, y);
    case FN_QuadReadLaneAt:
        return read_in_quad(g, type, x, y);
    case FN_QuadReadAcrossX:
    case FN_QuadReadAcrossY:
    case FN_QuadReadAcrossDiagonal:
        return swap_in_quad(g, type, x, call->id - FN_QuadReadAcrossX);
    case FN_QuadAny:
    case FN_QuadAll:
        return vote_in_quad(g, call->id == FN_QuadAny ? HLSL_OR : HLSL_AND, x);
    default:
        return across(g,
                      reduction->ops[hlsl_is_float(type->scalar)    ? 0
                                     : hlsl_is_signed(type->scalar) ? 1
                                                                    : 2],
                      y ? SpvCapabilityGroupNonUniformPartitionedNV
                        : SpvCapabilityGroupNonUniformArithmetic,
                      type, 1, y ? 3 : 2, (uint32_t[]){reduction->operation, x, y});
    }
}
