/* Building, checking and reading the flat lookup table.
 *
 * Adding the sets one at a time would rebuild the diagram for each. Instead all of them go down the
 * axes together, and a branch keeps only those that it does not empty. That makes no nodes in the
 * space, and a depth-first walk emits the words in an order that the mapping alone decides. */
#include "cond/table.h"

#include "cond/diagram.h"

#include "base/map.h"

typedef struct {
    SpSet set;
    uint32_t leaf;
} Part;

typedef struct {
    const SpSpace *space;
    SP_VEC(Part) parts;        /* a stack of lists, one for each call in progress */
    SP_VEC(uint32_t) building; /* a stack of unfinished nodes */
    SP_VEC(uint32_t) words;
    SpMap by_parts, by_words; /* to a reference plus 1 */
} Builder;

static bool is_leaf(uint32_t reference)
{
    return reference & 1;
}

/* Pops the node that starts at `start`, and returns its reference. */
static uint32_t emit_node(Builder *builder, size_t start)
{
    const uint32_t *node = &builder->building.items[start];
    size_t size = builder->building.count - start, alike = 2;
    builder->building.count = start;
    while (alike < size && node[alike] == node[1])
        alike++;
    if (alike == size)
        return node[1];
    SpHash key = sp_hash(node, size * sizeof *node);
    uint64_t known = sp_map_get(&builder->by_words, key);
    if (known)
        return (uint32_t)(known - 1);
    uint32_t reference = (uint32_t)builder->words.count << 1;
    for (size_t i = 0; i < size; i++)
        SP_PUSH(builder->words, node[i]);
    sp_map_put(&builder->by_words, key, reference + UINT64_C(1));
    return reference;
}

/* The reference for the parts from `start` to the top of their stack. */
static uint32_t build_parts(Builder *builder, size_t start)
{
    const SpSpace *space = builder->space;
    size_t end = builder->parts.count;
    uint32_t axis = space->axis_count;
    for (size_t i = start; i < end; i++) {
        Part part = builder->parts.items[i];
        if (part.set == SP_ALL)
            return part.leaf << 1 | 1;
        if (sp_node_axis(space, part.set) < axis)
            axis = sp_node_axis(space, part.set);
    }
    if (start == end)
        return 1;
    SpHash key = sp_hash(&builder->parts.items[start], (end - start) * sizeof(Part));
    uint64_t known = sp_map_get(&builder->by_parts, key);
    if (known)
        return (uint32_t)(known - 1);

    size_t node = builder->building.count;
    SP_PUSH(builder->building, axis);
    for (uint32_t value = 0; value < space->axes[axis].value_count; value++) {
        for (size_t i = start; i < end; i++) {
            Part part = builder->parts.items[i];
            part.set = sp_node_child(space, part.set, axis, value);
            if (part.set != SP_NONE)
                SP_PUSH(builder->parts, part);
        }
        SP_PUSH(builder->building, build_parts(builder, end));
        builder->parts.count = end;
    }
    uint32_t reference = emit_node(builder, node);
    sp_map_put(&builder->by_parts, key, reference + UINT64_C(1));
    return reference;
}

static SpTable build_as_listed(SpSpace *space, const SpSet *sets, const uint32_t *leaves,
                               size_t count, SpArena *arena)
{
    SpSpace *listed = sp_space_new(space->listed_axes, space->axis_count);
    SpSet *images = sp_calloc(count, sizeof *images);
    for (size_t i = 0; i < count; i++)
        images[i] = sp_set_transfer(space, sets[i], listed);
    space->overflowed |= listed->overflowed;
    SpTable table = sp_table_build(listed, images, leaves, listed->overflowed ? 0 : count, arena);
    free(images);
    sp_space_free(listed);
    return table;
}

SpTable sp_table_build(SpSpace *space, const SpSet *sets, const uint32_t *leaves, size_t count,
                       SpArena *arena)
{
    if (space->listed_by_level)
        return build_as_listed(space, sets, leaves, count, arena);
    Builder builder = {.space = space};
    SP_RESERVE(builder.words, 1);
    for (size_t i = 0; i < count; i++)
        if (sets[i] != SP_NONE)
            SP_PUSH(builder.parts, (Part){sets[i], leaves[i]});
    SpTable table = {.root = build_parts(&builder, 0)};
    table.word_count = builder.words.count;
    table.words = sp_arena_copy(arena, builder.words.items, table.word_count * sizeof(uint32_t));
    SP_VEC_FREE(builder.parts);
    SP_VEC_FREE(builder.building);
    SP_VEC_FREE(builder.words);
    sp_map_free(&builder.by_parts);
    sp_map_free(&builder.by_words);
    return table;
}

/* `starts` marks the nodes that were checked so far. */
static bool reference_is_sound(const SpTable *table, const bool *starts, uint32_t reference,
                               uint32_t lowest_axis, uint32_t leaf_count)
{
    uint32_t index = reference >> 1;
    if (is_leaf(reference))
        return index < leaf_count;
    return index < table->word_count && starts[index] && table->words[index] >= lowest_axis;
}

bool sp_table_is_sound(const SpTable *table, const SpAxis *axes, size_t axis_count,
                       uint32_t leaf_count)
{
    bool *starts = sp_calloc(table->word_count + 1, sizeof *starts), sound = true;
    for (size_t node = 0; sound && node < table->word_count;) {
        uint32_t axis = table->words[node];
        sound = axis < axis_count && axes[axis].value_count < table->word_count - node;
        size_t end = node + 1 + (sound ? axes[axis].value_count : 0);
        for (size_t i = node + 1; sound && i < end; i++)
            sound = reference_is_sound(table, starts, table->words[i], axis + 1, leaf_count);
        starts[node] = true;
        node = end;
    }
    sound = sound && reference_is_sound(table, starts, table->root, 0, leaf_count);
    free(starts);
    return sound;
}

uint32_t sp_table_find(const SpTable *table, const SpChoice *point)
{
    uint32_t reference = table->root;
    while (!is_leaf(reference)) {
        const uint32_t *node = &table->words[reference >> 1];
        reference = node[1 + point[node[0]]];
    }
    return reference >> 1;
}

/* The way back: each node gets the list of the leaves below it, by rising leaf, with their sets. */
typedef struct {
    Part *items;
    size_t count;
} Parts;

static Parts parts_of(const Parts *by_node, uint32_t reference, SpArena *arena)
{
    if (!is_leaf(reference))
        return by_node[reference >> 1];
    Part whole = {SP_ALL, reference >> 1};
    return (Parts){sp_arena_copy(arena, &whole, sizeof whole), 1};
}

static Parts merge_branches(SpSpace *space, uint32_t axis, Parts *branches, SpArena *arena)
{
    uint32_t value_count = space->axes[axis].value_count;
    SP_VEC(Part) merged = {0};
    SP_RESERVE(merged, 1);
    for (;;) {
        uint32_t leaf = UINT32_MAX;
        for (uint32_t value = 0; value < value_count; value++)
            if (branches[value].count && branches[value].items->leaf < leaf)
                leaf = branches[value].items->leaf;
        if (leaf == UINT32_MAX)
            break;
        for (Parts *branch = branches; branch < branches + value_count; branch++) {
            bool has_leaf = branch->count && branch->items->leaf == leaf;
            sp_node_push(space, has_leaf ? branch->items->set : SP_NONE);
            branch->items += has_leaf;
            branch->count -= has_leaf;
        }
        SP_PUSH(merged, (Part){sp_node_make(space, axis), leaf});
    }
    Parts parts = {sp_arena_copy(arena, merged.items, merged.count * sizeof(Part)), merged.count};
    SP_VEC_FREE(merged);
    return parts;
}

void sp_table_sets(const SpTable *table, SpSpace *space, SpSet *sets, uint32_t leaf_count)
{
    SpArena *arena = sp_arena_new();
    Parts *by_node = SP_NEW(arena, Parts, table->word_count + 1);
    Parts *branches = SP_NEW(arena, Parts, SP_MAX_AXIS_VALUES);
    for (size_t node = 0; node < table->word_count && !space->overflowed;) {
        uint32_t axis = table->words[node], value_count = space->axes[axis].value_count;
        for (uint32_t value = 0; value < value_count; value++)
            branches[value] = parts_of(by_node, table->words[node + 1 + value], arena);
        by_node[node] = merge_branches(space, axis, branches, arena);
        node += 1 + value_count;
    }
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        sets[leaf] = SP_NONE;
    Parts parts = parts_of(by_node, table->root, arena);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].leaf < leaf_count)
            sets[parts.items[i].leaf] = parts.items[i].set;
    sp_arena_free(arena);
}
