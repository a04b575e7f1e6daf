// A limestone cavern in the foot of a tower, lit through its mouth, by a stream of lava, and by a floating pearl.
#ifndef SHOWCASE_CAVE_CAVE_H
#define SHOWCASE_CAVE_CAVE_H

#include "showcase/flora/flora.h"

// The middle of its threshold, once the land has been built. There, +Z leads in.
placement cave_site(void);

void cave_build(demo_stage *stage, const flora_kit *flora);

#endif
