#include "pp/arithmetic.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

static uint64_t read_escape(const char **at)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    char first = *(*at)++, *end;
    const char *letter = strchr(letters, first);
    if (first == 'x') {
        uint64_t code = strtoull(*at, &end, 16);
        *at = end;
        return code;
    }
    if (first < '0' || first > '7')
        return (unsigned char)(letter ? meanings[letter - letters] : first);
    uint64_t code = (uint64_t)(first - '0');
    for (int digits = 1; digits < 3 && **at >= '0' && **at <= '7'; digits++)
        code = code * 8 + (uint64_t)(*(*at)++ - '0');
    return code;
}

/* As GNU cpp on x86: a char is signed, and several make an int. */
static const char *character_value(const char *text, SpIfValue *value)
{
    uint32_t packed = 0;
    size_t count = 0;
    for (text++; text[0] && text[1]; count++) {
        uint64_t code = (unsigned char)*text++;
        packed = packed << 8 | ((code == '\\' ? read_escape(&text) : code) & 0xFF);
    }
    value->bits = (uint64_t)(count == 1 ? (int64_t)(packed ^ 0x80) - 0x80 : (int32_t)packed);
    return count ? NULL : "is an empty character constant";
}

const char *sp_literal_value(const char *text, SpIfValue *value)
{
    if (*text == '\'')
        return character_value(text, value);
    bool is_binary =
        text[0] == '0' && tolower((unsigned char)text[1]) == 'b' && isdigit((unsigned char)text[2]);
    char *suffix;
    errno = 0;
    value->bits = strtoull(is_binary ? text + 2 : text, &suffix, is_binary ? 2 : 0);
    if (errno == ERANGE)
        return "does not fit in 64 bits";
    bool says_unsigned = tolower((unsigned char)*suffix) == 'u';
    suffix += says_unsigned;
    if (tolower((unsigned char)*suffix) == 'l')
        suffix += suffix[1] == suffix[0] ? 2 : 1;
    if (!says_unsigned && tolower((unsigned char)*suffix) == 'u') {
        says_unsigned = true;
        suffix++;
    }
    value->is_unsigned = says_unsigned || (value->bits > INT64_MAX && *text != '-');
    return *suffix ? "is not an integer, and the preprocessor has no other numbers" : NULL;
}

SpIfValue sp_apply_unary(SpAtom symbol, SpIfValue operand)
{
    if (symbol == SP_ATOM_NOT)
        return (SpIfValue){.bits = !operand.bits, .divides_by_zero = operand.divides_by_zero};
    if (symbol != SP_ATOM_PLUS)
        operand.bits = symbol == SP_ATOM_MINUS ? -operand.bits : ~operand.bits;
    return operand;
}

static bool is_negative(SpIfValue value)
{
    return !value.is_unsigned && value.bits > INT64_MAX;
}

/* As GNU cpp: a negative count shifts the other way, and a large one shifts everything out. */
static uint64_t shift(SpIfValue value, SpIfValue count, bool leftwards)
{
    uint64_t places = is_negative(count) ? -count.bits : count.bits;
    if (leftwards != is_negative(count))
        return places < 64 ? value.bits << places : 0;
    uint64_t sign = is_negative(value) ? UINT64_MAX : 0;
    return places < 64 ? ((value.bits ^ sign) >> places) ^ sign : sign;
}

static uint64_t divide(uint64_t a, uint64_t b, bool is_unsigned, bool wants_remainder)
{
    if (!b)
        return 0;
    if (is_unsigned)
        return wants_remainder ? a % b : a / b;
    if (b == UINT64_MAX) /* INT64_MIN / -1 traps */
        return wants_remainder ? 0 : -a;
    return (uint64_t)(wants_remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static bool compare(SpAtom symbol, uint64_t a, uint64_t b, bool is_unsigned)
{
    if (a == b)
        return symbol == SP_ATOM_EQUAL || symbol == SP_ATOM_LESS_EQUAL ||
               symbol == SP_ATOM_GREATER_EQUAL;
    if (symbol == SP_ATOM_EQUAL || symbol == SP_ATOM_NOT_EQUAL)
        return symbol == SP_ATOM_NOT_EQUAL;
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    return less == (symbol == SP_ATOM_LESS || symbol == SP_ATOM_LESS_EQUAL);
}

SpIfValue sp_apply_binary(SpAtom symbol, SpIfValue left, SpIfValue right)
{
    uint64_t a = left.bits, b = right.bits;
    SpIfValue result = {.is_unsigned = left.is_unsigned || right.is_unsigned,
                        .divides_by_zero = left.divides_by_zero || right.divides_by_zero};
    switch (symbol) {
    case SP_ATOM_TIMES:
        result.bits = a * b;
        break;
    case SP_ATOM_DIVIDE:
    case SP_ATOM_REMAINDER:
        result.bits = divide(a, b, result.is_unsigned, symbol == SP_ATOM_REMAINDER);
        result.divides_by_zero |= !b;
        break;
    case SP_ATOM_PLUS:
    case SP_ATOM_MINUS:
        result.bits = symbol == SP_ATOM_PLUS ? a + b : a - b;
        break;
    case SP_ATOM_SHIFT_LEFT:
    case SP_ATOM_SHIFT_RIGHT:
        result.bits = shift(left, right, symbol == SP_ATOM_SHIFT_LEFT);
        result.is_unsigned = left.is_unsigned;
        break;
    case SP_ATOM_BIT_AND:
        result.bits = a & b;
        break;
    case SP_ATOM_BIT_XOR:
        result.bits = a ^ b;
        break;
    case SP_ATOM_BIT_OR:
        result.bits = a | b;
        break;
    case SP_ATOM_AND:
    case SP_ATOM_OR:
        if ((a != 0) == (symbol == SP_ATOM_OR))
            return (SpIfValue){.bits = a != 0, .divides_by_zero = left.divides_by_zero};
        return (SpIfValue){.bits = b != 0, .divides_by_zero = result.divides_by_zero};
    case SP_ATOM_COMMA:
        result.bits = b;
        result.is_unsigned = right.is_unsigned;
        break;
    default:
        result.bits = compare(symbol, a, b, result.is_unsigned);
        result.is_unsigned = false;
    }
    return result;
}
