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

layout(binding = 0) uniform sampler2DMS GBuffers_GBufferATextureMS;
layout(binding = 1) uniform sampler2DMS GBuffers_GBufferBTextureMS;
layout(binding = 2) uniform sampler2DMS GBuffers_GBufferCTextureMS;
layout(binding = 3) uniform sampler2DMS GBuffers_GBufferETextureMS;
layout(binding = 4) uniform sampler2DMS GBuffers_GBufferCellATextureMS;
layout(binding = 5) uniform sampler2DMS GBuffers_SceneDepthTextureMS;

layout(location = 0) in vec2 In_UV;
layout(location = 0) out vec4 _entryPointOutput;

mat4 spvWorkaroundRowMajor(mat4 wrap) { return wrap; }

void main()
{
    ivec2 _198mh = ivec2(gl_FragCoord.xy);
    int _8mffe = int(uint(gl_SampleID));
    vec4 _1hyqy = texelFetch(GBuffers_GBufferBTextureMS, _198mh, _8mffe);
    vec4 _0efl1 = texelFetch(GBuffers_GBufferCellATextureMS, _198mh, _8mffe);
    uint _24udo = uint(fma(_1hyqy.w, 255.0, 0.5));
    vec3 _63a8d = (texelFetch(GBuffers_GBufferATextureMS, _198mh, _8mffe).xyz * 2.0) - vec3(1.0);
    vec3 _7ysfk = _63a8d * inversesqrt(max(dot(_63a8d, _63a8d), 9.9999999600419720025001879548654e-13));
    float _2tjzn = _1hyqy.x;
    float _9gmk1 = _1hyqy.z;
    vec3 _9xs6w = texelFetch(GBuffers_GBufferCTextureMS, _198mh, _8mffe).xyz;
    vec4 _2eh4c = vec4((In_UV * 2.0) - vec2(1.0), texelFetch(GBuffers_SceneDepthTextureMS, _198mh, _8mffe).x, 1.0) * spvWorkaroundRowMajor(cb_View.View_ClipToWorld);
    vec3 _6yp8m = _2eh4c.xyz / vec3(_2eh4c.w);
    vec3 _6r8tw = cb_PointLight.PointLight_Position - _6yp8m;
    vec3 _8i9a3 = _6r8tw * inversesqrt(max(dot(_6r8tw, _6r8tw), 9.9999999600419720025001879548654e-13));
    vec3 _0sfen = cb_View.View_CameraPosition - _6yp8m;
    vec3 _8nv5o = _0sfen * inversesqrt(max(dot(_0sfen, _0sfen), 9.9999999600419720025001879548654e-13));
    float _94x1q = clamp((dot(_7ysfk, _8i9a3) - _0efl1.x) / max(_0efl1.y, 0.0039215688593685626983642578125), 0.0, 1.0) * (1.0 - dot(vec4(1.0) - mix(texelFetch(GBuffers_GBufferETextureMS, _198mh, _8mffe), vec4(1.0), bvec4((_24udo & 32u) != 0u)), cb_PointLight.PointLight_ShadowChannelMask));
    vec3 _5i06n = mix(vec3(0.07999999821186065673828125 * _1hyqy.y), _9xs6w, vec3(_2tjzn));
    vec3 _7zcpc = _8nv5o + _8i9a3;
    vec3 _6wion = _7zcpc * inversesqrt(max(dot(_7zcpc, _7zcpc), 9.9999999600419720025001879548654e-13));
    float _4ldtt = clamp(dot(_7ysfk, _8i9a3), 0.0, 1.0);
    float _930l5 = max(dot(_7ysfk, _8nv5o), 9.9999997473787516355514526367188e-05);
    float _44due = max(_9gmk1 * _9gmk1, 0.0040000001899898052215576171875);
    float _9tubz = clamp(dot(_7ysfk, _6wion), 0.0, 1.0);
    float _56wa5 = _44due / mix(1.0, _44due * _44due, _9tubz * _9tubz);
    float _4fzo9 = dot(_6r8tw, _6r8tw);
    float _1pu33 = _4fzo9 * (cb_PointLight.PointLight_InverseRadius * cb_PointLight.PointLight_InverseRadius);
    float _01ia1 = clamp(fma(-_1pu33, _1pu33, 1.0), 0.0, 1.0);
    _entryPointOutput = vec4(mix((fma(mix(vec3(0.0), _9xs6w * (1.0 - _2tjzn), vec3(_94x1q)), vec3(0.3183098733425140380859375), (((_5i06n + ((vec3(1.0) - _5i06n) * pow(clamp(1.0 - dot(_8nv5o, _6wion), 0.0, 1.0), 5.0))) * ((((_56wa5 * _56wa5) * 0.3183098733425140380859375) * (0.5 / mix((2.0 * _4ldtt) * _930l5, _4ldtt + _930l5, _44due))) * _4ldtt)) * _94x1q) * (1.0 - _0efl1.z)) * cb_PointLight.PointLight_Color) * ((_01ia1 * _01ia1) / (_4fzo9 + 1.0)), vec3(0.0), bvec3((_24udo & 15u) == 0u)), 1.0);
}

