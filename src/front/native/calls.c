/* Every call is inlined. Arguments are evaluated from left to right, and outputs are copied back in
 * that order afterwards. */
#include "front/native/generator.h"

static bool is_atomic_on(const HlslExpr *expr, const HlslVariable *parameter, unsigned depth);

static bool has_atomic_on(const HlslStmt *stmt, const HlslVariable *parameter, unsigned depth)
{
    if (!stmt)
        return false;
    SP_EACH (inner, stmt->statements)
        if (has_atomic_on(*inner, parameter, depth))
            return true;
    return is_atomic_on(stmt->kind == STMT_DECLARE ? stmt->variable->initial : stmt->expr,
                        parameter, depth) ||
           has_atomic_on(stmt->body, parameter, depth) ||
           has_atomic_on(stmt->otherwise, parameter, depth);
}

static bool needs_original(const HlslExpr *call, uint32_t index, unsigned depth)
{
    enum { MAX_FORWARDS = 4 };
    if (call->kind != EXPR_CALL)
        return call->kind == EXPR_INTRINSIC && !call->operands[index]->operands[2];
    const HlslFunction *callee = call->function->definition;
    if (!callee || depth == MAX_FORWARDS)
        return false;
    index -= callee->self != NULL;
    return has_atomic_on(callee->body,
                         index < callee->parameters.count ? callee->parameters.items[index]
                                                          : callee->self,
                         depth + 1);
}

static bool is_atomic_on(const HlslExpr *expr, const HlslVariable *parameter, unsigned depth)
{
    for (uint32_t i = 0; expr && i < expr->count; i++) {
        const HlslExpr *operand = expr->operands[i];
        if (operand && operand->kind == EXPR_OUTPUT && hlsl_root(operand) == parameter &&
            needs_original(expr, i, depth))
            return true;
        if (is_atomic_on(operand, parameter, depth))
            return true;
    }
    return false;
}

/* HLSL copies in and out. DXC leaves the copy away where it can, and shaders that pass memory which
 * threads share have come to rely on that. */
static bool goes_by_reference(const HlslExpr *call, uint32_t index, const GenPlace *place)
{
    const HlslExpr *output = call->operands[index];
    if (!output->operands[2])
        return true;
    const GenPlace *root = gen_root_place(place);
    bool is_shared = root->kind == PLACE_TEXEL ||
                     (root->kind == PLACE_POINTER && root->storage != SpvStorageClassFunction &&
                      root->storage != SpvStorageClassPrivate);
    if (call->kind != EXPR_CALL || output->operands[2]->kind != EXPR_HELD)
        return false;
    if (root->kind == PLACE_STAGE || (is_shared && (place->type->kind == TYPE_ARRAY ||
                                                    root->storage > SpvStorageClassStorageBuffer)))
        return true;
    return is_shared && needs_original(call, index, 0);
}

GenArgument *gen_arguments(Gen *g, const HlslExpr *call)
{
    GenArgument *arguments = SP_NEW(g->arena, GenArgument, call->count + 1);
    for (uint32_t i = 0; i < call->count; i++) {
        GenArgument *argument = &arguments[i];
        const HlslExpr *expr = argument->expr = call->operands[i];
        if (expr->kind != EXPR_OUTPUT) {
            argument->value = gen_expression(g, expr);
            continue;
        }
        argument->place = gen_place(g, expr->operands[0]);
        argument->is_by_reference = goes_by_reference(call, i, argument->place);
        /* DXC hands an `out` parameter the variable itself, so what the callee does not write
         * stays. */
        bool keeps_old = call->kind == EXPR_CALL && expr->operands[2] &&
                         expr->operands[2]->kind == EXPR_HELD && !g->is_traced &&
                         gen_root_place(argument->place)->kind != PLACE_TEXEL;
        if (!argument->is_by_reference && expr->operands[1])
            argument->value = gen_formula(g, expr->operands[1], gen_load(g, argument->place), NULL);
        else if (!argument->is_by_reference && keeps_old)
            argument->value = gen_load(g, argument->place);
    }
    g->position = call->position;
    return arguments;
}

static void copy_out(Gen *g, const void *context)
{
    const GenArgument *argument = context;
    uint32_t position = g->position;
    const GenValue *value = gen_formula(g, argument->expr->operands[2], argument->value, NULL);
    g->position = position;
    gen_store(g, argument->place, value);
}

void gen_copy_out(Gen *g, const GenArgument *arguments, size_t count)
{
    for (const GenArgument *argument = arguments; argument < arguments + count; argument++) {
        if (!argument->place || argument->is_by_reference || !argument->value)
            continue;
        if (argument->expr->count > 3)
            gen_if(g, gen_evaluate(g, argument->expr->operands[3]), HINT_NONE, copy_out, NULL,
                   argument);
        else
            copy_out(g, argument);
    }
}

static const GenPlace *pass(Gen *g, const HlslVariable *parameter, const GenArgument *argument)
{
    if (argument->is_by_reference)
        return g->variables[parameter->number] = argument->place;
    return gen_declare(g, parameter, argument->value);
}

/* Tells the prover whether a call ran: a variable "function:", or "function:*" inside a loop. */
static const GenPlace *open_trace(Gen *g, const HlslFunction *function)
{
    const char *name =
        sp_arena_printf(g->arena, "%s:%s", function->name, g->loops.count ? "*" : "");
    SpId pointer = gen_pointer_type(g, SpvStorageClassFunction, gen_type(g, TYPE_BOOL));
    GenInst *flag = gen_make(g, SpvOpVariable, pointer, true, 1,
                             WORDS(SpvStorageClassFunction, gen_number(g, TYPE_BOOL, 0)));
    gen_append(&g->entry->locals, flag);
    g->call.ran = flag->inst.result;
    g->call.is_in_loop = g->loops.count;
    gen_name(g, flag->inst.result, SP_WHOLE, name);
    return gen_pointer_to(g, flag->inst.result, TYPE_BOOL, SpvStorageClassFunction);
}

const GenValue *gen_inline(Gen *g, const HlslFunction *function, GenArgument *arguments,
                           bool is_entry)
{
    GenCall outer = g->call;
    size_t cell_count = g->cells.count, has_self = function->self != NULL;
    const HlslType *type = function->result.type;
    uint32_t position = g->position;
    bool is_outermost = function == g->entry->function && is_entry;
    g->call =
        (GenCall){.function = function,
                  .is_entry = is_entry,
                  .frame = is_outermost ? outer.frame : gen_debug_enter(g, function, outer.frame)};
    g->is_running[function->number] = true;
    const GenPlace *trace = g->is_traced && !is_entry ? open_trace(g, function) : NULL;
    /* Copies in and out are no assignments that the user wrote. */
    g->position = g->is_traced ? 0 : g->call.frame ? function->position : position;
    for (size_t i = 0; i < has_self + function->parameters.count; i++)
        pass(g, i < has_self ? function->self : function->parameters.items[i - has_self],
             &arguments[i]);
    if (type->kind != TYPE_VOID)
        g->call.result = gen_declare(g, &function->result, NULL);

    GenTarget *exit =
        gen_open_target(g, TARGET_RETURN, gen_summarise(g, function->body)->jumps[TARGET_RETURN]);
    gen_statement(g, function->body);
    gen_close_target(g, exit);

    g->position = g->is_traced ? 0 : position;
    g->call.frame = outer.frame;
    if (trace)
        gen_store(g, trace, gen_value(g, TYPE_BOOL, gen_number(g, TYPE_BOOL, 1)));
    const GenValue *result =
        g->call.result ? gen_load(g, g->call.result) : gen_filled(g, type, NULL);
    if (function->result.qualifiers & QUALIFIER_PRECISE)
        gen_mark_precise(g, result);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const HlslVariable *parameter = function->parameters.items[i];
        if (parameter->qualifiers & QUALIFIER_OUT && !arguments[has_self + i].is_by_reference)
            arguments[has_self + i].value = gen_load(g, g->variables[parameter->number]);
    }
    gen_drop_cells(g, cell_count);
    g->is_running[function->number] = false;
    g->call = outer;
    return result;
}

const GenValue *gen_call(Gen *g, const HlslExpr *call)
{
    const HlslFunction *function = call->function->definition;
    GenArgument *arguments = gen_arguments(g, call);
    if (g->block && (!function || !function->body))
        gen_error(g, call->position, "'%s' is declared, but never defined", call->function->name);
    else if (g->block && g->is_running[function->number])
        gen_error(g, call->position, "'%s' calls itself, and a shader cannot recurse",
                  function->name);
    else if (g->block) {
        const GenValue *result = gen_inline(g, function, arguments, false);
        gen_copy_out(g, arguments, call->count);
        return result;
    }
    return gen_filled(g, call->type, NULL);
}
