/* What the preprocessor records besides tokens: faults, hints and events. */
#include "pp/preprocessor.h"

enum { LONGEST_INCLUDE_CHAIN_SHOWN = 16 };

static void add_fault(SpPreprocessor *pp, const SpFrame *frame, SpSeverity severity, SpToken at,
                      const char *format, va_list arguments)
{
    SpBuf message = {0};
    sp_buf_vprintf(&message, format, arguments);
    SpDiag *diag = sp_fault(pp->faults, pp->space, at.when, severity,
                            sp_token_place(pp->atoms, &at), "%s", sp_buf_text(&message));
    sp_buf_free(&message);
    for (int shown = 0; diag && frame && frame->includer && shown < LONGEST_INCLUDE_CHAIN_SHOWN;
         shown++) {
        sp_diag_note(&pp->faults->diags, diag, sp_token_place(pp->atoms, &frame->included_at),
                     "included from here");
        frame = frame->includer;
    }
}

void sp_pp_error(SpPreprocessor *pp, SpToken at, const char *format, ...)
{
    at.when = sp_minus(pp->space, at.when, pp->broken);
    pp->broken = sp_or(pp->space, pp->broken, at.when);
    va_list arguments;
    va_start(arguments, format);
    add_fault(pp, NULL, SP_SHADER_ERROR, at, format, arguments);
    va_end(arguments);
}

void sp_pp_fault(SpPreprocessor *pp, const SpFrame *frame, SpSeverity severity, SpToken at,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_fault(pp, frame, severity, at, format, arguments);
    va_end(arguments);
}

void sp_pp_hint(SpPreprocessor *pp, SpToken at, uint32_t last_line, const char *format, ...)
{
    SpBuf text = {0};
    va_list arguments;
    va_start(arguments, format);
    sp_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    SpHint hint = {at.file, at.line, last_line, at.when, sp_atom(pp->atoms, sp_buf_text(&text))};
    sp_buf_free(&text);

    SpHint *last = pp->hints.count ? &SP_LAST(pp->hints) : NULL;
    if (last && last->file == hint.file && last->first_line == hint.first_line &&
        last->last_line == hint.last_line && last->text == hint.text)
        last->when = sp_or(pp->space, last->when, hint.when);
    else
        SP_PUSH(pp->hints, hint);
}

SpDiag *sp_pp_copy_with_hint(SpPreprocessor *pp, const SpDiag *diag, SpSet when, SpDiags *diags)
{
    SpDiag *copy = sp_diag_copy(diags, diag);
    if (diag->severity == SP_WARNING || !diag->place.file)
        return copy;
    SpAtom file = sp_atom(pp->atoms, diag->place.file);
    /* The latest is the closest to the error. */
    for (size_t i = pp->hints.count; i--;) {
        const SpHint *hint = &pp->hints.items[i];
        if (hint->file == file && diag->place.line >= hint->first_line &&
            diag->place.line <= hint->last_line && sp_set_meets(pp->space, hint->when, when)) {
            copy->message = sp_arena_printf(sp_diags_arena(diags), "%s; %s", copy->message,
                                            sp_atom_text(pp->atoms, hint->text));
            break;
        }
    }
    return copy;
}

void sp_pp_event(SpPreprocessor *pp, SpEvent event)
{
    if (!pp->records_events)
        return;
    event.branch = pp->branch;
    SP_PUSH(pp->events, event);
}

SpToken sp_pp_token_at(SpPreprocessor *pp, SpPlace place, SpSet when)
{
    return (SpToken){.when = when,
                     .file = sp_atom(pp->atoms, place.file ? place.file : "<command line>"),
                     .line = place.line,
                     .column = (uint16_t)place.column};
}
