/* Reads the top-level declarations of a few permutations. An entry point is a function that nothing
 * else names; its attributes and the semantics of its signature tell the stage. */
#include "import/survey.h"

#include <string.h>

enum { SAMPLE_SIZE = 16 };
enum { HAS_POSITION = 1, HAS_PIXEL_OUTPUT = 2, HAS_SEMANTIC = 4 };

typedef struct {
    SpAtoms *atoms;
    SP_VEC(SpToken) tokens;
    SpMap semantics_by_struct, uses;
    SpEntryPoints *found;
} Scan;

static const char *text_at(const Scan *scan, size_t at)
{
    return sp_atom_text(scan->atoms, scan->tokens.items[at].text);
}

static bool is_at(const Scan *scan, size_t at, SpAtom text)
{
    return at < scan->tokens.count && scan->tokens.items[at].text == text;
}

/* The position after the bracket that closes the one at `at`. Each follows its opener in
 * SP_KNOWN_ATOMS. */
static size_t skip_brackets(const Scan *scan, size_t at)
{
    SpAtom opener = scan->tokens.items[at++].text;
    for (size_t depth = 1; depth && at < scan->tokens.count; at++)
        depth += (size_t)is_at(scan, at, opener) - is_at(scan, at, opener + 1);
    return at;
}

/* Of the semantics in a range of tokens, and in the structs that it names. */
static unsigned read_semantics(const Scan *scan, size_t at, size_t end)
{
    unsigned semantics = 0;
    for (; at < end; at++) {
        const char *text = text_at(scan, at);
        semantics |= sp_map_get(&scan->semantics_by_struct, sp_key(scan->tokens.items[at].text, 0));
        if (!at || !is_at(scan, at - 1, SP_ATOM_COLON))
            continue;
        semantics |= HAS_SEMANTIC;
        if (strncasecmp(text, "SV_Position", 11) == 0 || strncasecmp(text, "POSITION", 8) == 0)
            semantics |= HAS_POSITION;
        if (strncasecmp(text, "SV_Target", 9) == 0 || strncasecmp(text, "SV_Depth", 8) == 0)
            semantics |= HAS_PIXEL_OUTPUT;
    }
    return semantics;
}

static SpStage read_attributes(const Scan *scan, size_t at, size_t end)
{
    static const char *const marks[SP_FIRST_NATIVE_STAGE] = {
        [SP_STAGE_COMPUTE] = "numthreads",
        [SP_STAGE_GEOMETRY] = "maxvertexcount",
        [SP_STAGE_HULL] = "patchconstantfunc",
        [SP_STAGE_DOMAIN] = "domain", /* a hull shader has this too, so it comes later */
    };
    for (SpStage stage = SP_STAGE_COMPUTE; stage < SP_FIRST_NATIVE_STAGE; stage++)
        for (size_t i = at; i + 1 < end; i++)
            if (is_at(scan, i, SP_ATOM_OPEN_BRACKET) &&
                strcasecmp(text_at(scan, i + 1), marks[stage]) == 0)
                return stage;
    return SP_STAGE_COUNT;
}

/* The function's head runs from `start` to `body`, with its parameters from `open`. */
static SpStage read_stage(const Scan *scan, size_t start, size_t open, size_t body)
{
    SpStage marked = read_attributes(scan, start, open);
    if (marked != SP_STAGE_COUNT)
        return marked;
    size_t after = skip_brackets(scan, open);
    unsigned outputs = read_semantics(scan, start, open) | read_semantics(scan, after, body);
    unsigned inputs = 0;
    bool is_output = false, has_output = false;
    for (size_t at = open; at < after; at++) {
        if (is_at(scan, at, SP_ATOM_COMMA))
            is_output = false;
        is_output |= !strcmp(text_at(scan, at), "out") || !strcmp(text_at(scan, at), "inout");
        has_output |= is_output;
        *(is_output ? &outputs : &inputs) |= read_semantics(scan, at, at + 1);
    }
    if (outputs & HAS_POSITION && !(outputs & HAS_PIXEL_OUTPUT))
        return SP_STAGE_VERTEX;
    bool only_clips =
        inputs & HAS_POSITION && !has_output && !strcmp(text_at(scan, open - 2), "void");
    bool returns_semantic = is_at(scan, after, SP_ATOM_COLON);
    return outputs & HAS_PIXEL_OUTPUT || only_clips || returns_semantic ? SP_STAGE_PIXEL
                                                                        : SP_STAGE_COUNT;
}

static void add_function(Scan *scan, size_t start, size_t open, size_t body)
{
    const char *name = text_at(scan, open - 1);
    if (sp_map_get(&scan->uses, sp_hash_text(name)))
        return;
    SP_EACH (known, *scan->found)
        if (known->name == name)
            return;
    SP_PUSH(*scan->found, (SpEntryPoint){name, read_stage(scan, start, open, body)});
}

/* Notes the calls inside braces, and strings, which is how patchconstantfunc names a function. */
static void find_uses(Scan *scan)
{
    long depth = 0;
    for (size_t at = 0; at < scan->tokens.count; at++) {
        const char *text = text_at(scan, at);
        depth += is_at(scan, at, SP_ATOM_OPEN_BRACE) - is_at(scan, at, SP_ATOM_CLOSE_BRACE);
        if (scan->tokens.items[at].kind == SP_TOKEN_STRING && strlen(text) > 2)
            sp_map_put(&scan->uses, sp_hash(text + 1, strlen(text) - 2), 1);
        else if (depth > 0 && is_at(scan, at + 1, SP_ATOM_OPEN_PAREN))
            sp_map_put(&scan->uses, sp_hash_text(text), 1);
    }
}

static void find_functions(Scan *scan)
{
    for (size_t at = 0, start = 0, open = 0; at < scan->tokens.count;) {
        SpAtom text = scan->tokens.items[at].text;
        bool opens = text == SP_ATOM_OPEN_PAREN || text == SP_ATOM_OPEN_BRACKET ||
                     text == SP_ATOM_OPEN_BRACE;
        size_t next = opens ? skip_brackets(scan, at) : at + 1;
        if (text == SP_ATOM_OPEN_PAREN && !open && at >= start + 2 &&
            !is_at(scan, at - 2, SP_ATOM_COLON))
            open = at;
        if (text == SP_ATOM_OPEN_BRACE && open) {
            add_function(scan, start, open, at);
        } else if (text == SP_ATOM_OPEN_BRACE && strcmp(text_at(scan, start), "struct") == 0) {
            unsigned semantics = read_semantics(scan, at, next);
            if (semantics)
                sp_map_put(&scan->semantics_by_struct,
                           sp_key(scan->tokens.items[start + 1].text, 0), semantics);
        }
        if (text == SP_ATOM_OPEN_BRACE || text == SP_ATOM_SEMICOLON) {
            start = next;
            open = 0;
        }
        at = next;
    }
}

static void scan_each(Scan *scan, SpFamily *family, SpSet set, void (*pass)(Scan *scan))
{
    SpChoice point[SP_MAX_AXES];
    for (bool more = sp_set_first(family->space, set, point); more;
         more = sp_set_next(family->space, set, point)) {
        scan->tokens.count = 0;
        SP_EACH (token, family->tokens)
            if (token->kind != SP_TOKEN_PRAGMA &&
                sp_set_contains(family->space, token->when, point))
                SP_PUSH(scan->tokens, *token);
        pass(scan);
    }
}

void sp_survey_entry_points(SpFamily *family, SpEntryPoints *found)
{
    Scan scan = {.atoms = family->atoms, .found = found};
    SpSet sample = sp_set_sample(family->space, family->selected, SAMPLE_SIZE, 1);
    scan_each(&scan, family, sample, find_uses);
    scan_each(&scan, family, sample, find_functions);
    SP_VEC_FREE(scan.tokens);
    sp_map_free(&scan.semantics_by_struct);
    sp_map_free(&scan.uses);
}
