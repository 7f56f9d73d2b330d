/* The nodes of a space, and the operations that are worth a cache.
 *
 * Nodes are never freed: a space lasts for one shader, and a cap bounds it. Every recursion goes
 * one axis down, so its depth is at most SP_MAX_AXES. */
#include "cond/diagram.h"

#include "base/map.h"

#include <string.h>

/* The nodes bound the time to a few seconds. The words bound the memory of long axes, to 256 MB. */
#define MAX_NODES 3000000
#define MAX_WORDS ((size_t)1 << 26)
#define MAX_CACHE_ENTRIES ((size_t)1 << 22)
#define FIRST_TABLE_SIZE 256
#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

SpSpace *sp_space_new(const SpAxis *axes, size_t axis_count)
{
    SpSpace *space = sp_calloc(1, sizeof *space);
    space->axes = space->listed_axes = axes;
    space->axis_count = (uint32_t)axis_count;
    space->sizes_from = sp_calloc(axis_count + 1, sizeof *space->sizes_from);
    space->sizes_from[axis_count] = 1;
    for (size_t axis = axis_count; axis-- > 0;) {
        uint64_t *size = &space->sizes_from[axis];
        if (__builtin_mul_overflow(size[1], axes[axis].value_count, size))
            *size = UINT64_MAX;
    }
    space->word_limit = MAX_WORDS;
    space->work_limit = UINT64_MAX;
    SP_RESERVE(space->words, FIRST_TABLE_SIZE);
    SP_PUSH(space->words, space->axis_count);
    SP_PUSH(space->words, space->axis_count);
    space->unique = sp_calloc(FIRST_TABLE_SIZE, sizeof *space->unique);
    space->cache = sp_calloc(FIRST_TABLE_SIZE, sizeof *space->cache);
    space->unique_mask = space->cache_mask = FIRST_TABLE_SIZE - 1;
    return space;
}

SpSpace *sp_space_new_in_order(const SpAxis *axes, size_t axis_count, const uint32_t *order)
{
    SpAxis *by_level = sp_calloc(axis_count, sizeof *by_level);
    for (size_t level = 0; level < axis_count; level++)
        by_level[level] = axes[order[level]];
    SpSpace *space = sp_space_new(by_level, axis_count);
    space->listed_axes = axes;
    space->listed_by_level = sp_calloc(axis_count, sizeof *order);
    space->level_by_listed = sp_calloc(axis_count, sizeof *order);
    for (uint32_t level = 0; level < axis_count; level++) {
        space->listed_by_level[level] = order[level];
        space->level_by_listed[order[level]] = level;
    }
    return space;
}

void sp_space_free(SpSpace *space)
{
    if (!space)
        return;
    if (space->listed_by_level)
        free((void *)space->axes);
    free(space->listed_by_level);
    free(space->level_by_listed);
    SP_VEC_FREE(space->words);
    SP_VEC_FREE(space->pending);
    free(space->sizes_from);
    free(space->unique);
    free(space->cache);
    free(space);
}

const SpAxis *sp_space_axes(const SpSpace *space, size_t *axis_count)
{
    if (axis_count)
        *axis_count = space->axis_count;
    return space->listed_axes;
}

size_t sp_space_size(const SpSpace *space)
{
    return space->node_count;
}

bool sp_space_overflowed(const SpSpace *space)
{
    return space->overflowed;
}

/* The cache */

static SpCacheEntry *find_entry(const SpSpace *space, uint32_t operation, uint32_t a, uint32_t b)
{
    uint64_t hash = ((a * GOLDEN_RATIO + b) * 8 + operation) * GOLDEN_RATIO;
    return &space->cache[(hash >> 40) & space->cache_mask];
}

static bool recall(const SpSpace *space, uint32_t operation, uint32_t a, uint32_t b, SpSet *result)
{
    const SpCacheEntry *entry = find_entry(space, operation, a, b);
    *result = entry->result;
    return entry->a == a && entry->b == b && entry->operation == operation;
}

static void grow_cache(SpSpace *space)
{
    SpCacheEntry *old = space->cache;
    size_t old_size = space->cache_mask + 1;
    space->cache = sp_calloc(2 * old_size, sizeof *old);
    space->cache_mask = 2 * old_size - 1;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].a)
            *find_entry(space, old[i].operation, old[i].a, old[i].b) = old[i];
    free(old);
}

/* A call that outgrows a lossy cache takes exponential time, so that too makes it grow. */
static SpSet remember(SpSpace *space, uint32_t operation, uint32_t a, uint32_t b, SpSet result)
{
    size_t size = space->cache_mask + 1;
    if ((++space->stores_in_call > size / 2 || space->node_count > size) &&
        size < MAX_CACHE_ENTRIES)
        grow_cache(space);
    *find_entry(space, operation, a, b) = (SpCacheEntry){operation, a, b, result};
    return result;
}

/* Nodes */

/* A body is the words of a node from NODE_CHILDREN on. */
static uint32_t body_size(const SpSpace *space, uint32_t axis, const uint32_t *body)
{
    return sp_axis_is_long(space, axis) ? 1 + SPAN_WORDS * body[0] : space->axes[axis].value_count;
}

static SpSet node_after(const SpSpace *space, SpSet node)
{
    const uint32_t *words = &space->words.items[node];
    return node + NODE_CHILDREN + body_size(space, words[NODE_AXIS], &words[NODE_CHILDREN]);
}

void sp_space_size_by_axis(const SpSpace *space, size_t *sizes)
{
    memset(sizes, 0, space->axis_count * sizeof *sizes);
    for (SpSet node = SP_ALL + 1; node < space->words.count; node = node_after(space, node))
        sizes[sp_listed_axis(space, sp_node_axis(space, node))]++;
}

static size_t hash_node(uint32_t axis, const uint32_t *body, uint32_t size)
{
    uint64_t hash = (axis + UINT64_C(1)) * GOLDEN_RATIO;
    for (uint32_t i = 0; i < size; i++)
        hash = (hash + body[i]) * GOLDEN_RATIO;
    return hash >> 36;
}

static void grow_unique(SpSpace *space)
{
    free(space->unique);
    space->unique_mask = 2 * space->unique_mask + 1;
    space->unique = sp_calloc(space->unique_mask + 1, sizeof *space->unique);
    for (SpSet node = SP_ALL + 1; node < space->words.count; node = node_after(space, node)) {
        uint32_t axis = sp_node_axis(space, node);
        const uint32_t *body = &space->words.items[node + NODE_CHILDREN];
        size_t slot = hash_node(axis, body, body_size(space, axis, body));
        while (space->unique[slot & space->unique_mask])
            slot++;
        space->unique[slot & space->unique_mask] = node;
    }
}

/* Bodies of different sizes differ in their first word. */
static bool node_is(const SpSpace *space, SpSet node, uint32_t axis, const uint32_t *body,
                    uint32_t size)
{
    const uint32_t *words = &space->words.items[node];
    if (words[NODE_AXIS] != axis)
        return false;
    for (uint32_t i = 0; i < size; i++)
        if (words[NODE_CHILDREN + i] != body[i])
            return false;
    return true;
}

static SpSet append_node(SpSpace *space, uint32_t axis, const uint32_t *body, uint32_t size)
{
    SpSet node = (SpSet)space->words.count;
    SP_RESERVE(space->words, NODE_CHILDREN + size);
    uint32_t *words = &space->words.items[node];
    words[NODE_AXIS] = axis;
    words[NODE_COUNT] = words[NODE_COUNT + 1] = 0;
    memcpy(&words[NODE_CHILDREN], body, size * sizeof *body);
    space->words.count += NODE_CHILDREN + size;
    return node;
}

static inline SpSet intern_node(SpSpace *space, uint32_t axis, const uint32_t *body, uint32_t size)
{
    size_t slot = hash_node(axis, body, size) & space->unique_mask;
    for (; space->unique[slot]; slot = (slot + 1) & space->unique_mask)
        if (node_is(space, space->unique[slot], axis, body, size))
            return space->unique[slot];

    if (space->words.count + NODE_CHILDREN + size > space->word_limit ||
        space->node_count >= MAX_NODES) {
        space->overflowed = true;
        return SP_NONE;
    }
    SpSet node = space->unique[slot] = append_node(space, axis, body, size);
    if (++space->node_count > space->unique_mask / 2)
        grow_unique(space);
    return node;
}

/* A node of a long axis grows on the pending stack, from the place that this returns. */
static size_t open_spans(SpSpace *space)
{
    SP_PUSH(space->pending, 0);
    return space->pending.count - 1;
}

static void add_span(SpSpace *space, size_t start, SpSpan span)
{
    if (space->pending.items[start] && SP_LAST(space->pending) == span.child)
        space->pending.count -= SPAN_WORDS;
    else
        space->pending.items[start]++;
    SP_PUSH(space->pending, span.end);
    SP_PUSH(space->pending, span.child);
}

static SpSet close_spans(SpSpace *space, uint32_t axis, size_t start)
{
    const uint32_t *body = &space->pending.items[start];
    sp_space_spend(space, space->axes[axis].value_count);
    space->pending.count = start;
    return body[0] == 1 ? body[1 + SPAN_CHILD]
                        : intern_node(space, axis, body, body_size(space, axis, body));
}

static SpSet make_long_node(SpSpace *space, uint32_t axis)
{
    uint32_t count = space->axes[axis].value_count;
    size_t children = space->pending.count - count, start = open_spans(space);
    for (uint32_t value = 0; value < count; value++)
        add_span(space, start, (SpSpan){value + 1, space->pending.items[children + value]});
    SpSet node = close_spans(space, axis, start);
    space->pending.count = children;
    return node;
}

SpSet sp_node_make(SpSpace *space, uint32_t axis)
{
    if (sp_axis_is_long(space, axis))
        return make_long_node(space, axis);
    uint32_t count = space->axes[axis].value_count, alike = 1;
    sp_space_spend(space, count);
    space->pending.count -= count;
    const SpSet *children = &space->pending.items[space->pending.count];
    while (alike < count && children[alike] == children[0])
        alike++;
    return alike == count ? children[0] : intern_node(space, axis, children, count);
}

SpSpan sp_node_find_span(const SpSpace *space, SpSet node, uint32_t value)
{
    const uint32_t *span = &space->words.items[node + NODE_SPANS];
    for (size_t count = space->words.items[node + NODE_SPAN_COUNT]; count > 1;) {
        size_t half = count / 2;
        if (span[(half - 1) * SPAN_WORDS + SPAN_END] <= value)
            span += half * SPAN_WORDS;
        count -= half;
    }
    return (SpSpan){span[SPAN_END], span[SPAN_CHILD]};
}

static void list_nodes(const SpSpace *space, SpSet set, SpMap *seen, SpSets *nodes)
{
    if (set <= SP_ALL || !sp_map_add(seen, sp_key(set, 0)))
        return;
    uint32_t axis = sp_node_axis(space, set);
    for (SpSpan span = {0}; span.end < space->axes[axis].value_count;) {
        span = sp_node_span(space, set, axis, span.end);
        list_nodes(space, span.child, seen, nodes);
    }
    SP_PUSH(*nodes, set);
}

void sp_node_list(const SpSpace *space, SpSet set, SpSets *nodes)
{
    SpMap seen = {0};
    list_nodes(space, set, &seen, nodes);
    sp_map_free(&seen);
}

SpSet sp_set_prefix(SpSpace *space, uint32_t axis, size_t value, SpSet rest)
{
    if (sp_axis_is_long(space, axis)) {
        size_t start = open_spans(space);
        if (value)
            add_span(space, start, (SpSpan){(uint32_t)value, SP_NONE});
        add_span(space, start, (SpSpan){(uint32_t)value + 1, rest});
        if (value + 1 < space->axes[axis].value_count)
            add_span(space, start, (SpSpan){space->axes[axis].value_count, SP_NONE});
        return close_spans(space, axis, start);
    }
    for (uint32_t other = 0; other < space->axes[axis].value_count; other++)
        sp_node_push(space, other == value ? rest : SP_NONE);
    return sp_node_make(space, axis);
}

SpSet sp_set_value(SpSpace *space, size_t axis, size_t value)
{
    return sp_set_prefix(space, sp_level_of(space, axis), value, SP_ALL);
}

SpSet sp_set_point(SpSpace *space, const SpChoice *point)
{
    SpSet set = SP_ALL;
    for (uint32_t axis = space->axis_count; axis-- > 0;)
        set = sp_set_prefix(space, axis, point[sp_listed_axis(space, axis)], set);
    return set;
}

/* Operations */

#define UNSETTLED UINT32_MAX

static inline SpSet settle(SpSetOperation operation, SpSet a, SpSet b)
{
    if (operation == SP_SET_MINUS) {
        if (a == b || a == SP_NONE || b == SP_ALL)
            return SP_NONE;
        return b == SP_NONE ? a : UNSETTLED;
    }
    SpSet neutral = operation == SP_SET_AND ? SP_ALL : SP_NONE;
    if (a == b || b == neutral)
        return a;
    if (a == neutral)
        return b;
    return a <= SP_ALL || b <= SP_ALL ? neutral ^ 1 : UNSETTLED;
}

static SpSet combine_nodes(SpSpace *space, SpSetOperation operation, SpSet a, SpSet b);

static inline SpSet combine(SpSpace *space, SpSetOperation operation, SpSet a, SpSet b)
{
    SpSet result = settle(operation, a, b);
    if (result != UNSETTLED)
        return result;
    bool swap = operation != SP_SET_MINUS && a > b;
    return combine_nodes(space, operation, swap ? b : a, swap ? a : b);
}

/* How far one result holds. A child that decides it alone passes over the other side's spans. */
static uint32_t common_end(SpSetOperation operation, SpSpan a, SpSpan b)
{
    if (a.child == (operation == SP_SET_OR ? SP_ALL : SP_NONE))
        return a.end;
    if (b.child == (operation == SP_SET_AND ? SP_NONE : SP_ALL))
        return b.end;
    return a.end < b.end ? a.end : b.end;
}

static SpSet combine_spans(SpSpace *space, SpSetOperation operation, SpSet a, SpSet b,
                           uint32_t axis)
{
    size_t start = open_spans(space);
    SpSpan of_a = {0}, of_b = {0};
    for (uint32_t value = 0; value < space->axes[axis].value_count;) {
        of_a = value < of_a.end ? of_a : sp_node_span(space, a, axis, value);
        of_b = value < of_b.end ? of_b : sp_node_span(space, b, axis, value);
        value = common_end(operation, of_a, of_b);
        add_span(space, start, (SpSpan){value, combine(space, operation, of_a.child, of_b.child)});
    }
    return close_spans(space, axis, start);
}

static SpSet combine_nodes(SpSpace *space, SpSetOperation operation, SpSet a, SpSet b)
{
    SpSet result;
    if (recall(space, operation, a, b, &result))
        return result;
    if (space->overflowed)
        return SP_NONE;
    uint32_t axis = sp_node_top(space, a, b);
    if (sp_axis_is_long(space, axis))
        return remember(space, operation, a, b, combine_spans(space, operation, a, b, axis));
    for (uint32_t value = 0; value < space->axes[axis].value_count; value++)
        sp_node_push(space, combine(space, operation, sp_node_child(space, a, axis, value),
                                    sp_node_child(space, b, axis, value)));
    return remember(space, operation, a, b, sp_node_make(space, axis));
}

SpSet sp_set_apply(SpSpace *space, SpSetOperation operation, SpSet a, SpSet b)
{
    space->stores_in_call = 0;
    return combine(space, operation, a, b);
}

static bool meets(SpSpace *space, SpSet a, SpSet b)
{
    if (a == SP_NONE || b == SP_NONE)
        return false;
    if (a == b || a == SP_ALL || b == SP_ALL)
        return true;
    SpSet found;
    if (recall(space, CACHE_MEETS, a, b, &found))
        return found;
    found = space->overflowed;
    uint32_t axis = sp_node_top(space, a, b);
    sp_space_spend(space, space->axes[axis].value_count);
    for (uint32_t value = 0; !found && value < space->axes[axis].value_count;) {
        SpSpan of_a = sp_node_span(space, a, axis, value),
               of_b = sp_node_span(space, b, axis, value);
        found = meets(space, of_a.child, of_b.child);
        value = common_end(SP_SET_AND, of_a, of_b);
    }
    return remember(space, CACHE_MEETS, a, b, found);
}

bool sp_set_meets(SpSpace *space, SpSet a, SpSet b)
{
    space->stores_in_call = 0;
    return !space->overflowed && meets(space, a, b);
}

/* Removes an axis: CACHE_GIVEN keeps the branch of `chosen`, CACHE_FORGET unites all branches. */
static SpSet remove_axis(SpSpace *space, uint32_t operation, SpSet set, uint32_t removed,
                         uint32_t chosen)
{
    uint32_t axis = sp_node_axis(space, set), key = removed << 16 | chosen;
    if (axis > removed || space->overflowed)
        return set;
    if (axis == removed && operation == CACHE_GIVEN)
        return sp_node_child(space, set, axis, chosen);
    SpSet result;
    if (recall(space, operation, set, key, &result))
        return result;
    result = SP_NONE;
    for (uint32_t value = 0; value < space->axes[axis].value_count; value++) {
        SpSet child = sp_node_child(space, set, axis, value);
        if (axis == removed)
            result = combine(space, SP_SET_OR, result, child);
        else
            sp_node_push(space, remove_axis(space, operation, child, removed, chosen));
    }
    return remember(space, operation, set, key,
                    axis == removed ? result : sp_node_make(space, axis));
}

SpSet sp_set_given(SpSpace *space, SpSet set, size_t axis, size_t value)
{
    space->stores_in_call = 0;
    return remove_axis(space, CACHE_GIVEN, set, sp_level_of(space, axis), (uint32_t)value);
}

SpSet sp_set_forget(SpSpace *space, SpSet set, size_t axis)
{
    space->stores_in_call = 0;
    return remove_axis(space, CACHE_FORGET, set, sp_level_of(space, axis), 0);
}

static SpSet project(SpSpace *space, SpSet set, SpSet kept)
{
    if (set <= SP_ALL || space->overflowed)
        return set;
    uint32_t axis = sp_node_axis(space, set);
    while (sp_node_axis(space, kept) < axis)
        kept = sp_node_child(space, kept, sp_node_axis(space, kept), 0);
    if (kept <= SP_ALL)
        return SP_ALL;
    SpSet result;
    if (recall(space, CACHE_PROJECT, set, kept, &result))
        return result;
    bool keep = sp_node_axis(space, kept) == axis;
    result = SP_NONE;
    sp_space_spend(space, space->axes[axis].value_count);
    for (uint32_t value = 0; value < space->axes[axis].value_count && result != SP_ALL; value++) {
        SpSet child = project(space, sp_node_child(space, set, axis, value), kept);
        if (keep)
            sp_node_push(space, child);
        else
            result = combine(space, SP_SET_OR, result, child);
    }
    return remember(space, CACHE_PROJECT, set, kept, keep ? sp_node_make(space, axis) : result);
}

SpSet sp_set_project(SpSpace *space, SpSet set, SpSet kept)
{
    space->stores_in_call = 0;
    return project(space, set, kept);
}

SpSet sp_set_select(SpSpace *space, uint32_t axis, const SpSet *branches)
{
    uint32_t count = space->axes[axis].value_count;
    bool in_order = true;
    for (uint32_t value = 0; value < count; value++)
        in_order = in_order && sp_node_axis(space, branches[value]) > axis;
    if (in_order) {
        for (uint32_t value = 0; value < count; value++)
            sp_node_push(space, branches[value]);
        return sp_node_make(space, axis);
    }
    SpSet set = SP_NONE;
    for (uint32_t value = 0; value < count; value++)
        set = sp_or(space, set, sp_and(space, sp_set_value(space, axis, value), branches[value]));
    return set;
}

void sp_set_support(SpSpace *space, SpSet set, bool *used)
{
    SpSets nodes = {0};
    sp_node_list(space, set, &nodes);
    SP_EACH (node, nodes)
        used[sp_listed_axis(space, sp_node_axis(space, *node))] = true;
    SP_VEC_FREE(nodes);
}
