/* Reading and writing through pointers, and in byte buffers. A buffer has its own types, with
 * offsets and without bools, so an aggregate goes there part by part. */
#include "front/native/generator.h"

const GenPlace *gen_pointer_to(Gen *g, SpId variable, const HlslType *type, SpvStorageClass storage)
{
    return gen_new_place(
        g, (GenPlace){.kind = PLACE_POINTER, .type = type, .index = variable, .storage = storage});
}

static GenPlace *step_into(Gen *g, const GenPlace *whole, const HlslType *type, SpId index)
{
    GenPlace *part = gen_new_place(g, *whole);
    part->parent = whole;
    part->type = type;
    part->index = index;
    return part;
}

static HlslLayout layout_of(Gen *g, const GenPlace *place)
{
    return hlsl_layout(&g->layouts, place->type, place->rule, place->is_row_major);
}

/* Whether a matrix lies column after column, in a form that cannot be indexed by rows. */
static bool is_by_columns(Gen *g, const GenPlace *place)
{
    return place->type->kind == TYPE_MATRIX && place->rule && !place->is_row_major &&
           layout_of(g, place).stride &&
           (place->kind == PLACE_BYTES || !gen_is_true_matrix(place->type));
}

static GenPlace *bytes_at(Gen *g, const GenPlace *whole, const HlslType *type, uint64_t offset)
{
    GenPlace *part = gen_new_place(g, *whole);
    part->type = type;
    part->offset += (uint32_t)offset;
    return part;
}

static const GenPlace *part_of_bytes(Gen *g, const GenPlace *whole, const HlslType *type,
                                     SpId index)
{
    HlslLayout layout = layout_of(g, whole);
    uint64_t stride = layout.stride ?: layout.size / gen_part_count(whole->type);
    HlslValue known;
    if (gen_known(g, index, HLSL_UINT, &known))
        return bytes_at(g, whole, type,
                        layout.offsets ? layout.offsets[known.u] : known.u * stride);
    GenPlace *part = bytes_at(g, whole, type, 0);
    part->index = GEN_OP(SpvOpIAdd, TYPE_UINT, whole->index,
                         GEN_OP(SpvOpIMul, TYPE_UINT, index, gen_uint(g, (uint32_t)stride)));
    return part;
}

const GenPlace *gen_memory_part(Gen *g, const GenPlace *whole, SpId index)
{
    const HlslType *type = whole->type;
    HlslValue known;
    gen_known(g, index, HLSL_UINT, &known);
    const HlslType *part_type = gen_part_type(type, (uint32_t)known.u);
    if (is_by_columns(g, whole))
        return NULL;
    GenPlace *part;
    if (whole->kind == PLACE_BYTES) {
        part = gen_new_place(g, *part_of_bytes(g, whole, part_type, index));
    } else if (hlsl_is_numeric(type) && gen_part_count(type) == 1) {
        part = gen_new_place(g, *whole);
        part->type = part_type;
    } else {
        part = step_into(g, whole, part_type, index);
    }
    if (type->kind == TYPE_STRUCT)
        part->is_row_major = hlsl_is_row_major(type->record->slots.items[known.u]);
    return part;
}

const GenPlace *gen_memory_lane(Gen *g, const GenPlace *whole, unsigned lane)
{
    const HlslType *type = whole->type, *scalar = hlsl_scalar(type->scalar);
    bool by_columns = is_by_columns(g, whole);
    unsigned length = by_columns ? type->rows : type->columns;
    if (by_columns)
        lane = lane % type->columns * type->rows + lane / type->columns;
    if (whole->kind == PLACE_BYTES)
        return bytes_at(g, whole, scalar, (uint64_t)lane * hlsl_scalars[type->scalar].width / 8);
    if (gen_has_rows(type) || (whole->rule && layout_of(g, whole).stride)) {
        whole = step_into(g, whole, hlsl_row(type->scalar, length), gen_uint(g, lane / length));
        lane %= length;
    }
    if (hlsl_lanes(whole->type) > 1)
        return step_into(g, whole, scalar, gen_uint(g, lane));
    GenPlace *same = gen_new_place(g, *whole);
    same->type = scalar;
    return same;
}

SpId gen_access(Gen *g, const GenPlace *place, SpId pointee)
{
    uint32_t operands[2 * HLSL_MAX_TYPE_DEPTH], *first = operands + SP_COUNT_OF(operands);
    if (!place->parent)
        return gen_resolve(g, place->index);
    for (const GenPlace *step = place; step; step = step->parent)
        *--first = gen_resolve(g, step->index);
    SpId pointer = gen_pure(g, SpvOpAccessChain, gen_pointer_type(g, place->storage, pointee), 0,
                            (size_t)(operands + SP_COUNT_OF(operands) - first), first);
    return gen_mark_nonuniform(g, pointer, place->nonuniform);
}

SpId gen_pointer(Gen *g, const GenPlace *place)
{
    return gen_access(g, place, gen_stored_type(g, place->type, place->rule, place->is_row_major));
}

/* Only a 16-bit value can start inside a word. */
const GenPlace *gen_word_place(Gen *g, const GenPlace *bytes, uint32_t step)
{
    bool is_narrow = hlsl_scalars[bytes->type->scalar].width == 16;
    SpId start = gen_operator(g, HLSL_ADD, TYPE_UINT, bytes->index,
                              gen_uint(g, is_narrow ? bytes->offset : bytes->offset % 4));
    SpId word = gen_operator(g, HLSL_SHIFT_RIGHT, TYPE_UINT, start, gen_uint(g, 2));
    return step_into(g, bytes->parent, TYPE_UINT,
                     gen_operator(g, HLSL_ADD, TYPE_UINT, word,
                                  gen_uint(g, is_narrow ? 0 : bytes->offset / 4 + step)));
}

static SpId shift_in_word(Gen *g, const GenPlace *bytes)
{
    SpId address = gen_operator(g, HLSL_ADD, TYPE_UINT, bytes->index, gen_uint(g, bytes->offset));
    return gen_operator(g, HLSL_MULTIPLY, TYPE_UINT,
                        gen_operator(g, HLSL_BIT_AND, TYPE_UINT, address, gen_uint(g, 2)),
                        gen_uint(g, 8));
}

static SpId load_scalar_bytes(Gen *g, const GenPlace *place)
{
    const HlslType *type = hlsl_scalar(place->type->scalar);
    unsigned width = hlsl_scalars[type->scalar].width;
    SpId word = gen_id(g, gen_load(g, gen_word_place(g, place, 0)));
    if (width == 64) {
        SpId words[] = {word, gen_id(g, gen_load(g, gen_word_place(g, place, 1)))};
        return GEN_OP(SpvOpBitcast, type, gen_from_lanes(g, hlsl_vector(HLSL_UINT, 2), words));
    }
    if (width == 16)
        word = gen_convert(
            g, gen_operator(g, HLSL_SHIFT_RIGHT, TYPE_UINT, word, shift_in_word(g, place)),
            TYPE_UINT, HLSL_UINT16);
    if (hlsl_is_float(type->scalar))
        return GEN_OP(SpvOpBitcast, type, word);
    return gen_convert(g, word, hlsl_scalar(hlsl_integer_scalar(width, true)), type->scalar);
}

/* Another thread may be writing the other half of the word. */
static void store_half_word(Gen *g, const GenPlace *place, SpId bits)
{
    SpId shift = shift_in_word(g, place), pointer = gen_pointer(g, gen_word_place(g, place, 0));
    SpId mask = gen_operator(g, HLSL_SHIFT_LEFT, TYPE_UINT, gen_uint(g, 0xffff), shift);
    SpId type = gen_type(g, TYPE_UINT), scope = gen_uint(g, SpvScopeDevice),
         relaxed = gen_uint(g, 0);
    gen_effect(
        g, SpvOpAtomicAnd, type, 0,
        WORDS(pointer, scope, relaxed, gen_operator(g, HLSL_COMPLEMENT, TYPE_UINT, mask, 0)));
    gen_effect(
        g, SpvOpAtomicOr, type, 0,
        WORDS(pointer, scope, relaxed, gen_operator(g, HLSL_SHIFT_LEFT, TYPE_UINT, bits, shift)));
}

static void store_scalar_bytes(Gen *g, const GenPlace *place, SpId id)
{
    const HlslType *type = hlsl_scalar(place->type->scalar);
    unsigned width = hlsl_scalars[type->scalar].width;
    const HlslType *words =
        width == 64 ? hlsl_vector(HLSL_UINT, 2) : hlsl_scalar(hlsl_integer_scalar(width, true));
    id = width == 64 || hlsl_is_float(type->scalar) ? GEN_OP(SpvOpBitcast, words, id)
                                                    : gen_convert(g, id, type, words->scalar);
    if (width == 16)
        store_half_word(g, place, gen_convert(g, id, words, HLSL_UINT));
    for (unsigned i = 0; i < width / 32; i++) {
        const GenPlace *word = gen_word_place(g, place, i);
        gen_store(g, word, gen_value(g, TYPE_UINT, gen_lane(g, words, id, i)));
    }
}

static bool goes_by_lanes(Gen *g, const GenPlace *place)
{
    if (place->kind == PLACE_BYTES)
        return hlsl_lanes(place->type) > 1;
    return place->rule && place->type->kind == TYPE_MATRIX && !gen_is_true_matrix(place->type) &&
           layout_of(g, place).stride;
}

static const HlslType *stored_numeric(const GenPlace *place)
{
    return place->rule && place->type->scalar == HLSL_BOOL
               ? hlsl_with_scalar(place->type, HLSL_UINT)
               : place->type;
}

static SpId load_whole(Gen *g, const GenPlace *place, const HlslType *type)
{
    SpId pointer = gen_pointer(g, place);
    return (place->is_read_only ? gen_pure : gen_read)(g, SpvOpLoad, gen_type(g, type), 0,
                                                       WORDS(pointer));
}

const GenValue *gen_load_memory(Gen *g, const GenPlace *place)
{
    const HlslType *type = place->type;
    if (!hlsl_is_numeric(type)) {
        const GenValue *stored =
            gen_new_value(g, (GenValue){.kind = VALUE_STORED, .type = type, .place = place});
        if (place->is_read_only)
            return stored;
        return place->rule ? gen_from_parts(g, type, gen_parts(g, stored))
                           : gen_value(g, type, load_whole(g, place, type));
    }
    if (goes_by_lanes(g, place)) {
        SpId lanes[16] = {0};
        for (unsigned i = 0; i < hlsl_lanes(type); i++)
            lanes[i] = gen_id(g, gen_load(g, gen_memory_lane(g, place, i)));
        return gen_value(g, type, gen_from_lanes(g, type, lanes));
    }
    if (place->kind == PLACE_BYTES)
        return gen_value(g, type, load_scalar_bytes(g, place));
    return gen_value(g, type,
                     gen_convert(g, load_whole(g, place, stored_numeric(place)),
                                 stored_numeric(place), type->scalar));
}

void gen_store_memory(Gen *g, const GenPlace *place, const GenValue *value)
{
    const HlslType *type = place->type;
    if (value->kind == VALUE_FILLED && !value->filling && !g->is_traced)
        return;
    if (!hlsl_is_numeric(type) && place->rule) {
        for (uint32_t i = 0; i < gen_part_count(type); i++) {
            const GenValue *part = gen_part(g, value, i);
            gen_store(g, gen_part_place(g, place, gen_uint(g, i)), part);
        }
        return;
    }
    SpId id = gen_id(g, value);
    if (hlsl_is_numeric(type) && goes_by_lanes(g, place)) {
        for (unsigned i = 0; i < hlsl_lanes(type); i++) {
            const GenPlace *lane = gen_memory_lane(g, place, i);
            gen_store(g, lane, gen_value(g, lane->type, gen_lane(g, type, id, i)));
        }
    } else if (place->kind == PLACE_BYTES) {
        store_scalar_bytes(g, place, id);
    } else {
        id = hlsl_is_numeric(type) ? gen_convert(g, id, type, stored_numeric(place)->scalar) : id;
        gen_effect(g, SpvOpStore, 0, 0, WORDS(gen_pointer(g, place), id));
    }
}
