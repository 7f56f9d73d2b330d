/* Twelve optional interpolants make 4,096 signatures, so the conditional tokens are read as they
 * are: by one scanner for each set of permutations that agree on its state. Scanners merge again at
 * the end of each member. They only skim, and leave it to the compiler to find errors. */
#include "lint/signature.h"

#include "base/text.h"
#include "cond/point.h"

#include <string.h>

enum { DEEPEST_STRUCT = 32, MOST_SCANNERS = 1024, MOST_VISITS = 1 << 20 };

typedef enum { AT_TOP, IN_STRUCT_HEAD, IN_STRUCT, IN_PARAMETERS, AFTER_PARAMETERS } Scope;

enum { SAYS_IN = 1, SAYS_OUT = 2, IS_TYPEDEF = 4, WANTS_SEMANTIC = 8, IN_ANGLES = 16 };

/* Tokens are given as 1 + their index. */
typedef struct {
    uint32_t type, name, semantic;
    uint32_t elements; /* 0 for no array */
    SpAtom location;
    uint32_t flags;
} Declarator;

/* Has no padding, so that it can be compared as bytes. */
typedef struct {
    uint32_t scope; /* Scope */
    SpAtom owner;   /* the struct or the entry point */
    uint32_t result_type;
    uint32_t depth;     /* of the brackets being skipped */
    SpAtom bracket;     /* the outermost of those */
    SpAtom last_inside; /* within square brackets, the last word */
    Declarator declarator;
} State;

typedef struct {
    State state;
    SpSet when;
} Scanner;
typedef SP_VEC(Scanner) Scanners;

/* A base class and the type behind a typedef count as members without a semantic. */
typedef struct {
    Declarator declarator;
    SpSet when;
    size_t previous; /* 1 + the index of the same owner's member before it */
} Member;

typedef struct {
    SpFamily *family;
    SpAtom entry;
    SP_VEC(Member) members;
    SpMap last_member; /* by owner */
    SpSet has_entry, unclear;
    size_t visits;
} Reader;

static const SpToken *token_at(const Reader *reader, uint32_t number)
{
    return &reader->family->tokens.items[number - 1];
}

static const char *word_at(const Reader *reader, uint32_t number)
{
    return number ? sp_atom_text(reader->family->atoms, token_at(reader, number)->text) : "";
}

static void add_member(Reader *reader, SpAtom owner, Declarator declarator, SpSet when)
{
    if (!declarator.type)
        return;
    SP_PUSH(reader->members,
            (Member){declarator, when, sp_map_get(&reader->last_member, sp_key(owner, 0))});
    sp_map_put(&reader->last_member, sp_key(owner, 0), reader->members.count);
}

static void read_in_square_brackets(const Reader *reader, State *state, const SpToken *token)
{
    Declarator *declarator = &state->declarator;
    const SpAtoms *atoms = reader->family->atoms;
    int64_t size;
    if (declarator->type)
        declarator->elements =
            !declarator->elements && sp_value_as_integer(sp_atom_text(atoms, token->text), &size) &&
                    size > 0 && size <= UINT16_MAX
                ? (uint32_t)size
                : SP_UNKNOWN_EXTENT;
    else if (strcmp(sp_atom_text(atoms, state->last_inside), "location") == 0)
        declarator->location = token->text;
    state->last_inside = token->text;
}

static void skip(const Reader *reader, State *state, const SpToken *token)
{
    if (sp_opens_bracket(token->text))
        state->depth++;
    else if (token->text == SP_ATOM_CLOSE_PAREN || token->text == SP_ATOM_CLOSE_BRACKET ||
             token->text == SP_ATOM_CLOSE_BRACE)
        state->depth--;
    else if (state->bracket == SP_ATOM_OPEN_BRACKET && state->scope != AT_TOP)
        read_in_square_brackets(reader, state, token);
    if (!state->depth)
        state->bracket = state->last_inside = 0;
}

static void read_word(Reader *reader, Scanner *scanner, uint32_t number)
{
    State *state = &scanner->state;
    Declarator *declarator = &state->declarator;
    const char *word = word_at(reader, number);
    if (state->scope == IN_STRUCT_HEAD && !state->owner) {
        state->owner = token_at(reader, number)->text;
    } else if (state->scope == IN_STRUCT_HEAD) {
        add_member(reader, state->owner, (Declarator){.type = number}, scanner->when);
    } else if (declarator->flags & WANTS_SEMANTIC) {
        declarator->semantic = number;
        declarator->flags &= ~(unsigned)WANTS_SEMANTIC;
    } else if (declarator->flags & IN_ANGLES) {
        /* A geometry shader's outputs are those of its stream's element. */
        if (sp_ends_with(word_at(reader, declarator->name), "Stream"))
            declarator->name = number;
    } else if (!strcmp(word, "struct") || !strcmp(word, "class")) {
        if (state->scope == AT_TOP && !(declarator->flags & IS_TYPEDEF))
            *state = (State){.scope = IN_STRUCT_HEAD};
    } else if (!strcmp(word, "in") || !strcmp(word, "out") || !strcmp(word, "inout")) {
        declarator->flags |= (*word == 'i' ? SAYS_IN : 0) | (strcmp(word, "in") ? SAYS_OUT : 0);
    } else if (!strcmp(word, "typedef")) {
        declarator->flags |= IS_TYPEDEF;
    } else {
        declarator->type = declarator->name;
        declarator->name = number;
    }
}

static void read_opening(Reader *reader, Scanner *scanner, SpAtom bracket)
{
    State *state = &scanner->state;
    Declarator *declarator = &state->declarator;
    bool is_brace = bracket == SP_ATOM_OPEN_BRACE;
    if (state->scope == IN_STRUCT_HEAD && is_brace) {
        *state = (State){IN_STRUCT, .owner = state->owner};
    } else if (state->scope == AT_TOP && bracket == SP_ATOM_OPEN_PAREN && declarator->type &&
               token_at(reader, declarator->name)->text == reader->entry) {
        *state = (State){IN_PARAMETERS, reader->entry, .result_type = declarator->type};
    } else if (is_brace && !strcmp(word_at(reader, declarator->type), "namespace")) {
        *state = (State){.scope = AT_TOP};
    } else {
        if (state->scope == AFTER_PARAMETERS && is_brace) {
            if (strcmp(word_at(reader, declarator->type), "void") != 0)
                add_member(reader, reader->entry, *declarator, scanner->when);
            reader->has_entry = sp_or(reader->family->space, reader->has_entry, scanner->when);
            *state = (State){.scope = AT_TOP};
        }
        if (bracket != SP_ATOM_OPEN_BRACKET)
            *declarator = (Declarator){0};
        state->depth = 1;
        state->bracket = bracket;
    }
}

static void end_declarator(Reader *reader, Scanner *scanner, SpAtom end)
{
    State *state = &scanner->state;
    Declarator ended = state->declarator;
    if (state->scope == IN_STRUCT || state->scope == IN_PARAMETERS)
        add_member(reader, state->owner, ended, scanner->when);
    else if (ended.flags & IS_TYPEDEF && ended.type)
        add_member(reader, token_at(reader, ended.name)->text, (Declarator){.type = ended.type},
                   scanner->when);

    state->declarator = (Declarator){0};
    if (state->scope == IN_STRUCT && end == SP_ATOM_COMMA)
        state->declarator.name = ended.type;
    else if (state->scope == IN_PARAMETERS && end == SP_ATOM_CLOSE_PAREN)
        *state = (State){AFTER_PARAMETERS,
                         .declarator = {state->result_type, state->result_type, .flags = SAYS_OUT}};
    else if (end == SP_ATOM_CLOSE_BRACE || (state->scope != IN_STRUCT && end == SP_ATOM_SEMICOLON))
        *state = (State){.scope = AT_TOP};
}

static void step(Reader *reader, Scanner *scanner, uint32_t number)
{
    const SpToken *token = token_at(reader, number);
    uint32_t *flags = &scanner->state.declarator.flags;
    SpAtom text = token->text;
    if (scanner->state.depth)
        skip(reader, &scanner->state, token);
    else if (token->kind == SP_TOKEN_NAME)
        read_word(reader, scanner, number);
    else if (sp_opens_bracket(text))
        read_opening(reader, scanner, text);
    else if (text == SP_ATOM_COLON)
        *flags |= WANTS_SEMANTIC;
    else if (text == SP_ATOM_LESS)
        *flags |= IN_ANGLES;
    else if (text == SP_ATOM_GREATER || text == SP_ATOM_SHIFT_RIGHT)
        *flags &= ~(unsigned)IN_ANGLES;
    else if (text == SP_ATOM_SEMICOLON || text == SP_ATOM_CLOSE_PAREN ||
             text == SP_ATOM_CLOSE_BRACE || (text == SP_ATOM_COMMA && !(*flags & IN_ANGLES)))
        end_declarator(reader, scanner, text);
}

static void keep_scanner(Reader *reader, Scanners *scanners, Scanner scanner)
{
    SpSpace *space = reader->family->space;
    if (!scanner.when)
        return;
    SP_EACH (other, *scanners) {
        if (memcmp(&other->state, &scanner.state, sizeof scanner.state) == 0) {
            other->when = sp_or(space, other->when, scanner.when);
            return;
        }
    }
    if (scanners->count < MOST_SCANNERS)
        SP_PUSH(*scanners, scanner);
    else
        reader->unclear = sp_or(space, reader->unclear, scanner.when);
}

static void scan(Reader *reader)
{
    SpFamily *family = reader->family;
    Scanners scanners = {0}, next = {0};
    SP_PUSH(scanners, (Scanner){.when = family->valid});
    for (uint32_t number = 1; number <= family->tokens.count; number++) {
        const SpToken *token = token_at(reader, number);
        next.count = 0;
        SP_EACH (scanner, scanners) {
            Scanner moved = *scanner;
            /* Nearly all tokens stand in bodies, and need not split a set. */
            if (moved.state.bracket == SP_ATOM_OPEN_BRACE && token->text > SP_ATOM_CLOSE_BRACE) {
                keep_scanner(reader, &next, moved);
                continue;
            }
            moved.when = sp_and(family->space, scanner->when, token->when);
            scanner->when = sp_minus(family->space, scanner->when, token->when);
            if (moved.when)
                step(reader, &moved, number);
            keep_scanner(reader, &next, moved);
            keep_scanner(reader, &next, *scanner);
        }
        Scanners spare = scanners;
        scanners = next;
        next = spare;
    }
    SP_VEC_FREE(scanners);
    SP_VEC_FREE(next);
}

static size_t last_member_of(const Reader *reader, SpAtom owner)
{
    return sp_map_get(&reader->last_member, sp_key(owner, 0));
}

static void flatten(Reader *reader, const Member *member, SpSet when, int depth,
                    SpSignature *signature)
{
    SpSpace *space = reader->family->space;
    const Declarator *declarator = &member->declarator;
    SpAtom type = token_at(reader, declarator->type)->text;
    when = sp_and(space, when, member->when);
    if (!when)
        return;
    size_t inner = last_member_of(reader, type);
    if (declarator->semantic) {
        uint32_t elements = declarator->elements ? declarator->elements : 1;
        SP_PUSH(signature->values,
                (SpStageValue){token_at(reader, declarator->name),
                               token_at(reader, declarator->semantic), type,
                               inner ? SP_UNKNOWN_EXTENT : elements, declarator->location, when});
    } else if (!inner || depth == DEEPEST_STRUCT || ++reader->visits > MOST_VISITS) {
        reader->unclear = sp_or(space, reader->unclear, when);
    } else {
        for (; inner; inner = reader->members.items[inner - 1].previous)
            flatten(reader, &reader->members.items[inner - 1], when, depth + 1, signature);
    }
}

static int by_position(const void *first, const void *second)
{
    const SpStageValue *a = first, *b = second;
    return (a->semantic > b->semantic) - (a->semantic < b->semantic);
}

void sp_signature_read(SpFamily *family, bool wants_outputs, SpSignature *signature)
{
    Reader reader = {family, .entry = sp_atom(family->atoms, family->shader->entry)};
    scan(&reader);
    for (size_t at = last_member_of(&reader, reader.entry); at;) {
        const Member *member = &reader.members.items[at - 1];
        uint32_t says = member->declarator.flags & (SAYS_IN | SAYS_OUT);
        if (wants_outputs ? says & SAYS_OUT : says != SAYS_OUT)
            flatten(&reader, member, SP_ALL, 0, signature);
        at = member->previous;
    }
    SP_SORT(signature->values, by_position);
    signature->understood = sp_minus(family->space, reader.has_entry, reader.unclear);
    SP_VEC_FREE(reader.members);
    sp_map_free(&reader.last_member);
}
