/* Arguments that glslang reads too late, or for which it settles on no overload of an intrinsic and
 * gives 0 without a word. Each mend is arithmetic that changes nothing, and is folded away. */
#include "front/glslang/rewrite/rewrites.h"

/* Of those with one argument, the scalars that each has exact overloads for. */
static const struct {
    const char *names, *scalars;
} exact[] = {
    {"sqrt rsqrt rcp exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh floor ceil "
     "round trunc frac saturate length normalize degrees radians determinant isnan isinf isfinite "
     "f32tof16 D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine fwidth",
     "float"},
    {"sign", "float int"},
    {"abs clip WaveReadLaneFirst WaveActiveAllEqual WaveActiveSum WaveActiveProduct WaveActiveMin "
     "WaveActiveMax WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WavePrefixSum "
     "WavePrefixProduct QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal",
     "float int uint"},
    {"any all transpose", "float int uint bool"},
    {"countbits firstbithigh firstbitlow reversebits", "int uint"},
    {"f16tof32", "uint"},
    {"WaveActiveAnyTrue WaveActiveAllTrue WaveActiveBallot WaveActiveCountBits WavePrefixCountBits",
     "bool"},
};

static bool fits_exactly(const Text *text, Type type, const char *scalars)
{
    const char *scalar = sp_scalar_name(type);
    if (!scalar || !component_count(type) || (type.traits & (ONE_VECTOR | SHORT)))
        return false;
    if (type.traits & HALF)
        scalar = text->options.has_16_bit_types ? "half" : "float";
    return sp_word_in(scalar, scalars);
}

static const char *find_exact_scalars(const char *intrinsic)
{
    for (size_t i = 0; i < SP_COUNT_OF(exact); i++)
        if (sp_word_in(intrinsic, exact[i].names))
            return exact[i].scalars;
    return NULL;
}

static bool is_surely_real(Type type)
{
    return (type.traits & ANY_REAL) && !(type.traits & UNKNOWN);
}

/* Where no overload fits exactly, glslang chooses again by the operands of an argument that is a
 * call, a constructor or a cast, as in log2(max(width, height)). A product it takes whole. */
static void shield_lone_argument(Text *text, int at)
{
    /* These take any 32-bit number, and a product that `precise` keeps would flush a denormal. */
    bool keeps_bits = sp_word_in(word(text, at), "asfloat asint asuint");
    const char *scalars = keeps_bits ? "float int uint" : find_exact_scalars(word(text, at));
    if (!scalars)
        return;
    Type type = sp_argument_type(text, at + 1, 0);
    bool lacks_shape = is(text, at, "normalize") && type.columns == 1;
    if ((fits_exactly(text, type, scalars) && !lacks_shape) ||
        (keeps_bits && !sp_type_name(text, type)))
        return;
    bool is_real = is_surely_real(type) || !strcmp(scalars, "float");
    sp_wrap(text, at + 2, partner(text, at + 1), "(", is_real ? ") * 1.0" : ") * 1");
}

/* glslang 16 folds a constant in these as if it went between a float and an integer. Where it does
 * not, a conversion keeps the bits too. */
static bool convert_instead(Text *text, int at)
{
    if (!sp_word_in(word(text, at), "asfloat asint asuint"))
        return false;
    Type type = sp_argument_type(text, at + 1, 0);
    const char *scalar = word(text, at) + strlen("as");
    if (is_matrix(type) || !fits_exactly(text, type, *scalar == 'f' ? "float" : "int uint"))
        return false;
    sp_replace(text, at, "%s%.0d", scalar, type.columns > 1 ? type.columns : 0);
    return true;
}

/* glslang looks for an argument whose type the others convert to. With a true 16-bit or a 64-bit
 * one there may be none, as in max(h, 0). */
static void reconcile_arguments(Text *text, int at)
{
    unsigned rigid = WIDE | (text->options.has_16_bit_types ? HALF | SHORT | UNKNOWN : 0);
    bool is_real =
        sp_word_in(word(text, at), "atan2 cross distance dst faceforward fma fmod lerp pow reflect "
                                   "refract smoothstep step");
    if (!is_real && !sp_word_in(word(text, at), "min max clamp dot"))
        return;
    int close = partner(text, at + 1);
    unsigned in_some = 0, in_all = rigid;
    for (int start = at + 2; start < close; start = sp_argument_end(text, start) + 1) {
        Type type = sp_expression_type(text, start, sp_argument_end(text, start));
        is_real |= is_surely_real(type);
        in_some |= type.traits & rigid;
        in_all &= type.traits;
    }
    if (!is_real && in_some != in_all)
        sp_refuse(text, at,
                  "glslang may find no common type for the arguments of '%s'; cast them to one",
                  word(text, at));
    for (int start = at + 2; is_real && in_some && start < close;
         start = sp_argument_end(text, start) + 1)
        sp_wrap(text, start, sp_argument_end(text, start), "(", ") * 1.0");
}

void sp_settle_intrinsic_arguments(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        int close = partner(text, at + 1);
        if (close <= at + 2 || !sp_calls_intrinsic(text, at))
            continue;
        if (sp_argument_end(text, at + 2) != close)
            reconcile_arguments(text, at);
        else if (!convert_instead(text, at) && close > at + 3)
            shield_lone_argument(text, at);
    }
}

static bool is_changed_later(Text *text, const HlslExpr *call, uint32_t index)
{
    const HlslExpr *place = call->operands[index];
    /* glslang does not see those between half and float. */
    while (place->kind == EXPR_CONVERT || place->kind == EXPR_SWIZZLE)
        place = place->operands[0];
    if (place->kind != EXPR_VARIABLE && place->kind != EXPR_FIELD && place->kind != EXPR_INDEX)
        return false;
    for (uint32_t later = index + 1; later < call->count; later++)
        if (sp_may_change(text->tree, call->operands[later], place))
            return true;
    return false;
}

static void read_at_once(Text *text, int start, int end)
{
    Type type = sp_expression_type(text, start, end);
    if (!component_count(type) || (is_matrix(type) && !(type.traits & ANY_REAL)))
        sp_refuse(text, start,
                  "glslang reads this only after a later argument has changed it; pass a copy");
    sp_wrap(text, start, end, type.traits & BOOLEAN ? "! ! (" : "- - (", ")");
}

/* glslang reads a variable that is passed by value only when all the arguments have run. */
void sp_read_arguments_in_order(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const HlslExpr *call = sp_call_at(text, at);
        if (!call || call->kind != EXPR_CALL)
            continue;
        uint32_t index = call->function->self != NULL;
        for (int start = at + 2, end; index < call->count && start < partner(text, at + 1);
             start = end + 1, index++) {
            end = sp_argument_end(text, start);
            if (!call->operands[index]->type->holds_object &&
                sp_has_effects(text, end, partner(text, at + 1)) &&
                is_changed_later(text, call, index))
                read_at_once(text, start, end);
        }
    }
}
