#include "base/file.h"
#include "store/files.h"
#include "store/folder.h"
#include "store/index.h"
#include "store/index_format.h"

#include <errno.h>
#include <string.h>

/* Reading goes on with harmless values after damage, and the caller asks once at the end. */
typedef struct {
    SpArena *arena;
    const char *damaged; /* the first part that is wrong, or NULL */
} Reader;

static void expect(Reader *reader, bool holds, const char *part)
{
    if (!holds && !reader->damaged)
        reader->damaged = part;
}

static bool is_text(const cJSON *item, const char *text)
{
    return cJSON_IsString(item) && strcmp(item->valuestring, text) == 0;
}

static const char *read_text(Reader *reader, const cJSON *item, const char *part)
{
    expect(reader, cJSON_IsString(item), part);
    return cJSON_IsString(item) ? sp_arena_strdup(reader->arena, item->valuestring) : "";
}

static uint32_t read_word(Reader *reader, const cJSON *item)
{
    int64_t word = 0;
    expect(reader, sp_json_as_integer(item, &word) && word >= 0 && word <= UINT32_MAX, "table");
    return (uint32_t)word;
}

static size_t read_name(Reader *reader, const cJSON *item, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_text(item, names[i]))
            return i;
    expect(reader, false, "stage or targets");
    return 0;
}

/* Returns the first item, and their number. */
static const cJSON *read_array(Reader *reader, const cJSON *object, const char *key, size_t *count)
{
    const cJSON *array = sp_json_get(object, key);
    expect(reader, cJSON_IsArray(array), key);
    *count = cJSON_IsArray(array) ? (size_t)cJSON_GetArraySize(array) : 0;
    return *count ? array->child : NULL;
}

static SpAxis read_axis(Reader *reader, const cJSON *object)
{
    SpAxis axis = {.name = read_text(reader, sp_json_get(object, "name"), "axes"),
                   .one_of = sp_json_get(object, "one_of")};
    size_t count;
    const cJSON *item = read_array(reader, object, axis.one_of ? "one_of" : "values", &count);
    expect(reader, count >= 1 && count <= SP_MAX_AXIS_VALUES, "axes");
    SpDefine *values = SP_NEW(reader->arena, SpDefine, count);
    for (SpDefine *value = values; item; item = item->next, value++) {
        if (cJSON_IsNull(item))
            continue;
        const char *text = read_text(reader, item, "axes");
        *value = axis.one_of ? (SpDefine){text, "1"} : (SpDefine){axis.name, text};
    }
    axis.values = values;
    axis.value_count = (uint32_t)count;
    return axis;
}

static SpModuleFiles read_module(Reader *reader, const cJSON *object, const SpIndexShader *shader)
{
    SpModuleFiles module = {0};
    for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++) {
        const char *name = cJSON_GetStringValue(sp_json_get(object, sp_stored_kind_name(kind)));
        if (sp_index_shader_has(shader, kind))
            expect(reader, name && sp_stored_hash(kind, name, &module.files[kind]), "modules");
    }
    return module;
}

static SpTable read_table(Reader *reader, const cJSON *object)
{
    SpTable table = {.root = read_word(reader, sp_json_get(object, "root"))};
    const cJSON *item = read_array(reader, object, "words", &table.word_count);
    uint32_t *words = SP_NEW(reader->arena, uint32_t, table.word_count);
    for (size_t i = 0; item; item = item->next)
        words[i++] = read_word(reader, item);
    table.words = words;
    return table;
}

static SpIndexShader read_shader(Reader *reader, const cJSON *object)
{
    SpIndexShader shader = {0};
    shader.name = read_text(reader, sp_json_get(object, "name"), "name");
    shader.entry = read_text(reader, sp_json_get(object, "entry"), "entry");
    shader.stage =
        (SpStage)read_name(reader, sp_json_get(object, "stage"), sp_stage_names, SP_STAGE_COUNT);
    if (sp_json_get(object, "vertex"))
        shader.vertex = read_text(reader, sp_json_get(object, "vertex"), "vertex");
    size_t count;
    const cJSON *item = read_array(reader, object, "targets", &count);
    for (; item; item = item->next)
        shader.targets |= 1U << read_name(reader, item, sp_target_names, SP_TARGET_COUNT);
    shader.has_reflection = cJSON_IsTrue(sp_json_get(object, "reflection"));

    item = read_array(reader, object, "axes", &shader.axis_count);
    expect(reader, shader.axis_count <= SP_MAX_AXES, "axes");
    SpAxis *axes = SP_NEW(reader->arena, SpAxis, shader.axis_count);
    uint32_t *ids = SP_NEW(reader->arena, uint32_t, shader.axis_count);
    for (size_t i = 0; item; item = item->next, i++) {
        const cJSON *constant = sp_json_get(item, "constant");
        axes[i] = read_axis(reader, item);
        ids[i] = constant ? read_word(reader, sp_json_get(constant, "id")) : SP_NO_CONSTANT;
        shader.constant_ids = constant ? ids : shader.constant_ids;
    }
    shader.axes = axes;

    item = read_array(reader, object, "modules", &shader.module_count);
    SpModuleFiles *modules = SP_NEW(reader->arena, SpModuleFiles, shader.module_count);
    for (size_t i = 0; item; item = item->next)
        modules[i++] = read_module(reader, item, &shader);
    shader.modules = modules;

    shader.table = read_table(reader, sp_json_get(object, "table"));
    uint32_t leaf_count = SP_LEAF_FIRST_MODULE + (uint32_t)shader.module_count;
    if (!reader->damaged)
        expect(reader, sp_table_is_sound(&shader.table, axes, shader.axis_count, leaf_count),
               "table");
    return shader;
}

static SpShard read_shard(Reader *reader, const cJSON *object)
{
    SpShard shard = {.number = read_word(reader, sp_json_get(object, "number")),
                     .count = read_word(reader, sp_json_get(object, "count"))};
    const char *build = read_text(reader, sp_json_get(object, "build"), "shard");
    expect(reader,
           shard.number >= 1 && shard.number <= shard.count && shard.count <= SP_MAX_SHARDS &&
               sp_parse_hash(build, &shard.build),
           "shard");
    return shard;
}

static SpIndexPipeline read_pipeline(Reader *reader, const cJSON *object, const SpIndex *index)
{
    const cJSON *layout = sp_json_get(object, "layout");
    SpIndexPipeline pipeline = {read_text(reader, sp_json_get(object, "name"), "pipelines"),
                                .is_stable = cJSON_IsTrue(sp_json_get(object, "stable_bindings")),
                                .has_layout = !cJSON_IsFalse(layout)};
    const cJSON *item = read_array(reader, object, "shaders", &pipeline.shader_count);
    size_t *shaders = SP_NEW(reader->arena, size_t, pipeline.shader_count);
    for (size_t i = 0; item; item = item->next, i++)
        expect(reader, (shaders[i] = read_word(reader, item)) < index->shader_count, "pipelines");
    pipeline.shaders = shaders;
    expect(reader,
           index->shard.count ||
               sp_stored_hash(SP_STORED_REFLECTION, cJSON_GetStringValue(layout) ?: "",
                              &pipeline.layout),
           "pipelines");
    return pipeline;
}

static const SpIndex *read_index(Reader *reader, const cJSON *root)
{
    SpIndex *index = SP_NEW(reader->arena, SpIndex, 1);
    const cJSON *complete = sp_json_get(root, "complete");
    expect(reader, cJSON_IsBool(complete), "complete");
    index->is_complete = cJSON_IsTrue(complete);
    if (sp_json_get(root, "shard"))
        index->shard = read_shard(reader, sp_json_get(root, "shard"));
    const cJSON *item = read_array(reader, root, "shaders", &index->shader_count);
    expect(reader, item, "shaders");
    SpIndexShader *shaders = SP_NEW(reader->arena, SpIndexShader, index->shader_count);
    for (size_t i = 0; item; item = item->next)
        shaders[i++] = read_shader(reader, item);
    index->shaders = shaders;
    size_t count;
    item = sp_json_get(root, "pipelines") ? read_array(reader, root, "pipelines", &count) : NULL;
    for (; item; item = item->next)
        SP_ARENA_PUSH(reader->arena, index->pipelines, read_pipeline(reader, item, index));
    if (!reader->damaged) {
        SpHashHex checksum = sp_index_checksum(sp_json_get(root, "shaders"));
        expect(reader, is_text(sp_json_get(root, "checksum"), checksum.text), "checksum");
    }
    return index;
}

static const SpIndex *interpret(const cJSON *root, SpPlace place, SpArena *arena, SpDiags *diags)
{
    Reader reader = {.arena = arena};
    int64_t version = 0;
    expect(&reader, root, "JSON");
    expect(&reader, is_text(sp_json_get(root, "format"), SP_INDEX_FORMAT), "format");
    expect(&reader, sp_json_as_integer(sp_json_get(root, "version"), &version) && version >= 1,
           "version");
    if (!reader.damaged && version > SP_INDEX_VERSION) {
        sp_diag(
            diags, SP_SETUP_ERROR, place,
            "a newer shaderperm wrote this index: it has version %lld, and this one reads up to "
            "%d; upgrade, or build again",
            (long long)version, SP_INDEX_VERSION);
        return NULL;
    }
    const SpIndex *index = read_index(&reader, root);
    if (!reader.damaged)
        return index;
    sp_diag(diags, SP_SETUP_ERROR, place, "the index is damaged (bad %s); build again",
            reader.damaged);
    return NULL;
}

/* False if the file cannot be read. `root` is NULL if it is not JSON. */
static bool load(const char *path, cJSON **root)
{
    SpBuf text = {0};
    bool is_read = sp_read_file(path, SP_INDEX_MAX_SIZE, &text);
    int error = errno;
    *root = is_read ? cJSON_ParseWithLengthOpts(text.data, text.size + 1, NULL, true) : NULL;
    sp_buf_free(&text);
    errno = error;
    return is_read;
}

const SpIndex *sp_index_read(const char *folder, SpArena *arena, SpDiags *diags)
{
    SpPlace place = {.file = sp_path_join(arena, folder, SP_INDEX_NAME)};
    cJSON *root;
    if (!load(place.file, &root)) {
        sp_diag(diags, SP_SETUP_ERROR, place,
                "cannot read the index: %s; is '%s' the folder of a build?", sp_file_error(errno),
                folder);
        return NULL;
    }
    const SpIndex *index = interpret(root, place, arena, diags);
    cJSON_Delete(root);
    return index;
}

/* An index has two marks, and damage seldom takes both. A power cut can leave an empty file. */
static bool is_ours(const SpBuf *text)
{
    if (!text->size || sp_json_opens_with_format(text->data, SP_INDEX_FORMAT))
        return true;
    cJSON *root = cJSON_ParseWithLengthOpts(text->data, text->size + 1, NULL, true);
    const cJSON *shaders = sp_json_get(root, "shaders");
    bool has_mark =
        is_text(sp_json_get(root, "format"), SP_INDEX_FORMAT) ||
        (shaders && is_text(sp_json_get(root, "checksum"), sp_index_checksum(shaders).text));
    cJSON_Delete(root);
    return has_mark;
}

bool sp_index_may_replace(const char *folder, SpDiags *diags)
{
    SpBuf path = {0}, text = {0};
    sp_buf_printf(&path, "%s/" SP_INDEX_NAME, folder);
    SpPlace place = {.file = path.data};
    size_t earlier_count = diags->count;
    bool exists = sp_os_link_status(path.data).kind;
    if (exists && !sp_read_file(path.data, SP_INDEX_MAX_SIZE, &text))
        sp_diag(diags, SP_SETUP_ERROR, place,
                "cannot tell whether shaderperm wrote this file, so it stays: %s",
                sp_file_error(errno));
    else if (exists && !is_ours(&text))
        sp_diag(diags, SP_SETUP_ERROR, place,
                "shaderperm did not write this file, and will not replace it; move it, or build "
                "into another folder");
    sp_buf_free(&text);
    sp_buf_free(&path);
    return diags->count == earlier_count;
}

SpSet sp_index_built(const SpIndexShader *shader, SpSpace *space)
{
    SpSet without[SP_LEAF_FIRST_MODULE], built = SP_ALL;
    sp_table_sets(&shader->table, space, without, SP_LEAF_FIRST_MODULE);
    for (size_t leaf = 0; leaf < SP_LEAF_FIRST_MODULE; leaf++)
        built = sp_minus(space, built, without[leaf]);
    return built;
}

SpSet *sp_index_sets(const SpIndexShader *shader, SpSpace *space)
{
    uint32_t leaf_count = SP_LEAF_FIRST_MODULE + (uint32_t)shader->module_count;
    SpSet *sets = sp_calloc(leaf_count, sizeof *sets);
    sp_table_sets(&shader->table, space, sets, leaf_count);
    return sets;
}

const SpIndexPipeline *sp_index_find_pipeline(const SpIndex *index, const char *name)
{
    const SpIndexPipeline *found = NULL;
    for (size_t at = 0; !index->shard.count && at < index->pipelines.count; at++) {
        const SpIndexPipeline *pipeline = &index->pipelines.items[at];
        if (!strcmp(pipeline->name, name))
            return pipeline;
        for (size_t i = 0; !found && i < pipeline->shader_count; i++)
            found = strcmp(index->shaders[pipeline->shaders[i]].name, name) ? NULL : pipeline;
    }
    return found;
}
