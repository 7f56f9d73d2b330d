/* The tests that guard a line, and its fate. */
#include "explain/explainer.h"

#include "base/text.h"
#include "slice/census.h"

#include <string.h>

SpExplainer *sp_explainer_new(SpFamily *family)
{
    SpExplainer *explainer = sp_calloc(1, sizeof *explainer);
    explainer->family = family;
    explainer->arena = sp_arena_new();
    sp_history_init(&explainer->history, family);
    return explainer;
}

void sp_explainer_free(SpExplainer *explainer)
{
    sp_history_free(&explainer->history);
    sp_json_free(&explainer->manifest);
    sp_arena_free(explainer->arena);
    free(explainer);
}

bool sp_explainer_knows(const SpExplainer *explainer, const char *macro)
{
    return sp_is_macro_name(&explainer->history, sp_atom(explainer->family->atoms, macro));
}

SpSet sp_explainer_selected(const SpExplainer *explainer, SpSet set)
{
    return sp_and(explainer->family->space, set, explainer->family->selected);
}

const char *sp_explainer_spell(SpExplainer *explainer, const char *directive, const SpToken *tokens,
                               size_t count)
{
    SpBuf text = {0};
    if (directive)
        sp_buf_printf(&text, "#%s%s", directive, count ? " " : "");
    for (size_t i = 0; i < count; i++)
        sp_buf_printf(&text, "%s%s", i && tokens[i].flags & SP_TOKEN_SPACED ? " " : "",
                      sp_atom_text(explainer->family->atoms, tokens[i].text));
    return sp_buf_finish(&text, explainer->arena);
}

const SpToken *sp_written_definition(const SpDefinition *definition, size_t *count)
{
    const SpToken *name = definition->body - 1;
    if (definition->function_like) {
        while (name->text != SP_ATOM_OPEN_PAREN)
            name--;
        name--;
    }
    *count = (size_t)(definition->body - name) + definition->body_count;
    return name;
}

void sp_list_tests(const SpHistory *history, const SpEvent *within, SpBranches *tests)
{
    for (; within; within = sp_enclosing(history, within)) {
        if (within->kind != SP_EVENT_BRANCH || sp_is_include_guard(history, within))
            continue;
        for (const SpEvent *test = within; test; test = sp_ties(history, test)->previous)
            if (test->operand_count)
                SP_PUSH(*tests, test);
    }
}

static SpSet find_tested(const SpHistory *history, const SpEvent *branch)
{
    SpSet tested = branch->token.when;
    while ((branch = sp_ties(history, branch)->previous))
        tested = sp_minus(history->family->space, tested, branch->subset);
    return tested;
}

const SpGuard *sp_list_guards(SpExplainer *explainer, const SpEvent *within, size_t *count)
{
    const SpHistory *history = &explainer->history;
    const SpFamily *family = explainer->family;
    SpBranches tests = {0};
    sp_list_tests(history, within, &tests);
    *count = tests.count;
    SpGuard *guards = SP_NEW(explainer->arena, SpGuard, tests.count), *guard = guards + tests.count;
    SpSet tested = SP_NONE;
    SP_EACH (test, tests) {
        const SpEvent *branch = *test;
        while (within && within > branch)
            within = sp_enclosing(history, within);
        /* Those that reach a test are those that reach the next of its group, or take it. */
        bool precedes_last = test > tests.items && sp_ties(history, test[-1])->previous == branch;
        tested = precedes_last ? sp_or(family->space, tested, branch->subset)
                               : find_tested(history, branch);
        *--guard =
            (SpGuard){sp_token_place(family->atoms, &branch->token),
                      sp_explainer_spell(explainer, sp_atom_text(family->atoms, branch->token.text),
                                         branch->operands, branch->operand_count),
                      branch == within, sp_explainer_selected(explainer, tested),
                      sp_explainer_selected(explainer, branch->subset)};
    }
    SP_VEC_FREE(tests);
    return guards;
}

static uint32_t last_line_of_test(const SpEvent *branch)
{
    return branch->operand_count ? branch->operands[branch->operand_count - 1].line
                                 : branch->token.line;
}

const SpEvent *sp_find_branch_around(const SpHistory *history, SpAtom file, uint32_t line)
{
    const SpEvent *best = NULL;
    for (const SpEvent *event = history->events; event < history->end; event++)
        if (event->kind == SP_EVENT_BRANCH && event->token.file == file &&
            last_line_of_test(event) < line && line < event->end_line &&
            (!best || event->token.line > best->token.line))
            best = event;
    return best;
}

static void find_live_part(SpFamily *family, SpAtom file, uint32_t line, SpLineFate *fate)
{
    SpSet *live = sp_census_liveness(family, family->selected);
    for (size_t i = 0; i < family->tokens.count; i++) {
        if (family->tokens.items[i].file == file && family->tokens.items[i].line == line) {
            fate->has_code = true;
            fate->live = sp_or(family->space, fate->live, live[i]);
        }
    }
    free(live);
}

static bool starts_branch(const SpHistory *history, SpAtom file, uint32_t number)
{
    SP_EACH (line, history->lines) {
        const SpToken *last =
            line->operand_count ? &line->operands[line->operand_count - 1] : line->head;
        if (line->head->file == file && line->head->line <= number && number <= last->line)
            return sp_starts_with(line->directive, "if") || sp_starts_with(line->directive, "el");
    }
    return false;
}

SpLineFate sp_explain_line(SpExplainer *explainer, const char *path, uint32_t line)
{
    const SpHistory *history = &explainer->history;
    SpFamily *family = explainer->family;
    SpAtom file = sp_atom(family->atoms, path);
    const SpEvent *around = sp_find_branch_around(history, file, line), *within = around;
    SpLineFate fate = {.is_branch = starts_branch(history, file, line)};
    if (!around && strcmp(path, family->files.items[0].path) == 0)
        fate.preprocessed = SP_ALL;
    for (const SpEvent *event = history->events; event < history->end; event++) {
        bool is_branch = event->kind == SP_EVENT_BRANCH && event->token.file == file;
        if (around && is_branch && event->token.line == around->token.line)
            fate.preprocessed = sp_or(family->space, fate.preprocessed, event->subset);
        if (!around && event->kind == SP_EVENT_INCLUDE && strcmp(event->path, path) == 0) {
            fate.preprocessed = sp_or(family->space, fate.preprocessed, event->token.when);
            within = within ? within : event;
        }
        if (is_branch && event->token.line <= line && line <= last_line_of_test(event))
            fate.taken =
                sp_or(family->space, fate.taken, sp_explainer_selected(explainer, event->subset));
    }
    fate.preprocessed = sp_explainer_selected(explainer, fate.preprocessed);
    fate.guards = sp_list_guards(explainer, within, &fate.guard_count);
    find_live_part(family, file, line, &fate);
    return fate;
}
