/* What the GLSL writer, the MSL writer and the reflection share. */
#ifndef SHADERPERM_TARGETS_CROSS_H
#define SHADERPERM_TARGETS_CROSS_H

#include "spirv/reflect.h"
#include "targets/targets.h"

#include <spirv_cross/spirv_cross_c.h>

/* Neither API has sets. Each has a row of binding points for each of these. */
typedef enum {
    SP_GL_UNIFORM_BLOCK,
    SP_GL_STORAGE_BLOCK,
    SP_GL_TEXTURE_UNIT,
    SP_GL_IMAGE_UNIT,
    SP_GL_PLAIN_UNIFORM, /* no row: it is set by name */
    SP_METAL_BUFFER,
    SP_METAL_TEXTURE,
    SP_METAL_SAMPLER,
    SP_ROW_COUNT,
} SpRow;

/* A resource's place in a row. */
typedef struct {
    const SpResource *resource;
    const SpResource *sampler; /* that GLSL combines it with, or NULL */
    SpRow row;
    uint32_t index;
    SpId id;          /* what the writer knows it by */
    const char *name; /* set only where the text has no binding, and the engine must go by name */
    bool is_bound;
} SpSlot;
typedef SP_VEC(SpSlot) SpSlots;

struct SpCross {
    const SpModule *module;
    const SpCompileOptions *options;
    SpBuf binary;
    SpResources resources;
    spvc_context context;  /* owns every compiler */
    spvc_parsed_ir parsed; /* of the binary, once something needed it */
    SpSlots glsl_slots, msl_slots;
    bool has_glsl_slots;
};

/* A compiler for the binary, or for `patched` unless that is NULL. NULL after a failure. */
spvc_compiler sp_cross_compiler(SpCross *cross, spvc_backend backend, const SpBuf *patched);
/* A cbuffer's variable has no name, and would be called by its id, which any edit changes. */
void sp_cross_name_cbuffers(const SpModule *module, spvc_compiler compiler);
/* Appends the last failure, and returns false. */
/* Spares the compiler of that module most of its passes. */
void sp_name_shared_values(const SpCross *cross, const SpModule *module, spvc_compiler compiler);
bool sp_cross_fail(const SpCross *cross, SpBuf *reason);

/* Wave operations in GLSL. The extensions are those for the module as it was before the stand-ins.
 */
void sp_add_wave_stand_ins(SpModule *module);
void sp_require_wave_extensions(const SpModule *module, spvc_compiler compiler);
void sp_add_without_stand_ins(SpBuf *text, const char *source);

/* Gives each slot its index, and sorts them. */
void sp_bind_slots(SpSlots *slots, const SpCompileOptions *options);
/* Each fills its list, the same whether or not the text is written. */
void sp_find_glsl_slots(SpCross *cross);
void sp_find_msl_slots(SpCross *cross);
/* Lives as long as the module. */
const char *sp_msl_entry_name(const SpModule *module);

#endif
