/* Keywords, types and literals that glslang knows under another spelling. */
#include "front/glslang/rewrite/rewrites.h"

#include "base/text.h"

void sp_rewrite_keywords(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const char *next = word(text, at + 1);
        if (is(text, at, "export") && is_name(text, at + 1) && parent(text, at) == NONE) {
            sp_erase(text, at, at + 1);
        } else if (is(text, at, "unsigned") && sp_starts_with(next, "int") &&
                   sp_scalar_length(next)) {
            sp_replace(text, at, "u%s", next);
            sp_erase(text, at + 1, at + 2);
        } else if (is(text, at, "unsigned")) {
            sp_respell(text, at, "uint");
        }
    }
}

/* The built-in scalar that the name at `at` stands for, through typedefs; or NULL. */
static const char *find_scalar(Text *text, int at)
{
    const Declaration *alias;
    while ((alias = sp_resolve(text, at)) && alias->kind == TYPE_NAME && alias->type_start < at &&
           !alias->type.dimensions)
        at = alias->type_start;
    const char *name = word(text, at);
    return *name && sp_scalar_length(name) == strlen(name) ? name : NULL;
}

/* Between the brackets of vector and matrix, glslang takes neither half nor a typedef. */
void sp_shorten_vector_types(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        bool is_matrix = is(text, at, "matrix");
        if (!(is_matrix || is(text, at, "vector")) || !is(text, at + 1, "<"))
            continue;
        int close = at + (is_matrix ? 7 : 5);
        const char *scalar = find_scalar(text, at + 2);
        if (!scalar || !is_mark(text, at + 4, "1234") || !is_mark(text, close - 1, "1234") ||
            *word(text, close) != '>')
            continue;
        sp_insert(text, at, at, "%s%s%s%s%s", scalar, word(text, at + 4), is_matrix ? "x" : "",
                  is_matrix ? word(text, at + 6) : "", is(text, close, ">>") ? " >" : "");
        sp_erase(text, at, close + 1);
    }
}

/* To a preprocessor, 1.0.xxx is one number. */
void sp_split_literal_swizzles(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const char *number = word(text, at);
        const char *dot = is_number(text, at) ? strrchr(number, '.') : NULL;
        if (dot && dot[1] && !dot[1 + strspn(dot + 1, dot[1] == 'x' ? "x" : "r")])
            sp_replace(text, at, "( %.*s ) . %s", (int)(dot - number), number, dot + 1);
    }
}

/* glslang wraps 0x80000000 and above around to negative numbers, and makes 1.0h 16 bits wide even
 * where half is not. */
void sp_rewrite_literals(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is_number(text, at))
            continue;
        const char *number = word(text, at);
        int length = (int)strlen(number);
        char *end;
        unsigned long long value = strtoull(number, &end, 0);
        bool is_lowest_int = value == 1ULL << 31 && is(text, at - 1, "-");
        if (!*end && value > INT32_MAX && value <= UINT32_MAX && !is_lowest_int)
            sp_replace(text, at, "%su", number);
        else if (strchr("hH", number[length - 1]) && !text->options.has_16_bit_types)
            sp_replace(text, at, "%.*s%s", length - 1, number, strpbrk(number, ".eE") ? "" : ".0");
    }
}

/* glslang reads the component of a float1, but will not assign to it. */
void sp_rewrite_one_vectors(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at, ".") || !is_mark(text, at + 1, "rx") || is(text, at - 1, ")"))
            continue;
        Type type = sp_expression_type(text, sp_operand_start(text, at), at);
        if ((type.traits & ONE_VECTOR) && component_count(type) == 1)
            sp_erase(text, at, at + 2);
    }
}
