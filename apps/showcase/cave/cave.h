// A limestone cavern in the foot of a tower, lit through its mouth, by a stream of lava, and by a floating pearl.
#ifndef SHOWCASE_CAVE_CAVE_H
#define SHOWCASE_CAVE_CAVE_H

#include "showcase/cave/pearl.h"
#include "showcase/flora/flora.h"

// The middle of its threshold, once the land has been built. There, +Z leads in.
placement cave_site(void);

// From 0 outside its mouth to 1 in its hall. `site` is cave_site.
float cave_share_within(placement site, vec3s point);

shining_pearl cave_build(demo_stage *stage, const flora_kit *flora);

#endif
