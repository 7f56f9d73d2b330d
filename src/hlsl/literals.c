/* Numbers, characters and strings. */
#include "hlsl/checker.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <strings.h>

static HlslExpr *bad_number(HlslChecker *c, const char *text, uint32_t position)
{
    hlsl_report(c, HLSL_FAULT_SYNTAX, position, "'%.40s' is no number", sp_as_utf8(c->arena, text));
    return hlsl_poison(c, position);
}

static HlslScalar integer_scalar(const HlslChecker *c, uint64_t value, bool is_decimal,
                                 bool is_unsigned, bool is_long)
{
    if (!is_unsigned && !is_long && c->options.version < HLSL_202X)
        return value > INT64_MAX ? HLSL_UINT64 : HLSL_LITERAL_INT;
    if (!is_long && !is_unsigned && value <= INT32_MAX)
        return HLSL_INT;
    if (!is_long && (is_unsigned || !is_decimal) && value <= UINT32_MAX)
        return HLSL_UINT;
    return is_unsigned || value > INT64_MAX ? HLSL_UINT64 : HLSL_INT64;
}

static HlslExpr *read_integer(HlslChecker *c, const char *text, uint32_t position)
{
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
    bool is_binary = text[0] == '0' && tolower((unsigned char)text[1]) == 'b';
    char *suffix;
    errno = 0;
    HlslValue value = {.u = strtoull(text + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0)};
    if (errno)
        return hlsl_error(c, position, "'%.40s' does not fit in 64 bits", text);
    for (size_t i = 0; i < SP_COUNT_OF(suffixes); i++)
        if (!strcasecmp(suffix, suffixes[i]))
            return hlsl_constant(
                c,
                hlsl_scalar(integer_scalar(c, value.u, *text != '0', strchr(suffixes[i], 'u'),
                                           strchr(suffixes[i], 'l'))),
                value, position);
    return bad_number(c, text, position);
}

static HlslExpr *read_real(HlslChecker *c, const char *text, uint32_t position)
{
    char *suffix;
    HlslValue value = {.f = strtod(text, &suffix)};
    HlslScalar scalar = c->options.version < HLSL_202X ? HLSL_LITERAL_FLOAT : HLSL_FLOAT;
    bool is_infinite = sp_starts_with(suffix, "#INF");
    suffix += is_infinite ? strlen("#INF") : 0;
    if (!strcasecmp(suffix, "f"))
        scalar = HLSL_FLOAT;
    else if (!strcasecmp(suffix, "h"))
        scalar = c->options.has_16_bit_types    ? HLSL_FLOAT16
                 : c->options.has_half_literals ? HLSL_HALF
                                                : HLSL_FLOAT;
    else if (!strcasecmp(suffix, "l") || !strcasecmp(suffix, "lf"))
        scalar = HLSL_DOUBLE;
    else if (*suffix)
        return bad_number(c, text, position);
    if (scalar == HLSL_FLOAT)
        value.f = strtof(text, NULL);
    if (is_infinite)
        value.f = INFINITY;
    return hlsl_constant(c, hlsl_scalar(scalar), hlsl_convert_value(value, HLSL_DOUBLE, scalar),
                         position);
}

/* To the preprocessor, `1.0.xxx` is one number. */
static HlslExpr *read_number(HlslChecker *c, const char *text, uint32_t position)
{
    const char *dot = strrchr(text, '.');
    if (dot && (strstr(text, ".x") || strstr(text, ".r"))) {
        hlsl_nest(c);
        HlslExpr *number =
            read_number(c, sp_arena_copy(c->arena, text, (size_t)(dot - text)), position);
        c->now.nesting--;
        return hlsl_is_poison(number) ? number : hlsl_swizzle(c, number, dot + 1, position);
    }
    bool is_hexadecimal = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    bool is_real = dot || strpbrk(text, is_hexadecimal ? "pP" : "eEfFhH");
    return is_real ? read_real(c, text, position) : read_integer(c, text, position);
}

/* Takes one character of a quoted text. */
static char unescape(const char **at)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    char first = *(*at)++;
    if (first != '\\' || !**at)
        return first;
    char kind = *(*at)++;
    if (kind == 'x' || isdigit((unsigned char)kind)) {
        char *end;
        char value = (char)strtoul(*at - (kind != 'x'), &end, kind == 'x' ? 16 : 8);
        *at = end > *at ? end : *at;
        return value;
    }
    return strchr(letters, kind) ? meanings[strchr(letters, kind) - letters] : kind;
}

static HlslExpr *parse_strings(HlslChecker *c, uint32_t position)
{
    SP_VEC(char) text = {0};
    while (hlsl_is_next(c, CODE_STRING))
        for (const char *at = hlsl_text(c, hlsl_take(c)->text) + 1; *at && at[1];)
            HLSL_PUSH(c, text, unescape(&at));
    HLSL_PUSH(c, text, '\0');
    HlslExpr *expr = hlsl_new_expr(c, EXPR_STRING, &hlsl_string, position, 0, NULL);
    expr->text = text.items;
    return expr;
}

/* Those that the token stands for. */
static HlslExpr *parse_alternatives(HlslChecker *c, uint32_t position)
{
    const HlslToken *first = hlsl_take(c);
    SpSet set = c->now.set;
    HlslAlternatives values = {0};
    for (uint32_t at = position - 1; at < position + first->others; at++) {
        const HlslToken *token = &c->tokens[at];
        if (!(c->now.set = sp_and(c->space, set, c->given[at].when)))
            continue;
        HlslExpr *value = token->code == CODE_NUMBER
                              ? read_number(c, hlsl_text(c, token->text), at + 1)
                              : hlsl_constant(c, hlsl_scalar(HLSL_BOOL),
                                              (HlslValue){.u = token->code == CODE_TRUE}, at + 1);
        HLSL_PUSH(c, values, (HlslAlternative){c->now.set, value});
    }
    c->now.set = set;
    return hlsl_pick(c, values);
}

/* literal = number | character | string+ | "true" | "false" */
HlslExpr *hlsl_parse_literal(HlslChecker *c)
{
    uint32_t position = hlsl_here(c);
    const HlslToken *token = hlsl_peek(c);
    const char *text = hlsl_text(c, token->text);
    if (token->others)
        return parse_alternatives(c, position);
    if (token->code == CODE_STRING)
        return parse_strings(c, position);
    if (hlsl_accept(c, CODE_NUMBER))
        return read_number(c, text, position);
    if (hlsl_accept(c, CODE_CHARACTER)) {
        text++;
        return hlsl_constant(c, hlsl_scalar(HLSL_UINT),
                             (HlslValue){.u = (unsigned char)unescape(&text)}, position);
    }
    if (!hlsl_accept(c, CODE_TRUE) && !hlsl_accept(c, CODE_FALSE))
        hlsl_expected(c, "an expression");
    return hlsl_constant(c, hlsl_scalar(HLSL_BOOL), (HlslValue){.u = token->code == CODE_TRUE},
                         position);
}
