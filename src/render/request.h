/* A draw as bytes, for the child that makes it. */
#ifndef SHADERPERM_RENDER_REQUEST_H
#define SHADERPERM_RENDER_REQUEST_H

#include "render/draw.h"

typedef struct {
    SpDraw draw;
    const char *device; /* these three as in SpRenderOptions */
    bool validates;
    double seconds;
} SpDrawRequest;

void sp_draw_request_encode(const SpDrawRequest *request, SpBuf *out);
/* The result points into the arena and the bytes, which this same program must have encoded. */
SpDrawRequest sp_draw_request_decode(const void *bytes, SpArena *arena);

#endif
