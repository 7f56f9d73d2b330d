#include "render/values.h"

#include "base/file.h"
#include "base/text.h"
#include "manifest/reader.h"
#include "render/scene.h"

#include <ctype.h>
#include <string.h>

enum { VALUES_VERSION = 1, MAX_VALUES = 65536, MAX_FILE_SIZE = 16 << 20 };

bool sp_value_error(const SpValue *value, SpDiags *diags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = sp_arena_vprintf(sp_diags_arena(diags), format, arguments);
    va_end(arguments);
    const char *flag = value->is_texture ? "--texture " : "--set ";
    sp_diag(diags, SP_SETUP_ERROR, value->place, "%s%s: %s", value->place.file ? "" : flag,
            value->name, text);
    return false;
}

static void add_without_dots(SpBuf *out, const char *name)
{
    for (; *name; name++)
        sp_buf_putc(out, *name == '.' ? '_' : *name);
}

bool sp_value_names(const SpValue *value, const char *name)
{
    SpBuf pattern = {0}, plain = {0};
    add_without_dots(&pattern, value->name);
    add_without_dots(&plain, name);
    bool matches = sp_os_matches(sp_buf_text(&pattern), sp_buf_text(&plain));
    sp_buf_free(&pattern);
    sp_buf_free(&plain);
    return matches;
}

static bool parse_item(const char *item, uint32_t size, SpNumbers *numbers)
{
    if (strcmp(item, "true") == 0 || strcmp(item, "false") == 0) {
        SP_PUSH(*numbers, *item == 't');
        return true;
    }
    char *end;
    double number = strtod(item, &end);
    if (end == item)
        return sp_scene_numbers(item, size, numbers);
    if (*end == '/' && isdigit((unsigned char)end[1]))
        number /= strtod(end + 1, &end);
    SP_PUSH(*numbers, number);
    return !*end;
}

const char *sp_parse_numbers(const char *text, uint32_t size, SpArena *arena, SpNumbers *numbers)
{
    char *rest = sp_arena_strdup(arena, text);
    for (char *item; (item = strsep(&rest, ","));) {
        item += strspn(item, " ");
        for (size_t length = strlen(item); length && item[length - 1] == ' ';)
            item[--length] = '\0';
        if (!parse_item(item, size, numbers))
            return item;
    }
    return NULL;
}

/* Lists, nested or not, become the text that a flag would give. */
static void add_items(SpField field, SpBuf *text)
{
    if (cJSON_IsArray(field.json)) {
        SpFields items = sp_field_items(field, MAX_VALUES);
        for (size_t i = 0; i < items.count; i++)
            add_items(items.items[i], text);
        return;
    }
    if (text->size)
        sp_buf_putc(text, ',');
    if (cJSON_IsBool(field.json))
        sp_buf_puts(text, cJSON_IsTrue(field.json) ? "true" : "false");
    else if (cJSON_IsNumber(field.json) || cJSON_IsString(field.json))
        sp_buf_puts(text, field.json->valuestring);
    else
        sp_field_mismatch(field, "a number, a string or a list");
}

static void read_section(SpValues *values, SpField section, const SpShader *shader)
{
    for (int is_texture = 0; is_texture < 2; is_texture++) {
        SpFields members =
            sp_field_members(sp_field(section, is_texture ? "textures" : "set"), MAX_VALUES);
        for (size_t i = 0; i < members.count; i++) {
            SpField member = members.items[i];
            SpArena *arena = member.reader->arena;
            SpBuf text = {0};
            add_items(member, &text);
            SP_PUSH(values->list, (SpValue){.name = sp_arena_strdup(arena, member.json->string),
                                            .text = sp_buf_finish(&text, arena),
                                            .is_texture = is_texture,
                                            .shader = shader,
                                            .place = sp_field_key_place(member)});
        }
    }
}

static const char *const section_keys[] = {"set", "textures", NULL};

static void read_pass(SpValues *values, const SpManifest *manifest, SpField field)
{
    static const char *const keys[] = {"mesh", "writer", "stencil", NULL};
    const SpShader *shader = SP_FIELD_FIND(field, field.json->string, "shader", manifest->shaders,
                                           manifest->shader_count);
    if (!shader || !SP_FIELD_RECORD(field, section_keys, keys))
        return;
    SpPassValues *pass = &values->passes[shader - manifest->shaders];
    pass->mesh = (SpMesh)sp_field_choice(sp_field(field, "mesh"), sp_mesh_names, SP_MESH_COUNT,
                                         SP_MESH_AUTO);
    pass->stencil = (uint8_t)sp_field_integer(sp_field(field, "stencil"), 0, 255, 0);
    SpField writer = sp_field(field, "writer");
    const char *name = sp_field_text(writer);
    if (name)
        pass->writer =
            SP_FIELD_FIND(writer, name, "shader", manifest->shaders, manifest->shader_count);
    read_section(values, field, shader);
}

static bool read_file(SpValues *values, const SpManifest *manifest, const char *path,
                      SpArena *arena, SpDiags *diags)
{
    static const char *const keys[] = {"version", "shaders", NULL};
    SpJson json = {0};
    bool is_parsed = sp_json_load(&json, path, MAX_FILE_SIZE, diags);
    SpReader reader = {.json = &json, .arena = arena, .scratch = arena, .diags = diags};
    SpField root = {&reader, json.root, ""};
    if (is_parsed && SP_FIELD_RECORD(root, keys, section_keys)) {
        sp_field_integer(sp_field_required(root, "version"), VALUES_VERSION, VALUES_VERSION, 0);
        read_section(values, root, NULL);
        SpFields shaders = sp_field_members(sp_field(root, "shaders"), MAX_VALUES);
        for (size_t i = 0; i < shaders.count; i++)
            read_pass(values, manifest, shaders.items[i]);
    }
    sp_json_free(&json);
    return is_parsed && !reader.error_count;
}

static bool read_flags(SpValues *values, const SpStrings *words, bool are_textures, SpArena *arena,
                       SpDiags *diags)
{
    SP_EACH (word, *words) {
        size_t length = strcspn(*word, "=");
        SpValue value = {.name = sp_arena_copy(arena, *word, length), .is_texture = are_textures};
        if (!length || !(*word)[length] || !(*word)[length + 1])
            return sp_value_error(&value, diags, "expected NAME=VALUE, as in %s",
                                  are_textures ? "Albedo=brick.png" : "Tint=1,0.5,0,1");
        value.text = *word + length + 1;
        SP_PUSH(values->list, value);
    }
    return true;
}

/* shaders.json has shaders.values. */
static const char *find_file(const SpManifest *manifest, SpArena *arena)
{
    size_t length = strlen(manifest->path);
    if (sp_ends_with(manifest->path, ".json"))
        length -= strlen(".json");
    const char *path = sp_arena_printf(arena, "%.*s.values", (int)length, manifest->path);
    return sp_os_status(path).kind ? path : "";
}

bool sp_values_read(SpValues *values, const SpManifest *manifest, const SpRenderOptions *options,
                    SpArena *arena, SpDiags *diags)
{
    values->passes = SP_NEW(arena, SpPassValues, manifest->shader_count);
    const char *path = options->values_path ? options->values_path : find_file(manifest, arena);
    return (!*path || read_file(values, manifest, path, arena, diags)) &&
           read_flags(values, &options->settings, false, arena, diags) &&
           read_flags(values, &options->textures, true, arena, diags);
}
