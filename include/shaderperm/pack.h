/* Reads the packs that `shaderperm build --pack` writes. C99 or C++; copy this file freely.
 *
 *     SpPack pack;
 *     SpPackModule module;
 *     uint16_t choices[] = {1, 0};
 *     if (sp_pack_open(&pack, bytes, size) == SP_PACK_OK &&
 *         sp_pack_find(&pack, sp_pack_shader_index(&pack, "Water"), choices, 2, &module) == 0)
 *         create_shader(module.code, module.code_size, module.entry);
 *
 * Nothing is allocated or copied: every pointer given out points into the caller's bytes, which
 * must stay unchanged while it is used. Any number of threads may share an open pack. No content
 * makes these functions read outside the bytes. The manual's formats.md describes the format. */
#ifndef SHADERPERM_PACK_H
#define SHADERPERM_PACK_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The latest that this file reads. Only a pack with specialised shaders has version 2. */
#define SP_PACK_VERSION 2U
#define SP_PACK_MAGIC "\x89SPPK\r\n\x1a"
/* What the searches by name give when there is no match. */
#define SP_PACK_NONE UINT32_MAX

typedef enum {
    SP_PACK_OK = 0,
    SP_PACK_NOT_A_PACK = 1,
    SP_PACK_MISALIGNED = 2,
    SP_PACK_TOO_NEW = 3,
    SP_PACK_TRUNCATED = 4,
    SP_PACK_DAMAGED = 5,
    SP_PACK_BAD_ARGUMENT = 6,
    SP_PACK_INVALID = 7,
    SP_PACK_NOT_BUILT = 8,
    SP_PACK_COMPRESSED = 9
} SpPackStatus;

typedef struct {
    const char *target; /* "spirv", "glsl", "msl", "dxil" or "hlsl" */
    uint32_t shader_count;
    uint32_t axes_id; /* equals PREFIX_ID of a generated header whose numbers fit this pack */
    const unsigned char *bytes; /* private */
} SpPack;

typedef struct {
    const char *name;
    const char *stage; /* as in the manifest: "vertex", "pixel", "compute", ... */
    uint32_t axis_count;
    uint32_t module_count;
} SpPackShader;

typedef struct {
    const char *name; /* the macro, or the label of a one_of axis */
    uint32_t value_count;
} SpPackAxis;

typedef struct {
    const void *code;       /* aligned for uint32_t; a NUL follows, so GLSL and MSL are strings */
    size_t code_size;       /* in bytes, without that NUL */
    const char *entry;      /* the entry point's name in this code */
    const char *reflection; /* JSON */
    size_t reflection_size;
    uint32_t index; /* below the shader's module_count; permutations that share it are the same */
} SpPackModule;

/* Laid out as VkSpecializationMapEntry is. */
typedef struct {
    uint32_t id;
    uint32_t offset; /* in bytes, into the values */
    size_t size;
} SpPackConstant;

/* ---- The format. Programs need nothing from here down to the next such line. ---- */

/* Byte offsets of fields, and sizes of records. A span is two words: an offset and a size. A list
 * is two words too: an offset and a count. */
// clang-format off
enum {
    SP_PK_VERSION = 8, SP_PK_SIZE = 12, SP_PK_CHECKSUM = 16, SP_PK_TARGET = 24, SP_PK_SHADERS = 32,
    SP_PK_AXES_ID = 40, SP_PK_EXTRAS = 44, SP_PK_HEADER_SIZE = 48,

    SP_PK_EXTRAS_LAYOUTS = 0, SP_PK_EXTRAS_CONSTANTS = 8, SP_PK_EXTRAS_SIZE = 16,
    SP_PK_CONSTANTS_SIZE = 8,
    SP_PK_CONSTANT_AXIS = 0, SP_PK_CONSTANT_ID = 4, SP_PK_CONSTANT_VALUES = 8, SP_PK_CONSTANT_SIZE = 16,
    SP_PK_LAYOUT_NAME = 0, SP_PK_LAYOUT_TEXT = 8, SP_PK_LAYOUT_SIZE = 16,

    SP_PK_SHADER_NAME = 0, SP_PK_SHADER_STAGE = 8, SP_PK_SHADER_AXES = 16,
    SP_PK_SHADER_MODULES = 24, SP_PK_SHADER_TABLE = 32, SP_PK_SHADER_ROOT = 40,
    SP_PK_SHADER_SIZE = 44,

    SP_PK_AXIS_NAME = 0, SP_PK_AXIS_VALUES = 8, SP_PK_AXIS_SIZE = 16, SP_PK_VALUE_SIZE = 8,

    SP_PK_MODULE_CODE = 0, SP_PK_MODULE_ENTRY = 8, SP_PK_MODULE_REFLECTION = 16,
    SP_PK_MODULE_SIZE = 24,

    SP_PK_LEAF_INVALID = 0, SP_PK_LEAF_NOT_BUILT = 1, SP_PK_LEAF_FIRST_MODULE = 3
};
// clang-format on

static inline uint32_t sp_pk_word(const unsigned char *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Each step is one-to-one, so damage within one word always shows. */
static inline uint64_t sp_pk_checksum(const unsigned char *bytes, uint32_t size)
{
    uint64_t sum = size;
    for (uint32_t at = SP_PK_TARGET; at < size; at += 4) {
        sum = (sum ^ sp_pk_word(bytes + at)) * UINT64_C(0x9e3779b97f4a7c15);
        sum ^= sum >> 32;
    }
    return sum;
}

/* The second word of a span or a list. */
static inline uint32_t sp_pk_count(const unsigned char *field)
{
    return sp_pk_word(field + 4);
}

static inline const char *sp_pk_text(const unsigned char *bytes, const unsigned char *span)
{
    return (const char *)bytes + sp_pk_word(span);
}

static inline const unsigned char *sp_pk_item(const unsigned char *bytes, const unsigned char *list,
                                              uint32_t index, size_t item_size)
{
    return bytes + sp_pk_word(list) + index * item_size;
}

static inline int sp_pk_span_fits(const unsigned char *bytes, const unsigned char *span)
{
    uint64_t end = (uint64_t)sp_pk_word(span) + sp_pk_count(span);
    return end < sp_pk_word(bytes + SP_PK_SIZE) && bytes[end] == 0;
}

/* Lists do not overlap, so together they have only so much `room`. That keeps checking linear. */
static inline int sp_pk_list_fits(const unsigned char *bytes, const unsigned char *list,
                                  uint64_t item_size, uint64_t *room)
{
    uint64_t size = sp_pk_count(list) * item_size;
    if (size > *room || sp_pk_word(list) + size > sp_pk_word(bytes + SP_PK_SIZE))
        return 0;
    *room -= size;
    return 1;
}

static inline int sp_pk_axis_fits(const unsigned char *bytes, const unsigned char *axis,
                                  uint64_t *room)
{
    const unsigned char *values = axis + SP_PK_AXIS_VALUES;
    int fits = sp_pk_span_fits(bytes, axis + SP_PK_AXIS_NAME) &&
               sp_pk_list_fits(bytes, values, SP_PK_VALUE_SIZE, room);
    for (uint32_t i = 0; fits && i < sp_pk_count(values); i++) {
        const unsigned char *value = sp_pk_item(bytes, values, i, SP_PK_VALUE_SIZE);
        fits = !sp_pk_word(value) || sp_pk_span_fits(bytes, value);
    }
    return fits;
}

static inline int sp_pk_shader_fits(const unsigned char *bytes, const unsigned char *shader,
                                    uint64_t *room)
{
    const unsigned char *axes = shader + SP_PK_SHADER_AXES;
    const unsigned char *modules = shader + SP_PK_SHADER_MODULES;
    int fits = sp_pk_span_fits(bytes, shader + SP_PK_SHADER_NAME) &&
               sp_pk_span_fits(bytes, shader + SP_PK_SHADER_STAGE) &&
               sp_pk_list_fits(bytes, axes, SP_PK_AXIS_SIZE, room) &&
               sp_pk_list_fits(bytes, modules, SP_PK_MODULE_SIZE, room) &&
               sp_pk_list_fits(bytes, shader + SP_PK_SHADER_TABLE, 4, room);
    for (uint32_t i = 0; fits && i < sp_pk_count(axes); i++)
        fits = sp_pk_axis_fits(bytes, sp_pk_item(bytes, axes, i, SP_PK_AXIS_SIZE), room);
    for (uint32_t i = 0; fits && i < sp_pk_count(modules); i++) {
        const unsigned char *module = sp_pk_item(bytes, modules, i, SP_PK_MODULE_SIZE);
        fits = sp_pk_word(module + SP_PK_MODULE_CODE) % 4 == 0 &&
               sp_pk_span_fits(bytes, module + SP_PK_MODULE_CODE) &&
               sp_pk_span_fits(bytes, module + SP_PK_MODULE_ENTRY) &&
               sp_pk_span_fits(bytes, module + SP_PK_MODULE_REFLECTION);
    }
    return fits;
}

/* NULL if the pack has none. */
static inline const unsigned char *sp_pk_extras(const unsigned char *bytes)
{
    return bytes && sp_pk_word(bytes + SP_PK_EXTRAS) ? bytes + sp_pk_word(bytes + SP_PK_EXTRAS)
                                                     : NULL;
}

/* `all` is a list with a list for each shader. */
static inline int sp_pk_constants_fit(const unsigned char *bytes, const unsigned char *all,
                                      uint64_t *room)
{
    int fits = sp_pk_list_fits(bytes, all, SP_PK_CONSTANTS_SIZE, room);
    for (uint32_t i = 0; fits && i < sp_pk_count(all); i++) {
        const unsigned char *own = sp_pk_item(bytes, all, i, SP_PK_CONSTANTS_SIZE);
        fits = sp_pk_list_fits(bytes, own, SP_PK_CONSTANT_SIZE, room);
        for (uint32_t j = 0; fits && j < sp_pk_count(own); j++)
            fits = sp_pk_list_fits(
                bytes, sp_pk_item(bytes, own, j, SP_PK_CONSTANT_SIZE) + SP_PK_CONSTANT_VALUES, 4,
                room);
    }
    return fits;
}

static inline int sp_pk_extras_fit(const unsigned char *bytes, uint32_t size, uint64_t *room)
{
    if (sp_pk_word(bytes + SP_PK_EXTRAS) > size - SP_PK_EXTRAS_SIZE)
        return 0;
    const unsigned char *layouts = sp_pk_extras(bytes);
    /* The checksum leaves out the version. */
    int needs_constants = layouts && sp_pk_count(layouts + SP_PK_EXTRAS_CONSTANTS);
    if (sp_pk_word(bytes + SP_PK_VERSION) != (needs_constants ? 2U : 1U))
        return 0;
    int fits = !layouts || (sp_pk_list_fits(bytes, layouts, SP_PK_LAYOUT_SIZE, room) &&
                            sp_pk_constants_fit(bytes, layouts + SP_PK_EXTRAS_CONSTANTS, room));
    for (uint32_t i = 0; fits && layouts && i < sp_pk_count(layouts); i++) {
        const unsigned char *layout = sp_pk_item(bytes, layouts, i, SP_PK_LAYOUT_SIZE);
        fits = sp_pk_span_fits(bytes, layout + SP_PK_LAYOUT_NAME) &&
               sp_pk_span_fits(bytes, layout + SP_PK_LAYOUT_TEXT);
    }
    return fits;
}

static inline int sp_pk_is_sound(const unsigned char *bytes, uint32_t size)
{
    const unsigned char *shaders = bytes + SP_PK_SHADERS;
    uint64_t room = size, high = sp_pk_word(bytes + SP_PK_CHECKSUM + 4);
    int fits = size >= SP_PK_HEADER_SIZE && size % 4 == 0 &&
               sp_pk_checksum(bytes, size) == (high << 32 | sp_pk_word(bytes + SP_PK_CHECKSUM)) &&
               sp_pk_span_fits(bytes, bytes + SP_PK_TARGET) &&
               sp_pk_extras_fit(bytes, size, &room) &&
               sp_pk_list_fits(bytes, shaders, SP_PK_SHADER_SIZE, &room);
    for (uint32_t i = 0; fits && i < sp_pk_count(shaders); i++)
        fits = sp_pk_shader_fits(bytes, sp_pk_item(bytes, shaders, i, SP_PK_SHADER_SIZE), &room);
    return fits;
}

static inline const unsigned char *sp_pk_shader(const SpPack *pack, uint32_t shader)
{
    if (shader >= pack->shader_count)
        return NULL;
    return sp_pk_item(pack->bytes, pack->bytes + SP_PK_SHADERS, shader, SP_PK_SHADER_SIZE);
}

static inline const unsigned char *sp_pk_axis(const SpPack *pack, uint32_t shader, uint32_t axis)
{
    const unsigned char *record = sp_pk_shader(pack, shader);
    if (!record || axis >= sp_pk_count(record + SP_PK_SHADER_AXES))
        return NULL;
    return sp_pk_item(pack->bytes, record + SP_PK_SHADER_AXES, axis, SP_PK_AXIS_SIZE);
}

/* ---- The interface. Shaders, axes and values are numbered from 0, as the manifest lists them. */

/* For a pack that `build --compress` wrote, which is one zstd frame: the size that it unpacks to.
 * Unpack it with ZSTD_decompress, and open the result. 0 for any other bytes. */
static inline uint64_t sp_pack_unpacked_size(const void *bytes, size_t size)
{
    const unsigned char *frame = (const unsigned char *)bytes;
    if (!frame || size < 5 || sp_pk_word(frame) != 0xFD2FB528U)
        return 0;
    unsigned code = frame[4] >> 6, is_one_segment = frame[4] >> 5 & 1;
    size_t at = 6 - is_one_segment + (1U << (frame[4] & 3)) / 2;
    size_t length = code ? 1U << code : is_one_segment;
    uint64_t unpacked = 0;
    for (size_t i = length; at + length <= size && i--;)
        unpacked = unpacked << 8 | frame[at + i];
    return at + length <= size && length == 2 ? unpacked + 256 : unpacked;
}

/* Checks every byte once. `bytes` is aligned to 4; what follows the pack's end is ignored. After a
 * failure `pack` is an empty pack. */
static inline SpPackStatus sp_pack_open(SpPack *pack, const void *bytes, size_t size)
{
    const unsigned char *start = (const unsigned char *)bytes;
    memset(pack, 0, sizeof *pack);
    pack->target = "";
    if (sp_pack_unpacked_size(bytes, size))
        return SP_PACK_COMPRESSED;
    if (!start || memcmp(start, SP_PACK_MAGIC, size < 8 ? size : 8) != 0)
        return SP_PACK_NOT_A_PACK;
    if ((uintptr_t)start % 4)
        return SP_PACK_MISALIGNED;
    if (size < SP_PK_HEADER_SIZE)
        return SP_PACK_TRUNCATED;
    if (sp_pk_word(start + SP_PK_VERSION) - 1 >= SP_PACK_VERSION)
        return sp_pk_word(start + SP_PK_VERSION) ? SP_PACK_TOO_NEW : SP_PACK_DAMAGED;
    if (size < sp_pk_word(start + SP_PK_SIZE))
        return SP_PACK_TRUNCATED;
    if (!sp_pk_is_sound(start, sp_pk_word(start + SP_PK_SIZE)))
        return SP_PACK_DAMAGED;
    pack->target = sp_pk_text(start, start + SP_PK_TARGET);
    pack->shader_count = sp_pk_count(start + SP_PK_SHADERS);
    pack->axes_id = sp_pk_word(start + SP_PK_AXES_ID);
    pack->bytes = start;
    return SP_PACK_OK;
}

/* One of a shader's distinct modules, to create them all ahead of time. Zeroed after a failure. */
static inline SpPackStatus sp_pack_module(const SpPack *pack, uint32_t shader, uint32_t index,
                                          SpPackModule *module)
{
    const unsigned char *record = sp_pk_shader(pack, shader);
    memset(module, 0, sizeof *module);
    if (!record || index >= sp_pk_count(record + SP_PK_SHADER_MODULES))
        return SP_PACK_BAD_ARGUMENT;
    record = sp_pk_item(pack->bytes, record + SP_PK_SHADER_MODULES, index, SP_PK_MODULE_SIZE);
    module->code = sp_pk_text(pack->bytes, record + SP_PK_MODULE_CODE);
    module->code_size = sp_pk_count(record + SP_PK_MODULE_CODE);
    module->entry = sp_pk_text(pack->bytes, record + SP_PK_MODULE_ENTRY);
    module->reflection = sp_pk_text(pack->bytes, record + SP_PK_MODULE_REFLECTION);
    module->reflection_size = sp_pk_count(record + SP_PK_MODULE_REFLECTION);
    module->index = index;
    return SP_PACK_OK;
}

/* Finds the permutation in which each axis takes the value numbered choices[axis]. There must be
 * exactly one choice for each axis. `module` is zeroed after a failure. */
static inline SpPackStatus sp_pack_find(const SpPack *pack, uint32_t shader,
                                        const uint16_t *choices, size_t choice_count,
                                        SpPackModule *module)
{
    const unsigned char *record = sp_pk_shader(pack, shader);
    memset(module, 0, sizeof *module);
    if (!record || choice_count != sp_pk_count(record + SP_PK_SHADER_AXES))
        return SP_PACK_BAD_ARGUMENT;
    const unsigned char *axes = pack->bytes + sp_pk_word(record + SP_PK_SHADER_AXES);
    const unsigned char *table = pack->bytes + sp_pk_word(record + SP_PK_SHADER_TABLE);
    size_t word_count = sp_pk_count(record + SP_PK_SHADER_TABLE);
    uint32_t at = sp_pk_word(record + SP_PK_SHADER_ROOT);
    for (size_t axis = 0; axis < choice_count; axis++) {
        size_t node = at / 2, edge = node + 1 + choices[axis];
        if (choices[axis] >= sp_pk_count(axes + axis * SP_PK_AXIS_SIZE + SP_PK_AXIS_VALUES))
            return SP_PACK_BAD_ARGUMENT;
        if (at % 2 == 0 && edge < word_count && sp_pk_word(table + 4 * node) == axis)
            at = sp_pk_word(table + 4 * edge);
    }
    if (at % 2 == 0)
        return SP_PACK_DAMAGED;
    if (at / 2 < SP_PK_LEAF_FIRST_MODULE)
        return at / 2 == SP_PK_LEAF_INVALID ? SP_PACK_INVALID : SP_PACK_NOT_BUILT;
    if (sp_pack_module(pack, shader, at / 2 - SP_PK_LEAF_FIRST_MODULE, module) != SP_PACK_OK)
        return SP_PACK_DAMAGED;
    return SP_PACK_OK;
}

/* For a shader with "specialize": the constants that make its module the permutation that
 * sp_pack_find was asked for. Both arrays have room for one item for each choice. `*count` gets how
 * many were filled, which is 0 for any other shader and after a failure. Some may be for other
 * modules of the shader; Vulkan and Metal ignore those. */
static inline SpPackStatus sp_pack_constants(const SpPack *pack, uint32_t shader,
                                             const uint16_t *choices, size_t choice_count,
                                             SpPackConstant *constants, int32_t *values,
                                             uint32_t *count)
{
    const unsigned char *record = sp_pk_shader(pack, shader), *extras = sp_pk_extras(pack->bytes);
    *count = 0;
    if (!record || choice_count != sp_pk_count(record + SP_PK_SHADER_AXES))
        return SP_PACK_BAD_ARGUMENT;
    if (!extras || shader >= sp_pk_count(extras + SP_PK_EXTRAS_CONSTANTS))
        return SP_PACK_OK;
    const unsigned char *own =
        sp_pk_item(pack->bytes, extras + SP_PK_EXTRAS_CONSTANTS, shader, SP_PK_CONSTANTS_SIZE);
    for (uint32_t i = 0; i < sp_pk_count(own); i++) {
        const unsigned char *constant = sp_pk_item(pack->bytes, own, i, SP_PK_CONSTANT_SIZE);
        uint32_t axis = sp_pk_word(constant + SP_PK_CONSTANT_AXIS);
        if (i >= choice_count || axis >= choice_count)
            return SP_PACK_DAMAGED;
        if (choices[axis] >= sp_pk_count(constant + SP_PK_CONSTANT_VALUES))
            return SP_PACK_BAD_ARGUMENT;
        uint32_t word =
            sp_pk_word(sp_pk_item(pack->bytes, constant + SP_PK_CONSTANT_VALUES, choices[axis], 4));
        memcpy(&values[i], &word, sizeof word);
        constants[i].id = sp_pk_word(constant + SP_PK_CONSTANT_ID);
        constants[i].offset = 4 * i;
        constants[i].size = 4;
    }
    *count = sp_pk_count(own);
    return SP_PACK_OK;
}

/* Zeroed if there is no such shader. */
static inline SpPackShader sp_pack_shader(const SpPack *pack, uint32_t shader)
{
    const unsigned char *record = sp_pk_shader(pack, shader);
    SpPackShader found = {NULL, NULL, 0, 0};
    if (record) {
        found.name = sp_pk_text(pack->bytes, record + SP_PK_SHADER_NAME);
        found.stage = sp_pk_text(pack->bytes, record + SP_PK_SHADER_STAGE);
        found.axis_count = sp_pk_count(record + SP_PK_SHADER_AXES);
        found.module_count = sp_pk_count(record + SP_PK_SHADER_MODULES);
    }
    return found;
}

/* Zeroed if there is no such axis. */
static inline SpPackAxis sp_pack_axis(const SpPack *pack, uint32_t shader, uint32_t axis)
{
    const unsigned char *record = sp_pk_axis(pack, shader, axis);
    SpPackAxis found = {NULL, 0};
    if (record) {
        found.name = sp_pk_text(pack->bytes, record + SP_PK_AXIS_NAME);
        found.value_count = sp_pk_count(record + SP_PK_AXIS_VALUES);
    }
    return found;
}

/* A value's text, or on a one_of axis its macro. NULL for the manifest's null, and if there is no
 * such value. */
static inline const char *sp_pack_value(const SpPack *pack, uint32_t shader, uint32_t axis,
                                        uint32_t value)
{
    const unsigned char *record = sp_pk_axis(pack, shader, axis);
    if (!record || value >= sp_pk_count(record + SP_PK_AXIS_VALUES))
        return NULL;
    record = sp_pk_item(pack->bytes, record + SP_PK_AXIS_VALUES, value, SP_PK_VALUE_SIZE);
    return sp_pk_word(record) ? sp_pk_text(pack->bytes, record) : NULL;
}

/* These three compare with each name in turn, so keep their results. Each passes on a
 * SP_PACK_NONE that it is given. */
static inline uint32_t sp_pack_shader_index(const SpPack *pack, const char *name)
{
    for (uint32_t i = 0; i < pack->shader_count; i++)
        if (strcmp(sp_pk_text(pack->bytes, sp_pk_shader(pack, i) + SP_PK_SHADER_NAME), name) == 0)
            return i;
    return SP_PACK_NONE;
}

static inline uint32_t sp_pack_axis_index(const SpPack *pack, uint32_t shader, const char *name)
{
    const unsigned char *axis;
    for (uint32_t i = 0; (axis = sp_pk_axis(pack, shader, i)) != NULL; i++)
        if (strcmp(sp_pk_text(pack->bytes, axis + SP_PK_AXIS_NAME), name) == 0)
            return i;
    return SP_PACK_NONE;
}

/* `text` is as sp_pack_value gives it, NULL included. */
static inline uint32_t sp_pack_value_index(const SpPack *pack, uint32_t shader, uint32_t axis,
                                           const char *text)
{
    uint32_t count = sp_pack_axis(pack, shader, axis).value_count;
    for (uint32_t i = 0; i < count; i++) {
        const char *value = sp_pack_value(pack, shader, axis, i);
        if (value && text ? strcmp(value, text) == 0 : value == text)
            return i;
    }
    return SP_PACK_NONE;
}

/* The merged layout, as JSON, of the pipeline of that name or of the shader of that name. NULL if
 * the pack has none for it. */
static inline const char *sp_pack_layout(const SpPack *pack, const char *name)
{
    const unsigned char *layouts = sp_pk_extras(pack->bytes);
    for (uint32_t i = 0; layouts && i < sp_pk_count(layouts); i++) {
        const unsigned char *layout = sp_pk_item(pack->bytes, layouts, i, SP_PK_LAYOUT_SIZE);
        if (strcmp(sp_pk_text(pack->bytes, layout + SP_PK_LAYOUT_NAME), name) == 0)
            return sp_pk_text(pack->bytes, layout + SP_PK_LAYOUT_TEXT);
    }
    return NULL;
}

static inline const char *sp_pack_status_text(SpPackStatus status)
{
    static const char *const texts[] = {
        "all is well",
        "this is not a shader pack",
        "the pack's address is not a multiple of 4",
        "the pack needs a newer shaderperm/pack.h",
        "the pack is cut short",
        "the pack is damaged",
        "the pack has no such shader, axis, value or module",
        "the permutation is not valid",
        "the permutation was not built for this pack",
        "the pack is compressed; unpack it with zstd first",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

#endif
