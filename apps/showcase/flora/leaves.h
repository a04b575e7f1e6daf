// Bark, and sprays of leaves for cards.
#ifndef SHOWCASE_FLORA_LEAVES_H
#define SHOWCASE_FLORA_LEAVES_H

#include "showcase/kit/sketch.h"

typedef struct leaf_kit {
    demo_stage *stage;
    surface_look bark, culm;
    surface_look camphor, maple, blossom, bamboo, pine, fir;
    surface_look willow;    // Repeats downward, and is four times as long as it is wide.
    surface_look snowy_fir; // Two sprays side by side, of which the right one is laden.
} leaf_kit;

leaf_kit leaves_paint(demo_stage *stage);

#endif
