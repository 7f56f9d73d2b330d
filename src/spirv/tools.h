/* SPIRV-Tools, as C. A function that returns false appends why to `reason`. */
#ifndef SHADERPERM_SPIRV_TOOLS_H
#define SHADERPERM_SPIRV_TOOLS_H

#include "base/buf.h"

#include <stdbool.h>

typedef enum {
    SP_NO_PASSES,      /* not for sp_optimise */
    SP_DROP_DEAD_CODE, /* what is left keeps its ids */
    SP_FOLD,           /* all that is left to do without calls and variables */
    SP_LEGALISE_QUICK, /* enough for nearly every shader */
    SP_LEGALISE_FULL,  /* spirv-opt --legalize-hlsl, and then the quick list */
    SP_FOR_SPEED,      /* spirv-opt -O, for a legal module */
    SP_FOR_SIZE,       /* spirv-opt -Os, likewise */
} SpPasses;

/* Replaces the content of `output`, which may be `input`. */
bool sp_optimise(const SpBuf *input, SpPasses passes, SpBuf *output, SpBuf *reason);
typedef enum { SP_CHECK_RELAXED, SP_CHECK_SCALAR, SP_CHECK_NO_LAYOUT } SpLayoutCheck;
/* For the version of Vulkan that the binary's own version of SPIR-V came with. */
bool sp_validate(const SpBuf *binary, SpLayoutCheck layouts, SpBuf *reason);

/* The text is static. */
const char *sp_spirv_tools_version(void);

#endif
