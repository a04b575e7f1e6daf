// A pagoda and its halls on a terrace, for a landmark in open country.
#ifndef SHOWCASE_TOWN_TEMPLE_H
#define SHOWCASE_TOWN_TEMPLE_H

#include "showcase/town/kit.h"

// Its front is to +Z before the `yaw`.
void temple_build(const town_kit *kit, vec2s place, float yaw, float scale);

#endif
