/* A file's directives and how its #ifs nest do not depend on any macro, so they are found once.
 * A branch that no permutation takes is then skipped in one step. */
#include "pp/sources.h"

#include <string.h>

static const struct {
    const char *name;
    SpLineKind kind;
} directives[] = {
    {"if", SP_LINE_IF},           {"ifdef", SP_LINE_IFDEF},
    {"ifndef", SP_LINE_IFNDEF},   {"elif", SP_LINE_ELIF},
    {"elifdef", SP_LINE_ELIFDEF}, {"elifndef", SP_LINE_ELIFNDEF},
    {"else", SP_LINE_ELSE},       {"endif", SP_LINE_ENDIF},
    {"define", SP_LINE_DEFINE},   {"undef", SP_LINE_UNDEF},
    {"include", SP_LINE_INCLUDE}, {"include_with_pragmas", SP_LINE_INCLUDE},
    {"line", SP_LINE_LINE},       {"error", SP_LINE_ERROR},
    {"warning", SP_LINE_WARNING}, {"pragma", SP_LINE_PRAGMA},
};

void sp_suggest_directive(SpSuggestion *suggestion)
{
    for (size_t i = 0; i < SP_COUNT_OF(directives); i++)
        sp_suggest(suggestion, directives[i].name);
}

static SpLineKind directive_kind(const SpAtoms *atoms, const SpToken *name)
{
    for (size_t i = 0; i < SP_COUNT_OF(directives); i++) {
        if (strcmp(sp_atom_text(atoms, name->text), directives[i].name) == 0)
            return directives[i].kind;
    }
    return SP_LINE_UNKNOWN;
}

static bool starts_directive(const SpToken *token)
{
    return token->text == SP_ATOM_HASH && token->flags & SP_TOKEN_STARTS_LINE;
}

/* Returns the token after the line. */
static const SpToken *read_line(const SpAtoms *atoms, const SpToken *first, const SpToken *end,
                                SpLine *line)
{
    const SpToken *after = first + 1;
    *line = (SpLine){.kind = SP_LINE_TEXT, .head = first, .tokens = first};
    if (!starts_directive(first)) {
        while (after < end && !starts_directive(after))
            after++;
    } else {
        while (after < end && !(after->flags & SP_TOKEN_STARTS_LINE))
            after++;
        if (after == first + 1)
            line->kind = SP_LINE_IGNORED;
        else if (first[1].kind == SP_TOKEN_NUMBER) /* # 40 "file", from another preprocessor */
            *line = (SpLine){.kind = SP_LINE_LINE, .head = first, .tokens = first + 1};
        else
            *line = (SpLine){
                .kind = directive_kind(atoms, first + 1), .head = first + 1, .tokens = first + 2};
    }
    line->count = (uint32_t)(after - line->tokens);
    return after;
}

static void record_mentions(SpSources *sources, const SpLine *line)
{
    if (line->kind == SP_LINE_TEXT || line->kind > SP_LINE_UNDEF || line->kind == SP_LINE_ELSE ||
        line->kind == SP_LINE_ENDIF)
        return;
    for (uint32_t i = 0; i < line->count; i++) {
        if (line->tokens[i].kind == SP_TOKEN_NAME)
            sp_map_put(&sources->mentioned, sp_key(line->tokens[i].text, 0), 1);
    }
}

typedef struct {
    size_t opening, branch; /* indices of the #if, and of its latest branch */
} Group;
typedef SP_VEC(Group) Groups;

/* Pairs the newest line with the group that it continues. One that fits none is ignored. */
static void pair_branch(const SpAtoms *atoms, SpFile *file, Groups *open)
{
    size_t index = file->lines.count - 1;
    SpLine *line = &file->lines.items[index];
    if (line->kind >= SP_LINE_IF && line->kind <= SP_LINE_IFNDEF)
        SP_PUSH(*open, (Group){index, index});
    if (line->kind < SP_LINE_ELIF || line->kind > SP_LINE_ENDIF)
        return;

    SpLine *previous = open->count ? &file->lines.items[SP_LAST(*open).branch] : NULL;
    if (!previous || (previous->kind == SP_LINE_ELSE && line->kind != SP_LINE_ENDIF)) {
        sp_diag(&file->problems, SP_SHADER_ERROR, sp_token_place(atoms, line->head), "#%s %s",
                sp_atom_text(atoms, line->head->text), previous ? "after #else" : "without #if");
        line->kind = SP_LINE_IGNORED;
        return;
    }
    previous->next_branch = (uint32_t)index;
    SP_LAST(*open).branch = index;
    open->count -= line->kind == SP_LINE_ENDIF;
}

void sp_file_outline(SpSources *sources, SpFile *file)
{
    const SpAtoms *atoms = &sources->atoms;
    Groups open = {0};
    const SpToken *end = file->tokens.items + file->tokens.count;
    for (const SpToken *at = file->tokens.items; at < end;) {
        SpLine line;
        at = read_line(atoms, at, end, &line);
        record_mentions(sources, &line);
        SP_PUSH(file->lines, line);
        pair_branch(atoms, file, &open);
    }
    /* An open comment swallows the #endifs after it; that is one fault, not several. */
    bool explained = sp_diags_status(&file->problems) != 0;
    SP_EACH (group, open) {
        file->lines.items[group->branch].next_branch = (uint32_t)file->lines.count;
        const SpToken *head = file->lines.items[group->opening].head;
        if (!explained)
            sp_diag(&file->problems, SP_SHADER_ERROR, sp_token_place(atoms, head),
                    "unterminated #%s: it has no #endif", sp_atom_text(atoms, head->text));
    }
    SP_VEC_FREE(open);
}
