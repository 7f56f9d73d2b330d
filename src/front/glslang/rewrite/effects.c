/* Side effects, which tell whether an expression may be repeated. Overloads and methods of one name
 * count as one function. */
#include "front/glslang/rewrite/names.h"

#include "base/text.h"

enum { WRITES_ARGUMENTS = 1, WRITES_ELSEWHERE = 2 };

bool sp_is_assignment(const Text *text, int at)
{
    const char *token = word(text, at);
    return ispunct((unsigned char)*token) && sp_word_in(token, "= += -= *= /= %= &= |= ^= <<= >>=");
}

static bool is_step(const Text *text, int at)
{
    return is(text, at, "++") || is(text, at, "--");
}

static unsigned effects_of_call(Text *text, int at)
{
    if (!is(text, at + 1, "(") || !is_name(text, at))
        return 0;
    const char *name = word(text, at);
    if (sp_last_declaration(text, name))
        return (unsigned)sp_map_get(&text->names->effects, sp_hash_text(name));
    if (sp_word_in(name, "modf frexp sincos GetDimensions"))
        return WRITES_ARGUMENTS;
    bool writes = sp_starts_with(name, "Interlocked") ||
                  sp_word_in(name, "Store Store2 Store3 Store4 Append Consume IncrementCounter "
                                   "DecrementCounter clip");
    return writes ? WRITES_ELSEWHERE : 0;
}

/* Whether the name at `at` is of something that outlives a call of the function. */
static bool outlives(Text *text, int at, const Declaration *function)
{
    const Declaration *found = is_name(text, at) ? sp_resolve(text, at) : NULL;
    if (!found || found->kind != VARIABLE || sp_find_qualifier(text, found, "const") != NONE)
        return false;
    return sp_find_qualifier(text, found, "static groupshared") != NONE ||
           (found->owner != NONE && found->owner == function->owner) ||
           (found->type.traits & RESOURCE);
}

static bool writes_elsewhere(Text *text, const Declaration *function, int at)
{
    if (sp_is_assignment(text, at) || is_step(text, at))
        return outlives(text, sp_operand_start(text, at), function) ||
               (is_step(text, at) && outlives(text, at + 1, function));
    unsigned effects = effects_of_call(text, at);
    if (effects == WRITES_ARGUMENTS) {
        for (int start = at + 2; start < partner(text, at + 1);
             start = sp_argument_end(text, start) + 1)
            if (outlives(text, start, function) &&
                !(sp_resolve(text, start)->type.traits & (TEXTURE | SAMPLER)))
                return true;
    }
    return (effects & WRITES_ELSEWHERE) || is(text, at, "discard");
}

static void note_function(Text *text, const Declaration *function)
{
    int open = function->name + 1, body = sp_function_body(text, open);
    SpHash key = sp_hash_text(word(text, function->name));
    uint64_t effects = sp_map_get(&text->names->effects, key);
    if (sp_range_has(text, open, partner(text, open), "out inout"))
        effects |= WRITES_ARGUMENTS;
    for (int at = body; at < partner(text, body) && !(effects & WRITES_ELSEWHERE); at++)
        if (writes_elsewhere(text, function, at))
            effects |= WRITES_ELSEWHERE;
    if (effects)
        sp_map_put(&text->names->effects, key, effects);
}

/* Callees come before their callers, but for those that have a prototype. */
static void note_functions(Text *text)
{
    text->names->has_effects = true;
    for (int round = 0, rounds = 1; round < rounds; round++) {
        SP_EACH (function, text->names->all) {
            if (function->kind != FUNCTION)
                continue;
            note_function(text, function);
            if (sp_function_body(text, function->name + 1) == NONE)
                rounds = 2;
        }
    }
}

bool sp_has_effects(Text *text, int start, int end)
{
    for (int at = start; at < end; at++) {
        if (is(text, at + 1, "(") && sp_last_declaration(text, word(text, at)) &&
            !text->names->has_effects)
            note_functions(text);
        if (sp_is_assignment(text, at) || is_step(text, at) || effects_of_call(text, at))
            return true;
    }
    return false;
}
