/* Lays token lists of disjoint permutations over one another. Their order among each other is free,
 * so they are lined up on the names of macros, which are then expanded once for both. */
#include "pp/preprocessor.h"

/* How far ahead a partner is looked for, which keeps long bodies linear. */
enum { FARTHEST_PARTNER = 32 };

static size_t find_partner(const SpTokens *tokens, size_t from, const SpToken *name)
{
    for (size_t i = from; i < tokens->count && i - from < FARTHEST_PARTNER; i++) {
        if (tokens->items[i].text == name->text)
            return i;
    }
    return tokens->count;
}

static void push_space_of(SpTokens *out, const SpToken *token)
{
    if (token->flags & SP_TOKEN_SPACED)
        SP_PUSH(*out, (SpToken){.when = token->when, .kind = SP_TOKEN_SPACE});
}

void sp_tokens_overlay(SpPreprocessor *pp, SpTokens *tokens, const SpTokens *more)
{
    SpTokens joined = {0};
    size_t next = 0;
    SP_EACH (token, *more) {
        size_t partner =
            sp_macro_find(pp, token->text) ? find_partner(tokens, next, token) : tokens->count;
        if (partner == tokens->count) {
            SP_PUSH(joined, *token);
            continue;
        }
        while (next < partner)
            SP_PUSH(joined, tokens->items[next++]);
        SpToken both = tokens->items[next++];
        push_space_of(&joined, &both);
        push_space_of(&joined, token);
        both.flags &= ~SP_TOKEN_SPACED;
        both.when = sp_or(pp->space, both.when, token->when);
        SP_PUSH(joined, both);
    }
    while (next < tokens->count)
        SP_PUSH(joined, tokens->items[next++]);
    SP_VEC_FREE(*tokens);
    *tokens = joined;
}
