/* A stage's inputs or outputs: a front end lists them, interface.c checks them, and locations.c
 * places them. */
#ifndef SHADERPERM_SPIRV_INTERFACE_H
#define SHADERPERM_SPIRV_INTERFACE_H

#include "manifest/options.h"
#include "spirv/passes.h"

typedef struct {
    const char *name; /* in capitals, without the index; "" when there is no semantic */
    uint32_t index;
} SpSemantic;

/* One variable, which may be a matrix or an array. A struct has one for each member. */
typedef struct {
    SpId id;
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
    uint32_t location;
} SpVarying;

typedef struct {
    SpModule *module;
    SpvExecutionModel model;
    bool is_output;
    SP_VEC(SpVarying) varyings; /* in the order of declaration */
    SpDiags *messages;
    const SpCompileOptions *options;
} SpInterface;

enum { SP_MAX_RENDER_TARGETS = 8 };

/* The name lives in the arena. */
SpSemantic sp_parse_semantic(SpArena *arena, const char *written);
uint32_t sp_count_locations(const SpModule *module, SpInst *type);
/* For messages: "input 'uv'", or "the return value" for an empty name. */
const char *sp_varying_label(const SpInterface *interface, const char *name);

/* Checks the semantics of a filled list. Unless `messages` then holds an error, gives each variable
 * its location and semantic in the module. Reorders the list, and drops its built-ins. False after
 * an error. */
bool sp_settle_varyings(SpInterface *interface);

#endif
