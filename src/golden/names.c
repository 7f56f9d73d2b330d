/* File names come from axis values alone, so that they stay put when the content changes. */
#include "golden/format.h"

#include <ctype.h>
#include <string.h>

/* With a folder and an extension, a path stays well inside the 260 characters of Windows. */
enum { MAX_NAME = 72, HASH_DIGITS = 8 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

const char *const sp_golden_extensions[SP_MODULE_TARGET_COUNT] = {
    [SP_TARGET_SPIRV] = ".spvasm", [SP_TARGET_GLSL] = ".glsl", [SP_TARGET_MSL] = ".metal"};

/* The words that all members of a one_of axis start with, as in SHADINGMODEL_. */
static size_t measure_common_prefix(const SpAxis *axis, const char *macro)
{
    size_t length = strlen(macro) - 1;
    for (size_t i = 0; i < axis->value_count; i++)
        while (axis->values[i].macro && strncmp(axis->values[i].macro, macro, length) != 0)
            length--;
    while (length && macro[length - 1] != '_')
        length--;
    return length;
}

static void add_value(SpBuf *name, const SpAxis *axis, const SpDefine *value)
{
    if (!value->macro)
        sp_buf_printf(name, axis->one_of ? "no_%s" : "%s_undefined", axis->name);
    else if (axis->one_of)
        sp_buf_puts(name, value->macro + measure_common_prefix(axis, value->macro));
    else if (strcmp(value->text, "1") == 0)
        sp_buf_puts(name, axis->name);
    else
        sp_buf_printf(name, "%s_%s", axis->name, value->text);
}

static bool is_device_on_windows(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    for (size_t i = 0; i < SP_COUNT_OF(devices); i++)
        if (strcasecmp(name, devices[i]) == 0)
            return true;
    return (strncasecmp(name, "com", 3) == 0 || strncasecmp(name, "lpt", 3) == 0) &&
           isdigit((unsigned char)name[3]) && !name[4];
}

static char *add_hash(const char *name, SpHash hash, SpArena *arena)
{
    return sp_arena_printf(arena, "%.*s-%.*s", MAX_NAME - HASH_DIGITS - 1, name, HASH_DIGITS,
                           sp_hash_hex(hash).text);
}

static char *make_portable(const char *text, SpArena *arena)
{
    char *name = sp_arena_strdup(arena, *text ? text : "_");
    for (char *at = name; *at; at++)
        if (!strchr(NAME_CHARACTERS, *at) || (at == name && *at == '-'))
            *at = '_';
    if (strlen(name) > MAX_NAME || is_device_on_windows(name))
        return add_hash(name, sp_hash_text(text), arena);
    return name;
}

static char *make_lower_case(char *text)
{
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

const char *sp_golden_name(const SpSnapshotShader *shader, const SpChoice *base,
                           const SpChoice *point, SpMap *taken, SpArena *arena)
{
    SpBuf values = {0};
    for (size_t i = 0; i < shader->axis_count; i++) {
        if (point[i] == base[i])
            continue;
        sp_buf_puts(&values, values.size ? "-" : "");
        add_value(&values, &shader->axes[i], &shader->axes[i].values[point[i]]);
    }
    const char *folder = make_portable(shader->name, arena);
    const char *plain = make_lower_case(make_portable(values.size ? values.data : "base", arena));
    SpHash distinction = sp_hash(sp_buf_text(&values), values.size);
    sp_buf_free(&values);
    for (const char *name = plain;; name = add_hash(plain, distinction, arena)) {
        const char *folded = make_lower_case(sp_arena_printf(arena, "%s/%s", folder, name));
        SpHash key = sp_hash_text(folded);
        if (sp_map_add(taken, key)) {
            return sp_arena_printf(arena, "%s/%s", folder, name);
        }
        distinction = sp_hash_field(distinction, "shader", shader->name, strlen(shader->name));
    }
}

bool sp_is_golden_path(const char *path, SpTarget target)
{
    size_t folder_length = strspn(path, NAME_CHARACTERS);
    if (!folder_length || path[folder_length] != '/')
        return false;
    const char *name = path + folder_length + 1;
    return strcmp(name + strspn(name, NAME_CHARACTERS), sp_golden_extensions[target]) == 0;
}
