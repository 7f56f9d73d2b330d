/* The intrinsics and the methods of built-in objects, as a table.
 *
 * X(name, generic, signatures): each form is "result(parameters)", and ';' parts forms.
 *
 *   T         the generic type, whose components and shape all its arguments settle together
 *   V  M      the same, where only a vector or scalar, or only a matrix, will do
 *   S  S3     one of its components, and three
 *   int*      its shape, of other components
 *   E  E4     the object's element type, and four of its components
 *   floatC    a texture's coordinate, with its layer; intL adds the level
 *   floatD    a value for each dimension, without the layer; a cube has no `offset`
 *   >x  &x    an `out` parameter, and one that is worked on in place
 *   [         the rest may be left out
 *
 * An empty signature means that intrinsic_calls.c has a rule of its own for it. */
#ifndef SHADERPERM_HLSL_INTRINSICS_H
#define SHADERPERM_HLSL_INTRINSICS_H

#include <stdint.h>

/* What T's components can be. Others are converted, except for the BITS kinds. */
typedef enum {
    GENERIC_NONE,
    GENERIC_ANY,
    GENERIC_NUMBER,
    GENERIC_FLOAT, /* but not double */
    GENERIC_REAL,
    GENERIC_FLOAT32,
    GENERIC_DOUBLE,
    GENERIC_INTEGER,
    GENERIC_UNSIGNED,
    GENERIC_UINT,
    GENERIC_BOOL,
    GENERIC_BITS16,
    GENERIC_BITS32,
    GENERIC_ATOMIC, /* the type of the destination */
} HlslGeneric;

// clang-format off
#define HLSL_INTRINSICS(X) \
    X(abs, NUMBER, "T(T)") X(acos, FLOAT, "T(T)") X(asin, FLOAT, "T(T)") X(atan, FLOAT, "T(T)") \
    X(atan2, FLOAT, "T(T,T)") X(ceil, FLOAT, "T(T)") X(clamp, NUMBER, "T(T,T,T)") \
    X(cos, FLOAT, "T(T)") X(cosh, FLOAT, "T(T)") X(degrees, FLOAT, "T(T)") X(exp, FLOAT, "T(T)") \
    X(exp2, FLOAT, "T(T)") X(floor, FLOAT, "T(T)") X(fma, DOUBLE, "T(T,T,T)") \
    X(fmod, FLOAT, "T(T,T)") X(frac, FLOAT, "T(T)") X(ldexp, FLOAT, "T(T,T)") \
    X(lerp, FLOAT, "T(T,T,T)") X(log, FLOAT, "T(T)") X(log10, FLOAT, "T(T)") X(log2, FLOAT, "T(T)") \
    X(mad, NUMBER, "T(T,T,T)") X(max, NUMBER, "T(T,T)") X(min, NUMBER, "T(T,T)") \
    X(pow, FLOAT, "T(T,T)") X(radians, FLOAT, "T(T)") X(rcp, REAL, "T(T)") X(round, FLOAT, "T(T)") \
    X(rsqrt, FLOAT, "T(T)") X(saturate, REAL, "T(T)") X(sign, NUMBER, "int*(T)") \
    X(sin, FLOAT, "T(T)") X(sinh, FLOAT, "T(T)") X(smoothstep, FLOAT, "T(T,T,T)") \
    X(sqrt, FLOAT, "T(T)") X(step, FLOAT, "T(T,T)") X(tan, FLOAT, "T(T)") X(tanh, FLOAT, "T(T)") \
    X(trunc, FLOAT, "T(T)") X(isfinite, FLOAT, "bool*(T)") X(isinf, FLOAT, "bool*(T)") \
    X(isnan, FLOAT, "bool*(T)") X(isnormal, FLOAT, "bool*(T)") X(frexp, FLOAT32, "T(T,>T)") \
    X(modf, FLOAT, "T(T,>T)") X(sincos, FLOAT, "void(T,>T,>T)") \
    \
    X(asdouble, UINT, "double*(T,T)") X(asfloat, BITS32, "float*(T)") X(asint, BITS32, "int*(T)") \
    X(asuint, BITS32, "uint*(T);void(double*,>uint*,>uint*)") X(asfloat16, BITS16, "float16_t*(T)") \
    X(asint16, BITS16, "int16_t*(T)") X(asuint16, BITS16, "uint16_t*(T)") \
    X(countbits, INTEGER, "uint*(T)") X(firstbithigh, INTEGER, "uint*(T)") \
    X(firstbitlow, INTEGER, "uint*(T)") X(reversebits, INTEGER, "T(T)") \
    X(f16tof32, UINT, "float*(T)") X(f32tof16, FLOAT32, "uint*(T)") \
    X(AddUint64, UINT, "V(V,V)") X(msad4, NONE, "uint4(uint,uint2,uint4)") \
    X(D3DCOLORtoUBYTE4, NONE, "int4(float4)") X(dot2add, NONE, "float(half2,half2,float)") \
    X(dot4add_i8packed, NONE, "int(uint,uint,int)") X(dot4add_u8packed, NONE, "uint(uint,uint,uint)") \
    X(pack_s8, INTEGER, "uint(S4)") X(pack_u8, INTEGER, "uint(S4)") \
    X(pack_clamp_s8, INTEGER, "uint(S4)") X(pack_clamp_u8, INTEGER, "uint(S4)") \
    X(unpack_s8s16, NONE, "int16_t4(uint)") X(unpack_u8u16, NONE, "uint16_t4(uint)") \
    X(unpack_s8s32, NONE, "int4(uint)") X(unpack_u8u32, NONE, "uint4(uint)") \
    \
    X(all, ANY, "bool(T)") X(any, ANY, "bool(T)") X(cross, FLOAT, "S3(S3,S3)") \
    X(determinant, FLOAT, "S(M)") X(distance, FLOAT, "S(V,V)") X(dot, NUMBER, "S(V,V)") \
    X(dst, NUMBER, "S4(S4,S4)") X(faceforward, FLOAT, "V(V,V,V)") X(length, FLOAT, "S(V)") \
    X(lit, FLOAT, "S4(S,S,S)") X(mul, NUMBER, "") X(normalize, FLOAT, "V(V)") \
    X(reflect, FLOAT, "V(V,V)") X(refract, FLOAT, "V(V,V,S)") X(transpose, ANY, "") \
    X(and, BOOL, "T(T,T)") X(or, BOOL, "T(T,T)") X(select, ANY, "T(bool*,T,T)") \
    \
    X(ddx, FLOAT, "T(T)") X(ddx_coarse, FLOAT, "T(T)") X(ddx_fine, FLOAT, "T(T)") \
    X(ddy, FLOAT, "T(T)") X(ddy_coarse, FLOAT, "T(T)") X(ddy_fine, FLOAT, "T(T)") \
    X(fwidth, FLOAT, "T(T)") X(clip, FLOAT, "void(T)") X(IsHelperLane, NONE, "bool()") \
    X(EvaluateAttributeAtSample, NUMBER, "T(T,uint)") X(EvaluateAttributeCentroid, NUMBER, "T(T)") \
    X(EvaluateAttributeSnapped, NUMBER, "T(T,int2)") X(GetAttributeAtVertex, ANY, "T(T,uint)") \
    X(NonUniformResourceIndex, ANY, "T(T)") X(CheckAccessFullyMapped, NONE, "bool(uint)") \
    X(printf, NONE, "") X(SetMeshOutputCounts, NONE, "void(uint,uint)") \
    X(DispatchMesh, NONE, "void(uint,uint,uint,struct)") X(ReadClock, NONE, "uint64_t(uint)") \
    \
    X(AllMemoryBarrier, NONE, "void()") X(AllMemoryBarrierWithGroupSync, NONE, "void()") \
    X(DeviceMemoryBarrier, NONE, "void()") X(DeviceMemoryBarrierWithGroupSync, NONE, "void()") \
    X(GroupMemoryBarrier, NONE, "void()") X(GroupMemoryBarrierWithGroupSync, NONE, "void()") \
    X(InterlockedAdd, ATOMIC, "void(&S,S,[>S)") X(InterlockedAnd, ATOMIC, "void(&S,S,[>S)") \
    X(InterlockedOr, ATOMIC, "void(&S,S,[>S)") X(InterlockedXor, ATOMIC, "void(&S,S,[>S)") \
    X(InterlockedMin, ATOMIC, "void(&S,S,[>S)") X(InterlockedMax, ATOMIC, "void(&S,S,[>S)") \
    X(InterlockedExchange, ATOMIC, "void(&S,S,>S)") \
    X(InterlockedCompareStore, ATOMIC, "void(&S,S,S)") \
    X(InterlockedCompareExchange, ATOMIC, "void(&S,S,S,>S)") \
    X(InterlockedCompareStoreFloatBitwise, ATOMIC, "void(&S,S,S)") \
    X(InterlockedCompareExchangeFloatBitwise, ATOMIC, "void(&S,S,S,>S)") \
    \
    X(WaveIsFirstLane, NONE, "bool()") X(WaveGetLaneIndex, NONE, "uint()") \
    X(WaveGetLaneCount, NONE, "uint()") X(WaveActiveAnyTrue, NONE, "bool(bool)") \
    X(WaveActiveAllTrue, NONE, "bool(bool)") X(WaveActiveAllEqual, ANY, "bool*(T)") \
    X(WaveActiveBallot, NONE, "uint4(bool)") X(WaveReadLaneAt, ANY, "T(T,uint)") \
    X(WaveReadLaneFirst, ANY, "T(T)") X(WaveActiveCountBits, NONE, "uint(bool)") \
    X(WaveActiveSum, NUMBER, "T(T)") X(WaveActiveProduct, NUMBER, "T(T)") \
    X(WaveActiveBitAnd, UNSIGNED, "T(T)") X(WaveActiveBitOr, UNSIGNED, "T(T)") \
    X(WaveActiveBitXor, UNSIGNED, "T(T)") X(WaveActiveMin, NUMBER, "T(T)") \
    X(WaveActiveMax, NUMBER, "T(T)") X(WavePrefixCountBits, NONE, "uint(bool)") \
    X(WavePrefixSum, NUMBER, "T(T)") X(WavePrefixProduct, NUMBER, "T(T)") \
    X(WaveMatch, NUMBER, "uint4(T)") X(WaveMultiPrefixBitAnd, INTEGER, "T(T,uint4)") \
    X(WaveMultiPrefixBitOr, INTEGER, "T(T,uint4)") X(WaveMultiPrefixBitXor, INTEGER, "T(T,uint4)") \
    X(WaveMultiPrefixProduct, NUMBER, "T(T,uint4)") X(WaveMultiPrefixSum, NUMBER, "T(T,uint4)") \
    X(WaveMultiPrefixCountBits, NONE, "uint(bool,uint4)") X(QuadReadLaneAt, NUMBER, "T(T,uint)") \
    X(QuadReadAcrossX, NUMBER, "T(T)") X(QuadReadAcrossY, NUMBER, "T(T)") \
    X(QuadReadAcrossDiagonal, NUMBER, "T(T)") X(QuadAny, NONE, "bool(bool)") \
    X(QuadAll, NONE, "bool(bool)") \
    \
    X(TraceRay, NONE, "void(scene,uint,uint,uint,uint,uint,RayDesc,&struct)") \
    X(ReportHit, NONE, "bool(float,uint,struct)") X(CallShader, NONE, "void(uint,&struct)") \
    X(IgnoreHit, NONE, "void()") X(AcceptHitAndEndSearch, NONE, "void()") \
    X(DispatchRaysIndex, NONE, "uint3()") X(DispatchRaysDimensions, NONE, "uint3()") \
    X(WorldRayOrigin, NONE, "float3()") X(WorldRayDirection, NONE, "float3()") \
    X(ObjectRayOrigin, NONE, "float3()") X(ObjectRayDirection, NONE, "float3()") \
    X(RayTMin, NONE, "float()") X(RayTCurrent, NONE, "float()") X(PrimitiveIndex, NONE, "uint()") \
    X(InstanceID, NONE, "uint()") X(InstanceIndex, NONE, "uint()") X(GeometryIndex, NONE, "uint()") \
    X(HitKind, NONE, "uint()") X(RayFlags, NONE, "uint()") X(ObjectToWorld, NONE, "float3x4()") \
    X(WorldToObject, NONE, "float3x4()") X(ObjectToWorld3x4, NONE, "float3x4()") \
    X(WorldToObject3x4, NONE, "float3x4()") X(ObjectToWorld4x3, NONE, "float4x3()") \
    X(WorldToObject4x3, NONE, "float4x3()")

/* X(objects, name, signatures). A Load's last parameter is its status. */
#define HLSL_METHODS(X) \
    X(SAMPLED, Sample, "E(sampler,floatC,[offset,float,>uint)") \
    X(SAMPLED, SampleBias, "E(sampler,floatC,float,[offset,float,>uint)") \
    X(SAMPLED, SampleLevel, "E(sampler,floatC,float,[offset,>uint)") \
    X(SAMPLED, SampleGrad, "E(sampler,floatC,floatD,floatD,[offset,float,>uint)") \
    X(COMPARED, SampleCmp, "float(comparer,floatC,float,[offset,float,>uint)") \
    X(COMPARED, SampleCmpBias, "float(comparer,floatC,float,float,[offset,float,>uint)") \
    X(COMPARED, SampleCmpGrad, "float(comparer,floatC,float,floatD,floatD,[offset,float,>uint)") \
    X(COMPARED, SampleCmpLevel, "float(comparer,floatC,float,float,[offset,>uint)") \
    X(COMPARED, SampleCmpLevelZero, "float(comparer,floatC,float,[offset,>uint)") \
    X(SAMPLED, CalculateLevelOfDetail, "float(sampler,floatD);float(comparer,floatD)") \
    X(SAMPLED, CalculateLevelOfDetailUnclamped, "float(sampler,floatD);float(comparer,floatD)") \
    X(GATHERED, Gather, "E4(sampler,floatC,[offset,>uint)") \
    X(GATHERED, GatherRed, HLSL_GATHER("sampler,floatC")) \
    X(GATHERED, GatherGreen, HLSL_GATHER("sampler,floatC")) \
    X(GATHERED, GatherBlue, HLSL_GATHER("sampler,floatC")) \
    X(GATHERED, GatherAlpha, HLSL_GATHER("sampler,floatC")) \
    X(GATHERED, GatherCmp, "E4(comparer,floatC,float,[offset,>uint)") \
    X(GATHERED, GatherCmpRed, HLSL_GATHER("comparer,floatC,float")) \
    X(MIPPED, Load, "E(intL,[offset,>uint)") \
    X(MULTISAMPLED, Load, "E(intC,int,[offset,>uint)") \
    X(MULTISAMPLED, GetSamplePosition, "float2(int)") \
    X(UNMIPPED, Load, "E(intC,[>uint)") \
    X(TEXTURE, GetDimensions, "") \
    X(SUBPASS, SubpassLoad, "E()") X(SUBPASS_MS, SubpassLoad, "E(int)") \
    \
    X(STRUCTURED, Load, "E(int,[>uint)") X(ELEMENTS, GetDimensions, "void(>uint,>uint)") \
    X(COUNTED, IncrementCounter, "uint()") X(COUNTED, DecrementCounter, "uint()") \
    X(APPEND, Append, "void(E)") X(CONSUME, Consume, "E()") \
    X(BYTES, GetDimensions, "void(>uint)") X(BYTES, Load, "E(uint,[>uint)") \
    X(BYTES, Load2, "uint2(uint,[>uint)") X(BYTES, Load3, "uint3(uint,[>uint)") \
    X(BYTES, Load4, "uint4(uint,[>uint)") X(RW_BYTES, Store, "void(uint,E)") \
    X(RW_BYTES, Store2, "void(uint,uint2)") X(RW_BYTES, Store3, "void(uint,uint3)") \
    X(RW_BYTES, Store4, "void(uint,uint4)") \
    HLSL_BYTE_ATOMICS(X, , "uint") HLSL_BYTE_ATOMICS(X, 64, "uint64_t") \
    X(RW_BYTES, InterlockedExchangeFloat, "void(uint,float,>float)") \
    X(RW_BYTES, InterlockedCompareStoreFloatBitwise, "void(uint,float,float)") \
    X(RW_BYTES, InterlockedCompareExchangeFloatBitwise, "void(uint,float,float,>float)") \
    X(STREAM, Append, "void(E)") X(STREAM, RestartStrip, "void()") \
    \
    X(QUERY, TraceRayInline, "void(scene,uint,uint,RayDesc)") X(QUERY, Proceed, "bool()") \
    X(QUERY, Abort, "void()") X(QUERY, CommitNonOpaqueTriangleHit, "void()") \
    X(QUERY, CommitProceduralPrimitiveHit, "void(float)") X(QUERY, RayFlags, "uint()") \
    X(QUERY, WorldRayOrigin, "float3()") X(QUERY, WorldRayDirection, "float3()") \
    X(QUERY, RayTMin, "float()") X(QUERY, CandidateProceduralPrimitiveNonOpaque, "bool()") \
    X(QUERY, CandidateType, "uint()") X(QUERY, CommittedStatus, "uint()") \
    X(QUERY, CandidateTriangleRayT, "float()") X(QUERY, CommittedRayT, "float()") \
    HLSL_HIT_METHODS(X, Candidate) HLSL_HIT_METHODS(X, Committed)

#define HLSL_GATHER(first) "E4(" first ",[offset,>uint);E4(" first ",intD,intD,intD,intD,[>uint)"

#define HLSL_BYTE_ATOMICS(X, bits, U) \
    X(RW_BYTES, InterlockedAdd##bits, "void(uint," U ",[>" U ")") \
    X(RW_BYTES, InterlockedAnd##bits, "void(uint," U ",[>" U ")") \
    X(RW_BYTES, InterlockedOr##bits, "void(uint," U ",[>" U ")") \
    X(RW_BYTES, InterlockedXor##bits, "void(uint," U ",[>" U ")") \
    X(RW_BYTES, InterlockedMin##bits, "void(uint,S,[>S)") \
    X(RW_BYTES, InterlockedMax##bits, "void(uint,S,[>S)") \
    X(RW_BYTES, InterlockedExchange##bits, "void(uint," U ",>" U ")") \
    X(RW_BYTES, InterlockedCompareStore##bits, "void(uint," U "," U ")") \
    X(RW_BYTES, InterlockedCompareExchange##bits, "void(uint," U "," U ",>" U ")")

#define HLSL_HIT_METHODS(X, hit) \
    X(QUERY, hit##InstanceIndex, "uint()") X(QUERY, hit##InstanceID, "uint()") \
    X(QUERY, hit##InstanceContributionToHitGroupIndex, "uint()") \
    X(QUERY, hit##GeometryIndex, "uint()") X(QUERY, hit##PrimitiveIndex, "uint()") \
    X(QUERY, hit##ObjectRayOrigin, "float3()") X(QUERY, hit##ObjectRayDirection, "float3()") \
    X(QUERY, hit##TriangleBarycentrics, "float2()") X(QUERY, hit##TriangleFrontFace, "bool()") \
    X(QUERY, hit##ObjectToWorld3x4, "float3x4()") X(QUERY, hit##ObjectToWorld4x3, "float4x3()") \
    X(QUERY, hit##WorldToObject3x4, "float3x4()") X(QUERY, hit##WorldToObject4x3, "float4x3()")

#define HLSL_INTRINSIC_ID(name, generic, signatures) FN_##name,
#define HLSL_METHOD_ID(objects, name, signatures) objects##_##name,
typedef enum {
    HLSL_INTRINSICS(HLSL_INTRINSIC_ID) HLSL_METHODS(HLSL_METHOD_ID) HLSL_INTRINSIC_COUNT,
    HLSL_FIRST_METHOD = SAMPLED_Sample,
} HlslIntrinsicId;

typedef enum {
    ON_NOTHING, ON_SAMPLED, ON_COMPARED, ON_GATHERED, ON_MIPPED, ON_MULTISAMPLED, ON_UNMIPPED,
    ON_TEXTURE, ON_SUBPASS, ON_SUBPASS_MS, ON_STRUCTURED, ON_ELEMENTS, ON_COUNTED, ON_APPEND,
    ON_CONSUME, ON_BYTES, ON_RW_BYTES, ON_STREAM, ON_QUERY,
} HlslReceiver;
// clang-format on

typedef struct {
    const char *name, *signatures;
    HlslIntrinsicId id;
    HlslGeneric generic;
    HlslReceiver receiver;
} HlslIntrinsic;

extern const HlslIntrinsic hlsl_intrinsics[HLSL_INTRINSIC_COUNT];

#endif
