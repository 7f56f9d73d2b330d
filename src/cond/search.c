/* Finds a short formula by taking a goal apart.
 *
 * Reading a formula off the diagram repeats every shared node, and a sum of products is exponential
 * for (A || B) && (C || D) && ...; both also repeat the constraints. So a goal first loses the axes
 * that it does not need. Then it is cut into parts over separate axes, joined by &&, || or ^, which
 * names each axis once. Only a goal that allows no such cut is split on an axis. Every part has
 * fewer axes than its goal, so the search ends; each way is written for one of && and ||, and
 * gives the other on the negated goal. */
#include "cond/search.h"

/* Goals of up to so many axes try every split, until that has cost so much work. */
#define MAX_AXES_TO_COMPARE 6
#define MAX_WORK_TO_COMPARE 150000

static const SpFormula no_formula = {NULL, SP_NONE};

static uint32_t size_of(const SpSearch *search, uint32_t axis)
{
    return search->space->axes[axis].value_count;
}

static SpGoal negate_goal(SpGoal goal)
{
    return (SpGoal){goal.no, goal.yes};
}

static SpFormula negate(SpSearch *search, SpFormula formula)
{
    if (!formula.expr)
        return formula;
    return (SpFormula){formula.expr->negation, sp_minus(search->space, SP_ALL, formula.set)};
}

static SpFormula shorter(SpFormula a, SpFormula b)
{
    return !a.expr || (b.expr && b.expr->length < a.expr->length) ? b : a;
}

/* Text counts as work, which also bounds its length. */
static SpFormula charge(SpSearch *search, const SpExpr *expr, SpSet set)
{
    sp_space_spend(search->space, expr->length + expr->factor_count * sizeof(void *));
    return (SpFormula){expr, set};
}

static SpFormula both(SpSearch *search, SpFormula a, SpFormula b)
{
    return charge(search, sp_expr_and(search->arena, a.expr, b.expr),
                  sp_and(search->space, a.set, b.set));
}

static SpFormula either(SpSearch *search, SpFormula a, SpFormula b)
{
    return charge(search, sp_expr_and(search->arena, a.expr->negation, b.expr->negation)->negation,
                  sp_or(search->space, a.set, b.set));
}

static SpAxisList list_axes(SpSearch *search, SpSet a, SpSet b)
{
    SpSpace *space = search->space;
    bool *used = sp_calloc(space->axis_count, sizeof *used);
    SpSets nodes = {0};
    sp_node_list(space, a, &nodes);
    sp_node_list(space, b, &nodes);
    sp_space_spend(space, 4 * nodes.count);
    SP_EACH (node, nodes)
        used[sp_node_axis(space, *node)] = true;
    SpAxisList axes = {SP_SEARCH_NEW(search, uint32_t, space->axis_count), 0};
    for (uint32_t axis = 0; axis < space->axis_count; axis++)
        if (used[axis])
            axes.items[axes.count++] = axis;
    SP_VEC_FREE(nodes);
    free(used);
    return axes;
}

static SpSet project_on_axis(SpSearch *search, SpSet set, uint32_t axis)
{
    return sp_set_project(search->space, set, sp_set_value(search->space, axis, 0));
}

static SpFormula test_marks(SpSearch *search, uint32_t axis, SpMark *marks)
{
    const SpExpr *test = sp_test_axis(search->arena, search->space->axes, axis, marks);
    sp_space_spend(search->space, 32 * (uint64_t)size_of(search, axis));
    for (uint32_t value = 0; value < size_of(search, axis); value++)
        sp_node_push(search->space, marks[value] == SP_MARK_YES ? SP_ALL : SP_NONE);
    return charge(search, test, sp_node_make(search->space, axis));
}

/* For a goal that depends on no other axis. */
static SpFormula test_axis(SpSearch *search, SpGoal goal, uint32_t axis)
{
    SpMark *marks = SP_SEARCH_NEW(search, SpMark, size_of(search, axis));
    for (uint32_t value = 0; value < size_of(search, axis); value++) {
        if (sp_node_child(search->space, goal.yes, axis, value) != SP_NONE)
            marks[value] = SP_MARK_YES;
        else if (sp_node_child(search->space, goal.no, axis, value) != SP_NONE)
            marks[value] = SP_MARK_NO;
    }
    return test_marks(search, axis, marks);
}

/* Needless axes */

/* Dropping axes one by one could lose an axis that says it all alone, so look for that first. */
static bool narrow_to_one(SpSearch *search, SpGoal *goal, SpAxisList axes)
{
    SpGoal whole = *goal;
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; i < axes.count; i++) {
        SpGoal alone = {project_on_axis(search, whole.yes, axes.items[i]), SP_NONE};
        if (alone.yes == SP_ALL)
            continue;
        alone.no = project_on_axis(search, whole.no, axes.items[i]);
        if (sp_set_meets(search->space, alone.yes, alone.no))
            continue;
        size_t length = test_axis(search, alone, axes.items[i]).expr->length;
        if (length < shortest) {
            shortest = length;
            *goal = alone;
        }
    }
    return shortest != SIZE_MAX;
}

SpGoal sp_search_narrow(SpSearch *search, SpGoal goal, bool in_reverse)
{
    SpSpace *space = search->space;
    /* An axis that has no say in what is free tells some `yes` from some `no`. */
    SpAxisList axes = list_axes(search, sp_or(space, goal.yes, goal.no), SP_NONE);
    if (narrow_to_one(search, &goal, axes))
        return goal;
    for (size_t i = 0; i < axes.count; i++) {
        uint32_t axis = axes.items[in_reverse ? axes.count - 1 - i : i];
        SpSet yes = sp_set_forget(space, goal.yes, axis);
        if (!sp_set_meets(space, yes, goal.no))
            goal = (SpGoal){yes, sp_set_forget(space, goal.no, axis)};
    }
    return goal;
}

/* Cuts into parts over separate axes */

/* A test for each axis, joined by &&: the commonest shape, which is worth a direct way. */
static SpFormula cut_into_tests(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    SpSpace *space = search->space;
    SpSet *values = SP_SEARCH_NEW(search, SpSet, axes.count), box = SP_ALL;
    for (size_t i = axes.count; i-- > 0;) {
        values[i] = project_on_axis(search, goal.yes, axes.items[i]);
        if (values[i] == SP_ALL)
            return no_formula;
        box = sp_and(space, values[i], box);
    }
    if (sp_set_meets(space, box, goal.no))
        return no_formula;
    const SpExpr **tests = SP_SEARCH_NEW(search, const SpExpr *, axes.count);
    for (size_t i = 0; i < axes.count; i++) {
        uint32_t axis = axes.items[i];
        box = sp_set_forget(space, box, axis);
        SpSet refused = project_on_axis(search, sp_and(space, box, goal.no), axis);
        SpFormula test = test_axis(search, (SpGoal){values[i], refused}, axis);
        tests[i] = test.expr;
        box = sp_and(space, box, test.set);
    }
    return charge(search, sp_expr_all(search->arena, tests, axes.count), box);
}

/* Takes a member of `outsiders`, and flags a minimal choice of its values that keeps it out of
 * `set`. Returns how many flags that adds. */
static size_t flag_reason(SpSearch *search, SpSet set, SpSet outsiders, SpAxisList axes,
                          bool *flags)
{
    SpSpace *space = search->space;
    SpChoice *point = SP_SEARCH_NEW(search, SpChoice, space->axis_count);
    sp_set_first(space, outsiders, point);
    size_t added = 0;
    for (size_t i = 0; i < axes.count; i++) {
        uint32_t axis = axes.items[i];
        SpSet wider = sp_set_forget(space, set, axis);
        bool needed = sp_set_contains(space, wider, point);
        set = needed ? sp_set_given(space, set, axis, point[axis]) : wider;
        added += needed && !flags[i];
        flags[i] |= needed;
    }
    sp_space_spend(space, axes.count * axes.count / 8);
    return added;
}

static SpSet keep_flagged(SpSearch *search, SpAxisList axes, const bool *flags, bool wanted)
{
    SpSet kept = SP_ALL;
    for (size_t i = axes.count; i-- > 0;)
        if (flags[i] == wanted)
            kept = sp_set_prefix(search->space, axes.items[i], 0, kept);
    return kept;
}

/* Two parts joined by &&. The axes of one reason for a `no` belong to one part, so a part grows by
 * such reasons until the two projections of `yes` let no `no` through. */
static SpFormula cut_in_two(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    SpSpace *space = search->space;
    bool *flags = SP_SEARCH_NEW(search, bool, axes.count);
    SpSet leaks = goal.no;
    for (size_t flagged = 0; !space->overflowed;) {
        flagged += flag_reason(search, goal.yes, leaks, axes, flags);
        if (flagged == axes.count)
            break;
        SpSet part = keep_flagged(search, axes, flags, true);
        SpSet others = keep_flagged(search, axes, flags, false);
        SpSet part_yes = sp_set_project(space, goal.yes, part);
        SpSet others_yes = sp_set_project(space, goal.yes, others);
        SpSet others_no = sp_set_project(space, sp_and(space, goal.no, part_yes), others);
        leaks = sp_and(space, sp_and(space, goal.no, part_yes), others_yes);
        if (leaks != SP_NONE)
            continue;
        SpFormula rest = sp_search(search, (SpGoal){others_yes, others_no});
        SpSet part_no = sp_set_project(space, sp_and(space, goal.no, rest.set), part);
        return both(search, sp_search(search, (SpGoal){part_yes, part_no}), rest);
    }
    return no_formula;
}

static SpGoal given(SpSearch *search, SpGoal goal, uint32_t axis, uint32_t value)
{
    return (SpGoal){sp_set_given(search->space, goal.yes, axis, value),
                    sp_set_given(search->space, goal.no, axis, value)};
}

static bool conflict(SpSpace *space, SpGoal a, SpGoal b)
{
    return sp_set_meets(space, a.yes, b.no) || sp_set_meets(space, a.no, b.yes);
}

/* A test of the axis ^ the rest, if each value leaves one goal or its negation. */
static SpFormula cut_off_parity(SpSearch *search, SpGoal goal, uint32_t axis)
{
    SpSpace *space = search->space;
    SpMark *marks = SP_SEARCH_NEW(search, SpMark, size_of(search, axis));
    SpGoal rest = {SP_NONE, SP_NONE};
    for (uint32_t value = 0; value < size_of(search, axis); value++) {
        SpGoal branch = given(search, goal, axis, value);
        if (branch.yes == SP_NONE && branch.no == SP_NONE)
            continue;
        marks[value] = conflict(space, branch, rest) ? SP_MARK_YES : SP_MARK_NO;
        if (marks[value] == SP_MARK_YES)
            branch = negate_goal(branch);
        if (conflict(space, branch, rest))
            return no_formula;
        rest = (SpGoal){sp_or(space, rest.yes, branch.yes), sp_or(space, rest.no, branch.no)};
    }
    SpFormula a = test_marks(search, axis, marks), b = sp_search(search, rest);
    return charge(search, sp_expr_xor(search->arena, a.expr, b.expr),
                  sp_or(space, sp_minus(space, a.set, b.set), sp_minus(space, b.set, a.set)));
}

/* Splits on an axis */

/* The strictest value goes first, as the others can often share its formula. */
static uint32_t next_branch(SpSearch *search, const SpGoal *branches, uint32_t count)
{
    uint32_t best = count;
    for (uint32_t value = 0; value < count; value++)
        if (branches[value].yes != SP_NONE &&
            (best == count || sp_set_count(search->space, branches[value].no) >
                                  sp_set_count(search->space, branches[best].no)))
            best = value;
    return best;
}

/* Terms of (a test of the axis && a formula) for what depends on the axis, and one formula for
 * the rest, joined by ||. */
static SpFormula split_on(SpSearch *search, SpGoal goal, uint32_t axis)
{
    SpSpace *space = search->space;
    uint32_t count = size_of(search, axis);
    SpSet no_somewhere = sp_set_forget(space, goal.no, axis);
    SpGoal *branches = SP_SEARCH_NEW(search, SpGoal, count);
    for (uint32_t value = 0; value < count; value++) {
        branches[value] = given(search, goal, axis, value);
        branches[value].yes = sp_and(space, branches[value].yes, no_somewhere);
    }
    SpMark *marks = SP_SEARCH_NEW(search, SpMark, count);
    SpFormula terms = {&sp_expr_false, SP_NONE};
    for (uint32_t next;
         !space->overflowed && (next = next_branch(search, branches, count)) < count;) {
        SpFormula part = sp_search(search, branches[next]);
        for (uint32_t value = 0; value < count; value++) {
            bool helps = sp_set_meets(space, part.set, branches[value].yes);
            marks[value] = helps ? SP_MARK_YES : SP_MARK_FREE;
            if (sp_set_meets(space, part.set, branches[value].no))
                marks[value] = SP_MARK_NO;
            else
                branches[value].yes = sp_minus(space, branches[value].yes, part.set);
        }
        terms = either(search, terms, both(search, test_marks(search, axis, marks), part));
    }
    SpSet left = sp_set_forget(space, sp_minus(space, goal.yes, terms.set), axis);
    return either(search, terms, sp_search(search, (SpGoal){left, no_somewhere}));
}

static SpFormula split_as(SpSearch *search, SpGoal goal, uint32_t axis, bool negated)
{
    return negated ? negate(search, split_on(search, negate_goal(goal), axis))
                   : split_on(search, goal, axis);
}

/* The axis that decides the most permutations. */
static uint32_t weightiest_axis(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    SpSpace *space = search->space;
    uint32_t best = axes.items[0];
    uint64_t most = 0;
    for (size_t i = 0; i < axes.count; i++) {
        SpSet undecided = sp_and(space, sp_set_forget(space, goal.yes, axes.items[i]),
                                 sp_set_forget(space, goal.no, axes.items[i]));
        if (sp_set_count(space, undecided) > most) {
            most = sp_set_count(space, undecided);
            best = axes.items[i];
        }
    }
    return best;
}

static size_t reason_size(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    return flag_reason(search, goal.yes, goal.no, axes, SP_SEARCH_NEW(search, bool, axes.count));
}

static SpFormula split(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    /* Short reasons for `no` promise short clauses, and those for `yes` short terms. */
    bool as_clauses =
        reason_size(search, goal, axes) < reason_size(search, negate_goal(goal), axes);
    SpFormula best = split_as(search, goal, weightiest_axis(search, goal, axes), as_clauses);
    for (size_t i = 0; i < 2 * axes.count && axes.count <= MAX_AXES_TO_COMPARE; i++)
        if (search->space->work < MAX_WORK_TO_COMPARE)
            best = shorter(best, split_as(search, goal, axes.items[i / 2], i % 2));
    return best;
}

static SpFormula take_apart(SpSearch *search, SpGoal goal, SpAxisList axes)
{
    if (axes.count == 1)
        return test_axis(search, goal, axes.items[0]);
    SpFormula found = shorter(cut_into_tests(search, goal, axes),
                              negate(search, cut_into_tests(search, negate_goal(goal), axes)));
    if (!found.expr)
        found = cut_in_two(search, goal, axes);
    if (!found.expr)
        found = negate(search, cut_in_two(search, negate_goal(goal), axes));
    if (found.expr)
        return found;
    for (size_t i = 0; i < axes.count && !found.expr; i++)
        found = cut_off_parity(search, goal, axes.items[i]);
    if (!found.expr)
        found = sp_search_sum(search, goal, axes);
    /* With two axes, several tests of their sum are more likely chance than what was meant. */
    if (found.expr && axes.count == 2 && found.expr->outermost >= SP_OP_AND)
        found = no_formula;
    if (found.expr && axes.count > MAX_AXES_TO_COMPARE)
        return found;
    return shorter(found, split(search, goal, axes));
}

SpFormula sp_search(SpSearch *search, SpGoal goal)
{
    if (goal.yes == SP_NONE || search->space->overflowed)
        return (SpFormula){&sp_expr_false, SP_NONE};
    if (goal.no == SP_NONE)
        return (SpFormula){&sp_expr_true, SP_ALL};
    uint64_t known = sp_map_get(&search->by_goal, sp_key(goal.yes, goal.no));
    if (known)
        return search->solved.items[known - 1];
    known = sp_map_get(&search->by_goal, sp_key(goal.no, goal.yes));
    if (known)
        return negate(search, search->solved.items[known - 1]);

    SpGoal narrow = sp_search_narrow(search, goal, false);
    SpAxisList axes = list_axes(search, narrow.yes, narrow.no);
    if (search->space->overflowed)
        return (SpFormula){&sp_expr_false, SP_NONE};
    SpFormula found = take_apart(search, narrow, axes);
    SP_PUSH(search->solved, found);
    sp_map_put(&search->by_goal, sp_key(goal.yes, goal.no), search->solved.count);
    sp_map_put(&search->by_goal, sp_key(narrow.yes, narrow.no), search->solved.count);
    return found;
}
