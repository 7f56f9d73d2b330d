/* The pieces of the page's JSON that several parts use: points, tables, conditions and problems. */
#include "cond/point.h"
#include "cond/table.h"
#include "report/state.h"

#include <string.h>

enum { MAX_CONDITION = 2000, MAX_ERRORS = 1000, MAX_WARNINGS = 200, MAX_NOTES = 16 };

cJSON *sp_report_array(cJSON *parent, const char *key)
{
    return sp_json_add(parent, key, cJSON_CreateArray());
}

size_t sp_pool_intern(SpJsonPool *pool, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    SpHash key = sp_hash_text(text);
    cJSON_free(text);
    if (sp_map_get(&pool->by_text, key)) {
        cJSON_Delete(item);
    } else {
        sp_json_add(pool->items, NULL, item);
        sp_map_put(&pool->by_text, key, pool->by_text.count + 1);
    }
    return sp_map_get(&pool->by_text, key) - 1;
}

bool sp_report_has_failed(const SpReport *report)
{
    return sp_diags_status(report->diags) == SP_SETUP_ERROR;
}

SpReportedShader *sp_report_shader(const SpReport *report, const char *name)
{
    SP_EACH (shader, report->shaders)
        if (name && strcmp((*shader)->family->shader->name, name) == 0)
            return *shader;
    return NULL;
}

void sp_report_add_point(cJSON *parent, const char *key, const SpShader *shader,
                         const SpChoice *point)
{
    cJSON *choices = sp_report_array(parent, key);
    for (size_t i = 0; i < shader->axis_count; i++)
        sp_json_add_count(choices, NULL, point[i]);
}

void sp_report_add_table(SpReport *report, cJSON *parent, const char *key, SpSpace *space,
                         const SpSet *sets, size_t count)
{
    SpArena *scratch = sp_arena_new();
    uint32_t *leaves = SP_NEW(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        leaves[i] = (uint32_t)i + 1;
    SpTable table = sp_table_build(space, sets, leaves, count, scratch);
    SpBuf text = {0};
    sp_buf_putc(&text, '[');
    for (size_t i = 0; i < table.word_count; i++)
        sp_buf_printf(&text, "%u,", table.words[i]);
    sp_buf_printf(&text, "%u]", table.root);
    sp_json_add_count(parent, key, sp_pool_intern(&report->tables, cJSON_CreateRaw(text.data)));
    sp_buf_free(&text);
    sp_arena_free(scratch);
}

static void add_reach(SpReport *report, cJSON *object, const SpShader *shader, const SpDiag *diag)
{
    /* A part of a condition would mislead, so one that is too long goes whole. */
    cJSON *holder = cJSON_CreateArray();
    sp_json_add_string(holder, NULL,
                       strlen(diag->condition) <= MAX_CONDITION ? diag->condition : NULL);
    sp_json_add_count(object, "condition",
                      sp_pool_intern(&report->conditions, cJSON_DetachItemFromArray(holder, 0)));
    cJSON_Delete(holder);
    sp_json_add_count(object, "count", diag->count);

    SpChoice point[SP_MAX_AXES];
    SpDiags ignored = {0};
    if (sp_point_from_defines(shader->axes, shader->axis_count, diag->example, diag->example_count,
                              SP_OMITTED_IS_UNDEFINED, point, SP_NOWHERE, &ignored))
        sp_report_add_point(object, "example", shader, point);
    sp_diags_free(&ignored);
}

void sp_report_add_set(SpReport *report, cJSON *object, SpFamily *family, SpSet when)
{
    if (!sp_set_meets(family->space, when, family->selected)) {
        sp_json_add_count(object, "count", 0);
        return;
    }
    SpDiags scratch = {0};
    SpDiag described = {0};
    sp_family_describe(family, when, &scratch, &described);
    add_reach(report, object, family->shader, &described);
    sp_diags_free(&scratch);
}

void sp_report_split_names(const char *condition, SpArena *arena, SpStrings *names)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    for (const char *at = condition ? condition : ""; *at;) {
        size_t length = strspn(at, letters);
        if (length)
            SP_PUSH(*names, sp_arena_copy(arena, at, length));
        at += length ? length : 1;
    }
}

static SpHash with_text(SpHash key, const char *text)
{
    return sp_hash_field(key, "text", text ? text : "", text ? strlen(text) : 0);
}

/* A compile's fault is one at its place, and the build has told all its permutations. A rule or a
 * contract can fail there in several ways, which differ only in their conditions or notes. */
static SpHash identify(const SpDiag *diag)
{
    SpHash key = sp_key(diag->place.line, diag->place.column);
    const char *texts[] = {diag->place.file, diag->message, diag->rule, diag->shader,
                           diag->rule ? diag->condition : NULL};
    for (size_t i = 0; i < SP_COUNT_OF(texts); i++)
        key = with_text(key, texts[i]);
    for (const SpNote *note = diag->rule ? diag->notes : NULL; note; note = note->next) {
        key = with_text(with_text(key, note->text), note->place.file);
        key = sp_hash_field(key, "line", &note->place.line, sizeof note->place.line);
    }
    return key;
}

static cJSON *add_problem(SpReport *report, const char *kind, const SpDiag *diag)
{
    cJSON *problem = sp_json_add_object(report->problems, NULL);
    sp_json_add_string(problem, "kind", diag->severity == SP_WARNING ? "warning" : kind);
    sp_json_add_string(problem, "rule", diag->rule);
    sp_report_add_text(report->sources, problem, "message", diag->message);
    sp_report_add_place(report->sources, problem, diag->place);
    cJSON *notes = sp_report_array(problem, "notes");
    size_t count = 0;
    for (const SpNote *note = diag->notes; note && count++ < MAX_NOTES; note = note->next) {
        cJSON *entry = sp_json_add_object(notes, NULL);
        sp_report_add_text(report->sources, entry, "message", note->text);
        sp_report_add_place(report->sources, entry, note->place);
    }
    const SpReportedShader *shader = sp_report_shader(report, diag->shader);
    if (shader)
        sp_json_add_count(problem, "shader", shader->index);
    if (shader && diag->condition)
        add_reach(report, problem, shader->family->shader, diag);
    return problem;
}

cJSON *sp_report_tell(SpReport *report, const char *kind, const SpDiag *diag)
{
    /* Build, check and lint each find the faults of preprocessing. */
    SpHash key = identify(diag);
    if (!sp_map_add(&report->told, key))
        return NULL;
    sp_diag_copy(report->diags, diag);
    bool is_warning = diag->severity == SP_WARNING;
    /* A warning about the machine, such as a full cache, says nothing of the shaders. */
    if (is_warning && !diag->place.file)
        return NULL;
    if (is_warning ? ++report->warnings <= MAX_WARNINGS : ++report->errors <= MAX_ERRORS)
        return add_problem(report, kind, diag);
    report->problems_left_out++;
    return NULL;
}
