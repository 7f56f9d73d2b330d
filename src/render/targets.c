/* The render targets: which there are, and what the draw left in them. */
#include "render/pass.h"

#include "check/slots.h"

#include <math.h>
#include <string.h>

typedef struct {
    unsigned channel_count; /* 0 if the shader declares nothing in the slot */
    SpNumber number;
} Output;

static Output find_output(const SpPass *pass, uint32_t slot)
{
    SP_EACH_JSON (output, pass->reflection, "outputs") {
        const cJSON *length = sp_first_item(output, "array");
        SpShape shape = sp_type_shape(sp_text_at(output, "type"));
        uint32_t first = sp_count_at(output, "location");
        if (sp_json_get(output, "location") && !sp_count_at(output, "index") && slot >= first &&
            slot - first < (length ? (uint32_t)length->valueint : 1))
            return (Output){shape.columns, shape.number};
    }
    return (Output){0};
}

static void add_target(SpPass *pass, const char *name, uint32_t slot, const SpFormat *format)
{
    SpRendering *rendering = pass->rendering;
    rendering->targets[rendering->target_count++] =
        (SpRenderedTarget){.name = name, .format = format, .slot = slot};
}

static bool add_layout_targets(SpPass *pass)
{
    SpFamily *family = pass->family;
    SpPlacements placements = {0};
    bool is_good = sp_place_targets(family, &placements, pass->renderer->diags);
    SP_EACH (placement, placements) {
        if (!is_good || !sp_set_meets(family->space, placement->when, family->selected))
            continue;
        is_good = placement->slot < SP_MAX_SLOTS;
        if (is_good)
            add_target(pass, placement->target->name, placement->slot, placement->format);
        else
            sp_diag(pass->renderer->diags, SP_SHADER_ERROR, placement->target->place,
                    "'%s' has no slot: this permutation has more than %d targets",
                    placement->target->name, SP_MAX_SLOTS);
    }
    SP_VEC_FREE(placements);
    return is_good;
}

bool sp_choose_targets(SpPass *pass, SpDraw *draw)
{
    static const char *const widest[] = {[SP_NUMBER_FLOAT] = "R32G32B32A32_SFLOAT",
                                         [SP_NUMBER_UINT] = "R32G32B32A32_UINT",
                                         [SP_NUMBER_SINT] = "R32G32B32A32_SINT"};
    static const char *const types[] = {
        [SP_NUMBER_FLOAT] = "float", [SP_NUMBER_UINT] = "uint", [SP_NUMBER_SINT] = "int"};
    const SpShader *shader = pass->family->shader;
    SpRenderer *renderer = pass->renderer;
    SpRendering *rendering = pass->rendering;
    if (!add_layout_targets(pass))
        return false;
    for (uint32_t slot = 0; slot < SP_MAX_SLOTS; slot++) {
        Output output = find_output(pass, slot);
        const SpRenderedTarget *target = &rendering->targets[slot];
        if (!output.channel_count)
            continue;
        if (!shader->layout) {
            draw->formats[slot] = sp_format_named(widest[output.number]);
            add_target(pass, sp_arena_printf(renderer->arena, "SV_Target%u", slot), slot,
                       draw->formats[slot]);
        } else if (slot >= rendering->target_count) {
            sp_diag(renderer->diags, SP_WARNING, shader->place,
                    "'%s' writes SV_Target%u, where its layout has no target", shader->name, slot);
        } else if (sp_format_number(target->format) != output.number) {
            sp_diag(renderer->diags, SP_WARNING, shader->place,
                    "'%s' writes %s to %s, which is %s and so gets garbage", shader->name,
                    types[output.number], target->name, target->format->name);
        } else {
            draw->formats[slot] = target->format;
        }
    }
    return true;
}

static void summarise(SpRenderedTarget *target, const SpImage *image)
{
    size_t centre = (size_t)(image->height / 2) * image->width + image->width / 2;
    for (unsigned index = 0; index < 4; index++) {
        SpRenderedChannel *channel = &target->channels[index];
        uint8_t mask = SP_PIXEL_DRAWN | 1 << index;
        bool has_values = false, has_garbage = false;
        channel->least = channel->most = NAN;
        for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++) {
            has_garbage |= (image->marks[pixel] & mask) == mask;
            if ((image->marks[pixel] & mask) != SP_PIXEL_DRAWN)
                continue;
            double value = sp_image_get(image, pixel, index);
            has_values = true;
            channel->not_finite += !isfinite(value);
            if (isfinite(value)) {
                channel->least = fmin(channel->least, value);
                channel->most = fmax(channel->most, value);
            }
        }
        channel->has_centre = (image->marks[centre] & mask) == SP_PIXEL_DRAWN;
        channel->centre = sp_image_get(image, centre, index);
        if (index >= target->format->channel_count)
            channel->state = SP_CHANNEL_ABSENT;
        else if (!has_values)
            channel->state = SP_CHANNEL_UNWRITTEN;
        else
            channel->state = has_garbage ? SP_CHANNEL_PARTIAL : SP_CHANNEL_WRITTEN;
        target->is_written |= channel->state >= SP_CHANNEL_PARTIAL;
    }
    for (unsigned index = 0; index < 4; index++)
        target->channels[index].has_centre &= target->is_written;
    target->image = image;
}

/* `rounds` holds the target's bytes of each round, if it was bound. Only the first `defined`
 * channels can have a value. */
static void collect(SpRenderedTarget *target, SpArena *arena, const SpDraw *draw,
                    const SpDrawn *drawn, const void *const *rounds, unsigned defined)
{
    SpArena *scratch = sp_arena_new();
    SpImage *images[2] = {0};
    for (unsigned round = 0; round == 0 || round < draw->round_count; round++) {
        images[round] = sp_image_new(round ? scratch : arena, draw->size, draw->size,
                                     sp_format_number(target->format));
        images[round]->format = target->format;
        if (rounds[round])
            sp_image_decode(images[round], rounds[round]);
    }
    SpImage *image = images[0], *other = images[1] ? images[1] : image;
    const uint8_t *first = drawn->rounds[0].stencil;
    const uint8_t *last = drawn->rounds[draw->round_count - 1].stencil;
    for (size_t pixel = 0; pixel < (size_t)draw->size * draw->size; pixel++) {
        if (!first[pixel] && !last[pixel])
            continue;
        image->marks[pixel] = SP_PIXEL_DRAWN;
        for (unsigned channel = 0; channel < target->format->channel_count; channel++) {
            size_t at = 4 * pixel + channel;
            if (channel >= defined || !first[pixel] || !last[pixel] ||
                image->words[at].natural != other->words[at].natural)
                image->marks[pixel] |= 1 << channel;
        }
    }
    sp_arena_free(scratch);
    summarise(target, image);
}

void sp_collect_targets(SpPass *pass, const SpDraw *draw, const SpDrawn *drawn)
{
    SpRendering *rendering = pass->rendering;
    SpArena *arena = pass->renderer->arena;
    const SpPixels *rounds = drawn->rounds;
    for (size_t i = 0; i < rendering->target_count; i++) {
        uint32_t slot = rendering->targets[i].slot;
        collect(&rendering->targets[i], arena, draw, drawn,
                (const void *[]){rounds[0].colours[slot], rounds[1].colours[slot]},
                draw->formats[slot] ? find_output(pass, slot).channel_count : 0);
    }
    rendering->depth =
        (SpRenderedTarget){.name = "SV_Depth", .format = sp_format_named("R32_SFLOAT")};
    collect(&rendering->depth, arena, draw, drawn,
            (const void *[]){rounds[0].depth, rounds[1].depth}, 1);
    rendering->shows_depth = !rendering->target_count;
    SP_EACH_JSON (output, pass->reflection, "outputs")
        rendering->shows_depth |= strcmp(sp_text_at(output, "semantic"), "SV_DEPTH0") == 0;
    for (size_t pixel = 0; pixel < (size_t)draw->size * draw->size; pixel++)
        rendering->drawn += rendering->depth.image->marks[pixel] != 0;
    rendering->device = sp_arena_strdup(arena, drawn->device);
}
