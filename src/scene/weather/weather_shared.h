// The weather, as surfaces see it.
#ifndef SCENE_WEATHER_SHARED_H
#define SCENE_WEATHER_SHARED_H

#include "asset/terrain/cover_shared.h"

// The world from straight above: for each texel, how far under the map's corner its highest surface lies.
GPU_STRUCT(gpu_shelter)
{
    int3 cell;
    uint side;
    float3 corner;
    float texel_m;
    GPU_POINTER(uint) drops_m; // Floats.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_shelter, 8);

// In the order of ql_print_shape.
#define PRINT_BOOT 0u

// A capsule from heel to toe.
GPU_STRUCT(gpu_print)
{
    int3 cell;
    float start_s; // By the weather's clock for prints; far ahead for one that lasts.
    float3 heel;
    float radius_m;
    float3 step;
    float weight;
    uint shape;
    float seed;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_print, 8);

// Each square metre of the world's plan has a bucket, which lists the prints that a ray may meet after entering the
// ground there: 16 bits each, as an index plus one.
#define PRINT_BUCKETS 16384u
#define BUCKET_PRINTS 16u
#define PRINT_RIM_RADII 3.2f
#define PRINT_SLANT_M 0.3f // The furthest that such a ray goes sideways.

SHARED_FUNCTION uint print_bucket(uint x_m, uint z_m)
{
    return cell_hash(x_m, z_m, 5u) % PRINT_BUCKETS;
}

GPU_STRUCT(gpu_weather)
{
    GPU_POINTER(gpu_shelter) shelters; // The finest first.
    GPU_POINTER(gpu_print) prints;     // 0 if there are none.
    GPU_POINTER(uint) buckets;
    uint shelter_count;
    float snow, wetness, puddles; // From 0 to 1.
    float snow_depth_m;
    float rain;
    float seconds; // Wraps round.
    float print_clock_s, print_life_s;
    float3 toward_sun;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_weather, 8);

#endif
