/* The typed tree's answers for ranges of tokens. A token that a rewrite adds has the position of
 * the one that it stands for, so a rewritten expression still finds its node. */
#include "front/glslang/rewrite/names.h"

static unsigned scalar_traits(HlslScalar scalar)
{
    const HlslScalarInfo *info = &hlsl_scalars[scalar];
    bool is_narrow = info->width == 16 || info->is_minimum || scalar == HLSL_HALF;
    unsigned wide = info->width == 64 ? WIDE : 0;
    if (scalar == HLSL_BOOL)
        return BOOLEAN;
    if (hlsl_is_literal(scalar))
        return hlsl_is_float(scalar) ? REAL_LITERAL : WHOLE_LITERAL;
    if (hlsl_is_float(scalar))
        return is_narrow ? HALF : FLOAT | wide;
    return (is_narrow ? SHORT : INTEGER | wide) | (info->is_unsigned ? UNSIGNED : 0);
}

static Type from_tree(Text *text, const HlslType *type);

static Type resource_type(Text *text, const HlslType *type)
{
    HlslObjectKind kind = type->object->kind;
    if (kind == OBJECT_BYTE_BUFFER)
        return shaped(BYTE_BUFFER | INTEGER | UNSIGNED, 1, 1);
    if (!type->element)
        return shapeless(hlsl_register_letter(type->object) == 's' ? SAMPLER : UNKNOWN);
    Type element = from_tree(text, type->element);
    element.traits |= kind == OBJECT_TEXTURE ? TEXTURE : TEMPLATE;
    return element;
}

static Type from_tree(Text *text, const HlslType *type)
{
    if (hlsl_is_numeric(type))
        return shaped(scalar_traits(type->scalar) | (type->kind == TYPE_MATRIX ? MATRIX : 0) |
                          (type->kind == TYPE_VECTOR && type->columns == 1 ? ONE_VECTOR : 0),
                      type->rows, type->columns);
    if (type->kind == TYPE_STRUCT)
        return (Type){.traits = RECORD, .body = sp_struct_body(text, type->record->position)};
    if (type->kind != TYPE_ARRAY)
        return type->kind == TYPE_OBJECT ? resource_type(text, type) : shapeless(UNKNOWN);
    Type element = from_tree(text, type->element);
    element.dimensions++;
    return element;
}

/* Tokens that were erased just before or after the range may have been a part of it. */
const HlslSpan *sp_span_of(const Text *text, int start, int end)
{
    if (start < 0 || start >= end || end > text->count)
        return NULL;
    uint32_t first = position_of(text, start), last = position_of(text, end - 1);
    uint32_t before = position_of(text, start - 1), after = position_of(text, end);
    uint32_t earliest = before && before < first ? before + 1 : first;
    const HlslSpan *span = sp_tree_span(text->tree, earliest, first, last);
    return !span && after == last + 3 ? sp_tree_span(text->tree, earliest, first, last + 2) : span;
}

const HlslExpr *sp_call_at(const Text *text, int at)
{
    const HlslExpr *call = is(text, at + 1, "(") && is_name(text, at)
                               ? sp_tree_call(text->tree, position_of(text, at))
                               : NULL;
    /* Not a function of our own that stands in the call's place. */
    return call && !strncmp(word(text, at), "shaderperm_", strlen("shaderperm_")) ? NULL : call;
}

/* For our own functions, and for what the checker refuses: the type that the tokens spell out. */
static Type spelt_type(Text *text, int start, int end)
{
    if (sp_operand_end(text, start) != end)
        return shapeless(UNKNOWN);
    if (sp_is_cast(text, start) && partner(text, start) == start + 2)
        return sp_type_at(text, start + 1);
    const Declaration *named = is_name(text, start) ? sp_resolve(text, start) : NULL;
    bool is_whole = end == start + 1 || partner(text, start + 1) == end - 1;
    Type type = named ? named->type : sp_type_at(text, start);
    if (!is_whole || !type.traits || (named && named->kind == FUNCTION))
        return shapeless(UNKNOWN);
    if (!is(text, start + 1, "["))
        return type;
    return is_matrix(type) ? shaped(type.traits & ~MATRIX, 1, type.columns) : shapeless(UNKNOWN);
}

Type sp_expression_type(Text *text, int start, int end)
{
    const HlslSpan *span = sp_span_of(text, start, end);
    /* A product's first token may be taken to follow its sign. */
    for (int first = start - 1; !span && is_mark(text, first, "+-~!"); first--)
        span = sp_span_of(text, first, end);
    if (span && span->type->kind != TYPE_ERROR)
        return from_tree(text, span->type);
    if (is(text, start, "(") && partner(text, start) == end - 1)
        return sp_expression_type(text, start + 1, end - 1);
    return start < end ? spelt_type(text, start, end) : shapeless(UNKNOWN);
}

Type sp_argument_type(Text *text, int open, int index)
{
    int start = sp_argument(text, open, index);
    return start == NONE ? shapeless(0)
                         : sp_expression_type(text, start, sp_argument_end(text, start));
}

unsigned sp_argument_traits(Text *text, int open)
{
    unsigned traits = 0;
    for (int at = open + 1; at < partner(text, open); at = sp_argument_end(text, at) + 1)
        traits |= sp_expression_type(text, at, sp_argument_end(text, at)).traits;
    return traits;
}

bool sp_is_assignment(const Text *text, int at)
{
    const char *token = word(text, at);
    return ispunct((unsigned char)*token) && sp_word_in(token, "= += -= *= /= %= &= |= ^= <<= >>=");
}

static bool calls_with_effects(Text *text, int at)
{
    if (!is(text, at + 1, "(") || !is_name(text, at))
        return false;
    const HlslExpr *call = sp_tree_call(text->tree, position_of(text, at));
    if (call)
        return sp_call_has_effects(text->tree, call);
    const Declaration *named = text->tree->has_errors ? sp_resolve(text, at) : NULL;
    return named && named->kind == FUNCTION &&
           sp_range_has(text, named->name, partner(text, named->name + 1), "out inout");
}

bool sp_has_effects(Text *text, int start, int end)
{
    for (int at = start; at < end; at++)
        if (sp_is_assignment(text, at) || is(text, at, "++") || is(text, at, "--") ||
            calls_with_effects(text, at))
            return true;
    return false;
}
