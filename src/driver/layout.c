/* A pipeline's merged layout: all that any permutation of any of its stages binds. */
#include "driver/usage.h"

#include "base/json.h"
#include "cond/formula.h"

enum { LAYOUT_VERSION = 1 };

typedef struct {
    SpUsage *usage;
    const SpIndex *index;
} Writer;

static void add_once(cJSON *list, const char *text)
{
    for (const cJSON *item = list->child; item; item = item->next)
        if (!strcmp(item->valuestring, text))
            return;
    sp_json_add_string(list, NULL, text);
}

static void add_stages(const Writer *writer, const SpUsed *used, cJSON *list)
{
    if (!*used->stages)
        add_once(list, sp_stage_names[writer->index->shaders[used->shader].stage]);
    char *rest = sp_arena_strdup(writer->usage->arena, used->stages);
    for (const char *stage; *(stage = strsep(&rest, " "));)
        add_once(list, stage);
}

/* Of one name in one shader. True if all its permutations use it. */
static bool add_user(const Writer *writer, const SpUsed *first, const SpUsed *end, cJSON *list)
{
    const SpShaderUsage *own = sp_usage_of(writer->usage, writer->index, first->shader);
    SpSet when = SP_NONE;
    for (const SpUsed *used = first; used < end; used++)
        when = sp_or(own->space, when, used->when);
    cJSON *object = sp_json_add_object(list, NULL);
    sp_json_add_string(object, "shader", writer->index->shaders[first->shader].name);
    sp_json_add_string(object, "name", first->name);
    /* A sample is scattered points, which no short formula covers. */
    if (own->is_whole)
        sp_json_add_string(object, "condition",
                           sp_set_formula(own->space, when, own->built, writer->usage->arena));
    sp_json_add_count(object, "permutations", sp_set_count(own->space, when));
    return when == own->built;
}

/* Of one kind on one binding, or of all the push constants. */
static void add_group(const Writer *writer, const SpUsed *first, const SpUsed *end, cJSON *object)
{
    cJSON *stages = cJSON_CreateArray(), *users = cJSON_CreateArray();
    uint32_t count = 1, size = 0;
    bool is_optional = true;
    for (const SpUsed *used = first; used < end; used++) {
        add_stages(writer, used, stages);
        count = !count || !used->count ? 0 : used->count > count ? used->count : count;
        size = used->size > size ? used->size : size;
    }
    for (const SpUsed *user = first, *next; user < end; user = next) {
        for (next = user;
             next < end && next->shader == user->shader && !strcmp(next->name, user->name);)
            next++;
        is_optional &= !add_user(writer, user, next, users);
    }
    if (first->in == SP_USED_AS_PUSH_CONSTANTS) {
        sp_json_add_count(object, "offset", 0);
        sp_json_add_count(object, "size", (size + UINT64_C(3)) / 4 * 4);
    } else {
        sp_json_add_count(object, "set", first->set);
        sp_json_add_count(object, "binding", first->binding);
        sp_json_add_string(object, "kind", first->kind);
        sp_json_add_count(object, "count", count);
    }
    sp_json_add(object, "stages", stages);
    cJSON_AddBoolToObject(object, "optional", is_optional);
    sp_json_add(object, "used_by", users);
}

static void add_shaders(const Writer *writer, const SpIndexPipeline *pipeline, cJSON *root)
{
    cJSON *list = sp_json_add(root, "shaders", cJSON_CreateArray());
    bool is_complete = true;
    for (size_t i = 0; i < pipeline->shader_count; i++) {
        const SpShaderUsage *own = sp_usage_of(writer->usage, writer->index, pipeline->shaders[i]);
        const SpIndexShader *shader = &writer->index->shaders[pipeline->shaders[i]];
        cJSON *object = sp_json_add_object(list, NULL);
        sp_json_add_string(object, "name", shader->name);
        sp_json_add_string(object, "stage", sp_stage_names[shader->stage]);
        sp_json_add_count(object, "permutations", sp_set_count(own->space, own->built));
        is_complete &= own->is_whole;
    }
    cJSON_AddBoolToObject(root, "complete", is_complete);
}

void sp_write_layout(SpUsage *usage, const SpIndex *index, const SpIndexPipeline *pipeline,
                     SpBuf *text)
{
    Writer writer = {usage, index};
    SpUseds all = sp_usage_of_pipeline(usage, index, pipeline);
    cJSON *root = cJSON_CreateObject(), *bindings = cJSON_CreateArray(),
          *pushed = cJSON_CreateArray();
    uint64_t set_count = 0;
    bool has_conflict = false;
    for (size_t first = 0, end; first < all.count; first = end) {
        const SpUsed *used = &all.items[first];
        for (end = first; end < all.count && sp_is_same_place(used, &all.items[end]) &&
                          !strcmp(used->kind, all.items[end].kind);)
            end++;
        if (used->in == SP_USED_IN_VULKAN) {
            set_count = used->set + UINT64_C(1);
            has_conflict |= first && sp_is_same_place(used, used - 1);
        }
        if (used->in == SP_USED_IN_VULKAN || used->in == SP_USED_AS_PUSH_CONSTANTS)
            add_group(&writer, used, all.items + end,
                      sp_json_add_object(used->in == SP_USED_IN_VULKAN ? bindings : pushed, NULL));
    }
    sp_json_add_count(root, "version", LAYOUT_VERSION);
    sp_json_add_string(root, "pipeline", pipeline->name);
    add_shaders(&writer, pipeline, root);
    if (has_conflict)
        sp_json_add(root, "conflict", cJSON_CreateTrue());
    sp_json_add_count(root, "set_count", set_count);
    sp_json_add(root, "bindings", bindings);
    sp_json_add(root, "push_constants", pushed);
    char *printed = cJSON_Print(root);
    sp_buf_printf(text, "%s\n", printed);
    cJSON_free(printed);
    cJSON_Delete(root);
    SP_VEC_FREE(all);
}
