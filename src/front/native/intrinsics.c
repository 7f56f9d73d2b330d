/* Hands each intrinsic to its family, and has those that belong to a stage. */
#include "front/native/generator.h"

SpId gen_argument(Gen *g, const GenIntrinsic *call, uint32_t index)
{
    return gen_id(g, call->arguments[index].value);
}

void gen_give(Gen *g, const GenIntrinsic *call, uint32_t index, SpId id)
{
    GenArgument *argument = &call->arguments[index];
    argument->value = gen_value(g, argument->expr->type, id);
}

SpId gen_by_rows(Gen *g, const GenIntrinsic *call, GenByRow *function)
{
    enum { MOST = 3 };
    const HlslType *matrix = call->count ? call->arguments[0].value->type : call->type;
    if (!gen_has_rows(matrix))
        return function(g, call);
    SpId rows[1 + MOST][4] = {0};
    for (unsigned row = 0; row < matrix->rows; row++) {
        GenArgument arguments[MOST] = {0};
        GenIntrinsic part = *call;
        part.arguments = arguments;
        part.type = call->type->kind == TYPE_VOID ? call->type : gen_row_type(call->type);
        for (uint32_t i = 0; i < call->count; i++) {
            arguments[i] = call->arguments[i];
            if (!arguments[i].place && gen_has_rows(arguments[i].value->type))
                arguments[i].value = gen_part(g, arguments[i].value, row);
        }
        rows[MOST][row] = function(g, &part);
        for (uint32_t i = 0; i < call->count; i++)
            rows[i][row] = arguments[i].place ? arguments[i].value->id : 0;
    }
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].place)
            gen_give(g, call, i,
                     gen_construct(g, gen_type(g, call->arguments[i].expr->type), matrix->rows,
                                   rows[i]));
    return rows[MOST][0] ? gen_construct(g, gen_type(g, call->type), matrix->rows, rows[MOST]) : 0;
}

bool gen_check_stage(Gen *g, const char *what, SpvExecutionModel model, const char *stage)
{
    if (g->entry->model != model && g->block)
        gen_error(g, g->position, "'%s' is only for %s shaders", what, stage);
    return g->entry->model == model;
}

/* Vulkan takes the derivatives of 32-bit floats only. */
static SpId derive(Gen *g, const GenIntrinsic *call)
{
    static const SpvOp ops[] = {SpvOpDPdx,       SpvOpDPdxCoarse, SpvOpDPdxFine, SpvOpDPdy,
                                SpvOpDPdyCoarse, SpvOpDPdyFine,   SpvOpFwidth};
    SpvOp op = ops[call->id - FN_ddx];
    const HlslType *wide = hlsl_with_scalar(call->type, HLSL_FLOAT);
    SpId id = gen_read(g, op, gen_type(g, wide), 0,
                       WORDS(gen_convert(g, gen_argument(g, call, 0), call->type, HLSL_FLOAT)));
    return gen_convert(g, gen_need(g, id, op > SpvOpFwidth ? SpvCapabilityDerivativeControl : 0),
                       wide, call->type->scalar);
}

void gen_discard(Gen *g, const void *unused)
{
    (void)unused;
    if (!gen_check_stage(g, "discard", SpvExecutionModelFragment, "pixel"))
        return;
    if (!sp_discard_demotes(g->options) || g->is_traced) {
        gen_terminate(g, SpvOpKill, 0, NULL);
    } else if (g->block) {
        gen_effect(g, SpvOpDemoteToHelperInvocation, 0, 0, 0, NULL);
        gen_need(g, 0, SpvCapabilityDemoteToHelperInvocation);
    }
}

static void clip(Gen *g, const GenValue *value)
{
    SpId is_negative =
        gen_operator(g, HLSL_LESS, value->type, gen_id(g, value), gen_number(g, value->type, 0));
    if (gen_check_stage(g, "clip", SpvExecutionModelFragment, "pixel"))
        gen_if(g, gen_any(g, hlsl_with_scalar(value->type, HLSL_BOOL), is_negative), HINT_NONE,
               gen_discard, NULL, NULL);
}

static void print(Gen *g, const GenIntrinsic *call)
{
    const HlslExpr *format = call->arguments[0].expr;
    while (format->kind == EXPR_VARIABLE && format->variable->initial &&
           format->variable->initial->position < format->position)
        format = format->variable->initial;
    if (format->kind != EXPR_STRING) {
        gen_error(g, format->position, "the format of 'printf' must be a constant string");
        return;
    }
    GenInst *text = gen_make_text(g, SpvOpString, true, 0, 0, NULL, format->text, (GenIds){0});
    uint32_t *words = SP_NEW(g->arena, uint32_t, call->count + 2);
    gen_append(&g->strings, text);
    words[0] = gen_import(g, "NonSemantic.DebugPrintf");
    words[1] = 1;
    words[2] = text->inst.result;
    for (uint32_t i = 1; i < call->count; i++)
        words[2 + i] = gen_argument(g, call, i);
    gen_effect(g, SpvOpExtInst, gen_void(g), 2, call->count + 2, words);
}

static void dispatch_mesh(Gen *g, const GenIntrinsic *call)
{
    if (!gen_check_stage(g, call->name, SpvExecutionModelTaskEXT, "amplification"))
        return;
    const HlslExpr *given = call->arguments[3].expr;
    const GenPlace *payload = gen_payload(g, given->type, SpvStorageClassTaskPayloadWorkgroupEXT);
    /* All threads have had their say only after the barrier, so shared memory is read again. */
    gen_barrier(g, FN_GroupMemoryBarrierWithGroupSync);
    const HlslVariable *root = hlsl_root(given);
    gen_store(g, payload,
              root && root->storage == STORAGE_GROUPSHARED ? gen_expression(g, given)
                                                           : call->arguments[3].value);
    gen_terminate(g, SpvOpEmitMeshTasksEXT,
                  WORDS(gen_argument(g, call, 0), gen_argument(g, call, 1),
                        gen_argument(g, call, 2), payload->index));
}

static SpId mark_nonuniform(Gen *g, const GenIntrinsic *call)
{
    SpId id = gen_argument(g, call, 0);
    if (gen_is_constant(g, id))
        return id;
    id = GEN_OP(SpvOpCopyObject, call->type, id);
    gen_inst(g, id)->is_nonuniform = true;
    return id;
}

static SpId run_in_stage(Gen *g, const GenIntrinsic *call)
{
    switch (call->id) {
    case FN_clip:
        clip(g, call->arguments[0].value);
        return 0;
    case FN_IsHelperLane:
        return g->entry->model == SpvExecutionModelFragment
                   ? gen_load_built_in(g, SpvBuiltInHelperInvocation, TYPE_BOOL, 0)
                   : gen_number(g, TYPE_BOOL, 0);
    case FN_NonUniformResourceIndex:
        return mark_nonuniform(g, call);
    case FN_CheckAccessFullyMapped:
        return gen_need(g,
                        GEN_OP(SpvOpImageSparseTexelsResident, TYPE_BOOL, gen_argument(g, call, 0)),
                        SpvCapabilitySparseResidency);
    case FN_printf:
        print(g, call);
        return 0;
    case FN_SetMeshOutputCounts:
        if (gen_check_stage(g, call->name, SpvExecutionModelMeshEXT, "mesh"))
            gen_effect(g, SpvOpSetMeshOutputsEXT, 0, 0,
                       WORDS(gen_argument(g, call, 0), gen_argument(g, call, 1)));
        return 0;
    case FN_DispatchMesh:
        dispatch_mesh(g, call);
        return 0;
    case FN_ReadClock:
        return gen_need(g,
                        gen_effect(g, SpvOpReadClockKHR, gen_type(g, call->type), 0,
                                   WORDS(gen_argument(g, call, 0))),
                        SpvCapabilityShaderClockKHR);
    default:
        return call->id <= FN_fwidth ? gen_by_rows(g, call, derive) : gen_interpolate(g, call);
    }
}

/* 0 if it gives nothing. The families stand in the order of HLSL_INTRINSICS. */
static SpId run_function(Gen *g, const GenIntrinsic *call)
{
    HlslIntrinsicId id = call->id;
    if (id <= FN_unpack_u8u32)
        return gen_by_rows(g, call, id <= FN_sincos ? gen_math : gen_bits);
    if (id <= FN_select)
        return gen_geometry(g, call);
    if (id <= FN_ReadClock)
        return run_in_stage(g, call);
    if (id >= FN_TraceRay)
        return id >= HLSL_FIRST_METHOD ? gen_ray_query(g, call) : gen_ray_intrinsic(g, call);
    if (id >= FN_WaveIsFirstLane)
        return id == FN_WaveMatch ? gen_wave_match(g, call->arguments[0].value)
                                  : gen_by_rows(g, call, gen_wave);
    if (id >= FN_InterlockedAdd)
        gen_atomic(g, call, call->arguments[0].place, 1);
    else
        gen_barrier(g, id);
    return 0;
}

const GenValue *gen_intrinsic(Gen *g, const HlslExpr *expr)
{
    GenIntrinsic call = {expr->intrinsic->id, expr->intrinsic->name, expr->type,
                         gen_arguments(g, expr), expr->count};
    const GenValue *result;
    if (call.id >= HLSL_FIRST_METHOD && call.id < QUERY_TraceRayInline) {
        result =
            call.id < STRUCTURED_Load ? gen_texture_method(g, &call) : gen_buffer_method(g, &call);
    } else {
        SpId id = run_function(g, &call);
        result = id ? gen_value(g, expr->type, id) : NULL;
    }
    gen_copy_out(g, call.arguments, call.count);
    return result ?: gen_filled(g, expr->type, NULL);
}
