/* Typed access to a manifest's JSON. Each getter reports what is wrong, with its place and key
 * path, and returns a harmless value, so that one reading finds every error. An absent field is
 * never an error to a getter: ask for those that must be there with sp_field_required. */
#ifndef SHADERPERM_MANIFEST_READER_H
#define SHADERPERM_MANIFEST_READER_H

#include "base/json.h"
#include "manifest/options.h"

typedef struct {
    const SpJson *json;
    SpArena *arena;   /* the manifest's; getters copy strings into it */
    SpArena *scratch; /* gone after the reading */
    SpDiags *diags;
    size_t error_count;
    const SpOverride *overrides;
    size_t override_count;
    unsigned named_targets; /* those in any "targets" list so far */
    SpMap used;             /* a set of the JSON items at the top that some shader has taken */
} SpReader;

typedef struct {
    SpReader *reader;
    const cJSON *json; /* NULL: absent */
    const char *path;  /* "shaders[0].axes.FOG"; "" for the whole manifest */
} SpField;

/* The keys that an object may have, ending in NULL. */
typedef const char *const *SpKeys;

SpPlace sp_field_place(SpField field);
SpPlace sp_field_key_place(SpField field);
/* An error at the field's value, or at its key. Both put the key path before the message. */
void sp_field_error(SpField field, const char *format, ...) SP_PRINTF(2, 3);
void sp_field_key_error(SpField field, const char *format, ...) SP_PRINTF(2, 3);
/* "expected <wanted>, found a number" */
void sp_field_mismatch(SpField field, const char *wanted);

/* The whole manifest. */
static inline SpField sp_field_top(SpField field)
{
    return (SpField){field.reader, field.reader->json->root, ""};
}

SpField sp_field(SpField object, const char *key);
SpField sp_field_required(SpField object, const char *key);

/* Whether the field is an object. Reports its keys that are repeated, or in none of the lists;
 * "comment" is always allowed. */
#define SP_FIELD_RECORD(field, ...) sp_field_record(field, (const SpKeys[]){__VA_ARGS__, NULL})
bool sp_field_record(SpField field, const SpKeys *key_lists);

typedef struct {
    SpField *items; /* in the reader's scratch arena */
    size_t count;
} SpFields;

/* The members of an object whose keys the user chooses (items[i].json->string), and of a list.
 * More than `limit` of them is an error. */
SpFields sp_field_members(SpField field, size_t limit);
SpFields sp_field_items(SpField field, size_t limit);
/* As sp_field_items, and a string alone is a list of one. */
SpFields sp_field_strings(SpField field, size_t limit);

/* Strings of one line; NULL if absent or wrong. Only sp_field_line allows an empty one. */
const char *sp_field_line(SpField field);
const char *sp_field_text(SpField field);
const char *sp_field_identifier(SpField field);
const char *sp_field_path(SpField field);
/* The field's key, which must be an identifier; NULL if it is none. */
const char *sp_field_key_identifier(SpField field);

/* These return `fallback` if the field is absent or wrong. */
bool sp_field_bool(SpField field, bool fallback);
int64_t sp_field_integer(SpField field, int64_t lowest, int64_t highest, int64_t fallback);
/* The index of the field's string among the names. */
size_t sp_field_choice(SpField field, const char *const *names, size_t count, size_t fallback);

/* The item that the field names, in an array of structs that start with their name; or NULL after
 * an error that suggests the nearest. `kind` is a word for the items, such as "layout". */
#define SP_FIELD_FIND(field, name, kind, items, count)                                             \
    ((__typeof__(items))sp_field_find(field, name, kind, items, count, sizeof *(items)))
const void *sp_field_find(SpField field, const char *name, const char *kind, const void *items,
                          size_t count, size_t size);

/* Adds a name to those that were seen. If it is there already, reports that and returns false. */
bool sp_field_unique(SpField field, SpMap *seen, const char *kind, const char *name);

#endif
