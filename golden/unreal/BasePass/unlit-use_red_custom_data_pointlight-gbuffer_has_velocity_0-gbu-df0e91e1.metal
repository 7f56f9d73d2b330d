#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct MaterialParameters
{
    float4 BaseColorTint;
    float4 SubsurfaceTint;
    float4 CellParameters;
    packed_float3 EmissiveTint;
    float EmissivePulse;
    float MetallicScale;
    float SpecularScale;
    float RoughnessScale;
    float NormalStrength;
    float2 CustomParameters;
    float OpacityMaskClipValue;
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
    float4 _entryPointOutput_Target0 [[color(0)]];
    float4 _entryPointOutput_Target1 [[color(1)]];
    float4 _entryPointOutput_Target2 [[color(2)]];
    float4 _entryPointOutput_Target3 [[color(3)]];
    float4 _entryPointOutput_Target4 [[color(4)]];
    float4 _entryPointOutput_Target5 [[color(5)]];
};

struct MainPS_in
{
    float2 In_Mesh_UV [[user(locn0)]];
};

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant View& cb_View [[buffer(0)]], constant MaterialParameters& cb_MaterialParameters [[buffer(2)]], texture2d<float> EmissiveTexture [[texture(3)]], texture2d<float> CellTexture [[texture(4)]], sampler MaterialSampler [[sampler(0)]])
{
    MainPS_out out = {};
    float _9n4hp = sin(3.1415927410125732421875 * cb_View.View_Time);
    float3 _06akd = fast::max((EmissiveTexture.sample(MaterialSampler, in.In_Mesh_UV).xyz * float3(cb_MaterialParameters.EmissiveTint)) * fma(-cb_MaterialParameters.EmissivePulse, _9n4hp * _9n4hp, 1.0), float3(0.0));
    out._entryPointOutput_Target0 = float4(_06akd, 1.0);
    out._entryPointOutput_Target1 = float4(0.0);
    out._entryPointOutput_Target2 = float4(0.0, 0.0, 0.0, 0.12549020349979400634765625);
    out._entryPointOutput_Target3 = float4(0.0);
    out._entryPointOutput_Target4 = float4(_06akd, 0.0);
    out._entryPointOutput_Target5 = CellTexture.sample(MaterialSampler, in.In_Mesh_UV) * cb_MaterialParameters.CellParameters;
    return out;
}

