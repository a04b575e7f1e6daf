// Parameters of the film's shaders.
#ifndef FEATURES_FILM_SHARED_H
#define FEATURES_FILM_SHARED_H

#include "shading/view_shared.h"

// The variant is a tone map, in the order of film.tone_map, with these bits.
#define TONE_FILMIC 0u
#define TONE_AGX 1u
#define TONE_NEUTRAL 2u
#define TONE_ACES 3u
#define TONE_MASK 7u
#define FILM_BLOOMS 8u
#define FILM_GRADES 16u
#define FILM_GATHERS 32u // Writes `gathered`, and not the views' pictures.
#define FILM_SPARES_UNLIT 64u

// A table of colours, along one axis or three. Red varies fastest.
GPU_STRUCT(gpu_lut)
{
    GPU_POINTER(float4) entries;
    float3 low;
    float3 high;
    uint size; // 0 is none.
    uint padding;
};

GPU_STRUCT(gpu_grade)
{
    gpu_lut curves;
    gpu_lut cube;
    float3 mixer[3]; // Columns: white balance, gain and saturation.
    float3 lift;
    float contrast;
    float vignette; // The squared tangent of the angle at a corner, for the cos⁴ law.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_grade, 8);

GPU_STRUCT(develop_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_grade) grade;
    uint2 size;
    float2 bloom_uv_per_px;
    float bloom_share;
    gpu_texture color;
    gpu_texture bloom;
    gpu_image gathered;
    gpu_texture unlit;
    float night_vision;
    uint has_alpha;
    uint unused;
};

GPU_STRUCT(unlit_params)
{
    GPU_POINTER(gpu_view) views;
    uint2 size;
    gpu_texture lit;
    gpu_image shares;
};

#endif
