/* Rewrites HLSL that a front end refuses or gets wrong into HLSL of the same meaning. */
#ifndef SHADERPERM_FRONT_GLSLANG_REWRITE_DIALECT_H
#define SHADERPERM_FRONT_GLSLANG_REWRITE_DIALECT_H

#include "base/buf.h"
#include "base/diag.h"
#include "front/glslang/rewrite/tree.h"

#include <stdbool.h>

typedef struct {
    const char *entry;
    bool is_for_glslang;   /* if not, the text is only told the packing */
    bool row_major;        /* the packing of matrices until a pragma says otherwise */
    bool has_16_bit_types; /* half and the min16 types are 16 bits wide */
} SpDialectOptions;

/* The second source of dual-source blending stands at this location in the rewritten text. */
enum { SP_SECOND_SOURCE_LOCATION = 7 };
/* An array of resources that has no bound has this length there. */
enum { SP_UNBOUNDED_LENGTH = 32749 };
/* And SV_StencilRef and SV_Coverage have these names, which glslang passes through. */
#define SP_STENCIL_SEMANTIC "SV_STENCIL_REF"
#define SP_COVERAGE_SEMANTIC "SV_COVERAGE_MASK"

/* Owns its tree, text and positions. The last two are empty if no rewrite applied. */
typedef struct {
    SpBuf text;                 /* one token a line */
    SP_VEC(uint32_t) positions; /* for each line, the position in the original that it stands for */
    SpTree *tree;               /* of the original; NULL unless it was rewritten for glslang */
    bool has_second_source;
    bool has_nonuniform_index; /* NonUniformResourceIndex was taken out */
} SpRewritten;

/* Fills a zeroed result from a text of one token a line. Messages get positions in that text.
 * False after an error. The caller frees the result either way. */
bool sp_rewrite(const char *text, SpDialectOptions options, SpRewritten *result, SpDiags *messages);
/* The original position of a line of the rewritten text. 0 stays 0. */
uint32_t sp_original_position(const SpRewritten *rewritten, uint32_t line);
void sp_rewritten_free(SpRewritten *rewritten);

#endif
