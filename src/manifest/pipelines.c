/* Which shaders are used together: as "pipelines" and "vertex" say, or else those of one source. */
#include "manifest/sections.h"

#include "base/file.h"

#include <string.h>

const char *const sp_pipeline_top_keys[] = {"pipelines", NULL};
const char *const sp_pipeline_keys[] = {"stable_bindings", "dense_locations", NULL};

typedef struct {
    SpManifest *manifest;
    SpShader *shaders;
    bool *is_placed; /* by shader: a key has put it in a pipeline */
} Linker;

void sp_read_pipeline_keys(SpField object, SpShader *shader)
{
    shader->has_stable_bindings =
        sp_field_bool(sp_field(object, "stable_bindings"), shader->has_stable_bindings);
    shader->has_dense_locations =
        sp_field_bool(sp_field(object, "dense_locations"), shader->has_dense_locations);
}

static int compare_by_stage(const void *left, const void *right)
{
    const SpShader *a = *(const SpShader *const *)left, *b = *(const SpShader *const *)right;
    int order = sp_stage_rank(a->stage) - sp_stage_rank(b->stage);
    return order ? order : (a > b) - (a < b);
}

static size_t count_below_rank(const SpPipeline *pipeline, int rank)
{
    size_t low = 0;
    for (size_t high = pipeline->shaders.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sp_stage_rank(pipeline->shaders.items[middle]->stage) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t sp_count_stage(const SpPipeline *pipeline, SpStage stage)
{
    int rank = sp_stage_rank(stage);
    return count_below_rank(pipeline, rank + 1) - count_below_rank(pipeline, rank);
}

static void join(SpManifest *manifest, SpPipeline *pipeline, const SpShader *shader)
{
    SP_ARENA_PUSH(manifest->arena, pipeline->shaders, shader);
}

static SpPipeline *new_pipeline(SpManifest *manifest, const char *name)
{
    SpPipeline *pipeline = SP_NEW(manifest->arena, SpPipeline, 1);
    pipeline->name = name;
    return pipeline;
}

static void add_pipeline(Linker *linker, SpPipeline *pipeline)
{
    SpManifest *manifest = linker->manifest;
    SP_SORT(pipeline->shaders, compare_by_stage);
    SP_ARENA_PUSH(manifest->arena, manifest->pipelines, pipeline);
    SP_EACH (member, pipeline->shaders)
        SP_ARENA_PUSH(manifest->arena, linker->shaders[*member - manifest->shaders].pipelines,
                      pipeline);
}

static void group_by_source(Linker *linker, SpArena *scratch)
{
    SpManifest *manifest = linker->manifest;
    SpMap by_source = {0};
    for (SpShader *shader = linker->shaders; shader < linker->shaders + manifest->shader_count;
         shader++) {
        const char *path = sp_path_join(scratch, ".", shader->source);
        SpHash key = sp_hash_field(sp_hash_text(shader->pass ?: ""), "source", path, strlen(path));
        SpPipeline *group = sp_map_pointer(&by_source, key) ?: new_pipeline(manifest, NULL);
        sp_map_put(&by_source, key, (uintptr_t)group);
        join(manifest, group, shader);
        shader->siblings = group;
    }
    sp_map_free(&by_source);
}

static void read_named(Linker *linker, SpField field)
{
    SpManifest *manifest = linker->manifest;
    SpPipeline *pipeline =
        new_pipeline(manifest, sp_arena_strdup(manifest->arena, field.json->string));
    SpFields list = sp_field_strings(field, SP_MAX_ENTRIES);
    SpMap seen = {0};
    if (!list.count && list.items)
        sp_field_error(field, "the list is empty");
    SP_EACH (item, list) {
        const SpShader *shader = sp_field_shader(*item, sp_field_text(*item), manifest);
        if (!shader || !sp_field_unique(*item, &seen, "shader", shader->name))
            continue;
        join(manifest, pipeline, shader);
        linker->is_placed[shader - manifest->shaders] = true;
    }
    sp_map_free(&seen);
    add_pipeline(linker, pipeline);
}

static bool share_pipeline(const SpShader *shader, const SpShader *other)
{
    SP_EACH (pipeline, shader->pipelines)
        SP_EACH (member, (*pipeline)->shaders)
            if (*member == other)
                return true;
    return false;
}

/* A feeder that has inputs of its own takes them from the stages of its source. */
static void follow_vertex_key(Linker *linker, const SpShader *pixel)
{
    const SpShader *feeder = pixel->vertex;
    linker->is_placed[pixel - linker->shaders] = true;
    if (share_pipeline(pixel, feeder))
        return;
    SpPipeline *pipeline = new_pipeline(linker->manifest, NULL);
    for (size_t i = 0; feeder->stage != SP_STAGE_VERTEX && i < feeder->siblings->shaders.count; i++)
        if (sp_stage_precedes(feeder->siblings->shaders.items[i]->stage, feeder->stage))
            join(linker->manifest, pipeline, feeder->siblings->shaders.items[i]);
    join(linker->manifest, pipeline, feeder);
    join(linker->manifest, pipeline, pixel);
    add_pipeline(linker, pipeline);
}

static bool is_graphics(const SpShader *shader)
{
    return shader->stage != SP_STAGE_COMPUTE && shader->stage != SP_STAGE_LIBRARY;
}

/* `shader` is in no pipeline yet. A vertex shader that is may still feed it. */
static void follow_source(Linker *linker, const SpShader *shader)
{
    SpPipeline *pipeline = new_pipeline(linker->manifest, NULL);
    if (!is_graphics(shader))
        join(linker->manifest, pipeline, shader);
    for (size_t i = 0; is_graphics(shader) && i < shader->siblings->shaders.count; i++) {
        const SpShader *sibling = shader->siblings->shaders.items[i];
        if (is_graphics(sibling) &&
            (sibling->stage != SP_STAGE_PIXEL || !linker->is_placed[sibling - linker->shaders]))
            join(linker->manifest, pipeline, sibling);
    }
    add_pipeline(linker, pipeline);
}

static void check_locations_agree(SpReader *reader, const SpPipeline *pipeline)
{
    const SpShader *first = NULL;
    SP_EACH (member, pipeline->shaders) {
        if (!sp_stage_has_varyings((*member)->stage))
            continue;
        first = first ?: *member;
        if ((*member)->has_dense_locations == first->has_dense_locations ||
            (*member)->stage == first->stage)
            continue;
        reader->error_count++;
        sp_diag(reader->diags, SP_SETUP_ERROR, (*member)->place,
                "'%s' and '%s' are used together, so they must agree on \"dense_locations\"",
                first->name, (*member)->name);
        return;
    }
}

void sp_read_pipelines(SpField top, SpShader *shaders, SpManifest *manifest)
{
    SpReader *reader = top.reader;
    Linker linker = {manifest, shaders, SP_NEW(reader->scratch, bool, manifest->shader_count)};
    group_by_source(&linker, reader->scratch);
    SpFields named = sp_field_members(sp_field(top, "pipelines"), SP_MAX_SHADERS);
    SP_EACH (field, named)
        read_named(&linker, *field);
    for (size_t i = 0; i < manifest->shader_count; i++)
        if (shaders[i].vertex)
            follow_vertex_key(&linker, &shaders[i]);
    for (size_t i = 0; i < manifest->shader_count; i++)
        if (!shaders[i].pipelines.count)
            follow_source(&linker, &shaders[i]);
    SP_EACH (pipeline, manifest->pipelines)
        check_locations_agree(reader, *pipeline);
}
