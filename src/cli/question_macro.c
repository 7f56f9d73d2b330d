/* explain MACRO: the tree and the values, or one permutation's steps. */
#include "cli/question.h"

#include "pp/events.h"

#include <string.h>

enum { DEEPEST_INDENT = 32 };

static const char *const link_kinds[] = {"axis",  "manifest", "define",
                                         "undef", "nowhere",  "repeat"};
static const char *const value_kinds[] = {"integer", "text", "function", "undefined"};

static void record_value(cJSON *entry, const SpMacroValue *value)
{
    if (value->kind == SP_VALUE_INTEGER)
        cJSON_AddRawToObject(entry, "value", value->text);
    else
        sp_json_add_string(entry, "value", value->text);
    sp_json_add_string(entry, "kind", value_kinds[value->kind]);
}

static void say_value(SpExplainRequest *question, const SpMacroValue *value)
{
    const char *text = value->text ? value->text : "undefined";
    sp_add_printable(&question->text, *text ? text : "(empty)");
}

static void say_link(SpExplainRequest *question, const SpLink *link)
{
    int indent = 4 * (int)(link->depth < DEEPEST_INDENT ? link->depth : DEEPEST_INDENT);
    const char *text = link->text;
    if (link->kind >= SP_LINK_NOWHERE)
        text = sp_arena_printf(question->family->arena, "%s: %s", link->macro, text);
    if (link->is_default)
        text = sp_arena_printf(question->family->arena, "default%s: %s",
                               link->when ? "" : ", never taken", text);
    sp_say_line(question, link->depth ? indent - 2 : 0, link->depth ? "- " : "", text, link->place);
    sp_say_guards(question, indent + 2, link->guards, link->guard_count - link->is_default);
    bool is_evident = link->is_default && link->guard_count == 1;
    if (!is_evident && link->kind < SP_LINK_NOWHERE && link->kind != SP_LINK_AXIS &&
        link->when != question->family->selected) {
        sp_buf_printf(&question->text, "%*s", indent + 2, "");
        sp_say_set(question, link->when);
    }
}

static void record_link(SpExplainRequest *question, const SpLink *link)
{
    if (link->kind == SP_LINK_REPEAT)
        return;
    cJSON *entry = sp_answer_entry(question, "chain");
    sp_json_add_string(entry, "macro", link->macro);
    sp_record_place(entry, link->place);
    sp_record_set(question, entry, link->when);
    sp_json_add_string(entry, "kind", link_kinds[link->kind]);
    sp_json_add_string(entry, "text", link->text);
    sp_json_add_count(entry, "depth", link->depth);
    sp_record_guards(question, entry, link->guards, link->guard_count);
}

/* The index after the last link that belongs to the macro whose first link is at `first`. */
static size_t end_of_macro(const SpLink *links, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && (links[end].depth > links[first].depth ||
                           (links[end].depth == links[first].depth &&
                            strcmp(links[end].macro, links[first].macro) == 0)))
        end++;
    return end;
}

static void say_step(SpExplainRequest *question, const SpLink *links, size_t count, size_t number)
{
    sp_buf_printf(&question->text, "%zu. %s\n", number, links->macro);
    for (const SpLink *link = links; link < links + count; link++) {
        if (link->depth != links->depth)
            continue;
        sp_say_guards(question, 5, link->guards, link->guard_count);
        const char *verdict = link->when ? "applies: " : "skipped: ";
        if (link->kind == SP_LINK_AXIS)
            verdict = link->when ? "set by   " : "unset by ";
        sp_say_line(question, 5, link->kind == SP_LINK_NOWHERE ? "" : verdict, link->text,
                    link->place);
    }
    const SpMacroValue *value = sp_explain_values(question->explainer, links->macro, &count);
    sp_buf_puts(&question->text, "     value:   ");
    say_value(question, value);
    sp_buf_putc(&question->text, '\n');
    cJSON *entry = sp_answer_entry(question, "steps");
    sp_json_add_string(entry, "macro", links->macro);
    record_value(entry, value);
}

/* Each macro comes after those that it depends on. */
static void say_steps(SpExplainRequest *question, const SpLink *links, size_t count)
{
    typedef struct {
        size_t first, end;
    } Span;
    SP_VEC(Span) open = {0};
    size_t number = 0;
    for (size_t i = 0; i <= count; i++) {
        for (; open.count && SP_LAST(open).end <= i; open.count--)
            say_step(question, links + SP_LAST(open).first, SP_LAST(open).end - SP_LAST(open).first,
                     ++number);
        if (i < count && links[i].kind != SP_LINK_REPEAT &&
            (!open.count || links[i].depth > links[SP_LAST(open).first].depth))
            SP_PUSH(open, (Span){i, end_of_macro(links, count, i)});
    }
    SP_VEC_FREE(open);
}

void sp_answer_macro(SpExplainRequest *question)
{
    if (!sp_explainer_knows(question->explainer, question->subject)) {
        const char *nearest;
        if (!question->answered && !question->nearest &&
            !sp_family_knows(question->family, question->subject, &nearest) && nearest)
            question->nearest = sp_arena_strdup(question->call->arena, nearest);
        return;
    }
    size_t count;
    const SpLink *links = sp_explain_chain(question->explainer, question->subject, &count);
    for (size_t i = 0; i < count; i++) {
        record_link(question, &links[i]);
        if (!question->is_one_permutation)
            say_link(question, &links[i]);
    }
    if (question->is_one_permutation)
        say_steps(question, links, count);
    else
        sp_buf_printf(&question->text, "\n%s is\n", question->subject);

    const SpMacroValue *values = sp_explain_values(question->explainer, question->subject, &count);
    for (size_t i = 0; i < count; i++) {
        cJSON *entry = sp_answer_entry(question, "values");
        record_value(entry, &values[i]);
        sp_record_set(question, entry, values[i].when);
        if (question->is_one_permutation)
            continue;
        sp_buf_puts(&question->text, "  ");
        say_value(question, &values[i]);
        sp_buf_puts(&question->text, "  ");
        sp_say_set(question, values[i].when);
    }
}
