/* HLSL's types as SPIR-V's. The rows of a matrix are SPIR-V's columns, so that indexing agrees;
 * products and the order in memory are swapped to make up for it. */
#include "front/native/generator.h"

SpId gen_void(Gen *g)
{
    return gen_global(g, SpvOpTypeVoid, 0, 0, 0, NULL);
}

const HlslType *gen_array_of(Gen *g, const HlslType *element, uint32_t length)
{
    HlslType array = {.kind = TYPE_ARRAY,
                      .element = element,
                      .length = length,
                      .depth = element->depth + 1,
                      .holds_object = element->holds_object};
    return sp_arena_copy(g->arena, &array, sizeof array);
}

SpId gen_pointer_type(Gen *g, SpvStorageClass storage, SpId type)
{
    return gen_global(g, SpvOpTypePointer, 0, 1, WORDS(storage, type));
}

SpId gen_array_type(Gen *g, SpId element, uint32_t length, uint64_t stride)
{
    SpHash key = sp_key((uint64_t)element << 32 | length, stride << 8 | 0xff);
    SpId id = (SpId)sp_map_get(&g->types, key);
    if (id)
        return id;
    id = length ? gen_unique(g, SpvOpTypeArray, 0, 0, WORDS(element, gen_uint(g, length)))
                : gen_unique(g, SpvOpTypeRuntimeArray, 0, 0, WORDS(element));
    if (stride)
        gen_decorate(g, id, SP_WHOLE, WORDS(SpvDecorationArrayStride, (uint32_t)stride));
    sp_map_put(&g->types, key, id);
    return id;
}

static SpId scalar_type(Gen *g, HlslScalar scalar)
{
    uint32_t width = hlsl_is_literal(scalar) ? 32 : hlsl_scalars[scalar].width;
    if (scalar == HLSL_BOOL)
        return gen_global(g, SpvOpTypeBool, 0, 0, 0, NULL);
    if (hlsl_is_float(scalar))
        return gen_need(g, gen_global(g, SpvOpTypeFloat, 0, 1, WORDS(width)),
                        width == 32   ? 0
                        : width == 16 ? SpvCapabilityFloat16
                                      : SpvCapabilityFloat64);
    return gen_need(g, gen_global(g, SpvOpTypeInt, 0, 3, WORDS(width, hlsl_is_signed(scalar))),
                    width == 32   ? 0
                    : width == 16 ? SpvCapabilityInt16
                                  : SpvCapabilityInt64);
}

static SpId numeric_type(Gen *g, const HlslType *type)
{
    SpId scalar = scalar_type(g, type->scalar);
    if (!gen_has_rows(type))
        return hlsl_lanes(type) == 1
                   ? scalar
                   : gen_global(g, SpvOpTypeVector, 0, 2, WORDS(scalar, hlsl_lanes(type)));
    SpId row = gen_type(g, gen_row_type(type));
    return gen_is_true_matrix(type) ? gen_global(g, SpvOpTypeMatrix, 0, 2, WORDS(row, type->rows))
                                    : gen_array_type(g, row, type->rows, 0);
}

/* Buffers hold no bools, and only matrices of reals can be given a stride and an order. */
static SpId numeric_in_buffer(Gen *g, const HlslType *type, HlslRule rule, bool is_row_major)
{
    HlslScalar scalar = type->scalar == HLSL_BOOL ? HLSL_UINT : type->scalar;
    uint64_t stride = hlsl_layout(&g->layouts, type, rule, is_row_major).stride;
    if (!stride || gen_is_true_matrix(type))
        return gen_type(g, hlsl_with_scalar(type, scalar));
    unsigned vectors = is_row_major ? type->rows : type->columns;
    return gen_array_type(g, gen_type(g, hlsl_row(scalar, hlsl_lanes(type) / vectors)), vectors,
                          stride);
}

void gen_decorate_matrix(Gen *g, SpId owner, uint32_t member, const HlslType *type, HlslRule rule,
                         bool is_row_major)
{
    type = hlsl_innermost(type);
    if (type->kind != TYPE_MATRIX || !gen_is_true_matrix(type))
        return;
    uint32_t stride = (uint32_t)hlsl_layout(&g->layouts, type, rule, is_row_major).stride;
    gen_decorate(g, owner, member,
                 WORDS(is_row_major ? SpvDecorationColMajor : SpvDecorationRowMajor));
    gen_decorate(g, owner, member, WORDS(SpvDecorationMatrixStride, stride));
}

static void check_offsets(Gen *g, const HlslRecord *record, HlslRule rule, const uint64_t *offsets)
{
    for (size_t i = 0; i < record->slots.count; i++) {
        const HlslVariable *slot = record->slots.items[i];
        if (!slot->has_offset)
            continue;
        HlslLayout own = hlsl_layout(&g->layouts, slot->type, rule, hlsl_is_row_major(slot));
        bool is_vector = hlsl_is_numeric(slot->type) && !own.stride;
        uint32_t step = is_vector ? hlsl_scalars[slot->type->scalar].width / 8U : own.alignment;
        if (offsets[i] % step || (is_vector && rule != RULE_PACKED && offsets[i] % 16 &&
                                  offsets[i] % 16 + own.size > 16))
            gen_error(g, slot->position,
                      "a '%s' cannot start at offset %u in this \"buffer_layout\"",
                      hlsl_type_name(g->arena, slot->type), slot->offset);
        gen_spend(g, record->slots.count / 16);
        for (size_t j = 0; j < record->slots.count; j++) {
            const HlslVariable *other = record->slots.items[j];
            uint64_t size =
                hlsl_layout(&g->layouts, other->type, rule, hlsl_is_row_major(other)).size;
            if ((j < i || (j > i && !other->has_offset)) && offsets[j] < offsets[i] + own.size &&
                offsets[i] < offsets[j] + size)
                gen_error(g, slot->position, "'%s' at offset %u overlaps '%s'", slot->name,
                          slot->offset, other->name);
        }
    }
}

SpId gen_struct_type(Gen *g, const HlslType *type, HlslRule rule)
{
    const HlslRecord *record = type->record;
    SpId *members = SP_NEW(g->arena, SpId, record->slots.count + 1);
    for (size_t i = 0; i < record->slots.count; i++)
        members[i] = gen_stored_type(g, record->slots.items[i]->type, rule,
                                     hlsl_is_row_major(record->slots.items[i]));
    SpId id = gen_unique(g, SpvOpTypeStruct, 0, 0, record->slots.count, members);
    const uint64_t *offsets = rule ? hlsl_layout(&g->layouts, type, rule, false).offsets : NULL;
    gen_name(g, id, SP_WHOLE, record->name);
    for (uint32_t i = 0; i < record->slots.count; i++) {
        const HlslVariable *slot = record->slots.items[i];
        gen_name(g, id, i, i || !record->base ? slot->name : record->base->record->name);
        if (!offsets)
            continue;
        gen_decorate(g, id, i, WORDS(SpvDecorationOffset, (uint32_t)offsets[i]));
        gen_decorate_matrix(g, id, i, slot->type, rule, hlsl_is_row_major(slot));
    }
    if (offsets)
        check_offsets(g, record, rule, offsets);
    return id;
}

static SpId make_type(Gen *g, const HlslType *type, HlslRule rule, bool is_row_major)
{
    if (hlsl_is_numeric(type))
        return rule ? numeric_in_buffer(g, type, rule, is_row_major) : numeric_type(g, type);
    if (type->kind == TYPE_STRUCT)
        return gen_struct_type(g, type, rule);
    if (type->kind != TYPE_ARRAY)
        return scalar_type(g, HLSL_UINT);
    return gen_array_type(g, gen_stored_type(g, type->element, rule, is_row_major), type->length,
                          rule ? hlsl_layout(&g->layouts, type, rule, is_row_major).stride : 0);
}

SpId gen_stored_type(Gen *g, const HlslType *type, HlslRule rule, bool is_row_major)
{
    is_row_major = is_row_major && rule && hlsl_innermost(type)->kind == TYPE_MATRIX;
    SpHash key = sp_key((uintptr_t)type, 2 * rule + is_row_major);
    SpId id = (SpId)sp_map_get(&g->types, key);
    if (!id) {
        id = make_type(g, type, rule, is_row_major);
        sp_map_put(&g->types, key, id);
    }
    return id;
}

SpId gen_type(Gen *g, const HlslType *type)
{
    if (!hlsl_is_numeric(type))
        return gen_stored_type(g, type, RULE_NONE, false);
    SpId *known = &g->numeric_types[type->scalar][type->rows - 1][type->columns - 1];
    if (!*known)
        *known = numeric_type(g, type);
    return *known;
}

bool gen_has_16_bits(const HlslType *type)
{
    type = hlsl_innermost(type);
    if (type->kind != TYPE_STRUCT)
        return hlsl_is_numeric(type) && hlsl_scalars[type->scalar].width == 16;
    SP_EACH (slot, type->record->slots)
        if (gen_has_16_bits((*slot)->type))
            return true;
    return false;
}
