#include "import/shadermake_config.h"

#include "base/file.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { MOST_JOBS = 1 << 18, LONGEST_LINE = 1 << 13, MOST_EXPANDED_BYTES = 64 << 20 };

typedef enum {
    PROFILE,
    ENTRY,
    DEFINE,
    OUTPUT,
    SUFFIX,
    OPTIMISATION,
    MODEL,
    FOR_DXIL,
    FOR_SPIRV,
    OPTION_COUNT
} Option;

static const struct {
    char letter;
    const char *name;
} options[OPTION_COUNT] = {
    {'T', "profile"},     {'E', "entryPoint"},        {'D', "define"},
    {'o', "output"},      {'s', "outputSuffix"},      {'O', "optimization"},
    {'m', "shaderModel"}, {0, "compilerOptionsDXIL"}, {0, "compilerOptionsSPIRV"},
};

typedef struct {
    SpDraft *draft;
    SpShaderMakeJobs *jobs;
    SpPlace place;
    SP_VEC(bool) active; /* for each open block */
    size_t expanded_bytes;
    uint32_t warned_line;
    bool failed;
} Reader;

static void fail(Reader *reader, const char *problem, const char *word)
{
    sp_diag(reader->draft->diags, SP_SETUP_ERROR, reader->place, "%s%s%s%s", problem,
            *word ? " '" : "", word, *word ? "'" : "");
    reader->failed = true;
}

SpStrings sp_shadermake_words(SpArena *arena, const char *line)
{
    SpStrings words = {0};
    char *word = SP_NEW(arena, char, strlen(line) + 1), *end = word;
    for (bool quoted = false;; line++) {
        if (*line == '"') {
            quoted = !quoted;
        } else if (*line && (*line != ' ' || quoted)) {
            *end++ = *line;
        } else if (end > word) {
            SP_PUSH(words, word);
            word = ++end;
        }
        if (!*line)
            return words;
    }
}

/* The option that the word starts, and the value that it holds itself, if any. */
static Option find_option(const char *word, const char **value)
{
    for (Option option = 0; word[0] == '-' && option < OPTION_COUNT; option++) {
        size_t length = strlen(options[option].name);
        if (word[1] && word[1] == options[option].letter) {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
        if (word[1] == '-' && strncmp(word + 2, options[option].name, length) == 0 &&
            strchr("=", word[2 + length])) {
            *value = word[2 + length] ? word + 3 + length : NULL;
            return option;
        }
    }
    return OPTION_COUNT;
}

static SpDefine read_define(Reader *reader, const char *text)
{
    size_t length = strcspn(text, "=");
    SpDefine define = {sp_arena_copy(reader->draft->arena, text, length),
                       text[length] ? text + length + 1 : "1"};
    if (!sp_is_identifier(define.macro))
        fail(reader, "-D needs NAME or NAME=VALUE, not", text);
    return define;
}

bool sp_shadermake_is_model(const char *text)
{
    int length = 0;
    (void)sscanf(text, "%*4[0-9]_%*4[0-9]%n", &length);
    return length && !text[length];
}

static void read_job(Reader *reader, const char *line)
{
    SpArena *arena = reader->draft->arena;
    SpStrings words = sp_shadermake_words(arena, line);
    const char *given[OPTION_COUNT] = {
        [ENTRY] = "main", [SUFFIX] = "", [FOR_DXIL] = "", [FOR_SPIRV] = ""};
    SP_VEC(SpDefine) defines = {0};
    for (size_t i = 1; i < words.count && !reader->failed; i++) {
        const char *word = words.items[i], *value = NULL;
        Option option = find_option(word, &value);
        if (option == OPTION_COUNT)
            fail(reader,
                 sp_starts_with(word, "//") ? "ShaderMake has no comments at the end of a line:"
                                            : "unknown option",
                 word);
        else if (!value && i + 1 == words.count)
            fail(reader, "a value must follow", word);
        else if (option == DEFINE)
            SP_PUSH(defines, read_define(reader, value ? value : words.items[++i]));
        else if (option >= FOR_DXIL)
            given[option] =
                sp_arena_printf(arena, "%s %s", given[option], value ? value : words.items[++i]);
        else
            given[option] = value ? value : words.items[++i];
    }
    if (!reader->failed && !given[PROFILE])
        fail(reader, "the line has no profile (-T)", "");
    if (!reader->failed && given[MODEL] && !sp_shadermake_is_model(given[MODEL]))
        fail(reader, "-m takes a model such as 6_5, not", given[MODEL]);
    if (*given[FOR_SPIRV] && reader->warned_line != reader->place.line) {
        sp_diag(reader->draft->diags, SP_WARNING, reader->place,
                "these options are for DXC, and count only with \"front_end\": \"dxc\":%s",
                given[FOR_SPIRV]);
        reader->warned_line = reader->place.line;
    }
    if (!reader->failed && words.count)
        SP_PUSH(*reader->jobs, (SpShaderMakeJob){reader->place,
                                                 words.items[0],
                                                 given[PROFILE],
                                                 given[ENTRY],
                                                 given[OUTPUT],
                                                 given[SUFFIX],
                                                 given[MODEL],
                                                 {given[FOR_SPIRV], given[FOR_DXIL]},
                                                 sp_arena_copy(arena, defines.items,
                                                               defines.count * sizeof(SpDefine)),
                                                 defines.count});
    SP_VEC_FREE(defines);
    SP_VEC_FREE(words);
}

/* The first group varies slowest. Each step shortens the line, which bounds the recursion. */
static void expand_braces(Reader *reader, const char *line)
{
    const char *open = strchr(line, '{'), *close = open ? strchr(open, '}') : NULL;
    if (reader->jobs->count == MOST_JOBS ||
        (reader->expanded_bytes += strlen(line)) > MOST_EXPANDED_BYTES)
        fail(reader, "the config expands past the limit of 262,144 permutations or 64 MB", "");
    else if (!open)
        read_job(reader, line);
    else if (!close)
        fail(reader, "this '{' has no '}'", "");
    SpBuf variant = {0};
    for (const char *piece = open; close && piece < close && !reader->failed;) {
        size_t length = strcspn(++piece, ",}");
        sp_buf_truncate(&variant, 0);
        sp_buf_printf(&variant, "%.*s%.*s%s", (int)(open - line), line, (int)length, piece,
                      close + 1);
        expand_braces(reader, variant.data);
        piece += length;
    }
    sp_buf_free(&variant);
}

/* ShaderMake compares with the whole argument of -D, so `#ifdef A` is false under -DA=1. */
static bool was_given(const Reader *reader, const char *argument)
{
    const SpImportOptions *given = reader->draft->options;
    for (size_t i = 0; i < given->define_count; i++) {
        SpDefine define = given->defines[i];
        if (!sp_starts_with(argument, define.macro))
            continue;
        const char *rest = argument + strlen(define.macro);
        if (define.text ? *rest == '=' && strcmp(rest + 1, define.text) == 0 : !*rest)
            return true;
    }
    return false;
}

/* A directive counts anywhere in its line, as it does for ShaderMake. */
static bool read_directive(Reader *reader, const char *line)
{
    bool active = SP_LAST(reader->active);
    const char *ifdef = strstr(line, "#ifdef");
    bool ends = strstr(line, "#endif");
    if (ifdef) {
        ifdef += strlen("#ifdef");
        SP_PUSH(reader->active, active && was_given(reader, ifdef + strspn(ifdef, " ")));
    } else if (strstr(line, "#if 1") || strstr(line, "#if 0")) {
        SP_PUSH(reader->active, active && strstr(line, "#if 1"));
    } else if (!ends && !strstr(line, "#else")) {
        return false;
    } else if (reader->active.count == 1) {
        sp_diag(reader->draft->diags, SP_WARNING, reader->place, "%s without #if is ignored",
                ends ? "#endif" : "#else");
    } else if (ends) {
        reader->active.count--;
    } else {
        SP_LAST(reader->active) = !active && reader->active.items[reader->active.count - 2];
    }
    return true;
}

/* Trims the line, and leaves one space for each run of blanks. */
static void squeeze(char *line)
{
    char *end = line;
    for (const char *at = line; *at; at++) {
        if (!strchr(" \t\r", *at))
            *end++ = *at;
        else if (end > line && end[-1] != ' ')
            *end++ = ' ';
    }
    end[end > line && end[-1] == ' ' ? -1 : 0] = '\0';
}

void sp_shadermake_read(SpDraft *draft, char *text, SpShaderMakeJobs *jobs)
{
    Reader reader = {draft, jobs, .place = {draft->options->file, 0, 1}};
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    SP_PUSH(reader.active, true);
    for (char *line; !reader.failed && (line = strsep(&text, line_end));) {
        reader.place.line++;
        squeeze(line);
        if (!*line || sp_starts_with(line, "//") || read_directive(&reader, line) ||
            !SP_LAST(reader.active))
            continue;
        if (*line == '#')
            fail(&reader, "ShaderMake knows only #ifdef, #if 0, #if 1, #else and #endif", "");
        else if (strlen(line) > LONGEST_LINE)
            fail(&reader, "the line is longer than the limit of 8,192 characters", "");
        else
            expand_braces(&reader, line);
    }
    SP_VEC_FREE(reader.active);
}
