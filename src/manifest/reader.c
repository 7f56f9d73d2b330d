#include "manifest/reader.h"

#include "base/buf.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define MAX_ERRORS 50

SpPlace sp_field_place(SpField field)
{
    return sp_json_place(field.reader->json, field.json);
}

SpPlace sp_field_key_place(SpField field)
{
    return sp_json_key_place(field.reader->json, field.json);
}

SP_PRINTF(3, 0)
static void report(SpField field, SpPlace place, const char *format, va_list arguments)
{
    SpReader *reader = field.reader;
    const char *text =
        sp_arena_printf(reader->scratch, "%s%s%s", field.path, *field.path ? ": " : "",
                        sp_arena_vprintf(reader->scratch, format, arguments));
    /* Several shaders may read one key. */
    SP_EACH (earlier, *reader->diags)
        if (reader->error_count && earlier->place.line == place.line &&
            earlier->place.column == place.column && !strcmp(earlier->message, text))
            return;
    if (++reader->error_count <= MAX_ERRORS)
        sp_diag(reader->diags, SP_SETUP_ERROR, place, "%s", text);
    else if (reader->error_count == MAX_ERRORS + 1)
        sp_diag(reader->diags, SP_SETUP_ERROR, place, "too many errors; the rest are not shown");
}

void sp_field_error(SpField field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(field, sp_field_place(field), format, arguments);
    va_end(arguments);
}

void sp_field_key_error(SpField field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(field, sp_field_key_place(field), format, arguments);
    va_end(arguments);
}

static const char *describe(const cJSON *json)
{
    if (cJSON_IsObject(json))
        return "an object";
    if (cJSON_IsArray(json))
        return "a list";
    if (cJSON_IsString(json))
        return "a string";
    if (cJSON_IsNumber(json))
        return json->valuestring;
    if (cJSON_IsBool(json))
        return cJSON_IsTrue(json) ? "true" : "false";
    return "null";
}

void sp_field_mismatch(SpField field, const char *wanted)
{
    sp_field_error(field, "expected %s, found %s", wanted, describe(field.json));
}

/* Whether the field is there and passed its test. */
static bool expect(SpField field, bool passed, const char *wanted)
{
    if (field.json && !passed)
        sp_field_mismatch(field, wanted);
    return field.json && passed;
}

static SpField member_of(SpField object, const cJSON *json)
{
    if (!json)
        return (SpField){object.reader, NULL, object.path};
    return (SpField){object.reader, json,
                     sp_arena_printf(object.reader->scratch, "%s%s%.100s", object.path,
                                     *object.path ? "." : "", json->string)};
}

SpField sp_field(SpField object, const char *key)
{
    return member_of(object, sp_json_get(object.json, key));
}

/* A key that was only misspelt has had its error. */
static bool has_misspelling(const cJSON *object, const char *key)
{
    for (const cJSON *member = object->child; member; member = member->next) {
        SpSuggestion suggestion = {.wanted = member->string};
        sp_suggest(&suggestion, key);
        if (suggestion.best)
            return true;
    }
    return false;
}

SpField sp_field_required(SpField object, const char *key)
{
    SpField field = sp_field(object, key);
    if (!field.json && cJSON_IsObject(object.json) &&
        !(object.reader->error_count && has_misspelling(object.json, key)))
        sp_field_error(object, "the key '%s' is missing", key);
    return field;
}

bool sp_field_unique(SpField field, SpMap *seen, const char *kind, const char *name)
{
    SpHash key = sp_hash_text(name);
    uint64_t first_line = sp_map_get(seen, key);
    if (first_line)
        sp_field_key_error(field, "repeated %s '%s'; the first is on line %" PRIu64, kind, name,
                           first_line);
    else
        sp_map_put(seen, key, sp_field_key_place(field).line);
    return !first_line;
}

static bool is_known_key(const SpKeys *key_lists, const char *key)
{
    for (; *key_lists; key_lists++)
        for (SpKeys known = *key_lists; *known; known++)
            if (strcmp(*known, key) == 0)
                return true;
    return strcmp(key, "comment") == 0;
}

static void report_unknown_key(SpField object, const cJSON *member, const SpKeys *key_lists)
{
    SpSuggestion suggestion = {.wanted = member->string};
    SpBuf all = {0};
    for (; *key_lists; key_lists++) {
        for (SpKeys known = *key_lists; *known; known++) {
            sp_suggest(&suggestion, *known);
            sp_buf_printf(&all, "%s%s", all.size ? ", " : "; the keys here are ", *known);
        }
    }
    sp_suggest(&suggestion, "comment");
    object.json = member;
    sp_field_key_error(object, "unknown key '%s'%s", member->string,
                       suggestion.best ? sp_suggestion_text(object.reader->scratch, &suggestion)
                                       : sp_buf_text(&all));
    sp_buf_free(&all);
}

bool sp_field_record(SpField field, const SpKeys *key_lists)
{
    if (!expect(field, cJSON_IsObject(field.json), "an object"))
        return false;
    SpMap seen = {0};
    for (const cJSON *member = field.json->child; member; member = member->next) {
        if (field.reader->error_count > MAX_ERRORS)
            break;
        if (!is_known_key(key_lists, member->string))
            report_unknown_key(field, member, key_lists);
        else
            sp_field_unique((SpField){field.reader, member, field.path}, &seen, "key",
                            member->string);
    }
    sp_map_free(&seen);
    return true;
}

/* An empty list with room for the children; its items are NULL if there are too many. */
static SpFields make_room(SpField field, size_t limit)
{
    size_t count = (size_t)cJSON_GetArraySize(field.json);
    if (count <= limit)
        return (SpFields){SP_NEW(field.reader->scratch, SpField, count + 1), 0};
    sp_field_error(field, "%zu entries are over the limit of %zu", count, limit);
    return (SpFields){0};
}

SpFields sp_field_members(SpField field, size_t limit)
{
    if (!expect(field, cJSON_IsObject(field.json), "an object"))
        return (SpFields){0};
    SpFields members = make_room(field, limit);
    SpMap seen = {0};
    for (const cJSON *json = field.json->child; json && members.items; json = json->next)
        if (sp_field_unique((SpField){field.reader, json, field.path}, &seen, "key", json->string))
            members.items[members.count++] = member_of(field, json);
    sp_map_free(&seen);
    return members;
}

SpFields sp_field_items(SpField field, size_t limit)
{
    if (!expect(field, cJSON_IsArray(field.json), "a list"))
        return (SpFields){0};
    SpFields list = make_room(field, limit);
    for (const cJSON *json = field.json->child; json && list.items; json = json->next) {
        const char *path =
            sp_arena_printf(field.reader->scratch, "%s[%zu]", field.path, list.count);
        list.items[list.count++] = (SpField){field.reader, json, path};
    }
    return list;
}

SpFields sp_field_strings(SpField field, size_t limit)
{
    if (!cJSON_IsString(field.json))
        return sp_field_items(field, limit);
    return (SpFields){sp_arena_copy(field.reader->scratch, &field, sizeof field), 1};
}

static bool has_control(const char *text, char allowed)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' && *text != allowed)
            return true;
    return false;
}

const char *sp_field_line(SpField field)
{
    if (!expect(field, cJSON_IsString(field.json), "a string"))
        return NULL;
    if (!has_control(field.json->valuestring, '\t'))
        return sp_arena_strdup(field.reader->arena, field.json->valuestring);
    sp_field_error(field, "the text must be one line, without control characters");
    return NULL;
}

const char *sp_field_text(SpField field)
{
    const char *text = sp_field_line(field);
    if (!text || text[strspn(text, " \t")])
        return text;
    sp_field_error(field, "the string is empty");
    return NULL;
}

const char *sp_field_identifier(SpField field)
{
    const char *text = sp_field_text(field);
    if (!text || sp_is_identifier(text))
        return text;
    sp_field_error(field, "'%s' is not an identifier", text);
    return NULL;
}

const char *sp_field_path(SpField field)
{
    if (!cJSON_IsString(field.json) || !has_control(field.json->valuestring, 0))
        return sp_field_text(field);
    sp_field_error(field, "a lone backslash in this path was read as an escape such as \\n or \\t; "
                          "write / or \\\\");
    return NULL;
}

const char *sp_field_key_identifier(SpField field)
{
    if (sp_is_identifier(field.json->string))
        return sp_arena_strdup(field.reader->arena, field.json->string);
    sp_field_key_error(field, "'%s' is not an identifier", field.json->string);
    return NULL;
}

bool sp_field_bool(SpField field, bool fallback)
{
    return expect(field, cJSON_IsBool(field.json), "true or false") ? cJSON_IsTrue(field.json) != 0
                                                                    : fallback;
}

int64_t sp_field_integer(SpField field, int64_t lowest, int64_t highest, int64_t fallback)
{
    int64_t value;
    if (sp_json_as_integer(field.json, &value) && value >= lowest && value <= highest)
        return value;
    if (field.json)
        sp_field_mismatch(field, sp_arena_printf(field.reader->scratch,
                                                 "an integer from %" PRId64 " to %" PRId64, lowest,
                                                 highest));
    return fallback;
}

size_t sp_field_choice(SpField field, const char *const *names, size_t count, size_t fallback)
{
    const char *text = sp_field_text(field);
    if (!text)
        return fallback;
    for (size_t i = 0; i < count; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    SpSuggestion suggestion = {.wanted = text};
    SpBuf all = {0};
    for (size_t i = 0; i < count; i++) {
        sp_suggest(&suggestion, names[i]);
        sp_buf_printf(&all, "%s%s", i ? ", " : "", names[i]);
    }
    sp_field_error(field, "'%s' is not one of %s%s", text, sp_buf_text(&all),
                   sp_suggestion_text(field.reader->scratch, &suggestion));
    sp_buf_free(&all);
    return fallback;
}

static const char *name_at(const void *items, size_t index, size_t size)
{
    const char *name;
    memcpy((void *)&name, (const char *)items + index * size, sizeof name);
    return name;
}

const void *sp_field_find(SpField field, const char *name, const char *kind, const void *items,
                          size_t count, size_t size)
{
    if (!name || field.reader->error_count > MAX_ERRORS)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (name_at(items, i, size) && strcmp(name_at(items, i, size), name) == 0)
            return (const char *)items + i * size;
    SpSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < count; i++)
        if (name_at(items, i, size))
            sp_suggest(&suggestion, name_at(items, i, size));
    sp_field_error(field, "no %s is named '%s'%s", kind, name,
                   sp_suggestion_text(field.reader->scratch, &suggestion));
    return NULL;
}
