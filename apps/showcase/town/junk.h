// A seagoing junk, with its sails.
#ifndef SHOWCASE_TOWN_JUNK_H
#define SHOWCASE_TOWN_JUNK_H

#include "showcase/town/palette.h"

#define JUNK_SCALE 3.0f // It is modelled as long as a sampan, and is true to life when it is placed at this scale.

// Its bow points to +Z, and the water is at Y = 0.
model_prefab junk_model(const town_palette *palette);

#endif
