/* Recognises what a test or a branch is for, from the lines as they are written. */
#include "pp/history.h"

#include "base/text.h"

#include <string.h>

/* The branch's line at that offset, or NULL past its end. */
static const SpWrittenLine *line_within(const SpHistory *history, const SpEvent *branch,
                                        size_t offset)
{
    size_t first = sp_map_get(&history->line_at, sp_line_key(&branch->token));
    if (!first || first + offset >= history->lines.count)
        return NULL;
    const SpWrittenLine *line = &history->lines.items[first + offset];
    return line->head->file == branch->token.file && line->head->line < branch->end_line ? line
                                                                                         : NULL;
}

static bool is_directive(const SpWrittenLine *line, const char *name)
{
    return line && strcmp(line->directive, name) == 0;
}

static bool defines_tested_name(const SpWrittenLine *line, const SpEvent *test)
{
    return is_directive(line, "define") && line->operand_count &&
           sp_find_token(test->operands, test->operand_count, line->operands->text);
}

bool sp_is_include_guard(const SpHistory *history, const SpEvent *branch)
{
    const SpWrittenLine *line = line_within(history, branch, 0);
    if (!defines_tested_name(line, branch) || !line_within(history, branch, 1))
        return false;
    bool opens_file = line - history->lines.items == 1 ||
                      line[-2].head->file != branch->token.file ||
                      is_directive(&line[-2], "pragma");
    return line->operand_count == 1 || opens_file;
}

bool sp_branch_only_defines(const SpHistory *history, const SpEvent *branch, SpAtom name)
{
    const SpWrittenLine *line = line_within(history, branch, 0);
    return is_directive(line, "define") && line->operand_count && line->operands->text == name &&
           line < &SP_LAST(history->lines) && is_directive(line + 1, "endif");
}

bool sp_branch_is_default(const SpHistory *history, const SpEvent *branch)
{
    const SpEvent *test = branch->operand_count ? branch : sp_ties(history, branch)->previous;
    if (!test || (!sp_ends_with(sp_atom_text(history->family->atoms, test->token.text), "def") &&
                  !sp_find_token(test->operands, test->operand_count, SP_ATOM_DEFINED)))
        return false;
    const SpWrittenLine *line;
    for (size_t i = 0; (line = line_within(history, branch, i)); i++)
        if (defines_tested_name(line, test))
            return true;
    return false;
}

bool sp_branch_is_assertion(const SpHistory *history, const SpEvent *branch)
{
    const SpWrittenLine *line = line_within(history, branch, 0);
    return is_directive(line, "error") || is_directive(line, "warning");
}

bool sp_group_minds(const SpHistory *history, const SpEvent *test, SpAtom name)
{
    size_t first = sp_map_get(&history->line_at, sp_line_key(&test->token));
    int depth = 0;
    for (size_t i = first; first && i < history->lines.count; i++) {
        const SpWrittenLine *line = &history->lines.items[i];
        depth += sp_starts_with(line->directive, "if") - is_directive(line, "endif");
        if (depth < 0 || line->head->file != test->token.file)
            break;
        if (sp_find_token(line->operands, line->operand_count, name) ||
            (!depth && is_directive(line, "error")))
            return true;
    }
    return false;
}

const SpToken *sp_written_name(const SpHistory *history, const SpEvent *event)
{
    const SpEvent *test = sp_ties(history, event)->test;
    if (!test || sp_find_token(test->operands, test->operand_count, event->token.text))
        return &event->token;
    for (const SpEvent *use = event; use > sp_ties(history, test)->first_asked;) {
        const SpDefinition *definition = (--use)->definition;
        const SpToken *name =
            definition ? sp_find_token(definition->body, definition->body_count, event->token.text)
                       : NULL;
        if (name)
            return name;
    }
    return &event->token;
}
