#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct OutlineParameters
{
    float4 LineSettings[16];
    float CreaseCosine;
    float DepthThreshold;
};

struct View
{
    float4x4 View_WorldToClip;
    float4x4 View_PreviousWorldToClip;
    float4x4 View_ClipToWorld;
    float4x4 View_ViewToWorld;
    packed_float3 View_CameraPosition;
    float View_Time;
    packed_float3 View_FogColor;
    float View_FogDensity;
    packed_float3 View_LightDirection;
    float View_FogHeightFalloff;
    float3 View_LightColor;
    float3 View_SkyColor;
    float3 View_GroundColor;
    float2 View_ViewSize;
};

struct MainPS_out
{
    float4 _entryPointOutput [[color(0)]];
};

struct MainPS_in
{
    float2 In_UV [[user(locn0)]];
};

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant View& cb_View [[buffer(0)]], constant OutlineParameters& cb_OutlineParameters [[buffer(2)]], texture2d<float> GBuffers_GBufferATextureNonMS [[texture(0)]], texture2d<float> GBuffers_GBufferCellATextureNonMS [[texture(1)]], texture2d<float> GBuffers_SceneDepthTextureNonMS [[texture(2)]], texture2d<float> GBuffers_SceneColorTexture [[texture(3)]], sampler GBuffers_SceneColorTextureSampler [[sampler(0)]], float4 gl_FragCoord [[position]])
{
    MainPS_out out = {};
    int3 _1tqax = int3(int2(uint2(gl_FragCoord.xy)), 0);
    float4 _1v9j3 = GBuffers_SceneDepthTextureNonMS.read(uint2(_1tqax.xy), 0);
    float _2tjzn = _1v9j3.x;
    float3 _4s7mk = (GBuffers_GBufferATextureNonMS.read(uint2(_1tqax.xy), 0).xyz * 2.0) - float3(1.0);
    float3 _9t4bj = _4s7mk * rsqrt(fast::max(dot(_4s7mk, _4s7mk), 9.9999999600419720025001879548654e-13));
    float2 _3sz86;
    float _62wp1;
    _3sz86 = float2(cb_OutlineParameters.LineSettings[0u].w, 0.0);
    _62wp1 = 0.0;
    float _0vid4;
    float2 _12j4a;
    for (int _0tue8 = 0; _0tue8 < 4; _3sz86 = _12j4a, _0tue8++, _62wp1 = _0vid4)
    {
        int3 _80fsk = int3(int2(uint2(fast::max(fast::min(gl_FragCoord.xy + _3sz86, cb_View.View_ViewSize - float2(0.5)), float2(0.0)))), 0);
        float3 _4h0g3 = (GBuffers_GBufferATextureNonMS.read(uint2(_80fsk.xy), 0).xyz * 2.0) - float3(1.0);
        float _3c3bl = ((1.0 / fast::max(dot(float4(cb_View.View_ClipToWorld[0][3], cb_View.View_ClipToWorld[1][3], cb_View.View_ClipToWorld[2][3], cb_View.View_ClipToWorld[3][3]).zw, float2(GBuffers_SceneDepthTextureNonMS.read(uint2(_80fsk.xy), 0).x, 1.0)), 9.9999999392252902907785028219223e-09)) / (1.0 / fast::max(dot(float4(cb_View.View_ClipToWorld[0][3], cb_View.View_ClipToWorld[1][3], cb_View.View_ClipToWorld[2][3], cb_View.View_ClipToWorld[3][3]).zw, float2(_2tjzn, 1.0)), 9.9999999392252902907785028219223e-09))) - 1.0;
        _0vid4 = ((_3c3bl > cb_OutlineParameters.DepthThreshold) || ((_3c3bl >= (-cb_OutlineParameters.DepthThreshold)) && ((dot(_9t4bj, _4h0g3 * rsqrt(fast::max(dot(_4h0g3, _4h0g3), 9.9999999600419720025001879548654e-13))) < cb_OutlineParameters.CreaseCosine) || false))) ? 1.0 : _62wp1;
        _12j4a = float2(-_3sz86.y, _3sz86.x);
    }
    out._entryPointOutput = float4(mix(GBuffers_SceneColorTexture.sample(GBuffers_SceneColorTextureSampler, in.In_UV, level(0.0)).xyz, cb_OutlineParameters.LineSettings[0u].xyz, float3(_62wp1 * (1.0 - GBuffers_GBufferCellATextureNonMS.read(uint2(_1tqax.xy), 0).w))), 1.0);
    return out;
}

