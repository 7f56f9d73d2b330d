/* A stage's inputs or outputs: interface.c lists and checks them, and locations.c places them. */
#ifndef SHADERPERM_SPIRV_INTERFACE_H
#define SHADERPERM_SPIRV_INTERFACE_H

#include "spirv/passes.h"

typedef struct {
    const char *name; /* in capitals, without the index; "" when there is no semantic */
    uint32_t index;
} SpSemantic;

/* One variable that is not built in. The front end makes one of each member and array element. */
typedef struct {
    SpId id;
    const char *name;    /* as the user knows it, without subscripts */
    const char *written; /* the semantic as the user wrote it */
    SpSemantic semantic;
    uint32_t position;
    uint32_t size;          /* in locations */
    uint32_t semantic_size; /* the indices that it is sure to take in Direct3D */
    bool is_patch_constant;
    bool is_per_vertex_element; /* of an array in each of the vertices that a stage reads */
    bool is_pinned;             /* by [[vk::location]] */
    bool is_displaced;          /* from its home, by another value */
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

/* Sets each location, in the list and in the module. The semantics have been checked. */
void sp_place_varyings(SpInterface *interface);

#endif
