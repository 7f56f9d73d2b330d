/* The macros whose replacement is computed. */
#include "pp/preprocessor.h"

#include "pp/lexer.h"

static void feed_number(SpExpander *expander, SpToken at, size_t number)
{
    SpBuf text = {0};
    sp_buf_printf(&text, "%zu", number);
    at.text = sp_atom(expander->pp->atoms, text.data);
    at.kind = SP_TOKEN_NUMBER;
    sp_buf_free(&text);
    sp_expander_feed(expander, at);
}

static void feed_file_name(SpExpander *expander, SpToken at)
{
    SpAtoms *atoms = expander->pp->atoms;
    SpBuf text = {0};
    sp_write_string_literal(&text, sp_atom_text(atoms, at.file));
    at.text = sp_atom(atoms, text.data);
    at.kind = SP_TOKEN_STRING;
    sp_buf_free(&text);
    sp_expander_feed(expander, at);
}

/* Each permutation has its own count. From the highest down, so that none is counted twice. */
static void feed_counter(SpExpander *expander, SpToken at)
{
    SpPreprocessor *pp = expander->pp;
    if (SP_LAST(pp->counter))
        SP_PUSH(pp->counter, SP_NONE);
    for (size_t value = pp->counter.count - 1; at.when && value--;) {
        SpSet *counts = pp->counter.items, part = sp_and(pp->space, counts[value], at.when);
        if (!part)
            continue;
        counts[value] = sp_minus(pp->space, counts[value], part);
        counts[value + 1] = sp_or(pp->space, counts[value + 1], part);
        at.when = sp_minus(pp->space, at.when, part);
        feed_number(expander, sp_token_in(&at, part), value);
    }
}

static void run_pragma_operator(SpExpander *expander, SpToken at, const SpTokens *argument)
{
    SpPreprocessor *pp = expander->pp;
    SpTokens expanded = {0};
    SpSet done = SP_NONE;
    sp_expand(pp, argument, false, &expanded);
    SP_EACH (string, expanded) {
        if (string->kind != SP_TOKEN_STRING)
            continue;
        SpToken pragma = sp_token_in(&at, string->when);
        SpTokens operands = {0};
        sp_lex_at(pp->atoms, &pragma, sp_atom_text(pp->atoms, sp_unquote(pp->atoms, string->text)),
                  &operands);
        sp_pp_pragma(expander, pragma, operands.items, operands.count);
        done = sp_or(pp->space, done, string->when);
        SP_VEC_FREE(operands);
    }
    if (done != at.when)
        sp_pp_error(pp, sp_token_in(&at, sp_minus(pp->space, at.when, done)),
                    "_Pragma takes a string");
    SP_VEC_FREE(expanded);
}

void sp_builtin_expand(SpExpander *expander, SpMacroOrigin builtin, SpToken name,
                       const SpTokens *arguments)
{
    name.flags = 0;
    if (builtin == SP_BUILTIN_LINE) {
        feed_number(expander, name, name.line);
    } else if (builtin == SP_BUILTIN_FILE) {
        feed_file_name(expander, name);
    } else if (builtin == SP_BUILTIN_COUNTER) {
        feed_counter(expander, name);
    } else if (builtin == SP_BUILTIN_PRAGMA) {
        run_pragma_operator(expander, name, arguments);
    } else {
        SpSet found = sp_pp_has_include(expander->pp, name, arguments);
        feed_number(expander, sp_token_in(&name, found), 1);
        feed_number(expander, sp_token_in(&name, sp_minus(expander->pp->space, name.when, found)),
                    0);
    }
}
