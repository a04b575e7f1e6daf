// What lies between an eye and a point: haze, fog and clouds; and what is drawn on the sky behind them.
#ifndef SHADING_AIR_SHARED_H
#define SHADING_AIR_SHARED_H

#include "base/shared.h"

// Haze starts this far from the eye, so that a small scene has none to draw.
#define CLEAR_AIR_M 200.0f

GPU_STRUCT(gpu_height_fog)
{
    float3 albedo;
    float density; // Extinction per metre at `base_m`.
    float falloff; // Per metre.
    float anisotropy;
    float base_m;
};

// How the fog near the eye is lit, in the order of the setting.
#define SHAFTS_FROXELS 0u
#define SHAFTS_SCREEN 1u
#define SHAFTS_OFF 2u

#define FOG_SLICES 64u

// A slice's far side is at knee_m * (2^(its number * octaves) - 1) along the view's axis.
GPU_STRUCT(gpu_fog_slicing)
{
    float knee_m;
    float octaves;
    float reach_m; // Of the last.
};

// The lit fog of a batch of views. A texel has the pre-exposed light that is scattered on the way from the eye, and the
// optical depth.
//
// Froxels have FOG_SLICES layers for each view. A march has two: that texel, and then the distance that it went to, the
// optical depth of volumes alone, and where those start and end, all in shares of the reach.
GPU_STRUCT(gpu_lit_fog)
{
    uint method;
    gpu_texture texels;
    uint2 size;
    uint texel_px;
    uint has_volumes;
};

// The shadow map is a tile of the clouds' base, and its channels are the light that is left at four heights.
GPU_STRUCT(gpu_cloud_layer)
{
    float base_m, thickness_m; // No thickness is no clouds.
    float2 drift_m;            // How far the wind has taken them.
    float tiles_per_m;
    float cover;  // The share of the sky.
    float2 slant; // How far a ray toward the sun goes for each metre that it rises.
    gpu_texture shadows;
    uint wrapping_sampler;
};

// With no clock, all is zero.
GPU_STRUCT(gpu_night_sky)
{
    float3 star_axes[3];
    float3 toward_moon, toward_sun;
    float3 moon_radiance; // Of a full one.
    float moon_radius;    // In radians.
    float stars;
};

// As ql_sky_layer_kind.
#define SKY_LAYER_BAND 0u
#define SKY_LAYER_CEILING 1u
#define SKY_LAYER_SPRITE 2u

GPU_STRUCT(gpu_sky_layer)
{
    float4 tint;
    float3 axes[3]; // Right, up, and toward its middle.
    float2 scale;   // Widths and heights of its picture in a radian.
    float2 scrolled;
    float elevation;
    uint kind, is_additive;
    gpu_texture picture;
    uint picture_sampler;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_sky_layer, 8);

GPU_STRUCT(gpu_sky_layers)
{
    GPU_POINTER(gpu_sky_layer) items;
    float3 white; // The radiance of a white texel, in units of gpu_sky.scale.
    uint count;
};

GPU_STRUCT(gpu_air_view)
{
    float4 land_edges; // In eye space: the least x and z of all terrain, and the greatest.
    float3 eye;        // In the world.
    gpu_texture sky_table;
    gpu_fog_slicing slicing;
    float gloom; // How far the clouds overhead turn the haze grey.

    // Two layers. The first has the clouds' light in units of gpu_sky.scale, and their opacity. The second has their
    // mean distance, a knee and their end in kilometres, each times that opacity; and the opacity at the knee.
    gpu_texture clouds;
    uint first_cloud_layer;
    float2 cloud_uv_per_px; // 0 until they are drawn.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_air_view, 16);

GPU_STRUCT(gpu_air)
{
    GPU_POINTER(gpu_air_view) views;
    gpu_sky_layers layers;
    gpu_height_fog fog;
    gpu_lit_fog lit_fog;
    gpu_cloud_layer clouds;
    gpu_night_sky night;
    uint has_haze;
    float aerosols;  // As a multiple of a fair day's.
    float edge_fade; // The share of its distance over which the land's edge melts into the sky.
    uint is_painted; // The sky keeps its colours on a display.
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_air, 8);

#endif
