/* The native front end, for a tree that has been checked. */
#ifndef SHADERPERM_FRONT_NATIVE_NATIVE_H
#define SHADERPERM_FRONT_NATIVE_NATIVE_H

#include "front/front_end.h"
#include "hlsl/hlsl.h"

/* As SpFrontEnd, but it does not read the text. The translation does not borrow the tree. */
void sp_native_generate(const HlslProgram *program, const SpHlsl *hlsl, SpTranslation *translation,
                        SpDiags *messages);

#endif
