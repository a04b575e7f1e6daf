// Parameters of bloom.comp.
#ifndef FEATURES_BLOOM_SHARED_H
#define FEATURES_BLOOM_SHARED_H

#include "base/shared.h"

#define BLOOM_DOWN 0u
#define BLOOM_UP 1u

// A blur of four bilinear taps.
GPU_STRUCT(bloom_source)
{
    float2 uv_per_texel; // For a texel of the result.
    float2 reach_uv;
    gpu_texture image;
};

GPU_STRUCT(bloom_params)
{
    uint2 size;
    bloom_source source;
    bloom_source wider; // On the way up: the sum of the coarser levels,
    float wider_share;  // and its share.
    gpu_image result;
};

#endif
