/* The methods of textures. */
#include "front/native/generator.h"

/* A method's arguments, from the front. The object is the first. */
typedef struct {
    Gen *g;
    const GenIntrinsic *call;
    const GenValue *texture;
    uint32_t next, count; /* without the status */
    SpId status, *wanted_status;
} Method;

/* 0 if it was left out. */
static SpId next_argument(Method *method)
{
    return method->next < method->count ? gen_argument(method->g, method->call, method->next++) : 0;
}

static SpId next_offset(Method *method)
{
    return method->texture->type->object->shape == SHAPE_CUBE ? 0 : next_argument(method);
}

static SpId pair_with_sampler(Method *method)
{
    Gen *g = method->g;
    const GenValue *sampler = method->texture->type->object->is_combined
                                  ? NULL
                                  : method->call->arguments[method->next++].value;
    if (!sampler || (sampler->resource && sampler->resource->type &&
                     gen_share_descriptor(g, gen_resource(g, method->texture), sampler->resource)))
        return gen_load_opaque(g, method->texture);
    SpId image = gen_load_image(g, method->texture), type = gen_inst(g, image)->inst.type;
    SpId state = gen_load_opaque(g, sampler);
    SpId pair =
        gen_read(g, SpvOpSampledImage, gen_global(g, SpvOpTypeSampledImage, 0, 0, WORDS(type)), 0,
                 WORDS(image, state));
    return gen_mark_nonuniform(g, pair,
                               gen_inst(g, image)->needs[0] ?: gen_inst(g, state)->needs[0]);
}

static bool is_zero(Gen *g, const HlslType *type, SpId id)
{
    return id == gen_number(g, type, 0);
}

/* Only a gather takes an offset that is not a constant. */
static void add_offset(Method *method, GenImageOperands *operands, SpId offset, bool may_vary)
{
    Gen *g = method->g;
    if (!offset ||
        is_zero(g, hlsl_row(HLSL_INT, hlsl_texture_dimensions(method->texture->type->object)),
                offset))
        return;
    if (gen_is_constant(g, offset)) {
        gen_add_image_operand(operands, SpvImageOperandsConstOffsetMask, offset);
    } else if (may_vary || g->is_traced) {
        gen_add_image_operand(operands, SpvImageOperandsOffsetMask, offset);
        operands->needs = SpvCapabilityImageGatherExtended;
    } else if (g->block && !gen_want_constant(g)) {
        gen_error(g, method->call->arguments[method->next - 1].expr->position,
                  "the offset of '%s' must be a constant, or follow from the counter of a loop "
                  "that can be unrolled",
                  method->call->name);
    }
}

static const GenValue *sample(Method *method)
{
    Gen *g = method->g;
    HlslIntrinsicId id = method->call->id;
    bool compares = id >= COMPARED_SampleCmp;
    GenImageOperands operands = {.fixed = {pair_with_sampler(method)}};
    operands.fixed[1] = next_argument(method);
    operands.fixed[2] = compares ? next_argument(method) : 0;
    if (id == SAMPLED_SampleBias || id == COMPARED_SampleCmpBias)
        gen_add_image_operand(&operands, SpvImageOperandsBiasMask, next_argument(method));
    if (id == SAMPLED_SampleLevel || id == COMPARED_SampleCmpLevel ||
        id == COMPARED_SampleCmpLevelZero)
        gen_add_image_operand(&operands, SpvImageOperandsLodMask,
                              id == COMPARED_SampleCmpLevelZero ? gen_number(g, TYPE_FLOAT, 0)
                                                                : next_argument(method));
    for (int i = 0; i < 2 && (id == SAMPLED_SampleGrad || id == COMPARED_SampleCmpGrad); i++)
        gen_add_image_operand(&operands, SpvImageOperandsGradMask, next_argument(method));
    bool is_explicit = operands.mask & (SpvImageOperandsLodMask | SpvImageOperandsGradMask);
    add_offset(method, &operands, next_offset(method), false);
    SpId least_level = next_argument(method);
    if (least_level) {
        gen_add_image_operand(&operands, SpvImageOperandsMinLodMask, least_level);
        operands.needs = SpvCapabilityMinLod;
    }
    const HlslType *texture = method->texture->type;
    if (compares && gen_texel_scalar(texture) != HLSL_FLOAT)
        gen_error(g, g->position, "'%s' needs a texture of floats", method->call->name);
    unsigned variant = 2U * compares + is_explicit;
    SpId result = gen_image_operation(
        g, SpvOpImageSampleImplicitLod + variant, SpvOpImageSparseSampleImplicitLod + variant,
        compares ? TYPE_FLOAT : hlsl_vector(gen_texel_scalar(texture), 4), operands,
        method->wanted_status);
    return compares ? gen_value(g, TYPE_FLOAT, result)
                    : gen_from_texel(g, texture, result, method->call->type);
}

static SpId gather_once(Method *method, GenImageOperands operands)
{
    bool compares = method->call->id >= GATHERED_GatherCmp;
    return gen_image_operation(method->g, compares ? SpvOpImageDrefGather : SpvOpImageGather,
                               compares ? SpvOpImageSparseDrefGather : SpvOpImageSparseGather,
                               hlsl_vector(gen_texel_scalar(method->texture->type), 4), operands,
                               method->wanted_status);
}

/* Each of the four results is the first texel of the footprint at its own offset. */
static SpId gather_apart(Method *method, GenImageOperands operands)
{
    Gen *g = method->g;
    const HlslType *four = hlsl_vector(gen_texel_scalar(method->texture->type), 4);
    SpId offsets[4], lanes[4];
    for (size_t i = 0; i < 4; i++)
        offsets[i] = next_argument(method);
    SpId all =
        gen_construct(g, gen_array_type(g, gen_inst(g, offsets[0])->inst.type, 4, 0), 4, offsets);
    if (gen_is_constant(g, all)) {
        gen_add_image_operand(&operands, SpvImageOperandsConstOffsetsMask, all);
        operands.needs = SpvCapabilityImageGatherExtended;
        return gather_once(method, operands);
    }
    for (size_t i = 0; i < 4; i++) {
        GenImageOperands own = operands;
        add_offset(method, &own, offsets[i], true);
        lanes[i] = gen_lane(g, four, gather_once(method, own), 3);
    }
    return gen_from_lanes(g, four, lanes);
}

static const GenValue *gather(Method *method)
{
    Gen *g = method->g;
    HlslIntrinsicId id = method->call->id;
    GenImageOperands operands = {.fixed = {pair_with_sampler(method)}};
    operands.fixed[1] = next_argument(method);
    operands.fixed[2] = id >= GATHERED_GatherCmp
                            ? next_argument(method)
                            : gen_uint(g, id == GATHERED_Gather ? 0 : id - GATHERED_GatherRed);
    bool has_four = method->count - method->next == 4;
    if (has_four && method->texture->type->object->shape == SHAPE_CUBE) {
        gen_error(g, g->position, "a cube cannot be gathered with offsets");
        return gen_filled(g, method->call->type, NULL);
    }
    if (!has_four)
        add_offset(method, &operands, next_offset(method), true);
    return gen_from_texel(g, method->texture->type,
                          has_four ? gather_apart(method, operands) : gather_once(method, operands),
                          method->call->type);
}

static const GenValue *load(Method *method)
{
    Gen *g = method->g;
    HlslIntrinsicId id = method->call->id;
    const HlslObject *texture = method->texture->type->object;
    unsigned dimensions = hlsl_texture_dimensions(texture);
    const HlslType *type = hlsl_row(HLSL_INT, dimensions + texture->is_array);
    GenPlace texel = {.kind = PLACE_TEXEL, .type = method->call->type, .value = method->texture};
    texel.index = texture->shape == SHAPE_SUBPASS ? gen_number(g, type, 0) : next_argument(method);
    if (id == MIPPED_Load) {
        const HlslType *with_level = hlsl_vector(HLSL_INT, type->columns + 1U);
        texel.level = gen_lane(g, with_level, texel.index, type->columns);
        texel.index = gen_resize(g, texel.index, with_level, type);
    } else if (texture->is_multisampled) {
        texel.level = next_argument(method);
    }
    SpId offset = next_argument(method);
    if (offset)
        texel.index = gen_operator(g, HLSL_ADD, type, texel.index,
                                   gen_resize(g, offset, hlsl_row(HLSL_INT, dimensions), type));
    if (texture->shape == SHAPE_SUBPASS)
        gen_check_stage(g, "SubpassLoad", SpvExecutionModelFragment, "pixel");
    return gen_fetch(g, &texel, method->wanted_status);
}

static SpId query(Gen *g, SpvOp op, const HlslType *type, size_t count, const uint32_t *operands)
{
    return gen_need(g, gen_pure(g, op, gen_type(g, type), 0, count, operands),
                    SpvCapabilityImageQuery);
}

static void give_dimensions(Gen *g, const GenIntrinsic *call)
{
    const GenValue *handle = call->arguments[0].value;
    const HlslObject *texture = handle->type->object;
    const HlslType *type =
        hlsl_row(HLSL_UINT, (texture->shape == SHAPE_CUBE ? 2 : hlsl_texture_dimensions(texture)) +
                                texture->is_array);
    bool has_levels =
        !texture->is_writable && !texture->is_multisampled && texture->shape != SHAPE_BUFFER;
    uint32_t next = call->arguments[1].place ? 1 : 2;
    SpId image = gen_load_image(g, handle);
    SpId size = has_levels
                    ? query(g, SpvOpImageQuerySizeLod, type,
                            WORDS(image, next == 2 ? gen_argument(g, call, 1) : gen_uint(g, 0)))
                    : query(g, SpvOpImageQuerySize, type, WORDS(image));
    for (unsigned i = 0; i < type->columns; i++)
        gen_give(g, call, next++, gen_lane(g, type, size, i));
    if (next < call->count)
        gen_give(g, call, next,
                 query(g, has_levels ? SpvOpImageQueryLevels : SpvOpImageQuerySamples, TYPE_UINT,
                       WORDS(image)));
}

/* The standard patterns, in sixteenths of a pixel. That for n samples starts at n. */
static const GenValue *sample_position(Gen *g, const GenIntrinsic *call)
{
    // clang-format off
    static const int8_t patterns[32][2] = {
        {0, 0}, {0, 0}, {4, 4}, {-4, -4}, {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
        {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
        {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
        {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8}};
    // clang-format on
    const HlslType *table = gen_array_of(g, call->type, SP_COUNT_OF(patterns));
    const GenValue **parts = SP_NEW(g->arena, const GenValue *, table->length);
    for (size_t i = 0; i < table->length; i++) {
        SpId lanes[] = {gen_number(g, TYPE_FLOAT, patterns[i][0] / 16.0),
                        gen_number(g, TYPE_FLOAT, patterns[i][1] / 16.0)};
        parts[i] = gen_value(g, call->type, gen_from_lanes(g, call->type, lanes));
    }
    SpId count = query(g, SpvOpImageQuerySamples, TYPE_UINT,
                       WORDS(gen_load_image(g, call->arguments[0].value)));
    SpId number = gen_convert(g, gen_argument(g, call, 1), TYPE_INT, HLSL_UINT),
         index = gen_operator(g, HLSL_ADD, TYPE_UINT, count, number);
    SpId is_sample = gen_operator(g, HLSL_LESS, TYPE_UINT, number, count);
    SpId is_listed =
        gen_operator(g, HLSL_AND, TYPE_BOOL, is_sample,
                     gen_operator(g, HLSL_LESS, TYPE_UINT, index, gen_uint(g, table->length)));
    const GenPlace *all = gen_fixed(g, gen_from_parts(g, table, parts));
    return gen_load(
        g, gen_part_place(g, all, gen_select(g, TYPE_UINT, is_listed, index, gen_uint(g, 0))));
}

static const GenValue *level_of_detail(Method *method)
{
    Gen *g = method->g;
    const HlslType *both = hlsl_vector(HLSL_FLOAT, 2);
    SpId pair = pair_with_sampler(method),
         levels = query(g, SpvOpImageQueryLod, both, WORDS(pair, next_argument(method)));
    return gen_value(
        g, TYPE_FLOAT,
        gen_lane(g, both, levels, method->call->id == SAMPLED_CalculateLevelOfDetailUnclamped));
}

const GenValue *gen_texture_method(Gen *g, const GenIntrinsic *call)
{
    HlslIntrinsicId id = call->id;
    if (id == TEXTURE_GetDimensions) {
        give_dimensions(g, call);
        return NULL;
    }
    if (id == MULTISAMPLED_GetSamplePosition)
        return sample_position(g, call);
    bool has_status = call->arguments[call->count - 1].place != NULL;
    Method method = {.g = g,
                     .call = call,
                     .texture = call->arguments[0].value,
                     .next = 1,
                     .count = call->count - has_status};
    method.wanted_status = has_status ? &method.status : NULL;
    const GenValue *result = id <= COMPARED_SampleCmpLevelZero ? sample(&method)
                             : id <= SAMPLED_CalculateLevelOfDetailUnclamped
                                 ? level_of_detail(&method)
                             : id <= GATHERED_GatherCmpRed ? gather(&method)
                                                           : load(&method);
    if (method.status)
        gen_give(g, call, call->count - 1, method.status);
    return result;
}
