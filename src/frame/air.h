// The air in a frame: the sky, fog and clouds, which between them fill the look-up in shading/air.glsl.
#pragma once

#include "frame/stage.h"

// A batch's air, as it is put together.
typedef struct air_plan {
    gpu_air air;
    gpu_air_view *views; // NULL if the air is clear.
    fogged_view *fogged;
    graph_image *images;
    uint32_t image_count;
    graph_image tiles; // Of the depth, once something has needed them.
    float shadowed_m;  // How far from the eyes the fog looks shadows up. 0 if none of it is lit.
    bool shows_haze;   // Or a sky other than the one that shading draws.
} air_plan;

// The sky, its light, and what all views share of the clouds.
void update_sky(graph *frame, ql_world *world, world_frame *shared);

// Gives `light` haze, unshadowed height fog and the clouds' shadows.
air_plan open_air(const stage *at, lighting *light);

// Finds what reaches the fog from all round. `light` needs only its sky and suns.
void find_fog_ambient(const stage *at, air_plan *plan, graph_image depth, const still_sample *still,
                      const lighting *light);

// These add the clouds and the lit fog to `light`, which for the second needs its shadows and lamps.
void draw_clouds(const stage *at, air_plan *plan, graph_image depth, const still_sample *still, lighting *light);
void light_fog(const stage *at, air_plan *plan, graph_image depth, const still_sample *still, lighting *light);
