/* A stage's inputs or outputs: a front end lists them, interface.c checks them, and locations.c
 * places them. */
#ifndef SHADERPERM_SPIRV_INTERFACE_H
#define SHADERPERM_SPIRV_INTERFACE_H

#include "hlsl/semantic.h"
#include "spirv/passes.h"
#include "spirv/plan.h"

/* One variable, which may be a matrix or an array. A struct has one for each member. */
typedef struct {
    SpId id;             /* 0 for an input that only keeps its location free */
    const char *name;    /* as the user knows it, without subscripts */
    const char *written; /* the semantic as the user wrote it */
    SpSemantic semantic;
    uint32_t position;
    uint32_t size;          /* in locations, for one vertex or primitive */
    uint32_t semantic_size; /* the indices that it is sure to take in Direct3D */
    bool is_patch_constant;
    bool is_built_in;  /* it is only checked for repeats, and needs no id or size */
    bool is_pinned;    /* by [[vk::location]], at `location` */
    bool is_displaced; /* from its home, by another value */
    uint32_t location, component;
} SpVarying;

typedef struct {
    SpModule *module;
    SpvExecutionModel model;
    bool is_output;
    SP_VEC(SpVarying) varyings; /* in the order of declaration */
    SpDiags *messages;
    const SpCompileOptions *options;
    const SpPlan *plan; /* may be NULL */
} SpInterface;

enum { SP_MAX_RENDER_TARGETS = 8 };

/* The type of an input or output, without the array that some stages have for their vertices. */
SpInst *sp_type_of_one_vertex(const SpModule *module, const SpInst *variable);
uint32_t sp_count_locations(const SpModule *module, SpInst *type);
/* The plan's entry on that topic for an input or output that has its semantic, or NULL. */
const SpPlanEntry *sp_plan_for_varying(const SpModule *module, const SpPlan *plan,
                                       SpPlanTopic topic, SpId variable);
/* Gives inputs the widths of the plan, and cuts what is read from them back. The module must then
 * be written as canonical. False if it stays as it was. */
bool sp_widen_inputs(SpModule *module, const SpPlan *plan);
/* For messages: "input 'uv'", or "the return value" for an empty name. */
const char *sp_varying_label(const SpInterface *interface, const char *name);

/* Checks the semantics of a filled list. Unless `messages` then holds an error, gives each variable
 * its location and semantic in the module. Reorders the list, and drops its built-ins. False after
 * an error. */
bool sp_settle_varyings(SpInterface *interface);

#endif
