/* Continuations may split any token, so they are taken out first, and the offset at which each
 * physical line starts is kept to give tokens their places. */
#include "pp/lexer.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    SpAtoms *atoms;
    SpAtom file;
    SpDiags *problems;
    SpBuf text; /* without continuations, and with \n for every kind of line end */
    SP_VEC(size_t) line_starts;
    size_t line; /* of the last place asked for */
} Lexer;

static size_t line_end_length(const char *at, const char *end)
{
    if (at < end && *at == '\r')
        return at + 1 < end && at[1] == '\n' ? 2 : 1;
    return at < end && *at == '\n';
}

/* In Shift-JIS, Big5 and GBK the second byte of a character can be a backslash. */
static bool ends_double_byte_comment(const char *line, size_t length)
{
    return length && !isascii(line[length - 1]) && memmem(line, length, "//", 2) &&
           !sp_is_utf8(line, length);
}

/* The length of the continuation at `at`, or 0. Blanks after the backslash are forgiven. */
static size_t continuation_length(Lexer *lexer, const char *at, const char *end)
{
    const char *after = at + 1;
    while (after < end && (*after == ' ' || *after == '\t'))
        after++;
    size_t line_end = line_end_length(after, end);
    if (!line_end && after < end)
        return 0;
    size_t start = SP_LAST(lexer->line_starts), length = lexer->text.size - start;
    if (!ends_double_byte_comment(lexer->text.data + start, length))
        return (size_t)(after - at) + line_end;
    if (lexer->problems) {
        SpPlace place = {sp_atom_text(lexer->atoms, lexer->file),
                         (uint32_t)lexer->line_starts.count, (uint32_t)length};
        sp_diag(
            lexer->problems, SP_WARNING, place,
            "this comment is not UTF-8 and ends in a backslash byte, which is read as half of a "
            "character, not as a continuation; save the file as UTF-8");
    }
    return 0;
}

static void join_lines(Lexer *lexer, const char *at, const char *end)
{
    SP_PUSH(lexer->line_starts, 0);
    sp_buf_add(&lexer->text, "", 0);
    while (at < end) {
        const char *plain = at;
        while (at < end && *at != '\\' && *at != '\n' && *at != '\r')
            at++;
        sp_buf_add(&lexer->text, plain, (size_t)(at - plain));
        if (at == end)
            break;
        size_t skipped =
            *at == '\\' ? continuation_length(lexer, at, end) : line_end_length(at, end);
        if (*at != '\\' || !skipped)
            sp_buf_putc(&lexer->text, *at == '\\' ? '\\' : '\n');
        if (skipped)
            SP_PUSH(lexer->line_starts, lexer->text.size);
        at += skipped ? skipped : 1;
    }
}

/* Places are asked for in rising order. */
static SpToken token_at(Lexer *lexer, const char *at)
{
    size_t offset = (size_t)(at - lexer->text.data);
    while (lexer->line + 1 < lexer->line_starts.count &&
           lexer->line_starts.items[lexer->line + 1] <= offset)
        lexer->line++;
    size_t column = offset - lexer->line_starts.items[lexer->line] + 1;
    return (SpToken){.when = SP_ALL,
                     .file = lexer->file,
                     .line = (uint32_t)lexer->line + 1,
                     .column = column > UINT16_MAX ? UINT16_MAX : (uint16_t)column};
}

static bool is_name_byte(char byte)
{
    return !isascii(byte) || isalnum(byte) || byte == '_' || byte == '$';
}

static const char *skip_block_comment(Lexer *lexer, const char *at, const char *end)
{
    const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
    if (close)
        return close + 2;
    SpToken start = token_at(lexer, at);
    if (lexer->problems)
        sp_diag(lexer->problems, SP_SHADER_ERROR, sp_token_place(lexer->atoms, &start),
                "unterminated comment: this /* has no */");
    return end;
}

/* Joined files leave byte order marks in the middle, and old editors a Ctrl-Z at the end. */
static const char *skip_blanks(Lexer *lexer, const char *at, const char *end, uint8_t *flags)
{
    for (; at < end; *flags |= SP_TOKEN_SPACED) {
        if (*at == '\n')
            *flags |= SP_TOKEN_STARTS_LINE;
        if (isspace((unsigned char)*at) || *at == '\0' || *at == '\x1A') {
            at++;
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_block_comment(lexer, at, end);
        } else if (at[0] == '/' && at[1] == '/') {
            const char *line_end = memchr(at, '\n', (size_t)(end - at));
            at = line_end ? line_end : end;
        } else if (at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF') {
            at += 3;
        } else {
            break;
        }
    }
    return at;
}

/* C's preprocessing number, which takes in HLSL's 0.0.xxx; and HLSL's 1.#INF. */
static const char *skip_number(const char *at)
{
    for (at++;; at++) {
        bool is_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool is_infinity = *at == '#' && at[-1] == '.' && sp_starts_with(at, "#INF");
        if (!is_name_byte(*at) && *at != '.' && !is_sign && !is_infinity)
            return at;
    }
}

/* NULL if the line ends first. */
static const char *skip_quoted(const char *at, char close, bool has_escapes)
{
    for (at++; *at && *at != '\n'; at++) {
        if (*at == close)
            return at + 1;
        if (has_escapes && *at == '\\' && at[1] && at[1] != '\n')
            at++;
    }
    return NULL;
}

static size_t punctuator_length(const char *at)
{
    if (!strchr("!#%&()*+,-./:;<=>?[]^{|}~", at[0]))
        return 0;
    if (at[0] == '.')
        return at[1] == '.' && at[2] == '.' ? 3 : 1;
    if (at[1] == at[0] && strchr("#&+-:<=>|", at[0]))
        return (at[0] == '<' || at[0] == '>') && at[2] == '=' ? 3 : 2;
    if (at[1] == '=' && strchr("!%&*+-/<>^|", at[0]))
        return 2;
    return at[0] == '-' && at[1] == '>' ? 2 : 1;
}

static const char *skip_token(const char *at, bool is_header_name, uint8_t *kind)
{
    const char *after = NULL;
    if (isdigit((unsigned char)at[0]) || (at[0] == '.' && isdigit((unsigned char)at[1]))) {
        *kind = SP_TOKEN_NUMBER;
        return skip_number(at);
    }
    if (is_name_byte(*at)) {
        *kind = SP_TOKEN_NAME;
        while (is_name_byte(*at))
            at++;
        return at;
    }
    if (*at == '"' || *at == '\'')
        after = skip_quoted(at, *at, !is_header_name);
    else if (*at == '<' && is_header_name)
        after = skip_quoted(at, '>', false);
    if (after) {
        *kind = *at == '\'' ? SP_TOKEN_CHARACTER : SP_TOKEN_STRING;
        return after;
    }
    size_t length = punctuator_length(at);
    *kind = length ? SP_TOKEN_PUNCTUATOR : SP_TOKEN_OTHER;
    return at + (length ? length : 1);
}

/* A file's name has no escapes or comments, and one in <> is a single token. */
static bool awaits_header_name(const SpAtoms *atoms, const SpToken *line, size_t count)
{
    if (count < 2 || strcmp(sp_atom_text(atoms, line[0].text), "#") != 0)
        return false;
    if (count == 2)
        return sp_starts_with(sp_atom_text(atoms, line[1].text), "include");
    return strcmp(sp_atom_text(atoms, line[count - 2].text), "__has_include") == 0;
}

void sp_lex(SpAtoms *atoms, SpAtom file, const char *text, size_t size, SpTokens *out,
            SpDiags *problems)
{
    Lexer lexer = {.atoms = atoms, .file = file, .problems = problems};
    join_lines(&lexer, text, text + size);
    const char *at = lexer.text.data, *end = at + lexer.text.size;
    size_t line_first = out->count;
    SP_RESERVE(*out, 1);
    for (uint8_t flags = SP_TOKEN_STARTS_LINE | SP_TOKEN_SPACED;
         (at = skip_blanks(&lexer, at, end, &flags)) < end; flags = 0) {
        if (flags & SP_TOKEN_STARTS_LINE)
            line_first = out->count;
        SpToken token = token_at(&lexer, at);
        bool is_header_name =
            (*at == '"' || *at == '<') &&
            awaits_header_name(atoms, out->items + line_first, out->count - line_first);
        const char *after = skip_token(at, is_header_name, &token.kind);
        token.text = sp_atom_n(atoms, at, (size_t)(after - at));
        token.flags = flags;
        SP_PUSH(*out, token);
        at = after;
    }
    sp_buf_free(&lexer.text);
    SP_VEC_FREE(lexer.line_starts);
}

void sp_lex_at(SpAtoms *atoms, const SpToken *at, const char *text, SpTokens *out)
{
    const SpToken place = *at;
    size_t first = out->count;
    sp_lex(atoms, place.file, text, strlen(text), out, NULL);
    for (size_t i = first; i < out->count; i++) {
        SpToken *token = &out->items[i];
        token->when = place.when;
        token->line = place.line;
        token->column = place.column;
        token->flags = (i == first ? place.flags : token->flags) & SP_TOKEN_SPACED;
    }
}

void sp_lex_line(SpAtoms *atoms, const SpToken *at, const char *text, SpTokens *out)
{
    size_t first = out->count;
    sp_lex_at(atoms, at, text, out);
    if (out->count > first)
        out->items[first].flags |= SP_TOKEN_STARTS_LINE | SP_TOKEN_SPACED;
}

SpAtom sp_unquote(SpAtoms *atoms, SpAtom string)
{
    const char *quoted = sp_atom_text(atoms, string);
    SpBuf text = {0};
    for (quoted++; quoted[1]; quoted++) {
        quoted += quoted[0] == '\\' && (quoted[1] == '\\' || quoted[1] == '"') && quoted[2];
        sp_buf_putc(&text, *quoted);
    }
    SpAtom atom = sp_atom(atoms, sp_buf_text(&text));
    sp_buf_free(&text);
    return atom;
}

void sp_write_string_literal(SpBuf *out, const char *text)
{
    sp_buf_putc(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            sp_buf_putc(out, '\\');
        sp_buf_putc(out, *text == '\n' || *text == '\r' ? '?' : *text);
    }
    sp_buf_putc(out, '"');
}
