/* Puts arguments into a macro's body. They are conditional token lists, and are copied as they are;
 * only # and ## need to tell permutations apart, and ## only by the two tokens that it joins. */
#include "pp/preprocessor.h"

#include "pp/lexer.h"

enum { MOST_SPELLINGS = 4096 };

typedef struct {
    SpPreprocessor *pp;
    const SpDefinition *definition;
    SpToken name;
    const SpArguments *arguments;
    SpTokens *expanded; /* by parameter; `items` is NULL until it is first needed */
    bool arguments_wait;
} Substitution;

typedef struct {
    SpSet when;
    SpBuf text;
} Partial;

static void write_token(const SpPreprocessor *pp, const SpToken *token, bool spaced, bool escaped,
                        SpBuf *out)
{
    if (spaced && out->size)
        sp_buf_putc(out, ' ');
    escaped &= token->kind == SP_TOKEN_STRING || token->kind == SP_TOKEN_CHARACTER;
    for (const char *at = sp_pp_text(pp, token); *at; at++) {
        if (escaped && (*at == '"' || *at == '\\'))
            sp_buf_putc(out, '\\');
        sp_buf_putc(out, *at);
    }
}

void sp_pp_write(const SpPreprocessor *pp, const SpToken *tokens, size_t count, SpBuf *out)
{
    for (size_t i = 0; i < count; i++)
        write_token(pp, &tokens[i], !i || tokens[i].flags & SP_TOKEN_SPACED, false, out);
}

typedef SP_VEC(Partial) Partials;

/* Splits the texts so that each lies inside `when` or outside it. */
static void split_partials(SpSpace *space, Partials *partials, SpSet when)
{
    for (size_t i = 0, count = partials->count; i < count; i++) {
        Partial *partial = &partials->items[i];
        Partial inside = {sp_and(space, partial->when, when), {0}};
        if (!inside.when || inside.when == partial->when)
            continue;
        partial->when = sp_minus(space, partial->when, when);
        sp_buf_add(&inside.text, partial->text.data, partial->text.size);
        SP_PUSH(*partials, inside);
    }
}

bool sp_spell(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, bool escaped,
              SpSpellings *out)
{
    Partials partials = {0};
    SP_PUSH(partials, (Partial){at.when, {0}});
    SpSet owed_space = SP_NONE;
    bool fits = true;
    for (size_t i = 0; fits && i < tokens->count; i++) {
        const SpToken *token = &tokens->items[i];
        if (token->kind == SP_TOKEN_SPACE) {
            owed_space = sp_or(pp->space, owed_space, token->when);
            continue;
        }
        SpSet spaced = token->flags & SP_TOKEN_SPACED ? token->when
                                                      : sp_and(pp->space, owed_space, token->when);
        owed_space = sp_minus(pp->space, owed_space, token->when);
        split_partials(pp->space, &partials, token->when);
        split_partials(pp->space, &partials, spaced);
        fits =
            partials.count <= MOST_SPELLINGS &&
            sp_pp_spend(pp, partials.count * pp->atoms->entries.items[token->text].length, at.when);
        for (size_t j = 0; fits && j < partials.count; j++) {
            Partial *partial = &partials.items[j];
            if (sp_and(pp->space, partial->when, token->when))
                write_token(pp, token, sp_and(pp->space, partial->when, spaced), escaped,
                            &partial->text);
        }
    }
    if (!fits)
        sp_pp_error(pp, at, "this makes more than the limit of %d different strings",
                    MOST_SPELLINGS);
    SP_EACH (partial, partials) {
        if (fits)
            SP_PUSH(*out,
                    (SpSpelling){partial->when, sp_atom(pp->atoms, sp_buf_text(&partial->text))});
        sp_buf_free(&partial->text);
    }
    SP_VEC_FREE(partials);
    return fits;
}

static void stringify(SpPreprocessor *pp, SpToken at, const SpTokens *tokens, SpTokens *out)
{
    SpSpellings spellings = {0};
    SpBuf quoted = {0};
    sp_spell(pp, at, tokens, true, &spellings);
    at.kind = SP_TOKEN_STRING;
    SP_EACH (spelling, spellings) {
        sp_buf_truncate(&quoted, 0);
        sp_buf_printf(&quoted, "\"%s\"", sp_atom_text(pp->atoms, spelling->text));
        at.text = sp_atom_n(pp->atoms, quoted.data, quoted.size);
        SP_PUSH(*out, sp_token_in(&at, spelling->when));
    }
    sp_buf_free(&quoted);
    SP_VEC_FREE(spellings);
}

static void append(SpPreprocessor *pp, const SpTokens *tokens, SpSet when, SpTokens *out)
{
    if (!sp_pp_spend(pp, tokens->count, when))
        return;
    SP_EACH (token, *tokens) {
        SpToken part = sp_token_in(token, sp_and(pp->space, token->when, when));
        if (part.when)
            SP_PUSH(*out, part);
    }
}

/* Moves each permutation's first or last token among those from `start` on to `edge`. */
static void take_edge(SpSpace *space, SpTokens *tokens, size_t start, bool last, SpSet when,
                      SpTokens *edge)
{
    for (size_t i = start; when && i < tokens->count; i++) {
        SpToken *token = &tokens->items[last ? tokens->count - 1 - (i - start) : i];
        SpToken part = sp_token_in(token, sp_and(space, token->when, when));
        token->when = sp_minus(space, token->when, part.when);
        if (!part.when || part.kind == SP_TOKEN_SPACE)
            continue;
        when = sp_minus(space, when, part.when);
        SP_PUSH(*edge, part);
    }
}

static void join_tokens(SpPreprocessor *pp, SpToken left, const SpToken *right, SpTokens *out)
{
    SpBuf text = {0};
    sp_buf_puts(&text, sp_pp_text(pp, &left));
    sp_buf_puts(&text, sp_pp_text(pp, right));
    size_t first = out->count;
    if (sp_pp_spend(pp, text.size, left.when)) {
        sp_lex_at(pp->atoms, &left, text.data, out);
        bool is_one_token = out->count == first + 1 &&
                            pp->atoms->entries.items[SP_LAST(*out).text].length == text.size;
        if (!is_one_token && pp->family->shader->paste == SP_PASTE_ISO)
            sp_pp_error(pp, left,
                        "pasting '%s' and '%s' does not give one token; \"paste\": \"fxc\" (or "
                        "--paste fxc) "
                        "expands arguments first, and allows this",
                        sp_pp_text(pp, &left), sp_pp_text(pp, right));
    }
    sp_buf_free(&text);
}

/* Pastes `right` to the operand that starts at out[start]. An empty side leaves the other alone. */
static void paste(SpPreprocessor *pp, SpTokens *out, size_t start, SpTokens *right, SpSet when)
{
    SpTokens lasts = {0}, firsts = {0};
    take_edge(pp->space, out, start, true, sp_tokens_union(pp->space, right), &lasts);
    take_edge(pp->space, right, 0, false, sp_tokens_union(pp->space, &lasts), &firsts);
    if (sp_pp_spend(pp, lasts.count * firsts.count, when)) {
        SP_EACH (last, lasts) {
            SP_EACH (first, firsts) {
                SpSet both = sp_and(pp->space, last->when, first->when);
                if (both)
                    join_tokens(pp, sp_token_in(last, both), first, out);
            }
        }
    }
    append(pp, right, when, out);
    SP_VEC_FREE(lasts);
    SP_VEC_FREE(firsts);
}

static const SpTokens *expanded_argument(Substitution *s, size_t parameter)
{
    if (s->arguments_wait)
        return &s->arguments->lists[parameter];
    SpTokens *expanded = &s->expanded[parameter];
    if (!expanded->items) {
        SP_RESERVE(*expanded, 1);
        sp_expand(s->pp, &s->arguments->lists[parameter], false, expanded);
    }
    return expanded;
}

static const SpTokens *pasted_argument(Substitution *s, size_t parameter)
{
    SpPreprocessor *pp = s->pp;
    if (pp->family->shader->paste == SP_PASTE_FXC)
        return expanded_argument(s, parameter);
    SP_EACH (token, s->arguments->lists[parameter]) {
        SpSet unexpanded = sp_and(pp->space, token->when, sp_macro_defined(pp, token->text));
        if (unexpanded)
            sp_pp_hint(pp, sp_token_in(&s->name, unexpanded), s->name.line,
                       "a macro's name is pasted here as it stands, but \"paste\": \"fxc\" (or "
                       "--paste fxc) would expand it first");
    }
    return &s->arguments->lists[parameter];
}

/* The index after the operand at `index`: a token, or __VA_OPT__(...), either perhaps under #. */
static uint32_t operand_end(const SpDefinition *definition, uint32_t index)
{
    const SpToken *body = definition->body;
    index += definition->function_like && body[index].text == SP_ATOM_HASH;
    if (!definition->variadic || body[index].text != SP_ATOM_VA_OPT)
        return index + 1;
    int depth = 0;
    do {
        index++;
        depth +=
            (body[index].text == SP_ATOM_OPEN_PAREN) - (body[index].text == SP_ATOM_CLOSE_PAREN);
    } while (depth);
    return index + 1;
}

static void substitute_range(Substitution *s, uint32_t from, uint32_t to, SpSet when,
                             SpTokens *out);

typedef enum { AS_EXPANDED, AS_PASTED, AS_WRITTEN } Use;

/* Appends the operand body[from, to), without the white space before it. */
static void append_operand(Substitution *s, uint32_t from, uint32_t to, Use use, SpSet when,
                           SpTokens *out)
{
    SpPreprocessor *pp = s->pp;
    const SpDefinition *definition = s->definition;
    size_t parameter = definition->parameter_of[from];
    SpToken token = sp_token_in(&s->name, when);
    token.text = definition->body[from].text;
    token.kind = definition->body[from].kind;
    token.flags = 0;

    if (parameter != SP_NO_PARAMETER) {
        append(pp,
               use == AS_EXPANDED ? expanded_argument(s, parameter)
               : use == AS_PASTED ? pasted_argument(s, parameter)
                                  : &s->arguments->lists[parameter],
               when, out);
    } else if (to == from + 1) {
        SP_PUSH(*out, token);
    } else if (token.text == SP_ATOM_HASH) {
        SpTokens operand = {0};
        append_operand(s, from + 1, to, AS_WRITTEN, when, &operand);
        stringify(pp, token, &operand, out);
        SP_VEC_FREE(operand);
    } else {
        SpSet has_more =
            sp_tokens_union(pp->space, expanded_argument(s, definition->parameter_count - 1));
        substitute_range(s, from + 2, to - 1, sp_and(pp->space, when, has_more), out);
    }
}

/* GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma where the arguments are left out. */
static void append_after_comma(Substitution *s, SpSet when, SpTokens *out)
{
    SpPreprocessor *pp = s->pp;
    const SpTokens *rest = &s->arguments->lists[s->definition->parameter_count - 1];
    bool drops_if_empty = s->arguments->variadic_omitted || s->definition->parameter_count == 1 ||
                          pp->family->shader->paste == SP_PASTE_FXC;
    if (drops_if_empty)
        SP_LAST(*out).when = sp_and(pp->space, when, sp_tokens_union(pp->space, rest));
    SP_PUSH(*out, (SpToken){.when = sp_and(pp->space, when, s->arguments->last_spaced),
                            .kind = SP_TOKEN_SPACE});
    append(pp, rest, when, out);
}

static void substitute_range(Substitution *s, uint32_t from, uint32_t to, SpSet when, SpTokens *out)
{
    const SpDefinition *definition = s->definition;
    const SpToken *body = definition->body;
    size_t chain_start = out->count; /* of the operands that ## has joined so far */
    for (uint32_t at = from, end; when && at < to; at = end) {
        bool joins = body[at].text == SP_ATOM_PASTE;
        while (body[at].text == SP_ATOM_PASTE)
            at++;
        end = operand_end(definition, at);
        bool joins_next = end < to && body[end].text == SP_ATOM_PASTE;

        if (!joins) {
            bool spaced = at > from && body[at].flags & SP_TOKEN_SPACED;
            bool is_plain = end == at + 1 && definition->parameter_of[at] == SP_NO_PARAMETER;
            if (spaced && !is_plain)
                SP_PUSH(*out, (SpToken){.when = when, .kind = SP_TOKEN_SPACE});
            chain_start = out->count;
            append_operand(s, at, end, joins_next ? AS_PASTED : AS_EXPANDED, when, out);
            if (spaced && is_plain)
                SP_LAST(*out).flags = SP_TOKEN_SPACED;
        } else if (definition->variadic &&
                   definition->parameter_of[at] == definition->parameter_count - 1 &&
                   body[at - 2].text == SP_ATOM_COMMA && out->count > chain_start) {
            append_after_comma(s, when, out);
        } else {
            SpTokens right = {0};
            append_operand(s, at, end, AS_PASTED, when, &right);
            paste(s->pp, out, chain_start, &right, when);
            SP_VEC_FREE(right);
        }
    }
}

void sp_substitute(SpPreprocessor *pp, const SpDefinition *definition, SpToken name,
                   const SpArguments *arguments, SpTokens *out)
{
    Substitution s = {pp,
                      definition,
                      name,
                      arguments,
                      sp_calloc(definition->parameter_count, sizeof(SpTokens)),
                      sp_arguments_can_wait(pp, definition, arguments)};
    SP_RESERVE(*out, definition->body_count);
    substitute_range(&s, 0, definition->body_count, name.when, out);
    for (size_t i = 0; i < definition->parameter_count; i++)
        SP_VEC_FREE(s.expanded[i]);
    free(s.expanded);
}
