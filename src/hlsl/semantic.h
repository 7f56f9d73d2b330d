/* A semantic, as stages are matched by it. */
#ifndef SHADERPERM_HLSL_SEMANTIC_H
#define SHADERPERM_HLSL_SEMANTIC_H

#include "base/memory.h"

#include <stdint.h>

typedef struct {
    const char *name; /* in capitals, without the index; "" when there is no semantic */
    uint32_t index;
} SpSemantic;

/* The name lives in the arena. */
SpSemantic sp_parse_semantic(SpArena *arena, const char *written);

#endif
