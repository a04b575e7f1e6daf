// Parameters of the traced shadows' passes.
#ifndef FEATURES_RAY_SHADOWS_SHARED_H
#define FEATURES_RAY_SHADOWS_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

#define TRACED_LAMPS 2u

#define SMOOTH_NEAR 0u
#define SMOOTH_FAR 1u // It also hands the result to shading.

// A pixel has a slot for each sun that casts shadows, and then for its brightest lamps. `found` and `result` have a
// layer for each slot of each view.
GPU_STRUCT(ray_shadow_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(gpu_rays) rays;
    gpu_texture depth, normals, material;
    gpu_texture found, mapped_suns;
    gpu_image result, suns, lamps;
    uint sun_slots, slots;
    uint sample_number;
    float blur; // The filter's standard deviation, over a penumbra's half width.
    float whole_reach_m;
    float grassy_m; // In narrower pixels than this, grass casts shadows, which only the maps have.
};

#endif
