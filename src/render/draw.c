/* Drivers crash, hang and start threads, so they are loaded in a child that ends after one draw. */
#include "render/gpu.h"

#include <errno.h>
#include <string.h>

/* Each plane takes whole multiples of 16 bytes, so that all are aligned. */
static size_t count_plane_pixels(const SpDraw *draw)
{
    return ((size_t)draw->size * draw->size + 15) / 16 * 16;
}

static size_t measure_drawn(const SpDraw *draw)
{
    size_t pixel_size = sizeof(float) + sizeof(uint8_t); /* depth and stencil */
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        pixel_size += draw->formats[slot] ? sp_format_size(draw->formats[slot]) : 0;
    return sizeof(SpDrawn) + draw->round_count * count_plane_pixels(draw) * pixel_size;
}

static void point_at_planes(const SpDraw *draw, SpDrawn *drawn)
{
    size_t count = count_plane_pixels(draw);
    uint8_t *next = (uint8_t *)(drawn + 1);
    for (SpPixels *pixels = drawn->rounds; pixels < drawn->rounds + draw->round_count; pixels++) {
        pixels->depth = (float *)next;
        pixels->stencil = next + count * sizeof(float);
        next = pixels->stencil + count;
        for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++) {
            pixels->colours[slot] = draw->formats[slot] ? next : NULL;
            next += draw->formats[slot] ? count * sp_format_size(draw->formats[slot]) : 0;
        }
    }
}

static void draw_in_child(const void *input, size_t size, SpOsFile reply)
{
    (void)size;
    SpGpu gpu = {.reply = reply, .arena = sp_arena_new()};
    SpDrawRequest request = sp_draw_request_decode(input, gpu.arena);
    const SpDraw *draw = &request.draw;
    sp_os_limit_time(0, request.seconds);
    gpu.drawn = sp_calloc(1, measure_drawn(draw));
    point_at_planes(draw, gpu.drawn);
    sp_gpu_open(&gpu, &request);
    for (unsigned round = 0; round < draw->round_count; round++)
        sp_gpu_draw(&gpu, draw, round, &gpu.drawn->rounds[round]);
    sp_os_limit_time(0, 0);
    sp_os_exit(!sp_os_write(reply, gpu.drawn, measure_drawn(draw)));
}

const SpOsTask sp_draw_task = {.name = "draw", .run = draw_in_child};

static bool start_child(const SpDraw *draw, const SpRenderOptions *options, SpOsChild *child)
{
    SpBuf input = {0};
    sp_draw_request_encode(
        &(SpDrawRequest){*draw, options->device, options->validates, options->seconds}, &input);
    bool is_started = sp_os_child_start(
        &(SpOsChildOptions){&sp_draw_task, input.data, .input_size = input.size}, child);
    sp_buf_free(&input);
    return is_started;
}

static void report_failure(const SpDrawn *drawn, SpOsEnding ending, const SpShader *shader,
                           double seconds, SpDiags *diags)
{
    if (*drawn->failure)
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot draw '%s': %s", shader->name,
                drawn->failure);
    else if (ending.cause == SP_OS_OUT_OF_CLOCK_TIME)
        sp_diag(diags, SP_SHADER_ERROR, shader->place,
                "drawing '%s' took more than %g s; look for a loop that these values keep from "
                "ending, or raise --time-limit",
                shader->name, seconds);
    else
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE,
                "the Vulkan driver stopped while it drew '%s' (%s); --validate may say why",
                shader->name,
                ending.cause == SP_OS_EXITED ? "it exited" : sp_os_ending_text(ending));
}

SpDrawn *sp_draw(const SpDraw *draw, const SpShader *shader, const SpRenderOptions *options,
                 SpDiags *diags)
{
    SpOsChild child;
    if (!start_child(draw, options, &child)) {
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot start a process to draw in: %s",
                strerror(errno));
        return NULL;
    }
    size_t size = measure_drawn(draw);
    SpDrawn *drawn = sp_calloc(1, size);
    bool is_complete = sp_os_read(child.reply, drawn, size) == (int64_t)size;
    SpOsEnding ending = sp_os_child_wait(child, 0);
    if (is_complete) {
        point_at_planes(draw, drawn);
        return drawn;
    }
    report_failure(drawn, ending, shader, options->seconds, diags);
    free(drawn);
    return NULL;
}
