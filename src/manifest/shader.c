/* The list of shaders. */
#include "manifest/sections.h"

#include <string.h>

#define MAX_NAME_LENGTH 128
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const char *const shader_keys[] = {"name",    "source",  "entry",        "stage", "axes",
                                          "defines", "require", "vertex",       "pass",  "prelude",
                                          "blob",    "entries", "permutations", NULL};

/* One shader of an object in the list. */
typedef struct {
    SpField object;
    SpField entry; /* its item of "entries", if the object has those */
    SpStage stage;
} Listed;
typedef SP_VEC(Listed) Listing;

/* A name goes into file names, and is the first word of a line of `list`. */
static const char *read_name(SpField field, SpField entry, SpMap *names)
{
    const char *name = sp_field_text(field);
    if (!name)
        return NULL;
    if (cJSON_IsString(entry.json)) {
        name = sp_arena_printf(field.reader->arena, "%s_%s", name, entry.json->valuestring);
        field = entry;
    }
    if (!strchr(NAME_LETTERS, *name) || name[strspn(name, NAME_LETTERS ".-")])
        sp_field_error(field,
                       "'%s' cannot name a shader; use letters, digits and '_', and after the "
                       "first of them also '.' and '-'",
                       name);
    else if (strlen(name) > MAX_NAME_LENGTH)
        sp_field_error(field, "the name is over the limit of %d characters", MAX_NAME_LENGTH);
    else
        sp_field_unique(field, names, "shader name", name);
    return name;
}

static void read_requirements(SpField field, SpShader *shader)
{
    SpFields list = sp_field_strings(field, SP_MAX_ENTRIES);
    SpCondition *requirements = SP_NEW(field.reader->arena, SpCondition, list.count);
    for (size_t i = 0; i < list.count; i++)
        requirements[i] = sp_field_condition(list.items[i]);
    shader->requirements = requirements;
    shader->requirement_count = list.count;
}

static const char *read_pass(SpField field)
{
    if (!cJSON_IsNumber(field.json))
        return sp_field_text(field);
    return sp_arena_printf(field.reader->arena, "%d",
                           (int)sp_field_integer(field, 1, SP_MAX_SHADERS, 1));
}

static void read_prelude(SpField field, SpShader *shader)
{
    SpFields list = sp_field_strings(field, SP_MAX_ENTRIES);
    SpPreludeLine *lines = SP_NEW(field.reader->arena, SpPreludeLine, list.count);
    for (size_t i = 0; i < list.count; i++)
        lines[i] = (SpPreludeLine){sp_field_line(list.items[i]), sp_field_place(list.items[i])};
    shader->prelude = lines;
    shader->prelude_count = list.count;
}

static const char *read_blob(SpField field)
{
    const char *path = sp_field_path(field);
    if (!path)
        return NULL;
    /* Framed in slashes, so that every part can be found by them. */
    const char *framed = sp_arena_printf(field.reader->scratch, "/%s/", path);
    if (strstr(framed, "//") || strstr(framed, "/./") || strstr(framed, "/../") ||
        strchr(path, '\\'))
        sp_field_error(field, "'%s' must be a plain path inside the output folder, written with /",
                       path);
    return path;
}

/* Of the shaders in "entries", only the pixel shaders take the keys that are about drawing. */
static SpField drawing_keys(const Listed *listed)
{
    SpField object = listed->object;
    object.json = listed->entry.json && listed->stage != SP_STAGE_PIXEL ? NULL : object.json;
    return object;
}

static void read_shader(const Listed *listed, const SpManifest *manifest, SpMap *names,
                        SpShader *shader)
{
    SpField object = listed->object;
    if (!SP_FIELD_RECORD(object, shader_keys, sp_option_keys, sp_uniform_keys, sp_review_keys,
                         sp_layout_shader_keys, sp_option_rule_keys, sp_pipeline_keys,
                         sp_specialize_keys))
        return;
    shader->place = sp_field_place(listed->entry.json ? listed->entry : object);
    shader->name = read_name(sp_field_required(object, "name"), listed->entry, names);
    SpField source = sp_field_required(object, "source");
    shader->source = sp_field_path(source);
    shader->source_place = sp_field_place(source);
    shader->pass = read_pass(sp_field(object, "pass"));
    read_prelude(sp_field(object, "prelude"), shader);
    shader->blob = read_blob(sp_field(object, "blob"));
    const char *entry =
        sp_field_identifier(listed->entry.json ? listed->entry : sp_field(object, "entry"));
    shader->stage = listed->entry.json
                        ? listed->stage
                        : (SpStage)sp_field_choice(sp_field_required(object, "stage"),
                                                   sp_stage_names, SP_STAGE_COUNT, SP_STAGE_PIXEL);
    shader->entry = shader->stage == SP_STAGE_LIBRARY ? "" : entry ? entry : "main";
    sp_read_axes(sp_field(object, "axes"), shader);
    sp_read_permutations(sp_field(object, "permutations"), shader);
    sp_read_defines(sp_field(object, "defines"), shader);
    read_requirements(sp_field(object, "require"), shader);
    sp_read_options(object, shader);
    sp_read_pipeline_keys(object, shader);
    if (shader->has_stable_bindings)
        shader->options.numbers_as_dxc = false;
    sp_settle_front_end(object, shader);
    sp_read_option_rules(object, shader);
    sp_read_specialize(object, shader);
    sp_read_uniform_buffers(object, shader);
    sp_read_review(object, shader);
    sp_read_shader_layout(drawing_keys(listed), manifest, shader);
}

/* "entries" has the names of entry points, by stage. */
static void list_entries(SpField object, SpField entries, Listing *listing)
{
    static const char *const own_keys[] = {"entry", "stage", "blob"};
    const char *stages[SP_STAGE_LIBRARY + 1] = {0};
    size_t earlier_count = listing->count, earlier_errors = object.reader->error_count;
    memcpy((void *)stages, (const void *)sp_stage_names, SP_STAGE_LIBRARY * sizeof *stages);
    for (size_t i = 0; i < SP_COUNT_OF(own_keys); i++)
        if (sp_field(object, own_keys[i]).json)
            sp_field_key_error(sp_field(object, own_keys[i]), "this cannot go with \"entries\"");
    SP_FIELD_RECORD(entries, stages);
    for (SpStage stage = 0; stages[stage]; stage++) {
        SpFields names = sp_field_strings(sp_field(entries, stages[stage]), SP_MAX_ENTRIES);
        SP_EACH (name, names)
            SP_PUSH(*listing, (Listed){object, *name, stage});
    }
    if (listing->count == earlier_count && object.reader->error_count == earlier_errors)
        sp_field_error(entries, "it names no entry point; write {\"pixel\": [\"Main\"]}");
}

static Listing list_shaders(SpField list)
{
    Listing listing = {0};
    SpFields objects = sp_field_items(list, SP_MAX_SHADERS);
    if (!objects.count && objects.items)
        sp_field_error(list, "the list is empty");
    SP_EACH (object, objects) {
        SpField entries = sp_field(*object, "entries");
        if (entries.json)
            list_entries(*object, entries, &listing);
        else
            SP_PUSH(listing, (Listed){.object = *object});
    }
    if (listing.count > SP_MAX_SHADERS) {
        sp_field_error(list, "%zu shaders are over the limit of %d", listing.count, SP_MAX_SHADERS);
        listing.count = 0;
    }
    return listing;
}

const SpShader *sp_field_shader(SpField field, const char *name, const SpManifest *manifest)
{
    uint64_t known = name ? sp_map_get(&manifest->shader_by_name, sp_hash_text(name)) : 0;
    return known ? &manifest->shaders[known - 1]
                 : SP_FIELD_FIND(field, name, "shader", manifest->shaders, manifest->shader_count);
}

void sp_read_shaders(SpField list, const SpShader *inherited, SpManifest *manifest)
{
    Listing listing = list_shaders(list);
    SpShader *shaders = SP_NEW(manifest->arena, SpShader, listing.count);
    SpMap names = {0};
    for (size_t i = 0; i < listing.count; i++) {
        shaders[i] = *inherited;
        read_shader(&listing.items[i], manifest, &names, &shaders[i]);
        if (shaders[i].name)
            sp_map_put(&manifest->shader_by_name, sp_hash_text(shaders[i].name), i + 1);
    }
    sp_map_free(&names);
    manifest->shaders = shaders;
    manifest->shader_count = listing.count;
    for (size_t i = 0; i < listing.count; i++) {
        sp_read_claims(drawing_keys(&listing.items[i]), manifest, &shaders[i]);
        sp_read_vertex_shader(drawing_keys(&listing.items[i]), manifest, &shaders[i]);
    }
    SP_VEC_FREE(listing);
    if (!list.reader->error_count)
        sp_read_pipelines(sp_field_top(list), shaders, manifest);
}
