#include "front/glslang/rewrite/types.h"

#include "base/text.h"

enum { MAX_TEMPLATE_TOKENS = 24 };

static const struct {
    const char *name;
    unsigned traits;
} scalars[] = {
    {"float", FLOAT},
    {"half", HALF},
    {"int", INTEGER},
    {"uint", INTEGER | UNSIGNED},
    {"bool", BOOLEAN},
    {"double", FLOAT | WIDE},
    {"dword", INTEGER | UNSIGNED},
    {"min16float", HALF},
    {"min10float", HALF},
    {"min16int", SHORT},
    {"min12int", SHORT},
    {"min16uint", SHORT | UNSIGNED},
    {"int64_t", INTEGER | WIDE},
    {"uint64_t", INTEGER | UNSIGNED | WIDE},
};

static int read_size(char digit)
{
    return digit >= '1' && digit <= '4' ? digit - '0' : 0;
}

static Type numeric_type(const char *name, size_t *length)
{
    for (size_t i = 0; i < SP_COUNT_OF(scalars); i++) {
        if (*name != *scalars[i].name || !sp_starts_with(name, scalars[i].name))
            continue;
        *length = strlen(scalars[i].name);
        const char *size = name + *length;
        unsigned traits = scalars[i].traits;
        int first = read_size(*size);
        if (!*size)
            return shaped(traits, 1, 1);
        if (first && !size[1])
            return shaped(traits | (first == 1 ? ONE_VECTOR : 0), 1, first);
        if (first && size[1] == 'x' && read_size(size[2]) && !size[3])
            return shaped(traits | MATRIX, first, read_size(size[2]));
    }
    *length = 0;
    return shapeless(0);
}

size_t sp_scalar_length(const char *name)
{
    size_t length;
    numeric_type(name, &length);
    return length;
}

Type sp_built_in_type(const char *name)
{
    size_t length;
    if (islower((unsigned char)*name))
        return !strcmp(name, "vector")   ? shaped(FLOAT, 1, 4)
               : !strcmp(name, "matrix") ? shaped(FLOAT | MATRIX, 4, 4)
                                         : numeric_type(name, &length);
    name += sp_starts_with(name, "RW") ? 2 : 0;
    if (sp_starts_with(name, "Texture") &&
        sp_word_in(name + strlen("Texture"),
                   "1D 1DArray 2D 2DArray 2DMS 2DMSArray 3D Cube CubeArray"))
        return shaped(TEXTURE | FLOAT, 1, 4);
    if (sp_word_in(name, "SamplerState SamplerComparisonState"))
        return shapeless(SAMPLER);
    if (!strcmp(name, "ByteAddressBuffer"))
        return shaped(BYTE_BUFFER | INTEGER | UNSIGNED, 1, 1);
    if (!strcmp(name, "Buffer"))
        return shaped(TEXTURE | FLOAT, 1, 4);
    if (sp_word_in(name, "StructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer "
                         "ConstantBuffer TextureBuffer InputPatch OutputPatch PointStream "
                         "LineStream TriangleStream SubpassInput SubpassInputMS"))
        return shaped(TEMPLATE | FLOAT, 1, 4);
    return shapeless(0);
}

const char *sp_scalar_name(Type type)
{
    unsigned traits = type.traits;
    if (!traits || (traits & (UNKNOWN | WIDE | RESOURCE | RECORD)))
        return NULL;
    if (traits & ANY_REAL)
        return (traits & (FLOAT | HALF)) == HALF ? "half" : "float";
    if ((traits & (INTEGER | SHORT)) == SHORT)
        return traits & UNSIGNED ? "min16uint" : "min16int";
    return traits & UNSIGNED ? "uint" : traits & (INTEGER | WHOLE_LITERAL) ? "int" : "bool";
}

const char *sp_type_name(Text *text, Type type)
{
    const char *scalar = sp_scalar_name(type);
    if (!scalar || !component_count(type))
        return NULL;
    if (type.traits & MATRIX)
        return sp_arena_printf(text->arena, "%s%dx%d", scalar, type.rows, type.columns);
    return type.columns > 1 ? sp_arena_printf(text->arena, "%s%d", scalar, type.columns) : scalar;
}

bool sp_is_template(const Text *text, int at)
{
    return is(text, at + 1, "<") && is_name(text, at) && !sp_scalar_length(word(text, at)) &&
           sp_built_in_type(word(text, at)).traits;
}

int sp_type_end(const Text *text, int at)
{
    if (!sp_is_template(text, at))
        return at + 1;
    int depth = 0;
    for (int end = at + 1; end < at + MAX_TEMPLATE_TOKENS && end < text->count; end++) {
        depth += is(text, end, "<") - is(text, end, ">") - 2 * is(text, end, ">>");
        if (depth <= 0)
            return end + 1;
    }
    return at + 1;
}
