/* The bits that an integer may set, and its greatest value. */
#include "prove/solver.h"

enum { MAX_DEPTH = 256, MAX_OPERANDS = 3 };

typedef struct {
    Terms *terms;
    SpMap known; /* from a term to 1 + a place in `bounds` */
    SP_VEC(Bounds) bounds;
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

Bounds sp_term_bounds(Terms *terms, Term integer)
{
    Analysis analysis = {.terms = terms};
    Bounds bounds = find_bounds(&analysis, integer, 0);
    sp_map_free(&analysis.known);
    SP_VEC_FREE(analysis.bounds);
    return bounds;
}
