// Reflection probes. docs/probes.md describes them, and shading/probes.glsl looks them up.
//
// Each view wants the placed probes and the cells that are near it, and a probe at its own eye. Only those that are
// wanted have maps, which the ray tracer captures a little in each frame.
#pragma once

#include "base/settings.h"
#include "features/probes/placed.h"
#include "scene/rays/rays.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct probes_settings {
#include "features/probes/settings.def"
} probes_settings;

enum {
    PROBES_AUTO,
    PROBES_PLACED,
    PROBES_OFF,
};

// A world's. A zeroed one is empty.
typedef struct probe_set {
    placed_probes placed;
    ARRAY(struct wanted_probe) wanted; // By the batch that is being drawn, view after view.
    ARRAY(struct held_probe) held;     // In the order of their keys.
    uint32_t tick;                     // Counts frames and stills.
    uint32_t frame_count, failures;    // The scene's and the graph's, at the last tick.
    bool lacks_stored;                 // The last batch that had a bake wanted a probe that was not in it.
} probe_set;

typedef struct probe_viewer {
    const view_shape *shape;
    uint64_t id; // No other view has ever had it.
    bool is_cut;
} probe_viewer;

typedef struct probes_job {
    const probes_settings *settings;
    probe_set *probes;
    const scene_frame *scene;
    const ray_frame *rays;
    graph_buffer maps;     // Stands for every probe's buffers, in the graph's ordering.
    const lighting *light; // Its sky and suns.
    const probe_viewer *viewers;
    uint32_t viewer_count;
    stored_probes stored; // These stand in for captures. Their items are NULL unless the views have a bake.
    bool bounces;         // The views have bounce light.
    bool is_still;
    bool is_repeat; // A still's later sample.
} probes_job;

// Whether a view with these settings may have any.
static inline bool probes_are_used(const probes_settings *settings, const probe_set *probes)
{
    const pool *placed = &probes->placed.shapes;
    return settings->mode == PROBES_AUTO ||
           (settings->mode == PROBES_PLACED && placed->slots.count > placed->free_slots.count);
}

// Captures what is due, and bins the probes for each view. A still gets them all at once.
probe_bins probes_update(graph *frame, const probes_job *job);

// For a bake: captures one probe at once, with bounce light, and leaves each texel's light and nearness in `texels` as
// a float4. The job needs only its scene, rays and light.
void probe_capture_alone(graph *frame, const probes_job *job, const probe_shape *shape, uint32_t side,
                         gpu_address texels);
void probes_free(probe_set *probes, gpu *device);
