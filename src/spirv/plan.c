#include "spirv/plan.h"

#include "base/map.h"

/* Only the code tells whether a texture has its sampler in the same descriptor. */
uint64_t sp_plan_resource_key(const char *name, SpResourceKind kind)
{
    kind = kind == SP_COMBINED_IMAGE_SAMPLER ? SP_SAMPLED_IMAGE : kind;
    /* Front ends differ on whether a name has its namespace. */
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    return sp_hash_field(sp_key(kind, 0), "resource", name, strlen(name)).low;
}

uint64_t sp_plan_slot_key(uint32_t row, const char *name, SpResourceKind kind, const char *sampler)
{
    uint64_t parts[] = {row, sp_plan_resource_key(name, kind),
                        sampler ? sp_plan_resource_key(sampler, SP_SAMPLER) : 0};
    return sp_hash(parts, sizeof parts).low;
}

uint64_t sp_plan_location_key(const char *semantic, uint32_t index, bool is_patch_constant)
{
    return sp_semantic_key(semantic, index) - is_patch_constant;
}

static int compare_entries(const void *left, const void *right)
{
    const SpPlanEntry *a = left, *b = right;
    const uint64_t first[] = {a->topic, a->key, a->row, a->number, a->size},
                   second[] = {b->topic, b->key, b->row, b->number, b->size};
    for (size_t i = 0; i < SP_COUNT_OF(first); i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

void sp_plan_sort(SpPlan *plan)
{
    size_t kept = 0;
    SP_SORT(*plan, compare_entries);
    SP_EACH (entry, *plan)
        if (!kept || compare_entries(entry, &plan->items[kept - 1]))
            plan->items[kept++] = *entry;
    plan->count = kept;
}

const SpPlanEntry *sp_plan_find(const SpPlan *plan, SpPlanTopic topic, uint64_t key)
{
    const SpPlanEntry lowest = {.topic = topic, .key = key};
    size_t first = 0, end = plan->count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (compare_entries(&plan->items[middle], &lowest) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    const SpPlanEntry *found = first < plan->count ? &plan->items[first] : NULL;
    return found && found->topic == topic && found->key == key ? found : NULL;
}

SpPlan sp_plan_from_bytes(SpBytes bytes)
{
    SpPlan plan = {0};
    size_t count = bytes.size / sizeof(SpPlanEntry);
    if (count)
        memcpy(SP_RESERVE(plan, count), bytes.data, count * sizeof(SpPlanEntry));
    plan.count = count;
    return plan;
}
