/* The type of a texture, and reading and writing its texels by their coordinates. */
#include "front/native/generator.h"

#include "base/text.h"

#include <stdio.h>

/* As [[vk::image_format]] spells them, in the order of SpvImageFormat. */
// clang-format off
static const char *const format_names[] = {
    "unknown", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8snorm", "rg32f", "rg16f", "r11g11b10f",
    "r16f", "rgba16", "rgb10a2", "rg16", "rg8", "r16", "r8", "rgba16snorm", "rg16snorm", "rg8snorm",
    "r16snorm", "r8snorm", "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i",
    "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10a2ui", "rg32ui", "rg16ui", "rg8ui",
    "r16ui", "r8ui", "r64ui", "r64i"};
// clang-format on

/* A struct as a texel is a vector of its fields. */
static const HlslType *texel_vector(const HlslType *element)
{
    const HlslType *first = element;
    while (!hlsl_is_numeric(first))
        first = gen_part_type(first, 0);
    return hlsl_row(first->scalar, (unsigned)hlsl_most_components(element));
}

HlslScalar gen_texel_scalar(const HlslType *texture)
{
    HlslScalar scalar = texel_vector(texture->element)->scalar;
    if (hlsl_is_float(scalar))
        return HLSL_FLOAT;
    return hlsl_integer_scalar(hlsl_scalars[scalar].width == 64 ? 64 : 32, !hlsl_is_signed(scalar));
}

/* HLSL does not say, so it is guessed from the type, as DXC guesses it. */
static SpvImageFormat guess_format(const HlslType *texel)
{
    const HlslScalarInfo *info = &hlsl_scalars[texel->scalar];
    const char *channels[] = {NULL, "r", "rg", NULL, "rgba"};
    char name[16];
    if (!channels[texel->columns] || info->width == 16 || texel->scalar == HLSL_BOOL)
        return SpvImageFormatUnknown;
    snprintf(name, sizeof name, "%s%d%s", channels[texel->columns],
             info->precision < 32 ? 16 : info->width,
             hlsl_is_float(texel->scalar) ? "f"
             : info->is_unsigned          ? "ui"
                                          : "i");
    for (size_t i = 0; i < SP_COUNT_OF(format_names); i++)
        if (!strcmp(name, format_names[i]))
            return (SpvImageFormat)i;
    return SpvImageFormatUnknown;
}

static SpvImageFormat read_format(Gen *g, const HlslAttribute *asked, HlslScalar scalar)
{
    SpSuggestion suggestion = {.wanted = asked->text};
    for (SpvImageFormat format = 0; format < SP_COUNT_OF(format_names); format++) {
        sp_suggest(&suggestion, format_names[format]);
        if (strcmp(asked->text, format_names[format]) != 0)
            continue;
        HlslScalar holds = format < SpvImageFormatRgba32i    ? HLSL_FLOAT
                           : format < SpvImageFormatRgba32ui ? HLSL_INT
                           : format < SpvImageFormatR64ui    ? HLSL_UINT
                           : format == SpvImageFormatR64ui   ? HLSL_UINT64
                                                             : HLSL_INT64;
        if (format && holds != scalar)
            gen_error(g, asked->position, "the format '%s' holds '%s', not '%s'", asked->text,
                      hlsl_scalars[holds].name, hlsl_scalars[scalar].name);
        return format;
    }
    gen_error(g, asked->position, "unknown image format '%s'%s", sp_as_utf8(g->arena, asked->text),
              sp_suggestion_text(g->arena, &suggestion));
    return SpvImageFormatUnknown;
}

static SpvCapability shape_capability(const HlslObject *texture)
{
    bool is_stored = texture->is_writable;
    switch (texture->shape) {
    case SHAPE_1D:
        return is_stored ? SpvCapabilityImage1D : SpvCapabilitySampled1D;
    case SHAPE_BUFFER:
        return is_stored ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer;
    case SHAPE_CUBE:
        return texture->is_array ? SpvCapabilitySampledCubeArray : 0;
    case SHAPE_SUBPASS:
        return SpvCapabilityInputAttachment;
    default:
        return is_stored && texture->is_multisampled ? SpvCapabilityStorageImageMultisample : 0;
    }
}

SpId gen_image_type(Gen *g, const GenResource *resource)
{
    static const SpvDim dimensions[] = {SpvDim1D,   SpvDim2D,     SpvDim3D,
                                        SpvDimCube, SpvDimBuffer, SpvDimSubpassData};
    const HlslType *type = hlsl_innermost(resource->type);
    const HlslObject *texture = type->object;
    const HlslAttribute *asked =
        resource->declaration
            ? hlsl_attribute(resource->declaration->attributes, "vk::image_format")
            : NULL;
    HlslScalar scalar = gen_texel_scalar(type);
    if (texel_vector(type->element)->scalar == HLSL_DOUBLE)
        gen_error(g, resource->request.position, "Vulkan has no textures of doubles");
    SpvImageFormat format = asked                  ? read_format(g, asked, scalar)
                            : texture->is_writable ? guess_format(texel_vector(type->element))
                                                   : 0;
    SpId id =
        gen_global(g, SpvOpTypeImage, 0, ~1U,
                   WORDS(gen_type(g, hlsl_scalar(scalar)), dimensions[texture->shape], 0,
                         texture->is_array, texture->is_multisampled,
                         texture->is_writable || texture->shape == SHAPE_SUBPASS ? 2 : 1, format));
    return gen_need(g, gen_need(g, id, shape_capability(texture)),
                    hlsl_scalars[scalar].width == 64 ? SpvCapabilityInt64ImageEXT : 0);
}

SpId gen_load_image(Gen *g, const GenValue *texture)
{
    SpId loaded = gen_load_opaque(g, texture);
    const SpInst *type = &gen_inst(g, gen_inst(g, loaded)->inst.type)->inst;
    if (type->op != SpvOpTypeSampledImage)
        return loaded;
    return gen_mark_nonuniform(g, gen_pure(g, SpvOpImage, type->words[2], 0, WORDS(loaded)),
                               gen_inst(g, loaded)->needs[0]);
}

const GenValue *gen_from_texel(Gen *g, const HlslType *texture, SpId texel, const HlslType *wanted)
{
    const HlslType *four = hlsl_vector(gen_texel_scalar(texture), 4),
                   *cut = hlsl_with_scalar(texel_vector(wanted), four->scalar);
    const GenValue *value = gen_value(g, cut, gen_resize(g, texel, four, cut));
    return gen_compose(g, wanted, &value, 1);
}

static SpvCapability need_without_format(Gen *g, SpId image, SpvCapability capability)
{
    const SpInst *type = &gen_inst(g, gen_inst(g, image)->inst.type)->inst;
    return type->words[8] == SpvImageFormatUnknown && type->words[3] != SpvDimSubpassData
               ? capability
               : 0;
}

SpId gen_image_operation(Gen *g, SpvOp op, SpvOp sparse_op, const HlslType *result,
                         GenImageOperands operands, SpId *status)
{
    uint32_t words[SP_COUNT_OF(operands.fixed) + 1 + SP_COUNT_OF(operands.optional)], count = 0;
    for (size_t i = 0; i < SP_COUNT_OF(operands.fixed) && operands.fixed[i]; i++)
        words[count++] = operands.fixed[i];
    uint32_t literals = 1U << count;
    if (operands.mask)
        words[count++] = operands.mask;
    for (size_t i = 0; i < operands.count; i++)
        words[count++] = operands.optional[i];
    if (!result)
        return gen_effect(g, op, 0, literals, count, words);
    SpId type = gen_type(g, result), code = gen_type(g, TYPE_UINT);
    if (!status)
        return gen_need(g, gen_read(g, op, type, literals, count, words), operands.needs);
    SpId both = gen_read(g, sparse_op, gen_global(g, SpvOpTypeStruct, 0, 0, WORDS(code, type)),
                         literals, count, words);
    gen_need(g, gen_need(g, both, SpvCapabilitySparseResidency), operands.needs);
    *status = gen_extract(g, both, 0, code);
    return gen_extract(g, both, 1, type);
}

void gen_add_image_operand(GenImageOperands *operands, uint32_t mask, SpId id)
{
    operands->mask |= mask;
    operands->optional[operands->count++] = id;
}

static GenImageOperands address_texel(Gen *g, const GenPlace *texel)
{
    const HlslObject *texture = texel->value->type->object;
    GenImageOperands operands = {.fixed = {gen_load_image(g, texel->value), texel->index}};
    if (texture->is_multisampled || (!texture->is_writable && texture->shape <= SHAPE_3D))
        gen_add_image_operand(&operands,
                              texture->is_multisampled ? SpvImageOperandsSampleMask
                                                       : SpvImageOperandsLodMask,
                              texel->level ?: gen_uint(g, 0));
    return operands;
}

const GenValue *gen_fetch(Gen *g, const GenPlace *texel, SpId *status)
{
    const HlslType *texture = texel->value->type;
    bool is_read = texture->object->is_writable || texture->object->shape == SHAPE_SUBPASS;
    GenImageOperands operands = address_texel(g, texel);
    operands.needs = is_read ? need_without_format(g, operands.fixed[0],
                                                   SpvCapabilityStorageImageReadWithoutFormat)
                             : 0;
    SpId id = gen_image_operation(g, is_read ? SpvOpImageRead : SpvOpImageFetch,
                                  is_read ? SpvOpImageSparseRead : SpvOpImageSparseFetch,
                                  hlsl_vector(gen_texel_scalar(texture), 4), operands, status);
    return gen_from_texel(g, texture, id, texel->type);
}

void gen_store_texel(Gen *g, const GenPlace *texel, const GenValue *value)
{
    HlslScalar scalar = gen_texel_scalar(texel->value->type);
    const HlslType *given = hlsl_with_scalar(texel_vector(value->type), scalar);
    GenImageOperands operands = address_texel(g, texel);
    /* The image may have more channels than the type says. */
    operands.fixed[2] =
        gen_resize(g, gen_id(g, gen_compose(g, given, &value, 1)), given, hlsl_vector(scalar, 4));
    if (g->block)
        gen_need(
            g, 0,
            need_without_format(g, operands.fixed[0], SpvCapabilityStorageImageWriteWithoutFormat));
    gen_image_operation(g, SpvOpImageWrite, SpvOpNop, NULL, operands, NULL);
}
