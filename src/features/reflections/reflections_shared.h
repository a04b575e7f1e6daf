// Reflections: what their passes share.
#ifndef FEATURES_REFLECTIONS_SHARED_H
#define FEATURES_REFLECTIONS_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/lighting_shared.h"
#include "shading/list_shared.h"
#include "shading/view_shared.h"

// A texel is the square of pixels that share one ray, and a tile is this many texels wide. At full resolution, a coarse
// tile fills a block with one ray for each 2 x 2 texels.
#define REFLECTION_TILE 8u
#define REFLECTION_BLOCK_PX 16u

// The pyramid holds nearest depths, of squares from one pixel wide to one block.
#define NEAREST_LEVELS 7u
#define NEAREST_BLOCK_PX 64u

// A view's misses are listed once at each level: all of them, one of each 2 x 2 texels, and so on to one of each tile.
// The finest list that has not overflowed is traced.
#define MISS_LEVELS 4u

#define REFLECT_PROBES 1u // A bit of the variant, in the passes that look probes up.

// The lists that drive dispatches.
#define WORK_TILES 0u
#define WORK_PYRAMID 1u // Only its groups are used.
#define WORK_LISTS 2u

GPU_STRUCT(reflection_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(gpu_rays) rays; // 0 if misses are not traced.
    GPU_POINTER(gpu_list) work;
    GPU_POINTER(gpu_list) misses;
    GPU_POINTER(uint) pyramid;
    gpu_texture depth, normals, material, lobes, stand_ins;
    gpu_image color;
    gpu_image found, traced, blurred; // Each texel is as texels.glsl has it.
    gpu_image velocity;
    gpu_image slides; // For each texel, how far its image has moved by itself, in pixels.
    uint stride_px;
    uint2 size; // In texels.
    uint sample_number;
    uint is_exposed;
    uint is_temporal; // Otherwise there are no slides, and velocity is left alone.
    uint unused;
};

#endif
