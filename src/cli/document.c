#include "cli/document.h"

#include "base/json.h"
#include "cli/print.h"
#include "cli/reproduce.h"
#include "cond/point.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

cJSON *sp_document_value(const char *text)
{
    int64_t value;
    if (!sp_value_as_integer(text, &value))
        return cJSON_CreateString(text);
    char plain[24];
    snprintf(plain, sizeof plain, "%" PRId64, value);
    return strcmp(text, plain) == 0 ? cJSON_CreateRaw(text) : cJSON_CreateString(text);
}

cJSON *sp_document_defines(const SpDefine *defines, size_t count)
{
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < count; i++)
        sp_json_add(object, defines[i].macro, sp_document_value(defines[i].text));
    return object;
}

static void add_known_count(cJSON *object, const char *key, uint64_t count)
{
    if (count)
        sp_json_add_count(object, key, count);
    else
        cJSON_AddNullToObject(object, key);
}

static void add_message(cJSON *object, SpPlace place, const char *message)
{
    sp_json_add_string(object, "file", place.file);
    add_known_count(object, "line", place.line);
    add_known_count(object, "column", place.column);
    sp_json_add_string(object, "message", message);
}

cJSON *sp_document_diag(SpCall *call, const SpDiag *diag)
{
    cJSON *object = cJSON_CreateObject();
    sp_json_add_string(object, "shader", diag->shader);
    add_message(object, diag->place, diag->message);
    if (diag->rule)
        sp_json_add_string(object, "rule", diag->rule);
    if (diag->macro)
        sp_json_add_string(object, "macro", diag->macro);
    sp_json_add_string(object, "condition", diag->condition);
    add_known_count(object, "count", diag->count);
    sp_json_add(object, "example",
                diag->condition ? sp_document_defines(diag->example, diag->example_count)
                                : cJSON_CreateNull());
    sp_json_add_string(object, "reproduce", sp_reproducing_command(call, diag));
    cJSON *notes = cJSON_AddArrayToObject(object, "notes");
    for (const SpNote *note = diag->notes; note; note = note->next)
        add_message(sp_json_add_object(notes, NULL), note->place, note->text);
    return object;
}

void sp_document_print(SpCall *call)
{
    cJSON *errors = cJSON_AddArrayToObject(call->json, "errors");
    cJSON *warnings = cJSON_AddArrayToObject(call->json, "warnings");
    SP_EACH (diag, call->diags)
        sp_json_add(diag->severity == SP_WARNING ? warnings : errors, NULL,
                    sp_document_diag(call, diag));
    char *text = cJSON_Print(call->json);
    SpBuf out = {0};
    sp_buf_printf(&out, "%s\n", call->json_is_open ? text + 1 : text);
    sp_print(call, &out);
    sp_buf_free(&out);
    cJSON_free(text);
}
