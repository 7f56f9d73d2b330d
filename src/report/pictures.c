/* A few permutations of each pixel shader, drawn. What goes wrong here is a note in the page. */
#include "base/text.h"
#include "render/render.h"
#include "report/state.h"

#include <string.h>

enum { SIDE = 111, MAX_DRAWINGS = 32, MAX_CANDIDATES = 256 };

typedef struct {
    SpReportedShader *shader;
    bool *is_shown; /* for each content that check listed */
    SpSpace *space; /* of the check's sets, if there are any; these two are in it */
    SpSet built, drawn;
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
static bool choose_newest(const Sitter *sitter, SpChoice *best)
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

static bool choose_failing(const Sitter *sitter, SpChoice *point)
{
    const SpShaderCheck *checked = sitter->shader->checked;
    for (size_t i = 0; checked && i < checked->results.count; i++) {
        SpSet failing = sp_and(sitter->space, checked->results.items[i].failing, sitter->built);
        if (failing && !sp_set_meets(sitter->space, failing, sitter->drawn))
            return sp_set_first(sitter->space, failing, point);
    }
    return false;
}

static bool choose_first(const Sitter *sitter, SpChoice *point)
{
    return sp_set_first(sitter->space, sitter->built, point) &&
           !sp_set_contains(sitter->space, sitter->drawn, point);
}

/* Contracts say which permutations matter to their author. This one meets the first that no
 * picture does, and as many of the later ones as it can. */
static bool choose_contracted(const Sitter *sitter, SpChoice *point)
{
    const SpShaderCheck *checked = sitter->shader->checked;
    SpSet chosen = SP_NONE;
    for (size_t i = 0; checked && i < checked->results.count; i++) {
        SpSet wanted = checked->results.items[i].checked;
        SpSet both = sp_and(sitter->space, wanted, chosen ? chosen : sitter->built);
        if (both && !sp_set_meets(sitter->space, wanted, sitter->drawn))
            chosen = both;
    }
    return sp_set_first(sitter->space, chosen, point);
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
    cJSON *broken = sp_report_array(picture, "breaks");
    for (size_t i = 0; shader->checked && i < shader->checked->results.count; i++) {
        const SpCheckResult *result = &shader->checked->results.items[i];
        if (sp_set_contains(shader->checked->slice->family->space, result->failing,
                            rendering->point))
            sp_json_add_count(broken, NULL, i);
    }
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
static bool draw_next(SpReport *report, Sitter *sitter, cJSON *pictures, cJSON *failures)
{
    const SpReportedShader *shader = sitter->shader;
    SpChoice point[SP_MAX_AXES];
    if (!choose_failing(sitter, point) && !choose_first(sitter, point) &&
        !choose_contracted(sitter, point) && !choose_newest(sitter, point))
        return false;
    sitter->drawn = sp_or(sitter->space, sitter->drawn, sp_set_point(sitter->space, point));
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

static Sitter seat(SpReport *report, SpReportedShader *shader)
{
    const SpShaderCheck *checked = shader->checked;
    SpSpace *own = shader->family->space, *space = checked ? checked->slice->family->space : own;
    return (Sitter){.shader = shader,
                    .is_shown = SP_NEW(report->arena, bool, checked ? checked->contents.count : 0),
                    .space = space,
                    .built = checked ? sp_set_transfer(own, shader->built, space) : shader->built};
}

/* So that the limit on drawings does not cut off a failure. */
static int failing_first(const void *first, const void *second)
{
    const Sitter *a = first, *b = second;
    SpChoice point[SP_MAX_AXES];
    int order = choose_failing(b, point) - choose_failing(a, point);
    return order ? order
                 : (a->shader->index > b->shader->index) - (a->shader->index < b->shader->index);
}

void sp_report_pictures(SpReport *report)
{
    size_t rounds = report->options->pictures_per_shader;
    if (!rounds)
        return;
    cJSON *pictures = sp_report_array(report->model, "pictures");
    cJSON *failures = sp_report_array(report->model, "pictureFailures");
    SP_VEC(Sitter) sitters = {0};
    SP_EACH (shader, report->shaders)
        if ((*shader)->family->shader->stage == SP_STAGE_PIXEL)
            SP_PUSH(sitters, seat(report, *shader));
    SP_SORT(sitters, failing_first);
    const SpReportSummary *summary = report->summary;
    bool is_cut = false;
    for (size_t round = 0; round < rounds && round < MAX_DRAWINGS; round++) {
        SP_EACH (sitter, sitters) {
            if (sitter->has_ended)
                continue;
            if (summary->pictures + summary->picture_failures == MAX_DRAWINGS)
                is_cut = true;
            else
                sitter->has_ended = !draw_next(report, sitter, pictures, failures);
        }
    }
    cJSON_AddBoolToObject(report->model, "picturesAreCut", is_cut);
    SP_VEC_FREE(sitters);
}
