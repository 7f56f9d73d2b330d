/* A macro that is one of thousands of numbers, as a long axis is, would put a token for each into
 * every #if that reads it, and a ladder of #elif would be quadratic. So #if gets them all as one
 * bit vector, which is made once and kept until the macro changes. */
#include "pp/arithmetic.h"
#include "pp/operand.h"
#include "pp/preprocessor.h"

enum { FEWEST_MEANINGS = 65 };

/* Reads a body such as 7, -7 or (-7u). */
static bool read_number(const SpPreprocessor *pp, const SpDefinition *definition, SpIfValue *value)
{
    if (definition->function_like || !definition->body_count)
        return false;
    const SpToken *first = definition->body, *last = first + definition->body_count - 1;
    while (first < last && first->text == SP_ATOM_OPEN_PAREN && last->text == SP_ATOM_CLOSE_PAREN)
        first++, last--;
    bool is_negated = first < last && first->text == SP_ATOM_MINUS;
    if (first + is_negated != last || last->kind != SP_TOKEN_NUMBER ||
        sp_literal_value(sp_pp_text(pp, last), value))
        return false;
    if (is_negated)
        *value = sp_apply_unary(SP_ATOM_MINUS, *value);
    return true;
}

/* False if the macro has too few meanings for this to pay. */
static bool gather_numbers(SpPreprocessor *pp, SpMacro *macro)
{
    if (macro->numbers || macro->meanings.count < FEWEST_MEANINGS)
        return macro->numbers;
    SpOperand numbers = {0};
    SP_EACH (meaning, macro->meanings) {
        SpIfValue value = {0};
        if (read_number(pp, meaning->definition, &value))
            sp_operand_put(&numbers, value, meaning->when);
    }
    macro->is_always_number = numbers.values.count == macro->meanings.count;
    macro->numbers = sp_calloc(1, sizeof *macro->numbers);
    *macro->numbers = sp_operand_as_vector(pp->space, &numbers, &macro->is_number);
    sp_operand_free(&numbers);
    return true;
}

/* After a value, the sign of -7 would be a subtraction. */
static bool operand_comes_next(SpSpace *space, const SpTokens *tokens, SpSet when)
{
    for (size_t i = tokens->count; when && i--;) {
        const SpToken *token = &tokens->items[i];
        if (token->kind != SP_TOKEN_PUNCTUATOR || token->text == SP_ATOM_CLOSE_PAREN) {
            if (sp_set_meets(space, token->when, when))
                return false;
        } else {
            when = sp_minus(space, when, token->when);
        }
    }
    return true;
}

SpSet sp_expand_as_numbers(SpExpander *expander, SpMacro *macro, SpToken name)
{
    SpPreprocessor *pp = expander->pp;
    if (!expander->reads_defined || !gather_numbers(pp, macro) ||
        !operand_comes_next(pp->space, expander->out, name.when))
        return name.when;
    SpToken folded = sp_token_in(&name, sp_and(pp->space, name.when, macro->is_number));
    if (folded.when) {
        sp_pp_event(pp, (SpEvent){SP_EVENT_EXPAND, .token = folded});
        sp_push_folded(pp, folded, macro->numbers, expander->out);
    }
    return sp_minus(pp->space, name.when, folded.when);
}

/* No name of the body could be a macro, or `defined`, that would look at an argument's spelling. */
static bool is_plain_arithmetic(const SpDefinition *definition)
{
    for (uint32_t i = 0; i < definition->body_count; i++) {
        const SpToken *token = &definition->body[i];
        if (token->text == SP_ATOM_HASH || token->text == SP_ATOM_PASTE ||
            (token->kind == SP_TOKEN_NAME && definition->parameter_of[i] == SP_NO_PARAMETER))
            return false;
    }
    return true;
}

bool sp_arguments_can_wait(SpPreprocessor *pp, const SpDefinition *definition,
                           const SpArguments *arguments)
{
    if (!pp->in_condition || !definition->parameter_count || !is_plain_arithmetic(definition))
        return false;
    for (size_t i = 0; i < definition->parameter_count; i++) {
        SP_EACH (token, arguments->lists[i]) {
            SpMacro *macro = sp_macro_find(pp, token->text);
            if (token->kind == SP_TOKEN_NAME &&
                !(macro && gather_numbers(pp, macro) && macro->is_always_number))
                return false;
        }
    }
    return true;
}
