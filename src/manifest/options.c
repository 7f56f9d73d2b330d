/* How a shader is compiled. Each key works at the top and in a shader, which overrides it. */
#include "manifest/command.h"
#include "manifest/sections.h"

#include <ctype.h>
#include <string.h>

/* Leaves room for any register number below the 2^32 that a binding can hold. */
#define MAX_BINDING_SHIFT 1000000000

const char *const sp_stage_names[SP_STAGE_COUNT] = {
    "vertex", "pixel", "compute", "geometry", "hull", "domain", "mesh", "amplification", "library"};
const char *const sp_target_names[SP_TARGET_COUNT] = {"spirv", "glsl", "msl", "dxil", "hlsl"};
const char *const sp_stage_profiles[SP_STAGE_COUNT] = {"vs", "ps", "cs", "gs", "hs",
                                                       "ds", "ms", "as", "lib"};

int sp_stage_rank(SpStage stage)
{
    static const int ranks[SP_STAGE_COUNT] = {
        [SP_STAGE_VERTEX] = 0,   [SP_STAGE_HULL] = 1,          [SP_STAGE_DOMAIN] = 2,
        [SP_STAGE_GEOMETRY] = 3, [SP_STAGE_AMPLIFICATION] = 4, [SP_STAGE_MESH] = 5,
        [SP_STAGE_PIXEL] = 6,    [SP_STAGE_COMPUTE] = 7,       [SP_STAGE_LIBRARY] = 8};
    return ranks[stage];
}

bool sp_stage_precedes(SpStage earlier, SpStage later)
{
    if (later == SP_STAGE_MESH)
        return earlier == SP_STAGE_AMPLIFICATION;
    return sp_stage_rank(earlier) < sp_stage_rank(later) && later != SP_STAGE_AMPLIFICATION &&
           sp_stage_rank(later) <= sp_stage_rank(SP_STAGE_PIXEL);
}

const char *const sp_option_keys[] = {"targets",
                                      "paste",
                                      "bindings",
                                      "locations",
                                      "attributes",
                                      "optimize",
                                      "debug",
                                      "warnings_as_errors",
                                      "matrix_packing",
                                      "vulkan_version",
                                      "glsl_version",
                                      "msl_version",
                                      "msl_platform",
                                      "front_end",
                                      "rewrites",
                                      "native_16_bit_types",
                                      "inliner",
                                      "hlsl_version",
                                      "shader_model",
                                      "buffer_layout",
                                      "invert_y",
                                      "dx_position_w",
                                      "invariant_position",
                                      "discard",
                                      "dxc_arguments",
                                      NULL};

#define FIELD(name) offsetof(SpCompileOptions, name)

const SpSetting sp_settings[] = {
    {"optimize",
     FIELD(optimize),
     {"none", "speed", "size"},
     {SP_OPTIMIZE_NONE, SP_OPTIMIZE_SPEED, SP_OPTIMIZE_SIZE}},
    {.key = "debug", .offset = FIELD(debug)},
    {.key = "warnings_as_errors", .offset = FIELD(warnings_as_errors)},
    {"matrix_packing", FIELD(row_major), {"column_major", "row_major"}, {0, 1}},
    {"vulkan_version", FIELD(vulkan_version), {"1.0", "1.1", "1.2", "1.3"}, {10, 11, 12, 13}},
    {"glsl_version",
     FIELD(glsl_version),
     {"330", "400", "410", "420", "430", "440", "450", "460", "300es", "310es", "320es"},
     {330, 400, 410, 420, 430, 440, 450, 460, SP_GLSL_ES + 300, SP_GLSL_ES + 310,
      SP_GLSL_ES + 320}},
    {"msl_version",
     FIELD(msl_version),
     {"2.0", "2.1", "2.2", "2.3", "2.4", "3.0"},
     {20, 21, 22, 23, 24, 30}},
    {"msl_platform", FIELD(for_ios), {"macos", "ios"}, {0, 1}},
    {"rewrites", FIELD(as_written), {"on", "off"}, {0, 1}},
    {.key = "native_16_bit_types", .offset = FIELD(has_16_bit_types)},
    {"inliner", FIELD(library_inlines), {"fast", "spirv-opt"}, {0, 1}},
    {"front_end",
     FIELD(front_end_kind),
     {"glslang", "native", "dxc"},
     {SP_FRONT_GLSLANG, SP_FRONT_NATIVE, SP_FRONT_DXC}},
    {"hlsl_version", FIELD(hlsl_version), {"2018", "2021", "202x"}, {2018, 2021, SP_HLSL_202X}},
    {"shader_model",
     FIELD(shader_model),
     {"6_0", "6_1", "6_2", "6_3", "6_4", "6_5", "6_6", "6_7", "6_8"},
     {60, 61, 62, 63, 64, 65, 66, 67, 68}},
    {"buffer_layout",
     FIELD(buffer_layout),
     {"vulkan", "dx", "scalar", "gl"},
     {SP_LAYOUT_VULKAN, SP_LAYOUT_DX, SP_LAYOUT_SCALAR, SP_LAYOUT_GL}},
    {.key = "invert_y", .offset = FIELD(invert_y)},
    {.key = "dx_position_w", .offset = FIELD(dx_position_w)},
    {.key = "invariant_position", .offset = FIELD(invariant_position)},
    {"discard",
     FIELD(discard),
     {"auto", "kill", "demote"},
     {SP_DISCARD_BY_VERSION, SP_DISCARD_KILLS, SP_DISCARD_DEMOTES}},
    {0},
};

static const char *const paste_names[] = {[SP_PASTE_ISO] = "iso", [SP_PASTE_FXC] = "fxc"};
static const char *const register_keys[SP_REGISTER_COUNT + 1] = {"b", "t", "s", "u", NULL};

SpCompileOptions sp_default_options(void)
{
    return (SpCompileOptions){.binding_shift = {0, 100, 200, 300},
                              .vulkan_version = 11,
                              .glsl_version = 450,
                              .msl_version = 23,
                              .hlsl_version = 2018,
                              .shader_model = 65};
}

uint64_t sp_semantic_key(const char *name, uint32_t index)
{
    return sp_hash_field(sp_key(index, 0), "semantic", name, strlen(name)).low | 1;
}

size_t sp_setting_choice_count(const SpSetting *setting)
{
    size_t count = 0;
    while (count < SP_MAX_SETTING_CHOICES && setting->choices[count])
        count++;
    return count;
}

uint32_t *sp_setting_field(const SpSetting *setting, SpCompileOptions *options)
{
    return (uint32_t *)((char *)options + setting->offset);
}

bool sp_options_are_valid(SpCompileOptions options)
{
    bool valid =
        !options.front_end[SP_FRONT_END_SIZE - 1] && !options.front_end[SP_FRONT_END_SIZE - 2];
    valid &= options.shifted_spaces <= SP_MAX_SHIFTED_SPACES && options.numbers_as_dxc <= 1;
    for (size_t i = 0; i < SP_REGISTER_COUNT; i++)
        valid &= options.binding_shift[i] <= MAX_BINDING_SHIFT;
    for (const SpSetting *setting = sp_settings; setting->key; setting++) {
        uint32_t value = *sp_setting_field(setting, &options);
        size_t count = sp_setting_choice_count(setting);
        bool is_known = !count && value <= 1;
        for (size_t i = 0; i < count; i++)
            is_known |= value == setting->values[i];
        valid &= is_known;
    }
    return valid;
}

void sp_read_setting(SpField field, const SpSetting *setting, uint32_t *value)
{
    size_t count = sp_setting_choice_count(setting);
    if (!count) {
        *value = sp_field_bool(field, *value);
        return;
    }
    /* A version may be written as a number. */
    for (size_t i = 0; i < count && cJSON_IsNumber(field.json); i++) {
        if (!strcmp(field.json->valuestring, setting->choices[i])) {
            *value = setting->values[i];
            return;
        }
    }
    size_t choice = sp_field_choice(field, setting->choices, count, count);
    if (choice < count)
        *value = setting->values[choice];
}

static uint64_t key_of_semantic(SpArena *arena, const char *written)
{
    char *name = sp_arena_strdup(arena, written), *digits = name;
    for (char *at = name; *at; at++) {
        *at = (char)toupper((unsigned char)*at);
        if (!isdigit((unsigned char)*at))
            digits = at + 1;
    }
    uint32_t index = (uint32_t)strtoul(digits, NULL, 10);
    *digits = '\0';
    return sp_semantic_key(name, index);
}

/* A shader's table replaces that of the top level whole. */
static void read_pins(SpField field, uint64_t *pins)
{
    if (!field.json)
        return;
    memset(pins, 0, SP_PINNED_LOCATIONS * sizeof *pins);
    SpFields members = sp_field_members(field, SP_PINNED_LOCATIONS);
    SP_EACH (member, members) {
        const char *semantic = sp_field_key_identifier(*member);
        int64_t location = sp_field_integer(*member, 0, SP_PINNED_LOCATIONS - 1, -1);
        if (!semantic || location < 0)
            continue;
        uint64_t key = key_of_semantic(field.reader->scratch, semantic);
        for (int other = 0; other < SP_PINNED_LOCATIONS; other++)
            if (pins[other] == key)
                sp_field_key_error(*member, "this semantic is already at location %d", other);
        if (pins[location])
            sp_field_error(*member, "another semantic is already at location %d", (int)location);
        pins[location] = key;
    }
}

static void read_targets(SpField field, unsigned *targets)
{
    SpFields list = sp_field_strings(field, SP_MAX_ENTRIES);
    if (!list.items)
        return;
    if (!list.count)
        sp_field_error(field, "the list is empty");
    *targets = 0;
    for (size_t i = 0; i < list.count; i++)
        *targets |= 1U << sp_field_choice(list.items[i], sp_target_names, SP_TARGET_COUNT, 0);
    field.reader->named_targets |= *targets;
}

static void read_bindings(SpField field, SpCompileOptions *options)
{
    static const char *const rule_keys[] = {"spaces", "unnumbered", NULL};
    static const char *const rules[] = {"by_class", "dxc"};
    uint32_t *shifts = options->binding_shift;
    if (!SP_FIELD_RECORD(field, register_keys, rule_keys))
        return;
    options->shifted_spaces = (uint32_t)sp_field_integer(
        sp_field(field, "spaces"), 1, SP_MAX_SHIFTED_SPACES, options->shifted_spaces);
    options->numbers_as_dxc = (uint32_t)sp_field_choice(
        sp_field(field, "unnumbered"), rules, SP_COUNT_OF(rules), options->numbers_as_dxc);
    for (size_t i = 0; i < SP_REGISTER_COUNT; i++)
        shifts[i] = (uint32_t)sp_field_integer(sp_field(field, register_keys[i]), 0,
                                               MAX_BINDING_SHIFT, shifts[i]);
}

void sp_read_options(SpField object, SpShader *shader)
{
    read_targets(sp_field(object, "targets"), &shader->targets);
    shader->paste = (SpPaste)sp_field_choice(sp_field(object, "paste"), paste_names,
                                             SP_COUNT_OF(paste_names), shader->paste);
    read_bindings(sp_field(object, "bindings"), &shader->options);
    sp_read_dxc_arguments(sp_field(object, "dxc_arguments"), shader);
    read_pins(sp_field(object, "locations"), shader->options.varyings);
    read_pins(sp_field(object, "attributes"), shader->options.attributes);
    for (const SpSetting *setting = sp_settings; setting->key; setting++) {
        SpField field = sp_field(object, setting->key);
        if (setting->offset != FIELD(front_end_kind) || !sp_read_command(field, &shader->options))
            sp_read_setting(field, setting, sp_setting_field(setting, &shader->options));
    }
}

void sp_apply_overrides(const SpReader *reader, SpCompileOptions *options)
{
    for (size_t i = 0; i < reader->override_count; i++) {
        const SpOverride *override = &reader->overrides[i];
        *sp_setting_field(override->setting, options) = override->value;
        if (override->setting->offset == FIELD(front_end_kind))
            sp_clear_command(options);
    }
}
