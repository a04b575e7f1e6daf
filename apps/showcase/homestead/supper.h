// What the household has been given to eat and drink. Places are the yard's.
#ifndef SHOWCASE_HOMESTEAD_SUPPER_H
#define SHOWCASE_HOMESTEAD_SUPPER_H

#include "showcase/town/palette.h"

#define PANDA_SEAT ((placement){xyz(1.16f, BENCH_TOP_M, -0.02f), -0.62f, 1.12f})

void supper_draw(model_sketch *sketch, const town_palette *palette);

#endif
