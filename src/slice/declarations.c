/* Runs the grammar over conditional tokens. An #if can cut a declaration anywhere, so there is one
 * scanner for each set of permutations that agree on its state, and they merge when they meet. */
#include "slice/declarations.h"

#include "base/map.h"
#include "hlsl/types.h"
#include "slice/grammar.h"

#include <string.h>
#include <strings.h>

/* Past this many structs and namespaces within each other, nothing is stripped. */
enum { MAX_SCOPE_DEPTH = 8 };

/* A struct or namespace that is open. */
typedef struct {
    SpScanState resumed; /* for its closing brace */
    uint32_t declaration;
    uint32_t outer, depth;
} Scope;

typedef struct {
    SpScanState state;
    uint32_t declaration;
    uint32_t scope; /* an index; the first stands for the top level */
    SpSet when;
} Scanner;
typedef SP_VEC(Scanner) Scanners;

typedef struct {
    uint8_t word;         /* 1 + its SpWordKind, once known */
    uint32_t latest_need; /* 1 + an index, so that a repeated name is recorded once */
} AtomFacts;

typedef struct {
    SpOutline *outline;
    SpSpace *space;
    SpAtoms *atoms;
    SpAtom entry, static_;
    /* Loose uniforms share one cbuffer, whose offsets depend on them all. So each declares and uses
     * this name, which a `uniform` parameter uses too. */
    SpAtom uniform;
    /* glslang runs the initialiser of a function's static even if nobody calls the function. */
    bool keeps_resources; /* in DXC's numbering, one that is not used takes a binding too */
    bool runs_dead_statics;
    AtomFacts *facts; /* by atom, for those of tokens */
    SpSet after_dot;
    Scanners scanners, next;
    SpMap next_by_state; /* 1 + an index */
    SP_VEC(Scope) scopes;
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

static void merge_scanners(Scan *scan, Scanner *kept, const Scanner *added)
{
    kept->when = sp_or(scan->space, kept->when, added->when);
    kept->declaration = merge(scan->outline, kept->declaration, added->declaration);
    const Scope *all = scan->scopes.items;
    for (uint32_t a = kept->scope, b = added->scope; a != b; a = all[a].outer, b = all[b].outer)
        merge(scan->outline, all[a].declaration, all[b].declaration);
}

/* With the states that its open scopes will resume. */
static SpHash hash_state(const Scan *scan, uint32_t scope, const SpScanState *state)
{
    SpHash hash = sp_hash(state, sizeof *state);
    for (const Scope *all = scan->scopes.items; scope; scope = all[scope].outer)
        hash = sp_hash_field(hash, "in", &all[scope].resumed, sizeof all->resumed);
    return hash;
}

static void add_scanner(Scan *scan, const Scanner *added)
{
    if (!added->when)
        return;
    SpHash key = hash_state(scan, added->scope, &added->state);
    uint64_t known = sp_map_get(&scan->next_by_state, key);
    if (known) {
        merge_scanners(scan, &scan->next.items[known - 1], added);
        return;
    }
    SP_PUSH(scan->next, *added);
    sp_map_put(&scan->next_by_state, key, scan->next.count);
}

static SpWordKind word_of(Scan *scan, const SpToken *token)
{
    uint8_t *word = &scan->facts[token->text].word;
    if (!*word)
        *word = 1 + sp_classify_word(sp_atom_text(scan->atoms, token->text), token->kind);
    return *word - 1;
}

static void widen(const Scan *scan, SpSet *set, const Scanner *scanner)
{
    *set = sp_or(scan->space, *set, scanner->when);
}

static void keep(const Scan *scan, const Scanner *scanner)
{
    widen(scan, &scan->outline->declarations.items[scanner->declaration].kept, scanner);
}

static SpMention mention_by(const Scan *scan, const Scanner *scanner, uint32_t token)
{
    return (SpMention){scan->outline->family->tokens.items[token].text, scanner->when,
                       scanner->declaration, token, SP_NO_DECLARATION};
}

static void begin_declaration(Scan *scan, Scanner *scanner)
{
    SpOutline *outline = scan->outline;
    scanner->declaration = (uint32_t)outline->declarations.count;
    SP_PUSH(outline->declarations, (SpDeclaration){.merged_into = scanner->declaration});
    if (scanner->scope)
        SP_PUSH(outline->needs, (SpNeed){SP_NEEDS_SCOPE, scanner->when, scanner->declaration,
                                         scan->scopes.items[scanner->scope].declaration, 0});
}

static void open_scope(Scan *scan, Scanner *scanner)
{
    uint32_t depth = scan->scopes.items[scanner->scope].depth + 1;
    if (depth > MAX_SCOPE_DEPTH) {
        widen(scan, &scan->outline->unbalanced, scanner);
        return;
    }
    SP_PUSH(scan->scopes, (Scope){scanner->state, scanner->declaration, scanner->scope, depth});
    scanner->scope = (uint32_t)scan->scopes.count - 1;
    scanner->state = (SpScanState){0};
}

/* A member that the brace cuts short stays, for the compiler to report. */
static void close_scope(Scan *scan, Scanner *scanner)
{
    const Scope *scope = &scan->scopes.items[scanner->scope];
    if (!sp_scan_is_between(&scanner->state))
        merge(scan->outline, scanner->declaration, scope->declaration);
    *scanner = (Scanner){scope->resumed, scope->declaration, scope->outer, scanner->when};
}

static bool marks_entry_point(const Scan *scan, uint32_t index)
{
    const SpFamily *family = scan->outline->family;
    return family->shader->stage == SP_STAGE_LIBRARY &&
           !strcasecmp(sp_atom_text(scan->atoms, family->tokens.items[index].text), "shader");
}

/* A word that only the declaration of a resource has outside its brackets, or a struct or function
 * with one. Keeping those too costs little. */
static bool names_resource(const Scan *scan, const Scanner *scanner, uint32_t index)
{
    const SpToken *token = &scan->outline->family->tokens.items[index];
    const char *text = sp_atom_text(scan->atoms, token->text);
    if (token->kind != SP_TOKEN_NAME || scanner->state.depth)
        return false;
    for (const HlslObject *object = hlsl_objects; object->name; object++)
        if (!strcmp(object->name, text))
            return true;
    return !strcmp(text, "cbuffer") || !strcmp(text, "tbuffer") || !strcmp(text, "register");
}

static void record_global(Scan *scan, const Scanner *scanner, uint32_t index, SpScanned found)
{
    SpOutline *outline = scan->outline;
    if (found.declared)
        SP_PUSH(outline->declared, mention_by(scan, scanner, found.declared - 1));
    if (found.flags & SP_SCAN_ATTRIBUTE && marks_entry_point(scan, index)) {
        SP_PUSH(outline->declared, mention_by(scan, scanner, index));
        SP_LAST(outline->declared).name = scan->entry;
    }
    if (found.flags & SP_SCAN_UNIFORM) {
        SP_PUSH(outline->declared, mention_by(scan, scanner, index));
        SP_LAST(outline->declared).name = scan->uniform;
        SP_PUSH(outline->needs, (SpNeed){SP_NEEDS_NAME, scanner->when, scanner->declaration,
                                         SP_NO_DECLARATION, scan->uniform});
    }
    if (found.flags & SP_SCAN_STAYS ||
        (scan->keeps_resources &&
         (found.flags & SP_SCAN_UNIFORM || names_resource(scan, scanner, index))))
        keep(scan, scanner);
    if (found.flags & SP_SCAN_UNRECOGNISED &&
        outline->family->tokens.items[index].text == scan->entry)
        widen(scan, &outline->unclear, scanner);
}

/* All but a method becomes part of the struct, by a name or by braces of its own. */
static void record_member(Scan *scan, const Scanner *scanner, SpScanned found)
{
    SpOutline *outline = scan->outline;
    uint32_t owner = scan->scopes.items[scanner->scope].declaration;
    if (found.declared && found.flags & SP_SCAN_FUNCTION) {
        SpMention method = mention_by(scan, scanner, found.declared - 1);
        method.owner = owner;
        SP_PUSH(outline->declared, method);
        SP_PUSH(outline->needs,
                (SpNeed){SP_OFFERS_METHOD, method.when, owner, method.declaration, method.name});
    } else if (found.declared || found.flags & SP_SCAN_STAYS || scanner->state.block) {
        merge(outline, scanner->declaration, owner);
    }
}

static void record_effects(Scan *scan, const Scanner *scanner, SpScanned found)
{
    if (found.flags & SP_SCAN_LOCAL && !scan->runs_dead_statics)
        return;
    if (found.flags & SP_SCAN_EFFECT)
        keep(scan, scanner);
    if (found.called)
        SP_PUSH(scan->outline->called, mention_by(scan, scanner, found.called - 1));
}

static void step(Scan *scan, Scanner *scanner, uint32_t index)
{
    SpOutline *outline = scan->outline;
    const SpToken *token = &outline->family->tokens.items[index];
    if (scanner->scope && !scanner->state.depth && token->text == SP_ATOM_CLOSE_BRACE)
        close_scope(scan, scanner);
    else if (scanner->declaration == SP_NO_DECLARATION ||
             (sp_scan_is_between(&scanner->state) && token->text != SP_ATOM_SEMICOLON))
        begin_declaration(scan, scanner);
    outline->declaration[index] = merge(outline, outline->declaration[index], scanner->declaration);
    if (sp_scan_is_in_function(&scanner->state) && token->text != scan->static_ &&
        !sp_opens_bracket(token->text) && !sp_closes_bracket(token->text))
        return;

    SpScanned found = sp_scan_step(&scanner->state, token, index, word_of(scan, token));
    if (scan->scopes.items[scanner->scope].resumed.block == SP_WORD_STRUCT)
        record_member(scan, scanner, found);
    else
        record_global(scan, scanner, index, found);
    record_effects(scan, scanner, found);
    if (found.flags & SP_SCAN_UNBALANCED)
        widen(scan, &outline->unbalanced, scanner);
    if (found.flags & SP_SCAN_OPENS_SCOPE)
        open_scope(scan, scanner);
    if (!sp_scan_may_continue(&scanner->state))
        scanner->declaration = SP_NO_DECLARATION;
}

static void add_need(Scan *scan, SpNeed need)
{
    SpOutline *outline = scan->outline;
    uint32_t *latest = &scan->facts[need.name].latest_need;
    if (!need.when || (*latest && !memcmp(&outline->needs.items[*latest - 1], &need, sizeof need)))
        return;
    SP_PUSH(outline->needs, need);
    *latest = (uint32_t)outline->needs.count;
}

/* A string may name a function, as in [patchconstantfunc("F")]. */
static void record_string(Scan *scan, const SpToken *token, SpNeed need)
{
    const char *quoted = sp_atom_text(scan->atoms, token->text);
    const char *name = (strrchr(quoted, ':') ?: quoted) + 1;
    if (!*name || strchr(name, ' '))
        return;
    need.name = sp_atom_n(scan->atoms, name, strlen(name) - 1);
    SP_PUSH(scan->outline->needs, need);
}

/* A name after a dot is a member, unless it is the scope of one, as in `s.Base::Method()`. */
static void record_name(Scan *scan, uint32_t index, SpNeed need)
{
    const SpTokens *tokens = &scan->outline->family->tokens;
    if (scan->after_dot &&
        (index + 1 == tokens->count || tokens->items[index + 1].text != SP_ATOM_SCOPE)) {
        SpNeed member = need;
        member.kind = SP_NEEDS_MEMBER_NAME;
        member.when = sp_and(scan->space, need.when, scan->after_dot);
        add_need(scan, member);
        need.when = sp_minus(scan->space, need.when, member.when);
    }
    add_need(scan, need);
}

static void record_use(Scan *scan, uint32_t index)
{
    const SpOutline *outline = scan->outline;
    const SpToken *token = &outline->family->tokens.items[index];
    SpNeed need = {SP_NEEDS_NAME, outline->when[index], outline->declaration[index],
                   SP_NO_DECLARATION, token->text};
    if (token->kind == SP_TOKEN_STRING)
        record_string(scan, token, need);
    else if (token->kind == SP_TOKEN_NAME)
        record_name(scan, index, need);
    if (token->text == SP_ATOM_DOT)
        scan->after_dot = sp_or(scan->space, scan->after_dot, need.when);
    else if (scan->after_dot)
        scan->after_dot = sp_minus(scan->space, scan->after_dot, need.when);
}

static void scan_token(Scan *scan, uint32_t index)
{
    /* Most tokens are for just the permutations of one scanner. */
    SP_EACH (scanner, scan->scanners) {
        if (scanner->when == scan->outline->when[index]) {
            step(scan, scanner, index);
            return;
        }
    }
    scan->next.count = 0;
    sp_map_clear(&scan->next_by_state);
    SP_EACH (scanner, scan->scanners) {
        Scanner moving = *scanner, staying = *scanner;
        moving.when = sp_and(scan->space, scanner->when, scan->outline->when[index]);
        staying.when = sp_minus(scan->space, scanner->when, moving.when);
        add_scanner(scan, &staying);
        if (moving.when)
            step(scan, &moving, index);
        add_scanner(scan, &moving);
    }
    Scanners spare = scan->scanners;
    scan->scanners = scan->next;
    scan->next = spare;
}

static void settle(SpOutline *outline, uint32_t *declaration)
{
    if (*declaration != SP_NO_DECLARATION)
        *declaration = group_of(outline, *declaration);
}

/* Makes everything refer to the declaration that stands for its group. */
static void settle_groups(SpOutline *outline)
{
    for (size_t i = 0; i < outline->family->tokens.count; i++)
        settle(outline, &outline->declaration[i]);
    SP_EACH (mention, outline->declared) {
        settle(outline, &mention->declaration);
        settle(outline, &mention->owner);
    }
    SP_EACH (mention, outline->called)
        settle(outline, &mention->declaration);
    SP_EACH (need, outline->needs) {
        settle(outline, &need->declaration);
        settle(outline, &need->other);
    }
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
    Scan scan = {outline,
                 family->space,
                 family->atoms,
                 sp_atom(family->atoms, family->shader->entry),
                 .static_ = sp_atom(family->atoms, "static"),
                 .uniform = sp_atom(family->atoms, "uniform"),
                 .keeps_resources = family->shader->options.numbers_as_dxc,
                 .runs_dead_statics = !sp_has_dxc_language(&family->shader->options)};
    scan.facts = sp_calloc(family->atoms->entries.count, sizeof *scan.facts);
    SP_PUSH(scan.scopes, (Scope){0});
    SP_PUSH(scan.scanners, (Scanner){.declaration = SP_NO_DECLARATION, .when = within});

    for (uint32_t i = 0; i < count; i++) {
        const SpToken *token = &family->tokens.items[i];
        outline->when[i] = i && token[-1].when == token->when
                               ? outline->when[i - 1]
                               : sp_and(family->space, token->when, within);
        outline->declaration[i] = SP_NO_DECLARATION;
        if (outline->when[i] && token->kind != SP_TOKEN_PRAGMA &&
            !sp_space_overflowed(family->space)) {
            scan_token(&scan, i);
            record_use(&scan, i);
        }
    }
    SP_EACH (scanner, scan.scanners) {
        if (scanner->scope || !sp_scan_is_between(&scanner->state))
            widen(&scan, &outline->unbalanced, scanner);
    }
    if (!sp_space_overflowed(family->space))
        settle_groups(outline);
    free(scan.facts);
    sp_map_free(&scan.next_by_state);
    SP_VEC_FREE(scan.scopes);
    SP_VEC_FREE(scan.scanners);
    SP_VEC_FREE(scan.next);
}

void sp_outline_free(SpOutline *outline)
{
    free(outline->when);
    free(outline->declaration);
    SP_VEC_FREE(outline->declarations);
    SP_VEC_FREE(outline->declared);
    SP_VEC_FREE(outline->called);
    SP_VEC_FREE(outline->needs);
}
