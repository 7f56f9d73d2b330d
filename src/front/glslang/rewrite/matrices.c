/* Matrices, which glslang treats as GLSL does. */
#include "front/glslang/rewrite/rewrites.h"

enum { MAX_ARGUMENTS = 3 };

/* SPIR-V has no other kind. */
static bool is_real_matrix(Type type)
{
    return is_matrix(type) && type.rows > 1 && type.columns > 1 && (type.traits & ANY_REAL) &&
           !(type.traits & WIDE);
}

/* Provides an overload of shaderperm_NAME_rows that applies `callee` to one row after another, with
 * `between` between the arguments. `kinds` has an m for each matrix and an s for each scalar. */
static void provide_by_rows(Text *text, int at, const char *name, Type matrix, const char *kinds)
{
    bool is_product = !strcmp(name, "multiply");
    const char *type = sp_type_name(text, shaped(FLOAT | MATRIX, matrix.rows, matrix.columns));
    SpBuf code = {0};
    sp_buf_printf(&code, "%s shaderperm_%s_rows (", type, name);
    for (int i = 0; kinds[i]; i++)
        sp_buf_printf(&code, "%s %s a%d", i ? " ," : "", kinds[i] == 'm' ? type : "float", i);
    sp_buf_printf(&code, " ) { return %s (", type);
    for (int row = 0; row < matrix.rows; row++) {
        sp_buf_printf(&code, "%s %s(", row ? " ," : "",
                      is_product ? "" : sp_arena_printf(text->arena, "%s ", name));
        for (int i = 0; kinds[i]; i++) {
            sp_buf_printf(&code, "%s a%d", !i ? "" : is_product ? " *" : " ,", i);
            if (kinds[i] == 'm')
                sp_buf_printf(&code, " [ %d ]", row);
        }
        sp_buf_puts(&code, " )");
    }
    sp_provide(text, at, "%s ) ; }", sp_buf_text(&code));
    sp_buf_free(&code);
}

static bool may_be_matrix(Type type)
{
    return is_matrix(type) || (type.traits & UNKNOWN && !type.rows);
}

static void multiply_components(Text *text, int at)
{
    int end = sp_operand_end(text, at + 1);
    Type right = sp_expression_type(text, at + 1, end);
    if (end == at + 1 || !may_be_matrix(right))
        return;
    int start = sp_product_start(text, at);
    Type left = sp_expression_type(text, start, at);
    if (!may_be_matrix(left) || !(is_matrix(left) || is_matrix(right)))
        return;
    Type matrix = is_real_matrix(left) ? left : right;
    if (!is_real_matrix(matrix)) {
        /* Overloads with results of several shapes are far more often called for a vector. */
        if (is_matrix(left) && is_matrix(right))
            sp_refuse(text, at,
                      "glslang takes '*' between matrices for mul(); cast both sides to a float "
                      "matrix, or multiply row by row");
        return;
    }
    provide_by_rows(text, at, "multiply", matrix, "mm");
    if (!is_real_matrix(left) || !is_real_matrix(right))
        provide_by_rows(text, at, "multiply", matrix, is_real_matrix(left) ? "ms" : "sm");
    sp_wrap(text, start, end, "shaderperm_multiply_rows (", ")");
    sp_replace(text, at, ",");
}

/* glslang takes `m * n` for the product of linear algebra. */
void sp_multiply_by_components(Text *text)
{
    for (int at = 0; at < text->count; at++)
        if (is(text, at, "*"))
            multiply_components(text, at);
}

static void apply_by_rows(Text *text, int at)
{
    char kinds[MAX_ARGUMENTS + 1] = "";
    Type matrix = shapeless(0);
    int count = sp_argument_count(text, at + 1);
    for (int i = 0; i < count && count <= MAX_ARGUMENTS; i++) {
        Type type = sp_argument_type(text, at + 1, i);
        if (!is_real_matrix(type) && component_count(type) != 1)
            return;
        kinds[i] = is_real_matrix(type) ? 'm' : 's';
        matrix = is_real_matrix(type) ? type : matrix;
    }
    if (!matrix.traits)
        return;
    provide_by_rows(text, at, word(text, at), matrix, kinds);
    sp_replace(text, at, "shaderperm_%s_rows", word(text, at));
}

/* SPIR-V has these only for scalars and vectors. */
void sp_apply_intrinsics_by_rows(Text *text)
{
    for (int at = 0; at < text->count; at++)
        if (is(text, at + 1, "(") &&
            sp_word_in(word(text, at),
                       "abs min max clamp saturate lerp step smoothstep floor ceil round trunc "
                       "frac fmod sqrt rsqrt pow exp exp2 log log2 sin cos tan ddx ddy fwidth") &&
            sp_calls_intrinsic(text, at))
            apply_by_rows(text, at);
}

/* glslang crashes on `m._11_22 = s`, where s is a scalar variable. */
static void spread_assigned_scalar(Text *text, int swizzle)
{
    int start = sp_operand_start(text, swizzle - 1), value = swizzle + 2;
    int end = sp_operand_end(text, value);
    const char *vector = sp_type_name(text, sp_expression_type(text, start, swizzle + 1));
    if (vector && is_mark(text, end, ",;)") &&
        is_matrix(sp_expression_type(text, start, swizzle - 1)) &&
        component_count(sp_expression_type(text, value, end)) == 1)
        sp_wrap(text, value, end, sp_arena_printf(text->arena, "%s (", vector), ")");
}

/* glslang assigns to m._m03_m13_m23, but reads only those that make up one whole row. */
void sp_split_matrix_swizzles(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const char *swizzle = word(text, at);
        if (*swizzle != '_' || !is(text, at - 1, ".") || !strchr(swizzle + 1, '_'))
            continue;
        if (is(text, at + 1, "="))
            spread_assigned_scalar(text, at);
        int start = sp_operand_start(text, at - 1);
        const char *vector = sp_type_name(text, sp_expression_type(text, start, at + 1));
        if (!vector || !is_matrix(sp_expression_type(text, start, at - 1)) ||
            sp_is_assignment(text, at + 1) || sp_has_effects(text, start, at))
            continue;
        sp_insert(text, start, start, "%s (", vector);
        for (const char *next; *swizzle; swizzle = next) {
            next = strchrnul(swizzle + 1, '_');
            sp_insert(text, at, at, "%.*s %s", (int)(next - swizzle), swizzle, *next ? "," : ")");
            if (*next)
                sp_copy(text, at, start, at);
        }
        sp_erase(text, at, at + 1);
    }
}

/* glslang fills a matrix with an integer's bits. */
void sp_convert_matrix_fillers(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        bool is_cast = is(text, at - 1, "(") && is(text, at + 1, ")");
        if (!(is_cast || is(text, at + 1, "(")) || !is_real_matrix(sp_type_at(text, at)))
            continue;
        int start = at + 2, end = is_cast ? sp_operand_end(text, start) : partner(text, at + 1);
        if (end == start || (!is_cast && sp_argument_end(text, start) != end))
            continue;
        Type filler = sp_expression_type(text, start, end);
        if (component_count(filler) == 1 && (filler.traits & ANY_INTEGER))
            sp_wrap(text, start, end, "float (", ")");
    }
}
