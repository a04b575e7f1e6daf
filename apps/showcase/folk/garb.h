// What the traveller wears.
#ifndef SHOWCASE_FOLK_GARB_H
#define SHOWCASE_FOLK_GARB_H

#include "showcase/kit/sketch.h"

// Above this the cloak lies on her shoulders, and is pinned.
#define CLOAK_PINNED_M 1.345f

// The sketch's first surfaces.
enum {
    CLOAK_SURFACE,
    COLLAR_SURFACE,
};

void garb_draw(model_sketch *sketch);

#endif
