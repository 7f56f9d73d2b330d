/* Gives each resource its descriptor set and binding, whatever front end made the module. */
#ifndef SHADERPERM_SPIRV_BINDINGS_H
#define SHADERPERM_SPIRV_BINDINGS_H

#include "base/diag.h"
#include "manifest/options.h"
#include "spirv/plan.h"

enum { SP_RESOURCE_HEAP = 1, SP_SAMPLER_HEAP, SP_COUNTER_HEAP };

/* What the source says of one resource. Without a number, it gets the lowest free binding of the
 * class that its type calls for, in the order of the positions. */
typedef struct {
    SpId id;                               /* of the variable */
    uint32_t position;                     /* of its declaration */
    uint32_t order;                        /* among those of one declaration */
    bool has_register_number, has_binding; /* the latter, from [[vk::binding]], wins */
    SpRegisterClass class_;                /* of the register */
    uint32_t number, set;
    bool is_first; /* it holds the loose uniforms */
    /* Two that both have it may share a [[vk::binding]], or with a warning a register. */
    bool may_alias;
    /* A descriptor heap. Without a number it takes the lowest binding that all others leave free,
     * in the order of `heap`. Those with the same `heap`, unless it is 0, share one. */
    bool is_last;
    uint32_t heap;
} SpBindingRequest;
typedef SP_VEC(SpBindingRequest) SpBindingRequests;

static inline bool sp_is_numbered(const SpBindingRequest *request)
{
    return request->has_binding || request->has_register_number;
}

/* What a plan calls one of the heaps. It is no name that a source could have. */
static inline const char *sp_heap_name(uint32_t heap)
{
    return heap == SP_RESOURCE_HEAP  ? "@resources"
           : heap == SP_SAMPLER_HEAP ? "@samplers"
                                     : "@counters";
}

/* For a module that has only the live resources left. A resource without a request asks for
 * nothing. A request for anything else counts only in DXC's numbering. False after an error. */
bool sp_assign_bindings(SpModule *module, const SpBindingRequests *requests,
                        const SpCompileOptions *options, const SpPlan *plan, SpDiags *messages);

/* Whether the instruction is a variable that needs a binding. */
bool sp_is_bound_resource(const SpInst *inst);
/* That of the variable, or else of its type, as for a cbuffer. */
SP_NEVER_NULL const char *sp_resource_name(const SpModule *module, const SpInst *variable);
/* The class of register that a resource's type calls for. */
SpRegisterClass sp_register_class(const SpModule *module, const SpInst *variable);

#endif
