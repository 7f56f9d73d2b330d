/* The outputs of a module that has run, by slot and channel. */
#include "prove/machine.h"

/* The type of what a variable puts in the slot, or NULL; and where its lanes start. */
static const SpInst *find_element(Machine *machine, const SpInst *variable, uint32_t slot,
                                  uint32_t *offset)
{
    const SpModule *module = machine->module;
    if (variable->op != SpvOpVariable || variable->words[3] != SpvStorageClassOutput ||
        sp_decoration_or(module, variable->result, SP_WHOLE, SpvDecorationIndex, 0))
        return NULL;
    uint32_t count;
    const SpInst *element = sp_element_type(module, sp_pointee(module, variable), &count);
    const uint32_t *location =
        sp_decoration(module, variable->result, SP_WHOLE, SpvDecorationLocation);
    if (!location || slot < *location || slot - *location >= count || element->op < SpvOpTypeInt ||
        element->op > SpvOpTypeVector)
        return NULL;
    *offset = (slot - *location) * sp_lane_count(machine, element->result);
    return element;
}

const SpInst *sp_output_scalar(Machine *machine, uint32_t slot)
{
    SP_EACH (variable, machine->outputs) {
        uint32_t offset;
        const SpInst *type = find_element(machine, *variable, slot, &offset);
        if (type)
            return type->op == SpvOpTypeVector ? sp_definition(machine->module, type->words[2])
                                               : type;
    }
    return NULL;
}

Lane sp_output_lane(Machine *machine, uint32_t slot, unsigned channel)
{
    SP_EACH (variable, machine->outputs) {
        uint32_t offset;
        SpId id = (*variable)->result;
        const SpInst *type = find_element(machine, *variable, slot, &offset);
        uint32_t lane =
            channel - sp_decoration_or(machine->module, id, SP_WHOLE, SpvDecorationComponent, 0);
        if (type && lane < sp_lane_count(machine, type->result) && machine->entities[id].final)
            return machine->entities[id].final[offset + lane];
    }
    return (Lane){0};
}

void sp_emit_outputs(Machine *machine)
{
    SP_EACH (variable, machine->outputs) {
        const Lane *lanes =
            machine->state.lanes.items + sp_pointer(machine, (*variable)->result)->start;
        uint32_t count = sp_lane_count(machine, sp_pointee(machine->module, *variable)->result);
        for (uint32_t i = 0; i < count; i++)
            if (lanes[i].term)
                sp_add_effect(machine, &machine->effects, lanes[i].term);
    }
}
