#include "driver/links.h"

#include "base/json.h"

#include <string.h>

typedef struct {
    const char *semantic;
    int location;
    bool is_patch_constant, is_displaced;
} Value;

struct SpLinkEnd {
    const SpShader *shader;
    SpHash key;
    const Value *values;
    size_t count;
    bool depends_on_neighbours; /* some location does */
};

/* A value that a reader looks for elsewhere than a writer puts it. */
typedef struct {
    const SpLinkEnd *writer;
    const Value *written, *read;
    bool another_fits; /* so the two may never be used together */
} Mismatch;

/* NULL if the shader already has one like it. */
static const SpLinkEnd *read_end(SpLinks *links, const SpShader *shader, const char *side,
                                 const cJSON *list)
{
    SP_VEC(Value) values = {0};
    SpHash key = sp_hash_field(sp_key(0, 0), side, shader->name, strlen(shader->name));
    for (const cJSON *item = list->child; item; item = item->next) {
        const cJSON *location = sp_json_get(item, "location");
        Value value = {cJSON_GetStringValue(sp_json_get(item, "semantic")),
                       location ? location->valueint : 0, cJSON_IsTrue(sp_json_get(item, "patch")),
                       cJSON_IsTrue(sp_json_get(item, "displaced"))};
        if (!location || !value.semantic || !*value.semantic)
            continue;
        int numbers[] = {value.location, value.is_patch_constant, value.is_displaced};
        key = sp_hash_field(key, value.semantic, numbers, sizeof numbers);
        SP_PUSH(values, value);
    }
    SpLinkEnd *end = NULL;
    if (values.count && sp_map_add(&links->seen, key)) {
        bool depends = false;
        SP_EACH (value, values) {
            value->semantic = sp_arena_strdup(links->arena, value->semantic);
            depends |= value->is_displaced || value->is_patch_constant;
        }
        end = SP_NEW(links->arena, SpLinkEnd, 1);
        *end = (SpLinkEnd){shader, key,
                           sp_arena_copy(links->arena, values.items, values.count * sizeof(Value)),
                           values.count, depends};
    }
    SP_VEC_FREE(values);
    return end;
}

/* Parses only that member, since most of a reflection is about resources. */
static const SpLinkEnd *find_end(SpLinks *links, const SpShader *shader, const char *text,
                                 const char *key)
{
    const char *start = strstr(text, key);
    cJSON *list = start ? cJSON_Parse(start + strlen(key)) : NULL;
    const SpLinkEnd *end = list ? read_end(links, shader, key, list) : NULL;
    cJSON_Delete(list);
    return end;
}

void sp_links_add(SpLinks *links, const SpShader *shader, const SpBuf *reflection)
{
    const char *text = sp_buf_text(reflection);
    if (!sp_stage_has_varyings(shader->stage) ||
        !sp_map_add(&links->seen,
                    sp_hash_field(sp_key(0, 0), shader->name, text, reflection->size)))
        return;
    if (!links->arena)
        links->arena = sp_arena_new();
    const SpLinkEnd *end;
    if (shader->stage != SP_STAGE_VERTEX && shader->stage != SP_STAGE_MESH &&
        (end = find_end(links, shader, text, "\"inputs\":")))
        SP_PUSH(links->readers, end);
    if (shader->stage != SP_STAGE_PIXEL && (end = find_end(links, shader, text, "\"outputs\":")))
        SP_PUSH(links->writers, end);
}

static bool may_feed(const SpShader *writer, const SpShader *reader)
{
    if (reader->vertex)
        return writer == reader->vertex;
    if (writer->stage == SP_STAGE_MESH)
        return reader->stage == SP_STAGE_PIXEL;
    if (reader->stage == SP_STAGE_HULL)
        return writer->stage == SP_STAGE_VERTEX;
    return writer->stage != reader->stage &&
           (writer->stage == SP_STAGE_HULL) == (reader->stage == SP_STAGE_DOMAIN);
}

static const Value *find_value(const SpLinkEnd *end, const Value *wanted)
{
    for (const Value *value = end->values; value < end->values + end->count; value++)
        if (value->is_patch_constant == wanted->is_patch_constant &&
            !strcmp(value->semantic, wanted->semantic))
            return value;
    return NULL;
}

static bool is_displaced(Mismatch mismatch)
{
    return mismatch.writer && (mismatch.written->is_displaced || mismatch.read->is_displaced);
}

/* False if the writer lacks a value that the reader needs. */
static bool compare(const SpLinkEnd *writer, const SpLinkEnd *reader, Mismatch *mismatch)
{
    for (const Value *read = reader->values; read < reader->values + reader->count; read++) {
        const Value *written = find_value(writer, read);
        if (!written)
            return false;
        /* Other values differ only if they were pinned apart, as unrelated shaders may be. */
        bool matters = written->is_displaced || read->is_displaced || written->is_patch_constant ||
                       reader->shader->vertex;
        if (matters && written->location != read->location && !is_displaced(*mismatch))
            *mismatch = (Mismatch){writer, written, read, false};
    }
    return true;
}

static bool another_shader_fits(const SpLinks *links, const SpLinkEnd *reader, Mismatch found)
{
    SP_EACH (writer, links->writers) {
        Mismatch mismatch = {0};
        if ((*writer)->shader != found.writer->shader &&
            may_feed((*writer)->shader, reader->shader) && compare(*writer, reader, &mismatch) &&
            !mismatch.writer)
            return true;
    }
    return false;
}

/* Direct3D wants a domain shader to repeat all the patch constants, so one hull shader that agrees
 * on them is the intended one. */
static Mismatch find_mismatch(const SpLinks *links, const SpLinkEnd *reader)
{
    Mismatch found = {0};
    bool one_agrees = false;
    SP_EACH (writer, links->writers) {
        Mismatch mismatch = {0};
        if (!(*writer)->depends_on_neighbours && !reader->depends_on_neighbours &&
            !reader->shader->vertex)
            continue;
        if (!may_feed((*writer)->shader, reader->shader) || !compare(*writer, reader, &mismatch))
            continue;
        if (is_displaced(mismatch)) {
            mismatch.another_fits = another_shader_fits(links, reader, mismatch);
            return mismatch;
        }
        one_agrees |= !mismatch.writer;
        found = found.writer ? found : mismatch;
    }
    return one_agrees ? (Mismatch){0} : found;
}

static void report(const SpShader *reader, Mismatch mismatch, SpDiags *diags)
{
    const SpShader *writer = mismatch.writer->shader;
    const Value *written = mismatch.written;
    SpDiag *diag = sp_diag(
        diags,
        mismatch.another_fits && reader->options.front_end_kind == SP_FRONT_NATIVE &&
                !reader->options.warnings_as_errors
            ? SP_WARNING
            : SP_SHADER_ERROR,
        reader->place, "'%s' reads %s at location %d, but '%s' writes it at %d", reader->name,
        written->semantic, mismatch.read->location, writer->name, written->location);
    diag->shader = sp_arena_strdup(sp_diags_arena(diags), reader->name);
    if (is_displaced(mismatch))
        sp_diag_note(diags, diag, writer->place,
                     "another value wants the same location; add \"locations\": {\"%s\": %d} at "
                     "the top of the manifest",
                     written->semantic, written->location);
    else
        sp_diag_note(diags, diag, writer->place,
                     written->is_patch_constant
                         ? "declare the same patch constants and control point in both stages"
                         : "pin it to one location in both stages, or in neither");
}

/* Results arrive in any order. */
static int compare_ends(const void *left, const void *right)
{
    const SpLinkEnd *a = *(const SpLinkEnd *const *)left, *b = *(const SpLinkEnd *const *)right;
    if (a->shader != b->shader)
        return a->shader < b->shader ? -1 : 1;
    return (a->key.low > b->key.low) - (a->key.low < b->key.low);
}

void sp_links_finish(SpLinks *links, SpDiags *diags)
{
    const SpShader *reported = NULL;
    SP_SORT(links->writers, compare_ends);
    SP_SORT(links->readers, compare_ends);
    SP_EACH (reader, links->readers) {
        if ((*reader)->shader == reported)
            continue;
        Mismatch mismatch = find_mismatch(links, *reader);
        if (mismatch.writer)
            report(reported = (*reader)->shader, mismatch, diags);
    }
    SP_VEC_FREE(links->writers);
    SP_VEC_FREE(links->readers);
    sp_map_free(&links->seen);
    sp_arena_free(links->arena);
}
