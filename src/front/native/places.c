/* What can be read and written: variables, their parts, and memory. A part that memory can address
 * is reached there. Any other is read from its whole, and written by writing the whole back. */
#include "front/native/generator.h"

/* After this many walks, a chain of discoveries is cut short. */
enum { PATIENT_WALKS = 6 };

GenPlace *gen_new_place(Gen *g, GenPlace place)
{
    gen_spend(g, 2);
    GenPlace *made = SP_NEW(g->arena, GenPlace, 1);
    *made = place;
    return made;
}

const GenPlace *gen_fixed(Gen *g, const GenValue *value)
{
    return value->kind == VALUE_STORED
               ? value->place
               : gen_new_place(
                     g, (GenPlace){.kind = PLACE_VALUE, .type = value->type, .value = value});
}

const GenPlace *gen_new_cell(Gen *g, const HlslVariable *variable, const GenValue *value)
{
    const GenPlace *place = gen_new_place(g, (GenPlace){.kind = PLACE_CELL,
                                                        .type = value->type,
                                                        .offset = (uint32_t)g->cells.count,
                                                        .variable = variable});
    GEN_PUSH(g, g->cells, value);
    GEN_PUSH(g, g->cell_places, place);
    return place;
}

const GenPlace *gen_root_place(const GenPlace *place)
{
    while (place->parent)
        place = place->parent;
    return place;
}

bool gen_is_planned(const SpMap *plan, const void *key)
{
    return sp_map_get(plan, sp_key((uintptr_t)key, 0)) != 0;
}

/* Loops that ask for it first, and then the others. */
bool gen_want_constant(Gen *g)
{
    bool is_hopeful = false;
    for (int any = 0; any < 2 && !is_hopeful && !g->is_traced; any++) {
        SP_EACH (loop, g->loops) {
            if ((!any && (*loop)->hint != HINT_UNROLL) || gen_is_planned(&g->plan->endless, *loop))
                continue;
            SpHash key = sp_key((uintptr_t)*loop, 0);
            uint64_t walk = sp_map_get(&g->plan->unrolled, key) ?: g->plan->walks;
            sp_map_put(&g->plan->unrolled, key, walk);
            is_hopeful |= walk == g->plan->walks;
        }
    }
    g->wants_constant |= is_hopeful;
    return is_hopeful;
}

void gen_want_in_memory(Gen *g, const HlslVariable *variable)
{
    GEN_PUSH(g, g->wanted_in_memory, variable);
    g->plan->has_all_arrays_in_memory |= g->plan->walks >= PATIENT_WALKS;
}

/* True if this walk is to be made again, so that what it does here does not matter. */
static bool asks_for_memory(Gen *g, const GenPlace *place)
{
    const GenPlace *root = gen_root_place(place);
    if (root->kind != PLACE_CELL || !root->variable || root->type->holds_object || g->is_traced)
        return false;
    gen_want_in_memory(g, root->variable);
    return true;
}

static const GenPlace *inner_place(Gen *g, GenPlaceKind kind, const GenPlace *whole,
                                   const HlslType *type, GenPlace rest)
{
    rest.kind = kind;
    rest.parent = whole;
    rest.type = type;
    return gen_new_place(g, rest);
}

const GenPlace *gen_swizzle_place(Gen *g, const GenPlace *whole, const HlslType *type,
                                  const uint8_t *lanes)
{
    if (whole->kind != PLACE_SWIZZLE)
        return inner_place(g, PLACE_SWIZZLE, whole, type, (GenPlace){.lanes = lanes});
    uint8_t *combined = SP_NEW(g->arena, uint8_t, 16);
    for (unsigned i = 0; i < hlsl_lanes(type); i++)
        combined[i] = whole->lanes[lanes[i]];
    return gen_swizzle_place(g, whole->parent, type, combined);
}

const GenPlace *gen_part_place(Gen *g, const GenPlace *whole, SpId index)
{
    static const uint8_t counting[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint32_t count = gen_part_count(whole->type);
    HlslValue known;
    bool is_known = gen_known(g, index, HLSL_UINT, &known);
    /* The result is undefined, but SPIR-V must still be valid. */
    if (is_known && count && known.u >= count)
        known.u = count - 1;
    if (is_known)
        index = gen_uint(g, (uint32_t)known.u);
    const HlslType *type = gen_part_type(whole->type, (uint32_t)known.u);
    if (is_known && hlsl_is_numeric(whole->type) &&
        !(gen_is_true_matrix(whole->type) && whole->kind != PLACE_SWIZZLE))
        return gen_swizzle_place(g, whole, type, counting + known.u * hlsl_lanes(type));
    const GenPlace *part = whole->kind == PLACE_POINTER || whole->kind == PLACE_BYTES
                               ? gen_memory_part(g, whole, index)
                           : whole->kind == PLACE_STAGE ? gen_stage_part(g, whole, index)
                                                        : NULL;
    return part ?: inner_place(g, PLACE_PART, whole, type, (GenPlace){.index = index});
}

const GenPlace *gen_field_place(Gen *g, const GenPlace *whole, const HlslVariable *field)
{
    const GenPlace *slot = gen_part_place(g, whole, gen_uint(g, field->slot));
    return field->bit_width
               ? inner_place(g, PLACE_BITS, slot, field->type, (GenPlace){.variable = field})
               : slot;
}

static bool is_constant(const Gen *g, const GenValue *value)
{
    if (value->kind == VALUE_FILLED)
        return value->filling && is_constant(g, value->filling);
    for (uint32_t i = 0; value->kind == VALUE_PARTS && i < gen_part_count(value->type); i++)
        if (!is_constant(g, value->parts[i]))
            return false;
    return value->kind == VALUE_PARTS ||
           (value->kind == VALUE_ID && gen_is_constant(g, gen_resolve(g, value->id)));
}

/* NULL unless the array is a constant. */
static const GenPlace *find_table(Gen *g, const GenValue *array, const HlslVariable *variable)
{
    SpHash key = sp_key((uintptr_t)array, 0);
    SpId table = (SpId)sp_map_get(&g->tables, key);
    if (!table && !is_constant(g, array))
        return NULL;
    if (!table) {
        SpId content = gen_id(g, array),
             type = gen_pointer_type(g, SpvStorageClassPrivate, gen_type(g, array->type));
        size_t ids = g->module->ids.count;
        table = gen_global(g, SpvOpVariable, type, 1, WORDS(SpvStorageClassPrivate, content));
        if (variable && table >= ids)
            gen_name(g, table, SP_WHOLE, variable->name);
        sp_map_put(&g->tables, key, table);
    }
    GenPlace *place =
        gen_new_place(g, *gen_pointer_to(g, table, array->type, SpvStorageClassPrivate));
    place->is_read_only = true;
    return place;
}

static SpId is_index(Gen *g, SpId index, uint32_t number)
{
    return GEN_OP(SpvOpIEqual, TYPE_BOOL, index, gen_uint(g, number));
}

static const GenValue *pick_part(Gen *g, const GenValue *whole, SpId index)
{
    const GenValue *picked = gen_part(g, whole, 0);
    for (uint32_t i = 1; i < gen_part_count(whole->type); i++) {
        SpId test = is_index(g, index, i);
        picked = gen_choose(g, test, gen_part(g, whole, i), picked);
    }
    return picked;
}

static const GenValue *load_part(Gen *g, const GenPlace *place)
{
    const GenValue *whole = gen_load(g, place->parent);
    const HlslType *type = whole->type;
    HlslValue known;
    if (whole->kind == VALUE_STORED && place->parent != whole->place)
        return gen_load(g, gen_part_place(g, whole->place, place->index));
    if (whole->kind == VALUE_HANDLE)
        return gen_index_handle(g, whole, place->index);
    if (gen_known(g, place->index, HLSL_UINT, &known) || gen_part_count(type) == 1 ||
        whole->kind == VALUE_FILLED)
        return gen_part(g, whole, (uint32_t)known.u);
    if (hlsl_is_numeric(type) && !gen_has_rows(type))
        return gen_value(
            g, place->type,
            GEN_OP(SpvOpVectorExtractDynamic, place->type, gen_id(g, whole), place->index));
    if (type->holds_object)
        gen_want_constant(g);
    if (type->holds_object || hlsl_is_numeric(type) || whole->kind == VALUE_STORED)
        return pick_part(g, whole, place->index);
    const GenPlace *memory = find_table(g, whole, gen_root_place(place)->variable);
    if (!memory && asks_for_memory(g, place))
        return gen_filled(g, place->type, NULL);
    if (!memory) {
        memory =
            gen_pointer_to(g, gen_variable(g, gen_type(g, type), SpvStorageClassFunction, NULL),
                           type, SpvStorageClassFunction);
        gen_store(g, memory, whole);
    }
    return gen_load(g, gen_part_place(g, memory, place->index));
}

static const GenValue *load_swizzle(Gen *g, const GenPlace *place)
{
    const GenPlace *whole = place->parent;
    SpId id = gen_id(g, gen_load(g, whole)), lanes[16] = {0};
    for (unsigned i = 0; i < hlsl_lanes(place->type); i++)
        lanes[i] = gen_lane(g, whole->type, id, place->lanes[i]);
    return gen_value(g, place->type, gen_from_lanes(g, place->type, lanes));
}

const GenValue *gen_load(Gen *g, const GenPlace *place)
{
    switch (place->kind) {
    case PLACE_CELL:
        return g->cells.items[place->offset];
    case PLACE_VALUE:
        return place->value;
    case PLACE_TEXEL:
        return gen_fetch(g, place, NULL);
    case PLACE_STAGE:
        return gen_load_stage(g, place);
    case PLACE_PART:
        return load_part(g, place);
    case PLACE_SWIZZLE:
        return load_swizzle(g, place);
    case PLACE_BITS:
        return gen_read_bits(g, gen_load(g, place->parent), place->variable);
    default:
        return gen_load_memory(g, place);
    }
}

static void store_part(Gen *g, const GenPlace *place, const GenValue *value)
{
    const HlslType *type = place->parent->type;
    HlslValue known;
    bool is_known = gen_known(g, place->index, HLSL_UINT, &known) || gen_part_count(type) == 1;
    if (!is_known && type->kind == TYPE_ARRAY && asks_for_memory(g, place))
        return;
    if (!is_known && type->holds_object)
        gen_want_constant(g);
    const GenValue *whole = gen_load(g, place->parent);
    if (!is_known && hlsl_is_numeric(type) && !gen_has_rows(type)) {
        SpId vector = gen_id(g, whole);
        gen_store(g, place->parent,
                  gen_value(g, type,
                            GEN_OP(SpvOpVectorInsertDynamic, type, vector, gen_id(g, value),
                                   place->index)));
        return;
    }
    /* Each write copies the list of parts. */
    if (gen_part_count(type) > GEN_MAX_KEPT_COMPONENTS && asks_for_memory(g, place))
        return;
    const GenValue **parts = gen_parts(g, whole);
    for (uint32_t i = 0; !is_known && i < gen_part_count(type); i++)
        parts[i] = gen_choose(g, is_index(g, place->index, i), value, parts[i]);
    if (is_known)
        parts[known.u] = value;
    gen_store(g, place->parent, gen_from_parts(g, type, parts));
}

/* Other threads may be writing the other components. */
static void store_swizzle(Gen *g, const GenPlace *place, const GenValue *value)
{
    const GenPlace *whole = place->parent;
    SpId id = gen_id(g, value), lanes[16] = {0};
    bool is_partial = hlsl_lanes(place->type) < hlsl_lanes(whole->type);
    if (is_partial && (whole->kind == PLACE_POINTER || whole->kind == PLACE_BYTES)) {
        for (unsigned i = 0; i < hlsl_lanes(place->type); i++) {
            const GenPlace *lane = gen_memory_lane(g, whole, place->lanes[i]);
            gen_store(g, lane, gen_value(g, lane->type, gen_lane(g, place->type, id, i)));
        }
        return;
    }
    SpId old = is_partial ? gen_id(g, gen_load(g, whole)) : 0;
    for (unsigned i = 0; i < hlsl_lanes(place->type); i++)
        lanes[place->lanes[i]] = gen_lane(g, place->type, id, i);
    for (unsigned i = 0; i < hlsl_lanes(whole->type); i++)
        lanes[i] = lanes[i] ?: gen_lane(g, whole->type, old, i);
    gen_store(g, whole, gen_value(g, whole->type, gen_from_lanes(g, whole->type, lanes)));
}

void gen_store(Gen *g, const GenPlace *place, const GenValue *value)
{
    switch (place->kind) {
    case PLACE_CELL:
        gen_debug_store(g, place, value);
        g->cells.items[place->offset] = value;
        break;
    case PLACE_VALUE:
        break;
    case PLACE_TEXEL:
        gen_store_texel(g, place, value);
        break;
    case PLACE_STAGE:
        gen_store_stage(g, place, value);
        break;
    case PLACE_PART:
        store_part(g, place, value);
        break;
    case PLACE_SWIZZLE:
        store_swizzle(g, place, value);
        break;
    case PLACE_BITS:
        gen_store(g, place->parent,
                  gen_write_bits(g, gen_load(g, place->parent), place->variable, value));
        break;
    default:
        gen_store_memory(g, place, value);
    }
}
