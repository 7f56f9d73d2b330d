/* Errors are collected, each with the permutations that have it, and checking goes on. */
#include "hlsl/checker.h"

enum { MAX_REQUEST_NOTES = 4 };

static SpPlace place_of(uint32_t position)
{
    return (SpPlace){NULL, position, 0};
}

void hlsl_note(HlslChecker *c, uint32_t position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    SpDiags *messages = &c->program->messages;
    sp_diag_note(messages, &SP_LAST(*messages), place_of(position), "%s",
                 sp_arena_vprintf(c->arena, format, arguments));
    va_end(arguments);
}

static SpDiag *add(HlslChecker *c, HlslFaultKind kind, uint32_t position, const char *text)
{
    bool is_warning = kind == HLSL_FAULT_WARNING;
    if (!is_warning && kind != HLSL_FAULT_LIMIT && c->error_count == HLSL_MAX_ERRORS)
        hlsl_pass_limit(c, position, "the number of errors", HLSL_MAX_ERRORS);
    c->error_count += !is_warning;
    SpDiag *diag = sp_diag(&c->program->messages, is_warning ? SP_WARNING : SP_SHADER_ERROR,
                           place_of(position), "%s", text);
    SP_PUSH(c->program->faults, (HlslFault){.kind = kind, .when = c->now.set});
    const HlslRequest *request = c->now.request;
    for (int i = 0; request && i < MAX_REQUEST_NOTES; i++, request = request->outer)
        hlsl_note(c, request->position, "in '%s', which is asked for here", request->name);
    return diag;
}

SpDiag *hlsl_report(HlslChecker *c, HlslFaultKind kind, uint32_t position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = sp_arena_vprintf(c->arena, format, arguments);
    va_end(arguments);
    return add(c, kind, position, text);
}

HlslExpr *hlsl_error(HlslChecker *c, uint32_t position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = sp_arena_vprintf(c->arena, format, arguments);
    va_end(arguments);
    add(c, HLSL_FAULT_TYPE, position, text);
    return hlsl_poison(c, position);
}

void hlsl_mark_miscount(HlslChecker *c, bool is_miscount)
{
    SP_LAST(c->program->faults).is_miscount = is_miscount;
}

void hlsl_abandon(HlslChecker *c, HlslFaultKind kind, uint32_t position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = sp_arena_vprintf(c->arena, format, arguments);
    va_end(arguments);
    add(c, kind, position, text);
    longjmp(c->now.attempt->jump, JUMP_SYNTAX);
}

void hlsl_expected(HlslChecker *c, const char *what)
{
    const HlslToken *token = hlsl_peek(c);
    if (token->code == CODE_END)
        hlsl_abandon(c, HLSL_FAULT_SYNTAX, hlsl_here(c), "expected %s before the end of the source",
                     what);
    hlsl_abandon(c, HLSL_FAULT_SYNTAX, hlsl_here(c), "expected %s before '%.40s'", what,
                 sp_as_utf8(c->arena, hlsl_text(c, token->text)));
}

void hlsl_pass_limit(HlslChecker *c, uint32_t position, const char *what, unsigned limit)
{
    hlsl_report(c, HLSL_FAULT_LIMIT, position, "%s passes the limit of %u", what, limit);
    longjmp(c->give_up, 1);
}

void hlsl_nest(HlslChecker *c)
{
    if (++c->now.nesting > HLSL_MAX_NESTING)
        hlsl_pass_limit(c, c->now.at + 1, "the nesting of brackets and statements",
                        HLSL_MAX_NESTING);
}

void hlsl_need_version(HlslChecker *c, uint32_t position, const char *feature)
{
    if (c->options.version < HLSL_2021)
        hlsl_error(c, position, "%s need \"hlsl_version\": 2021", feature);
}
