/* Collects the arguments of function-like macros. Parentheses and commas may be conditional, so a
 * call tracks a position for each set of permutations, and merges those that meet again. */
#include "pp/preprocessor.h"

typedef struct {
    uint32_t depth; /* of parentheses; 0 before the first */
    uint32_t argument;
    SpSet when;
} Position;
typedef SP_VEC(Position) Positions;

struct SpMacroCall {
    const SpDefinition *definition;
    SpToken name;         /* name.when is where the call is still open */
    bool is_retry;        /* the fxc rule's second split */
    uint32_t endings_due; /* it is kept until these are replaced */
    Positions positions;
    SP_VEC(SpTokens) arguments;
};

typedef struct {
    SpMacroCall *call;
    uint32_t argument_count;
    SpSet when;
} Ending;
typedef SP_VEC(Ending) Endings;

void sp_call_open(SpExpander *expander, const SpDefinition *definition, SpToken name)
{
    SpMacroCall *call = sp_calloc(1, sizeof *call);
    call->definition = definition;
    call->name = name;
    SP_PUSH(call->positions, (Position){.when = name.when});
    SP_PUSH(expander->calls, call);
}

static void free_call(SpMacroCall *call)
{
    SP_EACH (argument, call->arguments)
        SP_VEC_FREE(*argument);
    SP_VEC_FREE(call->arguments);
    SP_VEC_FREE(call->positions);
    free(call);
}

static void drop_closed_calls(SpExpander *expander)
{
    size_t kept = 0;
    SP_EACH (call, expander->calls) {
        if ((*call)->name.when || (*call)->endings_due)
            expander->calls.items[kept++] = *call;
        else
            free_call(*call);
    }
    expander->calls.count = kept;
}

static void add_position(SpSpace *space, Positions *positions, Position added)
{
    if (!added.when)
        return;
    SP_EACH (position, *positions) {
        if (position->depth == added.depth && position->argument == added.argument) {
            position->when = sp_or(space, position->when, added.when);
            return;
        }
    }
    SP_PUSH(*positions, added);
}

static void add_to_argument(SpExpander *expander, SpMacroCall *call, uint32_t index, SpToken token)
{
    while (call->arguments.count <= index)
        SP_PUSH(call->arguments, (SpTokens){0});
    SpExpander into = {.pp = expander->pp, .out = &call->arguments.items[index]};
    sp_expander_emit(&into, token);
}

/* Moves the permutations of `at` over the token. Returns where they are then; in no permutation if
 * the call has ended for them. */
static Position advance(SpExpander *expander, SpMacroCall *call, Position at, SpToken token,
                        Endings *endings)
{
    const SpDefinition *definition = call->definition;
    bool in_variadic = definition->variadic && at.argument + 1 == definition->parameter_count;
    if (at.depth == 0 && token.text == SP_ATOM_OPEN_PAREN) {
        at.depth = 1;
    } else if (at.depth == 0 || (at.depth == 1 && token.text == SP_ATOM_CLOSE_PAREN)) {
        if (at.depth) {
            SP_PUSH(*endings, (Ending){call, at.argument + 1, at.when});
            call->endings_due++;
        } else {
            sp_expander_emit(expander, sp_token_in(&call->name, at.when));
        }
        call->name.when = sp_minus(expander->pp->space, call->name.when, at.when);
        at.when = SP_NONE;
    } else if (at.depth == 1 && token.text == SP_ATOM_COMMA && !in_variadic) {
        at.argument++;
    } else {
        at.depth += (token.text == SP_ATOM_OPEN_PAREN) - (token.text == SP_ATOM_CLOSE_PAREN);
        add_to_argument(expander, call, at.argument, sp_token_in(&token, at.when));
    }
    return at;
}

/* Returns the permutations in which the call took the token. */
static SpSet offer(SpExpander *expander, SpMacroCall *call, SpToken token, Endings *endings)
{
    SpSpace *space = expander->pp->space;
    SpSet taken = SP_NONE;
    Positions next = {0};
    SP_EACH (position, call->positions) {
        Position moving = *position;
        moving.when = sp_and(space, position->when, token.when);
        position->when = sp_minus(space, position->when, moving.when);
        add_position(space, &next, *position);
        if (!moving.when)
            continue;
        if (moving.depth || token.text == SP_ATOM_OPEN_PAREN)
            taken = sp_or(space, taken, moving.when);
        add_position(space, &next, advance(expander, call, moving, token, endings));
    }
    SP_VEC_FREE(call->positions);
    call->positions = next;
    return taken;
}

/* The argument within `when`. White space before its first token moves to `*spaced`. */
static SpTokens narrow_argument(SpSpace *space, const SpTokens *argument, SpSet when, SpSet *spaced)
{
    SpTokens narrowed = {0};
    *spaced = SP_NONE;
    SpSet still_empty = when;
    SP_EACH (token, *argument) {
        SpToken part = sp_token_in(token, sp_and(space, token->when, when));
        SpToken first = sp_token_in(token, sp_and(space, part.when, still_empty));
        still_empty = sp_minus(space, still_empty, first.when);
        if (first.when && first.flags & SP_TOKEN_SPACED) {
            first.flags &= ~SP_TOKEN_SPACED;
            *spaced = sp_or(space, *spaced, first.when);
            SP_PUSH(narrowed, first);
            part.when = sp_minus(space, part.when, first.when);
        }
        if (part.when)
            SP_PUSH(narrowed, part);
    }
    return narrowed;
}

/* The call's parenthesised list again, with its arguments expanded. True if that adds a comma. */
static bool expand_list(SpPreprocessor *pp, SpToken name, const SpTokens *arguments, size_t count,
                        SpTokens *list)
{
    bool adds_comma = false;
    SpToken mark = name;
    mark.kind = SP_TOKEN_PUNCTUATOR;
    mark.flags = 0;
    for (size_t i = 0; i < count; i++) {
        mark.text = i ? SP_ATOM_COMMA : SP_ATOM_OPEN_PAREN;
        SP_PUSH(*list, mark);
        size_t first = list->count;
        sp_expand(pp, &arguments[i], false, list);
        for (int depth = 0; first < list->count; first++) {
            SpAtom text = list->items[first].text;
            depth += (text == SP_ATOM_OPEN_PAREN) - (text == SP_ATOM_CLOSE_PAREN);
            adds_comma |= text == SP_ATOM_COMMA && !depth;
        }
    }
    mark.text = SP_ATOM_CLOSE_PAREN;
    SP_PUSH(*list, mark);
    return adds_comma;
}

static void report_argument_count(SpPreprocessor *pp, const SpDefinition *definition, SpToken name,
                                  size_t given, bool fxc_differs)
{
    unsigned wanted = definition->parameter_count - definition->variadic;
    sp_pp_error(
        pp, name, "macro '%s' takes %s%u argument%s, but is given %zu%s", sp_pp_text(pp, &name),
        definition->variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s", given,
        fxc_differs
            ? "; with \"paste\": \"fxc\" (or --paste fxc) they are split again once expanded"
            : "");
}

static void mend_too_few(SpExpander *expander, const SpMacroCall *call, SpToken name,
                         const SpTokens *arguments, size_t given)
{
    SpPreprocessor *pp = expander->pp;
    SpTokens list = {0};
    bool can_retry = !call->is_retry && sp_pp_enter(pp, name);
    bool adds_comma = can_retry && expand_list(pp, name, arguments, given, &list);
    if (adds_comma && pp->family->shader->paste == SP_PASTE_FXC) {
        sp_call_open(expander, call->definition, name);
        SP_LAST(expander->calls)->is_retry = true;
        SP_EACH (token, list)
            sp_expander_feed(expander, *token);
    } else {
        report_argument_count(pp, call->definition, name, given, adds_comma);
    }
    if (can_retry)
        sp_pp_leave(pp);
    SP_VEC_FREE(list);
}

static void end_call(SpExpander *expander, const Ending *ending)
{
    SpPreprocessor *pp = expander->pp;
    const SpMacroCall *call = ending->call;
    const SpDefinition *definition = call->definition;
    SpToken name = sp_token_in(&call->name, ending->when);
    size_t given = ending->argument_count, wanted = definition->parameter_count;
    SpTokens *arguments = sp_calloc(given + 1, sizeof *arguments);
    SpArguments passed = {arguments, .variadic_omitted = given < wanted};
    for (size_t i = 0; i < given && i < call->arguments.count; i++)
        arguments[i] = narrow_argument(pp->space, &call->arguments.items[i], ending->when,
                                       &passed.last_spaced);

    if (!wanted && given == 1) {
        SpSet not_empty = sp_tokens_union(pp->space, &arguments[0]);
        if (not_empty)
            report_argument_count(pp, definition, sp_token_in(&name, not_empty), given, false);
        name.when = sp_minus(pp->space, name.when, not_empty);
        if (name.when)
            sp_expander_replace(expander, definition, name, &passed);
    } else if (given > wanted) {
        report_argument_count(pp, definition, name, given, false);
    } else if (given + definition->variadic < wanted) {
        mend_too_few(expander, call, name, arguments, given);
    } else {
        sp_expander_replace(expander, definition, name, &passed);
    }
    for (size_t i = 0; i < given; i++)
        SP_VEC_FREE(arguments[i]);
    free(arguments);
}

SpSet sp_calls_offer(SpExpander *expander, SpToken token)
{
    SpSpace *space = expander->pp->space;
    Endings endings = {0};
    for (size_t i = 0; token.when && i < expander->calls.count; i++) {
        SpMacroCall *call = expander->calls.items[i];
        if (sp_and(space, call->name.when, token.when))
            token.when = sp_minus(space, token.when, offer(expander, call, token, &endings));
    }
    /* Only now, since a replacement is fed to this same expander. */
    SP_EACH (ending, endings) {
        end_call(expander, ending);
        ending->call->endings_due--;
    }
    SP_VEC_FREE(endings);
    drop_closed_calls(expander);
    return token.when;
}

void sp_calls_close(SpExpander *expander, SpSet when, bool all)
{
    SpPreprocessor *pp = expander->pp;
    SP_EACH (each, expander->calls) {
        SpMacroCall *call = *each;
        SP_EACH (position, call->positions) {
            SpToken name = sp_token_in(&call->name, sp_and(pp->space, position->when, when));
            if (!name.when || (position->depth && !all))
                continue;
            if (position->depth)
                sp_pp_error(pp, name, "unterminated call of macro '%s': its '(' has no ')'",
                            sp_pp_text(pp, &name));
            else
                sp_expander_emit(expander, name);
            position->when = sp_minus(pp->space, position->when, name.when);
            call->name.when = sp_minus(pp->space, call->name.when, name.when);
        }
    }
    drop_closed_calls(expander);
}
