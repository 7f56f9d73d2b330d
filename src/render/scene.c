#include "render/scene.h"

#include <string.h>

const char *const sp_mesh_names[SP_MESH_COUNT] = {"auto", "sphere", "quad"};
const char *const sp_attribute_names[SP_ATTRIBUTE_COUNT] = {
    "uv", "clip_position", "position", "normal", "tangent", "bitangent", "view"};

/* The camera looks down -z. Depth is 0 at a distance of 1, and 1 at 9. */
#define DISTANCE 3.0
#define FOCAL 2.4
#define DEPTH 1.125

enum { SEGMENTS = 128, RINGS = 64 };

static const struct {
    const char *name;
    double rows[4][4];
} matrices[] = {
    {"identity", {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
    {"world_to_clip",
     {{FOCAL, 0, 0, 0},
      {0, -FOCAL, 0, 0},
      {0, 0, -DEPTH, (DISTANCE - 1) * DEPTH},
      {0, 0, -1, DISTANCE}}},
    {"clip_to_world",
     {{1 / FOCAL, 0, 0, 0},
      {0, -1 / FOCAL, 0, 0},
      {0, 0, -DISTANCE / DEPTH, DISTANCE - 1},
      {0, 0, -1 / DEPTH, 1}}},
};

bool sp_scene_numbers(const char *name, uint32_t size, SpNumbers *numbers)
{
    size_t before = numbers->count;
    for (size_t i = 0; i < 2 && strcmp(name, "size") == 0; i++)
        SP_PUSH(*numbers, size);
    for (size_t i = 0; i < 2 && strcmp(name, "inverse_size") == 0; i++)
        SP_PUSH(*numbers, 1.0 / size);
    for (size_t i = 0; i < 3 && strcmp(name, "camera") == 0; i++)
        SP_PUSH(*numbers, i == 2 ? DISTANCE : 0);
    for (size_t m = 0; m < SP_COUNT_OF(matrices); m++) {
        size_t length = strlen(matrices[m].name);
        if (strncmp(name, matrices[m].name, length) != 0)
            continue;
        bool transposes = strcmp(name + length, "_transposed") == 0;
        for (size_t i = 0; i < 16 && (transposes || !name[length]); i++)
            SP_PUSH(*numbers,
                    transposes ? matrices[m].rows[i % 4][i / 4] : matrices[m].rows[i / 4][i % 4]);
    }
    return numbers->count > before;
}

/* Both are grids over uv, with two clockwise triangles in each cell. */
uint32_t sp_scene_begin_vertex(SpMesh mesh, SpBuf *text)
{
    bool is_sphere = mesh == SP_MESH_SPHERE;
    unsigned across = is_sphere ? SEGMENTS : 1, down = is_sphere ? RINGS : 1;
    sp_buf_printf(text,
                  "Output main(uint vertex : SV_VertexID)\n{\n"
                  "uint cell = vertex / 6u, corner = vertex %% 6u;\n"
                  "uint2 node = uint2(cell %% %uu + ((26u >> corner) & 1u),\n"
                  "                   cell / %uu + ((52u >> corner) & 1u));\n"
                  "float4 uv = float4(float2(node) / float2(%u, %u), 0, 1);\n",
                  across, across, across, down);
    if (is_sphere)
        sp_buf_printf(
            text,
            "float2 angles = (uv.xy - 0.5) * float2(6.28318531, -3.14159265);\n"
            "float2 s = sin(angles), c = cos(angles);\n"
            "float4 normal = float4(s.x * c.y, s.y, c.x * c.y, 0);\n"
            "float4 tangent = float4(c.x, 0, -s.x, 1), position = float4(normal.xyz, 1);\n"
            "float away = %f - position.z;\n"
            "float4 clip_position = float4(position.xy * float2(%f, -%f), %f * (away - 1), "
            "away);\n",
            DISTANCE, FOCAL, FOCAL, DEPTH);
    else
        sp_buf_puts(text, "float4 clip_position = float4(uv.xy * 2 - 1, 0.5, 1);\n"
                          "float4 position = float4(clip_position.x, -clip_position.y, 0, 1);\n"
                          "float4 normal = float4(0, 0, 1, 0), tangent = float4(1, 0, 0, 1);\n");
    sp_buf_printf(text,
                  "float4 bitangent = float4(cross(normal.xyz, tangent.xyz), 0);\n"
                  "float4 view = float4(float3(0, 0, %f) - position.xyz, 0);\n",
                  DISTANCE);
    return 6 * across * down;
}
