// The resolve: turns the visibility buffer into surfaces.
#pragma once

#include "base/settings.h"
#include "scene/scene.h"
#include "shading/gbuffer.h"
#include "shading/view.h"
#include "shading/visibility.h"

#include <qianli/picture.h>

extern const gpu_template template_user_material;

typedef struct aov_settings {
#include "features/resolve/settings.def"
} aov_settings;

typedef struct resolve_job {
    const scene_frame *scene;
    view_array views;
    visibility seen;
    float footprint_px; // How wide a sample is, for choosing mips.
    bool is_forward;
    uint32_t *record_demand; // The most records that a frame has needed. It must outlive the graph's frames.
} resolve_job;

// A prepass reads no textures that it need not: only its depth, velocity and normals are right.
gbuffer resolve_gbuffer(graph *frame, const resolve_job *job, bool is_prepass);

// One of the unfiltered AOVs, in 32-bit floats, with none of the G-buffer's rounding.
graph_image resolve_aov(graph *frame, const resolve_job *job, ql_aov aov, const aov_settings *settings);
