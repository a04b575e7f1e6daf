// A farmhouse and its yard, beside the lake.
#ifndef SHOWCASE_HOMESTEAD_YARD_H
#define SHOWCASE_HOMESTEAD_YARD_H

#include "showcase/town/kit.h"

// A place in the yard, once the land has been built. Its shot looks along -Z at the origin, which is on the paving.
placement yard_place(vec3s local, float yaw, float scale);

void yard_build(const town_kit *kit);

#endif
