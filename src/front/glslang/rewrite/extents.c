/* Where expressions start and end in the rewritten tokens. */
#include "front/glslang/rewrite/names.h"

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
