/* Operators that glslang gets wrong, and constants that it folds wrongly. */
#include "front/glslang/rewrite/rewrites.h"

static bool is_only(Type type, unsigned traits)
{
    return type.traits && !(type.traits & ~(traits | ONE_VECTOR));
}

/* glslang converts the right side to the left's type before it operates, so that `i *= 0.5` gives
 * 0. It takes `m *= n` for a matrix product, and has no arithmetic on a bool. */
static bool is_wrong_assignment(Text *text, int start, int at, int end)
{
    Type left = sp_expression_type(text, start, at);
    if (is_only(left, BOOLEAN))
        return true;
    if (!strchr("+-*/%", *word(text, at)))
        return false;
    if (!(left.traits & (ANY_INTEGER | MATRIX | UNKNOWN)))
        return false;
    Type right = sp_expression_type(text, at + 1, end);
    if (is(text, at, "*=") && (left.traits & (MATRIX | UNKNOWN)) &&
        (right.traits & (MATRIX | UNKNOWN)))
        return true;
    if (strchr("/%", *word(text, at)) && (right.traits & UNSIGNED) && !(left.traits & UNSIGNED))
        return true;
    return (left.traits & (ANY_INTEGER | UNKNOWN)) && (right.traits & (ANY_REAL | UNKNOWN));
}

static int assignment_end(const Text *text, int at)
{
    int open_choices = 0;
    for (at = sp_find_mark(text, at, ",;?:");
         is(text, at, "?") || (is(text, at, ":") && open_choices);
         at = sp_find_mark(text, at + 1, ",;?:"))
        open_choices += is(text, at, "?") ? 1 : -1;
    return at;
}

void sp_expand_assignments(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const char *token = word(text, at);
        if (!*token || token[1] != '=' || !strchr("+-*/%&|^", *token))
            continue;
        int start = sp_operand_start(text, at), end = assignment_end(text, at + 1);
        if (start == at || end == at + 1 || !is_wrong_assignment(text, start, at, end))
            continue;
        if (sp_has_effects(text, start, at)) {
            sp_refuse(text, at,
                      "glslang may compile '%s' wrongly between these types; compute the index "
                      "first, or write 'a = a %c b'",
                      token, *token);
            return;
        }
        sp_replace(text, at, "=");
        sp_copy(text, at + 1, start, at);
        sp_insert(text, at + 1, at, "%c (", *token);
        sp_insert(text, end, at, ")");
    }
}

static bool ends_operand(Text *text, int at)
{
    if (is(text, at, ")"))
        return !sp_is_cast(text, partner(text, at));
    return is_number(text, at) || is(text, at, "]") ||
           (is_name(text, at) && !is(text, at, "return"));
}

/* glslang makes an int of a bool only between two operands. */
void sp_promote_negated_bools(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is_mark(text, at, "-~") || is_number(text, at + 1) || ends_operand(text, at - 1))
            continue;
        int end = sp_operand_end(text, at + 1);
        if (is_only(sp_expression_type(text, at + 1, end), BOOLEAN))
            sp_wrap(text, at + 1, end, "( 0 +", ")");
    }
}

/* A comma keeps the value and its type, and is never a constant expression. It leaves no trace in
 * the module. */
static void hide_constant(Text *text, int start, int end)
{
    if (start < end)
        sp_wrap(text, start, end, "( 0 ,", ")");
}

/* Whether glslang could fold the range: whether each value that it names is a constant. */
static bool may_be_constant(Text *text, int start, int end)
{
    for (int at = start; at < end; at++) {
        if (!is_name(text, at) || is(text, at - 1, "."))
            continue;
        const Declaration *found = sp_resolve(text, at);
        if (found && found->kind != TYPE_NAME && sp_find_qualifier(text, found, "const") == NONE)
            return false;
    }
    return true;
}

/* Integers fold rightly, and must fold where they give an array's size. */
static void protect_remainder(Text *text, int at)
{
    int end = sp_operand_end(text, at + 1);
    if (may_be_constant(text, at + 1, end) &&
        !is_only(sp_expression_type(text, sp_product_start(text, at), end), ANY_INTEGER | WIDE))
        hide_constant(text, at + 1, end);
}

static bool is_sum_operator(const Text *text, int at)
{
    return is_mark(text, at, "+-*/%") || is(text, at, "<<") || is(text, at, ">>");
}

static int sum_start(Text *text, int end)
{
    int start = sp_product_start(text, end);
    while (is_sum_operator(text, start - 1))
        start = sp_product_start(text, start - 1);
    return start;
}

static int sum_end(Text *text, int start)
{
    int end = sp_operand_end(text, start);
    while (is_sum_operator(text, end))
        end = sp_operand_end(text, end + 1);
    return end;
}

static bool is_ordering(const Text *text, int at)
{
    return is_mark(text, at, "<>") || is(text, at, "<=") || is(text, at, ">=");
}

static void protect_comparison(Text *text, int at)
{
    int end = sum_end(text, at + 1);
    if (!may_be_constant(text, at + 1, end))
        return;
    int start = sum_start(text, at);
    if (may_be_constant(text, start, at) && sp_expression_type(text, start, end).columns > 1)
        hide_constant(text, at + 1, sp_operand_end(text, at + 1));
}

static void protect_call(Text *text, int at)
{
    int close = partner(text, at + 1);
    const Declaration *own = sp_resolve(text, at);
    if ((own && own->name == at) || !may_be_constant(text, at + 2, close))
        return;
    Type given = shapeless(sp_argument_traits(text, at + 1));
    bool folds_rightly = is(text, at, "dot") ? given.traits & ANY_REAL
                                             : !is(text, at, "fmod") && is_only(given, BOOLEAN);
    if (!folds_rightly)
        hide_constant(text, at + 2, sp_argument_end(text, at + 2));
}

/* glslang folds `5.5 % 2.0` to 5.5, fmod with the sign of the divisor, `<` on vectors by their
 * first components, dot of integers to 0, and any and all as if numbers were bools. The code that
 * it writes for them can be trusted. */
void sp_prevent_wrong_folding(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (sp_is_template(text, at))
            at = sp_type_end(text, at) - 1;
        else if (is(text, at, "%"))
            protect_remainder(text, at);
        else if (is_ordering(text, at))
            protect_comparison(text, at);
        else if (is(text, at + 1, "(") && !is(text, at - 1, ".") &&
                 sp_word_in(word(text, at), "fmod dot any all"))
            protect_call(text, at);
    }
}

/* glslang gives one bool for the whole. */
void sp_refuse_matrix_comparisons(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (sp_is_template(text, at)) {
            at = sp_type_end(text, at) - 1;
        } else if (is_ordering(text, at) || is(text, at, "==") || is(text, at, "!=")) {
            Type type = sp_expression_type(text, sum_start(text, at), sum_end(text, at + 1));
            if ((type.traits & MATRIX) && type.rows > 1)
                sp_refuse(text, at, "SPIR-V has no matrix of bools; compare row by row");
        }
    }
}

static bool is_conditional(const Text *text, int at)
{
    return is(text, at, "&&") || is(text, at, "||") || is(text, at, "?");
}

/* HLSL 2021 began to skip what is not needed. glslang, like FXC, evaluates it all. */
void sp_warn_of_eager_operands(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is_conditional(text, at))
            continue;
        int end = at + 1;
        while (end < text->count && !is_conditional(text, end) && !is_mark(text, end, ",;") &&
               partner(text, end) >= end)
            end = partner(text, end) + 1;
        if (sp_has_effects(text, at + 1, end))
            sp_caution(text, at,
                       "what follows has side effects and is always evaluated, as it was before "
                       "HLSL 2021; use 'if' to skip it");
    }
}
