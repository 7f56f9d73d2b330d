/* Conditions of the manifest and the command line: #if expressions after the last line. */
#include "pp/conditions.h"

#include "pp/lexer.h"

#include <string.h>

/* What reading after the last line must leave as it was. */
typedef struct {
    SpFaults faults;
    SpSet broken;
    bool records_events;
} Aside;

static void step_aside(SpPreprocessor *pp, Aside *aside)
{
    *aside = (Aside){.broken = pp->broken, .records_events = pp->records_events};
    pp->faults = &aside->faults;
    pp->broken = SP_NONE;
    pp->records_events = false;
}

static void step_back(SpPreprocessor *pp, Aside *aside)
{
    pp->faults = &pp->family->faults;
    pp->broken = aside->broken;
    pp->records_events = aside->records_events;
    sp_faults_free(&aside->faults);
}

static void mention(SpSources *sources, const char *macro)
{
    if (macro)
        sp_map_put(&sources->mentioned,
                   sp_key(sp_atom_n(&sources->atoms, macro, strcspn(macro, "(")), 0), 1);
}

/* A name may be known to another shader alone. This is the rare, slow way to find out. */
static void read_all_shaders(SpSources *sources)
{
    const SpManifest *manifest = sources->manifest;
    sources->all_read = true;
    for (const SpShader *shader = manifest->shaders;
         shader < manifest->shaders + manifest->shader_count; shader++) {
        for (size_t i = 0; i < shader->define_count; i++)
            mention(sources, shader->defines[i].macro);
        for (const SpAxis *axis = shader->axes; axis < shader->axes + shader->axis_count; axis++) {
            mention(sources, axis->one_of ? NULL : axis->name);
            for (size_t i = 0; i < axis->value_count; i++)
                mention(sources, axis->values[i].macro);
        }
        SpDiags ignored = {0};
        sp_family_free(sp_family_preprocess(sources, shader, &(SpFamilyOptions){0}, &ignored));
        sp_diags_free(&ignored);
    }
}

bool sp_family_knows(SpFamily *family, const char *name, const char **nearest)
{
    SpSources *sources = family->state->sources;
    SpAtom atom = sp_atom(family->atoms, name);
    *nearest = NULL;
    if (atom == SP_ATOM_DEFINED || sp_macro_find(family->state, atom) ||
        sp_map_get(&sources->mentioned, sp_key(atom, 0)))
        return true;
    if (!sources->all_read) {
        read_all_shaders(sources);
        return sp_family_knows(family, name, nearest);
    }
    SpSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < sources->mentioned.capacity; i++) {
        const SpMapSlot *slot = &sources->mentioned.slots[i];
        if (slot->value)
            sp_suggest(&suggestion, sp_atom_text(family->atoms, (SpAtom)slot->key.low));
    }
    *nearest = suggestion.best;
    return false;
}

static bool compares_axis(const SpPreprocessor *pp, const SpToken *three)
{
    return three[0].kind == SP_TOKEN_NAME &&
           (three[1].text == SP_ATOM_EQUAL || three[1].text == SP_ATOM_NOT_EQUAL) &&
           (three[2].kind == SP_TOKEN_STRING || strcmp(sp_pp_text(pp, &three[2]), "null") == 0);
}

/* Where an axis defines the macro: as that text, or as any if it is NULL. */
static SpSet find_given(const SpPreprocessor *pp, const char *macro, const char *text)
{
    const SpShader *shader = pp->family->shader;
    SpSet given = SP_NONE;
    for (size_t axis = 0; axis < shader->axis_count; axis++) {
        for (size_t i = 0; i < shader->axes[axis].value_count; i++) {
            const SpDefine *value = &shader->axes[axis].values[i];
            if (value->macro && !strcmp(value->macro, macro) &&
                (!text || !strcmp(value->text, text)))
                given = sp_or(pp->space, given, sp_set_value(pp->space, axis, i));
        }
    }
    return given;
}

/* Reads AXIS == "text" or AXIS == null as 0 or 1, and != likewise. These ask what the manifest
 * gave, whatever the source has made of the macro since. */
static void compare_axis(SpPreprocessor *pp, const SpToken *three, SpTokens *out)
{
    const SpShader *shader = pp->family->shader;
    const char *macro = sp_pp_text(pp, three);
    const char *text = three[2].kind == SP_TOKEN_STRING
                           ? sp_atom_text(pp->atoms, sp_unquote(pp->atoms, three[2].text))
                           : NULL;
    SpSet given = find_given(pp, macro, NULL), equal = text ? find_given(pp, macro, text) : SP_NONE;
    bool is_axis = false;
    for (size_t axis = 0; axis < shader->axis_count; axis++)
        is_axis |= !shader->axes[axis].one_of && !strcmp(shader->axes[axis].name, macro);
    if (!given && !is_axis && sp_macro_defined(pp, three->text))
        sp_pp_error(pp, *three, "%s is no axis, and only an axis can be compared with text or null",
                    macro);
    else if (!text)
        equal = sp_minus(pp->space, SP_ALL, given);
    else if (given && !equal)
        sp_pp_error(pp, *three, "the axis %s has no value \"%s\"", macro, text);

    SpToken answer = *three;
    answer.kind = SP_TOKEN_NUMBER;
    answer.text = three[1].text == SP_ATOM_EQUAL ? SP_ATOM_ONE : SP_ATOM_ZERO;
    SP_PUSH(*out, sp_token_in(&answer, sp_and(pp->space, three->when, equal)));
    answer.text = three[1].text == SP_ATOM_EQUAL ? SP_ATOM_ZERO : SP_ATOM_ONE;
    SP_PUSH(*out, sp_token_in(&answer, sp_minus(pp->space, three->when, equal)));
}

static void lex_condition(SpPreprocessor *pp, SpToken at, const char *text, SpTokens *out)
{
    SpTokens tokens = {0};
    sp_lex_at(pp->atoms, &at, text, &tokens);
    for (size_t i = 0; i < tokens.count; i++) {
        const SpToken *token = &tokens.items[i];
        const char *nearest;
        if (token->kind == SP_TOKEN_NAME &&
            !sp_family_knows(pp->family, sp_pp_text(pp, token), &nearest))
            sp_pp_error(
                pp, at,
                "'%s' is neither an axis, nor defined or tested in the sources or the manifest%s",
                sp_pp_text(pp, token),
                sp_suggestion_text(pp->family->arena, &(SpSuggestion){.best = nearest}));
        if (i + 2 < tokens.count && compares_axis(pp, token)) {
            compare_axis(pp, token, out);
            i += 2;
        } else {
            SP_PUSH(*out, *token);
        }
    }
    SP_VEC_FREE(tokens);
}

bool sp_condition_read(SpFamily *family, SpCondition condition, SpSet within, SpSet *holds,
                       SpDiags *diags)
{
    SpPreprocessor *pp = family->state;
    *holds = within;
    if (!condition.text || !within)
        return true;
    Aside aside;
    step_aside(pp, &aside);
    SpToken at = sp_pp_token_at(pp, condition.place, within);
    SpTokens tokens = {0};
    SpSet failed;
    lex_condition(pp, at, condition.text, &tokens);
    *holds = sp_evaluate_truth(pp, at, &tokens, &failed);
    SP_VEC_FREE(tokens);

    /* Where the source is broken its macros are missing, and that is the fault to report. */
    *holds = sp_or(family->space, *holds, sp_and(family->space, pp->broken, aside.broken));
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < aside.faults.when.count; i++) {
        SpSet when = sp_minus(family->space, aside.faults.when.items[i], aside.broken);
        if (!when)
            continue;
        SpDiag fault = aside.faults.diags.items[i];
        fault.severity = SP_SETUP_ERROR;
        SpDiag *diag = sp_pp_copy_with_hint(pp, &fault, when, diags);
        diag->place = condition.place.file ? diag->place : SP_NOWHERE;
        diag->shader = family->shader->name
                           ? sp_arena_strdup(sp_diags_arena(diags), family->shader->name)
                           : NULL;
        sp_diag_note(diags, diag, diag->place, "the condition is: %s", condition.text);
        is_sound = false;
    }
    step_back(pp, &aside);
    return is_sound && sp_family_is_within_limits(family, diags);
}

bool sp_family_condition(SpFamily *family, SpCondition condition, SpSet *holds, SpDiags *diags)
{
    return sp_condition_read(family, condition, family->valid, holds, diags);
}

SpSet sp_family_values(SpFamily *family, const char *expression, SpSet within, SpIfValues *out)
{
    SpPreprocessor *pp = family->state;
    Aside aside;
    step_aside(pp, &aside);
    SpToken at = sp_pp_token_at(pp, SP_NOWHERE, within);
    SpTokens tokens = {0};
    sp_lex_at(pp->atoms, &at, expression, &tokens);
    SpSet failed = sp_evaluate(pp, at, &tokens, out);
    SP_VEC_FREE(tokens);
    step_back(pp, &aside);
    return failed;
}

void sp_family_lex(SpFamily *family, const char *text, SpTokens *out)
{
    SpToken at = sp_pp_token_at(family->state, SP_NOWHERE, SP_ALL);
    sp_lex_at(family->atoms, &at, text, out);
}

void sp_family_expand(SpFamily *family, const char *text, SpSet within, SpTokens *out)
{
    SpPreprocessor *pp = family->state;
    Aside aside;
    step_aside(pp, &aside);
    SpToken at = sp_pp_token_at(pp, SP_NOWHERE, within);
    SpTokens tokens = {0};
    if (within)
        sp_lex_at(pp->atoms, &at, text, &tokens);
    sp_expand(pp, &tokens, false, out);
    SP_VEC_FREE(tokens);
    step_back(pp, &aside);
}

/* An axis's macro that the source sets to 0 where the manifest left it out derives from nothing. */
static bool is_default_of_axis(SpFamily *family, const SpMeaning *meaning)
{
    const SpDefinition *definition = meaning->definition;
    SpSet given = find_given(family->state, sp_pp_text(family->state, &definition->name), NULL);
    return given && !sp_set_meets(family->space, given, meaning->when) &&
           definition->body_count == 1 && definition->body->text == SP_ATOM_ZERO;
}

void sp_family_derived_macros(SpFamily *family, const char *condition, SpStrings *out)
{
    SpTokens tokens = {0};
    sp_family_lex(family, condition ?: "", &tokens);
    for (size_t i = 0; i < tokens.count; i++) {
        const SpToken *token = &tokens.items[i];
        const SpMacro *macro = sp_macro_find(family->state, token->text);
        if (!macro || (i + 2 < tokens.count && compares_axis(family->state, token)))
            continue;
        bool is_derived = false;
        SP_EACH (meaning, macro->meanings)
            is_derived |= meaning->definition->origin == SP_FROM_SOURCE &&
                          sp_set_meets(family->space, meaning->when, family->valid) &&
                          !is_default_of_axis(family, meaning);
        if (is_derived)
            SP_PUSH(*out, sp_atom_text(family->atoms, token->text));
    }
    SP_VEC_FREE(tokens);
}

bool sp_family_spellings(SpFamily *family, const char *text, SpSpellings *out)
{
    SpPreprocessor *pp = family->state;
    SpTokens expanded = {0};
    sp_family_expand(family, text, family->valid, &expanded);
    Aside aside;
    step_aside(pp, &aside);
    bool fits = sp_spell(pp, sp_pp_token_at(pp, SP_NOWHERE, family->valid), &expanded, false, out);
    SP_VEC_FREE(expanded);
    step_back(pp, &aside);
    return fits;
}
