/* The macros that a manifest gives to a shader: its axes and its fixed defines. */
#include "manifest/sections.h"

#include "base/text.h"
#include "cond/point.h"

#include <inttypes.h>
#include <string.h>

#define SPACES " \t"

static const char *const one_of_keys[] = {"one_of", NULL};

static SpHash key_of_macro(const char *name)
{
    return sp_hash(name, strcspn(name, "("));
}

static const char *trim(SpArena *arena, const char *text)
{
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length && strchr(SPACES, text[length - 1]))
        length--;
    return sp_arena_copy(arena, text, length);
}

/* A number is taken only as an integer: 1.0 is a float to HLSL, but the same as 1 to JSON tools. */
static const char *read_number(SpField field)
{
    const char *spelling = field.json->valuestring;
    int64_t value;
    if (sp_value_as_integer(spelling, &value))
        return sp_arena_strdup(field.reader->arena, spelling);
    sp_field_error(field, "%s is not a 64-bit integer; write it as the string \"%s\"", spelling,
                   spelling);
    return NULL;
}

const char *sp_read_replacement(SpField field)
{
    if (cJSON_IsBool(field.json))
        return cJSON_IsTrue(field.json) ? "1" : "0";
    if (cJSON_IsNumber(field.json))
        return read_number(field);
    if (cJSON_IsString(field.json)) {
        const char *text = sp_field_line(field);
        return text ? trim(field.reader->arena, text) : NULL;
    }
    if (!cJSON_IsNull(field.json))
        sp_field_mismatch(field, "an integer, a string, true, false or null");
    return NULL;
}

/* `owners` maps each axis macro to its axis. */
static void claim_macro(SpField field, const char *macro, SpMap *owners, const SpAxis *axes,
                        const SpAxis *axis)
{
    uint64_t owner = sp_map_get(owners, key_of_macro(macro));
    if (strcmp(macro, "defined") == 0)
        sp_field_key_error(field, "'defined' cannot be a macro");
    else if (!owner)
        sp_map_put(owners, key_of_macro(macro), (uint64_t)(axis - axes) + 1);
    else if (&axes[owner - 1] != axis)
        sp_field_key_error(field, "the macro '%s' already belongs to the axis '%s'", macro,
                           axes[owner - 1].name);
}

static SpDefine read_value(SpField field, const SpAxis *axis)
{
    if (cJSON_IsNull(field.json))
        return (SpDefine){NULL, NULL};
    return axis->one_of ? (SpDefine){sp_field_identifier(field), "1"}
                        : (SpDefine){axis->name, sp_read_replacement(field)};
}

/* Values that no condition can tell apart, such as 16 and "0x10", count as repeated. */
static void check_value_is_new(SpField field, const SpAxis *axis, SpDefine value, SpMap *seen)
{
    const char *text = axis->one_of ? value.macro : value.text;
    int64_t number;
    if (cJSON_IsNull(field.json))
        text = "null";
    else if (sp_value_as_integer(text, &number))
        text = sp_arena_printf(field.reader->scratch, "%" PRId64, number);
    if (text)
        sp_field_unique(field, seen, "value", text);
}

static SpField find_values(SpField field, SpAxis *axis)
{
    axis->one_of = cJSON_IsObject(field.json);
    if (axis->one_of) {
        SP_FIELD_RECORD(field, one_of_keys);
        return sp_field_required(field, "one_of");
    }
    if (!cJSON_IsArray(field.json)) {
        sp_field_mismatch(field, "a list of values, or {\"one_of\": [...]}");
        field.json = NULL;
    }
    return field;
}

static void read_axis(SpField field, SpMap *owners, const SpAxis *axes, SpAxis *axis)
{
    axis->name = sp_arena_strdup(field.reader->arena, field.json->string);
    SpField values_field = find_values(field, axis);
    if (axis->one_of && !*axis->name)
        sp_field_key_error(field, "an axis needs a name");
    if (!axis->one_of && sp_field_key_identifier(field))
        claim_macro(field, axis->name, owners, axes, axis);

    SpFields list = sp_field_items(values_field, SP_MAX_AXIS_VALUES);
    if (!list.count && list.items)
        sp_field_error(values_field, "the list is empty; an axis needs at least one value");
    SpDefine *values = SP_NEW(field.reader->arena, SpDefine, list.count);
    SpMap seen = {0};
    for (size_t i = 0; i < list.count; i++) {
        values[i] = read_value(list.items[i], axis);
        check_value_is_new(list.items[i], axis, values[i], &seen);
        if (axis->one_of && values[i].macro)
            claim_macro(list.items[i], values[i].macro, owners, axes, axis);
    }
    sp_map_free(&seen);
    axis->values = values;
    axis->value_count = (uint32_t)list.count;
}

static SpField find_group(SpField name_field)
{
    const char *name = sp_field_text(name_field);
    SpField groups = sp_field(sp_field_top(name_field), "axis_groups");
    SpField group = sp_field(groups, name ?: "");
    if (group.json || !name)
        return group;
    SpSuggestion suggestion = {.wanted = name};
    SpFields known = sp_field_members(groups, SP_MAX_ENTRIES);
    SP_EACH (other, known)
        sp_suggest(&suggestion, other->json->string);
    sp_field_error(name_field, "\"axis_groups\" has no group named '%s'%s", name,
                   sp_suggestion_text(name_field.reader->scratch, &suggestion));
    return group;
}

/* A table of axes, or a list of such tables and of the names of groups. */
static SpFields list_axes(SpField field)
{
    if (!cJSON_IsArray(field.json))
        return sp_field_members(field, SP_MAX_AXES);
    SpFields parts = sp_field_items(field, SP_MAX_AXES);
    SP_VEC(SpField) all = {0};
    SpMap names = {0};
    SP_EACH (part, parts) {
        SpFields table =
            sp_field_members(cJSON_IsString(part->json) ? find_group(*part) : *part, SP_MAX_AXES);
        SP_EACH (axis, table)
            if (sp_field_unique(*axis, &names, "axis", axis->json->string))
                SP_ARENA_PUSH(field.reader->scratch, all, *axis);
    }
    sp_map_free(&names);
    if (all.count <= SP_MAX_AXES)
        return (SpFields){all.items, all.count};
    sp_field_error(field, "%zu axes are over the limit of %d", all.count, SP_MAX_AXES);
    return (SpFields){0};
}

void sp_read_axes(SpField field, SpShader *shader)
{
    SpFields table = list_axes(field);
    SpAxis *axes = SP_NEW(field.reader->arena, SpAxis, table.count);
    SpMap owners = {0};
    for (size_t i = 0; i < table.count; i++)
        read_axis(table.items[i], &owners, axes, &axes[i]);
    sp_map_free(&owners);
    shader->axes = axes;
    shader->axis_count = table.count;
}

/* The name without its parameters, or NULL if the key is neither NAME nor NAME(...). */
static const char *read_define_name(SpField field)
{
    const char *key = field.json->string, *parameters = key + strcspn(key, "(");
    const char *name = sp_arena_copy(field.reader->scratch, key, (size_t)(parameters - key));
    bool closed = !*parameters || strcmp(parameters + strcspn(parameters, ")\r\n"), ")") == 0;
    if (sp_is_identifier(name) && strcmp(name, "defined") != 0 && closed)
        return name;
    sp_field_key_error(field, "'%s' cannot be a macro; write NAME or NAME(parameters)", key);
    return NULL;
}

static void read_defines(SpField field, const SpMap *owners, SpShader *shader)
{
    SpFields table = sp_field_members(field, SP_MAX_ENTRIES);
    SpMap own_names = {0};
    SP_VEC(SpDefine) own = {0};
    /* The inherited list stays as it is. */
    shader->dropped_defines.capacity = shader->dropped_defines.count;
    for (size_t i = 0; i < table.count; i++) {
        SpField member = table.items[i];
        const char *name = read_define_name(member), *text = sp_read_replacement(member);
        if (!name || !sp_field_unique(member, &own_names, "macro", name))
            continue;
        if (!text) {
            SP_ARENA_PUSH(field.reader->arena, shader->dropped_defines,
                          sp_arena_strdup(field.reader->arena, name));
            continue;
        }
        uint64_t owner = sp_map_get(owners, key_of_macro(name));
        if (owner)
            sp_field_key_error(member, "the macro '%s' already belongs to the axis '%s'", name,
                               shader->axes[owner - 1].name);
        SP_PUSH(own, (SpDefine){sp_arena_strdup(field.reader->arena, member.json->string), text});
    }

    SpDefine *merged = SP_NEW(field.reader->arena, SpDefine, shader->define_count + own.count);
    size_t count = 0;
    for (size_t i = 0; i < shader->define_count; i++) {
        SpHash key = key_of_macro(shader->defines[i].macro);
        if (!sp_map_get(owners, key) && !sp_map_get(&own_names, key))
            merged[count++] = shader->defines[i];
    }
    SP_EACH (define, own)
        merged[count++] = *define;
    shader->defines = merged;
    shader->define_count = count;
    SP_VEC_FREE(own);
    sp_map_free(&own_names);
}

void sp_read_defines(SpField field, SpShader *shader)
{
    SpMap owners = {0};
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        for (size_t value = 0; value < axis->value_count; value++)
            if (!axis->one_of || axis->values[value].macro)
                sp_map_put(&owners, key_of_macro(axis->values[value].macro ?: axis->name), i + 1);
    }
    read_defines(field, &owners, shader);
    sp_map_free(&owners);
}
