#include "store/folder.h"
#include "store/index.h"
#include "store/index_format.h"

#include <string.h>

SpHashHex sp_index_checksum(const cJSON *shaders)
{
    char *text = cJSON_PrintUnformatted(shaders);
    SpHash hash = sp_hash_text(text);
    cJSON_free(text);
    return sp_hash_hex(hash);
}

static void add_axis(cJSON *axes, const SpAxis *axis, uint32_t constant_id)
{
    cJSON *object = sp_json_add_object(axes, NULL);
    sp_json_add_string(object, "name", axis->name);
    cJSON *values = cJSON_AddArrayToObject(object, axis->one_of ? "one_of" : "values");
    for (size_t i = 0; i < axis->value_count; i++)
        sp_json_add_string(values, NULL,
                           axis->one_of ? axis->values[i].macro : axis->values[i].text);
    sp_add_axis_constant(object, axis, constant_id);
}

static void add_module(cJSON *modules, const SpModuleFiles *module, const SpIndexShader *shader)
{
    cJSON *object = sp_json_add_object(modules, NULL);
    for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++)
        if (sp_index_shader_has(shader, kind))
            sp_json_add_string(object, sp_stored_kind_name(kind),
                               sp_stored_name(kind, module->files[kind]).text);
}

static void add_shader(cJSON *shaders, const SpIndexShader *shader)
{
    cJSON *object = sp_json_add_object(shaders, NULL);
    sp_json_add_string(object, "name", shader->name);
    sp_json_add_string(object, "entry", shader->entry);
    sp_json_add_string(object, "stage", sp_stage_names[shader->stage]);
    if (shader->vertex)
        sp_json_add_string(object, "vertex", shader->vertex);
    cJSON *targets = cJSON_AddArrayToObject(object, "targets");
    for (SpTarget target = 0; target < SP_TARGET_COUNT; target++)
        if (shader->targets >> target & 1)
            sp_json_add_string(targets, NULL, sp_target_names[target]);
    cJSON_AddBoolToObject(object, "reflection", shader->has_reflection);
    cJSON *axes = cJSON_AddArrayToObject(object, "axes");
    for (size_t i = 0; i < shader->axis_count; i++)
        add_axis(axes, &shader->axes[i], sp_index_constant(shader, i));
    cJSON *modules = cJSON_AddArrayToObject(object, "modules");
    for (size_t i = 0; i < shader->module_count; i++)
        add_module(modules, &shader->modules[i], shader);
    cJSON *table = cJSON_AddObjectToObject(object, "table");
    sp_json_add_count(table, "root", shader->table.root);
    cJSON *words = cJSON_AddArrayToObject(table, "words");
    for (size_t i = 0; i < shader->table.word_count; i++)
        sp_json_add_count(words, NULL, shader->table.words[i]);
}

static void add_shard(cJSON *root, const SpShard *shard)
{
    cJSON *object = cJSON_AddObjectToObject(root, "shard");
    sp_json_add_count(object, "number", shard->number);
    sp_json_add_count(object, "count", shard->count);
    sp_json_add_string(object, "build", sp_hash_hex(shard->build).text);
}

static void add_pipeline(cJSON *list, const SpIndex *index, const SpIndexPipeline *pipeline)
{
    cJSON *object = sp_json_add_object(list, NULL);
    sp_json_add_string(object, "name", pipeline->name);
    cJSON *shaders = cJSON_AddArrayToObject(object, "shaders");
    for (size_t i = 0; i < pipeline->shader_count; i++)
        sp_json_add_count(shaders, NULL, pipeline->shaders[i]);
    cJSON_AddBoolToObject(object, "stable_bindings", pipeline->is_stable);
    if (index->shard.count)
        cJSON_AddBoolToObject(object, "layout", pipeline->has_layout);
    else
        sp_json_add_string(object, "layout",
                           sp_stored_name(SP_STORED_REFLECTION, pipeline->layout).text);
}

/* Older readers keep all that they can read rightly. */
static unsigned lowest_version(const SpIndex *index)
{
    for (size_t i = 0; i < index->shader_count; i++)
        if (index->shaders[i].targets & ~SP_MODULE_TARGETS || index->shaders[i].constant_ids)
            return 2;
    return 1;
}

void sp_index_print(const SpIndex *index, SpBuf *out)
{
    cJSON *root = cJSON_CreateObject(), *shaders = cJSON_CreateArray();
    for (size_t i = 0; i < index->shader_count; i++)
        add_shader(shaders, &index->shaders[i]);
    sp_json_add_string(root, "format", SP_INDEX_FORMAT);
    sp_json_add_count(root, "version", lowest_version(index));
    cJSON_AddBoolToObject(root, "complete", index->is_complete);
    if (index->shard.count)
        add_shard(root, &index->shard);
    sp_json_add_string(root, "checksum", sp_index_checksum(shaders).text);
    sp_json_add(root, "shaders", shaders);
    cJSON *pipelines = index->pipelines.count ? cJSON_AddArrayToObject(root, "pipelines") : NULL;
    SP_EACH (pipeline, index->pipelines)
        add_pipeline(pipelines, index, pipeline);

    char *printed = cJSON_Print(root);
    cJSON_Delete(root);
    sp_buf_printf(out, "%s\n", printed);
    cJSON_free(printed);
}
