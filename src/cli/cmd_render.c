#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/document.h"
#include "cli/print.h"
#include "render/render.h"

#include <math.h>
#include <string.h>

static const char *const state_names[] = {[SP_CHANNEL_ABSENT] = "absent",
                                          [SP_CHANNEL_UNWRITTEN] = "unwritten",
                                          [SP_CHANNEL_PARTIAL] = "partial",
                                          [SP_CHANNEL_WRITTEN] = "written"};

/* Returns the path. */
static const char *save(SpCall *call, const char *name, const char *ending, const SpBuf *bytes)
{
    const char *path =
        sp_arena_printf(call->arena, "%s%s%s%s", sp_flag(call, "--output"),
                        sp_ends_with(sp_flag(call, "--output"), "/") ? "" : "/", name, ending);
    if (!sp_call_failed(call))
        sp_call_save(call, path, bytes);
    return path;
}

/* Nine digits give back every float. */
static void add_number(SpCall *call, cJSON *parent, const char *key, double value)
{
    const char *text =
        sp_arena_printf(call->arena, value == floor(value) ? "%.10g" : "%.9g", value);
    sp_json_add(parent, key, isfinite(value) ? cJSON_CreateRaw(text) : cJSON_CreateNull());
}

static void add_channels(SpCall *call, const SpRenderedTarget *target, cJSON *object)
{
    cJSON *centre = sp_json_add(object, "centre", cJSON_CreateArray());
    cJSON *channels = sp_json_add(object, "channels", cJSON_CreateArray());
    for (size_t i = 0; i < 4; i++) {
        const SpRenderedChannel *channel = &target->channels[i];
        add_number(call, centre, NULL, channel->has_centre ? channel->centre : NAN);
        cJSON *item = sp_json_add_object(channels, NULL);
        sp_json_add_string(item, "state", state_names[channel->state]);
        add_number(call, item, "least", channel->least);
        add_number(call, item, "most", channel->most);
        sp_json_add_count(item, "not_finite", channel->not_finite);
    }
}

static void add_line(const SpRenderedTarget *target, const char *path, int name_width, SpBuf *text)
{
    sp_buf_printf(text, "%-*s ", name_width, target->name);
    for (size_t i = 0; i < 4; i++) {
        const SpRenderedChannel *channel = &target->channels[i];
        if (channel->state == SP_CHANNEL_ABSENT)
            sp_buf_printf(text, " %10s", "-");
        else if (channel->has_centre)
            sp_buf_printf(text, channel->centre == floor(channel->centre) ? " %10.10g" : " %10.4g",
                          channel->centre);
        else
            sp_buf_printf(text, " %10s", "unwritten");
    }
    sp_buf_puts(text, "  ");
    sp_add_printable(text, path);
    for (size_t i = 0; i < 4; i++) {
        if (target->channels[i].state == SP_CHANNEL_PARTIAL)
            sp_buf_printf(text, "  (%c is partly unwritten)", "rgba"[i]);
        if (target->channels[i].not_finite)
            sp_buf_printf(text, "  (%c has NaN or infinity)", "rgba"[i]);
    }
    sp_buf_putc(text, '\n');
}

/* Writes the target's files, and describes it in both forms. */
static void deliver_target(SpCall *call, const SpRenderedTarget *target, cJSON *object,
                           int name_width, SpBuf *text)
{
    SpBuf bytes = {0};
    sp_target_png(target, &bytes);
    const char *path = save(call, target->name, ".png", &bytes);
    sp_json_add_string(object, "file", path);
    if (sp_flag(call, "--npy")) {
        sp_target_npy(target, &bytes);
        sp_json_add_string(object, "npy", save(call, target->name, ".npy", &bytes));
    }
    sp_buf_free(&bytes);
    sp_json_add(object, "written", cJSON_CreateBool(target->is_written));
    add_channels(call, target, object);
    add_line(target, path, name_width, text);
}

static void describe_pass(const SpRendering *rendering, cJSON *object, SpBuf *text)
{
    cJSON *writers = sp_json_add(object, "writers", cJSON_CreateArray());
    for (size_t i = 0; i < rendering->writer_count; i++)
        describe_pass(rendering->writers[i], sp_json_add_object(writers, NULL), text);
    sp_json_add_string(object, "shader", rendering->shader->name);
    sp_json_add(object, "defines",
                sp_document_defines(rendering->defines, rendering->define_count));
    sp_json_add_string(object, "mesh", sp_mesh_names[rendering->mesh]);
    sp_json_add_count(object, "drawn", rendering->drawn);
    sp_buf_puts(text, "drew ");
    sp_add_printable(text, rendering->shader->name);
    sp_buf_printf(text, " on the %s: ", sp_mesh_names[rendering->mesh]);
    sp_add_quantity(text, rendering->drawn, "pixel");
    sp_buf_puts(text, rendering->drawn ? "\n" : "; the shader discarded them all\n");
    cJSON *unset = sp_json_add(object, "unset", cJSON_CreateArray());
    for (size_t i = 0; i < rendering->unset_count; i++) {
        sp_json_add_string(unset, NULL, rendering->unset[i]);
        sp_buf_printf(text, "%s%s%s",
                      i ? ", " : "  not set, so 0 or the identity: ", rendering->unset[i],
                      i + 1 < rendering->unset_count ? "" : "\n");
    }
}

static void deliver(SpCall *call, const SpRendering *rendering)
{
    cJSON *json = call->wants_json ? call->json : cJSON_CreateObject();
    cJSON *targets = sp_json_add(json, "targets", cJSON_CreateArray());
    SpBuf text = {0}, sheet = {0};
    describe_pass(rendering, json, &text);
    int width = (int)strlen("at the centre");
    for (size_t i = 0; i < rendering->target_count; i++)
        if ((int)strlen(rendering->targets[i].name) > width)
            width = (int)strlen(rendering->targets[i].name);
    sp_buf_printf(&text, "%-*s  %10s %10s %10s %10s\n", width, "at the centre", "r", "g", "b", "a");
    for (size_t i = 0; i < rendering->target_count; i++) {
        const SpRenderedTarget *target = &rendering->targets[i];
        cJSON *object = sp_json_add_object(targets, NULL);
        sp_json_add_string(object, "name", target->name);
        sp_json_add_count(object, "slot", target->slot);
        sp_json_add_string(object, "format", target->format->name);
        deliver_target(call, target, object, width, &text);
    }
    if (rendering->shows_depth)
        deliver_target(call, &rendering->depth, sp_json_add_object(json, "depth"), width, &text);
    sp_contact_sheet_png(rendering, &sheet);
    const char *path = save(call, "contact-sheet", ".png", &sheet);
    sp_json_add_string(json, "contact_sheet", path);
    sp_json_add_string(json, "device", rendering->device);
    sp_json_add_count(json, "size", rendering->size);
    sp_buf_puts(&text, "every channel: ");
    sp_add_printable(&text, path);
    sp_buf_putc(&text, '\n');
    if (!call->wants_json) {
        cJSON_Delete(json);
        if (!sp_call_failed(call))
            sp_print(call, &text);
    }
    sp_buf_free(&text);
    sp_buf_free(&sheet);
}

/* Without --shader, the manifest's only pixel shader. */
static bool choose_shader(SpCall *call, const SpManifest *manifest, SpSelection *selection)
{
    const SpShader *example = NULL;
    size_t count = 0;
    for (size_t i = 0; i < manifest->shader_count; i++)
        if (manifest->shaders[i].stage == SP_STAGE_PIXEL && !count++)
            example = &manifest->shaders[i];
    if (!example) {
        sp_call_error(call, "the manifest has no pixel shader to draw");
    } else if (!selection->shader_count && count == 1) {
        selection->shaders = &example->name;
        selection->shader_count = 1;
    } else if (selection->shader_count != 1) {
        sp_call_error(call, "name one shader with --shader, such as '%s'", example->name);
    }
    return !sp_call_failed(call);
}

static SpRenderOptions read_options(SpCall *call)
{
    const char *mesh = sp_flag(call, "--mesh");
    SpRenderOptions options = {
        .size = (uint32_t)sp_flag_count(call, "--size", SP_RENDER_MAX_SIZE, 0),
        .mesh = mesh ? (SpMesh)sp_flag_choice(call, "--mesh", mesh, sp_mesh_names, SP_MESH_COUNT)
                     : SP_MESH_AUTO,
        .values_path = sp_flag(call, "--no-values") ? "" : sp_flag(call, "--values"),
        .writer_only = sp_flag(call, "--writer-only"),
        .device = sp_flag(call, "--device"),
        .validates = sp_flag(call, "--validate"),
        .slicing = sp_call_slice_options(call),
        .compiling = sp_call_compiler_options(call),
    };
    options.seconds = options.compiling.limits.seconds;
    options.compiling.on_progress = NULL;
    sp_flag_values(call, "--set", &options.settings);
    sp_flag_values(call, "--texture", &options.textures);
    return options;
}

static void render(SpCall *call, const SpManifest *manifest, const SpSelection *selection,
                   const SpRenderOptions *options)
{
    SpFamilies *families = sp_families_open(manifest, selection, &call->diags);
    if (!families)
        return;
    SpFamily *family = sp_families_next(families, &call->diags);
    if (family) {
        SpRendering *rendering =
            sp_render(sp_families_sources(families), family, options, &call->diags);
        if (rendering)
            deliver(call, rendering);
        sp_rendering_free(rendering);
        sp_family_free(family);
    }
    sp_families_free(families);
}

static void run(SpCall *call)
{
    call->hides_conditions = true;
    sp_flag_required(call, "--output", "-o DIR");
    SpSelection selection = sp_call_selection(call);
    SpRenderOptions options = read_options(call);
    const SpManifest *manifest = sp_call_manifest(call);
    if (manifest && sp_flag(call, "--writer"))
        options.writer = sp_manifest_shader(manifest, sp_flag(call, "--writer"), &call->diags);
    if (manifest && choose_shader(call, manifest, &selection))
        render(call, manifest, &selection, &options);
    if (call->wants_json && !sp_json_get(call->json, "targets"))
        sp_json_add(call->json, "targets", cJSON_CreateArray());
    SP_VEC_FREE(options.settings);
    SP_VEC_FREE(options.textures);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "DIR", .help = "write the pictures into DIR"},
    {"--set", .value = "NAME=VALUE", .repeats = true,
     .help = "set a uniform, an input or a sampler, as in Tint=1,0.5,0,1"},
    {"--texture", .value = "NAME=IMAGE", .repeats = true,
     .help = "bind a file, a colour, a built-in such as checker, or the writer's @Target"},
    {"--values", .value = "FILE",
     .help = "read values from FILE (default: NAME.values for NAME.json)"},
    {"--no-values", .help = "read no such file"},
    {"--mesh", .value = "sphere|quad",
     .help = "draw this (default: as the shader's inputs suggest)"},
    {"--size", .value = "N", .help = "draw N by N pixels (default: 255)"},
    {"--writer", .value = "SHADER", .help = "draw this first, for a pass that reads its targets"},
    {"--writer-only", .value = "CONDITION", .help = "pick the writer's permutation among these"},
    {"--npy", .help = "also write each target's exact values, in NumPy's format"},
    {"--device", .value = "NAME", .help = "draw on the device with this number, or part of a name"},
    {"--validate", .help = "turn on Vulkan's validation layer, and fail on its errors"},
    {0},
};

const SpCommand sp_command_render = {
    .name = "render",
    .summary = "draw one permutation, with a picture of each render target",
    .usage = "MANIFEST --shader NAME [-DNAME=VALUE]... -o DIR [FLAGS]",
    .description = "Draws a sphere or a full-screen quad with a pixel shader, through Vulkan, into "
                   "the formats of its layout. Writes a PNG for each target, and a contact sheet "
                   "with each channel apart. What the shader leaves undefined is hatched. A pass "
                   "that reads a G-buffer gets its writer's targets. It needs a Vulkan driver, but "
                   "no GPU and no display.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_picking_flags, sp_selection_flags, sp_compiling_flags, sp_json_flags},
    .examples =
        {{"See what one permutation writes", "shaders.json --shader BasePass -DFOG=1 -o seen"},
         {"Draw with your own values",
          "shaders.json --shader Water --set Tint=1,0.5,0,1 --texture Foam=foam.png -o seen"}},
    .run = run,
};
