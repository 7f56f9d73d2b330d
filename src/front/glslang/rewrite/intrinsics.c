/* Intrinsics and methods that glslang lacks or gets wrong. */
#include "front/glslang/rewrite/rewrites.h"

/* What stands in place of the name with its bracket, of each comma, and of the closing bracket. */
static const struct {
    const char *name;
    int argument_count;
    const char *parts[4];
} expansions[] = {
    {"select", 3, {"( (", ") ? (", ") : (", ") )"}},
    {"and", 2, {"( (", ") && (", ") )"}},
    {"or", 2, {"( (", ") || (", ") )"}},
    {"mad", 3, {"( (", ") * (", ") + (", ") )"}},
    {"ldexp", 2, {"( (", ") * exp2 (", ") )"}},
    {"mul", 2, {"( (", ") * (", ") )"}},
    {"normalize", 1, {"normalize ( float2 (", ", 0 ) ) . x"}},
};

/* glslang's own mad is right on floats, and its mul and normalize where no argument is a scalar. */
static bool needs_expansion(Text *text, int at)
{
    if (is(text, at, "mad"))
        return sp_argument_traits(text, at + 1) & (ANY_INTEGER | UNKNOWN);
    return !sp_word_in(word(text, at), "mul normalize") ||
           component_count(sp_argument_type(text, at + 1, 0)) == 1 ||
           component_count(sp_argument_type(text, at + 1, 1)) == 1;
}

static void expand_call(Text *text, int at)
{
    for (size_t i = 0; i < SP_COUNT_OF(expansions); i++) {
        int count = expansions[i].argument_count;
        if (!is(text, at, expansions[i].name) || sp_argument_count(text, at + 1) != count ||
            !needs_expansion(text, at))
            continue;
        sp_replace(text, at, "%s", expansions[i].parts[0]);
        sp_erase(text, at + 1, at + 2);
        for (int part = 1; part < count; part++)
            sp_replace(text, sp_argument(text, at + 1, part) - 1, "%s", expansions[i].parts[part]);
        sp_replace(text, partner(text, at + 1), "%s", expansions[i].parts[count]);
    }
}

/* glslang multiplies by the exponent. */
static void replace_lit(Text *text, int at)
{
    sp_provide(text, at,
               "float4 shaderperm_lit ( float l , float h , float m ) { return float4 ( 1 , "
               "max ( l , 0 ) , l < 0 || h < 0 ? 0 : pow ( h , m ) , 1 ) ; }");
    sp_replace(text, at, "shaderperm_lit");
}

static const char *const sizes[] = {"", "2", "3", "4"};

/* glslang evaluates the angle a second time after it has written the sine. */
static void replace_sincos(Text *text, int at)
{
    int sine = sp_argument(text, at + 1, 1);
    if (sine == NONE ||
        !(sp_range_has(text, at + 2, sine, word(text, sine)) || sp_has_effects(text, at + 2, sine)))
        return;
    for (size_t i = 0; i < SP_COUNT_OF(sizes); i++)
        sp_provide(text, at,
                   "void shaderperm_sincos ( float%s x , out float%s s , out float%s c ) "
                   "{ sincos ( x , s , c ) ; }",
                   sizes[i], sizes[i], sizes[i]);
    sp_replace(text, at, "shaderperm_sincos");
}

/* glslang's has the type of its argument, and takes a uint for an int. */
static void replace_sign(Text *text, int at)
{
    Type given = sp_argument_type(text, at + 1, 0);
    int end = partner(text, at + 1) + 1;
    if (given.traits & (MATRIX | WIDE))
        return;
    if (!given.columns) {
        for (size_t i = 0; i < SP_COUNT_OF(sizes); i++)
            sp_provide(text, at, "int%s shaderperm_sign ( float%s x ) { return sign ( x ) ; }",
                       sizes[i], sizes[i]);
        sp_replace(text, at, "shaderperm_sign");
        return;
    }
    sp_insert(text, at, at, "%s (", sp_type_name(text, shaped(INTEGER, 1, given.columns)));
    if (!(given.traits & (ANY_REAL | UNKNOWN)) && (given.traits & UNSIGNED)) {
        sp_erase(text, at, at + 1);
        sp_insert(text, end - 1, at, ") != ( 0");
    }
    sp_insert(text, end - 1, at, ")");
}

/* glslang's is an int unless its argument is a uint. */
static void make_count_unsigned(Text *text, int at)
{
    if ((sp_argument_type(text, at + 1, 0).traits & (UNSIGNED | UNKNOWN)) == UNSIGNED)
        return;
    sp_insert(text, at, at, "( 0u +");
    sp_insert(text, partner(text, at + 1), at, ")");
}

/* glslang has only the form that gives back the old value. */
static void replace_compare_store(Text *text, int at)
{
    sp_provide(text, at, "static uint shaderperm_old_value ;");
    sp_replace(text, at, "InterlockedCompareExchange");
    sp_insert(text, partner(text, at + 1), at, ", shaderperm_old_value");
}

/* Of these, glslang gets only GatherCmpRed with an offset right. */
static void replace_gather(Text *text, int at)
{
    sp_replace(text, at, "GatherCmpRed");
    if (sp_argument_count(text, at + 1) == 3)
        sp_insert(text, partner(text, at + 1), at, ", int2 ( 0 , 0 )");
}

static void note_nonuniform_index(Text *text, int at)
{
    text->result->has_nonuniform_index = true;
    sp_erase(text, at, at + 1);
}

void sp_rewrite_intrinsics(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at + 1, "(") || !is_name(text, at) || is(text, at - 1, "::"))
            continue;
        bool is_method = is(text, at - 1, ".");
        if (is_method ? sp_last_declaration(text, word(text, at)) : sp_resolve(text, at))
            continue;
        if (is(text, at, "InterlockedCompareStore"))
            replace_compare_store(text, at);
        else if (is_method && sp_word_in(word(text, at), "GatherCmp GatherCmpRed"))
            replace_gather(text, at);
        else if (is_method)
            continue;
        else if (is(text, at, "lit"))
            replace_lit(text, at);
        else if (is(text, at, "sincos"))
            replace_sincos(text, at);
        else if (is(text, at, "sign"))
            replace_sign(text, at);
        else if (is(text, at, "countbits"))
            make_count_unsigned(text, at);
        else if (is(text, at, "NonUniformResourceIndex"))
            note_nonuniform_index(text, at);
        else
            expand_call(text, at);
    }
}
