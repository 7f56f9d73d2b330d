/* A target's numbers as colours, and as files. */
#include "render/canvas.h"
#include "render/image.h"

#include <math.h>

enum {
    BACKDROP = 0x232A36,
    HATCH_LIGHT = 0xD63CA0,
    HATCH_DARK = 0x3A1430,
    NOT_FINITE = 0x20E0E0,
};

static SpColour hatch(size_t x, size_t y)
{
    return (x + y) % 12 < 3 ? HATCH_LIGHT : HATCH_DARK;
}

static uint8_t to_byte(double value)
{
    return (uint8_t)lround(255 * fmin(fmax(value, 0), 1));
}

/* From 0 to 1, if it is within the format's usual range. */
static double as_stored(const SpFormat *format, unsigned channel, double value)
{
    switch (format->kind) {
    case SP_FORMAT_SRGB:
        return channel < 3 ? sp_linear_to_srgb(value) : value;
    case SP_FORMAT_SNORM:
        return 0.5 + 0.5 * value;
    case SP_FORMAT_UINT:
        return value / 255;
    case SP_FORMAT_SINT:
        return (value + 128) / 255;
    default:
        return value;
    }
}

void sp_target_png(const SpRenderedTarget *target, SpBuf *out)
{
    const SpImage *image = target->image;
    size_t count = (size_t)image->width * image->height;
    uint8_t *bytes = sp_calloc(count, 4);
    /* A channel that is written nowhere must not hide those that are. */
    uint8_t shown = 0;
    for (unsigned channel = 0; channel < 4; channel++)
        shown |= (target->channels[channel].state >= SP_CHANNEL_PARTIAL) << channel;
    for (size_t pixel = 0; pixel < count; pixel++) {
        uint8_t marks = image->marks[pixel], *rgba = bytes + 4 * pixel;
        bool is_hatched = !shown || marks & shown;
        if (!marks && !is_hatched)
            continue;
        SpColour stripes = hatch(pixel % image->width, pixel / image->width);
        rgba[3] = 255;
        for (unsigned channel = 0; channel < 4; channel++) {
            if (is_hatched && channel < 3)
                rgba[channel] = (uint8_t)(stripes >> (16 - 8 * channel));
            else if (!is_hatched && shown >> channel & 1)
                rgba[channel] = to_byte(
                    as_stored(target->format, channel, sp_image_get(image, pixel, channel)));
        }
    }
    sp_write_png(bytes, (int)image->width, (int)image->height, 4, out);
    free(bytes);
}

/* A float colour is light, and is shown as a screen would. Other floats and integers are scaled
 * down until they fit. */
static double as_shown(const SpRenderedTarget *target, unsigned channel, double value)
{
    const SpFormat *format = target->format;
    const SpRenderedChannel *facts = &target->channels[channel];
    if (format->kind != SP_FORMAT_FLOAT && sp_format_number(format) == SP_NUMBER_FLOAT)
        return as_stored(format, channel, value);
    if (facts->least < 0)
        return 0.5 + 0.5 * value / fmax(fmax(-facts->least, facts->most), 1);
    if (format->kind == SP_FORMAT_FLOAT && format->channel_count >= 3 && channel < 3)
        return sp_linear_to_srgb(value);
    return value / fmax(facts->most, 1);
}

/* False where the pixel holds garbage. */
static bool find_colour(const SpRenderedTarget *target, SpView view, size_t pixel, SpColour *colour)
{
    uint8_t marks = target->image->marks[pixel];
    bool has_value = false, is_finite = true;
    *colour = marks ? 0 : BACKDROP;
    for (unsigned i = 0; i < 3 && marks; i++) {
        unsigned channel = view == SP_VIEW_RGB ? i : view;
        if (target->channels[channel].state < SP_CHANNEL_PARTIAL)
            continue;
        if (marks >> channel & 1)
            return false;
        double value = sp_image_get(target->image, pixel, channel);
        *colour |= (SpColour)to_byte(as_shown(target, channel, value)) << (16 - 8 * i);
        has_value = true;
        is_finite &= isfinite(value) != 0;
    }
    if (!is_finite)
        *colour = NOT_FINITE;
    return has_value || !marks;
}

/* Each pixel of the tile is the mean of a few of the target's. */
void sp_canvas_tile(SpCanvas *canvas, int left, int top, int side, const SpRenderedTarget *target,
                    SpView view)
{
    size_t size = target->image->width, steps = size > (size_t)side ? 2 : 1;
    bool is_absent = view != SP_VIEW_RGB && target->channels[view].state == SP_CHANNEL_ABSENT;
    for (size_t y = 0; y < steps * side; y++) {
        for (size_t x = 0; x < steps * side; x++) {
            size_t row = (2 * y + 1) * size / (2 * steps * side);
            size_t column = (2 * x + 1) * size / (2 * steps * side);
            SpColour colour = BACKDROP;
            if (!is_absent && !find_colour(target, view, row * size + column, &colour))
                colour = hatch(x / steps, y / steps);
            sp_canvas_blend(canvas, left + (int)(x / steps), top + (int)(y / steps), colour,
                            1.0 / (double)(y % steps * steps + x % steps + 1));
        }
    }
}

void sp_view_png(const SpRenderedTarget *target, SpView view, uint32_t side, SpBuf *out)
{
    SpCanvas canvas = sp_canvas_new((int)side, (int)side, BACKDROP);
    sp_canvas_tile(&canvas, 0, 0, (int)side, target, view);
    sp_write_png(canvas.bytes, canvas.width, canvas.height, 3, out);
    free(canvas.bytes);
}

void sp_target_npy(const SpRenderedTarget *target, SpBuf *out)
{
    /* Version 1.0 of the format, with a header that pads the start to 128 bytes. */
    static const char start[] = "\x93NUMPY\x01\x00\x76\x00";
    const SpImage *image = target->image;
    sp_buf_truncate(out, 0);
    sp_buf_add(out, start, sizeof start - 1);
    sp_buf_printf(out, "{'descr': '%cf8', 'fortran_order': False, 'shape': (%u, %u, 4), }",
                  __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', image->height,
                  image->width);
    sp_buf_printf(out, "%*s\n", 127 - (int)out->size, "");
    for (size_t i = 0; i < (size_t)4 * image->width * image->height; i++) {
        bool has_value = (image->marks[i / 4] & (SP_PIXEL_DRAWN | 1 << i % 4)) == SP_PIXEL_DRAWN;
        double value = has_value ? sp_image_get(image, i / 4, i % 4) : NAN;
        sp_buf_add(out, &value, sizeof value);
    }
}
