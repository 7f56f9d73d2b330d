#include "pipeline/planner.h"

#include "pipeline/opengl.h"
#include "pipeline/seats.h"

typedef enum { BINDINGS, LOCATIONS } Topic;

typedef struct {
    const SpShader *shader; /* as the manifest has it */
    const SpSurvey *survey;
    SpPlan plan;
    bool is_in_circle[LOCATIONS + 1], is_planned;
} Entry;

struct SpPlanner {
    SpArena *arena;
    SpMap by_name; /* by its address, and whether it is for Direct3D */
    SP_VEC(Entry *) entries;
    SpFamily *family; /* that is asking */
};

typedef SP_VEC(Entry *) Entries;

SpPlanner *sp_planner_new(void)
{
    SpPlanner *planner = sp_calloc(1, sizeof *planner);
    planner->arena = sp_arena_new();
    return planner;
}

void sp_planner_free(SpPlanner *planner)
{
    SP_EACH (entry, planner->entries)
        SP_VEC_FREE((*entry)->plan);
    SP_VEC_FREE(planner->entries);
    sp_map_free(&planner->by_name);
    sp_arena_free(planner->arena);
    free(planner);
}

static Entry *entry_of(SpPlanner *planner, const SpShader *shader)
{
    SpHash key = sp_key((uintptr_t)shader->name, planner->family->shader->is_for_direct3d);
    Entry *entry = sp_map_pointer(&planner->by_name, key);
    if (!entry) {
        entry = SP_NEW(planner->arena, Entry, 1);
        entry->shader = shader;
        sp_map_put(&planner->by_name, key, (uintptr_t)entry);
        SP_PUSH(planner->entries, entry);
    }
    return entry;
}

static const SpSurvey *survey_of(SpPlanner *planner, Entry *entry)
{
    SpFamily *asking = planner->family;
    if (entry->survey)
        return entry->survey;
    const SpShader *shader = asking->shader->is_for_direct3d
                                 ? sp_direct3d_twin(entry->shader, planner->arena)
                                 : entry->shader;
    bool is_open = asking->shader->name == shader->name && sp_family_is_whole(asking);
    SpDiags ignored = {0};
    SpFamily *family =
        is_open ? asking : sp_family_open(sp_family_sources(asking), shader, NULL, &ignored);
    entry->survey = sp_survey_family(shader, family, planner->arena);
    sp_family_free(is_open ? NULL : family);
    sp_diags_free(&ignored);
    return entry->survey;
}

static bool takes_part(const SpShader *shader, Topic topic)
{
    return topic == BINDINGS ? shader->has_stable_bindings
                             : shader->has_dense_locations && sp_stage_has_varyings(shader->stage);
}

static void admit(SpPlanner *planner, const SpShader *shader, Topic topic, Entries *found)
{
    Entry *entry = entry_of(planner, shader);
    if (takes_part(shader, topic) && !entry->is_in_circle[topic]) {
        entry->is_in_circle[topic] = true;
        SP_PUSH(*found, entry);
    }
}

static bool has_stage(const SpPipeline *pipeline, SpStage stage)
{
    SP_EACH (shader, pipeline->shaders)
        if ((*shader)->stage == stage)
            return true;
    return false;
}

/* A stage whose partner is not known may be used with any other. */
static bool has_loose_stage(const SpManifest *manifest)
{
    SP_EACH (item, manifest->pipelines) {
        const SpPipeline *pipeline = *item;
        bool starts = has_stage(pipeline, SP_STAGE_VERTEX) || has_stage(pipeline, SP_STAGE_MESH);
        if (!pipeline->name && takes_part(SP_LAST(pipeline->shaders), LOCATIONS) &&
            !(starts && has_stage(pipeline, SP_STAGE_PIXEL)))
            return true;
    }
    return false;
}

static Entries gather(SpPlanner *planner, const SpShader *start, Topic topic)
{
    const SpManifest *manifest = planner->family->manifest;
    Entries found = {0};
    SpMap groups = {0};
    admit(planner, start, topic, &found);
    for (size_t i = 0;
         i < manifest->shader_count && topic == LOCATIONS && (i || has_loose_stage(manifest)); i++)
        admit(planner, &manifest->shaders[i], topic, &found);
    for (size_t next = 0; next < found.count; next++) {
        const SpShader *shader = found.items[next]->shader;
        for (size_t i = 0; i <= shader->pipelines.count; i++) {
            const SpPipeline *group = i ? shader->pipelines.items[i - 1] : shader->siblings;
            if (!sp_map_add(&groups, sp_key((uintptr_t)group, 0)))
                continue;
            SP_EACH (other, group->shaders)
                admit(planner, *other, topic, &found);
        }
    }
    sp_map_free(&groups);
    return found;
}

static int compare_by_stage(const void *left, const void *right)
{
    const SpShader *a = (*(Entry *const *)left)->shader, *b = (*(Entry *const *)right)->shader;
    return sp_stage_rank(a->stage) - sp_stage_rank(b->stage) ?: (a > b) - (a < b);
}

static void plan_circle(SpPlanner *planner, Entry *start, Topic topic)
{
    if (!takes_part(start->shader, topic) || start->is_in_circle[topic])
        return;
    Entries entries = gather(planner, start->shader, topic);
    SpCircle circle = {.arena = sp_arena_new()};
    SP_SORT(entries, compare_by_stage);
    SP_EACH (entry, entries) {
        SpMember *member = SP_NEW(circle.arena, SpMember, 1);
        *member = (SpMember){survey_of(planner, *entry), .plan = &(*entry)->plan};
        SP_ARENA_PUSH(circle.arena, circle.members, member);
        sp_map_put(&circle.member_by_shader, sp_key((uintptr_t)(*entry)->shader->name, 0),
                   (uintptr_t)member);
    }
    (topic == BINDINGS ? sp_plan_bindings : sp_plan_locations)(&circle);
    sp_map_free(&circle.member_by_shader);
    sp_arena_free(circle.arena);
    SP_VEC_FREE(entries);
}

/* The shaders of its pipelines that come before it, or with `stage` those of that stage. */
static Entries list_partners(SpPlanner *planner, const SpShader *shader, SpStage stage)
{
    Entries found = {0};
    SpMap seen = {0};
    SP_EACH (pipeline, shader->pipelines) {
        SP_EACH (other, (*pipeline)->shaders) {
            SpHash key = sp_key((uintptr_t)*other, 0);
            if (sp_map_get(&seen, key) ||
                !(stage == SP_STAGE_COUNT ? sp_stage_precedes((*other)->stage, shader->stage)
                                          : (*other)->stage == stage))
                continue;
            sp_map_put(&seen, key, 1);
            SP_PUSH(found, entry_of(planner, *other));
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
static void plan_domain(SpPlanner *planner, Entry *entry)
{
    const SpSurvey *own = survey_of(planner, entry), *hull = own;
    Entries hulls = list_partners(planner, entry->shader, SP_STAGE_HULL);
    SP_EACH (other, hulls) {
        const SpSurvey *survey = survey_of(planner, *other);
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
static void plan_vertex(SpPlanner *planner, Entry *entry)
{
    Entries hulls = list_partners(planner, entry->shader, SP_STAGE_HULL);
    bool always_tessellates = true, feeds_one = false;
    SP_EACH (pipeline, entry->shader->pipelines)
        always_tessellates &= (*pipeline)->name && has_stage(*pipeline, SP_STAGE_HULL);
    SP_EACH (hull, hulls)
        feeds_one |= feeds(survey_of(planner, entry), survey_of(planner, *hull));
    if (always_tessellates || (feeds_one && !survey_of(planner, entry)->writes_position))
        SP_PUSH(entry->plan, (SpPlanEntry){.topic = SP_PLAN_FEEDS_HULL});
    SP_VEC_FREE(hulls);
}

static bool is_same_semantic(const SpSurveyedValue *a, const SpSurveyedValue *b)
{
    return a->is_patch_constant == b->is_patch_constant && a->semantic.index == b->semantic.index &&
           !strcmp(a->semantic.name, b->semantic.name);
}

static bool differs_in_sampling(const SpSurvey *survey, const SpSurveyedValue *read)
{
    SP_EACH (own, survey->values)
        if (is_same_semantic(own, read) && (own->manner ^ read->manner) & QUALIFIER_SAMPLE)
            return true;
    return false;
}

/* Direct3D heeds only the pixel shader's qualifiers. Before 4.30, GLSL wants all stages to agree,
 * and Mesa always does for `sample`. */
static void plan_interpolation(SpPlanner *planner, Entry *entry)
{
    uint32_t version = entry->shader->options.glsl_version;
    if (!sp_stage_precedes(entry->shader->stage, SP_STAGE_PIXEL))
        return;
    Entries readers = list_partners(planner, entry->shader, SP_STAGE_PIXEL);
    SP_EACH (reader, readers) {
        const SpSurvey *survey = survey_of(planner, *reader);
        SP_EACH (value, survey->values) {
            for (uint32_t i = 0; i < value->size && i < SP_PINNED_LOCATIONS; i++) {
                uint64_t key =
                    sp_plan_location_key(value->semantic.name, value->semantic.index + i, false);
                if (version < 430 || version > SP_GLSL_ES)
                    SP_PUSH(entry->plan,
                            (SpPlanEntry){SP_PLAN_INTERPOLATION, value->interpolation, .key = key});
                if (differs_in_sampling(survey_of(planner, entry), value))
                    SP_PUSH(entry->plan,
                            (SpPlanEntry){SP_PLAN_SAMPLE, !!(value->manner & QUALIFIER_SAMPLE),
                                          .key = key});
            }
        }
    }
    SP_VEC_FREE(readers);
}

/* In a pipeline that the manifest lists, only the stage just before. */
static bool may_feed(const SpShader *writer, const SpShader *reader)
{
    if (reader->vertex || (writer->stage == SP_STAGE_HULL) != (reader->stage == SP_STAGE_DOMAIN))
        return writer == reader->vertex;
    SP_EACH (pipeline, reader->pipelines) {
        bool is_member = false, is_hidden = false;
        SP_EACH (other, (*pipeline)->shaders) {
            is_member |= *other == writer;
            is_hidden |= sp_stage_precedes(writer->stage, (*other)->stage) &&
                         sp_stage_precedes((*other)->stage, reader->stage);
        }
        if (is_member && !(is_hidden && (*pipeline)->name))
            return true;
    }
    return false;
}

/* 0 unless all that write the value give it one width. */
static uint32_t find_written_width(const Entries *writers, const SpSurveyedValue *read)
{
    uint32_t widths = 0;
    SP_EACH (writer, *writers)
        SP_EACH (written, (*writer)->survey->values)
            if (written->is_output && is_same_semantic(written, read))
                widths |= 1U << written->width;
    return __builtin_popcount(widths) == 1 ? (uint32_t)__builtin_ctz(widths) : 0;
}

/* Direct3D lets a stage read fewer components than it is given, and the other APIs do not. */
static void plan_widths(SpPlanner *planner, Entry *entry)
{
    Entries earlier = list_partners(planner, entry->shader, SP_STAGE_COUNT), fitting = {0};
    size_t kept = 0;
    SP_EACH (other, earlier) {
        if (!may_feed((*other)->shader, entry->shader))
            continue;
        earlier.items[kept++] = *other;
        if (feeds(survey_of(planner, *other), survey_of(planner, entry)))
            SP_PUSH(fitting, *other);
    }
    earlier.count = kept;
    for (size_t i = 0; kept && i < entry->survey->values.count; i++) {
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

static void plan_shader(SpPlanner *planner, Entry *entry);

static void plan_linking(SpPlanner *planner, Entry *entry)
{
    Entries earlier = list_partners(planner, entry->shader, SP_STAGE_COUNT);
    SP_VEC(SpPlanned) feeders = {0};
    SP_EACH (other, earlier) {
        if ((*other)->shader->stage >= SP_FIRST_NATIVE_STAGE ||
            !survey_of(planner, *other)->slots.count)
            continue;
        plan_shader(planner, *other);
        SP_PUSH(feeders, (SpPlanned){(*other)->survey, &(*other)->plan});
    }
    SpPlan added = {0};
    if (feeders.count)
        sp_plan_opengl((SpPlanned){survey_of(planner, entry), &entry->plan}, feeders.items,
                       feeders.count, &added);
    SP_EACH (item, added)
        SP_PUSH(entry->plan, *item);
    SP_VEC_FREE(added);
    SP_VEC_FREE(feeders);
    SP_VEC_FREE(earlier);
}

static void plan_shader(SpPlanner *planner, Entry *entry)
{
    if (entry->is_planned)
        return;
    entry->is_planned = true;
    plan_circle(planner, entry, BINDINGS);
    if (!planner->family->shader->is_for_direct3d) {
        plan_circle(planner, entry, LOCATIONS);
        plan_interpolation(planner, entry);
        plan_widths(planner, entry);
        if (entry->shader->stage == SP_STAGE_HULL || entry->shader->stage == SP_STAGE_DOMAIN)
            SP_PUSH(entry->plan, (SpPlanEntry){SP_PLAN_PATCH_SIZE,
                                               .number = survey_of(planner, entry)->patch_size});
        if (entry->shader->stage == SP_STAGE_DOMAIN)
            plan_domain(planner, entry);
        if (entry->shader->stage == SP_STAGE_VERTEX)
            plan_vertex(planner, entry);
        sp_plan_sort(&entry->plan);
        plan_linking(planner, entry);
    }
    sp_plan_sort(&entry->plan);
}

const SpPlan *sp_planner_plan(SpPlanner *planner, SpFamily *family)
{
    static const SpPlan none;
    const SpShader *shader = family->shader->pipelines.count
                                 ? sp_manifest_find(family->manifest, family->shader->name)
                                 : NULL;
    if (!shader)
        return &none;
    planner->family = family;
    Entry *entry = entry_of(planner, shader);
    plan_shader(planner, entry);
    return &entry->plan;
}
