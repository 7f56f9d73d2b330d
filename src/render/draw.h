/* One draw call, described without Vulkan, and the child process that makes it. */
#ifndef SHADERPERM_RENDER_DRAW_H
#define SHADERPERM_RENDER_DRAW_H

#include "os/os.h"
#include "render/image.h"
#include "render/render.h"
#include "spirv/reflect.h"

/* Every element of an array of resources gets the same content. */
typedef struct {
    const char *name;
    SpResourceKind kind;
    uint32_t set, binding, count;

    uint8_t *bytes; /* of a buffer */
    size_t size;

    const SpImage *image; /* of a texture or a texel buffer; every layer and face gets it */
    SpNumber number;
    unsigned channel_count; /* 1, 2 or 4 */
    SpvDim dimension;
    bool is_arrayed, is_multisampled;

    bool compares; /* a depth texture, or its sampler */
    bool is_nearest, clamps;
} SpBinding;

typedef struct {
    uint32_t size, vulkan_version;
    const char *vertex_text; /* HLSL that needs no buffer */
    uint32_t vertex_count;
    /* The pixel shader for each round. They differ in what undefined values are, and so do the
     * textures. */
    SpBuf modules[2];
    unsigned round_count;
    const char *entry;
    struct {
        uint32_t id;
        int32_t value;
    } constants[SP_MAX_AXES];
    uint32_t constant_count;
    const SpBinding *bindings;
    size_t binding_count;
    const SpFormat *formats[SP_MAX_SLOTS]; /* NULL: nothing is bound to the slot */
} SpDraw;

/* Tightly packed pixels. The stencil is 1 where a pixel was drawn. */
typedef struct {
    uint8_t *colours[SP_MAX_SLOTS], *stencil;
    float *depth;
} SpPixels;

/* All of it is in one block, which the child sends: this, and then the pixels unless it
 * failed. */
typedef struct {
    SpPixels rounds[2];
    char device[256], failure[4096];
} SpDrawn;

/* NULL after an error at the shader's place. The caller frees the result. */
SpDrawn *sp_draw(const SpDraw *draw, const SpShader *shader, const SpRenderOptions *options,
                 SpDiags *diags);
extern const SpOsTask sp_draw_task;

/* Makes each undefined value of the module the poison of that round: unset variables and outputs
 * too. Returns false if no such value can be read, so that one round tells all. */
bool sp_poison_module(SpModule *module, unsigned round);

#endif
