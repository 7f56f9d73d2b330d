/* NonSemantic.Shader.DebugInfo.100, from which a debugger learns of functions and variables. */
#ifndef SHADERPERM_SPIRV_DEBUG_SET_H
#define SHADERPERM_SPIRV_DEBUG_SET_H

#include "spirv/module.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define SP_DEBUG_SET_NAME "NonSemantic.Shader.DebugInfo.100"
#define SP_DEBUG_NAME(name) NonSemanticShaderDebugInfo100##name
#define SP_DEBUG_OP(name) SP_DEBUG_NAME(Debug##name)
enum { SP_FIRST_DEBUG_OPERAND = 5 };

/* The import of that set, or 0. */
SpId sp_debug_info_set(const SpModule *module);
static inline bool sp_is_debug(const SpInst *inst, SpId set)
{
    return inst->op == SpvOpExtInst && inst->words[3] == set;
}
/* Removes its instructions. False if there are none. */
bool sp_strip_debug_info(SpModule *module);
/* Removes what tells of a value or a variable, if `alive` lacks that or its block. That is the same
 * module with its ids, once it has lost the set and then its dead code. */
void sp_forget_dead_values(SpModule *module, const SpModule *alive);
/* Gives each of the set's lines a scope, and an OpLine for tools that read only those. Lines must
 * still be positions of tokens. */
void sp_complete_debug_lines(SpModule *module);

#endif
