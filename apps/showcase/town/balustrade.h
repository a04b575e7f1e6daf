// A stone balustrade: posts under lotus buds, and carved panels under a handrail.
#ifndef SHOWCASE_TOWN_BALUSTRADE_H
#define SHOWCASE_TOWN_BALUSTRADE_H

#include "showcase/town/palette.h"

// `height_m` is that of the handrail, above which a post stands.
void balustrade_post(model_sketch *sketch, const town_palette *palette, vec3s foot, float height_m);

// Between the feet of two posts.
void balustrade_panel(model_sketch *sketch, const town_palette *palette, vec3s from, vec3s to, float height_m);

#endif
