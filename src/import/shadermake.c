/* ShaderMake lists permutations. Those that it would put in one blob become one shader, whose axes
 * hold every value seen and whose `require` keeps exactly the combinations that were listed. */
#include "import/shadermake_config.h"

#include "base/file.h"
#include "base/text.h"
#include "cond/point.h"

#include <string.h>

/* ShaderMake shifts the registers of this many spaces. */
enum { SHIFTED_SPACES = 8 };
enum { LONGEST_READABLE_REQUIRE = 200 };

typedef SP_VEC(const SpShaderMakeJob *) Group;
typedef SP_VEC(SpAxis) Axes;

/* The blob's path without its extension. */
static const char *base_name(SpDraft *draft, const SpShaderMakeJob *job)
{
    char *path = sp_path_join(draft->arena, ".", job->source);
    while (sp_starts_with(path, "../") || *path == '/')
        path = strchr(path, '/') + 1;
    char *name = path + (sp_path_name(path) - path), *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    bool is_main = strcmp(job->entry, "main") == 0;
    const char *base = sp_arena_printf(draft->arena, "%s%s%s%s",
                                       draft->options->flatten || job->folder ? name : path,
                                       is_main ? "" : "_", is_main ? "" : job->entry, job->suffix);
    return job->folder
               ? sp_path_join(draft->arena, sp_path_join(draft->arena, ".", job->folder), base)
               : base;
}

/* The last -D of a name wins. NULL if there is none. */
static const char *value_in(const SpDefine *defines, size_t count, const char *macro)
{
    while (count--) {
        if (strcmp(defines[count].macro, macro) == 0)
            return defines[count].text;
    }
    return NULL;
}

static size_t find_value(const SpDefine *values, size_t count, const char *text)
{
    size_t i = 0;
    while (i < count && values[i].text != text &&
           (!text || !values[i].text || strcmp(values[i].text, text) != 0))
        i++;
    return i;
}

static SpAxis collect_axis(SpDraft *draft, const Group *group, const char *macro)
{
    SP_VEC(SpDefine) values = {0};
    for (size_t i = 0; i < group->count && values.count <= SP_MAX_AXIS_VALUES; i++) {
        const char *text = value_in(group->items[i]->defines, group->items[i]->define_count, macro);
        if (find_value(values.items, values.count, text) == values.count)
            SP_PUSH(values, (SpDefine){text ? macro : NULL, text});
    }
    SpAxis axis = {macro, false,
                   sp_arena_copy(draft->arena, values.items, values.count * sizeof(SpDefine)),
                   (uint32_t)values.count};
    SP_VEC_FREE(values);
    return axis;
}

static bool collect_axes(SpDraft *draft, const Group *group, Axes *axes)
{
    SpMap seen = {0};
    const char *problem = NULL;
    for (size_t i = 0; i < group->count && !problem; i++) {
        const SpShaderMakeJob *job = group->items[i];
        for (size_t j = 0; j < job->define_count && !problem; j++) {
            const char *macro = job->defines[j].macro;
            if (!sp_map_add(&seen, sp_hash_text(macro)))
                continue;
            SP_PUSH(*axes, collect_axis(draft, group, macro));
            const char *global = sp_draft_given(draft->options, macro);
            if (axes->count > SP_MAX_AXES || SP_LAST(*axes).value_count > SP_MAX_AXIS_VALUES)
                problem = "takes the shader past the limit of 1,024 axes or 4,096 values";
            else if (global &&
                     (SP_LAST(*axes).value_count > 1 || strcmp(global, job->defines[j].text) != 0))
                problem = "is also given by -D, which ShaderMake lets win over this line; drop one "
                          "of the two";
            if (problem)
                sp_diag(draft->diags, SP_SETUP_ERROR, job->place, "%s %s", macro, problem);
        }
    }
    sp_map_free(&seen);
    return !problem;
}

static cJSON *list_permutations(const Group *group)
{
    cJSON *list = cJSON_CreateArray();
    SP_EACH (job, *group) {
        cJSON *holder = cJSON_CreateObject();
        sp_draft_defines(holder, (*job)->defines, (*job)->define_count);
        sp_json_add(list, NULL,
                    cJSON_DetachItemFromObject(holder, "defines") ?: cJSON_CreateObject());
        cJSON_Delete(holder);
    }
    return list;
}

static void add_requirement(SpDraft *draft, const Group *group, const Axes *axes, cJSON *shader)
{
    SpSpace *space = sp_draft_space(draft, axes->items, axes->count);
    SpChoice *point = SP_NEW(draft->arena, SpChoice, axes->count);
    SpSet listed = SP_NONE;
    SP_EACH (job, *group) {
        for (size_t i = 0; i < axes->count; i++) {
            const SpAxis *axis = &axes->items[i];
            point[i] =
                (SpChoice)find_value(axis->values, axis->value_count,
                                     value_in((*job)->defines, (*job)->define_count, axis->name));
        }
        listed = sp_or(space, listed, sp_set_point(space, point));
    }
    const char *condition = sp_draft_condition(draft, space, listed, group->items[0]->place);
    cJSON *list = list_permutations(group);
    char *spelt = cJSON_PrintUnformatted(list);
    if (condition && strlen(condition) > LONGEST_READABLE_REQUIRE &&
        strlen(condition) > strlen(spelt))
        sp_json_add(shader, "permutations", cJSON_Duplicate(list, true));
    else if (condition)
        sp_json_add_string(shader, "require", condition);
    cJSON_free(spelt);
    cJSON_Delete(list);
    sp_space_free(space);
}

static bool is_model_of_manifests(const char *model)
{
    return strlen(model) == 3 && model[0] == '6' && model[2] <= '8';
}

/* ShaderMake turns 16-bit types on from 6_2. */
static bool has_16_bit_types(const char *model)
{
    char *end;
    long major = strtol(model, &end, 10);
    return major > 6 || (major == 6 && strtol(end + 1, NULL, 10) >= 2);
}

/* A model that the key does not take still reaches the sources, as its macros. */
static void add_model(SpDraft *draft, const SpShaderMakeJob *job, cJSON *shader)
{
    const char *shared = draft->options->model, *model = job->model ?: shared;
    size_t major = strcspn(model, "_");
    const SpDefine macros[] = {{"__SHADER_TARGET_MAJOR", sp_arena_copy(draft->arena, model, major)},
                               {"__SHADER_TARGET_MINOR", model + major + 1}};
    if (!is_model_of_manifests(model))
        sp_draft_defines(shader, macros, SP_COUNT_OF(macros));
    else if (job->model)
        sp_json_add_string(shader, "shader_model", model);
    if (has_16_bit_types(model) != has_16_bit_types(shared))
        sp_json_add(shader, "native_16_bit_types", cJSON_CreateBool(has_16_bit_types(model)));
    SP_LAST(draft->has_fixed_half) = true;
}

static void add_shared_model(SpDraft *draft, const char *model)
{
    if (!sp_shadermake_is_model(model)) {
        sp_diag(draft->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "--shaderModel takes a model such as 6_5, not '%s'", model);
        return;
    }
    if (is_model_of_manifests(model))
        sp_json_add_string(draft->root, "shader_model", model);
    if (has_16_bit_types(model))
        sp_json_add(draft->root, "native_16_bit_types", cJSON_CreateTrue());
}

/* DXC sees only preprocessed text, so a macro or a folder among its options would be lost. */
static void add_words(SpDraft *draft, const char *text, SpPlace place, cJSON *list)
{
    SpStrings words = sp_shadermake_words(draft->arena, text);
    SP_EACH (word, words) {
        if (sp_starts_with(*word, "-D") || sp_starts_with(*word, "-I"))
            sp_diag(draft->diags, SP_WARNING, place,
                    "'%s' among the compiler's options does not reach the preprocessor; give it "
                    "to import, or on the line, as a flag of its own",
                    *word);
        sp_json_add_string(list, NULL, *word);
    }
    SP_VEC_FREE(words);
}

/* `job` is NULL for the top of the manifest. A shader's list replaces that one, and so repeats it.
 */
static void add_dxc_arguments(SpDraft *draft, const SpShaderMakeJob *job, cJSON *object)
{
    static const char *const keys[] = {"spirv", "dxil"};
    cJSON *lists = NULL;
    for (size_t i = 0; i < SP_COUNT_OF(keys); i++) {
        const SpStrings *shared = &draft->options->dxc_arguments[i];
        if (job ? !*job->dxc_arguments[i] : !shared->count)
            continue;
        lists = lists ?: sp_json_add_object(object, "dxc_arguments");
        cJSON *list = sp_json_add(lists, keys[i], cJSON_CreateArray());
        SP_EACH (text, *shared)
            add_words(draft, *text, SP_NOWHERE, list);
        if (job)
            add_words(draft, job->dxc_arguments[i], job->place, list);
    }
}

static void add_settings(SpDraft *draft)
{
    static const char *const register_names[SP_REGISTER_COUNT] = {"b", "t", "s", "u"};
    const SpImportOptions *options = draft->options;
    SpDraftDefines defines = {0};
    sp_draft_add_given(options, &defines);
    sp_draft_defines(draft->root, defines.items, defines.count);
    SP_VEC_FREE(defines);
    cJSON *bindings = sp_json_add_object(draft->root, "bindings");
    for (size_t i = 0; i < SP_REGISTER_COUNT; i++)
        sp_json_add_integer(bindings, register_names[i], options->shifts[i]);
    sp_json_add_integer(bindings, "spaces", SHIFTED_SPACES);
    sp_json_add_string(bindings, "unnumbered", "dxc");

    add_shared_model(draft, options->model);
    add_dxc_arguments(draft, NULL, draft->root);
    if (options->target)
        sp_json_add(draft->root, "targets", cJSON_CreateStringArray(&options->target, 1));
    if (options->optimize)
        sp_json_add_string(draft->root, "optimize", options->optimize);
    if (options->debug)
        sp_json_add(draft->root, "debug", cJSON_CreateTrue());
    if (options->row_major)
        sp_json_add_string(draft->root, "matrix_packing", "row_major");
    if (options->warnings_are_errors)
        sp_json_add(draft->root, "warnings_as_errors", cJSON_CreateTrue());
    sp_json_add_string(draft->root, "vulkan_version", options->vulkan_version);
    if (options->buffer_layout)
        sp_json_add_string(draft->root, "buffer_layout", options->buffer_layout);
}

/* SP_STAGE_COUNT, after a warning, for a line that is left out. */
static SpStage find_stage(SpDraft *draft, const SpShaderMakeJob *job)
{
    const char *vulkan = draft->options->vulkan_version;
    bool is_old_vulkan = !strcmp(vulkan, "1.0") || !strcmp(vulkan, "1.1");
    SpStage stage = 0;
    while (stage < SP_STAGE_COUNT && strcmp(sp_stage_profiles[stage], job->profile) != 0)
        stage++;
    if (stage < (is_old_vulkan ? SP_FIRST_NATIVE_STAGE : SP_STAGE_COUNT))
        return stage;
    sp_diag(draft->diags, SP_WARNING, job->place, "%s is left out: %s the profile '%s'",
            job->source,
            stage == SP_STAGE_COUNT ? "shaderperm has no stage for" : "Vulkan before 1.2 lacks",
            job->profile);
    return SP_STAGE_COUNT;
}

static void add_shader(SpDraft *draft, const Group *group, const char *source_dir)
{
    const SpShaderMakeJob *first = group->items[0];
    SpStage stage = find_stage(draft, first);
    if (stage == SP_STAGE_COUNT)
        return;
    Axes axes = {0};
    if (collect_axes(draft, group, &axes)) {
        const char *base = base_name(draft, first);
        cJSON *shader =
            sp_draft_shader(draft, base, sp_path_join(draft->arena, source_dir, first->source),
                            first->entry, stage);
        sp_json_add_string(shader, "blob",
                           sp_arena_printf(draft->arena, "%s%s", base, draft->options->extension));
        add_model(draft, first, shader);
        add_dxc_arguments(draft, first, shader);
        sp_draft_axes(shader, axes.items, axes.count);
        add_requirement(draft, group, &axes, shader);
    }
    SP_VEC_FREE(axes);
}

static void add_shaders(SpDraft *draft, const SpShaderMakeJobs *jobs, const char *source_dir)
{
    SP_VEC(Group) groups = {0};
    SpMap by_key = {0};
    SP_EACH (job, *jobs) {
        const char *fields[] = {job->source,
                                job->profile,
                                job->entry,
                                job->folder ? job->folder : "",
                                job->suffix,
                                job->model ? job->model : "",
                                job->dxc_arguments[0],
                                job->dxc_arguments[1]};
        SpHash key = {0};
        for (size_t i = 0; i < SP_COUNT_OF(fields); i++)
            key = sp_hash_field(key, "field", fields[i], strlen(fields[i]));
        if (!groups.count || !sp_map_get(&by_key, key)) {
            SP_PUSH(groups, (Group){0});
            sp_map_put(&by_key, key, groups.count);
        }
        Group *group = &groups.items[sp_map_get(&by_key, key) - 1];
        SP_PUSH(*group, job);
    }
    SP_EACH (group, groups) {
        add_shader(draft, group, source_dir);
        SP_VEC_FREE(*group);
    }
    SP_VEC_FREE(groups);
    sp_map_free(&by_key);
}

cJSON *sp_import_shadermake(const SpImportOptions *options, SpDiags *diags)
{
    SpDraft draft = sp_draft_new(options, diags);
    const char *config_dir = sp_path_folder(draft.arena, options->file);
    const char *folder = options->ignores_config_dir ? "." : config_dir;
    SpStrings include_dirs = {0};
    SP_EACH (dir, options->include_dirs)
        SP_PUSH(include_dirs, sp_path_join(draft.arena, folder, *dir));
    sp_draft_include_dirs(&draft, &include_dirs);
    SP_VEC_FREE(include_dirs);
    add_settings(&draft);

    SpShaderMakeJobs jobs = {0};
    char *text = sp_draft_read(&draft);
    if (text)
        sp_shadermake_read(&draft, text, &jobs);
    if (!sp_diags_status(diags))
        add_shaders(&draft, &jobs,
                    options->source_dir ? sp_path_join(draft.arena, folder, options->source_dir)
                                        : config_dir);
    SP_VEC_FREE(jobs);
    return sp_draft_finish(&draft);
}
