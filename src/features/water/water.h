// Water. docs/water.md describes it.
//
// Its mesh is drawn to a layer of its own. Once the solid picture is lit, the surface is laid over that, and takes its
// place in the G-buffer, so that reflections, fog and the lens treat it as any other.
#pragma once

#include "base/settings.h"
#include "features/water/bodies.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

#include <qianli/picture.h>

typedef struct water_settings {
#include "features/water/settings.def"
} water_settings;

typedef struct water_job {
    const water_settings *settings;
    water_world world;
    view_array views;
    const view_shape *shapes;
    visibility seen;
    float footprint_px; // How wide a sample is.
    bool has_sun;
    float rain;    // From 0 to 1.
    bool is_level; // It is drawn at rest, with no waves.
} water_job;

// A batch's water. Zeroed, it has none.
typedef struct water_layer {
    water_params params;
    const water_set *waters;
    uint3 size;
    graph_buffer layer, solids;
    graph_image ambience;
    bool has_eye_in_water;
    bool drowns_every_eye; // Each is wholly under a surface.
} water_layer;

// How far an orthographic view must reach to take in all of the water in its picture; or 0.
float water_farthest_m(water_world world, const view_shape *shape);

water_layer water_draw(graph *frame, const water_job *job);

// Adds the surfaces to the depths of what was seen, and spoils the rest of that.
void water_cover(graph *frame, const water_job *job);

typedef struct water_light {
    const lighting *light;
    gbuffer surfaces;
    graph_image sun_mask;
    graph_buffer exposures; // As for lit_picture_create.
    uint32_t sample_number;
    bool needs_veil, is_temporal;
} water_light;

typedef struct water_marks {
    graph_image veil;     // As shading/veil.glsl has it.
    graph_image restless; // As the G-buffer has it.
} water_marks;

// Changes the lit picture in place, the G-buffer and the glossy lobes. A mark that is not needed is none.
water_marks water_shade(graph *frame, water_layer *drawn, const water_light *job, graph_image color);

// For the path tracer: puts the surface in the G-buffer, and returns what it lets through, as shading/veil.glsl has it.
graph_image water_resolve(graph *frame, water_layer *drawn, const water_light *job);

// After either of those, and after fog: puts water between an eye that is in it and what that sees.
void water_surround(graph *frame, const water_layer *drawn, const water_light *job, graph_image color);

// Lays the water over an unfiltered AOV. Unless ids `are_objects`, it has none.
void water_show(graph *frame, const water_layer *drawn, ql_aov aov, bool are_objects, graph_image picture);

// With the uses that every pass has.
graph_pass *water_pass(graph *frame, const water_layer *drawn, const gpu_shader *shader, uint32_t variant);
