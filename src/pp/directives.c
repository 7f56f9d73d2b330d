/* Reads a file line by line, keeping the set of permutations for which the line is active. */
#include "pp/preprocessor.h"

#include "base/text.h"
#include "pp/lexer.h"

#include <string.h>

enum { LINES_AFTER_CUT_OFF_DEFINE = 8 };

typedef struct {
    SpSet reached;   /* the group as a whole */
    SpSet undecided; /* no branch has been taken yet */
    uint32_t outer_branch;
} Group;

typedef struct {
    SpPreprocessor *pp;
    SpFrame frame;
    SP_VEC(Group) groups;
    SpSet active;
    SpTokens operands; /* of the current directive, as placed by #line */
} Reader;

/* Appends the token for `when`, split where #line has given permutations different places. */
static void place_token(const Reader *reader, const SpToken *token, SpSet when, SpTokens *out)
{
    SpSpace *space = reader->pp->space;
    SP_EACH (renumbering, reader->frame.renumberings) {
        SpToken moved = sp_token_in(token, sp_and(space, when, renumbering->when));
        moved.file = renumbering->file;
        moved.line += renumbering->added;
        when = sp_minus(space, when, moved.when);
        if (moved.when)
            SP_PUSH(*out, moved);
    }
    if (when)
        SP_PUSH(*out, sp_token_in(token, when));
}

static const SpTokens *place_tokens(Reader *reader, const SpToken *tokens, size_t count, SpSet when)
{
    reader->operands.count = 0;
    for (size_t i = 0; i < count; i++)
        place_token(reader, &tokens[i], when, &reader->operands);
    return &reader->operands;
}

static void read_text(Reader *reader, const SpLine *line)
{
    SpPreprocessor *pp = reader->pp;
    for (uint32_t i = 0; i < line->count; i++) {
        SpSet when = sp_minus(pp->space, reader->active, pp->broken);
        const SpTokens *placed = place_tokens(reader, &line->tokens[i], 1, when);
        SP_EACH (token, *placed)
            sp_expander_feed(&pp->text, *token);
    }
}

static bool has_macro_name(SpPreprocessor *pp, const SpLine *line, SpToken at)
{
    if (line->count && line->tokens->kind == SP_TOKEN_NAME)
        return true;
    sp_pp_error(pp, at, "#%s needs a macro's name", sp_pp_text(pp, &at));
    return false;
}

/* Where the branch's condition holds, within at.when. */
static SpSet test_branch(Reader *reader, const SpLine *line, SpToken at, SpSet *failed)
{
    SpPreprocessor *pp = reader->pp;
    if (line->kind == SP_LINE_ELSE)
        return at.when;
    if (line->kind == SP_LINE_IF || line->kind == SP_LINE_ELIF)
        return sp_evaluate_truth(pp, at, place_tokens(reader, line->tokens, line->count, at.when),
                                 failed);
    if (!has_macro_name(pp, line, at)) {
        *failed = at.when;
        return SP_NONE;
    }
    SpSet defined = sp_and(pp->space, at.when, sp_macro_defined(pp, line->tokens->text));
    sp_pp_event(pp,
                (SpEvent){SP_EVENT_DEFINED, sp_token_in(line->tokens, at.when), .subset = defined});
    return line->kind == SP_LINE_IFDEF || line->kind == SP_LINE_ELIFDEF
               ? defined
               : sp_minus(pp->space, at.when, defined);
}

/* Starts a branch. Where its condition is faulty, no branch of the group is taken. */
static void enter_branch(Reader *reader, const SpLine *line)
{
    SpPreprocessor *pp = reader->pp;
    if (line->kind <= SP_LINE_IFNDEF || !reader->groups.count)
        SP_PUSH(reader->groups, (Group){reader->active, reader->active, pp->branch});
    Group *group = &SP_LAST(reader->groups);
    pp->branch = group->outer_branch;

    SpSet failed = SP_NONE;
    reader->active =
        group->undecided
            ? test_branch(reader, line, sp_token_in(line->head, group->undecided), &failed)
            : SP_NONE;
    group->undecided =
        sp_minus(pp->space, group->undecided, sp_or(pp->space, reader->active, failed));

    const SpFile *file = reader->frame.file;
    uint32_t end_line = line->next_branch < file->lines.count
                            ? file->lines.items[line->next_branch].head->line
                            : UINT32_MAX;
    sp_pp_event(pp, (SpEvent){SP_EVENT_BRANCH, sp_token_in(line->head, group->reached),
                              reader->active, .end_line = end_line, .operands = line->tokens,
                              .operand_count = line->count});
    pp->branch = (uint32_t)pp->events.count;
}

static void leave_group(Reader *reader)
{
    if (!reader->groups.count)
        return;
    reader->active = SP_LAST(reader->groups).reached;
    reader->pp->branch = SP_LAST(reader->groups).outer_branch;
    reader->groups.count--;
}

/* If the next lines look like the rest of the definition, errors in them get that explanation. */
static void suspect_missing_backslash(Reader *reader, const SpLine *line,
                                      const SpDefinition *definition)
{
    const SpLine *next = line + 1;
    const SpFile *file = reader->frame.file;
    if (next == file->lines.items + file->lines.count || next->kind != SP_LINE_TEXT ||
        next->head->line != line->tokens[line->count - 1].line + 1)
        return;
    bool lacks_body = definition->function_like && !definition->body_count;
    if (definition->cut_off || lacks_body || sp_is_binary_operator(next->head->text) ||
        next->head->text == SP_ATOM_OPEN_BRACE || next->head->column > line->head->column) {
        SpPlace place = sp_token_place(reader->pp->atoms, &definition->name);
        sp_pp_hint(reader->pp, sp_token_in(next->head, reader->active),
                   next->head->line + (definition->cut_off ? LINES_AFTER_CUT_OFF_DEFINE : 1),
                   "if this belongs to the #define of '%s' at %s:%u, that needs a backslash at the "
                   "end of each line",
                   sp_pp_text(reader->pp, &definition->name), place.file, place.line);
    }
}

static void read_define(Reader *reader, const SpLine *line, SpToken at)
{
    const SpDefinition *definition = sp_definition_parse(reader->pp, at, line->tokens, line->count);
    if (!definition)
        return;
    sp_macro_set(reader->pp, sp_token_in(&definition->name, at.when), definition);
    suspect_missing_backslash(reader, line, definition);
}

/* Obeys one spelling of a #line's operands. `at` is in the file's name so far. */
static void renumber(Reader *reader, const SpLine *line, SpToken at, const char *operands)
{
    SpPreprocessor *pp = reader->pp;
    SpTokens tokens = {0};
    sp_lex_at(pp->atoms, &at, operands, &tokens);
    char *end = NULL;
    unsigned long number = tokens.count ? strtoul(sp_pp_text(pp, tokens.items), &end, 10) : 0;
    if (!end || *end || number > INT32_MAX ||
        (tokens.count > 1 && tokens.items[1].kind != SP_TOKEN_STRING)) {
        sp_pp_error(pp, at, "#line takes a line number, and perhaps a \"file\"");
    } else {
        SpAtom file = tokens.count > 1 ? sp_unquote(pp->atoms, tokens.items[1].text) : at.file;
        size_t kept = 0;
        SP_EACH (old, reader->frame.renumberings) {
            old->when = sp_minus(pp->space, old->when, at.when);
            if (old->when)
                reader->frame.renumberings.items[kept++] = *old;
        }
        reader->frame.renumberings.count = kept;
        uint32_t next_line = line->tokens[line->count - 1].line + 1;
        SP_PUSH(reader->frame.renumberings,
                (SpRenumbering){at.when, file, (uint32_t)number - next_line});
    }
    SP_VEC_FREE(tokens);
}

static void read_line_directive(Reader *reader, const SpLine *line, SpToken at)
{
    SpPreprocessor *pp = reader->pp;
    SpTokens expanded = {0};
    SpSpellings spellings = {0};
    sp_expand(pp, place_tokens(reader, line->tokens, line->count, at.when), false, &expanded);
    sp_spell(pp, at, &expanded, false, &spellings);
    SP_EACH (spelling, spellings)
        renumber(reader, line, sp_token_in(&at, spelling->when),
                 sp_atom_text(pp->atoms, spelling->text));
    SP_VEC_FREE(spellings);
    SP_VEC_FREE(expanded);
}

static void report_message(SpPreprocessor *pp, const SpLine *line, SpToken at)
{
    SpBuf message = {0};
    sp_buf_printf(&message, "#%s", sp_pp_text(pp, &at));
    sp_pp_write(pp, line->tokens, line->count, &message);
    sp_pp_fault(pp, pp->frame, line->kind == SP_LINE_ERROR ? SP_SHADER_ERROR : SP_WARNING, at, "%s",
                message.data);
    sp_buf_free(&message);
}

static void report_unknown(SpPreprocessor *pp, SpToken at)
{
    SpSuggestion suggestion = {.wanted = sp_pp_text(pp, &at)};
    sp_suggest_directive(&suggestion);
    sp_pp_error(pp, at, "unknown directive #%s%s", suggestion.wanted,
                sp_suggestion_text(pp->family->arena, &suggestion));
}

static void read_directive(Reader *reader, const SpLine *line, SpToken at)
{
    SpPreprocessor *pp = reader->pp;
    switch (line->kind) {
    case SP_LINE_DEFINE:
        read_define(reader, line, at);
        break;
    case SP_LINE_UNDEF:
        if (has_macro_name(pp, line, at))
            sp_macro_set(pp, sp_token_in(line->tokens, at.when), NULL);
        break;
    case SP_LINE_INCLUDE:
        sp_pp_include(pp, at, place_tokens(reader, line->tokens, line->count, at.when));
        break;
    case SP_LINE_LINE:
        read_line_directive(reader, line, at);
        break;
    case SP_LINE_ERROR:
    case SP_LINE_WARNING:
        report_message(pp, line, at);
        break;
    case SP_LINE_PRAGMA:
        sp_pp_pragma(&pp->text, at, line->tokens, line->count);
        break;
    case SP_LINE_UNKNOWN:
        report_unknown(pp, at);
        break;
    default:
        break;
    }
}

/* Returns the index of the line to read next. */
static size_t read_line(Reader *reader, size_t index)
{
    const SpLine *line = &reader->frame.file->lines.items[index];
    if (line->kind == SP_LINE_TEXT) {
        read_text(reader, line);
        return index + 1;
    }
    /* As in GNU cpp, a directive between a macro's name and its '(' makes it no call. */
    sp_calls_close(&reader->pp->text, SP_ALL, false);
    if (line->kind < SP_LINE_ENDIF) {
        enter_branch(reader, line);
        return reader->active ? index + 1 : line->next_branch;
    }
    if (line->kind == SP_LINE_ENDIF) {
        leave_group(reader);
        return index + 1;
    }
    SpTokens heads = {0};
    place_token(reader, line->head, reader->active, &heads);
    SP_EACH (head, heads)
        read_directive(reader, line, *head);
    SP_VEC_FREE(heads);
    return index + 1;
}

void sp_pp_read_file(SpPreprocessor *pp, const SpFile *file, SpToken included_at)
{
    Reader reader = {.pp = pp, .active = included_at.when};
    reader.frame =
        (SpFrame){pp->frame, file, included_at, .depth = pp->frame ? pp->frame->depth + 1 : 0};
    pp->frame = &reader.frame;
    SP_EACH (problem, file->problems) {
        sp_pp_fault(pp, pp->frame, problem->severity,
                    sp_pp_token_at(pp, problem->place, reader.active), "%s", problem->message);
        if (problem->severity != SP_WARNING)
            pp->broken = sp_or(pp->space, pp->broken, reader.active);
    }
    for (size_t index = 0; index < file->lines.count && !pp->gave_up;)
        index = read_line(&reader, index);
    sp_calls_close(&pp->text, included_at.when, true);

    pp->frame = reader.frame.includer;
    SP_VEC_FREE(reader.frame.renumberings);
    SP_VEC_FREE(reader.groups);
    SP_VEC_FREE(reader.operands);
}
