/* The intrinsics that combine the components of vectors and matrices. */
#include "front/native/generator.h"

SpId gen_dot(Gen *g, const HlslType *type, SpId a, SpId b)
{
    const HlslType *scalar = hlsl_scalar(type->scalar);
    if (hlsl_is_float(type->scalar) && hlsl_lanes(type) > 1 &&
        !(gen_is_constant(g, a) && gen_is_constant(g, b)))
        return GEN_OP(SpvOpDot, scalar, a, b);
    SpId products = gen_operator(g, HLSL_MULTIPLY, type, a, b),
         sum = gen_lane(g, type, products, 0);
    for (unsigned i = 1; i < hlsl_lanes(type); i++)
        sum = gen_operator(g, HLSL_ADD, scalar, sum, gen_lane(g, type, products, i));
    return sum;
}

static SpId transpose(Gen *g, const HlslType *type, SpId id)
{
    const HlslType *result = hlsl_matrix(type->scalar, type->columns, type->rows);
    SpId lanes[16] = {0};
    if (gen_is_true_matrix(type) && gen_inst(g, id)->inst.op != SpvOpConstantComposite)
        return GEN_OP(SpvOpTranspose, result, id);
    for (unsigned i = 0; i < hlsl_lanes(type); i++)
        lanes[i] = gen_lane(g, type, id, i % type->rows * type->columns + i / type->rows);
    return gen_from_lanes(g, result, lanes);
}

static SpId multiply(Gen *g, const GenIntrinsic *call, SpId a, SpId b)
{
    const HlslType *left = call->arguments[0].value->type, *right = call->arguments[1].value->type,
                   *result = call->type;
    if (left->kind == TYPE_SCALAR || right->kind == TYPE_SCALAR) {
        SpId whole = left->kind == TYPE_SCALAR ? b : a, factor = left->kind == TYPE_SCALAR ? a : b;
        return gen_is_true_matrix(result)
                   ? GEN_OP(SpvOpMatrixTimesScalar, result, whole, factor)
                   : gen_operator(g, HLSL_MULTIPLY, result, whole, gen_spread(g, result, factor));
    }
    /* A vector on the right is a column. */
    if (right->kind == TYPE_VECTOR)
        right = hlsl_matrix(right->scalar, right->columns, 1);
    bool has_left = gen_is_true_matrix(left), has_right = gen_is_true_matrix(right);
    if (has_left || has_right)
        return GEN_OP(has_left && has_right ? SpvOpMatrixTimesMatrix
                      : has_left            ? SpvOpVectorTimesMatrix
                                            : SpvOpMatrixTimesVector,
                      result, b, a);
    const HlslType *columns = hlsl_matrix(right->scalar, right->columns, right->rows);
    SpId turned = transpose(g, right, b), lanes[16] = {0};
    for (unsigned i = 0; i < hlsl_lanes(result); i++) {
        SpId row = gen_row(g, left, a, i / right->columns);
        lanes[i] = gen_dot(g, hlsl_row(left->scalar, left->columns), row,
                           gen_row(g, columns, turned, i % right->columns));
    }
    return gen_from_lanes(g, result, lanes);
}

static SpId reduce(Gen *g, bool wants_all, const HlslType *type, SpId id)
{
    const HlslType *tests = hlsl_with_scalar(type, HLSL_BOOL);
    id = gen_convert(g, id, type, HLSL_BOOL);
    bool has_rows = gen_has_rows(type);
    if (!has_rows && !gen_is_constant(g, id))
        return hlsl_lanes(type) == 1 ? id : GEN_OP(wants_all ? SpvOpAll : SpvOpAny, TYPE_BOOL, id);
    SpId result = gen_number(g, TYPE_BOOL, wants_all);
    for (unsigned i = 0; i < (has_rows ? type->rows : hlsl_lanes(type)); i++) {
        SpId part = has_rows ? reduce(g, wants_all, gen_row_type(tests), gen_row(g, tests, id, i))
                             : gen_lane(g, tests, id, i);
        result = gen_operator(g, wants_all ? HLSL_AND : HLSL_OR, TYPE_BOOL, result, part);
    }
    return result;
}

static SpId lighting(Gen *g, const HlslType *type, const SpId *x)
{
    const HlslType *scalar = hlsl_scalar(type->scalar);
    SpId zero = gen_number(g, scalar, 0), one = gen_number(g, scalar, 1);
    SpId is_dark = gen_operator(g, HLSL_LESS, scalar, gen_library(g, FN_min, scalar, 2, x), zero);
    SpId diffuse = gen_library(g, FN_max, scalar, WORDS(x[0], zero));
    SpId specular = gen_select(g, scalar, is_dark, zero, gen_library(g, FN_pow, scalar, 2, x + 1));
    return gen_from_lanes(g, type, (SpId[]){one, diffuse, specular, one});
}

static SpId distance_vector(Gen *g, const HlslType *type, SpId a, SpId b)
{
    SpId products = gen_operator(g, HLSL_MULTIPLY, type, a, b);
    SpId lanes[] = {gen_number(g, hlsl_scalar(type->scalar), 1), gen_lane(g, type, products, 1),
                    gen_lane(g, type, a, 2), gen_lane(g, type, b, 3)};
    return gen_from_lanes(g, type, lanes);
}

SpId gen_geometry(Gen *g, const GenIntrinsic *call)
{
    static const uint8_t library[] = {
        [FN_cross] = GLSLstd450Cross,       [FN_determinant] = GLSLstd450Determinant,
        [FN_distance] = GLSLstd450Distance, [FN_faceforward] = GLSLstd450FaceForward,
        [FN_length] = GLSLstd450Length,     [FN_normalize] = GLSLstd450Normalize,
        [FN_reflect] = GLSLstd450Reflect,   [FN_refract] = GLSLstd450Refract};
    const HlslType *type = call->arguments[0].value->type;
    uint32_t words[5] = {g->glsl}, *x = words + 2;
    for (uint32_t i = 0; i < call->count; i++)
        x[i] = gen_argument(g, call, i);
    switch (call->id) {
    case FN_all:
    case FN_any:
        return reduce(g, call->id == FN_all, type, x[0]);
    case FN_dot:
        return gen_dot(g, type, x[0], x[1]);
    case FN_dst:
        return distance_vector(g, type, x[0], x[1]);
    case FN_lit:
        return lighting(g, call->type, x);
    case FN_mul:
        return multiply(g, call, x[0], x[1]);
    case FN_transpose:
        return transpose(g, type, x[0]);
    case FN_and:
    case FN_or:
        return gen_operator(g, call->id == FN_and ? HLSL_AND : HLSL_OR, type, x[0], x[1]);
    case FN_select:
        return gen_select(g, call->type, x[0], x[1], x[2]);
    default:
        words[1] = library[call->id];
        if (call->id == FN_determinant && type->rows == 1)
            return x[0];
        return gen_pure(g, SpvOpExtInst, gen_type(g, call->type), 2, 2 + call->count, words);
    }
}

SpId gen_any(Gen *g, const HlslType *type, SpId id)
{
    return reduce(g, false, type, id);
}
