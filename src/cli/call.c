#include "cli/call.h"

#include "base/text.h"
#include "cli/option_flags.h"

#include <string.h>

const char *sp_flag(const SpCall *call, const char *name)
{
    const char *value = NULL;
    SP_EACH (given, call->flags)
        if (strcmp(given->flag->name, name) == 0)
            value = given->value;
    return value;
}

void sp_flag_values(const SpCall *call, const char *name, SpStrings *values)
{
    SP_EACH (given, call->flags)
        if (strcmp(given->flag->name, name) == 0)
            SP_PUSH(*values, given->value);
}

const char *sp_flag_required(SpCall *call, const char *name, const char *what)
{
    const char *value = sp_flag(call, name);
    if (value && *value)
        return value;
    sp_call_error(call, "%s is missing; usage: shaderperm %s %s", what, call->command->name,
                  call->command->usage);
    return NULL;
}

uint64_t sp_flag_count(SpCall *call, const char *name, uint64_t most, uint64_t otherwise)
{
    const char *text = sp_flag(call, name);
    if (!text)
        return otherwise;
    unsigned long long count = strtoull(text, NULL, 10);
    if (!text[strspn(text, "0123456789")] && count >= 1 && count <= most)
        return count;
    sp_call_error(call, "%s needs a whole number from 1 to %llu, not '%s'", name,
                  (unsigned long long)most, text);
    return otherwise;
}

size_t sp_flag_choice(SpCall *call, const char *name, const char *value, const char *const *choices,
                      size_t choice_count)
{
    for (size_t i = 0; i < choice_count; i++)
        if (strcmp(value, choices[i]) == 0)
            return i;
    SpSuggestion near = {.wanted = value};
    SpBuf known = {0};
    for (size_t i = 0; i < choice_count; i++) {
        sp_suggest(&near, choices[i]);
        sp_buf_printf(&known, "%s%s", !i ? "" : i + 1 < choice_count ? ", " : " or ", choices[i]);
    }
    sp_call_error(call, "%s takes %s, not '%s'%s", name, sp_buf_text(&known), value,
                  sp_suggestion_text(call->arena, &near));
    sp_buf_free(&known);
    return 0;
}

const SpManifest *sp_call_manifest(SpCall *call)
{
    if (sp_call_failed(call))
        return NULL;
    if (call->manifest)
        return call->manifest;
    call->manifest = sp_load_with_option_flags(call, call->operands.items[0]);
    if (call->manifest)
        sp_call_guard_outputs(call);
    return sp_call_failed(call) ? NULL : call->manifest;
}

void sp_call_each_family(SpCall *call, const SpSelection *selection,
                         void (*visit)(SpCall *call, SpFamily *family, void *context),
                         void *context)
{
    const SpManifest *manifest = sp_call_manifest(call);
    SpFamilies *families = manifest ? sp_families_open(manifest, selection, &call->diags) : NULL;
    if (!families)
        return;
    while (!sp_call_failed(call) && !call->output_is_lost) {
        SpFamily *family = sp_families_next(families, &call->diags);
        if (!family)
            break;
        visit(call, family, context);
        sp_family_free(family);
    }
    sp_families_free(families);
}

SpDiag *sp_call_error(SpCall *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = sp_arena_vprintf(call->arena, format, arguments);
    va_end(arguments);
    return sp_diag(&call->diags, SP_SETUP_ERROR, SP_NOWHERE, "%s", message);
}

bool sp_call_failed(const SpCall *call)
{
    return sp_diags_have_setup_error(&call->diags);
}

int sp_call_status(const SpCall *call)
{
    int status = sp_diags_status(&call->diags);
    return call->status > status ? call->status : status;
}

void sp_call_free(SpCall *call)
{
    SP_VEC_FREE(call->tests);
    cJSON_Delete(call->json);
    sp_diags_free(&call->diags);
    if (call->manifest)
        sp_manifest_free(call->manifest);
    SP_VEC_FREE(call->flags);
    SP_VEC_FREE(call->operands);
    sp_arena_free(call->arena);
}
