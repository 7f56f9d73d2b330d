#include "base/file.h"
#include "base/json.h"
#include "cond/table.h"
#include "golden/format.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const char *folder;
    SpSnapshot *snapshot;
    SP_VEC(SpCode) files; /* each is read once, however many variants share it */
    SpMap by_path;
    SpDiags *diags;
    bool has_failed; /* a setup error is already reported */
} Loader;

bool sp_golden_read_file(const char *path, SpBuf *text)
{
    if (!sp_read_text(path, SP_GOLDEN_MAX_SIZE, text))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++) {
        /* A NUL would end the text early, and hide what follows it. */
        if (text->data[i] != '\r' || text->data[i + 1] != '\n')
            text->data[kept++] = (char)(text->data[i] ? text->data[i] : '\x7F');
    }
    sp_buf_truncate(text, kept);
    return true;
}

static const char *get_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(sp_json_get(object, key));
}

static const cJSON *get_array(const cJSON *object, const char *key, size_t *count)
{
    const cJSON *array = sp_json_get(object, key);
    *count = cJSON_IsArray(array) ? (size_t)cJSON_GetArraySize(array) : 0;
    return cJSON_IsArray(array) ? array : NULL;
}

static SpCode load_code(Loader *loader, const char *name)
{
    SpHash key = sp_hash_text(name);
    if (sp_map_get(&loader->by_path, key))
        return loader->files.items[sp_map_get(&loader->by_path, key) - 1];
    SpArena *arena = loader->snapshot->arena;
    SpCode code = {.path = sp_path_join(arena, loader->folder, name),
                   .hash = sp_hash_field(key, "missing", "", 0)};
    SpBuf text = {0};
    if (sp_golden_read_file(code.path, &text)) {
        code.hash = sp_hash(sp_buf_text(&text), text.size);
        code.text = sp_buf_finish(&text, arena);
    } else if (errno != ENOENT && errno != EILSEQ) {
        sp_diag(loader->diags, SP_SETUP_ERROR, (SpPlace){.file = code.path},
                "cannot read this golden file: %s", sp_file_error(errno));
        loader->has_failed = true;
    }
    sp_buf_free(&text);
    SP_PUSH(loader->files, code);
    sp_map_put(&loader->by_path, key, loader->files.count);
    return code;
}

/* Each of these is false if its part of the index is damaged. */
static bool load_axis(const cJSON *object, SpAxis *axis, SpArena *arena)
{
    bool one_of = sp_json_get(object, "one_of");
    size_t count;
    const cJSON *list = get_array(object, one_of ? "one_of" : "values", &count), *item;
    SpDefine *value = SP_NEW(arena, SpDefine, count);
    *axis = (SpAxis){get_text(object, "name"), one_of, value, (uint32_t)count};
    cJSON_ArrayForEach(item, list)
    {
        const char *text = cJSON_GetStringValue(item);
        if (text ? one_of && !*text : !cJSON_IsNull(item))
            return false;
        if (text)
            *value = one_of ? (SpDefine){text, "1"} : (SpDefine){axis->name, text};
        value++;
    }
    return axis->name && count >= 1 && count <= SP_MAX_AXIS_VALUES;
}

static bool load_word(const cJSON *item, uint32_t *word)
{
    int64_t value = 0;
    bool is_whole = sp_json_as_integer(item, &value);
    *word = (uint32_t)value;
    return is_whole && value == *word;
}

static bool load_sets(const cJSON *object, SpSnapshotShader *shader, SpArena *arena)
{
    SpTable table;
    const cJSON *list = get_array(object, "words", &table.word_count), *item;
    uint32_t *word = SP_NEW(arena, uint32_t, table.word_count);
    table.words = word;
    cJSON_ArrayForEach(item, list)
    {
        if (!load_word(item, word++))
            return false;
    }
    uint32_t leaf_count = SP_GOLDEN_FIRST_VARIANT + (uint32_t)shader->variants.count;
    if (!load_word(sp_json_get(object, "root"), &table.root) ||
        !sp_table_is_sound(&table, shader->axes, shader->axis_count, leaf_count))
        return false;
    SpSet *sets = SP_NEW(arena, SpSet, leaf_count);
    sp_table_sets(&table, shader->space, sets, leaf_count);
    shader->valid = sp_minus(shader->space, SP_ALL, sets[SP_GOLDEN_INVALID]);
    for (size_t i = 0; i < shader->variants.count; i++)
        shader->variants.items[i].when = sets[SP_GOLDEN_FIRST_VARIANT + i];
    return true;
}

static bool load_variant(Loader *loader, const cJSON *object, SpSnapshotShader *shader)
{
    SpVariant variant = {0};
    unsigned targets = 0;
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++) {
        const char *name = get_text(object, sp_target_names[target]);
        if (!name)
            continue;
        if (!sp_is_golden_path(name, target))
            return false;
        variant.code[target] = load_code(loader, name);
        targets |= 1U << target;
    }
    if (!shader->variants.count)
        shader->targets = targets;
    SP_PUSH(shader->variants, variant);
    return targets == shader->targets;
}

static bool load_shader(Loader *loader, const cJSON *object)
{
    SpArena *arena = loader->snapshot->arena;
    const char *name = get_text(object, "name");
    size_t count;
    const cJSON *list = get_array(object, "axes", &count), *item;
    if (!name || !list || count > SP_MAX_AXES || sp_snapshot_find(loader->snapshot, name))
        return false;
    SpAxis *axes = SP_NEW(arena, SpAxis, count), *axis = axes;
    cJSON_ArrayForEach(item, list)
    {
        if (!load_axis(item, axis++, arena))
            return false;
    }
    SpSnapshotShader *shader = sp_snapshot_add(loader->snapshot, name, axes, count);
    list = get_array(object, "variants", &count);
    cJSON_ArrayForEach(item, list)
    {
        if (!load_variant(loader, item, shader))
            return false;
    }
    return load_sets(sp_json_get(object, "table"), shader, arena);
}

static void refuse(Loader *loader, const char *path, const char *message)
{
    sp_diag(loader->diags, SP_SETUP_ERROR, (SpPlace){.file = path}, "%s", message);
    loader->has_failed = true;
}

static bool load_index(Loader *loader, const char *path, const char *text)
{
    cJSON *root = cJSON_ParseWithOpts(text, NULL, true);
    const char *format = get_text(root, "format"), *libraries = get_text(root, "libraries");
    uint32_t version;
    size_t count;
    const cJSON *shaders = get_array(root, "shaders", &count), *item;
    bool is_sound = load_word(sp_json_get(root, "version"), &version) && libraries && shaders;
    if (root ? !format || strcmp(format, SP_GOLDEN_FORMAT) != 0
             : !sp_json_opens_with_format(text, SP_GOLDEN_FORMAT))
        refuse(loader, path,
               "this is no index of golden files; keep them in a folder of their own");
    else if (version > SP_GOLDEN_VERSION)
        refuse(loader, path, "a newer shaderperm wrote these golden files; upgrade to read them");
    else if (is_sound)
        loader->snapshot->libraries = sp_arena_strdup(loader->snapshot->arena, libraries);
    cJSON_ArrayForEach(item, shaders)
    {
        is_sound = is_sound && !loader->has_failed && load_shader(loader, item);
    }
    cJSON_Delete(root);
    return is_sound;
}

SpSnapshot *sp_golden_read(const char *folder, bool *is_damaged, SpDiags *diags)
{
    Loader loader = {.folder = folder, .snapshot = sp_snapshot_new(), .diags = diags};
    const char *path = sp_path_join(loader.snapshot->arena, folder, SP_GOLDEN_INDEX);
    SpBuf text = {0};
    *is_damaged = false;
    if (sp_golden_read_file(path, &text))
        *is_damaged = !load_index(&loader, path, sp_buf_text(&text)) && !loader.has_failed;
    else if (errno != ENOENT)
        refuse(&loader, path, sp_file_error(errno));
    if (*is_damaged)
        refuse(&loader, path,
               "this index is damaged, perhaps by a merge; --update without --shader and --only "
               "writes it anew");
    sp_buf_free(&text);
    SP_VEC_FREE(loader.files);
    sp_map_free(&loader.by_path);
    if (!loader.has_failed)
        return loader.snapshot;
    sp_snapshot_free(loader.snapshot);
    return NULL;
}
