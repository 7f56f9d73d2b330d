/* Render-target layouts, and what shaders claim about them. All of it belongs to a manifest. */
#ifndef SHADERPERM_MANIFEST_LAYOUT_H
#define SHADERPERM_MANIFEST_LAYOUT_H

#include "base/diag.h"

#include <stdbool.h>

/* An #if expression that is read after the last line of a shader's source. */
typedef struct {
    const char *text; /* NULL: always */
    SpPlace place;
} SpCondition;

#define SP_MAX_SLOTS 8

typedef enum {
    SP_FORMAT_UNORM,
    SP_FORMAT_SNORM,
    SP_FORMAT_SRGB, /* its alpha is UNORM */
    SP_FORMAT_FLOAT,
    SP_FORMAT_UINT,
    SP_FORMAT_SINT,
    SP_FORMAT_DEPTH_STENCIL, /* bits: depth, stencil */
} SpFormatKind;

typedef struct {
    const char *name; /* Vulkan's, without VK_FORMAT_ */
    uint32_t vulkan;  /* its VkFormat */
    SpFormatKind kind;
    uint8_t channel_count; /* a colour format has the first so many of r, g, b, a */
    uint8_t bits[4];       /* of r, g, b, a, whatever their order in memory */
} SpFormat;

extern const SpFormat sp_formats[];
extern const size_t sp_format_count;

typedef struct {
    SpCondition when;
    const SpFormat *format;
} SpFormatChoice;

/* The first choice that holds applies. The last has no condition. */
typedef struct {
    const SpFormatChoice *items;
    size_t count;
} SpFormatChoices;

typedef struct {
    const char *name;
    SpFormatChoices formats; /* at least one */
    SpCondition when;
    SpPlace place;
} SpRenderTarget;

typedef struct {
    const char *name;
    const SpRenderTarget *targets;
    size_t target_count;
    SpFormatChoices depth_stencil; /* takes no slot; empty if the layout has none */
    SpPlace place;
} SpLayout;

typedef enum {
    SP_CLAIM_WRITTEN,
    SP_CLAIM_EQUALS,
    SP_CLAIM_FROM,
    SP_CLAIM_NOT_FROM,
    SP_CLAIM_ZERO_BITS,
    SP_CLAIM_ONE_BITS,
} SpClaim;

static inline bool sp_claim_is_about_bits(unsigned claim)
{
    return claim == SP_CLAIM_ZERO_BITS || claim == SP_CLAIM_ONE_BITS;
}

typedef struct {
    const char *name;
    SpCondition when;
    const SpRenderTarget *target;
    const char *swizzle; /* "rgb", or "" for the whole target */
    SpClaim claim;
    bool written;
    const char *value_name; /* for `equals` also an expression, or NULL where it gives numbers */
    const char *given;      /* an HLSL condition, or NULL */
    double numbers[4];
    size_t number_count;
    uint32_t bit_mask;
    SpPlace place;
} SpContract;

typedef struct {
    const char *name;
    const char *texture;
    const char *writer;           /* a shader of this manifest */
    const SpRenderTarget *target; /* in the writer's layout */
    SpCondition when, writer_when;
    /* A round trip has `value` and `equals`, and may have the rest. Otherwise all are NULL. */
    const char *value, *given;         /* in the reader's names */
    const char *equals, *writer_given; /* in the writer's */
    SpPlace place;
} SpRead;

#endif
