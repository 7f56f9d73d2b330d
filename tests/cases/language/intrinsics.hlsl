// case reals
// gives: 3 0.5 8 3 0.25 -2 2 -1.5 2.5 0.5 1 12 0.785 5 0 0 1 1 1 0.75 2 0 1 2
void test() {
    put(sqrt(z + 9)); put(rsqrt(z + 4)); put(pow(z + 2, 3)); put(log2(z + 8)); put(frac(z - 1.75)); put(floor(z - 1.5)); put(round(z + 2.25));
    put(fmod(z - 5.5, 2)); put(lerp(z + 2, 4, 0.25)); put(smoothstep(0, 2, z + 1)); put(step(1, z + 1)); put(ldexp(z + 3, 2));
    put(atan2(z + 1, 1)); put(length(float2(z + 3, 4))); put3(cross(float3(z + 1, 0, 0), float3(0, 1, 0)));
    put2(reflect(float2(z + 1, -1), float2(0, 1)));
    float whole; put(modf(z + 2.75, whole)); put(whole); float s, c; sincos(z, s, c); put(s); put(c); put(log10(z + 100));
}

// case bits
// gives: 3 2 4 3 128 15360 2 1 0
void test() {
    put(countbits(uz + 28)); put(firstbitlow(uz + 28)); put(firstbithigh(uz + 28)); put(firstbithigh(iz - 9)); put(reversebits(uz + 1) >> 24);
    put(f32tof16(z + 1)); put(f16tof32(uz + 0x4000)); put(isinf(asfloat(uz + 0x7f800000))); put(isnan(z));
}

// case packed
// keys: "shader_model": "6_6"
// gives: 1 2 3 4 -1 255 7 8 9 10
void test() {
    put4(unpack_u8u32(pack_u8(uint4(uz + 257, 2, 3, 4)))); put(unpack_s8s32(pack_s8(int4(iz - 1, 0, 0, 0))).x);
    put(unpack_u8u32(pack_clamp_u8(int4(iz + 300, 0, 0, 0))).x); put4(msad4(uz, uint2(1, 2), uint4(7, 8, 9, 10)));
}

// case packed-dot-products
// not DXC: it uses an extension that lavapipe lacks
// gives: 21 -1
void test() { put(dot4add_u8packed(uz + 0x01020304, 0x02020202, 1)); put(dot4add_i8packed(uz + 0xff, 2, 1)); }

// case atomics
// gives: 5 7 7 9 9 4 0 3
groupshared uint total;
RWStructuredBuffer<uint> Words : register(u1);
RWStructuredBuffer<uint> words() { return Words; }
void test() {
    uint old; total = 5;
    InterlockedAdd(total, 2, old); put(old); put(total);
    InterlockedMax(total, 9, words()[0]); put(Words[0]); put(total);
    InterlockedCompareExchange(total, 9, 4, old); put(old); put(total);
    InterlockedOr(Words[1], 3, old); put(old); put(Words[1]);
}

// case waves
// gives: 10 6 4 15 2 2 1
RWStructuredBuffer<float> Out : register(u0);
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
    float results[7] = { WaveActiveSum(lane + 1), WavePrefixSum(lane + 1), WaveActiveMax(lane + 1), WaveActiveBallot(true).x,
                         WaveReadLaneAt(lane, 2), lane > 1 ? WaveActiveCountBits(true) : 0, WaveActiveAnyTrue(lane == 1) };
    if (lane == 3) { Out[0] = 7; for (int i = 0; i < 7; i++) Out[i + 1] = results[i]; }
}

// case quads-and-derivatives
// keys: "stage": "pixel"
// has: OpGroupNonUniformQuadSwap
// has: OpGroupNonUniformQuadBroadcast
// has: OpDPdxFine
// has: OpDPdyCoarse
// has: OpFwidth
float4 main(float x : X) : SV_Target { return QuadReadAcrossX(x) + QuadReadLaneAt(x, 2) + ddx_fine(x) + ddy_coarse(x) + fwidth(x); }

// case ray-query
// keys: "vulkan_version": "1.2"
// has: OpRayQueryInitializeKHR
// has: OpRayQueryProceedKHR
// has: OpRayQueryConfirmIntersectionKHR
// has: OpRayQueryGetIntersectionTKHR %float \S+ %u?int_1
RaytracingAccelerationStructure Scene : register(t1);
void test() {
    RayQuery<RAY_FLAG_NONE> query; RayDesc ray = { 0, 0, 0, z, 0, 0, 1, 100 };
    query.TraceRayInline(Scene, 0, 0xff, ray);
    while (query.Proceed()) query.CommitNonOpaqueTriangleHit();
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) put(query.CommittedRayT());
}
