#include "pp/hlsl.h"

#include "base/text.h"

#include <string.h>

bool sp_hlsl_is_resource_type(const char *type)
{
    static const char *const accesses[] = {"RW", "RasterizerOrdered", "Append", "Consume"};
    static const char *const kinds[] = {
        "Texture1D",        "Texture1DArray",
        "Texture2D",        "Texture2DArray",
        "Texture2DMS",      "Texture2DMSArray",
        "Texture3D",        "TextureCube",
        "TextureCubeArray", "Buffer",
        "StructuredBuffer", "ByteAddressBuffer",
        "ConstantBuffer",   "TextureBuffer",
        "SamplerState",     "SamplerComparisonState",
        "sampler",          "sampler1D",
        "sampler2D",        "sampler3D",
        "samplerCUBE",      "SubpassInput",
        "SubpassInputMS",   "RaytracingAccelerationStructure",
    };
    for (size_t i = 0; i < SP_COUNT_OF(accesses); i++) {
        if (*type == *accesses[i] && sp_starts_with(type, accesses[i]))
            type += strlen(accesses[i]);
    }
    size_t length = strcspn(type, " <");
    for (size_t i = 0; i < SP_COUNT_OF(kinds); i++) {
        if (*type == *kinds[i] && strncmp(type, kinds[i], length) == 0 && !kinds[i][length])
            return true;
    }
    return false;
}

static bool is_size(char digit)
{
    return digit >= '1' && digit <= '4';
}

bool sp_hlsl_is_numeric_type(const char *name)
{
    static const char *const scalars[] = {
        "float",      "half",       "double",   "int",      "uint",      "bool",      "dword",
        "min16float", "min10float", "min16int", "min12int", "min16uint", "float16_t", "float32_t",
        "float64_t",  "int16_t",    "int32_t",  "int64_t",  "uint16_t",  "uint32_t",  "uint64_t",
    };
    for (size_t i = 0; i < SP_COUNT_OF(scalars); i++) {
        if (*name != *scalars[i] || !sp_starts_with(name, scalars[i]))
            continue;
        const char *shape = name + strlen(scalars[i]);
        if (!shape[0] || (is_size(shape[0]) &&
                          (!shape[1] || (shape[1] == 'x' && is_size(shape[2]) && !shape[3]))))
            return true;
    }
    return false;
}
