/* SPIR-V to and from its text, through SPIRV-Tools. Each appends, and is false for bad input. */
#ifndef SHADERPERM_SPIRV_ASSEMBLY_H
#define SHADERPERM_SPIRV_ASSEMBLY_H

#include "base/buf.h"

#include <stdbool.h>

/* Of the header it keeps the version alone, since the id bound changes with every instruction. */
bool sp_disassemble(const SpBuf *binary, SpBuf *text);
bool sp_assemble(const char *text, SpBuf *binary);

#endif
