// What the homestead's animals sit on: a bench, a wine jar and a pile of millstones. Places are the yard's.
#ifndef SHOWCASE_HOMESTEAD_SEATS_H
#define SHOWCASE_HOMESTEAD_SEATS_H

#include "showcase/town/palette.h"

#define BENCH_TOP_M 0.4f
#define JAR_TOP xyz(-0.42f, 1.17f, -0.34f)
#define MILLSTONE_TOP xyz(-1.27f, 0.72f, -0.45f)

void seats_draw(model_sketch *sketch, const town_palette *palette);

#endif
