// A stone bridge with one round arch.
#ifndef SHOWCASE_TOWN_BRIDGE_H
#define SHOWCASE_TOWN_BRIDGE_H

#include "showcase/town/palette.h"

// It crosses along X, over a canal that is centred on the origin, and has hooks along its parapets.
model_prefab bridge_model(const town_palette *palette);

// The height of its steps.
float bridge_deck_y(float x);

#endif
