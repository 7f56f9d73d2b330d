/* One permutation's tokens as text that reads like the source, and lexes to the same tokens. */
#include "pp/family.h"

#include "pp/lexer.h"

#include <string.h>

enum { MOST_BLANK_LINES = 4, DEEPEST_INDENT = 80 };

typedef struct {
    const SpAtoms *atoms;
    SpBuf *out;
    bool line_markers;
    const SpToken *previous; /* on this line of output; NULL at its start */
    SpAtom file;
    uint32_t line;
} Printer;

static bool would_join(const SpAtoms *atoms, const SpToken *left, const SpToken *right)
{
    const SpAtomEntry *text = &atoms->entries.items[left->text];
    char last = text->text[text->length - 1], first = *sp_atom_text(atoms, right->text);
    if (left->kind == SP_TOKEN_NUMBER &&
        (first == '.' || first == '#' || (strchr("+-", first) && strchr("eEpP", last))))
        return true;
    if (left->kind <= SP_TOKEN_NUMBER)
        return right->kind <= SP_TOKEN_NUMBER;
    if (left->kind != SP_TOKEN_PUNCTUATOR)
        return false;
    if (last == '.')
        return first == '.' || right->kind == SP_TOKEN_NUMBER;
    return (first == last && strchr("#&+-/:<=>|", last)) ||
           (first == '=' && strchr("!%&*+-/<>^|", last)) || (last == '-' && first == '>') ||
           (last == '/' && first == '*');
}

static void end_line(Printer *printer)
{
    if (!printer->previous)
        return;
    sp_buf_putc(printer->out, '\n');
    printer->previous = NULL;
    printer->line++;
}

static void write_marker(Printer *printer, const SpToken *token)
{
    sp_buf_printf(printer->out, "#line %u ", token->line);
    sp_write_string_literal(printer->out, sp_atom_text(printer->atoms, token->file));
    sp_buf_putc(printer->out, '\n');
}

static void start_line(Printer *printer, const SpToken *token)
{
    end_line(printer);
    bool is_near = token->file == printer->file && token->line >= printer->line &&
                   token->line - printer->line <= MOST_BLANK_LINES;
    if (printer->line_markers && !is_near)
        write_marker(printer, token);
    for (; printer->line_markers && is_near && printer->line < token->line; printer->line++)
        sp_buf_putc(printer->out, '\n');
    printer->file = token->file;
    printer->line = token->line;
    if (token->kind != SP_TOKEN_PRAGMA && token->column > 1 && token->column <= DEEPEST_INDENT)
        sp_buf_printf(printer->out, "%*s", token->column - 1, "");
}

static void print_token(Printer *printer, const SpToken *token)
{
    /* A call that spans lines sends its body back to the line of its name. That stays in place. */
    bool moves = token->file != printer->file || token->line > printer->line ||
                 (token->line < printer->line && token->flags & SP_TOKEN_STARTS_LINE);
    if (!printer->previous || token->kind == SP_TOKEN_PRAGMA ||
        (moves && token->text != SP_ATOM_HASH))
        start_line(printer, token);
    else if (token->flags & SP_TOKEN_SPACED || would_join(printer->atoms, printer->previous, token))
        sp_buf_putc(printer->out, ' ');
    sp_buf_puts(printer->out, sp_atom_text(printer->atoms, token->text));
    printer->previous = token;
    if (token->kind == SP_TOKEN_PRAGMA)
        end_line(printer);
}

void sp_family_print(const SpFamily *family, const SpChoice *point, bool line_markers, SpBuf *out)
{
    Printer printer = {.atoms = family->atoms, .out = out, .line_markers = line_markers};
    SpSet asked = SP_NONE;
    bool present = false;
    SP_EACH (token, family->tokens) {
        if (token->when != asked)
            present = sp_set_contains(family->space, asked = token->when, point);
        if (present)
            print_token(&printer, token);
    }
    end_line(&printer);
}
