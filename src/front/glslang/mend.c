/* Instructions that have GLSL's meaning where HLSL's differs. */
#include "front/glslang/mend_parts.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

/* From the registry of generators, in spir-v.xml. */
enum { GLSLANG_GENERATOR = 8, SHADERC_GENERATOR = 13 };

bool sp_is_from_glslang(const SpModule *module)
{
    uint32_t tool = module->generator >> 16;
    return tool == GLSLANG_GENERATOR || tool == SHADERC_GENERATOR;
}

SpInst *sp_entry_prologue(const SpModule *module)
{
    SpInst *place = sp_definition(module, module->entry_point->words[2]);
    while (place && place->op != SpvOpLabel)
        place = place->next;
    while (place && place->next &&
           (place->next->op == SpvOpVariable || place->next->op == SpvOpLine))
        place = place->next;
    return place;
}

static void set_op(SpInst *inst, SpvOp op)
{
    inst->op = op;
    inst->words[0] = inst->count << SpvWordCountShift | op;
}

static void become_copy(SpInst *inst, uint32_t operand)
{
    inst->words[3] = inst->words[operand];
    inst->count = 4;
    set_op(inst, SpvOpCopyObject);
}

static const SpInst *scalar_type(const SpModule *module, SpId type_id)
{
    const SpInst *type = sp_definition(module, type_id);
    return type->op == SpvOpTypeVector ? sp_definition(module, type->words[2]) : type;
}

static bool is_unsigned(const SpModule *module, SpId type_id)
{
    const SpInst *type = scalar_type(module, type_id);
    return type->op == SpvOpTypeInt && !type->words[3];
}

static bool is_scalar_bool(const SpModule *module, SpId value)
{
    return sp_definition(module, sp_definition(module, value)->type)->op == SpvOpTypeBool;
}

/* The rewrites bring in such factors, and SPIRV-Tools drops them only from scalars. */
static bool scales_by_one(const SpModule *module, const SpInst *inst)
{
    enum { FLOAT_ONE = 0x3F800000 };
    uint32_t bits;
    return inst->op == SpvOpVectorTimesScalar && scalar_type(module, inst->type)->words[2] == 32 &&
           sp_constant_value(module, inst->words[4], &bits) && bits == FLOAT_ONE;
}

/* HLSL has no remainder with the divisor's sign, no scan that counts the lane itself and no signed
 * abs of a uint, so each of these stands for its counterpart. */
static void mend_operation(const SpModule *module, SpInst *inst)
{
    SpvOp op = inst->op;
    bool is_scan = op == SpvOpGroupNonUniformBallotBitCount ||
                   (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformFMul);
    if (op == SpvOpFMod || op == SpvOpSMod)
        set_op(inst, op == SpvOpFMod ? SpvOpFRem : SpvOpSRem);
    else if (op == SpvOpSpecConstantOp && inst->words[3] == SpvOpSMod)
        inst->words[3] = SpvOpSRem;
    else if (is_scan && inst->words[4] == SpvGroupOperationInclusiveScan)
        inst->words[4] = SpvGroupOperationExclusiveScan;
    else if (((op == SpvOpAny || op == SpvOpAll) && is_scalar_bool(module, inst->words[3])) ||
             scales_by_one(module, inst))
        become_copy(inst, 3);
    else if (op == SpvOpExtInst && inst->count == 6 && inst->words[4] == GLSLstd450SAbs &&
             is_unsigned(module, inst->type))
        become_copy(inst, 5);
}

/* Of an integer type, with the value in each component. */
static SpId add_constant(SpModule *module, SpId type_id, uint32_t value)
{
    SpInst *type = sp_definition(module, type_id);
    const SpInst *scalar = scalar_type(module, type_id);
    SpInst *part =
        sp_insert_after(module, type, SpvOpConstant, scalar->words[2] > 32 ? "trll" : "trl",
                        (uint32_t[]){scalar->result, sp_new_id(module), value, 0});
    if (type == scalar)
        return part->result;
    SpId id = part->result;
    const char *shape = type->words[3] == 2 ? "trii" : type->words[3] == 3 ? "triii" : "triiii";
    return sp_insert_after(module, part, SpvOpConstantComposite, shape,
                           (uint32_t[]){type_id, sp_new_id(module), id, id, id, id})
        ->result;
}

static bool is_constant_below(const SpModule *module, SpId id, uint32_t limit)
{
    const SpInst *inst = sp_definition(module, id);
    uint32_t value;
    if (inst->op != SpvOpConstantComposite && inst->op != SpvOpCompositeConstruct)
        return sp_constant_value(module, id, &value) && value < limit;
    for (uint32_t i = 3; i < inst->count; i++)
        if (!is_constant_below(module, inst->words[i], limit))
            return false;
    return true;
}

/* HLSL shifts by the low bits of the count. In SPIR-V a count past the width is undefined. */
static void mask_shift_counts(SpModule *module)
{
    for (SpInst *before = module->functions, *inst; (inst = before->next); before = inst) {
        if (inst->op < SpvOpShiftRightLogical || inst->op > SpvOpShiftLeftLogical)
            continue;
        uint32_t width = scalar_type(module, inst->type)->words[2];
        SpId count = inst->words[4], type = sp_definition(module, count)->type;
        if (is_constant_below(module, count, width))
            continue;
        SpId mask = add_constant(module, type, width - 1);
        inst->words[4] = sp_new_id(module);
        sp_insert_after(module, before, SpvOpBitwiseAnd, "trii",
                        (uint32_t[]){type, inst->words[4], count, mask});
    }
}

static bool is_plain_data(const SpModule *module, const SpInst *type)
{
    if (type->op == SpvOpTypeArray)
        return is_plain_data(module, sp_definition(module, type->words[2]));
    for (uint32_t i = 2; type->op == SpvOpTypeStruct && i < type->count; i++)
        if (!is_plain_data(module, sp_definition(module, type->words[i])))
            return false;
    return type->op == SpvOpTypeStruct ||
           (type->op >= SpvOpTypeBool && type->op <= SpvOpTypeMatrix);
}

/* A static without an initialiser starts as zero. glslang sets the others, and nothing else that is
 * private, in the entry point's own body. */
static void zero_statics(SpModule *module)
{
    SpMap is_set = {0};
    const SpInst *inst = sp_definition(module, module->entry_point->words[2]);
    for (; inst && inst->op != SpvOpFunctionEnd; inst = inst->next)
        if (inst->op == SpvOpStore)
            sp_map_put(&is_set, sp_key(inst->words[1], 0), 1);
    SpInst *place = sp_entry_prologue(module);
    SP_EACH_GLOBAL(variable, module)
    {
        if (variable->op != SpvOpVariable || variable->count != 4 ||
            variable->words[3] != SpvStorageClassPrivate ||
            sp_map_get(&is_set, sp_key(variable->result, 0)) ||
            !is_plain_data(module, sp_pointee(module, variable)))
            continue;
        SpId zero = sp_new_id(module);
        sp_insert_after(module, variable, SpvOpConstantNull, "tr",
                        (uint32_t[]){sp_pointee(module, variable)->result, zero});
        sp_insert_after(module, place, SpvOpStore, "ii", (uint32_t[]){variable->result, zero});
    }
    sp_map_free(&is_set);
}

static bool is_precise(const HlslExpr *expr, void *context)
{
    (void)context;
    bool is_named = expr->kind == EXPR_VARIABLE || expr->kind == EXPR_FIELD;
    return (is_named && expr->variable->qualifiers & QUALIFIER_PRECISE) ||
           (expr->kind == EXPR_CALL && expr->function->result.qualifiers & QUALIFIER_PRECISE);
}

/* glslang does not follow `precise` through calls, so all arithmetic is kept as it is written. */
static void forbid_contraction(SpModule *module)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        SpvOp op = inst->op;
        if (op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv ||
            op == SpvOpFRem || (op >= SpvOpVectorTimesScalar && op <= SpvOpDot))
            sp_add_flag(module, inst->result, SpvDecorationNoContraction);
    }
}

void sp_mend_glslang_module(SpModule *module, const SpSource *source, const SpTree *tree,
                            SpDiags *messages)
{
    if (!sp_entry_prologue(module))
        return;
    zero_statics(module);
    SP_EACH_INST(inst, module)
    {
        mend_operation(module, inst);
    }
    mask_shift_counts(module);
    sp_refuse_unread_inputs(module, source, messages);
    sp_mend_built_ins(module);
    sp_mend_counter_arguments(module, messages);
    if (tree->live.count > 1 && sp_find_live_expr(tree, is_precise, NULL))
        forbid_contraction(module);
    sp_mend_image_formats(module, tree, messages);
    sp_mend_local_twins(module, messages);
    sp_mend_unbounded_arrays(module);
}

void sp_clear_made_up_bindings(SpModule *module, const SpSource *source)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpDecorate && inst->words[2] == SpvDecorationBinding &&
            !sp_source_is_mark(source, inst->words[3]))
            inst->words[3] = 0;
    }
}
