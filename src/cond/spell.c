/* Exact formulas read straight off a diagram, for the sets that have no short one. */
#include "cond/diagram.h"
#include "cond/expression.h"

#include "base/buf.h"
#include "base/map.h"

#include <inttypes.h>
#include <string.h>

/* As a tree */

typedef struct {
    const SpSpace *space;
    SpArena *arena;
    SP_VEC(const SpExpr *) tests;
    SpMap test_by_marks; /* to an index of `tests`, plus 1 */
    SpMap length_by_node;
    SpBuf text;
} Tree;

/* The test that leads to the child that `first` has; NULL if an earlier value has that child. */
static const SpExpr *test_branch(Tree *tree, SpSet node, uint32_t first)
{
    const SpSpace *space = tree->space;
    uint32_t axis = sp_node_axis(space, node), count = space->axes[axis].value_count;
    SpSet branch = sp_node_child(space, node, axis, first);
    if (branch == SP_NONE)
        return NULL;
    for (uint32_t value = 0; value < first; value++)
        if (sp_node_child(space, node, axis, value) == branch)
            return NULL;
    SpMark *marks = sp_calloc(count, sizeof *marks);
    for (uint32_t value = 0; value < count; value++) {
        SpSet child = sp_node_child(space, node, axis, value);
        if (child == branch || child != SP_ALL)
            marks[value] = child == branch ? SP_MARK_YES : SP_MARK_NO;
    }
    SpHash key = sp_hash(marks, count * sizeof *marks);
    key.high += axis;
    if (!sp_map_get(&tree->test_by_marks, key)) {
        SP_PUSH(tree->tests, sp_test_axis(tree->arena, space->axes, axis, marks));
        sp_map_put(&tree->test_by_marks, key, tree->tests.count);
    }
    free(marks);
    return tree->tests.items[sp_map_get(&tree->test_by_marks, key) - 1];
}

/* About what write_node writes, or else some length over the limit. */
static size_t measure_node(Tree *tree, SpSet node, size_t limit)
{
    size_t length = node == SP_ALL ? 0 : sp_map_get(&tree->length_by_node, sp_key(node, 0));
    if (node == SP_ALL || length)
        return length;
    uint32_t axis = sp_node_axis(tree->space, node);
    for (uint32_t value = 0; value < tree->space->axes[axis].value_count && length <= limit;
         value++) {
        const SpExpr *test = test_branch(tree, node, value);
        if (test)
            length += test->length + strlen(" && ") +
                      measure_node(tree, sp_node_child(tree->space, node, axis, value), limit);
    }
    sp_map_put(&tree->length_by_node, sp_key(node, 0), length);
    return length;
}

static bool has_one_branch(const SpSpace *space, SpSet node)
{
    uint32_t axis = sp_node_axis(space, node);
    SpSet branch = SP_NONE;
    for (uint32_t value = 0; value < space->axes[axis].value_count; value++) {
        SpSet child = sp_node_child(space, node, axis, value);
        if (child != SP_NONE && branch != SP_NONE && child != branch)
            return false;
        branch = child != SP_NONE ? child : branch;
    }
    return true;
}

static void write_node(Tree *tree, SpSet node)
{
    uint32_t axis = sp_node_axis(tree->space, node);
    bool enclose = !has_one_branch(tree->space, node);
    const char *joint = enclose ? "(" : "";
    for (uint32_t value = 0; value < tree->space->axes[axis].value_count; value++) {
        const SpExpr *test = test_branch(tree, node, value);
        if (!test)
            continue;
        bool loose = test->outermost == SP_OP_OR;
        sp_buf_printf(&tree->text, "%s%s%s%s", joint, loose ? "(" : "", test->text,
                      loose ? ")" : "");
        SpSet child = sp_node_child(tree->space, node, axis, value);
        if (child != SP_ALL) {
            sp_buf_puts(&tree->text, " && ");
            write_node(tree, child);
        }
        joint = " || ";
    }
    sp_buf_puts(&tree->text, enclose ? ")" : "");
}

const char *sp_spell_tree(const SpSpace *space, SpSet set, size_t limit, SpArena *arena)
{
    Tree tree = {.space = space, .arena = arena};
    bool fits = measure_node(&tree, set, limit) <= limit;
    if (fits)
        write_node(&tree, set);
    SP_VEC_FREE(tree.tests);
    sp_map_free(&tree.test_by_marks);
    sp_map_free(&tree.length_by_node);
    return fits ? sp_buf_finish(&tree.text, arena) : NULL;
}

/* As a state machine. A state is a node, numbered within its level. A step is the expression
 * (TABLE >> 4 * STATE & 15), where the axis picks the table and the state is the step before. */

#define MAX_STATES 16

typedef struct {
    SpSet nodes[MAX_STATES];
    uint32_t count;
} States;

/* Fills a table for each value. False if there are too many states after this axis. */
static bool fill_tables(const SpSpace *space, uint32_t axis, const States *before, States *after,
                        uint64_t *tables)
{
    for (uint32_t value = 0; value < space->axes[axis].value_count; value++) {
        for (uint32_t state = 0; state < before->count; state++) {
            SpSet child = sp_node_child(space, before->nodes[state], axis, value);
            uint32_t next = 0;
            while (next < after->count && after->nodes[next] != child)
                next++;
            if (next == MAX_STATES)
                return false;
            after->nodes[next] = child;
            after->count += next == after->count;
            tables[value] |= (uint64_t)next << 4 * state;
        }
    }
    return true;
}

static const char *write_choice(const SpSpace *space, uint32_t axis, const uint64_t *tables,
                                SpArena *arena)
{
    uint32_t count = space->axes[axis].value_count;
    SpMark *marks = sp_calloc(count, sizeof *marks);
    bool *written = sp_calloc(count, sizeof *written);
    SpBuf text = {0};
    for (uint32_t first = count - 1; first > 0; first--) {
        if (written[first] || tables[first] == tables[0])
            continue;
        for (uint32_t value = 0; value < count; value++) {
            marks[value] = written[value] ? SP_MARK_FREE : SP_MARK_NO;
            if (tables[value] == tables[first]) {
                marks[value] = SP_MARK_YES;
                written[value] = true;
            }
        }
        sp_buf_printf(&text,
                      "%s ? 0x%" PRIx64 "u : ", sp_test_axis(arena, space->axes, axis, marks)->text,
                      tables[first]);
    }
    sp_buf_printf(&text, "0x%" PRIx64 "u", tables[0]);
    free(marks);
    free(written);
    return sp_buf_finish(&text, arena);
}

const char *sp_spell_machine(const SpSpace *space, SpSet set, size_t limit, SpArena *arena)
{
    const char **choices = SP_NEW(arena, const char *, space->axis_count);
    size_t step_count = 0;
    States states = {{set}, 1};
    for (;;) {
        SpSet top = states.nodes[0];
        for (uint32_t state = 1; state < states.count; state++)
            if (sp_node_axis(space, states.nodes[state]) < sp_node_axis(space, top))
                top = states.nodes[state];
        if (top <= SP_ALL)
            break;
        uint32_t axis = sp_node_axis(space, top);
        uint64_t *tables = SP_NEW(arena, uint64_t, space->axes[axis].value_count);
        States after = {{0}, 0};
        if (!fill_tables(space, axis, &states, &after, tables))
            return NULL;
        choices[step_count++] = write_choice(space, axis, tables, arena);
        states = after;
    }
    SpBuf text = {0};
    for (size_t step = step_count; step-- > 0;)
        sp_buf_printf(&text, "%s(%s)%s", step ? "(" : "", choices[step], step ? " >> 4 * " : "");
    for (size_t step = 1; step < step_count; step++)
        sp_buf_puts(&text, " & 15)");
    sp_buf_printf(&text, " == %d", states.nodes[0] != SP_ALL);
    size_t length = text.size;
    const char *result = sp_buf_finish(&text, arena);
    return length <= limit ? result : NULL;
}
