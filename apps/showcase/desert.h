// A traveller's footprints over the dunes, to a temple.
#ifndef SHOWCASE_DESERT_H
#define SHOWCASE_DESERT_H

#include "showcase/town/kit.h"

#define DESERT_BEARING 24.0f

// The crest that they start from, toward that bearing.
vec2s desert_lookout(void);

void desert_build(const town_kit *kit);

#endif
