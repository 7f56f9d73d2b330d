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

layout(location = 0) in vec2 In_Mesh_UV;
layout(location = 12) in vec4 In_Mesh_VertexColor;
layout(location = 0) out vec4 _entryPointOutput_Target0;
layout(location = 2) out vec4 _entryPointOutput_Target2;
layout(location = 3) out vec4 _entryPointOutput_Target3;
layout(location = 7) out vec4 _entryPointOutput_Target7;

void main()
{
    vec4 _1s2ky = clamp((texture(DecalColorTexture_DecalSampler, In_Mesh_UV) * cb_DecalParameters.DecalTint) * In_Mesh_VertexColor, vec4(0.0), vec4(1.0));
    float _3cd0t = _1s2ky.w;
    _entryPointOutput_Target0 = vec4(_1s2ky.xyz * cb_DecalParameters.DecalEmissive, _3cd0t);
    _entryPointOutput_Target2 = vec4(vec4(cb_DecalParameters.DecalMetallicSpecularRoughness, 0.0039215688593685626983642578125).xyz, _3cd0t);
    _entryPointOutput_Target3 = vec4(vec4(_1s2ky.xyz, 0.0).xyz, _3cd0t);
    _entryPointOutput_Target7 = vec4(cb_DecalParameters.DecalCell, _3cd0t);
}

