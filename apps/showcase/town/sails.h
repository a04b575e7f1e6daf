// The masts and battened sails that make a boat a junk.
#ifndef SHOWCASE_TOWN_SAILS_H
#define SHOWCASE_TOWN_SAILS_H

#include "showcase/town/palette.h"

// They fit boat_model.
model_prefab sails_model(const town_palette *palette);

#endif
