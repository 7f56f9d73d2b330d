/* cJSON keeps no positions, and accepts some text that it then misreads. So after it has parsed,
 * one walk goes over the text and the tree together: it notes each place and checks each literal.
 */
#include "base/json.h"

#include "base/file.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_EXACT_INTEGER 9007199254740992.0
#define SPACES " \t\r\n"

enum { PLACE_OF_VALUE, PLACE_OF_KEY };

typedef struct {
    SpJson *json;
    const char *at;
    const char *counted; /* `place` is that of this byte */
    SpPlace place;
    const char *problem; /* of the text at `at` */
} Walk;

static SpPlace locate(Walk *walk)
{
    for (; walk->counted < walk->at; walk->counted++) {
        if (*walk->counted == '\n') {
            walk->place.line++;
            walk->place.column = 1;
        } else if ((*walk->counted & 0xC0) != 0x80) {
            walk->place.column++;
        }
    }
    return walk->place;
}

static bool fail(Walk *walk, const char *at, const char *problem)
{
    walk->at = at;
    walk->problem = problem;
    return false;
}

static bool is_escape(const char *at)
{
    if (*at == 'u')
        return strspn(at + 1, "0123456789abcdefABCDEF") >= 4;
    return *at && strchr("\"\\/bfnrt", *at);
}

static bool skip_string(Walk *walk)
{
    const char *start = walk->at, *at = start + 1;
    for (; *at != '"'; at++) {
        if (!*at || *at == '\n' || *at == '\r')
            return fail(walk, start, "this string has no closing quote on its line");
        if ((unsigned char)*at < ' ')
            return fail(walk, at, "a tab or another control character inside a string");
        if (*at != '\\')
            continue;
        if (!is_escape(at + 1))
            return fail(walk, at, "a lone backslash in a string; in a path, write / or \\\\");
        if (sp_starts_with(at, "\\u0000"))
            return fail(walk, at, "a string cannot hold \\u0000");
        at++;
    }
    if (!sp_is_utf8(start, (size_t)(at - start)))
        return fail(walk, start, "this string is not UTF-8; save the file as UTF-8");
    walk->at = at + 1;
    return true;
}

/* A number, true, false or null. */
static bool skip_word(Walk *walk)
{
    const char *digits = walk->at + (*walk->at == '-');
    if (digits[0] == '0' && isdigit((unsigned char)digits[1]))
        return fail(walk, walk->at, "a number cannot start with 0");
    while (isalnum((unsigned char)*walk->at) || (*walk->at && strchr("+-.", *walk->at)))
        walk->at++;
    return true;
}

static void note_place(Walk *walk, const cJSON *item, unsigned kind)
{
    walk->at += strspn(walk->at, SPACES ",:");
    SpPlace place = locate(walk);
    sp_map_put(&walk->json->places, sp_key((uintptr_t)item, kind),
               (uint64_t)place.line << 32 | place.column);
}

/* cJSON_Delete frees the valuestring of any item. */
static bool keep_spelling(Walk *walk, cJSON *number)
{
    const char *start = walk->at;
    if (!skip_word(walk))
        return false;
    size_t length = (size_t)(walk->at - start);
    number->valuestring = memcpy(sp_calloc(length + 1, 1), start, length);
    return true;
}

static bool walk_value(Walk *walk, cJSON *item)
{
    note_place(walk, item, PLACE_OF_VALUE);
    if (cJSON_IsString(item))
        return skip_string(walk);
    if (cJSON_IsNumber(item))
        return keep_spelling(walk, item);
    if (!cJSON_IsArray(item) && !cJSON_IsObject(item))
        return skip_word(walk);
    walk->at++;
    for (cJSON *child = item->child; child; child = child->next) {
        if (cJSON_IsObject(item)) {
            note_place(walk, child, PLACE_OF_KEY);
            if (!skip_string(walk))
                return false;
        }
        if (!walk_value(walk, child))
            return false;
    }
    walk->at += strspn(walk->at, SPACES) + 1;
    return true;
}

/* The reason why the grammar does not allow what stands at `at`, after the token at `last`. */
static void explain_token(Walk *walk, const char *last, const char *at, size_t depth)
{
    bool after_value = last && !strchr("{[,:", *last);
    if (!*at)
        fail(walk, last ? last : at,
             last ? "the text ends early; a } or ] is missing" : "it is empty");
    else if (*at == '#' || sp_starts_with(at, "//") || sp_starts_with(at, "/*"))
        fail(walk, at, "JSON has no comments");
    else if (last && *last == ',' && strchr("]}", *at))
        fail(walk, last, "a trailing comma; remove it");
    else if (depth >= CJSON_NESTING_LIMIT)
        fail(walk, at, "it is nested more than 1000 deep");
    else if (*at == '\'' || (unsigned char)*at > 127)
        fail(walk, at, "strings take plain double quotes");
    else if (after_value && depth == 0)
        fail(walk, at, "text after the end of the document");
    else if (strchr("]}", *at))
        fail(walk, at, after_value ? "this bracket does not match" : "a value is missing");
    else if (after_value)
        fail(walk, at, "a comma or a colon is missing before this");
    else if (isalpha((unsigned char)*at) || *at == '_')
        fail(walk, at, "a word without double quotes; only true, false and null go bare");
    else if (isdigit((unsigned char)*at))
        fail(walk, at, "a key, or a number that is not plain decimal, needs double quotes");
    else
        fail(walk, at, "unexpected character");
}

/* Goes token by token up to where cJSON gave up. A bad string on the way is the real cause. */
static void explain_failure(Walk *walk, const char *stop)
{
    const char *last = NULL;
    size_t depth = 0;
    for (;;) {
        const char *token = walk->at += strspn(walk->at, SPACES);
        if (*token == '"' ? !skip_string(walk) : !skip_word(walk))
            return;
        walk->at += *token && walk->at == token;
        /* Where a key should start, cJSON stops one byte late. */
        bool no_key = *token != '"' && token + 1 == stop && last && strchr("{,", *last) &&
                      !(*last == '{' && *token == '}') && !strchr("{[", *token) &&
                      !isdigit((unsigned char)*token);
        if (!*token || walk->at > stop || no_key) {
            explain_token(walk, last, token, depth);
            return;
        }
        depth += *token == '{' || *token == '[';
        depth -= depth && (*token == '}' || *token == ']');
        last = token;
    }
}

static const char *find_control_byte(const char *text, size_t size)
{
    for (const char *at = text; at < text + size; at++)
        if ((unsigned char)*at < ' ' && !(*at && strchr(SPACES, *at)))
            return at;
    return NULL;
}

bool sp_json_parse(SpJson *json, const char *path, const char *text, size_t size, SpDiags *diags)
{
    *json = (SpJson){.path = path};
    size_t mark = sp_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    text += mark;
    size -= mark;
    Walk walk = {json, text, text, {path, 1, 1}, NULL};
    const char *stop = find_control_byte(text, size);
    if (stop) {
        fail(&walk, stop, "a control character");
    } else {
        json->root = cJSON_ParseWithLengthOpts(text, size + 1, &stop, true);
        if (json->root)
            walk_value(&walk, json->root);
        else
            explain_failure(&walk, stop);
    }
    if (walk.problem)
        sp_diag(diags, SP_SETUP_ERROR, locate(&walk), "invalid JSON: %s", walk.problem);
    return !walk.problem;
}

bool sp_json_load(SpJson *json, const char *path, size_t limit, SpDiags *diags)
{
    *json = (SpJson){.path = path};
    SpBuf text = {0};
    SpPlace place = {path, 0, 0};
    bool ok = sp_read_text(path, limit, &text);
    if (ok)
        ok = sp_json_parse(json, path, sp_buf_text(&text), text.size, diags);
    else if (errno == EFBIG)
        sp_diag(diags, SP_SETUP_ERROR, place, "the file is over the limit of %zu MB", limit >> 20);
    else
        sp_diag(diags, SP_SETUP_ERROR, place, "cannot read the file: %s", sp_file_error(errno));
    sp_buf_free(&text);
    return ok;
}

void sp_json_free(SpJson *json)
{
    cJSON_Delete(json->root);
    sp_map_free(&json->places);
    *json = (SpJson){0};
}

static SpPlace find_place(const SpJson *json, const cJSON *item, unsigned kind)
{
    uint64_t packed = sp_map_get(&json->places, sp_key((uintptr_t)item, kind));
    return (SpPlace){json->path, (uint32_t)(packed >> 32), (uint32_t)packed};
}

SpPlace sp_json_place(const SpJson *json, const cJSON *item)
{
    return find_place(json, item, PLACE_OF_VALUE);
}

SpPlace sp_json_key_place(const SpJson *json, const cJSON *item)
{
    return find_place(json, item, item && item->string ? PLACE_OF_KEY : PLACE_OF_VALUE);
}

const cJSON *sp_json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

bool sp_json_opens_with_format(const char *text, const char *format)
{
    const char *parts[] = {"\"format\"", ":", "\"", format, "\""};
    text += strcspn(text, "\"");
    for (size_t i = 0; i < SP_COUNT_OF(parts); i++) {
        text += strspn(text, " \t\r\n");
        if (!sp_starts_with(text, parts[i]))
            return false;
        text += strlen(parts[i]);
    }
    return true;
}

bool sp_json_as_integer(const cJSON *item, int64_t *value)
{
    if (!cJSON_IsNumber(item) || item->valuedouble > MAX_EXACT_INTEGER ||
        item->valuedouble < -MAX_EXACT_INTEGER)
        return false;
    *value = (int64_t)item->valuedouble;
    return (double)*value == item->valuedouble;
}

cJSON *sp_json_add(cJSON *parent, const char *key, cJSON *item)
{
    if (key)
        cJSON_AddItemToObject(parent, key, item);
    else
        cJSON_AddItemToArray(parent, item);
    return item;
}

cJSON *sp_json_add_object(cJSON *parent, const char *key)
{
    return sp_json_add(parent, key, cJSON_CreateObject());
}

void sp_json_add_count(cJSON *parent, const char *key, uint64_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    sp_json_add(parent, key, cJSON_CreateRaw(digits));
}

void sp_json_add_integer(cJSON *parent, const char *key, int64_t value)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    sp_json_add(parent, key, cJSON_CreateRaw(digits));
}

void sp_json_add_string(cJSON *parent, const char *key, const char *text)
{
    SpArena *scratch = text && !sp_is_utf8(text, strlen(text)) ? sp_arena_new() : NULL;
    if (scratch)
        text = sp_as_utf8(scratch, text);
    sp_json_add(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
    sp_arena_free(scratch);
}
