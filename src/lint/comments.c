#include "lint/comments.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

enum { LARGEST_SOURCE = 64 << 20 };

#define MARKER "shaderperm-ignore"
#define BLANKS " \t"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

unsigned sp_lint_rule_bits(const char *name, SpSeverity severity, SpPlace place, SpDiags *diags)
{
    if (strcmp(name, "all") == 0)
        return (1U << SP_LINT_RULE_COUNT) - 1;
    SpSuggestion near = {.wanted = name};
    for (unsigned rule = 0; rule < SP_LINT_RULE_COUNT; rule++) {
        if (strcmp(name, sp_lint_rules[rule].name) == 0)
            return 1U << rule;
        sp_suggest(&near, sp_lint_rules[rule].name);
    }
    sp_diag(diags, severity, place, "there is no lint rule '%s'%s", name,
            sp_suggestion_text(sp_diags_arena(diags), &near));
    return 0;
}

static SpHash line_key(const char *path, uint32_t line)
{
    return sp_hash_field(sp_key(line, 0), "path", path, strlen(path));
}

static void ignore(SpComments *comments, const char *path, uint32_t line, unsigned rules)
{
    SpHash key = line_key(path, line);
    if (rules)
        sp_map_put(&comments->ignored, key, sp_map_get(&comments->ignored, key) | rules);
}

/* Reads ": RULE, RULE". Whatever follows the list is the writer's reason. */
static unsigned read_rules(SpComments *comments, const char *text, SpPlace place)
{
    unsigned rules = 0;
    do {
        text += strspn(text, ":," BLANKS);
        size_t length = strspn(text, LETTERS "-");
        const char *name = sp_arena_copy(sp_diags_arena(&comments->warnings), text, length);
        rules |= sp_lint_rule_bits(name, SP_WARNING, place, &comments->warnings);
        text += length + strspn(text + length, BLANKS);
    } while (*text == ',');
    return rules;
}

/* `text` follows the start of a comment. */
static void note_definition(SpComments *comments, const char *text)
{
    text += strspn(text, "/*" BLANKS);
    if (*text != '#')
        return;
    text += 1 + strspn(text + 1, BLANKS);
    if (!sp_starts_with(text, "define"))
        return;
    text += strlen("define");
    text += strspn(text, BLANKS);
    sp_map_put(&comments->switched_off, sp_hash(text, strspn(text, LETTERS)), 1);
}

/* The rules that the line's comment turns off for a line. */
static unsigned read_line(SpComments *comments, const char *line, SpPlace place)
{
    const char *comment = strchr(line, '/');
    while (comment && comment[1] != '/' && comment[1] != '*')
        comment = strchr(comment + 1, '/');
    if (!comment)
        return 0;
    note_definition(comments, comment);
    const char *marker = strstr(comment, MARKER);
    if (!marker)
        return 0;
    place.column = (uint32_t)(marker - line) + 1;
    const char *rest = marker + strlen(MARKER);
    if (!sp_starts_with(rest, "-file"))
        return read_rules(comments, rest, place);
    ignore(comments, place.file, 0, read_rules(comments, rest + strlen("-file"), place));
    return 0;
}

void sp_comments_read(SpComments *comments, const char *path)
{
    if (!sp_map_add(&comments->files_read, line_key(path, 0)))
        return;
    SpBuf text = {0};
    sp_read_text(path, LARGEST_SOURCE, &text);
    unsigned rules = 0;
    uint32_t number = 0, first = 1; /* of the lines that backslashes have joined to this one */
    for (char *line = text.data, *next; line && line < text.data + text.size; line = next) {
        size_t length = strcspn(line, "\r\n");
        next = line + length + (sp_starts_with(line + length, "\r\n") ? 2 : 1);
        line[length] = '\0';
        rules |= read_line(comments, line, (SpPlace){path, ++number, 0});
        const char *start = line + strspn(line, BLANKS);
        bool is_comment = sp_starts_with(start, "//") ||
                          (sp_starts_with(start, "/*") && sp_ends_with(start, "*/"));
        if (is_comment || sp_ends_with(line, "\\"))
            continue;
        for (; first <= number; first++)
            ignore(comments, path, first, rules);
        rules = 0;
    }
    sp_buf_free(&text);
}

bool sp_comments_ignore(const SpComments *comments, SpPlace place, SpLintRule rule)
{
    if (!place.file)
        return false;
    uint64_t rules = sp_map_get(&comments->ignored, line_key(place.file, 0)) |
                     sp_map_get(&comments->ignored, line_key(place.file, place.line));
    return rules >> rule & 1;
}

void sp_comments_free(SpComments *comments)
{
    sp_map_free(&comments->files_read);
    sp_map_free(&comments->ignored);
    sp_map_free(&comments->switched_off);
    sp_diags_free(&comments->warnings);
}
