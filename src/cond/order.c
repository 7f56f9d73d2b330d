/* A level of the diagram must remember each earlier axis that is tied to a later one, so its width
 * is exponential in those. The least such order is NP-hard to find. This one is greedy: the next
 * axis is the one that leaves the least to remember. */
#include "cond/order.h"

#include "cond/diagram.h"

/* In bits to remember. Below this the listed order is cheap enough. */
enum { LEAST_WORTH_ORDERING = 10 };
enum { MOST_TIED_TOGETHER = 4 };

typedef SP_VEC(uint32_t) Neighbours;

struct SpAxisTies {
    const SpAxis *axes;
    uint32_t axis_count;
    bool *is_tied; /* by pair */
    Neighbours *neighbours;
};

typedef struct {
    const SpAxisTies *ties;
    bool is_placed[SP_MAX_AXES];
    size_t open_ties[SP_MAX_AXES]; /* to axes that are not placed yet */
    int remembered, most_remembered;
} Placing;

static int bits_of(const SpAxis *axis)
{
    return axis->value_count > 1 ? 32 - __builtin_clz(axis->value_count - 1) : 0;
}

SpAxisTies *sp_axis_ties_new(const SpAxis *axes, size_t axis_count)
{
    int bits = 0;
    for (size_t axis = 0; axis < axis_count; axis++)
        bits += bits_of(&axes[axis]);
    if (bits < 2 * LEAST_WORTH_ORDERING)
        return NULL;
    SpAxisTies *ties = sp_calloc(1, sizeof *ties);
    *ties =
        (SpAxisTies){axes, (uint32_t)axis_count, sp_calloc(axis_count * axis_count, sizeof(bool)),
                     sp_calloc(axis_count, sizeof(Neighbours))};
    return ties;
}

void sp_axis_ties_free(SpAxisTies *ties)
{
    for (uint32_t axis = 0; axis < ties->axis_count; axis++)
        SP_VEC_FREE(ties->neighbours[axis]);
    free(ties->neighbours);
    free(ties->is_tied);
    free(ties);
}

static void tie(SpAxisTies *ties, uint32_t a, uint32_t b)
{
    size_t count = ties->axis_count;
    if (a == b || ties->is_tied[a * count + b])
        return;
    ties->is_tied[a * count + b] = ties->is_tied[b * count + a] = true;
    SP_PUSH(ties->neighbours[a], b);
    SP_PUSH(ties->neighbours[b], a);
}

void sp_axis_ties_add(SpAxisTies *ties, const uint32_t *axes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        for (size_t j = count <= MOST_TIED_TOGETHER ? 0 : i - 1; j < i; j++)
            tie(ties, axes[i], axes[j]);
}

typedef struct {
    uint32_t axes[MOST_TIED_TOGETHER];
    size_t count, steps;
} Support;

/* False as soon as the set proves large, so that a huge one costs no more than a small one. */
static bool gather_axes(const SpSpace *space, SpSet set, Support *support)
{
    enum { MOST_STEPS = 256 };
    if (set <= SP_ALL)
        return true;
    uint32_t level = sp_node_axis(space, set), axis = sp_listed_axis(space, level);
    size_t at = 0;
    while (at < support->count && support->axes[at] != axis)
        at++;
    if (at == MOST_TIED_TOGETHER || ++support->steps > MOST_STEPS)
        return false;
    support->axes[at] = axis;
    support->count += at == support->count;
    for (SpSpan span = {0}; span.end < space->axes[level].value_count;) {
        span = sp_node_span(space, set, level, span.end);
        if (!gather_axes(space, span.child, support))
            return false;
    }
    return true;
}

void sp_axis_ties_add_set(SpAxisTies *ties, SpSpace *space, SpSet set)
{
    Support support = {0};
    if (gather_axes(space, set, &support))
        sp_axis_ties_add(ties, support.axes, support.count);
}

static void start_placing(Placing *placing, const SpAxisTies *ties)
{
    *placing = (Placing){.ties = ties};
    for (uint32_t axis = 0; axis < ties->axis_count; axis++)
        placing->open_ties[axis] = ties->neighbours[axis].count;
}

/* How many more bits there are to remember once the axis is placed. */
static int cost_of(const Placing *placing, uint32_t axis)
{
    const SpAxisTies *ties = placing->ties;
    int cost = placing->open_ties[axis] ? bits_of(&ties->axes[axis]) : 0;
    SP_EACH (other, ties->neighbours[axis])
        if (placing->is_placed[*other] && placing->open_ties[*other] == 1)
            cost -= bits_of(&ties->axes[*other]);
    return cost;
}

static void place(Placing *placing, uint32_t axis)
{
    placing->remembered += cost_of(placing, axis);
    if (placing->remembered > placing->most_remembered)
        placing->most_remembered = placing->remembered;
    placing->is_placed[axis] = true;
    SP_EACH (other, placing->ties->neighbours[axis])
        placing->open_ties[*other]--;
}

/* Of equal costs, the one with most ties to those placed, and then the one with fewest left. */
static uint32_t choose_next(const Placing *placing)
{
    uint32_t best = 0;
    int64_t lowest = INT64_MAX;
    for (uint32_t axis = 0; axis < placing->ties->axis_count; axis++) {
        if (placing->is_placed[axis])
            continue;
        int64_t open = (int64_t)placing->open_ties[axis];
        int64_t closed = (int64_t)placing->ties->neighbours[axis].count - open;
        int64_t rank =
            ((int64_t)cost_of(placing, axis) * SP_MAX_AXES - closed) * SP_MAX_AXES + open;
        if (rank < lowest) {
            lowest = rank;
            best = axis;
        }
    }
    return best;
}

bool sp_axis_ties_choose_order(const SpAxisTies *ties, uint32_t *order)
{
    Placing placing;
    start_placing(&placing, ties);
    for (uint32_t axis = 0; axis < ties->axis_count; axis++)
        place(&placing, axis);
    int as_listed = placing.most_remembered;
    if (as_listed < LEAST_WORTH_ORDERING)
        return false;
    start_placing(&placing, ties);
    for (uint32_t level = 0; level < ties->axis_count; level++)
        place(&placing, order[level] = choose_next(&placing));
    return 3 * placing.most_remembered <= 2 * as_listed;
}
