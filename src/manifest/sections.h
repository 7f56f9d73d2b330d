/* The parts of a manifest, a file each. A part lists the keys that it reads, and the top level and
 * the shaders accept those, so a new key touches only its own part. */
#ifndef SHADERPERM_MANIFEST_SECTIONS_H
#define SHADERPERM_MANIFEST_SECTIONS_H

#include "manifest/reader.h"

#include "manifest/manifest.h"

/* For any list or table that has no limit of its own. */
#define SP_MAX_ENTRIES 4096
#define SP_MAX_SHADERS 65536

/* Parts that stand at the top and in a shader. Each changes what `shader` has inherited. */
extern const char *const sp_option_keys[];
void sp_read_options(SpField object, SpShader *shader);
void sp_read_setting(SpField field, const SpSetting *setting, uint32_t *value);
void sp_apply_overrides(const SpReader *reader, SpCompileOptions *options);
/* For a shader whose stage, macros and options have been read. */
void sp_settle_front_end(SpField object, SpShader *shader);
/* Reports the options that the front end lacks, at the object's keys or else at the top. */
void sp_refuse_unhonoured_keys(SpField object, const SpShader *shader);
/* For a shader whose front end is settled. It takes the rules at the top too. */
extern const char *const sp_option_rule_keys[];
void sp_read_option_rules(SpField object, SpShader *shader);
void sp_check_option_rules_are_used(SpField top);
/* For a shader whose axes and front end are settled. It takes the key at the top too. */
extern const char *const sp_specialize_keys[];
void sp_read_specialize(SpField object, SpShader *shader);
void sp_check_specialized_axes_exist(SpField top);

extern const char *const sp_pipeline_keys[];
void sp_read_pipeline_keys(SpField object, SpShader *shader);
extern const char *const sp_uniform_keys[];
void sp_read_uniform_buffers(SpField object, SpShader *shader);
extern const char *const sp_review_keys[];
void sp_read_review(SpField object, SpShader *shader);
/* In this order. Only shaders have the first two. */
void sp_read_axes(SpField field, SpShader *shader);
void sp_read_permutations(SpField field, SpShader *shader);
void sp_read_defines(SpField field, SpShader *shader);
/* A macro's replacement text; NULL for null, and after an error. */
const char *sp_read_replacement(SpField field);

extern const char *const sp_layout_top_keys[];
void sp_read_layouts(SpField top, SpManifest *manifest);
extern const char *const sp_layout_shader_keys[];
void sp_read_shader_layout(SpField object, const SpManifest *manifest, SpShader *shader);
/* These need the name, stage and layout of every shader. */
void sp_read_vertex_shader(SpField object, const SpManifest *manifest, SpShader *shader);
void sp_read_claims(SpField object, const SpManifest *manifest, SpShader *shader);
extern const char *const sp_pipeline_top_keys[];
/* For shaders without an error, which are the manifest's. */
void sp_read_pipelines(SpField top, SpShader *shaders, SpManifest *manifest);

/* The shader that a field names, once all are read; or NULL after an error. */
const SpShader *sp_field_shader(SpField field, const char *name, const SpManifest *manifest);
/* `inherited` holds what the top level gives to each. */
void sp_read_shaders(SpField list, const SpShader *inherited, SpManifest *manifest);

static inline SpCondition sp_field_condition(SpField field)
{
    return (SpCondition){sp_field_text(field), sp_field_place(field)};
}

#endif
