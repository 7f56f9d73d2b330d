/* OpenGL and Metal have no sets, but a row of binding points for each kind of resource. */
#ifndef SHADERPERM_TARGETS_SLOTS_H
#define SHADERPERM_TARGETS_SLOTS_H

#include "spirv/plan.h"

typedef enum {
    SP_GL_UNIFORM_BLOCK,
    SP_GL_STORAGE_BLOCK,
    SP_GL_TEXTURE_UNIT,
    SP_GL_IMAGE_UNIT,
    SP_GL_PLAIN_UNIFORM, /* no row: it is set by name */
    SP_METAL_BUFFER,
    SP_METAL_TEXTURE,
    SP_METAL_SAMPLER,
    SP_ROW_COUNT,
} SpRow;

/* A resource's place in a row. */
typedef struct {
    const SpResource *resource;
    const SpResource *sampler; /* that GLSL combines it with, or NULL */
    SpRow row;
    uint32_t index;
    SpId id;          /* what the writer knows it by */
    const char *name; /* set only where the text has no binding, and the engine must go by name */
    bool is_bound;
} SpSlot;
typedef SP_VEC(SpSlot) SpSlots;

/* Whatever the code does with it. GLSL has separate textures and samplers only as pairs. */
bool sp_is_in_row(SpResourceKind kind, SpRow row);
uint32_t sp_slot_size(const SpResource *resource);
/* Whether every device has these binding points. */
bool sp_slot_is_small(SpRow row, uint32_t index, uint32_t size);
/* The number of its register. False if it should not keep that. */
bool sp_slot_of_register(const SpResource *resource, SpRow row, const SpCompileOptions *options,
                         uint32_t *index);
/* The order in which slots choose. */
int sp_compare_slots(const SpSlot *a, const SpSlot *b);
/* Gives each slot its index, and sorts them. */
void sp_bind_slots(SpSlots *slots, const SpCompileOptions *options, const SpPlan *plan);

/* Without them, an engine binds by name. */
static inline bool sp_glsl_has_bindings(const SpCompileOptions *options)
{
    return options->glsl_version >= (options->glsl_version > SP_GLSL_ES ? SP_GLSL_ES + 310 : 420);
}

#endif
