/* Finds the content of each texture, sampler and buffer. */
#include "render/pass.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* An array of resources without a length gets this many. */
enum { OPEN_COUNT = 16 };

/* Makes a picture of one colour as large as the targets, so that any pixel's texel can be loaded.
 */
static const SpImage *spread(SpPass *pass, const SpImage *image)
{
    uint32_t size = pass->renderer->options.size;
    if (image->width > 1 || image->height > 1)
        return image;
    SpImage *large = sp_image_new(pass->renderer->arena, size, size, image->number);
    for (size_t i = 0; i < (size_t)4 * size * size; i++)
        large->words[i] = image->words[i % 4];
    return large;
}

static bool has_target(const SpShader *shader, const char *name, SpSuggestion *suggestion)
{
    for (size_t i = 0; shader->layout && i < shader->layout->target_count; i++) {
        if (strcmp(shader->layout->targets[i].name, name) == 0)
            return true;
        sp_suggest(suggestion, shader->layout->targets[i].name);
    }
    return false;
}

/* `value` is NULL for a `reads` entry, whose target is known to be in the layout. */
static const SpImage *take_target(SpPass *pass, const SpShader *shader, const char *name,
                                  const SpValue *value)
{
    SpRenderer *renderer = pass->renderer;
    const SpRendering *writer = sp_pass_draw_writer(pass, shader);
    if (!writer)
        return NULL;
    for (size_t i = 0; i < writer->target_count; i++)
        if (strcmp(writer->targets[i].name, name) == 0)
            return writer->targets[i].image;
    if (strcmp(name, "depth") == 0)
        return writer->depth.image;
    SpSuggestion suggestion = {.wanted = name};
    bool is_stencil = strcmp(name, "stencil") == 0;
    if (value && !is_stencil && !has_target(shader, name, &suggestion)) {
        sp_value_error(value, renderer->diags, "'%s' has no target '%s'%s", shader->name, name,
                       sp_suggestion_text(renderer->arena, &suggestion));
        return NULL;
    }
    /* The stencil, or a target that this permutation of the writer lacks. */
    SpImage *image = sp_image_new(renderer->arena, writer->size, writer->size, SP_NUMBER_UINT);
    uint8_t stencil = renderer->values.passes[shader - pass->family->manifest->shaders].stencil;
    for (size_t pixel = 0; pixel < (size_t)writer->size * writer->size; pixel++) {
        if (!is_stencil)
            image->marks[pixel] = 15;
        else if (writer->depth.image->marks[pixel] & SP_PIXEL_DRAWN)
            /* Vulkan reads it in r, and Direct3D in g. */
            image->words[4 * pixel].natural = image->words[4 * pixel + 1].natural = stencil;
    }
    return image;
}

static const SpImage *make_colour(SpPass *pass, const SpValue *value, const SpNumbers *numbers)
{
    if (numbers->count > 4) {
        sp_value_error(value, pass->renderer->diags, "a colour has at most 4 numbers, not %zu",
                       numbers->count);
        return NULL;
    }
    double rgba[4] = {0, 0, 0, 1};
    bool are_whole = true;
    for (size_t i = 0; i < 4; i++) {
        if (numbers->count == 1 || i < numbers->count)
            rgba[i] = numbers->items[i % numbers->count];
        are_whole &= rgba[i] == floor(rgba[i]) && rgba[i] >= INT32_MIN && rgba[i] <= UINT32_MAX;
    }
    return sp_image_of_colour(pass->renderer->arena, rgba, are_whole);
}

static const SpImage *load_file(SpPass *pass, const SpValue *value)
{
    SpArena *arena = pass->renderer->arena;
    bool is_srgb = sp_starts_with(value->text, "srgb:");
    const char *folder = value->place.file ? sp_path_folder(arena, value->place.file) : ".";
    const char *path = sp_path_join(arena, folder, value->text + (is_srgb ? strlen("srgb:") : 0));
    const char *reason;
    const SpImage *image = sp_image_load(arena, path, is_srgb, &reason);
    if (image)
        return image;
    SpSuggestion suggestion = {.wanted = value->text};
    for (const char *const *name = sp_built_in_images; *name; name++)
        sp_suggest(&suggestion, *name);
    sp_value_error(value, pass->renderer->diags, "cannot read '%s': %s%s", path, reason,
                   sp_suggestion_text(arena, &suggestion));
    return NULL;
}

static const SpImage *make_given_image(SpPass *pass, const SpValue *value)
{
    SpRenderer *renderer = pass->renderer;
    if (*value->text == '@') {
        const SpShader *writer = sp_pass_main_writer(pass);
        if (writer)
            return take_target(pass, writer, value->text + 1, value);
        sp_value_error(value, renderer->diags, "'%s' has no writer to take %s from; see --writer",
                       pass->family->shader->name, value->text);
        return NULL;
    }
    const SpImage *image = sp_image_built_in(renderer->arena, value->text);
    if (image)
        return image;
    SpNumbers numbers = {0};
    bool is_colour = !sp_parse_numbers(value->text, 0, renderer->arena, &numbers);
    image = is_colour ? make_colour(pass, value, &numbers) : load_file(pass, value);
    SP_VEC_FREE(numbers);
    return image;
}

/* The main writer stands in for any other that has its layout. */
static const SpImage *make_unnamed_image(SpPass *pass, const char *name)
{
    const SpShader *shader = pass->family->shader, *main_writer = sp_pass_main_writer(pass);
    const SpRead *chosen = NULL;
    for (size_t i = 0; i < shader->read_count; i++) {
        const SpRead *read = &shader->reads[i];
        if (sp_value_names(&(SpValue){.name = read->texture}, name) &&
            (!chosen || strcmp(read->writer, main_writer->name) == 0))
            chosen = read;
    }
    if (chosen) {
        const SpShader *writer =
            sp_manifest_shader(pass->family->manifest, chosen->writer, pass->renderer->diags);
        return take_target(pass, writer->layout == main_writer->layout ? main_writer : writer,
                           chosen->target->name, NULL);
    }
    bool holds_normals = strcasestr(name, "normal") || strcasestr(name, "bump");
    return sp_image_built_in(pass->renderer->arena, holds_normals ? "flat" : "white");
}

static bool refuse(SpPass *pass, const SpBinding *binding, const char *what)
{
    sp_diag(pass->renderer->diags, SP_SETUP_ERROR, pass->family->shader->place,
            "cannot draw '%s': '%s' is %s", pass->family->shader->name, binding->name, what);
    return false;
}

/* 0 for a format of other than 32 bits a channel. */
static unsigned count_channels(SpvImageFormat format)
{
    switch (format) {
    case SpvImageFormatR32f:
    case SpvImageFormatR32i:
    case SpvImageFormatR32ui:
        return 1;
    case SpvImageFormatRg32f:
    case SpvImageFormatRg32i:
    case SpvImageFormatRg32ui:
        return 2;
    case SpvImageFormatUnknown:
    case SpvImageFormatRgba32f:
    case SpvImageFormatRgba32i:
    case SpvImageFormatRgba32ui:
        return 4;
    default:
        return 0;
    }
}

static bool fill_texture(SpPass *pass, const SpInst *type, bool is_indexed, SpBinding *binding)
{
    const SpModule *module = pass->module;
    if (type->op == SpvOpTypeSampledImage)
        type = sp_definition(module, type->words[2]);
    const SpInst *scalar = sp_definition(module, type->words[2]);
    if (scalar->op == SpvOpTypeInt)
        binding->number = scalar->words[3] ? SP_NUMBER_SINT : SP_NUMBER_UINT;
    binding->dimension = type->words[3];
    binding->is_arrayed = type->words[5];
    binding->is_multisampled = type->words[6];
    binding->channel_count = binding->compares ? 1 : count_channels(type->words[8]);
    if (!binding->channel_count)
        return refuse(pass, binding, "declared with a format of other than 32 bits a channel");
    const SpValue *value = sp_pass_find_value(pass, true, binding->name, NULL);
    const SpImage *image =
        value ? make_given_image(pass, value) : make_unnamed_image(pass, binding->name);
    if (!image)
        return false;
    for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++)
        pass->reads_garbage |= image->marks[pixel] & 15;
    binding->image = is_indexed ? spread(pass, image) : image;
    return true;
}

static bool choose_filter(SpPass *pass, SpBinding *binding)
{
    /* A G-buffer's packed bits cannot be blended. */
    binding->is_nearest = binding->clamps = pass->writers.count;
    const SpValue *value = sp_pass_find_value(pass, false, binding->name, NULL);
    char *rest = value ? sp_arena_strdup(pass->renderer->arena, value->text) : NULL;
    for (const char *word; value && (word = strsep(&rest, ","));) {
        word += strspn(word, " ");
        if (strcmp(word, "nearest") == 0 || strcmp(word, "linear") == 0)
            binding->is_nearest = *word == 'n';
        else if (strcmp(word, "clamp") == 0 || strcmp(word, "repeat") == 0)
            binding->clamps = *word == 'c';
        else
            return sp_value_error(value, pass->renderer->diags,
                                  "a sampler takes nearest, linear, clamp or repeat, not '%s'",
                                  word);
    }
    return true;
}

static const cJSON *find_reflected(const SpPass *pass, const SpResource *resource)
{
    SP_EACH_JSON (item, pass->reflection, "resources") {
        const cJSON *place = sp_json_get(item, "spirv");
        if (sp_json_get(place, "set") ? sp_count_at(place, "set") == resource->set &&
                                            sp_count_at(place, "binding") == resource->binding
                                      : resource->set == SP_NO_SET)
            return item;
    }
    return NULL;
}

static bool bind(SpPass *pass, const SpResource *resource)
{
    const cJSON *reflected = find_reflected(pass, resource);
    SpBinding binding = {
        .name = sp_arena_strdup(pass->renderer->arena, sp_text_at(reflected, "name")),
        .kind = resource->kind,
        .set = resource->set,
        .binding = resource->binding,
        .count = resource->count ? resource->count : OPEN_COUNT,
        .compares = resource->is_compared,
    };
    if (resource->kind == SP_INPUT_ATTACHMENT)
        return refuse(pass, &binding, "a subpass input; pick a permutation that reads a texture");
    if (resource->kind == SP_ACCELERATION_STRUCTURE)
        return refuse(pass, &binding, "an acceleration structure");
    bool is_good = resource->kind == SP_SAMPLER;
    if (resource->type->op == SpvOpTypeStruct)
        is_good = sp_fill_buffer(pass, reflected, resource->id, &binding);
    else if (resource->kind != SP_SAMPLER)
        is_good = fill_texture(pass, resource->type,
                               resource->is_indexed || resource->class_ == SP_REGISTER_U, &binding);
    SP_PUSH(pass->bindings, binding);
    return is_good;
}

bool sp_bind_resources(SpPass *pass)
{
    SpResources resources = {0};
    sp_list_resources(pass->module, &resources);
    bool is_good = true;
    SP_EACH (resource, resources)
        is_good = is_good && bind(pass, resource);
    SP_EACH (binding, pass->bindings)
        if (binding->kind == SP_SAMPLER || binding->kind == SP_COMBINED_IMAGE_SAMPLER)
            is_good = is_good && choose_filter(pass, binding);
    SP_VEC_FREE(resources);
    return is_good;
}
