#version 450

layout(binding = 2, std140) uniform VisualizeParameters
{
    int SceneTextureId;
} cb_VisualizeParameters;

layout(binding = 0, std140) uniform View
{
    layout(row_major) mat4 View_WorldToClip;
    layout(row_major) mat4 View_PreviousWorldToClip;
    layout(row_major) mat4 View_ClipToWorld;
    layout(row_major) mat4 View_ViewToWorld;
    vec3 View_CameraPosition;
    float View_Time;
    vec3 View_FogColor;
    float View_FogDensity;
    vec3 View_LightDirection;
    float View_FogHeightFalloff;
    vec3 View_LightColor;
    vec3 View_SkyColor;
    vec3 View_GroundColor;
    vec2 View_ViewSize;
} cb_View;

layout(binding = 0) uniform sampler2D GBuffers_GBufferATexture_GBuffers_GBufferATextureSampler;
layout(binding = 1) uniform sampler2D GBuffers_GBufferBTexture_GBuffers_GBufferBTextureSampler;
layout(binding = 2) uniform sampler2D GBuffers_GBufferCTexture_GBuffers_GBufferCTextureSampler;
layout(binding = 3) uniform sampler2D GBuffers_GBufferDTexture_GBuffers_GBufferDTextureSampler;
layout(binding = 4) uniform sampler2D GBuffers_GBufferETexture_GBuffers_GBufferETextureSampler;
layout(binding = 5) uniform sampler2D GBuffers_GBufferCellATexture_GBuffers_GBufferCellATextureSampler;
layout(binding = 6) uniform sampler2D GBuffers_SceneDepthTexture_GBuffers_SceneDepthTextureSampler;
layout(binding = 8) uniform sampler2D GBuffers_GBufferVelocityTexture_GBuffers_GBufferVelocityTextureSampler;
layout(binding = 7) uniform sampler2D GBuffers_SceneColorTexture_GBuffers_SceneColorTextureSampler;

layout(location = 0) in vec2 In_UV;
layout(location = 0) out vec4 _entryPointOutput;

void main()
{
    vec4 _00nng = textureLod(GBuffers_GBufferATexture_GBuffers_GBufferATextureSampler, In_UV, 0.0);
    vec4 _49b5w = textureLod(GBuffers_GBufferBTexture_GBuffers_GBufferBTextureSampler, In_UV, 0.0);
    vec4 _09xrg = textureLod(GBuffers_GBufferCTexture_GBuffers_GBufferCTextureSampler, In_UV, 0.0);
    uint _24udo = uint(fma(_49b5w.w, 255.0, 0.5));
    vec3 _6yp8m = (_00nng.xyz * 2.0) - vec3(1.0);
    float _2tjzn = _49b5w.x;
    float _9hryc = _49b5w.y;
    uint _9jq8z = _24udo & 15u;
    vec3 _8madi = _09xrg.xyz;
    float _3cd0t = _09xrg.w;
    vec4 _3cuwv;
    switch (cb_VisualizeParameters.SceneTextureId)
    {
        case 0:
        {
            _3cuwv = vec4(textureLod(GBuffers_SceneColorTexture_GBuffers_SceneColorTextureSampler, In_UV, 0.0).xyz, 1.0);
            break;
        }
        case 1:
        {
            _3cuwv = vec4(1.0 / max(dot(cb_View.View_ClipToWorld[3].zw, vec2(textureLod(GBuffers_SceneDepthTexture_GBuffers_SceneDepthTextureSampler, In_UV, 0.0).x, 1.0)), 9.9999999392252902907785028219223e-09));
            break;
        }
        case 2:
        {
            _3cuwv = vec4(_8madi * (1.0 - _2tjzn), 1.0);
            break;
        }
        case 3:
        {
            _3cuwv = vec4(mix(vec3(0.07999999821186065673828125 * _9hryc), _8madi, vec3(_2tjzn)), 1.0);
            break;
        }
        case 4:
        {
            _3cuwv = mix(textureLod(GBuffers_GBufferDTexture_GBuffers_GBufferDTextureSampler, In_UV, 0.0), vec4(0.0), bvec4((_24udo & 16u) != 0u));
            break;
        }
        case 5:
        {
            _3cuwv = vec4(_09xrg.xyz, 1.0);
            break;
        }
        case 6:
        {
            _3cuwv = vec4(_9hryc);
            break;
        }
        case 7:
        {
            _3cuwv = vec4(_2tjzn);
            break;
        }
        case 8:
        {
            _3cuwv = vec4(_6yp8m * inversesqrt(max(dot(_6yp8m, _6yp8m), 9.9999999600419720025001879548654e-13)), 1.0);
            break;
        }
        case 11:
        {
            _3cuwv = vec4(_49b5w.z);
            break;
        }
        case 12:
        {
            _3cuwv = vec4(1.0);
            break;
        }
        case 20:
        {
            _3cuwv = vec4((_3cd0t * _3cd0t) / max(fma(-_3cd0t, _3cd0t, 1.0), 0.0039215688593685626983642578125));
            break;
        }
        case 21:
        {
            _3cuwv = vec4(float(uint(fma(_00nng.w, 3.0, 0.5))));
            break;
        }
        case 22:
        {
            vec3 _7zcpc;
            switch (_9jq8z)
            {
                case 0u:
                {
                    _7zcpc = vec3(0.1500000059604644775390625);
                    break;
                }
                case 1u:
                {
                    _7zcpc = vec3(0.20000000298023223876953125, 0.699999988079071044921875, 0.300000011920928955078125);
                    break;
                }
                case 2u:
                {
                    _7zcpc = vec3(0.89999997615814208984375, 0.300000011920928955078125, 0.20000000298023223876953125);
                    break;
                }
                case 3u:
                {
                    _7zcpc = vec3(0.89999997615814208984375, 0.60000002384185791015625, 0.5);
                    break;
                }
                case 4u:
                {
                    _7zcpc = vec3(0.699999988079071044921875, 0.20000000298023223876953125, 0.60000002384185791015625);
                    break;
                }
                case 5u:
                {
                    _7zcpc = vec3(0.20000000298023223876953125, 0.4000000059604644775390625, 0.89999997615814208984375);
                    break;
                }
                case 6u:
                {
                    _7zcpc = vec3(0.699999988079071044921875, 0.89999997615814208984375, 0.20000000298023223876953125);
                    break;
                }
                case 7u:
                {
                    _7zcpc = vec3(0.5, 0.300000011920928955078125, 0.100000001490116119384765625);
                    break;
                }
                case 8u:
                {
                    _7zcpc = vec3(0.89999997615814208984375, 0.800000011920928955078125, 0.20000000298023223876953125);
                    break;
                }
                case 9u:
                {
                    _7zcpc = vec3(0.20000000298023223876953125, 0.800000011920928955078125, 0.89999997615814208984375);
                    break;
                }
                default:
                {
                    _7zcpc = vec3(1.0);
                    break;
                }
            }
            _3cuwv = vec4(_7zcpc, 1.0);
            break;
        }
        case 23:
        {
            _3cuwv = vec4(float(_9jq8z));
            break;
        }
        case 25:
        {
            _3cuwv = mix(textureLod(GBuffers_GBufferETexture_GBuffers_GBufferETextureSampler, In_UV, 0.0), vec4(1.0), bvec4((_24udo & 32u) != 0u));
            break;
        }
        case 26:
        {
            _3cuwv = vec4(_9hryc, _9hryc, _9hryc, 1.0);
            break;
        }
        case 27:
        {
            _3cuwv = textureLod(GBuffers_GBufferCellATexture_GBuffers_GBufferCellATextureSampler, In_UV, 0.0);
            break;
        }
        case 28:
        {
            _3cuwv = vec4((textureLod(GBuffers_GBufferVelocityTexture_GBuffers_GBufferVelocityTextureSampler, In_UV, 0.0).xy * 4.0) - vec2(2.0), 0.0, 1.0);
            break;
        }
        default:
        {
            _3cuwv = vec4(0.0);
            break;
        }
    }
    _entryPointOutput = _3cuwv;
}

