#include "cli/excerpt.h"

#include "base/file.h"
#include "cli/print.h"

#include <string.h>

enum { LARGEST_FILE = 64 << 20, TAB_WIDTH = 4 };
/* In bytes. A longer line is cut to this much on each side of the caret. */
enum { LONGEST_WHOLE_LINE = 160, CONTEXT = 60 };

static const char *read_text(SpExcerpts *excerpts, const char *path)
{
    if (!excerpts->path || strcmp(excerpts->path, path) != 0) {
        excerpts->path = path;
        sp_buf_truncate(&excerpts->text, 0);
        if (!sp_read_text(path, LARGEST_FILE, &excerpts->text))
            sp_buf_truncate(&excerpts->text, 0);
    }
    return sp_buf_text(&excerpts->text);
}

/* "" past the last. */
static const char *find_line(const char *text, uint32_t line)
{
    for (; line > 1 && *text; line--) {
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return text;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* A tab becomes spaces, since the margin moves its stops. */
static void add_span(SpBuf *out, const char *start, const char *end)
{
    SpBuf plain = {0};
    for (; start < end; start++) {
        if (*start == '\t')
            sp_buf_printf(&plain, "%*s", TAB_WIDTH, "");
        else
            sp_buf_putc(&plain, *start);
    }
    sp_add_printable(out, sp_buf_text(&plain));
    sp_buf_free(&plain);
}

static void add_lines(SpBuf *out, uint32_t number, const char *line, const char *caret,
                      const char *line_end)
{
    bool is_long = line_end - line > LONGEST_WHOLE_LINE;
    const char *start = is_long && caret - line > CONTEXT ? caret - CONTEXT : line;
    const char *end = is_long && line_end - caret > CONTEXT ? caret + CONTEXT : line_end;
    while (start > line && start < caret && continues_character(*start))
        start++;
    while (end > caret && continues_character(*end))
        end--;

    size_t before = out->size;
    sp_buf_printf(out, "%5u", number);
    int margin = (int)(out->size - before);
    sp_buf_puts(out, " | ");
    before = out->size;
    sp_buf_puts(out, start > line ? "..." : "");
    add_span(out, start, caret);
    int indent = (int)sp_os_text_columns(out->data + before);
    add_span(out, caret, end);
    sp_buf_printf(out, "%s\n%*s | %*s^\n", end < line_end ? "..." : "", margin, "", indent, "");
}

void sp_add_excerpt(SpExcerpts *excerpts, const SpDiag *diag, SpBuf *out)
{
    SpPlace place = diag->place;
    /* A token's column stops counting at the largest value. */
    if (!diag->spelling || !place.file || !place.line || !place.column ||
        place.column >= UINT16_MAX)
        return;
    const char *line = find_line(read_text(excerpts, place.file), place.line);
    size_t length = strcspn(line, "\r\n");
    if (place.column > length)
        return;
    /* After #line or an edit the place means another text. Only the start is compared, since a
     * token may be joined from several, as is a member of a uniform buffer. */
    const char *caret = line + place.column - 1;
    if (!*diag->spelling || *caret == *diag->spelling)
        add_lines(out, place.line, line, caret, line + length);
}

void sp_excerpts_free(SpExcerpts *excerpts)
{
    sp_buf_free(&excerpts->text);
}
