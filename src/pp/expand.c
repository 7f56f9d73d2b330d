/* Macro expansion for all permutations at once.
 *
 * An ordinary expander pulls tokens until a call is complete. Here permutations disagree on what is
 * a macro and on where a call ends, and pulling for one would read past the others. So tokens are
 * pushed: each goes first to the calls that are open, each of which takes the permutations that it
 * is open in, and the rest of the token expands once for each meaning of its name. Nothing is ever
 * redone, so independent macros add their costs instead of multiplying them.
 *
 * Expansion ends because a macro is not expanded while its own replacement is being fed. It may
 * still take exponentially long, which the limits catch. */
#include "pp/preprocessor.h"

enum {
    DEEPEST_EXPANSION = 1024,
    LARGEST_EXPANSION = 4 << 20, /* tokens handled for one token of the source */
    MOST_NEW_NODES = 1 << 18,    /* likewise, in the sets of permutations */
    MOST_WORK = 256 << 20,       /* tokens handled for a whole family */
    MOST_OUTPUT = 32 << 20,
    MOST_ABANDONS = 2,  /* in one expansion, before all its permutations are blamed together */
    FEWEST_FOLDED = 16, /* tokens; shorter ones keep their own spelling for messages */
    MOST_OVERLAID = 16, /* meanings of one name */
};

static void abandon(SpPreprocessor *pp, SpSet when, const char *limit_text, int limit)
{
    if (++pp->abandon_count > MOST_ABANDONS)
        when = pp->outermost.when;
    sp_pp_error(pp, sp_token_in(&pp->outermost, when),
                "macro '%s' expands without bound: it is past the limit of %d %s",
                sp_pp_text(pp, &pp->outermost), limit, limit_text);
    pp->abandoned = sp_or(pp->space, pp->abandoned, when);
    pp->spent = 0;
}

bool sp_pp_spend(SpPreprocessor *pp, size_t amount, SpSet when)
{
    if (pp->gave_up || (pp->abandoned && !sp_minus(pp->space, when, pp->abandoned)))
        return false;
    pp->total_spent += amount;
    pp->gave_up = pp->total_spent > MOST_WORK || pp->family->tokens.count > MOST_OUTPUT ||
                  sp_space_overflowed(pp->space);
    if (!pp->depth)
        return true;
    if ((pp->spent += amount) > LARGEST_EXPANSION)
        abandon(pp, when, "tokens", LARGEST_EXPANSION);
    else if (sp_space_size(pp->space) - pp->nodes_before > MOST_NEW_NODES)
        abandon(pp, sp_or(pp->space, when, pp->outermost.when), "decision nodes", MOST_NEW_NODES);
    else
        return true;
    return false;
}

bool sp_pp_enter(SpPreprocessor *pp, SpToken name)
{
    if (!pp->depth) {
        pp->outermost = name;
        pp->abandon_count = 0;
        pp->nodes_before = sp_space_size(pp->space);
        pp->spent = 0;
    }
    if (pp->depth == DEEPEST_EXPANSION) {
        abandon(pp, name.when, "nested macros", DEEPEST_EXPANSION);
        return false;
    }
    pp->depth++;
    return true;
}

void sp_pp_leave(SpPreprocessor *pp)
{
    if (!--pp->depth)
        pp->abandoned = SP_NONE;
}

SpSet sp_tokens_union(SpSpace *space, const SpTokens *tokens)
{
    SpSet all = SP_NONE;
    SP_EACH (token, *tokens) {
        if (token->kind != SP_TOKEN_SPACE)
            all = sp_or(space, all, token->when);
    }
    return all;
}

void sp_expander_emit(SpExpander *expander, SpToken token)
{
    SpTokens *out = expander->out;
    SpToken *last = out->count ? &SP_LAST(*out) : NULL;
    if (!token.when)
        return;
    /* Joins the parts of a token that was split by condition, to no effect. */
    if (last && last->text == token.text && last->when != token.when &&
        last->flags == token.flags && last->line == token.line && last->column == token.column &&
        last->file == token.file && !sp_set_meets(expander->pp->space, last->when, token.when))
        last->when = sp_or(expander->pp->space, last->when, token.when);
    else
        SP_PUSH(*out, token);
}

/* Feeds and frees the replacement of a macro. */
static void rescan(SpExpander *expander, SpAtom name, SpTokens *replacement)
{
    SpMacro *macro = sp_macro_find(expander->pp, name);
    macro->expanding++;
    SP_EACH (token, *replacement)
        sp_expander_feed(expander, *token);
    macro->expanding--;
    SP_VEC_FREE(*replacement);
}

static void note_use(SpExpander *expander, const SpDefinition *definition, SpToken name)
{
    SpPreprocessor *pp = expander->pp;
    sp_pp_event(pp, (SpEvent){SP_EVENT_EXPAND, name, .definition = definition});
    if (definition->cut_off) {
        SpPlace place = sp_token_place(pp->atoms, &definition->name);
        sp_pp_hint(pp, name, name.line,
                   "the definition of '%s' at %s:%u stops short: a #define that spans lines needs "
                   "a backslash at the end of each",
                   sp_pp_text(pp, &name), place.file, place.line);
    }
    if (name.flags & SP_TOKEN_SPACED)
        expander->spaced = sp_or(pp->space, expander->spaced, name.when);
}

void sp_expander_replace(SpExpander *expander, const SpDefinition *definition, SpToken name,
                         const SpArguments *arguments)
{
    if (!sp_pp_enter(expander->pp, name))
        return;
    note_use(expander, definition, name);
    if (definition->origin >= SP_BUILTIN_LINE) {
        sp_builtin_expand(expander, definition->origin, name, arguments->lists);
    } else {
        SpTokens replacement = {0};
        sp_substitute(expander->pp, definition, name, arguments, &replacement);
        rescan(expander, name.text, &replacement);
    }
    sp_pp_leave(expander->pp);
}

static bool is_idle(const SpExpander *expander)
{
    return !expander->calls.count && !expander->wants_name && !expander->wants_name_in_parens &&
           !expander->wants_close;
}

/* Slots are numbered by chains such as N2 = (N1 + 1) or N1, N1 = (N0 + 1) or N0. Expanding each
 * meaning by itself would double the work at every link, so they are laid over one another. */
static void replace_overlaid(SpExpander *expander, const SpMacro *macro, SpToken name)
{
    SpPreprocessor *pp = expander->pp;
    if (!sp_pp_enter(pp, name))
        return;
    SpTokens all = {0}, one = {0};
    SP_EACH (meaning, macro->meanings) {
        SpToken part = sp_token_in(&name, sp_and(pp->space, name.when, meaning->when));
        if (!part.when)
            continue;
        note_use(expander, meaning->definition, part);
        one.count = 0;
        sp_substitute(pp, meaning->definition, part, &(SpArguments){0}, &one);
        sp_tokens_overlay(pp, &all, &one);
    }
    SP_VEC_FREE(one);
    size_t start = expander->out->count;
    bool was_idle = is_idle(expander);
    rescan(expander, name.text, &all);
    if (expander->reads_defined && was_idle && is_idle(expander) &&
        expander->out->count - start >= FEWEST_FOLDED)
        sp_fold_operand(pp, name, expander->out, start);
    sp_pp_leave(pp);
}

static bool can_overlay(const SpMacro *macro)
{
    if (macro->was_function_like || macro->meanings.count < 2 ||
        macro->meanings.count > MOST_OVERLAID)
        return false;
    bool from_source = false;
    SP_EACH (meaning, macro->meanings) {
        if (meaning->definition->origin >= SP_BUILTIN_LINE)
            return false;
        from_source |= meaning->definition->origin == SP_FROM_SOURCE;
    }
    return from_source;
}

/* Takes the permutations of `token` out of `*waiting`, and returns them. */
static SpSet take_waiting(SpSpace *space, SpSet *waiting, SpToken *token)
{
    SpSet taken = sp_and(space, *waiting, token->when);
    *waiting = sp_minus(space, *waiting, taken);
    token->when = sp_minus(space, token->when, taken);
    return taken;
}

static void answer_defined(SpExpander *expander, SpToken name)
{
    SpPreprocessor *pp = expander->pp;
    SpSet defined = sp_and(pp->space, name.when, sp_macro_defined(pp, name.text));
    sp_pp_event(pp, (SpEvent){SP_EVENT_DEFINED, name, .subset = defined});
    name.kind = SP_TOKEN_NUMBER;
    name.text = SP_ATOM_ONE;
    sp_expander_emit(expander, sp_token_in(&name, defined));
    name.text = SP_ATOM_ZERO;
    sp_expander_emit(expander, sp_token_in(&name, sp_minus(pp->space, name.when, defined)));
}

/* Turns `defined X` and `defined(X)` into 0 or 1. Returns where the token is no part of one. */
static SpSet read_defined(SpExpander *expander, SpToken token)
{
    SpSpace *space = expander->pp->space;
    SpSet bare = take_waiting(space, &expander->wants_name, &token);
    SpSet in_parens = take_waiting(space, &expander->wants_name_in_parens, &token);
    SpSet closing = take_waiting(space, &expander->wants_close, &token);
    SpSet operand = sp_or(space, bare, in_parens);
    SpSet wrong = token.text == SP_ATOM_CLOSE_PAREN ? SP_NONE : closing;

    if (token.kind == SP_TOKEN_NAME && operand) {
        answer_defined(expander, sp_token_in(&token, operand));
        expander->wants_close = sp_or(space, expander->wants_close, in_parens);
    } else if (token.text == SP_ATOM_OPEN_PAREN) {
        expander->wants_name_in_parens = sp_or(space, expander->wants_name_in_parens, bare);
        wrong = sp_or(space, wrong, in_parens);
    } else {
        wrong = sp_or(space, wrong, operand);
    }
    if (wrong)
        sp_pp_error(expander->pp, sp_token_in(&token, wrong),
                    "'defined' takes one macro name, but '%s' follows",
                    sp_pp_text(expander->pp, &token));
    if (token.text != SP_ATOM_DEFINED)
        return token.when;
    expander->wants_name = sp_or(space, expander->wants_name, token.when);
    return SP_NONE;
}

static void expand_name(SpExpander *expander, SpMacro *macro, SpToken name)
{
    SpSpace *space = expander->pp->space;
    name.when = sp_expand_as_numbers(expander, macro, name);
    if (can_overlay(macro)) {
        SpToken defined = sp_token_in(&name, sp_and(space, name.when, macro->defined));
        name.when = sp_minus(space, name.when, defined.when);
        if (defined.when)
            replace_overlaid(expander, macro, defined);
    }
    for (size_t i = 0; name.when && i < macro->meanings.count; i++) {
        SpMeaning meaning = macro->meanings.items[i];
        SpToken part = sp_token_in(&name, sp_and(space, name.when, meaning.when));
        if (!part.when)
            continue;
        name.when = sp_minus(space, name.when, part.when);
        if (meaning.definition->function_like)
            sp_call_open(expander, meaning.definition, part);
        else
            sp_expander_replace(expander, meaning.definition, part, &(SpArguments){0});
    }
    sp_expander_emit(expander, name);
}

static void record_value_read(SpExpander *expander, SpToken name)
{
    SpPreprocessor *pp = expander->pp;
    SpSet defined = sp_and(pp->space, name.when, sp_macro_defined(pp, name.text));
    /* In an argument, a name that is no macro may yet be pasted or dropped. */
    if (!expander->reads_defined)
        name.when = defined;
    if (name.when)
        sp_pp_event(pp, (SpEvent){SP_EVENT_VALUE, name, .subset = defined});
}

static void accept(SpExpander *expander, SpToken token)
{
    SpPreprocessor *pp = expander->pp;
    SpMacro *macro = sp_macro_find(pp, token.text);
    if (macro && macro->expanding)
        token.flags |= SP_TOKEN_PAINTED;
    if (expander->calls.count)
        token.when = sp_calls_offer(expander, token);
    if (expander->reads_defined && token.when)
        token.when = read_defined(expander, token);
    if (pp->records_events && pp->in_condition && token.kind == SP_TOKEN_NAME)
        record_value_read(expander, token);
    if (macro && !(token.flags & SP_TOKEN_PAINTED))
        expand_name(expander, macro, token);
    else
        sp_expander_emit(expander, token);
}

/* Then white space that is owed can wait for the replacement, and need not split the name. */
static bool will_be_replaced(const SpExpander *expander, const SpToken *token)
{
    const SpMacro *macro = sp_macro_find(expander->pp, token->text);
    return macro && !macro->was_function_like && !macro->expanding &&
           !(token->flags & SP_TOKEN_PAINTED) && !expander->calls.count &&
           !sp_minus(expander->pp->space, token->when, macro->defined);
}

void sp_expander_feed(SpExpander *expander, SpToken token)
{
    SpPreprocessor *pp = expander->pp;
    token.when = sp_minus(pp->space, token.when, pp->abandoned);
    if (!token.when || !sp_pp_spend(pp, 1, token.when))
        return;
    if (token.kind == SP_TOKEN_SPACE) {
        expander->spaced = sp_or(pp->space, expander->spaced, token.when);
        return;
    }
    if (token.flags & SP_TOKEN_SPACED) {
        expander->spaced = sp_minus(pp->space, expander->spaced, token.when);
    } else if (expander->spaced && !will_be_replaced(expander, &token)) {
        SpToken spaced = token;
        spaced.when = take_waiting(pp->space, &expander->spaced, &token);
        spaced.flags |= SP_TOKEN_SPACED;
        if (spaced.when)
            accept(expander, spaced);
    }
    if (token.when)
        accept(expander, token);
}

void sp_expander_finish(SpExpander *expander)
{
    sp_calls_close(expander, SP_ALL, true);
    SP_VEC_FREE(expander->calls);
}

void sp_expand(SpPreprocessor *pp, const SpTokens *tokens, bool reads_defined, SpTokens *out)
{
    SpExpander expander = {.pp = pp, .out = out, .reads_defined = reads_defined};
    SP_EACH (token, *tokens)
        sp_expander_feed(&expander, *token);
    sp_expander_finish(&expander);
    sp_expander_emit(&expander, (SpToken){.when = expander.spaced, .kind = SP_TOKEN_SPACE});

    SpSet unfinished = sp_or(pp->space, expander.wants_name,
                             sp_or(pp->space, expander.wants_name_in_parens, expander.wants_close));
    if (unfinished && tokens->count)
        sp_pp_error(pp, sp_token_in(&SP_LAST(*tokens), unfinished),
                    "'defined' lacks its macro name or its ')'");
}
