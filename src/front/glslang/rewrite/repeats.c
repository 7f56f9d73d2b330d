/* glslang takes some values apart by writing their expression out once for each part. That is
 * harmless unless the expression has side effects. */
#include "front/glslang/rewrite/rewrites.h"

static void refuse_effects(Text *text, int start, int end)
{
    if (sp_has_effects(text, start, end))
        sp_refuse(text, start,
                  "glslang would evaluate this more than once, and it has side effects; keep its "
                  "value in a variable first");
}

/* A scalar that fills a matrix. */
static void check_filler(Text *text, int start, int end)
{
    if (component_count(sp_expression_type(text, start, end)) == 1)
        refuse_effects(text, start, end);
}

static void check_intrinsic(Text *text, int call)
{
    bool is_method = is(text, call - 1, ".");
    if (!sp_word_in(word(text, call),
                    is_method ? "Load" : "f16tof32 f32tof16 dst tex2Dlod tex2Dbias") ||
        component_count(sp_argument_type(text, call + 1, 0)) == 1)
        return;
    if (is_method
            ? sp_expression_type(text, sp_operand_start(text, call - 1), call - 1).traits & TEXTURE
            : sp_calls_intrinsic(text, call))
        refuse_effects(text, call + 2, partner(text, call + 1));
}

static void check_returns(Text *text, const Declaration *function)
{
    int body = sp_function_body(text, function->name + 1);
    for (int at = body; at < partner(text, body); at++)
        if (is(text, at, "return"))
            check_filler(text, at + 1, sp_find_mark(text, at + 1, ";"));
}

/* Among overloads, a scalar most likely goes to one that takes a scalar. */
static void check_parameters(Text *text, int call, const Declaration *function)
{
    if (sp_earlier_declaration(text, function))
        return;
    int start = call + 2, close = partner(text, call + 1);
    EACH_VARIABLE (parameter, text, function->name + 1) {
        if (start >= close)
            return;
        if (is_matrix(parameter->type))
            check_filler(text, start, sp_argument_end(text, start));
        start = sp_argument_end(text, start) + 1;
    }
}

static void check_call(Text *text, int at)
{
    const Declaration *called = sp_resolve(text, at);
    int close = partner(text, at + 1);
    if (called && called->kind == FUNCTION && called->name != at)
        check_parameters(text, at, called);
    else if (called && called->kind == FUNCTION && is_matrix(called->type))
        check_returns(text, called);
    else if (is_matrix(sp_type_at(text, at)) && sp_argument_end(text, at + 2) == close)
        check_filler(text, at + 2, close);
    else
        check_intrinsic(text, at);
}

static void check_assignment(Text *text, int at)
{
    int start = sp_operand_start(text, at);
    const char *member = is(text, at - 2, ".") ? word(text, at - 1) : "";
    if (is_matrix(sp_expression_type(text, start, at)))
        check_filler(text, at + 1, sp_find_mark(text, at + 1, ",;"));
    else if (*member == '_' && strchr(member + 1, '_') &&
             is_matrix(sp_expression_type(text, start, at - 2)))
        refuse_effects(text, start, at);
}

void sp_refuse_repeated_effects(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (is(text, at, "="))
            check_assignment(text, at);
        else if (is_name(text, at) && is(text, at + 1, "("))
            check_call(text, at);
        else if (sp_is_cast(text, at) && is_matrix(sp_type_at(text, at + 1)))
            check_filler(text, partner(text, at) + 1, sp_operand_end(text, partner(text, at) + 1));
    }
}
