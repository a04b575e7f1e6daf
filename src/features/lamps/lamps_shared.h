// Parameters of the passes that bin lamps.
#ifndef FEATURES_LAMPS_SHARED_H
#define FEATURES_LAMPS_SHARED_H

#include "scene/scene_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

#define LAMPS_PER_GROUP 256u
#define LAMP_STRIP_THREADS 64u

// Variants of cull_lamps.comp.
#define LAMPS_COUNT 0u
#define LAMPS_GATHER 1u

GPU_STRUCT(lamp_census)
{
    uint most_seen;
    uint capacity;
};
GPU_POINTER_TYPE(lamp_census, 8);

GPU_STRUCT(lamps_params)
{
    gpu_lamp_grid grid;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lamp) lamps;
    GPU_POINTER(uint2) order;
    GPU_POINTER(uint) counts; // For each view, how many each group of lamps has in sight.
    GPU_POINTER(lamp_census) census;
    GPU_POINTER(gpu_view_shadows) shadows; // 0 if no lamp has any.
    uint lamp_count;
    uint group_count;
    float default_radius_m;
    float faintest; // The exposed radiance, on white, at which a lamp with no range ends. 0 is never.
};

#endif
