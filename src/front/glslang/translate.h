/* Makes a front end of a compiler that only turns text into a module. */
#ifndef SHADERPERM_FRONT_GLSLANG_TRANSLATE_H
#define SHADERPERM_FRONT_GLSLANG_TRANSLATE_H

#include "front/front_end.h"

/* Turns HLSL into SPIR-V that need not be legal yet. It must keep names, give each stage variable
 * its semantic as a UserSemantic decoration, and bind each resource at its register's number, or
 * at 0 without one. Messages get a line of the text as their place. False after an error. */
typedef bool SpTextCompiler(const SpHlsl *hlsl, SpBuf *binary, SpDiags *messages);

SpTextCompiler sp_glslang_compile_text;

/* As SpFrontEnd. `is_glslang` asks for the dialect's rewrites. */
bool sp_translate_with(SpTextCompiler *compiler, bool is_glslang, const SpHlsl *hlsl,
                       SpTranslation *translation, SpDiags *messages);

#endif
