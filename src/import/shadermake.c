/* ShaderMake lists permutations. Those that it would put in one blob become one shader, whose axes
 * hold every value seen and whose `require` keeps exactly the combinations that were listed. */
#include "import/shadermake_config.h"

#include "base/file.h"
#include "base/text.h"
#include "cond/point.h"

#include <string.h>

static const char *const profiles[SP_FIRST_NATIVE_STAGE] = {"vs", "ps", "cs", "gs", "hs", "ds"};

/* ShaderMake runs DXC, and sources test its macros. 2018 is the language without templates. */
static const SpDefine compiler_defines[] = {{"__spirv__", "1"}, {"__HLSL_VERSION", "2018"}};
static const SpDefine stage_defines[SP_FIRST_NATIVE_STAGE] = {
    {"__SHADER_STAGE_VERTEX", "1"},  {"__SHADER_STAGE_PIXEL", "0"},
    {"__SHADER_STAGE_COMPUTE", "5"}, {"__SHADER_STAGE_GEOMETRY", "2"},
    {"__SHADER_STAGE_HULL", "3"},    {"__SHADER_STAGE_DOMAIN", "4"},
};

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
            if (sp_map_get(&seen, sp_hash_text(macro)))
                continue;
            sp_map_put(&seen, sp_hash_text(macro), 1);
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
    if (condition)
        sp_json_add_string(shader, "require", condition);
    sp_space_free(space);
}

static void add_model(SpDraft *draft, const char *model, SpDraftDefines *defines)
{
    size_t major = strcspn(model, "_");
    SP_PUSH(*defines,
            (SpDefine){"__SHADER_TARGET_MAJOR", sp_arena_copy(draft->arena, model, major)});
    SP_PUSH(*defines, (SpDefine){"__SHADER_TARGET_MINOR", model + major + 1});
}

static void add_own_defines(SpDraft *draft, const SpShaderMakeJob *job, SpStage stage,
                            cJSON *shader)
{
    SpDraftDefines defines = {0};
    SP_PUSH(defines, (SpDefine){"__SHADER_TARGET_STAGE", stage_defines[stage].text});
    if (job->model)
        add_model(draft, job->model, &defines);
    sp_draft_defines(shader, defines.items, defines.count);
    SP_VEC_FREE(defines);
}

static void add_shared_defines(SpDraft *draft)
{
    SpDraftDefines defines = {0};
    for (size_t i = 0; i < SP_COUNT_OF(compiler_defines); i++)
        SP_PUSH(defines, compiler_defines[i]);
    for (size_t i = 0; i < SP_FIRST_NATIVE_STAGE; i++)
        SP_PUSH(defines, stage_defines[i]);
    if (sp_shadermake_is_model(draft->options->model))
        add_model(draft, draft->options->model, &defines);
    else
        sp_diag(draft->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "--shaderModel takes a model such as 6_5, not '%s'", draft->options->model);
    sp_draft_add_given(draft->options, &defines);
    sp_draft_defines(draft->root, defines.items, defines.count);
    SP_VEC_FREE(defines);
}

static void add_shader(SpDraft *draft, const Group *group, const char *source_dir)
{
    const SpShaderMakeJob *first = group->items[0];
    SpStage stage = 0;
    while (stage < SP_FIRST_NATIVE_STAGE && strcmp(profiles[stage], first->profile) != 0)
        stage++;
    if (stage == SP_FIRST_NATIVE_STAGE) {
        sp_diag(draft->diags, SP_WARNING, first->place,
                "%s is left out: shaderperm has no stage for the profile '%s'", first->source,
                first->profile);
        return;
    }
    Axes axes = {0};
    if (collect_axes(draft, group, &axes)) {
        const char *base = base_name(draft, first);
        cJSON *shader =
            sp_draft_shader(draft, base, sp_path_join(draft->arena, source_dir, first->source),
                            first->entry, stage);
        sp_json_add_string(shader, "blob",
                           sp_arena_printf(draft->arena, "%s%s", base, draft->options->extension));
        add_own_defines(draft, first, stage, shader);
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
        const char *fields[] = {job->source, job->profile,
                                job->entry,  job->folder ? job->folder : "",
                                job->suffix, job->model ? job->model : ""};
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
    static const char *const register_names[SP_REGISTER_COUNT] = {"b", "t", "s", "u"};
    SpDraft draft = sp_draft_new(options, diags);
    const char *config_dir = sp_path_folder(draft.arena, options->file);
    const char *folder = options->ignores_config_dir ? "." : config_dir;
    SpStrings include_dirs = {0};
    SP_EACH (dir, options->include_dirs)
        SP_PUSH(include_dirs, sp_path_join(draft.arena, folder, *dir));
    sp_draft_include_dirs(&draft, &include_dirs);
    SP_VEC_FREE(include_dirs);
    add_shared_defines(&draft);
    cJSON *bindings = sp_json_add_object(draft.root, "bindings");
    for (size_t i = 0; i < SP_REGISTER_COUNT; i++)
        sp_json_add_integer(bindings, register_names[i], options->shifts[i]);

    if (options->row_major)
        sp_json_add_string(draft.root, "matrix_packing", "row_major");
    if (options->warnings_are_errors)
        sp_json_add(draft.root, "warnings_as_errors", cJSON_CreateTrue());
    if (options->vulkan_version)
        sp_json_add_string(draft.root, "vulkan_version", options->vulkan_version);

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
