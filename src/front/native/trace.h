/* The prover's module for a tree that is no single shader's: its interface need not be one that a
 * pipeline could have. */
#ifndef SHADERPERM_FRONT_NATIVE_TRACE_H
#define SHADERPERM_FRONT_NATIVE_TRACE_H

#include "hlsl/hlsl.h"
#include "spirv/module.h"

/* One declaration of a local, a parameter or a static, in one call. */
typedef struct {
    const HlslVariable *variable;
    const HlslFunction *function;
    SpId id;         /* 0 if it is not kept in memory */
    SpId ran;        /* a variable that is true once the call has returned; 0 in the entry point */
    bool is_in_loop; /* the call is */
} SpTracedVariable;

/* From an output outwards: a member, its struct's declaration, and so on. */
typedef struct SpDeclarations {
    const HlslVariable *variable;
    const struct SpDeclarations *outer;
} SpDeclarations;

typedef struct {
    SpId id;
    const HlslType *type;
    uint32_t slot; /* UINT32_MAX if it names no render target */
    const SpDeclarations *declarations;
} SpTracedOutput;

/* All of it lives in the module's arena. */
typedef struct {
    SpModule *module;
    SP_VEC(SpTracedVariable) variables;
    SP_VEC(SpTracedOutput) outputs; /* but for system values */
} SpTrace;

/* Of a pixel shader. After an error in `messages` there is only the module, which the caller frees
 * either way. */
SpTrace sp_native_trace(const HlslProgram *program, const HlslFunction *entry,
                        const SpCompileOptions *options, SpDiags *messages);

#endif
