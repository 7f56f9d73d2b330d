/* What a shader takes over from the stages next to it: modes, qualifiers and the widths of inputs.
 */
#include "pipeline/partners.h"

typedef bool StageTest(const SpPipeline *pipeline, SpStage other, SpStage own);

static bool is_earlier(const SpPipeline *pipeline, SpStage other, SpStage own)
{
    (void)pipeline;
    return sp_stage_precedes(other, own);
}

static bool is_same_stage(const SpPipeline *pipeline, SpStage other, SpStage own)
{
    (void)pipeline;
    return other == own;
}

/* In a pipeline that the manifest lists, only the stage just before may. */
static bool may_feed(const SpPipeline *pipeline, SpStage other, SpStage own)
{
    for (SpStage between = 0; pipeline->name && between < SP_STAGE_COUNT; between++)
        if (sp_stage_precedes(other, between) && sp_stage_precedes(between, own) &&
            sp_count_stage(pipeline, between))
            return false;
    return sp_stage_precedes(other, own) && (other == SP_STAGE_HULL) == (own == SP_STAGE_DOMAIN);
}

/* The shaders of its pipelines whose stages pass the test against that one. */
static SpPartners list_partners(SpPlanner *planner, const SpShader *shader, StageTest *test,
                                SpStage stage)
{
    SpPartners found = {0};
    SpMap seen = {0};
    SP_EACH (pipeline, shader->pipelines) {
        for (size_t i = 0; i < (*pipeline)->shaders.count;) {
            SpStage other = (*pipeline)->shaders.items[i]->stage;
            size_t end = i + sp_count_stage(*pipeline, other);
            for (i = test(*pipeline, other, stage) ? i : end; i < end; i++)
                if (sp_map_add(&seen, sp_key((uintptr_t)(*pipeline)->shaders.items[i], 0)))
                    SP_PUSH(found, sp_partner_of(planner, (*pipeline)->shaders.items[i]));
        }
    }
    sp_map_free(&seen);
    return found;
}

static bool feeds(const SpSurvey *writer, const SpSurvey *reader)
{
    SP_EACH (read, reader->values) {
        bool is_written = read->is_output;
        SP_EACH (written, writer->values)
            is_written |= written->is_output &&
                          !strcmp(written->semantic.name, read->semantic.name) &&
                          read->semantic.index - written->semantic.index < written->size;
        if (!is_written)
            return false;
    }
    return true;
}

/* Of the hull shaders that fit, the last that the manifest lists before it, or else the first. */
static void plan_domain(SpPlanner *planner, SpPartner *entry)
{
    const SpSurvey *own = sp_survey_of(planner, entry), *hull = own;
    SpPartners hulls = list_partners(planner, entry->shader, is_same_stage, SP_STAGE_HULL);
    SP_EACH (other, hulls) {
        const SpSurvey *survey = sp_survey_of(planner, *other);
        if (survey->tessellation[0] == own->tessellation[0] && feeds(survey, own) &&
            (hull == own || (*other)->shader < entry->shader))
            hull = survey;
    }
    SP_VEC_FREE(hulls);
    for (size_t i = 1; i < SP_COUNT_OF(own->tessellation); i++)
        if (hull->tessellation[i])
            SP_PUSH(entry->plan, (SpPlanEntry){SP_PLAN_HULL_MODE, .number = hull->tessellation[i]});
}

/* One that can be drawn as it is stays so, unless every pipeline that names it tessellates. */
static void plan_vertex(SpPlanner *planner, SpPartner *entry)
{
    SpPartners hulls = list_partners(planner, entry->shader, is_same_stage, SP_STAGE_HULL);
    bool always_tessellates = true, feeds_one = false;
    SP_EACH (pipeline, entry->shader->pipelines)
        always_tessellates &= (*pipeline)->name && sp_count_stage(*pipeline, SP_STAGE_HULL);
    SP_EACH (hull, hulls)
        feeds_one |= feeds(sp_survey_of(planner, entry), sp_survey_of(planner, *hull));
    if (always_tessellates || (feeds_one && !sp_survey_of(planner, entry)->writes_position))
        SP_PUSH(entry->plan, (SpPlanEntry){.topic = SP_PLAN_FEEDS_HULL});
    SP_VEC_FREE(hulls);
}

static bool is_same_semantic(const SpSurveyedValue *a, const SpSurveyedValue *b)
{
    return a->is_patch_constant == b->is_patch_constant && a->semantic.index == b->semantic.index &&
           !strcmp(a->semantic.name, b->semantic.name);
}

/* Direct3D heeds only the pixel shader's qualifiers. Before 4.30, GLSL wants all stages to agree.
 */
static void plan_interpolation(SpPartner *entry, const SpSurvey *reader)
{
    SP_EACH (value, reader->values)
        for (uint32_t i = 0; i < value->size && i < SP_PINNED_LOCATIONS; i++)
            SP_PUSH(entry->plan,
                    (SpPlanEntry){SP_PLAN_INTERPOLATION, value->interpolation,
                                  .key = sp_plan_location_key(value->semantic.name,
                                                              value->semantic.index + i, false)});
}

/* Whether some pixel shader reads it, and none agrees with it on `sample`. */
static bool differs_in_sampling(const SpSurveyedValue *own, const SpPartners *readers)
{
    bool differs = false;
    SP_EACH (reader, *readers) {
        SP_EACH (read, (*reader)->survey->values) {
            if (is_same_semantic(own, read) && !((own->manner ^ read->manner) & QUALIFIER_SAMPLE))
                return false;
            differs |= is_same_semantic(own, read);
        }
    }
    return differs;
}

/* Mesa wants the stages to agree on `sample` in every version. */
static void plan_qualifiers(SpPlanner *planner, SpPartner *entry)
{
    uint32_t version = entry->shader->options.glsl_version;
    if (!sp_stage_precedes(entry->shader->stage, SP_STAGE_PIXEL))
        return;
    SpPartners readers = list_partners(planner, entry->shader, is_same_stage, SP_STAGE_PIXEL);
    SP_EACH (reader, readers) {
        const SpSurvey *survey = sp_survey_of(planner, *reader);
        if (version < 430 || version > SP_GLSL_ES)
            plan_interpolation(entry, survey);
    }
    for (size_t at = 0; readers.count && at < sp_survey_of(planner, entry)->values.count; at++) {
        const SpSurveyedValue *own = &entry->survey->values.items[at];
        uint32_t count = differs_in_sampling(own, &readers) ? own->size : 0;
        for (uint32_t i = 0; i < count && i < SP_PINNED_LOCATIONS; i++)
            SP_PUSH(entry->plan,
                    (SpPlanEntry){SP_PLAN_SAMPLE, !(own->manner & QUALIFIER_SAMPLE),
                                  .key = sp_plan_location_key(own->semantic.name,
                                                              own->semantic.index + i, false)});
    }
    SP_VEC_FREE(readers);
}

/* 0 unless all that write the value give it one width. */
static uint32_t find_written_width(const SpPartners *writers, const SpSurveyedValue *read)
{
    uint32_t widths = 0;
    SP_EACH (writer, *writers)
        SP_EACH (written, (*writer)->survey->values)
            if (written->is_output && is_same_semantic(written, read))
                widths |= 1U << written->width;
    return __builtin_popcount(widths) == 1 ? (uint32_t)__builtin_ctz(widths) : 0;
}

/* Direct3D lets a stage read fewer components than it is given, and the other APIs do not. */
static void plan_widths(SpPlanner *planner, SpPartner *entry)
{
    const SpShader *shader = entry->shader;
    SpPartners earlier = {0}, fitting = {0};
    if (shader->vertex)
        SP_PUSH(earlier, sp_partner_of(planner, shader->vertex));
    else
        earlier = list_partners(planner, shader, may_feed, shader->stage);
    SP_EACH (other, earlier)
        if (feeds(sp_survey_of(planner, *other), sp_survey_of(planner, entry)))
            SP_PUSH(fitting, *other);
    for (size_t i = 0; earlier.count && i < entry->survey->values.count; i++) {
        const SpSurveyedValue *read = &entry->survey->values.items[i];
        uint32_t width = read->is_output || !read->width
                             ? 0
                             : find_written_width(fitting.count ? &fitting : &earlier, read);
        if (width > read->width)
            SP_PUSH(entry->plan, (SpPlanEntry){SP_PLAN_INPUT_WIDTH, width,
                                               .key = sp_plan_location_key(
                                                   read->semantic.name, read->semantic.index,
                                                   read->is_patch_constant)});
    }
    SP_VEC_FREE(earlier);
    SP_VEC_FREE(fitting);
}

SpPartners sp_list_earlier(SpPlanner *planner, const SpShader *shader)
{
    return list_partners(planner, shader, is_earlier, shader->stage);
}

void sp_plan_for_partners(SpPlanner *planner, SpPartner *entry)
{
    plan_qualifiers(planner, entry);
    plan_widths(planner, entry);
    if (entry->shader->stage == SP_STAGE_HULL || entry->shader->stage == SP_STAGE_DOMAIN)
        SP_PUSH(entry->plan, (SpPlanEntry){SP_PLAN_PATCH_SIZE,
                                           .number = sp_survey_of(planner, entry)->patch_size});
    if (entry->shader->stage == SP_STAGE_DOMAIN)
        plan_domain(planner, entry);
    if (entry->shader->stage == SP_STAGE_VERTEX)
        plan_vertex(planner, entry);
}
