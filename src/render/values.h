/* What the user gives the shaders: the values file, then --set and --texture. */
#ifndef SHADERPERM_RENDER_VALUES_H
#define SHADERPERM_RENDER_VALUES_H

#include "render/render.h"

typedef struct {
    const char *name, *text;
    bool is_texture;
    const SpShader *shader; /* NULL: for every one */
    SpPlace place;          /* nowhere for a flag */
    bool is_used;
} SpValue;

typedef struct {
    SpMesh mesh;
    const SpShader *writer; /* or NULL */
    uint8_t stencil;
} SpPassValues;

typedef struct {
    SP_VEC(SpValue) list; /* a later one overrides an earlier; the caller frees the list */
    SpPassValues *passes; /* in step with the manifest's shaders */
} SpValues;

/* Fills a zeroed `values`, in the arena. False after a setup error. */
bool sp_values_read(SpValues *values, const SpManifest *manifest, const SpRenderOptions *options,
                    SpArena *arena, SpDiags *diags);
/* A setup error that names the value, and where it was given. Returns false. */
bool sp_value_error(const SpValue *value, SpDiags *diags, const char *format, ...) SP_PRINTF(3, 4);
/* Whether the value is for the resource: a dot stands for an underscore too, and * for anything. */
bool sp_value_names(const SpValue *value, const char *name);

typedef SP_VEC(double) SpNumbers;

/* Appends the numbers of a list, with those that the scene's names stand for in a picture of that
 * size. Returns NULL, or else the first item that is neither, in the arena. */
const char *sp_parse_numbers(const char *text, uint32_t size, SpArena *arena, SpNumbers *numbers);

#endif
