// What lies between an eye and a point: haze, fog and clouds.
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

GPU_STRUCT(gpu_air_view)
{
    float4 land_edges; // In eye space: the least x and z of all terrain, and the greatest.
    float height_m;    // Of the eye.
    gpu_texture sky_table;
    uint2 unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_air_view, 16);

GPU_STRUCT(gpu_air)
{
    GPU_POINTER(gpu_air_view) views;
    gpu_height_fog fog;
    uint has_haze;
    float aerosols;  // As a multiple of a fair day's.
    float edge_fade; // The share of the way to the land's edge over which it melts into the sky.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_air, 16);

#endif
