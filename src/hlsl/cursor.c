/* The tokens that the permutations being checked all have, one after another. */
#include "hlsl/checker.h"

#define SPELLING(name, text) [CODE_##name] = (text),
static const char *const spellings[CODE_QUALIFIER] = {[CODE_END] = "the end",
                                                      HLSL_SPELLINGS(SPELLING)};
#define QUALIFIER_TEXT(name, text) text,
static const char *const qualifier_spellings[] = {HLSL_QUALIFIERS(QUALIFIER_TEXT)};

/* Reading a token costs one. Templates and #if that cuts across brackets read tokens again. */
enum { STEPS_PER_TOKEN = 256, FREE_STEPS = 20000000 };

const char *hlsl_spelling(HlslCode code)
{
    return spellings[code];
}

/* By atom. */
static HlslToken *classify_spellings(HlslChecker *c)
{
    SpAtom words[CODE_QUALIFIER], qualifiers[QUALIFIER_COUNT];
    for (int code = CODE_PLUS; code < CODE_QUALIFIER; code++)
        words[code] = sp_atom(c->atoms, spellings[code]);
    for (int i = 0; i < QUALIFIER_COUNT; i++)
        qualifiers[i] = sp_atom(c->atoms, qualifier_spellings[i]);
    HlslToken *known = SP_NEW(c->arena, HlslToken, c->atoms->entries.count);
    for (int code = CODE_PLUS; code < CODE_QUALIFIER; code++)
        known[words[code]].code = code;
    for (int i = 0; i < QUALIFIER_COUNT; i++)
        known[qualifiers[i]] = (HlslToken){
            .code = i < QUALIFIER_NUMBER_PRECISE ? CODE_QUALIFIER : CODE_NAME, .qualifier = i + 1};
    if (c->options.version < HLSL_2021)
        known[words[CODE_OPERATOR]].code = known[words[CODE_TYPENAME]].code = CODE_NAME;
    return known;
}

static void note_pragma(HlslChecker *c, uint32_t at, const SpToken *token)
{
    const char *text = strstr(hlsl_text(c, token->text), "pack_matrix");
    if (text && strstr(text, "_major"))
        HLSL_PUSH(c, c->packings, (HlslPacking){at, token->when, strstr(text, "row_") != NULL});
}

void hlsl_read_tokens(HlslChecker *c, const SpTokens *tokens)
{
    static const uint8_t by_kind[] = {
        [SP_TOKEN_NAME] = CODE_NAME,        [SP_TOKEN_NUMBER] = CODE_NUMBER,
        [SP_TOKEN_STRING] = CODE_STRING,    [SP_TOKEN_CHARACTER] = CODE_CHARACTER,
        [SP_TOKEN_PUNCTUATOR] = CODE_OTHER, [SP_TOKEN_OTHER] = CODE_OTHER,
        [SP_TOKEN_PRAGMA] = CODE_PRAGMA,    [SP_TOKEN_SPACE] = CODE_OTHER};
    const HlslToken *known = classify_spellings(c);
    HlslToken *read = SP_NEW(c->arena, HlslToken, tokens->count + 1);
    for (uint32_t i = 0; i < tokens->count; i++) {
        const SpToken *token = &tokens->items[i];
        HlslToken word = token->kind == SP_TOKEN_PRAGMA ? (HlslToken){0} : known[token->text];
        read[i] = (HlslToken){token->text, token->when, word.code ?: by_kind[token->kind],
                              word.qualifier, 0};
        if (token->kind == SP_TOKEN_PRAGMA)
            note_pragma(c, i, token);
    }
    read[tokens->count] = (HlslToken){.when = SP_ALL, .code = CODE_END};
    c->tokens = read;
    c->given = tokens->items;
    if (c->options.is_for_lifting) {
        hlsl_lead_with_operators(c, read, tokens->count);
        hlsl_join_literals(c, read, tokens->count);
    }
    c->steps_left = FREE_STEPS + (uint64_t)STEPS_PER_TOKEN * tokens->count;
}

void hlsl_spend_step(HlslChecker *c)
{
    if (!c->steps_left--)
        hlsl_give_up(c);
}

void hlsl_give_up(HlslChecker *c)
{
    hlsl_report(c, HLSL_FAULT_LIMIT, c->now.at + 1,
                "the source is read too many times here: templates multiply, or too many #ifs cut "
                "into one statement");
    longjmp(c->give_up, 1);
}

static uint32_t find_present(HlslChecker *c, uint32_t at)
{
    while (c->tokens[at].code == CODE_PRAGMA || !hlsl_holds(c, c->tokens[at].when))
        at++;
    return at;
}

const HlslToken *hlsl_peek(HlslChecker *c)
{
    static const HlslToken second_half = {.when = SP_ALL, .code = CODE_GREATER};
    c->now.at = find_present(c, c->now.at);
    return c->now.is_half_taken ? &second_half : &c->tokens[c->now.at];
}

HlslCode hlsl_ahead(HlslChecker *c, unsigned count)
{
    uint32_t at = find_present(c, c->now.at);
    for (; count && c->tokens[at].code != CODE_END; count--)
        at = find_present(c, at + 1);
    return c->tokens[at].code;
}

const HlslToken *hlsl_take(HlslChecker *c)
{
    const HlslToken *token = hlsl_peek(c);
    hlsl_spend_step(c);
    c->now.at += token->code != CODE_END;
    c->now.is_half_taken = false;
    return token;
}

bool hlsl_is_next(HlslChecker *c, HlslCode code)
{
    const HlslToken *token = &c->tokens[c->now.at];
    if (c->now.is_half_taken)
        return code == CODE_GREATER;
    if (token->when == SP_ALL && token->code != CODE_PRAGMA)
        return token->code == code;
    SpSet matching = SP_NONE;
    for (SpSet open = c->now.set; open; token++) {
        if (token->code == CODE_PRAGMA)
            continue;
        if (token->code == code)
            matching = sp_or(c->space, matching, sp_and(c->space, open, token->when));
        open = sp_minus(c->space, open, token->when);
    }
    return hlsl_holds(c, matching);
}

bool hlsl_accept(HlslChecker *c, HlslCode code)
{
    return hlsl_is_next(c, code) && hlsl_take(c);
}

void hlsl_expect(HlslChecker *c, HlslCode code)
{
    if (hlsl_accept(c, code))
        return;
    /* A missing ';' belongs to the line that lacks it. */
    uint32_t last = c->now.at;
    while (last && !hlsl_holds(c, c->tokens[last - 1].when))
        last--;
    if (code == CODE_SEMICOLON && last)
        hlsl_abandon(c, HLSL_FAULT_SYNTAX, last, "expected ';' after '%.40s'",
                     sp_as_utf8(c->arena, hlsl_text(c, c->tokens[last - 1].text)));
    hlsl_expected(c, sp_arena_printf(c->arena, "'%s'", spellings[code]));
}

SpAtom hlsl_expect_name(HlslChecker *c)
{
    if (hlsl_peek(c)->code != CODE_NAME)
        hlsl_expected(c, "a name");
    return hlsl_take(c)->text;
}

bool hlsl_accept_word(HlslChecker *c, const char *word)
{
    return !strcmp(hlsl_text(c, hlsl_peek(c)->text), word) && hlsl_take(c);
}

bool hlsl_accept_greater(HlslChecker *c)
{
    if (hlsl_peek(c)->code != CODE_SHIFT_RIGHT)
        return hlsl_accept(c, CODE_GREATER);
    c->now.is_half_taken = true;
    return true;
}

uint32_t hlsl_here(HlslChecker *c)
{
    hlsl_peek(c);
    return c->now.at + 1;
}

static bool opens(HlslCode code)
{
    return code == CODE_OPEN_PAREN || code == CODE_OPEN_BRACKET || code == CODE_OPEN_BRACE;
}

static bool closes(HlslCode code)
{
    return code == CODE_CLOSE_PAREN || code == CODE_CLOSE_BRACKET || code == CODE_CLOSE_BRACE;
}

/* Only a pair of brackets that differ in their conditions makes the permutations part. */
void hlsl_skip_brackets(HlslChecker *c)
{
    const HlslToken *first = hlsl_peek(c);
    HlslCode opener = first->code, closer = opener + 1;
    SP_VEC(SpSet) open = {0};
    do {
        const HlslToken *token = &c->tokens[c->now.at];
        if (token->code == CODE_END)
            hlsl_expect(c, closer);
        hlsl_spend_step(c);
        c->now.at++;
        bool is_bracket = token->code == opener || token->code == closer;
        SpSet when = is_bracket ? sp_and(c->space, c->now.set, token->when) : SP_NONE;
        if (when && token->code == opener) {
            HLSL_PUSH(c, open, when);
        } else if (when && open.count) {
            if (when != SP_LAST(open) && hlsl_holds(c, when))
                hlsl_holds(c, SP_LAST(open));
            open.count--;
        }
    } while (open.count);
}

void hlsl_skip_item(HlslChecker *c)
{
    for (unsigned angles = 0;;) {
        HlslCode code = hlsl_peek(c)->code;
        bool is_greater = code == CODE_GREATER || code == CODE_SHIFT_RIGHT;
        if (closes(code) || code == CODE_END || code == CODE_SEMICOLON ||
            (!angles && (code == CODE_COMMA || code == CODE_ASSIGN || is_greater)))
            return;
        if (opens(code)) {
            hlsl_skip_brackets(c);
        } else if (is_greater) {
            angles -= hlsl_accept_greater(c);
        } else {
            const HlslToken *token = hlsl_take(c);
            if (code != CODE_NAME || !hlsl_is_next(c, CODE_LESS))
                continue;
            const HlslSymbol *symbol = hlsl_find(c, token->text);
            if (!symbol || symbol->kind == SYMBOL_TYPE_TEMPLATE || symbol->template_)
                angles += hlsl_accept(c, CODE_LESS);
        }
    }
}

void hlsl_skip_arguments(HlslChecker *c)
{
    hlsl_expect(c, CODE_LESS);
    do
        hlsl_skip_item(c);
    while (hlsl_accept(c, CODE_COMMA));
    if (!hlsl_accept_greater(c))
        hlsl_expected(c, "'>'");
}
