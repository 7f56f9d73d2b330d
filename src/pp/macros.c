/* The macro table, in which a name has a definition for each of some disjoint sets. */
#include "pp/preprocessor.h"

#include "pp/lexer.h"

#include <string.h>

enum { MOST_PARAMETERS = 4096 };

typedef SP_VEC(SpAtom) Parameters;

static uint16_t find_parameter(const Parameters *parameters, SpAtom name)
{
    for (size_t i = 0; i < parameters->count; i++) {
        if (parameters->items[i] == name)
            return (uint16_t)i;
    }
    return SP_NO_PARAMETER;
}

/* Reads from just after the '('. Returns the token after the ')', or NULL. */
static const SpToken *parse_parameters(const SpToken *at, const SpToken *end,
                                       Parameters *parameters, bool *variadic)
{
    if (at < end && at->text == SP_ATOM_CLOSE_PAREN)
        return at + 1;
    while (at < end && parameters->count < MOST_PARAMETERS) {
        if (at->text == SP_ATOM_ELLIPSIS)
            SP_PUSH(*parameters, SP_ATOM_VA_ARGS);
        else if (at->kind == SP_TOKEN_NAME &&
                 find_parameter(parameters, at->text) == SP_NO_PARAMETER)
            SP_PUSH(*parameters, (at++)->text);
        else
            return NULL;
        *variadic = at < end && at->text == SP_ATOM_ELLIPSIS;
        at += *variadic;
        if (at < end && at->text == SP_ATOM_CLOSE_PAREN)
            return at + 1;
        if (*variadic || at == end || (at++)->text != SP_ATOM_COMMA)
            return NULL;
    }
    return NULL;
}

static bool is_va_opt(const SpDefinition *definition, uint32_t index)
{
    return definition->variadic && definition->body[index].text == SP_ATOM_VA_OPT;
}

/* What is wrong with the __VA_OPT__ at `index`, or NULL. */
static const char *check_va_opt(const SpDefinition *definition, uint32_t index)
{
    const SpToken *body = definition->body;
    int depth = 0;
    for (uint32_t i = index + 1; i < definition->body_count && !is_va_opt(definition, i); i++) {
        depth += (body[i].text == SP_ATOM_OPEN_PAREN) - (body[i].text == SP_ATOM_CLOSE_PAREN);
        if (depth > 0)
            continue;
        if (i == index + 1)
            break;
        bool pastes_at_edge =
            body[index + 2].text == SP_ATOM_PASTE || body[i - 1].text == SP_ATOM_PASTE;
        return pastes_at_edge ? "'##' cannot stand at either end of __VA_OPT__" : NULL;
    }
    return "__VA_OPT__ needs its own parentheses, with no other inside them";
}

/* What is wrong with the body, or NULL. Also notes what expansion wants to know of it. */
static const char *check_body(SpDefinition *definition)
{
    int open_brackets = 0;
    for (uint32_t i = 0; i < definition->body_count; i++) {
        SpAtom text = definition->body[i].text;
        bool is_last = i + 1 == definition->body_count;
        if (text == SP_ATOM_PASTE && (i == 0 || is_last))
            return "'##' cannot stand at either end of a macro";
        if (text == SP_ATOM_HASH && definition->function_like &&
            (is_last ||
             (definition->parameter_of[i + 1] == SP_NO_PARAMETER && !is_va_opt(definition, i + 1))))
            return "'#' is not followed by a parameter of the macro";
        const char *problem = is_va_opt(definition, i) ? check_va_opt(definition, i) : NULL;
        if (problem)
            return problem;
        open_brackets += (text == SP_ATOM_OPEN_PAREN || text == SP_ATOM_OPEN_BRACE) -
                         (text == SP_ATOM_CLOSE_PAREN || text == SP_ATOM_CLOSE_BRACE);
        if (is_last && i > 0)
            definition->cut_off =
                open_brackets > 0 || (sp_is_binary_operator(text) && text != SP_ATOM_GREATER);
    }
    return NULL;
}

SpDefinition *sp_definition_parse(SpPreprocessor *pp, SpToken at, const SpToken *tokens,
                                  size_t count)
{
    if (!count || tokens->kind != SP_TOKEN_NAME || tokens->text == SP_ATOM_DEFINED) {
        sp_pp_error(pp, at, "#define needs a macro's name");
        return NULL;
    }
    SpDefinition *definition = SP_NEW(pp->family->arena, SpDefinition, 1);
    const SpToken *end = tokens + count, *body = tokens + 1;
    Parameters parameters = {0};
    definition->name = *tokens;
    definition->function_like =
        body < end && body->text == SP_ATOM_OPEN_PAREN && !(body->flags & SP_TOKEN_SPACED);
    if (definition->function_like)
        body = parse_parameters(body + 1, end, &parameters, &definition->variadic);

    const char *problem =
        "its parameters must be different names, between commas and closed by ')'; a #define "
        "that spans lines needs a backslash at the end of each";
    if (!body && parameters.count == MOST_PARAMETERS)
        problem = "it is past the limit of 4,096 parameters";
    if (body) {
        definition->body = body;
        definition->body_count = (uint32_t)(end - body);
        definition->parameter_count = (uint16_t)parameters.count;
        uint16_t *parameter_of = SP_NEW(pp->family->arena, uint16_t, definition->body_count);
        for (uint32_t i = 0; i < definition->body_count; i++)
            parameter_of[i] = find_parameter(&parameters, body[i].text);
        definition->parameter_of = parameter_of;
        problem = check_body(definition);
    }
    SP_VEC_FREE(parameters);
    if (problem)
        sp_pp_error(pp, at, "in the definition of '%s': %s", sp_pp_text(pp, tokens), problem);
    return problem ? NULL : definition;
}

static SpMacro *macro_named(SpPreprocessor *pp, SpAtom name)
{
    while (pp->macros.count <= name / SP_MACRO_PAGE_SIZE)
        SP_PUSH(pp->macros, NULL);
    SpMacro ***page = &pp->macros.items[name / SP_MACRO_PAGE_SIZE];
    if (!*page)
        *page = SP_NEW(pp->family->arena, SpMacro *, SP_MACRO_PAGE_SIZE);
    SpMacro **macro = &(*page)[name % SP_MACRO_PAGE_SIZE];
    if (!*macro)
        *macro = SP_NEW(pp->family->arena, SpMacro, 1);
    return *macro;
}

static bool same_text(const SpDefinition *a, const SpDefinition *b)
{
    if (a->function_like != b->function_like || a->variadic != b->variadic ||
        a->parameter_count != b->parameter_count || a->body_count != b->body_count)
        return false;
    for (uint32_t i = 0; i < a->body_count; i++) {
        if (a->parameter_of[i] != b->parameter_of[i] ||
            (a->parameter_of[i] == SP_NO_PARAMETER && a->body[i].text != b->body[i].text))
            return false;
    }
    return true;
}

static void withdraw_meanings(SpPreprocessor *pp, SpMacro *macro, SpToken name,
                              const SpDefinition *replacement)
{
    size_t kept = 0;
    SP_EACH (meaning, macro->meanings) {
        SpSet lost = sp_and(pp->space, meaning->when, name.when);
        if (lost && replacement && pp->records_events &&
            !same_text(meaning->definition, replacement))
            sp_pp_event(pp, (SpEvent){SP_EVENT_REDEFINE, sp_token_in(&name, lost),
                                      .definition = meaning->definition});
        meaning->when = sp_minus(pp->space, meaning->when, lost);
        if (meaning->when)
            macro->meanings.items[kept++] = *meaning;
    }
    macro->meanings.count = kept;
}

void sp_macro_set(SpPreprocessor *pp, SpToken name, const SpDefinition *definition)
{
    SpMacro *macro = macro_named(pp, name.text);
    SpSet was_defined = sp_and(pp->space, macro->defined, name.when);
    free(macro->numbers);
    macro->numbers = NULL;
    if (was_defined)
        withdraw_meanings(pp, macro, name, definition);
    if (definition) {
        SP_PUSH(macro->meanings, (SpMeaning){name.when, definition});
        macro->was_function_like |= definition->function_like;
        macro->defined = sp_or(pp->space, macro->defined, name.when);
    } else {
        macro->defined = sp_minus(pp->space, macro->defined, name.when);
    }
    sp_pp_event(pp, (SpEvent){definition ? SP_EVENT_DEFINE : SP_EVENT_UNDEF, name, was_defined,
                              .definition = definition});
}

void sp_macro_push(SpPreprocessor *pp, SpToken name)
{
    SpMacro *macro = macro_named(pp, name.text);
    SP_EACH (meaning, macro->meanings)
        SP_PUSH(macro->pushed,
                (SpMeaning){sp_and(pp->space, meaning->when, name.when), meaning->definition});
    SP_PUSH(macro->pushed, (SpMeaning){sp_minus(pp->space, name.when, macro->defined), NULL});
}

void sp_macro_pop(SpPreprocessor *pp, SpToken name)
{
    SpMacro *macro = macro_named(pp, name.text);
    for (size_t i = macro->pushed.count; i-- && name.when;) {
        SpMeaning *saved = &macro->pushed.items[i];
        SpToken restored = sp_token_in(&name, sp_and(pp->space, saved->when, name.when));
        if (!restored.when)
            continue;
        saved->when = sp_minus(pp->space, saved->when, restored.when);
        name.when = sp_minus(pp->space, name.when, restored.when);
        sp_macro_set(pp, restored, NULL);
        if (saved->definition)
            sp_macro_set(pp, restored, saved->definition);
    }
    while (macro->pushed.count && !SP_LAST(macro->pushed).when)
        macro->pushed.count--;
}

static void seed(SpPreprocessor *pp, SpDefine define, SpMacroOrigin origin, SpSet when)
{
    if (!when || !define.macro || !define.text)
        return;
    SpArena *arena = pp->family->arena;
    SpToken at = sp_pp_token_at(pp, pp->family->shader->place, when);
    SpTokens tokens = {0};
    sp_lex_at(pp->atoms, &at, sp_arena_printf(arena, "%s %s", define.macro, define.text), &tokens);
    const SpToken *kept = sp_arena_copy(arena, tokens.items, tokens.count * sizeof *kept);
    SpDefinition *definition = sp_definition_parse(pp, at, kept, tokens.count);
    SP_VEC_FREE(tokens);
    if (definition) {
        definition->origin = origin;
        sp_macro_set(pp, definition->name, definition);
    }
}

void sp_macros_seed(SpPreprocessor *pp, SpSet when)
{
    bool records_events = pp->records_events;
    pp->records_events = false;
    seed(pp, (SpDefine){"__LINE__", ""}, SP_BUILTIN_LINE, when);
    seed(pp, (SpDefine){"__FILE__", ""}, SP_BUILTIN_FILE, when);
    seed(pp, (SpDefine){"__COUNTER__", ""}, SP_BUILTIN_COUNTER, when);
    seed(pp, (SpDefine){"__has_include(name)", ""}, SP_BUILTIN_HAS_INCLUDE, when);
    seed(pp, (SpDefine){"_Pragma(text)", ""}, SP_BUILTIN_PRAGMA, when);
    pp->records_events = records_events;
    SP_PUSH(pp->counter, when);

    const SpShader *shader = pp->family->shader;
    SP_EACH (part, pp->family->option_parts) {
        SpShader own = *shader;
        if (shader->option_rules.count) {
            own.options = sp_family_options(pp->family, *part);
            sp_predefine_macros(&own, pp->family->arena);
        }
        for (size_t i = 0; i < own.predefined_count; i++)
            seed(pp, own.predefined[i], SP_FROM_FRONT_END, *part);
    }
    for (size_t i = 0; i < shader->define_count; i++)
        seed(pp, shader->defines[i], SP_FROM_MANIFEST, when);
    for (size_t axis = 0; axis < shader->axis_count; axis++) {
        for (size_t value = 0; value < shader->axes[axis].value_count; value++)
            seed(pp, shader->axes[axis].values[value], SP_FROM_AXIS,
                 sp_and(pp->space, when, sp_set_value(pp->space, axis, value)));
    }
}

void sp_macros_free(SpPreprocessor *pp)
{
    SP_EACH (page, pp->macros) {
        for (size_t i = 0; *page && i < SP_MACRO_PAGE_SIZE; i++) {
            SpMacro *macro = (*page)[i];
            if (!macro)
                continue;
            SP_VEC_FREE(macro->meanings);
            SP_VEC_FREE(macro->pushed);
            free(macro->numbers);
        }
    }
    SP_VEC_FREE(pp->macros);
}
