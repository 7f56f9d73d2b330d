/* The stages of a program share its binding points, and an engine binds the same resource for many
 * permutations. So a small register keeps its number, and only the rest fill the gaps. */
#include "targets/cross.h"

/* Registers below these keep their numbers. Every OpenGL 4.5 or Metal device has so many, beside
 * the highest Metal buffers, which are left for vertices and for SPIRV-Cross's own. */
static const uint32_t small_limits[SP_ROW_COUNT] = {
    [SP_GL_UNIFORM_BLOCK] = 14, [SP_GL_STORAGE_BLOCK] = 8, [SP_GL_TEXTURE_UNIT] = 32,
    [SP_GL_IMAGE_UNIT] = 8,     [SP_METAL_BUFFER] = 14,    [SP_METAL_TEXTURE] = 31,
    [SP_METAL_SAMPLER] = 16,
};

enum { MAX_RESERVED = 1 << 12 };

static uint32_t slot_size(const SpSlot *slot)
{
    uint32_t count = slot->resource->count;
    return count < 1 ? 1 : count < MAX_RESERVED ? count : MAX_RESERVED;
}

/* Where classes of register share a row, the one that the row is meant for chooses first. */
static int rank_class(const SpSlot *slot)
{
    int class_ = (int)slot->resource->class_;
    return slot->row == SP_GL_STORAGE_BLOCK ? -class_ : class_;
}

/* Resources are listed in the order of their bindings. */
static int compare_slots(const void *left, const void *right)
{
    const SpSlot *a = left, *b = right;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->resource->set == b->resource->set && rank_class(a) != rank_class(b))
        return rank_class(a) - rank_class(b);
    if (a->resource != b->resource)
        return a->resource < b->resource ? -1 : 1;
    if (!a->sampler || !b->sampler)
        return !a->sampler - !b->sampler;
    return (a->sampler > b->sampler) - (a->sampler < b->sampler);
}

static void try_bind(SpMap *taken, SpSlot *slot, uint32_t index)
{
    for (uint32_t i = 0; i < slot_size(slot); i++)
        if (sp_map_get(taken, sp_key(slot->row, index + i)))
            return;
    for (uint32_t i = 0; i < slot_size(slot); i++)
        sp_map_put(taken, sp_key(slot->row, index + i), 1);
    slot->index = index;
    slot->is_bound = true;
}

void sp_bind_slots(SpSlots *slots, const SpCompileOptions *options)
{
    SpMap taken = {0};
    SP_SORT(*slots, compare_slots);
    SP_EACH (slot, *slots) {
        const SpResource *resource = slot->resource;
        uint32_t shift = options->binding_shift[resource->class_];
        uint32_t number = resource->binding - (resource->binding >= shift ? shift : 0);
        if (resource->set != SP_NO_SET &&
            (uint64_t)number + slot_size(slot) <= small_limits[slot->row])
            try_bind(&taken, slot, number);
    }
    SP_EACH (slot, *slots) {
        for (uint32_t index = 0; !slot->is_bound; index++)
            try_bind(&taken, slot, index);
    }
    sp_map_free(&taken);
}
