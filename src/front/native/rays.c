/* Ray tracing: the intrinsics of its stages, and RayQuery. */
#include "front/native/generator.h"

/* A bit for each stage of a library, from ray generation on. */
enum {
    GENERATION = 1,
    INTERSECTION = 2,
    ANY_HIT = 4,
    CLOSEST_HIT = 8,
    MISS = 16,
    CALLABLE = 32,
    HITS = INTERSECTION | ANY_HIT | CLOSEST_HIT,
    RAYS = HITS | MISS,
    ALL_STAGES = RAYS | GENERATION | CALLABLE,
};

static const struct {
    unsigned stages;
    SpvBuiltIn built_in;
} intrinsics[HLSL_FIRST_METHOD] = {
    [FN_TraceRay] = {.stages = GENERATION | CLOSEST_HIT | MISS},
    [FN_ReportHit] = {.stages = INTERSECTION},
    [FN_CallShader] = {.stages = GENERATION | CLOSEST_HIT | MISS | CALLABLE},
    [FN_IgnoreHit] = {.stages = ANY_HIT},
    [FN_AcceptHitAndEndSearch] = {.stages = ANY_HIT},
    [FN_DispatchRaysIndex] = {ALL_STAGES, SpvBuiltInLaunchIdKHR},
    [FN_DispatchRaysDimensions] = {ALL_STAGES, SpvBuiltInLaunchSizeKHR},
    [FN_WorldRayOrigin] = {RAYS, SpvBuiltInWorldRayOriginKHR},
    [FN_WorldRayDirection] = {RAYS, SpvBuiltInWorldRayDirectionKHR},
    [FN_ObjectRayOrigin] = {HITS, SpvBuiltInObjectRayOriginKHR},
    [FN_ObjectRayDirection] = {HITS, SpvBuiltInObjectRayDirectionKHR},
    [FN_RayTMin] = {RAYS, SpvBuiltInRayTminKHR},
    [FN_RayTCurrent] = {RAYS, SpvBuiltInRayTmaxKHR},
    [FN_PrimitiveIndex] = {HITS, SpvBuiltInPrimitiveId},
    [FN_InstanceID] = {HITS, SpvBuiltInInstanceCustomIndexKHR},
    [FN_InstanceIndex] = {HITS, SpvBuiltInInstanceId},
    [FN_GeometryIndex] = {HITS, SpvBuiltInRayGeometryIndexKHR},
    [FN_HitKind] = {ANY_HIT | CLOSEST_HIT, SpvBuiltInHitKindKHR},
    [FN_RayFlags] = {RAYS, SpvBuiltInIncomingRayFlagsKHR},
    [FN_ObjectToWorld] = {HITS, SpvBuiltInObjectToWorldKHR},
    [FN_WorldToObject] = {HITS, SpvBuiltInWorldToObjectKHR},
    [FN_ObjectToWorld3x4] = {HITS, SpvBuiltInObjectToWorldKHR},
    [FN_WorldToObject3x4] = {HITS, SpvBuiltInWorldToObjectKHR},
    [FN_ObjectToWorld4x3] = {HITS, SpvBuiltInObjectToWorldKHR},
    [FN_WorldToObject4x3] = {HITS, SpvBuiltInWorldToObjectKHR},
};

/* Vulkan gives a transform as four vectors of three. */
static const HlslType *as_given(const HlslType *type)
{
    return type->kind == TYPE_MATRIX ? hlsl_matrix(HLSL_FLOAT, 4, 3) : type;
}

static SpId as_wanted(Gen *g, const HlslType *type, SpId id)
{
    return as_given(type) == type ? id : GEN_OP(SpvOpTranspose, type, id);
}

/* Origin, TMin, Direction and TMax are in the order that the instructions take. */
static void unpack_ray(Gen *g, const GenValue *ray, uint32_t *words)
{
    for (uint32_t i = 0; i < 4; i++)
        words[i] = gen_id(g, gen_part(g, ray, i));
}

/* The payload is the last argument, and its variable the last operand. */
static void pass_payload(Gen *g, const GenIntrinsic *call, SpvOp op, SpvStorageClass storage,
                         size_t count, uint32_t *words)
{
    const GenPlace *own = call->arguments[call->count - 1].place,
                   *payload = gen_payload(g, own->type, storage);
    gen_store(g, payload, gen_load(g, own));
    words[count - 1] = payload->index;
    gen_effect(g, op, 0, 0, count, words);
    gen_store(g, own, gen_load(g, payload));
}

static void trace(Gen *g, const GenIntrinsic *call)
{
    uint32_t words[11] = {gen_load_opaque(g, call->arguments[0].value)};
    for (uint32_t i = 1; i < 6; i++)
        words[i] = gen_argument(g, call, i);
    unpack_ray(g, call->arguments[6].value, words + 6);
    pass_payload(g, call, SpvOpTraceRayKHR, SpvStorageClassRayPayloadKHR, SP_COUNT_OF(words),
                 words);
}

SpId gen_ray_intrinsic(Gen *g, const GenIntrinsic *call)
{
    unsigned stage = g->entry->model - SpvExecutionModelRayGenerationKHR;
    if (stage > 5 || !(intrinsics[call->id].stages >> stage & 1)) {
        if (g->block)
            gen_error(g, g->position, "'%s' cannot be called in this kind of shader", call->name);
        return 0;
    }
    if (intrinsics[call->id].built_in)
        return as_wanted(
            g, call->type,
            gen_load_built_in(g, intrinsics[call->id].built_in, as_given(call->type), 0));
    if (call->id == FN_ReportHit) {
        const GenValue *attributes = call->arguments[2].value;
        gen_store(g, gen_payload(g, attributes->type, SpvStorageClassHitAttributeKHR), attributes);
        return gen_effect(g, SpvOpReportIntersectionKHR, gen_type(g, TYPE_BOOL), 0,
                          WORDS(gen_argument(g, call, 0), gen_argument(g, call, 1)));
    }
    if (call->id == FN_TraceRay)
        trace(g, call);
    else if (call->id == FN_CallShader)
        pass_payload(g, call, SpvOpExecuteCallableKHR, SpvStorageClassCallableDataKHR,
                     WORDS(gen_argument(g, call, 0), 0));
    else
        gen_terminate(g,
                      call->id == FN_IgnoreHit ? SpvOpIgnoreIntersectionKHR : SpvOpTerminateRayKHR,
                      0, NULL);
    return 0;
}

/* In the order of HLSL_HIT_METHODS. */
static const SpvOp hit_queries[] = {
    SpvOpRayQueryGetIntersectionInstanceIdKHR,
    SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR,
    SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
    SpvOpRayQueryGetIntersectionGeometryIndexKHR,
    SpvOpRayQueryGetIntersectionPrimitiveIndexKHR,
    SpvOpRayQueryGetIntersectionObjectRayOriginKHR,
    SpvOpRayQueryGetIntersectionObjectRayDirectionKHR,
    SpvOpRayQueryGetIntersectionBarycentricsKHR,
    SpvOpRayQueryGetIntersectionFrontFaceKHR,
    SpvOpRayQueryGetIntersectionObjectToWorldKHR,
    SpvOpRayQueryGetIntersectionObjectToWorldKHR,
    SpvOpRayQueryGetIntersectionWorldToObjectKHR,
    SpvOpRayQueryGetIntersectionWorldToObjectKHR,
};

static SpId ask_about_hit(Gen *g, const GenIntrinsic *call, SpId query)
{
    bool is_general = call->id < QUERY_CandidateInstanceIndex;
    unsigned step = call->id - (is_general ? QUERY_CandidateType : QUERY_CandidateInstanceIndex);
    SpvOp op = !is_general ? hit_queries[step % SP_COUNT_OF(hit_queries)]
               : step < 2  ? SpvOpRayQueryGetIntersectionTypeKHR
                           : SpvOpRayQueryGetIntersectionTKHR;
    bool is_committed = is_general ? step % 2 : step >= SP_COUNT_OF(hit_queries);
    return as_wanted(g, call->type,
                     gen_read(g, op, gen_type(g, as_given(call->type)), 0,
                              WORDS(query, gen_uint(g, is_committed))));
}

SpId gen_ray_query(Gen *g, const GenIntrinsic *call)
{
    static const SpvOp plain[] = {SpvOpRayQueryInitializeKHR,
                                  SpvOpRayQueryProceedKHR,
                                  SpvOpRayQueryTerminateKHR,
                                  SpvOpRayQueryConfirmIntersectionKHR,
                                  SpvOpRayQueryGenerateIntersectionKHR,
                                  SpvOpRayQueryGetRayFlagsKHR,
                                  SpvOpRayQueryGetWorldRayOriginKHR,
                                  SpvOpRayQueryGetWorldRayDirectionKHR,
                                  SpvOpRayQueryGetRayTMinKHR,
                                  SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR};
    const GenValue *handle = call->arguments[0].value;
    uint32_t words[8] = {gen_resource(g, handle)->variable}, count = call->count;
    if (call->id >= QUERY_CandidateType)
        return ask_about_hit(g, call, words[0]);
    if (call->id == QUERY_TraceRayInline) {
        words[1] = gen_load_opaque(g, call->arguments[1].value);
        words[2] = gen_operator(g, HLSL_BIT_OR, TYPE_UINT, gen_argument(g, call, 2),
                                gen_uint(g, handle->type->length));
        words[3] = gen_argument(g, call, 3);
        unpack_ray(g, call->arguments[4].value, words + 4);
        count = SP_COUNT_OF(words);
    } else if (count > 1) {
        words[1] = gen_argument(g, call, 1);
    }
    SpId type = call->type->kind == TYPE_VOID ? 0 : gen_type(g, call->type);
    SpId result = (call->id < QUERY_RayFlags ? gen_effect : gen_read)(
        g, plain[call->id - QUERY_TraceRayInline], type, 0, count, words);
    return call->id == QUERY_CandidateProceduralPrimitiveNonOpaque
               ? gen_operator(g, HLSL_NOT, TYPE_BOOL, result, 0)
               : result;
}
