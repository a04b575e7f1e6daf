// Terrain, plants and the wind, as the GPU has them.
#ifndef SCENE_LAND_SHARED_H
#define SCENE_LAND_SHARED_H

#include "asset/terrain/cover_shared.h"

// What the instances of one region share.
GPU_STRUCT(gpu_land_part)
{
    gpu_address data; // A patch_surface, or blades.
    float blend;      // From 0, its own shape, to 1, that of the next level.
    float nearness;   // 1 where the next level would just do, and 2 at half that distance.
    uint level;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_land_part, 8);

// An instance's land number is 0 if it has no part. Its lowest bit says that the next level has it too.
#define LAND_NUMBER(part, is_kept) (((part) + 1u) * 2u + (is_kept))
#define LAND_PART(number) ((number) / 2u - 1u)

// A scattered thing that stands for 4 of the level below is this much wider, and taller.
#define STAND_IN_GROWTH 2.0f
#define STAND_IN_RISE 1.15f

// Textures repeat a whole number of times in this many cells, so that their places are exact in integers.
#define GROUND_PERIOD_CELLS 256u

GPU_STRUCT(ground_layer)
{
    ground_cover cover;
    uint material;
    uint repeats; // In the period.
    float variation;
    float3 tint;
};

GPU_STRUCT(grass_colors)
{
    float3 green, dry;
    uint seed;
    uint unused;
};

#define NO_LEAVES 0xffffffffu

// What grass or a wood does to the colour of the terrain.
GPU_STRUCT(ground_turf)
{
    ground_cover cover;
    grass_colors colors;
    float hiding;  // The share of the ground that whole cover hides.
    uint leaves;   // A wood's material, whose mean colour it takes; or NO_LEAVES.
    float crown_m; // The width of its trees,
    float far_m;   // and that of the pixels in which they have gone, or blades start to thin.
};

#define MOST_TURFS 8u

GPU_STRUCT(gpu_ground)
{
    int3 cell; // Of its origin.
    uint layer_count;
    float3 offset;
    uint turf_count;
    float2 size_m;
    uint mask_sampler;
    uint unused;
    ground_layer layers[MOST_LAYERS];
    ground_turf turfs[MOST_TURFS];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_ground, 16);

// A region of grass has a blade in each of its cells. They lie in four groups: those that the next level has too, and
// then the others, from the last to thin out to the first.
#define GRASS_CELLS 32u
#define GRASS_GROUPS 4u
#define GROUP_BLADES 256u
#define GRASS_SURVEY_SIDE 17u
#define GRASS_SHAPES 3u         // Levels 0 and 1 have finer blades than the rest,
#define GRASS_CASTING_LEVELS 2u // and only they cast shadows.
#define RANK_STEPS 18.0f        // In an octave of distance.

GPU_STRUCT(gpu_grass)
{
    grass_colors colors;
    float height_m, width_m;
    float clumping, lean, flexibility;
    float cell_m;
    float finest_per_m; // No view gets more detail than this.
    float last_octave;  // Of distance, in which blades shrink away.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_grass, 16);

GPU_STRUCT(grass_spot)
{
    float height; // In the region's box, from -1 to 1.
    float share;  // Negative where there is no ground.
    float2 slope; // The normal's x and z.
};

GPU_STRUCT(sow_job)
{
    GPU_POINTER(uint4) blades;
    uint2 first_cell;
    uint level;
    float inner_share; // Of the box's width, that the cells fill.
    float steepest;    // The most that the heights round a blade may differ.
    uint unused;
    grass_spot spots[GRASS_SURVEY_SIDE * GRASS_SURVEY_SIDE];
};
GPU_READ_ONLY_POINTER_TYPE(sow_job, 16);

GPU_STRUCT(sow_params)
{
    GPU_POINTER(sow_job) jobs;
    GPU_POINTER(gpu_grass) grass;
};

// A capsule that plants lean away from: an object, and a point that trails it. The second of each is the last frame's.
GPU_STRUCT(gpu_pusher)
{
    int3 cell;
    float radius_m;
    float3 heads[2], tails[2];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_pusher, 16);

#define MOST_PUSHERS 16u
#define WIND_PERIOD_CELLS 16
#define GALE_MPS 20.0f

GPU_STRUCT(gpu_wind)
{
    float2 velocity_mps; // In x and z.
    float2 anchor_m;     // Where its period starts,
    float2 drift_m;      // and how far the gusts have gone within that.
    GPU_POINTER(gpu_pusher) pushers;
    uint pusher_count;
    float strength; // 1 is a gale.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_wind, 8);

#endif
