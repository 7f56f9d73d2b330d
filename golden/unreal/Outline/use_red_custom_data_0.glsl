#version 450
#if defined(GL_EXT_control_flow_attributes)
#extension GL_EXT_control_flow_attributes : require
#define SPIRV_CROSS_FLATTEN [[flatten]]
#define SPIRV_CROSS_BRANCH [[dont_flatten]]
#define SPIRV_CROSS_UNROLL [[unroll]]
#define SPIRV_CROSS_LOOP [[dont_unroll]]
#else
#define SPIRV_CROSS_FLATTEN
#define SPIRV_CROSS_BRANCH
#define SPIRV_CROSS_UNROLL
#define SPIRV_CROSS_LOOP
#endif

layout(binding = 2, std140) uniform OutlineParameters
{
    vec4 LineSettings[16];
    float CreaseCosine;
    float DepthThreshold;
} cb_OutlineParameters;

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

layout(binding = 0) uniform sampler2D GBuffers_GBufferATextureNonMS;
layout(binding = 1) uniform sampler2D GBuffers_GBufferCellATextureNonMS;
layout(binding = 2) uniform sampler2D GBuffers_SceneDepthTextureNonMS;
layout(binding = 3) uniform sampler2D GBuffers_SceneColorTexture_GBuffers_SceneColorTextureSampler;

layout(location = 0) in vec2 In_UV;
layout(location = 0) out vec4 _entryPointOutput;

void main()
{
    ivec3 _329ww = ivec3(ivec2(uvec2(gl_FragCoord.xy)), 0);
    vec4 _4tlgs = texelFetch(GBuffers_SceneDepthTextureNonMS, _329ww.xy, 0);
    float _2tjzn = _4tlgs.x;
    vec3 _0hf4o = (texelFetch(GBuffers_GBufferATextureNonMS, _329ww.xy, 0).xyz * 2.0) - vec3(1.0);
    vec3 _9qxdb = _0hf4o * inversesqrt(max(dot(_0hf4o, _0hf4o), 9.9999999600419720025001879548654e-13));
    vec2 _2a46r;
    float _62wp1;
    _2a46r = vec2(cb_OutlineParameters.LineSettings[0u].w, 0.0);
    _62wp1 = 0.0;
    float _0vid4;
    vec2 _8h1yj;
    SPIRV_CROSS_LOOP
    for (int _0tue8 = 0; _0tue8 < 4; _2a46r = _8h1yj, _0tue8++, _62wp1 = _0vid4)
    {
        ivec3 _78ftp = ivec3(ivec2(uvec2(max(min(gl_FragCoord.xy + _2a46r, cb_View.View_ViewSize - vec2(0.5)), vec2(0.0)))), 0);
        vec3 _9hvoa = (texelFetch(GBuffers_GBufferATextureNonMS, _78ftp.xy, 0).xyz * 2.0) - vec3(1.0);
        float _930l5 = ((1.0 / max(dot(cb_View.View_ClipToWorld[3].zw, vec2(texelFetch(GBuffers_SceneDepthTextureNonMS, _78ftp.xy, 0).x, 1.0)), 9.9999999392252902907785028219223e-09)) / (1.0 / max(dot(cb_View.View_ClipToWorld[3].zw, vec2(_2tjzn, 1.0)), 9.9999999392252902907785028219223e-09))) - 1.0;
        _0vid4 = ((_930l5 > cb_OutlineParameters.DepthThreshold) || ((_930l5 >= (-cb_OutlineParameters.DepthThreshold)) && ((dot(_9qxdb, _9hvoa * inversesqrt(max(dot(_9hvoa, _9hvoa), 9.9999999600419720025001879548654e-13))) < cb_OutlineParameters.CreaseCosine) || false))) ? 1.0 : _62wp1;
        _8h1yj = vec2(-_2a46r.y, _2a46r.x);
    }
    _entryPointOutput = vec4(mix(textureLod(GBuffers_SceneColorTexture_GBuffers_SceneColorTextureSampler, In_UV, 0.0).xyz, cb_OutlineParameters.LineSettings[0u].xyz, vec3(_62wp1 * (1.0 - texelFetch(GBuffers_GBufferCellATextureNonMS, _329ww.xy, 0).w))), 1.0);
}

