#include "base/diag.h"

SpArena *sp_diags_arena(SpDiags *diags)
{
    if (!diags->arena)
        diags->arena = sp_arena_new();
    return diags->arena;
}

static const char *copy_text(SpDiags *diags, const char *text)
{
    return text ? sp_arena_strdup(sp_diags_arena(diags), text) : NULL;
}

SpDiag *sp_diag(SpDiags *diags, SpSeverity severity, SpPlace place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = sp_arena_vprintf(sp_diags_arena(diags), format, arguments);
    va_end(arguments);
    place.file = copy_text(diags, place.file);
    diags->had_setup_error |= severity == SP_SETUP_ERROR;
    SP_PUSH(*diags, (SpDiag){.severity = severity, .place = place, .message = message});
    return &SP_LAST(*diags);
}

void sp_diag_note(SpDiags *diags, SpDiag *diag, SpPlace place, const char *format, ...)
{
    SpNote *note = SP_NEW(sp_diags_arena(diags), SpNote, 1);
    va_list arguments;
    va_start(arguments, format);
    note->text = sp_arena_vprintf(diags->arena, format, arguments);
    va_end(arguments);
    note->place = place;
    note->place.file = copy_text(diags, place.file);
    SpNote **last = &diag->notes;
    while (*last)
        last = &(*last)->next;
    *last = note;
}

SpDiag *sp_diag_copy(SpDiags *diags, const SpDiag *diag)
{
    const SpDiag from = *diag; /* it may be in the list that grows */
    SpDiag *copy = sp_diag(diags, from.severity, from.place, "%s", from.message);
    for (const SpNote *note = from.notes; note; note = note->next)
        sp_diag_note(diags, copy, note->place, "%s", note->text);
    SpDefine *example = SP_NEW(diags->arena, SpDefine, from.example_count);
    for (size_t i = 0; i < from.example_count; i++)
        example[i] = (SpDefine){copy_text(diags, from.example[i].macro),
                                copy_text(diags, from.example[i].text)};
    copy->rule = copy_text(diags, from.rule);
    copy->macro = copy_text(diags, from.macro);
    copy->spelling = copy_text(diags, from.spelling);
    copy->shader = copy_text(diags, from.shader);
    copy->condition = copy_text(diags, from.condition);
    copy->count = from.count;
    copy->total = from.total;
    copy->is_sample = from.is_sample;
    copy->example = example;
    copy->example_count = from.example_count;
    return copy;
}

int sp_diags_status(const SpDiags *diags)
{
    SpSeverity worst = SP_WARNING;
    SP_EACH (diag, *diags)
        worst = diag->severity > worst ? diag->severity : worst;
    return (int)worst;
}

bool sp_diags_have_setup_error(const SpDiags *diags)
{
    return diags->had_setup_error && sp_diags_status(diags) == SP_SETUP_ERROR;
}

void sp_diags_free(SpDiags *diags)
{
    SP_VEC_FREE(*diags);
    sp_arena_free(diags->arena);
    diags->arena = NULL;
}
