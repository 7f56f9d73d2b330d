#include "pipeline/planner.h"

#include "pipeline/opengl.h"
#include "pipeline/partners.h"
#include "pipeline/seats.h"

typedef enum { BINDINGS, LOCATIONS } Topic;

struct SpPlanner {
    SpArena *arena;
    SpMap by_name; /* by its address, and whether it is for Direct3D */
    SpPartners entries;
    SpFamily *family; /* that is asking */
};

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

SpPartner *sp_partner_of(SpPlanner *planner, const SpShader *shader)
{
    SpHash key = sp_key((uintptr_t)shader->name, planner->family->shader->is_for_direct3d);
    SpPartner *entry = sp_map_pointer(&planner->by_name, key);
    if (!entry) {
        entry = SP_NEW(planner->arena, SpPartner, 1);
        entry->shader = shader;
        sp_map_put(&planner->by_name, key, (uintptr_t)entry);
        SP_PUSH(planner->entries, entry);
    }
    return entry;
}

const SpSurvey *sp_survey_of(SpPlanner *planner, SpPartner *entry)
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

static void admit(SpPlanner *planner, const SpShader *shader, Topic topic, SpPartners *found)
{
    SpPartner *entry = sp_partner_of(planner, shader);
    if (takes_part(shader, topic) && !entry->is_in_circle[topic]) {
        entry->is_in_circle[topic] = true;
        SP_PUSH(*found, entry);
    }
}

/* A stage whose partner is not known may be used with any other. */
static bool has_loose_stage(const SpManifest *manifest)
{
    SP_EACH (item, manifest->pipelines) {
        const SpPipeline *pipeline = *item;
        bool starts =
            sp_count_stage(pipeline, SP_STAGE_VERTEX) || sp_count_stage(pipeline, SP_STAGE_MESH);
        if (!pipeline->name && takes_part(SP_LAST(pipeline->shaders), LOCATIONS) &&
            !(starts && sp_count_stage(pipeline, SP_STAGE_PIXEL)))
            return true;
    }
    return false;
}

static SpPartners gather(SpPlanner *planner, const SpShader *start, Topic topic)
{
    const SpManifest *manifest = planner->family->manifest;
    SpPartners found = {0};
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
    const SpShader *a = (*(SpPartner *const *)left)->shader,
                   *b = (*(SpPartner *const *)right)->shader;
    return sp_stage_rank(a->stage) - sp_stage_rank(b->stage) ?: (a > b) - (a < b);
}

static void plan_circle(SpPlanner *planner, SpPartner *start, Topic topic)
{
    if (!takes_part(start->shader, topic) || start->is_in_circle[topic])
        return;
    SpPartners entries = gather(planner, start->shader, topic);
    SpCircle circle = {.arena = sp_arena_new()};
    SP_SORT(entries, compare_by_stage);
    SP_EACH (entry, entries) {
        SpMember *member = SP_NEW(circle.arena, SpMember, 1);
        *member = (SpMember){sp_survey_of(planner, *entry), .plan = &(*entry)->plan};
        SP_ARENA_PUSH(circle.arena, circle.members, member);
        sp_map_put(&circle.member_by_shader, sp_key((uintptr_t)(*entry)->shader->name, 0),
                   (uintptr_t)member);
    }
    (topic == BINDINGS ? sp_plan_bindings : sp_plan_locations)(&circle);
    sp_map_free(&circle.member_by_shader);
    sp_arena_free(circle.arena);
    SP_VEC_FREE(entries);
}

static void plan_shader(SpPlanner *planner, SpPartner *entry);

static void plan_linking(SpPlanner *planner, SpPartner *entry)
{
    SpPartners earlier = sp_list_earlier(planner, entry->shader);
    SP_VEC(SpPlanned) feeders = {0};
    SP_EACH (other, earlier) {
        if ((*other)->shader->stage >= SP_FIRST_NATIVE_STAGE ||
            !sp_survey_of(planner, *other)->slots.count)
            continue;
        plan_shader(planner, *other);
        SP_PUSH(feeders, (SpPlanned){(*other)->survey, &(*other)->plan});
    }
    SpPlan added = {0};
    if (feeders.count)
        sp_plan_opengl((SpPlanned){sp_survey_of(planner, entry), &entry->plan}, feeders.items,
                       feeders.count, &added);
    SP_EACH (item, added)
        SP_PUSH(entry->plan, *item);
    SP_VEC_FREE(added);
    SP_VEC_FREE(feeders);
    SP_VEC_FREE(earlier);
}

static void plan_shader(SpPlanner *planner, SpPartner *entry)
{
    if (entry->is_planned)
        return;
    entry->is_planned = true;
    plan_circle(planner, entry, BINDINGS);
    if (!planner->family->shader->is_for_direct3d) {
        plan_circle(planner, entry, LOCATIONS);
        sp_plan_for_partners(planner, entry);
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
    SpPartner *entry = sp_partner_of(planner, shader);
    plan_shader(planner, entry);
    return &entry->plan;
}
