/* What a declaration in the typed tree asks of Vulkan, whichever front end compiles it. */
#ifndef SHADERPERM_FRONT_DECLARED_H
#define SHADERPERM_FRONT_DECLARED_H

#include "hlsl/hlsl.h"
#include "spirv/bindings.h"
#include "spirv/reflect.h"

/* What a tessellation attribute may say. Each list ends in a zeroed one. */
typedef struct {
    const char *word;
    SpvExecutionMode mode; /* 0 for none */
} SpModeWord;
/* For [domain], [partitioning] and [outputtopology]. */
extern const SpModeWord *const sp_tessellation_words[3];

/* A resource, or an array of them. It is a global, or one member of a global struct. */
typedef struct {
    const char *name; /* as the reflection has it */
    const HlslVariable *variable;
    const HlslType *type;
    SpResourceKind kind;
    SpRegisterClass class_; /* that its type calls for */
    uint32_t count;         /* 0 when unbounded */
    SpBindingRequest request;
} SpDeclared;
typedef SP_VEC(SpDeclared) SpDeclareds;

SpBindingRequest sp_declared_request(const HlslVariable *variable);
/* That of the counter of a buffer. `variable` is NULL for one from a heap. */
SpBindingRequest sp_counter_request(const HlslVariable *variable, const SpBindingRequest *buffer);
/* Vulkan has only one dimension of arrays. 0 if it is unbounded. */
uint32_t sp_count_descriptors(const HlslType *type);
/* The globals, and the entry point's parameters. The list lives in the tree's arena. */
SpDeclareds sp_list_declared(const HlslProgram *program, const char *entry);

#endif
