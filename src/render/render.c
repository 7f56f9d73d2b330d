/* The steps of a pass, and the writers that are drawn before it. */
#include "render/pass.h"

#include "base/text.h"
#include "cond/point.h"
#include "driver/driver.h"

#include <string.h>

enum { DEFAULT_SECONDS = 60 };

static void keep_result(void *context, size_t class_index, const SpResult *result)
{
    (void)class_index;
    SpPass *pass = context;
    const SpBuf *binary = &result->artifacts[SP_ARTIFACT_SPIRV];
    sp_buf_add(&pass->binary, binary->data, binary->size);
    pass->module = sp_module_read(binary);
    pass->reflection = cJSON_Parse(sp_buf_text(&result->artifacts[SP_ARTIFACT_REFLECTION]));
}

static bool ask_for_module(void *context, SpBatch *batch)
{
    (void)context;
    batch->artifacts = 1U << SP_ARTIFACT_SPIRV | 1U << SP_ARTIFACT_REFLECTION;
    batch->on_result = keep_result;
    return true;
}

static bool compile(SpPass *pass)
{
    SpRenderer *renderer = pass->renderer;
    SpDriver *driver = sp_driver_new(&renderer->options.compiling, renderer->diags);
    SpDriverPlan plan = {renderer->options.slicing, ask_for_module, .context = pass};
    plan.slicing.specialises = true;
    SpSlice *slice = sp_driver_start(driver, pass->family, &plan, renderer->diags);
    sp_driver_wait(driver);
    sp_driver_free(driver);
    if (!slice)
        return false;
    pass->constant_ids = slice->constant_ids;
    sp_slice_free(slice);
    sp_family_report(pass->family, &pass->family->faults, renderer->diags);
    return pass->module && pass->reflection;
}

static void set_constants(const SpPass *pass, SpDraw *call)
{
    const SpShader *shader = pass->family->shader;
    for (size_t axis = 0; pass->constant_ids && axis < shader->axis_count; axis++) {
        if (pass->constant_ids[axis] == SP_NO_CONSTANT)
            continue;
        int32_t numbers[SP_MAX_AXIS_VALUES];
        sp_axis_numbers(&shader->axes[axis], numbers);
        call->constants[call->constant_count].id = pass->constant_ids[axis];
        call->constants[call->constant_count++].value = numbers[pass->rendering->point[axis]];
    }
}

static bool draw(SpPass *pass)
{
    SpRenderer *renderer = pass->renderer;
    const SpShader *shader = pass->family->shader;
    SpDraw call = {
        .size = renderer->options.size,
        .vulkan_version = shader->options.vulkan_version,
        .round_count = pass->reads_garbage ? 2 : 1,
        .entry = sp_text_at(sp_json_get(pass->reflection, "entry"), "spirv"),
        .bindings = pass->bindings.items,
        .binding_count = pass->bindings.count,
    };
    set_constants(pass, &call);
    if (!sp_feed_inputs(pass, &call) || !sp_choose_targets(pass, &call))
        return false;
    for (unsigned round = 0; round < call.round_count; round++) {
        SpModule *module = sp_module_read(&pass->binary);
        if (sp_poison_module(module, round))
            call.round_count = 2;
        sp_module_write(module, &call.modules[round]);
        sp_module_free(module);
    }
    SpDrawn *drawn = sp_draw(&call, shader, &renderer->options, renderer->diags);
    sp_buf_free(&call.modules[0]);
    sp_buf_free(&call.modules[1]);
    if (!drawn)
        return false;
    sp_collect_targets(pass, &call, drawn);
    free(drawn);
    return true;
}

static SpRendering *begin_rendering(SpRenderer *renderer, const SpShader *shader,
                                    const SpChoice *point)
{
    SpRendering *rendering = SP_NEW(renderer->arena, SpRendering, 1);
    SpDefine *defines = SP_NEW(renderer->arena, SpDefine, shader->axis_count);
    *rendering = (SpRendering){
        .shader = shader,
        .point = sp_arena_copy(renderer->arena, point, shader->axis_count * sizeof *point),
        .defines = defines,
        .define_count = sp_point_defines(shader->axes, shader->axis_count, point, defines),
        .size = renderer->options.size,
        .arena = renderer->arena,
    };
    return rendering;
}

/* The permutation is preprocessed again, so that the caller's family stays as it is. That is done
 * alone, unless it shares its module with others. */
static SpRendering *render_pass(SpRenderer *renderer, const SpPass *reader, const SpShader *shader,
                                const SpChoice *point)
{
    if (shader->stage != SP_STAGE_PIXEL) {
        sp_diag(renderer->diags, SP_SETUP_ERROR, shader->place,
                "'%s' is a %s shader, and only a pixel shader can be drawn", shader->name,
                sp_stage_names[shader->stage]);
        return NULL;
    }
    SpPass pass = {.renderer = renderer, .reader = reader};
    SpRendering *rendering = pass.rendering = begin_rendering(renderer, shader, point);
    pass.family =
        sp_family_open(renderer->sources, shader,
                       &(SpFamilyOptions){.point = shader->lifts ? NULL : point}, renderer->diags);
    if (!pass.family)
        return NULL;
    pass.family->selected =
        sp_and(pass.family->space, pass.family->selected, sp_set_point(pass.family->space, point));
    bool is_drawn = compile(&pass) && sp_bind_resources(&pass) && draw(&pass);
    rendering->writer_count = pass.writers.count;
    rendering->writers = sp_arena_copy(renderer->arena, pass.writers.items,
                                       pass.writers.count * sizeof *pass.writers.items);
    rendering->unset_count = pass.unset.count;
    rendering->unset = sp_arena_copy(renderer->arena, pass.unset.items,
                                     pass.unset.count * sizeof *pass.unset.items);
    sp_family_free(pass.family);
    sp_buf_free(&pass.binary);
    sp_module_free(pass.module);
    cJSON_Delete(pass.reflection);
    SP_VEC_FREE(pass.bindings);
    SP_VEC_FREE(pass.writers);
    SP_VEC_FREE(pass.unset);
    return is_drawn ? rendering : NULL;
}

const SpShader *sp_pass_main_writer(const SpPass *pass)
{
    const SpShader *shader = pass->family->shader;
    if (!pass->reader && pass->renderer->options.writer)
        return pass->renderer->options.writer;
    if (sp_pass_values(pass)->writer || !shader->read_count)
        return sp_pass_values(pass)->writer;
    return sp_manifest_shader(pass->family->manifest, shader->reads->writer, pass->renderer->diags);
}

/* The first of the writer's permutations that agrees with the reader's. */
static bool pair(const SpPass *pass, const SpShader *writer, SpChoice *point)
{
    SpRenderer *renderer = pass->renderer;
    const char *only =
        !pass->reader && writer == sp_pass_main_writer(pass) ? renderer->options.writer_only : NULL;
    SpFamily *family = sp_family_open(renderer->sources, writer, &(SpFamilyOptions){.only = only},
                                      renderer->diags);
    if (!family)
        return false;
    SpSet agreeing = sp_set_transfer(pass->family->space, pass->family->selected, family->space);
    bool exists =
        sp_set_first(family->space, sp_and(family->space, agreeing, family->selected), point);
    if (!exists)
        sp_diag(renderer->diags, SP_SHADER_ERROR, writer->place,
                "no valid permutation of '%s' agrees with this one of '%s'%s", writer->name,
                pass->family->shader->name, only ? " and meets --writer-only" : "");
    sp_family_free(family);
    return exists;
}

const SpRendering *sp_pass_draw_writer(SpPass *pass, const SpShader *writer)
{
    SP_EACH (drawn, pass->writers)
        if ((*drawn)->shader == writer)
            return *drawn;
    for (const SpPass *waiting = pass; waiting; waiting = waiting->reader) {
        if (waiting->family->shader != writer)
            continue;
        sp_diag(pass->renderer->diags, SP_SETUP_ERROR, writer->place,
                "'%s' would have to be drawn before itself; give '%s' a --texture in its place",
                writer->name, pass->family->shader->name);
        return NULL;
    }
    SpChoice *point = SP_NEW(pass->renderer->arena, SpChoice, writer->axis_count);
    const SpRendering *rendering =
        pair(pass, writer, point) ? render_pass(pass->renderer, pass, writer, point) : NULL;
    if (rendering)
        SP_PUSH(pass->writers, rendering);
    return rendering;
}

/* Whether each word of a name such as "Lights[2].Colour" stands somewhere in the sources. */
static bool is_mentioned(const SpAtoms *atoms, const char *name)
{
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, ".[]");
        if (strspn(name, "0123456789") < length &&
            !sp_map_get(&atoms->by_hash, sp_hash(name, length)))
            return false;
    }
    return true;
}

/* Reports a value that names something live, but not in a way that can be followed. */
static bool is_misdirected(SpRenderer *renderer, const SpValue *value)
{
    SP_EACH (name, renderer->names) {
        size_t length = strlen(*name);
        if (length > strlen(value->name) || strchr(value->name, '*') ||
            !strchr(".[", value->name[length]) ||
            !sp_value_names(&(SpValue){.name = *name},
                            sp_arena_copy(renderer->arena, value->name, length)))
            continue;
        if (value->name[length])
            sp_value_error(value, renderer->diags, "'%s' has no such member or element", *name);
        else
            sp_value_error(value, renderer->diags, "use %s for this",
                           value->is_texture ? "--set" : "--texture");
        return true;
    }
    return false;
}

/* A flag for what is dead in this permutation is harmless. One for what is nowhere is a typo. A
 * file serves many permutations, so only its typos are worth a word. */
static bool judge_unused(SpRenderer *renderer, const SpFamily *family, const SpValue *value)
{
    bool is_flag = !value->place.file;
    bool is_known = strchr(value->name, '*') || is_mentioned(family->atoms, value->name);
    if (!is_flag && (is_known || value->shader != family->shader))
        return true;
    if (is_flag && is_misdirected(renderer, value))
        return false;
    SpSuggestion suggestion = {.wanted = value->name};
    SP_EACH (name, renderer->names)
        sp_suggest(&suggestion, *name);
    sp_value_error(value, renderer->diags, "%s '%s' has no such %s%s",
                   is_known ? "this permutation of" : "the shader", family->shader->name,
                   value->is_texture ? "texture" : "uniform or input",
                   sp_suggestion_text(renderer->arena, &suggestion));
    if (is_flag && !is_known)
        return false;
    SP_LAST(*renderer->diags).severity = SP_WARNING;
    return true;
}

SpRendering *sp_render(SpSources *sources, const SpFamily *family, const SpRenderOptions *options,
                       SpDiags *diags)
{
    SpRenderer renderer = {
        .sources = sources, .options = *options, .arena = sp_arena_new(), .diags = diags};
    renderer.options.size = options->size ? options->size : SP_RENDER_DEFAULT_SIZE;
    renderer.options.seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS;
    SpChoice *point = SP_NEW(renderer.arena, SpChoice, family->shader->axis_count);
    SpRendering *rendering = NULL;
    if (!sp_set_first(family->space, family->selected, point))
        sp_diag(diags, SP_SHADER_ERROR, family->shader->place, "no such permutation of '%s'",
                family->shader->name);
    else if (sp_values_read(&renderer.values, family->manifest, options, renderer.arena, diags))
        rendering = render_pass(&renderer, NULL, family->shader, point);
    SP_EACH (value, renderer.values.list)
        if (rendering && !value->is_used && !judge_unused(&renderer, family, value))
            rendering = NULL;
    SP_VEC_FREE(renderer.values.list);
    SP_VEC_FREE(renderer.names);
    if (!rendering)
        sp_arena_free(renderer.arena);
    return rendering;
}

void sp_rendering_free(SpRendering *rendering)
{
    if (rendering)
        sp_arena_free(rendering->arena);
}
