// Spreads light under skin, across the picture: Christensen and Burley 2015, "Approximate Reflectance Profiles for
// Efficient Subsurface Scattering", sampled as in Golubev 2018, "Efficient Screen-Space Subsurface Scattering".
#pragma once

#include "base/settings.h"
#include "scene/scene.h"
#include "shading/view.h"

typedef struct diffusion_settings {
#include "features/diffusion/settings.def"
} diffusion_settings;

// Room for shading to leave a skin_pixel for each pixel; or none, if the world has no skin.
graph_buffer diffusion_begin(graph *frame, const scene *world, view_array views);

// `sample_number` changes from frame to frame where frames are averaged.
void diffusion_apply(graph *frame, const diffusion_settings *settings, view_array views, graph_buffer skin,
                     uint32_t sample_number, graph_image color);
