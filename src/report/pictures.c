/* A few permutations of each pixel shader, drawn. What goes wrong here is a note in the page. */
#include "base/text.h"
#include "render/render.h"
#include "report/state.h"

#include <string.h>

enum { SIDE = 111, MAX_DRAWINGS = 32, MAX_CANDIDATES = 256 };

typedef struct {
    SpReportedShader *shader;
    bool *is_shown; /* for each content that check listed */
    bool has_ended;
} Sitter;

static size_t count_news(const Sitter *sitter, const SpChoice *point, bool marks)
{
    const SpShaderCheck *checked = sitter->shader->checked;
    size_t news = 0;
    for (size_t i = 0; checked && i < checked->contents.count; i++) {
        const SpChannelContent *content = &checked->contents.items[i];
        if (sitter->is_shown[i] || content->kind != SP_HOLDS_VALUE ||
            !sp_set_contains(checked->slice->family->space, content->when, point))
            continue;
        news++;
        sitter->is_shown[i] = marks;
    }
    return news;
}

/* The permutation that puts the most values into channels where no picture has shown them yet. */
static bool choose_next(const Sitter *sitter, SpChoice *best)
{
    const SpReportedShader *shader = sitter->shader;
    const SpShaderCheck *checked = shader->checked;
    size_t most = 0, tried = 0;
    for (size_t i = 0; checked && i < checked->contents.count && tried < MAX_CANDIDATES; i++) {
        SpChoice point[SP_MAX_AXES];
        if (sitter->is_shown[i] ||
            !sp_set_first(checked->slice->family->space, checked->contents.items[i].when, point))
            continue;
        tried++;
        size_t news = count_news(sitter, point, false);
        if (news > most && sp_set_contains(shader->family->space, shader->built, point)) {
            most = news;
            memcpy(best, point, shader->family->shader->axis_count * sizeof *point);
        }
    }
    return most;
}

static void add_view(SpReport *report, const SpRenderedTarget *target, SpView view, cJSON *views)
{
    if (view != SP_VIEW_RGB && target->channels[view].state == SP_CHANNEL_ABSENT) {
        sp_json_add(views, NULL, cJSON_CreateNull());
        return;
    }
    SpBuf png = {0}, text = {0};
    sp_view_png(target, view, SIDE, &png);
    sp_report_add_base64(&text, png.data, png.size);
    sp_json_add_count(views, NULL, sp_pool_intern(&report->images, cJSON_CreateString(text.data)));
    sp_buf_free(&png);
    sp_buf_free(&text);
}

static void add_rendering(SpReport *report, const SpReportedShader *shader,
                          const SpRendering *rendering, cJSON *pictures)
{
    static const SpView order[] = {SP_VIEW_RGB, SP_VIEW_R, SP_VIEW_G, SP_VIEW_B, SP_VIEW_A};
    cJSON *picture = sp_json_add_object(pictures, NULL);
    sp_json_add_count(picture, "shader", shader->index);
    sp_report_add_point(picture, "point", rendering->shader, rendering->point);
    cJSON *targets = sp_report_array(picture, "targets");
    for (size_t i = 0; i < rendering->target_count + rendering->shows_depth; i++) {
        const SpRenderedTarget *target =
            i < rendering->target_count ? &rendering->targets[i] : &rendering->depth;
        cJSON *entry = sp_json_add_object(targets, NULL);
        sp_json_add_string(entry, "name", target->name);
        cJSON *views = sp_report_array(entry, "views");
        for (size_t j = 0; target->is_written && j < SP_COUNT_OF(order); j++)
            add_view(report, target, order[j], views);
    }
    report->summary->pictures++;
}

/* Without the shader's name, the page can give one reason for all of them. */
static void add_failure(SpReport *report, const SpReportedShader *shader, const SpDiags *found,
                        cJSON *failures)
{
    const char *lead =
        sp_arena_printf(report->arena, "cannot draw '%s': ", shader->family->shader->name);
    const char *reason = "";
    SP_EACH (diag, *found)
        if (!*reason && diag->severity != SP_WARNING)
            reason = diag->message + (sp_starts_with(diag->message, lead) ? strlen(lead) : 0);
    cJSON *failure = sp_json_add_object(failures, NULL);
    sp_json_add_count(failure, "shader", shader->index);
    sp_report_add_text(report->sources, failure, "reason", reason);
    report->summary->picture_failures++;
}

static SpRendering *draw(const SpReport *report, const SpReportedShader *shader,
                         const SpChoice *point, SpDiags *found)
{
    SpRenderOptions options = {.size = SIDE,
                               .seconds = report->options->compiling.limits.seconds,
                               .slicing = report->options->slicing,
                               .compiling = report->options->compiling};
    options.compiling.on_progress = NULL;
    SpFamily one = *shader->family;
    one.selected = sp_set_point(one.space, point);
    return sp_render(sp_families_sources(report->families), &one, &options, found);
}

/* False if the shader has nothing more to show. */
static bool draw_next(SpReport *report, const Sitter *sitter, size_t round, cJSON *pictures,
                      cJSON *failures)
{
    const SpReportedShader *shader = sitter->shader;
    SpChoice point[SP_MAX_AXES];
    if (!(round ? choose_next(sitter, point)
                : sp_set_first(shader->family->space, shader->built, point)))
        return false;
    count_news(sitter, point, true);
    SpDiags found = {0};
    SpRendering *rendering = draw(report, shader, point, &found);
    bool is_drawn = rendering;
    if (is_drawn)
        add_rendering(report, shader, rendering, pictures);
    else
        add_failure(report, shader, &found, failures);
    sp_rendering_free(rendering);
    sp_diags_free(&found);
    return is_drawn;
}

void sp_report_pictures(SpReport *report)
{
    size_t rounds = report->options->pictures_per_shader;
    if (!rounds)
        return;
    cJSON *pictures = sp_report_array(report->model, "pictures");
    cJSON *failures = sp_report_array(report->model, "pictureFailures");
    SP_VEC(Sitter) sitters = {0};
    SP_EACH (shader, report->shaders) {
        size_t contents = (*shader)->checked ? (*shader)->checked->contents.count : 0;
        if ((*shader)->family->shader->stage == SP_STAGE_PIXEL)
            SP_PUSH(sitters, (Sitter){*shader, SP_NEW(report->arena, bool, contents), false});
    }
    const SpReportSummary *summary = report->summary;
    bool is_cut = false;
    for (size_t round = 0; round < rounds && round < MAX_DRAWINGS; round++) {
        SP_EACH (sitter, sitters) {
            if (sitter->has_ended)
                continue;
            if (summary->pictures + summary->picture_failures == MAX_DRAWINGS)
                is_cut = true;
            else
                sitter->has_ended = !draw_next(report, sitter, round, pictures, failures);
        }
    }
    cJSON_AddBoolToObject(report->model, "picturesAreCut", is_cut);
    SP_VEC_FREE(sitters);
}
