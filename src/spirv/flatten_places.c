#include "spirv/flatten_places.h"

/* A larger variable is a table, which is indexed at run time and would gain nothing. */
enum { MAX_CELLS = 1024 };

uint32_t sp_part_count(const SpModule *module, SpId type)
{
    const SpInst *inst = sp_definition(module, type);
    uint32_t length = 0;
    if (inst->op == SpvOpTypeArray)
        sp_constant_value(module, inst->words[3], &length);
    return inst->op == SpvOpTypeStruct ? inst->count - 2 : length;
}

SpId sp_part_type(const SpModule *module, SpId type, uint32_t index)
{
    const SpInst *inst = sp_definition(module, type);
    return inst->words[inst->op == SpvOpTypeStruct ? 2 + index : 2];
}

/* Stops counting just past the limit. */
uint32_t sp_cell_count(const SpCellPointers *places, SpId type)
{
    uint32_t *count = &places->cell_counts[type];
    if (*count)
        return *count;
    uint32_t parts = sp_part_count(places->module, type);
    *count = !parts;
    for (uint32_t i = 0; i < parts && *count <= MAX_CELLS; i++)
        *count += sp_cell_count(places, sp_part_type(places->module, type, i));
    return *count;
}

static bool step_into(const SpCellPointers *places, SpCellPointer *place, SpId index_id)
{
    const SpModule *module = places->module;
    const SpInst *type = sp_definition(module, place->type);
    uint32_t index;
    if (sp_definition(module, index_id)->count != 4 || !sp_constant_value(module, index_id, &index))
        return false;
    if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix) {
        if (index >= type->words[3] || place->depth == SP_COUNT_OF(place->path))
            return false;
        if (!place->depth)
            place->cell_type = place->type;
        place->path[place->depth++] = index;
    } else if (index >= sp_part_count(module, place->type)) {
        return false;
    } else if (type->op == SpvOpTypeArray) {
        place->cell += index * sp_cell_count(places, type->words[2]);
    } else {
        for (uint32_t i = 0; i < index; i++)
            place->cell += sp_cell_count(places, type->words[2 + i]);
    }
    place->type = sp_part_type(module, place->type, index);
    return true;
}

/* Whether a pointer, as that word of the instruction, is used in a way that is followed. */
static bool follow_use(const SpCellPointers *places, const SpInst *inst, uint32_t word)
{
    SpCellPointer place = places->by_id[inst->words[word]];
    switch (inst->op) {
    case SpvOpLoad:
        return inst->count == 4 && inst->type == place.type;
    case SpvOpStore:
        return inst->count == 3 && word == 1 &&
               sp_definition(places->module, inst->words[2])->type == place.type;
    case SpvOpAccessChain:
        for (uint32_t i = 4; i < inst->count; i++)
            if (!step_into(places, &place, inst->words[i]))
                return false;
        places->by_id[inst->result] = place;
        return word == 3;
    default:
        return sp_is_annotation(inst->op) && word == 1;
    }
}

SpCellPointers sp_find_places(const SpModule *module)
{
    SpCellPointers places = {module, SP_NEW(module->arena, SpCellPointer, module->ids.count),
                             SP_NEW(module->arena, uint32_t, module->ids.count), module->ids.count};
    uint32_t cells = 0;
    SP_EACH_INST(inst, module)
    {
        if (inst->op != SpvOpVariable ||
            (inst->words[3] != SpvStorageClassFunction && inst->words[3] != SpvStorageClassPrivate))
            continue;
        SpId type = sp_pointee(module, inst)->result;
        uint32_t count = sp_cell_count(&places, type);
        places.by_id[inst->result] = (SpCellPointer){
            .variable = inst->result, .type = type, .cell = cells, .escapes = count > MAX_CELLS};
        cells += count > MAX_CELLS ? 0 : count;
    }
    SP_EACH_INST(inst, module)
    {
        for (uint32_t i = 1; i < inst->count && inst->op != SpvOpNop; i++) {
            if (!inst->is_id[i] || inst->words[i] == inst->result)
                continue;
            SpId variable = places.by_id[inst->words[i]].variable;
            if (variable && !places.by_id[variable].escapes && !follow_use(&places, inst, i))
                places.by_id[variable].escapes = true;
        }
    }
    return places;
}

const SpCellPointer *sp_place_of(const SpCellPointers *places, SpId pointer)
{
    const SpCellPointer *place = pointer < places->id_count ? &places->by_id[pointer] : NULL;
    return place && place->variable && !places->by_id[place->variable].escapes ? place : NULL;
}
