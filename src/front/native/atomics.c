/* Atomic operations and barriers. */
#include "front/native/generator.h"

#include "base/text.h"

static const struct {
    const char *prefix;
    SpvOp unsigned_op, signed_op;
} operations[] = {
    {"InterlockedAdd", SpvOpAtomicIAdd, SpvOpAtomicIAdd},
    {"InterlockedAnd", SpvOpAtomicAnd, SpvOpAtomicAnd},
    {"InterlockedOr", SpvOpAtomicOr, SpvOpAtomicOr},
    {"InterlockedXor", SpvOpAtomicXor, SpvOpAtomicXor},
    {"InterlockedMin", SpvOpAtomicUMin, SpvOpAtomicSMin},
    {"InterlockedMax", SpvOpAtomicUMax, SpvOpAtomicSMax},
    {"InterlockedExchange", SpvOpAtomicExchange, SpvOpAtomicExchange},
    {"InterlockedCompare", SpvOpAtomicCompareExchange, SpvOpAtomicCompareExchange},
};

static SpId texel_pointer(Gen *g, const GenPlace *texel)
{
    SpId image = gen_resource(g, texel->value)->block;
    const GenPlace *descriptor = gen_descriptor(g, texel->value);
    SpvImageFormat format = gen_inst(g, image)->inst.words[8];
    if (format != SpvImageFormatR32i && format != SpvImageFormatR32ui &&
        format != SpvImageFormatR32f && format < SpvImageFormatR64ui)
        gen_error(g, g->position,
                  "an atomic operation needs a texture of one component of 32 or 64 bits, and its "
                  "format");
    SpId type = gen_pointer_type(g, SpvStorageClassImage, gen_inst(g, image)->inst.words[2]);
    SpId pointer = gen_read(
        g, SpvOpImageTexelPointer, type, 0,
        WORDS(gen_access(g, descriptor, image), texel->index, texel->level ?: gen_uint(g, 0)));
    return gen_mark_nonuniform(g, pointer, descriptor->nonuniform);
}

/* 0 after an error. */
static SpId find_pointer(Gen *g, const GenIntrinsic *call, const GenPlace *target)
{
    if (target->kind == PLACE_SWIZZLE && target->parent->kind == PLACE_POINTER)
        target = gen_memory_lane(g, target->parent, target->lanes[0]);
    else if (target->kind == PLACE_SWIZZLE && hlsl_lanes(target->parent->type) == 1)
        target = target->parent;
    if (target->kind == PLACE_TEXEL)
        return texel_pointer(g, target);
    if (target->kind == PLACE_POINTER &&
        (target->storage == SpvStorageClassUniform || target->storage == SpvStorageClassWorkgroup))
        return gen_pointer(g, target);
    if (g->block)
        gen_error(
            g, call->arguments[0].expr->position,
            "'%s' works only on groupshared memory, or on a buffer or texture that can be written",
            call->name);
    return 0;
}

static SpId reinterpret(Gen *g, SpId id, const HlslType *to)
{
    return gen_inst(g, id)->inst.type == gen_type(g, to) ? id : GEN_OP(SpvOpBitcast, to, id);
}

void gen_atomic(Gen *g, const GenIntrinsic *call, const GenPlace *target, uint32_t first)
{
    size_t found = 0;
    while (!sp_starts_with(call->name, operations[found].prefix))
        found++;
    const HlslType *given = call->arguments[first].value->type,
                   *stored = hlsl_scalar(target->type->scalar);
    SpvOp op =
        hlsl_is_signed(given->scalar) ? operations[found].signed_op : operations[found].unsigned_op;
    bool compares = op == SpvOpAtomicCompareExchange;
    if (compares && hlsl_is_float(stored->scalar)) {
        gen_error(g, g->position,
                  "Vulkan cannot compare and exchange a float; keep its bits in a uint or a "
                  "RWByteAddressBuffer");
        return;
    }
    SpId pointer = find_pointer(g, call, target), relaxed = gen_uint(g, 0),
         type = gen_type(g, stored);
    if (!pointer)
        return;
    SpId scope =
        gen_uint(g, gen_root_place(target)->storage == SpvStorageClassWorkgroup ? SpvScopeWorkgroup
                                                                                : SpvScopeDevice);
    SpId value = reinterpret(g, gen_argument(g, call, first + compares), stored);
    SpId old = compares ? gen_effect(g, op, type, 0,
                                     WORDS(pointer, scope, relaxed, relaxed, value,
                                           reinterpret(g, gen_argument(g, call, first), stored)))
                        : gen_effect(g, op, type, 0, WORDS(pointer, scope, relaxed, value));
    gen_need(g, old, hlsl_scalars[stored->scalar].width == 64 ? SpvCapabilityInt64Atomics : 0);
    if (first + compares + 1 < call->count)
        gen_give(g, call, call->count - 1, reinterpret(g, old, given));
}

void gen_barrier(Gen *g, HlslIntrinsicId id)
{
    enum {
        DEVICE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask,
        GROUP = SpvMemorySemanticsWorkgroupMemoryMask,
    };
    static const uint32_t memories[] = {DEVICE | GROUP, DEVICE, GROUP};
    unsigned step = id - FN_AllMemoryBarrier;
    uint32_t memory = memories[step / 2];
    SpvExecutionModel model = g->entry->model;
    bool has_group = model == SpvExecutionModelGLCompute || model == SpvExecutionModelMeshEXT ||
                     model == SpvExecutionModelTaskEXT;
    if (!has_group && (step % 2 || memory == GROUP) && g->block)
        gen_error(g, g->position, "'%s' needs a thread group, which this stage lacks",
                  hlsl_intrinsics[id].name);
    SpId scope = gen_uint(g, memory == GROUP ? SpvScopeWorkgroup : SpvScopeDevice);
    SpId semantics =
        gen_uint(g, (has_group ? memory : DEVICE) | SpvMemorySemanticsAcquireReleaseMask);
    if (step % 2)
        gen_effect(g, SpvOpControlBarrier, 0, 0,
                   WORDS(gen_uint(g, SpvScopeWorkgroup), scope, semantics));
    else
        gen_effect(g, SpvOpMemoryBarrier, 0, 0, WORDS(scope, semantics));
}
