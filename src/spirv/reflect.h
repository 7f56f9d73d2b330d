/* What a module asks of the engine that runs it. */
#ifndef SHADERPERM_SPIRV_REFLECT_H
#define SHADERPERM_SPIRV_REFLECT_H

#include "base/json.h"
#include "manifest/options.h"
#include "spirv/module.h"

/* Vulkan's descriptor types, and push constants. */
typedef enum {
    SP_UNIFORM_BUFFER,
    SP_STORAGE_BUFFER,
    SP_PUSH_CONSTANT,
    SP_SAMPLED_IMAGE,
    SP_STORAGE_IMAGE,
    SP_UNIFORM_TEXEL_BUFFER,
    SP_STORAGE_TEXEL_BUFFER,
    SP_SAMPLER,
    SP_COMBINED_IMAGE_SAMPLER,
    SP_INPUT_ATTACHMENT,
    SP_ACCELERATION_STRUCTURE,
} SpResourceKind;

/* Borrows from its module. */
typedef struct {
    SpId id;
    const char *name;
    SpResourceKind kind;
    SpRegisterClass class_;
    const SpInst *type;    /* of one element */
    uint32_t count;        /* of elements; 0 when unbounded */
    uint32_t set, binding; /* the set is SP_NO_SET for push constants */
    bool is_compared;      /* a texture or sampler that takes part in a depth comparison */
    bool is_indexed;       /* a texture whose texels are fetched, or whose size is asked */
} SpResource;
typedef SP_VEC(SpResource) SpResources;

#define SP_NO_SET UINT32_MAX

/* Of a variable that needs a binding. */
SpResourceKind sp_resource_kind(const SpModule *module, const SpInst *variable);
/* Appends the resources of a module whose bindings are assigned, in the order of those. */
void sp_list_resources(const SpModule *module, SpResources *resources);

/* These add keys to a JSON object, as docs/reflection.md describes them. */
void sp_reflect_resource(const SpModule *module, const SpResource *resource, cJSON *object);
/* The "size" and "members" of a buffer's struct. */
void sp_reflect_members(const SpModule *module, const SpInst *type, cJSON *object);
/* The thread-group size, inputs, outputs and specialisation constants. The module must still have
 * its semantics. */
void sp_reflect_stage(const SpModule *module, cJSON *object);

#endif
