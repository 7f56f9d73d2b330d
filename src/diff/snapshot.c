#include "diff/snapshot.h"

#include "base/file.h"
#include "driver/driver.h"
#include "os/os.h"
#include "store/folder.h"
#include "store/index.h"

#include <string.h>

SpSnapshot *sp_snapshot_new(void)
{
    SpSnapshot *snapshot = sp_calloc(1, sizeof *snapshot);
    snapshot->arena = sp_arena_new();
    return snapshot;
}

void sp_snapshot_free(SpSnapshot *snapshot)
{
    if (!snapshot)
        return;
    SP_EACH (shader, snapshot->shaders) {
        sp_space_free(shader->space);
        SP_VEC_FREE(shader->variants);
    }
    SP_VEC_FREE(snapshot->shaders);
    sp_map_free(&snapshot->by_name);
    sp_arena_free(snapshot->arena);
    free(snapshot);
}

static SpAxis copy_axis(const SpAxis *axis, SpArena *arena)
{
    SpDefine *values = SP_NEW(arena, SpDefine, axis->value_count);
    for (size_t i = 0; i < axis->value_count; i++)
        if (axis->values[i].macro)
            values[i] = (SpDefine){sp_arena_strdup(arena, axis->values[i].macro),
                                   sp_arena_strdup(arena, axis->values[i].text)};
    return (SpAxis){sp_arena_strdup(arena, axis->name), axis->one_of, values, axis->value_count};
}

SpSnapshotShader *sp_snapshot_add(SpSnapshot *snapshot, const char *name, const SpAxis *axes,
                                  size_t axis_count)
{
    SpSnapshotShader shader = {.name = sp_arena_strdup(snapshot->arena, name),
                               .axes = SP_NEW(snapshot->arena, SpAxis, axis_count),
                               .axis_count = axis_count,
                               .scope = SP_ALL};
    for (size_t i = 0; i < axis_count; i++)
        shader.axes[i] = copy_axis(&axes[i], snapshot->arena);
    shader.space = sp_space_new(shader.axes, axis_count);
    SP_PUSH(snapshot->shaders, shader);
    if (!sp_snapshot_find(snapshot, name))
        sp_map_put(&snapshot->by_name, sp_hash_text(name), snapshot->shaders.count);
    return &SP_LAST(snapshot->shaders);
}

SpSnapshotShader *sp_snapshot_find(const SpSnapshot *snapshot, const char *name)
{
    uint64_t known = sp_map_get(&snapshot->by_name, sp_hash_text(name));
    return known ? &snapshot->shaders.items[known - 1] : NULL;
}

SpSet sp_snapshot_present(const SpSnapshotShader *shader)
{
    SpSet present = SP_NONE;
    SP_EACH (variant, shader->variants)
        present = sp_or(shader->space, present, variant->when);
    return present;
}

static void add_built_shader(SpSnapshot *snapshot, const SpIndexShader *built)
{
    SpSnapshotShader *shader =
        sp_snapshot_add(snapshot, built->name, built->axes, built->axis_count);
    uint32_t leaf_count = SP_LEAF_FIRST_MODULE + (uint32_t)built->module_count;
    SpSet *sets = SP_NEW(snapshot->arena, SpSet, leaf_count);
    sp_table_sets(&built->table, shader->space, sets, leaf_count);
    shader->targets = built->targets & SP_MODULE_TARGETS;
    shader->valid = sp_minus(shader->space, SP_ALL, sets[SP_LEAF_INVALID]);
    for (size_t i = 0; i < built->module_count; i++) {
        SpVariant variant = {.when = sets[SP_LEAF_FIRST_MODULE + i]};
        for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++) {
            SpHash hash = built->modules[i].files[target];
            if (built->targets >> target & 1)
                variant.code[target] =
                    (SpCode){.path = sp_path_join(snapshot->arena, snapshot->build_folder,
                                                  sp_stored_name(target, hash).text),
                             .hash = hash};
        }
        SP_PUSH(shader->variants, variant);
    }
}

SpSnapshot *sp_snapshot_of_build(const char *folder, SpDiags *diags)
{
    SpSnapshot *snapshot = sp_snapshot_new();
    const SpIndex *index = sp_index_read(folder, snapshot->arena, diags);
    if (!index) {
        sp_snapshot_free(snapshot);
        return NULL;
    }
    if (!index->is_complete)
        sp_diag(diags, SP_WARNING, (SpPlace){.file = folder},
                "this build had errors; it lacks the permutations that failed");
    snapshot->build_folder = sp_arena_strdup(snapshot->arena, folder);
    for (size_t i = 0; i < index->shader_count; i++)
        add_built_shader(snapshot, &index->shaders[i]);
    return snapshot;
}

typedef struct {
    SpSnapshot *snapshot;
    SpDriver *driver;
    SpSet scope;    /* of the shader that is being started */
    SpDiags faults; /* apart, so that timing never decides their order among the others */
} Compilation;

/* One shader, while its classes are being compiled. */
typedef struct {
    Compilation *compilation;
    SpSlice *slice;
    SpSet scope;
    SpVariant *variants; /* for each class; empty until it has compiled */
} Compiling;

static void keep_result(void *context, size_t class_index, const SpResult *result)
{
    Compiling *compiling = context;
    SpVariant *variant = &compiling->variants[class_index];
    variant->when = compiling->slice->classes.items[class_index].when;
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++) {
        if (!(compiling->slice->family->shader->targets >> target & 1))
            continue;
        SpBuf text = {0};
        if (!sp_stable_text(target, &result->artifacts[target], &text))
            sp_diag(&compiling->compilation->faults, SP_SETUP_ERROR, SP_NOWHERE,
                    "SPIRV-Tools cannot disassemble a module of '%s'",
                    compiling->slice->family->shader->name);
        variant->code[target].hash = sp_hash(sp_buf_text(&text), text.size);
        variant->code[target].text = sp_buf_finish(&text, compiling->compilation->snapshot->arena);
    }
}

static void finish_shader(void *context)
{
    Compiling *compiling = context;
    SpFamily *family = compiling->slice->family;
    const SpShader *source = family->shader;
    SpSnapshotShader *shader = sp_snapshot_add(compiling->compilation->snapshot, source->name,
                                               source->axes, source->axis_count);
    shader->targets = source->targets & SP_MODULE_TARGETS;
    shader->valid = sp_set_transfer(family->space, family->valid, shader->space);
    shader->scope = sp_set_transfer(family->space, compiling->scope, shader->space);
    for (size_t i = 0; i < compiling->slice->classes.count; i++) {
        SpVariant variant = compiling->variants[i];
        variant.when = sp_set_transfer(family->space, variant.when, shader->space);
        if (variant.when != SP_NONE)
            SP_PUSH(shader->variants, variant);
    }
    SpSet selected = sp_set_transfer(family->space, family->selected, shader->space);
    shader->failed = sp_minus(shader->space, selected, sp_snapshot_present(shader));
    sp_family_report(family, &family->faults, &compiling->compilation->faults);
    sp_family_is_within_limits(family, &compiling->compilation->faults);
    sp_slice_free(compiling->slice);
    sp_family_free(family);
}

static bool prepare_shader(void *context, SpBatch *batch)
{
    Compilation *compilation = context;
    SpFamily *family = batch->slice->family;
    Compiling *compiling = SP_NEW(family->arena, Compiling, 1);
    *compiling = (Compiling){compilation, batch->slice, compilation->scope,
                             SP_NEW(family->arena, SpVariant, batch->slice->classes.count)};
    batch->artifacts = family->shader->targets & SP_MODULE_TARGETS;
    batch->on_result = keep_result;
    batch->on_done = finish_shader;
    batch->context = compiling;
    return true;
}

/* Takes the family. */
static void start_shader(Compilation *compilation, SpFamily *family, const SpSliceOptions *slicing,
                         SpDiags *diags)
{
    SpSet golden = SP_ALL;
    compilation->scope = family->selected;
    if (sp_family_condition(family, family->shader->golden, &golden, diags)) {
        family->selected = sp_and(family->space, family->selected, golden);
        SpDriverPlan plan = {*slicing, prepare_shader, .context = compilation};
        plan.slicing.specialises = true;
        if (sp_driver_start(compilation->driver, family, &plan, diags))
            return;
    }
    sp_family_free(family);
}

SpSnapshot *sp_snapshot_compile(const SpManifest *manifest, const SpSelection *selection,
                                const SpSliceOptions *slicing, const SpCompilerOptions *compiling,
                                SpDiags *diags)
{
    SpFamilies *families = sp_families_open(manifest, selection, diags);
    if (!families)
        return NULL;
    Compilation compilation = {.snapshot = sp_snapshot_new(),
                               .driver = sp_driver_new(compiling, diags)};
    compilation.snapshot->libraries = sp_job_library_versions();
    for (SpFamily *family;
         !sp_diags_have_setup_error(diags) && (family = sp_families_next(families, diags));)
        start_shader(&compilation, family, slicing, diags);
    sp_driver_wait(compilation.driver);
    sp_driver_free(compilation.driver);
    SP_EACH (fault, compilation.faults)
        sp_diag_copy(diags, fault);
    sp_diags_free(&compilation.faults);
    sp_families_free(families);
    if (!sp_diags_have_setup_error(diags))
        return compilation.snapshot;
    sp_snapshot_free(compilation.snapshot);
    return NULL;
}

void sp_snapshot_keep_named(SpSnapshot *snapshot, const SpSelection *selection)
{
    SP_EACH (shader, snapshot->shaders)
        if (!sp_selection_names(selection, shader->name))
            shader->scope = SP_NONE;
}

/* Conditions are the preprocessor's to read, so each shader stands in a manifest with no source. */
bool sp_snapshots_narrow(SpSnapshot *before, SpSnapshot *after, const char *only, SpDiags *diags)
{
    size_t old_count = before->shaders.count, count = old_count + after->shaders.count;
    SpShader *stand_ins = SP_NEW(after->arena, SpShader, count);
    SpSnapshotShader **shaders = SP_NEW(after->arena, SpSnapshotShader *, count);
    for (size_t i = 0; i < count; i++) {
        shaders[i] =
            i < old_count ? &before->shaders.items[i] : &after->shaders.items[i - old_count];
        stand_ins[i] = (SpShader){.name = shaders[i]->name,
                                  .source = sp_os_null_device,
                                  .entry = "main",
                                  .axes = shaders[i]->axes,
                                  .axis_count = shaders[i]->axis_count};
    }
    SpManifest manifest = {
        .arena = after->arena, .folder = ".", .shaders = stand_ins, .shader_count = count};
    SpSources *sources = sp_sources_new(&manifest);
    bool is_read = true, selects_any = false;
    for (size_t i = 0; is_read && i < count; i++) {
        SpSnapshotShader *shader = shaders[i];
        SpFamily *family =
            sp_family_open(sources, &stand_ins[i], &(SpFamilyOptions){.only = only}, diags);
        is_read = family;
        if (family)
            shader->scope = sp_and(shader->space, shader->scope,
                                   sp_set_transfer(family->space, family->selected, shader->space));
        selects_any |= sp_set_meets(shader->space, shader->scope, sp_snapshot_present(shader));
        sp_family_free(family);
    }
    sp_sources_free(sources);
    if (is_read && !selects_any)
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "--only '%s' selects nothing in either build",
                only);
    return is_read && selects_any;
}
