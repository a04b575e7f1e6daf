// Capturing reflection probes: what the passes share.
//
// Each texel's ray finds a surface and its direct light. The map is also cut into patches, and from the surface in the
// middle of each, more rays gather the light that bounces onto it.
#ifndef FEATURES_PROBES_CAPTURE_SHARED_H
#define FEATURES_PROBES_CAPTURE_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/lighting_shared.h"

#define CAPTURE_TILE 8u // Rays are traced in tiles of this many squared.
#define PATCHES_ACROSS 16u
#define PATCH_COUNT (PATCHES_ACROSS * PATCHES_ACROSS)
#define PATCH_RAYS(side) ((side) / 4u)
#define MOST_MEAN_LEVELS 4u // That one tile of the first can make.

// What a ray met.
GPU_STRUCT(captured_hit)
{
    uint light;  // As an emission: its own, and what came straight from suns and lamps. A gathering ray's may be sky.
    uint albedo; // Its square roots; and in the top byte, for a gathering ray, the patch that lies that way.
    uint normal;
    float nearness; // 0 for sky.
};
GPU_POINTER_TYPE(captured_hit, 16);

GPU_STRUCT(capture_patch)
{
    float3 around; // The radiance of a white matt surface there.
    float nearness;
    float3 normal;
    uint unused;
};
GPU_POINTER_TYPE(capture_patch, 16);

GPU_STRUCT(probe_capture)
{
    GPU_POINTER(uint2) maps;
    GPU_POINTER(captured_hit) hits;     // For each texel.
    GPU_POINTER(captured_hit) gathered; // For each of a patch's rays, and within that for each patch.
    GPU_POINTER(capture_patch) patches;
    GPU_POINTER(uint2) means; // Laid out as levels of light, but each a plain mean of the last.
    uint side;
    uint hidden_layers;
    int3 cell;
    uint first_tile; // Those that the pass traces.
    float3 offset;
    uint tile_count;
    GPU_POINTER(gpu_stored_probe) stored; // What a baked one is read from, in place of rays.
    uint stored_count;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(probe_capture, 16);

GPU_STRUCT(capture_params)
{
    GPU_POINTER(probe_capture) captures;
    GPU_POINTER(gpu_rays) rays;
    GPU_POINTER(gpu_lighting) lighting;
    uint bounces; // Otherwise there are no patches, and hits are lit as with gi.mode=off, by all of the sky.
    uint gathers; // The pass traces the patches' rays, and not the texels'.
    GPU_POINTER(float4) copy; // Only for a bake.
};

#endif
