/* What the files that mend a module share. */
#ifndef SHADERPERM_FRONT_GLSLANG_MEND_PARTS_H
#define SHADERPERM_FRONT_GLSLANG_MEND_PARTS_H

#include "front/glslang/mend.h"

static inline bool is_resource(const SpInst *inst)
{
    return inst->op == SpvOpVariable && (inst->words[3] == SpvStorageClassUniformConstant ||
                                         inst->words[3] == SpvStorageClassUniform);
}

/* What a pointer points at, or an array of which it points at. */
static inline SpInst *descriptor_type(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    return sp_element_type(module, sp_pointee(module, variable), &count);
}

/* The instruction after which the entry point's own code starts; NULL if it has no body. */
SpInst *sp_entry_prologue(const SpModule *module);

void sp_merge_equal_types(SpModule *module, SpvOp op);

void sp_mend_image_formats(SpModule *module, const SpTree *tree, SpDiags *messages);
void sp_mend_built_ins(SpModule *module);
void sp_refuse_unread_inputs(const SpModule *module, const SpSource *source, SpDiags *messages);
void sp_mend_counter_arguments(SpModule *module, SpDiags *messages);
void sp_mend_local_twins(SpModule *module, SpDiags *messages);
void sp_mend_unbounded_arrays(SpModule *module);

#endif
