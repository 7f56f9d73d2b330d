/* Runs the grammar over conditional tokens. An #if can cut a declaration anywhere, so there is one
 * scanner for each set of permutations that agree on its state, and they merge when they meet. */
#include "slice/declarations.h"

#include "slice/grammar.h"

#include <string.h>

typedef struct {
    SpScanState state;
    uint32_t declaration;
    SpSet when;
} Scanner;
typedef SP_VEC(Scanner) Scanners;

typedef struct {
    SpOutline *outline;
    SpSpace *space;
    SpAtoms *atoms;
    SpAtom entry;
    /* Loose uniforms share one cbuffer, whose offsets depend on them all. So each declares and uses
     * this name, which a `uniform` parameter uses too. */
    SpAtom uniform;
    uint8_t *words; /* by atom: 1 + its SpWordKind, once known */
    SpSet after_dot;
    Scanners scanners, next;
} Scan;

static uint32_t group_of(SpOutline *outline, uint32_t index)
{
    SpDeclaration *all = outline->declarations.items;
    while (all[index].merged_into != index)
        index = all[index].merged_into = all[all[index].merged_into].merged_into;
    return index;
}

static uint32_t merge(SpOutline *outline, uint32_t a, uint32_t b)
{
    if (a == SP_NO_DECLARATION || a == b)
        return b;
    a = group_of(outline, a);
    b = group_of(outline, b);
    outline->declarations.items[a < b ? b : a].merged_into = a < b ? a : b;
    return a < b ? a : b;
}

static void add_scanner(Scan *scan, Scanner added)
{
    if (!added.when)
        return;
    if (!sp_scan_may_continue(&added.state))
        added.declaration = SP_NO_DECLARATION;
    SP_EACH (scanner, scan->next) {
        if (memcmp(&scanner->state, &added.state, sizeof added.state) == 0) {
            scanner->when = sp_or(scan->space, scanner->when, added.when);
            scanner->declaration = merge(scan->outline, scanner->declaration, added.declaration);
            return;
        }
    }
    SP_PUSH(scan->next, added);
}

static SpWordKind word_of(Scan *scan, const SpToken *token)
{
    uint8_t *word = &scan->words[token->text];
    if (!*word)
        *word = 1 + sp_classify_word(sp_atom_text(scan->atoms, token->text), token->kind);
    return *word - 1;
}

static void step(Scan *scan, Scanner scanner, uint32_t index)
{
    SpOutline *outline = scan->outline;
    const SpToken *token = &outline->family->tokens.items[index];
    if (scanner.declaration == SP_NO_DECLARATION ||
        (sp_scan_is_between(&scanner.state) && token->text != SP_ATOM_SEMICOLON)) {
        scanner.declaration = (uint32_t)outline->declarations.count;
        SP_PUSH(outline->declarations, (SpDeclaration){.merged_into = scanner.declaration});
    }
    outline->declaration[index] = merge(outline, outline->declaration[index], scanner.declaration);

    unsigned found = sp_scan_step(&scanner.state, token, word_of(scan, token));
    if (found & SP_SCAN_DECLARES)
        SP_PUSH(outline->declared,
                (SpMention){token->text, scanner.when, scanner.declaration, index});
    if (found & SP_SCAN_UNIFORM) {
        SP_PUSH(outline->declared,
                (SpMention){scan->uniform, scanner.when, scanner.declaration, index});
        SP_PUSH(outline->used, SP_LAST(outline->declared));
    }
    if (found & SP_SCAN_KEEP) {
        SpSet *kept = &outline->declarations.items[scanner.declaration].kept;
        *kept = sp_or(scan->space, *kept, scanner.when);
    }
    if (found & SP_SCAN_UNRECOGNISED && token->text == scan->entry)
        outline->unclear = sp_or(scan->space, outline->unclear, scanner.when);
    if (found & SP_SCAN_UNBALANCED)
        outline->unbalanced = sp_or(scan->space, outline->unbalanced, scanner.when);
    add_scanner(scan, scanner);
}

/* A name after a dot is a member. A string may name a function, as in [patchconstantfunc("F")]. */
static void record_use(Scan *scan, uint32_t index)
{
    SpOutline *outline = scan->outline;
    const SpToken *token = &outline->family->tokens.items[index];
    SpSet when = outline->when[index];
    SpMention use = {token->text, sp_minus(scan->space, when, scan->after_dot),
                     outline->declaration[index], index};
    if (token->kind == SP_TOKEN_STRING) {
        const char *quoted = sp_atom_text(scan->atoms, token->text);
        use.name = sp_atom_n(scan->atoms, quoted + 1, strlen(quoted) - 2);
    }
    if (use.when && (token->kind == SP_TOKEN_STRING || token->kind == SP_TOKEN_NAME))
        SP_PUSH(outline->used, use);
    scan->after_dot = token->text == SP_ATOM_DOT ? sp_or(scan->space, scan->after_dot, when)
                                                 : sp_minus(scan->space, scan->after_dot, when);
}

static void scan_token(Scan *scan, uint32_t index)
{
    scan->next.count = 0;
    SP_EACH (scanner, scan->scanners) {
        Scanner moving = *scanner, staying = *scanner;
        moving.when = sp_and(scan->space, scanner->when, scan->outline->when[index]);
        staying.when = sp_minus(scan->space, scanner->when, moving.when);
        add_scanner(scan, staying);
        if (moving.when)
            step(scan, moving, index);
    }
    Scanners spare = scan->scanners;
    scan->scanners = scan->next;
    scan->next = spare;
    record_use(scan, index);
}

/* Makes everything refer to the declaration that stands for its group. */
static void settle_groups(SpOutline *outline)
{
    for (size_t i = 0; i < outline->family->tokens.count; i++) {
        if (outline->declaration[i] != SP_NO_DECLARATION)
            outline->declaration[i] = group_of(outline, outline->declaration[i]);
    }
    SP_EACH (mention, outline->declared)
        mention->declaration = group_of(outline, mention->declaration);
    SP_EACH (mention, outline->used)
        mention->declaration = group_of(outline, mention->declaration);
    for (uint32_t i = 0; i < outline->declarations.count; i++) {
        SpDeclaration *group = &outline->declarations.items[group_of(outline, i)];
        group->kept =
            sp_or(outline->family->space, group->kept, outline->declarations.items[i].kept);
    }
}

void sp_outline_scan(SpOutline *outline, SpFamily *family, SpSet within)
{
    size_t count = family->tokens.count;
    outline->family = family;
    outline->when = sp_calloc(count, sizeof *outline->when);
    outline->declaration = sp_calloc(count, sizeof *outline->declaration);
    Scan scan = {outline, family->space, family->atoms,
                 sp_atom(family->atoms, family->shader->entry),
                 .uniform = sp_atom(family->atoms, "uniform")};
    scan.words = sp_calloc(family->atoms->entries.count, 1);
    SP_PUSH(scan.scanners, (Scanner){.declaration = SP_NO_DECLARATION, .when = within});

    for (uint32_t i = 0; i < count; i++) {
        const SpToken *token = &family->tokens.items[i];
        outline->when[i] = i && token[-1].when == token->when
                               ? outline->when[i - 1]
                               : sp_and(family->space, token->when, within);
        outline->declaration[i] = SP_NO_DECLARATION;
        if (outline->when[i] && token->kind != SP_TOKEN_PRAGMA &&
            !sp_space_overflowed(family->space))
            scan_token(&scan, i);
    }
    SP_EACH (scanner, scan.scanners) {
        if (!sp_scan_is_between(&scanner->state))
            outline->unbalanced = sp_or(family->space, outline->unbalanced, scanner->when);
    }
    if (!sp_space_overflowed(family->space))
        settle_groups(outline);
    free(scan.words);
    SP_VEC_FREE(scan.scanners);
    SP_VEC_FREE(scan.next);
}

void sp_outline_free(SpOutline *outline)
{
    free(outline->when);
    free(outline->declaration);
    SP_VEC_FREE(outline->declarations);
    SP_VEC_FREE(outline->declared);
    SP_VEC_FREE(outline->used);
}
