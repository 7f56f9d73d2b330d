#version 450

layout(binding = 2, std140) uniform MaterialParameters
{
    vec4 BaseColorTint;
    vec4 SubsurfaceTint;
    vec4 CellParameters;
    vec3 EmissiveTint;
    float EmissivePulse;
    float MetallicScale;
    float SpecularScale;
    float RoughnessScale;
    float NormalStrength;
    vec2 CustomParameters;
    float OpacityMaskClipValue;
} cb_MaterialParameters;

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

layout(binding = 3) uniform sampler2D EmissiveTexture_MaterialSampler;
layout(binding = 4) uniform sampler2D CellTexture_MaterialSampler;

layout(location = 0) in vec2 In_Mesh_UV;
layout(location = 0) out vec4 _entryPointOutput_Target0;
layout(location = 1) out vec4 _entryPointOutput_Target1;
layout(location = 2) out vec4 _entryPointOutput_Target2;
layout(location = 3) out vec4 _entryPointOutput_Target3;
layout(location = 4) out vec4 _entryPointOutput_Target4;
layout(location = 5) out vec4 _entryPointOutput_Target5;

void main()
{
    float _9n4hp = sin(3.1415927410125732421875 * cb_View.View_Time);
    vec3 _35zah = max((texture(EmissiveTexture_MaterialSampler, In_Mesh_UV).xyz * cb_MaterialParameters.EmissiveTint) * fma(-cb_MaterialParameters.EmissivePulse, _9n4hp * _9n4hp, 1.0), vec3(0.0));
    _entryPointOutput_Target0 = vec4(_35zah, 1.0);
    _entryPointOutput_Target1 = vec4(0.0);
    _entryPointOutput_Target2 = vec4(0.0, 0.0, 0.0, 0.12549020349979400634765625);
    _entryPointOutput_Target3 = vec4(0.0);
    _entryPointOutput_Target4 = vec4(_35zah, 0.0);
    _entryPointOutput_Target5 = texture(CellTexture_MaterialSampler, In_Mesh_UV) * cb_MaterialParameters.CellParameters;
}

