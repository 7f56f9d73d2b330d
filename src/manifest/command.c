#include "manifest/command.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

static const char *const placeholders[] = {"{input}", "{output}",  "{entry}",
                                           "{stage}", "{profile}", "{glsl_stage}"};

static const char *as_program(SpArena *arena, const char *path)
{
    const char *suffixed = sp_arena_printf(arena, "%s%s", path, sp_os_program_suffix);
    return sp_os_is_program(suffixed) ? suffixed : sp_os_is_program(path) ? path : NULL;
}

/* As a shell would, but a path starts at the folder. NULL if there is none. */
static const char *find_program(SpArena *arena, const char *folder, const char *name)
{
    if (strpbrk(name, "/\\"))
        return as_program(arena, sp_path_join(arena, folder, name));
    const char *path = NULL;
    for (char *rest = sp_arena_strdup(arena, sp_os_variable("PATH") ?: ""); rest && !path;)
        path = as_program(arena, sp_path_join(arena, strsep(&rest, sp_os_list_separator), name));
    return path;
}

/* Gives a bit for each placeholder in the argument. */
static unsigned check_placeholders(SpField field, const char *argument)
{
    unsigned found = 0;
    for (const char *at = argument; (at = strchr(at, '{')); at++) {
        size_t length = 1 + strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_");
        if (length == 1 || at[length] != '}')
            continue;
        SpSuggestion suggestion = {.wanted = sp_arena_copy(field.reader->scratch, at, length + 1)};
        unsigned known = 0;
        for (size_t i = 0; i < SP_COUNT_OF(placeholders); i++) {
            known |= (unsigned)!strcmp(suggestion.wanted, placeholders[i]) << i;
            sp_suggest(&suggestion, placeholders[i]);
        }
        if (!known)
            sp_field_error(field, "unknown placeholder '%s'%s", suggestion.wanted,
                           sp_suggestion_text(field.reader->scratch, &suggestion));
        found |= known;
    }
    return found;
}

/* Size and time, as ccache has it: a compiler is too large to read for each shader of each call. A
 * program that is missing is an error only when something must be compiled. */
static const char *identify(SpArena *arena, const char *folder, const char *name,
                            SpCompileOptions *options)
{
    /* DXC's program is a shell around this library. */
    static const char *const parts[] = {NULL, "../lib/libdxcompiler.so", "libdxcompiler.so",
                                        "dxcompiler.dll"};
    const char *path = find_program(arena, folder, name);
    char *real = path ? sp_os_real_path(path) : NULL;
    for (size_t i = 0; real && i < SP_COUNT_OF(parts); i++) {
        if (i && !sp_starts_with(sp_path_name(real), "dxc"))
            break;
        SpOsStatus status =
            sp_os_status(i ? sp_path_join(arena, sp_path_folder(arena, real), parts[i]) : real);
        options->front_end_identity[0] += status.size;
        options->front_end_identity[1] += (uint64_t)status.written;
    }
    free(real);
    return path ?: name;
}

/* False if there is no room for it. */
static bool add_argument(SpCompileOptions *options, size_t *used, const char *argument)
{
    size_t size = strlen(argument) + 1;
    if (*used + size >= sizeof options->front_end)
        return false;
    memcpy(options->front_end + *used, argument, size);
    *used += size;
    return true;
}

void sp_read_dxc_arguments(SpField field, SpShader *shader)
{
    /* The rest is for the program's path. */
    enum { MAX_SIZE = SP_FRONT_END_SIZE / 2 };
    static const char *const list_keys[] = {"spirv", "dxil", NULL};
    SP_FIELD_RECORD(field, list_keys);
    for (size_t i = 0; list_keys[i]; i++) {
        SpFields list = sp_field_strings(sp_field(field, list_keys[i]), MAX_SIZE);
        size_t size = 0;
        if (list.items)
            shader->dxc_arguments[i] = (SpStrings){0};
        SP_EACH (item, list) {
            const char *argument = sp_field_text(*item) ?: "";
            size += strlen(argument) + 1;
            SP_ARENA_PUSH(field.reader->arena, shader->dxc_arguments[i], argument);
        }
        if (size > MAX_SIZE)
            sp_field_error(sp_field(field, list_keys[i]), "the list is longer than %d bytes",
                           MAX_SIZE);
    }
}

void sp_set_dxc_command(SpShader *shader, SpArena *scratch)
{
    SpCompileOptions *options = &shader->options;
    const char *name = sp_os_variable("DXC");
    size_t used = 0;
    sp_clear_command(options);
    name = identify(scratch, ".", name && *name ? name : "dxc", options);
    add_argument(options, &used, strlen(name) < SP_FRONT_END_SIZE / 2 - 2 ? name : "dxc");
    SP_EACH (argument, shader->dxc_arguments[shader->is_for_direct3d])
        add_argument(options, &used, *argument);
}

static void read_arguments(SpField field, SpCompileOptions *options)
{
    size_t errors = field.reader->error_count, used = 0;
    SpFields list = sp_field_items(field, SP_FRONT_END_SIZE / 2);
    SpArena *scratch = field.reader->scratch;
    unsigned found = 0;
    for (size_t i = 0; i < list.count; i++) {
        const char *argument = sp_field_text(list.items[i]);
        if (!argument)
            return;
        if (i)
            found |= check_placeholders(list.items[i], argument);
        else
            argument = identify(scratch, sp_path_folder(scratch, field.reader->json->path),
                                argument, options);
        if (!add_argument(options, &used, argument)) {
            sp_field_error(field, "the command is longer than %d bytes", SP_FRONT_END_SIZE - 2);
            return;
        }
    }
    if (list.count && (found & 3) != 3 && errors == field.reader->error_count)
        sp_field_error(field, "the command must name {input} and {output}, as in "
                              "[\"glslc\", \"{input}\", \"-o\", \"{output}\"]");
}

void sp_clear_command(SpCompileOptions *options)
{
    memset(options->front_end, 0, sizeof options->front_end);
    memset(options->front_end_identity, 0, sizeof options->front_end_identity);
}

bool sp_read_command(SpField field, SpCompileOptions *options)
{
    if (!field.json)
        return true;
    sp_clear_command(options);
    options->front_end_kind = SP_FRONT_GLSLANG;
    if (cJSON_IsArray(field.json))
        read_arguments(field, options);
    else if (!cJSON_IsString(field.json))
        sp_field_mismatch(field, "\"glslang\", \"native\", \"dxc\" or a list of arguments");
    else if (strchr(field.json->valuestring, ' '))
        sp_field_error(field, "write a command as a list of arguments");
    else
        return false;
    return true;
}
