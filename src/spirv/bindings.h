/* Gives each resource its descriptor set and binding, whatever front end made the module. */
#ifndef SHADERPERM_SPIRV_BINDINGS_H
#define SHADERPERM_SPIRV_BINDINGS_H

#include "base/diag.h"
#include "manifest/options.h"
#include "spirv/module.h"

/* What the source says of one resource. Without a number, it gets the lowest free binding of the
 * class that its type calls for, in the order of the positions. */
typedef struct {
    SpId id;                               /* of the variable */
    uint32_t position;                     /* of its declaration */
    bool has_register_number, has_binding; /* the latter, from [[vk::binding]], wins */
    SpRegisterClass class_;                /* of the register */
    uint32_t number, set;
    /* Two that both have it may share a [[vk::binding]], or with a warning a register. */
    bool may_alias;
    /* A descriptor heap. Without a number it takes the lowest binding that all others leave free,
     * in the order of `heap`. Those with the same `heap`, unless it is 0, share one. */
    bool is_last;
    uint32_t heap;
} SpBindingRequest;
typedef SP_VEC(SpBindingRequest) SpBindingRequests;

/* For a module that has only the live resources left. A request for any other id is ignored, and a
 * resource without one asks for nothing. False after an error. */
bool sp_assign_bindings(SpModule *module, const SpBindingRequests *requests,
                        const SpCompileOptions *options, SpDiags *messages);

/* Whether the instruction is a variable that needs a binding. */
bool sp_is_bound_resource(const SpInst *inst);
/* That of the variable, or else of its type, as for a cbuffer. */
SP_NEVER_NULL const char *sp_resource_name(const SpModule *module, const SpInst *variable);
/* The class of register that a resource's type calls for. */
SpRegisterClass sp_register_class(const SpModule *module, const SpInst *variable);

#endif
