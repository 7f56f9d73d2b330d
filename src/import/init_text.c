#include "import/init_text.h"

#include "base/file.h"
#include "base/json.h"

#include <ctype.h>
#include <string.h>

enum { MAX_STEM_LENGTH = 60 };

typedef struct {
    const SpInitOptions *options;
    const SpShader *shader;
    size_t entry_count;
    SpArena *arena;
} Writer;

static const char *relative_path(const Writer *writer, const char *path)
{
    SpArena *arena = writer->arena;
    return sp_path_relative(arena, sp_path_folder(arena, writer->options->path), path);
}

static const char *name_shader(const Writer *writer, const char *entry)
{
    const char *file = sp_path_name(writer->shader->source), *dot = strrchr(file, '.');
    size_t length = dot && dot != file ? (size_t)(dot - file) : strlen(file);
    char *stem =
        sp_arena_copy(writer->arena, file, length < MAX_STEM_LENGTH ? length : MAX_STEM_LENGTH);
    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return writer->entry_count == 1 ? stem : sp_arena_printf(writer->arena, "%s_%s", stem, entry);
}

static void add_string(SpBuf *out, const char *before, const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(string);
    sp_buf_printf(out, "%s%s", before, quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
}

/* People edit this file, so it has an axis on each line, which cJSON's printer would not give. */
static void add_shader(const Writer *writer, const SpEntryPoint *entry, const char *requirement,
                       SpBuf *out)
{
    const SpShader *shader = writer->shader;
    add_string(out, "    {\n      \"name\": ",
               name_shader(writer, *entry->name ? entry->name : "library"));
    add_string(out, ",\n      \"source\": ", relative_path(writer, shader->source));
    if (*entry->name)
        add_string(out, ",\n      \"entry\": ", entry->name);
    add_string(out, ",\n      \"stage\": ", sp_stage_names[entry->stage]);
    sp_buf_puts(out, ",\n      \"axes\": {");
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        add_string(out, i ? ",\n        " : "\n        ", axis->name);
        for (size_t value = 0; value < axis->value_count; value++)
            sp_buf_printf(out, "%s%s", value ? ", " : ": [",
                          axis->values[value].text ? axis->values[value].text : "null");
        sp_buf_putc(out, ']');
    }
    sp_buf_puts(out, shader->axis_count ? "\n      }" : "}");
    if (strcmp(requirement, "1") != 0)
        add_string(out, ",\n      \"require\": ", requirement);
    sp_buf_puts(out, "\n    }");
}

static void add_language(const SpCompileOptions *options, SpBuf *out)
{
    sp_buf_puts(out, "  \"front_end\": \"native\",\n");
    if (options->hlsl_version == HLSL_202X)
        sp_buf_puts(out, "  \"hlsl_version\": \"202x\",\n");
    else
        sp_buf_printf(out, "  \"hlsl_version\": %u,\n", options->hlsl_version);
    sp_buf_puts(out, options->has_16_bit_types ? "  \"native_16_bit_types\": true,\n" : "");
}

static void add_settings(const Writer *writer, SpBuf *out)
{
    const SpInitOptions *options = writer->options;
    for (size_t i = 0; i < options->include_dirs.count; i++)
        add_string(out, i ? ", " : "  \"include_dirs\": [",
                   relative_path(writer, options->include_dirs.items[i]));
    sp_buf_puts(out, options->include_dirs.count ? "],\n" : "");
    for (size_t i = 0; i < options->mount_count; i++) {
        add_string(out, i ? ", " : "  \"mounts\": { ", options->mounts[i].prefix);
        add_string(out, ": ", relative_path(writer, options->mounts[i].folder));
    }
    sp_buf_puts(out, options->mount_count ? " },\n" : "");
    for (size_t i = 0; i < writer->shader->define_count; i++) {
        add_string(out, i ? ", " : "  \"defines\": { ", writer->shader->defines[i].macro);
        add_string(out, ": ", writer->shader->defines[i].text);
    }
    sp_buf_puts(out, writer->shader->define_count ? " },\n" : "");
}

void sp_init_text(const SpInitOptions *options, const SpShader *shader,
                  const SpEntryPoints *entries, const char *const *requirements, SpBuf *out)
{
    Writer writer = {options, shader, entries->count, sp_arena_new()};
    sp_buf_puts(out, "{\n  \"version\": 1,\n");
    add_language(&shader->options, out);
    sp_buf_puts(out, "  \"stable_bindings\": true,\n  \"dense_locations\": true,\n");
    add_settings(&writer, out);
    sp_buf_puts(out, "  \"shaders\": [\n");
    for (size_t i = 0; i < entries->count; i++) {
        add_shader(&writer, &entries->items[i], requirements[i], out);
        sp_buf_puts(out, i + 1 == entries->count ? "\n" : ",\n");
    }
    sp_buf_puts(out, "  ]\n}\n");
    sp_arena_free(writer.arena);
}
