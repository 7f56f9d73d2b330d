/* Values of any type, and their parts. A struct or an array is a tree here, and becomes one
 * instruction's result only if memory must hold it. */
#include "front/native/generator.h"

GenResource gen_conflict;

GenValue *gen_new_value(Gen *g, GenValue value)
{
    gen_spend(g, 1);
    GenValue *made = SP_NEW(g->arena, GenValue, 1);
    *made = value;
    return made;
}

const GenValue *gen_value(Gen *g, const HlslType *type, SpId id)
{
    return gen_new_value(g, (GenValue){.kind = VALUE_ID, .type = type, .id = id});
}

const GenValue *gen_filled(Gen *g, const HlslType *type, const GenValue *scalar)
{
    if (hlsl_is_numeric(type))
        return gen_value(
            g, type,
            scalar
                ? gen_spread(g, type, gen_convert(g, gen_id(g, scalar), scalar->type, type->scalar))
                : gen_undefined(g, gen_type(g, type)));
    if (hlsl_is_aggregate(type) || hlsl_is_patch(type))
        return gen_new_value(g, (GenValue){.kind = VALUE_FILLED, .type = type, .filling = scalar});
    return gen_new_value(g, (GenValue){.kind = VALUE_HANDLE,
                                       .type = type,
                                       .id = gen_undefined(g, gen_type(g, TYPE_UINT))});
}

uint32_t gen_part_count(const HlslType *type)
{
    if (hlsl_is_numeric(type))
        return type->kind == TYPE_MATRIX ? type->rows : type->columns;
    return type->kind == TYPE_STRUCT ? (uint32_t)type->record->slots.count : type->length;
}

const HlslType *gen_part_type(const HlslType *type, uint32_t index)
{
    if (hlsl_is_numeric(type))
        return type->kind == TYPE_MATRIX ? hlsl_vector(type->scalar, type->columns)
                                         : hlsl_scalar(type->scalar);
    return type->kind == TYPE_STRUCT ? type->record->slots.items[index]->type : type->element;
}

static const GenValue *fill_bit_fields(Gen *g, const GenValue *whole, uint32_t slot)
{
    const GenValue *word = gen_value(g, gen_part_type(whole->type, slot),
                                     gen_number(g, gen_part_type(whole->type, slot), 0));
    SP_EACH (field, whole->type->record->fields)
        if ((*field)->slot == slot)
            word = gen_write_bits(g, word, *field, gen_filled(g, (*field)->type, whole->filling));
    return word;
}

const GenValue *gen_part(Gen *g, const GenValue *whole, uint32_t index)
{
    const HlslType *type = whole->type, *part = gen_part_type(type, index);
    switch (whole->kind) {
    case VALUE_PARTS:
        return whole->parts[index];
    case VALUE_FILLED:
        if (whole->filling && type->kind == TYPE_STRUCT &&
            type->record->slots.items[index]->bit_width)
            return fill_bit_fields(g, whole, index);
        return gen_filled(g, part, whole->filling);
    case VALUE_STORED:
        return gen_load(g, gen_part_place(g, whole->place, gen_uint(g, index)));
    case VALUE_HANDLE:
        return gen_index_handle(g, whole, gen_uint(g, index));
    default:
        break;
    }
    SpId id = gen_id(g, whole);
    return gen_value(g, part,
                     !hlsl_is_numeric(type)      ? gen_extract(g, id, index, gen_type(g, part))
                     : type->kind == TYPE_MATRIX ? gen_row(g, type, id, index)
                                                 : gen_lane(g, type, id, index));
}

const GenValue **gen_parts(Gen *g, const GenValue *whole)
{
    uint32_t count = gen_part_count(whole->type);
    gen_spend(g, count / 4);
    const GenValue **parts = SP_NEW(g->arena, const GenValue *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = gen_part(g, whole, i);
    return parts;
}

static SpId join_parts(Gen *g, const HlslType *type, const GenValue **parts)
{
    uint32_t count = gen_part_count(type);
    SpId *ids = SP_NEW(g->arena, SpId, count + 1);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = gen_id(g, parts[i]);
    if (hlsl_is_numeric(type) && !gen_has_rows(type))
        return count == 1 ? ids[0] : gen_from_lanes(g, type, ids);
    return gen_construct(g, gen_type(g, type), count, ids);
}

const GenValue *gen_from_parts(Gen *g, const HlslType *type, const GenValue **parts)
{
    if (hlsl_is_numeric(type))
        return gen_value(g, type, join_parts(g, type, parts));
    return gen_new_value(g, (GenValue){.kind = VALUE_PARTS, .type = type, .parts = parts});
}

SpId gen_id(Gen *g, const GenValue *value)
{
    if (value->kind == VALUE_ID || value->kind == VALUE_HANDLE)
        return gen_resolve(g, value->id);
    if (value->kind == VALUE_FILLED && !value->filling)
        return gen_undefined(g, gen_type(g, value->type));
    return join_parts(g, value->type,
                      value->kind == VALUE_PARTS ? value->parts : gen_parts(g, value));
}

GenResource *gen_common_resource(GenResource *a, GenResource *b)
{
    if (!a || !b || a == b)
        return a ?: b;
    if (a == &gen_conflict || b == &gen_conflict || (a->type && b->type) || (!a->type && !b->type))
        return &gen_conflict;
    GenResource *open = a->type ? b : a, *known = a->type ? a : b;
    open->assumed = gen_common_resource(open->assumed, known);
    return known;
}

const GenValue *gen_choose(Gen *g, SpId test, const GenValue *yes, const GenValue *no)
{
    const HlslType *type = yes->type;
    if (hlsl_is_numeric(type)) {
        SpId tests = gen_spread(g, hlsl_with_scalar(type, HLSL_BOOL), test), first = gen_id(g, yes);
        return gen_value(g, type, gen_select(g, type, tests, first, gen_id(g, no)));
    }
    if (yes->kind == VALUE_HANDLE && no->kind == VALUE_HANDLE)
        return gen_new_value(
            g, (GenValue){.kind = VALUE_HANDLE,
                          .type = type,
                          .id = gen_select(g, TYPE_UINT, test, yes->id, no->id),
                          .resource = gen_common_resource(yes->resource, no->resource)});
    const GenValue **parts = gen_parts(g, yes);
    for (uint32_t i = 0; i < gen_part_count(type); i++)
        parts[i] = gen_choose(g, test, parts[i], gen_part(g, no, i));
    return gen_from_parts(g, type, parts);
}

/* A bool in a bit field is a word of its own. */
const GenValue *gen_read_bits(Gen *g, const GenValue *word, const HlslVariable *field)
{
    const HlslType *type = hlsl_scalar(field->type->scalar);
    unsigned width = hlsl_scalars[type->scalar].width;
    SpId id = gen_id(g, word);
    if (type->scalar == HLSL_BOOL)
        return word;
    id = gen_operator(g, HLSL_SHIFT_LEFT, type, id,
                      gen_number(g, type, width - field->bit_offset - field->bit_width));
    return gen_value(
        g, field->type,
        gen_operator(g, HLSL_SHIFT_RIGHT, type, id, gen_number(g, type, width - field->bit_width)));
}

const GenValue *gen_write_bits(Gen *g, const GenValue *word, const HlslVariable *field,
                               const GenValue *bits)
{
    const HlslType *type = hlsl_scalar(field->type->scalar);
    if (type->scalar == HLSL_BOOL)
        return bits;
    uint64_t mask = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
    SpId old = gen_id(g, word),
         inside = gen_constant(g, type->scalar, hlsl_value_from_bits(mask, type->scalar));
    /* The other fields of a fresh word must not make this one undefined. */
    if (gen_inst(g, old)->inst.op == SpvOpUndef)
        old = gen_number(g, type, 0);
    SpId kept =
        gen_operator(g, HLSL_BIT_AND, type, old, gen_operator(g, HLSL_COMPLEMENT, type, inside, 0));
    SpId moved = gen_operator(g, HLSL_SHIFT_LEFT, type, gen_id(g, bits),
                              gen_number(g, type, field->bit_offset));
    return gen_value(g, word->type,
                     gen_operator(g, HLSL_BIT_OR, type, kept,
                                  gen_operator(g, HLSL_BIT_AND, type, moved, inside)));
}

/* The values that are still to be used, the next one last. */
typedef SP_VEC(const GenValue *) Supply;

static void break_up_next(Gen *g, Supply *supply)
{
    const GenValue *whole = supply->items[--supply->count];
    if (whole->type->kind != TYPE_STRUCT) {
        for (uint32_t i = gen_part_count(whole->type); i--;)
            GEN_PUSH(g, *supply, gen_part(g, whole, i));
        return;
    }
    for (size_t i = whole->type->record->fields.count; i--;) {
        const HlslVariable *field = whole->type->record->fields.items[i];
        const GenValue *slot = gen_part(g, whole, field->slot);
        GEN_PUSH(g, *supply, field->bit_width ? gen_read_bits(g, slot, field) : slot);
    }
}

static const GenValue *take(Gen *g, Supply *supply, const HlslType *type)
{
    bool is_leaf = type->kind <= TYPE_ENUM || type->kind > TYPE_STRUCT;
    while (is_leaf && SP_LAST(*supply)->type->kind > TYPE_ENUM &&
           SP_LAST(*supply)->type->kind <= TYPE_STRUCT)
        break_up_next(g, supply);
    const GenValue *next = supply->count ? SP_LAST(*supply) : NULL;
    bool is_like = next && hlsl_is_numeric(type) && hlsl_is_numeric(next->type) &&
                   next->type->rows == type->rows && next->type->columns == type->columns;
    if (next && (is_like || is_leaf || next->type == type)) {
        supply->count--;
        return is_like && next->type != type
                   ? gen_value(g, type, gen_convert(g, gen_id(g, next), next->type, type->scalar))
                   : next;
    }
    if (next && hlsl_is_numeric(type) && hlsl_is_numeric(next->type) &&
        next->type->scalar != type->scalar) {
        const HlslType *converted = hlsl_with_scalar(next->type, type->scalar);
        if (hlsl_lanes(next->type) <= hlsl_lanes(type))
            SP_LAST(*supply) =
                gen_value(g, converted, gen_convert(g, gen_id(g, next), next->type, type->scalar));
    }
    const GenValue **parts = SP_NEW(g->arena, const GenValue *, gen_part_count(type) + 1);
    for (uint32_t i = 0; type->kind != TYPE_STRUCT && i < gen_part_count(type); i++)
        parts[i] = take(g, supply, gen_part_type(type, i));
    for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const HlslVariable *field = type->record->fields.items[i];
        const GenValue *value = take(g, supply, field->type), **slot = &parts[field->slot];
        *slot = field->bit_width
                    ? gen_write_bits(g, *slot ?: gen_filled(g, field->type, NULL), field, value)
                    : value;
    }
    return gen_from_parts(g, type, parts);
}

const GenValue *gen_compose(Gen *g, const HlslType *type, const GenValue **values, size_t count)
{
    Supply supply = {0};
    while (count)
        GEN_PUSH(g, supply, values[--count]);
    return take(g, &supply, type);
}

void gen_mark_precise(Gen *g, const GenValue *value)
{
    if (value->kind == VALUE_ID)
        GEN_PUSH(g, g->precise, gen_inst(g, value->id));
    for (uint32_t i = 0; value->kind == VALUE_PARTS && i < gen_part_count(value->type); i++)
        gen_mark_precise(g, value->parts[i]);
}
