/* The front end for a merged class. */
#ifndef SHADERPERM_SPECIALISE_GENERATE_H
#define SHADERPERM_SPECIALISE_GENERATE_H

#include "front/front_end.h"
#include "slice/merged.h"

/* As SpFrontEnd. The conditions have a set for each line of the text. */
bool sp_specialised_front_end(const SpHlsl *hlsl, const SpConditions *conditions,
                              SpTranslation *translation, SpDiags *messages);

/* By id: for each global variable of the module, the permutations in which something may use it,
 * as a formula. The result lives in the conditions' arena. */
const char *const *sp_describe_uses(const SpModule *module, const SpConditions *conditions);

#endif
