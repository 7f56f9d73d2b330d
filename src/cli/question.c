#include "cli/question.h"

#include "cond/formula.h"

static const char *formula(const SpExplainRequest *question, SpSet set)
{
    SpFamily *family = question->family;
    return sp_set_formula(family->space, set, family->valid, family->arena);
}

cJSON *sp_answer_entry(SpExplainRequest *question, const char *list)
{
    cJSON *entries = cJSON_GetObjectItemCaseSensitive(question->call->json, list);
    cJSON *entry = sp_json_add_object(entries, NULL);
    sp_json_add_string(entry, "shader", question->family->shader->name);
    return entry;
}

void sp_record_set(const SpExplainRequest *question, cJSON *entry, SpSet set)
{
    sp_json_add_string(entry, "condition", formula(question, set));
    sp_json_add_count(entry, "count", sp_set_count(question->family->space, set));
}

void sp_record_place(cJSON *entry, SpPlace place)
{
    sp_json_add_string(entry, "file", place.file);
    sp_json_add(entry, "line", place.line ? cJSON_CreateNumber(place.line) : cJSON_CreateNull());
}

void sp_record_guards(const SpExplainRequest *question, cJSON *entry, const SpGuard *guards,
                      size_t count)
{
    cJSON *list = cJSON_AddArrayToObject(entry, "guards");
    for (size_t i = 0; i < count; i++) {
        cJSON *guard = sp_json_add_object(list, NULL);
        sp_record_place(guard, guards[i].place);
        sp_json_add_string(guard, "text", guards[i].text);
        cJSON_AddBoolToObject(guard, "must_hold", guards[i].must_hold);
        sp_record_set(question, guard, guards[i].holds);
    }
}

void sp_say_set(SpExplainRequest *question, SpSet set)
{
    SpFamily *family = question->family;
    if (question->is_one_permutation)
        sp_buf_puts(&question->text, set ? "yes" : "no");
    else if (set)
        sp_add_condition(&question->text, formula(question, set), sp_set_count(family->space, set),
                         sp_set_count(family->space, family->selected));
    else
        sp_buf_puts(&question->text, "never");
    sp_buf_putc(&question->text, '\n');
}

void sp_say_line(SpExplainRequest *question, int indent, const char *before, const char *text,
                 SpPlace place)
{
    sp_buf_printf(&question->text, "%*s%s", indent, "", before);
    sp_add_printable(&question->text, text);
    if (place.file) {
        sp_buf_puts(&question->text, "  [");
        sp_add_printable(&question->text, place.file);
        sp_buf_printf(&question->text, ":%u]", place.line);
    }
    sp_buf_putc(&question->text, '\n');
}

void sp_say_guards(SpExplainRequest *question, int indent, const SpGuard *guards, size_t count)
{
    for (const SpGuard *guard = guards; guard < guards + count; guard++) {
        const char *before = guard->must_hold ? "under " : "unless ";
        if (question->is_one_permutation)
            before = guard->holds ? "true:    " : "false:   ";
        if (guard->tested || !question->is_one_permutation)
            sp_say_line(question, indent, before, guard->text, guard->place);
    }
}
