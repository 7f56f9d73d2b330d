/* A Vulkan format's name spells out its bits: from the lowest byte up, or in a packed format from
 * the highest bit down. */
#include "render/image.h"

#include <math.h>
#include <string.h>

const SpFormat *sp_format_named(const char *name)
{
    const SpFormat *format = sp_formats;
    while (strcmp(format->name, name) != 0)
        format++;
    return format;
}

SpNumber sp_format_number(const SpFormat *format)
{
    if (format->kind == SP_FORMAT_UINT)
        return SP_NUMBER_UINT;
    return format->kind == SP_FORMAT_SINT ? SP_NUMBER_SINT : SP_NUMBER_FLOAT;
}

/* Fills the position of each of r, g, b, a and a shared exponent. Returns the bits in all. */
static unsigned find_offsets(const SpFormat *format, unsigned *offsets)
{
    static const char letters[] = "RGBAE";
    unsigned total = 0, ends[5] = {0};
    for (const char *at = format->name; *at != '_';) {
        char *rest;
        size_t channel = strchr(letters, *at) - letters;
        offsets[channel] = total;
        ends[channel] = total += strtoul(at + 1, &rest, 10);
        at = rest;
    }
    for (size_t i = 0; i < 5 && strstr(format->name, "_PACK"); i++)
        offsets[i] = total - ends[i];
    return total;
}

size_t sp_format_size(const SpFormat *format)
{
    unsigned offsets[5];
    return find_offsets(format, offsets) / 8;
}

static uint32_t take_bits(const uint8_t *pixel, unsigned offset, unsigned count)
{
    uint64_t bits = 0;
    for (unsigned byte = (offset + count + 7) / 8; byte-- > offset / 8;)
        bits = bits << 8 | pixel[byte];
    return (uint32_t)(bits >> offset % 8 & ((UINT64_C(1) << count) - 1));
}

/* These have five bits of exponent. Of 16, 11 and 10 bits, only the first has a sign. */
static double small_float(uint32_t bits, unsigned count)
{
    int places = count == 16 ? 10 : (int)count - 5, exponent = (int)(bits >> places & 31);
    uint32_t fraction = bits & ((1U << places) - 1);
    double size = exponent ? ldexp(fraction + (1U << places), exponent - 15 - places)
                           : ldexp(fraction, -14 - places);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double decode(const SpFormat *format, const uint8_t *pixel, const unsigned *offsets,
                     unsigned channel)
{
    unsigned count = format->bits[channel];
    uint32_t bits = take_bits(pixel, offsets[channel], count);
    double range = (double)(UINT64_C(1) << count),
           with_sign = bits < range / 2 ? bits : bits - range;
    switch (format->kind) {
    case SP_FORMAT_UNORM:
        return bits / (range - 1);
    case SP_FORMAT_SRGB:
        return channel == 3 ? bits / (range - 1) : sp_srgb_to_linear(bits / (range - 1));
    case SP_FORMAT_SNORM:
        return fmax(with_sign / (range / 2 - 1), -1);
    case SP_FORMAT_SINT:
        return with_sign;
    case SP_FORMAT_FLOAT:
        if (format->name[0] == 'E')
            return ldexp(bits, (int)take_bits(pixel, offsets[4], 5) - 15 - 9);
        return count == 32 ? (SpChannel){.natural = bits}.real : small_float(bits, count);
    default:
        return bits;
    }
}

void sp_image_decode(SpImage *image, const uint8_t *bytes)
{
    const SpFormat *format = image->format;
    unsigned offsets[5] = {0}, size = find_offsets(format, offsets) / 8;
    for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++) {
        for (unsigned channel = 0; channel < 4; channel++) {
            double value = channel < format->channel_count
                               ? decode(format, bytes + pixel * size, offsets, channel)
                               : channel == 3;
            image->words[4 * pixel + channel] = sp_channel(image->number, value);
        }
    }
}
