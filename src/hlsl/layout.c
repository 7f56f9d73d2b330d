#include "hlsl/layout.h"

enum { REGISTER_SIZE = 16 };

static uint64_t round_up(uint64_t size, uint64_t step)
{
    return (size + step - 1) / step * step;
}

static bool uses_registers(HlslRule rule)
{
    return rule == RULE_STD140 || rule == RULE_RELAXED_140 || rule == RULE_CBUFFER;
}

static uint32_t aggregate_alignment(uint32_t alignment, HlslRule rule)
{
    return uses_registers(rule) ? (uint32_t)round_up(alignment, REGISTER_SIZE) : alignment;
}

static HlslLayout measure_vector(HlslScalar scalar, unsigned count, HlslRule rule)
{
    uint32_t size = hlsl_scalars[scalar].width / 8U;
    bool is_tight = rule == RULE_CBUFFER || rule == RULE_PACKED;
    return (HlslLayout){.size = (uint64_t)size * count,
                        .alignment = is_tight ? size : size * (count == 3 ? 4 : count)};
}

static HlslLayout repeat(HlslLayout element, uint64_t count, HlslRule rule)
{
    HlslLayout whole = {.alignment = aggregate_alignment(element.alignment, rule)};
    whole.stride = round_up(element.size ? element.size : 1, whole.alignment);
    whole.size = whole.stride * count;
    /* What follows may share the last register. */
    if (rule == RULE_CBUFFER && count && element.size)
        whole.size -= whole.stride - element.size;
    return whole;
}

static HlslLayout measure_matrix(const HlslType *type, HlslRule rule, bool is_row_major)
{
    unsigned vectors = is_row_major ? type->rows : type->columns;
    bool is_one_line = type->rows == 1 || type->columns == 1;
    if (is_one_line && (rule != RULE_CBUFFER || vectors == 1))
        return measure_vector(type->scalar, hlsl_lanes(type), rule);
    return repeat(measure_vector(type->scalar, hlsl_lanes(type) / vectors, rule), vectors, rule);
}

static uint64_t place_member(const HlslType *type, HlslLayout member, HlslRule rule, uint64_t end)
{
    bool is_relaxed = rule == RULE_RELAXED_140 || rule == RULE_RELAXED_430 || rule == RULE_CBUFFER;
    if (!is_relaxed || !hlsl_is_numeric(type) || member.stride)
        return round_up(end, member.alignment);
    uint32_t component = hlsl_scalars[type->scalar].width / 8U;
    uint64_t offset = round_up(end, component <= 4 ? component : member.alignment);
    bool straddles = offset % REGISTER_SIZE + member.size > REGISTER_SIZE;
    return straddles ? round_up(offset, REGISTER_SIZE) : offset;
}

/* Loose uniforms without a register follow all those that have one. */
static bool goes_last(const HlslVariable *slot, bool has_registers)
{
    return has_registers && !slot->has_offset;
}

static HlslLayout measure_struct(HlslLayouts *layouts, const HlslRecord *record, HlslRule rule)
{
    uint64_t *offsets = SP_NEW(layouts->arena, uint64_t, record->slots.count + 1), end = 0;
    HlslLayout whole = {.alignment = 1, .offsets = offsets};
    bool has_registers = false;
    SP_EACH (slot, record->slots)
        has_registers |= (*slot)->register_.letter == 'c';
    for (int last = 0; last <= has_registers; last++, end = whole.size) {
        for (size_t i = 0; i < record->slots.count; i++) {
            const HlslVariable *slot = record->slots.items[i];
            if (goes_last(slot, has_registers) != last)
                continue;
            HlslLayout member = hlsl_layout(layouts, slot->type, rule, hlsl_is_row_major(slot));
            offsets[i] =
                slot->has_offset ? slot->offset : place_member(slot->type, member, rule, end);
            end = offsets[i] + member.size;
            whole.size = end > whole.size ? end : whole.size;
            whole.alignment =
                member.alignment > whole.alignment ? member.alignment : whole.alignment;
        }
    }
    whole.alignment = aggregate_alignment(whole.alignment, rule);
    if (rule != RULE_CBUFFER)
        whole.size = round_up(whole.size, whole.alignment);
    return whole;
}

HlslLayout hlsl_layout(HlslLayouts *layouts, const HlslType *type, HlslRule rule, bool is_row_major)
{
    if (type->kind == TYPE_MATRIX)
        return measure_matrix(type, rule, is_row_major);
    if (hlsl_is_numeric(type))
        return measure_vector(type->scalar, type->columns, rule);
    if (type->kind == TYPE_ARRAY)
        return repeat(hlsl_layout(layouts, type->element, rule, is_row_major), type->length, rule);
    if (type->kind != TYPE_STRUCT)
        return (HlslLayout){.alignment = 1};
    SpHash key = sp_key((uintptr_t)type, rule);
    HlslLayout *known = sp_map_pointer(&layouts->structs, key);
    if (!known) {
        known = SP_NEW(layouts->arena, HlslLayout, 1);
        *known = measure_struct(layouts, type->record, rule);
        sp_map_put(&layouts->structs, key, (uintptr_t)known);
    }
    return *known;
}

void hlsl_layouts_free(HlslLayouts *layouts)
{
    sp_map_free(&layouts->structs);
}
