/* Operators and conversions. Constants are folded, and so is what leaves every value as it is:
 * x * 1 but not x * 0, which a NaN would survive. */
#include "front/native/generator.h"

/* For reals, signed and unsigned integers, and bools. */
static const SpvOp opcodes[HLSL_OPERATOR_COUNT][4] = {
    [HLSL_ADD] = {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd},
    [HLSL_SUBTRACT] = {SpvOpFSub, SpvOpISub, SpvOpISub},
    [HLSL_MULTIPLY] = {SpvOpFMul, SpvOpIMul, SpvOpIMul},
    [HLSL_DIVIDE] = {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv},
    [HLSL_REMAINDER] = {SpvOpFRem, SpvOpSRem, SpvOpUMod},
    [HLSL_SHIFT_LEFT] = {0, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical},
    [HLSL_SHIFT_RIGHT] = {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical},
    [HLSL_BIT_AND] = {0, SpvOpBitwiseAnd, SpvOpBitwiseAnd},
    [HLSL_BIT_OR] = {0, SpvOpBitwiseOr, SpvOpBitwiseOr},
    [HLSL_BIT_XOR] = {0, SpvOpBitwiseXor, SpvOpBitwiseXor},
    [HLSL_LESS] = {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan},
    [HLSL_GREATER] = {SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan},
    [HLSL_LESS_EQUAL] = {SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual},
    [HLSL_GREATER_EQUAL] = {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual,
                            SpvOpUGreaterThanEqual},
    [HLSL_EQUAL] = {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual},
    [HLSL_NOT_EQUAL] = {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual},
    [HLSL_AND] = {0, 0, 0, SpvOpLogicalAnd},
    [HLSL_OR] = {0, 0, 0, SpvOpLogicalOr},
    [HLSL_NEGATE] = {SpvOpFNegate, SpvOpSNegate, SpvOpSNegate},
    [HLSL_COMPLEMENT] = {0, SpvOpNot, SpvOpNot},
    [HLSL_NOT] = {0, 0, 0, SpvOpLogicalNot},
};

static SpId fold(Gen *g, HlslOperator op, const HlslType *type, const HlslType *result, SpId a,
                 SpId b)
{
    SpId lanes[4] = {0};
    if (!gen_is_constant(g, a) || !gen_is_constant(g, b))
        return 0;
    for (unsigned i = 0; i < hlsl_lanes(type); i++) {
        HlslValue x, y, value;
        gen_known(g, gen_lane(g, type, a, i), type->scalar, &x);
        gen_known(g, gen_lane(g, type, b, i), type->scalar, &y);
        if (!hlsl_fold(op, type->scalar, x, y, &value))
            return 0;
        lanes[i] = gen_constant(g, result->scalar, value);
    }
    return gen_from_lanes(g, result, lanes);
}

static bool is_everywhere(Gen *g, const HlslType *type, SpId id, int number)
{
    HlslValue value;
    SpId scalar = !gen_is_constant(g, id) ? 0
                  : hlsl_lanes(type) == 1 ? id
                                          : gen_spread_from(g, type, id);
    return scalar && gen_known(g, scalar, type->scalar, &value) &&
           (hlsl_is_float(type->scalar) ? value.f == number : value.i == number);
}

/* What `other op constant` always is, or 0. */
static SpId simplify(Gen *g, HlslOperator op, const HlslType *type, SpId other, SpId constant)
{
    if (is_everywhere(g, type, constant, 1))
        return op == HLSL_MULTIPLY || op == HLSL_DIVIDE || op == HLSL_AND ? other
               : op == HLSL_OR                                            ? constant
                                                                          : 0;
    if (hlsl_is_float(type->scalar) || !is_everywhere(g, type, constant, 0))
        return 0;
    if (op == HLSL_MULTIPLY || op == HLSL_BIT_AND || op == HLSL_AND)
        return constant;
    return op == HLSL_DIVIDE || op == HLSL_REMAINDER || hlsl_is_comparison(op) ? 0 : other;
}

static bool commutes(HlslOperator op)
{
    return op == HLSL_ADD || op == HLSL_MULTIPLY || (op >= HLSL_BIT_AND && op <= HLSL_BIT_XOR) ||
           op == HLSL_AND || op == HLSL_OR;
}

static SpId apply_to_line(Gen *g, HlslOperator op, const HlslType *type, SpId a, SpId b)
{
    HlslScalar scalar = type->scalar;
    const HlslType *result = hlsl_is_comparison(op) ? hlsl_with_scalar(type, HLSL_BOOL) : type;
    SpvOp opcode = opcodes[op][hlsl_is_float(scalar)    ? 0
                               : hlsl_is_signed(scalar) ? 1
                               : scalar != HLSL_BOOL    ? 2
                                                        : 3];
    SpId known = fold(g, op, type, result, a, b ?: a);
    if (known || !b)
        return known ?: GEN_OP(opcode, result, a);
    /* HLSL takes the low bits of a shift's count, and SPIR-V leaves a large one undefined. */
    if (op == HLSL_SHIFT_LEFT || op == HLSL_SHIFT_RIGHT)
        b = apply_to_line(g, HLSL_BIT_AND, type, b,
                          gen_number(g, type, hlsl_scalars[scalar].width - 1));
    known = simplify(g, op, type, a, b) ?: commutes(op) ? simplify(g, op, type, b, a) : 0;
    if (known)
        return known;
    for (int side = 0; opcode == SpvOpFMul && side < 2; side++) {
        SpId factor = gen_spread_from(g, type, side ? a : b);
        if (factor)
            return GEN_OP(SpvOpVectorTimesScalar, result, side ? b : a, factor);
    }
    return GEN_OP(opcode, result, a, b);
}

SpId gen_operator(Gen *g, HlslOperator op, const HlslType *type, SpId a, SpId b)
{
    if (!gen_has_rows(type))
        return apply_to_line(g, op, type, a, b);
    SpId rows[4];
    for (unsigned i = 0; i < type->rows; i++) {
        SpId left = gen_row(g, type, a, i);
        rows[i] = apply_to_line(g, op, gen_row_type(type), left, b ? gen_row(g, type, b, i) : 0);
    }
    return gen_construct(
        g, gen_type(g, hlsl_is_comparison(op) ? hlsl_with_scalar(type, HLSL_BOOL) : type),
        type->rows, rows);
}

SpId gen_select(Gen *g, const HlslType *type, SpId test, SpId yes, SpId no)
{
    const HlslType *tests = hlsl_with_scalar(type, HLSL_BOOL);
    if (yes == no || is_everywhere(g, tests, test, 1))
        return yes;
    if (is_everywhere(g, tests, test, 0))
        return no;
    if (!gen_has_rows(type) && !gen_is_constant(g, test)) {
        if (type->scalar == HLSL_BOOL && is_everywhere(g, type, no, 0))
            return gen_operator(g, HLSL_AND, type, test, yes);
        if (type->scalar == HLSL_BOOL && is_everywhere(g, type, yes, 1))
            return gen_operator(g, HLSL_OR, type, test, no);
        return GEN_OP(SpvOpSelect, type, test, yes, no);
    }
    SpId parts[4] = {0};
    bool has_rows = gen_has_rows(type);
    SpId (*part)(Gen *, const HlslType *, SpId, unsigned) = has_rows ? gen_row : gen_lane;
    for (unsigned i = 0; i < (has_rows ? type->rows : hlsl_lanes(type)); i++) {
        SpId own_test = part(g, tests, test, i), first = part(g, type, yes, i);
        parts[i] = gen_select(g, has_rows ? gen_row_type(type) : hlsl_scalar(type->scalar),
                              own_test, first, part(g, type, no, i));
    }
    return has_rows ? gen_construct(g, gen_type(g, type), type->rows, parts)
                    : gen_from_lanes(g, type, parts);
}

static SpId convert_line(Gen *g, SpId id, const HlslType *from, const HlslType *to)
{
    HlslScalar source = from->scalar, target = to->scalar;
    if (target == HLSL_BOOL)
        return gen_operator(g, HLSL_NOT_EQUAL, from, id, gen_number(g, from, 0));
    if (source == HLSL_BOOL)
        return gen_select(g, to, id, gen_number(g, to, 1), gen_number(g, to, 0));
    if (hlsl_is_float(source))
        return GEN_OP(hlsl_is_float(target)    ? SpvOpFConvert
                      : hlsl_is_signed(target) ? SpvOpConvertFToS
                                               : SpvOpConvertFToU,
                      to, id);
    if (hlsl_is_float(target))
        return GEN_OP(hlsl_is_signed(source) ? SpvOpConvertSToF : SpvOpConvertUToF, to, id);
    if (hlsl_scalars[source].width == hlsl_scalars[target].width)
        return GEN_OP(SpvOpBitcast, to, id);
    const HlslType *resized = hlsl_with_scalar(
        to, hlsl_integer_scalar(hlsl_scalars[target].width, !hlsl_is_signed(source)));
    return gen_convert(g,
                       GEN_OP(hlsl_is_signed(source) ? SpvOpSConvert : SpvOpUConvert, resized, id),
                       resized, target);
}

SpId gen_convert(Gen *g, SpId id, const HlslType *from, HlslScalar to)
{
    const HlslType *type = hlsl_with_scalar(from, to);
    SpId parts[16] = {0};
    if (gen_type(g, from) == gen_type(g, type))
        return id;
    if (gen_inst(g, id)->inst.op == SpvOpUndef)
        return gen_undefined(g, gen_type(g, type));
    if (gen_is_constant(g, id)) {
        for (unsigned i = 0; i < hlsl_lanes(from); i++) {
            HlslValue value;
            gen_known(g, gen_lane(g, from, id, i), from->scalar, &value);
            parts[i] = gen_constant(g, to, hlsl_convert_value(value, from->scalar, to));
        }
        return gen_from_lanes(g, type, parts);
    }
    if (!gen_has_rows(from))
        return convert_line(g, id, from, type);
    for (unsigned i = 0; i < from->rows; i++)
        parts[i] = gen_convert(g, gen_row(g, from, id, i), gen_row_type(from), to);
    return gen_construct(g, gen_type(g, type), from->rows, parts);
}
