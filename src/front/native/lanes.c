/* Constants, and taking numbers apart and together. Every swizzle and constructor is written by
 * components here, and the shortest instruction for the result is found afterwards. */
#include "front/native/generator.h"

SpId gen_constant(Gen *g, HlslScalar scalar, HlslValue value)
{
    SpId type = gen_type(g, hlsl_scalar(scalar));
    if (scalar == HLSL_BOOL)
        return gen_global(g, value.u ? SpvOpConstantTrue : SpvOpConstantFalse, type, 0, 0, NULL);
    /* A narrow signed integer fills its word with its sign. */
    uint64_t bits = hlsl_is_signed(scalar) ? value.u : hlsl_value_bits(value, scalar);
    return gen_global(g, SpvOpConstant, type, 3, hlsl_scalars[scalar].width == 64 ? 2 : 1,
                      (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)});
}

SpId gen_uint(Gen *g, uint32_t value)
{
    return gen_constant(g, HLSL_UINT, (HlslValue){.u = value});
}

SpId gen_number(Gen *g, const HlslType *type, double value)
{
    return gen_spread(
        g, type,
        gen_constant(g, type->scalar,
                     hlsl_convert_value((HlslValue){.f = value}, HLSL_DOUBLE, type->scalar)));
}

SpId gen_undefined(Gen *g, SpId type)
{
    return gen_global(g, SpvOpUndef, type, 0, 0, NULL);
}

bool gen_is_constant(const Gen *g, SpId id)
{
    SpvOp op = gen_inst(g, id)->inst.op;
    return op >= SpvOpConstantTrue && op <= SpvOpConstantComposite;
}

bool gen_known(const Gen *g, SpId id, HlslScalar scalar, HlslValue *value)
{
    const SpInst *inst = &gen_inst(g, id)->inst;
    if (inst->op == SpvOpConstant)
        *value = hlsl_value_from_bits(
            inst->count > 4 ? (uint64_t)inst->words[4] << 32 | inst->words[3] : inst->words[3],
            scalar);
    else
        value->u = inst->op == SpvOpConstantTrue;
    return inst->op >= SpvOpConstantTrue && inst->op <= SpvOpConstant;
}

/* 1 for anything but a vector. */
static uint32_t width_of(const Gen *g, SpId id)
{
    const SpInst *type = &gen_inst(g, gen_inst(g, id)->inst.type)->inst;
    return type->op == SpvOpTypeVector ? type->words[3] : 1;
}

/* Moves to what the part was made from. False if it was not made here. */
static bool trace_part(const Gen *g, SpId *whole, uint32_t *index, bool *is_found)
{
    const SpInst *inst = &gen_inst(g, *whole)->inst;
    const uint32_t *operand = inst->words + 3;
    bool is_vector = width_of(g, *whole) > 1;
    if (inst->op == SpvOpConstantComposite || (inst->op == SpvOpCompositeConstruct && !is_vector)) {
        operand += *index;
        *is_found = true;
    } else if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpVectorShuffle) {
        *index = inst->op == SpvOpVectorShuffle ? inst->words[5 + *index] : *index;
        while (*index >= width_of(g, *operand))
            *index -= width_of(g, *operand++);
        *is_found = width_of(g, *operand) == 1;
    } else if (inst->op == SpvOpCompositeInsert) {
        *is_found = inst->words[5] == *index;
        operand += !*is_found;
    } else {
        return false;
    }
    *whole = gen_resolve(g, *operand);
    return true;
}

SpId gen_extract(Gen *g, SpId composite, uint32_t index, SpId part_type)
{
    bool is_found = false;
    while (trace_part(g, &composite, &index, &is_found))
        if (is_found)
            return composite;
    if (gen_inst(g, composite)->inst.op == SpvOpUndef)
        return gen_undefined(g, part_type);
    return gen_pure(g, SpvOpCompositeExtract, part_type, 2, WORDS(composite, index));
}

/* What a part was extracted from, or 0. */
static SpId source_of(const Gen *g, SpId part, uint32_t *index)
{
    const SpInst *inst = &gen_inst(g, part)->inst;
    *index = inst->op == SpvOpCompositeExtract ? inst->words[4] : 0;
    return inst->op == SpvOpCompositeExtract ? inst->words[3] : 0;
}

SpId gen_construct(Gen *g, SpId type, size_t count, const SpId *parts)
{
    bool are_constant = true, are_undefined = count > 0;
    uint32_t index;
    SpId whole = count ? source_of(g, parts[0], &index) : 0;
    for (size_t i = 0; i < count; i++) {
        are_constant &= gen_is_constant(g, parts[i]);
        are_undefined &= gen_inst(g, parts[i])->inst.op == SpvOpUndef;
        whole = source_of(g, parts[i], &index) == whole && index == i ? whole : 0;
    }
    if (whole && gen_inst(g, whole)->inst.type == type)
        return whole;
    if (are_undefined)
        return gen_undefined(g, type);
    return are_constant ? gen_global(g, SpvOpConstantComposite, type, 0, count, parts)
                        : gen_pure(g, SpvOpCompositeConstruct, type, 0, count, parts);
}

SpId gen_row(Gen *g, const HlslType *matrix, SpId id, unsigned row)
{
    if (gen_has_rows(matrix))
        return gen_extract(g, id, row, gen_type(g, gen_row_type(matrix)));
    return matrix->rows == 1 ? id : gen_lane(g, matrix, id, row);
}

SpId gen_lane(Gen *g, const HlslType *type, SpId id, unsigned lane)
{
    if (hlsl_lanes(type) == 1)
        return id;
    if (gen_has_rows(type)) {
        id = gen_row(g, type, id, lane / type->columns);
        lane %= type->columns;
    }
    return gen_extract(g, id, lane, gen_type(g, hlsl_scalar(type->scalar)));
}

typedef struct {
    unsigned count;
    SpId sources[4]; /* the vector that each lane is from, or 0 */
    uint32_t indices[4];
} Origins;

/* 0 unless the lanes all come from two vectors. */
static SpId try_shuffle(Gen *g, SpId type, const Origins *origins)
{
    uint32_t operands[6] = {origins->sources[0], origins->sources[0]};
    bool is_same = gen_inst(g, origins->sources[0] ?: type)->inst.type == type;
    for (unsigned i = 0; i < origins->count; i++) {
        SpId source = origins->sources[i];
        if (source != operands[0] && operands[1] == operands[0])
            operands[1] = source;
        if (!source || (source != operands[0] && source != operands[1]))
            return 0;
        operands[2 + i] =
            origins->indices[i] + (source == operands[0] ? 0 : width_of(g, operands[0]));
        is_same &= operands[2 + i] == i;
    }
    return is_same ? operands[0]
                   : gen_pure(g, SpvOpVectorShuffle, type, ~3U, 2 + origins->count, operands);
}

/* 0 unless all lanes but one are those of a vector of this type. */
static SpId try_insert(Gen *g, SpId type, const Origins *origins, const SpId *lanes)
{
    for (unsigned odd = 0; odd < origins->count; odd++) {
        SpId base = origins->sources[!odd];
        bool fits = base && gen_inst(g, base)->inst.type == type;
        for (unsigned i = 0; i < origins->count; i++)
            fits &= i == odd || (origins->sources[i] == base && origins->indices[i] == i);
        if (fits)
            return gen_pure(g, SpvOpCompositeInsert, type, 4, WORDS(lanes[odd], base, odd));
    }
    return 0;
}

static SpId make_vector(Gen *g, SpId type, unsigned count, const SpId *lanes)
{
    Origins origins = {.count = count};
    for (unsigned i = 0; i < count; i++) {
        SpId source = source_of(g, lanes[i], &origins.indices[i]);
        origins.sources[i] = source && width_of(g, source) > 1 ? source : 0;
    }
    SpId made = try_shuffle(g, type, &origins) ?: try_insert(g, type, &origins, lanes), parts[4];
    if (made)
        return made;
    unsigned part_count = 0;
    for (unsigned i = 0; i < count;) {
        SpId source = origins.sources[i];
        unsigned run = 0;
        while (source && i + run < count && origins.sources[i + run] == source &&
               origins.indices[i + run] == run)
            run++;
        bool is_whole = source && run == width_of(g, source);
        parts[part_count++] = is_whole ? source : lanes[i];
        i += is_whole ? run : 1;
    }
    return gen_construct(g, type, part_count, parts);
}

SpId gen_from_lanes(Gen *g, const HlslType *type, const SpId *lanes)
{
    if (!gen_has_rows(type))
        return hlsl_lanes(type) == 1 ? lanes[0]
                                     : make_vector(g, gen_type(g, type), hlsl_lanes(type), lanes);
    SpId rows[4];
    for (size_t i = 0; i < type->rows; i++)
        rows[i] = gen_from_lanes(g, gen_row_type(type), lanes + i * type->columns);
    return gen_construct(g, gen_type(g, type), type->rows, rows);
}

SpId gen_spread(Gen *g, const HlslType *type, SpId scalar)
{
    SpId lanes[16];
    for (size_t i = 0; i < SP_COUNT_OF(lanes); i++)
        lanes[i] = scalar;
    return gen_from_lanes(g, type, lanes);
}

SpId gen_spread_from(Gen *g, const HlslType *type, SpId id)
{
    const SpInst *inst = &gen_inst(g, id)->inst;
    bool is_shuffle = inst->op == SpvOpVectorShuffle;
    if (gen_has_rows(type) || hlsl_lanes(type) == 1 ||
        (!is_shuffle && inst->op != SpvOpCompositeConstruct && inst->op != SpvOpConstantComposite))
        return 0;
    uint32_t first = is_shuffle ? 5 : 3;
    bool is_spread = inst->count - first == hlsl_lanes(type);
    for (uint32_t i = first; i < inst->count; i++)
        is_spread &= inst->words[i] == inst->words[first];
    return is_spread ? gen_lane(g, type, id, 0) : 0;
}

SpId gen_resize(Gen *g, SpId id, const HlslType *from, const HlslType *to)
{
    SpId lanes[16] = {0};
    if (gen_type(g, from) == gen_type(g, to))
        return id;
    for (unsigned i = 0; i < hlsl_lanes(to); i++)
        lanes[i] = i < hlsl_lanes(from) ? gen_lane(g, from, id, i)
                                        : gen_constant(g, to->scalar, (HlslValue){0});
    return gen_from_lanes(g, to, lanes);
}
