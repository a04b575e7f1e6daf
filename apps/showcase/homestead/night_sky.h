// The homestead's sky: a painting of scrolled clouds and a full moon, in layers over a plain colour.
#ifndef SHOWCASE_HOMESTEAD_NIGHT_SKY_H
#define SHOWCASE_HOMESTEAD_NIGHT_SKY_H

#include "showcase/kit/stage.h"

enum {
    NIGHT_LAYERS = 3
};

typedef struct night_sky {
    ql_sky_layer_desc paintings[NIGHT_LAYERS];
    ql_sky_layer layers[NIGHT_LAYERS];
} night_sky;

extern const ql_light_desc night_sky_moonlight;

night_sky night_sky_paint(demo_stage *stage);
void night_sky_show(night_sky *sky, ql_world *world, bool is_shown);

#endif
