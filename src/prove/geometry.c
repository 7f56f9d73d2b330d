/* Products of vectors and matrices, and the built-in functions that mix lanes, spelt out so that
 * each lane depends on just what it uses. A device need not compute `normalize` as it is spelt
 * here, so such a result is wrapped, and never equals the same formula written by hand. */
#include "prove/machine.h"

#include <string.h>

typedef struct {
    Machine *machine;
    Scalar scalar;
    uint32_t op;
} Builder;

typedef struct {
    Term lanes[16];
    uint32_t count;
} Vector;

static Vector read_vector(const Builder *builder, SpId id)
{
    Vector vector = {.count = sp_value_size(builder->machine, id)};
    for (uint32_t i = 0; i < vector.count; i++)
        vector.lanes[i] = sp_lanes(builder->machine, id)[i].term;
    return vector;
}

static Term binary(const Builder *builder, uint32_t op, Term a, Term b)
{
    return sp_term_binary(builder->machine->terms, op, builder->scalar, a, b);
}

static Term unary(const Builder *builder, uint32_t op, Term a)
{
    return sp_term_apply(builder->machine->terms, op, builder->scalar, &a, 1);
}

static Term number(const Builder *builder, double value)
{
    return sp_term_number(builder->machine->terms, builder->scalar, value);
}

static Term dot_by_stride(const Builder *builder, const Term *a, uint32_t stride, const Term *b,
                          uint32_t count)
{
    Term args[8];
    for (uint32_t i = 0; i < count; i++) {
        bool is_ordered = a[i * stride] < b[i];
        args[2 * i + !is_ordered] = a[i * stride];
        args[2 * i + is_ordered] = b[i];
    }
    return sp_term_apply(builder->machine->terms, SpvOpDot, builder->scalar, args, 2 * count);
}

static Term dot(const Builder *builder, const Vector *a, const Vector *b)
{
    return dot_by_stride(builder, a->lanes, 1, b->lanes, a->count);
}

static Term length(const Builder *builder, const Vector *a)
{
    return unary(builder, OP_GLSL + GLSLstd450Sqrt, dot(builder, a, a));
}

static Term if_negative(const Builder *builder, Term value, Term then, Term otherwise)
{
    Terms *terms = builder->machine->terms;
    Term is_negative =
        sp_term_binary(terms, SpvOpFOrdLessThan, BOOL_SCALAR, value, number(builder, 0));
    return sp_term_choose(terms, is_negative, then, otherwise);
}

static Term refract(const Builder *builder, const Vector *in, uint32_t lane)
{
    Term cosine = dot(builder, &in[1], &in[0]), eta = in[2].lanes[0], one = number(builder, 1);
    Term sine_squared = binary(builder, SpvOpFSub, one, binary(builder, SpvOpFMul, cosine, cosine));
    Term k = binary(builder, SpvOpFSub, one,
                    binary(builder, SpvOpFMul, binary(builder, SpvOpFMul, eta, eta), sine_squared));
    Term bend = binary(builder, SpvOpFAdd, binary(builder, SpvOpFMul, eta, cosine),
                       unary(builder, OP_GLSL + GLSLstd450Sqrt, k));
    return if_negative(builder, k, number(builder, 0),
                       binary(builder, SpvOpFSub,
                              binary(builder, SpvOpFMul, eta, in[0].lanes[lane]),
                              binary(builder, SpvOpFMul, bend, in[1].lanes[lane])));
}

/* Of the rows from `row` on, and the columns in a mask. */
static Term determinant(const Builder *builder, const Vector *matrix, uint32_t size, uint32_t row,
                        unsigned columns)
{
    Term sum = number(builder, row == size);
    for (uint32_t column = 0, place = 0; column < size; column++) {
        if (!(columns >> column & 1))
            continue;
        Term minor = determinant(builder, matrix, size, row + 1, columns & ~(1U << column));
        sum = binary(builder, place++ % 2 ? SpvOpFSub : SpvOpFAdd, sum,
                     binary(builder, SpvOpFMul, matrix->lanes[column * size + row], minor));
    }
    return sum;
}

static Term spell_function(const Builder *builder, const Vector *in, uint32_t lane)
{
    const Term *a = in[0].lanes, *b = in[1].lanes;
    switch (builder->op - OP_GLSL) {
    case GLSLstd450Length:
        return length(builder, in);
    case GLSLstd450Distance: {
        Vector difference = in[0];
        for (uint32_t i = 0; i < difference.count; i++)
            difference.lanes[i] = binary(builder, SpvOpFSub, a[i], b[i]);
        return length(builder, &difference);
    }
    case GLSLstd450Cross: {
        uint32_t next = (lane + 1) % 3, last = (lane + 2) % 3;
        return binary(builder, SpvOpFSub, binary(builder, SpvOpFMul, a[next], b[last]),
                      binary(builder, SpvOpFMul, b[next], a[last]));
    }
    case GLSLstd450Normalize:
        return binary(builder, SpvOpFDiv, a[lane], length(builder, in));
    case GLSLstd450FaceForward:
        return if_negative(builder, dot(builder, &in[2], &in[1]), a[lane],
                           unary(builder, SpvOpFNegate, a[lane]));
    case GLSLstd450Reflect: {
        Term twice = binary(builder, SpvOpFMul, number(builder, 2), dot(builder, &in[1], &in[0]));
        return binary(builder, SpvOpFSub, a[lane], binary(builder, SpvOpFMul, twice, b[lane]));
    }
    case GLSLstd450Refract:
        return refract(builder, in, lane);
    default: {
        uint32_t size = in->count == 4 ? 2 : in->count == 9 ? 3 : 4;
        return determinant(builder, in, size, 0, (1U << size) - 1);
    }
    }
}

static uint32_t count_rows(const Builder *builder, SpId value)
{
    Machine *machine = builder->machine;
    const SpInst *type =
        sp_definition(machine->module, sp_definition(machine->module, value)->type);
    return sp_lane_count(machine, type->op == SpvOpTypeMatrix ? type->words[2] : type->result);
}

static Term spell_product(const Builder *builder, const Vector *in, uint32_t rows, uint32_t lane)
{
    const Term *a = in[0].lanes, *b = in[1].lanes;
    uint32_t columns = in[0].count / rows;
    switch (builder->op) {
    case SpvOpTranspose:
        return a[lane % columns * rows + lane / columns];
    case SpvOpOuterProduct:
        return binary(builder, SpvOpFMul, a[lane % rows], b[lane / rows]);
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
        return dot_by_stride(builder, a, 1, b + lane * rows, rows);
    default:
        return dot_by_stride(builder, a + lane % rows, rows, b + lane / rows * columns, columns);
    }
}

/* The whole part goes through a pointer, or into the second half of a struct. */
static void split_fraction(const Builder *builder, const SpInst *inst, const SpId *operands)
{
    Machine *machine = builder->machine;
    Vector value = read_vector(builder, operands[0]);
    Lane wholes[4], *result = sp_lanes(machine, inst->result);
    for (uint32_t i = 0; i < value.count; i++) {
        wholes[i] = (Lane){.term = unary(builder, OP_GLSL + GLSLstd450Trunc, value.lanes[i])};
        result[i] = (Lane){.term = binary(builder, SpvOpFSub, value.lanes[i], wholes[i].term)};
    }
    if (builder->op == OP_GLSL + GLSLstd450Modf)
        sp_store(machine, sp_pointer(machine, operands[1]), inst->type, wholes);
    else
        memcpy(result + value.count, wholes, value.count * sizeof *wholes);
}

bool sp_execute_geometry(Machine *machine, const SpInst *inst, uint32_t op, const SpId *operands)
{
    uint32_t function = op - OP_GLSL;
    Builder builder = {machine, *sp_lane_scalars(machine, inst->type), op};
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct) {
        split_fraction(&builder, inst, operands);
        return true;
    }
    bool is_product = op == SpvOpTranspose || (op >= SpvOpVectorTimesMatrix && op <= SpvOpDot);
    if (!is_product && function != GLSLstd450Determinant &&
        (function < GLSLstd450Length || function > GLSLstd450Refract))
        return false;
    Vector in[3] = {0};
    for (uint32_t i = 0; operands + i < inst->words + inst->count; i++)
        in[i] = read_vector(&builder, operands[i]);
    for (uint32_t lane = 0; lane < sp_lane_count(machine, inst->type); lane++) {
        Term term = is_product
                        ? spell_product(&builder, in, count_rows(&builder, operands[0]), lane)
                        : spell_function(&builder, in, lane);
        if (!is_product)
            term = sp_term_intern(machine->terms,
                                  (Node){TERM_OPERATION, builder.scalar, .op = OP_INEXACT,
                                         .count = 1, .args = &term, .value.bits = op});
        sp_lanes(machine, inst->result)[lane] = (Lane){.term = term};
    }
    return true;
}
