/* Draws one permutation of a pixel shader through Vulkan. docs/render.md describes the scene. */
#ifndef SHADERPERM_RENDER_RENDER_H
#define SHADERPERM_RENDER_RENDER_H

#include "jobs/compiler.h"

/* The default is odd, so that one pixel lies on the very centre. */
enum { SP_RENDER_DEFAULT_SIZE = 255, SP_RENDER_MAX_SIZE = 2048 };

typedef enum { SP_MESH_AUTO, SP_MESH_SPHERE, SP_MESH_QUAD, SP_MESH_COUNT } SpMesh;
extern const char *const sp_mesh_names[SP_MESH_COUNT];

/* Borrows everything. Zeroed fields take their defaults, but for `slicing` and `compiling`. */
typedef struct {
    uint32_t size; /* of the square picture, in pixels */
    SpMesh mesh;
    SpStrings settings, textures; /* each "NAME=VALUE", as for --set and --texture */
    const char *values_path;      /* NULL: the file beside the manifest, if any; "": none */
    const SpShader *writer;       /* whose targets a reading pass gets */
    const char *writer_only;      /* a condition on its permutation */
    const char *device;           /* a number, or a part of a name */
    bool validates;
    double seconds; /* on the clock, for each pass */
    SpSliceOptions slicing;
    SpCompilerOptions compiling;
} SpRenderOptions;

typedef enum {
    SP_CHANNEL_ABSENT,    /* the format lacks it */
    SP_CHANNEL_UNWRITTEN, /* no drawn pixel got a defined value */
    SP_CHANNEL_PARTIAL,
    SP_CHANNEL_WRITTEN,
} SpChannelState;

typedef struct {
    SpChannelState state;
    bool has_centre;     /* false if that pixel was discarded, or got no defined value */
    double centre;       /* as a shader would read it back */
    double least, most;  /* of the finite values; NaN if there are none */
    uint64_t not_finite; /* pixels */
} SpRenderedChannel;

typedef struct {
    const char *name;
    const SpFormat *format;
    uint32_t slot;
    bool is_written; /* in some channel of some pixel */
    SpRenderedChannel channels[4];
    const struct SpImage *image; /* private to render */
} SpRenderedTarget;

/* Owns all that it points to, but for what belongs to the manifest. */
typedef struct SpRendering {
    const SpShader *shader;
    const SpChoice *point; /* the permutation */
    const SpDefine *defines;
    size_t define_count;
    uint32_t size;
    SpMesh mesh;
    const char *device;
    uint64_t drawn;                         /* pixels that were covered and not discarded */
    SpRenderedTarget targets[SP_MAX_SLOTS]; /* in the order of their slots */
    size_t target_count;
    SpRenderedTarget depth;
    bool shows_depth;         /* the shader writes it, or has no other target */
    const char *const *unset; /* the uniforms that were left at their defaults */
    size_t unset_count;
    const struct SpRendering *const *writers; /* what was drawn first for this pass to read */
    size_t writer_count;
    SpArena *arena;
} SpRendering;

/* Draws the first selected permutation of the family. Vulkan is loaded in a child process alone.
 * NULL after an error: a setup error if there is no driver. The caller frees the result. */
SpRendering *sp_render(SpSources *sources, const SpFamily *family, const SpRenderOptions *options,
                       SpDiags *diags);
/* NULL is allowed. */
void sp_rendering_free(SpRendering *rendering);

typedef enum { SP_VIEW_R, SP_VIEW_G, SP_VIEW_B, SP_VIEW_A, SP_VIEW_RGB } SpView;

/* Each replaces the content of `out` with a file. What holds no data is hatched in a PNG. */
/* All four channels as they are stored, in 8 bits. */
void sp_target_png(const SpRenderedTarget *target, SpBuf *out);
/* One opaque tile of the contact sheet, `side` pixels square. */
void sp_view_png(const SpRenderedTarget *target, SpView view, uint32_t side, SpBuf *out);
void sp_contact_sheet_png(const SpRendering *rendering, SpBuf *out);
/* The exact values, in NumPy's format, with NaN where there are none. */
void sp_target_npy(const SpRenderedTarget *target, SpBuf *out);

#endif
