/* Corrections to a front end's module. */
#ifndef SHADERPERM_FRONT_GLSLANG_MEND_H
#define SHADERPERM_FRONT_GLSLANG_MEND_H

#include "front/glslang/rewrite/tree.h"
#include "front/glslang/source.h"
#include "spirv/module.h"

/* Whether glslang made the module, on its own or inside glslc. */
bool sp_is_from_glslang(const SpModule *module);
/* Gives HLSL's meaning to what glslang translates with GLSL's. */
void sp_mend_glslang_module(SpModule *module, const SpSource *source, const SpTree *tree,
                            SpDiags *messages);
/* Warns, at the tree's positions, of a buffer whose bytes still differ from Direct3D's. */
void sp_mend_layouts(SpModule *module, const SpTree *tree, SpDiags *messages);
/* Takes away the bindings that another compiler made up, which would be read as marks. */
void sp_clear_made_up_bindings(SpModule *module, const SpSource *source);
/* Makes the output at `location` the second source of target 0. */
void sp_move_second_source(SpModule *module, uint32_t location);

/* For a module with lines. */
void sp_describe_for_debugger(SpModule *module);

/* These two are for a legal module. */

/* glslang declares a texture twice if it is sampled both with comparison and without. */
void sp_merge_depth_twins(SpModule *module);
/* Marks every resource that is picked from an array at run time as differing between lanes. */
void sp_mark_nonuniform_indices(SpModule *module);

#endif
