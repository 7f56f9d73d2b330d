/* Intrinsics that glslang has only for floats, to which it rounds a double without a word. */
#include "front/glslang/rewrite/rewrites.h"

/* '@' stands for the number of components. Where one operand is a NaN, min and max give the other.
 */
static const struct {
    HlslIntrinsicId id;
    const char *result, *rest;
} functions[] = {
    {FN_min, "double@", "( double@ a , double@ b ) { return a != a || b < a ? b : a ; }"},
    {FN_max, "double@", "( double@ a , double@ b ) { return a != a || b > a ? b : a ; }"},
    {FN_clamp, "double@",
     "( double@ x , double@ a , double@ b ) { x = x >= a ? x : a ; return b < x ? b : x ; }"},
    {FN_saturate, "double@",
     "( double@ x ) { double@ a = 0 , b = 1 ; x = x >= a ? x : a ; return b < x ? b : x ; }"},
    {FN_sign, "int@", "( double@ x ) { double@ a = 0 ; return int@ ( x > a ) - int@ ( x < a ) ; }"},
    {FN_any, "bool", "( double@ x ) { double@ a = 0 ; return any ( x != a ) ; }"},
    {FN_all, "bool", "( double@ x ) { double@ a = 0 ; return all ( x != a ) ; }"},
    {FN_dot, "double",
     "( double@ a , double@ b ) { a *= b ; double sum = a [ 0 ] ; "
     "[ unroll ] for ( int i = 1 ; i < @ ; i ++ ) sum += a [ i ] ; return sum ; }"},
};

static void provide(Text *text, int at, const char *result, const char *rest, unsigned size)
{
    const char *name = sp_arena_printf(text->arena, "shaderperm_%s_double%u", word(text, at), size);
    SpBuf code = {0};
    for (const char *letter = sp_arena_printf(text->arena, "%s %s %s", result, name, rest); *letter;
         letter++)
        if (*letter != '@' || size > 1)
            sp_buf_putc(&code, *letter == '@' ? (char)('0' + size) : *letter);
    sp_provide(text, at, "%s", sp_buf_text(&code));
    sp_buf_free(&code);
    sp_replace(text, at, "%s", name);
}

static void replace_call(Text *text, int at, const HlslExpr *call)
{
    const HlslType *type = call->operands[0]->type;
    HlslIntrinsicId id = call->intrinsic->id;
    if (id == FN_mul && (hlsl_lanes(type) == 1 || hlsl_lanes(call->operands[1]->type) == 1))
        return;
    bool is_rounded = id == FN_dst || id == FN_mul;
    id = id == FN_mul && call->type->kind == TYPE_SCALAR ? FN_dot : id;
    if (id == FN_dot && hlsl_lanes(type) == 1) {
        provide(text, at, "double", "( double a , double b ) { return a * b ; }", 1);
        return;
    }
    for (size_t i = 0; i < SP_COUNT_OF(functions); i++) {
        is_rounded |= functions[i].id == id;
        if (functions[i].id == id && type->kind != TYPE_MATRIX) {
            provide(text, at, functions[i].result, functions[i].rest, type->columns);
            return;
        }
    }
    if (is_rounded)
        sp_refuse(text, at, "glslang would round these doubles to floats for '%s'; write it out",
                  word(text, at));
}

void sp_keep_doubles(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const HlslExpr *call = sp_call_at(text, at);
        if (call && call->kind == EXPR_INTRINSIC && call->count &&
            hlsl_is_numeric(call->operands[0]->type) &&
            call->operands[0]->type->scalar == HLSL_DOUBLE)
            replace_call(text, at, call);
    }
}
