#include "render/image.h"

#include "base/file.h"
#include "base/inputs.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stb/stb_image.h>
#include <string.h>

enum { PATTERN_SIZE = 256, MAX_TEXTURE_SIDE = 8192, MAX_TEXTURE_BYTES = 1 << 29 };

SpImage *sp_image_new(SpArena *arena, uint32_t width, uint32_t height, SpNumber number)
{
    SpImage *image = SP_NEW(arena, SpImage, 1);
    size_t count = (size_t)width * height;
    *image = (SpImage){.width = width, .height = height, .number = number};
    image->words = SP_NEW(arena, SpChannel, 4 * count);
    image->marks = SP_NEW(arena, uint8_t, count);
    return image;
}

double sp_image_get(const SpImage *image, size_t pixel, unsigned channel)
{
    SpChannel word = image->words[4 * pixel + channel];
    if (image->number == SP_NUMBER_FLOAT)
        return word.real;
    return image->number == SP_NUMBER_UINT ? (double)word.natural : (double)word.integer;
}

SpChannel sp_channel(SpNumber number, double value)
{
    if (number == SP_NUMBER_FLOAT)
        return (SpChannel){.real = (float)value};
    if (number == SP_NUMBER_UINT)
        return (SpChannel){.natural = (uint32_t)fmin(fmax(round(value), 0), UINT32_MAX)};
    return (SpChannel){.integer = (int32_t)fmin(fmax(round(value), INT32_MIN), INT32_MAX)};
}

double sp_poison(SpNumber number, unsigned round)
{
    return number == SP_NUMBER_FLOAT ? 0.25 + 0.5 * round : round;
}

SpNumber sp_type_number(const char *type)
{
    if (sp_starts_with(type, "int"))
        return SP_NUMBER_SINT;
    return sp_starts_with(type, "uint") || sp_starts_with(type, "bool") ? SP_NUMBER_UINT
                                                                        : SP_NUMBER_FLOAT;
}

static void set_pixel(SpImage *image, size_t pixel, const double *rgba)
{
    for (unsigned channel = 0; channel < 4; channel++)
        image->words[4 * pixel + channel] = sp_channel(image->number, rgba[channel]);
}

SpImage *sp_image_of_colour(SpArena *arena, const double *rgba, bool are_whole)
{
    bool has_sign = rgba[0] < 0 || rgba[1] < 0 || rgba[2] < 0 || rgba[3] < 0;
    SpNumber whole = has_sign ? SP_NUMBER_SINT : SP_NUMBER_UINT;
    SpImage *image = sp_image_new(arena, 1, 1, are_whole ? whole : SP_NUMBER_FLOAT);
    set_pixel(image, 0, rgba);
    return image;
}

typedef enum { WHITE, BLACK, FLAT, CHECKER, GRADIENT, BUMPS } BuiltIn;
const char *const sp_built_in_images[] = {"white",    "black", "flat", "checker",
                                          "gradient", "bumps", NULL};

static void paint(BuiltIn pattern, double u, double v, double *rgba)
{
    /* Twice as many across as down, which is square on the sphere. The offset keeps the middle of
     * the picture off an edge. */
    double across = 16 * u + 0.5, down = 8 * v + 0.5;
    bool is_dark = pattern == CHECKER && ((int)across + (int)down) % 2;
    rgba[0] = rgba[1] = rgba[2] = pattern == BLACK ? 0 : is_dark ? 0.4 : 1;
    rgba[3] = 1;
    if (pattern == FLAT) {
        rgba[0] = rgba[1] = 0.5;
    } else if (pattern == GRADIENT) {
        rgba[0] = u;
        rgba[1] = v;
        rgba[2] = 1 - u;
        rgba[3] = 1 - v;
    } else if (pattern == BUMPS) {
        double x = 2 * fmod(across, 1) - 1, y = 2 * fmod(down, 1) - 1;
        double slope = 2 * fmax(0, 0.8 - x * x - y * y);
        rgba[0] = 0.5 + 0.5 * slope * x;
        rgba[1] = 0.5 - 0.5 * slope * y;
        rgba[2] = 0.5 + 0.5 * sqrt(1 - slope * slope * (x * x + y * y));
    }
}

SpImage *sp_image_built_in(SpArena *arena, const char *name)
{
    BuiltIn pattern = WHITE;
    while (sp_built_in_images[pattern] && strcmp(sp_built_in_images[pattern], name) != 0)
        pattern++;
    if (!sp_built_in_images[pattern])
        return NULL;
    uint32_t side = pattern < CHECKER ? 1 : PATTERN_SIZE;
    SpImage *image = sp_image_new(arena, side, side, SP_NUMBER_FLOAT);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            double rgba[4];
            paint(pattern, (x + 0.5) / side, (y + 0.5) / side, rgba);
            set_pixel(image, y * side + x, rgba);
        }
    }
    return image;
}

static SpImage *decode_file(SpArena *arena, const SpBuf *file, bool is_srgb, const char **reason)
{
    const stbi_uc *bytes = (const stbi_uc *)sp_buf_text(file);
    int size = (int)file->size, width, height, channels;
    *reason = "it is damaged, or is no PNG, JPEG, TGA, BMP or Radiance HDR picture";
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channels) || width < 1 || !height)
        return NULL;
    if (width > MAX_TEXTURE_SIDE || abs(height) > MAX_TEXTURE_SIDE) {
        *reason = "a texture may be at most 8192 pixels wide and high";
        return NULL;
    }
    bool is_hdr = stbi_is_hdr_from_memory(bytes, size);
    void *data = is_hdr
                     ? (void *)stbi_loadf_from_memory(bytes, size, &width, &height, &channels, 4)
                     : (void *)stbi_load_16_from_memory(bytes, size, &width, &height, &channels, 4);
    if (!data)
        return NULL;
    SpImage *image = sp_image_new(arena, width, height, SP_NUMBER_FLOAT);
    for (size_t i = 0; i < (size_t)4 * width * height; i++) {
        double value = is_hdr ? ((float *)data)[i] : ((stbi_us *)data)[i] / 65535.0;
        image->words[i].real = (float)(is_srgb && i % 4 < 3 ? sp_srgb_to_linear(value) : value);
    }
    stbi_image_free(data);
    return image;
}

SpImage *sp_image_load(SpArena *arena, const char *path, bool is_srgb, const char **reason)
{
    SpBuf file = {0};
    SpImage *image = NULL;
    sp_inputs_add(path);
    if (sp_read_file(path, MAX_TEXTURE_BYTES, &file))
        image = decode_file(arena, &file, is_srgb, reason);
    else
        *reason = sp_file_error(errno);
    sp_buf_free(&file);
    return image;
}
