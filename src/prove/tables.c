/* A value that depends on few facts, computed for each of their combinations. Some of those may be
 * impossible, and drop out again when a table becomes facts. */
#include "prove/solver.h"

#include <math.h>

enum { MAX_ENTRIES = 1 << 21, MAX_OPERANDS = 3, NO_TABLE = 1 };

/* Its place among the selectors, where it is added if need be. MAX_SELECTORS if there is none. */
static uint32_t place_selector(ValueTable *table, Term selector)
{
    uint32_t place = 0;
    while (place < table->count && table->selectors[place] != selector)
        place++;
    if (place == table->count && place < MAX_SELECTORS)
        table->selectors[table->count++] = selector;
    return place;
}

static ValueTable *allocate(Solver *solver, const ValueTable *outline)
{
    size_t size = (size_t)1 << outline->count;
    if (solver->entries + size > MAX_ENTRIES)
        return NULL;
    solver->entries += size;
    ValueTable *table = sp_arena_copy(solver->arena, outline, sizeof *outline);
    table->entries = SP_NEW(solver->arena, TableEntry, size);
    return table;
}

static const ValueTable *table_of_bits(Solver *solver, const Term *bits, unsigned width)
{
    ValueTable outline = {0};
    uint64_t fixed = 0, masks[MAX_SELECTORS] = {0};
    for (unsigned bit = 0; bit < width; bit++) {
        if (!sp_solver_allows_fact(solver, bits[bit]))
            continue;
        if (!sp_solver_allows_fact(solver, sp_term_not(solver->terms, bits[bit]))) {
            fixed |= UINT64_C(1) << bit;
            continue;
        }
        uint32_t place = place_selector(&outline, bits[bit]);
        if (place == MAX_SELECTORS)
            return NULL;
        masks[place] |= UINT64_C(1) << bit;
    }
    ValueTable *table = allocate(solver, &outline);
    for (uint32_t index = 0; table && index < 1U << table->count; index++) {
        uint64_t value =
            index ? table->entries[index & (index - 1)].value.bits | masks[__builtin_ctz(index)]
                  : fixed;
        table->entries[index] = (TableEntry){{.bits = value}, true};
    }
    return table;
}

/* Several tables under the selectors of them all. */
typedef struct {
    const ValueTable *in[MAX_OPERANDS];
    uint32_t count;
    uint8_t places[MAX_OPERANDS][MAX_SELECTORS];
} Join;

static ValueTable *begin_join(Solver *solver, Join *join)
{
    ValueTable outline = {0};
    for (uint32_t i = 0; i < join->count; i++) {
        for (uint32_t k = 0; k < join->in[i]->count; k++) {
            join->places[i][k] = (uint8_t)place_selector(&outline, join->in[i]->selectors[k]);
            if (join->places[i][k] == MAX_SELECTORS)
                return NULL;
        }
    }
    return allocate(solver, &outline);
}

static TableEntry joined_entry(const Join *join, uint32_t operand, uint32_t index)
{
    uint32_t own = 0;
    for (uint32_t k = 0; k < join->in[operand]->count; k++)
        own |= (index >> join->places[operand][k] & 1) << k;
    return join->in[operand]->entries[own];
}

static TableEntry compute_entry(const Terms *terms, const Node *node, const Join *join,
                                uint32_t index)
{
    if (node->kind == TERM_CHOICE)
        return joined_entry(join, joined_entry(join, 0, index).value.bits ? 1 : 2, index);
    Number args[MAX_OPERANDS] = {0};
    TableEntry result = {.is_known = true};
    for (uint32_t i = 0; i < join->count; i++) {
        TableEntry operand = joined_entry(join, i, index);
        args[i] = operand.value;
        result.is_known &= operand.is_known;
    }
    result.is_known = result.is_known && sp_compute(terms, node, args, true, &result.value);
    return result;
}

/* These two are off by an ulp at most, or only at a tie, and they do unpack whole numbers. */
static bool is_computable(uint32_t op)
{
    return sp_is_exact(op) || op == OP_GLSL + GLSLstd450Fma || op == OP_GLSL + GLSLstd450Round;
}

const ValueTable *sp_solver_tabulate(Solver *solver, Term term)
{
    const Node *node = sp_node(solver->terms, term);
    if (node->count > MAX_OPERANDS ||
        (node->kind != TERM_CHOICE && (node->kind != TERM_OPERATION || !is_computable(node->op))))
        return NULL;
    Join join = {.count = node->count};
    for (uint32_t i = node->count; i--;) {
        join.in[i] = sp_solver_table(solver, node->args[i]);
        if (!join.in[i])
            return NULL;
    }
    ValueTable *table = begin_join(solver, &join);
    for (uint32_t index = 0; table && index < 1U << table->count; index++)
        table->entries[index] = compute_entry(solver->terms, node, &join, index);
    return table;
}

static const ValueTable *derive_table(Solver *solver, Term term)
{
    const Node *node = sp_node(solver->terms, term);
    if (node->kind == TERM_CONSTANT) {
        ValueTable *table = allocate(solver, &(ValueTable){0});
        if (table)
            *table->entries = (TableEntry){node->value, true};
        return table;
    }
    if (node->scalar.sort == SORT_BOOL)
        return table_of_bits(solver, &(Term){sp_solver_truth(solver, term)}, 1);
    if (node->scalar.sort == SORT_INT)
        return table_of_bits(solver, sp_solver_bits(solver, term), node->scalar.width);
    return node->scalar.sort == SORT_FLOAT ? sp_solver_tabulate(solver, term) : NULL;
}

const ValueTable *sp_solver_table(Solver *solver, Term term)
{
    SpHash key = sp_key(term, 0);
    if (!sp_map_get(&solver->tables, key) && sp_solver_can_descend(solver)) {
        solver->depth++;
        const ValueTable *table = derive_table(solver, term);
        solver->depth--;
        sp_map_put(&solver->tables, key, table ? (uintptr_t)table : NO_TABLE);
    }
    return sp_map_get(&solver->tables, key) > NO_TABLE ? sp_map_pointer(&solver->tables, key)
                                                       : NULL;
}

const ValueTable *sp_table_compare(Solver *solver, const ValueTable *a, const ValueTable *b,
                                   double tolerance)
{
    Join join = {{a, b}, .count = 2};
    ValueTable *table = begin_join(solver, &join);
    for (uint32_t index = 0; table && index < 1U << table->count; index++) {
        TableEntry left = joined_entry(&join, 0, index), right = joined_entry(&join, 1, index);
        double x = left.value.real, y = right.value.real;
        table->entries[index] =
            (TableEntry){{.bits = fabs(x - y) <= tolerance * fmin(fabs(x), fabs(y))},
                         left.is_known && right.is_known && isfinite(x) && isfinite(y)};
    }
    return table;
}

/* Over the entries from `first` on that the lowest `count` selectors tell apart. */
static Term select_bit(Solver *solver, const ValueTable *table, const TableEntry *first,
                       uint32_t count, unsigned bit, Term unknown)
{
    if (!count)
        return !first->is_known ? unknown : first->value.bits >> bit & 1 ? ALWAYS : NEVER;
    Term clear = select_bit(solver, table, first, count - 1, bit, unknown);
    Term set = select_bit(solver, table, first + (1U << (count - 1)), count - 1, bit, unknown);
    if (set != clear && !sp_solver_can_descend(solver))
        return unknown;
    return sp_term_choose(solver->terms, table->selectors[count - 1], set, clear);
}

Term sp_table_bit(Solver *solver, const ValueTable *table, unsigned bit, Term unknown)
{
    return select_bit(solver, table, table->entries, table->count, bit, unknown);
}
