// A canal boat under a matting canopy.
#ifndef SHOWCASE_TOWN_BOAT_H
#define SHOWCASE_TOWN_BOAT_H

#include "showcase/town/palette.h"

// It floats at Y = 0 with its bow to +Z, and has a hook on its pole.
model_prefab boat_model(const town_palette *palette);

#endif
