/* The passes of our own over a module. */
#ifndef SHADERPERM_SPIRV_PASSES_H
#define SHADERPERM_SPIRV_PASSES_H

#include "base/diag.h"
#include "spirv/module.h"

/* The place of a message about a job: a token's position in its text, or 0 for the whole. */
static inline SpPlace sp_position_place(uint32_t position)
{
    SpPlace place = {NULL, position, 0};
    return place;
}

/* Stands before the semantic of a value whose location depends on its neighbours. */
#define SP_DISPLACED_MARK "?"

/* A variable or a run-time choice that holds a texture or a sampler, which legalisation should have
 * removed; or NULL. */
const SpInst *sp_find_held_resource(const SpModule *module);

/* Removes the inputs and resources that no function names. */
void sp_drop_unused_variables(SpModule *module);

/* Replaces the content of `binary` with a form of the module in which dead code has left no trace:
 * no unused type, constant or capability, and ids and declarations in the order of first use.
 * Semantics are left out, since Vulkan takes them only with an extension. */
void sp_write_canonical(const SpModule *module, SpBuf *binary);
/* The caller frees the result. */
SP_NEVER_NULL SpModule *sp_canonical_with_semantics(const SpModule *module);
/* By its capabilities. */
bool sp_uses_subgroups(const SpModule *module);
/* The version of SPIR-V that came with one of Vulkan. */
uint32_t sp_spirv_version(uint32_t vulkan_version);
/* Replaces the content of `binary` with a canonical module as that version of Vulkan takes it. */
void sp_write_for_vulkan(const SpModule *module, uint32_t vulkan_version, SpBuf *binary);

/* Makes each kill a demotion, in a module of glslang's that has not been optimised. */
void sp_demote_kills(SpModule *module);
/* The reverse, for a language without demotion. False if there is none. */
bool sp_kill_for_demotions(SpModule *module);
void sp_make_position_invariant(SpModule *module);

/* Whether some struct in a buffer has matrices of both orders, which GLSL cannot declare. */
bool sp_has_mixed_matrices(const SpModule *module);
/* Leaves each such struct one order, and the same bytes. The module must then be written as
 * canonical. False, with the module spoilt, if that cannot be done. */
bool sp_separate_matrices(SpModule *module);

/* Whether a buffer has members where only HLSL's packing puts them: vectors off their alignment,
 * or offsets out of order. */
bool sp_has_hlsl_packing(const SpModule *module);
/* Sorts such members and splits such vectors into scalars, so that std140 and std430 describe the
 * same bytes. False, with the module spoilt, if such a vector is written at a variable index. */
bool sp_split_packed_vectors(SpModule *module);

#endif
