/* The methods of structured and byte buffers, and of streams. */
#include "front/native/generator.h"

static void give_size(Gen *g, const GenIntrinsic *call)
{
    const GenValue *handle = call->arguments[0].value;
    const GenPlace *content = gen_content(g, handle);
    SpId block = gen_access(g, content->parent, gen_resource(g, handle)->block);
    SpId count = gen_pure(g, SpvOpArrayLength, gen_type(g, TYPE_UINT), 2, WORDS(block, 0));
    SpId stride = gen_uint(
        g, (uint32_t)hlsl_layout(&g->layouts, content->type, content->rule, content->is_row_major)
               .stride);
    gen_give(g, call, 1,
             call->count == 2 ? gen_operator(g, HLSL_MULTIPLY, TYPE_UINT, count, stride) : count);
    if (call->count == 3)
        gen_give(g, call, 2, stride);
}

/* Gives the count before a step up, and after a step down. */
static SpId count(Gen *g, const GenValue *handle, bool goes_up)
{
    SpId step = gen_uint(g, goes_up ? 1 : UINT32_MAX),
         pointer = gen_pointer(g, gen_counter(g, handle));
    SpId old = gen_effect(g, SpvOpAtomicIAdd, gen_type(g, TYPE_UINT), 0,
                          WORDS(pointer, gen_uint(g, SpvScopeDevice), gen_uint(g, 0), step));
    return goes_up ? old : gen_operator(g, HLSL_ADD, TYPE_UINT, old, step);
}

static const GenPlace *element_at(Gen *g, const GenValue *handle, SpId index)
{
    return gen_part_place(g, gen_content(g, handle), index);
}

static const GenPlace *bytes_at(Gen *g, const GenIntrinsic *call, const HlslType *type)
{
    const GenPlace *words = gen_content(g, call->arguments[0].value);
    return gen_new_place(g, (GenPlace){.kind = PLACE_BYTES,
                                       .type = type,
                                       .parent = words,
                                       .index = gen_argument(g, call, 1),
                                       .rule = RULE_PACKED,
                                       .is_row_major = g->options->row_major,
                                       .is_read_only = words->is_read_only});
}

static void append_vertex(Gen *g, const GenIntrinsic *call)
{
    const GenResource *stream = gen_resource(g, call->arguments[0].value);
    bool ends = call->id == STREAM_RestartStrip;
    if (!stream->output)
        return;
    if (!ends)
        gen_store(g, gen_stage_place(g, stream->output), call->arguments[1].value);
    if (g->entry->stream_count > 1)
        gen_effect(g, ends ? SpvOpEndStreamPrimitive : SpvOpEmitStreamVertex, 0, 0,
                   WORDS(gen_uint(g, stream->stream)));
    else
        gen_effect(g, ends ? SpvOpEndPrimitive : SpvOpEmitVertex, 0, 0, 0, NULL);
}

static void change_bytes(Gen *g, const GenIntrinsic *call)
{
    const HlslType *type = call->arguments[2].value->type;
    if (call->id <= RW_BYTES_Store4)
        gen_store(g, bytes_at(g, call, type), call->arguments[2].value);
    else if (hlsl_scalars[type->scalar].width == 64)
        gen_error(g, g->position,
                  "'%s' is not supported, since Vulkan sees a byte buffer as 32-bit words; use a "
                  "RWStructuredBuffer<uint64_t>",
                  call->name);
    else
        gen_atomic(g, call, gen_word_place(g, bytes_at(g, call, TYPE_UINT), 0), 2);
}

const GenValue *gen_buffer_method(Gen *g, const GenIntrinsic *call)
{
    const GenValue *handle = call->arguments[0].value;
    HlslIntrinsicId id = call->id;
    bool is_load = id == STRUCTURED_Load || (id >= BYTES_Load && id <= BYTES_Load4);
    if (is_load && call->count > 2)
        gen_error(g, g->position, "Vulkan gives no status for a load from this kind of buffer");
    if (is_load)
        return gen_load(g, id == STRUCTURED_Load ? element_at(g, handle, gen_argument(g, call, 1))
                                                 : bytes_at(g, call, call->type));
    if (id == COUNTED_IncrementCounter || id == COUNTED_DecrementCounter)
        return gen_value(g, TYPE_UINT, count(g, handle, id == COUNTED_IncrementCounter));
    if (id == CONSUME_Consume)
        return gen_load(g, element_at(g, handle, count(g, handle, false)));
    if (id == APPEND_Append)
        gen_store(g, element_at(g, handle, count(g, handle, true)), call->arguments[1].value);
    else if (id == ELEMENTS_GetDimensions || id == BYTES_GetDimensions)
        give_size(g, call);
    else if (id == STREAM_Append || id == STREAM_RestartStrip)
        append_vertex(g, call);
    else
        change_bytes(g, call);
    return NULL;
}
