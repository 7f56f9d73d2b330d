/* The shortest test for some of the values of one axis, or of one number.
 *
 * Each way of writing it is tried for the wanted values and, negated, for the unwanted ones. A way
 * returns NULL if it cannot tell them apart; else it has marked each value that it accepts. */
#include "cond/expression.h"

#include "base/buf.h"
#include "cond/point.h"

#include <inttypes.h>
#include <string.h>

#define MAX_MODULUS 16

typedef const SpExpr *Way(SpArena *arena, const void *subject, SpMark *marks);
typedef SP_VEC(const SpExpr *) Exprs;

static SpMark opposite(SpMark mark)
{
    return mark == SP_MARK_FREE ? mark : mark == SP_MARK_YES ? SP_MARK_NO : SP_MARK_YES;
}

static size_t count_marks(const SpMark *marks, size_t count, SpMark mark)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += marks[i] == mark;
    return found;
}

static const SpExpr *choose_way(SpArena *arena, Way *const *ways, const void *subject,
                                SpMark *marks, size_t count)
{
    bool any_yes = count_marks(marks, count, SP_MARK_YES);
    if (!any_yes || !count_marks(marks, count, SP_MARK_NO)) {
        for (size_t i = 0; i < count; i++)
            marks[i] = any_yes ? SP_MARK_YES : SP_MARK_NO;
        return any_yes ? &sp_expr_true : &sp_expr_false;
    }
    SpMark *wanted = sp_calloc(2 * count, sizeof *marks), *tried = wanted + count;
    memcpy(wanted, marks, count * sizeof *marks);
    const SpExpr *best = NULL;
    for (; *ways; ways++) {
        for (int negate = 0; negate < 2; negate++) {
            for (size_t i = 0; i < count; i++)
                tried[i] = negate ? opposite(wanted[i]) : wanted[i];
            const SpExpr *expr = (*ways)(arena, subject, tried);
            expr = expr && negate ? expr->negation : expr;
            if (!expr || (best && best->length <= expr->length))
                continue;
            best = expr;
            for (size_t i = 0; i < count; i++)
                marks[i] = (tried[i] == SP_MARK_YES) != negate ? SP_MARK_YES : SP_MARK_NO;
        }
    }
    free(wanted);
    return best;
}

/* Frees the list. */
static const SpExpr *any_of(SpArena *arena, Exprs *exprs)
{
    for (size_t i = 0; i < exprs->count; i++)
        exprs->items[i] = exprs->items[i]->negation;
    const SpExpr *none = sp_expr_all(arena, exprs->items, exprs->count);
    SP_VEC_FREE(*exprs);
    return none->negation;
}

static SpExpr *test_truth(SpArena *arena, uint32_t axis, const char *subject)
{
    return sp_expr_atom(arena, axis, SP_OP_NONE, subject, sp_arena_printf(arena, "!%s", subject));
}

/* Numbers */

static const SpExpr *test_nonzero(SpArena *arena, const SpScale *scale)
{
    SpExpr *expr = test_truth(arena, scale->axis, scale->subject);
    expr->is_number = scale->numbers[0] < 0 || scale->numbers[scale->count - 1] > 1;
    return expr;
}

static const SpExpr *test_equal(SpArena *arena, const SpScale *scale, int64_t number)
{
    if (number == 0)
        return test_nonzero(arena, scale)->negation;
    return sp_expr_atom(arena, scale->axis, SP_OP_COMPARE,
                        sp_arena_printf(arena, "%s == %" PRId64, scale->subject, number),
                        sp_arena_printf(arena, "%s != %" PRId64, scale->subject, number));
}

static const SpExpr *test_from(SpArena *arena, const SpScale *scale, size_t index)
{
    if (index == 0 || index == scale->count)
        return index ? &sp_expr_false : &sp_expr_true;
    const int64_t *number = &scale->numbers[index];
    return sp_expr_atom(arena, scale->axis, SP_OP_COMPARE,
                        sp_arena_printf(arena, "%s >= %" PRId64, scale->subject, number[0]),
                        sp_arena_printf(arena, "%s <= %" PRId64, scale->subject, number[-1]));
}

/* The wanted values among those from `start` to before `end`, of which none is unwanted. */
static void add_run(SpArena *arena, const SpScale *scale, SpMark *marks, size_t start, size_t end,
                    Exprs *tests)
{
    size_t comparisons = (size_t)(start > 0) + (end < scale->count);
    if (scale->equality_only ||
        count_marks(marks + start, end - start, SP_MARK_YES) <= comparisons) {
        for (size_t i = start; i < end; i++)
            if (marks[i] == SP_MARK_YES)
                SP_PUSH(*tests, test_equal(arena, scale, scale->numbers[i]));
        return;
    }
    while (start > 0 && marks[start] != SP_MARK_YES)
        start++;
    while (end < scale->count && marks[end - 1] != SP_MARK_YES)
        end--;
    for (size_t i = start; i < end; i++)
        marks[i] = SP_MARK_YES;
    SP_PUSH(*tests, sp_expr_and(arena, test_from(arena, scale, start),
                                test_from(arena, scale, end)->negation));
}

static const SpExpr *by_runs(SpArena *arena, const void *subject, SpMark *marks)
{
    const SpScale *scale = subject;
    Exprs tests = {0};
    for (size_t start = 0, end = 0; end <= scale->count; end++) {
        if (end == scale->count || marks[end] == SP_MARK_NO) {
            add_run(arena, scale, marks, start, end, &tests);
            start = end + 1;
        }
    }
    return any_of(arena, &tests);
}

static const SpExpr *by_remainder(SpArena *arena, const void *subject, SpMark *marks)
{
    const SpScale *scale = subject;
    /* A few values read better by name. */
    if (scale->numbers[0] < 0 || count_marks(marks, scale->count, SP_MARK_YES) < 4 ||
        count_marks(marks, scale->count, SP_MARK_NO) < 4)
        return NULL;
    size_t first = 0;
    while (marks[first] != SP_MARK_YES)
        first++;
    for (int64_t modulus = 2; modulus <= MAX_MODULUS; modulus++) {
        int64_t remainder = scale->numbers[first] % modulus;
        size_t i = 0;
        while (i < scale->count &&
               marks[i] != (scale->numbers[i] % modulus == remainder ? SP_MARK_NO : SP_MARK_YES))
            i++;
        if (i < scale->count)
            continue;
        for (i = 0; i < scale->count; i++)
            marks[i] = scale->numbers[i] % modulus == remainder ? SP_MARK_YES : SP_MARK_NO;
        const char *left = sp_arena_printf(arena, "%s %% %" PRId64, scale->subject, modulus);
        return sp_expr_atom(arena, scale->axis, SP_OP_COMPARE,
                            sp_arena_printf(arena, "%s == %" PRId64, left, remainder),
                            sp_arena_printf(arena, "%s != %" PRId64, left, remainder));
    }
    return NULL;
}

const SpExpr *sp_test_scale(SpArena *arena, const SpScale *scale, SpMark *marks)
{
    static Way *const ways[] = {by_runs, by_remainder, NULL};
    return choose_way(arena, ways, scale, marks, scale->count);
}

/* Axes */

typedef struct {
    int64_t number;
    uint32_t value;
} Numbered;

typedef struct {
    const SpAxis *axis;
    uint32_t index;
    uint32_t null_value; /* value_count if it has none */
    Numbered *sorted;    /* on an axis of integers: its values, with null as 0 */
    bool equality_only;
} Subject;

static bool null_is(const Subject *subject, const SpMark *marks, SpMark mark)
{
    return subject->null_value < subject->axis->value_count && marks[subject->null_value] == mark;
}

static const SpExpr *test_defined(SpArena *arena, const Subject *subject)
{
    return test_truth(arena, subject->index,
                      sp_arena_printf(arena, "defined(%s)", subject->axis->name));
}

static const SpExpr *test_text(SpArena *arena, uint32_t axis, const SpDefine *define)
{
    SpBuf quoted = {0};
    for (const char *at = define->text; *at; at++) {
        if (*at == '"' || *at == '\\')
            sp_buf_putc(&quoted, '\\');
        sp_buf_putc(&quoted, *at);
    }
    const char *text = sp_buf_finish(&quoted, arena);
    return sp_expr_atom(arena, axis, SP_OP_COMPARE,
                        sp_arena_printf(arena, "%s == \"%s\"", define->macro, text),
                        sp_arena_printf(arena, "%s != \"%s\"", define->macro, text));
}

static const SpExpr *by_name(SpArena *arena, const void *context, SpMark *marks)
{
    const Subject *subject = context;
    const SpAxis *axis = subject->axis;
    if (axis->one_of && null_is(subject, marks, SP_MARK_YES))
        return NULL;
    Exprs tests = {0};
    for (uint32_t value = 0; value < axis->value_count; value++) {
        const SpDefine *define = &axis->values[value];
        if (marks[value] != SP_MARK_YES)
            continue;
        if (!define->macro)
            SP_PUSH(tests, test_defined(arena, subject)->negation);
        else if (axis->one_of)
            SP_PUSH(tests, test_truth(arena, subject->index, define->macro));
        else
            SP_PUSH(tests, test_text(arena, subject->index, define));
    }
    return any_of(arena, &tests);
}

/* An undefined macro reads as 0, so defined() is needed only to tell it from a real 0. */
static const SpExpr *by_number(SpArena *arena, const void *context, SpMark *marks)
{
    const Subject *subject = context;
    uint32_t count = subject->axis->value_count;
    bool guarded = false;
    for (const Numbered *item = subject->sorted; item < subject->sorted + count; item++) {
        if (item->number != 0 || item->value == subject->null_value)
            continue;
        if (marks[item->value] == SP_MARK_NO && null_is(subject, marks, SP_MARK_YES))
            return NULL;
        guarded = marks[item->value] == SP_MARK_YES && null_is(subject, marks, SP_MARK_NO);
    }
    int64_t *numbers = sp_calloc(count, sizeof *numbers);
    SpMark *by_position = sp_calloc(count, sizeof *by_position);
    SpScale scale = {subject->axis->name, subject->index, numbers, 0, subject->equality_only};
    for (const Numbered *item = subject->sorted; item < subject->sorted + count; item++) {
        if (!scale.count || numbers[scale.count - 1] != item->number)
            numbers[scale.count++] = item->number;
        if (by_position[scale.count - 1] != SP_MARK_YES && marks[item->value] != SP_MARK_FREE)
            by_position[scale.count - 1] = marks[item->value];
    }
    const SpExpr *test = sp_test_scale(arena, &scale, by_position);
    size_t position = 0;
    for (const Numbered *item = subject->sorted; item < subject->sorted + count; item++) {
        position += numbers[position] != item->number;
        if (!guarded || item->value != subject->null_value)
            marks[item->value] = by_position[position];
    }
    free(numbers);
    free(by_position);
    return guarded ? sp_expr_and(arena, test_defined(arena, subject), test) : test;
}

static int compare_numbered(const void *a, const void *b)
{
    int64_t left = ((const Numbered *)a)->number, right = ((const Numbered *)b)->number;
    return (left > right) - (left < right);
}

/* False if the axis has a value that is no integer. */
static bool sort_numbers(Subject *subject)
{
    bool any_negative = false, any_unsigned = false;
    for (uint32_t value = 0; value < subject->axis->value_count; value++) {
        const char *text = subject->axis->values[value].text;
        int64_t number = 0;
        if (text && !sp_value_as_integer(text, &number))
            return false;
        subject->sorted[value] = (Numbered){number, value};
        any_negative |= number < 0;
        any_unsigned |= text && (strpbrk(text, "uU") || number == INT64_MIN ||
                                 (number && (number < 0) != (*text == '-')));
    }
    /* #if would order these otherwise than we do. */
    subject->equality_only = any_negative && any_unsigned;
    qsort(subject->sorted, subject->axis->value_count, sizeof(Numbered), compare_numbered);
    return true;
}

const SpExpr *sp_test_axis(SpArena *arena, const SpAxis *axes, uint32_t axis, SpMark *marks)
{
    static Way *const named_ways[] = {by_name, NULL}, *const number_ways[] = {by_number, NULL};
    uint32_t count = axes[axis].value_count;
    Subject subject = {&axes[axis], axis, 0, sp_calloc(count, sizeof(Numbered)), false};
    while (subject.null_value < count && axes[axis].values[subject.null_value].macro)
        subject.null_value++;
    bool numbered = !axes[axis].one_of && sort_numbers(&subject);
    const SpExpr *test =
        choose_way(arena, numbered ? number_ways : named_ways, &subject, marks, count);
    free(subject.sorted);
    return test;
}
