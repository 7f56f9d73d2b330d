/* `zero_bits` and `one_bits`. Where an integer's bounds leave few values, each is taken through the
 * float arithmetic that packs it. That sees no relation between two values, as the solver does. */
#include "prove/prover.h"

#include <math.h>

enum { MAX_VALUES = 1 << 16, MAX_STEPS = 1 << 20, MAX_DEPTH = 256, MAX_OPERANDS = 3 };

typedef struct {
    SP_VEC(Number) values; /* empty if there are too many */
    bool is_inexact;       /* a device may be an ulp or two off */
} Values;

typedef struct {
    Terms *terms;
    size_t steps;
} Analysis;

static int compare_numbers(const void *a, const void *b)
{
    uint64_t left = ((const Number *)a)->bits, right = ((const Number *)b)->bits;
    return (left > right) - (left < right);
}

static void drop_repeats(Values *set)
{
    size_t kept = 0;
    SP_SORT(set->values, compare_numbers);
    SP_EACH (value, set->values)
        if (!kept || value->bits != set->values.items[kept - 1].bits)
            set->values.items[kept++] = *value;
    set->values.count = kept;
}

/* Every combination of the operands' values. */
static void combine(Analysis *analysis, const Node *node, const Values *in, Values *out)
{
    uint64_t total = 1;
    bool is_continuous = node->op == SpvOpFMul || node->op == SpvOpFDiv || node->op == SpvOpFAdd ||
                         node->op == SpvOpFConvert || node->op == OP_GLSL + GLSLstd450FClamp ||
                         node->op == OP_GLSL + GLSLstd450NClamp;
    for (uint32_t i = 0; i < node->count; i++) {
        total *= in[i].is_inexact && !is_continuous ? 0 : in[i].values.count;
        out->is_inexact |= in[i].is_inexact;
    }
    out->is_inexact |= node->op == SpvOpFDiv || !sp_is_exact(node->op);
    for (uint64_t combination = 0; combination < total && total <= MAX_VALUES; combination++) {
        Number args[MAX_OPERANDS], result;
        for (uint64_t i = 0, rest = combination; i < node->count; rest /= in[i++].values.count)
            args[i] = in[i].values.items[rest % in[i].values.count];
        if (!sp_compute(analysis->terms, node, args, true, &result)) {
            out->values.count = 0;
            return;
        }
        SP_PUSH(out->values, result);
    }
}

static Values find_values(Analysis *analysis, Term term, unsigned depth)
{
    const Node *node = sp_node(analysis->terms, term);
    Values out = {0}, in[MAX_OPERANDS] = {0};
    bool is_choice = node->kind == TERM_CHOICE;
    if (node->kind == TERM_CONSTANT)
        SP_PUSH(out.values, node->value);
    if ((is_choice || node->kind == TERM_OPERATION) && node->count <= MAX_OPERANDS &&
        depth < MAX_DEPTH && (analysis->steps += 64) < MAX_STEPS) {
        for (uint32_t i = is_choice; i < node->count; i++)
            in[i] = find_values(analysis, node->args[i], depth + 1);
        if (!is_choice)
            combine(analysis, node, in, &out);
        for (size_t arm = 1; is_choice && arm < 3 && in[1].values.count && in[2].values.count;
             arm++) {
            out.is_inexact |= in[arm].is_inexact;
            SP_EACH (value, in[arm].values)
                SP_PUSH(out.values, *value);
        }
    }
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        SP_VEC_FREE(in[i].values);
    if (!out.values.count && node->scalar.sort == SORT_INT && analysis->steps < MAX_STEPS) {
        Bounds bounds = sp_term_bounds(analysis->terms, term);
        out.is_inexact = false;
        for (uint64_t value = bounds.ones; __builtin_popcountll(bounds.ones) <= 16;
             value = (value - 1) & bounds.ones) {
            if (value <= bounds.limit)
                SP_PUSH(out.values, (Number){.bits = value});
            if (!value)
                break;
        }
    }
    analysis->steps += out.values.count;
    drop_repeats(&out);
    return out;
}

typedef struct {
    SpOutputType type;
    uint32_t mask, width;
    uint32_t wanted; /* the mask, or 0 */
    uint64_t wrong;  /* the bits in which the last value that was tested breaks the claim */
} Storage;

/* A device may round either way near a half, so both ways are tried. */
static uint64_t wrong_when_stored(const Storage *storage, Number value, double bias)
{
    uint64_t stored = value.bits;
    if (storage->type == SP_OUTPUT_FLOAT)
        stored = (uint64_t)floor(
            fmin(fmax(value.real, 0), 1) * (double)sp_width_mask(storage->width) + bias);
    return (stored & storage->mask) ^ storage->wanted;
}

/* What happens to an integer that does not fit is not defined. */
static uint64_t unfit_bits(const Storage *storage)
{
    return storage->width < 32 ? ~sp_width_mask(storage->width - (storage->type == SP_OUTPUT_SINT))
                               : 0;
}

static bool is_surely_right(const Storage *storage, Number value)
{
    if (storage->type == SP_OUTPUT_FLOAT ? isnan(value.real)
                                         : (value.bits & unfit_bits(storage)) != 0)
        return false;
    return !wrong_when_stored(storage, value, 0.4) && !wrong_when_stored(storage, value, 0.6);
}

static bool is_surely_wrong(Number value, void *context)
{
    Storage *storage = context;
    storage->wrong =
        wrong_when_stored(storage, value, 0.4) & wrong_when_stored(storage, value, 0.6);
    return storage->wrong;
}

static bool has_right_values(Terms *terms, Term term, const Storage *storage)
{
    if (storage->type != SP_OUTPUT_FLOAT && !storage->wanted &&
        is_surely_right(storage, (Number){.bits = sp_term_bounds(terms, term).ones}))
        return true;
    Values set = find_values(&(Analysis){.terms = terms}, term, 0);
    bool is_right = set.values.count;
    SP_EACH (value, set.values)
        is_right &= is_surely_right(storage, *value);
    SP_VEC_FREE(set.values);
    return is_right;
}

static bool has_right_integer(Solver *solver, Term integer, const Storage *storage)
{
    uint64_t ones = storage->wanted, zeros = (storage->mask ^ ones) | unfit_bits(storage);
    const Term *bits = sp_solver_bits(solver, integer);
    unsigned width = sp_node(solver->terms, integer)->scalar.width;
    for (unsigned bit = 0; bit < width; bit++)
        if ((zeros >> bit & 1 && sp_solver_allows_fact(solver, bits[bit])) ||
            (ones >> bit & 1 &&
             sp_solver_allows_fact(solver, sp_term_not(solver->terms, bits[bit]))))
            return false;
    /* A narrow output says nothing of the bits beyond it. */
    return !(storage->mask & ~sp_width_mask(width));
}

static bool has_right_table(Solver *solver, Term term, const Storage *storage)
{
    const ValueTable *values = sp_solver_table(solver, term);
    if (!values)
        return false;
    ValueTable is_right = *values;
    is_right.entries = SP_NEW(solver->arena, TableEntry, (size_t)1 << values->count);
    for (uint32_t i = 0; i < 1U << values->count; i++)
        is_right.entries[i] =
            (TableEntry){{.bits = is_surely_right(storage, values->entries[i].value)},
                         values->entries[i].is_known};
    return !sp_solver_allows_fact(
        solver, sp_term_not(solver->terms, sp_table_bit(solver, &is_right, 0, NEVER)));
}

static bool is_right_where(Terms *terms, Term term, Term given, const Storage *storage)
{
    Solver solver;
    sp_solver_begin(&solver, terms, given);
    term = sp_solver_simplify(&solver, term);
    bool is_right = storage->type == SP_OUTPUT_FLOAT ? has_right_table(&solver, term, storage)
                                                     : has_right_integer(&solver, term, storage);
    sp_solver_end(&solver);
    return is_right;
}

SpVerdict sp_judge_bits(Prover *prover, const SpQuery *query, size_t index, const Channel *channel,
                        SpOutputType type, const char **reason)
{
    Terms *terms = &prover->terms;
    uint32_t width = query->bits[index];
    Storage storage = {type, query->bit_mask, width < 1 || width > 32 ? 32 : width,
                       .wanted = query->claim == SP_CLAIM_ONE_BITS ? query->bit_mask : 0};
    if (has_right_values(terms, channel->shipped, &storage) ||
        is_right_where(terms, channel->shipped, prover->shipped.survives, &storage))
        return SP_PROVED;
    if (sp_find_value(terms, channel->shipped, prover->shipped.survives, is_surely_wrong,
                      &storage)) {
        *reason = sp_arena_printf(prover->arena, "bit %d can be %d", __builtin_ctzll(storage.wrong),
                                  !storage.wanted);
        return SP_VIOLATED;
    }
    /* The optimiser may have respelt a condition that `given` shares with the source. */
    if (prover->narrowing &&
        is_right_where(terms, channel->unoptimised, prover->unoptimised.survives, &storage))
        return SP_PROVED;
    const char *obstacle = sp_describe_obstacle(prover, &channel->shipped, 1);
    *reason =
        sp_arena_printf(prover->arena, "%s%s; mask the integer with & before it is stored",
                        obstacle ? "it goes through " : "its values are not bounded closely enough",
                        obstacle ? obstacle : "");
    return SP_UNKNOWN;
}
