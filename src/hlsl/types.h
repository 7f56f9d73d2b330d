/* HLSL's types. Equal types are one object, so they compare as pointers. Qualifiers, a matrix's
 * order in memory among them, belong to declarations. */
#ifndef SHADERPERM_HLSL_TYPES_H
#define SHADERPERM_HLSL_TYPES_H

#include "base/memory.h"
#include "hlsl/scalar.h"

typedef enum {
    TYPE_SCALAR,
    TYPE_ENUM,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_OBJECT,
    TYPE_VOID,
    TYPE_STRING,
    TYPE_ERROR, /* of what has been reported already; it fits everywhere */
} HlslTypeKind;

typedef enum {
    OBJECT_TEXTURE, /* also Buffer and SubpassInput */
    OBJECT_STRUCTURED_BUFFER,
    OBJECT_APPEND_BUFFER,
    OBJECT_CONSUME_BUFFER,
    OBJECT_BYTE_BUFFER,
    OBJECT_CONSTANT_BUFFER,
    OBJECT_TEXTURE_BUFFER,
    OBJECT_SAMPLER,
    OBJECT_COMPARISON_SAMPLER,
    OBJECT_ACCELERATION_STRUCTURE,
    OBJECT_RAY_QUERY,
    OBJECT_INPUT_PATCH,
    OBJECT_OUTPUT_PATCH,
    OBJECT_STREAM,
    OBJECT_HEAP_ENTRY, /* becomes whatever resource it is assigned to */
} HlslObjectKind;

typedef enum {
    SHAPE_1D,
    SHAPE_2D,
    SHAPE_3D,
    SHAPE_CUBE,
    SHAPE_BUFFER,
    SHAPE_SUBPASS,
} HlslTextureShape;

typedef struct {
    const char *name;
    HlslObjectKind kind;
    HlslTextureShape shape;
    bool is_array, is_multisampled, is_writable, is_ordered;
    bool is_combined; /* with its sampler, as vk::SampledTexture2D */
    uint8_t vertices; /* of a stream's primitive */
} HlslObject;

/* Ends in a zeroed one. */
extern const HlslObject hlsl_objects[];
/* The class of register that Direct3D has it in: b, t, s or u. */
char hlsl_register_letter(const HlslObject *object);
/* The components of a texture's coordinate, without its layer. */
unsigned hlsl_texture_dimensions(const HlslObject *texture);

typedef struct HlslType {
    HlslTypeKind kind;
    HlslScalar scalar;     /* of a numeric type */
    uint8_t rows, columns; /* likewise; a vector is one row */
    bool holds_object;     /* at any depth */
    bool is_row_major;     /* of the matrices that are a buffer's elements */
    uint16_t depth;        /* of arrays and structs in each other */
    uint32_t length; /* of an array, 0 if it is unbounded; a patch's size; a ray query's flags */
    const struct HlslType *element; /* of an array or an object */
    const HlslObject *object;
    struct HlslRecord *record; /* of a struct or an enum */
} HlslType;

extern const HlslType hlsl_void, hlsl_string, hlsl_error_type;

/* Sizes go from 1 to 4. The results are static. */
SP_NEVER_NULL const HlslType *hlsl_scalar(HlslScalar scalar);
SP_NEVER_NULL const HlslType *hlsl_vector(HlslScalar scalar, unsigned size);
SP_NEVER_NULL const HlslType *hlsl_matrix(HlslScalar scalar, unsigned rows, unsigned columns);
/* A scalar for one component, and otherwise a vector. */
SP_NEVER_NULL const HlslType *hlsl_row(HlslScalar scalar, unsigned size);
/* The same shape, of other components. */
SP_NEVER_NULL const HlslType *hlsl_with_scalar(const HlslType *numeric, HlslScalar scalar);
/* The type that a name such as uint, half3 or float4x4 stands for, or NULL. */
const HlslType *hlsl_numeric_named(const char *name, bool has_16_bit_types);

static inline bool hlsl_is_numeric(const HlslType *type)
{
    return type->kind <= TYPE_MATRIX;
}

static inline bool hlsl_is_aggregate(const HlslType *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

static inline bool hlsl_is_object(const HlslType *type, HlslObjectKind kind)
{
    return type->kind == TYPE_OBJECT && type->object->kind == kind;
}

static inline bool hlsl_is_patch(const HlslType *type)
{
    return hlsl_is_object(type, OBJECT_INPUT_PATCH) || hlsl_is_object(type, OBJECT_OUTPUT_PATCH);
}

static inline unsigned hlsl_lanes(const HlslType *numeric)
{
    return (unsigned)numeric->rows * numeric->columns;
}

/* Without its array dimensions. */
static inline const HlslType *hlsl_innermost(const HlslType *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

/* As the source would spell it. Lives in the arena. */
const char *hlsl_type_name(SpArena *arena, const HlslType *type);

#endif
