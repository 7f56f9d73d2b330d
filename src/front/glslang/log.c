/* glslang's log, as messages. It writes "ERROR: 0:LINE: 'token' : reason detail", and follows the
 * first error with others that only echo it. */
#include "base/text.h"
#include "front/glslang/library.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const SpHlsl *hlsl;
    SpArena *arena;
    SpStrings tokens; /* from position 1, at index 0 */
} Log;

static void split_tokens(Log *log)
{
    for (char *rest = sp_arena_strdup(log->arena, log->hlsl->text); rest && *rest;)
        SP_PUSH(log->tokens, strsep(&rest, "\n"));
}

static char *trim(char *text)
{
    text += strspn(text, " ");
    for (size_t length = strlen(text); length && strchr(" :.", text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

/* Appends the HLSL spelling of a type that starts the text. Gives the bytes read, or 0. */
static size_t respell_type(const char *text, SpBuf *out)
{
    char scalar[16];
    int size = 0, columns = 0, rows = 0;
    if (sscanf(text, "%1d-component vector of %15[a-z0-9_]%n", &rows, scalar, &size) == 2)
        sp_buf_printf(out, "%s%d", scalar, rows);
    else if (sscanf(text, "%1dX%1d matrix of %15[a-z0-9_]%n", &rows, &columns, scalar, &size) == 3)
        sp_buf_printf(out, "%s%dx%d", scalar, rows, columns);
    return (size_t)size;
}

/* Drops glslang's storage qualifiers, which HLSL does not have, and runs of spaces. */
static const char *respell(Log *log, const char *text)
{
    static const char *const noise[] = {" temp ", " global ", "' const ", "' uniform "};
    SpBuf out = {0};
    while (*text) {
        size_t size = isdigit((unsigned char)*text) ? respell_type(text, &out) : 0;
        for (size_t i = 0; i < SP_COUNT_OF(noise) && !size; i++) {
            bool in_type = *text == '\'' || (out.size && strchr("'\"{ ", out.data[out.size - 1]));
            if (in_type && sp_starts_with(text, noise[i])) {
                size = strlen(noise[i]);
                sp_buf_puts(&out, *text == '\'' ? "'" : "");
            }
        }
        if (!size && !(*text == ' ' && out.size && out.data[out.size - 1] == ' '))
            sp_buf_putc(&out, *text);
        text += size ? size : 1;
    }
    return sp_buf_finish(&out, log->arena);
}

/* glslang often stands a whole argument list past the name that it complains of. */
static uint32_t step_back_to(const Log *log, uint32_t position, const char *name)
{
    for (uint32_t at = position; at >= 1 && at <= log->tokens.count; at--) {
        const char *token = log->tokens.items[at - 1];
        if (!strcmp(token, name))
            return at;
        if (at < position && (*token == ';' || *token == '{'))
            break;
    }
    return position;
}

static const char *suggest_name(const Log *log, const char *name)
{
    SpSuggestion suggestion = {.wanted = name};
    SP_EACH (token, log->tokens) {
        if (sp_is_identifier(*token) && strcmp(*token, name) != 0)
            sp_suggest(&suggestion, *token);
    }
    return sp_suggestion_text(log->arena, &suggestion);
}

static const char *describe_expected(const Log *log, const char *wanted, uint32_t *position)
{
    const char *quote = isalpha((unsigned char)*wanted) ? "" : "'";
    if (*position < 1 || *position > log->tokens.count)
        return "the text ends in the middle of a declaration; is a '}' or a ';' missing?";
    const char *found = log->tokens.items[*position - 1];
    /* A missing semicolon belongs to the line before. */
    if (!strcmp(wanted, ";") && *position > 1)
        --*position;
    return sp_arena_printf(log->arena, "expected %s%s%s before '%s'", quote, wanted, quote, found);
}

/* `Flaot4 x` reads to glslang as an unknown variable, or as no declaration at all. */
static bool is_unknown_type(const Log *log, const char *reason, const char *subject, uint32_t at)
{
    bool unknown = !strcmp(reason, "unknown variable") ||
                   (!strcmp(reason, "Expected") && strstr(subject, "declaration"));
    return unknown && at >= 1 && at < log->tokens.count &&
           sp_is_identifier(log->tokens.items[at - 1]) && sp_is_identifier(log->tokens.items[at]);
}

/* The linker gives no line, and follows a function's name with a code for its parameters. */
static const char *describe_call_fault(const Log *log, const char *text, uint32_t *position)
{
    bool recursive = strstr(text, "Recursion detected:") != NULL;
    if (!recursive && !strstr(text, "(body) found:"))
        return NULL;
    const char *start = strchr(text, ':') + 1;
    start += strspn(start, " ");
    const char *name = sp_arena_copy(log->arena, start, strcspn(start, "("));
    for (size_t i = log->tokens.count; i > 1; i--)
        if (!strcmp(log->tokens.items[i - 2], name) && *log->tokens.items[i - 1] == '(')
            *position = (uint32_t)i - 1;
    return sp_arena_printf(log->arena,
                           recursive ? "'%s' is recursive, which a shader cannot be"
                                     : "'%s' is called, but has no body",
                           name);
}

static const char *describe(Log *log, char *text, uint32_t *position)
{
    const char *call_fault = describe_call_fault(log, text, position);
    if (call_fault)
        return call_fault;
    char *divider = *text == '\'' ? strstr(text, "' : ") : NULL;
    if (!divider)
        return respell(log, trim(text));
    *divider = '\0';
    const char *subject = text + 1, *reason = respell(log, trim(divider + 4));
    if (is_unknown_type(log, reason, subject, *position)) {
        const char *type = log->tokens.items[*position - 1];
        return sp_arena_printf(log->arena, "unknown type '%s'%s", type, suggest_name(log, type));
    }
    if (!strcmp(reason, "Expected"))
        return describe_expected(log, subject, position);
    if (!*subject)
        return reason;
    if (sp_is_identifier(subject))
        *position = step_back_to(log, *position, subject);
    if (!strcmp(reason, "unknown variable"))
        return sp_arena_printf(log->arena, "unknown variable '%s'%s", subject,
                               suggest_name(log, subject));
    if (!strcmp(reason, "no matching overloaded function found"))
        return sp_arena_printf(log->arena, "no function '%s' takes these arguments", subject);
    return sp_arena_printf(log->arena, "'%s': %s", subject, reason);
}

static bool take_prefix(char **text, const char *prefix)
{
    bool found = sp_starts_with(*text, prefix);
    if (found)
        *text += strlen(prefix);
    return found;
}

const char *sp_glslang_describe_dropped(const char *warning)
{
    static const char *const dropped[][2] = {
        {"Ignoring initializer for uniform",
         "a uniform's initialiser is lost in SPIR-V; declare it 'static const', or remove the "
         "initialiser and set the value from the application"},
        {"struct-member initializers ignored",
         "a member's initialiser is lost in SPIR-V; declare it 'static const', or remove the "
         "initialiser"},
        {"unrecognized attribute", "this attribute is unknown, and would be ignored; correct or "
                                   "remove it, or name another \"front_end\" in the manifest"},
        {"attribute does not apply", "an attribute here does not apply, and would be ignored; move "
                                     "or remove it"},
        {"immediate sampler state", "a sampler's state is lost in SPIR-V; remove the block, and "
                                    "create the sampler in the application"},
        {"ignoring shader_profile", "a register for one profile would be taken for all; remove "
                                    "the profile, and choose with #if"},
        {"ignoring unrecognized register type", "a register starts with b, t, s, u or c"},
    };
    for (size_t i = 0; i < SP_COUNT_OF(dropped); i++)
        if (strstr(warning, dropped[i][0]))
            return dropped[i][1];
    return NULL;
}

static bool means_ignored(const char *warning)
{
    return strcasestr(warning, "ignor") || strcasestr(warning, "unimplemented") ||
           strstr(warning, "not implemented") || strstr(warning, "TBD functionality");
}

static void read_line(Log *log, char *line, SpDiags *messages)
{
    if (strstr(line, "Entry point not found")) {
        sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE, "the entry point '%s' is not defined%s",
                log->hlsl->entry, suggest_name(log, log->hlsl->entry));
        return;
    }
    SpSeverity severity = SP_SHADER_ERROR;
    if (take_prefix(&line, "WARNING: ") || take_prefix(&line, "warning: "))
        severity = SP_WARNING;
    else if (take_prefix(&line, "Missing functionality: "))
        line = sp_arena_printf(log->arena, "glslang cannot translate this: %s", line);
    else if (!take_prefix(&line, "ERROR: ") && !take_prefix(&line, "error: ") &&
             !take_prefix(&line, "INTERNAL ERROR: ") && !take_prefix(&line, "UNIMPLEMENTED: "))
        return;

    SpPlace place = SP_NOWHERE;
    if (take_prefix(&line, "0:")) {
        place.line = (uint32_t)strtoul(line, &line, 10);
        take_prefix(&line, ": ");
    } else if (take_prefix(&line, "Linking ") && strchr(line, ':')) {
        line = strchr(line, ':') + 1;
    }
    if (strstr(line, "compilation terminated") || strstr(line, "No code generated") ||
        strstr(line, "need to transform to legalize"))
        return;
    const char *dropped = sp_glslang_describe_dropped(line);
    if (dropped || means_ignored(line))
        severity = SP_SHADER_ERROR;
    const char *text = dropped ?: describe(log, line, &place.line);
    SP_EACH (earlier, *messages) {
        if (earlier->place.line == place.line && !strcmp(earlier->message, text))
            return;
    }
    sp_diag(messages, severity, place, "%s", text);
}

void sp_glslang_read_log(const SpHlsl *hlsl, const char *text, SpDiags *messages)
{
    if (!text[strspn(text, " \n")])
        return;
    Log log = {.hlsl = hlsl, .arena = sp_arena_new()};
    split_tokens(&log);
    for (char *rest = sp_arena_strdup(log.arena, text); rest && !sp_diags_status(messages);) {
        /* An indented line continues the one before. */
        char *end = strchr(rest, '\n');
        if (end && end[1] == ' ')
            *end = ' ';
        else
            read_line(&log, strsep(&rest, "\n"), messages);
    }
    SP_VEC_FREE(log.tokens);
    sp_arena_free(log.arena);
}
