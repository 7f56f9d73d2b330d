/* Channels, their contents and claims about them, in words. */
#include "check/state.h"

#include <string.h>

static void add_letters(SpBuf *out, unsigned mask)
{
    sp_buf_putc(out, '.');
    for (unsigned channel = 0; channel < 4; channel++)
        if (mask >> channel & 1)
            sp_buf_putc(out, SP_CHANNEL_LETTERS[channel]);
}

const char *sp_channels_name(SpArena *arena, const SpPlacement *placement, unsigned mask)
{
    SpBuf out = {0};
    sp_buf_puts(&out, placement->target->name);
    if (mask != (1U << placement->format->channel_count) - 1)
        add_letters(&out, mask);
    return sp_buf_finish(&out, arena);
}

/* The length of the swizzle that ends the text, without its dot; 0 if there is none. */
static size_t swizzle_length(const char *text)
{
    const char *dot = strrchr(text, '.');
    size_t length = dot ? strlen(dot + 1) : 0;
    return length && length <= 4 &&
                   (strspn(dot + 1, "rgba") == length || strspn(dot + 1, "xyzw") == length)
               ? length
               : 0;
}

const char *sp_join_components(SpArena *arena, const char *const *texts, size_t count)
{
    size_t length = strlen(texts[0]);
    bool are_equal = true, are_components = swizzle_length(texts[0]) == 1 && !strchr(texts[0], ' ');
    for (size_t i = 1; i < count; i++) {
        are_equal &= strcmp(texts[0], texts[i]) == 0;
        are_components = are_components && strlen(texts[i]) == length &&
                         swizzle_length(texts[i]) == 1 && !memcmp(texts[0], texts[i], length - 1);
    }
    if (are_equal || !are_components)
        return are_equal ? texts[0] : NULL;
    SpBuf out = {0};
    sp_buf_puts(&out, texts[0]);
    for (size_t i = 1; i < count; i++)
        sp_buf_putc(&out, texts[i][length - 1]);
    return sp_buf_finish(&out, arena);
}

static bool is_unwritten(const SpChannelFacts *facts)
{
    return facts->kind == SP_HOLDS_NO_OUTPUT || facts->kind == SP_HOLDS_NOTHING;
}

static uint32_t last_assignment(const SpChannelFacts *facts)
{
    return facts->trail_length ? facts->trail[0] : 0;
}

unsigned sp_channels_alike(const SpSlotFacts *slot, unsigned mask)
{
    const SpChannelFacts *first = &slot->channels[sp_first_channel(mask)];
    unsigned alike = 0;
    for (unsigned channel = 0; channel < 4; channel++) {
        const SpChannelFacts *facts = &slot->channels[channel];
        if (is_unwritten(facts) == is_unwritten(first) && facts->defined == first->defined &&
            last_assignment(facts) == last_assignment(first))
            alike |= 1U << channel;
    }
    return alike & mask;
}

static const char *as_vector(SpArena *arena, const char *const *texts, size_t count)
{
    const char *joined = sp_join_components(arena, texts, count);
    if (joined)
        return joined;
    bool has_lists = false;
    for (size_t i = 0; i < count; i++)
        has_lists |= strchr(texts[i], ',') != NULL;
    SpBuf out = {0};
    for (size_t i = 0; i < count; i++)
        sp_buf_printf(&out, "%s%s", !i ? "(" : has_lists ? "; " : ", ", texts[i]);
    sp_buf_putc(&out, ')');
    return sp_buf_finish(&out, arena);
}

const char *sp_channels_state(SpArena *arena, const SpPlacement *placement, const SpSlotFacts *slot,
                              unsigned mask)
{
    const SpChannelFacts *first = &slot->channels[sp_first_channel(mask)];
    const char *name = sp_channels_name(arena, placement, mask);
    if (is_unwritten(first))
        return sp_arena_printf(arena, "%s is never written", name);
    if (first->defined != SP_PROVED)
        return sp_arena_printf(arena, "%s %s written on every path", name,
                               first->defined == SP_VIOLATED ? "is not" : "may not be");
    const char *texts[4];
    size_t count = 0;
    for (unsigned channel = 0; channel < 4; channel++)
        if (mask >> channel & 1)
            texts[count++] = slot->channels[channel].text;
    return sp_arena_printf(arena, "%s is %s", name, as_vector(arena, texts, count));
}

/* `picked` has a bit for each of the contract's `count` channels that is meant. */
static const char *value_words(SpArena *arena, const SpContract *contract, unsigned picked,
                               size_t count)
{
    const char *name = contract->value_name, *texts[4];
    size_t swizzle = name ? swizzle_length(name) : 0, used = 0;
    if (name &&
        (picked == (1U << count) - 1 || swizzle == 1 || name[strspn(name, SP_NAME_LETTERS ".:[]")]))
        return name;
    for (size_t i = 0; i < count; i++) {
        if (!(picked >> i & 1))
            continue;
        if (!name)
            texts[used++] = sp_arena_printf(arena, "%.9g",
                                            contract->numbers[contract->number_count > 1 ? i : 0]);
        else if (i < swizzle)
            texts[used++] = sp_arena_printf(arena, "%.*s%c", (int)(strlen(name) - swizzle), name,
                                            name[strlen(name) - swizzle + i]);
        else
            texts[used++] = sp_arena_printf(arena, "%s.%c", name, SP_CHANNEL_LETTERS[i]);
    }
    return used ? as_vector(arena, texts, used) : "";
}

static const char *bit_words(SpArena *arena, uint32_t bits)
{
    SpBuf out = {0};
    sp_buf_puts(&out, bits & (bits - 1) ? "bits" : "bit");
    const char *separator = " ";
    for (unsigned bit = 0; bit < 32; bit++) {
        if (bits >> bit & 1) {
            sp_buf_printf(&out, "%s%u", separator, bit);
            separator = ", ";
        }
    }
    return sp_buf_finish(&out, arena);
}

static const char *claim_words(SpArena *arena, const SpContract *contract)
{
    const char *target = sp_arena_printf(arena, "%s%s%s", contract->target->name,
                                         *contract->swizzle ? "." : "", contract->swizzle);
    size_t count = contract->number_count ? contract->number_count : 1;
    switch (contract->claim) {
    case SP_CLAIM_WRITTEN:
        return sp_arena_printf(arena, "%s is %swritten", target, contract->written ? "" : "not ");
    case SP_CLAIM_EQUALS:
        return sp_arena_printf(arena, "%s equals %s", target,
                               value_words(arena, contract, (1U << count) - 1, count));
    case SP_CLAIM_FROM:
        return sp_arena_printf(arena, "%s depends on %s for some inputs", target,
                               contract->value_name);
    case SP_CLAIM_NOT_FROM:
        return sp_arena_printf(arena, "%s does not depend on %s", target, contract->value_name);
    default:
        return sp_arena_printf(arena, "%s has %d in %s", target,
                               contract->claim == SP_CLAIM_ONE_BITS,
                               bit_words(arena, contract->bit_mask));
    }
}

const char *sp_contract_words(SpArena *arena, const SpContract *contract)
{
    const char *words = claim_words(arena, contract);
    return contract->given ? sp_arena_printf(arena, "%s, given %s", words, contract->given) : words;
}

const char *sp_contract_expectation(SpArena *arena, const SpContract *contract,
                                    const SpFormat *format, unsigned mask)
{
    const char *channels = sp_contract_channels(contract, format);
    unsigned picked = 0;
    for (size_t i = 0; channels[i]; i++)
        picked |= (mask >> sp_channel_index(channels[i]) & 1) << i;
    switch (contract->claim) {
    case SP_CLAIM_WRITTEN:
        return contract->written ? "a value on every path" : "no write";
    case SP_CLAIM_EQUALS:
        return value_words(arena, contract, picked, strlen(channels));
    case SP_CLAIM_FROM:
        return sp_arena_printf(arena, "a value that depends on %s", contract->value_name);
    case SP_CLAIM_NOT_FROM:
        return sp_arena_printf(arena, "a value that does not depend on %s", contract->value_name);
    default:
        return sp_arena_printf(arena, "%d in %s", contract->claim == SP_CLAIM_ONE_BITS,
                               bit_words(arena, contract->bit_mask));
    }
}
