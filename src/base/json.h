/* JSON through cJSON, without its traps: reading is strict and keeps places, writing is exact. */
#ifndef SHADERPERM_BASE_JSON_H
#define SHADERPERM_BASE_JSON_H

#include "base/diag.h"
#include "base/map.h"

#include <cjson/cJSON.h>

/* A parsed text. Objects keep repeated keys, and a number's `valuestring` is its spelling. */
typedef struct {
    cJSON *root;
    const char *path; /* borrowed */
    SpMap places;
} SpJson;

/* Parses UTF-8 text that has a NUL after its `size` bytes. Anything but one well-formed value gives
 * one setup error at `path` with the likely cause, and false. Free `json` in either case. */
bool sp_json_parse(SpJson *json, const char *path, const char *text, size_t size, SpDiags *diags);
/* The same for a file that a person saved, of at most `limit` bytes. */
bool sp_json_load(SpJson *json, const char *path, size_t limit, SpDiags *diags);
void sp_json_free(SpJson *json);

/* Where a value of this text starts, and where its key does (or the value, if it has none). */
SpPlace sp_json_place(const SpJson *json, const cJSON *item);
SpPlace sp_json_key_place(const SpJson *json, const cJSON *item);

/* The member with exactly that key, or NULL; `object` may be NULL or any other value. */
const cJSON *sp_json_get(const cJSON *object, const char *key);
/* Whether the first key in the text is "format", with this value. It need not be sound JSON. */
bool sp_json_opens_with_format(const char *text, const char *format);
/* True for a whole number that a double holds exactly: at most 2^53 either way. */
bool sp_json_as_integer(const cJSON *item, int64_t *value);

/* Each adds to an object under `key`, or to an array if `key` is NULL, and copies its strings. */
cJSON *sp_json_add(cJSON *parent, const char *key, cJSON *item); /* takes and returns the item */
cJSON *sp_json_add_object(cJSON *parent, const char *key);       /* returns it, empty */
/* With every digit, which cJSON's own numbers lose near 2^53. */
void sp_json_add_count(cJSON *parent, const char *key, uint64_t count);
void sp_json_add_integer(cJSON *parent, const char *key, int64_t value);
/* As valid UTF-8, whatever the bytes. A NULL text is null. */
void sp_json_add_string(cJSON *parent, const char *key, const char *text);

#endif
