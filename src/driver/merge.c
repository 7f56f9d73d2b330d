/* A shard's index gives "not built" for what falls to the others. Merging unites the permutations
 * of each module, and numbers the modules by their first ones, as a whole build does. */
#include "driver/build.h"
#include "driver/join.h"
#include "driver/links.h"
#include "driver/pipelines.h"
#include "store/folder.h"

#include <string.h>

typedef struct {
    const char *folder;
    const SpIndex *index;
} Shard;

typedef struct {
    Shard *shards; /* by number */
    size_t count;
    SpArena *arena;
    SpDiags *diags;
    SpLinks links;
    SpUsage usage;
} Merge;

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_axis(const SpAxis *a, const SpAxis *b)
{
    bool is_same = is_same_text(a->name, b->name) && a->value_count == b->value_count;
    for (size_t i = 0; is_same && i < a->value_count; i++)
        is_same = is_same_text(a->values[i].macro, b->values[i].macro) &&
                  is_same_text(a->values[i].text, b->values[i].text);
    return is_same;
}

static bool is_same_shader(const SpIndexShader *a, const SpIndexShader *b)
{
    bool is_same = is_same_text(a->name, b->name) && is_same_text(a->entry, b->entry) &&
                   a->stage == b->stage && is_same_text(a->vertex, b->vertex) &&
                   a->targets == b->targets && a->axis_count == b->axis_count;
    for (size_t i = 0; is_same && i < a->axis_count; i++)
        is_same = is_same_axis(&a->axes[i], &b->axes[i]) &&
                  sp_index_constant(a, i) == sp_index_constant(b, i);
    return is_same;
}

static bool is_same_build(const SpIndex *a, const SpIndex *b)
{
    bool is_same = sp_hash_equal(a->shard.build, b->shard.build) &&
                   a->pipelines.count == b->pipelines.count && a->shader_count == b->shader_count;
    for (size_t i = 0; is_same && i < a->shader_count; i++)
        is_same = is_same_shader(&a->shaders[i], &b->shaders[i]);
    return is_same;
}

static void admit_shard(Merge *merge, Shard shard, Shard first)
{
    const SpShard *own = &shard.index->shard;
    SpPlace place = {.file = shard.folder};
    if (!own->count)
        sp_diag(merge->diags, SP_SETUP_ERROR, place, "this was not built with --shard");
    else if (!shard.index->is_complete)
        sp_diag(merge->diags, SP_SETUP_ERROR, place, "the build of shard %u/%u failed", own->number,
                own->count);
    else if (own->count != merge->count)
        sp_diag(merge->diags, SP_SETUP_ERROR, place, "this is one of %u shards, but '%s' of %zu",
                own->count, first.folder, merge->count);
    else if (!is_same_build(shard.index, first.index))
        sp_diag(merge->diags, SP_SETUP_ERROR, place,
                "this shard and '%s' are of different builds: the sources, the manifest, the flags "
                "or the version of shaderperm differed",
                first.folder);
    else if (merge->shards[own->number - 1].index)
        sp_diag(merge->diags, SP_SETUP_ERROR, place, "shard %u/%u is given twice, also as '%s'",
                own->number, own->count, merge->shards[own->number - 1].folder);
    else
        merge->shards[own->number - 1] = shard;
}

static bool gather_shards(Merge *merge, const SpStrings *folders)
{
    Shard first = {0};
    SP_EACH (folder, *folders) {
        Shard shard = {*folder, sp_index_read(*folder, merge->arena, merge->diags)};
        if (shard.index && !first.index) {
            first = shard;
            merge->count = shard.index->shard.count;
            merge->shards = SP_NEW(merge->arena, Shard, merge->count);
        }
        if (shard.index)
            admit_shard(merge, shard, first);
        if (sp_diags_status(merge->diags))
            return false;
    }
    SpBuf missing = {0};
    for (size_t i = 0; i < merge->count; i++)
        if (!merge->shards[i].index)
            sp_buf_printf(&missing, "%s%zu/%zu", missing.size ? ", " : "", i + 1, merge->count);
    if (missing.size)
        sp_diag(merge->diags, SP_SETUP_ERROR, SP_NOWHERE, "shards are missing: %s", missing.data);
    sp_buf_free(&missing);
    return merge->count && !sp_diags_status(merge->diags);
}

/* Returns the permutations that no shard built. */
static SpSet unite_modules(Merge *merge, size_t shader_index, SpSpace *space, SpIndexPieces *pieces)
{
    SpSet unbuilt = SP_ALL;
    SpMap piece_by_module = {0};
    for (size_t i = 0; i < merge->count; i++) {
        const SpIndexShader *shader = &merge->shards[i].index->shaders[shader_index];
        SpSet *sets = sp_index_sets(shader, space);
        unbuilt = sp_and(space, unbuilt, sets[SP_LEAF_NOT_BUILT]);
        for (size_t module = 0; module < shader->module_count; module++) {
            SpHash key = sp_hash(&shader->modules[module], sizeof(SpModuleFiles));
            if (!sp_map_get(&piece_by_module, key)) {
                SP_PUSH(*pieces, (SpIndexPiece){shader->modules[module], SP_NONE});
                sp_map_put(&piece_by_module, key, pieces->count);
            }
            SpIndexPiece *piece = &pieces->items[sp_map_get(&piece_by_module, key) - 1];
            piece->when = sp_or(space, piece->when, sets[SP_LEAF_FIRST_MODULE + module]);
        }
        free(sets);
    }
    sp_map_free(&piece_by_module);
    return unbuilt;
}

static SpIndexShader merge_shader(Merge *merge, size_t shader_index)
{
    SpIndexShader merged = merge->shards[0].index->shaders[shader_index];
    SpSpace *space = sp_space_new(merged.axes, merged.axis_count);
    SpIndexPieces pieces = {0};
    SP_RESERVE(pieces, 1);
    SpSet unbuilt = unite_modules(merge, shader_index, space, &pieces);
    sp_index_fill(&merged, space, &pieces, unbuilt, SP_NONE, merge->arena);
    if (sp_space_overflowed(space))
        sp_diag(merge->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "the conditions of '%s' are too tangled to merge; use fewer shards", merged.name);
    SP_VEC_FREE(pieces);
    sp_space_free(space);
    return merged;
}

/* As much of the manifest's shaders as comparing their stages takes. */
static const SpShader *recall_shaders(Merge *merge, const SpIndex *index)
{
    SpShader *shaders = SP_NEW(merge->arena, SpShader, index->shader_count);
    SpMap by_name = {0};
    for (size_t i = 0; i < index->shader_count; i++)
        sp_map_put(&by_name, sp_hash_text(index->shaders[i].name), i + 1);
    for (size_t i = 0; i < index->shader_count; i++) {
        const SpIndexShader *entry = &index->shaders[i];
        uint64_t vertex = entry->vertex ? sp_map_get(&by_name, sp_hash_text(entry->vertex)) : 0;
        shaders[i] = (SpShader){.name = entry->name,
                                .stage = entry->stage,
                                .vertex = vertex ? &shaders[vertex - 1] : NULL};
    }
    sp_map_free(&by_name);
    return shaders;
}

static bool copy_files(Merge *merge, const char *folder, const SpIndexShader *entry,
                       const SpShader *shader, bool is_in_pipeline, SpOutput *output)
{
    SpBuf content = {0};
    bool is_copied = true;
    for (size_t module = 0; module < entry->module_count; module++)
        for (SpStoredKind kind = 0; is_copied && kind < SP_STORED_KIND_COUNT; kind++) {
            if (!sp_index_shader_has(entry, kind))
                continue;
            SpHash hash = entry->modules[module].files[kind];
            is_copied = sp_folder_get(folder, kind, hash, &content, merge->arena, merge->diags) &&
                        sp_output_put(output, kind, hash, &content, merge->diags);
            if (is_copied && kind == SP_STORED_REFLECTION)
                sp_links_add(&merge->links, shader, &content);
            if (is_copied && kind == SP_STORED_REFLECTION && is_in_pipeline)
                sp_usage_add(&merge->usage, hash, &content);
        }
    sp_buf_free(&content);
    return is_copied;
}

static void write_merged(Merge *merge, SpOutput *output)
{
    size_t shader_count = merge->shards[0].index->shader_count;
    const SpShader *shaders = recall_shaders(merge, merge->shards[0].index);
    SpIndexShader *entries = SP_NEW(merge->arena, SpIndexShader, shader_count);
    const bool *is_in_pipeline = sp_find_pipeline_members(merge->shards[0].index, merge->arena);
    bool is_copied = true;
    for (size_t i = 0; is_copied && i < shader_count; i++) {
        entries[i] = merge_shader(merge, i);
        for (const Shard *shard = merge->shards; is_copied && shard < merge->shards + merge->count;
             shard++)
            is_copied = copy_files(merge, shard->folder, &shard->index->shaders[i], &shaders[i],
                                   is_in_pipeline[i], output);
    }
    sp_links_finish(&merge->links, merge->diags);
    SpIndex index = {.is_complete = true, .shaders = entries, .shader_count = shader_count};
    index.pipelines = merge->shards[0].index->pipelines;
    if (!sp_diags_status(merge->diags))
        sp_finish_pipelines(&merge->usage, &index, shaders, output, merge->diags);
    if (!sp_diags_status(merge->diags))
        sp_output_commit(output, &index, merge->diags);
}

size_t sp_merge(const SpStrings *shards, const SpOutputOptions *options, SpDiags *diags)
{
    Merge merge = {.arena = sp_arena_new(), .diags = diags};
    SpOutput *output = gather_shards(&merge, shards) ? sp_output_open(options, diags) : NULL;
    if (output)
        write_merged(&merge, output);
    size_t file_count = output ? sp_output_count(output) : 0;
    sp_output_close(output);
    sp_usage_free(&merge.usage);
    sp_arena_free(merge.arena);
    return file_count;
}
