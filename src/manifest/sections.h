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
void sp_apply_overrides(const SpReader *reader, SpCompileOptions *options);
/* For a shader whose stage, macros and options have been read. */
void sp_settle_front_end(SpField object, SpShader *shader);
extern const char *const sp_uniform_keys[];
void sp_read_uniform_buffers(SpField object, SpShader *shader);
extern const char *const sp_review_keys[];
void sp_read_review(SpField object, SpShader *shader);
/* "axes", which only shaders have, and "defines". */
void sp_read_macros(SpField axes, SpField defines, SpShader *shader);

extern const char *const sp_layout_top_keys[];
void sp_read_layouts(SpField top, SpManifest *manifest);
extern const char *const sp_layout_shader_keys[];
void sp_read_shader_layout(SpField object, const SpManifest *manifest, SpShader *shader);
/* These need the name, stage and layout of every shader. */
void sp_read_vertex_shader(SpField object, const SpManifest *manifest, SpShader *shader);
void sp_read_claims(SpField object, const SpManifest *manifest, SpShader *shader);

/* `inherited` holds what the top level gives to each. */
/* The shader that a field names, once all are read; or NULL after an error. */
const SpShader *sp_field_shader(SpField field, const char *name, const SpManifest *manifest);
void sp_read_shaders(SpField list, const SpShader *inherited, SpManifest *manifest);

static inline SpCondition sp_field_condition(SpField field)
{
    return (SpCondition){sp_field_text(field), sp_field_place(field)};
}

#endif
