/* `zero_bits`. An integer gets a mask of the bits that it may set and an upper bound. Where those
 * leave few values, each is taken through the float arithmetic that packs it. */
#include "prove/prover.h"

#include <math.h>

enum { MAX_VALUES = 1 << 16, MAX_STEPS = 1 << 20, MAX_DEPTH = 256, MAX_OPERANDS = 3 };

typedef struct {
    uint64_t ones, limit;
} Bounds;

typedef struct {
    SP_VEC(Number) values; /* empty if there are too many */
    bool is_inexact;       /* a device may be an ulp or two off */
} Values;

typedef struct {
    Terms *terms;
    SpMap known; /* from a term to 1 + a place in `bounds` */
    SP_VEC(Bounds) bounds;
    size_t steps;
} Analysis;

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static Bounds make_bounds(uint64_t ones, uint64_t limit)
{
    return (Bounds){limit ? ones & sp_width_mask(64 - __builtin_clzll(limit)) : 0,
                    smaller(limit, ones)};
}

/* The bits from the lowest that is set, upwards. */
static uint64_t from_lowest(uint64_t ones)
{
    return ones | -ones;
}

static Bounds bound_operation(const Analysis *analysis, const Node *node, const Bounds *in)
{
    uint64_t all = sp_width_mask(node->scalar.width), result;
    Bounds a = in[0], b = in[node->count > 1], c = in[node->count - 1];
    const Node *second = sp_node(analysis->terms, node->args[node->count > 1]);
    bool is_fixed = second->kind == TERM_CONSTANT,
         shifts = is_fixed && b.limit < node->scalar.width;
    bool are_positive = (a.ones | b.ones) <= all / 2;
    switch (node->op) {
    case SpvOpBitwiseAnd:
        return make_bounds(a.ones & b.ones, smaller(a.limit, b.limit));
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        return make_bounds(a.ones | b.ones, all);
    case SpvOpShiftLeftLogical:
        if (shifts)
            return make_bounds(a.ones << b.limit & all, all);
        if (b.limit < node->scalar.width && a.limit <= all >> b.limit)
            return make_bounds(from_lowest(a.ones) & all, a.limit << b.limit);
        break;
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftRightLogical:
        if (b.limit < node->scalar.width && (node->op == SpvOpShiftRightLogical || are_positive))
            return shifts ? make_bounds(a.ones >> b.limit, a.limit >> b.limit)
                          : make_bounds(all, a.limit);
        break;
    case SpvOpIAdd:
        if (__builtin_add_overflow(a.limit, b.limit, &result))
            result = all;
        return make_bounds(a.ones & b.ones ? from_lowest(a.ones | b.ones) & all : a.ones | b.ones,
                           smaller(result, all));
    case SpvOpIMul:
        if (__builtin_mul_overflow(a.limit, b.limit, &result))
            result = all;
        return make_bounds(from_lowest((a.ones & -a.ones) * (b.ones & -b.ones)) & all,
                           smaller(result, all));
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
        if (!is_fixed || !b.limit ||
            (node->op != SpvOpUDiv && node->op != SpvOpUMod && !are_positive))
            break;
        return make_bounds(all, node->op <= SpvOpSDiv ? a.limit / b.limit
                                                      : smaller(a.limit, b.limit - 1));
    case OP_GLSL + GLSLstd450UMin:
        return make_bounds(a.ones | b.ones, smaller(a.limit, b.limit));
    case OP_GLSL + GLSLstd450UMax:
        return make_bounds(a.ones | b.ones, a.limit > b.limit ? a.limit : b.limit);
    case OP_GLSL + GLSLstd450UClamp:
    case OP_GLSL + GLSLstd450SClamp:
        if (sp_node(analysis->terms, node->args[2])->kind == TERM_CONSTANT && b.limit <= c.limit &&
            c.limit <= all / 2)
            return make_bounds(all, c.limit);
        break;
    case SpvOpUConvert:
        return make_bounds(a.ones & all, smaller(a.limit, all));
    default:
        break;
    }
    return (Bounds){all, all};
}

static Bounds find_bounds(Analysis *analysis, Term term, unsigned depth)
{
    const Node *node = sp_node(analysis->terms, term);
    uint64_t all = sp_width_mask(node->scalar.width),
             place = sp_map_get(&analysis->known, sp_key(term, 0));
    if (place)
        return analysis->bounds.items[place - 1];
    if (node->kind == TERM_CONSTANT)
        return (Bounds){node->value.bits, node->value.bits};
    if (node->scalar.sort != SORT_INT || depth == MAX_DEPTH || node->count > MAX_OPERANDS ||
        (node->kind != TERM_CHOICE && node->kind != TERM_OPERATION))
        return (Bounds){all, all};
    Bounds in[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->count; i++)
        in[i] = find_bounds(analysis, node->args[i], depth + 1);
    SP_PUSH(analysis->bounds,
            node->kind == TERM_OPERATION
                ? bound_operation(analysis, node, in)
                : (Bounds){in[1].ones | in[2].ones,
                           in[1].limit > in[2].limit ? in[1].limit : in[2].limit});
    sp_map_put(&analysis->known, sp_key(term, 0), analysis->bounds.count);
    return SP_LAST(analysis->bounds);
}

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
        Bounds bounds = find_bounds(analysis, term, 0);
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
    uint64_t set; /* the forbidden bits of the last value that was tested */
} Storage;

/* A device may round either way near a half, so both ways are tried. */
static uint64_t store_normalised(const Storage *storage, double value, double bias)
{
    return (uint64_t)floor(fmin(fmax(value, 0), 1) * (double)sp_width_mask(storage->width) + bias);
}

/* What happens to an integer that does not fit is not defined. */
static uint64_t unfit_bits(const Storage *storage)
{
    return storage->width < 32 ? ~sp_width_mask(storage->width - (storage->type == SP_OUTPUT_SINT))
                               : 0;
}

static bool is_surely_clear(const Storage *storage, Number value)
{
    if (storage->type != SP_OUTPUT_FLOAT)
        return !(value.bits & (storage->mask | unfit_bits(storage)));
    return !isnan(value.real) && !((store_normalised(storage, value.real, 0.4) |
                                    store_normalised(storage, value.real, 0.6)) &
                                   storage->mask);
}

static bool is_surely_set(Number value, void *context)
{
    Storage *storage = context;
    storage->set = storage->mask & (storage->type != SP_OUTPUT_FLOAT
                                        ? value.bits
                                        : store_normalised(storage, value.real, 0.4) &
                                              store_normalised(storage, value.real, 0.6));
    return storage->set;
}

static bool is_always_clear(Terms *terms, Term term, const Storage *storage)
{
    Analysis analysis = {.terms = terms};
    bool is_clear =
        storage->type != SP_OUTPUT_FLOAT &&
        is_surely_clear(storage, (Number){.bits = find_bounds(&analysis, term, 0).ones});
    if (!is_clear) {
        Values set = find_values(&analysis, term, 0);
        is_clear = set.values.count;
        SP_EACH (value, set.values)
            is_clear &= is_surely_clear(storage, *value);
        SP_VEC_FREE(set.values);
    }
    sp_map_free(&analysis.known);
    SP_VEC_FREE(analysis.bounds);
    return is_clear;
}

SpVerdict sp_judge_zero_bits(Prover *prover, const Channel *channel, SpOutputType type,
                             uint32_t mask, uint32_t width, const char **reason)
{
    Storage storage = {type, mask, width < 1 || width > 32 ? 32 : width, 0};
    if (is_always_clear(&prover->terms, channel->shipped, &storage))
        return SP_PROVED;
    if (sp_find_value(&prover->terms, channel->shipped, prover->shipped.survives, is_surely_set,
                      &storage)) {
        *reason = sp_arena_printf(prover->arena, "bit %d can be 1", __builtin_ctzll(storage.set));
        return SP_VIOLATED;
    }
    const char *obstacle = sp_describe_obstacle(prover, &channel->shipped, 1);
    *reason =
        sp_arena_printf(prover->arena, "%s%s; mask the integer with & before it is stored",
                        obstacle ? "it goes through " : "its values are not bounded closely enough",
                        obstacle ? obstacle : "");
    return SP_UNKNOWN;
}
