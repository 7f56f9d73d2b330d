#include "driver/build.h"

#include "base/inputs.h"
#include "base/text.h"
#include "driver/driver.h"
#include "driver/join.h"
#include "driver/links.h"
#include "driver/pipelines.h"
#include "driver/slices.h"
#include "jobs/results.h"

#include <string.h>

typedef struct {
    const SpManifest *manifest;
    const SpBuildOptions *options;
    SpBuildSummary *summary;
    SpDiags *diags;
    SpDiags faults; /* apart from `diags`, so that timing never decides how the two interleave */
    size_t last_shader_faults; /* where they start */
    SpArena *arena;
    SpDriver *driver;
    SpOutput *output; /* or NULL */
    SpShard shard;
    SpIndexShader *entries; /* one for each shader of the manifest */
    SpMap modules;          /* a set of module hashes */
    SpLinks links;
    SpIndex index; /* its shaders are the entries */
    const bool *is_in_pipeline;
    SpUsage usage;
} Build;

typedef struct {
    bool is_built;
    SpModuleFiles module;
} ClassOutput;

/* One shader, while its classes are being compiled. */
typedef struct {
    Build *build;
    SpSlice *slice;
    SpIndexShader *listed; /* the shader's entry in the index */
    SpIndexShader entry;   /* what this slice gives it: DXIL comes from a slice of its own */
    ClassOutput *outputs;
    SpSet unsliced; /* the permutations that failed before they had a class */
} ShaderBuild;

/* A shard sees only some modules of each stage, so the merge compares them instead. */
static bool compares_stages(const Build *build)
{
    return !build->shard.count && !build->options->compiling.on_miss;
}

static void store_result(void *context, size_t class_index, const SpResult *result)
{
    ShaderBuild *shader = context;
    Build *build = shader->build;
    ClassOutput *output = &shader->outputs[class_index];
    for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++) {
        if (!sp_index_shader_has(&shader->entry, kind))
            continue;
        const SpBuf *content =
            &result->artifacts[kind == SP_STORED_REFLECTION ? SP_ARTIFACT_REFLECTION : kind];
        output->module.files[kind] = sp_hash(sp_buf_text(content), content->size);
        if (build->output && !sp_output_put(build->output, kind, output->module.files[kind],
                                            content, build->diags)) {
            sp_driver_cancel(build->driver);
            return;
        }
    }
    output->is_built = true;
    sp_map_put(&build->modules, result->module_hash, 1);
    if (!compares_stages(build) || !shader->entry.has_reflection)
        return;
    const SpBuf *reflection = &result->artifacts[SP_ARTIFACT_REFLECTION];
    sp_links_add(&build->links, shader->slice->family->shader, reflection);
    if (build->is_in_pipeline[shader->listed - build->entries])
        sp_usage_add(&build->usage, output->module.files[SP_STORED_REFLECTION], reflection);
}

/* Gives the entry its modules, and each class its leaf. */
static void number_modules(ShaderBuild *shader, uint32_t *leaves)
{
    SP_VEC(SpModuleFiles) modules = {0};
    SpMap leaf_by_module = {0};
    for (size_t i = 0; i < shader->slice->classes.count; i++) {
        const ClassOutput *output = &shader->outputs[i];
        SpHash key = sp_hash(&output->module, sizeof output->module);
        if (output->is_built && !sp_map_get(&leaf_by_module, key)) {
            sp_map_put(&leaf_by_module, key, SP_LEAF_FIRST_MODULE + modules.count);
            SP_PUSH(modules, output->module);
        }
        const SpSlice *slice = shader->slice;
        if (output->is_built)
            leaves[i] = (uint32_t)sp_map_get(&leaf_by_module, key);
        else if (sp_class_is_in_shard(&shader->build->options->compiling, slice,
                                      &slice->classes.items[i]))
            leaves[i] = SP_LEAF_FAILED;
        else
            leaves[i] = SP_LEAF_NOT_BUILT;
    }
    shader->entry.modules =
        sp_arena_copy(shader->build->arena, modules.items, modules.count * sizeof(SpModuleFiles));
    shader->entry.module_count = modules.count;
    sp_map_free(&leaf_by_module);
    SP_VEC_FREE(modules);
}

static void index_shader(ShaderBuild *shader)
{
    const SpSlice *slice = shader->slice;
    SpFamily *family = slice->family;
    size_t count = slice->classes.count;
    SpSet *sets = SP_NEW(family->arena, SpSet, count + 2);
    uint32_t *leaves = SP_NEW(family->arena, uint32_t, count + 2);
    number_modules(shader, leaves);
    for (size_t i = 0; i < count; i++)
        sets[i] = slice->classes.items[i].when;
    sets[count] = shader->unsliced;
    leaves[count++] = SP_LEAF_FAILED;
    sets[count] = sp_minus(family->space, family->valid, family->selected);
    leaves[count++] = SP_LEAF_NOT_BUILT;
    shader->entry.table = sp_table_build(family->space, sets, leaves, count, shader->build->arena);
}

/* Shards belong together if they give each permutation the same job, whoever runs it. */
static void identify_jobs(const ShaderBuild *shader, SpHash *identity)
{
    const SpSlice *slice = shader->slice;
    SpFamily *family = slice->family;
    size_t count = slice->classes.count;
    SpSet *sets = SP_NEW(family->arena, SpSet, count + 1);
    uint32_t *leaves = SP_NEW(family->arena, uint32_t, count + 1);
    SpHash hash =
        sp_hash_field(*identity, "shader", shader->entry.name, strlen(shader->entry.name));
    for (size_t i = 0; i < count; i++) {
        SpHash source = sp_driver_job_key(shader->build->driver, slice, &slice->classes.items[i]);
        SpHash job = sp_job_key_hash(sp_job_key(source, NULL, shader->entry.targets));
        hash = sp_hash_field(hash, "job", &job, sizeof job);
        sets[i] = slice->classes.items[i].when;
        leaves[i] = SP_LEAF_FIRST_MODULE + (uint32_t)i;
    }
    sets[count] = sp_minus(family->space, family->valid, family->selected);
    leaves[count] = SP_LEAF_NOT_BUILT;
    SpTable table = sp_table_build(family->space, sets, leaves, count + 1, family->arena);
    hash = sp_hash_field(hash, "root", &table.root, sizeof table.root);
    *identity = sp_hash_field(hash, "table", table.words, table.word_count * sizeof *table.words);
}

static SpSet find_failed(SpFamily *family)
{
    return sp_and(family->space, family->selected,
                  sp_faults_failed(&family->faults, family->space));
}

static void add_up(SpBuildSummary *summary)
{
    SpShaderSummary *sum = &summary->total;
    SP_EACH (shader, summary->shaders) {
        sum->permutations += shader->permutations;
        sum->failed += shader->failed;
        sum->classes += shader->classes;
        sum->modules += shader->modules;
        sum->tokens += shader->tokens;
        sum->dead_tokens += shader->dead_tokens;
    }
}

/* False if the conditions are too tangled. */
static bool enter_in_index(const ShaderBuild *shader)
{
    Build *build = shader->build;
    SpBuildSummary *summary = build->summary;
    SpFamily *family = shader->slice->family;
    SpShaderSummary own = {
        .shader = &build->manifest->shaders[shader->listed - build->entries],
        .permutations = sp_set_count(family->space, family->selected),
        .failed = sp_set_count(family->space, find_failed(family)),
        .classes = shader->slice->classes.count,
        .tokens = shader->slice->token_count,
        .dead_tokens = shader->slice->dead_token_count,
    };
    if (shader->listed->targets) {
        own.classes += summary->shaders.items[--summary->shaders.count].classes;
        own.failed = sp_index_join(shader->listed, &shader->entry, build->arena);
    } else {
        *shader->listed = shader->entry;
    }
    own.modules = shader->listed->module_count;
    SP_PUSH(summary->shaders, own);
    return own.failed != UINT64_MAX && !sp_space_overflowed(family->space);
}

static bool is_same_fault(const SpDiag *a, const SpDiag *b)
{
    return a->place.line == b->place.line && !strcmp(a->message, b->message) &&
           !strcmp(a->place.file ?: "", b->place.file ?: "") && !strcmp(a->condition, b->condition);
}

/* The slice for DXIL meets the faults of the preprocessor again. */
static void report_faults(Build *build, SpFamily *family, bool is_second)
{
    size_t first = is_second ? build->last_shader_faults : build->faults.count;
    size_t end = build->faults.count, kept = end;
    sp_family_report(family, &family->faults, &build->faults);
    for (size_t i = end; i < build->faults.count; i++) {
        size_t earlier = first;
        while (earlier < end &&
               !is_same_fault(&build->faults.items[earlier], &build->faults.items[i]))
            earlier++;
        if (earlier == end)
            build->faults.items[kept++] = build->faults.items[i];
    }
    build->faults.count = kept;
    build->last_shader_faults = first;
}

static void finish_shader(void *context)
{
    ShaderBuild *shader = context;
    SpFamily *family = shader->slice->family;
    report_faults(shader->build, family, shader->listed->targets);
    index_shader(shader);
    if (shader->build->shard.count)
        identify_jobs(shader, &shader->build->shard.build);
    if (!enter_in_index(shader))
        sp_diag(&shader->build->faults, SP_SETUP_ERROR, family->shader->place,
                "the conditions of '%s' are too tangled to index; build a part with --only",
                family->shader->name);
    sp_slices_release(shader->slice);
}

static bool start_shader(void *context, SpBatch *batch)
{
    Build *build = context;
    SpSlice *slice = batch->slice;
    SpFamily *family = slice->family;
    const SpManifest *manifest = build->manifest;
    const SpShader *source = sp_manifest_find(manifest, family->shader->name);
    unsigned targets = sp_shader_targets(manifest, source, build->options->targets);
    unsigned dxil = 1U << SP_TARGET_DXIL;
    ShaderBuild *shader = SP_NEW(family->arena, ShaderBuild, 1);
    *shader = (ShaderBuild){
        .build = build,
        .slice = slice,
        .listed = &build->entries[source - manifest->shaders],
        .entry = build->entries[source - manifest->shaders],
        .outputs = SP_NEW(family->arena, ClassOutput, slice->classes.count),
        .unsliced = find_failed(family),
    };
    shader->entry.targets = family->shader->is_for_direct3d ? dxil : targets & ~dxil;
    shader->entry.has_reflection = shader->entry.targets & SP_MODULE_TARGETS;
    if (slice->constant_ids)
        shader->entry.constant_ids =
            sp_arena_copy(build->arena, slice->constant_ids, source->axis_count * sizeof(uint32_t));
    if (slice->constant_ids && targets >> SP_TARGET_HLSL & 1)
        sp_diag(build->diags, SP_SETUP_ERROR, source->place,
                "'%s' has \"specialize\", and so no text for each permutation; leave out the "
                "target 'hlsl'",
                source->name);
    const SpExporter *exporter = &build->options->output.exporter;
    if (exporter->check)
        exporter->check(exporter->context, family, targets, build->diags);
    if (sp_diags_have_setup_error(build->diags))
        sp_driver_cancel(build->driver);
    batch->artifacts = shader->entry.targets;
    batch->on_result = store_result;
    batch->on_done = finish_shader;
    batch->context = shader;
    return true;
}

static void compile_shaders(Build *build, SpFamilies *families)
{
    build->driver = sp_driver_new(&build->options->compiling, build->diags);
    SpDriverPlan plan = {build->options->slicing, start_shader, build,
                         .finishes_after_setup_error = true};
    plan.slicing.specialises = true;
    plan.slicing.checks_types =
        !build->options->targets || build->options->targets & SP_MODULE_TARGETS;
    sp_driver_run(build->driver, families, &plan);
    sp_links_finish(&build->links, &build->faults);

    add_up(build->summary);
    build->summary->jobs = sp_driver_counts(build->driver).jobs;
    build->summary->distinct_sources = sp_driver_counts(build->driver).distinct_sources;
    build->summary->distinct_modules = build->modules.count;
    SP_EACH (fault, build->faults)
        sp_diag_copy(build->diags, fault);
    if (compares_stages(build) && !sp_diags_have_setup_error(build->diags))
        sp_finish_pipelines(&build->usage, &build->index, build->manifest->shaders, build->output,
                            build->diags);
    build->summary->files = build->output ? sp_output_count(build->output) : 0;
    sp_driver_free(build->driver);
}

/* Shaders that were not selected stay like this, so that lookup can tell them from unknown ones. */
static SpIndexShader *list_unbuilt_shaders(const SpManifest *manifest, SpArena *arena)
{
    SpIndexShader *entries = SP_NEW(arena, SpIndexShader, manifest->shader_count);
    for (size_t i = 0; i < manifest->shader_count; i++) {
        const SpShader *shader = &manifest->shaders[i];
        entries[i] = (SpIndexShader){
            .name = shader->name,
            .entry = shader->entry,
            .stage = shader->stage,
            .vertex = shader->vertex ? shader->vertex->name : NULL,
            .axes = shader->axes,
            .axis_count = shader->axis_count,
            .table.root = SP_LEAF_NOT_BUILT << 1 | 1,
        };
    }
    return entries;
}

static bool has_good_index(const Build *build)
{
    SpDiags ignored = {0};
    const SpIndex *earlier = sp_index_read(build->options->output.folder, build->arena, &ignored);
    sp_diags_free(&ignored);
    return earlier && earlier->is_complete;
}

static SpIndexFate write_index(const Build *build)
{
    int status = sp_diags_status(build->diags);
    if (status && has_good_index(build))
        return SP_INDEX_KEPT;
    SpIndex index = build->index;
    index.is_complete = !status;
    index.shard = build->shard;
    if (status == SP_SETUP_ERROR || !sp_output_commit(build->output, &index, build->diags))
        return SP_INDEX_UNTOUCHED;
    return status ? SP_INDEX_INCOMPLETE : SP_INDEX_WRITTEN;
}

/* A failed build may not have read all that it should, so it leaves the dependency file alone. A
 * good one writes that first: beside an old index it can only cause one build too many. */
static SpIndexFate write_depfile_and_index(const Build *build)
{
    const SpBuildOptions *options = build->options;
    const char *folder = options->output.folder;
    const char *index = sp_arena_printf(build->arena, "%s%s" SP_INDEX_NAME, folder,
                                        sp_ends_with(folder, "/") ? "" : "/");
    SpDepfile depfile = options->depfile;
    depfile.target = depfile.target ? depfile.target : index;
    SpStrings inputs = {0};
    /* A file that was read and has gone may be in the middle of being saved. */
    SP_EACH (path, build->summary->probed)
        if (sp_os_status(*path).kind == SP_OS_FILE ||
            (!sp_os_status(*path).kind && sp_input_has_changed(*path)))
            SP_PUSH(inputs, *path);
    if (!sp_diags_status(build->diags))
        sp_depfile_write(&depfile, &inputs, build->diags);
    SpIndexFate fate = write_index(build);
    if (fate == SP_INDEX_INCOMPLETE)
        sp_depfile_mark_stale(index);
    if (fate == SP_INDEX_WRITTEN)
        sp_depfile_settle(&depfile, &inputs, build->diags);
    SP_VEC_FREE(inputs);
    return fate;
}

static void note_probed(SpBuildSummary *summary, const char *path)
{
    SP_PUSH(summary->probed, sp_arena_strdup(summary->arena, path));
}

static void run_stages(Build *build, SpFamilies *families)
{
    const SpBuildOptions *options = build->options;
    if (options->output.folder) {
        build->output = sp_output_open(&options->output, build->diags);
        if (!build->output)
            return;
    }
    build->entries = list_unbuilt_shaders(build->manifest, build->arena);
    build->index =
        (SpIndex){.shaders = build->entries, .shader_count = build->manifest->shader_count};
    sp_list_pipelines(build->manifest, &build->index, build->arena);
    build->is_in_pipeline = sp_find_pipeline_members(&build->index, build->arena);
    compile_shaders(build, families);
    SP_EACH (path, *sp_sources_probed(sp_families_sources(families)))
        note_probed(build->summary, *path);
    if (build->output)
        build->summary->index =
            options->depfile.path ? write_depfile_and_index(build) : write_index(build);
    sp_output_close(build->output);
}

void sp_build(const SpManifest *manifest, const SpBuildOptions *options, SpBuildSummary *summary,
              SpDiags *diags)
{
    Build build = {manifest, options, summary, diags,
                   .shard = {.number = options->compiling.shard_number,
                             .count = options->compiling.shard_count}};
    SpSelection selection = options->selection;
    selection.targets = options->targets;
    selection.is_for_build = true;
    summary->arena = sp_arena_new();
    note_probed(summary, manifest->path);
    if (selection.used_path)
        note_probed(summary, selection.used_path);
    SpFamilies *families = sp_families_open(manifest, &selection, diags);
    if (!families)
        return;
    build.arena = sp_arena_new();
    run_stages(&build, families);
    sp_families_free(families);
    sp_map_free(&build.modules);
    sp_usage_free(&build.usage);
    sp_diags_free(&build.faults);
    sp_arena_free(build.arena);
}

void sp_build_summary_free(SpBuildSummary *summary)
{
    SP_VEC_FREE(summary->shaders);
    SP_VEC_FREE(summary->probed);
    sp_arena_free(summary->arena);
}
