/* The tree of definitions behind a macro. It is walked with a stack, since chains can be deep. */
#include "explain/explainer.h"

#include <string.h>

enum { MOST_AXIS_VALUES_SHOWN = 12 };

/* A link, with what its children come from. */
typedef struct {
    SpLink link;
    const SpToken *body;
    size_t body_count;
    const uint16_t *parameter_of;
    const SpEvent *within;
} Source;
typedef SP_VEC(Source) Sources;

/* A macro that is yet to be looked up, or else a link that is ready for the chain. */
typedef struct {
    SpAtom macro;
    Source source;
    bool follows; /* the link's children are wanted */
} Pending;
typedef SP_VEC(Pending) Stack;

static Source describe_axis(SpExplainer *explainer, const SpAxis *axis, SpAtom name)
{
    SpBuf text = {0};
    if (axis->one_of)
        sp_buf_printf(&text, "%s: one of the %u values of ",
                      sp_atom_text(explainer->family->atoms, name), axis->value_count);
    sp_buf_printf(&text, "axis %s%s", axis->name, axis->one_of ? "" : ":");
    for (size_t i = 0; i < axis->value_count && i < MOST_AXIS_VALUES_SHOWN && !axis->one_of; i++)
        sp_buf_printf(&text, "%s %s", i ? "," : "",
                      axis->values[i].text ? axis->values[i].text : "undefined");
    if (!axis->one_of && axis->value_count > MOST_AXIS_VALUES_SHOWN)
        sp_buf_printf(&text, " and %u more", axis->value_count - MOST_AXIS_VALUES_SHOWN);
    return (Source){.link = {SP_LINK_AXIS, .text = sp_buf_finish(&text, explainer->arena),
                             .place = sp_manifest_key_place(explainer->family, &explainer->manifest,
                                                            "axes", axis->name)}};
}

static Source describe_change(SpExplainer *explainer, const SpEvent *change)
{
    const SpDefinition *definition = change->definition;
    Source source = {.link.place = sp_token_place(explainer->family->atoms, &change->token),
                     .within = sp_enclosing(&explainer->history, change)};
    if (!definition) {
        source.link.kind = SP_LINK_UNDEF;
        source.link.text = sp_explainer_spell(explainer, "undef", &change->token, 1);
        return source;
    }
    size_t count;
    const SpToken *tokens = sp_written_definition(definition, &count);
    source.link.kind = SP_LINK_DEFINE;
    source.link.text = sp_explainer_spell(explainer, "define", tokens, count);
    source.body = definition->body;
    source.body_count = definition->body_count;
    source.parameter_of = definition->parameter_of;
    if (definition->origin == SP_FROM_MANIFEST) {
        source.link.kind = SP_LINK_MANIFEST;
        source.link.place =
            sp_manifest_key_place(explainer->family, &explainer->manifest, "defines",
                                  sp_atom_text(explainer->family->atoms, change->token.text));
    }
    return source;
}

/* A #define in a branch that is never taken often answers why a macro lacks a value. */
static void add_unread_definitions(SpExplainer *explainer, SpAtom name, const SpMap *read,
                                   Sources *sources)
{
    SP_EACH (line, explainer->history.lines) {
        const SpToken *token = line->operands;
        if (!line->operand_count || token->text != name || strcmp(line->directive, "define") != 0 ||
            sp_map_get(read, sp_line_key(token)))
            continue;
        SpLink link = {SP_LINK_DEFINE, .place = sp_token_place(explainer->family->atoms, token),
                       .text = sp_explainer_spell(explainer, "define", token, line->operand_count)};
        SP_PUSH(*sources, (Source){link, .within = sp_find_branch_around(
                                             &explainer->history, token->file, token->line)});
    }
}

static void list_sources(SpExplainer *explainer, SpAtom name, Sources *sources)
{
    const SpHistory *history = &explainer->history;
    SpNameFacts facts = sp_name_facts(history, name);
    SpMap by_line = {0};
    if (facts.axis)
        SP_PUSH(*sources, describe_axis(explainer, facts.axis, name));
    SP_EACH_CHANGE(change, history, name)
    {
        bool is_axis =
            facts.axis && change->definition && change->definition->origin == SP_FROM_AXIS;
        size_t number = is_axis ? 1 : sp_map_get(&by_line, sp_line_key(&change->token));
        if (!number) {
            SP_PUSH(*sources, describe_change(explainer, change));
            number = sources->count;
            sp_map_put(&by_line, sp_line_key(&change->token), number);
        }
        Source *source = &sources->items[number - 1];
        SpSet when = sp_explainer_selected(explainer, change->token.when);
        if (when && !source->link.when)
            source->within = sp_enclosing(history, change);
        source->link.when = sp_or(explainer->family->space, source->link.when, when);
    }
    if (facts.is_written)
        add_unread_definitions(explainer, name, &by_line, sources);
    if (!sources->count)
        SP_PUSH(*sources, (Source){.link = {SP_LINK_NOWHERE, .text = "defined nowhere",
                                            .when = explainer->family->selected}});
    sp_map_free(&by_line);
}

static bool is_own_ifndef(const SpExplainer *explainer, const SpEvent *branch, SpAtom name)
{
    return branch->kind == SP_EVENT_BRANCH && branch->operand_count &&
           branch->operands->text == name && !sp_is_include_guard(&explainer->history, branch) &&
           strcmp(sp_atom_text(explainer->family->atoms, branch->token.text), "ifndef") == 0;
}

static void look_up(SpExplainer *explainer, const Pending *wanted, Stack *stack)
{
    Sources sources = {0};
    list_sources(explainer, wanted->macro, &sources);
    bool is_ever_set = false;
    SP_EACH (source, sources)
        is_ever_set |= source->link.when != SP_NONE;
    bool is_one = sp_set_count(explainer->family->space, explainer->family->selected) == 1;
    for (size_t i = sources.count; i--;) {
        Source source = sources.items[i];
        source.link.macro = sp_atom_text(explainer->family->atoms, wanted->macro);
        source.link.depth = wanted->source.link.depth;
        source.link.is_guard = wanted->source.link.is_guard;
        source.link.guards = sp_list_guards(explainer, source.within, &source.link.guard_count);
        source.link.is_default = source.link.kind == SP_LINK_DEFINE && source.link.guard_count &&
                                 is_own_ifndef(explainer, source.within, wanted->macro);
        source.body_count = source.link.when ? source.body_count : 0;
        SP_PUSH(*stack, (Pending){0, source, source.link.when || !is_ever_set || is_one});
    }
    SP_VEC_FREE(sources);
}

static void add_child(const SpExplainer *explainer, const SpToken *token, SpLink link, SpMap *seen,
                      Stack *children)
{
    if (token->kind != SP_TOKEN_NAME || !sp_is_macro_name(&explainer->history, token->text) ||
        !sp_map_add(seen, sp_key(token->text, 0)))
        return;
    SP_PUSH(*children, (Pending){token->text, .source.link = link});
}

static void push_children(SpExplainer *explainer, const Source *source, Stack *stack)
{
    Stack children = {0};
    SpMap seen = {0};
    sp_map_put(&seen, sp_key(sp_atom(explainer->family->atoms, source->link.macro), 0), 1);
    SpLink child = {.depth = source->link.depth + 1};
    for (size_t i = 0; i < source->body_count; i++)
        if (source->parameter_of[i] == SP_NO_PARAMETER)
            add_child(explainer, &source->body[i], child, &seen, &children);
    SpBranches tests = {0};
    sp_list_tests(&explainer->history, source->within, &tests);
    child.is_guard = true;
    for (size_t i = tests.count; i--;)
        for (size_t at = 0; at < tests.items[i]->operand_count; at++)
            add_child(explainer, &tests.items[i]->operands[at], child, &seen, &children);
    for (size_t i = children.count; i--;)
        SP_PUSH(*stack, children.items[i]);
    SP_VEC_FREE(tests);
    SP_VEC_FREE(children);
    sp_map_free(&seen);
}

const SpLink *sp_explain_chain(SpExplainer *explainer, const char *macro, size_t *count)
{
    SP_VEC(SpLink) chain = {0};
    Stack stack = {0};
    SpMap shown = {0};
    SP_PUSH(stack, (Pending){.macro = sp_atom(explainer->family->atoms, macro)});
    while (stack.count) {
        Pending next = stack.items[--stack.count];
        if (!next.macro) {
            SP_PUSH(chain, next.source.link);
            if (next.follows)
                push_children(explainer, &next.source, &stack);
        } else if (sp_map_get(&shown, sp_key(next.macro, 0))) {
            next.source.link.kind = SP_LINK_REPEAT;
            next.source.link.macro = sp_atom_text(explainer->family->atoms, next.macro);
            next.source.link.text = "see above";
            SP_PUSH(chain, next.source.link);
        } else {
            sp_map_put(&shown, sp_key(next.macro, 0), 1);
            look_up(explainer, &next, &stack);
        }
    }
    *count = chain.count;
    const SpLink *links = sp_arena_copy(explainer->arena, chain.items, *count * sizeof *links);
    SP_VEC_FREE(chain);
    SP_VEC_FREE(stack);
    sp_map_free(&shown);
    return links;
}
