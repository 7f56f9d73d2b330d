/* Everything besides the text that decides what a shader compiles to. */
#ifndef SHADERPERM_MANIFEST_OPTIONS_H
#define SHADERPERM_MANIFEST_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SP_STAGE_VERTEX,
    SP_STAGE_PIXEL,
    SP_STAGE_COMPUTE,
    SP_STAGE_GEOMETRY,
    SP_STAGE_HULL,
    SP_STAGE_DOMAIN,
    SP_STAGE_MESH,
    SP_STAGE_AMPLIFICATION,
    SP_STAGE_LIBRARY, /* ray tracing: each function with [shader("...")] is an entry point */
    SP_STAGE_COUNT,
} SpStage;

/* The stages before this one are those that every front end has. */
#define SP_FIRST_NATIVE_STAGE SP_STAGE_MESH

/* Whether it has inputs or outputs at locations, which must meet those of another stage. */
static inline bool sp_stage_has_varyings(SpStage stage)
{
    return stage != SP_STAGE_COMPUTE && stage != SP_STAGE_AMPLIFICATION &&
           stage != SP_STAGE_LIBRARY;
}

/* The order in which a draw runs them. */
int sp_stage_rank(SpStage stage);
/* Whether one pipeline can have both, in this order. */
bool sp_stage_precedes(SpStage earlier, SpStage later);

typedef enum {
    SP_TARGET_SPIRV,
    SP_TARGET_GLSL,
    SP_TARGET_MSL,
    SP_TARGET_DXIL,
    SP_TARGET_HLSL,
    SP_TARGET_COUNT
} SpTarget;
/* Those that are made from the module. They are the default, and all that is ever reviewed. */
#define SP_MODULE_TARGET_COUNT SP_TARGET_DXIL
#define SP_MODULE_TARGETS ((1U << SP_MODULE_TARGET_COUNT) - 1)

typedef enum {
    SP_REGISTER_B,
    SP_REGISTER_T,
    SP_REGISTER_S,
    SP_REGISTER_U,
    SP_REGISTER_COUNT
} SpRegisterClass;

/* As manifests and flags spell them. */
extern const char *const sp_stage_names[SP_STAGE_COUNT];
extern const char *const sp_target_names[SP_TARGET_COUNT];
/* As Direct3D spells the stages: "vs". */
extern const char *const sp_stage_profiles[SP_STAGE_COUNT];

typedef enum { SP_OPTIMIZE_NONE, SP_OPTIMIZE_SPEED, SP_OPTIMIZE_SIZE } SpOptimize;

typedef enum { SP_FRONT_GLSLANG, SP_FRONT_NATIVE, SP_FRONT_DXC } SpFrontEndKind;
typedef enum { SP_DISCARD_BY_VERSION, SP_DISCARD_KILLS, SP_DISCARD_DEMOTES } SpDiscard;
typedef enum { SP_LAYOUT_VULKAN, SP_LAYOUT_DX, SP_LAYOUT_SCALAR, SP_LAYOUT_GL } SpBufferLayout;
/* The number that DXC gives to the next version of the language. */
enum { SP_HLSL_202X = 2029 };

/* Locations that the manifest can give to semantics. */
enum { SP_PINNED_LOCATIONS = 32 };
enum { SP_FRONT_END_SIZE = 2048, SP_MAX_SHIFTED_SPACES = 64 };

/* Flat, without pointers or padding: its bytes go into cache keys and down the pipe to a worker. */
typedef struct {
    uint32_t binding_shift[SP_REGISTER_COUNT];
    uint32_t shifted_spaces; /* the shifts apply below this space; 0: in all */
    uint32_t numbers_as_dxc; /* 1: what has no register counts from 0, used or not */
    uint32_t optimize;       /* an SpOptimize */
    uint32_t debug, warnings_as_errors, row_major, for_ios; /* each 0 or 1 */
    uint32_t vulkan_version, msl_version;                   /* 12 is 1.2 */
    uint32_t glsl_version;                                  /* 450; plus SP_GLSL_ES for GLSL ES */
    uint32_t as_written;                                    /* 1 turns the dialect's rewrites off */
    uint32_t library_inlines; /* 1 leaves all of legalisation to spirv-opt */
    uint32_t has_16_bit_types;
    uint32_t front_end_kind; /* an SpFrontEndKind; SP_FRONT_GLSLANG beside a command too */
    uint32_t hlsl_version;   /* 2018, 2021 or SP_HLSL_202X */
    uint32_t shader_model;   /* 65 is 6_5 */
    uint32_t buffer_layout;  /* an SpBufferLayout */
    uint32_t invert_y, dx_position_w, invariant_position;
    uint32_t discard; /* an SpDiscard */
    uint32_t spare;   /* 0; it fills the gap */
    /* By location, the sp_semantic_key of what is pinned there, or 0. */
    uint64_t varyings[SP_PINNED_LOCATIONS], attributes[SP_PINNED_LOCATIONS];
    /* A command, as words that each end in NUL; empty for a built-in front end. That of
     * SP_FRONT_DXC lacks what follows from the other options. */
    char front_end[SP_FRONT_END_SIZE];
    uint64_t front_end_identity[2];
} SpCompileOptions;

enum { SP_GLSL_ES = 1000 };

SpCompileOptions sp_default_options(void);

/* Whether the source is read as DXC reads it. */
static inline bool sp_has_dxc_language(const SpCompileOptions *options)
{
    return options->front_end_kind != SP_FRONT_GLSLANG;
}

/* Whether the front end is a program of which nothing is known. */
static inline bool sp_has_unknown_front_end(const SpCompileOptions *options)
{
    return *options->front_end && options->front_end_kind != SP_FRONT_DXC;
}

static inline bool sp_discard_demotes(const SpCompileOptions *options)
{
    return options->discard ? options->discard == SP_DISCARD_DEMOTES
                            : options->vulkan_version >= 13;
}

/* What is added to a register's number to give its binding. */
static inline uint32_t sp_binding_shift(const SpCompileOptions *options, SpRegisterClass class_,
                                        uint32_t space)
{
    return options->shifted_spaces && space >= options->shifted_spaces
               ? 0
               : options->binding_shift[class_];
}

/* `name` is in capitals, without the index. */
uint64_t sp_semantic_key(const char *name, uint32_t index);

enum { SP_MAX_SETTING_CHOICES = 12 };

/* An option that has a key in the manifest and a flag. */
typedef struct {
    const char *key;
    size_t offset;                               /* of its uint32_t in SpCompileOptions */
    const char *choices[SP_MAX_SETTING_CHOICES]; /* none for a switch */
    uint32_t values[SP_MAX_SETTING_CHOICES];
} SpSetting;

/* Ends in a zeroed one. */
extern const SpSetting sp_settings[];
size_t sp_setting_choice_count(const SpSetting *setting);
uint32_t *sp_setting_field(const SpSetting *setting, SpCompileOptions *options);

/* A setting that a flag gives to every shader, whatever the manifest says. */
typedef struct {
    const SpSetting *setting;
    uint32_t value;
} SpOverride;

/* For options that were read as bytes: whether a manifest could have given them. */
bool sp_options_are_valid(SpCompileOptions options);

#endif
