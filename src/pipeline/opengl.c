#include "pipeline/opengl.h"

#include "base/map.h"

typedef struct {
    const SpSurveyedSlot *found;
    SpSlot slot;
    SpHash registers; /* its row and Vulkan bindings, if the source chose those; or else 0 */
} Unit;
typedef SP_VEC(Unit) Units;

/* As Vulkan has them. The result lives in the arena. */
static SpResource *bind_resources(SpPlanned planned, SpArena *arena)
{
    const SpSurvey *survey = planned.survey;
    SpResource *bound = SP_NEW(arena, SpResource, survey->resources.count + 1);
    SpMap taken = {0};
    for (int is_numbered = 1; is_numbered >= 0; is_numbered--) {
        for (size_t i = 0; i < survey->resources.count; i++) {
            const SpSurveyedResource *found = &survey->resources.items[i];
            const SpBindingRequest *request = &found->request;
            if (sp_is_numbered(request) != is_numbered || found->resource.kind == SP_PUSH_CONSTANT)
                continue;
            const SpPlanEntry *entry =
                sp_plan_find(planned.plan, SP_PLAN_BINDING,
                             sp_plan_resource_key(found->resource.name, found->resource.kind));
            uint32_t shift = sp_binding_shift(
                &survey->shader->options, is_numbered ? request->class_ : found->resource.class_,
                request->set);
            uint32_t binding = request->has_binding ? request->number
                               : is_numbered        ? request->number + shift
                               : entry              ? entry->number
                                                    : shift;
            while (!is_numbered && !entry && sp_map_get(&taken, sp_key(request->set, binding)))
                binding++;
            sp_map_put(&taken, sp_key(request->set, binding), 1);
            bound[i] = found->resource;
            bound[i].id = (SpId)i;
            bound[i].set = request->set;
            bound[i].binding = binding;
        }
    }
    sp_map_free(&taken);
    return bound;
}

/* The numbers of a permutation that uses all that any does. The caller frees the list. */
static Units number_units(SpPlanned planned, SpArena *arena)
{
    const SpSurvey *survey = planned.survey;
    const SpSurveyedResource *all = survey->resources.items;
    if (!survey->slots.items)
        return (Units){0};
    const SpResource *bound = bind_resources(planned, arena);
    SpSlots slots = {0};
    SpMap seen = {0};
    SP_EACH (found, survey->slots) {
        SpHash key = sp_key(sp_surveyed_slot_key(found), 0);
        if (found->row < SP_METAL_BUFFER && !sp_map_get(&seen, key))
            SP_PUSH(slots, (SpSlot){&bound[found->resource - all],
                                    found->sampler ? &bound[found->sampler - all] : NULL,
                                    found->row, .id = (SpId)(found - survey->slots.items)});
        sp_map_put(&seen, key, 1);
    }
    sp_bind_slots(&slots, &survey->shader->options, planned.plan);
    Units units = {0};
    SP_EACH (slot, slots) {
        Unit unit = {&survey->slots.items[slot->id], .slot = *slot};
        const SpResource *sampler = slot->sampler ?: slot->resource;
        uint32_t numbers[] = {slot->row, slot->resource->set, slot->resource->binding, sampler->set,
                              sampler->binding};
        if (sp_is_numbered(&unit.found->resource->request) &&
            (!slot->sampler || sp_is_numbered(&unit.found->sampler->request)))
            unit.registers = sp_hash(numbers, sizeof numbers);
        SP_PUSH(units, unit);
    }
    SP_VEC_FREE(slots);
    sp_map_free(&seen);
    return units;
}

static bool overlap(const SpSlot *a, const SpSlot *b)
{
    return a->row == b->row && a->index < b->index + sp_slot_size(b->resource) &&
           b->index < a->index + sp_slot_size(a->resource);
}

static const Unit *find_same(const Units *units, const Unit *unit)
{
    SP_EACH (other, *units)
        if (sp_hash_equal(other->registers, unit->registers))
            return other;
    return NULL;
}

/* Those without registers are the business of "stable_bindings", and are only kept clear of. */
static bool is_taken(const Units *units, const Unit *unit, bool by_any)
{
    SP_EACH (other, *units)
        if (other != unit && other->slot.is_bound && overlap(&other->slot, &unit->slot) &&
            (by_any || (other->registers.low && !sp_hash_equal(other->registers, unit->registers))))
            return true;
    return false;
}

/* False if nothing had to move. */
static bool move_clashing(Units *own, const Units *earlier)
{
    bool has_moved = false;
    SP_EACH (unit, *own) {
        const Unit *same = unit->registers.low ? find_same(earlier, unit) : NULL;
        uint32_t index = unit->slot.index;
        unit->slot.index = same ? same->slot.index : index;
        unit->slot.is_bound = same || !unit->registers.low || !is_taken(earlier, unit, false);
        has_moved |= !unit->slot.is_bound || unit->slot.index != index;
    }
    SP_EACH (unit, *own) {
        if (unit->slot.is_bound)
            continue;
        for (unit->slot.index = 0; is_taken(earlier, unit, true) || is_taken(own, unit, true);)
            unit->slot.index++;
        unit->slot.is_bound = true;
    }
    return has_moved;
}

static bool is_same_block(const Unit *a, const Unit *b, bool has_bindings)
{
    return !strcmp(a->slot.resource->name, b->slot.resource->name) && a->slot.row == b->slot.row &&
           sp_hash_equal(a->found->resource->content, b->found->resource->content) &&
           (!has_bindings || a->slot.index == b->slot.index);
}

static bool has_block_name(const Unit *unit, const char *name)
{
    return unit->found->resource->block && !strcmp(unit->found->resource->block, name);
}

/* Whether a block of that name is in `units`, and not the same in `others`. */
static bool has_unmatched(const Units *units, const Units *others, const char *name,
                          bool has_bindings)
{
    SP_EACH (unit, *units) {
        bool is_matched = !has_block_name(unit, name);
        for (size_t i = 0; !is_matched && i < others->count; i++)
            is_matched = is_same_block(unit, &others->items[i], has_bindings);
        if (!is_matched)
            return true;
    }
    return false;
}

static bool needs_own_name(const Units *own, const Units *earlier, const char *name,
                           bool has_bindings)
{
    return has_unmatched(earlier, &(Units){0}, name, has_bindings) &&
           (has_unmatched(earlier, own, name, has_bindings) ||
            has_unmatched(own, earlier, name, has_bindings));
}

void sp_plan_opengl(SpPlanned own, const SpPlanned *feeders, size_t feeder_count, SpPlan *added)
{
    const SpShader *shader = own.survey->shader;
    bool has_bindings = sp_glsl_has_bindings(&shader->options);
    SpArena *arena = sp_arena_new();
    Units units = number_units(own, arena), earlier = {0};
    for (size_t i = 0; i < feeder_count; i++) {
        Units theirs = number_units(feeders[i], arena);
        SP_EACH (unit, theirs)
            SP_PUSH(earlier, *unit);
        SP_VEC_FREE(theirs);
    }
    bool has_moved =
        has_bindings && !shader->has_stable_bindings && move_clashing(&units, &earlier);
    SP_EACH (unit, units) {
        const SpSurveyedResource *found = unit->found->resource;
        if (has_moved && unit->registers.low)
            SP_PUSH(*added,
                    (SpPlanEntry){SP_PLAN_SLOT, unit->slot.index, sp_slot_size(unit->slot.resource),
                                  unit->slot.row, sp_surveyed_slot_key(unit->found)});
        if (found->block && needs_own_name(&units, &earlier, found->block, has_bindings))
            SP_PUSH(*added, (SpPlanEntry){SP_PLAN_OWN_BLOCK_NAME,
                                          .key = sp_plan_resource_key(found->resource.name,
                                                                      found->resource.kind)});
    }
    SP_VEC_FREE(units);
    SP_VEC_FREE(earlier);
    sp_arena_free(arena);
}
