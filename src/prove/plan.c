/* Puts a function's blocks in the order in which they run, and lays out its frame. The frame holds
 * the variables, and each value that can differ between paths that meet: a phi, or one that is used
 * after the loop that computes it. */
#include "prove/machine.h"

#include "base/text.h"

typedef struct {
    Machine *machine;
    SP_VEC(const SpInst *) finished; /* labels, in post-order */
    uint32_t depth;
} Walk;

enum { MAX_WALK_DEPTH = 20000, MAX_FRAME = 1 << 20 };

static bool ends_block(const SpInst *inst)
{
    return inst->next->op == SpvOpLabel || inst->next->op == SpvOpFunctionEnd;
}

uint32_t sp_switch_stride(const Machine *machine, const SpInst *inst)
{
    SpId type = sp_definition(machine->module, inst->words[1])->type;
    return sp_definition(machine->module, type)->words[2] > 32 ? 3 : 2;
}

/* A merge instruction comes before its branch, so its merge block and then its continue target
 * are finished first, and end up after the blocks between. */
static void visit(Walk *walk, const SpInst *label)
{
    Machine *machine = walk->machine;
    if (machine->entities[label->result].is_seen)
        return;
    machine->entities[label->result].is_seen = true;
    if (++walk->depth > MAX_WALK_DEPTH)
        sp_machine_give_up(machine, "a function has too many branches");
    for (const SpInst *inst = label; !ends_block(inst) && !machine->obstacle;) {
        inst = inst->next;
        if (inst->op < SpvOpLoopMerge || inst->op > SpvOpSwitch)
            continue;
        for (uint32_t i = 1; i < inst->count; i++)
            if (inst->is_id[i] && sp_definition(machine->module, inst->words[i])->op == SpvOpLabel)
                visit(walk, sp_definition(machine->module, inst->words[i]));
    }
    walk->depth--;
    SP_PUSH(walk->finished, label);
}

static void order_blocks(Machine *machine, Function *function)
{
    const SpInst *first = function->start;
    while (first->op != SpvOpLabel && first->op != SpvOpFunctionEnd)
        first = first->next;
    Walk walk = {.machine = machine};
    if (first->op == SpvOpLabel)
        visit(&walk, first);
    else
        sp_machine_give_up(machine, "it calls a function that has no body");
    function->block_count = (uint32_t)walk.finished.count;
    function->blocks = SP_NEW(machine->arena, Block, function->block_count + 1);
    for (uint32_t i = 0; i < function->block_count; i++) {
        function->blocks[i].label = walk.finished.items[function->block_count - 1 - i];
        machine->entities[function->blocks[i].label->result].block = i;
    }
    SP_VEC_FREE(walk.finished);
}

static void give_slot(Machine *machine, Function *function, SpId id, SpId type)
{
    if (machine->entities[id].slot)
        return;
    machine->entities[id].slot = 1 + function->frame_size;
    function->frame_size += sp_lane_count(machine, type);
    if (function->frame_size > MAX_FRAME)
        sp_machine_give_up(machine, "its variables are too large");
}

static void place_definitions(Machine *machine, Function *function, uint32_t place)
{
    Block *block = &function->blocks[place];
    for (const SpInst *inst = block->label; !ends_block(inst);) {
        inst = inst->next;
        machine->entities[inst->result].block = inst->result ? place : 0;
        if (inst->op == SpvOpLoopMerge)
            block->loop_end = machine->entities[inst->words[1]].block;
        else if (inst->op == SpvOpVariable)
            give_slot(machine, function, inst->result, sp_pointee(machine->module, inst)->result);
        else if (inst->op == SpvOpPhi)
            give_slot(machine, function, inst->result, inst->type);
    }
}

/* Whether a pointer is the same in each round of a loop. */
static bool is_fixed(const Machine *machine, const SpInst *pointer)
{
    if (pointer->op != SpvOpAccessChain && pointer->op != SpvOpInBoundsAccessChain)
        return pointer->op == SpvOpVariable || pointer->op == SpvOpFunctionParameter;
    for (uint32_t i = 4; i < pointer->count; i++)
        if (sp_definition(machine->module, pointer->words[i])->op != SpvOpConstant)
            return false;
    return is_fixed(machine, sp_definition(machine->module, pointer->words[3]));
}

/* `loop_ends` has, for each block, the end of the innermost loop around it. */
static void keep_escaping_values(Machine *machine, Function *function, uint32_t place,
                                 const uint32_t *loop_ends)
{
    for (const SpInst *inst = function->blocks[place].label; !ends_block(inst);) {
        inst = inst->next;
        for (uint32_t i = 1; i < inst->count; i++) {
            const SpInst *used =
                sp_definition(machine->module, inst->is_id[i] ? inst->words[i] : 0);
            if (!used->type || used->op == SpvOpFunction)
                continue;
            uint32_t used_at =
                inst->op == SpvOpPhi && i > 2 ? machine->entities[inst->words[i + 1]].block : place;
            if (used_at < loop_ends[machine->entities[used->result].block])
                continue;
            if (sp_definition(machine->module, used->type)->op != SpvOpTypePointer)
                give_slot(machine, function, used->result, used->type);
            else if (!is_fixed(machine, used))
                sp_machine_give_up(machine, "a pointer outlives the loop that computes it");
        }
    }
}

Function *sp_plan_function(Machine *machine, SpId id)
{
    if (machine->entities[id].function)
        return machine->entities[id].function;
    Function *function = machine->entities[id].function = SP_NEW(machine->arena, Function, 1);
    SP_PUSH(machine->functions, function);
    function->start = sp_definition(machine->module, id);
    function->frame_size = sp_lane_count(machine, function->start->type);
    order_blocks(machine, function);

    uint32_t count = function->block_count, *loop_ends = sp_calloc(count + 1, sizeof *loop_ends);
    for (uint32_t place = 0; place < count; place++)
        loop_ends[place] = count;
    for (uint32_t place = 0; place < count; place++) {
        place_definitions(machine, function, place);
        for (uint32_t inner = place; inner < function->blocks[place].loop_end; inner++)
            loop_ends[inner] = function->blocks[place].loop_end;
    }
    for (uint32_t place = 0; place < count; place++)
        keep_escaping_values(machine, function, place, loop_ends);
    free(loop_ends);
    return function;
}

const SpInst *sp_find_wrapped_entry(const SpModule *module)
{
    const SpInst *entry = sp_definition(module, module->entry_point->words[2]);
    for (const SpInst *inst = entry; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        const char *callee =
            inst->op == SpvOpFunctionCall ? sp_name_of(module, inst->words[3], SP_WHOLE) : "";
        /* As glslang and DXC name it. */
        if (*callee == '@' || sp_starts_with(callee, "src."))
            return sp_definition(module, inst->words[3]);
    }
    return entry;
}
