#include "pp/operand.h"

#include "pp/arithmetic.h"

enum { MOST_LISTED = 256 };

void sp_operand_free(SpOperand *operand)
{
    SP_VEC_FREE(operand->values);
    free(operand->word);
    *operand = (SpOperand){0};
}

void sp_operand_put(SpOperand *operand, SpValue value, SpSet when)
{
    value.when = when;
    if (when)
        SP_PUSH(operand->values, value);
}

void sp_operand_put_word(SpSpace *space, SpOperand *operand, const SpWord *word, SpSet when)
{
    if (!when)
        return;
    if (!operand->word)
        operand->word = sp_calloc(1, sizeof *operand->word);
    *operand->word = operand->in_word ? sp_word_choose(space, when, word, operand->word) : *word;
    operand->in_word = sp_or(space, operand->in_word, when);
}

static int compare_values(const void *first, const void *second)
{
    const SpValue *a = first, *b = second;
    if (a->bits != b->bits)
        return (int64_t)a->bits < (int64_t)b->bits ? -1 : 1;
    return (a->is_unsigned + 2 * a->divides_by_zero) - (b->is_unsigned + 2 * b->divides_by_zero);
}

static void merge_equal_values(SpSpace *space, SpValues *values)
{
    SP_SORT(*values, compare_values);
    size_t kept = 0;
    SP_EACH (value, *values) {
        SpValue *last = kept ? &values->items[kept - 1] : NULL;
        if (last && compare_values(last, value) == 0)
            last->when = sp_or(space, last->when, value->when);
        else
            values->items[kept++] = *value;
    }
    values->count = kept;
}

SpOperand sp_operand_take(SpSpace *space, SpOperand *from, SpSet when)
{
    SpOperand taken = {0};
    size_t kept = 0;
    SP_EACH (value, from->values) {
        SpSet part = sp_and(space, value->when, when);
        sp_operand_put(&taken, *value, part);
        value->when = sp_minus(space, value->when, part);
        if (value->when)
            from->values.items[kept++] = *value;
    }
    from->values.count = kept;
    merge_equal_values(space, &taken.values);
    sp_operand_put_word(space, &taken, from->word, sp_and(space, from->in_word, when));
    from->in_word = sp_minus(space, from->in_word, taken.in_word);
    return taken;
}

/* By halves, so that most of the sets on the way are small. */
static SpWord word_of_values(SpSpace *space, const SpValue *values, size_t count, SpSet *held)
{
    if (count == 1) {
        *held = values->when;
        return sp_word_of(*values);
    }
    SpSet low_held, high_held;
    SpWord low = word_of_values(space, values, count / 2, &low_held);
    SpWord high = word_of_values(space, values + count / 2, count - count / 2, &high_held);
    *held = sp_or(space, low_held, high_held);
    return sp_word_choose(space, high_held, &high, &low);
}

/* The whole operand as one word, and the permutations that it holds. */
static SpWord as_word(SpSpace *space, const SpOperand *operand, SpSet *held)
{
    SpWord word = {0};
    *held = SP_NONE;
    if (operand->values.count)
        word = word_of_values(space, operand->values.items, operand->values.count, held);
    if (operand->in_word)
        word = *held ? sp_word_choose(space, *held, &word, operand->word) : *operand->word;
    *held = sp_or(space, *held, operand->in_word);
    return word;
}

void sp_operand_unary(SpSpace *space, SpAtom symbol, const SpOperand *operand, SpOperand *out)
{
    SP_EACH (value, operand->values)
        sp_operand_put(out, sp_apply_unary(symbol, *value), value->when);
    if (operand->in_word) {
        SpWord result = sp_word_unary(space, symbol, operand->word);
        sp_operand_put_word(space, out, &result, operand->in_word);
    }
}

/* The values of one long axis are cheaper as a list, since each node of that axis is large. */
static bool are_too_many(const SpSpace *space, size_t pairs)
{
    size_t axis_count;
    const SpAxis *axes = sp_space_axes(space, &axis_count);
    for (size_t i = 0; pairs > MOST_LISTED && i < axis_count; i++)
        if (pairs <= axes[i].value_count)
            return false;
    return pairs > MOST_LISTED;
}

void sp_operand_binary(SpSpace *space, SpAtom symbol, const SpOperand *left, const SpOperand *right,
                       SpOperand *out)
{
    if (left->in_word || right->in_word ||
        are_too_many(space, left->values.count * right->values.count)) {
        SpSet held;
        SpWord a = as_word(space, left, &held), b = as_word(space, right, &held);
        SpWord result = sp_word_binary(space, symbol, &a, &b);
        sp_operand_put_word(space, out, &result, held);
        return;
    }
    SP_EACH (a, left->values) {
        SP_EACH (b, right->values)
            sp_operand_put(out, sp_apply_binary(symbol, *a, *b), sp_and(space, a->when, b->when));
    }
}

static SpSet find_unsigned(SpSpace *space, const SpOperand *operand)
{
    SpSet found =
        operand->in_word ? sp_and(space, operand->in_word, operand->word->is_unsigned) : SP_NONE;
    SP_EACH (value, operand->values)
        found = sp_or(space, found, value->is_unsigned ? value->when : SP_NONE);
    return found;
}

/* The branch's values where it is chosen; unsigned where the other branch is. */
static void put_branch(SpSpace *space, const SpOperand *branch, const SpOperand *other,
                       SpSet chosen, SpOperand *out)
{
    SpSet widened = find_unsigned(space, other);
    SP_EACH (value, branch->values) {
        SpSet when = sp_and(space, value->when, chosen);
        SpValue as_unsigned = *value;
        as_unsigned.is_unsigned = true;
        sp_operand_put(out, as_unsigned, sp_and(space, when, widened));
        sp_operand_put(out, *value, sp_minus(space, when, widened));
    }
    if (branch->in_word) {
        SpWord word = *branch->word;
        word.is_unsigned = sp_or(space, word.is_unsigned, widened);
        sp_operand_put_word(space, out, &word, sp_and(space, branch->in_word, chosen));
    }
}

void sp_operand_choice(SpSpace *space, const SpOperand *test, const SpOperand *then,
                       const SpOperand *otherwise, SpOperand *out)
{
    SpSet failed = sp_operand_divides_by_zero(space, test), truth = sp_operand_truth(space, test);
    sp_operand_put(out, (SpValue){.divides_by_zero = true}, failed);
    put_branch(space, then, otherwise, sp_minus(space, truth, failed), out);
    put_branch(space, otherwise, then, sp_minus(space, SP_ALL, sp_or(space, truth, failed)), out);
}

SpSet sp_operand_truth(SpSpace *space, const SpOperand *operand)
{
    SpSet truth = operand->in_word
                      ? sp_and(space, operand->in_word, sp_word_truth(space, operand->word))
                      : SP_NONE;
    SP_EACH (value, operand->values)
        truth = sp_or(space, truth, value->bits ? value->when : SP_NONE);
    return truth;
}

SpSet sp_operand_divides_by_zero(SpSpace *space, const SpOperand *operand)
{
    SpSet found = operand->in_word ? sp_and(space, operand->in_word, operand->word->divides_by_zero)
                                   : SP_NONE;
    SP_EACH (value, operand->values)
        found = sp_or(space, found, value->divides_by_zero ? value->when : SP_NONE);
    return found;
}
