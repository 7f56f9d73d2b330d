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
    float4 _entryPointOutput_Target1 [[color(1)]];
    float4 _entryPointOutput_Target2 [[color(2)]];
    float4 _entryPointOutput_Target3 [[color(3)]];
    float4 _entryPointOutput_Target5 [[color(5)]];
};

struct MainPS_in
{
    float2 In_Mesh_UV [[user(locn0)]];
    float3 In_Mesh_WorldNormal [[user(locn1)]];
    float4 In_Mesh_WorldTangent [[user(locn2)]];
    float4 In_Mesh_VertexColor [[user(locn12)]];
};

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant DecalParameters& cb_DecalParameters [[buffer(2)]], texture2d<float> DecalColorTexture [[texture(0)]], texture2d<float> DecalNormalTexture [[texture(1)]], sampler DecalSampler [[sampler(0)]])
{
    MainPS_out out = {};
    float4 _0vk9w = fast::clamp((DecalColorTexture.sample(DecalSampler, in.In_Mesh_UV) * cb_DecalParameters.DecalTint) * in.In_Mesh_VertexColor, float4(0.0), float4(1.0));
    float2 _9glu6 = ((DecalNormalTexture.sample(DecalSampler, in.In_Mesh_UV).xy * 2.0) - float2(1.0)) * cb_DecalParameters.DecalNormalStrength;
    float _3cd0t = _0vk9w.w;
    out._entryPointOutput_Target0 = float4(_0vk9w.xyz * float3(cb_DecalParameters.DecalEmissive), _3cd0t);
    out._entryPointOutput_Target1 = float4(float4((fast::normalize(((in.In_Mesh_WorldTangent.xyz * _9glu6.x) + ((cross(in.In_Mesh_WorldNormal, in.In_Mesh_WorldTangent.xyz) * in.In_Mesh_WorldTangent.w) * _9glu6.y)) + (in.In_Mesh_WorldNormal * sqrt(fast::clamp(1.0 - dot(_9glu6, _9glu6), 0.0, 1.0)))) * 0.5) + float3(0.5), 0.0).xyz, _3cd0t);
    out._entryPointOutput_Target2 = float4(float4(cb_DecalParameters.DecalMetallicSpecularRoughness, 0.0039215688593685626983642578125).xyz, _3cd0t);
    out._entryPointOutput_Target3 = float4(float4(_0vk9w.xyz, 0.0).xyz, _3cd0t);
    out._entryPointOutput_Target5 = float4(cb_DecalParameters.DecalCell, _3cd0t);
    return out;
}

