/* The macros behind a permutation that is invalid or breaks a contract, with their values there. */
#include "explain/explain.h"
#include "pp/history.h"
#include "report/state.h"

#include <string.h>

enum { VALUES_KNOWN = 256, MACROS_OF_A_REQUIRE = 32 };

static bool is_made_of_macros(const SpHistory *history, SpAtom name)
{
    SP_EACH_CHANGE(change, history, name)
    {
        const SpDefinition *definition = change->definition;
        for (size_t i = 0; definition && i < definition->body_count; i++)
            if (definition->body[i].kind == SP_TOKEN_NAME)
                return true;
    }
    return false;
}

/* One with parameters has no value; the macros in its body are tested through it. */
static bool takes_arguments(const SpFamily *family, SpAtom name)
{
    size_t count;
    const SpMeaning *meanings = sp_family_meanings(family, name, &count);
    return count && meanings->definition->function_like;
}

/* Include guards and #ifndef defaults decide nothing, and the picker shows the axes itself. */
static bool is_deciding_test(const SpHistory *history, const SpEvent *event)
{
    if (event->kind != SP_EVENT_VALUE && event->kind != SP_EVENT_DEFINED)
        return false;
    const SpEvent *test = sp_ties(history, event)->test;
    return test && !takes_arguments(history->family, event->token.text) &&
           !sp_name_facts(history, event->token.text).axis &&
           !(event->kind == SP_EVENT_DEFINED && sp_branch_is_default(history, test));
}

static SpSet find_failing(const SpShaderCheck *checked, SpSpace *space)
{
    SpSpace *own = checked->slice->family->space;
    SpSet failing = SP_NONE;
    SP_EACH (result, checked->results)
        if (!result->lacks_module)
            failing = sp_or(own, failing, result->failing);
    return sp_set_transfer(own, failing, space);
}

static int derived_first(const void *first, const void *second)
{
    const SpSuspect *a = first, *b = second;
    if (a->is_derived != b->is_derived)
        return a->is_derived ? -1 : 1;
    return strcmp(a->name, b->name);
}

void sp_report_find_suspects(const SpReportedShader *shader, SpFamily *family, SpSuspects *suspects)
{
    SpSet failing = shader->checked ? find_failing(shader->checked, family->space) : SP_NONE;
    if (!failing)
        return;
    SpHistory history;
    sp_history_init(&history, family);
    SpMap by_name = {0};
    for (const SpEvent *event = history.events; event < history.end; event++) {
        SpSet when = is_deciding_test(&history, event)
                         ? sp_and(family->space, event->token.when, failing)
                         : SP_NONE;
        if (!when)
            continue;
        SpAtom name = event->token.text;
        if (!sp_map_get(&by_name, sp_key(name, 0))) {
            SP_PUSH(*suspects, (SpSuspect){sp_atom_text(family->atoms, name), SP_NONE,
                                           is_made_of_macros(&history, name)});
            sp_map_put(&by_name, sp_key(name, 0), suspects->count);
        }
        SpSuspect *suspect = &suspects->items[sp_map_get(&by_name, sp_key(name, 0)) - 1];
        suspect->tested = sp_or(family->space, suspect->tested, when);
    }
    SP_SORT(*suspects, derived_first);
    sp_map_free(&by_name);
    sp_history_free(&history);
}

static void add_values(SpReport *report, SpFamily *family, SpExplainer *explainer, const char *name,
                       cJSON *entry)
{
    size_t count, known = 0;
    const SpMacroValue *values = sp_explain_values(explainer, name, &count);
    sp_json_add_string(entry, "name", name);
    cJSON *texts = sp_report_array(entry, "values");
    SpSet sets[VALUES_KNOWN];
    for (; known < count && known < VALUES_KNOWN; known++) {
        sp_json_add_string(texts, NULL, values[known].text);
        sets[known] = values[known].when;
    }
    sp_report_add_table(report, entry, "table", family->space, sets, known);
}

/* The macros that the condition names, and those that their definitions rest on. */
static void add_macros_of(SpReport *report, SpFamily *family, const char *condition, cJSON *list)
{
    SpExplainer *explainer = sp_explainer_new(family);
    SpStrings names = {0};
    SpMap listed = {0};
    sp_report_split_names(condition, report->arena, &names);
    SP_EACH (name, names) {
        size_t count = 0;
        const SpLink *links = sp_explainer_knows(explainer, *name)
                                  ? sp_explain_chain(explainer, *name, &count)
                                  : NULL;
        for (size_t i = 0; i < count && listed.count < MACROS_OF_A_REQUIRE; i++) {
            if (sp_map_get(&listed, sp_hash_text(links[i].macro)) ||
                takes_arguments(family, sp_atom(family->atoms, links[i].macro)))
                continue;
            sp_map_put(&listed, sp_hash_text(links[i].macro), 1);
            add_values(report, family, explainer, links[i].macro, sp_json_add_object(list, NULL));
        }
    }
    sp_map_free(&listed);
    SP_VEC_FREE(names);
    sp_explainer_free(explainer);
}

/* `judged` is a copy of the family, whose `valid` is where to read the condition. */
static bool find_breakers(SpFamily *judged, SpCondition condition, SpSet *broken)
{
    SpDiags ignored = {0};
    SpSet holds;
    bool is_read = sp_family_condition(judged, condition, &holds, &ignored);
    *broken = is_read ? sp_minus(judged->space, judged->valid, holds) : SP_NONE;
    sp_diags_free(&ignored);
    return is_read;
}

void sp_report_requirements(SpReport *report, SpFamily *family, cJSON *picker)
{
    cJSON *list = sp_report_array(picker, "requirements");
    SpSet passed = SP_ALL;
    for (size_t i = 0; i < family->shader->requirement_count; i++) {
        SpCondition condition = family->shader->requirements[i];
        SpFamily judged = *family;
        SpSet broken;
        judged.valid = SP_ALL;
        /* It may have a meaning only where those before it hold, as when it divides by an axis. */
        if (!find_breakers(&judged, condition, &broken)) {
            judged.valid = passed;
            find_breakers(&judged, condition, &broken);
        }
        passed = sp_minus(family->space, passed, broken);

        cJSON *entry = sp_json_add_object(list, NULL);
        sp_json_add_string(entry, "text", condition.text);
        sp_report_add_place(report->sources, entry, condition.place);
        sp_report_add_table(report, entry, "table", family->space, &broken, 1);
        cJSON *macros = sp_report_array(entry, "macros");
        judged.selected = broken;
        if (broken)
            add_macros_of(report, &judged, condition.text, macros);
    }
}
