#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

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

struct DecalParameters
{
    float4x4 WorldToDecal;
    float4 DecalTint;
    packed_float3 DecalEmissive;
    float DecalNormalStrength;
    float3 DecalMetallicSpecularRoughness;
    float3 DecalCell;
};

struct MainPS_out
{
    float4 _entryPointOutput_Target0 [[color(0)]];
    float4 _entryPointOutput_Target1 [[color(1)]];
    float4 _entryPointOutput_Target2 [[color(2)]];
    float4 _entryPointOutput_Target3 [[color(3)]];
    float4 _entryPointOutput_Target6 [[color(6)]];
};

struct MainPS_in
{
    float2 In_UV [[user(locn0)]];
};

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant View& cb_View [[buffer(0)]], constant DecalParameters& cb_DecalParameters [[buffer(2)]], texture2d<float> DecalColorTexture [[texture(0)]], texture2d<float> DecalNormalTexture [[texture(1)]], texture2d<float> GBuffers_SceneDepthTexture [[texture(2)]], sampler DecalSampler [[sampler(0)]], sampler GBuffers_SceneDepthTextureSampler [[sampler(1)]])
{
    MainPS_out out = {};
    float4 _7o2un = cb_View.View_ClipToWorld * float4((in.In_UV * 2.0) - float2(1.0), GBuffers_SceneDepthTexture.sample(GBuffers_SceneDepthTextureSampler, in.In_UV, level(0.0)).x, 1.0);
    float4 _0s3jv = cb_DecalParameters.WorldToDecal * float4(_7o2un.xyz / float3(_7o2un.w), 1.0);
    float2 _3mu4p = (_0s3jv.xy * 0.5) + float2(0.5);
    float3 _3hobj = float4(cb_DecalParameters.WorldToDecal[0][2], cb_DecalParameters.WorldToDecal[1][2], cb_DecalParameters.WorldToDecal[2][2], cb_DecalParameters.WorldToDecal[3][2]).xyz * rsqrt(fast::max(dot(float4(cb_DecalParameters.WorldToDecal[0][2], cb_DecalParameters.WorldToDecal[1][2], cb_DecalParameters.WorldToDecal[2][2], cb_DecalParameters.WorldToDecal[3][2]).xyz, float4(cb_DecalParameters.WorldToDecal[0][2], cb_DecalParameters.WorldToDecal[1][2], cb_DecalParameters.WorldToDecal[2][2], cb_DecalParameters.WorldToDecal[3][2]).xyz), 9.9999999600419720025001879548654e-13));
    float4 _54569 = float4(float4(cb_DecalParameters.WorldToDecal[0][0], cb_DecalParameters.WorldToDecal[1][0], cb_DecalParameters.WorldToDecal[2][0], cb_DecalParameters.WorldToDecal[3][0]).xyz * rsqrt(fast::max(dot(float4(cb_DecalParameters.WorldToDecal[0][0], cb_DecalParameters.WorldToDecal[1][0], cb_DecalParameters.WorldToDecal[2][0], cb_DecalParameters.WorldToDecal[3][0]).xyz, float4(cb_DecalParameters.WorldToDecal[0][0], cb_DecalParameters.WorldToDecal[1][0], cb_DecalParameters.WorldToDecal[2][0], cb_DecalParameters.WorldToDecal[3][0]).xyz), 9.9999999600419720025001879548654e-13)), 1.0);
    float4 _827pu = DecalColorTexture.sample(DecalSampler, _3mu4p);
    float4 _0vk9w = fast::clamp((_827pu * cb_DecalParameters.DecalTint) * float4(1.0, 1.0, 1.0, fast::clamp(fma(-4.0, abs(_0s3jv.z), 4.0), 0.0, 1.0)), float4(0.0), float4(1.0));
    float2 _9glu6 = ((DecalNormalTexture.sample(DecalSampler, _3mu4p).xy * 2.0) - float2(1.0)) * cb_DecalParameters.DecalNormalStrength;
    float _3cd0t = _0vk9w.w;
    if ((1.0 - fast::max(abs(_0s3jv.x), fast::max(abs(_0s3jv.y), abs(_0s3jv.z)))) < 0.0)
    {
        discard_fragment();
    }
    out._entryPointOutput_Target0 = float4(_0vk9w.xyz * float3(cb_DecalParameters.DecalEmissive), _3cd0t);
    out._entryPointOutput_Target1 = float4(float4((fast::normalize(((_54569.xyz * _9glu6.x) + ((cross(_3hobj, _54569.xyz) * 1.0) * _9glu6.y)) + (_3hobj * sqrt(fast::clamp(1.0 - dot(_9glu6, _9glu6), 0.0, 1.0)))) * 0.5) + float3(0.5), 0.0).xyz, _3cd0t);
    out._entryPointOutput_Target2 = float4(float4(cb_DecalParameters.DecalMetallicSpecularRoughness, 0.0039215688593685626983642578125).xyz, _3cd0t);
    out._entryPointOutput_Target3 = float4(float4(_0vk9w.xyz, 0.0).xyz, _3cd0t);
    out._entryPointOutput_Target6 = float4(cb_DecalParameters.DecalCell, _3cd0t);
    return out;
}

