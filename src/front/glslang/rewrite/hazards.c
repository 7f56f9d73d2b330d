/* Valid HLSL that glslang crashes on or gets wrong, as the typed tree shows it in live code. */
#include "front/glslang/rewrite/rewrites.h"

#include "base/text.h"

static bool refuse(Text *text, uint32_t position, const char *what, const char *way_out)
{
    if (!sp_diags_status(text->messages))
        sp_diag(text->messages, SP_SHADER_ERROR, (SpPlace){NULL, position, 0},
                "glslang cannot compile %s; %s", what, way_out);
    return true;
}

/* With a context, uniforms count as fixed. */
static bool varies(const HlslExpr *expr, void *takes_uniforms)
{
    if (expr->kind == EXPR_INTRINSIC)
        return sp_starts_with(expr->intrinsic->name, "Wave") &&
               expr->intrinsic->id != FN_WaveGetLaneCount;
    if (expr->kind != EXPR_VARIABLE)
        return expr->kind == EXPR_CALL;
    const HlslVariable *variable = expr->variable;
    if (variable->storage >= STORAGE_RESOURCE)
        return !takes_uniforms;
    return !(variable->qualifiers & QUALIFIER_CONST) || !variable->initial ||
           variable->storage == STORAGE_PARAMETER;
}

static bool is_constant(const HlslExpr *expr)
{
    return !sp_find_expr(expr, varies, NULL);
}

static bool holds_bool_matrix(const HlslType *type)
{
    type = hlsl_innermost(type);
    if (type->kind != TYPE_STRUCT)
        return type->kind == TYPE_MATRIX && type->scalar == HLSL_BOOL;
    SP_EACH (field, type->record->fields)
        if (holds_bool_matrix((*field)->type))
            return true;
    return false;
}

/* SPIR-V has only matrices of reals, with two rows and columns or more. Others get through as long
 * as they are only stored and taken apart. */
static bool check_matrices(Text *text, const HlslExpr *expr)
{
    const HlslType *type = expr->type;
    const HlslType *given = expr->count && expr->operands[0] ? expr->operands[0]->type : type;
    bool computes = expr->kind == EXPR_OPERATOR || expr->kind == EXPR_UPDATE;
    bool builds = expr->kind == EXPR_COMPOSE || expr->kind == EXPR_FILL ||
                  (expr->kind == EXPR_SWIZZLE && given->kind != TYPE_MATRIX);
    const char *what = NULL;
    if (computes && given->kind == TYPE_MATRIX && !hlsl_is_float(given->scalar))
        what = "arithmetic on a matrix of integers or bools";
    else if (builds && (expr->kind == EXPR_FILL || !hlsl_is_aggregate(type)) &&
             holds_bool_matrix(type))
        what = "a matrix of bools that is made at run time";
    else if ((expr->kind == EXPR_INDEX || expr->kind == EXPR_SWIZZLE) &&
             given->kind == TYPE_MATRIX && given->columns == 1)
        what = "a part of a matrix with one column";
    return what && !is_constant(expr) &&
           refuse(text, expr->position, what,
                  "work row by row, or with a float matrix, which mul() needs too");
}

static bool is_matrix_swizzle(const HlslExpr *expr)
{
    return expr->kind == EXPR_SWIZZLE && expr->operands[0]->type->kind == TYPE_MATRIX &&
           hlsl_lanes(expr->type) > 1;
}

static bool check_output(Text *text, const HlslExpr *target)
{
    if (is_matrix_swizzle(target))
        return refuse(text, target->position, "a matrix's swizzle as an output",
                      "go through a variable");
    while (target->kind == EXPR_FIELD || target->kind == EXPR_SWIZZLE ||
           target->kind == EXPR_INDEX) {
        const HlslType *whole = target->operands[0]->type;
        if (hlsl_is_object(whole, OBJECT_TEXTURE))
            return false;
        target = target->operands[0];
    }
    bool is_computed = target->kind == EXPR_ASSIGN || target->kind == EXPR_UPDATE ||
                       target->kind == EXPR_CALL || target->kind == EXPR_CHOICE;
    return is_computed &&
           refuse(text, target->position, "the result of a call or an assignment as an output",
                  "name the variable or the buffer itself");
}

static bool check_intrinsic(Text *text, const HlslExpr *call)
{
    HlslIntrinsicId id = call->intrinsic->id;
    return (id == FN_msad4 || id == FN_CheckAccessFullyMapped) &&
           refuse(text, call->position, sp_arena_printf(text->arena, "'%s'", call->intrinsic->name),
                  "write it out, or do without it");
}

static bool counts_lanes(const HlslExpr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_INTRINSIC && (sp_starts_with(expr->intrinsic->name, "WaveActive") ||
                                            sp_starts_with(expr->intrinsic->name, "WavePrefix"));
}

/* HLSL 2018 runs both sides in all lanes, and 2021 each side in its own. The text does not tell
 * which its author meant. */
static bool check_choice(Text *text, const HlslExpr *choice)
{
    const HlslExpr *test = choice->operands[0];
    if (hlsl_lanes((test->kind == EXPR_SWIZZLE ? test->operands[0] : test)->type) > 1 ||
        !sp_find_expr(test, varies, text))
        return false;
    const HlslExpr *wave = sp_find_expr(choice->operands[1], counts_lanes, NULL)
                               ?: sp_find_expr(choice->operands[2], counts_lanes, NULL);
    return wave && refuse(text, wave->position,
                          "a wave intrinsic for only the lanes that take this side of '?:'",
                          "use 'if' for those lanes, or compute it beforehand for all");
}

static bool check_expression(const HlslExpr *expr, void *context)
{
    Text *text = context;
    switch (expr->kind) {
    case EXPR_OUTPUT:
        return check_output(text, expr->operands[0]);
    case EXPR_INTRINSIC:
        return check_intrinsic(text, expr);
    case EXPR_SELECT:
        return check_choice(text, expr);
    default:
        return check_matrices(text, expr);
    }
}

static bool names_variable(const HlslExpr *expr, void *variable)
{
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

/* glslang appends everything to the first. */
static void check_streams(Text *text, const HlslFunction *entry)
{
    int count = 0;
    SP_EACH (parameter, entry->parameters)
        if (hlsl_is_object((*parameter)->type, OBJECT_STREAM) && count++ &&
            sp_find_in_statement(entry->body, names_variable, *parameter))
            refuse(text, (*parameter)->position, "a second output stream", "write to one");
}

static bool is_specialised(const HlslExpr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_SPECIALISATION;
}

static void check_thread_counts(Text *text, int open)
{
    for (int at = open + 1; at < partner(text, open); at++) {
        const HlslSpan *span = sp_span_of(text, at, at + 1);
        if (span && is_specialised(span->expr, NULL))
            refuse(text, span->first, "a specialisation constant in [numthreads]",
                   "make it an axis");
    }
}

static bool reads_field_at(const HlslExpr *expr, void *position)
{
    return expr->kind == EXPR_FIELD && expr->variable->position == *(uint32_t *)position;
}

/* To DXC it is a uniform that loses its value, and to glslang a constant. */
static void check_plain_constant(Text *text, const Declaration *global)
{
    uint32_t position = position_of(text, global->name);
    if (global->kind == VARIABLE && global->scope_end == text->count &&
        sp_find_qualifier(text, global, "const") != NONE &&
        sp_find_qualifier(text, global, "static uniform") == NONE &&
        is(text, sp_find_mark(text, global->name, "=,;"), "=") &&
        sp_find_live_expr(text->tree, reads_field_at, &position))
        sp_refuse(
            text, global->name,
            "'%s' is a uniform, whose initialiser is lost, but glslang would fold it; declare "
            "it 'static const', or remove the initialiser",
            word(text, global->name));
}

void sp_refuse_hazards(Text *text)
{
    sp_find_live_expr(text->tree, check_expression, text);
    if (text->tree->entry)
        check_streams(text, text->tree->entry);
    for (int at = 0; at < text->count; at++)
        if (is(text, at, "numthreads") && is(text, at - 1, "["))
            check_thread_counts(text, at + 1);
    SP_EACH (declaration, sp_names(text)->all)
        check_plain_constant(text, declaration);
}
