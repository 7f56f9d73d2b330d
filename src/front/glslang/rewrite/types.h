/* Types as the rewrites test them, and as declarations spell them. An expression's is UNKNOWN where
 * the checker has refused it. */
#ifndef SHADERPERM_FRONT_GLSLANG_REWRITE_TYPES_H
#define SHADERPERM_FRONT_GLSLANG_REWRITE_TYPES_H

#include "front/glslang/rewrite/text.h"

typedef enum {
    INTEGER = 1 << 0,
    SHORT = 1 << 1,    /* min16int and its kin */
    UNSIGNED = 1 << 2, /* with one of those two */
    FLOAT = 1 << 3,
    HALF = 1 << 4, /* also min16float */
    WIDE = 1 << 5, /* 64 bits */
    BOOLEAN = 1 << 6,
    WHOLE_LITERAL = 1 << 7,
    REAL_LITERAL = 1 << 8,
    ONE_VECTOR = 1 << 9, /* float1 and its kin */
    MATRIX = 1 << 10,
    TEXTURE = 1 << 11,
    SAMPLER = 1 << 12,
    BYTE_BUFFER = 1 << 13,
    TEMPLATE = 1 << 14, /* a buffer, patch or stream of something */
    RECORD = 1 << 15,
    UNKNOWN = 1 << 16,

    ANY_INTEGER = INTEGER | SHORT | UNSIGNED | BOOLEAN | WHOLE_LITERAL,
    ANY_REAL = FLOAT | HALF | REAL_LITERAL,
    RESOURCE = TEXTURE | SAMPLER | BYTE_BUFFER | TEMPLATE,
} Trait;

/* A resource also has the traits and the shape of its elements. */
typedef struct {
    unsigned traits;   /* 0 for no type at all */
    int body;          /* the brace of its struct, or NONE */
    int rows, columns; /* a vector has one row; both are 0 where unknown */
    int dimensions;    /* of an array */
} Type;

static inline Type shaped(unsigned traits, int rows, int columns)
{
    return (Type){.traits = traits, .body = NONE, .rows = rows, .columns = columns};
}

static inline Type shapeless(unsigned traits)
{
    return shaped(traits, 0, 0);
}

/* Of a scalar, vector or matrix; otherwise 0. */
static inline int component_count(Type type)
{
    return type.dimensions || (type.traits & (RESOURCE | RECORD)) ? 0 : type.rows * type.columns;
}

static inline bool is_matrix(Type type)
{
    return (type.traits & (MATRIX | RESOURCE)) == MATRIX && !type.dimensions;
}

/* What a built-in type's name stands for, without template arguments. */
Type sp_built_in_type(const char *name);
/* The length of "float" in "float4x4", for a scalar, vector or matrix; or 0. */
size_t sp_scalar_length(const char *name);
/* The scalar that arithmetic on such values gives, as "uint"; or NULL. The text is static. */
const char *sp_scalar_name(Type type);
/* As "float3", in the text's arena; or NULL unless both scalar and shape are known. */
const char *sp_type_name(Text *text, Type type);

bool sp_is_template(const Text *text, int at);
/* The token after the type that starts at `at`. */
int sp_type_end(const Text *text, int at);

#endif
