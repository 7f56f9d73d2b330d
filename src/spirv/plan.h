/* What one shader must know of the others that it is used with: the numbers that they share. It is
 * worked out from their sources before any is compiled, and is part of each job. */
#ifndef SHADERPERM_SPIRV_PLAN_H
#define SHADERPERM_SPIRV_PLAN_H

#include "base/buf.h"
#include "spirv/reflect.h"

typedef enum {
    SP_PLAN_BINDING, /* by sp_plan_resource_key: `size` bindings from `number`, in the set `row` */
    SP_PLAN_SLOT,    /* by sp_plan_slot_key: likewise, in a row of OpenGL or Metal */
    /* By sp_plan_resource_key. GLSL links blocks by name, and an earlier stage has another. */
    SP_PLAN_OWN_BLOCK_NAME,
    /* By sp_plan_location_key: the location `number`, from the component `row`. */
    SP_PLAN_LOCATION,
    /* By the same key: the decoration that the pixel shader has, or 0. Only for GLSL that needs it.
     */
    SP_PLAN_INTERPOLATION,
    SP_PLAN_SAMPLE, /* by the same key: whether the pixel shader has `sample`, where that differs */
    SP_PLAN_INPUT_WIDTH, /* by the same key: the earlier stage writes more components, `number` */
    /* The rest have the key 0. */
    SP_PLAN_FREE_LOCATION, /* the first that no value has; only with dense locations */
    SP_PLAN_HULL_MODE,  /* for a domain shader: `number` is an execution mode of its hull shader */
    SP_PLAN_PATCH_SIZE, /* of the patch that a hull or domain shader reads */
    SP_PLAN_FEEDS_HULL, /* for a vertex shader */
} SpPlanTopic;

/* Flat, without padding. */
typedef struct {
    uint32_t topic, number, size, row;
    uint64_t key;
} SpPlanEntry;

/* Sorted by topic and key. A zeroed one leaves every shader to itself. */
typedef SP_VEC(SpPlanEntry) SpPlan;

uint64_t sp_plan_resource_key(const char *name, SpResourceKind kind);
/* `sampler` is NULL but for a pair in GLSL. */
uint64_t sp_plan_slot_key(uint32_t row, const char *name, SpResourceKind kind, const char *sampler);
uint64_t sp_plan_location_key(const char *semantic, uint32_t index, bool is_patch_constant);

/* Sorts the entries, and drops repeats. */
void sp_plan_sort(SpPlan *plan);
/* The first with that topic and key, or NULL. */
const SpPlanEntry *sp_plan_find(const SpPlan *plan, SpPlanTopic topic, uint64_t key);
/* The caller frees the result. */
SpPlan sp_plan_from_bytes(SpBytes bytes);

#endif
