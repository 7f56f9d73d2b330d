/* GLSL gives all the matrices in a struct one order in memory, where HLSL gives each its own. In a
 * struct that has both, those of GLSL's default order become arrays of their columns, which have
 * the same bytes under either. A pointer to a column then works as it did; a whole value is
 * converted. */
#include "spirv/passes.h"

enum { BY_ROWS = 1, BY_COLUMNS = 2, BOTH = 3, MAX_ELEMENTS = 4096 };

typedef struct {
    SpModule *module;
    size_t old_bound;
    bool *is_changed; /* by struct type */
    SpInst *cursor;   /* new instructions go after it */
    SpId uint_type;
    bool failed;
} Changer;

static SpInst *innermost(const SpModule *module, SpId type)
{
    uint32_t count;
    return sp_element_type(module, sp_definition(module, type), &count);
}

/* The orders in each struct, by its id. The caller frees the array. */
static uint8_t *find_orders(const SpModule *module)
{
    uint8_t *orders = sp_calloc(module->ids.count, 1);
    SP_EACH_GLOBAL(inst, module)
    {
        for (uint32_t i = 0; inst->op == SpvOpTypeStruct && i + 2 < inst->count; i++) {
            if (sp_decoration(module, inst->result, i, SpvDecorationMatrixStride))
                orders[inst->result] |=
                    sp_decoration(module, inst->result, i, SpvDecorationRowMajor) ? BY_ROWS
                                                                                  : BY_COLUMNS;
            orders[inst->result] |= orders[innermost(module, inst->words[i + 2])->result];
        }
    }
    return orders;
}

static bool is_mixed(const SpModule *module, const SpInst *type, const uint8_t *orders)
{
    return type->op == SpvOpTypeStruct && orders[type->result] == BOTH &&
           !sp_decoration(module, type->result, SP_WHOLE, SpvDecorationBlock) &&
           !sp_decoration(module, type->result, SP_WHOLE, SpvDecorationBufferBlock);
}

bool sp_has_mixed_matrices(const SpModule *module)
{
    uint8_t *orders = find_orders(module);
    bool has_mixed = false;
    SP_EACH_GLOBAL(inst, module)
    {
        has_mixed |= is_mixed(module, inst, orders);
    }
    free(orders);
    return has_mixed;
}

static SpId add(Changer *changer, SpvOp op, const char *shape, const uint32_t *operands)
{
    changer->cursor = sp_insert_after(changer->module, changer->cursor, op, shape, operands);
    return changer->cursor->result;
}

/* The module is put in order when it is written, so a global can stand anywhere among them. */
static SpId add_global(Changer *changer, SpvOp op, const char *shape, const uint32_t *operands)
{
    SpInst *last = changer->module->entry_point;
    while (last->next != changer->module->functions)
        last = last->next;
    return sp_insert_after(changer->module, last, op, shape, operands)->result;
}

static SpId as_columns(Changer *changer, const SpInst *type, uint32_t matrix_stride)
{
    SpModule *module = changer->module;
    SpId array = sp_new_id(module);
    if (type->op == SpvOpTypeMatrix) {
        SpId length =
            add_global(changer, SpvOpConstant, "trl",
                       (uint32_t[]){changer->uint_type, sp_new_id(module), type->words[3]});
        add_global(changer, SpvOpTypeArray, "rii", (uint32_t[]){array, type->words[2], length});
    } else {
        SpId element = as_columns(changer, sp_definition(module, type->words[2]), matrix_stride);
        add_global(changer, type->op, "rii", (uint32_t[]){array, element, type->words[3]});
    }
    sp_set_decoration(
        module, array, SP_WHOLE, SpvDecorationArrayStride,
        sp_decoration_or(module, type->result, SP_WHOLE, SpvDecorationArrayStride, matrix_stride));
    return array;
}

static void change_struct(Changer *changer, SpInst *type)
{
    SpModule *module = changer->module;
    if (type->op != SpvOpTypeStruct || changer->is_changed[type->result])
        return;
    changer->is_changed[type->result] = true;
    for (uint32_t i = 0; i + 2 < type->count; i++) {
        const uint32_t *stride = sp_decoration(module, type->result, i, SpvDecorationMatrixStride);
        change_struct(changer, innermost(module, type->words[i + 2]));
        if (!stride || sp_decoration(module, type->result, i, SpvDecorationRowMajor))
            continue;
        type->words[i + 2] =
            as_columns(changer, sp_definition(module, type->words[i + 2]), *stride);
        for (SpInst *note = module->ids.items[type->result].annotations; note;
             note = note->next_annotation)
            if (note->op == SpvOpMemberDecorate && note->words[2] == i &&
                (note->words[3] == SpvDecorationMatrixStride ||
                 note->words[3] == SpvDecorationColMajor))
                sp_remove(note);
    }
}

/* The type that the indices from word `at` on lead to. They are ids or literals. */
static SpId follow(const Changer *changer, SpId type, const SpInst *inst, uint32_t at)
{
    for (; at < inst->count; at++) {
        const SpInst *whole = sp_definition(changer->module, type);
        uint32_t index = inst->words[at];
        if (inst->is_id[at])
            sp_constant_value(changer->module, index, &index);
        type = whole->words[whole->op == SpvOpTypeStruct ? 2 + index : 2];
    }
    return type;
}

/* Between a matrix and an array of its columns, or arrays of those. */
static SpId convert(Changer *changer, SpId value, SpId from, SpId to, SpId result)
{
    SpModule *module = changer->module;
    const SpInst *source = sp_definition(module, from), *target = sp_definition(module, to);
    uint32_t count = source->words[3];
    if (from == to)
        return value;
    if (source->op != SpvOpTypeMatrix)
        sp_constant_value(module, count, &count);
    changer->failed |= count > MAX_ELEMENTS;
    if (changer->failed)
        return value;
    uint32_t *operands = SP_NEW(module->arena, uint32_t, count + 2);
    char *shape = memset(SP_NEW(module->arena, char, count + 3), 'i', count + 2);
    for (uint32_t i = 0; i < count; i++) {
        SpId part = add(changer, SpvOpCompositeExtract, "tril",
                        (uint32_t[]){source->words[2], sp_new_id(module), value, i});
        operands[i + 2] = convert(changer, part, source->words[2], target->words[2], 0);
    }
    operands[0] = to;
    operands[1] = result ?: sp_new_id(module);
    shape[0] = 't';
    shape[1] = 'r';
    return add(changer, SpvOpCompositeConstruct, shape, operands);
}

static void convert_operand(Changer *changer, uint32_t *operand, SpId wanted)
{
    *operand =
        convert(changer, *operand, sp_definition(changer->module, *operand)->type, wanted, 0);
}

static void convert_result(Changer *changer, SpInst *inst, SpId given)
{
    SpId declared = inst->type, result = inst->result;
    if (given == declared)
        return;
    inst->words[1] = inst->type = given;
    inst->words[2] = inst->result = sp_new_id(changer->module);
    changer->module->ids.items[inst->result].definition = changer->cursor = inst;
    convert(changer, inst->result, given, declared, result);
}

static SpId pointee_of(const Changer *changer, SpId pointer)
{
    return sp_pointee(changer->module, sp_definition(changer->module, pointer))->result;
}

/* The cursor stands before the instruction. */
static void change_inst(Changer *changer, SpInst *inst)
{
    SpModule *module = changer->module;
    bool makes_changed = inst->type < changer->old_bound && changer->is_changed[inst->type];
    if (inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain) {
        SpId pointee = follow(changer, pointee_of(changer, inst->words[3]), inst, 4);
        if (pointee != sp_pointee(module, inst)->result)
            inst->words[1] = inst->type =
                add_global(changer, SpvOpTypePointer, "rli",
                           (uint32_t[]){sp_new_id(module),
                                        sp_definition(module, inst->type)->words[2], pointee});
    } else if (inst->op == SpvOpLoad) {
        convert_result(changer, inst, pointee_of(changer, inst->words[3]));
    } else if (inst->op == SpvOpCompositeExtract) {
        convert_result(changer, inst,
                       follow(changer, sp_definition(module, inst->words[3])->type, inst, 4));
    } else if (inst->op == SpvOpStore) {
        convert_operand(changer, &inst->words[2], pointee_of(changer, inst->words[1]));
    } else if (inst->op == SpvOpCompositeInsert) {
        convert_operand(changer, &inst->words[3], follow(changer, inst->type, inst, 5));
    } else if (inst->op == SpvOpCompositeConstruct && makes_changed) {
        for (uint32_t i = 3; i < inst->count; i++)
            convert_operand(changer, &inst->words[i],
                            sp_definition(module, inst->type)->words[i - 1]);
    } else {
        changer->failed |= inst->op == SpvOpConstantComposite && makes_changed;
    }
}

bool sp_separate_matrices(SpModule *module)
{
    uint8_t *orders = find_orders(module);
    size_t bound = module->ids.count;
    Changer changer = {module, bound, .is_changed = SP_NEW(module->arena, bool, bound)};
    SP_VEC(SpInst *) original = {0};
    SP_EACH_INST(inst, module)
    {
        SP_PUSH(original, inst);
        if (inst->op == SpvOpTypeInt && inst->words[2] == 32)
            changer.uint_type = inst->result;
    }
    if (!changer.uint_type)
        changer.uint_type =
            add_global(&changer, SpvOpTypeInt, "rll", (uint32_t[]){sp_new_id(module), 32, 0});
    SP_EACH (inst, original)
        if (is_mixed(module, *inst, orders))
            change_struct(&changer, *inst);
    for (size_t i = 1; i < original.count && !changer.failed; i++) {
        for (changer.cursor = original.items[i - 1]; changer.cursor->next != original.items[i];)
            changer.cursor = changer.cursor->next;
        change_inst(&changer, original.items[i]);
    }
    SP_VEC_FREE(original);
    free(orders);
    return !changer.failed;
}
