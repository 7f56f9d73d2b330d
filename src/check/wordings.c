/* A claim's names and expressions are expanded as the source would expand them, so their wording
 * can differ between permutations. So can the declarations that an expression uses. */
#include "base/text.h"
#include "check/state.h"
#include "hlsl/types.h"
#include "slice/declarations.h"

#include <string.h>

enum { MAX_WORDINGS = 1024 };

typedef struct {
    SpFamily *family;
    SpOutline outline; /* scanned once an expression needs it */
    SpClaimPlan *claim;
} Speller;

/* The text of the first permutation of `set`. Returns the others that are sure to share it. */
static SpSet take_first_text(SpFamily *family, const SpTokens *tokens, SpSet set, SpStrings *words)
{
    SpChoice point[SP_MAX_AXES];
    SpSet last = SP_ALL;
    sp_set_first(family->space, set, point);
    SP_EACH (token, *tokens) {
        bool is_in = sp_set_contains(family->space, token->when, point);
        if (is_in)
            SP_PUSH(*words, sp_atom_text(family->atoms, token->text));
        if (token->when != last)
            set = (is_in ? sp_and : sp_minus)(family->space, set, token->when);
        last = token->when;
    }
    return set;
}

static bool is_at(const SpStrings *words, size_t at, const char *text)
{
    return at < words->count && !strcmp(words->items[at], text);
}

static bool is_word(const SpStrings *words, size_t at)
{
    const char *word = at < words->count ? words->items[at] : "";
    const char *colon = strchr(word, ':');
    return sp_is_identifier(colon ? colon + 1 : word);
}

/* One past the bracket that closes the one at `at`, or SIZE_MAX. */
static size_t skip_brackets(const SpStrings *words, size_t at)
{
    for (int depth = 0; at < words->count; at++) {
        depth += (is_at(words, at, "(") || is_at(words, at, "[")) -
                 (is_at(words, at, ")") || is_at(words, at, "]"));
        if (!depth)
            return at + 1;
    }
    return SIZE_MAX;
}

static bool is_buffer_member(const SpShader *shader, const char *name, const char *member)
{
    for (size_t i = 0; i < shader->uniform_buffer_count; i++) {
        const SpUniformBuffer *buffer = &shader->uniform_buffers[i];
        for (size_t k = 0; !strcmp(buffer->name, name) && k < buffer->member_count; k++)
            if (!strcmp(buffer->members[k].name, member))
                return true;
    }
    return false;
}

/* Makes one word of Function:local, and of View.Time as the preprocessor does. A colon that a '?'
 * in the same brackets waits for is that operator's. */
static void join_words(SpFamily *family, SpStrings *words)
{
    SP_VEC(size_t) waiting = {0};
    size_t kept = 0;
    SP_PUSH(waiting, 0);
    for (size_t at = 0; at < words->count; at++) {
        const char *word = words->items[at];
        bool is_pair = is_word(words, at) && is_word(words, at + 2) && !is_at(words, kept - 1, ".");
        if (is_pair && is_at(words, at + 1, ":") && !SP_LAST(waiting))
            word = sp_arena_printf(family->arena, "%s:%s", word, words->items[at += 2]);
        else if (is_pair && is_at(words, at + 1, ".") &&
                 is_buffer_member(family->shader, word, words->items[at + 2]))
            word = sp_arena_printf(family->arena, "%s_%s", word, words->items[at += 2]);
        else if (*word == '(' || *word == '[')
            SP_PUSH(waiting, 0);
        else if (*word == ')' || *word == ']')
            waiting.count -= waiting.count > 1;
        else if (*word == '?')
            SP_LAST(waiting)++;
        else if (!strcmp(word, ":") && SP_LAST(waiting))
            SP_LAST(waiting)--;
        words->items[kept++] = word;
    }
    words->count = kept;
    SP_VEC_FREE(waiting);
}

static bool starts_name(const SpStrings *words, size_t at)
{
    static const char *const keywords[] = {"true",  "false",  "unsigned",
                                           "const", "vector", "matrix"};
    if (!is_word(words, at) || is_at(words, at - 1, ".") || is_at(words, at + 1, "(") ||
        is_at(words, at + 1, "::") || (is_at(words, at - 1, "::") && is_word(words, at - 2)))
        return false;
    for (size_t i = 0; i < SP_COUNT_OF(keywords); i++)
        if (is_at(words, at, keywords[i]))
            return false;
    return !hlsl_numeric_named(words->items[at], false);
}

/* The name that starts there, with its members and indices. Sets `*end` past it. */
static const char *spell_name(SpArena *arena, const SpStrings *words, size_t at, size_t *end)
{
    SpBuf name = {0};
    sp_buf_printf(&name, "%s%s", is_at(words, at - 1, "::") ? "::" : "", words->items[at]);
    for (at++;;) {
        size_t close = is_at(words, at, "[") ? skip_brackets(words, at) : SIZE_MAX;
        if (close != SIZE_MAX) {
            for (size_t open = at; at < close; at++)
                sp_buf_printf(&name, "%s%s", at > open + 1 && at + 1 < close ? " " : "",
                              words->items[at]);
        } else if (is_at(words, at, ".") && is_word(words, at + 1) && !is_at(words, at + 2, "(")) {
            sp_buf_printf(&name, ".%s", words->items[at + 1]);
            at += 2;
        } else {
            *end = at;
            return sp_buf_finish(&name, arena);
        }
    }
}

static SpPhrase make_phrase(SpFamily *family, SpStrings words)
{
    join_words(family, &words);
    while (words.count > 2 && is_at(&words, 0, "(") && skip_brackets(&words, 0) == words.count)
        words = (SpStrings){words.items + 1, words.count - 2, 0};
    SpPhrase phrase = {.is_expression = words.count != 0};
    SpBuf text = {0};
    for (size_t at = 0, end; at < words.count; at++) {
        sp_buf_printf(&text, "%s%s", at ? " " : "", words.items[at]);
        if (!starts_name(&words, at))
            continue;
        SP_ARENA_PUSH(family->arena, phrase.names, spell_name(family->arena, &words, at, &end));
        phrase.is_expression &= at != is_at(&words, 0, "::") || end != words.count;
    }
    phrase.spaced = sp_buf_finish(&text, family->arena);
    phrase.text = phrase.is_expression || !words.count ? phrase.spaced : *phrase.names.items;
    return phrase;
}

static bool needs_prelude(const SpPhrase *phrases, size_t index)
{
    return phrases[index].is_expression || strchr(phrases[index].text, '[') ||
           (index == SP_PHRASE_GIVEN && *phrases[index].text);
}

/* The declarations that the wording's words may mean, with all that those use. */
static void find_prelude(Speller *speller, const SpWording *wording, SpTokens *prelude)
{
    SpFamily *family = speller->family;
    SpTokens words = {0};
    for (size_t i = 0; i < speller->claim->texts.count; i++) {
        char *rest = sp_arena_strdup(family->arena, wording->phrases[i].spaced);
        while (rest && needs_prelude(wording->phrases, i))
            SP_PUSH(words, (SpToken){.text = sp_atom(family->atoms, strsep(&rest, " ")),
                                     .when = wording->when});
    }
    if (words.count && !speller->outline.family)
        sp_outline_scan(&speller->outline, family, family->valid);
    if (words.count)
        sp_outline_list_needed(&speller->outline, &words, prelude);
    SP_VEC_FREE(words);
}

static bool is_full(const Speller *speller)
{
    return speller->claim->wordings.count >= MAX_WORDINGS;
}

static void add_with_preludes(Speller *speller, SpWording wording)
{
    SpFamily *family = speller->family;
    SpTokens prelude = {0};
    find_prelude(speller, &wording, &prelude);
    for (SpSet left = wording.when; left && !is_full(speller);
         left = sp_minus(family->space, left, wording.when)) {
        SpStrings words = {0};
        SpBuf text = {0};
        wording.when = take_first_text(family, &prelude, left, &words);
        SP_EACH (word, words)
            sp_buf_printf(&text, "%s\n", *word);
        wording.prelude = sp_buf_finish(&text, family->arena);
        SP_ARENA_PUSH(family->arena, speller->claim->wordings, wording);
        SP_VEC_FREE(words);
    }
    SP_VEC_FREE(prelude);
}

static void add_the_rest(Speller *speller)
{
    SpFamily *family = speller->family;
    SpWording rest = {speller->claim->when,
                      .obstacle =
                          "the macros and declarations that it uses differ in too many ways"};
    SP_EACH (wording, speller->claim->wordings)
        rest.when = sp_minus(family->space, rest.when, wording->when);
    if (rest.when)
        SP_ARENA_PUSH(family->arena, speller->claim->wordings, rest);
}

static void spell_claim(Speller *speller)
{
    SpFamily *family = speller->family;
    const SpClaimPlan *claim = speller->claim;
    size_t count = claim->texts.count;
    SpTokens *expanded = sp_calloc(count, sizeof *expanded);
    for (size_t i = 0; i < count; i++)
        sp_family_expand(family, claim->texts.items[i], claim->when, &expanded[i]);
    for (SpSet left = claim->when; left && !is_full(speller);) {
        SpWording wording = {left, .phrases = SP_NEW(family->arena, SpPhrase, count)};
        for (size_t i = 0; i < count; i++) {
            SpStrings words = {0};
            wording.when = take_first_text(family, &expanded[i], wording.when, &words);
            wording.phrases[i] = make_phrase(family, words);
            SP_VEC_FREE(words);
        }
        add_with_preludes(speller, wording);
        left = sp_minus(family->space, left, wording.when);
    }
    add_the_rest(speller);
    for (size_t i = 0; i < count; i++)
        SP_VEC_FREE(expanded[i]);
    free(expanded);
}

void sp_find_wordings(SpSubject *subject)
{
    Speller speller = {.family = subject->family};
    SP_EACH (claim, subject->claims) {
        speller.claim = claim;
        spell_claim(&speller);
    }
    sp_outline_free(&speller.outline);
}

bool sp_is_expression(SpFamily *family, const char *text)
{
    SpTokens tokens = {0};
    SpStrings words = {0};
    sp_family_lex(family, text, &tokens);
    take_first_text(family, &tokens, SP_ALL, &words);
    bool is_expression = make_phrase(family, words).is_expression;
    SP_VEC_FREE(words);
    SP_VEC_FREE(tokens);
    return is_expression;
}
