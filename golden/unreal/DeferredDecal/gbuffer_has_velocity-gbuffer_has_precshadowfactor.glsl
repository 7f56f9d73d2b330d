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

layout(binding = 2, std140) uniform DecalParameters
{
    layout(row_major) mat4 WorldToDecal;
    vec4 DecalTint;
    vec3 DecalEmissive;
    float DecalNormalStrength;
    vec3 DecalMetallicSpecularRoughness;
    vec3 DecalCell;
} cb_DecalParameters;

layout(binding = 2) uniform sampler2D GBuffers_SceneDepthTexture_GBuffers_SceneDepthTextureSampler;
layout(binding = 0) uniform sampler2D DecalColorTexture_DecalSampler;
layout(binding = 1) uniform sampler2D DecalNormalTexture_DecalSampler;

layout(location = 0) in vec2 In_UV;
layout(location = 0) out vec4 _entryPointOutput_Target0;
layout(location = 1) out vec4 _entryPointOutput_Target1;
layout(location = 2) out vec4 _entryPointOutput_Target2;
layout(location = 3) out vec4 _entryPointOutput_Target3;
layout(location = 7) out vec4 _entryPointOutput_Target7;

mat4 spvWorkaroundRowMajor(mat4 wrap) { return wrap; }

void main()
{
    vec4 _2eh4c = vec4((In_UV * 2.0) - vec2(1.0), textureLod(GBuffers_SceneDepthTexture_GBuffers_SceneDepthTextureSampler, In_UV, 0.0).x, 1.0) * spvWorkaroundRowMajor(cb_View.View_ClipToWorld);
    vec4 _4t81n = vec4(_2eh4c.xyz / vec3(_2eh4c.w), 1.0) * spvWorkaroundRowMajor(cb_DecalParameters.WorldToDecal);
    vec2 _9gjyo = (_4t81n.xy * 0.5) + vec2(0.5);
    vec3 _9489q = cb_DecalParameters.WorldToDecal[2].xyz * inversesqrt(max(dot(cb_DecalParameters.WorldToDecal[2].xyz, cb_DecalParameters.WorldToDecal[2].xyz), 9.9999999600419720025001879548654e-13));
    vec4 _5rtxp = vec4(cb_DecalParameters.WorldToDecal[0].xyz * inversesqrt(max(dot(cb_DecalParameters.WorldToDecal[0].xyz, cb_DecalParameters.WorldToDecal[0].xyz), 9.9999999600419720025001879548654e-13)), 1.0);
    vec4 _69gir = texture(DecalColorTexture_DecalSampler, _9gjyo);
    vec4 _97wan = clamp((_69gir * cb_DecalParameters.DecalTint) * vec4(1.0, 1.0, 1.0, clamp(fma(-4.0, abs(_4t81n.z), 4.0), 0.0, 1.0)), vec4(0.0), vec4(1.0));
    vec2 _3eqvu = ((texture(DecalNormalTexture_DecalSampler, _9gjyo).xy * 2.0) - vec2(1.0)) * cb_DecalParameters.DecalNormalStrength;
    float _3cd0t = _97wan.w;
    if ((1.0 - max(abs(_4t81n.x), max(abs(_4t81n.y), abs(_4t81n.z)))) < 0.0)
    {
        discard;
    }
    _entryPointOutput_Target0 = vec4(_97wan.xyz * cb_DecalParameters.DecalEmissive, _3cd0t);
    _entryPointOutput_Target1 = vec4(vec4((normalize(((_5rtxp.xyz * _3eqvu.x) + ((cross(_9489q, _5rtxp.xyz) * 1.0) * _3eqvu.y)) + (_9489q * sqrt(clamp(1.0 - dot(_3eqvu, _3eqvu), 0.0, 1.0)))) * 0.5) + vec3(0.5), 0.0).xyz, _3cd0t);
    _entryPointOutput_Target2 = vec4(vec4(cb_DecalParameters.DecalMetallicSpecularRoughness, 0.0039215688593685626983642578125).xyz, _3cd0t);
    _entryPointOutput_Target3 = vec4(vec4(_97wan.xyz, 0.0).xyz, _3cd0t);
    _entryPointOutput_Target7 = vec4(cb_DecalParameters.DecalCell, _3cd0t);
}

