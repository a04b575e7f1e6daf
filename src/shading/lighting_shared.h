// All that lights a surface: the sky, suns with their cascades, and lamps binned by tile and depth.
#ifndef SHADING_LIGHTING_SHARED_H
#define SHADING_LIGHTING_SHARED_H

#include "base/shared.h"

#define REFLECTANCE_TABLE_SIZE 32u

#define SKY_IS_COLOR 0u
#define SKY_IS_PANORAMA 1u
#define SKY_IS_PHYSICAL 2u
#define SKY_REFLECTION_MIPS 6u
#define SUN_RADIUS_RADIANS 0.00465f

GPU_STRUCT(gpu_sky)
{
    float3 scale; // From texels to cd/m²; a plain colour's radiance itself.
    uint kind;
    float3 toward_sun;
    gpu_texture backdrop; // The panorama, or the physical sky's table.
    float3 sun_radiance;  // Of its disc.
    gpu_texture reflections;
    float2 turn; // Cosine and sine of a panorama's rotation.
    gpu_texture ambient;
    float backdrop_texels_per_radian;
};

#define CASCADE_COUNT 4u

GPU_STRUCT(gpu_sun)
{
    float3 toward;
    uint first_cascade; // Among each view's; past the last of them if it casts no shadow.
    float3 lux;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_sun, 16);

GPU_STRUCT(gpu_cascade)
{
    float4 map_from_eye[3]; // Rows, to texels from the corner and to depth.
    float texel_m;          // 0 if an earlier cascade already holds the whole scene.
    gpu_texture map;
    uint layer;
    float size;

    // How far the map's level of detail may lie outside the camera's: a constant, and a share of the distance.
    float lod_gap_m, lod_gap_per_m;
    float widest_lod_gap_m;
    float unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_cascade, 16);

// A point or spot light that a view can see, in its eye space.
GPU_STRUCT(gpu_seen_lamp)
{
    float3 position;
    float inverse_range_squared;
    float3 candela;
    float cone_scale; // The cone's fade is the cosine to the axis times this, plus the offset.
    float3 direction;
    float cone_offset;
    float4 view_sphere; // Round all that it lights, in view space.
};
GPU_POINTER_TYPE(gpu_seen_lamp, 16);

#define LAMP_TILE_PX 16u
#define LAMP_SLICES 64u

// Each view's seen lamps, in the world's order, and bit masks over them. A tile has `summary_words` words that say
// which of its mask's words are not zero, then that mask. Strips are the depth slices, then the tiles' columns and
// rows.
GPU_STRUCT(gpu_lamp_grid)
{
    GPU_POINTER(gpu_seen_lamp) lamps; // 32 * mask_words for each view.
    GPU_POINTER(uint) tiles;
    GPU_POINTER(uint) strips;
    GPU_POINTER(float4) slicing; // For each view, slice = log2(distance) * x + y.
    uint2 tile_count;
    uint mask_words; // 0 if there are no lamps.
    uint summary_words;
};

GPU_STRUCT(gpu_lighting)
{
    gpu_sky sky;
    gpu_lamp_grid grid;
    GPU_POINTER(gpu_sun) suns;
    GPU_POINTER(gpu_cascade) cascades;
    uint sun_count;
    uint cascades_per_view;
    gpu_texture reflectance_table;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_lighting, 16);

#endif
