/* Integers as bits, and conditions as facts about those. */
#include "prove/solver.h"

/* Comparing two integers that are both unknown doubles the diagram with each bit. */
enum { MAX_COMPARED_BITS = 8 };

static unsigned count_open(const Term *bits, unsigned width)
{
    unsigned count = 0;
    for (unsigned bit = 0; bit < width; bit++)
        count += bits[bit] > ALWAYS;
    return count;
}

/* `op` is one of the three comparisons of integers in normal form. NO_TERM if it is too large. */
static Term compare_bits(Terms *terms, uint32_t op, const Term *a, const Term *b, unsigned width)
{
    if (count_open(a, width) > MAX_COMPARED_BITS && count_open(b, width) > MAX_COMPARED_BITS)
        return NO_TERM;
    Term holds = op == SpvOpIEqual ? ALWAYS : NEVER;
    for (unsigned bit = 0; bit < width; bit++) {
        bool is_sign = op == SpvOpSLessThan && bit + 1 == width;
        Term if_unlike = op == SpvOpIEqual ? NEVER : is_sign ? a[bit] : b[bit];
        holds = sp_term_choose(terms, sp_term_xor(terms, a[bit], b[bit]), if_unlike, holds);
    }
    return holds;
}

static Term compare(Solver *solver, uint32_t op, Term a, Term b)
{
    return compare_bits(solver->terms, op, sp_solver_bits(solver, a), sp_solver_bits(solver, b),
                        sp_node(solver->terms, a)->scalar.width);
}

static Term derive_truth(Solver *solver, Term condition)
{
    const Node *node = sp_node(solver->terms, condition);
    if (node->kind == TERM_CHOICE) {
        Term test = sp_solver_truth(solver, node->args[0]);
        Term then = sp_solver_truth(solver, node->args[1]);
        return sp_term_choose(solver->terms, test, then, sp_solver_truth(solver, node->args[2]));
    }
    if (node->kind != TERM_OPERATION || node->op == OP_BIT)
        return condition;
    if (node->op == SpvOpIEqual || node->op == SpvOpULessThan || node->op == SpvOpSLessThan)
        return compare(solver, node->op, node->args[0], node->args[1]) ?: condition;
    const ValueTable *table = sp_solver_tabulate(solver, condition);
    if (table)
        return sp_table_bit(solver, table, 0, condition);
    sp_solver_relate(solver, condition);
    return condition;
}

Term sp_solver_truth(Solver *solver, Term condition)
{
    Term truth = (Term)sp_map_get(&solver->truths, sp_key(condition, 0));
    if (truth || !sp_solver_can_descend(solver))
        return truth ?: condition;
    solver->depth++;
    truth = derive_truth(solver, condition);
    solver->depth--;
    sp_map_put(&solver->truths, sp_key(condition, 0), truth);
    return truth;
}

static void choose_bits(Solver *solver, Term fact, Term then, Term otherwise, Term *out)
{
    const Term *a = sp_solver_bits(solver, then), *b = sp_solver_bits(solver, otherwise);
    for (unsigned bit = 0; bit < sp_node(solver->terms, then)->scalar.width; bit++)
        out[bit] = sp_term_choose(solver->terms, fact, a[bit], b[bit]);
}

/* Moves bits up, or for a negative distance down. `fill` comes in at the top. */
static bool shift(const Term *in, int from_width, int distance, Term fill, int width, Term *out)
{
    for (int bit = 0; bit < width; bit++)
        out[bit] = bit < distance ? NEVER : bit - distance < from_width ? in[bit - distance] : fill;
    return true;
}

/* Only where no carry arises, as when fields are put together with +. */
static bool add_disjoint(Terms *terms, const Term *a, const Term *b, unsigned width, Term *out)
{
    for (unsigned bit = 0; bit < width; bit++) {
        if (sp_term_and(terms, a[bit], b[bit]) != NEVER)
            return false;
        out[bit] = sp_term_or(terms, a[bit], b[bit]);
    }
    return true;
}

static bool blast_with_constant(Solver *solver, const Node *node, Term *out)
{
    Terms *terms = solver->terms;
    bool is_swapped = node->op == SpvOpIMul && sp_node(terms, node->args[0])->kind == TERM_CONSTANT;
    const Node *constant = sp_node(terms, node->args[!is_swapped]);
    if (constant->kind != TERM_CONSTANT)
        return false;
    const Term *in = sp_solver_bits(solver, node->args[is_swapped]);
    uint64_t number = constant->value.bits;
    int width = node->scalar.width, power = number ? __builtin_ctzll(number) : 0;
    if (node->op >= SpvOpShiftRightLogical && node->op <= SpvOpShiftLeftLogical)
        return number < (uint64_t)width &&
               shift(in, width, node->op == SpvOpShiftLeftLogical ? (int)number : -(int)number,
                     node->op == SpvOpShiftRightArithmetic ? in[width - 1] : NEVER, width, out);
    if (__builtin_popcountll(number) != 1)
        return false;
    if (node->op == SpvOpUMod)
        return shift(in, power, 0, NEVER, width, out);
    return shift(in, width, node->op == SpvOpIMul ? power : -power, NEVER, width, out);
}

static bool blast_extreme(Solver *solver, const Node *node, Term *out)
{
    uint32_t function = node->op - OP_GLSL;
    bool is_signed = function == GLSLstd450SMin || function == GLSLstd450SMax;
    bool is_max = function == GLSLstd450UMax || function == GLSLstd450SMax;
    Term is_less =
        compare(solver, is_signed ? SpvOpSLessThan : SpvOpULessThan, node->args[0], node->args[1]);
    if (is_less)
        choose_bits(solver, is_less, node->args[is_max], node->args[!is_max], out);
    return is_less;
}

static bool blast_bitwise(Solver *solver, const Node *node, Term *out)
{
    const Term *a = sp_solver_bits(solver, node->args[0]);
    const Term *b = node->count > 1 ? sp_solver_bits(solver, node->args[1]) : NULL;
    Term (*combine)(Terms *, Term, Term) = node->op == SpvOpBitwiseAnd  ? sp_term_and
                                           : node->op == SpvOpBitwiseOr ? sp_term_or
                                                                        : sp_term_xor;
    for (unsigned bit = 0; bit < node->scalar.width; bit++)
        out[bit] = combine(solver->terms, a[bit], b ? b[bit] : ALWAYS);
    return true;
}

static bool blast_resize(Solver *solver, const Node *node, Term *out)
{
    const Term *in = sp_solver_bits(solver, node->args[0]);
    int from = sp_node(solver->terms, node->args[0])->scalar.width;
    return shift(in, from, 0, node->op == SpvOpSConvert ? in[from - 1] : NEVER, node->scalar.width,
                 out);
}

static bool blast_operation(Solver *solver, const Node *node, Term *out)
{
    switch (node->op) {
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpNot:
        return blast_bitwise(solver, node, out);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpUMod:
        return blast_with_constant(solver, node, out);
    case SpvOpIAdd:
        return add_disjoint(solver->terms, sp_solver_bits(solver, node->args[0]),
                            sp_solver_bits(solver, node->args[1]), node->scalar.width, out);
    case SpvOpUConvert:
    case SpvOpSConvert:
    case OP_BOUNDED:
        return blast_resize(solver, node, out);
    case OP_GLSL + GLSLstd450UMin:
    case OP_GLSL + GLSLstd450UMax:
    case OP_GLSL + GLSLstd450SMin:
    case OP_GLSL + GLSLstd450SMax:
        return blast_extreme(solver, node, out);
    default:
        return false;
    }
}

static void spell_number(uint64_t number, unsigned width, Term *out)
{
    for (unsigned bit = 0; bit < width; bit++)
        out[bit] = number >> bit & 1 ? ALWAYS : NEVER;
}

static Term unknown_bit(Terms *terms, Term integer, unsigned bit)
{
    return sp_term_intern(terms, (Node){TERM_OPERATION, BOOL_SCALAR, .op = OP_BIT, .count = 1,
                                        .args = &integer, .value.bits = bit});
}

static void leave_unknown(Solver *solver, Term integer, Term *out)
{
    Terms *terms = solver->terms;
    unsigned width = sp_node(terms, integer)->scalar.width;
    Bounds bounds = sp_term_bounds(terms, integer);
    for (unsigned bit = 0; bit < width; bit++)
        out[bit] = bounds.ones >> bit & 1 ? unknown_bit(terms, integer, bit) : NEVER;
    if (bounds.limit == bounds.ones)
        return;
    Term limit[64];
    spell_number(bounds.limit, width, limit);
    Term is_above = compare_bits(terms, SpvOpULessThan, limit, out, width);
    solver->given = sp_term_and(terms, solver->given, sp_term_not(terms, is_above));
}

static bool derive_bits(Solver *solver, Term integer, Term *out)
{
    const Node *node = sp_node(solver->terms, integer);
    if (node->kind == TERM_CHOICE) {
        choose_bits(solver, sp_solver_truth(solver, node->args[0]), node->args[1], node->args[2],
                    out);
        return true;
    }
    if (node->kind != TERM_OPERATION)
        return false;
    if (blast_operation(solver, node, out))
        return true;
    const ValueTable *table = sp_solver_tabulate(solver, integer);
    for (unsigned bit = 0; table && bit < node->scalar.width; bit++)
        out[bit] = sp_table_bit(solver, table, bit, unknown_bit(solver->terms, integer, bit));
    return table;
}

const Term *sp_solver_bits(Solver *solver, Term integer)
{
    Term *bits = sp_map_pointer(&solver->bits, sp_key(integer, 0));
    if (bits)
        return bits;
    const Node *node = sp_node(solver->terms, integer);
    /* Past the limit on terms, one of any width may stand in for another. */
    bits = SP_NEW(solver->arena, Term, 64);
    spell_number(node->kind == TERM_CONSTANT ? node->value.bits : 0, 64, bits);
    solver->depth++;
    if (node->kind != TERM_CONSTANT &&
        !(sp_solver_can_descend(solver) && derive_bits(solver, integer, bits)))
        leave_unknown(solver, integer, bits);
    solver->depth--;
    sp_map_put(&solver->bits, sp_key(integer, 0), (uintptr_t)bits);
    return bits;
}
