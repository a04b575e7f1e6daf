// Geometry: culls instances and clusters on the GPU and rasterises them, for cameras and shadow views alike.
//
//     cull_instances   instances -> chunks of clusters
//     cull_clusters    chunks -> visible clusters, binned by raster program
//     raster_small     draws small triangles, one thread each, and lists the rest
//     raster_large     draws those with a group each, and bins the largest to tiles
//       or hardware    draws them to attachments, which are merged in
#pragma once

#include "base/settings.h"
#include "features/geometry/geometry_shared.h"
#include "scene/scene.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct raster_settings {
#include "features/geometry/settings.def"
} raster_settings;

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
    uint32_t longest[LIST_COUNT];
    uint32_t overflows; // Counts the frames that lost something.
} geometry_demand;

typedef struct geometry_job {
    const scene_frame *scene;
    view_array views;
    raster_split split;
    geometry_demand *demand;
} geometry_job;

visibility geometry_draw(graph *frame, const geometry_job *job);

// Draws shadow casters into each view's own target layer. `targets` are the images that those layers belong to.
// False if some were left out because a pipeline is not ready.
bool geometry_draw_depth(graph *frame, const geometry_job *job, const graph_image *targets, uint32_t target_count);
