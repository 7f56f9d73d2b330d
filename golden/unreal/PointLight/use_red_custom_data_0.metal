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

struct PointLight
{
    packed_float3 PointLight_Position;
    float PointLight_InverseRadius;
    float3 PointLight_Color;
    float4 PointLight_ShadowChannelMask;
};

struct MainPS_out
{
    float4 _entryPointOutput [[color(0)]];
};

struct MainPS_in
{
    float2 In_UV [[user(locn0)]];
};

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant View& cb_View [[buffer(0)]], constant PointLight& cb_PointLight [[buffer(2)]], texture2d<float> GBuffers_GBufferATexture [[texture(0)]], texture2d<float> GBuffers_GBufferBTexture [[texture(1)]], texture2d<float> GBuffers_GBufferCTexture [[texture(2)]], texture2d<float> GBuffers_GBufferDTexture [[texture(3)]], texture2d<float> GBuffers_GBufferCellATexture [[texture(4)]], texture2d<float> GBuffers_SceneDepthTexture [[texture(5)]], sampler GBuffers_GBufferATextureSampler [[sampler(0)]], sampler GBuffers_GBufferBTextureSampler [[sampler(1)]], sampler GBuffers_GBufferCTextureSampler [[sampler(2)]], sampler GBuffers_GBufferDTextureSampler [[sampler(3)]], sampler GBuffers_GBufferCellATextureSampler [[sampler(4)]], sampler GBuffers_SceneDepthTextureSampler [[sampler(5)]])
{
    MainPS_out out = {};
    float4 _2d15f = GBuffers_GBufferBTexture.sample(GBuffers_GBufferBTextureSampler, in.In_UV, level(0.0));
    float4 _8g1oh = GBuffers_GBufferCellATexture.sample(GBuffers_GBufferCellATextureSampler, in.In_UV, level(0.0));
    uint _24udo = uint(fma(_2d15f.w, 255.0, 0.5));
    float3 _31jwn = (GBuffers_GBufferATexture.sample(GBuffers_GBufferATextureSampler, in.In_UV, level(0.0)).xyz * 2.0) - float3(1.0);
    float3 _91fpm = _31jwn * rsqrt(fast::max(dot(_31jwn, _31jwn), 9.9999999600419720025001879548654e-13));
    float _2tjzn = _2d15f.x;
    float _9gmk1 = _2d15f.z;
    uint _9jq8z = _24udo & 15u;
    float3 _4kv5l = GBuffers_GBufferCTexture.sample(GBuffers_GBufferCTextureSampler, in.In_UV, level(0.0)).xyz;
    float4 _43lkv = select(GBuffers_GBufferDTexture.sample(GBuffers_GBufferDTextureSampler, in.In_UV, level(0.0)), float4(0.0), bool4((_24udo & 16u) != 0u));
    float4 _7o2un = cb_View.View_ClipToWorld * float4((in.In_UV * 2.0) - float2(1.0), GBuffers_SceneDepthTexture.sample(GBuffers_SceneDepthTextureSampler, in.In_UV, level(0.0)).x, 1.0);
    float3 _9qohw = _7o2un.xyz / float3(_7o2un.w);
    float3 _8rca2 = float3(cb_PointLight.PointLight_Position) - _9qohw;
    float3 _2qo7s = _8rca2 * rsqrt(fast::max(dot(_8rca2, _8rca2), 9.9999999600419720025001879548654e-13));
    float3 _9moat = float3(cb_View.View_CameraPosition) - _9qohw;
    float3 _1v0is = _9moat * rsqrt(fast::max(dot(_9moat, _9moat), 9.9999999600419720025001879548654e-13));
    float _9nipu = fast::clamp((dot(_91fpm, _2qo7s) - _8g1oh.x) / fast::max(_8g1oh.y, 0.0039215688593685626983642578125), 0.0, 1.0);
    float3 _3c0hd = mix(float3(0.07999999821186065673828125 * _2d15f.y), _4kv5l, float3(_2tjzn));
    float3 _3pcoj = _1v0is + _2qo7s;
    float3 _4qvcc = _3pcoj * rsqrt(fast::max(dot(_3pcoj, _3pcoj), 9.9999999600419720025001879548654e-13));
    float _5eoan = fast::clamp(dot(_91fpm, _2qo7s), 0.0, 1.0);
    float _6vzuj = fast::max(dot(_91fpm, _1v0is), 9.9999997473787516355514526367188e-05);
    float _3r58d = fast::max(_9gmk1 * _9gmk1, 0.0040000001899898052215576171875);
    float _8x9lj = fast::clamp(dot(_91fpm, _4qvcc), 0.0, 1.0);
    float _56wa5 = _3r58d / mix(1.0, _3r58d * _3r58d, _8x9lj * _8x9lj);
    float _4fzo9 = dot(_8rca2, _8rca2);
    float _1pu33 = _4fzo9 * (cb_PointLight.PointLight_InverseRadius * cb_PointLight.PointLight_InverseRadius);
    float _9blor = fast::clamp(fma(-_1pu33, _1pu33, 1.0), 0.0, 1.0);
    out._entryPointOutput = float4(select((fma(mix((_43lkv.xyz * _43lkv.xyz) * ((((_9jq8z == 2u) || (_9jq8z == 3u)) || (_9jq8z == 6u)) ? (1.0 - _43lkv.w) : 0.0), _4kv5l * (1.0 - _2tjzn), float3(_9nipu)), float3(0.3183098733425140380859375), (((_3c0hd + ((float3(1.0) - _3c0hd) * pow(fast::clamp(1.0 - dot(_1v0is, _4qvcc), 0.0, 1.0), 5.0))) * ((((_56wa5 * _56wa5) * 0.3183098733425140380859375) * (0.5 / mix((2.0 * _5eoan) * _6vzuj, _5eoan + _6vzuj, _3r58d))) * _5eoan)) * _9nipu) * (1.0 - _8g1oh.z)) * cb_PointLight.PointLight_Color) * ((_9blor * _9blor) / (_4fzo9 + 1.0)), float3(0.0), bool3(_9jq8z == 0u)), 1.0);
    return out;
}

