/* The rewrites. White space parts the input's tokens, and so does each bracket and separator. */
#include "front/glslang/rewrite/dialect.h"
#include "base/file.h"
#include "targets.h"

#include <ctype.h>
#include <string.h>

static uint32_t split_tokens(const char *source, SpBuf *lines)
{
    static const char marks[] = "()[]{},;";
    uint32_t count = 0;
    for (const char *at = source; *at; at++) {
        if (isspace((unsigned char)*at))
            continue;
        sp_buf_putc(lines, *at);
        if (!at[1] || isspace((unsigned char)at[1]) || strchr(marks, *at) || strchr(marks, at[1])) {
            sp_buf_putc(lines, '\n');
            count++;
        }
    }
    return count;
}

void fuzz_dialect(const char *path)
{
    SpBuf source = {0}, lines = {0};
    fuzz_require(sp_read_file(path, 1 << 24, &source), "the input can be read");
    uint32_t count = split_tokens(sp_buf_text(&source), &lines);
    SpDialectOptions options = {.entry = "main",
                                .is_for_glslang = true,
                                .row_major = count & 1,
                                .has_16_bit_types = count & 2};
    SpRewritten rewritten = {0};
    SpDiags messages = {0};
    sp_rewrite(sp_buf_text(&lines), options, &rewritten, &messages);
    size_t line_count = 0;
    for (size_t i = 0; i < rewritten.text.size; i++)
        line_count += rewritten.text.data[i] == '\n';
    fuzz_require(line_count == rewritten.positions.count, "each line has a position");
    SP_EACH (position, rewritten.positions)
        fuzz_require(*position >= 1 && *position <= count, "a position is in the original");
    SP_EACH (message, messages)
        fuzz_require(message->place.line >= 1 && message->place.line <= count,
                     "a message is about a token");
    sp_diags_free(&messages);
    sp_rewritten_free(&rewritten);
    sp_buf_free(&source);
    sp_buf_free(&lines);
}
