#include "base/inputs.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/print.h"
#include "cond/point.h"
#include "store/folder.h"
#include "store/index.h"

#include <string.h>

static const SpIndexShader *find_shader(SpCall *call, const SpIndex *index)
{
    const char *name = sp_flag(call, "--shader");
    if (!name && index->shader_count == 1)
        return index->shaders;
    if (!name) {
        sp_call_error(call, "name a shader with --shader, such as '%s'", index->shaders->name);
        return NULL;
    }
    SpSuggestion near = {.wanted = name};
    for (size_t i = 0; i < index->shader_count; i++) {
        if (strcmp(index->shaders[i].name, name) == 0)
            return &index->shaders[i];
        sp_suggest(&near, index->shaders[i].name);
    }
    sp_call_error(call, "the build has no shader '%s'%s", name,
                  sp_suggestion_text(call->arena, &near));
    return NULL;
}

static void refuse(SpCall *call, const SpIndexShader *shader, const char *state, const char *reason)
{
    sp_json_add_string(call->json, "state", state);
    sp_json_add_string(call->json, "path", NULL);
    sp_diag(&call->diags, SP_SHADER_ERROR, SP_NOWHERE, "this permutation of '%s' %s", shader->name,
            reason)
        ->shader = shader->name;
}

static void print_path(SpCall *call, SpStoredKind kind, SpHash file)
{
    SpBuf text = {0};
    const char *path =
        sp_folder_get(call->operands.items[0], kind, file, &text, call->arena, &call->diags);
    if (path && call->wants_json) {
        sp_json_add_string(call->json, "state", "built");
        sp_json_add_string(call->json, "path", path);
    } else if (path) {
        sp_buf_truncate(&text, 0);
        sp_buf_printf(&text, "%s\n", path);
        sp_print(call, &text);
    }
    sp_buf_free(&text);
}

/* Those of the axes' constants that the module has. */
static void add_constants(SpCall *call, const SpIndexShader *shader, const SpChoice *point,
                          const SpModuleFiles *module)
{
    SpBuf text = {0};
    sp_folder_get(call->operands.items[0], SP_STORED_REFLECTION,
                  module->files[SP_STORED_REFLECTION], &text, call->arena, &call->diags);
    cJSON *reflection = cJSON_Parse(sp_buf_text(&text));
    cJSON *list = sp_json_add(call->json, "constants", cJSON_CreateArray());
    const cJSON *constant;
    cJSON_ArrayForEach(constant, sp_json_get(reflection, "constants"))
    {
        int64_t id = -1;
        sp_json_as_integer(sp_json_get(constant, "id"), &id);
        for (size_t axis = 0; sp_json_get(constant, "axis") && axis < shader->axis_count; axis++) {
            if (shader->constant_ids[axis] != id)
                continue;
            int32_t numbers[SP_MAX_AXIS_VALUES];
            sp_axis_numbers(&shader->axes[axis], numbers);
            cJSON *entry = sp_json_add_object(list, NULL);
            sp_json_add_string(entry, "axis", shader->axes[axis].name);
            sp_json_add_integer(entry, "id", id);
            sp_json_add_integer(entry, "value", numbers[point[axis]]);
        }
    }
    cJSON_Delete(reflection);
    sp_buf_free(&text);
}

static void print_module(SpCall *call, const SpIndexShader *shader, const SpChoice *point,
                         const SpModuleFiles *module, SpStoredKind kind)
{
    print_path(call, kind, module->files[kind]);
    if (shader->constant_ids && kind != SP_TARGET_DXIL && call->wants_json)
        add_constants(call, shader, point, module);
}

static void look_up(SpCall *call, const SpIndexShader *shader, const SpChoice *point,
                    SpStoredKind kind)
{
    uint32_t leaf = sp_table_find(&shader->table, point);
    if (leaf == SP_LEAF_INVALID)
        refuse(call, shader, "invalid", "is not valid: a \"require\" rules it out");
    else if (leaf == SP_LEAF_NOT_BUILT)
        refuse(call, shader, "not-built", "was not built: the build did not select it");
    else if (!sp_index_shader_has(shader, kind))
        refuse(call, shader, "not-built",
               sp_arena_printf(call->arena, "was not built for %s", sp_stored_kind_name(kind)));
    else if (leaf == SP_LEAF_FAILED)
        refuse(call, shader, "failed", "failed to compile; build again to see why");
    else
        print_module(call, shader, point, &shader->modules[leaf - SP_LEAF_FIRST_MODULE], kind);
}

static SpStoredKind read_kind(SpCall *call)
{
    const char *named = sp_flag(call, "--target"), *kinds[SP_STORED_KIND_COUNT];
    for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++)
        kinds[kind] = sp_stored_kind_name(kind);
    return named ? (SpStoredKind)sp_flag_choice(call, "--target", named, kinds, SP_COUNT_OF(kinds))
                 : SP_TARGET_SPIRV;
}

static void look_up_layout(SpCall *call, const SpIndex *index, const char *name)
{
    const SpIndexPipeline *pipeline = sp_index_find_pipeline(index, name);
    if (!pipeline) {
        sp_call_error(call,
                      "the build has no layout for '%s'; there is one for each of the manifest's "
                      "\"pipelines\", and for each shader with \"stable_bindings\"",
                      name);
        return;
    }
    sp_json_add_string(call->json, "pipeline", pipeline->name);
    print_path(call, SP_STORED_REFLECTION, pipeline->layout);
}

static void consult_index(SpCall *call, SpStoredKind kind, const SpDefine *defines,
                          size_t define_count)
{
    const SpIndex *index = sp_index_read(call->operands.items[0], call->arena, &call->diags);
    if (index && sp_flag(call, "--pipeline")) {
        look_up_layout(call, index, sp_flag(call, "--pipeline"));
        return;
    }
    const SpIndexShader *shader = index ? find_shader(call, index) : NULL;
    if (!shader)
        return;
    sp_json_add_string(call->json, "shader", shader->name);
    sp_json_add_string(call->json, "entry", shader->entry);
    sp_json_add_string(call->json, "stage", sp_stage_names[shader->stage]);
    SpChoice point[SP_MAX_AXES];
    if (sp_point_from_defines(shader->axes, shader->axis_count, defines, define_count,
                              SP_OMITTED_IS_FIRST, point, SP_NOWHERE, &call->diags))
        look_up(call, shader, point, kind);
}

static void run(SpCall *call)
{
    SpStoredKind kind = read_kind(call);
    size_t define_count;
    const SpDefine *defines = sp_call_defines(call, &define_count);
    if (sp_call_failed(call))
        return;
    const char *index = sp_arena_printf(call->arena, "%s/" SP_INDEX_NAME, call->operands.items[0]);
    for (;;) {
        SpHash stamp = sp_file_stamp(index);
        consult_index(call, kind, defines, define_count);
        /* A build that ended meanwhile has removed the files of the index that was read. */
        if (!sp_call_failed(call) || sp_hash_equal(stamp, sp_file_stamp(index)))
            return;
        sp_diags_free(&call->diags);
        cJSON_Delete(call->json);
        call->json = cJSON_CreateObject();
    }
}

static const SpFlag flags[] = {
    {"--shader", .value = "NAME", .help = "the shader; not needed if there is only one"},
    {"--target", .value = "TARGET",
     .help = "spirv (the default), glsl, msl, dxil, hlsl or reflection"},
    {"--pipeline", .value = "NAME",
     .help = "print the merged layout's path instead, for this pipeline or that of this shader"},
    {0},
};

const SpCommand sp_command_lookup = {
    .name = "lookup",
    .summary = "print the path of one permutation's file",
    .usage = "DIR --shader NAME [-DNAME=VALUE]... [--target TARGET]",
    .description = "Finds a permutation in a folder that 'build' wrote, without the manifest or "
                   "the sources. The status is 1 if it is not valid, was not built, or failed.",
    .operands = {"DIR"},
    .flags = {flags, sp_picking_flags, sp_json_flags},
    .examples = {{"Find one permutation's GLSL", "out --shader BasePass -DFOG=1 --target glsl"},
                 {"Find the one that leaves FOG undefined", "out --shader BasePass -UFOG"},
                 {"Find what a VkPipelineLayout needs", "out --pipeline BasePass"}},
    .run = run,
};
