/* Each struct goes as it is, followed by what its pointers lead to. In the child such a pointer
 * only tells whether something follows. */
#include "render/request.h"

#include <stdalign.h>
#include <string.h>

static size_t pad(size_t size)
{
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

static void put(SpBuf *out, const void *bytes, size_t size)
{
    if (!bytes)
        return;
    sp_buf_add(out, bytes, size);
    while (out->size != pad(out->size))
        sp_buf_putc(out, '\0');
}

static void *take(const char **at, bool is_present, size_t size)
{
    if (!is_present)
        return NULL;
    *at += pad(size);
    return (void *)(*at - pad(size));
}

static void put_text(SpBuf *out, const char *text)
{
    put(out, text, text ? strlen(text) + 1 : 0);
}

static const char *take_text(const char **at, bool is_present)
{
    return is_present ? take(at, true, strlen(*at) + 1) : NULL;
}

static void put_binding(SpBuf *out, const SpBinding *binding)
{
    put(out, binding, sizeof *binding);
    put_text(out, binding->name);
    put(out, binding->bytes, binding->size);
    const SpImage *image = binding->image;
    if (!image)
        return;
    size_t pixels = (size_t)image->width * image->height;
    put(out, image, sizeof *image);
    put(out, image->words, pixels * 4 * sizeof *image->words);
    put(out, image->marks, pixels);
}

static SpBinding take_binding(const char **at, SpArena *arena)
{
    SpBinding binding = *(const SpBinding *)take(at, true, sizeof binding);
    binding.name = take_text(at, binding.name);
    binding.bytes = take(at, binding.bytes, binding.size);
    if (!binding.image)
        return binding;
    SpImage *image = sp_arena_copy(arena, take(at, true, sizeof *image), sizeof *image);
    size_t pixels = (size_t)image->width * image->height;
    image->format = NULL; /* a texture is uploaded by its numbers */
    image->words = take(at, image->words, pixels * 4 * sizeof *image->words);
    image->marks = take(at, image->marks, pixels);
    binding.image = image;
    return binding;
}

void sp_draw_request_encode(const SpDrawRequest *request, SpBuf *out)
{
    const SpDraw *draw = &request->draw;
    put(out, request, sizeof *request);
    put_text(out, request->device);
    put_text(out, draw->vertex_text);
    put_text(out, draw->entry);
    for (unsigned round = 0; round < draw->round_count; round++)
        put(out, draw->modules[round].data, draw->modules[round].size);
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        if (draw->formats[slot])
            put_text(out, draw->formats[slot]->name);
    for (size_t i = 0; i < draw->binding_count; i++)
        put_binding(out, &draw->bindings[i]);
}

SpDrawRequest sp_draw_request_decode(const void *bytes, SpArena *arena)
{
    const char *at = bytes;
    SpDrawRequest request = *(const SpDrawRequest *)take(&at, true, sizeof request);
    SpDraw *draw = &request.draw;
    request.device = take_text(&at, request.device);
    draw->vertex_text = take_text(&at, draw->vertex_text);
    draw->entry = take_text(&at, draw->entry);
    for (SpBuf *module = draw->modules; module < draw->modules + draw->round_count; module++)
        module->data = take(&at, module->data, module->size);
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        if (draw->formats[slot])
            draw->formats[slot] = sp_format_named(take_text(&at, true));
    SpBinding *bindings = SP_NEW(arena, SpBinding, draw->binding_count);
    for (size_t i = 0; i < draw->binding_count; i++)
        bindings[i] = take_binding(&at, arena);
    draw->bindings = bindings;
    return request;
}
