/* For the code that writes instructions. */
#ifndef SHADERPERM_SPIRV_OPERAND_LIST_H
#define SHADERPERM_SPIRV_OPERAND_LIST_H

#include "base/memory.h"

#include <stdint.h>

/* A list of operands, and its length. */
#define WORDS(...)                                                                                 \
    SP_COUNT_OF(((uint32_t[]){__VA_ARGS__})), (uint32_t[])                                         \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

#endif
