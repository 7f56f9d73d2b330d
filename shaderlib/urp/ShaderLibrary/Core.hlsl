// Included first by every shader: the derived switches, and the camera's and the object's uniforms.
//
// A keyword is either defined or not. Matrices multiply column vectors. Clip space is Vulkan's.
#ifndef URP_CORE_INCLUDED
#define URP_CORE_INCLUDED

// Both mixed lighting modes bake shadows, and hand them to the lighting pass in a target of their own.
#if defined(LIGHTMAP_SHADOW_MIXING) || defined(SHADOWS_SHADOWMASK)
#define GBUFFER_HAS_SHADOWMASK 1
#else
#define GBUFFER_HAS_SHADOWMASK 0
#endif

// Lighting is B10G11R11, which has no alpha, unless alpha must be kept or HDR needs another format.
// A platform that has neither of the two uses its own default for HDR.
#if defined(_PLATFORM_LACKS_B10G11R11) && defined(_PLATFORM_LACKS_RGBA16F)
#define LIGHTING_IS_DEFAULT_HDR 1
#define LIGHTING_IS_RGBA16F 0
#elif defined(_PRESERVE_FRAMEBUFFER_ALPHA) || (defined(_HDR) && defined(_PLATFORM_LACKS_B10G11R11))
#define LIGHTING_IS_DEFAULT_HDR 0
#define LIGHTING_IS_RGBA16F 1
#else
#define LIGHTING_IS_DEFAULT_HDR 0
#define LIGHTING_IS_RGBA16F 0
#endif

cbuffer PerCamera : register(b0)
{
    float4x4 WorldToClip;
    float4x4 ClipToWorld;
    float3 CameraPosition;
    float3 LightDirection; // towards the main light
    float3 LightColor;
    float3 SkyColor;
    float3 GroundColor;
};

cbuffer PerDraw : register(b1)
{
    float4x4 LocalToWorld;
    float4 LightmapScaleBias;
    uint RenderingLayers;
};

// The alpha to write to Lighting. Where the format has none, it is not worth computing.
float GetLightingAlpha(float alpha)
{
#if LIGHTING_IS_RGBA16F || LIGHTING_IS_DEFAULT_HDR
    return alpha;
#else
    return 1.0;
#endif
}

float3 GetViewDirection(float3 positionWS)
{
    return normalize(CameraPosition - positionWS);
}

#endif
