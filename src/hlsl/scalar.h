/* HLSL's scalar types, and arithmetic on their values. The checker and the generator both fold
 * with these, so a constant means the same wherever it is computed. */
#ifndef SHADERPERM_HLSL_SCALAR_H
#define SHADERPERM_HLSL_SCALAR_H

#include <stdbool.h>
#include <stdint.h>

/* A literal without a suffix has 64 bits until it meets another type, which it then takes. `half`
 * and the min types are 32 bits wide: with native 16-bit types, their names mean the true ones. */
typedef enum {
    HLSL_BOOL,
    HLSL_LITERAL_INT,
    HLSL_MIN12INT,
    HLSL_MIN16INT,
    HLSL_MIN16UINT,
    HLSL_INT16,
    HLSL_UINT16,
    HLSL_INT,
    HLSL_UINT,
    HLSL_INT64,
    HLSL_UINT64,
    HLSL_LITERAL_FLOAT,
    HLSL_MIN10FLOAT,
    HLSL_MIN16FLOAT,
    HLSL_FLOAT16,
    HLSL_HALF,
    HLSL_FLOAT,
    HLSL_DOUBLE,
    HLSL_SCALAR_COUNT,
} HlslScalar;

typedef struct {
    const char *name;
    uint8_t width;     /* in memory and in arithmetic */
    uint8_t precision; /* what decides between two types; 0 gives way to any other */
    bool is_unsigned, is_minimum;
} HlslScalarInfo;

extern const HlslScalarInfo hlsl_scalars[HLSL_SCALAR_COUNT];

static inline bool hlsl_is_float(HlslScalar scalar)
{
    return scalar >= HLSL_LITERAL_FLOAT;
}

static inline bool hlsl_is_integer(HlslScalar scalar)
{
    return scalar != HLSL_BOOL && !hlsl_is_float(scalar);
}

static inline bool hlsl_is_signed(HlslScalar scalar)
{
    return hlsl_is_integer(scalar) && !hlsl_scalars[scalar].is_unsigned;
}

static inline bool hlsl_is_literal(HlslScalar scalar)
{
    return scalar == HLSL_LITERAL_INT || scalar == HLSL_LITERAL_FLOAT;
}

HlslScalar hlsl_integer_scalar(unsigned width, bool is_unsigned);
/* The type in which an operator computes on these two. */
HlslScalar hlsl_common_scalar(HlslScalar a, HlslScalar b);

/* An integer is extended to 64 bits as its type calls for; a real is rounded to its type. */
typedef union {
    uint64_t u;
    int64_t i;
    double f;
} HlslValue;

typedef enum {
    HLSL_ADD,
    HLSL_SUBTRACT,
    HLSL_MULTIPLY,
    HLSL_DIVIDE,
    HLSL_REMAINDER,
    HLSL_SHIFT_LEFT,
    HLSL_SHIFT_RIGHT,
    HLSL_BIT_AND,
    HLSL_BIT_OR,
    HLSL_BIT_XOR,
    HLSL_LESS,
    HLSL_GREATER,
    HLSL_LESS_EQUAL,
    HLSL_GREATER_EQUAL,
    HLSL_EQUAL,
    HLSL_NOT_EQUAL,
    HLSL_AND,
    HLSL_OR,
    HLSL_NEGATE,
    HLSL_COMPLEMENT,
    HLSL_NOT,
    HLSL_OPERATOR_COUNT,
} HlslOperator;

static inline bool hlsl_is_comparison(HlslOperator op)
{
    return op >= HLSL_LESS && op <= HLSL_NOT_EQUAL;
}

HlslValue hlsl_convert_value(HlslValue value, HlslScalar from, HlslScalar to);
/* Both operands are of that type; a unary operator ignores `b`. False where only the device knows
 * the result: an integer divided by 0. */
bool hlsl_fold(HlslOperator op, HlslScalar scalar, HlslValue a, HlslValue b, HlslValue *result);

/* A value as memory holds it, and back. */
uint64_t hlsl_value_bits(HlslValue value, HlslScalar scalar);
HlslValue hlsl_value_from_bits(uint64_t bits, HlslScalar scalar);

#endif
