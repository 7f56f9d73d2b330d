/* The two costly steps of legalisation, done before spirv-opt gets the module.
 *
 * glslang passes every value through memory, so its modules are five times their final size, and
 * spirv-opt pays for a search tree of uses at each instruction that it adds or removes. Here calls
 * are inlined in one walk and variables become values in another. Nothing is folded or judged dead
 * but what these walks made: that stays with the library. */
#ifndef SHADERPERM_SPIRV_FLATTEN_H
#define SHADERPERM_SPIRV_FLATTEN_H

#include "spirv/module.h"

/* Leaves one function. Its variables stand where their lives begin, so the module is not well
 * formed until sp_promote_variables has run. False for what is not glslang's usual output, and for
 * a result past the limit of size; the module is then fit only to be freed. */
bool sp_inline_calls(SpModule *module);

/* Turns into values each local or static that is only loaded and stored, at constant indices, and
 * moves the other locals to the first block. True if no variable of either kind is left. */
bool sp_promote_variables(SpModule *module);

#endif
