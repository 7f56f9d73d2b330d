/* The stages of a program share its binding points, and an engine binds the same resource for many
 * permutations. So a small register keeps its number, and only the rest fill the gaps. */
#include "targets/slots.h"

#include "base/map.h"

/* Registers below these keep their numbers. Every OpenGL 4.5 or Metal device has so many, beside
 * the highest Metal buffers, which are left for vertices and for SPIRV-Cross's own. */
static const uint32_t small_limits[SP_ROW_COUNT] = {
    [SP_GL_UNIFORM_BLOCK] = 14, [SP_GL_STORAGE_BLOCK] = 8, [SP_GL_TEXTURE_UNIT] = 32,
    [SP_GL_IMAGE_UNIT] = 8,     [SP_METAL_BUFFER] = 14,    [SP_METAL_TEXTURE] = 31,
    [SP_METAL_SAMPLER] = 16,
};

enum { MAX_RESERVED = 1 << 12 };

bool sp_is_in_row(SpResourceKind kind, SpRow row)
{
    enum {
        BUFFER = 1 << SP_METAL_BUFFER,
        TEXTURE = 1 << SP_METAL_TEXTURE,
        SAMPLER = 1 << SP_METAL_SAMPLER
    };
    static const unsigned rows[] = {
        [SP_UNIFORM_BUFFER] = 1 << SP_GL_UNIFORM_BLOCK | BUFFER,
        [SP_STORAGE_BUFFER] = 1 << SP_GL_STORAGE_BLOCK | BUFFER,
        [SP_PUSH_CONSTANT] = 1 << SP_GL_PLAIN_UNIFORM | BUFFER,
        [SP_SAMPLED_IMAGE] = TEXTURE,
        [SP_STORAGE_IMAGE] = 1 << SP_GL_IMAGE_UNIT | TEXTURE,
        [SP_UNIFORM_TEXEL_BUFFER] = 1 << SP_GL_TEXTURE_UNIT | TEXTURE,
        [SP_STORAGE_TEXEL_BUFFER] = 1 << SP_GL_IMAGE_UNIT | TEXTURE,
        [SP_SAMPLER] = SAMPLER,
        [SP_COMBINED_IMAGE_SAMPLER] = 1 << SP_GL_TEXTURE_UNIT | TEXTURE | SAMPLER,
        [SP_INPUT_ATTACHMENT] = 1 << SP_GL_TEXTURE_UNIT | TEXTURE,
        [SP_ACCELERATION_STRUCTURE] = BUFFER,
    };
    return rows[kind] >> row & 1;
}

uint32_t sp_slot_size(const SpResource *resource)
{
    uint32_t count = resource->count;
    return count < 1 ? 1 : count < MAX_RESERVED ? count : MAX_RESERVED;
}

bool sp_slot_is_small(SpRow row, uint32_t index, uint32_t size)
{
    return (uint64_t)index + size <= small_limits[row];
}

bool sp_slot_of_register(const SpResource *resource, SpRow row, const SpCompileOptions *options,
                         uint32_t *index)
{
    uint32_t shift = sp_binding_shift(options, resource->class_, resource->set);
    *index = resource->binding - (resource->binding >= shift ? shift : 0);
    return resource->set != SP_NO_SET && sp_slot_is_small(row, *index, sp_slot_size(resource));
}

/* Where classes of register share a row, the one that the row is meant for chooses first. */
static int rank_class(const SpSlot *slot)
{
    int class_ = (int)slot->resource->class_;
    return slot->row == SP_GL_STORAGE_BLOCK ? -class_ : class_;
}

static int compare_bindings(const SpResource *a, const SpResource *b)
{
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

int sp_compare_slots(const SpSlot *a, const SpSlot *b)
{
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->resource->set == b->resource->set && rank_class(a) != rank_class(b))
        return rank_class(a) - rank_class(b);
    int order = compare_bindings(a->resource, b->resource);
    if (order || !a->sampler || !b->sampler)
        return order ?: !a->sampler - !b->sampler;
    return compare_bindings(a->sampler, b->sampler);
}

static int compare_slots(const void *left, const void *right)
{
    return sp_compare_slots(left, right);
}

static void take(SpMap *taken, uint32_t row, uint32_t index, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        sp_map_put(taken, sp_key(row, index + i), 1);
}

static void try_bind(SpMap *taken, SpSlot *slot, uint32_t index)
{
    for (uint32_t i = 0; i < sp_slot_size(slot->resource); i++)
        if (sp_map_get(taken, sp_key(slot->row, index + i)))
            return;
    take(taken, slot->row, index, sp_slot_size(slot->resource));
    slot->index = index;
    slot->is_bound = true;
}

void sp_bind_slots(SpSlots *slots, const SpCompileOptions *options, const SpPlan *plan)
{
    SpMap taken = {0};
    SP_SORT(*slots, compare_slots);
    SP_EACH (slot, *slots) {
        const SpPlanEntry *entry =
            sp_plan_find(plan, SP_PLAN_SLOT,
                         sp_plan_slot_key(slot->row, slot->resource->name, slot->resource->kind,
                                          slot->sampler ? slot->sampler->name : NULL));
        if (entry)
            try_bind(&taken, slot, entry->number);
    }
    SP_EACH (entry, *plan)
        if (entry->topic == SP_PLAN_SLOT)
            take(&taken, entry->row, entry->number, entry->size);
    SP_EACH (slot, *slots) {
        uint32_t index;
        if (!slot->is_bound && sp_slot_of_register(slot->resource, slot->row, options, &index))
            try_bind(&taken, slot, index);
    }
    SP_EACH (slot, *slots) {
        for (uint32_t index = 0; !slot->is_bound; index++)
            try_bind(&taken, slot, index);
    }
    sp_map_free(&taken);
}
