#version 450

layout(binding = 2, std140) uniform DecalParameters
{
    layout(row_major) mat4 WorldToDecal;
    vec4 DecalTint;
    vec3 DecalEmissive;
    float DecalNormalStrength;
    vec3 DecalMetallicSpecularRoughness;
    vec3 DecalCell;
} cb_DecalParameters;

layout(binding = 0) uniform sampler2D DecalColorTexture_DecalSampler;
layout(binding = 1) uniform sampler2D DecalNormalTexture_DecalSampler;

layout(location = 0) in vec2 In_Mesh_UV;
layout(location = 1) in vec3 In_Mesh_WorldNormal;
layout(location = 2) in vec4 In_Mesh_WorldTangent;
layout(location = 12) in vec4 In_Mesh_VertexColor;
layout(location = 0) out vec4 _entryPointOutput_Target0;
layout(location = 1) out vec4 _entryPointOutput_Target1;
layout(location = 2) out vec4 _entryPointOutput_Target2;
layout(location = 3) out vec4 _entryPointOutput_Target3;
layout(location = 6) out vec4 _entryPointOutput_Target6;

void main()
{
    vec4 _1s2ky = clamp((texture(DecalColorTexture_DecalSampler, In_Mesh_UV) * cb_DecalParameters.DecalTint) * In_Mesh_VertexColor, vec4(0.0), vec4(1.0));
    vec2 _3eqvu = ((texture(DecalNormalTexture_DecalSampler, In_Mesh_UV).xy * 2.0) - vec2(1.0)) * cb_DecalParameters.DecalNormalStrength;
    float _3cd0t = _1s2ky.w;
    _entryPointOutput_Target0 = vec4(_1s2ky.xyz * cb_DecalParameters.DecalEmissive, _3cd0t);
    _entryPointOutput_Target1 = vec4(vec4((normalize(((In_Mesh_WorldTangent.xyz * _3eqvu.x) + ((cross(In_Mesh_WorldNormal, In_Mesh_WorldTangent.xyz) * In_Mesh_WorldTangent.w) * _3eqvu.y)) + (In_Mesh_WorldNormal * sqrt(clamp(1.0 - dot(_3eqvu, _3eqvu), 0.0, 1.0)))) * 0.5) + vec3(0.5), 0.0).xyz, _3cd0t);
    _entryPointOutput_Target2 = vec4(vec4(cb_DecalParameters.DecalMetallicSpecularRoughness, 0.0039215688593685626983642578125).xyz, _3cd0t);
    _entryPointOutput_Target3 = vec4(vec4(_1s2ky.xyz, 0.0).xyz, _3cd0t);
    _entryPointOutput_Target6 = vec4(cb_DecalParameters.DecalCell, _3cd0t);
}

