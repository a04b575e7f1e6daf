// Geometry: culls instances and clusters on the GPU and rasterises them, for cameras and shadow views alike.
//
//     cull_tree        the spatial tree's nodes -> leaves in view
//     cull_instances   their instances -> chunks of clusters near the right level of detail
//     cull_clusters    chunks -> the visible clusters of the LOD cut, binned by raster program
//     sort_by_shader   those that users' shaders move or cut -> a list for each shader
//     raster_small     draws small triangles, one thread each, and lists the rest
//     raster_large     draws those with a group each, and bins the largest to tiles
//       or hardware    draws them to attachments, which are merged in
//     pyramid          gathers the depth so far; all but the first pass then run again, for what seemed hidden
//
// A camera with no last frame to go by first rehearses all this at a fraction of its size.
#pragma once

#include "base/settings.h"
#include "features/geometry/geometry_shared.h"
#include "scene/scene.h"
#include "shading/shadow_map.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct raster_settings {
#include "features/geometry/settings.def"
} raster_settings;

typedef struct lod_settings {
#include "features/geometry/lod_settings.def"
} lod_settings;

typedef struct transparency_settings {
#include "features/geometry/transparency_settings.def"
} transparency_settings;

typedef struct culling_settings {
#include "features/geometry/culling_settings.def"
} culling_settings;

enum {
    RASTER_AUTO,
    RASTER_COMPUTE,
    RASTER_HARDWARE,
};

// Triangles up to `small_px` wide and high are drawn by single threads; the rest by the hardware, or by groups.
typedef struct raster_split {
    uint32_t small_px;
    bool hardware;
} raster_split;

// The longest that each list has been, which sizes it in later frames. It must outlive the graph's frames.
typedef struct geometry_demand {
    uint32_t visits, slots[RASTER_BINS], large[2], tiles[2], user_large;
    uint32_t overflows; // Counts the frames that lost something.
} geometry_demand;

// What a view keeps between frames, to guess what is hidden. Starts zeroed.
typedef struct occlusion_history {
    gpu_buffer pyramid;
    view_shape shape; // That the pyramid was drawn from.
} occlusion_history;

typedef struct occluded_view {
    const view_shape *shape;
    occlusion_history *history;
    bool is_cut;
} occluded_view;

typedef struct geometry_job {
    const scene_frame *scene;
    view_array views;
    raster_split split;
    geometry_demand *demand;
    float error_px;
    const occluded_view *occluded; // One for each view; or NULL, to draw what is hidden too.
    bool is_traced;
    uint32_t samples; // `views` has this many for each camera. 0 is 1.

    // How many layers a pixel keeps. With none, glass is drawn as solid and a blend as a cutout.
    uint32_t layer_count;
    geometry_demand *layer_demand;
} geometry_job;

void occlusion_history_free(occlusion_history *history, gpu *device);

visibility geometry_draw(graph *frame, const geometry_job *job);

// Draws shadow casters into the tiles that want them. The job's views and split are not used: compute draws everything,
// since attachments would have to be cleared and merged whole. False if some were left out for want of a pipeline.
bool geometry_draw_casters(graph *frame, const geometry_job *job, const stale_maps *maps);
