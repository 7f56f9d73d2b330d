/* Where the members of a buffer lie, by each of the rules that DXC has for SPIR-V. It is for the
 * types of one class: every field counts, whatever its condition. */
#ifndef SHADERPERM_HLSL_LAYOUT_H
#define SHADERPERM_HLSL_LAYOUT_H

#include "base/map.h"
#include "hlsl/tree.h"

typedef enum {
    RULE_NONE, /* not in a buffer */
    RULE_STD140,
    RULE_STD430,
    RULE_RELAXED_140, /* as those, but a vector need only stay inside 16 bytes */
    RULE_RELAXED_430,
    RULE_CBUFFER, /* Direct3D's registers */
    RULE_PACKED,  /* Direct3D's structured and byte buffers, and Vulkan's scalar layout */
} HlslRule;

typedef struct {
    uint64_t size;
    uint32_t alignment;
    /* Between the elements of an array, or the vectors that a matrix is stored as. 0 for a matrix
     * that is stored as one vector. */
    uint64_t stride;
    const uint64_t *offsets; /* of a struct, by slot */
} HlslLayout;

/* Remembers the structs that it has measured. Start with an arena and the rest zeroed. */
typedef struct {
    SpArena *arena;
    SpMap structs;
} HlslLayouts;

/* `is_row_major` is for a matrix, or an array of them. */
HlslLayout hlsl_layout(HlslLayouts *layouts, const HlslType *type, HlslRule rule,
                       bool is_row_major);
void hlsl_layouts_free(HlslLayouts *layouts);

static inline bool hlsl_is_row_major(const HlslVariable *variable)
{
    return variable->qualifiers & QUALIFIER_ROW_MAJOR;
}

#endif
