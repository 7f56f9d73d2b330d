/* Compiles as `build` does, and describes each shader, its faults and the largest modules. */
#include "cond/point.h"
#include "report/state.h"

enum { LARGEST_LISTED = 12 };

typedef struct {
    const SpReportedShader *shader;
    size_t class_index; /* the first that compiles to it */
    size_t size;        /* in the first of the shader's targets */
} Module;

typedef SP_VEC(Module) Modules;

static void measure_result(void *context, size_t class_index, const SpResult *result)
{
    SpReportedShader *shader = context;
    SpReportedClass *class_ = &shader->classes[class_index];
    class_->is_built = true;
    class_->module = result->module_hash;
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++) {
        const SpBuf *artifact = &result->artifacts[target];
        class_->sizes[target] = artifact->size;
        class_->hashes[target] = sp_hash(sp_buf_text(artifact), artifact->size);
    }
}

static bool start_shader(void *context, SpBatch *batch)
{
    SpReport *report = context;
    SpSlice *slice = batch->slice;
    SpReportedShader *shader = SP_NEW(report->arena, SpReportedShader, 1);
    *shader = (SpReportedShader){
        .report = report,
        .index = report->shaders.count,
        .slice = slice,
        .family = slice->family,
        .targets = report->options->selection.targets & slice->family->shader->targets,
        .classes = SP_NEW(report->arena, SpReportedClass, slice->classes.count),
    };
    SP_PUSH(report->shaders, shader);
    SP_EACH (file, slice->family->files)
        sp_report_note_file(report->sources, file->path);
    batch->artifacts = shader->targets;
    batch->on_result = measure_result;
    batch->context = shader;
    return true;
}

static void tell_faults(SpReport *report, SpFamily *family)
{
    SpDiags found = {0};
    sp_family_report(family, &family->faults, &found);
    const SpDiag *diag = found.items;
    SP_EACH (when, family->faults.when) {
        SpSet selected = sp_and(family->space, *when, family->selected);
        cJSON *problem = selected ? sp_report_tell(report, "compile", diag++) : NULL;
        if (problem)
            sp_report_add_table(report, problem, "table", family->space, &selected, 1);
    }
    sp_diags_free(&found);
}

static void add_axes(const SpShader *shader, const uint32_t *constant_ids, cJSON *axes)
{
    for (const SpAxis *axis = shader->axes; axis < shader->axes + shader->axis_count; axis++) {
        cJSON *entry = sp_json_add_object(axes, NULL);
        sp_json_add_string(entry, "name", axis->name);
        cJSON_AddBoolToObject(entry, "oneOf", axis->one_of);
        cJSON *values = sp_report_array(entry, "values");
        for (size_t i = 0; i < axis->value_count; i++)
            sp_json_add_string(values, NULL,
                               axis->one_of ? axis->values[i].macro : axis->values[i].text);
        if (constant_ids)
            sp_add_axis_constant(entry, axis, constant_ids[axis - shader->axes]);
    }
}

static void describe_entry(SpReport *report, const SpReportedShader *reported)
{
    const SpFamily *family = reported->family;
    const SpShader *shader = family->shader;
    cJSON *json = reported->json;
    sp_json_add_string(json, "name", shader->name);
    sp_json_add_string(json, "stage", sp_stage_names[shader->stage]);
    sp_json_add_string(json, "entry", shader->entry);
    sp_report_add_place(report->sources, json, shader->place);
    add_axes(shader, reported->slice->constant_ids, sp_report_array(json, "axes"));
    cJSON *targets = sp_report_array(json, "targets");
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++)
        if (reported->targets >> target & 1)
            sp_json_add_string(targets, NULL, sp_target_names[target]);
    SpChoice first[SP_MAX_AXES];
    sp_set_first(family->space, family->selected, first);
    sp_report_add_point(json, "first", shader, first);
}

/* The leaves are those of `Leaf` in share/report/model.js. */
static void index_classes(SpReport *report, SpReportedShader *shader)
{
    SpFamily *family = shader->family;
    const SpSlice *slice = shader->slice;
    SpSet *sets = SP_NEW(report->arena, SpSet, slice->classes.count + 2);
    SpSet sliced = SP_NONE;
    for (size_t i = 0; i < slice->classes.count; i++) {
        SpSet when = sets[i + 2] = slice->classes.items[i].when;
        shader->classes[i].permutations = sp_set_count(family->space, when);
        sliced = sp_or(family->space, sliced, when);
    }
    sets[0] = sp_minus(family->space, family->valid, family->selected);
    sets[1] = sp_minus(family->space, family->selected, sliced);
    sp_report_add_table(report, shader->picker, "table", family->space, sets,
                        slice->classes.count + 2);
}

/* Appends the shader's distinct modules, and returns their number. */
static size_t list_modules(const SpReportedShader *shader, Modules *modules, SpMap *of_all)
{
    SpMap own = {0};
    for (size_t i = 0; i < shader->slice->classes.count; i++) {
        const SpReportedClass *class_ = &shader->classes[i];
        if (!class_->is_built || sp_map_get(&own, class_->module))
            continue;
        SP_PUSH(*modules, (Module){shader, i, class_->sizes[__builtin_ctz(shader->targets)]});
        sp_map_put(&own, class_->module, 1);
        sp_map_put(of_all, class_->module, 1);
    }
    size_t count = own.count;
    sp_map_free(&own);
    return count;
}

static void count_permutations(SpReport *report, SpReportedShader *shader)
{
    SpFamily *family = shader->family;
    SpSpace *space = family->space;
    shader->built = sp_family_sound(family);
    uint64_t selected = sp_set_count(space, family->selected);
    uint64_t failed = selected - sp_set_count(space, shader->built);
    sp_json_add_count(shader->json, "valid", sp_set_count(space, family->valid));
    sp_json_add_count(shader->json, "permutations", selected);
    sp_json_add_count(shader->json, "failed", failed);
    sp_json_add_count(shader->json, "sources", shader->slice->classes.count);
    report->summary->permutations += selected;
    report->summary->failed += failed;
}

static int largest_first(const void *first, const void *second)
{
    const Module *a = first, *b = second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->shader != b->shader)
        return a->shader->index < b->shader->index ? -1 : 1;
    return (a->class_index > b->class_index) - (a->class_index < b->class_index);
}

static void add_module(SpReport *report, const Module *module, cJSON *entry)
{
    const SpReportedShader *shader = module->shader;
    const SpReportedClass *own = &shader->classes[module->class_index];
    SpSet when = SP_NONE;
    for (size_t i = module->class_index; i < shader->slice->classes.count; i++)
        if (shader->classes[i].is_built && sp_hash_equal(shader->classes[i].module, own->module))
            when = sp_or(shader->family->space, when, shader->slice->classes.items[i].when);
    sp_json_add_count(entry, "shader", shader->index);
    sp_json_add_count(entry, "size", module->size);
    sp_json_add_count(entry, "tokens",
                      shader->slice->classes.items[module->class_index].token_count);
    sp_report_add_set(report, entry, shader->family, when);
}

static void describe_shaders(SpReport *report)
{
    cJSON *shown = sp_report_array(report->model, "shaders");
    cJSON *packed = sp_report_array(report->packed, "shaders");
    Modules modules = {0};
    SpMap distinct = {0};
    SP_EACH (each, report->shaders) {
        SpReportedShader *shader = *each;
        shader->json = sp_json_add_object(shown, NULL);
        shader->picker = sp_json_add_object(packed, NULL);
        describe_entry(report, shader);
        tell_faults(report, shader->family);
        count_permutations(report, shader);
        index_classes(report, shader);
        sp_json_add_count(shader->json, "modules", list_modules(shader, &modules, &distinct));
    }
    report->summary->distinct_modules = distinct.count;
    SP_SORT(modules, largest_first);
    cJSON *largest = sp_report_array(report->model, "largest");
    for (size_t i = 0; i < modules.count && i < LARGEST_LISTED; i++)
        add_module(report, &modules.items[i], sp_json_add_object(largest, NULL));
    SP_VEC_FREE(modules);
    sp_map_free(&distinct);
}

void sp_report_build(SpReport *report)
{
    SpDiags found = {0};
    SpDriver *driver = sp_driver_new(&report->options->compiling, &found);
    SpDriverPlan plan = {report->options->slicing, start_shader, .context = report};
    plan.slicing.specialises = true;
    sp_driver_run(driver, report->families, &plan);
    report->summary->distinct_sources = sp_driver_counts(driver).distinct_sources;
    report->summary->jobs = sp_driver_counts(driver).jobs;
    if (sp_diags_status(&found) != SP_SETUP_ERROR) {
        describe_shaders(report);
        sp_report_embed_code(report, driver);
    }
    sp_driver_free(driver);
    SP_EACH (shader, report->shaders)
        sp_family_is_within_limits((*shader)->family, &found);
    SP_EACH (diag, found)
        sp_report_tell(report, "compile", diag);
    sp_diags_free(&found);
}
