// Decals, as the GPU has them.
#ifndef SCENE_DECALS_SHARED_H
#define SCENE_DECALS_SHARED_H

#include "base/shared.h"

#define DECAL_KEEPS_COLOR 1u
#define DECAL_KEEPS_ROUGHNESS 2u

GPU_STRUCT(gpu_decal)
{
    int3 cell;
    uint material;
    float3 offset;
    float opacity;
    float3 rows[3]; // From its middle to a cube from -1 to 1, whose z is toward where it is projected from.
    uint layers;
    uint object_number; // Of the only one that it marks; or 0.
    uint flags;
    float4 picture; // A corner and a size.
    float2 facing;  // Its strength is x times the cosine, plus y.
    uint2 unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_decal, 16);

// Strips are fixed in the world, and repeat through it; so all views and rays share them.
#define DECAL_STRIPS 1024u
#define DECAL_STRIP_M 0.25f
#define DECAL_PERIOD_CELLS 4
#define DECAL_STRIP_THREADS 256u

// A decal's place in the order in which they are laid.
GPU_STRUCT(laid_decal)
{
    uint3 spans; // Its first strip in the low half, and how many in the high.
    uint row;
};
GPU_READ_ONLY_POINTER_TYPE(laid_decal, 16);

// A grid, as in shading/strips.glsl.
GPU_STRUCT(gpu_decals)
{
    GPU_POINTER(gpu_decal) rows;
    GPU_POINTER(laid_decal) laid;
    GPU_POINTER(uint) masks;
    GPU_POINTER(uint) indices;
    uint mask_words, index_words, top_words;
    uint count;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_decals, 8);

#endif
