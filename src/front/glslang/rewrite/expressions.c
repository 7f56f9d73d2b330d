/* The extent and the rough type of expressions. */
#include "front/glslang/rewrite/names.h"

#include "base/text.h"

static bool is_prefix_operator(const Text *text, int at)
{
    return is_mark(text, at, "+-!~") || is(text, at, "++") || is(text, at, "--");
}

static bool is_statement_word(const Text *text, int at)
{
    return sp_word_in(word(text, at), "return else do case if for while switch");
}

static int cast_type(const Text *text, int open)
{
    return open + 1 + is(text, open + 1, "const");
}

bool sp_is_cast(Text *text, int open)
{
    if (!is(text, open, "("))
        return false;
    int type = cast_type(text, open), end = sp_type_end(text, type);
    while (is(text, end, "["))
        end = partner(text, end) + 1;
    return end == partner(text, open) && sp_type_at(text, type).traits;
}

int sp_operand_end(Text *text, int at)
{
    while (is_prefix_operator(text, at) || sp_is_cast(text, at))
        at = partner(text, at) + 1;
    if (!is_name(text, at) && !is_number(text, at) && !is(text, at, "("))
        return at;
    at = is(text, at, "(") ? partner(text, at) + 1 : sp_type_end(text, at);
    for (;;) {
        if (is_mark(text, at, "(["))
            at = partner(text, at) + 1;
        else if ((is(text, at, ".") || is(text, at, "::")) && is_name(text, at + 1))
            at += 2;
        else if (is(text, at, "++") || is(text, at, "--"))
            at++;
        else
            return at;
    }
}

int sp_operand_start(Text *text, int end)
{
    int at = end;
    for (;;) {
        if (is(text, at - 1, "]")) {
            at = partner(text, at - 1);
            continue;
        }
        if (is(text, at - 1, ")")) {
            at = partner(text, at - 1);
            if (!is_name(text, at - 1) || is_statement_word(text, at - 1))
                return at;
        }
        if (!is_name(text, at - 1) && !is_number(text, at - 1))
            return at;
        at--;
        if (!is(text, at - 1, ".") && !is(text, at - 1, "::"))
            return at;
        at--;
    }
}

int sp_product_start(Text *text, int end)
{
    for (;;) {
        int start = sp_operand_start(text, end), before = start - 1;
        for (;; before--) {
            if (is(text, before, ")") && sp_is_cast(text, partner(text, before)))
                start = before = partner(text, before);
            else if (!is_mark(text, before, "+-~!"))
                break;
        }
        if (start == end || !is_mark(text, before, "*/%"))
            return start;
        end = before;
    }
}

bool sp_calls_intrinsic(Text *text, int at)
{
    return is(text, at + 1, "(") && is_name(text, at) && !is(text, at - 1, ".") &&
           !is(text, at - 1, "::") && !sp_resolve(text, at);
}

static Type literal_type(const char *number)
{
    int suffix = tolower((unsigned char)number[strlen(number) - 1]);
    bool is_hexadecimal = number[0] == '0' && tolower((unsigned char)number[1]) == 'x';
    if (!is_hexadecimal && (suffix == 'h' || suffix == 'f'))
        return shaped(suffix == 'h' ? HALF : FLOAT, 1, 1);
    if (!is_hexadecimal && strpbrk(number, ".eE"))
        return shaped(REAL_LITERAL, 1, 1);
    return shaped(WHOLE_LITERAL | (strpbrk(number, "uU") ? UNSIGNED : 0), 1, 1);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* A scalar takes the other's shape, and of two others the larger is cut down. */
static Type combine(Type a, Type b)
{
    if (!a.traits || !b.traits)
        return a.traits ? a : b;
    Type both = component_count(b) == 1 ? a : b;
    if (component_count(a) != 1 && component_count(b) != 1) {
        both.rows = smaller(a.rows, b.rows);
        both.columns = smaller(a.columns, b.columns);
    }
    both.traits = a.traits | b.traits;
    return both;
}

static Type converted(Type type, unsigned scalar)
{
    return shaped(scalar | (type.traits & MATRIX), type.rows, type.columns);
}

static Type product_type(Type left, Type right)
{
    unsigned traits = (left.traits | right.traits) & ~MATRIX;
    if (component_count(left) == 1 || component_count(right) == 1)
        return combine(left, right);
    if (left.traits & right.traits & MATRIX)
        return shaped(traits | MATRIX, left.rows, right.columns);
    if (!component_count(left) || !component_count(right))
        return shapeless(traits | UNKNOWN);
    if (left.traits & MATRIX)
        return shaped(traits, 1, left.rows);
    return shaped(traits, 1, right.traits & MATRIX ? right.columns : 1);
}

static Type intrinsic_type(Text *text, int name)
{
    const char *called = word(text, name);
    if (!strcmp(called, "mul"))
        return product_type(sp_argument_type(text, name + 1, 0),
                            sp_argument_type(text, name + 1, 1));
    if (sp_word_in(called, "any all"))
        return shaped(BOOLEAN, 1, 1);
    if (sp_word_in(called, "lit dst") || sp_starts_with(called, "tex"))
        return shaped(FLOAT, 1, 4);
    if (sp_starts_with(called, "Wave") || sp_starts_with(called, "Quad") ||
        sp_word_in(called, "D3DCOLORtoUBYTE4 msad4 asdouble"))
        return shapeless(UNKNOWN);
    if (!strcmp(called, "select"))
        return converted(sp_expression_type(text, name + 2, partner(text, name + 1)), UNKNOWN);
    Type given = sp_expression_type(text, name + 2, partner(text, name + 1));
    if (sp_word_in(called, "asfloat f16tof32"))
        return converted(given, FLOAT);
    if (sp_word_in(called, "asint sign"))
        return converted(given, INTEGER);
    if (sp_word_in(called, "asuint f32tof16 countbits firstbithigh firstbitlow"))
        return converted(given, INTEGER | UNSIGNED);
    if (sp_word_in(called, "isnan isinf isfinite and or"))
        return converted(given, BOOLEAN);
    if (!strcmp(called, "transpose"))
        return shaped(given.traits, given.columns, given.rows);
    if (!(given.traits & (ANY_REAL | UNKNOWN)) &&
        !sp_word_in(called, "min max abs clamp mad dot reversebits"))
        given = converted(given, FLOAT);
    if (sp_word_in(called, "dot length distance determinant"))
        return shaped(given.traits & ~MATRIX, 1, 1);
    return given;
}

/* A call may go to the intrinsic, for a shape that the shader's own overloads lack. */
static bool overloads_intrinsic(const char *name)
{
    static const char names[] =
        "abs min max clamp saturate lerp step smoothstep floor ceil round trunc frac fmod modf "
        "frexp ldexp sign mad rcp sqrt rsqrt pow exp exp2 log log2 log10 sin cos tan asin acos "
        "atan atan2 sinh cosh tanh degrees radians isnan isinf isfinite normalize reflect "
        "refract faceforward mul transpose asfloat asint asuint f16tof32 f32tof16 countbits "
        "reversebits firstbithigh firstbitlow ddx ddy fwidth ddx_fine ddy_fine ddx_coarse "
        "ddy_coarse";
    return sp_word_in(name, names);
}

/* Of overloads for several precisions, a call takes that of its arguments. */
static Type call_type(Text *text, const Declaration *function, int name)
{
    Type type = function->type;
    if (overloads_intrinsic(word(text, name)))
        type.rows = type.columns = 0;
    while ((function = sp_earlier_declaration(text, function))) {
        Type other = function->type;
        if (function->kind != FUNCTION)
            continue;
        type.traits |= other.traits | (other.body != type.body ? UNKNOWN : 0);
        if (other.rows != type.rows || other.columns != type.columns)
            type.rows = type.columns = 0;
    }
    if ((type.traits & ANY_REAL) && (type.traits & ANY_INTEGER))
        type.traits |= UNKNOWN;
    if ((type.traits & HALF) && (type.traits & FLOAT)) {
        unsigned given = sp_expression_type(text, name + 2, partner(text, name + 1)).traits;
        if ((given & (HALF | FLOAT | UNKNOWN | RECORD)) == HALF)
            type.traits &= ~FLOAT;
        else if ((given & (HALF | FLOAT | UNKNOWN | RECORD)) != FLOAT)
            type.traits = (type.traits & ~(HALF | FLOAT)) | UNKNOWN;
    }
    return type;
}

static Type primary_type(Text *text, int at)
{
    if (is(text, at, "("))
        return sp_expression_type(text, at + 1, partner(text, at));
    if (is_number(text, at))
        return literal_type(word(text, at));
    if (is(text, at, "true") || is(text, at, "false"))
        return shaped(BOOLEAN, 1, 1);
    const Declaration *found = sp_resolve(text, at);
    if (found)
        return found->kind == FUNCTION && is(text, at + 1, "(") ? call_type(text, found, at)
                                                                : found->type;
    Type named = sp_type_at(text, at);
    return named.traits            ? named
           : is(text, at + 1, "(") ? intrinsic_type(text, at)
                                   : shapeless(UNKNOWN);
}

static Type method_type(Type resource, const char *method)
{
    Type element = resource;
    element.traits &= ~RESOURCE;
    if (sp_starts_with(method, "SampleCmp") || sp_starts_with(method, "Calculate"))
        return shaped(FLOAT, 1, 1);
    if (sp_starts_with(method, "Gather"))
        return shaped(element.traits & ~ONE_VECTOR, 1, 4);
    if (sp_ends_with(method, "Counter"))
        return shaped(INTEGER | UNSIGNED, 1, 1);
    if (sp_word_in(method, "Load2 Load3 Load4"))
        element.columns = method[strlen("Load")] - '0';
    return strcmp(method, "GetSamplePosition") ? element : shaped(FLOAT, 1, 2);
}

/* Of .xyz, or of ._m00_m11. */
static int swizzle_length(const char *swizzle)
{
    int underscores = 0;
    for (const char *at = swizzle; *at; at++)
        underscores += *at == '_';
    return underscores ?: (int)strlen(swizzle);
}

static Type member_type(Text *text, Type type, int name)
{
    if ((type.traits & RESOURCE) && is(text, name + 1, "("))
        return method_type(type, word(text, name));
    if (type.body != NONE) {
        const Declaration *member = sp_find_member(text, type.body, word(text, name));
        return member ? member->type : shapeless(UNKNOWN);
    }
    if (type.traits & (UNKNOWN | RESOURCE))
        return shapeless(UNKNOWN);
    return shaped(type.traits & ~(MATRIX | ONE_VECTOR), 1, swizzle_length(word(text, name)));
}

static Type element_type(Type type)
{
    if (type.dimensions) {
        type.dimensions--;
    } else if (type.traits & RESOURCE) {
        type.traits &= ~RESOURCE;
    } else if (type.traits & MATRIX) {
        type = shaped(type.traits & ~MATRIX, type.rows > 0, type.columns);
    } else if (!(type.traits & UNKNOWN)) {
        type = shaped(type.traits & ~ONE_VECTOR, 1, 1);
    }
    return type;
}

static Type operand_type(Text *text, int at, int end)
{
    bool is_negated = false;
    int start = at;
    for (; is_prefix_operator(text, at); at++)
        is_negated |= is(text, at, "!");
    bool is_cast = sp_is_cast(text, at), is_signed = at > start;
    Type type = is_cast ? sp_type_at(text, cast_type(text, at)) : primary_type(text, at);
    type.dimensions += is_cast && is(text, partner(text, at) - 1, "]");
    for (; !is_cast && at < end; at = partner(text, at) + 1) {
        if (is(text, at, ".") || is(text, at, "::"))
            type = member_type(text, type, at + 1);
        else if (is(text, at, "["))
            type = element_type(type);
    }
    if (is_signed && (type.traits & BOOLEAN))
        type.traits |= INTEGER;
    return is_negated ? converted(type, BOOLEAN) : type;
}

Type sp_expression_type(Text *text, int start, int end)
{
    Type type = shapeless(0), finished = type; /* the latter of earlier arguments and branches */
    bool is_test = false;
    for (int at = start; at < end;) {
        int after = sp_operand_end(text, at);
        if (after > at)
            type = combine(type, operand_type(text, at, smaller(after, end)));
        if (after >= end)
            break;
        is_test |= sp_word_in(word(text, after), "< > <= >= == != && ||");
        if (is_mark(text, after, "+-*/%") && (type.traits & BOOLEAN))
            type.traits |= INTEGER;
        if (is_mark(text, after, "?:,")) {
            if (is_test || is(text, after, "?"))
                type = converted(type, BOOLEAN);
            finished = combine(finished, type);
            type = shapeless(0);
            is_test = false;
        }
        at = partner(text, after) > after ? partner(text, after) + 1 : after + 1;
    }
    type = combine(finished, is_test ? converted(type, BOOLEAN) : type);
    return type.traits ? type : shapeless(UNKNOWN);
}

Type sp_argument_type(Text *text, int open, int index)
{
    int start = sp_argument(text, open, index);
    return start == NONE ? shapeless(0)
                         : sp_expression_type(text, start, sp_argument_end(text, start));
}
