#include "pp/history.h"

#include "base/text.h"

#include <string.h>

enum { LARGEST_MANIFEST = 1 << 28, DEEPEST_ALIAS = 1000 };

static void index_lines(SpHistory *history)
{
    SP_EACH (file, history->family->files)
        sp_family_written_lines(history->family, file->path, &history->lines);
    for (size_t i = 0; i < history->lines.count; i++)
        sp_map_put(&history->line_at, sp_line_key(history->lines.items[i].head), i + 1);
}

/* Valid until the next call. */
static SpNameFacts *facts_to_change(SpHistory *history, SpAtom name)
{
    uint64_t known = sp_map_get(&history->name_at, sp_key(name, 0));
    if (known)
        return &history->names.items[known - 1];
    SP_PUSH(history->names, (SpNameFacts){.name = name});
    sp_map_put(&history->name_at, sp_key(name, 0), history->names.count);
    return &SP_LAST(history->names);
}

static void index_names(SpHistory *history)
{
    const SpShader *shader = history->family->shader;
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        for (size_t value = 0; value < (axis->one_of ? axis->value_count : 1); value++) {
            const char *macro = axis->one_of ? axis->values[value].macro : axis->name;
            if (macro)
                facts_to_change(history, sp_atom(history->family->atoms, macro))->axis = axis;
        }
    }
    SP_EACH (line, history->lines)
        if (line->operand_count &&
            (strcmp(line->directive, "define") == 0 || strcmp(line->directive, "undef") == 0))
            facts_to_change(history, line->operands->text)->is_written = true;
}

static SpHash question_key(const SpEvent *test, SpEventKind kind, SpAtom name)
{
    return sp_key((uintptr_t)test, (uint64_t)kind << 32 | name);
}

bool sp_test_also_has(const SpHistory *history, const SpEvent *event, SpEventKind kind)
{
    return sp_map_get(&history->asked,
                      question_key(sp_ties(history, event)->test, kind, event->token.text));
}

static void tie_questions(SpHistory *history, const SpEvent *first, const SpEvent *test)
{
    history->ties[test - history->events].first_asked = first;
    for (const SpEvent *event = first; event < test; event++) {
        history->ties[event - history->events].test = test;
        sp_map_put(&history->asked, question_key(test, event->kind, event->token.text), 1);
    }
}

static void tie_events(SpHistory *history)
{
    size_t count = (size_t)(history->end - history->events);
    const SpEvent *first_question = NULL; /* since the last branch */
    size_t *last_branch_in = sp_calloc(count + 1, sizeof *last_branch_in);
    for (size_t i = 0; i < count; i++) {
        const SpEvent *event = &history->events[i];
        if (event->kind == SP_EVENT_DEFINE || event->kind == SP_EVENT_UNDEF) {
            SpNameFacts *name = facts_to_change(history, event->token.text);
            if (name->last_change)
                history->ties[name->last_change - history->events].next_change = event;
            else
                name->first_change = event;
            name->last_change = event;
        } else if (event->kind == SP_EVENT_DEFINED || event->kind == SP_EVENT_VALUE) {
            facts_to_change(history, event->token.text)->is_tested = true;
            first_question = first_question ? first_question : event;
        } else if (event->kind == SP_EVENT_BRANCH) {
            tie_questions(history, first_question ? first_question : event, event);
            first_question = NULL;
            if (sp_starts_with(sp_atom_text(history->family->atoms, event->token.text), "el"))
                history->ties[i].previous = &history->events[last_branch_in[event->branch]];
            last_branch_in[event->branch] = i;
        }
    }
    free(last_branch_in);
}

void sp_history_init(SpHistory *history, SpFamily *family)
{
    static const SpEvent no_events[1];
    size_t count;
    const SpEvent *events = sp_family_events(family, &count);
    events = count ? events : no_events;
    *history =
        (SpHistory){family, events, events + count, .ties = sp_calloc(count, sizeof(SpEventTies))};
    index_lines(history);
    index_names(history);
    tie_events(history);
}

void sp_history_free(SpHistory *history)
{
    free(history->ties);
    SP_VEC_FREE(history->names);
    sp_map_free(&history->name_at);
    SP_VEC_FREE(history->lines);
    sp_map_free(&history->line_at);
    sp_map_free(&history->asked);
}

SpNameFacts sp_name_facts(const SpHistory *history, SpAtom name)
{
    uint64_t known = sp_map_get(&history->name_at, sp_key(name, 0));
    return known ? history->names.items[known - 1] : (SpNameFacts){0};
}

bool sp_is_macro_name(const SpHistory *history, SpAtom name)
{
    SpNameFacts facts = sp_name_facts(history, name);
    return facts.first_change || facts.axis || facts.is_tested || facts.is_written;
}

const SpEvent *sp_enclosing(const SpHistory *history, const SpEvent *event)
{
    return event->branch ? &history->events[event->branch - 1] : NULL;
}

const SpToken *sp_find_token(const SpToken *tokens, size_t count, SpAtom text)
{
    for (size_t i = 0; i < count; i++)
        if (tokens[i].text == text)
            return &tokens[i];
    return NULL;
}

static bool is_logic(const SpDefinition *definition)
{
    for (uint32_t i = 0; i < definition->body_count; i++) {
        SpAtom text = definition->body[i].text;
        if (text == SP_ATOM_AND || text == SP_ATOM_OR || text == SP_ATOM_NOT ||
            text == SP_ATOM_DEFINED || text == SP_ATOM_PASTE)
            return true;
    }
    return false;
}

/* Where the name stands for words of the shader, which #if would take for 0. */
static SpSet find_words(const SpHistory *history, SpAtom name, SpMap *known, int depth)
{
    if (!sp_is_macro_name(history, name))
        return SP_ALL;
    uint64_t found = sp_map_get(known, sp_key(name, 0));
    if (found || depth > DEEPEST_ALIAS)
        return found ? (SpSet)(found - 1) : SP_NONE;
    sp_map_put(known, sp_key(name, 0), 1 + (uint64_t)SP_ALL); /* met again, it stays a word */

    SpSpace *space = history->family->space;
    SpSet words = SP_NONE;
    size_t count;
    const SpMeaning *meanings = sp_family_meanings(history->family, name, &count);
    for (size_t i = 0; i < count; i++) {
        const SpDefinition *definition = meanings[i].definition;
        for (uint32_t at = 0, end = is_logic(definition) ? 0 : definition->body_count; at < end;
             at++) {
            if (definition->body[at].kind != SP_TOKEN_NAME ||
                definition->parameter_of[at] != SP_NO_PARAMETER)
                continue;
            SpSet inner = find_words(history, definition->body[at].text, known, depth + 1);
            words = sp_or(space, words, sp_and(space, meanings[i].when, inner));
        }
    }
    sp_map_put(known, sp_key(name, 0), 1 + (uint64_t)words);
    return words;
}

SpSet sp_integer_values(const SpHistory *history, SpAtom name, SpSet within, SpIfValues *out)
{
    SpFamily *family = history->family;
    SpSpace *space = family->space;
    SpSet integer = SP_NONE;
    size_t count;
    const SpMeaning *meanings = sp_family_meanings(family, name, &count);
    for (size_t i = 0; i < count; i++)
        if (!meanings[i].definition->function_like && meanings[i].definition->body_count)
            integer = sp_or(space, integer, meanings[i].when);
    SpMap known = {0};
    integer = sp_minus(space, sp_and(space, integer, within), find_words(history, name, &known, 0));
    sp_map_free(&known);

    const char *text = sp_atom_text(family->atoms, name);
    return integer ? sp_minus(space, integer, sp_family_values(family, text, integer, out))
                   : SP_NONE;
}

SpPlace sp_manifest_key_place(const SpFamily *family, SpJson *manifest, const char *section,
                              const char *key)
{
    if (!manifest->path) {
        SpDiags ignored = {0};
        sp_json_load(manifest, family->manifest->path, LARGEST_MANIFEST, &ignored);
        sp_diags_free(&ignored);
    }
    const cJSON *shader = cJSON_GetArrayItem(sp_json_get(manifest->root, "shaders"),
                                             (int)(family->shader - family->manifest->shaders));
    const cJSON *item = sp_json_get(sp_json_get(shader, section), key);
    if (!item)
        item = sp_json_get(sp_json_get(manifest->root, section), key);
    return item ? sp_json_key_place(manifest, item) : family->shader->place;
}
