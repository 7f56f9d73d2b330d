/* A token from a macro has the place of the call, and so has every expansion on the way to it.
 * Tokens carry no more than that, since few builds fail: the permutation is preprocessed again,
 * with events. */
#include "pp/tracer.h"

#include "pp/conditions.h"
#include "pp/preprocessor.h"

#include <string.h>

static const SpFamily *trace_point(SpTracer *tracer, const SpChoice *point)
{
    const SpFamily *family = tracer->family;
    size_t size = family->shader->axis_count * sizeof *point;
    if (tracer->traced && !memcmp(tracer->point, point, size))
        return tracer->traced;
    sp_family_free(tracer->traced);
    memcpy(tracer->point, point, size);
    SpDiags repeated = {0};
    SpFamilyOptions options = {.point = point, .record_events = true};
    tracer->traced =
        sp_family_preprocess(family->state->sources, family->shader, &options, &repeated);
    sp_diags_free(&repeated);
    return tracer->traced;
}

static bool is_expansion_at(const SpAtoms *atoms, const SpEvent *event, SpPlace place)
{
    return event->kind == SP_EVENT_EXPAND && event->token.line == place.line &&
           event->token.column == place.column &&
           !strcmp(sp_atom_text(atoms, event->token.file), place.file);
}

static bool holds_token(const SpAtoms *atoms, const SpDefinition *definition, const char *token)
{
    for (uint32_t i = 0; i < definition->body_count; i++)
        if (!strcmp(sp_atom_text(atoms, definition->body[i].text), token) &&
            (!definition->parameter_count || definition->parameter_of[i] == SP_NO_PARAMETER))
            return true;
    return false;
}

static void add_note(const SpAtoms *atoms, const SpDefinition *definition, const char *lead,
                     SpDiags *diags, SpDiag *diag)
{
    if (definition->origin >= SP_BUILTIN_LINE)
        return;
    const char *definer = definition->origin == SP_FROM_SOURCE ? "is defined here"
                          : definition->origin == SP_FROM_AXIS ? "an axis of this shader defines"
                          : definition->origin == SP_FROM_FRONT_END ? "the front end defines"
                                                                    : "the manifest defines";
    sp_diag_note(diags, diag, sp_token_place(atoms, &definition->name), "%s macro '%s', which %s",
                 lead, sp_atom_text(atoms, definition->name.text), definer);
}

void sp_trace_token(SpTracer *tracer, const SpChoice *point, const char *token, SpDiags *diags,
                    SpDiag *diag)
{
    const SpFamily *traced = diag->place.file ? trace_point(tracer, point) : NULL;
    if (!traced)
        return;
    size_t count;
    const SpEvent *events = sp_family_events(traced, &count);
    const SpDefinition *outermost = NULL, *holder = NULL;
    bool has_one_holder = true;
    for (size_t i = 0; i < count; i++) {
        if (!is_expansion_at(traced->atoms, &events[i], diag->place))
            continue;
        const SpDefinition *definition = events[i].definition;
        outermost = outermost ? outermost : definition;
        if (definition != holder && holds_token(traced->atoms, definition, token)) {
            has_one_holder = !holder;
            holder = definition;
        }
    }
    diag->spelling =
        sp_arena_strdup(sp_diags_arena(diags),
                        outermost ? sp_atom_text(traced->atoms, outermost->name.text) : token);
    if (outermost)
        add_note(traced->atoms, outermost, "this comes from", diags, diag);
    if (holder && holder != outermost && has_one_holder)
        add_note(traced->atoms, holder, "and there from", diags, diag);
}

void sp_tracer_free(SpTracer *tracer)
{
    sp_family_free(tracer->traced);
}
