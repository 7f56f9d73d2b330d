#version 450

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

layout(binding = 2, std140) uniform PointLight
{
    vec3 PointLight_Position;
    float PointLight_InverseRadius;
    vec3 PointLight_Color;
    vec4 PointLight_ShadowChannelMask;
} cb_PointLight;

layout(binding = 0) uniform sampler2D GBuffers_GBufferATexture_GBuffers_GBufferATextureSampler;
layout(binding = 1) uniform sampler2D GBuffers_GBufferBTexture_GBuffers_GBufferBTextureSampler;
layout(binding = 2) uniform sampler2D GBuffers_GBufferCTexture_GBuffers_GBufferCTextureSampler;
layout(binding = 3) uniform sampler2D GBuffers_GBufferCellATexture_GBuffers_GBufferCellATextureSampler;
layout(binding = 4) uniform sampler2D GBuffers_SceneDepthTexture_GBuffers_SceneDepthTextureSampler;

layout(location = 0) in vec2 In_UV;
layout(location = 0) out vec4 _entryPointOutput;

mat4 spvWorkaroundRowMajor(mat4 wrap) { return wrap; }

void main()
{
    vec4 _49b5w = textureLod(GBuffers_GBufferBTexture_GBuffers_GBufferBTextureSampler, In_UV, 0.0);
    vec4 _8af9h = textureLod(GBuffers_GBufferCellATexture_GBuffers_GBufferCellATextureSampler, In_UV, 0.0);
    vec3 _321op = (textureLod(GBuffers_GBufferATexture_GBuffers_GBufferATextureSampler, In_UV, 0.0).xyz * 2.0) - vec3(1.0);
    vec3 _001cp = _321op * inversesqrt(max(dot(_321op, _321op), 9.9999999600419720025001879548654e-13));
    float _2tjzn = _49b5w.x;
    float _9gmk1 = _49b5w.z;
    vec3 _89h3f = textureLod(GBuffers_GBufferCTexture_GBuffers_GBufferCTextureSampler, In_UV, 0.0).xyz;
    vec4 _2eh4c = vec4((In_UV * 2.0) - vec2(1.0), textureLod(GBuffers_SceneDepthTexture_GBuffers_SceneDepthTextureSampler, In_UV, 0.0).x, 1.0) * spvWorkaroundRowMajor(cb_View.View_ClipToWorld);
    vec3 _6yp8m = _2eh4c.xyz / vec3(_2eh4c.w);
    vec3 _6r8tw = cb_PointLight.PointLight_Position - _6yp8m;
    vec3 _8i9a3 = _6r8tw * inversesqrt(max(dot(_6r8tw, _6r8tw), 9.9999999600419720025001879548654e-13));
    vec3 _0sfen = cb_View.View_CameraPosition - _6yp8m;
    vec3 _8nv5o = _0sfen * inversesqrt(max(dot(_0sfen, _0sfen), 9.9999999600419720025001879548654e-13));
    float _2hqnh = clamp((dot(_001cp, _8i9a3) - _8af9h.x) / max(_8af9h.y, 0.0039215688593685626983642578125), 0.0, 1.0);
    vec3 _5i06n = mix(vec3(0.07999999821186065673828125 * _49b5w.y), _89h3f, vec3(_2tjzn));
    vec3 _7zcpc = _8nv5o + _8i9a3;
    vec3 _6wion = _7zcpc * inversesqrt(max(dot(_7zcpc, _7zcpc), 9.9999999600419720025001879548654e-13));
    float _3lj3v = clamp(dot(_001cp, _8i9a3), 0.0, 1.0);
    float _930l5 = max(dot(_001cp, _8nv5o), 9.9999997473787516355514526367188e-05);
    float _44due = max(_9gmk1 * _9gmk1, 0.0040000001899898052215576171875);
    float _6wkkj = clamp(dot(_001cp, _6wion), 0.0, 1.0);
    float _56wa5 = _44due / mix(1.0, _44due * _44due, _6wkkj * _6wkkj);
    float _4fzo9 = dot(_6r8tw, _6r8tw);
    float _1pu33 = _4fzo9 * (cb_PointLight.PointLight_InverseRadius * cb_PointLight.PointLight_InverseRadius);
    float _01ia1 = clamp(fma(-_1pu33, _1pu33, 1.0), 0.0, 1.0);
    _entryPointOutput = vec4(mix((fma(mix(vec3(0.0), _89h3f * (1.0 - _2tjzn), vec3(_2hqnh)), vec3(0.3183098733425140380859375), (((_5i06n + ((vec3(1.0) - _5i06n) * pow(clamp(1.0 - dot(_8nv5o, _6wion), 0.0, 1.0), 5.0))) * ((((_56wa5 * _56wa5) * 0.3183098733425140380859375) * (0.5 / mix((2.0 * _3lj3v) * _930l5, _3lj3v + _930l5, _44due))) * _3lj3v)) * _2hqnh) * (1.0 - _8af9h.z)) * cb_PointLight.PointLight_Color) * ((_01ia1 * _01ia1) / (_4fzo9 + 1.0)), vec3(0.0), bvec3((uint(fma(_49b5w.w, 255.0, 0.5)) & 15u) == 0u)), 1.0);
}

