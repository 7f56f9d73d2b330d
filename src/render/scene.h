/* The camera and the two meshes. docs/render.md describes them. */
#ifndef SHADERPERM_RENDER_SCENE_H
#define SHADERPERM_RENDER_SCENE_H

#include "render/values.h"

/* Appends what a name such as "world_to_clip" stands for. False if the scene has no such name. */
bool sp_scene_numbers(const char *name, uint32_t size, SpNumbers *numbers);

/* Appends HLSL for a vertex stage's start: after it, in the body of `main`, each of the attributes
 * is a float4 variable. The caller has declared `struct Output`. Returns the number of vertices. */
uint32_t sp_scene_begin_vertex(SpMesh mesh, SpBuf *text);

typedef enum {
    SP_ATTRIBUTE_UV,
    SP_ATTRIBUTE_CLIP_POSITION,
    /* The rest make sense only on a surface. */
    SP_ATTRIBUTE_POSITION,
    SP_ATTRIBUTE_NORMAL,
    SP_ATTRIBUTE_TANGENT,
    SP_ATTRIBUTE_BITANGENT,
    SP_ATTRIBUTE_VIEW,
    SP_ATTRIBUTE_COUNT,
} SpAttribute;
extern const char *const sp_attribute_names[SP_ATTRIBUTE_COUNT];

#endif
