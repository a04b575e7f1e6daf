// Fur: tufts that compute grows and lights, and whose hairs it draws as smooth lines. Nothing is stored for a hair, and
// all the coats in all the views share their passes.
#pragma once

#include "base/settings.h"
#include "features/fur/fur_shared.h"
#include "scene/scene.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"

#include <qianli/fur.h>
#include <qianli/picture.h>

typedef struct fur_settings {
#include "features/fur/settings.def"
} fur_settings;

typedef struct fur_coat {
    uint64_t object;
    ql_fur_desc given;
    uint32_t maps[FUR_MAPS]; // Textures that it holds references to; or NO_INDEX.

    // Its tips swing on a spring.
    bool is_placed;
    double time_s;
    ql_point place;
    float3 velocity_mps, swing, swing_per_s;
} fur_coat;

// A world's. A zeroed one is empty.
typedef struct coat_set {
    ARRAY(fur_coat) coats;
    index_map by_object;
} coat_set;

// coats.c

// `desc` may be NULL. False when memory runs out.
bool coats_set(coat_set *set, scene *world, uint64_t object, const ql_fur_desc *desc);

// Or NULL.
const ql_fur_desc *coats_find(const coat_set *set, uint64_t object);

// Once a frame.
void coats_update(coat_set *set, scene *world);

gpu_coat coat_describe(const fur_coat *coat, const scene *world);
void coats_free(coat_set *set, library *assets);

// fur.c

typedef struct fur_job {
    const fur_settings *settings;
    const coat_set *coats;
    const scene_frame *scene;
    view_array views;
    const view_shape *shapes;
    gbuffer surfaces;
    const lighting *light; // NULL if the picture was path-traced.
    graph_buffer exposures;
    bool is_exposed;
    bool has_layers;
} fur_job;

// Lays it over the picture, with its own air. Where it covers half of a pixel, it gives that its depth and velocity.
// Returns its cover, as shading/fur_cover.glsl has it; or none, if there is no fur or the job has no layers.
graph_image fur_draw(graph *frame, const fur_job *job, graph_image color);

// Puts it in a picture of data, where it covers half of a pixel. The job needs its first five members. `ids_by` is the
// setting aov.id, and `depth_m` the depth picture without fur.
void fur_show(graph *frame, const fur_job *job, ql_aov aov, uint32_t ids_by, graph_image depth_m, graph_image picture);
