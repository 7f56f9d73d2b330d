/* Values as flat runs of lanes, in the order of their members, elements and components. */
#include "prove/machine.h"

uint32_t sp_count_parts(const Machine *machine, const SpInst *type)
{
    uint32_t length = 0;
    if (type->op == SpvOpTypeArray)
        sp_constant_value(machine->module, type->words[3], &length);
    else if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        length = type->words[3];
    else if (type->op == SpvOpTypeStruct)
        length = type->count - 2;
    return length;
}

SpId sp_type_of_part(const SpInst *type, uint32_t part)
{
    return type->words[type->op == SpvOpTypeStruct ? 2 + part : 2];
}

uint32_t sp_offset_of_part(Machine *machine, const SpInst *type, uint32_t part)
{
    if (type->op != SpvOpTypeStruct)
        return part * sp_lane_count(machine, type->words[2]);
    uint32_t offset = 0;
    for (uint32_t i = 0; i < part; i++)
        offset += sp_lane_count(machine, type->words[2 + i]);
    return offset;
}

uint32_t sp_lane_count(Machine *machine, SpId type_id)
{
    Entity *entity = &machine->entities[type_id];
    if (entity->is_seen)
        return entity->lane_count;
    const SpInst *type = sp_definition(machine->module, type_id);
    uint64_t parts = sp_count_parts(machine, type), count = type->op != SpvOpTypeVoid && type_id;
    if (type->op == SpvOpTypeStruct)
        count = sp_offset_of_part(machine, type, (uint32_t)parts);
    else if (parts)
        count = parts * sp_lane_count(machine, type->words[2]);
    else if (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray)
        sp_machine_give_up(machine, "it copies an array whose length is not a constant");
    if (count > MAX_LANES) {
        sp_machine_give_up(machine, "it has a value of more than 65,536 components");
        count = 1;
    }
    entity->is_seen = true;
    return entity->lane_count = (uint32_t)count;
}

const Scalar *sp_lane_scalars(Machine *machine, SpId type_id)
{
    Entity *entity = &machine->entities[type_id];
    if (entity->scalars)
        return entity->scalars;
    const SpInst *type = sp_definition(machine->module, type_id);
    uint32_t count = sp_lane_count(machine, type_id), at = 0;
    Scalar *scalars = entity->scalars = SP_NEW(machine->arena, Scalar, count + 1);
    scalars[0] = type->op == SpvOpTypeBool    ? BOOL_SCALAR
                 : type->op == SpvOpTypeInt   ? (Scalar){SORT_INT, type->words[2]}
                 : type->op == SpvOpTypeFloat ? (Scalar){SORT_FLOAT, type->words[2]}
                                              : HANDLE_SCALAR;
    for (uint32_t part = 0; part < sp_count_parts(machine, type) && at < count; part++) {
        SpId inner = sp_type_of_part(type, part);
        for (uint32_t i = 0; i < sp_lane_count(machine, inner) && at < count; i++)
            scalars[at++] = sp_lane_scalars(machine, inner)[i];
    }
    return scalars;
}

uint32_t sp_value_size(Machine *machine, SpId id)
{
    return sp_lane_count(machine, sp_definition(machine->module, id)->type);
}

Lane *sp_lanes(Machine *machine, SpId id)
{
    Entity *entity = &machine->entities[id];
    if (entity->slot)
        return machine->state.lanes.items + machine->function->frame_start + entity->slot - 1;
    if (!entity->lanes)
        entity->lanes = SP_NEW(machine->arena, Lane, sp_value_size(machine, id) + 1);
    return entity->lanes;
}

static Term make_literal(Machine *machine, const SpInst *inst, Scalar scalar)
{
    uint64_t bits = inst->op == SpvOpConstantTrue;
    if (inst->op == SpvOpConstant)
        bits = inst->words[3] | (inst->count > 4 ? (uint64_t)inst->words[4] << 32 : 0);
    Number value = {.bits = bits & sp_width_mask(scalar.width)};
    if (scalar.sort == SORT_FLOAT)
        value.real = sp_float_from_bits(bits, scalar.width);
    return sp_term_constant(machine->terms, scalar, value);
}

/* The application sets it, as it does a uniform. */
static Term make_specialised(Machine *machine, const SpInst *inst, Scalar scalar)
{
    const SpModule *module = machine->module;
    uint32_t id =
        sp_decoration_or(module, inst->result, SP_WHOLE, SpvDecorationSpecId, inst->result);
    return sp_term_intern(machine->terms,
                          (Node){TERM_READ, scalar, .value.bits = id,
                                 .label = sp_name_of(module, inst->result, SP_WHOLE)});
}

void sp_define_constant(Machine *machine, const SpInst *inst)
{
    const Scalar *scalars = sp_lane_scalars(machine, inst->type);
    Lane *lanes = sp_lanes(machine, inst->result);
    bool is_specialised = inst->op >= SpvOpSpecConstantTrue && inst->op <= SpvOpSpecConstant;
    for (uint32_t i = 0; i < sp_lane_count(machine, inst->type); i++)
        lanes[i] =
            (Lane){.term = inst->op == SpvOpUndef ? sp_term_undefined(machine->terms, scalars[i])
                           : is_specialised       ? make_specialised(machine, inst, scalars[i])
                                                  : make_literal(machine, inst, scalars[i])};
}

Term *sp_index_conditions(Machine *machine, Term index, uint32_t count)
{
    Terms *terms = machine->terms;
    Scalar scalar = sp_node(terms, index)->scalar;
    index = sp_term_binary(terms, OP_BOUNDED, scalar, index, sp_term_number(terms, scalar, count));
    Term *conditions = sp_calloc(count + 1, sizeof *conditions), rest = ALWAYS;
    for (uint32_t i = 0; i < count; i++) {
        Term picks = i + 1 == count ? ALWAYS
                                    : sp_term_binary(terms, SpvOpIEqual, BOOL_SCALAR, index,
                                                     sp_term_number(terms, scalar, i));
        conditions[i] = sp_term_and(terms, rest, picks);
        rest = sp_term_and(terms, rest, sp_term_not(terms, picks));
    }
    machine->steps += count;
    return conditions;
}

Lane sp_pick_lane(Machine *machine, const Lane *lanes, uint32_t count, Term index)
{
    Term *conditions = sp_index_conditions(machine, index, count);
    Lane picked = lanes[0];
    for (uint32_t i = 1; i < count; i++)
        picked.term = sp_term_choose(machine->terms, conditions[i], lanes[i].term, picked.term);
    free(conditions);
    return picked;
}

void sp_note_assignment(Machine *machine, Lane *lanes, uint32_t count, bool is_copy)
{
    if (!machine->position || machine->is_in_wrapper)
        return;
    for (Lane *lane = lanes; lane < lanes + count; lane++) {
        if (lane->trail &&
            (is_copy || machine->assignments.items[lane->trail].position == machine->position))
            continue;
        Assignment last = SP_LAST(machine->assignments);
        if (last.position != machine->position || last.previous != lane->trail)
            SP_PUSH(machine->assignments, (Assignment){machine->position, lane->trail});
        lane->trail = (uint32_t)machine->assignments.count - 1;
    }
}
