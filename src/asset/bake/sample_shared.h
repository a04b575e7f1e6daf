// The points that a bake measures light at, and what it finds. Lengths are in the set's texels.
#ifndef ASSET_BAKE_SAMPLE_SHARED_H
#define ASSET_BAKE_SAMPLE_SHARED_H

#include "asset/bake/texel_shared.h"

#define SAMPLE_LIFT 0.02f // Of its step, from the surface.

GPU_STRUCT(bake_sample)
{
    float3 position;
    float step;
    float3 normal;
    uint seed;             // The same in every region that has it.
    float3 face_normal;    // Zero for a probe.
    uint is_enclosed;      // By a solid, so that nothing sees it.
    float4 fences[FENCES]; // It serves points whose dot product with xyz is under w. One with no normal is none.
    float sun;
    uint unused[3];
};
GPU_POINTER_TYPE(bake_sample, 16);

// Means over its paths.
GPU_STRUCT(sampled_light)
{
    float3 light;
    float early; // The sum of the light's channels, over the first half of the paths.
    float3 lean; // The derivative of its luminance by the normal.
    float sky;
    float3 bend;
    float unused;
};
GPU_POINTER_TYPE(sampled_light, 16);

#endif
