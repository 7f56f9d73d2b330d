#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct VisualizeParameters
{
    int SceneTextureId;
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

fragment MainPS_out MainPS(MainPS_in in [[stage_in]], constant View& cb_View [[buffer(0)]], constant VisualizeParameters& cb_VisualizeParameters [[buffer(2)]], texture2d<float> GBuffers_GBufferATexture [[texture(0)]], texture2d<float> GBuffers_GBufferBTexture [[texture(1)]], texture2d<float> GBuffers_GBufferCTexture [[texture(2)]], texture2d<float> GBuffers_GBufferDTexture [[texture(3)]], texture2d<float> GBuffers_GBufferETexture [[texture(4)]], texture2d<float> GBuffers_GBufferCellATexture [[texture(5)]], texture2d<float> GBuffers_SceneDepthTexture [[texture(6)]], texture2d<float> GBuffers_SceneColorTexture [[texture(7)]], texture2d<float> GBuffers_GBufferVelocityTexture [[texture(8)]], sampler GBuffers_GBufferATextureSampler [[sampler(0)]], sampler GBuffers_GBufferBTextureSampler [[sampler(1)]], sampler GBuffers_GBufferCTextureSampler [[sampler(2)]], sampler GBuffers_GBufferDTextureSampler [[sampler(3)]], sampler GBuffers_GBufferETextureSampler [[sampler(4)]], sampler GBuffers_GBufferCellATextureSampler [[sampler(5)]], sampler GBuffers_SceneDepthTextureSampler [[sampler(6)]], sampler GBuffers_SceneColorTextureSampler [[sampler(7)]], sampler GBuffers_GBufferVelocityTextureSampler [[sampler(8)]])
{
    MainPS_out out = {};
    float4 _8rbua = GBuffers_GBufferATexture.sample(GBuffers_GBufferATextureSampler, in.In_UV, level(0.0));
    float4 _2d15f = GBuffers_GBufferBTexture.sample(GBuffers_GBufferBTextureSampler, in.In_UV, level(0.0));
    float4 _75i48 = GBuffers_GBufferCTexture.sample(GBuffers_GBufferCTextureSampler, in.In_UV, level(0.0));
    uint _24udo = uint(fma(_2d15f.w, 255.0, 0.5));
    float3 _9qohw = (_8rbua.xyz * 2.0) - float3(1.0);
    float _2tjzn = _2d15f.x;
    float _9hryc = _2d15f.y;
    uint _9jq8z = _24udo & 15u;
    float3 _6uar9 = _75i48.xyz;
    float _3cd0t = _75i48.w;
    float4 _9nw7r;
    switch (cb_VisualizeParameters.SceneTextureId)
    {
        case 0:
        {
            _9nw7r = float4(GBuffers_SceneColorTexture.sample(GBuffers_SceneColorTextureSampler, in.In_UV, level(0.0)).xyz, 1.0);
            break;
        }
        case 1:
        {
            _9nw7r = float4(1.0 / fast::max(dot(float4(cb_View.View_ClipToWorld[0][3], cb_View.View_ClipToWorld[1][3], cb_View.View_ClipToWorld[2][3], cb_View.View_ClipToWorld[3][3]).zw, float2(GBuffers_SceneDepthTexture.sample(GBuffers_SceneDepthTextureSampler, in.In_UV, level(0.0)).x, 1.0)), 9.9999999392252902907785028219223e-09));
            break;
        }
        case 2:
        {
            _9nw7r = float4(_6uar9 * (1.0 - _2tjzn), 1.0);
            break;
        }
        case 3:
        {
            _9nw7r = float4(mix(float3(0.07999999821186065673828125 * _9hryc), _6uar9, float3(_2tjzn)), 1.0);
            break;
        }
        case 4:
        {
            _9nw7r = select(GBuffers_GBufferDTexture.sample(GBuffers_GBufferDTextureSampler, in.In_UV, level(0.0)), float4(0.0), bool4((_24udo & 16u) != 0u));
            break;
        }
        case 5:
        {
            _9nw7r = float4(_75i48.xyz, 1.0);
            break;
        }
        case 6:
        {
            _9nw7r = float4(_9hryc);
            break;
        }
        case 7:
        {
            _9nw7r = float4(_2tjzn);
            break;
        }
        case 8:
        {
            _9nw7r = float4(_9qohw * rsqrt(fast::max(dot(_9qohw, _9qohw), 9.9999999600419720025001879548654e-13)), 1.0);
            break;
        }
        case 11:
        {
            _9nw7r = float4(_2d15f.z);
            break;
        }
        case 12:
        {
            _9nw7r = float4(1.0);
            break;
        }
        case 20:
        {
            _9nw7r = float4((_3cd0t * _3cd0t) / fast::max(fma(-_3cd0t, _3cd0t, 1.0), 0.0039215688593685626983642578125));
            break;
        }
        case 21:
        {
            _9nw7r = float4(float(uint(fma(_8rbua.w, 3.0, 0.5))));
            break;
        }
        case 22:
        {
            float3 _3pcoj;
            switch (_9jq8z)
            {
                case 0u:
                {
                    _3pcoj = float3(0.1500000059604644775390625);
                    break;
                }
                case 1u:
                {
                    _3pcoj = float3(0.20000000298023223876953125, 0.699999988079071044921875, 0.300000011920928955078125);
                    break;
                }
                case 2u:
                {
                    _3pcoj = float3(0.89999997615814208984375, 0.300000011920928955078125, 0.20000000298023223876953125);
                    break;
                }
                case 3u:
                {
                    _3pcoj = float3(0.89999997615814208984375, 0.60000002384185791015625, 0.5);
                    break;
                }
                case 4u:
                {
                    _3pcoj = float3(0.699999988079071044921875, 0.20000000298023223876953125, 0.60000002384185791015625);
                    break;
                }
                case 5u:
                {
                    _3pcoj = float3(0.20000000298023223876953125, 0.4000000059604644775390625, 0.89999997615814208984375);
                    break;
                }
                case 6u:
                {
                    _3pcoj = float3(0.699999988079071044921875, 0.89999997615814208984375, 0.20000000298023223876953125);
                    break;
                }
                case 7u:
                {
                    _3pcoj = float3(0.5, 0.300000011920928955078125, 0.100000001490116119384765625);
                    break;
                }
                case 8u:
                {
                    _3pcoj = float3(0.89999997615814208984375, 0.800000011920928955078125, 0.20000000298023223876953125);
                    break;
                }
                case 9u:
                {
                    _3pcoj = float3(0.20000000298023223876953125, 0.800000011920928955078125, 0.89999997615814208984375);
                    break;
                }
                default:
                {
                    _3pcoj = float3(1.0);
                    break;
                }
            }
            _9nw7r = float4(_3pcoj, 1.0);
            break;
        }
        case 23:
        {
            _9nw7r = float4(float(_9jq8z));
            break;
        }
        case 25:
        {
            _9nw7r = select(GBuffers_GBufferETexture.sample(GBuffers_GBufferETextureSampler, in.In_UV, level(0.0)), float4(1.0), bool4((_24udo & 32u) != 0u));
            break;
        }
        case 26:
        {
            _9nw7r = float4(_9hryc, _9hryc, _9hryc, 1.0);
            break;
        }
        case 27:
        {
            _9nw7r = GBuffers_GBufferCellATexture.sample(GBuffers_GBufferCellATextureSampler, in.In_UV, level(0.0));
            break;
        }
        case 28:
        {
            _9nw7r = float4((GBuffers_GBufferVelocityTexture.sample(GBuffers_GBufferVelocityTextureSampler, in.In_UV, level(0.0)).xy * 4.0) - float2(2.0), 0.0, 1.0);
            break;
        }
        default:
        {
            _9nw7r = float4(0.0);
            break;
        }
    }
    out._entryPointOutput = _9nw7r;
    return out;
}

