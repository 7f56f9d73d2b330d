/* Operations in normal form. A rule here must hold for every operand, NaN and infinity included, so
 * x * 0 and x - x stay as they are. The sign of a zero is not kept, as in Vulkan. */
#include "prove/terms.h"

enum { MAX_FOLDED_OPERANDS = 8 };

/* A comparison that is another with its operands swapped, its result negated, or both. */
static const struct {
    uint32_t op, as;
    bool swapped, negated;
} comparisons[] = {
    {SpvOpINotEqual, SpvOpIEqual, false, true},
    {SpvOpUGreaterThan, SpvOpULessThan, true, false},
    {SpvOpSGreaterThan, SpvOpSLessThan, true, false},
    {SpvOpUGreaterThanEqual, SpvOpULessThan, false, true},
    {SpvOpSGreaterThanEqual, SpvOpSLessThan, false, true},
    {SpvOpULessThanEqual, SpvOpULessThan, true, true},
    {SpvOpSLessThanEqual, SpvOpSLessThan, true, true},
    {SpvOpFOrdGreaterThan, SpvOpFOrdLessThan, true, false},
    {SpvOpFOrdGreaterThanEqual, SpvOpFOrdLessThanEqual, true, false},
    {SpvOpFUnordEqual, SpvOpFOrdNotEqual, false, true},
    {SpvOpFUnordNotEqual, SpvOpFOrdEqual, false, true},
    {SpvOpFUnordLessThan, SpvOpFOrdLessThanEqual, true, true},
    {SpvOpFUnordGreaterThan, SpvOpFOrdLessThanEqual, false, true},
    {SpvOpFUnordLessThanEqual, SpvOpFOrdLessThan, true, true},
    {SpvOpFUnordGreaterThanEqual, SpvOpFOrdLessThan, false, true},
};

bool sp_commutes(uint32_t op)
{
    return op == SpvOpFAdd || op == SpvOpFMul || op == SpvOpIAdd || op == SpvOpIMul ||
           op == SpvOpBitwiseAnd || op == SpvOpBitwiseOr || op == SpvOpBitwiseXor ||
           op == SpvOpIEqual || op == SpvOpFOrdEqual || op == SpvOpFOrdNotEqual;
}

bool sp_is_exact(uint32_t op)
{
    if (op < OP_GLSL)
        return op != SpvOpDot && op != SpvOpFMod && op != SpvOpFRem;
    uint32_t function = op - OP_GLSL;
    return op == OP_BOUNDED || op == OP_STORED ||
           (function >= GLSLstd450RoundEven && function <= GLSLstd450Fract) ||
           (function >= GLSLstd450FMin && function <= GLSLstd450SClamp) ||
           function == GLSLstd450Step ||
           (function >= GLSLstd450FindILsb && function <= GLSLstd450FindUMsb) ||
           (function >= GLSLstd450NMin && function <= GLSLstd450NClamp);
}

bool sp_is_continuous(const Node *node)
{
    uint32_t op = node->op, function = op - OP_GLSL;
    if (node->kind != TERM_OPERATION || node->scalar.sort != SORT_FLOAT)
        return false;
    return op == SpvOpFNegate || op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul ||
           op == SpvOpFDiv || op == SpvOpDot || op == SpvOpFConvert || op == OP_INEXACT ||
           function == GLSLstd450FAbs ||
           (function >= GLSLstd450Radians && function <= GLSLstd450InverseSqrt) ||
           (function >= GLSLstd450FMin && function <= GLSLstd450FMix) ||
           function == GLSLstd450SmoothStep || function == GLSLstd450Fma ||
           (function >= GLSLstd450NMin && function <= GLSLstd450NClamp);
}

static bool is_number(const Terms *terms, Term term, unsigned number)
{
    const Node *node = sp_node(terms, term);
    return node->kind == TERM_CONSTANT &&
           (node->scalar.sort == SORT_FLOAT ? node->value.real == number
                                            : node->value.bits == number);
}

static Term apply_logic(Terms *terms, uint32_t op, const Term *args)
{
    switch (op) {
    case SpvOpLogicalNot:
        return sp_term_not(terms, args[0]);
    case SpvOpLogicalAnd:
        return sp_term_and(terms, args[0], args[1]);
    case SpvOpLogicalOr:
        return sp_term_or(terms, args[0], args[1]);
    case SpvOpLogicalNotEqual:
        return sp_term_xor(terms, args[0], args[1]);
    case SpvOpLogicalEqual:
        return sp_term_not(terms, sp_term_xor(terms, args[0], args[1]));
    case SpvOpSelect:
        return sp_term_choose(terms, args[0], args[1], args[2]);
    default:
        break;
    }
    for (size_t i = 0; i < SP_COUNT_OF(comparisons); i++) {
        if (comparisons[i].op != op)
            continue;
        bool swapped = comparisons[i].swapped;
        Term result =
            sp_term_binary(terms, comparisons[i].as, BOOL_SCALAR, args[swapped], args[!swapped]);
        return comparisons[i].negated ? sp_term_not(terms, result) : result;
    }
    return NO_TERM;
}

static bool is_neutral(const Terms *terms, uint32_t op, Term operand)
{
    switch (op) {
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return is_number(terms, operand, 0);
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
        return is_number(terms, operand, 1);
    default:
        return false;
    }
}

static bool have_same_scalar(const Node *a, const Node *b)
{
    return a->scalar.sort == b->scalar.sort && a->scalar.width == b->scalar.width;
}

static Term apply_identity(const Terms *terms, const Node *operation)
{
    const Term *args = operation->args;
    uint32_t op = operation->op;
    const Node *first = sp_node(terms, args[0]);
    if (operation->count == 2 && is_neutral(terms, op, args[1]))
        return args[0];
    if (operation->count == 2 && sp_commutes(op) && is_neutral(terms, op, args[0]))
        return args[1];
    if (op == SpvOpBitcast && have_same_scalar(first, operation))
        return args[0];
    if (first->kind != TERM_OPERATION || first->op != op || first->value.bits)
        return NO_TERM;
    bool undoes_itself = op == SpvOpFNegate || op == SpvOpSNegate || op == SpvOpNot ||
                         (op == SpvOpBitcast && first->count == 1) ||
                         (op == SpvOpFConvert && first->scalar.width > operation->scalar.width);
    if (undoes_itself && have_same_scalar(sp_node(terms, first->args[0]), operation))
        return first->args[0];
    bool clamps_again = (op == OP_GLSL + GLSLstd450FClamp || op == OP_GLSL + GLSLstd450NClamp) &&
                        is_number(terms, args[1], 0) && is_number(terms, args[2], 1) &&
                        first->args[1] == args[1] && first->args[2] == args[2];
    return clamps_again || op == OP_GLSL + GLSLstd450FAbs ? args[0] : NO_TERM;
}

/* Folds constants, also where one operand is a choice between a few of them. */
static Term fold(Terms *terms, const Node *operation)
{
    Number numbers[MAX_FOLDED_OPERANDS], result;
    Term args[MAX_FOLDED_OPERANDS], *chosen = NULL;
    if (operation->count > MAX_FOLDED_OPERANDS || !sp_is_exact(operation->op))
        return NO_TERM;
    for (uint32_t i = 0; i < operation->count; i++) {
        const Node *arg = sp_node(terms, args[i] = operation->args[i]);
        if (!arg->table_size || (chosen && arg->kind == TERM_CHOICE))
            return NO_TERM;
        if (arg->kind == TERM_CHOICE)
            chosen = &args[i];
        numbers[i] = arg->value;
    }
    if (!chosen)
        return sp_compute(terms, operation, numbers, true, &result)
                   ? sp_term_constant(terms, operation->scalar, result)
                   : NO_TERM;
    const Node *choice = sp_node(terms, *chosen);
    Term arms[2];
    for (size_t arm = 0; arm < 2; arm++) {
        *chosen = choice->args[1 + arm];
        arms[arm] = sp_term_apply(terms, operation->op, operation->scalar, args, operation->count);
    }
    return sp_term_choose(terms, choice->args[0], arms[0], arms[1]);
}

Term sp_term_apply(Terms *terms, uint32_t op, Scalar scalar, const Term *args, uint32_t count)
{
    if (sp_commutes(op) && args[0] > args[1])
        return sp_term_binary(terms, op, scalar, args[1], args[0]);
    Node operation = {TERM_OPERATION, scalar, .op = op, .count = count, .args = args};
    if (op == SpvOpIEqual && args[0] == args[1] && !sp_node(terms, *args)->is_tainted)
        return ALWAYS;
    Term result = apply_logic(terms, op, args);
    if (!result)
        result = apply_identity(terms, &operation);
    if (!result)
        result = fold(terms, &operation);
    if (!result && op == OP_BOUNDED && sp_node(terms, args[0])->kind == TERM_CONSTANT)
        result = sp_term_undefined(terms, scalar);
    return result ? result : sp_term_intern(terms, operation);
}

Term sp_term_binary(Terms *terms, uint32_t op, Scalar scalar, Term a, Term b)
{
    return sp_term_apply(terms, op, scalar, (Term[]){a, b}, 2);
}

Term sp_term_convert(Terms *terms, Term value, bool is_signed, Scalar to)
{
    Scalar from = sp_node(terms, value)->scalar;
    if (from.sort == to.sort && from.width == to.width)
        return value;
    if (to.sort == SORT_BOOL)
        return NO_TERM;
    if (from.sort == SORT_BOOL)
        return sp_term_choose(terms, value, sp_term_number(terms, to, 1),
                              sp_term_number(terms, to, 0));
    if (from.sort == SORT_FLOAT)
        return to.sort == SORT_FLOAT ? sp_term_apply(terms, SpvOpFConvert, to, &value, 1) : NO_TERM;
    uint32_t op = to.sort == SORT_FLOAT ? (is_signed ? SpvOpConvertSToF : SpvOpConvertUToF)
                                        : (is_signed ? SpvOpSConvert : SpvOpUConvert);
    return sp_term_apply(terms, op, to, &value, 1);
}
