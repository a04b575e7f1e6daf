// The masts and battened sails that make a boat a junk.
#ifndef SHOWCASE_TOWN_SAILS_H
#define SHOWCASE_TOWN_SAILS_H

#include "showcase/town/palette.h"

// They fit the junk's hull, at its model's scale.
void sails_draw(model_sketch *sketch, const town_palette *palette);

#endif
