/* SARIF 2.1.0: one run, with a result for each diagnostic. */
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "export/verdicts.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const SpVerdicts *verdicts;
    const char *root; /* ends in a slash; or NULL */
    cJSON *rules;
    SpMap rule_numbers;
    SpArena *arena;
} Log;

static void add_text(cJSON *parent, const char *key, const char *text)
{
    sp_json_add_string(sp_json_add_object(parent, key), "text", text);
}

static size_t find_rule(Log *log, const char *id, const char *description)
{
    SpHash key = sp_hash_text(id);
    if (!sp_map_get(&log->rule_numbers, key)) {
        sp_map_put(&log->rule_numbers, key, log->rule_numbers.count + 1);
        cJSON *rule = sp_json_add_object(log->rules, NULL);
        sp_json_add_string(rule, "id", id);
        add_text(rule, "shortDescription", description ? description : id);
    }
    return sp_map_get(&log->rule_numbers, key) - 1;
}

static void add_artifact(Log *log, cJSON *parent, const char *file)
{
    const char *path = sp_path_join(log->arena, ".", file);
    if (log->root && sp_starts_with(path, log->root))
        path += strlen(log->root);
    SpBuf uri = {0};
    /* As in file:///C:/x and file://server/share/x. */
    size_t root = sp_os_root_length(path), drive = root && *path != '/' ? 2 : 0;
    if (root)
        sp_buf_printf(&uri, "%s%.*s",
                      drive      ? "file:///"
                      : root > 1 ? "file:"
                                 : "file://",
                      (int)drive, path);
    for (const unsigned char *byte = (const unsigned char *)path + drive; *byte; byte++)
        sp_buf_printf(&uri, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    cJSON *artifact = sp_json_add_object(parent, "artifactLocation");
    sp_json_add_string(artifact, "uri", sp_buf_text(&uri));
    if (!root)
        sp_json_add_string(artifact, "uriBaseId", "%SRCROOT%");
    sp_buf_free(&uri);
}

static cJSON *add_location(Log *log, cJSON *locations, SpPlace place)
{
    cJSON *location = sp_json_add_object(locations, NULL);
    cJSON *physical = sp_json_add_object(location, "physicalLocation");
    add_artifact(log, physical, place.file);
    cJSON *region = sp_json_add_object(physical, "region");
    sp_json_add_count(region, "startLine", place.line ? place.line : 1);
    if (place.line && place.column)
        sp_json_add_count(region, "startColumn", place.column);
    return location;
}

/* Services show the message alone, so it also says which permutations are meant. */
static void add_message(Log *log, cJSON *result, const SpDiag *diag)
{
    SpBuf text = {0};
    sp_buf_puts(&text, sp_as_utf8(log->arena, diag->message));
    for (const SpNote *note = diag->notes; note; note = note->next)
        if (!note->place.file)
            sp_buf_printf(&text, "\n%s", sp_as_utf8(log->arena, note->text));
    if (diag->condition) {
        bool always = strcmp(diag->condition, "1") == 0;
        sp_buf_printf(&text, "\n%s%s%s%s%s (%llu of %llu permutations)",
                      diag->shader ? diag->shader : "", diag->shader ? ": " : "",
                      diag->is_sample ? "seen " : "", always ? "always" : "when ",
                      always ? "" : diag->condition, (unsigned long long)diag->count,
                      (unsigned long long)diag->total);
    }
    add_text(result, "message", sp_buf_text(&text));
    sp_buf_free(&text);
}

static void add_result(Log *log, cJSON *results, const SpDiag *diag)
{
    bool is_setup = diag->severity == SP_SETUP_ERROR;
    const char *id = diag->rule ? diag->rule : is_setup ? "setup" : "compile";
    const char *description = is_setup ? "The call, the manifest and the files are in order"
                                       : "Each valid permutation compiles";
    cJSON *result = sp_json_add_object(results, NULL);
    sp_json_add_string(result, "ruleId", id);
    sp_json_add_count(result, "ruleIndex", find_rule(log, id, diag->rule ? NULL : description));
    sp_json_add_string(result, "level", diag->severity == SP_WARNING ? "warning" : "error");
    add_message(log, result, diag);
    SpPlace place = diag->place.file ? diag->place : (SpPlace){.file = log->verdicts->manifest};
    if (place.file)
        add_location(log, cJSON_AddArrayToObject(result, "locations"), place);

    cJSON *related = NULL;
    size_t note_count = 0;
    for (const SpNote *note = diag->notes; note; note = note->next) {
        if (!note->place.file)
            continue;
        related = related ? related : cJSON_AddArrayToObject(result, "relatedLocations");
        cJSON *location = add_location(log, related, note->place);
        sp_json_add_count(location, "id", note_count++);
        add_text(location, "message", note->text);
    }
    if (diag->condition) {
        cJSON *properties = sp_json_add_object(result, "properties");
        sp_json_add_string(properties, "shader", diag->shader);
        sp_json_add_string(properties, "condition", diag->condition);
        sp_json_add_count(properties, "count", diag->count);
    }
}

void sp_sarif_write(const SpVerdicts *verdicts, const char *root, SpBuf *out)
{
    Log log = {.verdicts = verdicts, .arena = sp_arena_new()};
    if (root)
        log.root = sp_ends_with(root, "/") ? root : sp_arena_printf(log.arena, "%s/", root);
    cJSON *document = cJSON_CreateObject();
    sp_json_add_string(document, "$schema",
                       "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                       "sarif-schema-2.1.0.json");
    sp_json_add_string(document, "version", "2.1.0");
    cJSON *run = sp_json_add_object(cJSON_AddArrayToObject(document, "runs"), NULL);
    cJSON *driver = sp_json_add_object(sp_json_add_object(run, "tool"), "driver");
    sp_json_add_string(driver, "name", "shaderperm");
    sp_json_add_string(driver, "version", verdicts->version);
    log.rules = cJSON_AddArrayToObject(driver, "rules");
    /* Keeps the uploads of two commands from replacing each other. */
    sp_json_add_string(sp_json_add_object(run, "automationDetails"), "id",
                       sp_arena_printf(log.arena, "shaderperm/%s/", verdicts->command));
    cJSON *invocation = sp_json_add_object(cJSON_AddArrayToObject(run, "invocations"), NULL);
    cJSON_AddBoolToObject(invocation, "executionSuccessful", verdicts->status != SP_SETUP_ERROR);
    sp_json_add_integer(invocation, "exitCode", verdicts->status);

    for (size_t i = 0; i < verdicts->case_count; i++)
        if (verdicts->cases[i].rule)
            find_rule(&log, verdicts->cases[i].rule, verdicts->cases[i].description);
    cJSON *results = cJSON_AddArrayToObject(run, "results");
    SP_EACH (diag, *verdicts->diags)
        add_result(&log, results, diag);

    char *text = cJSON_Print(document);
    sp_buf_printf(out, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(document);
    sp_map_free(&log.rule_numbers);
    sp_arena_free(log.arena);
}
