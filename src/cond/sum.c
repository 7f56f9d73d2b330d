/* Goals that only ask how many, or how much: (A + B + C) >= 2 is exponential in && and ||. */
#include "cond/search.h"

#include "base/buf.h"
#include "cond/point.h"

#define MAX_SUM 4096

typedef struct {
    const char *text;
    uint32_t *weights; /* for each value of its axis */
} Term;

/* Each macro stands for itself. False if one is not a small natural number. */
static bool weigh_by_value(SpSearch *search, SpAxisList axes, Term *terms)
{
    for (size_t i = 0; i < axes.count; i++) {
        const SpAxis *axis = &search->space->axes[axes.items[i]];
        terms[i].text = axis->name;
        for (uint32_t value = 0; value < axis->value_count; value++) {
            const char *text = axis->values[value].text;
            int64_t number = 0;
            if (axis->one_of || (text && !sp_value_as_integer(text, &number)) || number < 0 ||
                number > MAX_SUM)
                return false;
            terms[i].weights[value] = (uint32_t)number;
        }
    }
    return true;
}

static double share_of_yes(SpSpace *space, SpSet yes, SpSet no)
{
    double count = (double)sp_set_count(space, yes);
    return count / (count + (double)sp_set_count(space, no));
}

/* Tests for the values of the axis that make `yes` likelier. */
static const SpExpr *test_leaning(SpSearch *search, SpGoal goal, uint32_t axis, uint32_t *weights)
{
    SpSpace *space = search->space;
    uint32_t count = space->axes[axis].value_count;
    SpMark *marks = SP_SEARCH_NEW(search, SpMark, count);
    double overall = share_of_yes(space, goal.yes, goal.no);
    for (uint32_t value = 0; value < count; value++) {
        SpSet yes = sp_set_given(space, goal.yes, axis, value);
        SpSet no = sp_set_given(space, goal.no, axis, value);
        if (yes != SP_NONE || no != SP_NONE)
            marks[value] = share_of_yes(space, yes, no) > overall ? SP_MARK_YES : SP_MARK_NO;
    }
    const SpExpr *test = sp_test_axis(search->arena, space->axes, axis, marks);
    for (uint32_t value = 0; value < count; value++)
        weights[value] = marks[value] == SP_MARK_YES;
    return test;
}

/* Each axis counts as 0 or 1. Counting the opposites does as well, and may be shorter. */
static void weigh_by_leaning(SpSearch *search, SpGoal goal, SpAxisList axes, Term *terms)
{
    const SpExpr **tests = SP_SEARCH_NEW(search, const SpExpr *, axes.count);
    size_t length = 0, negated_length = 0;
    for (size_t i = 0; i < axes.count; i++) {
        tests[i] = test_leaning(search, goal, axes.items[i], terms[i].weights);
        length += tests[i]->length;
        negated_length += tests[i]->negation->length;
    }
    bool negate = negated_length < length;
    for (size_t i = 0; i < axes.count; i++) {
        terms[i].text = sp_expr_as_bit(search->arena, negate ? tests[i]->negation : tests[i]);
        for (uint32_t value = 0; value < search->space->axes[axes.items[i]].value_count; value++)
            terms[i].weights[value] ^= negate;
    }
}

/* sets[k] is where the terms add up to k. Empty if the sum can pass MAX_SUM. */
static SpSets sets_by_sum(SpSpace *space, SpAxisList axes, const Term *terms)
{
    SpSets sets = {0};
    SP_PUSH(sets, SP_ALL);
    for (size_t i = axes.count; i-- > 0 && !space->overflowed;) {
        uint32_t count = space->axes[axes.items[i]].value_count;
        size_t known = sets.count;
        for (uint32_t value = 0; value < count; value++)
            while (sets.count < known + terms[i].weights[value])
                SP_PUSH(sets, SP_NONE);
        if (sets.count > MAX_SUM + 1) {
            SP_VEC_FREE(sets);
            break;
        }
        for (size_t sum = sets.count; sum-- > 0;) {
            for (const uint32_t *weight = terms[i].weights; weight < terms[i].weights + count;
                 weight++)
                sp_node_push(space, *weight <= sum ? sets.items[sum - *weight] : SP_NONE);
            sets.items[sum] = sp_node_make(space, axes.items[i]);
        }
    }
    return sets;
}

static const char *write_sum(SpArena *arena, const Term *terms, size_t count)
{
    SpBuf text = {0};
    for (size_t i = 0; i < count; i++)
        sp_buf_printf(&text, "%s%s", i ? " + " : "(", terms[i].text);
    sp_buf_putc(&text, ')');
    return sp_buf_finish(&text, arena);
}

static SpFormula test_sum(SpSearch *search, SpGoal goal, SpAxisList axes, const Term *terms)
{
    SpSpace *space = search->space;
    SpSets sets = sets_by_sum(space, axes, terms);
    SpMark *marks = SP_SEARCH_NEW(search, SpMark, sets.count);
    int64_t *sums = SP_SEARCH_NEW(search, int64_t, sets.count);
    SpScale scale = {.axis = axes.items[0], .numbers = sums};
    bool decides = sets.count;
    for (size_t sum = 0; decides && sum < sets.count; sum++) {
        bool yes = sp_set_meets(space, sets.items[sum], goal.yes);
        bool no = sp_set_meets(space, sets.items[sum], goal.no);
        decides = !(yes && no);
        if (yes || no)
            marks[scale.count] = yes ? SP_MARK_YES : SP_MARK_NO;
        if (sets.items[sum] != SP_NONE)
            sums[scale.count++] = (int64_t)sum;
    }
    SpFormula found = {NULL, SP_NONE};
    if (decides) {
        scale.subject = write_sum(search->arena, terms, axes.count);
        found.expr = sp_test_scale(search->arena, &scale, marks);
        sp_space_spend(space, found.expr->length);
        for (size_t i = 0; i < scale.count; i++)
            if (marks[i] == SP_MARK_YES)
                found.set = sp_or(space, found.set, sets.items[sums[i]]);
    }
    SP_VEC_FREE(sets);
    return found;
}

SpFormula sp_search_sum(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    Term *terms = SP_SEARCH_NEW(search, Term, axes.count);
    for (size_t i = 0; i < axes.count; i++)
        terms[i].weights =
            SP_SEARCH_NEW(search, uint32_t, search->space->axes[axes.items[i]].value_count);
    if (weigh_by_value(search, axes, terms)) {
        SpFormula found = test_sum(search, goal, axes, terms);
        if (found.expr)
            return found;
    }
    weigh_by_leaning(search, goal, axes, terms);
    return test_sum(search, goal, axes, terms);
}
