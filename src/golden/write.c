/* The folder depends on the shaders alone, not on the updates that led to it. */
#include "base/file.h"
#include "base/json.h"
#include "cond/formula.h"
#include "cond/table.h"
#include "golden/format.h"
#include "golden/journal.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const char *name; /* within the folder */
    const char *path;
    const char *text; /* NULL for a missing file that the update does not cover */
} File;

typedef struct {
    const char *folder;
    SpArena *arena;
    SP_VEC(File) files;
    SpMap by_content, taken_names;
    SpDiags *diags;
} Writer;

typedef struct {
    SpVariant variant;
    SpChoice *first;
    size_t axis_count;
} Entry;
typedef SP_VEC(Entry) Entries;

static cJSON *describe_axes(const SpSnapshotShader *shader)
{
    cJSON *axes = cJSON_CreateArray();
    for (const SpAxis *axis = shader->axes; axis < shader->axes + shader->axis_count; axis++) {
        cJSON *values = cJSON_CreateArray(), *object = cJSON_CreateObject();
        for (const SpDefine *at = axis->values; at < axis->values + axis->value_count; at++)
            sp_json_add_string(values, NULL, axis->one_of ? at->macro : at->text);
        sp_json_add_string(object, "name", axis->name);
        sp_json_add(object, axis->one_of ? "one_of" : "values", values);
        sp_json_add(axes, NULL, object);
    }
    return axes;
}

static bool have_same_shape(const SpSnapshotShader *a, const SpSnapshotShader *b)
{
    cJSON *a_axes = describe_axes(a), *b_axes = describe_axes(b);
    bool same = a->targets == b->targets && cJSON_Compare(a_axes, b_axes, true);
    cJSON_Delete(a_axes);
    cJSON_Delete(b_axes);
    return same;
}

/* Gives `fresh` the stored variants that the update does not cover. False after a setup error. */
static bool carry_over(const SpSnapshotShader *stored, SpSnapshot *fresh, SpDiags *diags)
{
    SpSnapshotShader *shader = sp_snapshot_find(fresh, stored->name);
    if (!shader) {
        shader = sp_snapshot_add(fresh, stored->name, stored->axes, stored->axis_count);
        shader->targets = stored->targets;
        shader->valid = sp_set_transfer(stored->space, stored->valid, shader->space);
        shader->scope = SP_NONE;
    } else if (!have_same_shape(stored, shader)) {
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE,
                "the axes or targets of '%s' have changed, so its golden files cannot be updated "
                "in part; leave out --only",
                shader->name);
        return false;
    }
    SP_EACH (variant, stored->variants) {
        SpVariant kept = *variant;
        kept.when = sp_minus(
            shader->space, sp_set_transfer(stored->space, kept.when, shader->space), shader->scope);
        if (kept.when != SP_NONE)
            SP_PUSH(shader->variants, kept);
    }
    return true;
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *left = a, *right = b;
    for (size_t i = 0; i < left->axis_count; i++)
        if (left->first[i] != right->first[i])
            return left->first[i] - right->first[i];
    return 0;
}

/* The variants with distinct code, in the order of their first permutations. */
static void list_entries(const SpSnapshotShader *shader, SpArena *arena, Entries *entries)
{
    SpMap by_code = {0};
    SP_EACH (variant, shader->variants) {
        SpHash key = sp_key(0, 0);
        for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++)
            key = sp_hash_field(key, "code", &variant->code[target].hash, sizeof(SpHash));
        if (!sp_map_get(&by_code, key)) {
            SP_PUSH(*entries, (Entry){*variant, SP_NEW(arena, SpChoice, shader->axis_count),
                                      shader->axis_count});
            sp_map_put(&by_code, key, entries->count);
        }
        Entry *entry = &entries->items[sp_map_get(&by_code, key) - 1];
        entry->variant.when = sp_or(shader->space, entry->variant.when, variant->when);
        sp_set_first(shader->space, entry->variant.when, entry->first);
    }
    SP_SORT(*entries, compare_entries);
    sp_map_free(&by_code);
}

/* Returns the name of the file, which the first variant with this code gave it. */
static const char *plan_file(Writer *writer, const char *stem, SpTarget target, const SpCode *code)
{
    SpHash key = sp_hash_field(code->hash, sp_target_names[target], "", 0);
    if (!sp_map_get(&writer->by_content, key)) {
        const char *name =
            sp_arena_printf(writer->arena, "%s%s", stem, sp_golden_extensions[target]);
        SP_PUSH(writer->files,
                (File){name, sp_path_join(writer->arena, writer->folder, name), code->text});
        sp_map_put(&writer->by_content, key, writer->files.count);
    }
    return writer->files.items[sp_map_get(&writer->by_content, key) - 1].name;
}

static cJSON *describe_table(const SpSnapshotShader *shader, const Entries *entries, SpArena *arena)
{
    SpSet *sets = SP_NEW(arena, SpSet, entries->count + 1);
    uint32_t *leaves = SP_NEW(arena, uint32_t, entries->count + 1);
    sets[0] = sp_minus(shader->space, shader->valid, sp_snapshot_present(shader));
    leaves[0] = SP_GOLDEN_WITHOUT_FILES;
    for (uint32_t i = 0; i < entries->count; i++) {
        sets[i + 1] = entries->items[i].variant.when;
        leaves[i + 1] = SP_GOLDEN_FIRST_VARIANT + i;
    }
    SpTable table = sp_table_build(shader->space, sets, leaves, entries->count + 1, arena);
    cJSON *object = cJSON_CreateObject(), *words = cJSON_CreateArray();
    for (const uint32_t *word = table.words; word < table.words + table.word_count; word++)
        sp_json_add_count(words, NULL, *word);
    sp_json_add_count(object, "root", table.root);
    sp_json_add(object, "words", words);
    return object;
}

static cJSON *plan_shader(Writer *writer, const SpSnapshotShader *shader)
{
    Entries entries = {0};
    list_entries(shader, writer->arena, &entries);
    SpSet present = sp_snapshot_present(shader);
    cJSON *object = cJSON_CreateObject();
    sp_json_add_string(object, "name", shader->name);
    sp_json_add(object, "axes", describe_axes(shader));
    sp_json_add_string(object, "condition",
                       sp_set_formula(shader->space, present, shader->valid, writer->arena));
    cJSON *variants = cJSON_AddArrayToObject(object, "variants");
    SP_EACH (entry, entries) {
        cJSON *variant = sp_json_add_object(variants, NULL);
        const char *stem = sp_golden_name(shader, entries.items[0].first, entry->first,
                                          &writer->taken_names, writer->arena);
        sp_json_add_string(
            variant, "condition",
            sp_set_formula(shader->space, entry->variant.when, present, writer->arena));
        for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++)
            if (shader->targets >> target & 1)
                sp_json_add_string(variant, sp_target_names[target],
                                   plan_file(writer, stem, target, &entry->variant.code[target]));
    }
    sp_json_add(object, "table", describe_table(shader, &entries, writer->arena));
    SP_VEC_FREE(entries);
    return object;
}

static int compare_shaders(const void *a, const void *b)
{
    return strcmp(((const SpSnapshotShader *)a)->name, ((const SpSnapshotShader *)b)->name);
}

static const char *plan_index(Writer *writer, SpSnapshot *snapshot)
{
    cJSON *root = cJSON_CreateObject();
    sp_json_add_string(root, "format", SP_GOLDEN_FORMAT);
    sp_json_add_count(root, "version", SP_GOLDEN_VERSION);
    sp_json_add_string(root, "libraries", snapshot->libraries);
    cJSON *shaders = cJSON_AddArrayToObject(root, "shaders");
    SP_SORT(snapshot->shaders, compare_shaders);
    SP_EACH (shader, snapshot->shaders)
        if (shader->variants.count)
            sp_json_add(shaders, NULL, plan_shader(writer, shader));
    char *printed = cJSON_Print(root);
    const char *text = sp_arena_printf(writer->arena, "%s\n", printed);
    cJSON_free(printed);
    cJSON_Delete(root);
    return text;
}

static void list_stored_paths(const SpSnapshot *stored, SpStrings *paths, SpMap *listed)
{
    SP_EACH (shader, stored->shaders) {
        SP_EACH (variant, shader->variants) {
            for (const SpCode *code = variant->code; code < variant->code + SP_MODULE_TARGET_COUNT;
                 code++) {
                if (code->path && !sp_map_get(listed, sp_hash_text(code->path))) {
                    SP_PUSH(*paths, code->path);
                    sp_map_put(listed, sp_hash_text(code->path), 1);
                }
            }
        }
    }
}

/* Leaves a text only in the files that need writing. `listed` is NULL if it is not known which
 * files are ours. False after a setup error. */
static bool find_outdated(Writer *writer, const SpMap *listed, SpGoldenSummary *summary)
{
    SpBuf held = {0};
    bool is_safe = true;
    SP_EACH (file, writer->files) {
        summary->files += file->text != NULL;
        summary->bytes += file->text ? strlen(file->text) : 0;
        if (!file->text || !sp_golden_read_file(file->path, &held))
            continue;
        if (strcmp(sp_buf_text(&held), file->text) == 0) {
            file->text = NULL;
        } else if (listed && !sp_map_get(listed, sp_hash_text(file->path))) {
            sp_diag(writer->diags, SP_SETUP_ERROR, (SpPlace){.file = file->path},
                    "a golden file belongs here, but the index does not list this one; move it "
                    "away or delete it");
            is_safe = false;
        }
    }
    sp_buf_free(&held);
    return is_safe;
}

static bool fail_to_write(Writer *writer, const char *path)
{
    sp_diag(writer->diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path,
            sp_file_error(errno));
    return false;
}

static bool save(Writer *writer, const char *path, const char *text)
{
    return sp_write_file(path, text, strlen(text)) || fail_to_write(writer, path);
}

static bool save_files(Writer *writer, SpJournal *journal, SpGoldenSummary *summary)
{
    SP_EACH (file, writer->files)
        if (file->text)
            sp_journal_add(journal, file->name, file->text);
    if (!sp_journal_save(journal))
        return fail_to_write(writer, journal->path);
    SP_EACH (file, writer->files) {
        if (file->text && !save(writer, file->path, file->text))
            return false;
        summary->written += file->text != NULL;
    }
    return true;
}

static void remove_stale(Writer *writer, const SpStrings *stored_paths, SpGoldenSummary *summary)
{
    SpMap current = {0};
    SP_EACH (file, writer->files)
        sp_map_put(&current, sp_hash_text(file->path), 1);
    SP_EACH (path, *stored_paths) {
        if (sp_map_get(&current, sp_hash_text(*path)))
            continue;
        if (sp_os_remove(*path))
            summary->removed++;
        else if (errno != ENOENT)
            sp_diag(writer->diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot remove '%s': %s", *path,
                    sp_file_error(errno));
        sp_os_remove_folder(sp_path_folder(writer->arena, *path)); /* only if that left it empty */
    }
    sp_map_free(&current);
}

void sp_golden_update(const char *folder, const SpSnapshot *stored, SpSnapshot *fresh,
                      SpGoldenSummary *summary, SpDiags *diags)
{
    for (size_t i = 0; stored && i < stored->shaders.count; i++) {
        if (stored->shaders.items[i].scope == SP_ALL)
            continue;
        if (!carry_over(&stored->shaders.items[i], fresh, diags))
            return;
        /* The warning about other libraries must last while any of their files does. */
        fresh->libraries = stored->libraries;
    }
    Writer writer = {.folder = folder, .arena = sp_arena_new(), .diags = diags};
    const char *index = plan_index(&writer, fresh);
    SpStrings stored_paths = {0};
    SpMap listed = {0};
    SpJournal journal = sp_journal_open(folder, writer.arena, &stored_paths);
    SP_EACH (path, stored_paths)
        sp_map_put(&listed, sp_hash_text(*path), 1);
    if (stored)
        list_stored_paths(stored, &stored_paths, &listed);
    /* The index goes last, so that an update that is cut short still knows its stale files. */
    bool is_written = find_outdated(&writer, stored ? &listed : NULL, summary) &&
                      save_files(&writer, &journal, summary);
    if (is_written) {
        remove_stale(&writer, &stored_paths, summary);
        is_written = save(&writer, sp_path_join(writer.arena, folder, SP_GOLDEN_INDEX), index);
    }
    sp_journal_close(&journal, is_written);
    SP_VEC_FREE(stored_paths);
    sp_map_free(&listed);
    SP_VEC_FREE(writer.files);
    sp_map_free(&writer.by_content);
    sp_map_free(&writer.taken_names);
    sp_arena_free(writer.arena);
}
