#include "driver/usage.h"

#include "base/json.h"

static const char *text_at(SpArena *arena, const cJSON *object, const char *key)
{
    return sp_arena_strdup(arena, cJSON_GetStringValue(sp_json_get(object, key)) ?: "");
}

static uint32_t number_at(const cJSON *object, const char *key)
{
    int64_t number = 0;
    sp_json_as_integer(sp_json_get(object, key), &number);
    return (uint32_t)number;
}

static const cJSON *first_in(const cJSON *object, const char *key)
{
    return sp_json_get(object, key) ? sp_json_get(object, key)->child : NULL;
}

static const char *name_row(const char *kind)
{
    return !strcmp(kind, "uniform_buffer")   ? "uniform block binding"
           : !strcmp(kind, "storage_buffer") ? "storage block binding"
           : strstr(kind, "storage_")        ? "image unit"
                                             : "texture unit";
}

static void add_resource(SpArena *arena, const cJSON *resource, const char *stages, SpUseds *list)
{
    const cJSON *spirv = sp_json_get(resource, "spirv");
    SpUsed used = {spirv && spirv->child ? SP_USED_IN_VULKAN : SP_USED_AS_PUSH_CONSTANTS,
                   number_at(spirv, "set"),
                   number_at(spirv, "binding"),
                   text_at(arena, resource, "kind"),
                   text_at(arena, resource, "name"),
                   number_at(resource, "count"),
                   number_at(resource, "size"),
                   .stages = stages};
    if (*used.name == '$') {
        char *members = cJSON_PrintUnformatted(sp_json_get(resource, "members"));
        used.members = sp_hash_text(members ?: "");
        cJSON_free(members);
    }
    SP_ARENA_PUSH(arena, *list, used);
    for (const cJSON *unit = first_in(resource, "glsl"); unit; unit = unit->next) {
        SpUsed in_gl = used;
        in_gl.in = SP_USED_IN_OPENGL;
        in_gl.set = 0;
        in_gl.binding = number_at(unit, "binding");
        in_gl.kind = name_row(used.kind);
        if (sp_json_get(unit, "sampler"))
            in_gl.name =
                sp_arena_printf(arena, "%s_%s", used.name, text_at(arena, unit, "sampler"));
        if (sp_json_get(unit, "binding"))
            SP_ARENA_PUSH(arena, *list, in_gl);
    }
}

void sp_usage_add(SpUsage *usage, SpHash hash, const SpBuf *reflection)
{
    if (sp_map_get(&usage->by_reflection, hash))
        return;
    SpArena *arena = usage->arena = usage->arena ?: sp_arena_new();
    SpUseds *list = SP_NEW(arena, SpUseds, 1);
    cJSON *root = cJSON_Parse(sp_buf_text(reflection));
    const cJSON *modes = sp_json_get(root, "tessellation");
    const char *stages = "";
    for (const cJSON *entry = first_in(root, "entry_points"); entry; entry = entry->next)
        stages = sp_arena_printf(arena, "%s%s ", stages, text_at(arena, entry, "stage"));
    for (const cJSON *resource = first_in(root, "resources"); resource; resource = resource->next)
        add_resource(arena, resource, stages, list);
    if (modes)
        SP_ARENA_PUSH(
            arena, *list,
            (SpUsed){SP_USED_FOR_TESSELLATION, .kind = text_at(arena, modes, "domain"),
                     .name = sp_arena_printf(arena, "%s, %s", text_at(arena, modes, "partitioning"),
                                             text_at(arena, modes, "topology")),
                     .stages = ""});
    cJSON_Delete(root);
    sp_map_put(&usage->by_reflection, hash, (uintptr_t)list);
}

static SpHash identify(const SpUsed *used)
{
    uint32_t numbers[] = {used->in, used->set, used->binding, used->count, used->size};
    SpHash key = sp_hash_field(used->members, used->kind, numbers, sizeof numbers);
    return sp_hash_field(key, used->name, used->stages, strlen(used->stages));
}

const SpShaderUsage *sp_usage_of(SpUsage *usage, const SpIndex *index, size_t shader)
{
    SpShaderUsage *own = sp_map_pointer(&usage->by_shader, sp_key(shader, 0));
    if (own)
        return own;
    const SpIndexShader *entry = &index->shaders[shader];
    usage->arena = usage->arena ?: sp_arena_new();
    own = SP_NEW(usage->arena, SpShaderUsage, 1);
    own->space = sp_space_new(entry->axes, entry->axis_count);
    SpSet *sets = sp_index_sets(entry, own->space);
    SpMap known = {0};
    own->is_whole = !sets[SP_LEAF_NOT_BUILT] && !sets[SP_LEAF_FAILED];
    for (size_t i = 0; entry->has_reflection && i < entry->module_count; i++) {
        const SpUseds *list =
            sp_map_pointer(&usage->by_reflection, entry->modules[i].files[SP_STORED_REFLECTION]);
        SpSet when = sets[SP_LEAF_FIRST_MODULE + i];
        own->built = sp_or(own->space, own->built, when);
        for (size_t at = 0; list && at < list->count; at++) {
            SpHash key = identify(&list->items[at]);
            if (!sp_map_get(&known, key)) {
                SP_ARENA_PUSH(usage->arena, own->list, list->items[at]);
                sp_map_put(&known, key, own->list.count);
            }
            SpUsed *used = &own->list.items[sp_map_get(&known, key) - 1];
            used->shader = shader;
            used->when = sp_or(own->space, used->when, when);
        }
    }
    free(sets);
    sp_map_free(&known);
    sp_map_put(&usage->by_shader, sp_key(shader, 0), (uintptr_t)own);
    return own;
}

static int compare_places(const SpUsed *a, const SpUsed *b)
{
    const uint32_t first[] = {a->in, a->set, a->binding}, second[] = {b->in, b->set, b->binding};
    for (size_t i = 0; i < SP_COUNT_OF(first); i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return a->in == SP_USED_IN_VULKAN ? 0 : strcmp(a->kind, b->kind);
}

bool sp_is_same_place(const SpUsed *a, const SpUsed *b)
{
    return !compare_places(a, b);
}

static int compare_used(const void *left, const void *right)
{
    const SpUsed *a = left, *b = right;
    int order = compare_places(a, b) ?: strcmp(a->kind, b->kind) ?: strcmp(a->name, b->name);
    if (!order && a->shader != b->shader)
        return a->shader < b->shader ? -1 : 1;
    return order ?: (identify(a).low > identify(b).low) - (identify(a).low < identify(b).low);
}

SpUseds sp_usage_of_pipeline(SpUsage *usage, const SpIndex *index, const SpIndexPipeline *pipeline)
{
    SpUseds all = {0};
    for (size_t i = 0; i < pipeline->shader_count; i++) {
        const SpShaderUsage *own = sp_usage_of(usage, index, pipeline->shaders[i]);
        SP_EACH (used, own->list)
            SP_PUSH(all, *used);
    }
    SP_SORT(all, compare_used);
    return all;
}

void sp_usage_free(SpUsage *usage)
{
    for (size_t i = 0; i < usage->by_shader.capacity; i++)
        if (usage->by_shader.slots[i].value)
            sp_space_free(
                ((SpShaderUsage *)sp_map_pointer(&usage->by_shader, usage->by_shader.slots[i].key))
                    ->space);
    sp_map_free(&usage->by_reflection);
    sp_map_free(&usage->by_shader);
    sp_arena_free(usage->arena);
}
