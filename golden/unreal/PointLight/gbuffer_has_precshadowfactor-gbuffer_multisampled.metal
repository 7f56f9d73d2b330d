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

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant View& cb_View [[buffer(0)]], constant PointLight& cb_PointLight [[buffer(2)]], texture2d_ms<float> GBuffers_GBufferATextureMS [[texture(0)]], texture2d_ms<float> GBuffers_GBufferBTextureMS [[texture(1)]], texture2d_ms<float> GBuffers_GBufferCTextureMS [[texture(2)]], texture2d_ms<float> GBuffers_GBufferDTextureMS [[texture(3)]], texture2d_ms<float> GBuffers_GBufferETextureMS [[texture(4)]], texture2d_ms<float> GBuffers_GBufferCellATextureMS [[texture(5)]], texture2d_ms<float> GBuffers_SceneDepthTextureMS [[texture(6)]], float4 gl_FragCoord [[position]], uint gl_SampleID [[sample_id]])
{
    MainPS_out out = {};
    gl_FragCoord.xy += get_sample_position(gl_SampleID) - 0.5;
    int2 _65lb1 = int2(gl_FragCoord.xy);
    int _4fqsg = int(gl_SampleID);
    float4 _4uq6k = GBuffers_GBufferBTextureMS.read(uint2(_65lb1), _4fqsg);
    float4 _4b5ch = GBuffers_GBufferCellATextureMS.read(uint2(_65lb1), _4fqsg);
    uint _24udo = uint(fma(_4uq6k.w, 255.0, 0.5));
    float3 _8g5jo = (GBuffers_GBufferATextureMS.read(uint2(_65lb1), _4fqsg).xyz * 2.0) - float3(1.0);
    float3 _11ztm = _8g5jo * rsqrt(fast::max(dot(_8g5jo, _8g5jo), 9.9999999600419720025001879548654e-13));
    float _2tjzn = _4uq6k.x;
    float _9gmk1 = _4uq6k.z;
    uint _9jq8z = _24udo & 15u;
    float3 _2dq3v = GBuffers_GBufferCTextureMS.read(uint2(_65lb1), _4fqsg).xyz;
    float4 _7o2un = cb_View.View_ClipToWorld * float4((in.In_UV * 2.0) - float2(1.0), GBuffers_SceneDepthTextureMS.read(uint2(_65lb1), _4fqsg).x, 1.0);
    float3 _9qohw = _7o2un.xyz / float3(_7o2un.w);
    float3 _8rca2 = float3(cb_PointLight.PointLight_Position) - _9qohw;
    float3 _2qo7s = _8rca2 * rsqrt(fast::max(dot(_8rca2, _8rca2), 9.9999999600419720025001879548654e-13));
    float3 _9moat = float3(cb_View.View_CameraPosition) - _9qohw;
    float3 _1v0is = _9moat * rsqrt(fast::max(dot(_9moat, _9moat), 9.9999999600419720025001879548654e-13));
    float _8xv1j = fast::clamp((dot(_11ztm, _2qo7s) - _4b5ch.x) / fast::max(_4b5ch.y, 0.0039215688593685626983642578125), 0.0, 1.0) * (1.0 - dot(float4(1.0) - select(GBuffers_GBufferETextureMS.read(uint2(_65lb1), _4fqsg), float4(1.0), bool4((_24udo & 32u) != 0u)), cb_PointLight.PointLight_ShadowChannelMask));
    float3 _3c0hd = mix(float3(0.07999999821186065673828125 * _4uq6k.y), _2dq3v, float3(_2tjzn));
    float3 _3pcoj = _1v0is + _2qo7s;
    float3 _4qvcc = _3pcoj * rsqrt(fast::max(dot(_3pcoj, _3pcoj), 9.9999999600419720025001879548654e-13));
    float _9bj17 = fast::clamp(dot(_11ztm, _2qo7s), 0.0, 1.0);
    float _6vzuj = fast::max(dot(_11ztm, _1v0is), 9.9999997473787516355514526367188e-05);
    float _3r58d = fast::max(_9gmk1 * _9gmk1, 0.0040000001899898052215576171875);
    float _5xl7w = fast::clamp(dot(_11ztm, _4qvcc), 0.0, 1.0);
    float _56wa5 = _3r58d / mix(1.0, _3r58d * _3r58d, _5xl7w * _5xl7w);
    float _4fzo9 = dot(_8rca2, _8rca2);
    float _1pu33 = _4fzo9 * (cb_PointLight.PointLight_InverseRadius * cb_PointLight.PointLight_InverseRadius);
    float _9blor = fast::clamp(fma(-_1pu33, _1pu33, 1.0), 0.0, 1.0);
    float4 _4aiaz = float4(select((fma(mix(select(float3(0.0), select(GBuffers_GBufferDTextureMS.read(uint2(_65lb1), _4fqsg), float4(0.0), bool4((_24udo & 16u) != 0u)).xyz, bool3((_9jq8z == 0u) || (_9jq8z == 1u))), _2dq3v * (1.0 - _2tjzn), float3(_8xv1j)), float3(0.3183098733425140380859375), (((_3c0hd + ((float3(1.0) - _3c0hd) * pow(fast::clamp(1.0 - dot(_1v0is, _4qvcc), 0.0, 1.0), 5.0))) * ((((_56wa5 * _56wa5) * 0.3183098733425140380859375) * (0.5 / mix((2.0 * _9bj17) * _6vzuj, _9bj17 + _6vzuj, _3r58d))) * _9bj17)) * _8xv1j) * (1.0 - _4b5ch.z)) * cb_PointLight.PointLight_Color) * ((_9blor * _9blor) / (_4fzo9 + 1.0)), float3(0.0), bool3(_9jq8z == 0u)), 1.0);
    out._entryPointOutput = _4aiaz;
    return out;
}

