/* 8-bit pictures to draw on, and their PNG files. */
#ifndef SHADERPERM_RENDER_CANVAS_H
#define SHADERPERM_RENDER_CANVAS_H

#include "render/render.h"

/* 0xRRGGBB */
typedef uint32_t SpColour;

/* Opaque. The caller frees `bytes`. */
typedef struct {
    int width, height;
    uint8_t *bytes;
} SpCanvas;

SpCanvas sp_canvas_new(int width, int height, SpColour colour);
/* What falls outside is left out. */
void sp_canvas_blend(SpCanvas *canvas, int x, int y, SpColour colour, double opacity);
/* One line of ASCII, in a font of fixed width that is `size` pixels high. */
void sp_canvas_text(SpCanvas *canvas, int left, int baseline, int size, SpColour colour,
                    const char *text);
int sp_character_width(int size);
/* One view of a target, `side` pixels square. */
void sp_canvas_tile(SpCanvas *canvas, int left, int top, int side, const SpRenderedTarget *target,
                    SpView view);

/* Replaces the content of `out`. A pixel has 3 or 4 bytes. */
void sp_write_png(const uint8_t *bytes, int width, int height, int pixel_size, SpBuf *out);

#endif
