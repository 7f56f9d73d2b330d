#include "render/canvas.h"

#include "os/compiler.h"

#include <math.h>
#include <png.h>
#include <stb/stb_truetype.h>

__asm__(SP_OS_BEGIN_DATA ".balign 4\n"
                         "sp_label_font: .incbin \"" SP_LABEL_FONT "\"\n" SP_OS_END_DATA);
extern const unsigned char sp_label_font[] SP_OS_LOCAL_DATA;

SpCanvas sp_canvas_new(int width, int height, SpColour colour)
{
    SpCanvas canvas = {width, height, sp_calloc((size_t)width * height, 3)};
    for (size_t i = 0; i < (size_t)width * height * 3; i++)
        canvas.bytes[i] = (uint8_t)(colour >> (16 - 8 * (i % 3)));
    return canvas;
}

void sp_canvas_blend(SpCanvas *canvas, int x, int y, SpColour colour, double opacity)
{
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    uint8_t *pixel = canvas->bytes + 3 * ((size_t)y * canvas->width + x);
    for (int i = 0; i < 3; i++)
        pixel[i] =
            (uint8_t)lround(pixel[i] * (1 - opacity) + (colour >> (16 - 8 * i) & 255) * opacity);
}

/* Returns the scale for that size. */
static float open_font(stbtt_fontinfo *font, int size)
{
    stbtt_InitFont(font, sp_label_font, 0);
    return stbtt_ScaleForMappingEmToPixels(font, (float)size);
}

int sp_character_width(int size)
{
    stbtt_fontinfo font;
    float scale = open_font(&font, size);
    int advance;
    stbtt_GetCodepointHMetrics(&font, 'M', &advance, NULL);
    return (int)lroundf(scale * (float)advance);
}

void sp_canvas_text(SpCanvas *canvas, int left, int baseline, int size, SpColour colour,
                    const char *text)
{
    stbtt_fontinfo font;
    float scale = open_font(&font, size);
    for (int step = sp_character_width(size); *text && left < canvas->width; text++, left += step) {
        int width, height, right, down;
        unsigned char *glyph = stbtt_GetCodepointBitmap(&font, scale, scale,
                                                        *text >= ' ' && *text <= '~' ? *text : '?',
                                                        &width, &height, &right, &down);
        for (int i = 0; glyph && i < width * height; i++)
            sp_canvas_blend(canvas, left + right + i % width, baseline + down + i / width, colour,
                            glyph[i] / 255.0);
        stbtt_FreeBitmap(glyph, NULL);
    }
}

void sp_write_png(const uint8_t *bytes, int width, int height, int pixel_size, SpBuf *out)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = pixel_size == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = sp_calloc(size, 1);
    /* With that much room, only a lack of memory can make it fail. */
    if (!png_image_write_to_memory(&image, file, &size, 0, bytes, 0, NULL))
        abort();
    sp_buf_truncate(out, 0);
    sp_buf_add(out, file, size);
    free(file);
}
