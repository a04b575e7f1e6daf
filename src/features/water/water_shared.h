// Bodies of water as a view's shaders see them.
//
// A *plan* place is x and z from the body's position. A *local* one is from an anchor, a whole number of the world's
// cells from that position and near the eye, so that it keeps its digits on an endless sea.
#ifndef FEATURES_WATER_SHARED_H
#define FEATURES_WATER_SHARED_H

#include "features/water/waves_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

#define MOST_WATERS 4096u
#define WATER_IOR 1.333f

// A chart is a sparse grid over a shape. Each point has the level, the flow in x and z, and how far inside the shape it
// is.
#define CHART_TILE_CELLS 16u
#define CHART_TILE_POINTS 289u
#define CHART_MARGIN_CELLS 12u // It reaches so far outside the shape,
#define CHART_MESH_CELLS 8u // which holds the corners of any triangle that touches it, if those are no wider than this.
#define OFF_THE_CHART_M (-1e9f)

GPU_STRUCT(gpu_chart)
{
    GPU_POINTER(uint) tiles; // Each one's place among the points' tiles, plus one; or 0.
    GPU_POINTER(float4) points;
    float2 corner_m, size_m;
    uint2 tile_counts; // With none, the shape is the whole rectangle, level and still.
    float cell_m;
    uint flows;
};

// Rings are listed in squares of local places, which wrap round.
#define MOST_RINGS 512u
#define RING_SQUARES 16u
#define RING_SQUARE_M 4.0f

GPU_STRUCT(gpu_ring)
{
    float2 centre_m;
    float age_s;
    float source_m; // The radius of what made it.
    float reach_m;
    float slope;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_ring, 8);

// Where a view's eye is.
#define EYE_OUTSIDE 0u
#define EYE_AT_SURFACE 1u
#define EYE_UNDER 2u

GPU_STRUCT(gpu_water)
{
    gpu_chart chart;
    GPU_POINTER(gpu_ring) rings;
    GPU_POINTER(uint) ring_masks; // `ring_words` for each square.
    gpu_waves waves;
    float2 tile_origins[WAVE_CASCADES]; // The anchor's place in each.
    float2 anchor_m;
    float3 eye_m; // Local, and above its position.
    uint eye_side;
    float3 color;
    float wave_scale;
    float3 extinction_per_m;
    float choppiness;
    float foam;
    uint ring_words;
    uint number; // Its object's, as the id layer has it.

    // A cell of its mesh may be this wide, plus a share of its distance, up to the widest.
    float cell_m, cell_per_m, widest_cell_m;
    float clearance_m; // From the eye to the surface.
    float2 gust_drift; // In tiles.
    float seconds;     // Within WAVE_LOOP_S.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_water, 8);

GPU_STRUCT(water_view)
{
    GPU_POINTER(gpu_water) waters; // The nearest first. If the eye is in one, that is it.
    uint count;
    uint near_count; // Of those that may wet or light what stands beside them.
};
GPU_READ_ONLY_POINTER_TYPE(water_view, 16);

// A square of the mesh. A group draws a block of its cells.
#define BLOCK_CELLS 8u

GPU_STRUCT(water_patch)
{
    float2 corner_m; // Local.
    float cell_m;
    uint owner; // The view, times MOST_WATERS, and the water.
};
GPU_READ_ONLY_POINTER_TYPE(water_patch, 16);

// Variants of water_surface.comp. The first two are lit there.
#define WATER_LAMP_SHADOWS 1u
#define WATER_PROBES 2u
#define WATER_VARIANCE 4u
#define WATER_FOR_PATHS 8u

// Variants of water_aov.comp.
#define WATER_SHOWS_DEPTH 0u
#define WATER_SHOWS_NORMAL 1u
#define WATER_SHOWS_ALBEDO 2u
#define WATER_SHOWS_OBJECT 3u
#define WATER_SHOWS_VELOCITY 4u
#define WATER_SHOWS_NOTHING 5u

#define AMBIENCE_SIDE 16u
#define NO_WATER_IMAGE 0xffffffffu

GPU_STRUCT(water_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(water_view) waters;
    GPU_POINTER(water_patch) patches;
    GPU_POINTER(uint64_t) layer; // As water_layer.glsl has it.
    GPU_POINTER(uint2) solids;   // The visibility buffer.
    GPU_POINTER(gpu_lighting) lighting;
    gpu_image color, depth, normals, material, velocity;
    gpu_image beds;     // What lies under water, and how deep; a negative depth elsewhere.
    gpu_image veil;     // As shading/veil.glsl has it; or NO_WATER_IMAGE.
    gpu_image restless; // As the G-buffer has it; or NO_WATER_IMAGE.
    gpu_image ambience; // The light from all round on the water in each part of the picture, and the sky's share.
    gpu_texture sun_mask;
    uint view_count, sample_count;
    uint is_exposed;
    float footprint_px;
    float noise_turns;
    float rain;
};

#endif
