/* Pictures of four 32-bit numbers a pixel, which know where they hold garbage. */
#ifndef SHADERPERM_RENDER_IMAGE_H
#define SHADERPERM_RENDER_IMAGE_H

#include "base/srgb.h"
#include "manifest/layout.h"

typedef enum { SP_NUMBER_FLOAT, SP_NUMBER_UINT, SP_NUMBER_SINT } SpNumber;

typedef union {
    float real;
    uint32_t natural;
    int32_t integer;
} SpChannel;

/* A pixel's marks are this, and the bit 1 << c for each channel c that holds garbage. */
enum { SP_PIXEL_DRAWN = 16 };

typedef struct SpImage {
    uint32_t width, height;
    SpNumber number;
    const SpFormat *format; /* that it was drawn in, or NULL */
    SpChannel *words;
    uint8_t *marks;
} SpImage;

/* Images live in the arena. A new one is zeroed. */
SpImage *sp_image_new(SpArena *arena, uint32_t width, uint32_t height, SpNumber number);
double sp_image_get(const SpImage *image, size_t pixel, unsigned channel);
/* The nearest that the type holds. */
SpChannel sp_channel(SpNumber number, double value);
/* What stands for an undefined value in the first draw and in the second. Every format tells the
 * two apart. */
double sp_poison(SpNumber number, unsigned round);
/* From the name of a scalar, vector or matrix type in HLSL. */
SpNumber sp_type_number(const char *type);

SpImage *sp_image_of_colour(SpArena *arena, const double *rgba, bool are_whole);
/* NULL if no built-in texture has the name. */
SpImage *sp_image_built_in(SpArena *arena, const char *name);
extern const char *const sp_built_in_images[]; /* ends in NULL */
/* NULL on failure, with a static text in `reason`. */
SpImage *sp_image_load(SpArena *arena, const char *path, bool is_srgb, const char **reason);

/* The format of that name, which exists. */
const SpFormat *sp_format_named(const char *name);
SpNumber sp_format_number(const SpFormat *format);
size_t sp_format_size(const SpFormat *format);
/* Fills the words from tightly packed pixels of image->format, as sampling them would. */
void sp_image_decode(SpImage *image, const uint8_t *bytes);

#endif
