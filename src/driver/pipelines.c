#include "driver/pipelines.h"

/* One that the manifest does not name is called after the first shader of its last stage. */
static SpIndexPipeline describe(const SpManifest *manifest, const SpPipeline *pipeline,
                                SpArena *arena)
{
    size_t *members = SP_NEW(arena, size_t, pipeline->shaders.count);
    SpIndexPipeline entry = {pipeline->name, members, pipeline->shaders.count, .is_stable = true};
    for (size_t i = 0; i < pipeline->shaders.count; i++) {
        const SpShader *shader = pipeline->shaders.items[i];
        members[i] = (size_t)(shader - manifest->shaders);
        entry.is_stable &= shader->has_stable_bindings;
        if (!entry.name && shader->stage == SP_LAST(pipeline->shaders)->stage)
            entry.name = shader->name;
    }
    entry.has_layout = pipeline->name || entry.is_stable;
    return entry;
}

void sp_list_pipelines(const SpManifest *manifest, SpIndex *index, SpArena *arena)
{
    SP_EACH (item, manifest->pipelines) {
        SpIndexPipeline entry = describe(manifest, *item, arena);
        if (entry.has_layout ||
            (*item)->shaders.items[0]->stage != SP_LAST((*item)->shaders)->stage)
            SP_ARENA_PUSH(arena, index->pipelines, entry);
    }
}

const bool *sp_find_pipeline_members(const SpIndex *index, SpArena *arena)
{
    bool *is_member = SP_NEW(arena, bool, index->shader_count);
    SP_EACH (pipeline, index->pipelines)
        for (size_t i = 0; i < pipeline->shader_count; i++)
            is_member[pipeline->shaders[i]] = true;
    return is_member;
}

static bool has_reflection(const SpIndex *index, const SpIndexPipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->shader_count; i++)
        if (index->shaders[pipeline->shaders[i]].has_reflection)
            return true;
    return false;
}

void sp_finish_pipelines(SpUsage *usage, SpIndex *index, const SpShader *shaders, SpOutput *output,
                         SpDiags *diags)
{
    size_t kept = 0;
    SpBuf text = {0};
    SP_EACH (pipeline, index->pipelines) {
        if (!has_reflection(index, pipeline))
            continue;
        sp_warn_of_clashes(usage, index, pipeline, shaders, diags);
        if (!pipeline->has_layout || !output || sp_diags_have_setup_error(diags))
            continue;
        sp_buf_truncate(&text, 0);
        sp_write_layout(usage, index, pipeline, &text);
        pipeline->layout = sp_hash(text.data, text.size);
        sp_output_put(output, SP_STORED_REFLECTION, pipeline->layout, &text, diags);
        index->pipelines.items[kept++] = *pipeline;
    }
    index->pipelines.count = kept;
    sp_buf_free(&text);
}
