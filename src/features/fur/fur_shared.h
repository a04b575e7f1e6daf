#ifndef FEATURES_FUR_SHARED_H
#define FEATURES_FUR_SHARED_H

#include "scene/mesh_areas_shared.h"
#include "scene/scene_shared.h"
#include "shading/lighting_shared.h"
#include "shading/list_shared.h"
#include "shading/view_shared.h"

#define TUFTS_IN_A_GROUP 32u
#define HAIRS_IN_A_TUFT 8u
#define LIT_POINTS 3u
#define SHORTEST_FUR_PX 1.5f // It fades in from this length to twice as long.

// What the picture is of. The depth that it is drawn against is in metres for all but the first.
#define FUR_SHOWS_COLOR 0u
#define FUR_SHOWS_DEPTH 1u
#define FUR_SHOWS_NORMAL 2u
#define FUR_SHOWS_ALBEDO 3u
#define FUR_SHOWS_VELOCITY 4u
#define FUR_SHOWS_ID 5u // Plus the setting aov.id.

// Variants of lighting.
#define FUR_VARIANCE 1u // The shadow maps' filter.
#define FUR_LAMP_SHADOWS 2u
#define FUR_TRACED 4u // It takes its light from the picture of its roots.

#define FUR_LENGTH_MAP 0u
#define FUR_DENSITY_MAP 1u
#define FUR_COMB_MAP 2u
#define FUR_MAPS 3u

GPU_STRUCT(gpu_coat)
{
    float length_m, thickness_m, density, clumping;
    float3 comb;
    float messiness;
    float3 root_tint;
    float roughness;
    float3 tip_tint;
    float flexibility;
    float3 push;   // By its weight and the object's motion.
    uint has_maps; // A bit for each.
    gpu_texture_use maps[FUR_MAPS];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_coat, 16);

// One instance's fur in one view.
GPU_STRUCT(fur_patch)
{
    GPU_POINTER(gpu_coat) coat;
    GPU_POINTER(area_triangle) triangles;
    uint triangle_count;
    uint instance, view;
    uint first_group;
    uint plot_bits; // Its skin is cut into 2 to this power of equal plots,
    uint in_a_plot; // each with this many tufts to draw from.
    float area_m2;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(fur_patch, 8);

// A quadratic Bezier curve in eye space, with what its hairs need.
GPU_STRUCT(fur_tuft)
{
    float3 root;
    uint part; // Its patch.
    float3 to_middle;
    float spread_m; // Of its hairs' roots.
    float3 to_tip;
    float width_m;
    uint normal; // Octahedral.
    uint seed;
    uint data[2];             // At its root and its tip: velocity in half floats, or what else the picture is of.
    uint2 colors[LIT_POINTS]; // Exposed half floats, from root to tip. Until it is lit, the first is its albedo.
    float opacity;
    uint skin_pixel; // That shows the skin round its root: 16 bits of x, and then y.
};
GPU_POINTER_TYPE(fur_tuft, 16);

#define FUR_LAYERS 4u
#define FUR_DEPTH_STEPS 1024.0f
#define FUR_OPAQUE_DEPTH 6.0f

// The hairs in a pixel.
GPU_STRUCT(fur_pixel)
{
    uint64_t layers[FUR_LAYERS]; // The nearest of each of four lots of hairs, as layer.glsl packs it.
    uint64_t nearest;            // The first hair's data, and above it its depth.
    uint optical_depth;          // Of all.
    uint unused;
};
GPU_POINTER_TYPE(fur_pixel, 16);

GPU_STRUCT(fur_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(fur_patch) patches;
    GPU_POINTER(gpu_list) grown; // Of the tufts that show.
    GPU_POINTER(fur_tuft) tufts;
    GPU_POINTER(fur_pixel) pixels;
    uint patch_count;
    uint first_group, group_count; // That are grown in this round.
    uint shown;
    float width_px; // Of the hairs that stand for many.
    gpu_texture depth, color;
    uint is_exposed;
};

GPU_STRUCT(show_fur_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(fur_pixel) pixels;
    gpu_texture behind;
    gpu_image color, velocity, depth;
    gpu_image cover; // As in shading/fur_cover.glsl; or NO_IMAGE.
    uint is_exposed;
    uint shown;
};

// How many tufts make a coat of hairs this wide.
SHARED_FUNCTION float tufts_in_a_coat(float area_m2, float density, float length_m, float width_m)
{
    const float sides = 6; // The hairs' sides, at their roots' width, over the skin's area.
    return sides * density * area_m2 / (length_m * width_m * HAIRS_IN_A_TUFT);
}

#endif
