/* The records come first and the bytes that they point to after, so that a lookup touches few
 * pages of a mapped pack. */
#include "export/pack.h"

#include "base/text.h"
#include "shaderperm/pack.h"
#include "store/folder.h"

#include <zstd.h>

enum { CODE_ALIGNMENT = 16 };

_Static_assert((int)SP_PK_LEAF_INVALID == (int)SP_LEAF_INVALID &&
                   (int)SP_PK_LEAF_NOT_BUILT == (int)SP_LEAF_NOT_BUILT &&
                   (int)SP_PK_LEAF_FIRST_MODULE == (int)SP_LEAF_FIRST_MODULE,
               "a pack holds the index's tables as they are");

typedef struct {
    const char *folder;
    SpTarget target;
    SpBuf *pack;
    SpMap offset_by_content;
    SpBuf file;
    SpArena *arena;
    SpDiags *diags;
} Writer;

static void set_word(Writer *writer, size_t field, size_t value)
{
    uint32_t word = sp_little_endian((uint32_t)value);
    memcpy(writer->pack->data + field, &word, sizeof word);
}

static size_t get_word(const Writer *writer, size_t field)
{
    return sp_pk_word((const unsigned char *)writer->pack->data + field);
}

static void align_to(SpBuf *pack, size_t alignment)
{
    while (pack->size % alignment)
        sp_buf_putc(pack, 0);
}

/* Appends zeroed items, and returns the offset of the first. */
static size_t add_list(Writer *writer, size_t field, size_t count, size_t item_size)
{
    align_to(writer->pack, 4);
    size_t start = writer->pack->size;
    for (size_t i = 0; i < count * item_size; i += 4)
        sp_buf_add(writer->pack, &(uint32_t){0}, 4);
    set_word(writer, field, start);
    set_word(writer, field + 4, count);
    return start;
}

static void add_span(Writer *writer, size_t field, const char *bytes, size_t size, size_t alignment)
{
    SpHash key = sp_hash_field(sp_key(alignment, 0), "span", bytes, size);
    if (!sp_map_get(&writer->offset_by_content, key)) {
        align_to(writer->pack, alignment);
        sp_map_put(&writer->offset_by_content, key, writer->pack->size);
        sp_buf_add(writer->pack, bytes, size);
        sp_buf_putc(writer->pack, 0);
    }
    set_word(writer, field, sp_map_get(&writer->offset_by_content, key));
    set_word(writer, field + 4, size);
}

static void add_text(Writer *writer, size_t field, const char *text)
{
    if (text)
        add_span(writer, field, text, strlen(text), 1);
}

static void add_axis(Writer *writer, size_t record, const SpAxis *axis)
{
    size_t values =
        add_list(writer, record + SP_PK_AXIS_VALUES, axis->value_count, SP_PK_VALUE_SIZE);
    add_text(writer, record + SP_PK_AXIS_NAME, axis->name);
    for (size_t i = 0; i < axis->value_count; i++)
        add_text(writer, values + i * SP_PK_VALUE_SIZE, sp_axis_value_name(axis, i));
}

static void add_shader(Writer *writer, size_t record, const SpIndexShader *shader)
{
    bool is_built = shader->targets >> writer->target & 1;
    SpTable table = is_built ? shader->table : (SpTable){.root = SP_LEAF_NOT_BUILT << 1 | 1};
    size_t axes = add_list(writer, record + SP_PK_SHADER_AXES, shader->axis_count, SP_PK_AXIS_SIZE);
    size_t words = add_list(writer, record + SP_PK_SHADER_TABLE, table.word_count, 4);
    for (size_t i = 0; i < table.word_count; i++)
        set_word(writer, words + 4 * i, table.words[i]);
    set_word(writer, record + SP_PK_SHADER_ROOT, table.root);
    add_list(writer, record + SP_PK_SHADER_MODULES, is_built ? shader->module_count : 0,
             SP_PK_MODULE_SIZE);
    add_text(writer, record + SP_PK_SHADER_NAME, shader->name);
    add_text(writer, record + SP_PK_SHADER_STAGE, sp_stage_names[shader->stage]);
    for (size_t i = 0; i < shader->axis_count; i++)
        add_axis(writer, axes + i * SP_PK_AXIS_SIZE, &shader->axes[i]);
}

/* In Metal a reserved name has been changed, so it is read from the code in `writer->file`: the
 * last function there is the entry point. */
static const char *name_entry(Writer *writer, const SpIndexShader *shader)
{
    if (writer->target != SP_TARGET_MSL)
        return writer->target == SP_TARGET_GLSL ? "main" : shader->entry;
    const char *code = sp_buf_text(&writer->file), *head = NULL;
    for (const char *body = code; (body = strstr(body, ")\n{\n")); body++)
        head = body;
    while (head && head > code && head[-1] != '\n')
        head--;
    /* Attributes such as [[ patch(quad, 4) ]] may come first. */
    while (head && sp_starts_with(head, "[[") && strstr(head, "]] "))
        head = strstr(head, "]] ") + 3;
    if (!head)
        return shader->entry;
    const char *end = head + strcspn(head, "("), *start = end;
    while (start > head && start[-1] != ' ')
        start--;
    return sp_arena_copy(writer->arena, start, (size_t)(end - start));
}

static bool add_module(Writer *writer, size_t record, const SpIndexShader *shader,
                       const SpModuleFiles *module)
{
    SpBuf *file = &writer->file;
    if (!sp_folder_get(writer->folder, writer->target, module->files[writer->target], file,
                       writer->arena, writer->diags))
        return false;
    add_span(writer, record + SP_PK_MODULE_CODE, file->data, file->size, CODE_ALIGNMENT);
    add_text(writer, record + SP_PK_MODULE_ENTRY, name_entry(writer, shader));
    sp_buf_truncate(file, 0);
    if (shader->has_reflection &&
        !sp_folder_get(writer->folder, SP_STORED_REFLECTION, module->files[SP_STORED_REFLECTION],
                       file, writer->arena, writer->diags))
        return false;
    add_text(writer, record + SP_PK_MODULE_REFLECTION, sp_buf_text(file));
    if (writer->pack->size <= UINT32_MAX - CODE_ALIGNMENT)
        return true;
    sp_diag(writer->diags, SP_SETUP_ERROR, SP_NOWHERE,
            "the %s pack is over the limit of 4 GiB; split the manifest, or build a part",
            sp_target_names[writer->target]);
    return false;
}

static bool add_modules(Writer *writer, size_t record, const SpIndexShader *shader)
{
    size_t first = get_word(writer, record + SP_PK_SHADER_MODULES);
    size_t count = get_word(writer, record + SP_PK_SHADER_MODULES + 4);
    for (size_t i = 0; i < count; i++)
        if (!add_module(writer, first + i * SP_PK_MODULE_SIZE, shader, &shader->modules[i]))
            return false;
    return true;
}

/* Gives their offset. */
static size_t add_extras(Writer *writer)
{
    if (!get_word(writer, SP_PK_EXTRAS)) {
        align_to(writer->pack, 4);
        set_word(writer, SP_PK_EXTRAS, writer->pack->size);
        sp_buf_add(writer->pack, (char[SP_PK_EXTRAS_SIZE]){0}, SP_PK_EXTRAS_SIZE);
    }
    return get_word(writer, SP_PK_EXTRAS);
}

static void add_constants(Writer *writer, size_t field, const SpIndexShader *shader)
{
    size_t count = 0;
    for (size_t axis = 0; axis < shader->axis_count; axis++)
        count += sp_index_constant(shader, axis) != SP_NO_CONSTANT;
    size_t record = add_list(writer, field, count, SP_PK_CONSTANT_SIZE);
    for (size_t axis = 0; axis < shader->axis_count; axis++) {
        if (sp_index_constant(shader, axis) == SP_NO_CONSTANT)
            continue;
        int32_t numbers[SP_MAX_AXIS_VALUES];
        size_t value_count = shader->axes[axis].value_count;
        size_t values = add_list(writer, record + SP_PK_CONSTANT_VALUES, value_count, 4);
        sp_axis_numbers(&shader->axes[axis], numbers);
        for (size_t i = 0; i < value_count; i++)
            set_word(writer, values + 4 * i, (uint32_t)numbers[i]);
        set_word(writer, record + SP_PK_CONSTANT_AXIS, axis);
        set_word(writer, record + SP_PK_CONSTANT_ID, shader->constant_ids[axis]);
        record += SP_PK_CONSTANT_SIZE;
    }
}

/* Gives the pack's version: a reader that knows no constants must refuse a pack that needs them. */
static uint32_t add_all_constants(Writer *writer, const SpIndex *index)
{
    bool has_any = false;
    for (size_t i = 0; i < index->shader_count; i++)
        has_any |=
            index->shaders[i].constant_ids && index->shaders[i].targets >> writer->target & 1;
    if (!has_any || writer->target >= SP_MODULE_TARGET_COUNT)
        return 1;
    size_t lists = add_list(writer, add_extras(writer) + SP_PK_EXTRAS_CONSTANTS,
                            index->shader_count, SP_PK_CONSTANTS_SIZE);
    for (size_t i = 0; i < index->shader_count; i++)
        add_constants(writer, lists + i * SP_PK_CONSTANTS_SIZE, &index->shaders[i]);
    return 2;
}

/* Under the pipelines' names first, and then under those of their shaders. */
static bool add_layouts(Writer *writer, const SpIndex *index)
{
    size_t count = index->pipelines.count;
    SP_EACH (pipeline, index->pipelines)
        count += pipeline->shader_count;
    if (!count || writer->target >= SP_MODULE_TARGET_COUNT)
        return true;
    size_t own =
        add_list(writer, add_extras(writer) + SP_PK_EXTRAS_LAYOUTS, count, SP_PK_LAYOUT_SIZE);
    size_t of_shader = own + index->pipelines.count * SP_PK_LAYOUT_SIZE;
    SP_EACH (pipeline, index->pipelines) {
        if (!sp_folder_get(writer->folder, SP_STORED_REFLECTION, pipeline->layout, &writer->file,
                           writer->arena, writer->diags))
            return false;
        add_text(writer, own + SP_PK_LAYOUT_NAME, pipeline->name);
        add_text(writer, own + SP_PK_LAYOUT_TEXT, sp_buf_text(&writer->file));
        for (size_t i = 0; i < pipeline->shader_count; i++, of_shader += SP_PK_LAYOUT_SIZE) {
            memcpy(writer->pack->data + of_shader, writer->pack->data + own, SP_PK_LAYOUT_SIZE);
            add_text(writer, of_shader + SP_PK_LAYOUT_NAME,
                     index->shaders[pipeline->shaders[i]].name);
        }
        own += SP_PK_LAYOUT_SIZE;
    }
    return true;
}

static void seal(Writer *writer)
{
    SpBuf *pack = writer->pack;
    align_to(pack, CODE_ALIGNMENT);
    uint64_t sum = sp_pk_checksum((const unsigned char *)pack->data, (uint32_t)pack->size);
    set_word(writer, SP_PK_SIZE, pack->size);
    set_word(writer, SP_PK_CHECKSUM, sum);
    set_word(writer, SP_PK_CHECKSUM + 4, sum >> 32);
}

bool sp_pack_write(const SpIndex *index, const char *folder, SpTarget target, SpBuf *pack,
                   SpDiags *diags)
{
    static const char header[SP_PK_HEADER_SIZE] = SP_PACK_MAGIC;
    Writer writer = {folder, target, pack, .arena = sp_arena_new(), .diags = diags};
    sp_buf_add(pack, header, sizeof header);
    set_word(&writer, SP_PK_AXES_ID, sp_axes_id(index));
    size_t shaders = add_list(&writer, SP_PK_SHADERS, index->shader_count, SP_PK_SHADER_SIZE);
    add_text(&writer, SP_PK_TARGET, sp_target_names[target]);
    for (size_t i = 0; i < index->shader_count; i++)
        add_shader(&writer, shaders + i * SP_PK_SHADER_SIZE, &index->shaders[i]);

    set_word(&writer, SP_PK_VERSION, add_all_constants(&writer, index));
    bool is_whole = add_layouts(&writer, index);
    for (size_t i = 0; is_whole && i < index->shader_count; i++)
        is_whole = add_modules(&writer, shaders + i * SP_PK_SHADER_SIZE, &index->shaders[i]);
    if (is_whole)
        seal(&writer);
    sp_map_free(&writer.offset_by_content);
    sp_buf_free(&writer.file);
    sp_arena_free(writer.arena);
    return is_whole;
}

/* Modules of one family are much alike, so the window spans them all, up to what every reader of
 * zstd takes without being asked. */
void sp_pack_compress(const SpBuf *pack, SpBuf *frame)
{
    enum { LEVEL = 19, WINDOW_LOG = 27 };
    ZSTD_CCtx *context = ZSTD_createCCtx();
    size_t bound = ZSTD_compressBound(pack->size);
    frame->data = sp_vec_reserve(frame->data, bound + 1, &frame->capacity, 1);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, WINDOW_LOG);
    size_t size = ZSTD_compress2(context, frame->data, bound, pack->data, pack->size);
    frame->size = ZSTD_isError(size) ? 0 : size;
    ZSTD_freeCCtx(context);
}

static SpHash hash_name(SpHash key, const char *tag, const char *name)
{
    return name ? sp_hash_field(key, tag, name, strlen(name)) : sp_hash_field(key, "null", "", 0);
}

uint32_t sp_axes_id(const SpIndex *index)
{
    SpHash key = {0};
    for (size_t i = 0; i < index->shader_count; i++) {
        const SpIndexShader *shader = &index->shaders[i];
        key = hash_name(key, "shader", shader->name);
        for (size_t axis = 0; axis < shader->axis_count; axis++) {
            key = hash_name(key, "axis", shader->axes[axis].name);
            for (size_t value = 0; value < shader->axes[axis].value_count; value++)
                key = hash_name(key, "value", sp_axis_value_name(&shader->axes[axis], value));
        }
    }
    return (uint32_t)key.low;
}
