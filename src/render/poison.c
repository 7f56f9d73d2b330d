/* An undefined value looks like any other in a pixel. So the shader is drawn twice, with two
 * different numbers in its place, and what differs between the pictures is garbage. */
#include "render/draw.h"

#include <string.h>

enum { MAX_ELEMENTS = 4096, UNDEFINED_COMPONENT = -1 };

typedef struct {
    SpModule *module;
    unsigned round;
    SpMap constants; /* by type */
    bool is_needed;
} Poisoner;

static SpId constant_of(Poisoner *poisoner, SpId type_id);

static SpId make_scalar(Poisoner *poisoner, SpInst *type)
{
    uint32_t words[4] = {type->result, sp_new_id(poisoner->module), poisoner->round};
    if (type->op == SpvOpTypeBool)
        return sp_insert_after(poisoner->module, type,
                               poisoner->round ? SpvOpConstantTrue : SpvOpConstantFalse, "tr",
                               words)
            ->result;
    double value = sp_poison(SP_NUMBER_FLOAT, poisoner->round);
    uint32_t width = type->words[2];
    if (type->op == SpvOpTypeFloat && width == 64)
        memcpy(&words[2], &value, sizeof value);
    else if (type->op == SpvOpTypeFloat && width == 32)
        words[2] = sp_channel(SP_NUMBER_FLOAT, value).natural;
    else if (type->op == SpvOpTypeFloat)
        words[2] = poisoner->round ? 0x3A00 : 0x3400; /* the same two numbers, as halves */
    return sp_insert_after(poisoner->module, type, SpvOpConstant, width == 64 ? "trll" : "trl",
                           words)
        ->result;
}

static SpId make_composite(Poisoner *poisoner, SpInst *type, uint32_t count)
{
    SpModule *module = poisoner->module;
    uint32_t *words = SP_NEW(module->arena, uint32_t, count + 2);
    char *shape = SP_NEW(module->arena, char, count + 3);
    memset(shape, 'i', count + 2);
    shape[0] = 't';
    shape[1] = 'r';
    for (uint32_t i = 0; i < count; i++) {
        words[2 + i] = constant_of(poisoner, type->words[type->op == SpvOpTypeStruct ? 2 + i : 2]);
        if (!words[2 + i])
            return 0;
    }
    words[0] = type->result;
    words[1] = sp_new_id(module);
    return sp_insert_after(module, type, SpvOpConstantComposite, shape, words)->result;
}

/* It stands right after its type, and so before any use. 0 if the type can have none. */
static SpId constant_of(Poisoner *poisoner, SpId type_id)
{
    SpId id = (SpId)sp_map_get(&poisoner->constants, sp_key(type_id, 0));
    if (id)
        return id;
    SpInst *type = sp_definition(poisoner->module, type_id);
    uint32_t length;
    if (type->op == SpvOpTypeBool || type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat)
        id = make_scalar(poisoner, type);
    else if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        id = make_composite(poisoner, type, type->words[3]);
    else if (type->op == SpvOpTypeStruct)
        id = make_composite(poisoner, type, type->count - 2);
    else if (type->op == SpvOpTypeArray &&
             sp_constant_value(poisoner->module, type->words[3], &length) && length <= MAX_ELEMENTS)
        id = make_composite(poisoner, type, length);
    if (id)
        sp_map_put(&poisoner->constants, sp_key(type_id, 0), id);
    return id;
}

static void replace_undefined_operands(Poisoner *poisoner, SpInst *inst)
{
    for (uint32_t i = 1; i < inst->count && !sp_is_annotation(inst->op); i++) {
        if (!inst->is_id[i] || inst->words[i] == inst->result)
            continue;
        const SpInst *operand = sp_definition(poisoner->module, inst->words[i]);
        SpId constant = operand->op == SpvOpUndef ? constant_of(poisoner, operand->type) : 0;
        if (constant) {
            inst->words[i] = constant;
            poisoner->is_needed = true;
        }
    }
}

/* A second shuffle takes the result's id, and fills the components that the first leaves open. */
static void complete_shuffle(Poisoner *poisoner, SpInst *shuffle)
{
    uint32_t count = shuffle->count - 5, words[8] = {shuffle->type, shuffle->result};
    bool is_open = false;
    for (uint32_t i = 0; i < count && count <= 4; i++) {
        bool is_undefined = shuffle->words[5 + i] == (uint32_t)UNDEFINED_COMPONENT;
        words[4 + i] = is_undefined ? count : i;
        if (is_undefined)
            shuffle->words[5 + i] = 0;
        is_open |= is_undefined;
    }
    if (!is_open)
        return;
    words[2] = shuffle->words[2] = shuffle->result = sp_new_id(poisoner->module);
    words[3] = constant_of(poisoner, shuffle->type);
    char shape[] = "triillll";
    shape[4 + count] = '\0';
    sp_insert_after(poisoner->module, shuffle, SpvOpVectorShuffle, shape, words);
    poisoner->is_needed = true;
}

/* Whether the whole variable is stored in each block that returns, or in the first. */
static bool is_always_stored(const SpModule *module, SpId variable)
{
    size_t blocks = 0;
    bool is_stored = false;
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        if (inst->op == SpvOpLabel && blocks++ == 1 && is_stored)
            return true;
        if (inst->op == SpvOpLabel || inst->op == SpvOpStore)
            is_stored = inst->op == SpvOpStore && (is_stored || inst->words[1] == variable);
        if (inst->op == SpvOpReturn && !is_stored)
            return false;
    }
    return true;
}

static void initialise(Poisoner *poisoner, SpInst *variable)
{
    SpModule *module = poisoner->module;
    SpvStorageClass storage = variable->words[3];
    uint32_t built_in = sp_decoration_or(module, variable->result, SP_WHOLE, SpvDecorationBuiltIn,
                                         SpvBuiltInFragDepth);
    if (storage == SpvStorageClassOutput
            ? built_in != SpvBuiltInFragDepth || is_always_stored(module, variable->result)
            : storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate)
        return;
    SpId constant = constant_of(poisoner, sp_pointee(module, variable)->result);
    if (!constant)
        return;
    sp_remove(variable);
    sp_insert_after(module, variable, SpvOpVariable, "trli",
                    (uint32_t[]){variable->type, variable->result, storage, constant});
    poisoner->is_needed = true;
}

bool sp_poison_module(SpModule *module, unsigned round)
{
    Poisoner poisoner = {.module = module, .round = round};
    SP_EACH_INST(inst, module)
    {
        replace_undefined_operands(&poisoner, inst);
        if (inst->op == SpvOpVectorShuffle)
            complete_shuffle(&poisoner, inst);
        else if (inst->op == SpvOpVariable && inst->count == 4)
            initialise(&poisoner, inst);
        /* Early tests would count a discarded pixel as drawn. */
        else if (inst->op == SpvOpExecutionMode &&
                 inst->words[2] == SpvExecutionModeEarlyFragmentTests)
            sp_remove(inst);
    }
    sp_map_free(&poisoner.constants);
    return poisoner.is_needed;
}
