#include "import/draft.h"

#include "base/file.h"
#include "base/text.h"
#include "cond/formula.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20, LONGEST_NAME = 120 };

SpDraft sp_draft_new(const SpImportOptions *options, SpDiags *diags)
{
    SpDraft draft = {options, diags, sp_arena_new(), cJSON_CreateObject(),
                     .shaders = cJSON_CreateArray()};
    sp_json_add_integer(draft.root, "version", 1);
    sp_json_add_string(draft.root, "front_end", "native");
    return draft;
}

cJSON *sp_draft_finish(SpDraft *draft)
{
    if (!draft->shaders->child && !sp_diags_status(draft->diags))
        sp_diag(draft->diags, SP_SETUP_ERROR, (SpPlace){draft->options->file, 0, 0},
                "it has no shader that can be imported");
    if (!sp_diags_status(draft->diags))
        sp_draft_language(draft);
    sp_json_add(draft->root, "shaders", draft->shaders);
    sp_map_free(&draft->names);
    SP_VEC_FREE(draft->has_fixed_half);
    sp_arena_free(draft->arena);
    if (!sp_diags_status(draft->diags))
        return draft->root;
    cJSON_Delete(draft->root);
    return NULL;
}

char *sp_draft_read(SpDraft *draft)
{
    SpBuf text = {0};
    if (sp_read_text(draft->options->file, LARGEST_FILE, &text))
        return sp_buf_finish(&text, draft->arena);
    sp_diag(draft->diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot read %s: %s", draft->options->file,
            sp_file_error(errno));
    sp_buf_free(&text);
    return NULL;
}

const char *sp_draft_path(SpDraft *draft, const char *path)
{
    return sp_path_relative(draft->arena, draft->options->manifest_folder, path);
}

static const char *unique_name(SpDraft *draft, const char *wanted)
{
    size_t length = strlen(wanted);
    char *legal =
        sp_arena_strdup(draft->arena, wanted + (length > LONGEST_NAME ? length - LONGEST_NAME : 0));
    for (char *at = legal; *at; at++) {
        if (!isalnum((unsigned char)*at))
            *at = at > legal && strchr("./", *at) ? '.' : '_';
    }
    const char *name = legal;
    for (size_t copy = 2; !*name || sp_map_get(&draft->names, sp_hash_text(name)); copy++)
        name = sp_arena_printf(draft->arena, "%s_%zu", legal, copy);
    sp_map_put(&draft->names, sp_hash_text(name), 1);
    return name;
}

cJSON *sp_draft_shader(SpDraft *draft, const char *name, const char *source, const char *entry,
                       SpStage stage)
{
    cJSON *shader = sp_json_add_object(draft->shaders, NULL);
    SP_PUSH(draft->has_fixed_half, false);
    sp_json_add_string(shader, "name", unique_name(draft, name));
    sp_json_add_string(shader, "source", sp_draft_path(draft, source));
    if (stage != SP_STAGE_LIBRARY)
        sp_json_add_string(shader, "entry", entry);
    sp_json_add_string(shader, "stage", sp_stage_names[stage]);
    /* Metal has no such stage, and a plain build should succeed. */
    if (stage == SP_STAGE_GEOMETRY && !draft->options->target)
        sp_json_add(shader, "targets",
                    cJSON_CreateStringArray((const char *const[]){"spirv", "glsl"}, 2));
    return shader;
}

void sp_draft_include_dirs(SpDraft *draft, const SpStrings *folders)
{
    cJSON *list =
        folders->count ? sp_json_add(draft->root, "include_dirs", cJSON_CreateArray()) : NULL;
    SP_EACH (folder, *folders)
        sp_json_add_string(list, NULL, sp_draft_path(draft, *folder));
}

/* As a number only where that keeps its spelling, since a blob's keys are spelt from it. */
static void add_value(cJSON *parent, const char *key, const char *text)
{
    size_t digits = text ? strspn(text, "0123456789") : 0;
    if (digits && digits < 10 && !text[digits] && (digits == 1 || text[0] != '0'))
        sp_json_add_integer(parent, key, strtoll(text, NULL, 10));
    else
        sp_json_add_string(parent, key, text);
}

void sp_draft_defines(cJSON *parent, const SpDefine *defines, size_t count)
{
    cJSON *table = count ? sp_json_add_object(parent, "defines") : NULL;
    for (size_t i = 0; i < count; i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(table, defines[i].macro);
        add_value(table, defines[i].macro, defines[i].text ? defines[i].text : "1");
    }
}

void sp_draft_axes(cJSON *shader, const SpAxis *axes, size_t count)
{
    cJSON *table = count ? sp_json_add_object(shader, "axes") : NULL;
    for (const SpAxis *axis = axes; count && axis < axes + count; axis++) {
        cJSON *list = cJSON_CreateArray();
        for (size_t i = 0; i < axis->value_count; i++)
            add_value(list, NULL, axis->one_of ? axis->values[i].macro : axis->values[i].text);
        if (axis->one_of)
            sp_json_add(sp_json_add_object(table, axis->name), "one_of", list);
        else
            sp_json_add(table, axis->name, list);
    }
}

const char *sp_draft_given(const SpImportOptions *options, const char *macro)
{
    for (size_t i = options->define_count; i--;) {
        if (strcmp(options->defines[i].macro, macro) == 0)
            return options->defines[i].text ? options->defines[i].text : "1";
    }
    return NULL;
}

void sp_draft_add_given(const SpImportOptions *options, SpDraftDefines *defines)
{
    for (size_t i = 0; i < options->define_count; i++) {
        SpDefine given = options->defines[i];
        SP_PUSH(*defines, (SpDefine){given.macro, given.text ? given.text : "1"});
    }
}

/* A condition sees macros as the source leaves them, so `X == 0` could not tell a listed 0 from the
 * source's default. The forms X == "0" and X == null can. The formula is asked for them by giving
 * it values that are no integers, which a mark then identifies. */
#define TEXT_MARK "@text@"
#define NULL_MARK "@null@"

SpSpace *sp_draft_space(SpDraft *draft, const SpAxis *axes, size_t count)
{
    SpAxis *marked = sp_arena_copy(draft->arena, axes, count * sizeof *marked);
    for (SpAxis *axis = marked; axis < marked + count; axis++) {
        SpDefine *values = SP_NEW(draft->arena, SpDefine, axis->value_count);
        for (size_t i = 0; i < axis->value_count; i++) {
            const char *text = axis->values[i].text;
            values[i] = (SpDefine){
                axis->name, text ? sp_arena_printf(draft->arena, TEXT_MARK "%s", text) : NULL_MARK};
        }
        axis->values = values;
    }
    return sp_space_new(marked, count);
}

const char *sp_draft_condition(SpDraft *draft, SpSpace *space, SpSet set, SpPlace place)
{
    if (sp_space_overflowed(space)) {
        sp_diag(draft->diags, SP_SETUP_ERROR, place,
                "this shader's permutations are too irregular for a condition");
        return NULL;
    }
    if (set == SP_ALL)
        return NULL;
    SpBuf text = {0};
    for (const char *at = sp_set_formula(space, set, SP_ALL, draft->arena); *at;) {
        if (sp_starts_with(at, "\"" NULL_MARK "\"")) {
            sp_buf_puts(&text, "null");
            at += strlen(NULL_MARK) + 2;
        } else {
            sp_buf_putc(&text, *at);
            at += sp_starts_with(at, "\"" TEXT_MARK) ? strlen(TEXT_MARK) + 1 : 1;
        }
    }
    return sp_buf_finish(&text, draft->arena);
}
