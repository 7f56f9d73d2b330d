/* One shader on its way to pixels. Functions that return bool give false after an error. */
#ifndef SHADERPERM_RENDER_PASS_H
#define SHADERPERM_RENDER_PASS_H

#include "render/draw.h"
#include "render/values.h"

/* What the passes of one sp_render share. */
typedef struct {
    SpSources *sources;
    SpRenderOptions options; /* with the defaults filled in */
    SpValues values;
    SpStrings names; /* all that could have been set, for suggestions */
    SpArena *arena;  /* the result's */
    SpDiags *diags;
} SpRenderer;

typedef struct SpPass {
    SpRenderer *renderer;
    const struct SpPass *reader; /* the pass that this one is drawn for, or NULL */
    SpFamily *family;            /* with one permutation selected */
    SpBuf binary;
    SpModule *module;             /* the same, for reading */
    const uint32_t *constant_ids; /* as in SpSlice */
    cJSON *reflection;            /* as docs/reflection.md describes it */
    SP_VEC(SpBinding) bindings;
    SP_VEC(const SpRendering *) writers;
    SpStrings unset;
    bool reads_garbage;
    SpRendering *rendering;
} SpPass;

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define SP_EACH_JSON(item, object, key)                                                            \
    for (const cJSON *item = sp_first_item(object, key); (item); (item) = (item)->next)
// NOLINTEND(bugprone-macro-parentheses)

/* These read the reflection. What is absent is NULL, "" or 0. */
const cJSON *sp_first_item(const cJSON *object, const char *key);
const char *sp_text_at(const cJSON *object, const char *key);
uint32_t sp_count_at(const cJSON *object, const char *key);

/* The size of a type such as "float3" (one row) or "int2x4". */
typedef struct {
    unsigned rows, columns, scalar_size;
    SpNumber number;
} SpShape;
SpShape sp_type_shape(const char *type);

const SpPassValues *sp_pass_values(const SpPass *pass);
bool sp_pass_takes(const SpPass *pass, const SpValue *value);
/* The last value that names any of the two, or NULL. Marks all that do as used. */
const SpValue *sp_pass_find_value(SpPass *pass, bool is_texture, const char *name,
                                  const char *other_name);
/* Appends the value's numbers. */
bool sp_pass_numbers(SpPass *pass, const SpValue *value, SpNumbers *numbers);

/* The writer that "@Target" refers to, or NULL. */
const SpShader *sp_pass_main_writer(const SpPass *pass);
/* Draws the writer, once for this pass. NULL after an error. */
const SpRendering *sp_pass_draw_writer(SpPass *pass, const SpShader *writer);

bool sp_fill_buffer(SpPass *pass, const cJSON *resource, SpId variable, SpBinding *binding);
bool sp_bind_resources(SpPass *pass);
/* Chooses the mesh, and writes a vertex stage that feeds each input. */
bool sp_feed_inputs(SpPass *pass, SpDraw *draw);

/* Lists the targets in the rendering, and binds those that the shader writes. */
bool sp_choose_targets(SpPass *pass, SpDraw *draw);
void sp_collect_targets(SpPass *pass, const SpDraw *draw, const SpDrawn *drawn);

#endif
