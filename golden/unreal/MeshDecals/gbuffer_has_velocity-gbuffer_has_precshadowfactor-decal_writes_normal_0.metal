#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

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
    float4 _entryPointOutput_Target2 [[color(2)]];
    float4 _entryPointOutput_Target3 [[color(3)]];
    float4 _entryPointOutput_Target7 [[color(7)]];
};

struct MainPS_in
{
    float2 In_Mesh_UV [[user(locn0)]];
    float4 In_Mesh_VertexColor [[user(locn12)]];
};

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant DecalParameters& cb_DecalParameters [[buffer(2)]], texture2d<float> DecalColorTexture [[texture(0)]], sampler DecalSampler [[sampler(0)]])
{
    MainPS_out out = {};
    float4 _0vk9w = fast::clamp((DecalColorTexture.sample(DecalSampler, in.In_Mesh_UV) * cb_DecalParameters.DecalTint) * in.In_Mesh_VertexColor, float4(0.0), float4(1.0));
    float _3cd0t = _0vk9w.w;
    out._entryPointOutput_Target0 = float4(_0vk9w.xyz * float3(cb_DecalParameters.DecalEmissive), _3cd0t);
    out._entryPointOutput_Target2 = float4(float4(cb_DecalParameters.DecalMetallicSpecularRoughness, 0.0039215688593685626983642578125).xyz, _3cd0t);
    out._entryPointOutput_Target3 = float4(float4(_0vk9w.xyz, 0.0).xyz, _3cd0t);
    out._entryPointOutput_Target7 = float4(cb_DecalParameters.DecalCell, _3cd0t);
    return out;
}

