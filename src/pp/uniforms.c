/* The manifest's uniform buffers. HLSL has no struct that holds both constants and textures, so
 * each member becomes a global of its own, and `View.Time` is respelt `View_Time`. A member that
 * no shader uses is then as dead as any other global. */
#include "pp/preprocessor.h"

#include "pp/hlsl.h"
#include "pp/lexer.h"

#include <string.h>

static void SP_PRINTF(4, 5)
    declare(SpPreprocessor *pp, SpPlace place, SpSet when, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = sp_arena_vprintf(pp->family->arena, format, arguments);
    va_end(arguments);
    SpToken at = sp_pp_token_at(pp, place, when);

    SpTokens tokens = {0};
    sp_lex_line(pp->atoms, &at, text, &tokens);
    sp_expand(pp, &tokens, false, &pp->family->tokens);
    if (SP_LAST(pp->family->tokens).kind == SP_TOKEN_SPACE)
        pp->family->tokens.count--;
    SP_VEC_FREE(tokens);
}

static void declare_buffer(SpPreprocessor *pp, const SpUniformBuffer *buffer, SpSet when)
{
    const SpUniformMember *last_constant = NULL, *end = buffer->members + buffer->member_count;
    for (const SpUniformMember *member = buffer->members; member < end; member++) {
        if (sp_hlsl_is_resource_type(member->type))
            continue;
        if (!last_constant && buffer->binding)
            declare(pp, buffer->place, when, "cbuffer %s : register(%s) {", buffer->name,
                    buffer->binding);
        else if (!last_constant)
            declare(pp, buffer->place, when, "cbuffer %s {", buffer->name);
        declare(pp, member->place, when, "%s %s_%s%s;", member->type, buffer->name, member->name,
                member->suffix);
        last_constant = member;
    }
    if (last_constant)
        declare(pp, last_constant->place, when, "};");
    for (const SpUniformMember *member = buffer->members; member < end; member++) {
        if (sp_hlsl_is_resource_type(member->type))
            declare(pp, member->place, when, "%s %s_%s%s;", member->type, buffer->name,
                    member->name, member->suffix);
    }
}

void sp_uniforms_declare(SpPreprocessor *pp, SpSet when)
{
    const SpShader *shader = pp->family->shader;
    for (size_t i = 0; i < shader->uniform_buffer_count; i++)
        declare_buffer(pp, &shader->uniform_buffers[i], when);
}

/* A buffer's name, and perhaps its dot, held back until the next token is known. */
typedef struct {
    const SpUniformBuffer *buffer;
    SpToken name; /* name.when is where it is held */
    SpToken dot;  /* dot.text is empty until one is seen */
} Held;

typedef struct {
    SpPreprocessor *pp;
    SpMap buffers; /* by name: 1 + an index */
    SP_VEC(Held) held;
    SpSet after_dot; /* there a buffer's name is some struct's field */
    SpTokens out;
} Joiner;

static bool has_member(SpPreprocessor *pp, const SpUniformBuffer *buffer, SpToken member)
{
    SpSuggestion suggestion = {.wanted = sp_pp_text(pp, &member)};
    for (size_t i = 0; i < buffer->member_count; i++) {
        if (strcmp(buffer->members[i].name, suggestion.wanted) == 0)
            return true;
    }
    for (size_t i = 0; i < buffer->member_count; i++)
        sp_suggest(&suggestion, buffer->members[i].name);
    sp_pp_hint(pp, member, member.line, "the uniform buffer '%s' has no member '%s'%s",
               buffer->name, suggestion.wanted, sp_suggestion_text(pp->family->arena, &suggestion));
    return false;
}

static void release(Joiner *joiner, const Held *held)
{
    SP_PUSH(joiner->out, held->name);
    if (held->dot.text)
        SP_PUSH(joiner->out, sp_token_in(&held->dot, held->name.when));
}

/* Decides what is held, for which `token` is next. True if that uses up the token. */
static bool resolve(Joiner *joiner, Held held, const SpToken *token)
{
    SpPreprocessor *pp = joiner->pp;
    if (!held.dot.text && token->text == SP_ATOM_DOT) {
        held.dot = *token;
        SP_PUSH(joiner->held, held);
        return true;
    }
    if (held.dot.text && token->kind == SP_TOKEN_NAME &&
        has_member(pp, held.buffer, sp_token_in(token, held.name.when))) {
        held.name.text =
            sp_atom(pp->atoms, sp_arena_printf(pp->family->arena, "%s_%s", held.buffer->name,
                                               sp_pp_text(pp, token)));
        SP_PUSH(joiner->out, held.name);
        return true;
    }
    release(joiner, &held);
    return false;
}

static void join_token(Joiner *joiner, SpToken token)
{
    SpSpace *space = joiner->pp->space;
    SpSet is_field = sp_and(space, joiner->after_dot, token.when);
    joiner->after_dot = token.text == SP_ATOM_DOT ? sp_or(space, joiner->after_dot, token.when)
                                                  : sp_minus(space, joiner->after_dot, is_field);

    for (size_t i = joiner->held.count; i--;) {
        Held part = joiner->held.items[i];
        part.name.when = sp_and(space, part.name.when, token.when);
        if (!part.name.when)
            continue;
        SpSet *rest = &joiner->held.items[i].name.when;
        if (!(*rest = sp_minus(space, *rest, part.name.when)))
            joiner->held.items[i] = joiner->held.items[--joiner->held.count];
        if (resolve(joiner, part, &token))
            token.when = sp_minus(space, token.when, part.name.when);
    }
    uint64_t buffer =
        token.kind == SP_TOKEN_NAME ? sp_map_get(&joiner->buffers, sp_key(token.text, 0)) : 0;
    SpSet is_buffer = buffer ? sp_minus(space, token.when, is_field) : SP_NONE;
    if (is_buffer)
        SP_PUSH(joiner->held, (Held){&joiner->pp->family->shader->uniform_buffers[buffer - 1],
                                     .name = sp_token_in(&token, is_buffer)});
    if ((token.when = sp_minus(space, token.when, is_buffer)))
        SP_PUSH(joiner->out, token);
}

void sp_uniforms_join(SpPreprocessor *pp)
{
    SpFamily *family = pp->family;
    if (!family->shader->uniform_buffer_count)
        return;
    Joiner joiner = {.pp = pp};
    for (size_t i = 0; i < family->shader->uniform_buffer_count; i++)
        sp_map_put(&joiner.buffers,
                   sp_key(sp_atom(pp->atoms, family->shader->uniform_buffers[i].name), 0), i + 1);
    SP_RESERVE(joiner.out, family->tokens.count);
    SP_EACH (token, family->tokens)
        join_token(&joiner, *token);
    SP_EACH (held, joiner.held)
        release(&joiner, held);
    SP_VEC_FREE(family->tokens);
    family->tokens = joiner.out;
    SP_VEC_FREE(joiner.held);
    sp_map_free(&joiner.buffers);
}
