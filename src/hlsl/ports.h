/* What an entry point declares of its inputs and outputs, in every permutation of a tree. */
#ifndef SHADERPERM_HLSL_PORTS_H
#define SHADERPERM_HLSL_PORTS_H

#include "hlsl/hlsl.h"
#include "hlsl/semantic.h"

/* A number, or an array of them. */
typedef struct {
    const char *path;    /* "input.uv"; that of a result starts with '@' */
    const char *written; /* its semantic, or that of the struct around it; or "" */
    SpSemantic semantic;
    const HlslType *type; /* for one vertex */
    uint32_t size;        /* in locations */
    uint32_t qualifiers, position;
    bool is_output, is_patch_constant, is_pinned;
    bool is_built_in;  /* by [[vk::builtin]] */
    uint32_t location; /* from [[vk::location]] */
    SpSet when;
} HlslPort;
typedef SP_VEC(HlslPort) HlslPorts;

/* The definitions of the entry point, or of every one of a library. They live in the tree's arena,
 * as the ports do. */
HlslFunctions hlsl_entry_points(const HlslProgram *program, const char *name);
/* In the order of declaration. Without a space, the tree is that of one class. */
HlslPorts hlsl_list_ports(const HlslProgram *program, const char *entry, SpStage stage,
                          SpSpace *space);
/* Those that [patchconstantfunc] names. */
HlslFunctions hlsl_patch_functions(const HlslProgram *program, const HlslFunction *entry);

#endif
