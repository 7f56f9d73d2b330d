/* What the GLSL writer, the MSL writer and the reflection share. */
#ifndef SHADERPERM_TARGETS_CROSS_H
#define SHADERPERM_TARGETS_CROSS_H

#include "targets/slots.h"
#include "targets/targets.h"

#include <spirv_cross/spirv_cross_c.h>

#define SP_UNSIZED_ARRAY "'%s' is an array without a size"
#define SP_NEWER_MODULE "its SPIR-V is newer than SPIRV-Cross"

struct SpCross {
    const SpModule *module;
    SpStage stage;
    const SpCompileOptions *options;
    const SpPlan *plan;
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
/* Spares the compiler of that module most of its passes. */
void sp_name_shared_values(const SpCross *cross, const SpModule *module, spvc_compiler compiler);
/* Appends the last failure, and returns false. */
bool sp_cross_fail(const SpCross *cross, SpBuf *reason);

/* Wave operations in GLSL. The extensions are those for the module as it was before the stand-ins.
 */
void sp_add_wave_stand_ins(SpModule *module);
void sp_require_wave_extensions(const SpModule *module, spvc_compiler compiler);
void sp_add_without_stand_ins(SpBuf *text, const char *source);

/* Each mode is 0 where neither the module nor its plan has it. */
typedef struct {
    SpvExecutionMode domain, spacing, winding;
    bool has_points;
    uint32_t input_points, output_points;
} SpTessellation;

SpTessellation sp_find_tessellation(const SpModule *module, const SpPlan *plan);
/* Adds the keys about tessellation, primitives and payloads. */
void sp_reflect_modes(const SpCross *cross, cJSON *object);

/* GLSL's interpolateAtSample takes only an int. The pass always succeeds. */
bool sp_has_unsigned_sample(const SpModule *module);
bool sp_sign_samples(SpModule *module);
/* For the whole text that the compiler wrote. */
void sp_mend_cube_array_levels(const SpCross *cross, spvc_compiler compiler, SpBuf *text);

/* For linking in OpenGL. The module and its resources are those that the compiler has. */
void sp_name_glsl_blocks(const SpCross *cross, const SpResources *resources,
                         spvc_compiler compiler);
void sp_match_glsl_qualifiers(const SpCross *cross, const SpModule *module, spvc_compiler compiler);
void sp_set_glsl_tessellation(const SpCross *cross, spvc_compiler compiler);
void sp_require_glsl_extensions(const SpCross *cross, spvc_compiler compiler);
/* These two mend a finished text. */
void sp_add_derivative_group(const SpCross *cross, SpBuf *text);
void sp_cast_invocation(const SpCross *cross, SpBuf *text);

/* The attribute that Metal reads an input of a vertex, hull or domain shader from. */
uint32_t sp_msl_attribute(const SpCross *cross, uint32_t location);

/* Each fills its list, the same whether or not the text is written. */
void sp_find_glsl_slots(SpCross *cross);
void sp_find_msl_slots(SpCross *cross);
/* Lives as long as the module. */
const char *sp_msl_entry_name(const SpModule *module);

#endif
