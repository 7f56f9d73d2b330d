/* A set as code: comparisons of the axes' constants, which a driver folds when it makes a pipeline.
 */
#include "lift/lifter.h"

#include "cond/point.h"

/* The values of an axis that lead to the same formula. */
typedef struct {
    HlslExpr *formula;
    size_t size;
} Group;

static const SpAxis *axis_at(const Lifter *l, size_t axis)
{
    size_t count;
    return sp_space_axes(l->space, &count) + axis;
}

static int32_t *numbers_of(const Lifter *l, size_t axis)
{
    int32_t *numbers = SP_NEW(l->arena, int32_t, axis_at(l, axis)->value_count);
    sp_axis_numbers(axis_at(l, axis), numbers);
    return numbers;
}

/* The defaults are those of the module's first permutation. */
static HlslExpr *use_constant(Lifter *l, size_t axis)
{
    if (!l->constants[axis]) {
        SpChoice point[SP_MAX_AXES];
        sp_set_first(l->space, l->members, point);
        l->constants[axis] = lift_new_constant(l, HLSL_INT, l->plan->constant_ids[axis],
                                               numbers_of(l, axis)[point[axis]]);
        l->constants[axis]->name = axis_at(l, axis)->name;
    }
    return lift_use(l, l->constants[axis]);
}

static HlslExpr *operate(Lifter *l, HlslOperator op, HlslExpr *a, HlslExpr *b)
{
    HlslExpr *result =
        lift_node(l, EXPR_OPERATOR, hlsl_scalar(HLSL_BOOL), b ? 2 : 1, (HlslExpr *[]){a, b});
    result->op = op;
    return result;
}

/* A static holds it, so that it is computed once and no formula grows tall. */
static HlslExpr *keep(Lifter *l, HlslExpr *formula)
{
    HlslVariable *kept = lift_new_variable(l, formula->type, STORAGE_STATIC);
    kept->qualifiers = QUALIFIER_CONST;
    kept->initial = formula;
    LIFT_PUSH(l, l->formulas, kept);
    return lift_use(l, kept);
}

static HlslExpr *compare(Lifter *l, size_t axis, HlslOperator op, int32_t number)
{
    return operate(l, op, use_constant(l, axis), lift_integer(l, hlsl_scalar(HLSL_INT), number));
}

/* Whether the axis has one of the values that lead to the formula. */
static HlslExpr *test_values(Lifter *l, size_t axis, HlslExpr *const *by_value,
                             const HlslExpr *formula)
{
    size_t count = axis_at(l, axis)->value_count;
    const int32_t *numbers = numbers_of(l, axis);
    bool ascends = true;
    for (size_t i = 1; i < count; i++)
        ascends &= numbers[i - 1] < numbers[i];
    HlslExpr *any = NULL;
    for (size_t first = 0, last; first < count; first = last + 1) {
        if (by_value[last = first] != formula)
            continue;
        while (ascends && last + 1 < count && by_value[last + 1] == formula)
            last++;
        HlslExpr *test;
        if (first == last)
            test = compare(l, axis, HLSL_EQUAL, numbers[first]);
        else if (!first)
            test = compare(l, axis, HLSL_LESS_EQUAL, numbers[last]);
        else
            test = compare(l, axis, HLSL_GREATER_EQUAL, numbers[first]);
        if (first && first < last && last + 1 < count)
            test = operate(l, HLSL_AND, test, compare(l, axis, HLSL_LESS_EQUAL, numbers[last]));
        any = any ? keep(l, operate(l, HLSL_OR, any, test)) : test;
    }
    return any;
}

static HlslExpr *choose(Lifter *l, HlslExpr *test, HlslExpr *yes, HlslExpr *no)
{
    if (yes->kind == EXPR_CONSTANT && no->kind == EXPR_CONSTANT)
        return yes->value.u ? test : operate(l, HLSL_NOT, test, NULL);
    if (yes->kind == EXPR_CONSTANT)
        return yes->value.u ? operate(l, HLSL_OR, test, no)
                            : operate(l, HLSL_AND, operate(l, HLSL_NOT, test, NULL), no);
    if (no->kind == EXPR_CONSTANT)
        return no->value.u ? operate(l, HLSL_OR, operate(l, HLSL_NOT, test, NULL), yes)
                           : operate(l, HLSL_AND, test, yes);
    return LIFT_NODE(EXPR_SELECT, test->type, test, yes, no);
}

/* The commonest formula needs no test of its own; of equally common ones, the first. */
static HlslExpr *join_values(Lifter *l, size_t axis, HlslExpr *const *by_value)
{
    SP_VEC(Group) groups = {0};
    Group rest = {0};
    for (size_t value = 0; value < axis_at(l, axis)->value_count; value++) {
        size_t i = 0;
        while (i < groups.count && groups.items[i].formula != by_value[value])
            i++;
        if (!by_value[value])
            continue;
        if (i == groups.count)
            LIFT_PUSH(l, groups, (Group){by_value[value], 0});
        if (++groups.items[i].size > rest.size)
            rest = groups.items[i];
    }
    HlslExpr *result = rest.formula;
    SP_EACH (group, groups)
        if (group->formula != rest.formula)
            result = keep(l, choose(l, test_values(l, axis, by_value, group->formula),
                                    group->formula, result));
    return result;
}

/* Takes out of both sets each axis that is not needed to tell them apart, those without a constant
 * first. Gives the first that stays. */
static size_t drop_needless_axes(Lifter *l, SpSet *yes, SpSet *no)
{
    bool is_used[SP_MAX_AXES] = {0};
    size_t count, first = SIZE_MAX;
    sp_space_axes(l->space, &count);
    sp_set_support(l->space, *yes, is_used);
    sp_set_support(l->space, *no, is_used);
    for (int has_constant = 0; has_constant < 2; has_constant++) {
        for (size_t axis = count; axis--;) {
            if (!is_used[axis] || (l->plan->constant_ids[axis] != SP_NO_CONSTANT) != has_constant)
                continue;
            SpSet wider[] = {sp_set_forget(l->space, *yes, axis),
                             sp_set_forget(l->space, *no, axis)};
            if (!sp_set_meets(l->space, wider[0], wider[1])) {
                *yes = wider[0];
                *no = wider[1];
            } else if (has_constant) {
                first = axis;
            } else {
                return SIZE_MAX;
            }
        }
    }
    return first;
}

static HlslExpr *make_formula(Lifter *l, SpSet yes, SpSet no)
{
    if (!yes || !no)
        return lift_integer(l, hlsl_scalar(HLSL_BOOL), yes != SP_NONE);
    size_t axis = drop_needless_axes(l, &yes, &no);
    if (axis == SIZE_MAX || sp_space_overflowed(l->space)) {
        lift_lose(l, l->members, 0, "its conditions are too tangled");
        return lift_integer(l, hlsl_scalar(HLSL_BOOL), 0);
    }
    HlslExpr *formula = sp_map_pointer(&l->tests, sp_key(yes, no));
    if (formula)
        return formula;
    HlslExpr **by_value = SP_NEW(l->arena, HlslExpr *, axis_at(l, axis)->value_count);
    for (size_t value = 0; value < axis_at(l, axis)->value_count; value++) {
        SpSet given[] = {sp_set_given(l->space, yes, axis, value),
                         sp_set_given(l->space, no, axis, value)};
        by_value[value] = given[0] || given[1] ? lift_formula(l, given[0], given[1]) : NULL;
    }
    formula = join_values(l, axis, by_value);
    sp_map_put(&l->tests, sp_key(yes, no), (uintptr_t)formula);
    return formula;
}

HlslExpr *lift_formula(Lifter *l, SpSet yes, SpSet no)
{
    SpHash key = yes && no ? sp_key(yes, no) : sp_key(yes != SP_NONE, SP_NONE);
    HlslExpr *formula = sp_map_pointer(&l->tests, key) ?: make_formula(l, yes, no);
    sp_map_put(&l->tests, key, (uintptr_t)formula);
    return formula;
}

static bool follows_axis(Lifter *l, const HlslExpr *pick, SpSet set, size_t axis)
{
    const int32_t *numbers = numbers_of(l, axis);
    size_t present_count = 0;
    for (uint32_t i = 0; i < pick->count; i++) {
        SpSet when = sp_and(l->space, set, pick->sets[i]);
        SpChoice point[SP_MAX_AXES];
        if (!sp_set_first(l->space, when, point))
            continue;
        HlslValue number = hlsl_convert_value((HlslValue){.i = numbers[point[axis]]}, HLSL_INT,
                                              pick->type->scalar);
        if (pick->operands[i]->kind != EXPR_CONSTANT || pick->operands[i]->value.u != number.u ||
            sp_minus(l->space, when, sp_set_value(l->space, axis, point[axis])))
            return false;
        present_count++;
    }
    return present_count > 1;
}

HlslExpr *lift_as_axis(Lifter *l, const HlslExpr *pick, SpSet set)
{
    const HlslType *type = pick->type;
    size_t count;
    sp_space_axes(l->space, &count);
    for (size_t axis = 0; type->kind == TYPE_SCALAR && type->scalar != HLSL_BOOL && axis < count;
         axis++) {
        if (l->plan->constant_ids[axis] == SP_NO_CONSTANT || !follows_axis(l, pick, set, axis))
            continue;
        HlslExpr *constant = use_constant(l, axis);
        return type == constant->type ? constant : LIFT_NODE(EXPR_CONVERT, type, constant);
    }
    return NULL;
}
