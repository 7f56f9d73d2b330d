#include "hlsl/tree.h"

#include <string.h>

const HlslType hlsl_void = {.kind = TYPE_VOID}, hlsl_string = {.kind = TYPE_STRING},
               hlsl_error_type = {.kind = TYPE_ERROR};

// clang-format off
#define SHAPE(k, s, r, c) {.kind = (k), .scalar = (s), .rows = (r), .columns = (c)}
#define WIDTHS(k, s, r) SHAPE(k, s, r, 1), SHAPE(k, s, r, 2), SHAPE(k, s, r, 3), SHAPE(k, s, r, 4)
#define SHAPES(s) [s] = {SHAPE(TYPE_SCALAR, s, 1, 1), WIDTHS(TYPE_VECTOR, s, 1), \
    WIDTHS(TYPE_MATRIX, s, 1), WIDTHS(TYPE_MATRIX, s, 2), WIDTHS(TYPE_MATRIX, s, 3), WIDTHS(TYPE_MATRIX, s, 4)}

static const HlslType numeric_types[HLSL_SCALAR_COUNT][21] = {
    SHAPES(HLSL_BOOL), SHAPES(HLSL_LITERAL_INT), SHAPES(HLSL_MIN12INT), SHAPES(HLSL_MIN16INT),
    SHAPES(HLSL_MIN16UINT), SHAPES(HLSL_INT16), SHAPES(HLSL_UINT16), SHAPES(HLSL_INT),
    SHAPES(HLSL_UINT), SHAPES(HLSL_INT64), SHAPES(HLSL_UINT64), SHAPES(HLSL_LITERAL_FLOAT),
    SHAPES(HLSL_MIN10FLOAT), SHAPES(HLSL_MIN16FLOAT), SHAPES(HLSL_FLOAT16), SHAPES(HLSL_HALF),
    SHAPES(HLSL_FLOAT), SHAPES(HLSL_DOUBLE),
};

#define SAMPLED(text, ...) {.name = "Sampled" text, __VA_ARGS__, .is_combined = true}
#define READ_WRITE(text, ...) \
    {.name = text, __VA_ARGS__}, \
    {.name = "RW" text, __VA_ARGS__, .is_writable = true}, \
    {.name = "RasterizerOrdered" text, __VA_ARGS__, .is_writable = true, .is_ordered = true}

const HlslObject hlsl_objects[] = {
    READ_WRITE("Texture1D", .shape = SHAPE_1D),
    READ_WRITE("Texture1DArray", .shape = SHAPE_1D, .is_array = true),
    READ_WRITE("Texture2D", .shape = SHAPE_2D),
    READ_WRITE("Texture2DArray", .shape = SHAPE_2D, .is_array = true),
    READ_WRITE("Texture2DMS", .shape = SHAPE_2D, .is_multisampled = true),
    READ_WRITE("Texture2DMSArray", .shape = SHAPE_2D, .is_array = true, .is_multisampled = true),
    READ_WRITE("Texture3D", .shape = SHAPE_3D),
    READ_WRITE("Buffer", .shape = SHAPE_BUFFER),
    READ_WRITE("StructuredBuffer", .kind = OBJECT_STRUCTURED_BUFFER),
    READ_WRITE("ByteAddressBuffer", .kind = OBJECT_BYTE_BUFFER),
    {.name = "TextureCube", .shape = SHAPE_CUBE},
    {.name = "TextureCubeArray", .shape = SHAPE_CUBE, .is_array = true},
    SAMPLED("Texture1D", .shape = SHAPE_1D),
    SAMPLED("Texture1DArray", .shape = SHAPE_1D, .is_array = true),
    SAMPLED("Texture2D", .shape = SHAPE_2D),
    SAMPLED("Texture2DArray", .shape = SHAPE_2D, .is_array = true),
    SAMPLED("Texture2DMS", .shape = SHAPE_2D, .is_multisampled = true),
    SAMPLED("Texture2DMSArray", .shape = SHAPE_2D, .is_array = true, .is_multisampled = true),
    SAMPLED("Texture3D", .shape = SHAPE_3D),
    SAMPLED("TextureCUBE", .shape = SHAPE_CUBE),
    SAMPLED("TextureCUBEArray", .shape = SHAPE_CUBE, .is_array = true),
    {.name = "SubpassInput", .shape = SHAPE_SUBPASS},
    {.name = "SubpassInputMS", .shape = SHAPE_SUBPASS, .is_multisampled = true},
    {.name = "AppendStructuredBuffer", .kind = OBJECT_APPEND_BUFFER, .is_writable = true},
    {.name = "ConsumeStructuredBuffer", .kind = OBJECT_CONSUME_BUFFER, .is_writable = true},
    {.name = "ConstantBuffer", .kind = OBJECT_CONSTANT_BUFFER},
    {.name = "TextureBuffer", .kind = OBJECT_TEXTURE_BUFFER},
    {.name = "SamplerState", .kind = OBJECT_SAMPLER},
    {.name = "SamplerComparisonState", .kind = OBJECT_COMPARISON_SAMPLER},
    {.name = "RaytracingAccelerationStructure", .kind = OBJECT_ACCELERATION_STRUCTURE},
    {.name = "RayQuery", .kind = OBJECT_RAY_QUERY},
    {.name = "InputPatch", .kind = OBJECT_INPUT_PATCH},
    {.name = "OutputPatch", .kind = OBJECT_OUTPUT_PATCH},
    {.name = "PointStream", .kind = OBJECT_STREAM, .vertices = 1},
    {.name = "LineStream", .kind = OBJECT_STREAM, .vertices = 2},
    {.name = "TriangleStream", .kind = OBJECT_STREAM, .vertices = 3},
    {.name = "ResourceDescriptorHeap[]", .kind = OBJECT_HEAP_ENTRY},
    {.name = "SamplerDescriptorHeap[]", .kind = OBJECT_HEAP_ENTRY},
    {0},
};
// clang-format on

char hlsl_register_letter(const HlslObject *object)
{
    if (object->kind == OBJECT_SAMPLER || object->kind == OBJECT_COMPARISON_SAMPLER)
        return 's';
    return object->kind == OBJECT_CONSTANT_BUFFER ? 'b' : object->is_writable ? 'u' : 't';
}

unsigned hlsl_texture_dimensions(const HlslObject *texture)
{
    static const uint8_t counts[] = {[SHAPE_1D] = 1,   [SHAPE_2D] = 2,     [SHAPE_3D] = 3,
                                     [SHAPE_CUBE] = 3, [SHAPE_BUFFER] = 1, [SHAPE_SUBPASS] = 2};
    return counts[texture->shape];
}

const HlslType *hlsl_scalar(HlslScalar scalar)
{
    return &numeric_types[scalar][0];
}

const HlslType *hlsl_vector(HlslScalar scalar, unsigned size)
{
    return &numeric_types[scalar][size];
}

const HlslType *hlsl_matrix(HlslScalar scalar, unsigned rows, unsigned columns)
{
    return &numeric_types[scalar][4 * rows + columns];
}

const HlslType *hlsl_row(HlslScalar scalar, unsigned size)
{
    return &numeric_types[scalar][size > 1 ? size : 0];
}

const HlslType *hlsl_with_scalar(const HlslType *numeric, HlslScalar scalar)
{
    if (numeric->kind == TYPE_MATRIX)
        return hlsl_matrix(scalar, numeric->rows, numeric->columns);
    return hlsl_vector(scalar, numeric->kind == TYPE_VECTOR ? numeric->columns : 0);
}

static const struct {
    const char *name;
    HlslScalar usual, with_16_bits;
} scalar_names[] = {
    {"float", HLSL_FLOAT, HLSL_FLOAT},
    {"int", HLSL_INT, HLSL_INT},
    {"uint", HLSL_UINT, HLSL_UINT},
    {"bool", HLSL_BOOL, HLSL_BOOL},
    {"half", HLSL_HALF, HLSL_FLOAT16},
    {"double", HLSL_DOUBLE, HLSL_DOUBLE},
    {"dword", HLSL_UINT, HLSL_UINT},
    {"min16float", HLSL_MIN16FLOAT, HLSL_FLOAT16},
    {"min10float", HLSL_MIN10FLOAT, HLSL_FLOAT16},
    {"min16int", HLSL_MIN16INT, HLSL_INT16},
    {"min12int", HLSL_MIN12INT, HLSL_INT16},
    {"min16uint", HLSL_MIN16UINT, HLSL_UINT16},
    {"float16_t", HLSL_FLOAT16, HLSL_FLOAT16},
    {"float32_t", HLSL_FLOAT, HLSL_FLOAT},
    {"float64_t", HLSL_DOUBLE, HLSL_DOUBLE},
    {"int16_t", HLSL_INT16, HLSL_INT16},
    {"int32_t", HLSL_INT, HLSL_INT},
    {"int64_t", HLSL_INT64, HLSL_INT64},
    {"uint16_t", HLSL_UINT16, HLSL_UINT16},
    {"uint32_t", HLSL_UINT, HLSL_UINT},
    {"uint64_t", HLSL_UINT64, HLSL_UINT64},
    {"int8_t4_packed", HLSL_UINT, HLSL_UINT},
    {"uint8_t4_packed", HLSL_UINT, HLSL_UINT},
};

static bool is_size(char digit)
{
    return digit >= '1' && digit <= '4';
}

const HlslType *hlsl_numeric_named(const char *name, bool has_16_bit_types)
{
    for (size_t i = 0; i < SP_COUNT_OF(scalar_names); i++) {
        const char *known = scalar_names[i].name;
        if (*name != *known || strncmp(name, known, strlen(known)) != 0)
            continue;
        HlslScalar scalar = has_16_bit_types ? scalar_names[i].with_16_bits : scalar_names[i].usual;
        const char *size = name + strlen(known);
        if (!*size)
            return hlsl_scalar(scalar);
        if (is_size(size[0]) && !size[1])
            return hlsl_vector(scalar, size[0] - '0');
        if (is_size(size[0]) && size[1] == 'x' && is_size(size[2]) && !size[3])
            return hlsl_matrix(scalar, size[0] - '0', size[2] - '0');
    }
    return NULL;
}

static const char *name_array(SpArena *arena, const HlslType *type)
{
    const char *name = hlsl_type_name(arena, hlsl_innermost(type));
    for (; type->kind == TYPE_ARRAY; type = type->element)
        name = sp_arena_printf(arena, "%s[%.0u]", name, type->length);
    return name;
}

static const char *name_object(SpArena *arena, const HlslType *type)
{
    if (!type->element)
        return type->object->name;
    return sp_arena_printf(arena, "%s<%s%s%.0u>", type->object->name,
                           hlsl_type_name(arena, type->element), type->length ? ", " : "",
                           type->length);
}

const char *hlsl_type_name(SpArena *arena, const HlslType *type)
{
    const char *scalar = hlsl_scalars[type->scalar].name;
    switch (type->kind) {
    case TYPE_SCALAR:
        return scalar;
    case TYPE_VECTOR:
        return sp_arena_printf(arena, "%s%u", scalar, type->columns);
    case TYPE_MATRIX:
        return sp_arena_printf(arena, "%s%ux%u", scalar, type->rows, type->columns);
    case TYPE_ARRAY:
        return name_array(arena, type);
    case TYPE_ENUM:
    case TYPE_STRUCT:
        return *type->record->name ? type->record->name : "(unnamed)";
    case TYPE_OBJECT:
        return name_object(arena, type);
    case TYPE_STRING:
        return "string";
    default:
        return type->kind == TYPE_VOID ? "void" : "?";
    }
}
